#include "plot/trees/tree_page.h"

#include "base/memory.h"
#include "figure/frames.h"
#include "plot/gif.h"
#include "plot/trees/tree_drawing.h"
#include "plot/trees/tree_legend.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* In pixels at the usual size of font, as all lengths are here. */
enum { PAGE_MARGIN = 6, PANEL_GAP = 18, TITLE_TEXT = 15, TITLE_ROW = 19, MOST_TEXT_ROWS = 8 };
enum {
    LEAST_WIDTH = 420,
    LEAST_CELL = 170,
    ROW_WIDTH = 1000,
    SLIDE_WIDTH = 1500,
    MOST_SIDE = 4800
};
enum { USUAL_ROOM = 800, MOST_FRAME_HEIGHT = 1100 };

/* Of shapes, lines and texts in all frames together, which bounds the time that Graphviz takes. */
enum { MOST_PIECES = 200000 };

/* How far a tree may shrink before it gives up detail, and before its text cannot be read. */
static const double LEGIBLE_SCALE = 0.8, ILLEGIBLE_SCALE = 0.5, LEAST_SCALE = 0.02;

#define CUT_IT_DOWN \
    "cut the trace down with ts-filter (--depth 0:3, --iteration, --run or --visits)"

struct tree_page {
    const struct plot_settings *settings;
    const struct forest *forest;
    bool is_animated;
    struct moment frames[MOST_FRAMES];
    size_t frame_count;
    struct buffer *notes;
    struct tree_picture picture;
    struct buffer words;
    double width, height;
    double scale; /* of the trees; the text around them never shrinks */
    struct panel_cell {
        double left, top, width, heading; /* the last is the heading's height */
    } * cells;
    double legend_top;
};

/* ---- Fitting the page ---- */

static struct label fit_text(const struct tree_page *page, const char *text, double width,
                             double size)
{
    return label_fit_width(text, width, size, page->settings->font.given, MOST_TEXT_ROWS);
}

static struct label fit_title(const struct tree_page *page)
{
    const char *title = page->settings->title;
    return fit_text(page, title ? title : "", page->width - 2 * PAGE_MARGIN, TITLE_TEXT);
}

static struct label fit_heading(struct tree_page *page, const struct iteration_tree *tree,
                                uint32_t step, double width)
{
    page->words.size = 0;
    append_tree_heading(&page->words, page->forest, tree, step);
    if (page->is_animated)
        buffer_printf(&page->words, "\nafter %" PRIu32 " of %" PRIu32 " visits",
                      step < tree->steps ? step : tree->steps, tree->steps);
    return fit_text(page, buffer_text(&page->words), width, BODY_TEXT);
}

static void size_cells(struct tree_page *page)
{
    const struct tree_picture *picture = &page->picture;
    double room = page->width - 2 * PAGE_MARGIN;
    for (size_t i = 0; i < picture->panel_count; i++) {
        double width = fmax(LEAST_CELL, page->scale * picture->panels[i].layout.width);
        page->cells[i] =
            (struct panel_cell){.width = picture->is_in_rows ? room : fmin(room, width)};
    }
}

/* Spreads the cells from `first` up to `end` across the page, and returns the row's height. */
static double fill_row(struct tree_page *page, size_t first, size_t end, double spare, double top)
{
    double left = PAGE_MARGIN, heading = 0, height = 0;
    for (size_t i = first; i < end; i++) {
        page->cells[i].left = left;
        page->cells[i].top = top;
        left += (page->cells[i].width += spare / (double)(end - first)) + PANEL_GAP;
        height = fmax(height, page->scale * page->picture.panels[i].height);
    }
    for (size_t i = first; i < (page->is_animated ? page->forest->tree_count : end); i++) {
        double width = page->cells[page->is_animated ? 0 : i].width;
        size_t rows = fit_heading(page, &page->forest->trees[i], AT_THE_END, width).rows;
        heading = fmax(heading, (double)(rows * BODY_ROW + PAGE_MARGIN));
    }
    for (size_t i = first; i < end; i++)
        page->cells[i].heading = heading;
    return heading + height;
}

/* Panels fill rows from the left. Returns the bottom of the last. */
static double place_cells(struct tree_page *page)
{
    size_t title_rows = fit_title(page).rows, count = page->picture.panel_count;
    double top = PAGE_MARGIN + (title_rows ? (double)(title_rows * TITLE_ROW + PAGE_MARGIN) : 0);
    size_cells(page);
    for (size_t first = 0, end; first < count; first = end) {
        double spare = page->width - 2 * PAGE_MARGIN - page->cells[first].width;
        for (end = first + 1; end < count && page->cells[end].width + PANEL_GAP <= spare; end++)
            spare -= page->cells[end].width + PANEL_GAP;
        top += fill_row(page, first, end, spare, top) + PANEL_GAP;
    }
    return top - PANEL_GAP;
}

static double legend_height(struct tree_page *page)
{
    struct canvas unseen = {page->settings, &page->words, .scale = 1};
    return draw_tree_legend(&unseen, &page->picture, page->width - 2 * PAGE_MARGIN,
                            buffer_text(page->notes));
}

static double natural_width(const struct tree_page *page)
{
    const struct tree_picture *picture = &page->picture;
    double in_a_row = -PANEL_GAP;
    for (size_t i = 0; i < picture->panel_count; i++)
        in_a_row += fmax(LEAST_CELL, picture->panels[i].layout.width) + PANEL_GAP;
    in_a_row = picture->is_in_rows ? 0 : in_a_row;
    double width =
        in_a_row <= ROW_WIDTH || 2 * picture->widest < ROW_WIDTH ? fmin(in_a_row, ROW_WIDTH) : 0;
    width = ceil(fmax(width, picture->widest) + 1) + 2 * PAGE_MARGIN;
    return fmin(fmax(width, LEAST_WIDTH), page->settings->detail ? MOST_SIDE : SLIDE_WIDTH);
}

/* Sets the page's size, and the largest scale at which the trees fit, if any does. */
static void fit_page(struct tree_page *page)
{
    const struct plot_settings *settings = page->settings;
    double given_height = (double)settings->height / font_scale(settings);
    double most_height = settings->height                         ? given_height
                         : page->is_animated && !settings->detail ? MOST_FRAME_HEIGHT
                                                                  : MOST_SIDE;
    page->width =
        settings->size_given ? (double)settings->width / font_scale(settings) : natural_width(page);
    double legend = legend_height(page) + PAGE_MARGIN;
    page->scale = fmin(1, (page->width - 2 * PAGE_MARGIN) / page->picture.widest);
    while ((page->legend_top = place_cells(page) + 2 * PAGE_MARGIN) + legend > most_height &&
           page->scale >= LEAST_SCALE)
        page->scale *= 0.97;
    page->height = settings->height ? given_height : page->legend_top + legend;
    for (size_t i = 0; i < page->picture.panel_count; i++)
        page->cells[i].top += (page->height - legend - page->legend_top) / 2;
    page->legend_top = page->height - legend;
}

/* ---- Choosing the detail ---- */

static bool has_words(const struct forest *forest)
{
    for (const struct forest_node *node = forest->nodes; node < forest->nodes + forest->node_count;
         node++)
        if (node->state != NO_TEXT || node->action_name != NO_TEXT || !isnan(node->g) ||
            !isnan(node->h))
            return true;
    return forest->games != NULL;
}

static bool try_detail(struct tree_page *page, enum detail detail, enum unvisited_shown unvisited)
{
    const struct plot_settings *settings = page->settings;
    struct picture_request request = {
        face_style_of(page->forest, detail, settings->font.given),
        page->forest->lacks_generated ? SHOW_NONE : unvisited, page->is_animated,
        settings->size_given
            ? fmax(1, (double)settings->width / font_scale(settings) - 3 * PAGE_MARGIN)
            : USUAL_ROOM};
    tree_picture_free(&page->picture);
    if (!tree_picture_make(&page->picture, page->forest, request))
        return false;
    fit_page(page);
    return true;
}

static bool choose_detail(struct tree_page *page)
{
    static const struct {
        enum detail detail;
        bool shows_all;
    } CHOICES[] = {{DETAIL_FULL, true},   {DETAIL_BRIEF, true}, {DETAIL_FULL, false},
                   {DETAIL_BRIEF, false}, {DETAIL_ORDER, true}, {DETAIL_ORDER, false}};
    const struct forest *forest = page->forest;
    if (page->settings->detail != DETAIL_AUTO)
        return try_detail(page, page->settings->detail, SHOW_ALL);
    /* A local search has no open list, so none of the neighbours that it passed over matters. */
    enum unvisited_shown fewer = forest->trees[0].is_local ? SHOW_NONE : SHOW_QUEUED;
    for (size_t i = 0; i < COUNT_OF(CHOICES); i++) {
        bool is_order = CHOICES[i].detail == DETAIL_ORDER;
        if ((is_order ? forest->games != NULL : !has_words(forest)) ||
            (!CHOICES[i].shows_all && !forest->unvisited))
            continue;
        if (!try_detail(page, CHOICES[i].detail, CHOICES[i].shows_all ? SHOW_ALL : fewer))
            return false;
        if (page->scale >= LEGIBLE_SCALE)
            return true;
    }
    return try_detail(page, DETAIL_DOTS, SHOW_ALL);
}

/* ---- Drawing ---- */

static void move_to(struct canvas *canvas, double x, double y, double scale)
{
    double unit = font_scale(canvas->settings);
    canvas->origin = (struct spot){unit * x, unit * y};
    canvas->scale = unit * scale;
}

static bool draw_panel(struct tree_page *page, struct canvas *canvas,
                       const struct iteration_tree *tree, uint32_t step)
{
    const struct tree_panel *panel = panel_of_tree(&page->picture, tree);
    const struct panel_cell *cell = &page->cells[panel - page->picture.panels];
    struct label heading = fit_heading(page, tree, step, cell->width);
    move_to(canvas, cell->left + cell->width / 2, cell->top, 1);
    canvas_text(canvas, &heading, (struct spot){0, (double)(heading.rows * BODY_ROW) / 2},
                ALIGN_CENTRE, BODY_TEXT, "#000000");
    double width = page->picture.is_in_rows ? page->picture.widest : panel->layout.width;
    move_to(canvas, cell->left + (cell->width - page->scale * width) / 2, cell->top + cell->heading,
            page->scale);
    return draw_tree(canvas, &page->picture, tree, step) &&
           (canvas->pieces <= MOST_PIECES ||
            fail("this is too much to draw; %s%s" CUT_IT_DOWN,
                 page->is_animated ? "lower --frames, or " : "",
                 page->picture.request.style.detail < DETAIL_ORDER ? "give --detail dots, or "
                                                                   : ""));
}

/* Draws `count` trees from `first` on, as they stood after that step. */
static bool draw_frame(struct tree_page *page, struct canvas *canvas, size_t first, size_t count,
                       uint32_t step)
{
    double unit = font_scale(page->settings);
    canvas_begin_page(canvas, round(unit * page->width), round(unit * page->height));
    struct label title = fit_title(page);
    move_to(canvas, page->width / 2, PAGE_MARGIN, 1);
    canvas_text(canvas, &title, (struct spot){0, (double)(title.rows * TITLE_ROW) / 2},
                ALIGN_CENTRE, TITLE_TEXT, "#000000");
    for (size_t i = first; i < first + count; i++)
        if (!draw_panel(page, canvas, &page->forest->trees[i], step))
            return false;
    move_to(canvas, PAGE_MARGIN, page->legend_top, 1);
    draw_tree_legend(canvas, &page->picture, page->width - 2 * PAGE_MARGIN,
                     buffer_text(page->notes));
    canvas_end_page(canvas);
    return true;
}

/* A small search gets a frame for every visit, even if it has several iterations. */
static bool choose_frames(struct tree_page *page, struct page *output)
{
    size_t trees = page->forest->tree_count, total = 0;
    uint64_t *steps = allocate(trees, sizeof *steps);
    if (!steps)
        return false;
    for (size_t i = 0; i < trees; i++)
        total += steps[i] = page->forest->trees[i].steps ? page->forest->trees[i].steps : 1;
    size_t usual = total <= USUAL_FRAMES ? total : usual_frame_count(steps, trees);
    page->frame_count = plan_frames(
        steps, trees, page->settings->frames ? page->settings->frames : usual, page->frames);
    free(steps);
    if (page->frame_count < trees)
        page_warn(output, "%zu of %zu trees are shown; --frames raises the limit",
                  page->frame_count, trees);
    return true;
}

static bool draw_frames(struct tree_page *page, struct canvas *canvas)
{
    double unit = font_scale(page->settings);
    bool done = check_gif_size(page->frame_count, unit * page->width, unit * page->height);
    for (size_t i = 0; done && i < page->frame_count; i++)
        done = draw_frame(page, canvas, page->frames[i].iteration, 1,
                          i + 1 < page->frame_count ? (uint32_t)page->frames[i].steps : AT_THE_END);
    return done;
}

static bool check_fit(const struct tree_page *page)
{
    if (page->scale < LEAST_SCALE || page->width < 10 * PAGE_MARGIN)
        return fail("the figure is too small for what it must show; raise --size, or " CUT_IT_DOWN);
    if (page->scale < ILLEGIBLE_SCALE && page->picture.request.style.detail != DETAIL_DOTS)
        notice("the nodes' text is shrunk to %.1f points; raise --size or leave out --detail",
               page->scale * page->settings->font.size);
    return true;
}

bool draw_tree_page(const struct forest *forest, struct page *output)
{
    const struct plot_settings *settings = output->settings;
    if (settings->legend != LEGEND_BELOW && settings->legend != LEGEND_NONE)
        return fail("--legend: a tree's legend can be only below or none");
    struct tree_page page = {settings, forest, .is_animated = settings->format == FORMAT_GIF,
                             .notes = &output->notes};
    struct canvas canvas = {settings, .dot = &output->script};
    output->language = LANGUAGE_DOT;
    bool done =
        (page.cells = allocate(forest->tree_count, sizeof *page.cells)) &&
        (!page.is_animated || choose_frames(&page, output)) && choose_detail(&page) &&
        check_fit(&page) &&
        (page.is_animated ? draw_frames(&page, &canvas)
                          : draw_frame(&page, &canvas, 0, forest->tree_count, AT_THE_END)) &&
        !page.words.failed;
    if (done && settings->no_notes)
        report_tree_notes(output, forest, &page.picture);
    tree_picture_free(&page.picture);
    buffer_free(&page.words);
    free(page.cells);
    return done;
}
