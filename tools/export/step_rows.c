#include "export/step_rows.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "figure/step_lists.h"

#include <math.h>
#include <string.h>

/* Each row repeats both lists, so the table grows as the square of the search. */
enum { MOST_STEPS = 1000, MOST_WAITING = 10000, LIST_DIGITS = 6 };

static const tsb_column COLUMNS[] = {
    {"run", TSB_TEXT}, {"step", TSB_INTEGER}, {"popped", TSB_TEXT}, {"g", TSB_REAL},
    {"h", TSB_REAL},   {"f", TSB_REAL},       {"open", TSB_TEXT},   {"closed", TSB_TEXT}};
static const tsb_table TABLE = {"steps", COLUMNS, .column_count = COUNT_OF(COLUMNS)};

#define RECORD_THEM "record them with ts-solve --record generated,states"

/* ---- What a run must have ---- */

static bool check_size(const struct forest *forest, const tsb_item *item)
{
    return (!forest_is_outgrown(forest, item) && !forest->lacks_generated) ||
           fail("run %s is too long for --steps, which takes %d visits and %d other nodes; keep "
                "its start with ts-filter --visits 0:20",
                item->run->label, MOST_STEPS, MOST_WAITING);
}

static bool check_tree(const struct forest *forest, const struct iteration_tree *tree,
                       const tsb_run *run)
{
    bool has_states = true, has_children = false;
    for (size_t i = tree->first; i < tree->first + tree->count; i++) {
        has_states &= forest->nodes[i].state != NO_TEXT || forest->nodes[i].fate == FATE_REJECTED;
        has_children |=
            i > tree->first || (forest->nodes[i].outcome == TSB_EXPANDED && !run->filtered);
    }
    if (tree->doubt == DOUBT_NO_QUEUE)
        return fail(
            "run %s is of a search that keeps no open list; ts-plot -k tree shows its steps",
            run->label);
    if (tree->doubt == DOUBT_FILTERED)
        return fail("run %s may have lost queued nodes to a filter; of ts-filter's cuts, --steps "
                    "allows only --run, --iteration and --visits from the start",
                    run->label);
    if (!tree->has_generated && has_children)
        return fail("run %s does not say which nodes were queued; " RECORD_THEM
                    ", or log each with the outcome 'queued'",
                    run->label);
    if (!has_states)
        return fail("run %s has no states to name its nodes by; " RECORD_THEM
                    ", or import a log with --state COLUMN",
                    run->label);
    return tree->doubt < DOUBT_NO_STATES ||
           fail("run %s visits nodes that no event queued, so its open list is not known; log "
                "every node that is queued",
                run->label);
}

/* ---- Rows ---- */

struct step_printer {
    struct table_printer *tables;
    const struct forest *forest;
    const tsb_run *run;
    const char *separator;
    struct buffer open, closed;
    size_t disobeyed, redundant, unannounced;
};

static void append_list(struct step_printer *printer, const struct step_lists *lists, bool is_open)
{
    static const char *const names[KEY_COUNT] = {[KEY_PRIORITY] = "priority=",
                                                 [KEY_F] = "",
                                                 [KEY_WEIGHTED] = "g+wh=",
                                                 [KEY_G] = "g=",
                                                 [KEY_H] = "h="};
    uint64_t digits = printer->tables->settings->digits;
    struct buffer *text = is_open ? &printer->open : &printer->closed;
    text->size = 0;
    for (size_t i = 0; i < (is_open ? lists->open_count : lists->closed_count); i++) {
        const struct forest_node *node =
            &printer->forest->nodes[(is_open ? lists->open : lists->closed)[i]];
        buffer_append_text(text, i ? printer->separator : "");
        buffer_append_text(text, forest_text(printer->forest, node->state));
        double cost = is_open ? steps_cost(lists, node) : NAN;
        if (isnan(cost))
            continue;
        char number[NUMBER_ROOM];
        *put_real(number, round_to_digits(cost, digits ? (int)digits : LIST_DIGITS)) = '\0';
        buffer_printf(text, " (%s%s)", names[lists->key], number);
    }
}

static bool print_step(struct step_printer *printer, const struct step_lists *lists)
{
    const struct forest *forest = printer->forest;
    const struct forest_node *node = &forest->nodes[lists->popped];
    append_list(printer, lists, true);
    append_list(printer, lists, false);
    /* A filter that ends at this visit has taken away what it queued. */
    bool is_cut = printer->run->filtered && lists->step == lists->tree->steps &&
                  node->outcome == TSB_EXPANDED && node->first_child == NO_NODE;
    const tsb_value row[] = {
        text_value(printer->run->label),
        count_value(node->visit),
        text_value(forest_text(forest, node->state)),
        real_value(node->g),
        real_value(node->h),
        real_value(node->g + node->h),
        is_cut ? missing_value()
               : text_value(lists->open_count ? buffer_text(&printer->open) : "(empty)"),
        text_value(lists->closed_count ? buffer_text(&printer->closed) : "(empty)")};
    return !printer->open.failed && !printer->closed.failed && tables_row(printer->tables, row);
}

static bool print_tree(struct step_printer *printer, const struct iteration_tree *tree)
{
    struct step_lists lists;
    bool ok = steps_begin(&lists, printer->forest, tree, printer->run);
    while (ok && steps_next(&lists))
        ok = print_step(printer, &lists);
    printer->disobeyed += !lists.key_is_obeyed;
    steps_free(&lists);
    return ok;
}

static void survey_nodes(struct step_printer *printer)
{
    const struct forest *forest = printer->forest;
    for (const struct forest_node *node = forest->nodes; node < forest->nodes + forest->node_count;
         node++) {
        if (strchr(forest_text(forest, node->state), ','))
            printer->separator = "; ";
        printer->redundant += node->fate == FATE_REDUNDANT;
        printer->unannounced += tsb_is_visit(node->arrival) && node->parent != NO_NODE;
    }
}

static void give_notices(const struct step_printer *printer)
{
    const char *label = printer->run->label;
    if (printer->disobeyed)
        notice("run %s does not always take the first node of its open list as that is sorted "
               "here; ts-check looks for the cause",
               label);
    if (printer->redundant)
        notice("run %s: open leaves out %zu queued path%s no cheaper than one known to the same "
               "state; if the search keeps them, import it with --search tree",
               label, printer->redundant, plural(printer->redundant));
    if (printer->unannounced)
        notice("run %s: %zu visit%s came by a path that no event queued, and so that open does not "
               "show",
               label, printer->unannounced, plural(printer->unannounced));
}

static bool print_run(struct table_printer *tables, const struct forest *forest, const tsb_run *run)
{
    struct step_printer printer = {tables, forest, run, .separator = ", "};
    bool ok = true;
    for (size_t i = 0; ok && i < forest->tree_count; i++)
        ok = check_tree(forest, &forest->trees[i], run);
    ok = ok && tables_begin(tables, &TABLE);
    survey_nodes(&printer);
    for (size_t i = 0; ok && i < forest->tree_count; i++)
        ok = print_tree(&printer, &forest->trees[i]);
    if (ok)
        give_notices(&printer);
    buffer_free(&printer.open);
    buffer_free(&printer.closed);
    return ok;
}

bool view_steps(struct table_printer *tables, struct input *input)
{
    static const struct forest_request request = {MOST_STEPS, MOST_WAITING, .finds_boards = true};
    struct forest *forest = NULL;
    tsb_item item;
    bool ok = true;
    while (ok && (ok = input_next(input, &item)) && item.type != TSB_ITEM_END) {
        if (item.type == TSB_ITEM_RUN) {
            forest_free(forest);
            ok = (forest = forest_new(request)) != NULL;
        }
        if (forest && item.type != TSB_ITEM_STREAM)
            ok = check_size(forest, &item) && forest_add(forest, &item) &&
                 (item.type != TSB_ITEM_RESULT || print_run(tables, forest, item.run));
    }
    ok = ok && (forest || tables_begin(tables, &TABLE));
    forest_free(forest);
    return ok;
}
