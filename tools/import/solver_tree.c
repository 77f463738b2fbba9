#include "import/solver_tree.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/text.h"
#include "import/log_values.h"

#include <inttypes.h>
#include <stdlib.h>

static const char blanks[] = " \t";
static const double solver_infinity = 1e20;

char *next_word(char **line)
{
    char *word = *line + strspn(*line, blanks), *end = word + strcspn(word, blanks);
    *line = end + (*end != '\0');
    *end = '\0';
    return word;
}

bool read_solver_number(const char *text, const char *what, double *value)
{
    if (!*text || !parse_value(NULL, text, value))
        return fail("the %s is '%.60s', which is not a number", what, text);
    if (fabs(*value) >= solver_infinity)
        *value = copysign(INFINITY, *value);
    return true;
}

/* ---- Gathering the tree ---- */

bool solver_node(struct solver_tree *tree, const char *id, size_t *node)
{
    size_t known = tree->node_count;
    if (!RESERVE_UNCLEARED(tree->nodes, tree->node_capacity, known + 1))
        return false;
    tree->nodes[known] = (struct solver_node){NO_NODE,
                                              NO_NODE,
                                              NO_NODE,
                                              NO_NODE,
                                              NOT_IN_DICTIONARY,
                                              .visit = TSB_NO_VISIT,
                                              .line = tree->line,
                                              .bound = NAN};
    if (!dictionary_add(&tree->ids, id, node))
        return false;
    *node += tree->first_node;
    tree->node_count = tree->first_node + tree->ids.count;
    return true;
}

bool solver_make_node(struct solver_tree *tree, size_t node, const char *parent_id)
{
    struct solver_node *nodes = tree->nodes;
    if (strcmp(parent_id, "0") != 0) {
        size_t parent = dictionary_find(&tree->ids, parent_id);
        if (parent == NO_NODE || !nodes[parent += tree->first_node].is_made)
            return fail("the parent %.60s has not appeared", parent_id);
        size_t last = nodes[parent].last_child;
        *(last == NO_NODE ? &nodes[parent].first_child : &nodes[last].next_sibling) = node;
        nodes[parent].last_child = node;
        nodes[node].parent = parent;
        nodes[node].depth = nodes[parent].depth + 1;
    }
    nodes[node].is_made = true;
    return true;
}

static const char *text_after(const char *text)
{
    return text + strlen(text) + 1;
}

/* The history refers to the node's old list, so this makes a new one. */
bool solver_note(struct solver_tree *tree, size_t node, const char *name, const char *text)
{
    struct buffer list = {0};
    size_t *notes = &tree->nodes[node].notes;
    for (const char *old = *notes ? tree->notes.bytes + *notes - 1 : ""; *old;
         old = text_after(text_after(old)))
        if (strcmp(old, name) != 0)
            buffer_append(&list, old, (size_t)(text_after(text_after(old)) - old));
    buffer_printf(&list, "%s%c%s%c%c", name, 0, text, 0, 0);
    *notes = tree->notes.size + 1;
    if (!list.failed)
        buffer_append(&tree->notes, list.bytes, list.size);
    bool ok = !list.failed && !tree->notes.failed;
    buffer_free(&list);
    return ok;
}

static bool add_entry(struct solver_tree *tree, enum history_kind kind, size_t node, double value)
{
    if (!RESERVE_UNCLEARED(tree->history, tree->history_capacity, tree->history_count + 1))
        return false;
    tree->history[tree->history_count++] = (struct history_entry){
        kind, node, tree->time, value, node == NO_NODE ? 0 : tree->nodes[node].notes};
    return true;
}

bool solver_queue(struct solver_tree *tree, size_t number)
{
    struct solver_node *node = &tree->nodes[number];
    if (node->is_queued)
        return true;
    node->is_queued = true;
    tree->settled = tree->history_count + 1;
    bool inherits = isnan(node->bound) && node->parent != NO_NODE;
    return add_entry(tree, NODE_QUEUED, number,
                     inherits ? tree->nodes[node->parent].bound : node->bound);
}

void solver_begin_work(struct solver_tree *tree, size_t number)
{
    size_t *since = number == NO_NODE ? &tree->solving_since : &tree->nodes[number].solving_since;
    if (*since <= tree->settled)
        *since = tree->history_count + 1;
}

bool solver_visit(struct solver_tree *tree, size_t number)
{
    struct solver_node *node = &tree->nodes[number];
    if (node->is_visited)
        return true;
    node->is_queued = node->is_visited = true;
    size_t last = tree->history_count;
    size_t at = node->solving_since > tree->settled ? node->solving_since - 1 : last;
    if (tree->solving_since > tree->settled && tree->solving_since <= at)
        at = tree->solving_since - 1;
    if (!add_entry(tree, NODE_VISITED, number, node->bound))
        return false;
    struct history_entry visit = tree->history[last];
    memmove(&tree->history[at + 1], &tree->history[at], (last - at) * sizeof visit);
    tree->history[node->visit_entry = at] = visit;
    tree->settled = tree->history_count;
    return true;
}

bool solver_cut_off(struct solver_tree *tree, size_t number)
{
    struct solver_node *node = &tree->nodes[number];
    if (node->is_cut_off)
        return true;
    node->is_cut_off = true;
    return add_entry(tree, NODE_CUT_OFF, number, node->bound);
}

bool solver_report(struct solver_tree *tree, enum history_kind kind, size_t node, double value)
{
    return !isfinite(value) || add_entry(tree, kind, node, value);
}

bool solver_restart(struct solver_tree *tree)
{
    for (size_t i = tree->first_node; i < tree->node_count; i++) {
        if (!tree->nodes[i].is_made)
            return fail("the solver restarts, but no N line has made the node '%.60s'",
                        dictionary_text(&tree->ids, i - tree->first_node));
        if (tree->nodes[i].parent != NO_NODE && !solver_queue(tree, i))
            return false;
    }
    dictionary_free(&tree->ids);
    tree->first_node = tree->node_count;
    tree->restart_time = tree->time;
    return true;
}

void solver_reopen_last_nodes(struct solver_tree *tree)
{
    while (tree->history_count && tree->history[tree->history_count - 1].kind == NODE_CUT_OFF)
        tree->nodes[tree->history[--tree->history_count].node].is_cut_off = false;
}

/* ---- What the whole log shows ---- */

static int sign_of(double difference)
{
    return (difference > 0) - (difference < 0);
}

/* When minimising, a child's bound is no lower than its parent's, no solution is below the root's
 * bound, and solutions get cheaper. Returns 1 for that, -1 for the reverse, or 0. */
static int sense_of_values(const struct solver_tree *tree)
{
    int64_t votes = 0;
    double root_bound = NAN, first_cost = NAN;
    int first_change = 0;
    for (size_t i = 0; i < tree->node_count; i++) {
        const struct solver_node *node = &tree->nodes[i];
        if (node->parent != NO_NODE)
            votes += sign_of(node->bound - tree->nodes[node->parent].bound);
        else if (isnan(root_bound))
            root_bound = node->bound;
    }
    for (size_t i = 0; i < tree->history_count; i++) {
        const struct history_entry *entry = &tree->history[i];
        if (entry->kind != SOLUTION_FOUND)
            continue;
        votes += sign_of(entry->value - root_bound);
        if (isnan(first_cost))
            first_cost = entry->value;
        else if (!first_change)
            first_change = sign_of(first_cost - entry->value);
    }
    return votes ? sign_of((double)votes) : first_change;
}

static bool history_has(const struct solver_tree *tree, enum history_kind kind)
{
    for (size_t i = 0; i < tree->history_count; i++)
        if (tree->history[i].kind == kind)
            return true;
    return false;
}

static bool maximises(const struct solver_tree *tree, const char *name)
{
    int sense = tree->sense ? tree->sense : sense_of_values(tree);
    if (sense || !history_has(tree, LOWER_BOUND) || history_has(tree, SOLUTION_FOUND))
        return sense < 0;
    bool has_upper = history_has(tree, UPPER_BOUND);
    notice("%s: nothing shows the objective's sense, so the %s lines are read as the solutions of "
           "a %s",
           name, has_upper ? "U" : "L", has_upper ? "minimisation" : "maximisation");
    return !has_upper;
}

/* When SCIP stops at a limit, it frees the children of its last node, and the log shows that as
 * cutting them off. No better solution has come to justify it, so they are in truth still open. */
static void undo_last_cutoffs(struct solver_tree *tree)
{
    size_t first = tree->history_count, last_visited = NO_NODE;
    while (first > 0 && tree->history[first - 1].kind == NODE_CUT_OFF)
        first--;
    if (first > 0 && tree->history[first - 1].kind == NODE_QUEUED)
        last_visited = tree->nodes[tree->history[first - 1].node].parent;
    if (last_visited != NO_NODE && tree->nodes[last_visited].is_cut_off)
        solver_reopen_last_nodes(tree);
}

/* Whether some node that was left unsolved could still have given a better solution. */
static bool was_stopped(struct solver_tree *tree, const struct run_builder *builder)
{
    const struct run_in_progress *run = &builder->run;
    size_t root = NO_NODE;
    for (size_t i = 0; i < tree->node_count; i++)
        if (tree->nodes[i].is_made && tree->nodes[i].parent == NO_NODE)
            root = i;
    /* Depth first through the last tree, past whatever was cut off. */
    for (size_t at = root; at != NO_NODE;) {
        struct solver_node *node = &tree->nodes[at];
        if (isnan(node->bound) && at != root)
            node->bound = tree->nodes[node->parent].bound;
        double bound = builder->maximises ? -node->bound : node->bound;
        bool matters =
            !node->is_cut_off && !(run->result.ending == TSB_SOLVED && bound >= run->best_cost);
        if (matters && node->first_child != NO_NODE) {
            at = node->first_child;
            continue;
        }
        if (matters && (!node->is_visited || node->is_unfinished))
            return true;
        while (at != root && tree->nodes[at].next_sibling == NO_NODE)
            at = tree->nodes[at].parent;
        at = at == root ? NO_NODE : tree->nodes[at].next_sibling;
    }
    return false;
}

/* ---- Making the run ---- */

static tsb_outcome outcome_of(const struct solver_node *node)
{
    return node->first_child != NO_NODE ? TSB_EXPANDED
           : node->has_solution         ? TSB_GOAL
           : node->is_cut_off           ? TSB_CUTOFF
                                        : TSB_LEAF;
}

static bool add_notes(struct pending_events *pending, const char *name)
{
    for (; *name; name = text_after(text_after(name))) {
        size_t column;
        if (!own_column_named(&pending->own, name, &column) ||
            !own_set_spelled(&pending->own, column, pending->count - 1, text_after(name), false,
                             NULL))
            return false;
    }
    return true;
}

static bool add_event(const struct solver_tree *tree, struct run_builder *builder,
                      const struct history_entry *entry, tsb_outcome outcome)
{
    const struct solver_node *node = &tree->nodes[entry->node];
    struct log_event event = log_event(LINK_BY_NUMBER, outcome);
    event.place.depth = node->depth;
    if (node->parent != NO_NODE)
        event.place.parent = tree->nodes[node->parent].visit;
    if (node->action != NOT_IN_DICTIONARY)
        event.action = dictionary_text(&tree->actions, node->action);
    builder_use_bound(builder, &event, entry->value);
    return builder_add(builder, &event) && builder_set_time(builder, entry->time) &&
           (!entry->notes ||
            add_notes(&builder->run.pending, tree->notes.bytes + entry->notes - 1));
}

/* A solution has a path if it was found at a node that proved to be a goal. VBC reports it before
 * the visit, so `*early` holds it until then. */
static bool add_solution(const struct solver_tree *tree, struct run_builder *builder,
                         const struct history_entry *entry, const struct history_entry **early)
{
    const struct solver_node *node = entry->node == NO_NODE ? NULL : &tree->nodes[entry->node];
    if (*early && (*early)->value == entry->value)
        return true;
    if (*early && !builder_solve_for(builder, (*early)->value))
        return false;
    *early = NULL;
    if (!node || !node->is_visited || outcome_of(node) != TSB_GOAL)
        return builder_solve_for(builder, entry->value);
    if (node->visit == TSB_NO_VISIT) {
        *early = entry;
        return true;
    }
    struct logged_visit *goal = node_store_find(&builder->run.links.visits, node->visit);
    return goal && builder_solve_at(builder, goal, entry->value);
}

/* A node that is cut off may still be solved, and is then a visit instead. */
static bool add_skipped(struct solver_tree *tree, struct run_builder *builder,
                        const struct history_entry *entry)
{
    struct solver_node *node = &tree->nodes[entry->node];
    node->is_skip_due = !node->is_visited && !node->is_written;
    return node->is_visited || node->is_skip_due || add_event(tree, builder, entry, TSB_SKIPPED);
}

/* SCIP may cut a child off before it has finished with the parent. */
static bool add_queued(struct solver_tree *tree, struct run_builder *builder,
                       const struct history_entry *entry)
{
    struct solver_node *node = &tree->nodes[entry->node];
    node->is_written = true;
    return add_event(tree, builder, entry, TSB_QUEUED) &&
           (!node->is_skip_due || add_skipped(tree, builder, entry));
}

static bool add_history(struct solver_tree *tree, struct run_builder *builder)
{
    struct run_in_progress *run = &builder->run;
    enum history_kind incumbent = builder->maximises ? LOWER_BOUND : UPPER_BOUND;
    const struct history_entry *early = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < tree->history_count; i++) {
        const struct history_entry *entry = &tree->history[i];
        if (entry->kind == SOLUTION_FOUND || entry->kind == incumbent) {
            ok = add_solution(tree, builder, entry, &early);
        } else if (entry->kind == NODE_QUEUED) {
            ok = add_queued(tree, builder, entry);
        } else if (entry->kind == NODE_CUT_OFF) {
            ok = add_skipped(tree, builder, entry);
        } else if (entry->kind == NODE_VISITED) {
            struct solver_node *node = &tree->nodes[entry->node];
            if (node->parent == NO_NODE && run->iteration_visits)
                builder_begin_iteration(builder, run->iteration.index + 1, NAN);
            node->visit = run->next_visit;
            ok = add_event(tree, builder, entry, outcome_of(node));
            if (ok && early && early->node == entry->node) {
                ok = builder_solve_here(builder, early->value);
                early = NULL;
            }
        }
    }
    return ok;
}

/* The children of a node that the solver never finished. */
static bool add_unqueued(struct solver_tree *tree, struct run_builder *builder)
{
    bool ok = true;
    for (size_t i = 0; ok && i < tree->node_count; i++) {
        const struct solver_node *node = &tree->nodes[i];
        struct history_entry entry = {NODE_QUEUED, i, tree->time, node->bound, node->notes};
        builder->run.result.generated += node->parent != NO_NODE;
        ok = node->is_queued || node->parent == NO_NODE || add_queued(tree, builder, &entry);
    }
    return ok;
}

static bool make_run(struct solver_tree *tree, const char *name, struct run_builder *builder)
{
    for (size_t i = tree->first_node; i < tree->node_count && !interrupted(); i++)
        if (!tree->nodes[i].is_made)
            return fail("%s:%" PRIu64 ": no N line has made the node '%.60s'", name,
                        tree->nodes[i].line, dictionary_text(&tree->ids, i - tree->first_node));
    if (tree->history_count == 0 && tree->node_count == 0)
        return true;
    undo_last_cutoffs(tree);
    builder->maximises = maximises(tree, name);
    builder->looks_back = true;
    builder->to_come =
        TSB_G | TSB_H | TSB_ACTION | TSB_PARENT | (tree->notes.size ? TSB_EXTRAS : 0);
    if (!builder_begin_run(builder, NULL) || !add_history(tree, builder) ||
        !add_unqueued(tree, builder))
        return false;
    tsb_result *result = &builder->run.result;
    result->has_generated = tree->node_count > 0;
    if (result->ending != TSB_SOLVED)
        notice("%s: the log has no solution; SCIP's loses those before a restart, unless it is VBC "
               "and written to a pipe, as ts-import(1) shows",
               name);
    if (was_stopped(tree, builder)) {
        result->ending = TSB_LIMIT;
        result->reason = "nodes were still open";
    }
    return true;
}

static bool take_any_line(struct solver_tree *tree, const struct solver_log *log, char *line)
{
    if (log->header && starts_with(line, log->header) && tree->ids.count)
        return log->end_tree(tree) && solver_restart(tree);
    if (!*line || *line == '#')
        return true;
    return log->take_line(tree, line) &&
           (!(tree->time < tree->restart_time) ||
            fail("the time starts again, so this is another solve; give each its own file"));
}

bool solver_tree_read(struct solver_tree *tree, struct source *source, const struct solver_log *log,
                      struct run_builder *builder)
{
    bool ok = true;
    for (char *line; ok && !interrupted() && (line = source_line(source, NULL));) {
        line += strspn(line, blanks);
        tree->line = source_line_number(source);
        ok = take_any_line(tree, log, line) || source_fail_here(source);
    }
    ok = ok && !has_failed() && (!log->end_tree || log->end_tree(tree)) &&
         make_run(tree, source_name(source), builder);
    dictionary_free(&tree->ids);
    dictionary_free(&tree->actions);
    buffer_free(&tree->notes);
    free(tree->nodes);
    free(tree->history);
    return ok;
}
