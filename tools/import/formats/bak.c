/* BAK: "time type id parent side [bound ...]", or "time heuristic value". */
#include "import/solver_tree.h"

#include <stdio.h>
#include <strings.h>

enum line_type { HEURISTIC, CANDIDATE, PREGNANT, BRANCHED, INTEGER, FATHOMED, INFEASIBLE, NO_TYPE };

static enum line_type find_type(const char *word)
{
    static const char *const words[NO_TYPE] = {"heuristic", "candidate", "pregnant",  "branched",
                                               "integer",   "fathomed",  "infeasible"};
    enum line_type type = 0;
    while (type < NO_TYPE && strcasecmp(word, words[type]) != 0)
        type++;
    return type;
}

/* A solver may come back to a node: to branch on it after finding a solution there, or to fathom
 * it after a second look. That is still the one visit. */
static bool update_node(struct solver_tree *tree, size_t number, enum line_type type, double value)
{
    struct solver_node *node = &tree->nodes[number];
    if (isfinite(value) && (type != INTEGER || !node->is_visited || isnan(node->bound)) &&
        (type >= BRANCHED || !node->is_visited))
        node->bound = value;
    if (type < BRANCHED)
        return solver_queue(tree, number);
    node->is_unfinished = type == BRANCHED;
    node->has_solution |= type == INTEGER;
    node->is_cut_off |= type == FATHOMED && node->first_child == NO_NODE;
    if (!solver_visit(tree, number))
        return false;
    tree->history[node->visit_entry].value = node->bound;
    tree->history[node->visit_entry].notes = node->notes;
    return type != INTEGER || solver_report(tree, SOLUTION_FOUND, number, value);
}

/* After the bound come the sum and the number of the integer infeasibilities. What follows those
 * differs between solvers. */
static bool take_further_columns(struct solver_tree *tree, size_t node, char *line)
{
    enum { FIRST = 7 };
    const char *word;
    if (!tree->nodes[node].is_visited)
        tree->nodes[node].notes = 0;
    for (unsigned column = FIRST; *(word = next_word(&line)); column++) {
        if (column == FIRST + TSB_MAX_EXTRAS)
            return fail("the line has over %u columns after the bound", TSB_MAX_EXTRAS);
        char numbered[32];
        snprintf(numbered, sizeof numbered, "column_%u", column);
        const char *name = column == FIRST       ? "infeasibility"
                           : column == FIRST + 1 ? "fractional"
                                                 : numbered;
        if (!solver_note(tree, node, name, word))
            return false;
    }
    return true;
}

/* A root is branched on again only in a new tree. */
static bool is_restart(const struct solver_tree *tree, size_t number, enum line_type type)
{
    const struct solver_node *node = &tree->nodes[number];
    return type == BRANCHED && node->parent == NO_NODE && node->is_unfinished &&
           node->first_child != NO_NODE;
}

static bool take_line(struct solver_tree *tree, char *line)
{
    double value = NAN;
    if (!read_solver_number(next_word(&line), "time", &tree->time))
        return false;
    const char *word = next_word(&line);
    enum line_type type = find_type(word);
    if (type == NO_TYPE)
        return fail("'%.60s' is no type of BAK line", word);
    if (type == HEURISTIC)
        return read_solver_number(next_word(&line), "value", &value) &&
               solver_report(tree, SOLUTION_FOUND, NO_NODE, value);

    const char *id = next_word(&line), *parent_id = next_word(&line);
    const char *side = next_word(&line), *bound = next_word(&line);
    size_t number;
    if (strlen(side) != 1 || !strchr("LRM", *side))
        return fail("expected a node, its parent, and L, R or M after '%s'", word);
    if ((*bound && !read_solver_number(bound, "bound", &value)) || !solver_node(tree, id, &number))
        return false;
    if (is_restart(tree, number, type) &&
        (!solver_restart(tree) || !solver_node(tree, id, &number)))
        return false;
    struct solver_node *node = &tree->nodes[number];
    if (!node->is_made &&
        (!solver_make_node(tree, number, parent_id) ||
         (node->parent != NO_NODE && !dictionary_add(&tree->actions, side, &node->action))))
        return false;
    return take_further_columns(tree, number, line) && update_node(tree, number, type, value);
}

static bool recognises_bak(const char *line)
{
    char type[16];
    while (*line == '#')
        line = next_sample_line(line);
    return sscanf(line, "%*[0-9.]%*[ \t]%15s", type) == 1 && find_type(type) != NO_TYPE;
}

static bool read_bak(struct source *source, const char *sample,
                     const struct import_settings *settings, struct run_builder *builder)
{
    (void)sample;
    (void)settings;
    static const struct solver_log log = {.take_line = take_line};
    return solver_tree_read(&(struct solver_tree){0}, source, &log, builder);
}

const struct log_format bak_format = {.recognises = recognises_bak, .read = read_bak};
