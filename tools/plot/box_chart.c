#include "plot/box_chart.h"

#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

enum { TEXT_NAME_COLUMNS = 9, UPRIGHT_COLUMNS = 33, NAME_ROWS = 4 };
static const double LEAST_BOX = 7, MOST_BOX = 56, BOX_SHARE = 0.7;

/* $boxes has x, half the width, the five quartiles and the line type; a bar's first two quartiles
 * are its base. $unsolved has an x and the border's y. */
static const char TEMPLATE[] =
    "unset grid\n"
    "unsolved = |$unsolved| ? '$unsolved' : '$boxes'\n"
    "if (IS_TEXT) {\n"
    "between(a, b, share) = is_log ? a * (b / a)**share : a + (b - a) * share\n"
    "plot for [i=0:40] $boxes using 1:(between($3, $7, i / 40.0)) with points linetype GUIDE, "
    "for [j=4 * thin - 4:4 - 4 * thin] for [i=0:40] $boxes "
    "using ($1 + $2 * j / 4):(between($4, $6, i / 40.0)):(glyph(int($8))) with labels, "
    "for [i=-8:8] $boxes using ($1 + $2 * i / 8):5 with points pointtype '=', "
    "for [i=1:(|$unsolved| > 0)] unsolved using 1:2 with points linetype UNSOLVED\n"
    "} else {\n"
    "set grid ytics back linestyle 99\n"
    "stroke(columns) = sprintf('$boxes using %s:8 with vectors nohead linecolor variable "
    "linewidth %g', columns, thin ? 0.8 : 1.2)\n"
    "eval 'plot $boxes using 1:5:($1 - $2):($1 + $2):4:6:8 with boxxyerror "
    "fillstyle transparent solid (are_bars ? 0.85 : 0.3) border linewidth 1 linecolor variable, ' "
    ". "
    "stroke('1:3:(0):($4 - $3)') . ', ' . stroke('1:6:(0):($7 - $6)') . ', ' . "
    "stroke('($1 - $2 / 2):3:2:(0)') . ', ' . stroke('($1 - $2 / 2):7:2:(0)') . ', ' . "
    "'for [i=are_bars:0] $boxes using ($1 - $2):5:(2 * $2):(0):8 with vectors nohead "
    "linecolor variable linewidth (thin ? 1.6 : 2.6), "
    "for [i=1:(|$unsolved| > 0)] unsolved using 1:2 with points linetype UNSOLVED'\n"
    "}\n";

struct box_chart {
    struct page *page;
    const struct box_set *set;
    size_t places, series; /* how many of each are drawn; a scale has 0 places */
    size_t name_columns, name_rows;
    enum { COUNT_OF_ALL, COUNT_ALONE, COUNT_UPRIGHT } count_form; /* of the unsolved runs */
    bool has_upright_names, are_bars;
};

static double panel_width(const struct plot_settings *settings)
{
    double character = character_width(settings);
    double width = (double)settings->width * (settings->format == FORMAT_TEXT ? character : 1);
    return fmax(width - 13 * character, 4 * character);
}

size_t room_for_boxes(const struct plot_settings *settings, size_t series)
{
    double each = settings->format == FORMAT_TEXT ? 2 * character_width(settings) : LEAST_BOX;
    return (size_t)fmax(2, panel_width(settings) / each / fmin((double)series, RUN_COLOURS));
}

static bool is_drawn(const struct box_chart *chart, const struct box_summary *box)
{
    return (!chart->set->names || box->x < (double)chart->places) &&
           (!chart->set->series || box->series < chart->series);
}

static struct label name_of(const struct box_chart *chart, size_t place)
{
    return label_fit(chart->set->names[place], chart->name_columns, chart->name_rows);
}

/* In columns, of the parts that a name may be wrapped into. */
static size_t longest_word(const struct box_set *set)
{
    size_t longest = 1;
    for (size_t i = 0; i < set->name_count; i++)
        for (const char *at = set->names[i]; *at; at += *at != '\0') {
            size_t length = strcspn(at, " /-,");
            longest = length > longest ? length : longest;
            at += length;
        }
    return longest;
}

/* Names lie flat under their boxes if no word need be broken, and otherwise stand upright. */
static void arrange_names(struct box_chart *chart)
{
    struct page *page = chart->page;
    const struct box_set *set = chart->set;
    double width = panel_width(page->settings), character = character_width(page->settings);
    double line = line_height(page->settings);
    bool is_text = page->settings->format == FORMAT_TEXT;
    double word = fmin((double)longest_word(set), is_text ? TEXT_NAME_COLUMNS : UPRIGHT_COLUMNS);
    double flat = (word + is_text) * character;
    chart->has_upright_names = !is_text && flat * (double)set->name_count > width;
    double room = fmin(width / (chart->has_upright_names ? 0.85 * line : flat),
                       (double)room_for_boxes(page->settings, chart->series));
    chart->places = (size_t)fmin((double)set->name_count, fmax(1, room));
    double slot = width / (double)chart->places;
    chart->name_rows =
        chart->has_upright_names ? (size_t)fmin(fmax(1, slot / line - 0.3), NAME_ROWS) : NAME_ROWS;
    chart->name_columns = !chart->has_upright_names ? (size_t)fmax(1, slot / character - is_text)
                          : chart->name_rows > 2    ? UPRIGHT_COLUMNS / 3
                                                    : UPRIGHT_COLUMNS / chart->name_rows;
    for (size_t i = 0; i < chart->places; i++) {
        struct label name = name_of(chart, i);
        page->tick_room =
            fmax(page->tick_room, chart->has_upright_names
                                      ? 0.92 * (double)name.columns * character - 0.5 * line
                                      : ((double)name.rows - 1) * line);
    }
    if (chart->places < set->name_count)
        page_warn(page, "the first %zu of %zu names are shown; a greater --size shows more",
                  chart->places, set->name_count);
    page->x.low = -0.5;
    page->x.high = (double)chart->places - 0.5;
    page->x.used = page->x.has_names = true;
}

static bool find_ranges(struct box_chart *chart)
{
    struct page *page = chart->page;
    const struct box_set *set = chart->set;
    bool has_zero = false, has_border = false;
    for (const struct box_summary *box = set->boxes; box < set->boxes + set->count; box++) {
        if (!is_drawn(chart, box))
            continue;
        if (page->y.log && box->quartiles[0] < 0)
            return fail("a log scale has no place for %g; give --y-scale linear",
                        box->quartiles[0]);
        for (size_t i = 0; i < QUARTILE_COUNT; i++)
            axis_include(&page->y, box->quartiles[i]);
        has_zero |= page->y.log && box->quartiles[0] == 0;
        has_border |= box->unsolved > 0;
        if (!set->names) {
            axis_include(&page->x, box->x);
            axis_reach(&page->x, box->x - 0.6 * set->pitch);
            axis_reach(&page->x, box->x + 0.6 * set->pitch);
        }
    }
    if (chart->are_bars)
        axis_reach(&page->y, page->y.log ? page->y.low / 2 : 0);
    axis_pad(&page->y, chart->are_bars && page->y.low >= 0 ? 0 : 0.04, 0.04);
    if (!set->names)
        limit_axis(&page->x, &page->settings->x_axis);
    limit_axis(&page->y, &page->settings->y_axis);
    axis_add_margins(&page->y, has_zero, has_border);
    page->keep_ranges = true;
    return true;
}

static unsigned pen_of(const struct box_chart *chart, const struct box_summary *box)
{
    return chart->set->series || chart->places <= RUN_COLOURS ? (unsigned)box->series + 1 : 1;
}

static void put_boxes(const struct box_chart *chart)
{
    struct page *page = chart->page;
    const struct box_set *set = chart->set;
    double pixel = (page->x.high - page->x.low) / page->box.width;
    double slot = fmin(set->pitch * (chart->series > 1 ? 0.85 : 1) / (double)chart->series,
                       MOST_BOX * pixel / BOX_SHARE);
    page_set(page, "thin", slot < (page->is_text ? 5 * page->character : 2 * LEAST_BOX) * pixel);
    page_begin_data(page, "boxes");
    for (const struct box_summary *box = set->boxes; box < set->boxes + set->count; box++) {
        double shift = set->series ? (double)box->series - (double)(chart->series - 1) / 2 : 0;
        double row[QUARTILE_COUNT + 3] = {box->x + shift * slot, slot * BOX_SHARE / 2};
        for (size_t i = 0; i < QUARTILE_COUNT; i++)
            row[2 + i] = axis_place(&page->y, chart->are_bars && i < 2 ? 0 : box->quartiles[i]);
        row[QUARTILE_COUNT + 2] = pen_of(chart, box);
        if (is_drawn(chart, box))
            page_values(page, row, COUNT_OF(row));
    }
    page_end_data(page);
}

/* Each count stands over the border, at the end of its own whisker. */
static void put_unsolved(const struct box_chart *chart)
{
    struct page *page = chart->page;
    const struct box_set *set = chart->set;
    page_begin_data(page, "unsolved");
    for (const struct box_summary *box = set->boxes; box < set->boxes + set->count; box++)
        if (box->unsolved && is_drawn(chart, box))
            page_row(page, box->x, page->y.high);
    page_end_data(page);
    for (const struct box_summary *box = set->boxes; box < set->boxes + set->count; box++) {
        char text[64];
        snprintf(text, sizeof text, "%" PRIu64 " of %" PRIu64, box->unsolved, box->count);
        if (chart->count_form != COUNT_OF_ALL)
            text[strcspn(text, " ")] = '\0';
        bool is_upright = chart->count_form == COUNT_UPRIGHT;
        if (box->unsolved && is_drawn(chart, box))
            page_text(page, text, page_x(page, box->x),
                      page->box.top - (is_upright ? 6 : 0.8 * page->line),
                      is_upright ? "left rotate by 90" : "center");
    }
    if (page->y.has_border)
        page_guide(page, page->x.low, page->y.high, page->x.high, page->y.high);
}

static void put_names(const struct box_chart *chart)
{
    struct page *page = chart->page;
    double bottom = page->box.top + page->box.height;
    for (size_t i = 0; i < chart->places; i++) {
        struct label name = name_of(chart, i);
        if (chart->has_upright_names)
            page_label(page, &name,
                       page_x(page, (double)i) - ((double)name.rows - 1) / 2 * page->line,
                       bottom + 6, "right rotate by 90");
        else
            page_label(page, &name, page_x(page, (double)i),
                       bottom + (page->is_text ? 1.5 * page->line - 2 : 0.85 * page->line),
                       "center");
    }
}

static void make_room_for_counts(struct box_chart *chart)
{
    const struct plot_settings *settings = chart->page->settings;
    double most = 1,
           columns = panel_width(settings) / character_width(settings) / (double)chart->places;
    for (size_t i = 0; i < chart->set->count; i++)
        most = fmax(most, (double)chart->set->boxes[i].count);
    double digits = floor(log10(most)) + 1;
    chart->count_form = columns >= 2 * digits + 5                                  ? COUNT_OF_ALL
                        : columns >= digits + 1 || settings->format == FORMAT_TEXT ? COUNT_ALONE
                                                                                   : COUNT_UPRIGHT;
    chart->page->above = chart->count_form == COUNT_UPRIGHT ? digits * character_width(settings)
                                                            : line_height(settings);
}

static void add_keys(struct box_chart *chart)
{
    struct page *page = chart->page;
    const struct box_set *set = chart->set;
    for (size_t i = 0; chart->series > 1 && i < chart->series; i++)
        page_add_key(page, SWATCH_BOX, (unsigned)i + 1, set->series->series[i].name, "");
    if (set->series && chart->series < set->series->count)
        page_warn(page, "the first %zu of %zu series are shown", chart->series, set->series->count);
    if (page->y.has_border) {
        page_add_key(page, SWATCH_POINT, PEN_UNSOLVED, "unsolved runs, ranked above all others",
                     "");
        make_room_for_counts(chart);
    }
    if (!chart->are_bars)
        page_note(page, "median, middle half and full range");
    if (set->covers > (page->x.whole ? 1 : 0))
        page_warn(page, "each box covers a range of %.10g in %s", set->covers, page->x.title);
}

bool draw_boxes(struct page *page, const struct box_set *set)
{
    const struct axis_settings *asked = &page->settings->x_axis;
    if (set->names && (asked->has_low || asked->has_high) && !page->x.has_data)
        return fail("--x-range does not apply to boxes that have names; keep some with --where");
    struct box_chart chart = {page, set, .series = 1, .are_bars = true};
    if (set->series)
        chart.series = set->series->count < RUN_COLOURS ? set->series->count : RUN_COLOURS;
    for (size_t i = 0; i < set->count; i++)
        chart.are_bars &= set->boxes[i].count == 1 && !set->boxes[i].unsolved;
    if (set->names)
        arrange_names(&chart);
    if (!find_ranges(&chart))
        return false;
    add_keys(&chart);
    page_add_panel(page, set->series && chart.series == 1 ? set->series->series->name : "", "");
    if (!page_begin(page))
        return false;
    page_panel(page);
    page_set(page, "are_bars", chart.are_bars);
    page_set(page, "is_log", page->y.log);
    put_boxes(&chart);
    put_unsolved(&chart);
    put_names(&chart);
    page_draw(page, TEMPLATE);
    return true;
}
