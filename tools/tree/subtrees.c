#include "tree/subtrees.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static void clear(struct subtrees *tree)
{
    for (size_t i = 0; i < tree->count; i++)
        free(tree->nodes[i].name);
    tree->count = tree->visits = 0;
}

void subtrees_free(struct subtrees *tree)
{
    clear(tree);
    free(tree->nodes);
    free(tree->sums);
    free(tree->moved);
    *tree = (struct subtrees){0};
}

bool subtrees_reserve(struct subtrees *tree, size_t more)
{
    size_t needed = tree->count + more;
    if (needed > INT32_MAX)
        return fail("more than %d subtrees are wanted; raise --min-share", INT32_MAX);
    if (!RESERVE_UNCLEARED(tree->nodes, tree->capacity, needed) ||
        !RESERVE_UNCLEARED(tree->sums, tree->sum_capacity, needed * tree->sum_count + 1))
        return false;
    for (size_t i = 0; i < more * tree->sum_count; i++)
        sums_of(tree, tree->count)[i] = EMPTY_SUM;
    return true;
}

bool subtrees_begin(struct subtrees *tree, unsigned columns, struct subtree_limits limits,
                    size_t sum_count)
{
    clear(tree);
    tree->limits = limits;
    tree->naming = columns & TSB_ACTION ? (unsigned)TSB_ACTION : columns & TSB_STATE;
    tree->sum_count = sum_count;
    if (!subtrees_reserve(tree, 1))
        return false;
    tree->nodes[tree->count++] = (struct subtree){0};
    return true;
}

void subtrees_empty(struct subtrees *tree)
{
    clear(tree);
    tree->nodes[tree->count++] = (struct subtree){0};
}

bool subtrees_add(struct subtrees *tree, const struct weighted_batch *visits, size_t row,
                  uint32_t parent, uint32_t number)
{
    const tsb_batch *batch = visits->batch;
    struct subtree node = {.visit = batch->visit[row],
                           .iteration = visits->iteration,
                           .step = TSB_NO_ACTION,
                           .parent = parent,
                           .depth = batch->depth[row]};
    if (tree->naming == TSB_ACTION)
        node.step = batch->action[row];
    else if (!tree->naming && parent != TOP)
        node.step = number;
    else if (tree->naming && (parent != TOP || node.depth) && *batch->state[row] &&
             !(node.name = copy_text(batch->state[row])))
        return false;
    tree->nodes[tree->count++] = node;
    return true;
}

/* ---- Adding up ---- */

static void add_sums_to_parent(struct subtrees *tree, size_t node)
{
    for (size_t sum = 0; sum < tree->sum_count; sum++)
        sums_of(tree, tree->nodes[node].parent)[sum] += sums_of(tree, node)[sum];
}

bool subtrees_prune(struct subtrees *tree)
{
    if (!RESERVE_UNCLEARED(tree->moved, tree->moved_capacity, tree->count))
        return false;
    /* A node that is still unmarked has lost all its children, so `own` is its whole size. */
    struct subtree *nodes = tree->nodes;
    for (size_t i = tree->count; --i > TOP;) {
        struct subtree *node = &nodes[i];
        if (node->marked || is_wanted(tree->limits, node->depth, node->own, tree->visits)) {
            node->marked = nodes[node->parent].marked = true;
        } else {
            nodes[node->parent].own += node->own;
            add_sums_to_parent(tree, i);
            free(node->name);
        }
    }
    uint32_t count = 1;
    tree->moved[TOP] = TOP;
    for (size_t i = 1; i < tree->count; i++) {
        if (!nodes[i].marked)
            continue;
        nodes[count] = nodes[i];
        nodes[count].parent = tree->moved[nodes[i].parent];
        nodes[count].marked = false;
        memmove(sums_of(tree, count), sums_of(tree, i), tree->sum_count * sizeof(double));
        tree->moved[i] = count++;
    }
    tree->count = count;
    return true;
}

void subtrees_add_up(struct subtrees *tree)
{
    for (size_t i = 0; i < tree->count; i++)
        tree->nodes[i].visits = tree->nodes[i].own;
    for (size_t i = tree->count; --i > TOP;)
        tree->nodes[tree->nodes[i].parent].visits += tree->nodes[i].visits;
}

bool subtrees_finish(struct subtrees *tree)
{
    for (size_t i = 0; i < tree->count; i++)
        tree->nodes[i].marked = false;
    if (!subtrees_prune(tree))
        return false;
    subtrees_add_up(tree);
    for (size_t i = tree->count; --i > TOP;)
        add_sums_to_parent(tree, i);
    return true;
}

/* ---- Order ---- */

struct sibling {
    uint64_t visits;
    uint32_t parent, node;
};

static int compare_siblings(const void *first, const void *second)
{
    const struct sibling *a = first, *b = second;
    if (a->parent != b->parent)
        return a->parent < b->parent ? -1 : 1;
    if (a->parent != TOP && a->visits != b->visits)
        return a->visits > b->visits ? -1 : 1;
    return (a->node > b->node) - (a->node < b->node);
}

uint32_t *subtrees_order(const struct subtrees *tree)
{
    const size_t count = tree->count - 1;
    struct sibling *siblings = allocate(count, sizeof *siblings);
    /* The rows that a node's descendants take; once it is placed, the row of its next child. */
    uint32_t *rows = allocate(tree->count, sizeof *rows);
    uint32_t *order = siblings && rows ? allocate(count, sizeof *order) : NULL;
    if (order) {
        for (uint32_t i = (uint32_t)count; i > TOP; i--) {
            siblings[i - 1] = (struct sibling){tree->nodes[i].visits, tree->nodes[i].parent, i};
            rows[tree->nodes[i].parent] += rows[i] + 1;
        }
        qsort(siblings, count, sizeof *siblings, compare_siblings);
        rows[TOP] = 0;
        for (const struct sibling *at = siblings; at < siblings + count; at++) {
            uint32_t row = rows[at->parent];
            order[row] = at->node;
            rows[at->parent] += rows[at->node] + 1;
            rows[at->node] = row + 1;
        }
    }
    free(siblings);
    free(rows);
    return order;
}

/* ---- Paths ---- */

const char *step_name(const struct subtrees *tree, const struct subtree *node, const tsb_run *run,
                      char room[STEP_ROOM])
{
    if (node->name)
        return node->name;
    if (node->step == TSB_NO_ACTION)
        return node->parent == TOP && node->depth == 0 ? "" : "?";
    if (tree->naming == TSB_ACTION && node->step < run->actions.count)
        return *run->actions.items[node->step] ? run->actions.items[node->step] : "?";
    *put_unsigned(room, node->step) = '\0';
    return room;
}

void append_step(struct buffer *text, const char *name)
{
    while (*name) {
        char shown[ESCAPE_ROOM + 1], *end;
        if (*name == ';')
            end = stpcpy(shown, "\\x3b"), name++;
        else if (*name == '\\')
            end = put_escape(shown, *name++);
        else
            end = put_visible(shown, &name);
        buffer_append(text, shown, (size_t)(end - shown));
    }
}

static void reverse_from(struct buffer *text, size_t first)
{
    for (size_t end = text->size; first + 1 < end; first++, end--) {
        char byte = text->bytes[first];
        text->bytes[first] = text->bytes[end - 1];
        text->bytes[end - 1] = byte;
    }
}

/* The walk is upward, so the text is written backward, and turned round at the end. */
const char *subtrees_path(const struct subtrees *tree, uint32_t node, const tsb_run *run,
                          struct buffer *text)
{
    text->size = 0;
    for (; node != TOP; node = tree->nodes[node].parent) {
        const struct subtree *at = &tree->nodes[node];
        char room[STEP_ROOM];
        const char *name = step_name(tree, at, run, room);
        if (text->size && *name)
            buffer_append_char(text, ';');
        size_t start = text->size;
        append_step(text, name);
        reverse_from(text, start);
        if (at->parent == TOP && at->depth)
            buffer_append_text(text, ";?");
    }
    reverse_from(text, 0);
    const char *path = buffer_text(text);
    return text->failed ? NULL : path;
}
