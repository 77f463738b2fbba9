/* A bar for each run or method, under its name. */
#include "plot/figures.h"

#include "plot/templates.h"

enum { USUAL_BARS = 24, NAME_ROWS = 3 };
static const double BAR_ROOM = 24;

static double mean_of(const struct series *series)
{
    double sum = 0;
    for (size_t i = 0; i < series->count; i++)
        sum += series->data[i].y;
    return sum / (double)series->count;
}

static struct label name_of(const struct sheet *sheet, size_t name)
{
    uint64_t width = sheet->settings->width;
    size_t columns = sheet->settings->format == FORMAT_TEXT ? width : width / 8;
    return label_fit(dictionary_text(&sheet->names, name), columns > 12 ? columns - 8 : 4,
                     NAME_ROWS);
}

/* A name's bars overlap, since each measure is a part of the one before. */
static void put_bars(const struct sheet *sheet, struct page *page, size_t shown, double row_height)
{
    double thickness = (BAR_ROOM - 10) / row_height;
    page_begin_data(page, "bars");
    for (const struct series *at = sheet->series; at < sheet->series + sheet->count; at++)
        if (at->name < shown)
            page_row(page, mean_of(at), (double)at->name + 1 - (BAR_ROOM / 2.0 + 2) / row_height,
                     thickness / 2, at->part ? PEN_MIDDLE : PEN_QUARTILES);
    page_end_data(page);
}

static void put_words(const struct sheet *sheet, struct page *page, size_t shown)
{
    for (const struct series *at = sheet->series; at < sheet->series + sheet->count; at++) {
        if (at->name >= shown || at->part)
            continue;
        double y = page_y(page, (double)at->name + 1) - BAR_ROOM / 2.0 - 2;
        struct label name = name_of(sheet, at->name);
        page_label(page, &name, page->box.left + page->character,
                   y - (double)name.rows * page->line, "left");
        char text[32];
        snprintf(text, sizeof text, mean_of(at) < 1e4 ? "%.4g" : "%.0f", mean_of(at));
        page_text(page, text, page_x(page, mean_of(at)) + page->character, y, "left");
    }
}

bool draw_totals(struct sheet *sheet, struct page *page)
{
    size_t shown = page_panel_limit(sheet->settings, sheet->names.count, USUAL_BARS), rows = 1;
    bool has_means = false;
    for (const struct series *at = sheet->series; at < sheet->series + sheet->count; at++)
        if (at->name < shown) {
            axis_include(&page->x, mean_of(at));
            has_means |= at->count > 1;
            size_t name_rows = name_of(sheet, at->name).rows;
            rows = name_rows > rows ? name_rows : rows;
        }
    page->x.title = has_means ? "mean nodes" : "nodes";
    page->x.whole = true;
    axis_include(&page->x, 0);
    axis_pad(&page->x, 0, 0.16);
    page->y = (struct axis){.reversed = true, .used = true, .high = (double)shown};
    double row_height = (double)(rows + 2) * 16 - (sheet->settings->format == FORMAT_TEXT ? 0 : 4);
    page->panel_height = row_height * (double)shown;
    page_add_panel(page, "", "");
    for (size_t i = 0; i < sheet->parts.count; i++)
        page_add_key(page, SWATCH_BOX, i ? PEN_MIDDLE : PEN_QUARTILES,
                     dictionary_text(&sheet->parts, i), "");
    page_note_omission(page, shown, sheet->names.count, "runs");
    if (!page_begin(page))
        return false;
    page_panel(page);
    put_bars(sheet, page, shown, page->box.height / (double)shown);
    put_words(sheet, page, shown);
    page_draw(page, totals_gp);
    return true;
}
