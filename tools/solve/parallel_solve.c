#include "solve/parallel_solve.h"

#include "base/memory.h"
#include "base/ordered_jobs.h"
#include "cli/output.h"
#include "solve/solver.h"

#include <stdlib.h>
#include <string.h>

/* Batches grow until they have about this many visits, so handing them over costs little. */
enum { BATCH_VISITS = 50000 };

struct worker {
    struct solver *solver;
    tsb_writer *writer; /* whose bytes become messages of the current job */
    const struct job *job;
    size_t batch_size;
};

/* A job solves one batch. It reads the batch and only then adds the next job, so the input needs
 * no lock, and jobs are numbered in the order of their problems. */
struct parallel_solve {
    struct batch_reader *reader;
    struct problem_batch *first;
    struct worker *workers;
};

/* A job sends a heading, then the parts of its runs, then how it ended. */
struct message {
    struct job_result result;
    enum { HEADING, PART, SOLVED, INTERRUPTED } kind;
    struct preparation *preparation; /* in a heading, whose bytes are the commands */
    size_t size;
    char bytes[];
};

static void message_free(struct job_result *message)
{
    preparation_free(((struct message *)message)->preparation);
    free(message);
}

/* Besides its own bytes, the message is charged for `kept_bytes` that it keeps in memory. */
static bool send_message(const struct job *job, struct message fields, const void *bytes,
                         size_t kept_bytes)
{
    struct message *message = allocate(1, sizeof *message + fields.size);
    if (!message)
        return false;
    *message = fields;
    memcpy(message->bytes, bytes, fields.size);
    message->result = (struct job_result){.size = sizeof *message + fields.size + kept_bytes,
                                          .release = message_free};
    if (fields.preparation)
        preparation_share(fields.preparation);
    return job_pass(job, &message->result);
}

static bool send_part(void *worker, const void *part, size_t size)
{
    return send_message(((struct worker *)worker)->job,
                        (struct message){.kind = PART, .size = size}, part, 0);
}

static bool solve_and_send(struct worker *worker, const struct problem_batch *batch)
{
    struct message heading = {
        .kind = HEADING, .preparation = batch->preparation, .size = strlen(batch->commands) + 1};
    /* All the batches on one map share it, so only the first is charged for it. */
    size_t kept_bytes = batch->is_first_prepared ? batch->problems[0]->asset.size : 0;
    if (!send_message(worker->job, heading, batch->commands, kept_bytes) ||
        !solver_solve(worker->solver, batch, worker->writer, worker->job) ||
        tsb_flush(worker->writer) != TSB_OK)
        return false;
    struct message ending = {.kind = solver_was_interrupted(worker->solver) ? INTERRUPTED : SOLVED};
    return send_message(worker->job, ending, "", 0);
}

static bool start_worker(struct worker *worker, const struct search_settings *settings)
{
    worker->batch_size = 1;
    return (worker->solver = solver_new(settings)) &&
           ((worker->writer = tsb_writer_branch(send_part, worker)) || fail("out of memory"));
}

static void do_job(const struct job *job, void *context)
{
    struct parallel_solve *solve = context;
    struct worker *worker = &solve->workers[job->worker];
    if (has_failed() || (!worker->solver && !start_worker(worker, solve->reader->settings)))
        return;
    struct problem_batch *batch =
        solve->first ? solve->first : next_batch(solve->reader, worker->batch_size);
    solve->first = NULL;
    if (!batch)
        return;
    if (has_more_batches(solve->reader))
        jobs_add(job->jobs, 1);

    worker->job = job;
    if (!solve_and_send(worker, batch) && !job_is_cancelled(job))
        record_failure("%s", tsb_writer_error(worker->writer));
    uint64_t size = batch->count * BATCH_VISITS / (solver_visits(worker->solver) + 1) + 1;
    size = size < 2 * worker->batch_size ? size : 2 * worker->batch_size;
    worker->batch_size = size < LARGEST_BATCH ? size : LARGEST_BATCH;
    batch_free(batch);
}

static bool write_message(struct tool *tool, tsb_writer *writer, const struct message *message)
{
    if (message->kind == HEADING)
        return output_provenance(tool, message->bytes) &&
               output_check(tool,
                            tsb_write_asset(writer, message->preparation->request.problem->asset));
    return message->kind != PART ||
           output_check(tool, tsb_write_part(writer, message->bytes, message->size));
}

/* A job that stops before its ending has failed, and has recorded why. */
static bool write_jobs(struct tool *tool, tsb_writer *writer, struct ordered_jobs *jobs)
{
    for (bool more = true; more;) {
        more = false;
        for (struct job_result *result; (result = jobs_take(jobs));) {
            const struct message *message = (struct message *)result;
            bool written = write_message(tool, writer, message);
            more = message->kind == SOLVED;
            message_free(result);
            if (!written)
                return false;
        }
    }
    return !has_failed();
}

bool solve_in_parallel(struct tool *tool, struct batch_reader *reader, struct problem_batch **first)
{
    unsigned threads = (unsigned)reader->settings->threads;
    tsb_writer *writer = output_writer(tool);
    struct parallel_solve solve = {reader, *first, allocate(threads, sizeof *solve.workers)};
    bool written = writer && solve.workers;
    struct ordered_jobs *jobs = written ? jobs_start(threads, do_job, &solve) : NULL;
    if (jobs) {
        jobs_add(jobs, 1);
        written = write_jobs(tool, writer, jobs);
        jobs_stop(jobs);
        for (unsigned i = 0; i < threads; i++) {
            tsb_writer_free(solve.workers[i].writer);
            solver_free(solve.workers[i].solver);
        }
    }
    free(solve.workers);
    *first = solve.first;
    return written;
}
