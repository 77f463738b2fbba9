#include "solve/problem_batches.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static bool read_ahead(struct batch_reader *reader)
{
    reader->ahead = (tsb_item){0};
    while (reader->input && !reader->ahead.problem) {
        if (!input_next(reader->input, &reader->ahead))
            return false;
        if (reader->ahead.type == TSB_ITEM_END) {
            input_close(reader->input);
            reader->input = NULL;
        }
    }
    return true;
}

bool batches_from_input(struct batch_reader *reader, struct input *input)
{
    reader->input = input;
    return input && read_ahead(reader);
}

void batches_from_problem(struct batch_reader *reader, const tsb_problem *problem)
{
    reader->ahead = (tsb_item){.problem = problem, .commands = ""};
}

bool has_more_batches(const struct batch_reader *reader)
{
    return reader->ahead.problem;
}

static bool can_join(const struct problem_batch *batch, const struct batch_reader *reader)
{
    return preparation_serves(batch->preparation, reader->ahead.problem, reader->settings) &&
           strcmp(batch->commands, reader->ahead.commands) == 0;
}

static bool fill_batch(struct batch_reader *reader, struct problem_batch *batch, size_t most)
{
    if (!preparation_serves(reader->preparation, reader->ahead.problem, reader->settings)) {
        batch->is_first_prepared = true;
        preparation_free(reader->preparation);
        if (!(reader->preparation = prepare_for(reader->ahead.problem, reader->settings)))
            return false;
    }
    batch->preparation = preparation_share(reader->preparation);
    if (!(batch->commands = copy_text(reader->ahead.commands)))
        return false;
    do {
        tsb_problem *problem = copy_problem(reader->ahead.problem, false);
        if (!problem)
            return false;
        problem->asset = batch->preparation->request.problem->asset;
        batch->problems[batch->count++] = problem;
        if (!read_ahead(reader))
            return false;
    } while (batch->count < most && has_more_batches(reader) && can_join(batch, reader));
    return true;
}

struct problem_batch *next_batch(struct batch_reader *reader, size_t most)
{
    struct problem_batch *batch = allocate(1, sizeof *batch);
    if (batch && fill_batch(reader, batch, most))
        return batch;
    batch_free(batch);
    return NULL;
}

void batch_free(struct problem_batch *batch)
{
    if (!batch)
        return;
    for (size_t i = 0; i < batch->count; i++)
        free(batch->problems[i]);
    preparation_free(batch->preparation);
    free(batch->commands);
    free(batch);
}

void batch_reader_close(struct batch_reader *reader)
{
    if (reader->input)
        input_close(reader->input);
    preparation_free(reader->preparation);
}
