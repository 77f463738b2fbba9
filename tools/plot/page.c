#include "plot/page.h"

#include "figure/frames.h"
#include "plot/gif.h"
#include "plot/page_layout.h"

#include <math.h>

static size_t add_words(struct page *page, const char *name, const char *detail)
{
    size_t start = page->words.size;
    buffer_printf(&page->words, "%s%s%s%c", name, *name && *detail ? ", " : "", detail, '\0');
    return start;
}

void page_add_panel(struct page *page, const char *name, const char *detail)
{
    page->headings[page->panel_count++] = add_words(page, name, detail);
}

void page_add_key(struct page *page, unsigned swatch, unsigned pen, const char *name,
                  const char *detail)
{
    page->keys[page->key_count++] =
        (struct key){.text = add_words(page, name, detail), .swatch = swatch, .pen = pen};
}

PRINTF_LIKE(3, 0)
static void append_note(struct buffer *notes, const char *separator, const char *format,
                        va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    buffer_append_text(notes, notes->size ? separator : "");
    buffer_vprintf(notes, format, copy);
    va_end(copy);
}

PRINTF_LIKE(3, 0)
static void add_note(struct page *page, bool is_warning, const char *format, va_list arguments)
{
    if (!page->settings->no_notes)
        append_note(&page->notes, "\n", format, arguments);
    if (page->settings->no_notes || is_warning)
        append_note(&page->notices, "; ", format, arguments);
}

void page_note(struct page *page, const char *text)
{
    page_notef(page, "%s", text);
}

void page_notef(struct page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_note(page, false, format, arguments);
    va_end(arguments);
}

void page_warn(struct page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_note(page, true, format, arguments);
    va_end(arguments);
}

size_t page_panel_limit(const struct plot_settings *settings, size_t count, size_t usual)
{
    size_t limit = settings->panels ? settings->panels : usual;
    return count < limit ? count : limit;
}

void page_note_omission(struct page *page, size_t shown, size_t count, const char *things)
{
    if (shown == count)
        return;
    page_warn(page, "%zu of %zu %s are shown", shown, count, things);
    bool are_frames = page->may_animate && shown == page->settings->frames;
    buffer_printf(&page->notices, "; --%s raises the limit", are_frames ? "frames" : "panels");
}

/* SVG measures a font in pixels, and the other formats in points. */
static double font_size(const struct plot_settings *settings)
{
    return settings->font.size * (settings->format == FORMAT_SVG ? 96.0 / 72 : 1);
}

static size_t frame_count(const struct page *page)
{
    return page->is_animated ? page->panel_count : page->frames;
}

static void put_terminal(struct page *page)
{
    struct buffer *script = &page->script;
    double width = page->width, height = page->height, zoom = page->settings->zoom;
    buffer_append_text(script, "set terminal ");
    switch (page->settings->format) {
    case FORMAT_TEXT:
        buffer_printf(script, "dumb nofeed size %.0f,%.0f %s", width / page->character,
                      height / page->line,
                      page->settings->on_terminal && !page->settings->grey ? "ansi" : "mono");
        break;
    case FORMAT_PNG:
        buffer_printf(script,
                      "pngcairo size %.0f,%.0f rounded fontscale %g linewidth %g pointscale %g",
                      width * zoom, height * zoom, zoom, zoom, zoom);
        break;
    case FORMAT_SVG:
        buffer_printf(script, "svg size %.0f,%.0f rounded background 'white'", width, height);
        break;
    case FORMAT_PDF:
        buffer_printf(script, "pdfcairo size %.4fin,%.4fin rounded fontscale 0.75 linewidth 1.5",
                      width / 96, height / 96);
        break;
    case FORMAT_GIF:
        if (uses_gif_terminal(page->settings))
            buffer_printf(script, "gif animate delay %d size %.0f,%.0f",
                          frame_delay(page->settings->delay, frame_count(page)), width, height);
        else
            buffer_printf(script, "pngcairo size %.0f,%.0f rounded", width, height);
        break;
    }
    if (!page->is_text)
        buffer_printf(script, " font '%s,%.4g'", page->settings->font.name,
                      font_size(page->settings));
    buffer_append_text(script, " noenhanced\n");
}

void limit_axis(struct axis *axis, const struct axis_settings *asked)
{
    axis->low = asked->has_low ? asked->low : axis->low;
    axis->high = asked->has_high ? asked->high : axis->high;
    if (!asked->has_low && !asked->has_high)
        return;
    /* A panel with axes of its own may have nothing within an open range. */
    if (!is_a_range(axis->low, axis->high)) {
        axis->low = axis->high = asked->has_low ? asked->low : asked->high;
        axis_pad(axis, 0, 0);
    }
    axis->used = true;
}

static void apply_axis_settings(struct page *page)
{
    const struct axis_settings *asked[] = {&page->settings->x_axis, &page->settings->y_axis};
    struct axis *axes[] = {&page->x, &page->y};
    for (size_t i = 0; i < 2; i++) {
        if (axes[i]->title && asked[i]->label)
            axes[i]->title = asked[i]->label;
        if (axes[i]->title && !page->keep_ranges && !(i && page->keeps_y_range))
            limit_axis(axes[i], asked[i]);
    }
}

static bool check_range(struct page *page, const struct axis *axis,
                        const struct axis_settings *asked, char name)
{
    double low = asked->has_low ? asked->low : -HUGE_VAL;
    double high = asked->has_high ? asked->high : HUGE_VAL;
    if ((asked->has_low && !axis_admits(axis, low)) ||
        (asked->has_high && !axis_admits(axis, high)))
        return fail("--%c-range: a log scale has no place for 0 or less; leave that end out, or "
                    "give --%c-scale linear",
                    name, name);
    if (!axis->has_data || (axis->least >= low && axis->greatest <= high))
        return true;
    if (axis->greatest < low || axis->least > high)
        return fail("--%c-range leaves nothing to draw, since the data run from %g to %g", name,
                    axis->least, axis->greatest);
    page_warn(page, "the %c axis is cut: the data run from %s to %s", name,
              tick_at(axis->least, 3).text, tick_at(axis->greatest, 3).text);
    return true;
}

bool page_begin(struct page *page)
{
    if (!check_range(page, &page->x, &page->settings->x_axis, 'x') ||
        !check_range(page, &page->y, &page->settings->y_axis, 'y'))
        return false;
    apply_axis_settings(page);
    if (page->settings->legend == LEGEND_NONE)
        page->key_count = 0;
    if (page->words.failed || page->notes.failed || !lay_out(page))
        return false;
    if (!check_gif_size(frame_count(page), page->width, page->height))
        return false;
    put_terminal(page);
    buffer_printf(&page->script, "FACE = '%s'\n", page->settings->font.name);
    page_set(page, "WIDTH", page->width);
    page_set(page, "HEIGHT", page->height);
    page_set(page, "IS_TEXT", page->is_text);
    page_set(page, "FONT", font_size(page->settings));
    page_set(page, "POINT", page->settings->format == FORMAT_SVG ? 0.75 : 1);
    buffer_append_text(&page->script, style_gp);
    if (page->is_text)
        buffer_append_text(&page->script, text_gp);
    else if (page->settings->grey)
        buffer_append_text(&page->script, grey_gp);
    if (uses_gif_terminal(page->settings))
        buffer_append_text(&page->script, "set palette maxcolors 64\n");
    return true;
}

void page_text(struct page *page, const char *text, double x, double y, const char *how)
{
    struct label label = label_fit(text, SIZE_MAX, 1);
    page_label(page, &label, x, y, how);
}

static void put_colour_bar(struct page *page)
{
    bool is_flat = is_narrow(page->settings);
    struct box bar = layout_colour_bar(page);
    struct ticks ticks = is_flat ? axis_ticks(&page->colour, bar.width, 12, page->character)
                                 : layout_upright_ticks(page, &page->colour, bar.height);
    page_axis(page, "cb", &page->colour, ticks);
    buffer_printf(&page->script,
                  "set colorbox %s user border 98 origin X(%.1f), Y(%.1f) size %.4f, %.4f\n",
                  is_flat ? "horizontal" : "vertical", bar.left, bar.top + bar.height,
                  bar.width / page->width, bar.height / page->height);
    if (is_flat) {
        buffer_append_text(&page->script, "set cbtics offset 0, 0.45\n");
        page_text(page, page->colour.title, bar.left - MARGIN, bar.top + bar.height / 2, "right");
    } else {
        page_text(page, page->colour.title,
                  bar.left + bar.width + (double)(ticks.widest + 3) * page->character + MARGIN,
                  bar.top + bar.height / 2, UPRIGHT);
    }
}

static void put_shade_key(struct page *page, double y)
{
    char text[128];
    snprintf(text, sizeof text, "%s: %s ░▒▓█ %s", page->colour.title,
             tick_at(page->colour.low, 3).text, tick_at(page->colour.high, 3).text);
    page_text(page, text, page->first.left, y, "left");
}

static void put_key(struct page *page, size_t index)
{
    const struct key *key = &page->keys[index];
    double x = page->legend.left + key->x, y = page->legend.top + key->y + page->line / 2;
    unsigned swatch = page->is_text ? 0 : key->swatch;
    if (page->is_text)
        buffer_printf(&page->script,
                      "set label %u glyph(%u) at screen X(%.1f), Y(%.1f) front textcolor lt %u\n",
                      ++page->label_count, key->pen, x + 12, y, key->pen);
    if (swatch & (SWATCH_LINE | SWATCH_BOX))
        buffer_printf(&page->script,
                      "set arrow from screen X(%.1f), Y(%.1f) to screen X(%.1f), Y(%.1f) nohead "
                      "front lt %u%s\n",
                      x + (swatch & SWATCH_BOX ? 8 : 0), y, x + (swatch & SWATCH_BOX ? 20 : 24), y,
                      key->pen, swatch & SWATCH_BOX ? " lw 10" : "");
    if (swatch & SWATCH_POINT)
        buffer_printf(&page->script,
                      "set label %u '' at screen X(%.1f), Y(%.1f) front point lt %u\n",
                      ++page->label_count, x + 12, y, key->pen);
    struct label label = layout_key(page, index);
    page_label(page, &label, x + SWATCH_WIDTH, y, "left");
}

static void put_legend(struct page *page)
{
    struct box box = page->legend;
    if (page->key_count && is_legend_inside(page) && !page->is_text)
        buffer_printf(
            &page->script,
            "set object rectangle from screen X(%.1f), Y(%.1f) to screen X(%.1f), "
            "Y(%.1f) front fillcolor '#ffffff' fillstyle transparent solid 0.8 noborder\n",
            box.left - 2, box.top, box.left + box.width, box.top + box.height);
    for (size_t i = 0; i < page->key_count; i++)
        put_key(page, i);
}

/* What belongs to the page as a whole is drawn with its first panel. */
static void put_surroundings(struct page *page)
{
    struct label title = layout_title(page);
    struct label notes = layout_notes(page);
    double left = layout_legend_left(page);
    buffer_append_text(&page->script, "set multiplot\n");
    page_label(page, &title, page->width / 2, (page->is_text ? 0 : MARGIN) + page->line / 2,
               "center font TITLE");
    put_legend(page);
    page_label(page, &notes, left, page->notes_top + page->line / 2, "left");
    if (page->colour.title && page->is_text)
        put_shade_key(page, page->notes_top - page->line / 2);
    else if (page->colour.title)
        put_colour_bar(page);
}

static void put_titles(struct page *page)
{
    struct box box = page->box;
    double line = page->line, middle = box.left + box.width / 2;
    double over = box.top - page->above - (page->is_text ? line : 5);
    struct label heading = layout_heading(page, page->panel);
    /* gnuplot drops a text that would start off the page, as over a small map. */
    double least = ((double)heading.columns / 2 + 1) * page->character;
    page_label(page, &heading, fmax(middle, least), over - ((double)heading.rows - 0.5) * line,
               "center");
    struct label x_title = layout_x_title(page), y_title = layout_y_title(page);
    if (page->is_animated || page->panel + page->columns >= page->panel_count)
        page_label(page, &x_title, middle,
                   box.top + box.height + page->tick_room +
                       (page->is_text ? 2.5 * line - 2 : 1.8 * line + 6),
                   "center");
    if (page->is_text)
        page_label(page, &y_title, 0, over + line / 2, "left");
    else if (page->panel % page->columns == 0)
        page_label(page, &y_title,
                   box.left - page->tick_width - ((double)y_title.rows - 0.5) * line,
                   box.top + box.height / 2, UPRIGHT);
}

/* gnuplot rounds shares of the screen too coarsely for text, so there it is given characters. */
static void put_margins(struct page *page)
{
    struct box box = page->box;
    double right = box.left + box.width, bottom = box.top + box.height;
    if (page->is_text)
        buffer_printf(&page->script, "set margins %.0f, %.0f, %.0f, %.0f\n",
                      box.left / page->character, (page->width - right) / page->character - 1,
                      (page->height - bottom) / page->line - 1, box.top / page->line);
    else
        buffer_printf(
            &page->script,
            "set margins screen X(%.1f), screen X(%.1f), screen Y(%.1f), screen Y(%.1f)\n",
            box.left, right, bottom, box.top);
}

void page_panel(struct page *page)
{
    struct box box = page->box = layout_panel(page, page->panel);
    page->label_count = 0;
    apply_axis_settings(page);
    if (page->other_ys && page->panel)
        page->y = page->other_ys[page->panel - 1];
    buffer_printf(&page->script, "\n# Panel %zu\n", page->panel + 1);
    if (page->panel == 0 || page->is_animated)
        put_surroundings(page);
    put_margins(page);
    page_axis(page, "x", &page->x,
              axis_ticks(&page->x, box.width, 2.5 * page->character, page->character));
    page_axis(page, "y", &page->y, layout_upright_ticks(page, &page->y, box.height));
    put_titles(page);
}

void page_draw(struct page *page, const char *template)
{
    buffer_append_text(&page->script, template);
    buffer_append_text(&page->script, "unset label; unset arrow; unset object; unset colorbox\n");
    if (++page->panel == page->panel_count || page->is_animated)
        buffer_append_text(&page->script, "unset multiplot\n");
}

void page_next_frame(struct page *page)
{
    page->panel = page->panel_count = 0;
}

void page_free(struct page *page)
{
    buffer_free(&page->script);
    buffer_free(&page->words);
    buffer_free(&page->notes);
    buffer_free(&page->notices);
}
