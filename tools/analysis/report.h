/* Writes an analysis's table. It adds what all such tables share: the columns `run` and
 * `iteration` or `snapshot` before the analysis's own, `method` and `status` after them, and the
 * fields that say which visits the table covers. It also reads fields and cells back. */
#ifndef ANALYSIS_REPORT_H
#define ANALYSIS_REPORT_H

#include "base/dictionary.h"
#include "base/number.h"
#include "scan/history.h"
#include "scan/method.h"
#include "table/row.h"

enum { REPORT_MAX_COLUMNS = 66, REPORT_MAX_FIELDS = 24 };

/* The table's name, and the analysis's own columns. */
struct table_shape {
    const char *name;
    const tsb_column *columns;
    size_t column_count;
};

/* How a run is divided into parts, each with its own rows. */
enum split { SPLIT_NONE, SPLIT_ITERATIONS, SPLIT_SNAPSHOTS };

struct report {
    /* The same for every table of a tool. */
    struct table_sink sink;
    const struct table_shape *shape;
    enum split split;
    uint64_t every;
    bool pooled;

    /* The runs that this table covers. */
    const char *label;
    const char *recorded_label; /* before it was made unique; NULL if it is no run's */
    const char *method;
    struct run_status status;
    struct slice slice;
    uint64_t visits;

    /* Gathered for report_begin. */
    struct dictionary known_commands;
    struct buffer commands;
    tsb_field fields[REPORT_MAX_FIELDS];
    char numbers[REPORT_MAX_FIELDS][NUMBER_ROOM + 1];
    size_t field_count;
    char status_text[STATUS_ROOM];
};

/* Remembers where a run came from. A pool lists each distinct history once. */
MUST_CHECK bool report_add_commands(struct report *report, const char *commands);

/* An analysis sets its fields, then begins, then gives its rows, each with the columns of its
 * shape. The texts of fields must last until it begins. */
void report_text(struct report *report, const char *name, const char *text);
void report_count(struct report *report, const char *name, uint64_t count);
void report_real(struct report *report, const char *name, double real);
MUST_CHECK bool report_begin(struct report *report);
MUST_CHECK bool report_row(struct report *report, uint64_t part, const tsb_value *values);

/* Fills in the table's columns, and returns how many there are. */
size_t report_columns(const struct report *report, tsb_column columns[REPORT_MAX_COLUMNS]);

/* Makes ready for the next table. */
void report_reset(struct report *report);
void report_free(struct report *report);

/* These read back what was reported, and fail if it is absent or malformed. */
MUST_CHECK bool field_text(tsb_fields fields, const char *name, const char **text);
MUST_CHECK bool field_count(tsb_fields fields, const char *name, uint64_t *count);
MUST_CHECK bool field_real(tsb_fields fields, const char *name, double *real);
MUST_CHECK bool field_choice(tsb_fields fields, const char *name, tsb_names words, size_t *choice);
/* Fails, saying that the field is malformed. */
MUST_CHECK bool bad_field(const char *name);
/* A value that must be there, and between 0 and `most`. */
MUST_CHECK bool value_count(tsb_value value, uint64_t most, uint64_t *count);
#define bad_row() fail("a row holds a missing or impossible number; make the table again")

#endif
