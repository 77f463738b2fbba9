/* What ts-view is measured against: the same rows of a sliding-tile trace, one fprintf each.
 * It knows that the costs are whole, which spares it the slow conversions. */
#include <inttypes.h>
#include <stdlib.h>
#include <tsb.h>

static void print_batch(const tsb_item *item)
{
    const tsb_batch *batch = item->batch;
    for (size_t i = 0; i < batch->count; i++) {
        int g = (int)batch->g[i], h = (int)batch->h[i];
        const char *outcome = tsb_outcome_name(batch->outcome[i]);
        if (batch->depth[i] == 0)
            fprintf(stdout, "%s\t%" PRIu64 "\t%" PRIu64 "\tNA\t0\t%s\t%d\t%d\t%d\tNA\tNA\n",
                    item->run->label, item->iteration->index, batch->visit[i], outcome, g, h,
                    g + h);
        else
            fprintf(
                stdout, "%s\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%u\t%s\t%d\t%d\t%d\t%s\tNA\n",
                item->run->label, item->iteration->index, batch->visit[i], batch->parent[i],
                batch->depth[i], outcome, g, h, g + h, item->run->actions.items[batch->action[i]]);
    }
}

int main(void)
{
    tsb_reader *reader = tsb_reader_new(stdin);
    tsb_item item = {.type = TSB_ITEM_STREAM};
    bool ok = reader != NULL;
    while (ok && (ok = tsb_read(reader, &item) == TSB_OK) && item.type != TSB_ITEM_END)
        if (item.type == TSB_ITEM_EVENTS)
            print_batch(&item);
    tsb_reader_free(reader);
    return ok && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
