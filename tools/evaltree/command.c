#include "evaltree/command.h"

#include "base/memory.h"
#include "cli/input.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/table.h"
#include "evaltree/emit.h"
#include "evaltree/parse.h"
#include "evaltree/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const pruning_names[] = {"none", "alphabeta", "classic", "window"};
static const char *const ordering_names[] = {"none", "depth", "size", "odds"};

static const tsb_column columns[] = {
    {"tree", TSB_TEXT},       {"prune", TSB_TEXT},    {"reorder", TSB_TEXT},
    {"value", TSB_REAL},      {"inner", TSB_INTEGER}, {"leaves", TSB_INTEGER},
    {"visited", TSB_INTEGER}, {"nodes", TSB_INTEGER}, {"choice", TSB_INTEGER},
};

struct job {
    struct tool *tool;
    const struct evaltree_settings *settings;
    struct tree tree;
    uint64_t trees; /* read so far */
    tsb_problem problem;
    enum pruning pruning;
    enum ordering ordering;
    bool begun;
    bool stopped; /* a run has been marked as interrupted, so the output is seen to be short */
};

/* Starts the part of the output that comes from the `upstream` commands. */
static bool begin_part(struct job *job, const char *upstream)
{
    static const tsb_table table = {"evaluation", columns, .column_count = COUNT_OF(columns)};
    job->begun = true;
    if (job->tool->product == PRODUCT_TRACES)
        return output_provenance(job->tool, upstream);
    return job->tool->product == PRODUCT_BYTES || table_begin(job->tool, &table, upstream);
}

static bool write_row(const struct job *job, const struct evaluation *result)
{
    const tsb_value row[COUNT_OF(columns)] = {
        text_value(job->problem.name),
        text_value(pruning_names[job->pruning]),
        text_value(ordering_names[job->ordering]),
        real_value(result->value),
        count_value(result->inner),
        count_value(result->leaves),
        count_value(result->inner + result->leaves),
        count_value(job->tree.count),
        result->choice ? count_value(result->choice) : missing_value(),
    };
    return table_row(job->tool, row);
}

static bool write_trace(struct job *job, const struct finding *findings)
{
    const char *pruning = pruning_names[job->pruning], *ordering = ordering_names[job->ordering];
    const tsb_field settings[] = {{"prune", pruning}, {"reorder", ordering}};
    char *label = format_text("%s-%s-%s", job->problem.name, pruning, ordering);
    tsb_run run = {
        .label = job->settings->label ? job->settings->label : label,
        .algorithm = pruning,
        .problem = job->problem,
        .settings = {settings, COUNT_OF(settings)},
    };
    bool done = label && trace_evaluation(job->tool, run, &job->tree, findings, &job->stopped);
    free(label);
    return done;
}

static bool write_text(const struct job *job, const struct finding *findings)
{
    struct buffer text = {0};
    bool done =
        emit_tree(&job->tree, findings, &text) && output_bytes(job->tool, text.bytes, text.size);
    buffer_free(&text);
    return done;
}

static bool apply_method(struct job *job)
{
    enum product product = job->tool->product;
    struct evaluation result;
    if (product == PRODUCT_TABLE)
        return evaluate_tree(&job->tree, job->pruning, NULL, &result) && write_row(job, &result);
    struct finding *findings = allocate(job->tree.count, sizeof *findings);
    bool done =
        findings && evaluate_tree(&job->tree, job->pruning, findings, &result) &&
        (product == PRODUCT_TRACES ? write_trace(job, findings) : write_text(job, findings));
    free(findings);
    return done;
}

static bool apply_methods(struct job *job)
{
    const struct evaltree_settings *settings = job->settings;
    bool each_ordering = settings->compare && !settings->ordering_given;
    bool each_pruning = settings->compare && !settings->pruning_given;
    for (job->ordering = ORDER_NONE; job->ordering < ORDERING_COUNT; job->ordering++) {
        if (!each_ordering && job->ordering != settings->ordering)
            continue;
        if (!reorder_tree(&job->tree, job->ordering))
            return false;
        for (job->pruning = PRUNE_NONE; job->pruning < PRUNING_COUNT; job->pruning++)
            if ((each_pruning || job->pruning == settings->pruning) && !job->stopped &&
                !apply_method(job))
                return false;
    }
    return true;
}

/* A tree that comes with no name goes by its place in the whole input. */
static bool take_tree(struct job *job, const tsb_problem *origin)
{
    char number[NUMBER_ROOM + 1];
    *put_unsigned(number, ++job->trees) = '\0';
    job->problem =
        (tsb_problem){TREE_DOMAIN, *origin->name ? origin->name : number, .fields = origin->fields};
    progress("tree %" PRIu64, job->trees);
    return (job->begun || begin_part(job, NULL)) && apply_methods(job);
}

/* Closes the source, which may be the NULL of a failure. */
static bool read_text(struct job *job, struct source *source, const tsb_problem *origin)
{
    struct tree_parser *parser = source ? tree_parser_new(source) : NULL;
    bool done = parser && parse_tree(parser, &job->tree);
    if (done && !job->tree.count)
        done = fail("%s: there is no tree in it; write one such as max(0, min(1, -1)), "
                    "or pipe from ts-gen expr",
                    source_name(source));
    while (done && job->tree.count && !job->stopped)
        done = take_tree(job, origin) && (job->stopped || parse_tree(parser, &job->tree));
    tree_parser_free(parser);
    source_close(source);
    return done;
}

static bool read_problem(struct job *job, const struct input *input, const tsb_item *item)
{
    const tsb_problem *problem = item->problem;
    if (strcmp(problem->domain, TREE_DOMAIN) != 0)
        return fail("%s: it holds a problem of the kind '%s', not a tree; give it to ts-solve, "
                    "or use ts-gen expr",
                    input_name(input), problem->domain);
    tsb_asset text = problem->asset;
    return (job->begun || begin_part(job, item->commands)) &&
           read_text(job, source_from_memory(problem->name, text.bytes, text.size), problem);
}

static bool read_problems(struct job *job, struct source *source)
{
    struct input *input =
        input_from(source, (struct input_request){ACCEPT_PROBLEMS, .select = TSB_ASSETS});
    tsb_item item = {.type = TSB_ITEM_STREAM};
    bool done = input != NULL;
    while (done && item.type != TSB_ITEM_END && !job->stopped) {
        if (item.type == TSB_ITEM_STREAM)
            job->begun = false;
        else
            done = read_problem(job, input, &item);
        done = done && (job->stopped || input_next(input, &item));
    }
    input_close(input);
    return done;
}

static bool read_file(struct job *job, const char *path)
{
    struct source *source = source_open(path);
    job->begun = false;
    if (source && source_is_tsb(source))
        return read_problems(job, source);
    return read_text(job, source, &(tsb_problem){.name = ""});
}

bool evaluate_inputs(struct tool *tool, const struct evaltree_settings *settings)
{
    if (settings->compare && tool->product == PRODUCT_BYTES)
        return fail("--emit writes one form of each tree; leave out --compare");
    if (tool->form != FORM_USUAL && tool->product == PRODUCT_BYTES)
        return fail("--emit writes trees as text, not a table; leave out --tsv and --binary");
    if (settings->label && tool->product != PRODUCT_TRACES)
        return fail("--label names the runs of a trace; add --trace");
    struct job job = {.tool = tool, .settings = settings};
    bool done = tool->operand_count || read_file(&job, "-");
    for (size_t i = 0; done && i < tool->operand_count && !job.stopped; i++)
        done = read_file(&job, tool->operands[i]);
    tree_free(&job.tree);
    return done && (job.trees || begin_part(&job, NULL));
}
