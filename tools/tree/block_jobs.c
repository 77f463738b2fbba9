#include "tree/block_jobs.h"

#include "base/memory.h"
#include "base/ordered_jobs.h"
#include "tree/visits.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_TASKS = 2,
    LEAST_JOB_VISITS = 8192 /* fewer are decoded sooner than a thread wakes */
};

static bool check(const struct run_access *access, tsb_status status)
{
    return status == TSB_OK || fail("%s: %s", access->file, tsb_reader_error(access->reader));
}

bool run_blocks_open(struct run_blocks *blocks, const struct run_access *access)
{
    const tsb_outline *outline;
    blocks->access = *access;
    if (!check(access, tsb_outline_run(access->reader, &outline)) ||
        !(blocks->items = allocate(outline->blocks, sizeof *blocks->items)))
        return false;
    for (size_t number = 0; number < outline->blocks; number++) {
        const tsb_stored_block *block;
        if (!check(access, tsb_outline_block(access->reader, number, &block)))
            return false;
        const struct interval ranks = {blocks->visits, blocks->visits + block->visits};
        if (block->visits)
            blocks->items[blocks->count++] = (struct run_block){
                block->first_visit,   ranks, block->iteration, number, block->stores_visits,
                block->stores_parents};
        blocks->visits = ranks.end;
    }
    return true;
}

void run_blocks_free(struct run_blocks *blocks)
{
    for (size_t i = 0; i < MOST_BLOCKS_IN_HAND; i++)
        tsb_decoder_free(blocks->decoders[i]);
    free(blocks->items);
    *blocks = (struct run_blocks){0};
}

/* The rank must exist. */
static const struct run_block *block_of_rank(const struct run_blocks *blocks, uint64_t rank)
{
    const struct run_block *items = blocks->items;
    return &items[visits_before(&items->ranks.first, blocks->count, sizeof *items, rank + 1) - 1];
}

/* ---- One block ---- */

struct block_in_hand {
    tsb_decoder *decoder;
    struct ranked_batch visits;     /* the batch is NULL once no more are wanted */
    const struct interval *stretch; /* the first that may want more of the block */
    void *parts[MOST_TASKS];
    bool is_on_thread, is_open;
    bool is_damaged, has_stopped;
    struct failure failure; /* on its thread; it counts only once the blocks before have passed */
};

struct block_pass {
    struct run_blocks *blocks;
    const struct block_reading *reading;
    const struct interval *last_stretch;

    struct block_in_hand ring[MOST_BLOCKS_IN_HAND];
    size_t ring_size, taken, merged;

    struct ordered_jobs *jobs;
    unsigned threads;                                  /* 0 if none is to be had */
    struct block_in_hand *of_job[MOST_BLOCKS_IN_HAND]; /* a ring too, by job number */
    size_t job_count;

    uint64_t total; /* visits, from the first stretch to the last */
};

static void decode_next(const struct block_pass *pass, struct block_in_hand *hand)
{
    struct ranked_batch *visits = &hand->visits;
    const uint64_t end = visits->block->ranks.end;
    hand->is_open = true;
    do {
        visits->rank += visits->batch ? visits->batch->count : 0;
        visits->batch = NULL;
        while (hand->stretch->end <= visits->rank && hand->stretch < pass->last_stretch)
            hand->stretch++;
        const struct interval wanted = *hand->stretch;
        if (visits->rank == end || wanted.end <= visits->rank || wanted.first >= end)
            return;
        if (wanted.first > visits->rank)
            visits->rank += tsb_skip_visits(hand->decoder, (size_t)(wanted.first - visits->rank));
        if (tsb_decode(hand->decoder, &visits->batch) != TSB_OK || !visits->batch ||
            visits->batch->count > end - visits->rank) {
            hand->is_damaged = true;
            visits->batch = NULL;
        }
    } while (visits->batch && visits->rank + visits->batch->count <= hand->stretch->first);
}

static void add_batches(const struct block_pass *pass, struct block_in_hand *hand)
{
    const struct block_reading *reading = pass->reading;
    if (!hand->is_open)
        decode_next(pass, hand);
    for (; hand->visits.batch && !hand->has_stopped; decode_next(pass, hand))
        for (size_t i = 0; i < reading->task_count && !hand->has_stopped; i++)
            hand->has_stopped =
                !reading->tasks[i].add(reading->tasks[i].context, hand->parts[i], &hand->visits);
}

static void do_job(const struct job *job, void *context)
{
    const struct block_pass *pass = context;
    struct block_in_hand *hand = pass->of_job[job->number % MOST_BLOCKS_IN_HAND];
    use_failure_record(&hand->failure);
    (pass->reading->in_order ? decode_next : add_batches)(pass, hand);
}

/* ---- The blocks in turn ---- */

static void offer_to_threads(struct block_pass *pass, struct block_in_hand *hand)
{
    const struct interval ranks = hand->visits.block->ranks;
    if (!pass->threads || ranks.end - ranks.first < LEAST_JOB_VISITS)
        return;
    if (!pass->jobs && !(pass->jobs = jobs_start(pass->threads, do_job, pass))) {
        pass->threads = 0;
        return;
    }
    hand->is_on_thread = true;
    pass->of_job[pass->job_count++ % MOST_BLOCKS_IN_HAND] = hand;
    jobs_add(pass->jobs, 1);
}

static bool take_block(struct block_pass *pass, const struct run_block *block,
                       const struct interval *stretch)
{
    const struct block_reading *reading = pass->reading;
    const struct run_access *access = &pass->blocks->access;
    const size_t place = pass->taken % pass->ring_size;
    struct block_in_hand *hand = &pass->ring[place];
    tsb_decoder **decoder = &pass->blocks->decoders[place];
    if (!*decoder && !(*decoder = tsb_decoder_new()))
        return fail("out of memory");
    for (size_t i = 0; i < reading->task_count; i++)
        if (!hand->parts[i] && !(hand->parts[i] = allocate(1, reading->tasks[i].part_size)))
            return false;
    unsigned select = (reading->select & TSB_ALL_COLUMNS) | TSB_VISIT;
    if (!block->stores_parents)
        select &= ~(unsigned)TSB_PARENT;
    tsb_reader_select_extras(access->reader, reading->extras ? reading->extras : UINT64_MAX);
    if (!check(access, tsb_take_block_at(access->reader, block->number, *decoder, select)))
        return false;
    hand->decoder = *decoder;
    hand->visits = (struct ranked_batch){NULL, block->ranks.first, block};
    hand->stretch = stretch;
    hand->is_on_thread = hand->is_open = false;
    /* A reading of one block would only wait for its thread. */
    if (pass->taken++ || pass->last_stretch->end > block->ranks.end)
        offer_to_threads(pass, hand);
    return true;
}

static bool report_damage(const struct run_access *access, const struct block_in_hand *hand)
{
    char miscount[80];
    snprintf(miscount, sizeof miscount,
             "corrupt: the block at visit %" PRIu64 " miscounts its visits",
             hand->visits.block->first_visit);
    const char *error = tsb_decoder_error(hand->decoder), *cause = *error ? error : miscount;
    if (access->found_damage)
        access->found_damage(access->context, cause);
    return fail("%s: %s", access->file, cause);
}

static bool merge_oldest(struct block_pass *pass)
{
    const struct block_reading *reading = pass->reading;
    const struct run_access *access = &pass->blocks->access;
    struct block_in_hand *hand = &pass->ring[pass->merged++ % pass->ring_size];
    const struct run_block *block = hand->visits.block;
    if (hand->is_on_thread)
        jobs_take(pass->jobs);
    add_batches(pass, hand);
    if (hand->has_stopped)
        return hand->failure.failed && fail("%s", hand->failure.line);
    if (hand->is_damaged)
        return report_damage(access, hand);
    for (size_t i = 0; i < reading->task_count; i++)
        if (reading->tasks[i].merge &&
            !reading->tasks[i].merge(reading->tasks[i].context, hand->parts[i]))
            return false;
    uint64_t done = block->ranks.end - reading->stretches->first;
    return !access->goes_on ||
           access->goes_on(access->context, done < pass->total ? done : pass->total, pass->total);
}

static bool read_blocks(struct block_pass *pass)
{
    const struct run_blocks *blocks = pass->blocks;
    uint64_t rank = 0; /* the first beyond the blocks taken */
    for (const struct interval *stretch = pass->reading->stretches;
         stretch <= pass->last_stretch;) {
        uint64_t next = stretch->first > rank ? stretch->first : rank;
        if (next >= stretch->end || next >= blocks->visits) {
            stretch++;
            continue;
        }
        const struct run_block *block = block_of_rank(blocks, next);
        if ((pass->taken - pass->merged == pass->ring_size && !merge_oldest(pass)) ||
            !take_block(pass, block, stretch))
            return false;
        rank = block->ranks.end;
    }
    while (pass->merged < pass->taken)
        if (!merge_oldest(pass))
            return false;
    return true;
}

bool run_blocks_read(struct run_blocks *blocks, const struct block_reading *reading)
{
    if (!reading->stretch_count)
        return true;
    const uint64_t allowed = blocks->access.threads;
    struct block_pass pass = {blocks, reading, &reading->stretches[reading->stretch_count - 1],
                              .threads = allowed < 2                    ? 0
                                         : allowed < MOST_BLOCK_THREADS ? (unsigned)allowed
                                                                        : MOST_BLOCK_THREADS};
    const size_t in_hand = 2 * (size_t)pass.threads;
    pass.ring_size = in_hand ? in_hand : 1;
    pass.total = pass.last_stretch->end - reading->stretches->first;
    bool done = read_blocks(&pass);
    jobs_stop(pass.jobs);
    for (struct block_in_hand *hand = pass.ring; hand < pass.ring + pass.ring_size; hand++)
        for (size_t i = 0; i < reading->task_count; i++) {
            if (hand->parts[i] && reading->tasks[i].free_part)
                reading->tasks[i].free_part(hand->parts[i]);
            free(hand->parts[i]);
        }
    return done;
}

/* ---- Numbers and ranks ---- */

/* The least and the most that the number of visits below that one can be. */
static struct interval bounds_of_rank(const struct run_blocks *blocks, uint64_t visit)
{
    size_t before = visits_before(blocks->items, blocks->count, sizeof *blocks->items, visit);
    if (!before)
        return (struct interval){0, 0};
    const struct run_block *block = &blocks->items[before - 1];
    uint64_t ahead = visit - block->first_visit, visits = block->ranks.end - block->ranks.first;
    uint64_t most = block->ranks.first + (ahead < visits ? ahead : visits);
    return (struct interval){block->stores_visits ? block->ranks.first : most, most};
}

struct interval ranks_around(const struct run_blocks *blocks, struct visit_interval visits)
{
    return (struct interval){bounds_of_rank(blocks, visits.first).first,
                             bounds_of_rank(blocks, visits.end).end};
}

static bool read_stretch(struct run_blocks *blocks, struct interval ranks, struct block_task task)
{
    return run_blocks_read(blocks, &(struct block_reading){&ranks, 1, .tasks = &task,
                                                           .task_count = 1, .in_order = true});
}

struct numbered_rank {
    uint64_t visit, rank;
};

static bool count_lower(void *context, void *part, const struct ranked_batch *visits)
{
    (void)part;
    struct numbered_rank *sought = context;
    const tsb_batch *batch = visits->batch;
    sought->rank += visits_before(batch->visit, batch->count, sizeof *batch->visit, sought->visit);
    return true;
}

bool rank_of_visit(struct run_blocks *blocks, uint64_t visit, uint64_t *rank)
{
    const struct interval bounds = bounds_of_rank(blocks, visit);
    struct numbered_rank sought = {visit, bounds.first};
    bool done = read_stretch(blocks, bounds, (struct block_task){&sought, .add = count_lower});
    *rank = sought.rank;
    return done;
}

static bool note_number(void *context, void *part, const struct ranked_batch *visits)
{
    (void)part;
    struct numbered_rank *sought = context;
    sought->visit = visits->batch->visit[sought->rank - visits->rank];
    return true;
}

bool visit_of_rank(struct run_blocks *blocks, uint64_t rank, uint64_t *visit)
{
    const struct run_block *block = block_of_rank(blocks, rank);
    struct numbered_rank sought = {block->first_visit + (rank - block->ranks.first), rank};
    bool done =
        !block->stores_visits || read_stretch(blocks, (struct interval){rank, rank + 1},
                                              (struct block_task){&sought, .add = note_number});
    *visit = sought.visit;
    return done;
}

/* ---- Chosen visits ---- */

struct picking {
    const tsb_run *run;
    const uint64_t *visits;
    size_t count, passed;
    visit_function *take;
    void *context;
};

static bool pick_rows(void *context, void *part, const struct ranked_batch *visits)
{
    (void)part;
    struct picking *picking = context;
    const tsb_batch *batch = visits->batch;
    const tsb_iteration iteration = {NAN, visits->block->iteration, 0};
    const tsb_item item = {.type = TSB_ITEM_EVENTS,
                           .kind = TSB_TRACES,
                           .run = picking->run,
                           .batch = batch,
                           .iteration = &iteration};
    for (; picking->passed < picking->count; picking->passed++) {
        uint64_t visit = picking->visits[picking->passed];
        size_t row = visits_before(batch->visit, batch->count, sizeof *batch->visit, visit);
        if (row == batch->count)
            break;
        if (batch->visit[row] == visit &&
            !picking->take(picking->context, picking->passed, &item, row))
            return false;
    }
    return true;
}

bool run_blocks_pick(struct run_blocks *blocks, const uint64_t *visits, size_t count,
                     unsigned select, uint64_t extras, visit_function *take, void *context)
{
    struct interval *stretches = allocate(count, sizeof *stretches);
    if (!stretches)
        return false;
    size_t stretch_count = 0;
    for (size_t i = 0; i < count && visits[i] != TSB_NO_VISIT; i++) {
        struct interval ranks =
            ranks_around(blocks, (struct visit_interval){visits[i], visits[i] + 1});
        struct interval *last = stretch_count ? &stretches[stretch_count - 1] : NULL;
        if (last && ranks.first <= last->end)
            last->end = ranks.end > last->end ? ranks.end : last->end;
        else if (ranks.first < ranks.end)
            stretches[stretch_count++] = ranks;
    }
    struct picking picking = {blocks->access.run, visits, count, 0, take, context};
    const struct block_task task = {&picking, .add = pick_rows};
    bool done = run_blocks_read(
        blocks, &(struct block_reading){stretches, stretch_count, select & ~(unsigned)TSB_PARENT,
                                        extras, &task, 1, .in_order = true});
    free(stretches);
    return done;
}
