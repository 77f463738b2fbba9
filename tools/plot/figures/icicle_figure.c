/* Where a run's visits went: each subtree as a bar under its parent's, in a panel for each run. */
#include "plot/figure.h"

#include "base/text.h"
#include "figure/subtree_bars.h"

#include <string.h>

enum { USUAL_PANELS = 4, TINTS = 7, LEAST_NAME = 4 };
static const double MOST_HEIGHT = 560, LEAST_BAR = 0.5, LEAST_OUTLINED = 3;

/* $bars has the left, the right, the depth and the tint, which is 0 for a root. */
static const char TEMPLATE[] =
    "unset grid\n"
    "array TINTS[8] = [0xd9d9d9, 0x9ccbe8, 0xf5bd94, 0x97d8c2, 0xe8bcd5, 0xf3d98b, 0xc5bfe6, "
    "0xc9dc9a]\n"
    "tint(i) = !PAPER_GREY ? TINTS[int(i) + 1] : int(i) % 2 ? 0xbbbbbb : 0xdddddd\n"
    "if (IS_TEXT) {\n"
    "plot NaN\n"
    "} else {\n"
    "plot $bars using 1:3:1:2:($3 - 0.5):($3 + 0.5):(tint($4)) with boxxyerror fillstyle solid "
    "noborder linecolor rgb variable, "
    "$bars using 1:($2 - $1 > least ? $3 : NaN):1:2:($3 - 0.5):($3 + 0.5) with boxxyerror "
    "fillstyle empty "
    "linecolor '#ffffff' linewidth gap dashtype solid\n"
    "}\n";

static bool fits(const struct plot_settings *settings, const tsb_item *item)
{
    (void)settings;
    return item->type == TSB_ITEM_TABLE && table_has(item->table, "path") &&
           table_has(item->table, "depth") && table_has(item->table, "visits");
}

static void *start(const struct plot_settings *settings, const tsb_item *item)
{
    (void)item;
    return subtree_bars_new(settings->query.of[QUERY_Y],
                            page_panel_limit(settings, SIZE_MAX, USUAL_PANELS));
}

static bool add(void *data, struct input *input, const tsb_item *item)
{
    (void)input;
    return subtree_bars_add(data, item);
}

static bool finish(void *data)
{
    return subtree_bars_finish(data);
}

static void release(void *data)
{
    subtree_bars_free(data);
}

static const struct row_reader icicle_reader = {fits, start, add, finish, release};

/* The part of a bar that the panel shows, in pixels. */
struct extent {
    double left, width;
};

static struct extent extent_of(const struct page *page, const struct subtree_bar *bar)
{
    double left = page_x(page, fmax(bar->start, page->x.low));
    double right = page_x(page, fmin(bar->start + bar->weight, page->x.high));
    return (struct extent){left, axis_shows(&page->y, bar->depth) ? right - left : 0};
}

/* The name with its share if both fit, or else as much of the name as is worth reading. */
static struct label name_of(const struct subtree_bars *icicle, const struct subtree_bar *bar,
                            size_t columns)
{
    const struct run_of_bars *run = &icicle->runs[bar->run];
    const char *name = dictionary_text(&icicle->names, bar->name);
    char root[48] = "root", text[sizeof(struct label)];
    if (!isnan(bar->iteration) && (run->roots > 1 || bar->iteration > 0))
        snprintf(root, sizeof root, "%s%g",
                 columns < 8    ? ""
                 : columns < 12 ? "iter. "
                                : "iteration ",
                 bar->iteration);
    name = *name ? name : root;
    double percent = 100 * bar->weight / run->total;
    snprintf(text, sizeof text, "%.800s  %.*f%%", name, percent < 9.5 ? 1 : 0, percent);
    struct label label = label_fit(text, SIZE_MAX, 1);
    if (label.columns > columns)
        label = label_fit(name, SIZE_MAX, 1);
    if (label.columns > columns)
        label = label_fit(columns > LEAST_NAME ? name : "", columns - 1, 1);
    return label;
}

/* In text, a bar is its name between brackets. */
static void put_text_bar(struct page *page, const struct subtree_bars *icicle,
                         const struct subtree_bar *bar)
{
    struct extent extent = extent_of(page, bar);
    double first = round(extent.left / page->character), y = page_y(page, bar->depth) - 1;
    double columns = round((extent.left + extent.width) / page->character) - first;
    if (columns < 1)
        return;
    double left = (first + 1) * page->character;
    page_text(page, columns < 2 ? "|" : "[", left, y, "left");
    if (columns < 2)
        return;
    page_text(page, "]", left + (columns - 1) * page->character, y, "left");
    struct label name = name_of(icicle, bar, (size_t)columns - 2);
    page_label(page, &name, left + page->character, y, "left");
}

static void draw_panel(struct page *page, const struct subtree_bars *icicle, size_t run)
{
    const struct subtree_bar *end = icicle->bars + icicle->count;
    page->x.low = 0;
    page->x.high = icicle->runs[run].total;
    axis_pad(&page->x, 0, 0);
    page_panel(page);
    double row = page->box.height / (page->y.high - page->y.low);
    page_set(page, "least", LEAST_OUTLINED * (page->x.high - page->x.low) / page->box.width);
    page_set(page, "gap", row < 6 ? 0.2 : 0.8);
    page_begin_data(page, "bars");
    page_row(page, page->x.low, page->x.low, page->y.low, 0); /* so that it is never empty */
    for (const struct subtree_bar *bar = icicle->bars; bar < end; bar++)
        if (bar->run == run && extent_of(page, bar).width >= LEAST_BAR)
            page_row(page, bar->start, bar->start + bar->weight, bar->depth,
                     bar->branch == NO_BAR ? 0 : (double)(1 + bar->branch % TINTS));
    page_end_data(page);
    for (const struct subtree_bar *bar = icicle->bars; bar < end; bar++) {
        struct extent extent = extent_of(page, bar);
        if (bar->run != run || extent.width < page->character || row < 0.85 * page->line)
            continue;
        if (page->is_text) {
            put_text_bar(page, icicle, bar);
            continue;
        }
        struct label name = name_of(icicle, bar, (size_t)((extent.width - 3) / page->character));
        page_label(page, &name, extent.left + extent.width / 2, page_y(page, bar->depth), "center");
    }
    page_draw(page, TEMPLATE);
}

/* Judged before the page is laid out, so by its whole width. */
static bool is_wide_enough(const struct plot_settings *settings, const struct subtree_bar *bar,
                           double total)
{
    struct axis x = {.high = total, .used = true};
    limit_axis(&x, &settings->x_axis);
    return bar->parent == NO_BAR || bar->weight * (double)settings->width >= x.high - x.low;
}

/* Levels have room for names while they are few. Text has no thinner rows, and so is cut. */
static void choose_levels(struct page *page)
{
    const struct plot_settings *settings = page->settings;
    double line = line_height(settings), most = MOST_HEIGHT * font_scale(settings);
    limit_axis(&page->y, &settings->y_axis);
    double levels = floor(page->y.high) - (page->y.low = ceil(page->y.low)) + 1;
    if (levels * 0.9 * line > most && settings->format == FORMAT_TEXT) {
        levels = floor(most / line);
        page_warn(page, "the first %g levels are shown; --y-range chooses others", levels);
    } else if (levels * 0.9 * line > most && !settings->height) {
        page_warn(page, "%g levels leave no room for names; --y-range chooses fewer", levels);
    }
    levels = fmax(levels, 1);
    page->y.high = (page->y.low -= 0.5) + levels;
    page->panel_height = fmin(levels * line * (settings->format == FORMAT_TEXT ? 1 : 1.3), most);
    page->keeps_y_range = true;
}

static bool draw(void *data, struct page *page)
{
    const struct subtree_bars *icicle = data;
    if (!icicle->count)
        return fail("the table has no rows with numbers to draw");
    page->x =
        (struct axis){row_query_title(&icicle->query, QUERY_Y), .whole = icicle->weighs_visits};
    page->y = (struct axis){.title = "depth", .whole = true, .reversed = true};
    for (const struct subtree_bar *bar = icicle->bars; bar < icicle->bars + icicle->count; bar++) {
        axis_include(&page->x, bar->start);
        axis_include(&page->x, bar->start + bar->weight);
        if (is_wide_enough(page->settings, bar, icicle->runs[bar->run].total))
            axis_include(&page->y, bar->depth);
    }
    choose_levels(page);
    page->most_columns = 1;
    for (size_t i = 0; i < kept_run_count(icicle); i++)
        page_add_panel(page, icicle->runs[i].name, "");
    page_note(page, "gaps are the node itself, and subtrees too small to list or to see");
    page_note_omission(page, page->panel_count, icicle->run_keys.count, "runs");
    if (icicle->weightless)
        page_warn(page, "%zu row%s with a missing or infinite number cannot be drawn",
                  icicle->weightless, plural(icicle->weightless));
    if (!page_begin(page))
        return false;
    for (size_t i = 0; i < page->panel_count; i++)
        draw_panel(page, icicle, i);
    return true;
}

const struct figure icicle_figure = {"icicle", "each subtree as a bar under its parent",
                                     TAKES_X_AXIS | TAKES_Y_AXIS | TAKES_PANELS | TAKES_Y,
                                     .rows = {"ts-subtrees", &icicle_reader, .draw = draw}};
