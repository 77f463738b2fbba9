#include "export/view.h"

#include "cli/input.h"
#include "export/column_prescan.h"
#include "export/dot_graph.h"
#include "export/event_rows.h"
#include "export/metadata.h"
#include "export/problem_rows.h"
#include "export/step_rows.h"
#include "figure/forest.h"

static bool view_metadata(struct table_printer *tables, struct input *input)
{
    tsb_item item;
    bool ok = metadata_begin(tables);
    while (ok && (ok = input_next(input, &item)) && item.type != TSB_ITEM_END)
        ok = metadata_add(tables, &item);
    return ok;
}

struct printers {
    struct table_printer *tables;
    struct event_printer *events;
    struct problem_printer problems;
    bool has_kind;
    tsb_kind kind;
};

static bool note_kind(struct printers *to, const struct input *input, tsb_kind kind)
{
    if (to->has_kind && kind != to->kind && to->tables->settings->format != VIEW_JSONL)
        return fail("%s: %s follow %s, and one table cannot hold both; view them separately",
                    input_name(input), tsb_kind_name(kind), tsb_kind_name(to->kind));
    to->has_kind = true;
    to->kind = kind;
    return true;
}

static bool print_item(struct printers *to, const struct input *input, const tsb_item *item)
{
    switch (item->type) {
    case TSB_ITEM_STREAM:
        return note_kind(to, input, item->kind);
    case TSB_ITEM_PROBLEM:
        return problems_add(&to->problems, to->tables, item->problem);
    case TSB_ITEM_RUN:
        return events_begin_run(to->events, item->run);
    case TSB_ITEM_EVENTS:
        return events_print(to->events, item);
    case TSB_ITEM_TABLE:
        return tables_begin(to->tables, item->table);
    case TSB_ITEM_ROW:
        return tables_row(to->tables, item->row);
    default:
        return true;
    }
}

static bool view_contents(struct table_printer *tables, struct input *input)
{
    struct printers to = {.tables = tables, .events = events_new(tables)};
    tsb_item item;
    bool ok = to.events &&
              (!events_need_columns(to.events) || prescan_columns(to.events, tables->tool, input));
    while (ok && (ok = input_next(input, &item)) && item.type != TSB_ITEM_END)
        ok = print_item(&to, input, &item);
    if (ok && to.kind == TSB_PROBLEMS)
        ok = problems_finish(&to.problems, tables);
    if (ok && to.kind == TSB_TRACES)
        ok = events_finish(to.events);
    problems_free(&to.problems);
    events_free(to.events);
    return ok;
}

static struct input_request request_for(const struct view_settings *settings)
{
    struct input_request request = {.accept = ACCEPT_TRACES, .text_reader = &text_table_reader};
    request.needs_depths = settings->format == VIEW_DOT || settings->format == VIEW_POSTHOC;
    if (!request.needs_depths && !settings->steps)
        request.accept |= ACCEPT_PROBLEMS | ACCEPT_TABLES;
    if (settings->header)
        return request;
    request.needs_visits = true;
    request.select = settings->format == VIEW_DOT ? FOREST_SELECTION : TSB_ALL_COLUMNS;
    request.select &= ~(unsigned)TSB_ALL_EVENTS;
    if (settings->all_events || settings->steps)
        request.select |= TSB_ALL_EVENTS;
    return request;
}

bool view(struct tool *tool, const struct view_settings *settings)
{
    const char *for_tables = settings->header    ? "header"
                             : settings->steps   ? "steps"
                             : settings->columns ? "columns"
                             : settings->digits  ? "digits"
                                                 : NULL;
    if (for_tables && (settings->format == VIEW_DOT || settings->format == VIEW_POSTHOC))
        return fail("--%s is for tables; use it with --to tsv, csv, markdown, latex or jsonl",
                    for_tables);
    if (settings->steps && (settings->header || settings->all_events))
        return fail("--steps and --%s ask for different tables; give one of them",
                    settings->header ? "header" : "all-events");
    struct input *input = input_open(tool, request_for(settings));
    if (!input)
        return false;
    struct table_printer tables = {.tool = tool, .settings = settings};
    bool ok = settings->header               ? view_metadata(&tables, input)
              : settings->steps              ? view_steps(&tables, input)
              : settings->format == VIEW_DOT ? view_dot(tool, input)
                                             : view_contents(&tables, input);
    ok = ok && tables_end(&tables);
    tables_free(&tables);
    input_close(input);
    return ok;
}
