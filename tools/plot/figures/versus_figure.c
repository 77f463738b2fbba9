/* One method against another, with a point for each instance. With more methods, the first is set
 * against each of the others in a panel. */
#include "plot/experiment_reader.h"

#include "base/memory.h"
#include "base/text.h"
#include "figure/point_bins.h"

#include <stdlib.h>

enum { USUAL_PANELS = 12, SQUARE_WIDTH = 520, MOST_POINTS = 1 << 14 };

/* $points has x, y, and 1 if either run is unsolved. */
static const char TEMPLATE[] =
    "dot = IS_TEXT ? 'linetype 1' : sprintf('linecolor rgb %d pointtype 7 pointsize %g', "
    "(PAPER_GREY ? 0 : 0x0072b2) + (fade << 24), size * POINT)\n"
    "eval 'plot for [i=1:IS_TEXT] $diagonal with points linetype MODEL, "
    "$points using 1:($3 > 0 ? NaN : $2) with points ' . dot . ', "
    "for [i=IS_TEXT:0] $diagonal with lines linetype MODEL dashtype solid linewidth 0.8, "
    "$points using 1:($3 > 0 ? $2 : NaN) with points linetype UNSOLVED'\n";

/* Where the instances lie. */
struct sides {
    size_t below, above, level, both_unsolved, first_unsolved, second_unsolved;
};

static struct sides count_sides(const struct pairing *pairing)
{
    struct sides sides = {0};
    for (const struct effort_pair *at = pairing->pairs; at < pairing->pairs + pairing->count;
         at++) {
        sides.below += at->second < at->first;
        sides.above += at->second > at->first;
        sides.level += at->second == at->first && at->first < HUGE_VAL;
        sides.both_unsolved += at->second == at->first && at->first == HUGE_VAL;
        sides.first_unsolved += at->first == HUGE_VAL;
        sides.second_unsolved += at->second == HUGE_VAL;
    }
    return sides;
}

static void describe_sides(struct buffer *text, struct sides sides)
{
    text->size = 0;
    buffer_printf(text, "%zu below the diagonal, %zu above", sides.below, sides.above);
    if (sides.level)
        buffer_printf(text, ", %zu on it", sides.level);
    if (sides.both_unsolved)
        buffer_printf(text, ", %zu unsolved by both", sides.both_unsolved);
}

static bool note_unpaired(struct page *page, const struct pairing *pairings, size_t count)
{
    struct pairing all = {0};
    for (const struct pairing *at = pairings; at < pairings + count; at++) {
        all.count += at->count;
        all.unmatched += at->unmatched;
        all.nameless += at->nameless;
        all.ambiguous += at->ambiguous;
    }
    const char *thing = count > 1 ? "pair" : "instance";
    if (all.unmatched)
        page_warn(page, "%zu %s%s left out: only one method has a run", all.unmatched, thing,
                  plural(all.unmatched));
    if (all.nameless)
        page_warn(page, "%zu run%s left out: no instance is named", all.nameless,
                  plural(all.nameless));
    if (all.ambiguous)
        page_warn(page, "%zu %s%s left out: a method has different runs of that name",
                  all.ambiguous, thing, plural(all.ambiguous));
    return all.count || fail("no two runs can be paired: %s; --instance names the columns that "
                             "tell instances apart, and --kind cactus needs no pairs",
                             buffer_text(&page->notices));
}

/* Both axes have the same range, so that the diagonal means equal effort. */
static bool make_axes(struct page *page, const struct experiment *experiment, bool has_border)
{
    const struct plot_settings *settings = page->settings;
    if (settings->x_scale && settings->y_scale && settings->x_scale != settings->y_scale)
        return fail("--x-scale and --y-scale must agree in this figure; one sets both");
    if (!effort_axis(experiment, settings->x_scale ? settings->x_scale : settings->y_scale,
                     &page->x))
        return false;
    axis_pad(&page->x, 0.04, 0.04);
    page->y = page->x;
    limit_axis(&page->x, &settings->x_axis);
    limit_axis(&page->y, &settings->y_axis);
    axis_add_margins(&page->x, page->x.has_zero, has_border);
    axis_add_margins(&page->y, page->y.has_zero, has_border);
    page->aspect = page->settings->format == FORMAT_TEXT ? 0.7 : 1;
    page->usual_width = page->panel_count == 1 ? SQUARE_WIDTH : 0;
    page->keep_aspect = page->keep_ranges = true;
    page->above = page->beside =
        has_border && settings->format != FORMAT_TEXT ? line_height(settings) : 0;
    return true;
}

static bool is_within(const struct axis *axis, double effort)
{
    return effort == HUGE_VAL || (effort == 0 && axis->has_zero) ||
           axis_place(axis, effort) == effort;
}

/* Points that would coincide are written once. */
static bool put_points(struct page *page, const struct pairing *pairing)
{
    enum grid_rule rule = page->x.log ? GRID_LOG : GRID_LINEAR;
    struct point_bins bins = {.x.rule = rule, .y.rule = rule, .most = MOST_POINTS};
    bool done = true;
    for (size_t i = 0; done && i < pairing->count; i++) {
        struct effort_pair pair = pairing->pairs[i];
        if (is_within(&page->x, pair.first) && is_within(&page->y, pair.second))
            done =
                point_bins_add(&bins, fmax(pair.first, pair.second) == HUGE_VAL,
                               axis_place(&page->x, pair.first), axis_place(&page->y, pair.second));
    }
    page_begin_data(page, "points");
    for (size_t i = 0; i < bins.count; i++)
        page_row(page, bins.bins[i].x, bins.bins[i].y, (double)bins.bins[i].series);
    if (!bins.count)
        page_row(page, page->x.low, NAN, 0);
    page_end_data(page);
    page_set(page, "size", page_point_size(page, bins.count));
    page_set(page, "fade", bins.count > 2000 ? 0xa0 : 0x50);
    point_bins_free(&bins);
    return done;
}

static void put_border(struct page *page, struct sides sides)
{
    struct box box = page->box;
    page_guide(page, page->x.low, page->y.high, page->x.high, page->y.high);
    page_guide(page, page->x.high, page->y.low, page->x.high, page->y.high);
    if (page->is_text)
        return;
    char text[40];
    snprintf(text, sizeof text, "%zu unsolved", sides.second_unsolved);
    page_text(page, text, box.left + 2, box.top - 0.8 * page->line, "left");
    snprintf(text, sizeof text, "%zu unsolved", sides.first_unsolved);
    page_text(page, text, box.left + box.width + 0.8 * page->line, box.top + box.height - 2,
              "left rotate by 90");
}

static bool draw_panel(struct page *page, const struct pairing *pairing)
{
    page_panel(page);
    if (page->x.has_border)
        put_border(page, count_sides(pairing));
    page_begin_data(page, "diagonal");
    for (int i = 0, steps = page->is_text ? 30 : 1; i <= steps; i++) {
        double value = axis_value(&page->x, (double)i / steps);
        page_row(page, value, value);
    }
    page_end_data(page);
    if (!put_points(page, pairing))
        return false;
    page_draw(page, TEMPLATE);
    return true;
}

/* Returns whether any run of a pair is unsolved. */
static bool describe_panels(struct page *page, const struct experiment *experiment,
                            const struct pairing *pairings, size_t count)
{
    bool has_unsolved = false, is_lone = experiment->method_count == 2;
    struct buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        struct sides sides = count_sides(&pairings[i]);
        has_unsolved |= sides.first_unsolved || sides.second_unsolved;
        describe_sides(&text, sides);
        if (is_lone)
            page_note(page, buffer_text(&text));
        page_add_panel(page, is_lone ? "" : experiment->methods[i + 1].name, "");
    }
    buffer_free(&text);
    page_note_omission(page, count, experiment->method_count - 1, "panels");
    if (has_unsolved) {
        page_add_key(page, SWATCH_POINT, 1, "both solved", "");
        page_add_key(page, SWATCH_POINT, PEN_UNSOLVED, "a run unsolved", "");
    }
    return has_unsolved;
}

static bool draw_pairings(struct page *page, const struct experiment *experiment,
                          const struct pairing *pairings, size_t count)
{
    bool has_border = describe_panels(page, experiment, pairings, count);
    if (!explain_experiment(page, experiment, true) || !note_unpaired(page, pairings, count) ||
        !make_axes(page, experiment, has_border))
        return false;
    const char *second =
        experiment->method_count == 2 ? experiment->methods[1].name : "the panel's method";
    char *x_title = format_text("%s: %s", experiment->methods[0].name, page->x.title);
    char *y_title = format_text("%s: %s", second, page->y.title);
    page->x.title = x_title;
    page->y.title = y_title;
    bool done = x_title && y_title && page_begin(page);
    for (size_t i = 0; done && i < count; i++)
        done = draw_panel(page, &pairings[i]);
    free(x_title);
    free(y_title);
    return done;
}

static bool draw(void *data, struct page *page)
{
    const struct experiment *experiment = data;
    if (experiment->method_count < 2)
        return explain_experiment(page, experiment, false) &&
               fail("versus needs two methods, but every run is of %s; give ts-solve a --label for "
                    "each, or name the column that tells them apart with --group",
                    experiment->methods->name);
    struct pairing pairings[MOST_PANELS] = {{0}};
    size_t count = page_panel_limit(page->settings, experiment->method_count - 1, USUAL_PANELS);
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = experiment_pair(experiment->methods, &experiment->methods[i + 1], &pairings[i]);
    done = done && draw_pairings(page, experiment, pairings, count);
    for (size_t i = 0; i < count; i++)
        free(pairings[i].pairs);
    return done;
}

/* It is the default for two methods, unless more than a tenth of their runs would be left out. */
static bool suits(const void *data)
{
    const struct experiment *experiment = data;
    struct pairing pairing = {0};
    bool has_pairs = experiment->method_count == 2 && experiment->solved &&
                     has_many_instances(experiment) &&
                     experiment_pair(experiment->methods, experiment->methods + 1, &pairing);
    free(pairing.pairs);
    return has_pairs && 20 * pairing.count >= 9 * experiment->run_count;
}

const struct figure versus_figure = {"versus", "two methods' effort, a point for each instance",
                                     COMPARISON_OPTIONS | TAKES_X_SCALE | TAKES_Y_SCALE |
                                         TAKES_PANELS,
                                     .rows = {"ts-stat", &experiment_reader, draw, suits}};
