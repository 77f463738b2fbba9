/* Writes depth, h, outcome and action, a byte each, for every visit of a sliding-tile trace on
 * standard input. That is how the same visits reach other programs quickly. */
#include <tsb.h>

static bool write_batch(const tsb_batch *batch)
{
    static uint8_t rows[TSB_BATCH_EVENTS][4];
    if (!batch->h || !batch->action)
        return false;
    for (size_t i = 0; i < batch->count; i++) {
        rows[i][0] = (uint8_t)batch->depth[i];
        rows[i][1] = (uint8_t)batch->h[i];
        rows[i][2] = batch->outcome[i];
        rows[i][3] = (uint8_t)batch->action[i];
    }
    return fwrite(rows, sizeof *rows, batch->count, stdout) == batch->count;
}

int main(void)
{
    tsb_reader *reader = tsb_reader_new(stdin);
    if (!reader)
        return 2;
    tsb_reader_select(reader, TSB_DEPTH | TSB_H | TSB_OUTCOME | TSB_ACTION);
    tsb_item item;
    bool done;
    do
        done = tsb_read(reader, &item) == TSB_OK &&
               (item.type != TSB_ITEM_EVENTS || write_batch(item.batch));
    while (done && item.type != TSB_ITEM_END);
    tsb_reader_free(reader);
    return done && fflush(stdout) == 0 ? 0 : 2;
}
