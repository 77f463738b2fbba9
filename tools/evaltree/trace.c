#include "evaltree/trace.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "cli/output.h"
#include "evaltree/emit.h"

#include <math.h>
#include <stdlib.h>

enum { VALUE, BOUND, LOW, HIGH, PROBABILITY, EXTRA_COUNT };

static const char *const extra_names[] = {"value", "bound", "low", "high", "probability"};

struct annotation {
    uint32_t parent;
    uint32_t position; /* among its siblings in the input, from 1 */
    uint32_t numbered_children;
    uint32_t visit; /* its own, or if skipped, that of the nearest visited ancestor */
    int8_t bound;   /* -1 if the true value may be lower than was found, 1 if higher */
};

static int8_t bound_of(const struct game_tree *tree, const struct node_value *found)
{
    if (found->value <= found->window.low && found->value > tree->range.low)
        return -1;
    return (int8_t)(found->value >= found->window.high && found->value < tree->range.high);
}

/* Children come after their parents in the array, so one pass each way does it. */
static void annotate(const struct game_tree *tree, const struct node_value *found_values,
                     struct annotation *notes)
{
    for (uint32_t index = tree->count; index-- > 0;) {
        const struct game_node *node = &tree->nodes[index];
        if (node->op == OP_LEAF)
            continue;
        const struct node_value *found = &found_values[index];
        bool exact = found->value != found->window.low && found->value != found->window.high;
        for (uint32_t child = node->first; child != index; child = tree->nodes[child].next) {
            notes[child].parent = index;
            exact = exact && found_values[child].visited && !notes[child].bound;
        }
        if (!exact && found->visited)
            notes[index].bound = bound_of(tree, found);
    }
    for (uint32_t index = ROOT + 1; index < tree->count; index++)
        notes[index].position = ++notes[notes[index].parent].numbered_children;
}

static tsb_outcome outcome_of(const struct game_tree *tree, const struct node_value *found_values,
                              uint32_t index)
{
    if (!found_values[index].visited)
        return TSB_SKIPPED;
    if (tree->nodes[index].op == OP_LEAF)
        return TSB_LEAF;
    return found_values[tree->nodes[index].first].visited ? TSB_EXPANDED : TSB_CUTOFF;
}

static tsb_status write_node(tsb_writer *writer, const struct game_tree *tree,
                             const struct node_value *found_values, struct annotation *notes,
                             struct walk walk)
{
    const struct node_value *found = &found_values[walk.node];
    struct annotation *note = &notes[walk.node];
    double extras[EXTRA_COUNT] = {NAN, NAN, NAN, NAN, NAN};
    note->visit = found->visited ? (uint32_t)tsb_next_visit(writer) : notes[note->parent].visit;
    if (found->visited) {
        extras[VALUE] = found->value + 0.0;
        extras[BOUND] = note->bound;
        extras[LOW] = found->window.low + 0.0;
        extras[HIGH] = found->window.high + 0.0;
    }
    if (walk.depth && tree->nodes[note->parent].op == OP_CHANCE)
        extras[PROBABILITY] = tree->probability[walk.node];
    char room[NUMBER_ROOM + 1];
    tsb_event event = {
        .depth = walk.depth,
        .outcome = outcome_of(tree, found_values, walk.node),
        .action = walk.depth ? note->position : TSB_NO_ACTION,
        .parent = walk.depth ? notes[note->parent].visit : TSB_NO_VISIT,
        .state = node_text(&tree->nodes[walk.node], room),
        .extras = extras,
    };
    return tsb_write_event(writer, &event);
}

/* The writer's first failure sticks, so the last call reports for them all. */
static tsb_status write_run(tsb_writer *writer, const tsb_run *run, const struct game_tree *tree,
                            const struct node_value *found_values, struct annotation *notes,
                            bool *cut_short)
{
    tsb_status status = tsb_begin_run(writer, run);
    struct walk walk = {0};
    bool more = true;
    for (; more && status == TSB_OK && !interrupted(); more = walk_on(&walk, tree))
        if (!walk.leaving)
            status = write_node(writer, tree, found_values, notes, walk);
    *cut_short = more;
    if (more)
        return tsb_end_run(writer, &(tsb_result){.ending = TSB_INTERRUPTED});
    tsb_write_solution(writer, &(tsb_solution){found_values[ROOT].value, .visit = TSB_NO_VISIT});
    return tsb_end_run(writer, &(tsb_result){.ending = TSB_SOLVED,
                                             .has_generated = true,
                                             .generated = tsb_next_visit(writer) - 1});
}

bool trace_evaluation(struct tool *tool, tsb_run run, const struct game_tree *tree,
                      const struct node_value *found_values, bool *cut_short)
{
    run.search = TSB_SEARCH_TREE;
    run.columns = TSB_DEPTH | TSB_OUTCOME | TSB_PARENT | TSB_ACTION | TSB_STATE | TSB_EXTRAS;
    run.extras = (tsb_names){extra_names, tree->chance_children ? EXTRA_COUNT : PROBABILITY};
    tsb_writer *writer = output_writer(tool);
    struct annotation *notes = writer ? allocate(tree->count, sizeof *notes) : NULL;
    if (!notes)
        return false;
    annotate(tree, found_values, notes);
    defer_interrupts();
    bool done = output_check(tool, write_run(writer, &run, tree, found_values, notes, cut_short));
    free(notes);
    return done;
}
