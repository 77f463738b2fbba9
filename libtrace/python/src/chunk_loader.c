#include "chunk_loader.h"

#include "deferred_values.h"
#include "reading/decoder.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A job is full at either, so that it outweighs waking a thread. */
enum { JOB_BYTES = 1 << 20, JOB_VISITS = MOST_CHUNK_ROWS / 2 };

#define CHANGED "it has changed since tsb.read was called"

/* What a job must know of each block in its decoder. */
struct block_origin {
    const char *input_name;
    const struct plan_part *part;
    uint64_t iteration;
    bool begins_run, wants_parents;
};

/* A stretch of the input: blocks of any number of runs, which the job's thread decodes; or rows of
 * tables, which the loader adds itself. */
struct job {
    struct chunk_builder builder;
    const char *input_name;

    pthread_t thread;
    sem_t start, finish; /* a start with no blocks ends the thread */
    bool has_thread, is_running;

    tsb_decoder *decoder;
    tsb_status decoded;
    struct bytes origins;
    size_t reached; /* how many of them */
    size_t bytes, visits;

    struct implied_parents stretch;
    uint64_t parents[TSB_BATCH_EVENTS];
};

struct chunk_loader {
    struct read_plan *plan;
    pid_t process;
    tsb_status status;
    char error[1024];
    uint64_t rows;

    size_t inputs_opened, parts_begun;
    FILE *file;
    tsb_reader *reader;
    tsb_item item;
    bool at_end, part_has_blocks;
    const struct plan_part *part;
    unsigned selection;
    struct deferred_values deferred;

    size_t begun, ended, job_count; /* job n lies at n % job_count */
    struct job jobs[];
};

struct chunk_loader *loader_new(struct read_plan *plan)
{
    /* One more than the threads, so that they all have work while the caller takes a chunk. */
    size_t job_count = plan->threads > 1 ? plan->threads + 1 : 1;
    struct chunk_loader *loader = calloc(1, sizeof *loader + job_count * sizeof *loader->jobs);
    if (loader) {
        loader->plan = plan_retain(plan);
        loader->process = getpid();
        loader->job_count = job_count;
    }
    return loader;
}

static bool fail_in(struct chunk_loader *loader, const char *input_name, tsb_status status,
                    const char *cause)
{
    if (loader->status == TSB_OK) {
        loader->status = status;
        snprintf(loader->error, sizeof loader->error, "%s: %s", input_name,
                 status == TSB_ERR_MEMORY ? "out of memory" : cause);
    }
    return false;
}

static const char *input_name(const struct chunk_loader *loader)
{
    return loader->plan->inputs[loader->inputs_opened ? loader->inputs_opened - 1 : 0].name;
}

static bool fail(struct chunk_loader *loader, tsb_status status, const char *cause)
{
    return fail_in(loader, input_name(loader), status, cause);
}

static bool check_reader(struct chunk_loader *loader, tsb_status status)
{
    return status == TSB_OK || fail(loader, status, tsb_reader_error(loader->reader));
}

/* ---- Reading items ---- */

static void close_input(struct chunk_loader *loader)
{
    tsb_reader_free(loader->reader);
    if (loader->file)
        fclose(loader->file);
    loader->reader = NULL;
    loader->file = NULL;
}

static unsigned columns_to_decode(const struct read_plan *plan)
{
    static const unsigned bits[] = {
        [FROM_VISIT] = TSB_VISIT, [FROM_PARENT] = TSB_PARENT | TSB_DEPTH | TSB_OUTCOME | TSB_VISIT,
        [FROM_DEPTH] = TSB_DEPTH, [FROM_OUTCOME] = TSB_OUTCOME,
        [FROM_G] = TSB_G,         [FROM_H] = TSB_H,
        [FROM_F] = TSB_G | TSB_H, [FROM_ACTION] = TSB_ACTION,
        [FROM_STATE] = TSB_STATE, [FROM_PART] = TSB_EXTRAS | TSB_VALUES_ONLY};
    unsigned columns = 0;
    for (size_t i = 0; i < plan->column_count; i++)
        columns |= bits[plan->columns[i].origin];
    return columns;
}

static void select_in_reader(struct chunk_loader *loader, unsigned selection)
{
    tsb_reader_select(loader->reader, selection | TSB_BLOCKS);
}

static bool open_next_input(struct chunk_loader *loader)
{
    const struct plan_input *input = &loader->plan->inputs[loader->inputs_opened++];
    struct file_stamp stamp;
    if (!(loader->file = open_input(input, &stamp)))
        return fail(loader, TSB_ERR_IO, strerror(errno));
    if (memcmp(&stamp, &input->stamp, sizeof stamp) != 0)
        return fail(loader, TSB_ERR_IO, CHANGED);
    if (!(loader->reader = tsb_reader_new(loader->file)))
        return fail(loader, TSB_ERR_MEMORY, "");
    select_in_reader(loader, columns_to_decode(loader->plan));
    return true;
}

static bool read_item(struct chunk_loader *loader)
{
    return (loader->reader || open_next_input(loader)) &&
           check_reader(loader, tsb_read(loader->reader, &loader->item));
}

static bool begin_part(struct chunk_loader *loader)
{
    const struct read_plan *plan = loader->plan;
    const tsb_item *item = &loader->item;
    if (loader->parts_begun == plan->part_count)
        return fail(loader, TSB_ERR_IO, CHANGED);
    const struct plan_part *part = loader->part = &plan->parts[loader->parts_begun++];
    size_t source_count = item->run ? item->run->extras.count : item->table->column_count;
    unsigned columns = columns_to_decode(plan);
    uint64_t extras = 0;
    for (size_t i = 0; i < plan->column_count; i++) {
        int32_t source = part->sources[i];
        if (source >= (int32_t)source_count || (source == SOURCE_TIME && !item->run))
            return fail(loader, TSB_ERR_IO, CHANGED);
        columns |= source == SOURCE_TIME ? TSB_TIME : 0;
        extras |= source >= 0 && item->run ? (uint64_t)1 << source : 0;
    }
    /* With no column at all, the reader would give no batches to count. */
    if (!(columns & (TSB_VISIT | TSB_DEPTH)))
        columns |= TSB_OUTCOME;
    loader->selection = part->is_wanted ? columns | (plan->all_events ? TSB_ALL_EVENTS : 0) : 0;
    loader->part_has_blocks = false;
    tsb_reader_select_extras(loader->reader, extras);
    return true;
}

/* ---- Decoding a job's blocks ---- */

/* Moves on until so many blocks have been reached, and returns the origin of the last. */
static const struct block_origin *reach_block(struct job *job, size_t count)
{
    const struct block_origin *origins = ITEMS(struct block_origin, job->origins);
    for (; job->reached < count; job->reached++) {
        job->input_name = origins[job->reached].input_name;
        if (origins[job->reached].begins_run)
            forget_parents(&job->stretch, NULL, NULL);
    }
    return &origins[count - 1];
}

/* Stored parents are kept, but later blocks may still descend from these visits. */
static bool add_batch(struct job *job, const tsb_batch *decoded)
{
    const struct block_origin *origin = reach_block(job, tsb_blocks_opened(job->decoder));
    tsb_batch batch = *decoded;
    if (origin->wants_parents &&
        !tsb_imply_parents(&job->stretch, &batch, batch.parent ? NULL : job->parents))
        job->builder.status = TSB_ERR_MEMORY;
    batch.parent = batch.parent ? batch.parent : job->parents;
    return builder_add_events(&job->builder, origin->part, origin->iteration, &batch);
}

static void decode_blocks(struct job *job)
{
    const tsb_batch *batch;
    job->builder.expected = job->builder.plan->all_events ? 0 : job->visits;
    while ((job->decoded = tsb_decode(job->decoder, &batch)) == TSB_OK && batch &&
           add_batch(job, batch))
        continue;
    reach_block(job, tsb_blocks_opened(job->decoder));
    builder_seal(&job->builder);
}

static void wait_for(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0) /* a signal came */
        continue;
}

static void *serve_job(void *context)
{
    struct job *job = context;
    for (wait_for(&job->start); job->origins.size; wait_for(&job->start)) {
        decode_blocks(job);
        sem_post(&job->finish);
    }
    return NULL;
}

static bool start_on_thread(struct job *job)
{
    if (!job->has_thread)
        job->has_thread = sem_init(&job->start, 0, 0) == 0 && sem_init(&job->finish, 0, 0) == 0 &&
                          pthread_create(&job->thread, NULL, serve_job, job) == 0;
    return job->is_running = job->has_thread && sem_post(&job->start) == 0;
}

static void await_thread(struct job *job)
{
    if (job->is_running)
        wait_for(&job->finish);
    job->is_running = false;
}

static void end_thread(struct job *job)
{
    if (!job->has_thread)
        return;
    await_thread(job);
    job->origins.size = 0;
    sem_post(&job->start);
    pthread_join(job->thread, NULL);
    sem_destroy(&job->start);
    sem_destroy(&job->finish);
}

/* ---- Filling jobs, and taking their chunks ---- */

/* Whether the job can take more. */
static bool add_block(struct chunk_loader *loader, struct job *job)
{
    const tsb_stored_block *block = loader->item.block;
    const unsigned selection = loader->selection & ~(block->stores_parents ? 0U : TSB_PARENT);
    const struct block_origin origin = {input_name(loader), loader->part, block->iteration,
                                        !loader->part_has_blocks, loader->selection & TSB_PARENT};
    const bool is_first = !job->origins.size;
    select_in_reader(loader, 0);
    if (!selection)
        return true;
    loader->part_has_blocks = true;
    job->bytes += block->size;
    job->visits += block->visits;
    tsb_put_bytes(&job->origins, &origin, sizeof origin);
    if (job->origins.failed || (!job->decoder && !(job->decoder = tsb_decoder_new())))
        return fail(loader, TSB_ERR_MEMORY, "");
    return check_reader(loader, (is_first ? tsb_take_block : tsb_take_further_block)(
                                    loader->reader, job->decoder, selection)) &&
           job->bytes < JOB_BYTES && job->visits < JOB_VISITS;
}

/* Whether the job can take more. */
static bool add_item(struct chunk_loader *loader, struct job *job)
{
    const tsb_item *item = &loader->item;
    struct chunk_builder *builder = &job->builder;
    job->input_name = input_name(loader);
    switch (item->type) {
    case TSB_ITEM_RUN:
    case TSB_ITEM_TABLE:
        return begin_part(loader);
    case TSB_ITEM_BLOCK:
        return add_block(loader, job);
    case TSB_ITEM_ROW:
        return builder_add_row(builder, loader->part, item->table, item->row) && !builder->first;
    case TSB_ITEM_RESULT:
        /* The next run has its final extras from its start only if they are selected by then. */
        select_in_reader(loader, columns_to_decode(loader->plan));
        return true;
    case TSB_ITEM_END:
        close_input(loader);
        loader->at_end = loader->inputs_opened == loader->plan->input_count;
        return !loader->at_end;
    default:
        return true;
    }
}

static void begin_job(struct chunk_loader *loader)
{
    struct job *job = &loader->jobs[loader->begun++ % loader->job_count];
    job->input_name = input_name(loader);
    if (!job->builder.plan && !builder_init(&job->builder, loader->plan))
        return;
    job->origins.size = job->reached = job->bytes = job->visits = 0;
    defer_parents(&job->stretch);
    while (read_item(loader) && add_item(loader, job))
        continue;
    const bool is_alone = loader->job_count == 1 || (loader->at_end && loader->begun == 1);
    if (!job->origins.size)
        builder_seal(&job->builder);
    else if (loader->status == TSB_OK && (is_alone || !start_on_thread(job)))
        decode_blocks(job);
}

static bool await_job(struct chunk_loader *loader, struct job *job)
{
    const tsb_status *built = &job->builder.status;
    await_thread(job);
    if (job->decoded != TSB_OK)
        return fail_in(loader, job->input_name, job->decoded,
                       job->decoded == TSB_ERR_TOO_NEW
                           ? "a block of events is too new for this version; upgrade the module"
                           : "corrupt: a block of events is malformed");
    return *built == TSB_OK || fail_in(loader, job->input_name, *built,
                                       *built == TSB_ERR_LIMIT ? job->builder.error : CHANGED);
}

/* The job's next chunk. If it has no more, the job is ended. */
static struct table_chunk *take_chunk(struct chunk_loader *loader, struct job *job)
{
    struct table_chunk *chunk = builder_take(&job->builder);
    loader->ended += !chunk;
    if (chunk ? complete_chunk(&loader->deferred, loader->plan, chunk)
              : pass_stretch(&loader->deferred, &job->stretch))
        return chunk;
    chunk_free(chunk);
    fail(loader, TSB_ERR_MEMORY, "");
    return NULL;
}

tsb_status loader_next(struct chunk_loader *loader, struct table_chunk **chunk)
{
    *chunk = NULL;
    if (loader->process != getpid())
        fail(loader, TSB_ERR_USAGE, "reading began in another process, before a fork");
    while (loader->status == TSB_OK && !*chunk) {
        struct job *oldest = &loader->jobs[loader->ended % loader->job_count];
        if (!loader->at_end && loader->begun - loader->ended < loader->job_count)
            begin_job(loader);
        else if (loader->ended == loader->begun)
            break;
        else if (await_job(loader, oldest))
            *chunk = take_chunk(loader, oldest);
    }
    loader->rows += *chunk ? (*chunk)->rows : 0;
    if (*chunk ? loader->rows > loader->plan->rows : loader->rows != loader->plan->rows) {
        fail(loader, TSB_ERR_IO, CHANGED);
        chunk_free(*chunk);
        *chunk = NULL;
    }
    return loader->status;
}

const char *loader_error(const struct chunk_loader *loader)
{
    return loader->error;
}

struct read_plan *loader_plan(const struct chunk_loader *loader)
{
    return loader->plan;
}

void loader_free(struct chunk_loader *loader)
{
    /* After a fork the threads are gone, and closing the file would move the parent's place. */
    if (!loader || loader->process != getpid())
        return;
    for (struct job *job = loader->jobs; job < loader->jobs + loader->job_count; job++) {
        end_thread(job);
        builder_free(&job->builder);
        tsb_decoder_free(job->decoder);
        free(job->origins.bytes);
        free(job->stretch.latest.bytes);
    }
    deferred_values_free(&loader->deferred);
    close_input(loader);
    plan_release(loader->plan);
    free(loader);
}
