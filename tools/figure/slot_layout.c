#include "figure/slot_layout.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum side { LEFT, RIGHT };

/* How far a subtree reaches to each side of its root, level by level. */
struct outline {
    double (*reach)[2];
    size_t levels;
};

struct packing {
    struct tree_slot *slots;
    struct outline *outlines; /* by slot, until its parent takes it in */
    size_t *children;         /* of the slot in hand */
    double *edge;             /* by level: how far the children that are placed reach */
    double gap;
};

bool slot_layout_child(struct slot_layout *layout, size_t parent, size_t previous, size_t *slot)
{
    layout->count += !layout->count;
    if (!RESERVE(layout->slots, layout->capacity, layout->count + 1))
        return false;
    struct tree_slot *slots = layout->slots;
    size_t *link = previous ? &slots[previous].next_sibling : &slots[parent].first_child;
    if (*link == NO_SLOT) {
        size_t level = parent ? slots[parent].level + 1 : 0;
        slots[ *link = layout->count++] = (struct tree_slot){parent, .level = level};
        layout->levels = level < layout->levels ? layout->levels : level + 1;
    }
    *slot = *link;
    return true;
}

/* Pushes the children together toward one side, and adds half of each one's place to its x. */
static void pack(struct packing *packing, size_t count, enum side toward)
{
    size_t levels = 0;
    for (size_t i = 0; i < count; i++) {
        size_t child = packing->children[toward == LEFT ? i : count - 1 - i];
        const struct outline *outline = &packing->outlines[child];
        double place = 0;
        for (size_t level = 0; level < levels && level < outline->levels; level++)
            place =
                fmax(place, packing->edge[level] + packing->gap + outline->reach[level][toward]);
        for (size_t level = 0; level < outline->levels; level++)
            packing->edge[level] = place + outline->reach[level][!toward];
        levels = levels < outline->levels ? outline->levels : levels;
        packing->slots[child].x += (toward == LEFT ? place : -place) / 2;
    }
}

/* Sets each child's x from its parent's, and replaces their outlines by the parent's. */
static bool join_children(struct packing *packing, size_t parent)
{
    struct tree_slot *slots = packing->slots;
    struct outline *whole = &packing->outlines[parent];
    size_t count = 0;
    whole->levels = 1;
    for (size_t child = slots[parent].first_child; child; child = slots[child].next_sibling) {
        packing->children[count++] = child;
        slots[child].x = 0;
        if (packing->outlines[child].levels >= whole->levels)
            whole->levels = packing->outlines[child].levels + 1;
    }
    if (!(whole->reach = allocate(whole->levels, sizeof *whole->reach)))
        return false;
    whole->reach[0][LEFT] = slots[parent].left;
    whole->reach[0][RIGHT] = slots[parent].right;
    pack(packing, count, LEFT);
    pack(packing, count, RIGHT);
    double middle =
        count ? (slots[packing->children[0]].x + slots[packing->children[count - 1]].x) / 2 : 0;
    for (size_t i = 0, reached = 0; i < count; i++) {
        struct outline *part = &packing->outlines[packing->children[i]];
        double x = slots[packing->children[i]].x -= middle;
        for (size_t level = 0; level < part->levels; level++)
            whole->reach[level + 1][RIGHT] = part->reach[level][RIGHT] + x;
        for (; reached < part->levels; reached++)
            whole->reach[reached + 1][LEFT] = part->reach[reached][LEFT] - x;
        free(part->reach);
        part->reach = NULL;
    }
    return true;
}

bool slot_layout_solve(struct slot_layout *layout, double gap)
{
    struct tree_slot *slots = layout->slots;
    struct packing packing = {slots, allocate(layout->count, sizeof *packing.outlines),
                              allocate(layout->count, sizeof *packing.children),
                              allocate(layout->levels, sizeof *packing.edge), gap};
    bool done = packing.outlines && packing.children && packing.edge;
    for (size_t slot = layout->count; done && slot-- > 0;)
        done = join_children(&packing, slot);
    double least = HUGE_VAL, most = -HUGE_VAL;
    for (size_t slot = 1; slot < layout->count; slot++) {
        slots[slot].x += slots[slots[slot].parent].x;
        least = fmin(least, slots[slot].x - slots[slot].left);
        most = fmax(most, slots[slot].x + slots[slot].right);
    }
    for (size_t slot = 1; slot < layout->count; slot++)
        slots[slot].x -= least;
    layout->width = fmax(most - least, 0);
    for (size_t slot = 0; packing.outlines && slot < layout->count; slot++)
        free(packing.outlines[slot].reach);
    free(packing.outlines);
    free(packing.children);
    free(packing.edge);
    return done;
}

void slot_layout_free(struct slot_layout *layout)
{
    free(layout->slots);
    *layout = (struct slot_layout){0};
}
