#include "plot/axis.h"

#include "figure/quantiles.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const double SMALLEST = 1 / LARGEST_DRAWABLE;
static const double MARGIN_SHARE = 0.08;

bool axis_admits(const struct axis *axis, double value)
{
    return is_drawable_number(value) && (!axis->log || value >= SMALLEST);
}

void axis_reach(struct axis *axis, double value)
{
    if (!axis_admits(axis, value))
        return;
    axis->low = axis->used ? fmin(axis->low, value) : value;
    axis->high = axis->used ? fmax(axis->high, value) : value;
    axis->used = true;
}

void axis_include(struct axis *axis, double value)
{
    if (!axis_admits(axis, value))
        return;
    bool has_data = axis->used && axis->has_data;
    axis->least = has_data ? fmin(axis->least, value) : value;
    axis->greatest = has_data ? fmax(axis->greatest, value) : value;
    axis->has_data = true;
    axis_reach(axis, value);
}

bool is_a_range(double low, double high)
{
    return high - low > 1e-9 * fabs(high) + SMALLEST;
}

void axis_pad(struct axis *axis, double below, double above)
{
    if (!axis->used)
        axis_reach(axis, 1);
    if (!is_a_range(axis->low, axis->high)) {
        double margin = fmax(1, fabs(axis->high) / 100);
        axis->high = axis->log ? axis->high * 2 : axis->high + margin;
        axis->low = axis->log ? axis->low / 2 : axis->low == 0 ? 0 : axis->low - margin;
    }
    double low = axis_value(axis, -below), high = axis_value(axis, 1 + above);
    axis->low = low;
    axis->high = high;
}

void axis_add_margins(struct axis *axis, bool has_zero, bool has_border)
{
    axis->has_zero = has_zero;
    axis->has_border = has_border;
    axis->scale_low = axis->low;
    axis->scale_high = axis->high;
    axis_pad(axis, has_zero ? MARGIN_SHARE : 0, has_border ? MARGIN_SHARE : 0);
}

double axis_place(const struct axis *axis, double value)
{
    if (value == HUGE_VAL && axis->has_border)
        return axis->high;
    if (value == 0 && axis->has_zero)
        return axis_value(axis, MARGIN_SHARE / 4);
    return fmin(fmax(value, axis->scale_low), axis->scale_high);
}

double axis_share(const struct axis *axis, double value)
{
    return axis->log ? log(value / axis->low) / log(axis->high / axis->low)
                     : (value - axis->low) / (axis->high - axis->low);
}

double axis_value(const struct axis *axis, double share)
{
    return axis->log ? axis->low * pow(axis->high / axis->low, share)
                     : axis->low + share * (axis->high - axis->low);
}

double round_step(double least)
{
    double power = pow(10, floor(log10(least)));
    double ratio = least / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

static struct tick tick_from(double value, int digits, double first_abbreviated)
{
    struct tick tick = {.value = value};
    double size = fabs(value);
    if (size < first_abbreviated || size >= 1e15) {
        snprintf(tick.text, sizeof tick.text, "%.*g", size < 1e15 && digits < 4 ? 4 : digits,
                 value + 0.0);
        return tick;
    }
    int thousands = size < 1e6 ? 1 : size < 1e9 ? 2 : size < 1e12 ? 3 : 4;
    snprintf(tick.text, sizeof tick.text, "%.*g%c", digits, value / pow(1000, thousands),
             " kMGT"[thousands]);
    return tick;
}

struct tick tick_at(double value, int digits)
{
    return tick_from(value, digits, 1e4);
}

static void add_tick(struct ticks *ticks, const struct axis *axis, double value)
{
    double share = axis_share(axis, value);
    if (share < -1e-9 || share > 1 + 1e-9 || ticks->count == MOST_TICKS)
        return;
    struct tick tick = tick_from(value, 11, axis->high >= 1e4 ? 1e3 : 1e4);
    ticks->at[ticks->count++] = tick;
    if (strlen(tick.text) > ticks->widest)
        ticks->widest = strlen(tick.text);
}

/* Each rung of the two ladders below gives fewer ticks than the one before. */
static struct ticks even_ticks(const struct axis *axis, int rung)
{
    double step = round_step((axis->high - axis->low) / 12);
    step = axis->whole ? fmax(step, 1) : step;
    for (int i = 0; i < rung; i++)
        step = round_step(step * 1.5);
    struct ticks ticks = {0};
    for (int i = 0; i < 16; i++)
        add_tick(&ticks, axis, (floor(axis->low / step) + i) * step);
    return ticks;
}

static struct ticks decade_ticks(const struct axis *axis, int rung)
{
    struct ticks ticks = {0};
    for (int power = (int)floor(log10(axis->low)); power <= log10(axis->high) + 1; power++) {
        if ((rung > 1 && power % rung) || (axis->whole && power < 0))
            continue;
        add_tick(&ticks, axis, pow(10, power));
        if (rung == 0) {
            add_tick(&ticks, axis, 2 * pow(10, power));
            add_tick(&ticks, axis, 5 * pow(10, power));
        }
    }
    return ticks;
}

static bool are_spaced(const struct ticks *ticks, const struct axis *axis, double least_share)
{
    for (size_t i = 1; i < ticks->count; i++)
        if (axis_share(axis, ticks->at[i].value) - axis_share(axis, ticks->at[i - 1].value) <
            least_share)
            return false;
    return ticks->count < MOST_TICKS;
}

static struct ticks scale_ticks(const struct axis *axis, double length, double room,
                                double per_character)
{
    double ratio = axis->log ? axis->high / axis->low : 1;
    for (int rung = ratio > 500;; rung++) {
        struct ticks ticks = ratio > 6 ? decade_ticks(axis, rung) : even_ticks(axis, rung);
        if (are_spaced(&ticks, axis, (room + per_character * (double)ticks.widest) / length))
            return ticks;
    }
}

struct ticks axis_ticks(const struct axis *axis, double length, double room, double per_character)
{
    if (!axis->has_zero && !axis->has_border)
        return scale_ticks(axis, length, room, per_character);
    struct axis scale = *axis;
    scale.low = axis->scale_low;
    scale.high = axis->scale_high;
    length *= axis_share(axis, scale.high) - axis_share(axis, scale.low);
    struct ticks ticks = scale_ticks(&scale, length, room, per_character);
    if (axis->has_zero)
        ticks.at[ticks.count++] = (struct tick){axis_place(axis, 0), "0"};
    return ticks;
}
