#include "search/feed.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static bool read_ahead(struct feed *feed)
{
    feed->ahead = (tsb_item){0};
    while (feed->input && !feed->ahead.problem) {
        if (!input_next(feed->input, &feed->ahead))
            return false;
        if (feed->ahead.type == TSB_ITEM_END) {
            input_close(feed->input);
            feed->input = NULL;
        }
    }
    return true;
}

bool feed_from_input(struct feed *feed, struct input *input)
{
    feed->input = input;
    return input && read_ahead(feed);
}

void feed_from_problem(struct feed *feed, const tsb_problem *problem)
{
    feed->ahead = (tsb_item){.problem = problem, .commands = ""};
}

bool feed_has_more(const struct feed *feed)
{
    return feed->ahead.problem;
}

static bool can_join(const struct batch *batch, const struct feed *feed)
{
    return preparation_serves(batch->preparation, feed->ahead.problem, feed->settings) &&
           strcmp(batch->commands, feed->ahead.commands) == 0;
}

static bool fill_batch(struct feed *feed, struct batch *batch, size_t most)
{
    if (!preparation_serves(feed->preparation, feed->ahead.problem, feed->settings)) {
        preparation_free(feed->preparation);
        if (!(feed->preparation = prepare_for(feed->ahead.problem, feed->settings)))
            return false;
    }
    batch->preparation = preparation_share(feed->preparation);
    if (!(batch->commands = copy_text(feed->ahead.commands)))
        return false;
    do {
        tsb_problem *problem = copy_problem(feed->ahead.problem, false);
        if (!problem)
            return false;
        problem->asset = batch->preparation->request.problem->asset;
        batch->problems[batch->count++] = problem;
        if (!read_ahead(feed))
            return false;
    } while (batch->count < most && feed_has_more(feed) && can_join(batch, feed));
    return true;
}

struct batch *feed_next(struct feed *feed, size_t most)
{
    struct batch *batch = allocate(1, sizeof *batch);
    if (batch && fill_batch(feed, batch, most))
        return batch;
    batch_free(batch);
    return NULL;
}

void batch_free(struct batch *batch)
{
    if (!batch)
        return;
    for (size_t i = 0; i < batch->count; i++)
        free(batch->problems[i]);
    preparation_free(batch->preparation);
    free(batch->commands);
    free(batch);
}

void feed_close(struct feed *feed)
{
    if (feed->input)
        input_close(feed->input);
    preparation_free(feed->preparation);
}
