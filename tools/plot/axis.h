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
    bool whole;    /* ticks fall on whole numbers */
    bool reversed; /* drawn from high to low */
    bool used;
    double low, high;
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
/* Ignores a value that it does not admit. */
void axis_include(struct axis *axis, double value);

/* Widens the range at each end by a share of itself. Afterwards it is never a single point. */
void axis_pad(struct axis *axis, double below, double above);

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
