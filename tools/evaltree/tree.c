#include "evaltree/tree.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_ROOM = 8, FIRST_CAPACITY = 256 };

static const char names[OP_LEAF][NAME_ROOM] = {
    [OP_MAX] = "max", [OP_OR] = "or",   [OP_MIN] = "min",       [OP_AND] = "and",
    [OP_SUM] = "sum", [OP_MUL] = "mul", [OP_CHANCE] = "chance",
};

const char *operator_name(enum operation op)
{
    return names[op];
}

enum operation find_operator(const char *name, size_t length)
{
    char lower[NAME_ROOM] = "";
    for (size_t i = 0; i < length && i < NAME_ROOM; i++)
        lower[i] = (char)(name[i] | ('a' - 'A'));
    /* No early exit: which name comes next is more than a branch predictor can guess. */
    enum operation found = OP_LEAF;
    for (enum operation op = OP_MAX; op < OP_LEAF; op++)
        found = memcmp(lower, names[op], NAME_ROOM) ? found : op;
    return found;
}

/* Unlike grow_array this leaves the new room untouched, so it takes no memory until used. */
bool tree_grow(struct tree *tree, bool with_chance)
{
    uint32_t capacity = tree->capacity;
    if (tree->count == TREE_MAX_NODES)
        return fail("the tree has more than %d nodes, which is the limit", TREE_MAX_NODES);
    if (tree->count == capacity) {
        capacity = capacity ? 2 * capacity : FIRST_CAPACITY;
        struct node *nodes = realloc(tree->nodes, capacity * sizeof *nodes);
        if (!nodes)
            return fail("out of memory");
        tree->nodes = nodes;
    }
    if (with_chance || tree->probability) {
        double *probability = realloc(tree->probability, capacity * sizeof *probability);
        if (!probability)
            return fail("out of memory");
        tree->probability = probability;
    }
    tree->capacity = capacity;
    return true;
}

void tree_free(struct tree *tree)
{
    free(tree->nodes);
    free(tree->probability);
    *tree = (struct tree){0};
}
