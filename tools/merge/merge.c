#include "merge/merge.h"

#include "analysis/pool.h"
#include "base/memory.h"
#include "base/random.h"
#include "cli/input.h"
#include "cli/labels.h"
#include "cli/table.h"
#include "merge/recognise.h"
#include "table/group_by.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct input_file {
    char *path;          /* NULL for standard input */
    struct input *input; /* NULL before it is opened, and after its end */
    bool ended;
    tsb_item item;   /* read, and not yet taken */
    uint64_t stream; /* the number, among all the files, of the stream being read */
};

struct merger {
    struct merge_settings settings;
    struct recognised_table table; /* the one being read */
    char *first_made_by;
    struct pools pools;
    struct analysis *blank; /* reports a table with no rows, if no table has any runs */
    struct labels labels;
    struct table_sink copies; /* where tables of single runs go */
    uint64_t streams;
    struct run_status total;
};

static bool admit(struct merger *merger, const tsb_item *item)
{
    if (!recognise_table(item, &merger->table))
        return false;
    const struct report *report = &merger->table.report;
    const char *made_by = buffer_text(&merger->table.made_by);
    struct report *model = &merger->pools.model;
    if (!merger->first_made_by) {
        *model = (struct report){model->sink, report->shape, report->split, report->every,
                                 .pooled = report->pooled || merger->settings.pool};
        if (!(merger->first_made_by = copy_text(made_by)))
            return false;
    }
    if (strcmp(merger->first_made_by, made_by) != 0)
        return fail("this table is from '%s' but the first is from '%s'; make them all alike",
                    made_by, merger->first_made_by);
    if (report->pooled != model->pooled && !merger->settings.pool)
        return fail("some tables are pooled and some are not; give --pool to add them all up");
    if (model->pooled && report->split == SPLIT_SNAPSHOTS)
        return fail("pooled snapshots depend on the order of all the runs, so they cannot be "
                    "added; merge tables of single runs, without --pool");
    return status_add(&merger->total, &report->status);
}

/* ---- Adding ---- */

/* Makes the analysis if there is none yet, and shows it the columns of the table being read. */
static bool resume(const struct recognised_table *table, tsb_fields fields,
                   struct analysis **analysis)
{
    const struct analysis_kind *kind = table->kind;
    if (!*analysis)
        *analysis = kind->resume ? kind->resume(fields) : kind->create(NULL);
    return *analysis && (!kind->merge_shape || kind->merge_shape(*analysis, &table->shape));
}

static struct pool *begin_adding(struct merger *merger, const tsb_item *item)
{
    const struct analysis_kind *kind = merger->table.kind;
    const struct report *report = &merger->table.report;
    struct pool *pool = pool_for(&merger->pools, report->method);
    bool done = pool && resume(&merger->table, item->table->fields, &pool->analysis) &&
                pool_admit(pool, report->slice, item->commands) &&
                status_add(&pool->report.status, &report->status) &&
                add_count(&pool->report.visits, report->visits) &&
                (!kind->merge_fields || kind->merge_fields(pool->analysis, item->table->fields));
    return done ? pool : NULL;
}

static bool add_row(struct pool *pool, const tsb_value *row)
{
    uint64_t part = 0;
    bool has_part = pool->report.split != SPLIT_NONE;
    return (!has_part || value_count(row[0], INT64_MAX, &part)) &&
           pool->analysis->kind->merge_row(pool->analysis, row + has_part, part);
}

/* ---- Copying ---- */

/* Begins a table like the item's, with these fields in place of any of the same names. */
static bool begin_copy(struct table_sink sink, const tsb_item *item, tsb_table table,
                       tsb_fields changed)
{
    tsb_fields old = item->table->fields;
    tsb_field *fields = allocate(old.count + changed.count, sizeof *fields);
    if (!fields)
        return false;
    table.fields = (tsb_fields){fields, changed.count};
    memcpy(fields, changed.items, changed.count * sizeof *fields);
    for (size_t i = 0; i < old.count; i++)
        if (!tsb_field_value(changed, old.items[i].name))
            fields[table.fields.count++] = old.items[i];
    bool done = sink.begin(sink.context, &table, item->commands);
    free(fields);
    return done;
}

static bool begin_copying(struct merger *merger, const tsb_item *item, uint64_t origin)
{
    struct report *report = &merger->table.report;
    const char *label = report->recorded_label;
    if (status_runs(&report->status) && !(label = unique_label(&merger->labels, label)))
        return false;
    report->label = label;
    report->status.partial = false;
    char origin_text[NUMBER_ROOM + 1];
    *put_unsigned(origin_text, origin) = '\0';
    const tsb_field changed[] = {{"run", label},
                                 {"method", report->method},
                                 {"status", status_text(&report->status, report->status_text)},
                                 {"origin", origin_text},
                                 merger->table.coverage};
    tsb_column columns[REPORT_MAX_COLUMNS];
    tsb_table table = {item->table->name, columns, report_columns(report, columns), {0}};
    return begin_copy(merger->copies, item, table, (tsb_fields){changed, COUNT_OF(changed)});
}

static bool copy_row(struct merger *merger, tsb_value *row, size_t width)
{
    const struct report *report = &merger->table.report;
    row[0] = text_value(report->label);
    row[width] = text_value(report->method);
    row[width + 1] = text_value(report->status_text);
    return merger->copies.row(merger->copies.context, row);
}

/* ---- With --partial, copies wait in a file, since their status is known only at the end ---- */

static bool check_spool(tsb_writer *spool, tsb_status status)
{
    return status == TSB_OK || fail("a temporary file: %s", tsb_writer_error(spool));
}

static bool spool_table(void *spool, const tsb_table *table, const char *commands)
{
    tsb_write_commands(spool, commands);
    return check_spool(spool, tsb_begin_table(spool, table));
}

static bool spool_row(void *spool, const tsb_value *row)
{
    return check_spool(spool, tsb_write_row(spool, row));
}

static bool replay_item(struct merger *merger, const tsb_item *item, char text[STATUS_ROOM])
{
    struct table_sink sink = merger->pools.model.sink;
    if (item->type == TSB_ITEM_TABLE) {
        if (!recognise_table(item, &merger->table))
            return false;
        struct report *report = &merger->table.report;
        report->status.partial = coverage_is_partial(&merger->pools.coverage, report->method);
        const tsb_field changed = {"status", status_text(&report->status, text)};
        return begin_copy(sink, item, *item->table, (tsb_fields){&changed, 1});
    }
    if (item->type != TSB_ITEM_ROW)
        return true;
    tsb_value row[REPORT_MAX_COLUMNS];
    memcpy(row, item->row, item->table->column_count * sizeof *row);
    row[item->table->column_count - 1] = text_value(text);
    return sink.row(sink.context, row);
}

static bool replay(struct merger *merger, FILE *file)
{
    rewind(file);
    tsb_reader *reader = tsb_reader_new(file);
    bool done = reader || fail("out of memory");
    char status[STATUS_ROOM] = "";
    for (tsb_item item = {.type = TSB_ITEM_STREAM}; done && item.type != TSB_ITEM_END;)
        done = tsb_read(reader, &item) == TSB_OK
                   ? replay_item(merger, &item, status)
                   : fail("a temporary file: %s", tsb_reader_error(reader));
    tsb_reader_free(reader);
    return done;
}

/* ---- Reading ---- */

/* Of the cells after the label, up to `width`. */
static uint64_t hash_row(uint64_t hash, const tsb_value *row, const tsb_table *table, size_t width)
{
    for (size_t i = 1; i < width; i++) {
        bool is_text = i < table->column_count && table->columns[i].type == TSB_TEXT;
        for (const char *at = is_text && !row[i].missing ? row[i].text : ""; *at; at++)
            hash = mix_bits(hash + (unsigned char)*at);
        hash = mix_bits(hash + (row[i].missing || is_text ? 0 : (uint64_t)row[i].integer) + 1);
    }
    return hash;
}

/* Adds them to the pool if there is one, and otherwise copies them. */
static bool take_rows(struct merger *merger, struct input_file *file, struct pool *pool)
{
    const struct report *report = &merger->table.report;
    size_t width = (report->split == SPLIT_NONE ? 1 : 2) + report->shape->column_count;
    tsb_value row[REPORT_MAX_COLUMNS];
    /* The one column of an analysis that release 1.0.0 did not write. */
    double cell_width = NAN;
    if (tsb_field_value(file->item.table->fields, "cell_width") &&
        !field_real(file->item.table->fields, "cell_width", &cell_width))
        return fail_in("%s", input_name(file->input));
    row[width - 1] = real_value(cell_width);
    for (uint64_t hash = 0; input_next(file->input, &file->item);) {
        if (file->item.type != TSB_ITEM_ROW) {
            coverage_add_contents(&merger->pools.coverage, hash);
            return true;
        }
        memcpy(row, file->item.row, file->item.table->column_count * sizeof *row);
        hash = hash_row(hash, row, file->item.table, width);
        if (merger->pools.model.pooled && !(pool ? add_row(pool, row + 1) : bad_row()))
            return fail_in("%s", input_name(file->input));
        if (!merger->pools.model.pooled && !copy_row(merger, row, width))
            return false;
    }
    return false;
}

static bool take_table(struct merger *merger, struct input_file *file)
{
    const char *name = input_name(file->input);
    const tsb_item *item = &file->item;
    const struct recognised_table *table = &merger->table;
    /* Tables that an earlier merge copied into one stream keep their separate origins. */
    uint64_t origin = 0;
    if (!admit(merger, item) || (tsb_field_value(item->table->fields, "origin") &&
                                 !field_count(item->table->fields, "origin", &origin)))
        return fail_in("%s", name);
    origin = mix_bits(mix_bits(origin) + file->stream);
    if (!coverage_add_table(&merger->pools.coverage, table->coverage, table->report.method, origin,
                            name))
        return fail_in("%s", name);
    if (!merger->pools.model.pooled)
        return begin_copying(merger, item, origin) && take_rows(merger, file, NULL);
    struct pool *pool = NULL;
    if (status_runs(&table->report.status) ? !(pool = begin_adding(merger, item))
                                           : !resume(table, item->table->fields, &merger->blank))
        return fail_in("%s", name);
    return take_rows(merger, file, pool);
}

static bool open_file(struct input_file *file, struct tool tool)
{
    tool.operands = &file->path;
    tool.operand_count = file->path != NULL;
    file->input = input_open(
        &tool, (struct input_request){.accept = ACCEPT_TABLES, .text_reader = &text_table_reader});
    return file->input && input_next(file->input, &file->item);
}

static void close_file(struct input_file *file)
{
    input_close(file->input);
    *file = (struct input_file){.ended = true};
}

/* Takes the file's next table, or finds its end. */
static bool step(struct merger *merger, struct input_file *file, const struct tool *tool)
{
    if (!file->input && !open_file(file, *tool))
        return false;
    while (file->item.type != TSB_ITEM_TABLE && file->item.type != TSB_ITEM_END) {
        if (file->item.type == TSB_ITEM_STREAM)
            file->stream = ++merger->streams;
        if (!input_next(file->input, &file->item))
            return false;
    }
    if (file->item.type == TSB_ITEM_TABLE)
        return take_table(merger, file);
    close_file(file);
    return true;
}

static bool take_files(struct merger *merger, const struct tool *tool)
{
    size_t count = tool->operand_count ? tool->operand_count : 1;
    struct input_file *files = allocate(count, sizeof *files);
    if (!files)
        return false;
    for (size_t i = 0; i < tool->operand_count; i++)
        files[i].path = tool->operands[i];
    bool done = true;
    for (size_t ended = 0, i = 0; done && ended < count;) {
        if (!files[i].ended) {
            done = step(merger, &files[i], tool);
            ended += files[i].ended;
        }
        /* A sum has no order to restore, so its files need not be open together. */
        if ((merger->settings.interleave && !merger->pools.model.pooled) || files[i].ended)
            i = (i + 1) % count;
    }
    for (size_t i = 0; i < count; i++)
        close_file(&files[i]);
    free(files);
    return done;
}

static bool finish(struct merger *merger)
{
    if (!merger->first_made_by)
        return fail("the input holds no table");
    if (!coverage_check(&merger->pools.coverage, merger->settings.partial))
        return false;
    if (status_cut_short(&merger->total))
        notice("%zu of the runs were cut short, so their counts are of part of a search",
               (size_t)status_cut_short(&merger->total));
    if (merger->total.filtered)
        notice("some runs were filtered, so their counts are of what was kept");
    if (merger->blank && !merger->pools.count) {
        struct pool *pool = pool_for(&merger->pools, "");
        if (!pool)
            return false;
        pool->analysis = merger->blank;
        merger->blank = NULL;
    }
    return pools_report(&merger->pools);
}

static bool merge_through_spool(struct merger *merger, const struct tool *tool)
{
    FILE *file = tmpfile();
    if (!file)
        return fail("cannot make a temporary file: %s", strerror(errno));
    tsb_writer *spool = tsb_writer_new(file, TSB_TABLES);
    merger->copies = (struct table_sink){spool_table, spool_row, spool};
    bool done = (spool || fail("out of memory")) && take_files(merger, tool) && finish(merger) &&
                check_spool(spool, tsb_finish(spool)) && replay(merger, file);
    tsb_writer_free(spool);
    fclose(file);
    return done;
}

bool merge_tables(struct tool *tool, struct merge_settings settings)
{
    struct merger merger = {settings, .pools.model.sink = table_sink_of(tool),
                            .copies = table_sink_of(tool)};
    bool done = settings.partial ? merge_through_spool(&merger, tool)
                                 : take_files(&merger, tool) && finish(&merger);
    if (merger.blank)
        merger.blank->kind->free(merger.blank);
    pools_free(&merger.pools);
    recognised_table_free(&merger.table);
    free(merger.first_made_by);
    labels_free(&merger.labels);
    return done;
}
