#include "plot/trees/tree_drawing.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>

static const char INK[] = "#111111", SOFT_INK[] = "#4a4a4a", FADED_INK[] = "#767676";
static const struct stroke NO_OUTLINE = {"transparent", 0, "solid"};
const struct stroke LATEST_OUTLINE = {"#000000", 2.8, "solid"};

struct tree_drawing {
    struct canvas *canvas;
    const struct tree_picture *picture;
    const struct iteration_tree *tree;
    const struct tree_panel *panel;
    uint32_t step;
    enum detail detail;
};

const char *look_fill(const struct canvas *canvas, enum look look, enum detail detail)
{
    const struct look_style *style = &LOOK_STYLES[look];
    return canvas->settings->grey ? style->grey : detail == DETAIL_DOTS ? style->dot : style->fill;
}

struct stroke look_outline(const struct canvas *canvas, enum look look, enum detail detail)
{
    const struct look_style *style = &LOOK_STYLES[look];
    const char *colour = style->is_faded ? "#a0a0a0" : "#444444";
    if (detail == DETAIL_DOTS)
        return canvas->settings->grey ? (struct stroke){colour, 0.6, "solid"} : NO_OUTLINE;
    return (struct stroke){colour, 1, style->outline};
}

struct stroke path_stroke(const struct canvas *canvas)
{
    return (struct stroke){canvas->settings->grey ? "#000000" : "#d55e00", 2.6, "solid"};
}

static bool is_on_path(const struct tree_drawing *drawing, size_t index)
{
    return drawing->picture->forest->nodes[index].on_path && drawing->step >= drawing->tree->solved;
}

/* ---- Boards ---- */

static void draw_cell(struct canvas *canvas, const struct node_face *face, unsigned cell,
                      struct spot middle, bool has_moved)
{
    const struct state_board *board = &face->board;
    const char *ink = LOOK_STYLES[face->look].is_faded ? FADED_INK : INK;
    const char *moved = canvas->settings->grey ? "#c4c4c4" : "#ffd27f";
    struct spot size = {face->cell, face->cell};
    unsigned piece = board->cells[cell];
    if (board->kind == BOARD_QUEENS) {
        if (has_moved || (cell / board->columns + cell % board->columns) % 2)
            canvas_shape(canvas, NO_NODE, SHAPE_BOX, middle, size, has_moved ? moved : "#dedede",
                         NO_OUTLINE);
        if (piece)
            canvas_shape(canvas, NO_NODE, SHAPE_ELLIPSE, middle,
                         (struct spot){0.7 * size.x, 0.7 * size.y},
                         has_moved && !canvas->settings->grey ? "#b34700" : ink, NO_OUTLINE);
        return;
    }
    bool is_blank = board->kind == BOARD_TILES && !piece;
    canvas_shape(canvas, NO_NODE, SHAPE_BOX, middle, size,
                 is_blank    ? "#8c8c8c"
                 : has_moved ? moved
                             : "#ffffff",
                 (struct stroke){"#8c8c8c", 0.6, "solid"});
    char text[4];
    if (board->kind == BOARD_TILES)
        snprintf(text, sizeof text, "%u", piece);
    else
        snprintf(text, sizeof text, "%c", piece == CELL_X ? 'X' : 'O');
    struct label label = label_fit(piece ? text : "", SIZE_MAX, 1);
    canvas_text(canvas, &label, middle, ALIGN_CENTRE, SMALL_TEXT, ink);
}

/* The piece that the last move placed is marked. */
static void draw_board(const struct tree_drawing *drawing, size_t index,
                       const struct node_face *face, double x, double top)
{
    const struct forest *forest = drawing->picture->forest;
    const struct state_board *board = &face->board;
    struct state_board before;
    size_t parent = forest->nodes[index].parent;
    if (parent == NO_NODE || !forest_board(forest, drawing->tree, &forest->nodes[parent], &before))
        before = *board;
    struct spot size = {face->cell * board->columns, face->cell * board->rows};
    if (board->kind == BOARD_QUEENS)
        canvas_shape(drawing->canvas, NO_NODE, SHAPE_BOX, (struct spot){x, top + size.y / 2}, size,
                     "#ffffff", (struct stroke){"#8c8c8c", 1, "solid"});
    for (unsigned row = 0, cell = 0; row < board->rows; row++)
        for (unsigned column = 0; column < board->columns; column++, cell++)
            draw_cell(drawing->canvas, face, cell,
                      (struct spot){x - size.x / 2 + (column + 0.5) * face->cell,
                                    top + (row + 0.5) * face->cell},
                      board->cells[cell] && board->cells[cell] != before.cells[cell]);
}

/* ---- Nodes and edges ---- */

struct node_place {
    const struct tree_level *level;
    double x, top;
    struct spot size;
};

static struct node_place place_of(const struct tree_drawing *drawing, size_t index)
{
    const struct drawn_node *placed = &drawing->picture->nodes[index];
    const struct tree_slot *slot = &drawing->panel->layout.slots[placed->slot];
    const struct tree_level *level = &drawing->panel->levels[slot->level];
    return (struct node_place){level, slot->x, level->node_top, {placed->width, placed->height}};
}

/* The usual stroke across an edge that was pruned. */
static void draw_cut(struct canvas *canvas, struct spot from, struct spot to)
{
    const double share = 0.6, reach = 4.5;
    double dx = to.x - from.x, dy = to.y - from.y, length = hypot(dx, dy);
    struct spot at = {from.x + share * dx, from.y + share * dy};
    struct spot across = {reach * dy / length, -reach * dx / length};
    const struct spot ends[] = {{at.x - across.x, at.y - across.y},
                                {at.x + across.x, at.y + across.y}};
    canvas_line(canvas, NO_NODE, NO_NODE, ends, COUNT_OF(ends), (struct stroke){INK, 1.8, "solid"});
}

enum { MOST_BENDS = 2 };

/* Returns how many spots it takes to reach the node, or the label over it. */
static size_t route_edge(const struct tree_drawing *drawing, struct node_place from,
                         struct node_place to, double label_height, struct spot *spots)
{
    if (drawing->picture->is_in_rows && from.top == to.top) {
        double y = to.top + fmin(from.size.y, to.size.y) / 2;
        spots[0] = (struct spot){from.x + from.size.x / 2, y};
        spots[1] = (struct spot){to.x - to.size.x / 2, y};
        return 2;
    }
    double clearance = label_height > 0 ? 1.5 : 0;
    double high = from.level->bottom, low = to.level->top - clearance;
    if (drawing->picture->is_in_rows)
        high = low = (high + low) / 2;
    spots[0] = (struct spot){from.x, from.top + from.size.y};
    spots[1] = (struct spot){from.x, high};
    spots[2] = (struct spot){to.x, low};
    spots[3] = (struct spot){to.x, to.top - label_height - clearance};
    return 4;
}

static void draw_edge(const struct tree_drawing *drawing, size_t index,
                      const struct node_face *face)
{
    const struct forest_node *nodes = drawing->picture->forest->nodes;
    size_t parent = nodes[index].parent;
    struct node_place from = place_of(drawing, parent), to = place_of(drawing, index);
    struct stroke stroke = {"#666666", 1, "solid"};
    if (is_on_path(drawing, index))
        stroke = path_stroke(drawing->canvas);
    else if (drawing->detail == DETAIL_DOTS)
        stroke =
            (struct stroke){LOOK_STYLES[face->look].is_faded ? "#d8d8d8" : "#909090", 0.5, "solid"};
    else if (LOOK_STYLES[face->look].is_faded)
        stroke = (struct stroke){
            "#a0a0a0", 1, face->look == LOOK_SKIPPED ? "solid" : LOOK_STYLES[face->look].outline};

    if (drawing->detail == DETAIL_DOTS) {
        const struct spot ends[] = {{from.x, from.top + from.size.y / 2},
                                    {to.x, to.top + to.size.y / 2}};
        canvas_line(drawing->canvas, parent, index, ends, COUNT_OF(ends), stroke);
        return;
    }
    double label_height = (double)(face->move.rows * SMALL_ROW);
    struct spot spots[MOST_BENDS + 2];
    size_t count = route_edge(drawing, from, to, label_height, spots);
    canvas_line(drawing->canvas, parent, index, spots, count, stroke);
    if (face->look == LOOK_SKIPPED && nodes[parent].fate == FATE_VISITED)
        draw_cut(drawing->canvas, spots[count / 2 - 1], spots[count / 2]);
    canvas_text(drawing->canvas, &face->move, (struct spot){to.x, to.top - label_height / 2 - 0.5},
                ALIGN_CENTRE, SMALL_TEXT,
                is_on_path(drawing, index)         ? stroke.colour
                : LOOK_STYLES[face->look].is_faded ? FADED_INK
                                                   : SOFT_INK);
}

static void draw_contents(const struct tree_drawing *drawing, size_t index,
                          const struct node_face *face, struct node_place place)
{
    bool is_faded = LOOK_STYLES[face->look].is_faded;
    double tag = (double)(face->tag.rows * SMALL_ROW), body = (double)(face->body.rows * BODY_ROW);
    double board = face->cell > 0 ? face->cell * face->board.rows + FACE_PADDING : 0;
    double y = place.top + (place.size.y - tag - board - body) / 2;
    /* A triangle has room only toward its base. */
    y += (face->shape == SHAPE_UP ? 1 : face->shape == SHAPE_DOWN ? -1 : 0) * 0.24 * place.size.y;
    canvas_text(drawing->canvas, &face->tag, (struct spot){place.x, y + tag / 2}, ALIGN_CENTRE,
                SMALL_TEXT, is_faded ? FADED_INK : SOFT_INK);
    if (face->cell > 0)
        draw_board(drawing, index, face, place.x, y + tag + FACE_PADDING / 2.0);
    canvas_text(drawing->canvas, &face->body, (struct spot){place.x, y + tag + board + body / 2},
                ALIGN_CENTRE, BODY_TEXT, is_faded ? FADED_INK : INK);
    double beside = fmax(place.size.y, (double)(face->beside.rows * SMALL_ROW));
    canvas_text(drawing->canvas, &face->beside,
                (struct spot){place.x + place.size.x / 2 + BESIDE_GAP, place.top + beside / 2},
                ALIGN_LEFT, SMALL_TEXT, INK);
}

/* Dots shrink on a crowded level. */
static double dot_side(const struct tree_drawing *drawing, const struct tree_level *level,
                       const struct node_face *face)
{
    const double least = 2.5, spacing = drawing->picture->widest / (double)level->count;
    return face->look == LOOK_GOAL ? 1.5 * face->width
                                   : fmin(face->width, fmax(0.5 * spacing, least));
}

static void draw_node(const struct tree_drawing *drawing, size_t index,
                      const struct node_face *face)
{
    const struct forest_node *node = &drawing->picture->forest->nodes[index];
    struct node_place place = place_of(drawing, index);
    struct spot middle = {place.x, place.top + place.size.y / 2};
    struct stroke outline = look_outline(drawing->canvas, face->look, drawing->detail);
    if (drawing->detail == DETAIL_DOTS)
        place.size.x = place.size.y = dot_side(drawing, place.level, face);
    else if (is_on_path(drawing, index))
        outline = (struct stroke){path_stroke(drawing->canvas).colour, 2, "solid"};
    if (node->fate == FATE_VISITED && node->settled == drawing->step)
        outline = LATEST_OUTLINE;
    canvas_shape(drawing->canvas, index, face->shape, middle, place.size,
                 look_fill(drawing->canvas, face->look, drawing->detail), outline);
    draw_contents(drawing, index, face, place);
}

bool draw_tree(struct canvas *canvas, const struct tree_picture *picture,
               const struct iteration_tree *tree, uint32_t step)
{
    const struct face_style *style = &picture->request.style;
    struct tree_drawing drawing = {canvas, picture,      tree, panel_of_tree(picture, tree),
                                   step,   style->detail};
    for (size_t i = tree->first; i < tree->first + tree->count; i++) {
        const struct forest_node *node = &picture->forest->nodes[i];
        struct node_face face;
        if (picture->nodes[i].slot == NO_SLOT || node->born > step)
            continue;
        if (!find_face(picture->forest, tree, i, step, style, &face))
            return false;
        draw_node(&drawing, i, &face);
        if (node->parent != NO_NODE)
            draw_edge(&drawing, i, &face);
    }
    return true;
}
