#include "export/event_rows.h"

#include "base/compiler.h"
#include "base/memory.h"
#include "cli/output.h"
#include "export/digits.h"
#include "export/markup.h"
#include "export/row_layout.h"
#include "table/row.h"

#include <math.h>
#include <stdlib.h>

/* What stands before a standard column's value. */
#define PUT_LEAD(out, name, json) \
    ((json) ? PUT_LITERAL(out, ",\"" name "\":") : PUT_LITERAL(out, "\t"))

enum { STANDARD_ROOM = 1024, ROWS_ROOM = 16 << 10 };

/* The view draws depth against time. Posthoc builds its tree from id and pId. */
static const char posthoc_opening[] =
    "{\"version\":\"1.4.0\",\n"
    "\"views\":{\"main\":[{\"$\":\"rect\",\"x\":\"${{ $.visit }}\",\"y\":\"${{ $.depth }}\","
    "\"width\":1,\"height\":1,\"fill\":\"${{ color[$.type] }}\"}]},\n"
    "\"pivot\":{\"x\":\"${{ $.visit + 0.5 }}\",\"y\":\"${{ $.depth + 0.5 }}\",\"scale\":1},\n"
    "\"events\":[";

struct event_printer {
    struct tool *tool;
    enum view_format format;
    bool opened;
    struct table_printer *tables; /* if rows go through it; otherwise NULL */
    tsb_column columns[STANDARD_COLUMNS + TSB_MAX_EXTRAS + 1];
    struct layout layout;
    struct odometer visit, parent;
    uint64_t rows, first_id, last_id; /* Posthoc's ids run on from one run to the next */
    struct digits digits;
};

struct event_printer *events_new(struct table_printer *tables)
{
    const struct view_settings *settings = tables->settings;
    struct event_printer *printer = allocate(1, sizeof *printer);
    if (printer) {
        printer->tool = tables->tool;
        printer->format = settings->format;
        printer->tables =
            is_markup(settings->format) || settings->columns || settings->digits ? tables : NULL;
        printer->layout.json = settings->format != VIEW_TSV && !printer->tables;
        printer->layout.posthoc = settings->format == VIEW_POSTHOC;
        digits_init(&printer->digits);
    }
    return printer;
}

bool events_need_columns(const struct event_printer *printer)
{
    return !printer->layout.json;
}

void events_free(struct event_printer *printer)
{
    if (printer)
        layout_free(&printer->layout);
    free(printer);
}

/* `run` is NULL if the input has none. */
static bool print_opening(struct event_printer *printer, const tsb_run *run)
{
    if (printer->tables && (run || !printer->opened)) {
        printer->opened = printer->layout.has_header = true;
        size_t count = layout_list_columns(&printer->layout, run, printer->columns);
        return tables_begin(printer->tables,
                            &(tsb_table){"events", printer->columns, .column_count = count});
    }
    if (printer->opened || printer->format == VIEW_JSONL)
        return true;
    printer->opened = true;
    if (printer->format == VIEW_POSTHOC)
        return output_printf(printer->tool, "%s", posthoc_opening);
    struct buffer header = {0};
    layout_append_header(&printer->layout, &header);
    printer->layout.has_header = true;
    bool ok = !header.failed && output_bytes(printer->tool, header.bytes, header.size);
    buffer_free(&header);
    return ok;
}

bool events_reserve_columns(struct event_printer *printer, const tsb_run *run)
{
    return layout_place_columns(&printer->layout, run);
}

bool events_begin_run(struct event_printer *printer, const tsb_run *run)
{
    printer->first_id = printer->last_id + 1;
    return layout_begin_run(&printer->layout, run) && print_opening(printer, run);
}

bool events_finish(struct event_printer *printer)
{
    return print_opening(printer, NULL) &&
           (printer->format != VIEW_POSTHOC || output_printf(printer->tool, "\n]}\n"));
}

ALWAYS_INLINE char *put_snippet(char *out, const char *text, struct snippet snippet)
{
    memcpy(out, text + snippet.start, SNIPPET_BLOCK);
    if (snippet.length > SNIPPET_BLOCK)
        memcpy(out, text + snippet.start, snippet.length);
    return out + snippet.length;
}

static const char *posthoc_type(unsigned outcome)
{
    return tsb_is_visit(outcome)     ? "expanding"
           : outcome == TSB_QUEUED   ? "generating"
           : outcome == TSB_IMPROVED ? "updating"
                                     : "dominated";
}

static char *put_posthoc_opening(char *out, struct event_printer *printer, const tsb_batch *batch,
                                 size_t i)
{
    if (printer->rows++)
        *out++ = ',';
    out = stpcpy(PUT_LITERAL(out, "\n{\"type\":\""), posthoc_type(batch->outcome[i]));
    out = PUT_LITERAL(out, "\",\"id\":");
    printer->last_id = printer->first_id + batch->visit[i];
    if (tsb_is_visit(batch->outcome[i]))
        out = put_unsigned(out, printer->last_id);
    else
        out = PUT_LITERAL(put_unsigned(PUT_LITERAL(out, "\"e"), printer->rows), "\"");
    out = PUT_LITERAL(out, ",\"pId\":");
    if (batch->parent[i] == TSB_NO_VISIT)
        return put_missing_cell(out, true);
    return put_unsigned(out, printer->first_id + batch->parent[i]);
}

ALWAYS_INLINE char *put_position(char *out, struct event_printer *printer, const tsb_batch *batch,
                                 size_t i, bool json)
{
    const struct digits *digits = &printer->digits;
    out = put_count(PUT_LEAD(out, "visit", json), digits, &printer->visit, batch->visit[i]);
    out = PUT_LEAD(out, "parent", json);
    if (!printer->layout.has_depths)
        return put_missing_cell(PUT_LEAD(put_missing_cell(out, json), "depth", json), json);
    out = batch->parent[i] == TSB_NO_VISIT
              ? put_missing_cell(out, json)
              : put_count(out, digits, &printer->parent, batch->parent[i]);
    return put_small(PUT_LEAD(out, "depth", json), digits, batch->depth[i]);
}

ALWAYS_INLINE char *put_costs(char *out, struct digits *digits, const tsb_batch *batch, size_t i,
                              bool json)
{
    double g = batch->g ? batch->g[i] : NAN, h = batch->h ? batch->h[i] : NAN;
    out = put_cost(PUT_LEAD(out, "g", json), digits, g, json);
    out = put_cost(PUT_LEAD(out, "h", json), digits, h, json);
    return put_cost(PUT_LEAD(out, "f", json), digits, g + h, json);
}

ALWAYS_INLINE char *put_action(char *out, const struct layout *layout, uint32_t action, bool json)
{
    if (action < layout->action_count)
        return put_snippet(out, layout->text.bytes, layout->actions[action]);
    if (action == TSB_NO_ACTION)
        return put_missing_cell(out, json);
    /* An action without a name is still text, so that a column has one type. */
    out = put_unsigned(json ? PUT_LITERAL(out, "\"") : out, action);
    return json ? PUT_LITERAL(out, "\"") : out;
}

static char *put_extra(char *out, struct event_printer *printer, const tsb_vector *vector, size_t i)
{
    const bool json = printer->layout.json;
    if (vector->type == TSB_REAL)
        return put_cost(out, &printer->digits, vector->reals[i], json);
    if (vector->type == TSB_TEXT)
        return put_own_text_cell(out, vector->texts[i], json);
    tsb_value value = tsb_vector_value(vector, i);
    return value.missing ? put_missing_cell(out, json) : put_integer(out, value.integer);
}

static char *put_tail(char *out, struct event_printer *printer, const tsb_batch *batch, size_t i)
{
    const struct layout *layout = &printer->layout;
    for (size_t column = 0; column < layout->tail_names.count; column++) {
        size_t source = layout->tail[column].source;
        out = put_snippet(out, layout->text.bytes, layout->tail[column].lead);
        if (source == FROM_NOWHERE)
            out = put_missing_cell(out, layout->json);
        else if (source == FROM_TIME)
            out = put_cost(out, &printer->digits, batch->time[i], layout->json);
        else
            out = put_extra(out, printer, &batch->values[source], i);
    }
    return out;
}

ALWAYS_INLINE size_t room_for_texts(const tsb_batch *batch, size_t i, uint64_t text_extras,
                                    bool json)
{
    size_t room = batch->state ? text_cell_room(batch->state[i], json) : 0;
    for (; text_extras; text_extras &= text_extras - 1) {
        const char *text = batch->values[__builtin_ctzll(text_extras)].texts[i];
        room += text ? text_cell_room(text, json) : 0;
    }
    return room;
}

ALWAYS_INLINE char *put_row(char *out, struct event_printer *printer, const tsb_batch *batch,
                            size_t i, uint64_t iteration, enum view_format format)
{
    const struct layout *layout = &printer->layout;
    bool json = format != VIEW_TSV;
    if (format == VIEW_POSTHOC)
        out = PUT_LEAD(put_posthoc_opening(out, printer, batch, i), "run", json);
    else if (json)
        out = PUT_LITERAL(out, "{\"run\":");
    out = put_snippet(out, layout->text.bytes, layout->run);
    out = put_small(PUT_LEAD(out, "iteration", json), &printer->digits, iteration);
    out = put_position(out, printer, batch, i, json);
    out = PUT_LEAD(out, "outcome", json);
    out = put_snippet(out, layout->text.bytes, layout->outcomes[batch->outcome[i]]);
    out = put_costs(out, &printer->digits, batch, i, json);
    out = PUT_LEAD(out, "action", json);
    out = put_action(out, layout, batch->action ? batch->action[i] : TSB_NO_ACTION, json);
    out = PUT_LEAD(out, "state", json);
    out = batch->state ? put_text_cell(out, batch->state[i], json) : put_missing_cell(out, json);
    if (layout->tail_names.count)
        out = put_tail(out, printer, batch, i);
    if (json)
        *out++ = '}';
    if (format != VIEW_POSTHOC)
        *out++ = '\n';
    return out;
}

/* `format` is a constant in each caller, which leaves one plain loop for each. */
ALWAYS_INLINE bool print_rows(struct event_printer *printer, const tsb_item *item,
                              enum view_format format)
{
    const tsb_batch batch = *item->batch;
    const uint64_t iteration = item->iteration->index, text_extras = printer->layout.text_extras;
    const bool json = format != VIEW_TSV;
    size_t row_room =
        STANDARD_ROOM + printer->layout.room + NUMBER_ROOM * printer->layout.tail_names.count;
    for (size_t i = 0; i < batch.count;) {
        size_t room = ROWS_ROOM + row_room + room_for_texts(&batch, i, text_extras, json);
        char *out = output_room(printer->tool, room);
        if (!out)
            return false;
        for (const char *end = out + room; i < batch.count; i++) {
            if ((size_t)(end - out) < row_room + room_for_texts(&batch, i, text_extras, json))
                break;
            out = put_row(out, printer, &batch, i, iteration, format);
        }
        output_advance(printer->tool, out);
    }
    return true;
}

static tsb_value real_at(const double *column, size_t i)
{
    return column ? real_value(column[i]) : missing_value();
}

static bool print_as_table_row(struct event_printer *printer, const tsb_item *item, size_t i)
{
    const struct layout *layout = &printer->layout;
    const tsb_batch *batch = item->batch;
    char action[NUMBER_ROOM + 1];
    tsb_value row[COUNT_OF(printer->columns)];
    tsb_value *cell = row;
    *cell++ = text_value(item->run->label);
    *cell++ = count_value(item->iteration->index);
    *cell++ = count_value(batch->visit[i]);
    *cell++ = layout->has_depths && batch->parent[i] != TSB_NO_VISIT ? count_value(batch->parent[i])
                                                                     : missing_value();
    *cell++ = layout->has_depths ? count_value(batch->depth[i]) : missing_value();
    *cell++ = text_value(tsb_outcome_name(batch->outcome[i]));
    *cell++ = real_at(batch->g, i);
    *cell++ = real_at(batch->h, i);
    *cell++ = batch->g && batch->h ? real_value(batch->g[i] + batch->h[i]) : missing_value();
    *cell++ = text_value(batch->action ? action_name(item->run, batch->action[i], action) : NULL);
    *cell++ = text_value(batch->state ? batch->state[i] : NULL);
    for (size_t column = 0; column < layout->tail_names.count; column++) {
        size_t source = layout->tail[column].source;
        *cell++ = source < FROM_TIME ? tsb_vector_value(&batch->values[source], i)
                                     : real_at(source == FROM_TIME ? batch->time : NULL, i);
    }
    return tables_row(printer->tables, row);
}

bool events_print(struct event_printer *printer, const tsb_item *item)
{
    if (printer->tables) {
        for (size_t i = 0; i < item->batch->count; i++)
            if (!print_as_table_row(printer, item, i))
                return false;
        return true;
    }
    if (!layout_add_actions(&printer->layout, item->run->actions))
        return false;
    if (printer->format == VIEW_TSV)
        return print_rows(printer, item, VIEW_TSV);
    return printer->format == VIEW_JSONL ? print_rows(printer, item, VIEW_JSONL)
                                         : print_rows(printer, item, VIEW_POSTHOC);
}
