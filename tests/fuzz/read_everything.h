/* Reads bytes as a .tsb file and looks at all that the reader hands out, so that the sanitizers
 * see any pointer or count that is wrong. */
#ifndef FUZZ_READ_EVERYTHING_H
#define FUZZ_READ_EVERYTHING_H

#include <stdlib.h>
#include <string.h>
#include <tsb.h>

/* A few bytes can honestly hold millions of events, which would only slow the search. */
enum { MOST_ITEMS = 600 };

struct bytes {
    const uint8_t *at;
    size_t left;
};

static ptrdiff_t read_bytes(void *source, void *buffer, size_t size)
{
    struct bytes *bytes = source;
    size = size < bytes->left ? size : bytes->left;
    memcpy(buffer, bytes->at, size);
    bytes->at += size;
    bytes->left -= size;
    return (ptrdiff_t)size;
}

static void touch_text(const char *text)
{
    volatile size_t length = strlen(text);
    (void)length;
}

static void touch_end(const void *array, size_t size)
{
    if (array && size)
        (void)((const volatile char *)array)[size - 1];
}

static void touch_texts(const char *const *texts, size_t count)
{
    for (size_t i = 0; texts && i < count; i++)
        touch_text(texts[i]);
}

static void touch_fields(tsb_fields fields)
{
    for (size_t i = 0; i < fields.count; i++)
        touch_texts((const char *[]){fields.items[i].name, fields.items[i].value}, 2);
}

static void touch_problem(const tsb_problem *problem)
{
    touch_texts((const char *[]){problem->domain, problem->name}, 2);
    touch_fields(problem->fields);
    touch_end(problem->asset.bytes, problem->asset.size);
}

static void touch_run(const tsb_run *run)
{
    touch_texts((const char *[]){run->label, run->algorithm, run->heuristic}, 3);
    touch_problem(&run->problem);
    touch_fields(run->settings);
    touch_texts(run->actions.items, run->actions.count);
    touch_texts(run->extras.items, run->extras.count);
}

/* Tools index their arrays by these values, so their ranges are promises too. */
static void check_batch(const tsb_batch *batch, size_t extras, unsigned selection)
{
    unsigned outcomes = selection & TSB_ALL_EVENTS ? TSB_OUTCOME_COUNT : TSB_GOAL + 1;
    if (!batch->count || batch->count > TSB_BATCH_EVENTS)
        abort();
    for (size_t i = 0; i < batch->count; i++)
        if ((batch->depth && batch->depth[i] > TSB_MAX_DEPTH) ||
            (batch->outcome && batch->outcome[i] >= outcomes) ||
            (batch->visit && batch->parent && batch->parent[i] != TSB_NO_VISIT &&
             batch->parent[i] >= batch->visit[i]))
            abort();
    touch_end(batch->g, batch->count * sizeof(double));
    touch_end(batch->h, batch->count * sizeof(double));
    touch_end(batch->time, batch->count * sizeof(double));
    touch_end(batch->action, batch->count * sizeof(uint32_t));
    touch_texts(batch->state, batch->count);
    for (size_t i = 0; batch->extras && i < extras; i++) {
        const tsb_vector *vector = &batch->values[i];
        touch_end(batch->extras[i], batch->count * sizeof(double));
        for (size_t event = 0; vector->reals && event < batch->count; event++)
            if (!tsb_vector_value(vector, event).missing && vector->type == TSB_TEXT)
                touch_text(vector->texts[event]);
    }
}

static void touch_table(const tsb_table *table, const tsb_value *row)
{
    touch_text(table->name);
    touch_fields(table->fields);
    for (size_t i = 0; i < table->column_count; i++) {
        touch_text(table->columns[i].name);
        if (row && !row[i].missing && table->columns[i].type == TSB_TEXT)
            touch_text(row[i].text);
    }
}

static void touch_item(const tsb_item *item, unsigned selection)
{
    if (item->type == TSB_ITEM_PROBLEM)
        touch_problem(item->problem);
    if (item->type == TSB_ITEM_RUN || item->type == TSB_ITEM_RESULT)
        touch_run(item->run);
    if (item->type == TSB_ITEM_EVENTS)
        check_batch(item->batch, item->run->extras.count, selection);
    if (item->type == TSB_ITEM_SOLUTION && item->solution->path)
        for (size_t i = 0; i < item->solution->count; i++)
            touch_text(item->solution->path[i].state);
    if (item->type == TSB_ITEM_RESULT)
        touch_text(item->result->reason);
    if (item->type == TSB_ITEM_TABLE || item->type == TSB_ITEM_ROW)
        touch_table(item->table, item->type == TSB_ITEM_ROW ? item->row : NULL);
    if (item->type == TSB_ITEM_DAMAGE)
        touch_text(item->damage);
}

static void seek_in_run(tsb_reader *reader, const tsb_run *run, unsigned selection, uint64_t visit)
{
    const uint64_t *path;
    const tsb_batch *batch;
    size_t count;
    if (tsb_find_ancestors(reader, visit, &path, &count) == TSB_OK)
        for (size_t i = 1; i < count; i++)
            if (path[i - 1] >= path[i])
                abort();
    tsb_seek(reader, visit);
    for (int i = 0; i < 3 && tsb_read_events(reader, &batch, NULL) == TSB_OK && batch; i++)
        check_batch(batch, run->extras.count, selection);
}

/* Passes over every other block, and has a decoder take it instead. */
static void choose_block(tsb_reader *reader, const tsb_item *item, unsigned selection)
{
    bool passes = item->offset % 2;
    tsb_reader_select(reader, passes ? selection & ~(unsigned)TSB_ALL_COLUMNS : selection);
    tsb_decoder *decoder = passes ? tsb_decoder_new() : NULL;
    const tsb_batch *batch;
    if (decoder && tsb_take_block(reader, decoder, selection & ~(unsigned)TSB_PARENT) == TSB_OK &&
        tsb_decode(decoder, &batch) == TSB_OK && batch)
        check_batch(batch, item->run->extras.count, selection);
    tsb_decoder_free(decoder);
    if (tsb_load_block(reader) == TSB_OK)
        touch_end(item->block->bytes, item->block->size);
}

enum { SALVAGING = 1, AS_A_FILE = 2 };

static void read_once(struct bytes bytes, unsigned selection, unsigned manner)
{
    FILE *file =
        manner & AS_A_FILE && bytes.left ? fmemopen((void *)bytes.at, bytes.left, "r") : NULL;
    const uint64_t sought = bytes.left % 64;
    tsb_reader *reader = file ? tsb_reader_new(file) : tsb_reader_from(read_bytes, &bytes);
    if (!reader)
        abort();
    tsb_reader_select(reader, selection);
    if (manner & SALVAGING)
        tsb_reader_salvage(reader);
    tsb_item item;
    for (int i = 0;
         i < MOST_ITEMS && tsb_read(reader, &item) == TSB_OK && item.type != TSB_ITEM_END; i++) {
        touch_item(&item, selection);
        if (item.type == TSB_ITEM_RUN && selection & TSB_SEEK) {
            tsb_reader_select(reader, selection);
            seek_in_run(reader, item.run, selection, sought);
        }
        if (item.type == TSB_ITEM_BLOCK)
            choose_block(reader, &item, selection);
    }
    touch_text(tsb_reader_error(reader));
    tsb_reader_free(reader);
    if (file)
        fclose(file);
}

/* In full, salvaging, seeking, and with a choice of columns that the last bytes make. */
static void read_everything(const uint8_t *data, size_t size)
{
    struct bytes bytes = {data, size};
    unsigned chosen = size < 2 ? 0 : data[size - 1] * 0x101U + data[size - 2] * 0x10004U;
    read_once(bytes, TSB_EVERYTHING, 0);
    read_once(bytes, TSB_EVERYTHING | (size % 3 ? 0 : TSB_SEEK),
              SALVAGING | (size % 2 ? AS_A_FILE : 0));
    read_once(bytes, TSB_EVERYTHING | TSB_SEEK | TSB_BLOCKS, size % 4 ? AS_A_FILE : 0);
    read_once(bytes, chosen & TSB_EVERYTHING, AS_A_FILE);
}

#endif
