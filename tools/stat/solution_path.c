#include "stat/solution_path.h"

#include "base/scratch.h"

#include <string.h>

enum { MOST_HELD_BYTES = 1 << 20 };

/* ---- The blocks of a pipe ---- */

/* What comes before each block's bytes. */
struct held_block {
    tsb_iteration iteration;
    size_t size;
};

static bool file_held_blocks(struct path_finder *finder)
{
    size_t size = finder->held.size;
    finder->held.size = 0;
    return (finder->held_file || (finder->held_file = scratch_open())) &&
           (!size || fwrite(finder->held.bytes, size, 1, finder->held_file) || scratch_failed());
}

static bool hold_block(struct path_finder *finder, const tsb_item *item)
{
    struct held_block block = {*item->iteration, item->block->size};
    buffer_append(&finder->held, &block, sizeof block);
    buffer_append(&finder->held, item->block->bytes, block.size);
    return !finder->held.failed &&
           (finder->held.size < MOST_HELD_BYTES || file_held_blocks(finder));
}

static void drop_held_blocks(struct path_finder *finder)
{
    if (finder->held_file)
        fclose(finder->held_file);
    finder->held_file = NULL;
    finder->held.size = 0;
}

/* A writer's failure sticks, so the caller's check covers these. */
static bool copy_held_blocks(struct path_finder *finder, tsb_writer *writer)
{
    FILE *file = finder->held_file;
    if (fseeko(file, 0, SEEK_SET) != 0)
        return scratch_failed();
    uint64_t iteration = UINT64_MAX;
    for (struct held_block block; fread(&block, sizeof block, 1, file);) {
        char *bytes = buffer_room(&finder->held, block.size);
        if (!bytes || !(fread(bytes, block.size, 1, file) || scratch_failed()))
            return false;
        if (block.iteration.index != iteration)
            tsb_begin_iteration(writer, &block.iteration);
        iteration = block.iteration.index;
        tsb_copy_block(writer, &(tsb_stored_block){.bytes = bytes, .size = block.size});
    }
    return !ferror(file) || scratch_failed();
}

/* Makes a stream of the one run, since only a reader can decode blocks. */
static bool write_held_run(struct path_finder *finder, tsb_run run, FILE *file)
{
    tsb_writer *writer = tsb_writer_new(file, TSB_TRACES);
    if (!writer)
        return fail("out of memory");
    run.problem.asset = (tsb_asset){0};
    tsb_writer_set_threads(writer, 0);
    tsb_begin_run(writer, &run);
    bool done = file_held_blocks(finder) && copy_held_blocks(finder, writer);
    tsb_end_run(writer, &(tsb_result){0});
    tsb_status status = tsb_finish(writer);
    if (done && status != TSB_OK)
        done = status == TSB_ERR_IO
                   ? scratch_failed()
                   : fail("%s: %s", input_name(finder->input), tsb_writer_error(writer));
    tsb_writer_free(writer);
    return done;
}

/* ---- Reading a run again ---- */

static struct input *open_again(const struct path_finder *finder, const char *path)
{
    return input_from(source_open_as(path, input_name(finder->input)),
                      (struct input_request){.accept = ACCEPT_TRACES});
}

/* Searches the next run whose record is at that offset or later. */
static bool search_run(struct path_finder *finder, struct input *input, uint64_t offset)
{
    struct solution_search *search = &finder->search;
    unsigned options = finder->selection & TSB_PATHS ? SOLUTION_WAYPOINTS : 0;
    tsb_item item;
    do
        if (!input_next(input, &item))
            return false;
    while (item.type != TSB_ITEM_END && (item.type != TSB_ITEM_RUN || item.offset < offset));
    if (item.type == TSB_ITEM_END)
        return fail("%s changed while it was being read", input_name(input));
    if (!(item.run->columns & TSB_PARENT))
        options |= SOLUTION_BY_DEPTH;
    input_select(input, solution_search_begin(search, item.run, finder->reported, options));
    while (item.type != TSB_ITEM_RESULT)
        if (!input_next(input, &item) ||
            (item.type == TSB_ITEM_EVENTS && !solution_search_add(search, item.batch)))
            return false;
    return solution_search_end(search);
}

static bool search_held_run(struct path_finder *finder, const tsb_run *run)
{
    FILE *file = scratch_open();
    if (!file)
        return false;
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    struct input *input = write_held_run(finder, *run, file) ? open_again(finder, path) : NULL;
    bool done = input && search_run(finder, input, 0);
    input_close(input);
    fclose(file);
    return done;
}

/* The second reading goes on from the run before, so no file is read more than twice. */
static bool search_file(struct path_finder *finder)
{
    const char *path = input_name(finder->input);
    if (!finder->second_reading || finder->run_offset <= finder->searched_offset ||
        strcmp(path, input_name(finder->second_reading)) != 0) {
        input_close(finder->second_reading);
        finder->second_reading = open_again(finder, path);
    }
    finder->searched_offset = finder->run_offset;
    if (!finder->second_reading)
        return false;
    input_select(finder->second_reading, 0);
    return search_run(finder, finder->second_reading, finder->run_offset);
}

/* ---- The first reading ---- */

static bool is_named_file(struct input *input)
{
    return !source_is_pipe(input_source(input)) && strcmp(input_name(input), "standard input") != 0;
}

static bool may_lack_path(const tsb_item *item)
{
    return !item->run->totals_only && run_has_depths(item->run) && !is_own_search(item->commands);
}

static bool end_run(struct path_finder *finder, tsb_item *item, const tsb_solution **found)
{
    if (item->result->has_length || !item->result->visits || !may_lack_path(item) ||
        !solution_may_be_found(item->run, item->commands, finder->reported))
        return true;
    if (!(finder->holds_blocks ? search_held_run(finder, item->run) : search_file(finder)))
        return false;
    const tsb_solution *solution = &finder->search.found;
    finder->result = *item->result;
    if (isnan(finder->result.cost))
        finder->result.cost = solution->cost;
    finder->result.has_length = solution->count > 0;
    finder->result.length = solution->count - finder->result.has_length;
    item->result = &finder->result;
    *found = solution->count ? solution : NULL;
    return true;
}

bool path_finder_take(struct path_finder *finder, tsb_item *item, const tsb_solution **found)
{
    *found = NULL;
    switch (item->type) {
    case TSB_ITEM_RUN:
        drop_held_blocks(finder);
        finder->run_offset = item->offset;
        finder->reported = NO_SOLUTION;
        finder->holds_blocks = !is_named_file(finder->input) && may_lack_path(item);
        input_select(finder->input, finder->selection | (finder->holds_blocks ? TSB_BLOCKS : 0));
        return true;
    case TSB_ITEM_BLOCK:
        return hold_block(finder, item);
    case TSB_ITEM_SOLUTION:
        finder->reported = *item->solution;
        return true;
    case TSB_ITEM_RESULT:
        return end_run(finder, item, found);
    default:
        return true;
    }
}

void path_finder_free(struct path_finder *finder)
{
    input_close(finder->second_reading);
    drop_held_blocks(finder);
    buffer_free(&finder->held);
    solution_search_free(&finder->search);
}
