#include "plot/trees/tree_legend.h"

#include "base/text.h"
#include "plot/trees/tree_drawing.h"

#include <math.h>
#include <string.h>

enum { SWATCH = 12, KEY_GAP = 12, KEY_ROW = 17 };

/* What is somewhere in the picture. Nodes' parts count even if its detail leaves them out. */
struct picture_contents {
    bool looks[LOOK_COUNT];
    bool solution, best_play, players, chance, windows, engine, negamax, unknown_players,
        engine_states;
    bool sums, states, costs, numbered;
};

static void survey_game_node(struct picture_contents *has, const struct forest *forest,
                             const struct iteration_tree *tree, size_t index)
{
    const struct forest_node *node = &forest->nodes[index];
    bool has_player = forest->games[index].player != PLAYER_NONE;
    has->best_play |= node->on_path;
    has->players |= has_player;
    has->windows |= shows_window(forest, tree, index);
    has->negamax |= tree->is_negamax;
    if (tree->kind == TREE_EXPRESSION) {
        has->chance |= strcmp(forest_text(forest, node->state), "chance") == 0;
        return;
    }
    has->engine = true;
    has->unknown_players |= !has_player && node->first_child != NO_NODE;
    has->engine_states |= node->state != NO_TEXT && tree->board_kind == BOARD_NONE;
}

static struct picture_contents survey(const struct tree_picture *picture)
{
    const struct forest *forest = picture->forest;
    struct picture_contents has = {.solution = false};
    bool is_full = picture->request.style.detail == DETAIL_FULL;
    FOR_EACH_TREE (tree, forest)
        for (size_t i = tree->first; i < tree->first + tree->count; i++) {
            const struct forest_node *node = &forest->nodes[i];
            if (picture->nodes[i].slot == NO_SLOT)
                continue;
            has.looks[look_at(forest, tree, i, AT_THE_END)] = true;
            if (picture->request.shares_panel)
                has.looks[look_at(forest, tree, i, node->born)] = true;
            if (tree->kind != TREE_SEARCH) {
                survey_game_node(&has, forest, tree, i);
                continue;
            }
            has.numbered = true;
            has.solution |= node->on_path;
            has.sums |= !isnan(node->g + node->h) && !tree->only_bounds && !tree->is_local &&
                        (is_full || !(tree->ignores_g || tree->ignores_h));
            has.states |= node->state != NO_TEXT;
            has.costs |= !isnan(node->g) || !isnan(node->h);
        }
    return has;
}

/* ---- Keys, which fill rows from the left ---- */

struct key_rows {
    struct canvas *canvas;
    double width;
    struct spot next; /* the upper left of the next key */
};

static void end_row(struct key_rows *rows)
{
    rows->next = (struct spot){0, rows->next.y + (rows->next.x > 0 ? KEY_ROW : 0)};
}

/* Draws the words after a swatch of that width, and returns the swatch's middle. */
static struct spot put_words(struct key_rows *rows, double swatch, const char *words)
{
    bool has_own_font = rows->canvas->settings->font.given;
    double indent = swatch > 0 ? swatch + 4 : 0;
    struct label label = label_fit_width(words, rows->width - indent, SMALL_TEXT, has_own_font, 8);
    double width = indent + label_width(&label, SMALL_TEXT, has_own_font);
    if (rows->next.x + width > rows->width || label.rows > 1)
        end_row(rows);
    struct spot at = {rows->next.x, rows->next.y + KEY_ROW / 2.0};
    double more = (double)((label.rows - 1) * SMALL_ROW);
    canvas_text(rows->canvas, &label, (struct spot){at.x + indent, at.y + more / 2}, ALIGN_LEFT,
                SMALL_TEXT, "#333333");
    rows->next =
        (struct spot){label.rows > 1 ? rows->width : at.x + width + KEY_GAP, rows->next.y + more};
    return (struct spot){at.x + swatch / 2, at.y};
}

static void put_shape_key(struct key_rows *rows, const char *words, enum node_shape shape,
                          const char *fill, struct stroke outline)
{
    struct spot middle = put_words(rows, SWATCH, words);
    canvas_shape(rows->canvas, NO_NODE, shape, middle, (struct spot){SWATCH, SWATCH - 1}, fill,
                 outline);
}

static void put_path_key(struct key_rows *rows, const char *words)
{
    struct spot middle = put_words(rows, 1.5 * SWATCH, words);
    const struct spot ends[] = {{middle.x - 0.75 * SWATCH, middle.y},
                                {middle.x + 0.75 * SWATCH, middle.y}};
    canvas_line(rows->canvas, NO_NODE, NO_NODE, ends, 2, path_stroke(rows->canvas));
}

static void put_keys(struct key_rows *rows, const struct tree_picture *picture,
                     const struct picture_contents *has)
{
    const struct face_style *style = &picture->request.style;
    enum detail detail = style->detail;
    bool has_text = detail < DETAIL_ORDER;
    const char *fill = look_fill(rows->canvas, LOOK_EXPANDED, detail);
    struct stroke outline = look_outline(rows->canvas, LOOK_EXPANDED, detail);
    if (has_text && has->players) {
        put_shape_key(rows, "max", SHAPE_UP, fill, outline);
        put_shape_key(rows, "min", SHAPE_DOWN, fill, outline);
    }
    if (has_text && has->chance)
        put_shape_key(rows, "chance", SHAPE_ELLIPSE, fill, outline);
    for (enum look look = has_text && has->players && !has->numbered; look < LOOK_COUNT; look++) {
        const struct look_style *key = &LOOK_STYLES[look];
        if (has->looks[look])
            put_shape_key(
                rows, key->meaning, key->is_round && !has_text ? SHAPE_ELLIPSE : SHAPE_BOX,
                look_fill(rows->canvas, look, detail), look_outline(rows->canvas, look, detail));
    }
    if (picture->request.shares_panel)
        put_shape_key(rows, "latest visit", SHAPE_BOX, "#ffffff", LATEST_OUTLINE);
    if (has->solution)
        put_path_key(rows, "solution");
    if (has->best_play)
        put_path_key(rows, "chosen move, and best play after it");

    if (detail == DETAIL_ORDER || (has_text && has->numbered))
        put_words(rows, 0, has_text ? "#: order of visit" : "numbers: order of visit");
    if (has_text && has->sums)
        put_words(rows, 0, detail == DETAIL_FULL ? "in nodes: g+h=f" : "in nodes: f");
    if (detail == DETAIL_FULL && has->windows)
        put_words(rows, 0, has->engine ? "α, β: the node's window" : "α, β: on entering the node");
    if (has_text && style->shows_costs)
        put_words(rows, 0, "on edges: cost");
}

/* ---- Notes ---- */

void append_forest_notes(struct buffer *notes, const struct forest *forest)
{
    enum waiting_doubt doubt = DOUBT_NONE;
    FOR_EACH_TREE (tree, forest)
        for (size_t i = tree->first; i < tree->first + tree->count; i++)
            if (tree->doubt >= DOUBT_NO_STATES &&
                look_at(forest, tree, i, AT_THE_END) == LOOK_WAITING)
                doubt = tree->doubt;
    if (forest->lacks_generated)
        buffer_append_text(notes, "Nodes that were never visited are too many, and are left out; "
                                  "--max-nodes raises the limit.\n");
    else if (doubt == DOUBT_NO_STATES)
        buffer_append_text(
            notes, "Without states, the trace cannot tell which waiting nodes were replaced.\n");
    else if (doubt != DOUBT_NONE)
        buffer_append_text(
            notes, "The trace cannot tell whether each waiting node was still in the open list.\n");
}

static void append_notes(struct buffer *notes, const struct tree_picture *picture,
                         const struct picture_contents *has)
{
    const struct forest *forest = picture->forest;
    enum detail detail = picture->request.style.detail;
    bool lacks_queue = false;
    FOR_EACH_TREE (tree, forest)
        lacks_queue |= tree->leaves_queue && !tree->has_generated && tree->count > 1;
    append_forest_notes(notes, forest);
    if (lacks_queue && !forest->lacks_generated)
        buffer_append_text(notes, "Waiting nodes were not recorded.\n");
    if (picture->left_out && !forest->lacks_generated)
        buffer_printf(notes, "Left out for lack of room: %zu %s node%s.\n", picture->left_out,
                      picture->request.unvisited == SHOW_NONE ? "unvisited" : "rejected",
                      plural(picture->left_out));
    const char *hidden = !has->numbered ? "Values"
                         : !has->states ? "Costs"
                         : has->costs   ? "States and costs"
                                        : "States";
    if (detail >= DETAIL_ORDER && (!has->numbered || has->states || has->costs))
        buffer_printf(notes, "%s are left out.\n", hidden);
    if (detail == DETAIL_BRIEF && (has->windows || has->engine_states))
        buffer_printf(notes, "%s are left out.\n",
                      !has->windows        ? "States"
                      : has->engine_states ? "States, α and β"
                                           : "α and β");
    if (detail < DETAIL_ORDER && has->negamax)
        buffer_append_text(notes, "Negamax: all numbers are shown from the root player's side.\n");
    if (detail < DETAIL_ORDER && has->unknown_players)
        buffer_append_text(
            notes, "The numbers fit neither minimax nor negamax, and are shown as recorded.\n");
}

void report_tree_notes(struct page *page, const struct forest *forest,
                       const struct tree_picture *picture)
{
    struct buffer notes = {0};
    if (picture) {
        struct picture_contents has = survey(picture);
        append_notes(&notes, picture, &has);
    } else {
        append_forest_notes(&notes, forest);
    }
    for (const char *note = buffer_text(&notes), *end; (end = strchr(note, '\n')); note = end + 1)
        page_notef(page, "%.*s", (int)(end - note - 1), note); /* without its full stop */
    page->notices.failed |= notes.failed;
    buffer_free(&notes);
}

double draw_tree_legend(struct canvas *canvas, const struct tree_picture *picture, double width,
                        const char *more_notes)
{
    struct picture_contents has = survey(picture);
    struct key_rows rows = {canvas, .width = width};
    if (canvas->settings->legend != LEGEND_NONE)
        put_keys(&rows, picture, &has);
    struct buffer notes = {0};
    if (!canvas->settings->no_notes)
        append_notes(&notes, picture, &has);
    buffer_append_text(&notes, more_notes);
    end_row(&rows);
    char *rest = NULL;
    for (char *note = notes.size && *buffer_text(&notes) ? strtok_r(notes.bytes, "\n", &rest)
                                                         : NULL;
         note; note = strtok_r(NULL, "\n", &rest))
        put_words(&rows, 0, note);
    end_row(&rows);
    canvas->dot->failed |= notes.failed;
    buffer_free(&notes);
    return rows.next.y;
}
