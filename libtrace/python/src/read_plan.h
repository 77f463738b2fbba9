/* What tsb.read has decided to load: which inputs, which of their runs, and into which columns.
 *
 * _table.py makes the decisions from a survey of the inputs, and plan_type.c copies them here. A
 * plan then never changes and holds no Python object, so any thread may use it without the GIL. */
#ifndef PYTHON_READ_PLAN_H
#define PYTHON_READ_PLAN_H

#include "slab.h"

#include <stdatomic.h>
#include <tsb.h>

/* Tells whether a file is still the one that was surveyed. */
struct file_stamp {
    uint64_t inode, size, seconds, nanoseconds;
};

struct plan_input {
    const char *name; /* for messages */
    const char *path; /* NULL if the input is the bytes below */
    const void *bytes;
    size_t size;
    struct file_stamp stamp;
};

/* Where a column's values come from. The order is that of STANDARD in _columns.py. */
enum column_origin {
    FROM_RUN,
    FROM_ITERATION,
    FROM_VISIT,
    FROM_PARENT,
    FROM_DEPTH,
    FROM_OUTCOME,
    FROM_G,
    FROM_H,
    FROM_F,
    FROM_ACTION,
    FROM_STATE,
    FROM_PART /* each part says, in its `sources` */
};

/* Each is its letter in Arrow's formats. */
enum value_format { INT8 = 'c', INT32 = 'i', INT64 = 'l', FLOAT64 = 'g', UTF8 = 'u' };

/* Words, laid out as in Arrow. */
struct word_list {
    const int32_t *offsets; /* where each starts in `text`, and where the last ends */
    const char *text;
    size_t count;
    struct slab *slab; /* that holds them, unless the plan does */
};

struct plan_column {
    const char *name;
    enum column_origin origin;
    enum value_format format;
    struct word_list words; /* if it has offsets, the column's values are positions in it */
};

enum { SOURCE_NONE = -1, SOURCE_TIME = -2 };
enum { NO_WORD = -1 }; /* for an action whose name is empty */

/* A run, or a table. */
struct plan_part {
    bool is_wanted, has_depths;
    int32_t label;          /* its position in the dictionary of the column `run` */
    const int32_t *sources; /* for each column: which of its extras, or of the table's columns */
    const int32_t *actions; /* for each that has a name: its position in the dictionary */
    size_t action_count;
    size_t unmoved_actions; /* so many of the first are at the position of their own number */
};

struct read_plan {
    atomic_size_t references;
    struct plan_allocation *allocations;
    struct plan_input *inputs;
    struct plan_column *columns;
    struct plan_part *parts; /* of all the inputs, in order */
    size_t input_count, column_count, part_count;
    uint64_t rows;
    bool all_events;
    unsigned threads;
};

/* An empty plan with one reference. NULL when out of memory. */
struct read_plan *plan_new(void);

/* Memory that lasts as long as the plan: a copy of `bytes`, or zeros if that is NULL. A NUL
 * follows it. NULL when out of memory. */
void *plan_keep(struct read_plan *plan, const void *bytes, size_t size);

/* Adds a reference, and returns the plan. */
struct read_plan *plan_retain(struct read_plan *plan);

/* Drops a reference, and frees the plan with the last. Accepts NULL. */
void plan_release(struct read_plan *plan);

/* Opens an input, for the caller to close, and stamps it. NULL, with errno set, on failure. */
FILE *open_input(const struct plan_input *input, struct file_stamp *stamp);

#endif
