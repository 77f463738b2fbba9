/* The pieces of a page's script that carry data: numbers, ticks and text. */
#include "plot/page.h"

#include "plot/page_layout.h"

#include <math.h>
#include <string.h>

void page_set(struct page *page, const char *variable, double value)
{
    buffer_printf(&page->script, "%s = %.12g\n", variable, value);
}

/* Small marks between the powers of ten show at a glance that a scale is logarithmic. */
static void put_minor_ticks(struct page *page, const struct axis *axis, const struct ticks *ticks)
{
    bool has_margins = axis->has_zero || axis->has_border;
    double low = has_margins ? axis->scale_low : axis->low;
    double high = has_margins ? axis->scale_high : axis->high;
    if (!axis->log || page->is_text || high < 6 * low ||
        log10(high / low) > (double)ticks->count + 1)
        return;
    for (int power = (int)floor(log10(low)); power < log10(high); power++)
        for (int digit = 2; digit < 10; digit++) {
            double value = digit * pow(10, power);
            bool is_wanted = value >= low && value <= high && !(axis->whole && power < 0);
            for (size_t i = 0; i < ticks->count; i++)
                is_wanted &= ticks->at[i].value != value;
            if (is_wanted)
                buffer_printf(&page->script, ", '' %.12g 1", value);
        }
}

static void put_ticks(struct page *page, const char *name, const struct axis *axis,
                      const struct ticks *ticks)
{
    buffer_printf(&page->script, "set %stics scale TICK out nomirror (", name);
    for (size_t i = 0; i < ticks->count; i++)
        buffer_printf(&page->script, "%s'%s' %.12g", i ? ", " : "", ticks->at[i].text,
                      ticks->at[i].value);
    if (axis == &page->x || axis == &page->y)
        put_minor_ticks(page, axis, ticks);
    buffer_append_text(&page->script, ")\n");
}

void page_axis(struct page *page, const char *name, const struct axis *axis, struct ticks ticks)
{
    buffer_printf(&page->script, "unset logscale %s; set %srange [%.12g:%.12g]", name, name,
                  axis->reversed ? axis->high : axis->low, axis->reversed ? axis->low : axis->high);
    if (axis->log)
        buffer_printf(&page->script, "; set logscale %s", name);
    buffer_append_char(&page->script, '\n');
    if (axis->title && !axis->has_names && ticks.count)
        put_ticks(page, name, axis, &ticks);
    else
        buffer_printf(&page->script, "unset %stics\n", name);
}

void page_begin_data(struct page *page, const char *name)
{
    buffer_printf(&page->script, "$%s << EOD\n", name);
}

void page_values(struct page *page, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_printf(&page->script, "%.12g%c", values[i], i + 1 < count ? ' ' : '\n');
}

void page_level_marks(struct page *page, double x, double to_x, double y)
{
    int places = page->is_text ? (int)(2 * page->box.width / page->character) : 0;
    for (int place = 0; place < places; place++) {
        double at = axis_value(&page->x, (place + 0.5) / places);
        if (at > x && at < to_x)
            page_row(page, at, y, 1);
    }
}

void page_break(struct page *page)
{
    buffer_append_text(&page->script, "\n\n");
}

void page_end_data(struct page *page)
{
    buffer_append_text(&page->script, "EOD\n");
}

/* Two of gnuplot's drivers read character references in text, and SVG forbids "]]>". */
static bool needs_reference(const struct plot_settings *settings, const char *text, const char *at)
{
    if (settings->format == FORMAT_SVG)
        return strncmp(at, "&#", 2) == 0 || (*at == '>' && at > text && at[-1] == ']');
    return uses_gif_terminal(settings) && *at == '&';
}

/* gnuplot interprets nothing in a data block but its end marker, which the bar before each
 * row rules out. */
void page_label(struct page *page, const struct label *label, double x, double y, const char *how)
{
    if (!label->rows)
        return;
    page_begin_data(page, "text");
    buffer_append_char(&page->script, '|');
    for (const char *at = label->text; *at; at++) {
        if (needs_reference(page->settings, label->text, at))
            buffer_printf(&page->script, "&#x%x;", (unsigned)*at);
        else
            buffer_append_char(&page->script, *at);
        if (*at == '\n')
            buffer_append_char(&page->script, '|');
    }
    buffer_append_char(&page->script, '\n');
    page_end_data(page);
    double across = strstr(how, "rotate") ? page->line : 0, down = page->line - across;
    for (size_t row = 0; row < label->rows; row++)
        buffer_printf(
            &page->script, "set label %u typed($text[%zu]) at screen X(%.1f), Y(%.1f) %s front\n",
            ++page->label_count, row + 1, x + (double)row * across, y + (double)row * down, how);
}

void page_guide(struct page *page, double x, double y, double to_x, double to_y)
{
    if (!page->is_text)
        buffer_printf(&page->script,
                      "set arrow from first %.12g, %.12g to first %.12g, %.12g nohead back "
                      "linetype GUIDE\n",
                      x, y, to_x, to_y);
}

double page_x(const struct page *page, double value)
{
    return page->box.left + page->box.width * axis_share(&page->x, value);
}

double page_y(const struct page *page, double value)
{
    double share = axis_share(&page->y, value);
    return page->box.top + page->box.height * (page->y.reversed ? share : 1 - share);
}

void page_shades(struct page *page, double (*sample)(const void *picture, double x, double y),
                 const void *picture)
{
    int columns = (int)(page->box.width / page->character);
    int rows = (int)(page->box.height / page->line);
    /* The middle of a character is just where gnuplot's rounding is in doubt. */
    double nudge_x = -0.25 / columns, nudge_y = (page->y.reversed ? 0.25 : -0.25) / rows;
    page_set(page, "nudge_x", nudge_x * (page->x.high - page->x.low));
    page_set(page, "nudge_y", nudge_y * (page->y.high - page->y.low));
    /* Ticks move with the shades, or each would stand beside the row above its own. */
    struct ticks ticks = layout_upright_ticks(page, &page->y, page->box.height);
    for (size_t i = 0; i < ticks.count; i++)
        ticks.at[i].value =
            fmax(page->y.low, ticks.at[i].value + nudge_y * (page->y.high - page->y.low));
    page_axis(page, "y", &page->y, ticks);
    page_begin_data(page, "shades");
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            double x = axis_value(&page->x, (column + 0.5) / columns + nudge_x);
            double y = axis_value(&page->y, (row + 0.5) / rows + nudge_y),
                   value = sample(picture, x, y);
            if (value == SHADE_WALL)
                page_row(page, x, y, 0);
            else if (!isnan(value))
                page_row(page, x, y,
                         1 + fmin(3, fmax(0, floor(4 * axis_share(&page->colour, value)))));
        }
    page_end_data(page);
}
