#include "chunk_loader.h"

#include "deferred_values.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A block with fewer bytes and fewer visits than these is not worth a thread. */
enum { LARGE_BLOCK_BYTES = 16 << 10, LARGE_BLOCK_VISITS = 16 << 10 };

#define CHANGED "it has changed since tsb.read was called"

/* A stretch of the input: small blocks, which the loader adds itself, and then at most one large
 * block, which a thread adds. */
struct job {
    struct chunk_builder builder;
    const char *input_name;
    pthread_t thread;
    bool is_running;

    tsb_decoder *decoder;
    tsb_status decoded;
    const struct plan_part *part;
    uint64_t iteration;

    bool wants_parents;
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
    bool at_end;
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
        [FROM_STATE] = TSB_STATE, [FROM_PART] = TSB_EXTRAS};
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
    tsb_reader_select_extras(loader->reader, extras);
    return true;
}

/* ---- Jobs ---- */

/* Stored parents are kept, but later blocks may still descend from these visits. */
static bool add_batch(struct job *job, const tsb_batch *decoded)
{
    tsb_batch batch = *decoded;
    if (job->wants_parents &&
        !tsb_imply_parents(&job->stretch, &batch, batch.parent ? NULL : job->parents))
        job->builder.status = TSB_ERR_MEMORY;
    batch.parent = batch.parent ? batch.parent : job->parents;
    return builder_add_events(&job->builder, job->part, job->iteration, &batch);
}

static void *decode_block(void *context)
{
    struct job *job = context;
    const tsb_batch *batch;
    while ((job->decoded = tsb_decode(job->decoder, &batch)) == TSB_OK && batch &&
           add_batch(job, batch))
        continue;
    builder_seal(&job->builder);
    return NULL;
}

static void hand_over_block(struct chunk_loader *loader, struct job *job, unsigned selection)
{
    select_in_reader(loader, 0);
    if (!job->decoder && !(job->decoder = tsb_decoder_new()))
        fail(loader, TSB_ERR_MEMORY, "");
    else if (check_reader(loader, tsb_take_block(loader->reader, job->decoder, selection)) &&
             !(job->is_running = pthread_create(&job->thread, NULL, decode_block, job) == 0))
        decode_block(job);
}

/* Whether the job can take more. */
static bool add_block(struct chunk_loader *loader, struct job *job)
{
    const tsb_stored_block *block = loader->item.block;
    const unsigned selection = loader->selection & ~(block->stores_parents ? 0U : TSB_PARENT);
    const uint64_t visits = loader->item.run->columns & TSB_VISIT
                                ? 0 /* There may be gaps in their numbers. */
                                : block->last_visit + 1 - block->first_visit;
    const bool is_large =
        selection && (block->size >= LARGE_BLOCK_BYTES || visits >= LARGE_BLOCK_VISITS);
    job->builder.expected = is_large && !loader->plan->all_events ? (size_t)visits : 0;
    if (!is_large || loader->job_count == 1) {
        select_in_reader(loader, selection);
        return true;
    }
    hand_over_block(loader, job, selection);
    return false;
}

/* Whether the job can take more. */
static bool add_item(struct chunk_loader *loader, struct job *job)
{
    const tsb_item *item = &loader->item;
    struct chunk_builder *builder = &job->builder;
    job->input_name = input_name(loader);
    job->part = loader->part;
    job->iteration = item->iteration ? item->iteration->index : 0;
    job->wants_parents = loader->selection & TSB_PARENT;
    switch (item->type) {
    case TSB_ITEM_RUN:
    case TSB_ITEM_TABLE:
        forget_parents(&job->stretch, NULL, NULL);
        return begin_part(loader);
    case TSB_ITEM_BLOCK:
        return add_block(loader, job);
    case TSB_ITEM_EVENTS:
        return add_batch(job, item->batch) && !builder->first;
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
    if (loader->job_count > 1)
        defer_parents(&job->stretch);
    while (read_item(loader) && add_item(loader, job))
        continue;
    /* A lone builder can carry its last few rows into the next job. */
    if (!job->is_running && (loader->job_count > 1 || loader->at_end))
        builder_seal(&job->builder);
}

static bool await_job(struct chunk_loader *loader, struct job *job)
{
    const tsb_status *built = &job->builder.status;
    if (job->is_running)
        pthread_join(job->thread, NULL);
    job->is_running = false;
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
              : loader->job_count == 1 || pass_stretch(&loader->deferred, &job->stretch))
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
        if (job->is_running)
            pthread_join(job->thread, NULL);
        builder_free(&job->builder);
        tsb_decoder_free(job->decoder);
        free(job->stretch.latest.bytes);
    }
    deferred_values_free(&loader->deferred);
    close_input(loader);
    plan_release(loader->plan);
    free(loader);
}
