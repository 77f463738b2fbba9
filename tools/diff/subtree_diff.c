#include "diff/subtree_diff.h"

#include "base/memory.h"
#include "cli/table.h"
#include "scan/method.h"
#include "tree/run_fold.h"

#include <stdlib.h>

static const tsb_column columns[] = {{"path", TSB_TEXT},        {"visits_a", TSB_INTEGER},
                                     {"visits_b", TSB_INTEGER}, {"difference", TSB_INTEGER},
                                     {"run_a", TSB_TEXT},       {"run_b", TSB_TEXT},
                                     {"status_a", TSB_TEXT},    {"status_b", TSB_TEXT}};

struct subtree_pair {
    struct tool *tool;
    struct input *inputs[2];
    tsb_item items[2];
    struct run_source sources[2];
    char statuses[2][STATUS_ROOM];
    struct subtrees tree;
    uint64_t *visits_a; /* by node; those of B are in the tree */
};

struct difference {
    int64_t visits;
    uint32_t node, depth;
};

static int compare_differences(const void *first, const void *second)
{
    const struct difference *a = first, *b = second;
    if (llabs(a->visits) != llabs(b->visits))
        return llabs(a->visits) > llabs(b->visits) ? -1 : 1;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    return (a->node > b->node) - (a->node < b->node);
}

static size_t find_differences(const struct subtree_pair *pair, struct difference *found)
{
    const struct subtrees *tree = &pair->tree;
    size_t count = 0;
    for (uint32_t i = 1; i < tree->count; i++) {
        uint64_t a = pair->visits_a[i], b = tree->nodes[i].visits;
        uint32_t depth = tree->nodes[i].depth;
        if (a != b && (is_wanted(tree->limits, depth, a, pair->sources[0].visits) ||
                       is_wanted(tree->limits, depth, b, pair->sources[1].visits)))
            found[count++] = (struct difference){(int64_t)b - (int64_t)a, i, depth};
    }
    qsort(found, count, sizeof *found, compare_differences);
    return count;
}

static bool write_differences(struct subtree_pair *pair, bool same)
{
    const tsb_run *a = pair->sources[0].run, *b = pair->sources[1].run;
    struct difference *found = allocate(pair->tree.count, sizeof *found);
    struct buffer path = {0};
    if (!found)
        return false;
    size_t count = find_differences(pair, found);
    bool done = true;
    for (const struct difference *at = found; done && at < found + count; at++) {
        const char *text = subtrees_path(&pair->tree, at->node, a, &path);
        const tsb_value row[COUNT_OF(columns)] = {text_value(text),
                                                  count_value(pair->visits_a[at->node]),
                                                  count_value(pair->tree.nodes[at->node].visits),
                                                  {.integer = at->visits},
                                                  text_value(a->label),
                                                  text_value(b->label),
                                                  text_value(pair->statuses[0]),
                                                  text_value(pair->statuses[1])};
        done = text && table_row(pair->tool, row);
    }
    if (done && !same && !count)
        notice("runs %s and %s differ only in smaller or deeper subtrees; lower --min-share, or "
               "raise --depth",
               a->label, b->label);
    pair->tool->found_something |= !same || count;
    free(found);
    buffer_free(&path);
    return done;
}

static bool compare_pair(struct subtree_pair *pair, struct subtree_limits limits)
{
    for (size_t side = 0; side < 2; side++) {
        struct input *input = pair->inputs[side];
        const tsb_run *run = pair->items[side].run;
        const tsb_outline *outline = input_require_depths(input, run) ? input_outline(input) : NULL;
        if (!outline)
            return false;
        pair->sources[side] = (struct run_source){input_reader(input), run, outline->result->visits,
                                                  .file = input_name(input)};
        struct run_status status = status_of_run(run, outline->result);
        status_text(&status, pair->statuses[side]);
    }
    const tsb_run *a = pair->sources[0].run, *b = pair->sources[1].run;
    if (!subtrees_begin(&pair->tree, a->columns & b->columns, limits, 0))
        return false;
    if (!pair->tree.naming && (a->columns | b->columns) & (TSB_ACTION | TSB_STATE))
        notice("runs %s and %s have neither actions nor states in common, so children are "
               "paired by number",
               a->label, b->label);
    bool same;
    return subtrees_of_pair(&pair->tree, pair->sources, &pair->visits_a, &same) &&
           write_differences(pair, same);
}

static bool find_next_run(struct input *input, tsb_item *item)
{
    input_select(input, 0);
    while (item->type != TSB_ITEM_END) {
        if (!input_next(input, item))
            return false;
        if (item->type == TSB_ITEM_RUN)
            break;
    }
    return true;
}

static bool compare_inputs(struct subtree_pair *pair, struct subtree_limits limits)
{
    tsb_item *items = pair->items;
    while (find_next_run(pair->inputs[0], &items[0]) && find_next_run(pair->inputs[1], &items[1])) {
        bool a = items[0].type == TSB_ITEM_RUN, b = items[1].type == TSB_ITEM_RUN;
        if (!a && !b)
            return true;
        if (a && b && !compare_pair(pair, limits))
            return false;
        if (a != b) {
            notice("run %s of %s has no partner", items[b].run->label, input_name(pair->inputs[b]));
            pair->tool->found_something = true;
        }
    }
    return false;
}

bool diff_subtrees(struct tool *tool, struct input *a, struct input *b,
                   struct subtree_limits limits)
{
    const tsb_table table = {"subtree differences", columns, .column_count = COUNT_OF(columns)};
    struct subtree_pair pair = {
        tool, {a, b}, .items = {{.type = TSB_ITEM_STREAM}, {.type = TSB_ITEM_STREAM}}};
    bool done = table_begin(tool, &table, NULL) && compare_inputs(&pair, limits);
    subtrees_free(&pair.tree);
    free(pair.visits_a);
    return done;
}
