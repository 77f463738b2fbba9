#include "plot/page_layout.h"

#include <math.h>
#include <string.h>

enum { MOST_TEXT_ROWS = 4, MOST_AXIS_TITLE_ROWS = 3, MOST_NOTE_ROWS = 12 };
static const double LEAST_PANEL = 48, LEAST_COLUMN = 160, FLAT_BAR_HEIGHT = 8;

static struct label fit(const struct page *page, const char *text, double width)
{
    return label_fit(text, (size_t)fmax(4, width / page->character), MOST_TEXT_ROWS);
}

struct label layout_title(const struct page *page)
{
    const char *title = page->settings->title ? page->settings->title : page->title;
    return fit(page, title ? title : "", page->width * 0.8);
}

struct label layout_heading(const struct page *page, size_t panel)
{
    return fit(page, page->words.bytes + page->headings[panel], page->across - page->tick_width);
}

struct label layout_key(const struct page *page, size_t key)
{
    double room = page->settings->legend == LEGEND_RIGHT ? 0.4 * page->width - SWATCH_WIDTH
                  : is_legend_inside(page)    ? page->first.width - SWATCH_WIDTH - 2 * MARGIN
                  : is_narrow(page->settings) ? page->width - 1.5 * SWATCH_WIDTH
                                              : page->width - 4 * SWATCH_WIDTH;
    return fit(page, page->words.bytes + page->keys[key].text, room);
}

/* Words are narrower than the digits that `character` allows for, and a title may overhang. */
static struct label fit_axis_title(const struct page *page, const char *title, double length)
{
    double columns = page->is_text ? length / page->character : 1.1 * length / page->character + 3;
    return label_fit(title ? title : "", (size_t)fmax(4, columns), MOST_AXIS_TITLE_ROWS);
}

struct label layout_x_title(const struct page *page)
{
    return fit_axis_title(page, page->x.title, page->first.width);
}

struct label layout_y_title(const struct page *page)
{
    if (page->is_text)
        return label_fit(page->y.title ? page->y.title : "", page->settings->width - 1, 1);
    return fit_axis_title(page, page->y.title, page->first.height);
}

double layout_legend_left(const struct page *page)
{
    return is_narrow(page->settings)
               ? MARGIN
               : fmin(page->first.left, MARGIN + page->line + page->tick_width);
}

struct label layout_notes(struct page *page)
{
    double room = page->width - layout_legend_left(page) - MARGIN;
    return label_fit(buffer_text(&page->notes), (size_t)fmax(4, room / page->character),
                     MOST_NOTE_ROWS);
}

struct ticks layout_upright_ticks(const struct page *page, const struct axis *axis, double length)
{
    return axis_ticks(axis, length, page->line * (length < 160 ? 1.3 : 2), 0);
}

/* Text lies on a grid of characters. */
static double snap(const struct page *page, double length, double unit)
{
    return page->is_text ? floor(length / unit + 1e-6) * unit : floor(length);
}

/* The panel's height is not known yet, so this allows for a short one and a tall one. */
static double tick_width(const struct page *page, const struct axis *axis)
{
    double few = (double)layout_upright_ticks(page, axis, 100).widest;
    double many = (double)layout_upright_ticks(page, axis, 600).widest;
    return (fmax(few, many) + (page->is_text ? 2 : 2.4)) * page->character;
}

static size_t usual_columns(const struct page *page)
{
    size_t count = page->panel_count;
    if (page->is_text || page->is_animated)
        return 1;
    if (page->most_columns && count > page->most_columns)
        return page->most_columns;
    if (page->strips)
        return count <= 4 ? 1 : 2;
    return count <= 3 ? count : count == 4 ? 2 : count <= 9 ? 3 : 4;
}

/* A few panels with axes are better stacked than squeezed. Many would make the page too long. */
static double least_column(const struct page *page)
{
    if (page->least_column > 0)
        return page->least_column;
    return LEAST_COLUMN * (page->strips ? 2 : page->y.title && page->panel_count <= 4 ? 1.5 : 1);
}

static double flat_bar_room(const struct page *page)
{
    return FLAT_BAR_HEIGHT + 4 + page->line;
}

/* Keys fill rows from the left, or stand in one column beside or inside a panel. */
static void lay_out_keys(struct page *page)
{
    bool in_rows = page->settings->legend <= LEGEND_ABOVE;
    double room = in_rows ? page->width - layout_legend_left(page) - MARGIN : 0;
    double x = 0, y = 0, row_height = 0, widest = 0;
    for (size_t i = 0; i < page->key_count; i++) {
        struct label label = layout_key(page, i);
        double width = SWATCH_WIDTH + (double)label.columns * page->character;
        if (x > 0 && x + width > room) {
            y += row_height;
            x = row_height = 0;
        }
        page->keys[i].x = x;
        page->keys[i].y = y;
        widest = fmax(widest, x + width);
        x += width + 2 * page->character;
        row_height = fmax(row_height, (double)label.rows * page->line + (page->is_text ? 0 : 3));
    }
    page->legend.width = widest;
    page->legend.height = y + row_height;
}

static void lay_out_across(struct page *page)
{
    bool narrow = is_narrow(page->settings);
    bool has_bar = page->colour.title && !page->is_text && !narrow;
    double left = page->is_text ? 0 : MARGIN + (double)page->y_title_rows * page->line;
    double right = has_bar  ? COLOUR_BAR_WIDTH + tick_width(page, &page->colour) + 2 * page->line
                   : narrow ? 0
                            : MARGIN;
    if (page->settings->legend == LEGEND_RIGHT) {
        lay_out_keys(page);
        right += page->legend.width;
    }
    page->tick_width =
        page->before + (page->y.title ? tick_width(page, &page->y) : page->character);
    for (size_t i = 1; page->other_ys && i < page->panel_count; i++)
        page->tick_width = fmax(page->tick_width, tick_width(page, &page->other_ys[i - 1]));
    page->across = (page->width - left - right) / (double)page->columns;
    page->first.left = left + page->tick_width;
    double after = page->beside + 2 * MARGIN;
    page->first.width = snap(page, page->across - page->tick_width - after, page->character);
}

static double usual_height(const struct page *page)
{
    if (page->panel_height > 0)
        return page->panel_height;
    double strip = page->columns > 1 ? 0.4 : page->rows > 2 ? 0.17 : page->rows > 1 ? 0.24 : 0.42;
    double aspect = page->aspect > 0    ? page->aspect
                    : page->strips      ? strip
                    : page->columns > 1 ? 0.8
                                        : 0.56;
    if (is_narrow(page->settings) && page->columns == 1 && !page->keep_aspect &&
        (page->strips || page->rows == 1))
        aspect *= 1.35; /* text does not shrink with the page, so the data needs more height */
    double height = fmax(page->first.width * aspect, page->strips ? 4.5 * page->line : 0);
    if (page->keep_aspect)
        return fmin(height, page->is_text ? 3 * page->width : 0.8 * page->width);
    return page->is_text && page->aspect == 0
               ? fmin(height, (page->rows > 1 ? 10 : 16) * page->line)
               : height;
}

static void lay_out_down(struct page *page, double given_height)
{
    for (size_t i = 0; i < page->panel_count; i++) {
        size_t rows = layout_heading(page, i).rows;
        page->heading_rows = rows > page->heading_rows ? rows : page->heading_rows;
    }
    double line = page->line, gap = page->is_text ? 0 : MARGIN;
    size_t title_rows = layout_title(page).rows;
    double top = gap + (double)title_rows * line + (title_rows ? gap : 0);
    double above = (double)(page->heading_rows + page->is_text) * line + page->above + gap;
    double below = page->below + page->tick_room + (page->x.title ? line + gap : gap);
    double notes = (double)layout_notes(page).rows * line;
    enum legend_place place = page->settings->legend;
    lay_out_keys(page);
    page->legend.top = top;
    top += place == LEGEND_ABOVE ? page->legend.height : 0;
    double colour_key = !page->colour.title         ? 0
                        : page->is_text             ? line
                        : is_narrow(page->settings) ? flat_bar_room(page)
                                                    : 0;
    double legend = (place == LEGEND_BELOW ? page->legend.height : 0) + colour_key + notes;
    double x_title = (double)layout_x_title(page).rows * line;
    double bottom = (page->x.title ? x_title + gap : 0) + legend + (page->is_text ? line : gap);

    double rows = (double)page->rows, between = page->is_text ? line : 1.5 * gap;
    bottom += (rows - 1) * between;
    double height = given_height > 0 ? (given_height - top - bottom) / rows - above - below
                                     : fmax(usual_height(page), LEAST_PANEL);
    page->first.height = snap(page, height, line);
    page->first.top = top + above;
    page->down = above + page->first.height + below + between;
    double panels = fmax(rows * (page->down - between),
                         place == LEGEND_RIGHT ? above + page->legend.height : 0);
    page->height = given_height > 0 ? given_height : ceil(top + panels + bottom);
    if (place == LEGEND_BELOW)
        page->legend.top = page->height - legend - gap;
    page->notes_top = page->height - notes - gap;
}

static void restore_aspect(struct page *page)
{
    struct box *box = &page->first;
    double width = snap(page, fmin(box->width, box->height / page->aspect), page->character);
    width = fmax(width, 2 * page->character);
    box->left += page->is_text ? 0 : floor((box->width - width) / 2);
    box->width = width;
    box->height = fmax(snap(page, fmin(box->height, width * page->aspect), page->line), page->line);
}

/* False if the legend does not fit where the user wants it. */
static bool place_legend(struct page *page)
{
    enum legend_place place = page->settings->legend;
    struct box *legend = &page->legend, panel = page->first;
    legend->left = layout_legend_left(page);
    if (place == LEGEND_RIGHT) {
        legend->left = page->width - legend->width - MARGIN;
        legend->top = panel.top;
        return legend->top + legend->height <= page->notes_top;
    }
    if (!is_legend_inside(page))
        return true;
    bool is_left = place == LEGEND_TOP_LEFT || place == LEGEND_BOTTOM_LEFT;
    double gap = page->is_text ? 0 : MARGIN / 2;
    legend->left = panel.left + (is_left ? MARGIN : panel.width - legend->width - gap);
    legend->top =
        panel.top + (place <= LEGEND_TOP_RIGHT ? gap : panel.height - legend->height - gap);
    return legend->height + gap <= panel.height && legend->width + gap <= panel.width;
}

bool lay_out(struct page *page)
{
    const struct plot_settings *settings = page->settings;
    page->is_text = settings->format == FORMAT_TEXT;
    page->is_animated = settings->format == FORMAT_GIF && page->may_animate;
    page->character = character_width(settings);
    page->line = line_height(settings);
    page->width = (double)settings->width * (page->is_text ? page->character : 1);
    if (page->usual_width > 0 && !page->is_text && !settings->size_given)
        page->width = fmin(page->width, page->usual_width * font_scale(settings));

    double room = fmax(1, floor(page->width / least_column(page) / font_scale(settings)));
    page->columns = (size_t)fmin((double)usual_columns(page), room);
    page->rows = page->is_animated ? 1 : (page->panel_count + page->columns - 1) / page->columns;
    /* The rows of the y axis's title depend on the panel's height, which depends on them. */
    for (page->y_title_rows = page->y.title && *page->y.title;; page->y_title_rows++) {
        lay_out_across(page);
        lay_out_down(page, (double)settings->height * (page->is_text ? page->line : 1));
        if (layout_y_title(page).rows <= page->y_title_rows)
            break;
    }
    if (page->first.width < LEAST_PANEL || page->first.height < LEAST_PANEL)
        return fail(
            "the figure is too small for what it must show; raise --size or lower --panels");
    if (page->keep_aspect)
        restore_aspect(page);
    return place_legend(page) ||
           fail("the legend does not fit there; raise --size, or give --legend below");
}

struct box layout_panel(const struct page *page, size_t panel)
{
    size_t place = page->is_animated ? 0 : panel, row = place / page->columns;
    struct box box = page->first;
    box.left += floor((double)(place % page->columns) * page->across);
    box.top += (double)row * page->down;
    return box;
}

struct box layout_colour_bar(const struct page *page)
{
    if (is_narrow(page->settings)) {
        double left = 2 * MARGIN + (double)strlen(page->colour.title) * page->character;
        left = fmin(left, 0.6 * page->width);
        return (struct box){left, page->notes_top - flat_bar_room(page) + 4,
                            page->width - left - 3 * MARGIN, FLAT_BAR_HEIGHT};
    }
    struct box last = layout_panel(page, page->columns - 1);
    double span = (double)(page->rows - 1) * page->down + last.height;
    return (struct box){last.left + last.width + page->beside + 2 * MARGIN, last.top,
                        COLOUR_BAR_WIDTH, fmin(span, 400)};
}
