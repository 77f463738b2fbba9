#include "search/team.h"

#include "base/memory.h"
#include "base/relay.h"
#include "cli/output.h"
#include "search/solver.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Batches grow until they have about this many visits, so handing them over costs little. */
enum { BATCH_VISITS = 50000 };

struct team {
    const struct search_settings *settings;
    pthread_mutex_t lock; /* of what follows */
    struct feed *feed;
    struct batch *first;
};

/* A job is a batch: its heading, then parts of its runs, then its ending. */
struct message {
    struct piece piece;
    enum { HEADING, PART, SOLVED, INTERRUPTED } kind;
    struct preparation *preparation; /* in a heading, whose bytes are the commands */
    size_t size;
    char bytes[];
};

static void message_free(struct piece *message)
{
    preparation_free(((struct message *)message)->preparation);
    free(message);
}

static bool pass_message(struct relay_job *job, struct message fields, const void *bytes)
{
    struct message *message = allocate(1, sizeof *message + fields.size);
    if (!message)
        return false;
    *message = fields;
    memcpy(message->bytes, bytes, fields.size);
    message->piece = (struct piece){.size = sizeof *message + fields.size, .release = message_free};
    if (fields.preparation) {
        preparation_share(fields.preparation);
        message->piece.size += fields.preparation->request.problem->asset.size;
    }
    return relay_pass(job, &message->piece);
}

static bool pass_part(void *job, const void *part, size_t size)
{
    return pass_message(*(struct relay_job **)job, (struct message){.kind = PART, .size = size},
                        part);
}

/* Jobs are numbered in the order that they take their problems. NULL when there are no more. */
static struct batch *take_batch(struct team *team, struct relay *relay, unsigned worker,
                                size_t most, struct relay_job **job)
{
    relay_end_job(relay, worker);
    pthread_mutex_lock(&team->lock);
    struct batch *batch = NULL;
    size_t number;
    if (!has_failed() && (team->first || feed_has_more(team->feed)) &&
        (*job = relay_next_job(relay, worker, &number))) {
        batch = team->first ? team->first : feed_next(team->feed, most);
        team->first = NULL;
    }
    pthread_mutex_unlock(&team->lock);
    return batch;
}

static bool do_job(struct solver *solver, const struct batch *batch, struct relay_job *job,
                   tsb_writer *branch)
{
    struct message heading = {
        .kind = HEADING, .preparation = batch->preparation, .size = strlen(batch->commands) + 1};
    return pass_message(job, heading, batch->commands) &&
           solver_solve(solver, batch, branch, job) && tsb_flush(branch) == TSB_OK &&
           pass_message(
               job, (struct message){.kind = solver_was_interrupted(solver) ? INTERRUPTED : SOLVED},
               "");
}

static void work(struct relay *relay, void *context, unsigned worker)
{
    struct team *team = context;
    struct relay_job *job = NULL;
    struct solver *solver = solver_new(team->settings);
    tsb_writer *branch = tsb_writer_branch(pass_part, &job);
    bool going = solver && (branch || fail("out of memory"));
    size_t most = 1;
    for (struct batch *batch; going && (batch = take_batch(team, relay, worker, most, &job));) {
        going = do_job(solver, batch, job, branch);
        if (!going && !relay_is_stopping(job))
            record_failure("%s", tsb_writer_error(branch));
        uint64_t fitting = batch->count * BATCH_VISITS / (solver_visits(solver) + 1) + 1;
        most = fitting < 2 * most ? (size_t)fitting : 2 * most;
        most = most < LARGEST_BATCH ? most : LARGEST_BATCH;
        batch_free(batch);
    }
    tsb_writer_free(branch);
    solver_free(solver);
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
static bool write_jobs(struct tool *tool, tsb_writer *writer, struct relay *relay)
{
    for (bool more = true; more;) {
        more = false;
        for (struct piece *piece; (piece = relay_take(relay));) {
            const struct message *message = (struct message *)piece;
            bool written = write_message(tool, writer, message);
            more = message->kind == SOLVED;
            message_free(piece);
            if (!written)
                return false;
        }
    }
    return !has_failed();
}

bool solve_as_team(struct tool *tool, struct feed *feed, struct batch **first)
{
    tsb_writer *writer = output_writer(tool);
    if (!writer)
        return false;
    struct team team = {feed->settings, PTHREAD_MUTEX_INITIALIZER, feed, *first};
    struct relay *relay = relay_start((unsigned)feed->settings->threads, work, &team);
    if (!relay)
        return true;
    bool written = write_jobs(tool, writer, relay);
    relay_stop(relay);
    batch_free(team.first);
    *first = NULL;
    return written;
}
