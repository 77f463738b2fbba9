/* The range of an axis, and round ticks for it that never crowd each other. */
#ifndef PLOT_AXIS_H
#define PLOT_AXIS_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_TICKS = 40, TICK_ROOM = 24 };

/* Start with the title and flags; the range is empty until something is included. */
struct axis {
    const char *title;
    bool log;
    bool whole;     /* ticks fall on whole numbers */
    bool reversed;  /* drawn from high to low */
    bool has_names; /* in place of ticks; the figure draws them */
    bool used;
    double low, high;
    bool has_data;
    double least, greatest;    /* of the data, which the user's range may cut */
    bool has_zero, has_border; /* see axis_add_margins */
    double scale_low, scale_high;
};

struct ticks {
    size_t count, widest;
    struct tick {
        double value;
        char text[TICK_ROOM];
    } at[MOST_TICKS];
};

/* Whether the value has a place on such an axis. */
bool axis_admits(const struct axis *axis, double value);
/* Widens the range to hold a value of the data. It ignores one that it does not admit. */
void axis_include(struct axis *axis, double value);
/* The same for a value that is not data, such as the 0 that bars start from. */
void axis_reach(struct axis *axis, double value);

/* Whether the ends are far enough apart for ticks to lie between them. */
bool is_a_range(double low, double high);

/* Widens the range at each end by a share of itself. Afterwards it is never a single point. */
void axis_pad(struct axis *axis, double below, double above);

static inline bool axis_shows(const struct axis *axis, double value)
{
    return value >= axis->low && value <= axis->high;
}

/* Adds room beyond the ends for values that no scale can hold: below a log scale for 0, and a
 * border above for HUGE_VAL, the effort of an unsolved run. The range must be final. */
void axis_add_margins(struct axis *axis, bool has_zero, bool has_border);
/* On such an axis, where to draw the value: in its margin, or else at the nearest place on the
 * scale.
 */
double axis_place(const struct axis *axis, double value);

/* From 0 at `low` to 1 at `high`, and back. */
double axis_share(const struct axis *axis, double value);
double axis_value(const struct axis *axis, double share);

/* For an axis `length` long, where a tick needs `room`, and `per_character` more for its text. */
struct ticks axis_ticks(const struct axis *axis, double length, double room, double per_character);

/* The least of 1, 2, 5, 10, ... times a power of ten that is at least `least`. */
double round_step(double least);

/* Such as 250, 20k and 1.5M, to so many significant digits. */
struct tick tick_at(double value, int digits);

#endif
