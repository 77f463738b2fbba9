/* libtsb: write and read .tsb streams of search problems, traces and tables.
 *
 * The library never prints, exits or keeps global state. A writer or a reader
 * belongs to one thread at a time. Text is UTF-8 and ends with a NUL; a NULL
 * text is written as "". A real that is not known is NaN.
 */
#ifndef TSB_H_INCLUDED
#define TSB_H_INCLUDED

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

#define TSB_VERSION "1.0.0"
#define TSB_FORMAT_VERSION 1

/* No UTF-8 text starts with this byte, so it tells a stream from a text file. */
#define TSB_FIRST_BYTE 0x89

#define TSB_MAX_COUNT ((uint64_t)1 << 62) /* a visit's or an iteration's number */
#define TSB_MAX_DEPTH 16777215U
#define TSB_MAX_EXTRAS 64U     /* numeric columns of the user's own, in a run */
#define TSB_MAX_STATE 1048575U /* bytes in a state */
#define TSB_MAX_LIST 65536U    /* in one tsb_fields or tsb_names */
#define TSB_MAX_TABLE_COLUMNS 1024U
#define TSB_BATCH_EVENTS 2048U /* the most that a reader puts in one batch */

#define TSB_NO_VISIT UINT64_MAX
#define TSB_NO_ACTION UINT32_MAX

typedef enum tsb_status {
    TSB_OK,
    TSB_ERR_IO,
    TSB_ERR_MEMORY,
    TSB_ERR_EMPTY, /* the input has no bytes at all */
    TSB_ERR_NOT_TSB,
    TSB_ERR_TRUNCATED,
    TSB_ERR_CORRUPT,
    TSB_ERR_ABORTED, /* the program that wrote the stream failed, and said so */
    TSB_ERR_TOO_NEW,
    TSB_ERR_LIMIT, /* something is larger than the format allows */
    TSB_ERR_USAGE  /* a call out of order, or a value outside its range */
} tsb_status;

/* ---- What a stream holds ---- */

typedef enum tsb_kind { TSB_PROBLEMS, TSB_TRACES, TSB_TABLES } tsb_kind;

typedef struct tsb_field {
    const char *name, *value;
} tsb_field;

typedef struct tsb_fields {
    const tsb_field *items;
    size_t count;
} tsb_fields;

typedef struct tsb_names {
    const char *const *items;
    size_t count;
} tsb_names;

/* Bulk data, such as a map, that is stored once for consecutive problems that share it. */
typedef struct tsb_asset {
    const void *bytes; /* from a reader: aligned for any type; NULL unless TSB_ASSETS is selected */
    size_t size;       /* 0 when there is no asset */
    uint64_t digest;   /* of the bytes: a key for whatever is derived from them */
} tsb_asset;

typedef struct tsb_problem {
    const char *domain; /* says how to read the fields and the asset */
    const char *name;
    tsb_fields fields;
    tsb_asset asset;
} tsb_problem;

/* The columns of events. Every run has a depth and an outcome. */
enum {
    TSB_DEPTH = 1 << 0,
    TSB_OUTCOME = 1 << 1,
    TSB_VISIT = 1 << 2,  /* when not written, visits are numbered 0, 1, 2, ... */
    TSB_PARENT = 1 << 3, /* when not written, it is the latest visit one level up */
    TSB_G = 1 << 4,
    TSB_H = 1 << 5,
    TSB_ACTION = 1 << 6,
    TSB_STATE = 1 << 7,
    TSB_TIME = 1 << 8,
    TSB_EXTRAS = 1 << 9, /* follows from the run's `extras` */
    TSB_ALL_COLUMNS = (1 << 10) - 1
};

typedef enum tsb_search {
    TSB_SEARCH_UNKNOWN,
    TSB_SEARCH_TREE,
    TSB_SEARCH_GRAPH,
    TSB_SEARCH_LOCAL,
    TSB_SEARCH_LEARNING
} tsb_search;

/* One algorithm on one problem. */
typedef struct tsb_run {
    const char *label, *algorithm, *heuristic;
    tsb_problem problem;
    tsb_fields settings;
    uint64_t seed;
    tsb_search search;
    unsigned columns;  /* those that are written; the rest of each event is ignored */
    bool filtered;     /* some events were removed afterwards */
    bool totals_only;  /* no events were recorded */
    tsb_names actions; /* action n is called items[n]; those past the list go by number */
    tsb_names extras;
} tsb_run;

/* A pass from the root: a threshold of IDA*, a trial, a restart. */
typedef struct tsb_iteration {
    double threshold;
    uint64_t index;       /* from 0; a writer raises it to follow the one before */
    uint64_t first_visit; /* heeded only in a run that has TSB_VISIT or is totals_only */
} tsb_iteration;

typedef enum tsb_outcome {
    TSB_EXPANDED,
    TSB_CUTOFF,
    TSB_LEAF,
    TSB_DUPLICATE,
    TSB_GOAL,
    /* The rest happen to a node without being a visit to it. */
    TSB_QUEUED,
    TSB_IMPROVED, /* queued again, by a cheaper path */
    TSB_REJECTED, /* generated but not queued */
    TSB_SKIPPED,  /* pruned without being examined */
    TSB_OUTCOME_COUNT
} tsb_outcome;

static inline bool tsb_is_visit(unsigned outcome)
{
    return outcome <= TSB_GOAL;
}

typedef struct tsb_event {
    uint32_t depth;
    tsb_outcome outcome;
    double g, h;
    uint32_t action;      /* or TSB_NO_ACTION */
    uint64_t parent;      /* an earlier visit's number, or TSB_NO_VISIT */
    const char *state;    /* "" when not known */
    double time;          /* seconds since the run began */
    const double *extras; /* one for each of the run's extras */
    uint64_t visit;       /* rising; an event that is no visit has the number of the next one */
} tsb_event;

/* Consecutive events of one iteration, as columns. From a reader, a column is
 * NULL unless it is selected and the run has it; visit and parent it always has. */
typedef struct tsb_batch {
    size_t count;
    const uint32_t *depth;
    const uint8_t *outcome;
    const uint64_t *visit, *parent;
    const double *g, *h;
    const uint32_t *action;
    const char *const *state;
    const double *time;
    const double *const *extras; /* extras[column][event] */
} tsb_batch;

/* Consecutive events of one iteration, as they lie in a stream. */
typedef struct tsb_stored_block {
    uint64_t first_visit, last_visit; /* no event's number lies outside these */
    const void *bytes;
    size_t size;
} tsb_stored_block;

typedef struct tsb_waypoint {
    double g, h;
    uint32_t action; /* that led here */
    const char *state;
} tsb_waypoint;

/* A run may report several solutions. The last is its answer. */
typedef struct tsb_solution {
    double cost;
    uint64_t visit;           /* where it was found, or TSB_NO_VISIT */
    const tsb_waypoint *path; /* from the start; from a reader, NULL unless TSB_PATHS is selected */
    size_t count;             /* the solution's length plus one, or 0 when the path is not known */
} tsb_solution;

typedef enum tsb_ending {
    TSB_UNKNOWN,
    TSB_SOLVED,
    TSB_EXHAUSTED,
    TSB_UNSOLVABLE,
    TSB_STUCK,
    TSB_LIMIT,
    TSB_INTERRUPTED,
    TSB_ENDING_COUNT
} tsb_ending;

typedef struct tsb_result {
    tsb_ending ending;
    const char *reason; /* such as the limit that was reached */
    bool has_generated, has_reexpanded, has_seconds;
    uint64_t generated, reexpanded;
    double seconds;
    /* The writer counts these three itself, unless the run is totals_only. */
    uint64_t visits, expanded;
    uint32_t max_depth;
    /* The writer always fills in these. Cost and length are the last solution's. */
    uint64_t iterations;
    double cost;
    bool has_length;
    uint64_t length;
} tsb_result;

typedef enum tsb_type { TSB_INTEGER, TSB_REAL, TSB_TEXT } tsb_type;

typedef struct tsb_column {
    const char *name;
    tsb_type type;
} tsb_column;

typedef struct tsb_table {
    const char *name; /* what it holds, such as "spectrum" */
    const tsb_column *columns;
    size_t column_count;
    tsb_fields fields; /* what is needed to merge or draw it */
} tsb_table;

typedef struct tsb_value {
    bool missing;
    union {
        int64_t integer;
        double real;
        const char *text;
    };
} tsb_value;

/* Lower-case words, such as "cutoff" and "solved", in static storage. */
const char *tsb_kind_name(tsb_kind kind);
const char *tsb_search_name(tsb_search search);
const char *tsb_outcome_name(tsb_outcome outcome);
const char *tsb_ending_name(tsb_ending ending);

/* The value of the first field of that name, or NULL. */
const char *tsb_field_value(tsb_fields fields, const char *name);

/* Describes bytes as an asset, without copying them. It reads them all, so call it once. */
tsb_asset tsb_asset_of(const void *bytes, size_t size);

/* ---- Writing ----
 *
 * A writer copies what it is given before it returns. Its first failure sticks:
 * every later call but tsb_abort returns the same status, so checking tsb_finish is enough.
 */

typedef struct tsb_writer tsb_writer;

/* Starts a stream on `file`, which stays the caller's to close, and which nothing
 * else may use until tsb_finish or tsb_abort. NULL when out of memory. */
tsb_writer *tsb_writer_new(FILE *file, tsb_kind kind);

/* How many threads compress in the background: 1 at first, 0 for none. They start
 * when there is work for them, and never change the bytes written. */
void tsb_writer_set_threads(tsb_writer *writer, unsigned threads);

/* The commands, one a line, that made the problems, runs or tables that follow. */
tsb_status tsb_write_commands(tsb_writer *writer, const char *commands);

tsb_status tsb_write_problem(tsb_writer *writer, const tsb_problem *problem);

tsb_status tsb_begin_run(tsb_writer *writer, const tsb_run *run);
/* Adds a name to the end of the run's actions, for a writer that meets them as it goes. */
tsb_status tsb_name_action(tsb_writer *writer, const char *name);
/* Optional: events before the first call belong to iteration 0. */
tsb_status tsb_begin_iteration(tsb_writer *writer, const tsb_iteration *iteration);
tsb_status tsb_write_event(tsb_writer *writer, const tsb_event *event);
/* Any number of events. The batch must hold every column that the run declared. */
tsb_status tsb_write_batch(tsb_writer *writer, const tsb_batch *batch);
/* Takes a block from a reader, without encoding it again. It must be of the current iteration,
 * with the run's columns. Parents that it implies are looked for among the events written here. */
tsb_status tsb_copy_block(tsb_writer *writer, const tsb_stored_block *block);
/* The number that the next visit will get: what its children give as `parent`. */
uint64_t tsb_next_visit(const tsb_writer *writer);
tsb_status tsb_write_solution(tsb_writer *writer, const tsb_solution *solution);
tsb_status tsb_end_run(tsb_writer *writer, const tsb_result *result);

/* A table lasts until the next one, or the end. A row has a value for each column. */
tsb_status tsb_begin_table(tsb_writer *writer, const tsb_table *table);
tsb_status tsb_write_row(tsb_writer *writer, const tsb_value *row);

/* Hands all that was written so far to the operating system, as whole blocks. */
tsb_status tsb_flush(tsb_writer *writer);
/* Writes the end record and flushes. Only this makes a stream whole. */
tsb_status tsb_finish(tsb_writer *writer);
/* Ends the stream so that readers fail with `message`, dropping what is not yet in a block.
 * Works after any failure but one of output. */
tsb_status tsb_abort(tsb_writer *writer, const char *message);
/* The first failure in words, or "". The writer owns the text. */
const char *tsb_writer_error(const tsb_writer *writer);
/* Never finishes the stream. Accepts NULL. */
void tsb_writer_free(tsb_writer *writer);

/* ---- Writing runs on several threads ----
 *
 * A branch is a writer of runs for another thread. Instead of a stream it makes parts, which the
 * stream's own writer takes in order, one run's after another's; the bytes are then the same as
 * if that writer had been called. A branch writes no commands or assets, and is never finished:
 * tsb_flush delivers what it has.
 */

/* The part lasts only for the call. False makes the branch fail. */
typedef bool tsb_part_function(void *context, const void *part, size_t size);

/* NULL when out of memory. */
tsb_writer *tsb_writer_branch(tsb_part_function *deliver, void *context);
/* For the runs of the parts that follow. */
tsb_status tsb_write_asset(tsb_writer *writer, tsb_asset asset);
tsb_status tsb_write_part(tsb_writer *writer, const void *part, size_t size);

/* ---- Writing a puzzle's tree level by level ----
 *
 * In a puzzle, the moves of a node follow from the moves that led to it, g is the depth, and a
 * node is expanded if its h is low enough. Only the changes in h then need storing. A search that
 * expands nodes in batches can give those by depth, as it finds them, from any thread; readers get
 * the visits in depth-first order. The run has g, h and actions, and no other column.
 */

#define TSB_MAX_MODES 256U
#define TSB_MAX_MODE_MOVES 4U
#define TSB_MAX_LEVELS 255U
#define TSB_MAX_SECTION_VISITS 65535U
#define TSB_MAX_BLOCK_VISITS 1048576U

/* What decides a node's moves, such as the blank's cell and the last slide. */
typedef struct tsb_mode {
    uint32_t action; /* that leads into this mode */
    uint8_t moves;
    uint8_t next[TSB_MAX_MODE_MOVES]; /* the children's modes */
} tsb_mode;

/* A section's visits at one depth. */
typedef struct tsb_level {
    const int8_t *changes; /* in h, from the parent's */
    size_t count, expanded;
    int most_h; /* of a visit that is expanded; the others are cut off */
} tsb_level;

typedef struct tsb_ancestor {
    uint8_t mode, h;
    uint8_t visited; /* of its children, before the section */
} tsb_ancestor;

/* Consecutive visits below the root. */
typedef struct tsb_section {
    const tsb_ancestor *ancestors; /* of the first visit, from the root */
    size_t ancestor_count;
    const tsb_level *levels; /* from depth 1 */
    size_t level_count;
} tsb_section;

typedef struct tsb_block tsb_block;

/* NULL when out of memory. A block's first failure sticks, and tsb_write_block reports it. */
tsb_block *tsb_block_new(const tsb_mode *modes, size_t count);
/* Only ranges are checked: if the levels do not follow from the modes, a reader fails. */
tsb_status tsb_add_section(tsb_block *block, const tsb_section *section);
tsb_status tsb_write_block(tsb_writer *writer, const tsb_block *block);
/* Accepts NULL. */
void tsb_block_free(tsb_block *block);

/* ---- Reading ----
 *
 *   input    = (STREAM (PROBLEM* | run* | (TABLE ROW*)*))+ END
 *   run      = RUN (ITERATION | BLOCK | EVENTS | SOLUTION)* RESULT
 *
 * An ITERATION always comes before a run's first EVENTS. END comes only when every
 * stream has proved whole, so nothing read earlier is final until then.
 */

typedef struct tsb_reader tsb_reader;

typedef enum tsb_item_type {
    TSB_ITEM_END,
    TSB_ITEM_STREAM,
    TSB_ITEM_PROBLEM,
    TSB_ITEM_RUN,
    TSB_ITEM_ITERATION,
    TSB_ITEM_EVENTS,
    TSB_ITEM_SOLUTION,
    TSB_ITEM_RESULT,
    TSB_ITEM_TABLE,
    TSB_ITEM_ROW,
    TSB_ITEM_DAMAGE, /* only when salvaging, and then anywhere */
    TSB_ITEM_BLOCK   /* only when TSB_BLOCKS is selected */
} tsb_item_type;

/* The reader owns all that this points to. `commands`, `run`, `iteration` and `table`
 * describe where the item stands, and last until another takes their place (though a
 * run's `actions` may grow and move). The others last until the next read. */
typedef struct tsb_item {
    tsb_item_type type;
    tsb_kind kind;
    uint64_t offset; /* of its record in the input */
    const char *commands;
    const tsb_run *run;
    const tsb_iteration *iteration;
    const tsb_table *table;
    const tsb_problem *problem;
    const tsb_batch *batch;
    const tsb_solution *solution;
    const tsb_result *result;
    const tsb_value *row;
    const char *damage; /* what was lost, in words */
    const tsb_stored_block *block;
} tsb_item;

/* What a reader can be asked for, besides columns. */
enum {
    TSB_ALL_EVENTS = 1 << 16, /* without it, batches hold visits alone */
    TSB_ASSETS = 1 << 17,
    TSB_PATHS = 1 << 18,
    TSB_EVERYTHING = TSB_ALL_COLUMNS | TSB_ALL_EVENTS | TSB_ASSETS | TSB_PATHS,
    /* An iteration's events may come in any order, if that is faster. It is ignored when visits
     * or parents are selected. */
    TSB_ANY_ORDER = 1 << 19,
    /* Each block is an item before its events are decoded. On that item the selection may change,
     * so as to pass over the block; parents that earlier blocks would imply are then unknown. */
    TSB_BLOCKS = 1 << 20
};

/* Like read(2): the bytes read, 0 at the end, or -1 with errno set. */
typedef ptrdiff_t tsb_read_function(void *source, void *buffer, size_t size);

/* The file or source stays the caller's to close. NULL when out of memory. */
tsb_reader *tsb_reader_new(FILE *file);
tsb_reader *tsb_reader_from(tsb_read_function *read, void *source);

/* Chooses what to decode; at first, TSB_EVERYTHING. Checksums are verified regardless.
 * Call it before reading, or on a RUN or BLOCK item; in a run read without parents, on an
 * ITERATION item too. With no columns there are no EVENTS items. An asset is read before its run,
 * and so under the selection before. */
void tsb_reader_select(tsb_reader *reader, unsigned selection);

/* Makes damage an item instead of a failure, and goes on at the next whole record.
 * A run that lost its beginning or its end is given a stand-in, and so is a block out of order. */
void tsb_reader_salvage(tsb_reader *reader);

/* The next item. A failure sticks. */
tsb_status tsb_read(tsb_reader *reader, tsb_item *item);
/* The failure in words, starting with its byte offset, or "". The reader owns the text. */
const char *tsb_reader_error(const tsb_reader *reader);
/* Accepts NULL. */
void tsb_reader_free(tsb_reader *reader);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
