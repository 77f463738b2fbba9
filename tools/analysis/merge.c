/* Pooled tables are read back into the analysis that made them, which then reports as usual.
 * Tables of single runs need no adding, and are copied under labels made unique. */
#include "analysis/merge.h"

#include "analysis/recognise.h"
#include "base/memory.h"
#include "cli/input.h"
#include "cli/labels.h"

#include <stdlib.h>
#include <string.h>

struct shard {
    char *path;          /* NULL for standard input */
    struct input *input; /* NULL before it is opened, and after its end */
    bool ended;
    tsb_item item; /* read, and not yet taken */
};

struct merger {
    struct merging merging;
    struct analysis *sum; /* NULL before the first table */
    struct report report;
    struct buffer first_made_by, made_by;
    struct labels labels;
    const char *copy_label; /* for the rows of the table being copied */
    bool has_copied;
    uint64_t cut_short;
};

static bool start_sum(struct merger *merger, const struct analysis_kind *kind,
                      const tsb_table *table, const struct report *part)
{
    merger->report.layout = part->layout;
    merger->report.split = part->split;
    merger->report.every = part->every;
    merger->report.pooled = part->pooled || merger->merging.pool;
    buffer_append_text(&merger->first_made_by, buffer_text(&merger->made_by));
    merger->sum = kind->resume(table->fields);
    return merger->sum != NULL;
}

static bool admit(struct merger *merger, const tsb_table *table, struct report *part)
{
    const struct analysis_kind *kind = recognise_table(table, part);
    if (!kind)
        return false;
    merger->made_by.size = 0;
    describe_table(table, part, &merger->made_by);
    if (!merger->sum && !start_sum(merger, kind, table, part))
        return false;
    const char *first = buffer_text(&merger->first_made_by), *own = buffer_text(&merger->made_by);
    if (merger->first_made_by.failed || merger->made_by.failed)
        return false;
    if (strcmp(first, own) != 0)
        return fail("this table is from '%s' but the first is from '%s'; make them all alike", own,
                    first);
    if (part->pooled != merger->report.pooled && !merger->merging.pool)
        return fail("some tables are pooled and some are not; give --pool to add them all up");
    if (merger->report.pooled && part->split == SPLIT_SNAPSHOTS)
        return fail("pooled snapshots depend on the order of all the runs, so they cannot be "
                    "added; merge tables of single runs, without --pool");
    return add_count(&merger->cut_short, part->cut_short);
}

static bool add_table(struct merger *merger, const tsb_item *item, const struct report *part)
{
    const struct analysis_kind *kind = merger->sum->kind;
    struct report *report = &merger->report;
    return add_count(&report->runs, part->runs) && add_count(&report->visits, part->visits) &&
           add_count(&report->cut_short, part->cut_short) &&
           report_add_commands(report, item->commands) &&
           (!kind->merge_fields || kind->merge_fields(merger->sum, item->table->fields));
}

static bool add_row(struct merger *merger, const tsb_value *row)
{
    uint64_t part = 0;
    bool has_part = merger->report.split != SPLIT_NONE;
    return (!has_part || value_count(row[1], INT64_MAX, &part)) &&
           merger->sum->kind->merge_row(merger->sum, row + 1 + has_part, part);
}

static bool copy_table(struct merger *merger, const tsb_item *item, const char *label)
{
    tsb_table table = *item->table;
    tsb_field *fields = allocate(table.fields.count, sizeof *fields);
    merger->copy_label = fields ? unique_label(&merger->labels, label) : NULL;
    for (size_t i = 0; merger->copy_label && i < table.fields.count; i++) {
        fields[i] = table.fields.items[i];
        if (strcmp(fields[i].name, "run") == 0)
            fields[i].value = merger->copy_label;
    }
    table.fields.items = fields;
    merger->has_copied = true;
    bool done = merger->copy_label && table_begin(merger->report.tool, &table, item->commands);
    free(fields);
    return done;
}

static bool copy_row(struct merger *merger, const tsb_item *item)
{
    tsb_value row[REPORT_MAX_COLUMNS];
    memcpy(row, item->row, item->table->column_count * sizeof *row);
    row[0] = text_value(merger->copy_label);
    return table_row(merger->report.tool, row);
}

static bool take_table(struct merger *merger, struct shard *shard)
{
    const char *name = input_name(shard->input);
    struct report part;
    if (!admit(merger, shard->item.table, &part))
        return fail_in("%s", name);
    bool adding = merger->report.pooled || !part.runs;
    if (adding && !add_table(merger, &shard->item, &part))
        return fail_in("%s", name);
    if (!adding && !copy_table(merger, &shard->item, part.recorded_label))
        return false;
    while (input_next(shard->input, &shard->item)) {
        if (shard->item.type != TSB_ITEM_ROW)
            return true;
        if (!adding && !copy_row(merger, &shard->item))
            return false;
        if (adding && !add_row(merger, shard->item.row))
            return fail_in("%s", input_name(shard->input));
    }
    return false;
}

static bool open_shard(struct shard *shard, struct tool tool)
{
    tool.operands = &shard->path;
    tool.operand_count = shard->path != NULL;
    shard->input = input_open(&tool, (struct input_request){.accept = ACCEPT_TABLES});
    return shard->input && input_next(shard->input, &shard->item);
}

static void close_shard(struct shard *shard)
{
    input_close(shard->input);
    *shard = (struct shard){.ended = true};
}

/* Takes the shard's next table, or finds its end. */
static bool step(struct merger *merger, struct shard *shard)
{
    if (!shard->input && !open_shard(shard, *merger->report.tool))
        return false;
    while (shard->item.type != TSB_ITEM_TABLE && shard->item.type != TSB_ITEM_END)
        if (!input_next(shard->input, &shard->item))
            return false;
    if (shard->item.type == TSB_ITEM_TABLE)
        return take_table(merger, shard);
    close_shard(shard);
    return true;
}

static bool take_shards(struct merger *merger, struct shard *shards, size_t count)
{
    for (size_t ended = 0, i = 0; ended < count;) {
        if (!shards[i].ended) {
            if (!step(merger, &shards[i]))
                return false;
            ended += shards[i].ended;
        }
        /* A sum has no order to restore, so its files need not be open together. */
        if ((merger->merging.interleave && !merger->report.pooled) || shards[i].ended)
            i = (i + 1) % count;
    }
    return true;
}

static bool finish(struct merger *merger)
{
    if (!merger->sum)
        return fail("the input holds no table");
    if (merger->cut_short)
        notice("%zu of the runs were cut short, so their counts are of part of a search",
               (size_t)merger->cut_short);
    return merger->has_copied || merger->sum->kind->report(merger->sum, &merger->report);
}

bool merge_tables(struct tool *tool, struct merging merging)
{
    size_t count = tool->operand_count ? tool->operand_count : 1;
    struct shard *shards = allocate(count, sizeof *shards);
    if (!shards)
        return false;
    for (size_t i = 0; i < tool->operand_count; i++)
        shards[i].path = tool->operands[i];
    struct merger merger = {merging, .report = {.tool = tool, .label = POOL_LABEL}};
    bool done = take_shards(&merger, shards, count) && finish(&merger);
    for (size_t i = 0; i < count; i++)
        close_shard(&shards[i]);
    free(shards);
    if (merger.sum)
        merger.sum->kind->free(merger.sum);
    report_free(&merger.report);
    buffer_free(&merger.first_made_by);
    buffer_free(&merger.made_by);
    labels_free(&merger.labels);
    return done;
}
