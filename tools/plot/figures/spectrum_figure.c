/* Spectra, with a scale of periods, and the periods of their clearest peaks. */
#include "plot/chart.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* The first bins hold a run's slow drift. A peak near them needs so many cycles to be a rhythm. */
enum { MOST_PEAKS = 5, LEAST_CYCLES = 16 };

/* The width that a peak's label needs. */
static double peak_room(const struct page *page)
{
    return 44 * font_scale(page->settings);
}

static void put_period_scale(struct page *page)
{
    static const double PERIODS[] = {2, 3, 4, 5, 10, 20, 100, 6, 8, 2.5, 50, 1e3, 1e4, 1e5, 1e6};
    struct ticks ticks = {0};
    for (size_t i = 0; i < COUNT_OF(PERIODS); i++) {
        double x = page_x(page, 1 / PERIODS[i]);
        double half_width = (double)strlen(tick_at(PERIODS[i], 3).text) * page->character / 2;
        bool fits = x - half_width >= page->box.left - page->character / 2 && x >= page->box.left &&
                    x <= page->box.left + page->box.width + 0.5;
        for (size_t j = 0; j < ticks.count; j++)
            fits &= fabs(x - page_x(page, ticks.at[j].value)) > 4.5 * page->character;
        if (fits) {
            ticks.at[ticks.count] = tick_at(PERIODS[i], 3);
            ticks.at[ticks.count++].value = 1 / PERIODS[i];
        }
    }
    buffer_append_text(&page->script, "set border 7\n");
    page_axis(page, "x2", &page->x, ticks);
    page_text(page, "period", page->box.left - page->character,
              page->box.top - page->line * (page->is_text ? 0.5 : 0.95), "right");
}

/* The power of noise is exponential, so it passes t times the mean of n neighbours with
 * probability (1 + t/n)^-n. This is the t that one spectrum in twenty would reach anywhere. */
static double chance_ratio(double neighbours, size_t points)
{
    return neighbours * (pow(20.0 * (double)points, 1 / neighbours) - 1);
}

/* Whether the point tops all that are near enough to share its label, by more than the highest
 * of so many would by chance. A log scale shows the noise floor, so there the test is stricter. */
static bool stands_out(const struct page *page, const struct series *series, size_t peak)
{
    const struct data_point *data = series->points;
    double x = page_x(page, data[peak].x), sum = 0, power = 0, count = 0;
    for (int side = -1; side <= 1; side += 2)
        for (size_t i = peak + (size_t)side; i < series->count; i += (size_t)side) {
            if (count > 0 && !(fabs(page_x(page, data[i].x) - x) <= peak_room(page)))
                break;
            if (data[i].y > data[peak].y || (data[i].y == data[peak].y && side < 0))
                return false;
            sum += data[i].y;
            power += data[i].y * data[i].y;
            count++;
        }
    return count > 0 && data[peak].y > (1 + 0.27 * log2(count)) * sum / count &&
           (!page->y.log ||
            data[peak].y > sqrt(chance_ratio(count, series->count) * power / count));
}

static void label_peaks(struct page *page, const struct series *series)
{
    struct peak {
        double height;
        const struct data_point *at;
    } peaks[MOST_PEAKS + 1] = {{0}};
    for (size_t i = 0; i < series->count; i++) {
        struct peak peak = {series->points[i].y, &series->points[i]};
        double from_left = page_x(page, peak.at->x) - page->box.left;
        bool is_past_drift = from_left > peak_room(page) / 2 ||
                             (i >= LEAST_CYCLES && !page->y.log && from_left >= 0);
        if (!is_past_drift || axis_share(&page->y, peak.height) < 0.04 || peak.at->x <= 0 ||
            !page_shows(page, peak.at->x, peak.height) || !stands_out(page, series, i))
            continue;
        size_t place = MOST_PEAKS;
        for (; place && peaks[place - 1].height < peak.height; place--)
            peaks[place] = peaks[place - 1];
        peaks[place] = peak;
    }
    for (size_t i = 0; i < MOST_PEAKS && peaks[i].at; i++) {
        char text[32];
        snprintf(text, sizeof text, peaks[i].at->x > 0.01 ? "%.3g" : "%.0f", 1 / peaks[i].at->x);
        double y = page_y(page, peaks[i].height) - page->line * 0.6;
        double least_x = page->box.left + ((double)strlen(text) + 1) * page->character / 2;
        page_text(page, text, fmax(page_x(page, peaks[i].at->x), least_x),
                  fmax(y, page->box.top + page->line / 2), "center textcolor linetype PATH");
    }
}

static void annotate(struct page *page, const struct series *only)
{
    put_period_scale(page);
    if (only)
        label_peaks(page, only);
}

/* Slow drift can dwarf all the rest of a spectrum, which a linear scale would then hide. */
static bool needs_log_scale(const struct dataset *dataset)
{
    size_t hidden = 0;
    for (const struct series *series = dataset->series; series < dataset->series + dataset->count;
         series++) {
        double most = 0, most_of_rest = 0;
        for (const struct data_point *at = series->points; at < series->points + series->count;
             at++) {
            most = fmax(most, at->y);
            most_of_rest = fmax(most_of_rest, at->x > 0.1 ? at->y : 0);
        }
        hidden += most_of_rest > 0 && most_of_rest < most / 5;
    }
    return hidden && 2 * hidden >= dataset->count;
}

static bool draw_spectrum(struct dataset *dataset, struct page *page)
{
    page->x = (struct axis){.title = "frequency (cycles per visit)"};
    page->y = (struct axis){.title = "strength", .log = needs_log_scale(dataset)};
    page->x.log = dataset->settings->x_scale == SCALE_LOG;
    axis_reach(&page->x, 0);
    axis_reach(&page->x, 0.5);
    page->strips = true;
    page->above = line_height(page->settings) + (page->settings->format == FORMAT_TEXT ? 0 : 6);
    return draw_chart(
        &(struct chart){dataset, page, PANEL_PER_RUN, .is_dense = true, .annotate = annotate});
}

const struct figure spectrum_figure = {
    "spectrum", "strength by frequency", CHART_OPTIONS,
    .table = {"ts-fft", draw_spectrum, .reading = {"frequency", {"strength"}, .thin = true}}};
