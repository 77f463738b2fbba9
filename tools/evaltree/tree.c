#include "evaltree/tree.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_ROOM = 8 };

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

/* Room that is left uncleared takes no memory until it is used. */
bool tree_grow(struct tree *tree, bool with_chance)
{
    size_t needed = tree->count + 1;
    if (needed > TREE_MAX_NODES)
        return fail("the tree has more than %d nodes, which is the limit", TREE_MAX_NODES);
    if (!grow_array_uncleared(&tree->nodes, &tree->capacity, needed, sizeof *tree->nodes))
        return false;
    return !(with_chance || tree->probability) ||
           grow_array_uncleared(&tree->probability, &tree->probability_capacity, tree->capacity,
                                sizeof *tree->probability);
}

void tree_free(struct tree *tree)
{
    free(tree->nodes);
    free(tree->probability);
    *tree = (struct tree){0};
}
