#include "evaltree/evaltree.h"

#include "base/memory.h"
#include "cli/input.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/table.h"
#include "evaltree/emit.h"
#include "evaltree/trace.h"
#include "scan/method.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const pruning_names[] = {"none", "alphabeta", "classic", "window"};
static const char *const ordering_names[] = {"none", "depth", "size", "odds"};

static const tsb_column columns[] = {
    {"tree", TSB_TEXT},       {"prune", TSB_TEXT},    {"reorder", TSB_TEXT},
    {"value", TSB_REAL},      {"inner", TSB_INTEGER}, {"leaves", TSB_INTEGER},
    {"visited", TSB_INTEGER}, {"nodes", TSB_INTEGER}, {"choice", TSB_INTEGER},
    {"range", TSB_TEXT},
};

struct evaltree {
    struct tool *tool;
    const struct evaltree_settings *settings;
    struct game_tree tree;
    uint64_t trees; /* read so far */
    tsb_problem problem;
    enum pruning pruning;
    enum ordering ordering;
    char range[2 * NUMBER_ROOM + 2]; /* as the user gave it, or "" */
    bool begun;
    bool stopped; /* a run has been marked as interrupted, so the output is seen to be short */
};

/* Starts the part of the output that comes from the `upstream` commands. */
static bool begin_part(struct evaltree *work, const char *upstream)
{
    static const tsb_table table = {"evaluation", columns, .column_count = COUNT_OF(columns)};
    work->begun = true;
    if (work->tool->product == PRODUCT_TRACES)
        return output_provenance(work->tool, upstream);
    return work->tool->product == PRODUCT_BYTES || table_begin(work->tool, &table, upstream);
}

static bool write_row(const struct evaltree *work, const struct evaluation *result)
{
    const tsb_value row[COUNT_OF(columns)] = {
        text_value(work->problem.name),
        text_value(pruning_names[work->pruning]),
        text_value(ordering_names[work->ordering]),
        real_value(result->value),
        count_value(result->inner),
        count_value(result->leaves),
        count_value(result->inner + result->leaves),
        count_value(work->tree.count),
        result->choice ? count_value(result->choice) : missing_value(),
        text_value(work->range),
    };
    return table_row(work->tool, row);
}

/* The run is labelled TREE/METHOD. A label of the user's is the method too, but must not hide
 * that the runs of --compare differ. */
static bool name_run(const struct evaltree *work, tsb_run *run, tsb_field *method_setting,
                     struct buffer *label)
{
    const char *given = work->settings->label;
    struct buffer method = {0};
    if (given && !work->settings->compare)
        buffer_append_text(label, given);
    else if (run_method(run, NULL, &method))
        buffer_printf(label, "%s/%s", given ? given : work->problem.name, buffer_text(&method));
    buffer_free(&method);
    run->label = buffer_text(label);
    *method_setting = (tsb_field){"method", run->label};
    run->settings.count += given != NULL;
    return !has_failed();
}

static bool write_trace(struct evaltree *work, const struct node_value *found_values)
{
    const char *pruning = pruning_names[work->pruning];
    tsb_field settings[4] = {
        {"prune", pruning}, {"reorder", ordering_names[work->ordering]}, {"range", work->range}};
    size_t count = *work->range ? 3 : 2;
    tsb_run run = {.algorithm = pruning, .problem = work->problem, .settings = {settings, count}};
    struct buffer label = {0};
    bool done = name_run(work, &run, &settings[count], &label) &&
                trace_evaluation(work->tool, run, &work->tree, found_values, &work->stopped);
    buffer_free(&label);
    return done;
}

static bool write_text(const struct evaltree *work, const struct node_value *found_values)
{
    struct buffer text = {0};
    bool done = emit_tree(&work->tree, found_values, &text) &&
                output_bytes(work->tool, text.bytes, text.size);
    buffer_free(&text);
    return done;
}

static bool apply_method(struct evaltree *work)
{
    enum product product = work->tool->product;
    struct evaluation result;
    if (product == PRODUCT_TABLE)
        return evaluate_tree(&work->tree, work->pruning, NULL, &result) && write_row(work, &result);
    struct node_value *found_values = allocate(work->tree.count, sizeof *found_values);
    bool done = found_values && evaluate_tree(&work->tree, work->pruning, found_values, &result) &&
                (product == PRODUCT_TRACES ? write_trace(work, found_values)
                                           : write_text(work, found_values));
    free(found_values);
    return done;
}

static bool apply_methods(struct evaltree *work)
{
    const struct evaltree_settings *settings = work->settings;
    bool each_ordering = settings->compare && !settings->ordering_given;
    bool each_pruning = settings->compare && !settings->pruning_given;
    for (work->ordering = ORDER_NONE; work->ordering < ORDERING_COUNT; work->ordering++) {
        if (!each_ordering && work->ordering != settings->ordering)
            continue;
        if (!reorder_tree(&work->tree, work->ordering))
            return false;
        for (work->pruning = PRUNE_NONE; work->pruning < PRUNING_COUNT; work->pruning++)
            if ((each_pruning || work->pruning == settings->pruning) && !work->stopped &&
                !apply_method(work))
                return false;
    }
    return true;
}

/* A tree that comes with no name goes by its place in the whole input. */
static bool take_tree(struct evaltree *work, const tsb_problem *origin)
{
    char number[NUMBER_ROOM + 1];
    *put_unsigned(number, ++work->trees) = '\0';
    work->problem =
        (tsb_problem){TREE_DOMAIN, *origin->name ? origin->name : number, .fields = origin->fields};
    progress("tree %" PRIu64, work->trees);
    return (work->begun || begin_part(work, NULL)) && apply_methods(work);
}

/* Unless the user gave a range, takes the one that the problem's leaves were drawn from. */
static bool find_range(const tsb_problem *problem, struct leaf_range *range)
{
    const char *drawn = tsb_field_value(problem->fields, LEAF_RANGE_FIELD);
    if (!drawn || range->covers != RANGE_UNKNOWN)
        return true;
    range->covers = RANGE_OF_FREE_LEAVES;
    return parse_range(drawn, &range->values) ||
           fail_in("%s: the field " LEAF_RANGE_FIELD, problem->name);
}

/* Closes the source, which may be the NULL of a failure. */
static bool read_text(struct evaltree *work, struct source *source, const tsb_problem *origin)
{
    struct leaf_range range = work->settings->range;
    struct tree_parser *parser =
        source && find_range(origin, &range) ? tree_parser_new(source, range) : NULL;
    bool done = parser && parse_tree(parser, &work->tree);
    if (done && !work->tree.count)
        done = fail("%s: there is no tree in it; write one such as max(0, min(1, -1)), "
                    "or pipe from ts-gen expr",
                    source_name(source));
    while (done && work->tree.count && !work->stopped)
        done = take_tree(work, origin) && (work->stopped || parse_tree(parser, &work->tree));
    tree_parser_free(parser);
    source_close(source);
    return done;
}

static bool read_problem(struct evaltree *work, const struct input *input, const tsb_item *item)
{
    const tsb_problem *problem = item->problem;
    if (strcmp(problem->domain, TREE_DOMAIN) != 0)
        return fail("%s: it holds a problem of the kind '%s', not a tree; give it to ts-solve, "
                    "or use ts-gen expr",
                    input_name(input), problem->domain);
    tsb_asset text = problem->asset;
    return (work->begun || begin_part(work, item->commands)) &&
           read_text(work, source_from_memory(problem->name, text.bytes, text.size), problem);
}

static bool read_problems(struct evaltree *work, struct source *source)
{
    struct input *input =
        input_from(source, (struct input_request){ACCEPT_PROBLEMS, .select = TSB_ASSETS});
    tsb_item item = {.type = TSB_ITEM_STREAM};
    bool done = input != NULL;
    while (done && item.type != TSB_ITEM_END && !work->stopped) {
        if (item.type == TSB_ITEM_STREAM)
            work->begun = false;
        else
            done = read_problem(work, input, &item);
        done = done && (work->stopped || input_next(input, &item));
    }
    input_close(input);
    return done;
}

static bool read_file(struct evaltree *work, const char *path)
{
    struct source *source = source_open(path);
    work->begun = false;
    if (source && source_is_tsb(source))
        return read_problems(work, source);
    return read_text(work, source, &(tsb_problem){.name = ""});
}

bool evaluate_inputs(struct tool *tool, const struct evaltree_settings *settings)
{
    if (settings->compare && tool->product == PRODUCT_BYTES)
        return fail("--emit writes one form of each tree; leave out --compare");
    if (tool->form != FORM_USUAL && tool->product == PRODUCT_BYTES)
        return fail("--emit writes trees as text, not a table; leave out --tsv and --binary");
    if (settings->label && tool->product != PRODUCT_TRACES)
        return fail("--label names the runs of a trace; add --trace");
    struct evaltree work = {.tool = tool, .settings = settings};
    struct value_window given = settings->range.values;
    if (settings->range.covers != RANGE_UNKNOWN)
        *put_real(stpcpy(put_real(work.range, given.low), ":"), given.high) = '\0';
    bool done = tool->operand_count || read_file(&work, "-");
    for (size_t i = 0; done && i < tool->operand_count && !work.stopped; i++)
        done = read_file(&work, tool->operands[i]);
    tree_free(&work.tree);
    return done && (work.trees || begin_part(&work, NULL));
}
