/* VBC: after a time, "N parent id colour" makes a node, "P id colour" paints it, "I id text" and
 * "A id text" describe it, and "U value" and "L value" give the bounds of the whole problem. */
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "import/solver_tree.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_PART = 256, COLOURS = 32 };

#define COLOUR(number) (1U << (number))

/* Each solver gives the colours its own meanings. */
struct palette {
    unsigned visited, cut_off, solution;
};

static const struct palette scip = {COLOUR(2), COLOUR(4), COLOUR(14)};
static const struct palette symphony = {COLOUR(1) | COLOUR(3) | COLOUR(5) | COLOUR(6),
                                        COLOUR(2) | COLOUR(7), COLOUR(5)};
/* What SYMPHONY's nodes are made as. SCIP's are made as 3. */
enum { SYMPHONY_CANDIDATE = 4 };

struct vbc_reader {
    struct solver_tree tree;       /* first, so that take_line can find the rest */
    const struct palette *palette; /* once a node has been made */
    uint64_t solved;               /* the greatest `nr` so far */
    uint64_t root_infinite_line;   /* the latest that gave the root an infinite bound */
    bool root_was_freed;           /* the latest line cut it off, straight after such a one */
    /* The colours that nodes were given before their N lines, by node. */
    unsigned *early_colours;
    size_t early_capacity;
};

static bool queue_unless_root(struct solver_tree *tree, size_t node)
{
    return tree->nodes[node].parent == NO_NODE || solver_queue(tree, node);
}

/* SCIP paints a node as solved only after making its children, so they wait for its visit. */
static bool visit(struct solver_tree *tree, size_t node)
{
    bool ok = queue_unless_root(tree, node) && solver_visit(tree, node);
    for (size_t at = tree->nodes[node].first_child; ok && at != NO_NODE;
         at = tree->nodes[at].next_sibling)
        ok = solver_queue(tree, at);
    return ok;
}

static bool paint(struct vbc_reader *reader, size_t number, unsigned colours)
{
    struct solver_node *node = &reader->tree.nodes[number];
    if (!node->is_made) {
        if (!RESERVE(reader->early_colours, reader->early_capacity, number + 1))
            return false;
        reader->early_colours[number] |= colours;
        return true;
    }
    if (colours & reader->palette->cut_off && !solver_cut_off(&reader->tree, number))
        return false;
    reader->root_was_freed = colours & reader->palette->cut_off && node->parent == NO_NODE &&
                             reader->root_infinite_line == reader->tree.line - 1;
    node->has_solution |= (colours & reader->palette->solution) != 0;
    return !(colours & reader->palette->visited) || node->is_visited ||
           visit(&reader->tree, number);
}

static bool read_colour(const char *word, unsigned *colours)
{
    uint64_t colour;
    if (!parse_unsigned(word, &colour))
        return fail("the colour is '%.60s', which is not a whole number", word);
    *colours = colour < COLOURS ? COLOUR(colour) : 0;
    return true;
}

static bool make_node(struct vbc_reader *reader, char *line)
{
    struct solver_tree *tree = &reader->tree;
    const char *parent_id = next_word(&line), *id = next_word(&line);
    size_t node;
    unsigned colours;
    if (!read_colour(next_word(&line), &colours) || !solver_node(tree, id, &node))
        return false;
    if (tree->nodes[node].is_made)
        return fail("the node '%.60s' is made twice", id);
    if (!reader->palette)
        reader->palette = colours == COLOUR(SYMPHONY_CANDIDATE) ? &symphony : &scip;
    if (node < reader->early_capacity)
        colours |= reader->early_colours[node];
    return solver_make_node(tree, node, parent_id) &&
           (reader->palette == &scip || queue_unless_root(tree, node)) &&
           paint(reader, node, colours);
}

/* What follows `label` in a node's text, up to the next of its literal escapes. */
static bool find_part(const char *text, const char *label, char part[LONGEST_PART])
{
    const char *at = strstr(text, label);
    if (!at)
        return false;
    at += strlen(label);
    at += starts_with(at, "\\t") ? 2 : strspn(at, " \t");
    size_t length = strcspn(at, "\\");
    while (length > 0 && strchr(" \t", at[length - 1]))
        length--;
    snprintf(part, LONGEST_PART, "%.*s", (int)length, at);
    return true;
}

/* "t_x1 [0,1] <= 0.000000" is the action "t_x1<=0". The domain changes as the node is solved. */
static bool name_branching(struct solver_tree *tree, struct solver_node *node, char *part)
{
    const char *variable = next_word(&part);
    next_word(&part);
    const char *relation = next_word(&part);
    char name[LONGEST_PART + NUMBER_ROOM];
    double value;
    if (!parse_real(next_word(&part), &value))
        return true;
    *put_real(stpcpy(stpcpy(name, variable), relation), value + 0.0) = '\0';
    return dictionary_add(&tree->actions, name, &node->action);
}

/* SCIP starts the root's bound at the best infinity, and on cutting a node off rewrites its bound
 * as the worst. Neither is a bound that it computed, but the first shows the objective's sense. */
static bool take_bound(struct solver_tree *tree, struct solver_node *node, const char *text)
{
    double bound;
    if (!read_solver_number(text, "bound", &bound))
        return false;
    if (isfinite(bound))
        node->bound = bound;
    if (!isinf(bound) || !node->is_made || node->parent != NO_NODE)
        return true;
    ((struct vbc_reader *)tree)->root_infinite_line = tree->line;
    if (!tree->sense && !node->is_visited && isnan(node->bound))
        tree->sense = bound < 0 ? 1 : -1;
    return true;
}

/* A node may be described after its visit too. */
static bool add_note(struct solver_tree *tree, size_t number, const char *name, const char *text)
{
    const struct solver_node *node = &tree->nodes[number];
    if (!solver_note(tree, number, name, text))
        return false;
    if (node->is_visited)
        tree->history[node->visit_entry].notes = node->notes;
    return true;
}

/* `nr` counts the nodes that SCIP has taken up, so a greater one shows that the next has begun. */
static bool take_count(struct solver_tree *tree, size_t number, const char *text)
{
    struct vbc_reader *reader = (struct vbc_reader *)tree;
    uint64_t solved;
    if (parse_unsigned(text, &solved) && solved > reader->solved) {
        reader->solved = solved;
        solver_begin_work(tree, NO_NODE);
    }
    return add_note(tree, number, "nr", text);
}

static bool take_text(struct solver_tree *tree, size_t number, const char *text)
{
    struct solver_node *node = &tree->nodes[number];
    char part[LONGEST_PART];
    double cost;
    if (find_part(text, "found better solution:", part))
        return read_solver_number(part, "solution", &cost) &&
               solver_report(tree, SOLUTION_FOUND, number, cost);
    /* SCIP's text adds only `nr` to the tree and the bound. Any other text is kept whole. */
    bool has_bound = find_part(text, "bound:", part);
    return (has_bound ? take_bound(tree, node, part)
                      : !*text || add_note(tree, number, "info", text)) &&
           (!find_part(text, "nr:", part) || take_count(tree, number, part)) &&
           (!find_part(text, "var:", part) || name_branching(tree, node, part));
}

/* Hours, minutes and seconds. SYMPHONY puts a colon before the hundredths too. */
static bool read_clock(char *word, double *time)
{
    *time = 0;
    char *part;
    for (unsigned parts = 0; (part = strsep(&word, ":")); parts++) {
        double value;
        if (!read_solver_number(part, "time", &value))
            return false;
        *time = round((parts < 3 ? *time * 60 + value : *time + value / 100) * 1e6) / 1e6;
    }
    return true;
}

static bool take_line(struct solver_tree *tree, char *line)
{
    struct vbc_reader *reader = (struct vbc_reader *)tree;
    reader->root_was_freed = false;
    if (!read_clock(next_word(&line), &tree->time))
        return false;
    const char *type = next_word(&line);
    double bound;
    size_t node;
    unsigned colours;
    if (strlen(type) != 1 || !strchr("NPIAUL", *type))
        return fail("'%.60s' is no type of VBC line", type);
    if (*type == 'U' || *type == 'L')
        return read_solver_number(next_word(&line), "bound", &bound) &&
               solver_report(tree, *type == 'U' ? UPPER_BOUND : LOWER_BOUND, NO_NODE, bound);
    if (*type == 'N')
        return make_node(reader, line);
    if (!solver_node(tree, next_word(&line), &node))
        return false;
    if (reader->palette == &scip)
        solver_begin_work(tree, node);
    return *type == 'P' ? read_colour(next_word(&line), &colours) && paint(reader, node, colours)
                        : take_text(tree, node, line);
}

/* SCIP counts a root as solved, but does not paint it so if it is cut off, or leads to a restart.
 * At a limit it cuts the root off to free it, on the last line. A true cutoff is never last. */
static bool end_tree(struct solver_tree *tree)
{
    struct vbc_reader *reader = (struct vbc_reader *)tree;
    struct solver_node *root = tree->ids.count ? &tree->nodes[tree->first_node] : NULL;
    reader->solved = 0;
    if (!root || !root->is_made || reader->palette != &scip)
        return true;
    if (reader->root_was_freed)
        solver_reopen_last_nodes(tree);
    root->is_unfinished = reader->root_was_freed || (!root->is_visited && !root->is_cut_off);
    return root->is_visited || visit(tree, tree->first_node);
}

static bool recognises_vbc(const char *line)
{
    char type[3];
    for (; *line == '#'; line = next_sample_line(line))
        if (starts_with(line, "#TYPE:"))
            return true;
    return sscanf(line, "%*[0-9]:%*[0-9.:]%*[ \t]%2s", type) == 1 && !type[1] &&
           strchr("NPUL", *type);
}

static bool read_vbc(struct source *source, const char *sample,
                     const struct import_settings *settings, struct run_builder *builder)
{
    (void)sample;
    (void)settings;
    struct vbc_reader reader = {0};
    static const struct solver_log log = {take_line, "#TYPE:", end_tree};
    bool ok = solver_tree_read(&reader.tree, source, &log, builder);
    free(reader.early_colours);
    return ok;
}

const struct log_format vbc_format = {.recognises = recognises_vbc, .read = read_vbc};
