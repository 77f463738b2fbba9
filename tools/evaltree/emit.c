#include "evaltree/emit.h"

#include "base/memory.h"

#include <stdlib.h>

static const char *real_text(double real, char room[NUMBER_ROOM + 1])
{
    *put_real(room, real) = '\0';
    return room;
}

const char *node_text(const struct game_node *node, char room[NUMBER_ROOM + 1])
{
    return node->op == OP_LEAF ? real_text(node->value, room) : operator_name(node->op);
}

/* Besides what was visited, an operator needs one child, and a chance node needs them all.
 * Those stay whole, since nothing was learnt of their parts. */
static bool is_kept(const struct game_tree *tree, const struct node_value *found_values,
                    uint32_t parent, uint32_t child)
{
    return found_values[child].visited || !found_values[parent].visited ||
           tree->nodes[parent].first == child || tree->nodes[parent].op == OP_CHANCE;
}

static void introduce_child(const struct game_tree *tree, uint32_t parent, uint32_t child,
                            struct buffer *text)
{
    char room[NUMBER_ROOM + 1];
    buffer_append_text(text, tree->nodes[parent].first == child ? "(" : ", ");
    if (tree->nodes[parent].op == OP_CHANCE) {
        buffer_append_text(text, real_text(tree->probability[child], room));
        buffer_append_text(text, ": ");
    }
}

bool emit_tree(const struct game_tree *tree, const struct node_value *found_values,
               struct buffer *text)
{
    uint32_t *path = allocate(tree->depth + 1, sizeof *path);
    if (!path)
        return false;
    struct walk walk = {0};
    do {
        char room[NUMBER_ROOM + 1];
        const struct game_node *node = &tree->nodes[walk.node];
        if (walk.leaving) {
            if (node->op != OP_LEAF)
                buffer_append_char(text, ')');
        } else if (walk.depth && !is_kept(tree, found_values, path[walk.depth - 1], walk.node)) {
            walk.leaving = true;
        } else {
            if (walk.depth)
                introduce_child(tree, path[walk.depth - 1], walk.node, text);
            buffer_append_text(text, node_text(node, room));
            path[walk.depth] = walk.node;
        }
    } while (walk_on(&walk, tree));
    free(path);
    buffer_append_char(text, '\n');
    return !text->failed;
}
