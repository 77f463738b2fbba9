#include "figure/node_face.h"

#include "figure/game_values.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { LEAST_SIDE = 19, DOT_SIDE = 6, UNVISITED_SIDE = 9 };
enum { TRIANGLE_WIDTH = 42, WIDE_TRIANGLE_WIDTH = 54, TRIANGLE_HEIGHT = 33, VALUE_COLUMNS = 3 };
enum { EMPTY_TRIANGLE_WIDTH = 24, EMPTY_TRIANGLE_HEIGHT = 20 };

struct face_maker {
    const struct forest *forest;
    const struct iteration_tree *tree;
    const struct forest_node *node;
    size_t index;
    uint32_t step;
    const struct face_style *style;
    bool is_brief;
    struct buffer text; /* of the label in hand */
};

struct face_style face_style_of(const struct forest *forest, enum detail detail, bool has_own_font)
{
    struct face_style style = {detail, .has_own_font = has_own_font};
    struct buffer value = {0};
    FOR_EACH_TREE (tree, forest)
        for (size_t i = tree->first; i < tree->first + tree->count; i++) {
            style.shows_costs |= fabs(move_cost(forest, tree, &forest->nodes[i]) - 1) > 1e-9;
            if (tree->kind == TREE_SEARCH)
                continue;
            value.size = 0;
            append_value(&value, &forest->games[i], true);
            size_t columns = label_fit(buffer_text(&value), SIZE_MAX, 1).columns;
            if (forest->nodes[i].first_child != NO_NODE && columns > style.value_columns)
                style.value_columns = columns;
        }
    buffer_free(&value);
    return style;
}

static struct label take_label(struct face_maker *maker, size_t columns, size_t rows)
{
    struct label label = label_fit(buffer_text(&maker->text), columns, rows);
    maker->text.size = 0;
    return label;
}

/* What is appended next is set apart from whatever came before. */
static struct buffer *next_part(struct face_maker *maker, const char *separator)
{
    buffer_append_text(&maker->text, maker->text.size ? separator : "");
    return &maker->text;
}

static void add_state(struct face_maker *maker)
{
    const char *state = forest_text(maker->forest, maker->node->state);
    struct label label = maker->is_brief ? label_fit(state, 10, 3) : label_fit(state, 24, 8);
    if (label.rows)
        buffer_append_text(next_part(maker, "\n"), label.text);
}

static void find_move(struct face_maker *maker, struct node_face *face)
{
    const struct forest_node *node = maker->node;
    if (node->parent == NO_NODE)
        return;
    if (node->action_name == NO_TEXT || node->action_name != node->state)
        append_move(&maker->text, maker->forest, maker->tree, maker->index);
    struct label name = take_label(maker, maker->is_brief ? 10 : 20, maker->is_brief ? 1 : 2);
    buffer_append_text(&maker->text, name.text);
    double cost = move_cost(maker->forest, maker->tree, node);
    if (maker->style->shows_costs && !isnan(cost))
        append_number(next_part(maker, ": "), cost);
    face->move = take_label(maker, SIZE_MAX, 2);
}

/* ---- Searches ---- */

static void find_tag(struct face_maker *maker, struct node_face *face)
{
    bool is_visited = fate_at(maker->node, maker->step) == FATE_VISITED;
    bool improves = shows_improvement(maker->forest, maker->tree, maker->index, maker->step);
    bool names_look =
        is_visited ? face->look != LOOK_EXPANDED && !maker->is_brief && face->cell == 0 : !improves;
    if (is_visited)
        buffer_printf(&maker->text, "#%" PRIu64, maker->node->visit);
    if (names_look)
        buffer_append_text(next_part(maker, " "), LOOK_STYLES[face->look].word);
    if (improves)
        buffer_append_text(next_part(maker, names_look ? ", " : " "), "improved");
    face->tag = take_label(maker, SIZE_MAX, 1);
}

static void fill_search_face(struct face_maker *maker, struct node_face *face)
{
    find_tag(maker, face);
    if (face->cell == 0)
        add_state(maker);
    append_costs(next_part(maker, "\n"), maker->tree, maker->node, maker->step, maker->is_brief);
    face->body = take_label(maker, SIZE_MAX, SIZE_MAX);
}

/* ---- Games ---- */

static void add_value(struct face_maker *maker, const char *separator)
{
    struct game_facts game = game_facts_at(maker->forest, maker->index, maker->step);
    if (isnan(game.least) && isnan(game.most))
        return;
    /* Under a state, a bare number could pass for part of it. */
    bool is_under_text = maker->text.size && *separator == '\n';
    buffer_append_text(next_part(maker, separator),
                       is_under_text && game.least == game.most ? "= " : "");
    append_value(&maker->text, &game, true);
}

static void add_window(struct face_maker *maker)
{
    if (!maker->is_brief && shows_window(maker->forest, maker->tree, maker->index))
        append_window(next_part(maker, "\n"), &maker->forest->games[maker->index], "\n");
}

static void fill_triangle(struct face_maker *maker, struct node_face *face, enum player player)
{
    bool holds_value = maker->style->value_columns <= VALUE_COLUMNS;
    face->shape = player == PLAYER_MAX ? SHAPE_UP : SHAPE_DOWN;
    face->width = !holds_value                                  ? EMPTY_TRIANGLE_WIDTH
                  : maker->style->value_columns < VALUE_COLUMNS ? TRIANGLE_WIDTH
                                                                : WIDE_TRIANGLE_WIDTH;
    face->height = holds_value ? TRIANGLE_HEIGHT : EMPTY_TRIANGLE_HEIGHT;
    add_value(maker, "");
    if (holds_value)
        face->body = take_label(maker, SIZE_MAX, 1);
    add_window(maker);
    if (maker->tree->kind == TREE_ENGINE && !maker->is_brief)
        add_state(maker);
    face->beside = take_label(maker, SIZE_MAX, SIZE_MAX);
}

/* In an evaluation, a node's state is its operator or, at a leaf, its value. */
static void fill_game_face(struct face_maker *maker, struct node_face *face)
{
    const struct forest_node *node = maker->node;
    const char *state = forest_text(maker->forest, node->state);
    bool is_expression = maker->tree->kind == TREE_EXPRESSION;
    bool is_inner = is_expression ? *state >= 'a' && *state <= 'z' : node->first_child != NO_NODE;
    enum player player = is_inner ? maker->forest->games[maker->index].player : PLAYER_NONE;
    if (player != PLAYER_NONE && face->cell == 0) {
        fill_triangle(maker, face, player);
        return;
    }
    bool is_chance = is_expression && strcmp(state, "chance") == 0;
    face->shape = is_chance ? SHAPE_ELLIPSE : is_inner ? SHAPE_ROUNDED : SHAPE_BOX;
    if (player != PLAYER_NONE)
        buffer_append_text(&maker->text, player == PLAYER_MAX ? "△" : "▽");
    else if (is_expression ? !is_chance : face->cell == 0 && !maker->is_brief)
        add_state(maker);
    if (is_inner || !is_expression)
        add_value(maker, player != PLAYER_NONE ? " " : "\n");
    if (face->cell > 0)
        add_window(maker);
    face->body = take_label(maker, SIZE_MAX, SIZE_MAX);
    if (face->cell == 0)
        add_window(maker);
    face->beside = take_label(maker, SIZE_MAX, SIZE_MAX);
}

/* ---- Sizes ---- */

static double cell_side(const struct state_board *board)
{
    if (board->kind == BOARD_QUEENS)
        return fmax(4, fmin(12, floor(72.0 / board->columns)));
    return board->rows * board->columns > 10 ? 17 : 14;
}

static void measure(struct node_face *face, const struct face_style *style)
{
    bool has_own_font = style->has_own_font;
    if (face->shape == SHAPE_UP || face->shape == SHAPE_DOWN)
        return;
    double width = fmax(label_width(&face->tag, SMALL_TEXT, has_own_font),
                        label_width(&face->body, BODY_TEXT, has_own_font));
    double height = (double)(face->tag.rows * SMALL_ROW + face->body.rows * BODY_ROW);
    if (style->detail == DETAIL_FULL && face->tag.rows)
        width += 2 * FACE_PADDING;
    if (face->cell > 0) {
        width = fmax(width, face->cell * face->board.columns);
        height += face->cell * face->board.rows + FACE_PADDING;
        height += face->tag.rows ? 0 : 2 * FACE_PADDING; /* to clear round corners */
    }
    double corners = face->shape == SHAPE_ELLIPSE ? 1.25 : 1;
    face->width = corners * fmax(LEAST_SIDE, width + 2 * FACE_PADDING);
    face->height = corners * fmax(LEAST_SIDE, height + 2 * FACE_PADDING);
}

static void fill_number_face(struct face_maker *maker, struct node_face *face)
{
    face->shape = face->shape == SHAPE_ROUNDED ? SHAPE_ELLIPSE : SHAPE_BOX;
    face->width = face->height = maker->style->detail == DETAIL_DOTS ? DOT_SIDE : UNVISITED_SIDE;
    if (maker->style->detail == DETAIL_DOTS || fate_at(maker->node, maker->step) != FATE_VISITED)
        return;
    buffer_printf(&maker->text, "%" PRIu64, maker->node->visit);
    face->body = take_label(maker, SIZE_MAX, 1);
    face->height = LEAST_SIDE + 2;
    face->width = fmax(face->height, label_width(&face->body, BODY_TEXT, true) + 2 * FACE_PADDING);
}

bool find_face(const struct forest *forest, const struct iteration_tree *tree, size_t index,
               uint32_t step, const struct face_style *style, struct node_face *face)
{
    struct face_maker maker = {forest,
                               tree,
                               &forest->nodes[index],
                               index,
                               step,
                               style,
                               .is_brief = style->detail == DETAIL_BRIEF};
    *face = (struct node_face){.look = look_at(forest, tree, index, step)};
    face->shape = LOOK_STYLES[face->look].is_round ? SHAPE_ROUNDED : SHAPE_BOX;
    if (style->detail >= DETAIL_ORDER) {
        fill_number_face(&maker, face);
    } else {
        if (forest_board(forest, tree, maker.node, &face->board))
            face->cell = cell_side(&face->board);
        find_move(&maker, face);
        (tree->kind == TREE_SEARCH ? fill_search_face : fill_game_face)(&maker, face);
        measure(face, style);
    }
    bool done = !maker.text.failed;
    buffer_free(&maker.text);
    return done;
}
