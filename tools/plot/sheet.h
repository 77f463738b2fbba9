/* The columns of a table that one figure needs, held as series of points. */
#ifndef PLOT_SHEET_H
#define PLOT_SHEET_H

#include "base/dictionary.h"
#include "plot/axis.h"
#include "plot/settings.h"

enum { MOST_MEASURES = 3 };

/* Which column is what. A table must have those given as x, the first y, and z. */
struct reading {
    const char *name[2]; /* together they name a series */
    bool says_columns;   /* names and parts give their columns, as in "prune none" */
    const char *part;    /* divides a name's rows further */
    bool staged;         /* an iteration or snapshot column, if there is one, is the part */
    const char *x;
    const char *y[MOST_MEASURES]; /* with several, each is a part */
    const char *z;
    const char *ghosts; /* what --no-ghosts takes from z */
    const char *mark;
    bool thin; /* a long series may be reduced to its outline */
};

struct datum {
    double x, y, z;
    bool marked;
};

struct series {
    size_t name, part; /* in the sheet's dictionaries */
    double stage;      /* the iteration or snapshot */
    double cell_width; /* as a binary table declares it, or 0 */
    struct datum *data;
    size_t count, capacity;
};

/* Set the first two fields. Every series has at least one point. */
struct sheet {
    const struct reading *reading;
    const struct plot_settings *settings;
    struct series *series;
    size_t count, capacity;
    struct dictionary names, parts;
    const char *stage_column; /* NULL if there are no stages */
    double cell_width;        /* the latest table's */

    struct columns {
        size_t name[2], part, x, y[MOST_MEASURES], z, ghosts, mark;
    } columns;
    struct dictionary keys;        /* numbers the series */
    struct buffer name, part, key; /* these and the stage are the latest row's */
    double stage;
    size_t latest[MOST_MEASURES];
};

bool table_has(const tsb_table *table, const char *column);
bool reading_fits(const struct reading *reading, const tsb_table *table);

/* Takes each TABLE and ROW item. Rows with a missing or infinite number are left out. */
MUST_CHECK bool sheet_add(struct sheet *sheet, const tsb_item *item);
/* Sorts each series by x, then y. */
void sheet_finish(struct sheet *sheet);
void sheet_free(struct sheet *sheet);

static inline const char *series_name(const struct sheet *sheet, const struct series *series)
{
    return dictionary_text(&sheet->names, series->name);
}

static inline const char *series_part(const struct sheet *sheet, const struct series *series)
{
    return dictionary_text(&sheet->parts, series->part);
}

#endif
