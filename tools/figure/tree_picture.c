#include "figure/tree_picture.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { NODE_GAP = 5, DOT_GAP = 2, LEAST_DROP = 18, MOST_DROP = 120 };
enum { ROW_GAP = 16, LEAST_CHAIN = 4 };
enum { USUAL_DOT_DROP = 40 };

/* How steep the flattest edge of a level should be, and how high a wide tree of dots. */
static const double LEAST_SLOPE = 0.2, LEAST_ASPECT = 0.4;

/* A small tree of dots is spread out, but only so far. */
static const double LEAST_CROWDING = 0.5;

static bool is_shown(const struct tree_picture *picture, const struct forest_node *node)
{
    enum unvisited_shown shown = picture->request.unvisited;
    return !is_only_generated(node) || shown == SHOW_ALL ||
           (shown == SHOW_QUEUED && node->fate != FATE_REJECTED && node->fate != FATE_REDUNDANT);
}

static bool give_slots(struct tree_picture *picture, const struct iteration_tree *tree)
{
    const struct forest_node *nodes = picture->forest->nodes;
    struct drawn_node *placed = picture->nodes;
    struct slot_layout *layout = &panel_of_tree(picture, tree)->layout;
    size_t last_root = NO_SLOT;
    for (size_t i = tree->first; i < tree->first + tree->count; i++) {
        if (!is_shown(picture, &nodes[i])) {
            picture->left_out++;
            continue;
        }
        if (nodes[i].parent == NO_NODE) {
            if (!slot_layout_child(layout, NO_SLOT, last_root, &placed[i].slot))
                return false;
            last_root = placed[i].slot;
        }
        size_t previous = NO_SLOT;
        for (size_t at = nodes[i].first_child; at != NO_NODE; at = nodes[at].next_sibling) {
            if (!is_shown(picture, &nodes[at]))
                continue;
            if (!slot_layout_child(layout, placed[i].slot, previous, &placed[at].slot))
                return false;
            previous = placed[at].slot;
        }
    }
    return true;
}

/* Until stack_levels, a level's node_top and bottom are the heights of its labels and its nodes. */
static bool make_room(struct tree_picture *picture, const struct iteration_tree *tree, size_t index,
                      uint32_t step)
{
    const struct face_style *style = &picture->request.style;
    struct node_face face;
    if (!find_face(picture->forest, tree, index, step, style, &face))
        return false;
    struct drawn_node *placed = &picture->nodes[index];
    struct tree_panel *panel = panel_of_tree(picture, tree);
    struct tree_slot *slot = &panel->layout.slots[placed->slot];
    struct tree_level *level = &panel->levels[slot->level];
    placed->width = fmax(placed->width, face.width);
    placed->height = fmax(placed->height, face.height);
    double half = fmax(placed->width, label_width(&face.move, SMALL_TEXT, style->has_own_font)) / 2;
    double beside = label_width(&face.beside, SMALL_TEXT, style->has_own_font);
    slot->left = fmax(slot->left, half);
    slot->right = fmax(slot->right, half);
    if (face.beside.rows)
        slot->right = fmax(slot->right, placed->width / 2 + BESIDE_GAP + beside + 2 * NODE_GAP);
    level->node_top = fmax(level->node_top, (double)(face.move.rows * SMALL_ROW));
    level->bottom =
        fmax(level->bottom, fmax(placed->height, (double)(face.beside.rows * SMALL_ROW)));
    return true;
}

/* A node's text may be longest when it is born, at the end, or as one of its children returns. */
static bool measure_tree(struct tree_picture *picture, const struct iteration_tree *tree)
{
    for (size_t i = tree->first; i < tree->first + tree->count; i++) {
        const struct forest_node *node = &picture->forest->nodes[i];
        if (picture->nodes[i].slot == NO_SLOT)
            continue;
        if (!make_room(picture, tree, i, AT_THE_END))
            return false;
        if (!picture->request.shares_panel)
            continue;
        if (!make_room(picture, tree, i, node->born) ||
            (tree->kind != TREE_SEARCH && node->parent != NO_NODE && node->left &&
             !make_room(picture, tree, node->parent, node->left)))
            return false;
    }
    return true;
}

static double dot_drop(const struct slot_layout *layout, double room)
{
    double drops = fmax(1, (double)layout->levels - 1);
    return fmin(fmax(USUAL_DOT_DROP, LEAST_ASPECT * layout->width / drops), room / drops);
}

static void stack_levels(struct tree_panel *panel, bool is_dots, double room)
{
    const struct tree_slot *slots = panel->layout.slots;
    for (size_t i = 1; i < panel->layout.count; i++) {
        double *drop = &panel->levels[slots[i].level].top;
        panel->levels[slots[i].level].count++;
        if (slots[i].level)
            *drop =
                fmax(*drop, LEAST_DROP + LEAST_SLOPE * fabs(slots[i].x - slots[slots[i].parent].x));
    }
    for (size_t i = 0; i < panel->layout.levels; i++) {
        struct tree_level *level = &panel->levels[i];
        double drop = is_dots && i ? dot_drop(&panel->layout, room) - level->bottom
                                   : fmin(level->top, MOST_DROP);
        level->top = panel->height + drop;
        level->node_top += level->top;
        panel->height = level->bottom += level->node_top;
    }
}

static void crowd_dots(struct tree_picture *picture)
{
    double crowding = fmax(picture->panel_count > 1 ? 1 : LEAST_CROWDING,
                           picture->widest / picture->request.room);
    picture->widest /= crowding;
    for (size_t i = 0; i < picture->panel_count; i++) {
        struct slot_layout *layout = &picture->panels[i].layout;
        layout->width /= crowding;
        for (size_t slot = 1; slot < layout->count; slot++)
            layout->slots[slot].x /= crowding;
    }
}

static bool has_only_chains(const struct tree_picture *picture)
{
    size_t longest = 0;
    for (size_t i = 0; i < picture->panel_count; i++) {
        const struct slot_layout *layout = &picture->panels[i].layout;
        if (layout->count > layout->levels + 1)
            return false;
        longest = layout->levels > longest ? layout->levels : longest;
    }
    return longest >= LEAST_CHAIN && !picture->forest->games;
}

/* In a chain, slot n is on level n - 1. Every node gets the room of the largest. */
static void fill_rows(struct tree_panel *panel, double room)
{
    struct slot_layout *layout = &panel->layout;
    double width = 0, label = 0, height = 0;
    for (size_t i = 0; i < layout->levels; i++) {
        width = fmax(width, 2 * layout->slots[i + 1].left);
        label = fmax(label, panel->levels[i].node_top);
        height = fmax(height, panel->levels[i].bottom);
    }
    size_t columns = (size_t)fmax(1, (room + ROW_GAP) / (width + ROW_GAP));
    for (size_t i = 0; i < layout->levels; i++) {
        size_t row = i / columns;
        double top = (double)row * (label + height + ROW_GAP);
        layout->slots[i + 1].x = width / 2 + (double)(i % columns) * (width + ROW_GAP);
        layout->width = fmax(layout->width, layout->slots[i + 1].x + width / 2);
        panel->levels[i] = (struct tree_level){top, top + label, top + label + height, 1};
        panel->height = panel->levels[i].bottom;
    }
}

static bool place_nodes(struct tree_picture *picture)
{
    struct tree_panel *panels = picture->panels;
    bool is_dots = picture->request.style.detail == DETAIL_DOTS;
    picture->is_in_rows = !is_dots && has_only_chains(picture);
    for (size_t i = 0; i < picture->panel_count; i++) {
        if (picture->is_in_rows)
            fill_rows(&panels[i], picture->request.room);
        else if (!slot_layout_solve(&panels[i].layout, is_dots ? DOT_GAP : NODE_GAP))
            return false;
        picture->widest = fmax(picture->widest, panels[i].layout.width);
    }
    if (is_dots)
        crowd_dots(picture);
    for (size_t i = 0; !picture->is_in_rows && i < picture->panel_count; i++)
        stack_levels(&panels[i], is_dots, picture->request.room);
    return true;
}

bool tree_picture_make(struct tree_picture *picture, const struct forest *forest,
                       struct picture_request request)
{
    size_t count = request.shares_panel ? 1 : forest->tree_count;
    *picture = (struct tree_picture){forest, .request = request};
    if (!(picture->nodes = allocate(forest->node_count, sizeof *picture->nodes)) ||
        !(picture->panels = allocate(count, sizeof *picture->panels)))
        return false;
    picture->panel_count = count;
    struct tree_panel *panels = picture->panels;
    FOR_EACH_TREE (tree, forest)
        if (!give_slots(picture, tree))
            return false;
    for (size_t i = 0; i < count; i++)
        if (!(panels[i].levels = allocate(panels[i].layout.levels, sizeof *panels[i].levels)))
            return false;
    FOR_EACH_TREE (tree, forest)
        if (!measure_tree(picture, tree))
            return false;
    return place_nodes(picture);
}

void tree_picture_free(struct tree_picture *picture)
{
    for (size_t i = 0; i < picture->panel_count; i++) {
        slot_layout_free(&picture->panels[i].layout);
        free(picture->panels[i].levels);
    }
    free(picture->panels);
    free(picture->nodes);
    *picture = (struct tree_picture){0};
}
