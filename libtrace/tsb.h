/* libtsb: write and read .tsb streams of search problems, traces and tables.
 *
 * To record a search, start with the recorder. Apart from that, the library never prints, exits or
 * keeps global state. A writer or a reader belongs to one thread at a time. Text is UTF-8 and ends
 * with a NUL; a NULL text is written as "", except that a NULL extra is missing. A real that is not
 * known is NaN.
 *
 * Programs need no recompiling for a later library. A struct only ever grows at its end, and the
 * library reads a new field of yours only if the run asks for it; tsb_begin_run passes the size of
 * the run itself. Start each struct from zero, and name the fields that you set.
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

#define TSB_VERSION "1.1.0"
#define TSB_FORMAT_VERSION 1

/* No UTF-8 text starts with this byte, so it tells a stream from a text file. */
#define TSB_FIRST_BYTE 0x89

#define TSB_MAX_COUNT ((uint64_t)1 << 62) /* a visit's or an iteration's number */
#define TSB_MAX_DEPTH 16777215U
#define TSB_MAX_EXTRAS 64U     /* columns of the user's own, in a run */
#define TSB_MAX_STATE 1048575U /* bytes in a state, and in an event's other texts together */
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

/* Each type can hold the values of those before it. */
typedef enum tsb_type { TSB_INTEGER, TSB_REAL, TSB_TEXT } tsb_type;

typedef struct tsb_value {
    bool missing;
    union {
        int64_t integer;
        double real;
        const char *text;
    };
} tsb_value;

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
    unsigned columns;  /* ONLY these are written: without TSB_G, every event's g is dropped */
    bool filtered;     /* some events were removed afterwards */
    bool totals_only;  /* no events were recorded */
    tsb_names actions; /* action n is called items[n]; those past the list go by number */
    tsb_names extras;  /* columns of your own */
    const tsb_type *extra_types; /* one for each; NULL if all are reals */
    bool extras_change;          /* tsb_set_extra may be called; see there */
    bool gains_columns;          /* the recorder's alone: standard columns may be added too */
} tsb_run;

/* The type of one of the run's extras. */
static inline tsb_type tsb_extra_type(const tsb_run *run, size_t extra)
{
    return run->extra_types ? run->extra_types[extra] : TSB_REAL;
}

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

/* Whether an event with that outcome is a visit, and so takes up a number. */
static inline bool tsb_is_visit(unsigned outcome)
{
    return outcome <= TSB_GOAL;
}

/* Besides depth and outcome, a field is stored only if the run's `columns` has its bit. */
typedef struct tsb_event {
    uint32_t depth;
    tsb_outcome outcome;
    double g, h;
    uint32_t action;         /* or TSB_NO_ACTION */
    uint64_t parent;         /* an earlier visit's number, or TSB_NO_VISIT */
    const char *state;       /* "" when not known */
    double time;             /* seconds since the run began */
    const double *extras;    /* one for each of the run's extras, which must hold it exactly */
    uint64_t visit;          /* rising; an event that is no visit has the number of the next one */
    const tsb_value *values; /* in place of `extras`, in a run that has extra_types */
} tsb_event;

/* One of a run's extras, for the events of a batch. */
typedef struct tsb_vector {
    tsb_type type;
    union {
        const int64_t *integers;
        const double *reals;      /* NaN where missing */
        const char *const *texts; /* NULL where missing */
    };
    const bool *missing; /* which integers are; may be NULL if none is */
} tsb_vector;

/* One event's value. A text points into the batch. */
static inline tsb_value tsb_vector_value(const tsb_vector *vector, size_t event)
{
    tsb_value value;
    if (vector->type == TSB_INTEGER) {
        value.integer = vector->integers[event];
        value.missing = vector->missing && vector->missing[event];
    } else if (vector->type == TSB_REAL) {
        value.real = vector->reals[event];
        value.missing = __builtin_isnan(value.real);
    } else {
        value.text = vector->texts[event];
        value.missing = !value.text;
    }
    return value;
}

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
    /* The extras twice over. As extras[column][event] each is the nearest real, or NaN for text.
     * As values[column] they are exact; a writer takes those in a run that has extra_types. */
    const double *const *extras;
    const tsb_vector *values;
} tsb_batch;

/* Consecutive events of one iteration, as they lie in a stream. */
typedef struct tsb_stored_block {
    uint64_t first_visit, last_visit; /* no event's number lies outside these */
    const void *bytes;                /* under TSB_SEEK, NULL until tsb_load_block */
    size_t size;
    bool incomplete;     /* other records complete its values, so it cannot be copied as it is */
    bool stores_parents; /* otherwise each is the latest visit one level up */
    /* Bounds on its events, which are tight only under TSB_SEEK, in a file that has an index. */
    uint32_t least_depth, most_depth;
    uint64_t least_parent; /* of those that are stored */
    uint64_t iteration;    /* its index */
    size_t visits;         /* among its events */
    bool stores_visits;    /* otherwise their numbers have no gaps */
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

/* The library's own TSB_VERSION, which may be later than the header's. */
const char *tsb_version(void);

/* Lower-case words, such as "cutoff" and "solved", in static storage. */
const char *tsb_kind_name(tsb_kind kind);
const char *tsb_search_name(tsb_search search);
const char *tsb_outcome_name(tsb_outcome outcome);
const char *tsb_ending_name(tsb_ending ending);

/* The value of the first field of that name, or NULL. */
const char *tsb_field_value(tsb_fields fields, const char *name);

/* Describes bytes as an asset, without copying them. It reads them all, so call it once. */
tsb_asset tsb_asset_of(const void *bytes, size_t size);

/* Takes all the bytes and returns true, or returns false with errno set. */
typedef bool tsb_write_function(void *destination, const void *bytes, size_t size);

/* ---- Recording a search ----
 *
 * A recorder works out depths, visit numbers and the solution's path, and writes on a thread of its
 * own. Every function does nothing if the recorder is NULL. A recorder belongs to one thread at a
 * time, so a parallel search opens one for each thread. Its first failure sticks, and tsb_close
 * returns it. A run is recorded either by id or by entering and leaving, but not both ways.
 */

typedef struct tsb_recorder tsb_recorder;

#define TSB_NO_ID UINT64_MAX /* the parent of a root */

/* Starts a trace in that file, or on standard output for "-". If the path is NULL or "", the result
 * is NULL. Alone in the library, this recorder prints its first failure on standard error. */
tsb_recorder *tsb_record(const char *path, const char *algorithm);
/* Between runs: says something of those that follow. The names "algorithm", "heuristic", "label",
 * "problem", "domain", "seed" and "search" are the run's own; any other is a setting. */
void tsb_describe(tsb_recorder *recorder, const char *name, const char *value);
/* Starts another pass from the root, such as an iteration of IDA*. The threshold may be NaN. */
void tsb_iterate(tsb_recorder *recorder, double threshold);

/* An id is any number that names a state; those that count up from 0 are fastest. The parent is the
 * id of an earlier visit, or TSB_NO_ID. A cost that is not known is NaN. */
void tsb_visit(tsb_recorder *recorder, uint64_t id, uint64_t parent, double g, double h);
/* A node put on the open list. It is `improved` if that id has so far had only greater costs. */
void tsb_queue(tsb_recorder *recorder, uint64_t id, uint64_t parent, double g, double h);
/* A node that was generated but not queued. */
void tsb_reject(tsb_recorder *recorder, uint64_t id, uint64_t parent, double g, double h);
/* A visit to a queued id, with the parent, g and h of its cheapest entry that is still waiting. */
void tsb_pop(tsb_recorder *recorder, uint64_t id);

/* A visit to a child of the node that was entered last and has not been left, or to a root. */
void tsb_enter(tsb_recorder *recorder);
void tsb_leave(tsb_recorder *recorder);
/* Enters, and leaves when the enclosing block ends, be it by return, break or an exception. */
#define TSB_ENTER(recorder)                              \
    tsb_recorder *const TSB_JOIN(tsb_entered_, __LINE__) \
        __attribute__((cleanup(tsb_leave_block), unused)) = tsb_enter_block(recorder)
/* A child of the entered node that is pruned without being visited. The action may be NULL. */
void tsb_skip(tsb_recorder *recorder, const char *action);

/* These three concern the current node: the innermost that is entered, or else the latest event.
 *
 * tsb_set(recorder, name, value) takes an integer, a real or a text, and evaluates it only if there
 * is a recorder. "g", "h", "action", "state" and "time" are the standard columns. Any other name is
 * a column of your own, which is missing where it was not set, and widens to hold all its values.
 * The names "run", "iteration", "visit", "parent", "depth", "outcome", "f" and "" are refused. */
#define tsb_set(recorder, name, ...)                                 \
    do {                                                             \
        tsb_recorder *const tsb_target_ = (recorder);                \
        if (tsb_target_)                                             \
            TSB_SETTER(__VA_ARGS__)(tsb_target_, name, __VA_ARGS__); \
    } while (0)
void tsb_set_integer(tsb_recorder *recorder, const char *name, int64_t value);
void tsb_set_unsigned(tsb_recorder *recorder, const char *name, uint64_t value);
void tsb_set_real(tsb_recorder *recorder, const char *name, double value);
void tsb_set_text(tsb_recorder *recorder, const char *name, const char *value);
/* Gives a visit its outcome. Otherwise it is `expanded`, or `leaf` if it was left without children.
 * TSB_GOAL is the same as tsb_solve with no cost. */
void tsb_mark(tsb_recorder *recorder, tsb_outcome outcome);
/* Makes the visit a goal, and reports the path to it as a solution unless an earlier one was as
 * good. If the cost is NaN, it is the node's g, or failing that its depth. */
void tsb_solve(tsb_recorder *recorder, double cost);

/* Ends the run; any later event begins another. With TSB_UNKNOWN, a run that has a solution is
 * `solved`. The reason may be NULL. */
void tsb_end(tsb_recorder *recorder, tsb_ending ending, const char *reason);
/* Ends the run, if one is going on, and the trace; and frees the recorder. */
tsb_status tsb_close(tsb_recorder *recorder);
/* Makes the trace of every open recorder whole, with its run `interrupted`, and records no more. It
 * is safe in a signal handler, and exit() does the same. The reason may be NULL. */
void tsb_interrupt(const char *reason);

/* For the binding of another language. These recorders never print. */

/* NULL, with errno set, if the file cannot be opened. */
tsb_recorder *tsb_recorder_open(const char *path);
/* The recorder's own thread calls `write`, with all signals blocked, and any other call on the
 * recorder may wait for that. NULL when out of memory. */
tsb_recorder *tsb_recorder_to(tsb_write_function *write, void *destination);
/* A number for the column, which lasts as long as the recorder; or -1, which is no failure, if the
 * name is refused or there are too many. */
int tsb_recorder_column(tsb_recorder *recorder, const char *name);
/* As tsb_set and tsb_mark, for the entered node that is `up` levels above the current one. */
void tsb_recorder_set(tsb_recorder *recorder, uint32_t up, int column, tsb_type type,
                      tsb_value value);
void tsb_recorder_mark(tsb_recorder *recorder, uint32_t up, tsb_outcome outcome);
/* The failure so far, which may lag behind the calls, and its words. The recorder owns the text. */
tsb_status tsb_recorder_status(const tsb_recorder *recorder);
const char *tsb_recorder_error(const tsb_recorder *recorder);
/* Does all that tsb_close does but free the recorder, so that its error can still be read. */
tsb_status tsb_recorder_finish(tsb_recorder *recorder);

/* What the macros above are made of. */

#define TSB_PASTE(a, b) a##b
#define TSB_JOIN(a, b) TSB_PASTE(a, b)

static inline tsb_recorder *tsb_enter_block(tsb_recorder *recorder)
{
    if (recorder)
        tsb_enter(recorder);
    return recorder;
}

static inline void tsb_leave_block(tsb_recorder *const *recorder)
{
    if (*recorder)
        tsb_leave(*recorder);
}

/* clang-format off */
#ifndef __cplusplus
#define TSB_SETTER(value) _Generic((value),                                                        \
    char *: tsb_set_text, const char *: tsb_set_text, void *: tsb_set_text,                        \
    float: tsb_set_real, double: tsb_set_real, long double: tsb_set_real,                          \
    unsigned long: tsb_set_unsigned, unsigned long long: tsb_set_unsigned, default: tsb_set_integer)
#elif __cplusplus >= 201103L
#define TSB_SETTER(...) tsb_set_any
#define TSB_OVERLOAD(type, setter, stored)                                                         \
    static inline void tsb_set_any(tsb_recorder *recorder, const char *name, type value)           \
    { setter(recorder, name, static_cast<stored>(value)); }
extern "C++" {
TSB_OVERLOAD(int, tsb_set_integer, int64_t)
TSB_OVERLOAD(long, tsb_set_integer, int64_t)
TSB_OVERLOAD(long long, tsb_set_integer, int64_t)
TSB_OVERLOAD(unsigned, tsb_set_integer, int64_t)
TSB_OVERLOAD(unsigned long, tsb_set_unsigned, uint64_t)
TSB_OVERLOAD(unsigned long long, tsb_set_unsigned, uint64_t)
TSB_OVERLOAD(double, tsb_set_real, double)
TSB_OVERLOAD(long double, tsb_set_real, double)
TSB_OVERLOAD(const char *, tsb_set_text, const char *)
template <bool> struct tsb_only_if {};
template <> struct tsb_only_if<true> { using type = void; };
template <class Enum, class = typename tsb_only_if<__is_enum(Enum)>::type>
TSB_OVERLOAD(Enum, tsb_set_integer, int64_t)
template <class Text>
static inline auto tsb_set_any(tsb_recorder *recorder, const char *name, const Text &value)
    -> decltype(void(value.c_str())) { tsb_set_text(recorder, name, value.c_str()); }
}
#endif
/* clang-format on */

/* ---- Writing ----
 *
 * A writer copies what it is given before it returns. Its first failure sticks:
 * every later call but tsb_abort returns the same status, so checking tsb_finish is enough.
 * A call out of order, or with a value out of range, is refused with TSB_ERR_USAGE, and one that is
 * too large with TSB_ERR_LIMIT. The writer first writes out all that it accepted, for salvage.
 *
 * After fork, a writer that has begun stays with the parent. In the child it writes nothing, and
 * can only be freed.
 */

typedef struct tsb_writer tsb_writer;

/* Starts a stream on `file`, which stays the caller's to close, and which nothing
 * else may use until tsb_finish or tsb_abort. NULL when out of memory. */
tsb_writer *tsb_writer_new(FILE *file, tsb_kind kind);

/* The same, for bytes that go anywhere else. Only the caller's thread calls `write`. */
tsb_writer *tsb_writer_to(tsb_write_function *write, void *destination, tsb_kind kind);

/* How many threads compress in the background: 1 at first, 0 for none. They start
 * when there is work for them, and never change the bytes written. */
void tsb_writer_set_threads(tsb_writer *writer, unsigned threads);

/* Records the commands, one a line, that made the problems, runs or tables that follow. */
tsb_status tsb_write_commands(tsb_writer *writer, const char *commands);

/* Adds a problem to a stream of TSB_PROBLEMS, with its asset unless the one before had the same. */
tsb_status tsb_write_problem(tsb_writer *writer, const tsb_problem *problem);

/* Starts a run in a stream of TSB_TRACES; its events and solutions follow, until tsb_end_run. The
 * macro passes the size of the struct, which tells the library which fields you have. */
tsb_status tsb_begin_run(tsb_writer *writer, const tsb_run *run);
tsb_status tsb_begin_sized_run(tsb_writer *writer, const tsb_run *run, size_t size);
#define tsb_begin_run(...) tsb_begin_sized_run(__VA_ARGS__, sizeof(tsb_run))
/* For a run with extras_change, whose writer meets its columns as it goes. If `position` is the
 * number of extras, this adds one, which is missing in earlier events. Otherwise it widens that
 * one's type, and `name` is ignored. Readers see the final columns from the start of the run. */
tsb_status tsb_set_extra(tsb_writer *writer, size_t position, const char *name, tsb_type type);
/* Adds a name to the end of the run's actions, for a writer that meets them as it goes. */
tsb_status tsb_name_action(tsb_writer *writer, const char *name);
/* Starts another pass from the root. Events before the first call belong to iteration 0. */
tsb_status tsb_begin_iteration(tsb_writer *writer, const tsb_iteration *iteration);
/* Adds an event to the run. It waits in memory until its block is full, or until tsb_flush. */
tsb_status tsb_write_event(tsb_writer *writer, const tsb_event *event);
/* Writes a visit some of whose values are known only when the search returns from it. `later` is a
 * set of columns, other than depth, visit and parent. Memory follows the visits that are open. */
tsb_status tsb_open_visit(tsb_writer *writer, const tsb_event *event, unsigned later);
/* Gives the latest open visit its `later` columns from `event`. Readers see them as if they had
 * been there from the start. A visit that is never closed keeps what it was opened with. */
tsb_status tsb_close_visit(tsb_writer *writer, const tsb_event *event);
/* Adds any number of events. The batch must hold every column that the run declared. */
tsb_status tsb_write_batch(tsb_writer *writer, const tsb_batch *batch);
/* Takes a block from a reader, without encoding it again. It must be of the current iteration,
 * with the run's columns, and not `incomplete`. Parents that it implies are looked for among the
 * events written here. */
tsb_status tsb_copy_block(tsb_writer *writer, const tsb_stored_block *block);
/* The number that the next visit will get: what its children give as `parent`. */
uint64_t tsb_next_visit(const tsb_writer *writer);
/* Reports a solution, with its path if that is known. */
tsb_status tsb_write_solution(tsb_writer *writer, const tsb_solution *solution);
/* Ends the run. The result needs only its `ending`, since the writer counts the rest. */
tsb_status tsb_end_run(tsb_writer *writer, const tsb_result *result);

/* Starts a table in a stream of TSB_TABLES. It lasts until the next one, or the end. */
tsb_status tsb_begin_table(tsb_writer *writer, const tsb_table *table);
/* Adds a row to the table: a value for each column, of that column's type. */
tsb_status tsb_write_row(tsb_writer *writer, const tsb_value *row);

/* Hands all that was written so far to the operating system, as whole blocks. */
tsb_status tsb_flush(tsb_writer *writer);
/* Writes the end record and flushes. Only this makes a stream whole. */
tsb_status tsb_finish(tsb_writer *writer);
/* Ends the stream so that readers fail with `message`. It works unless the output has failed. */
tsb_status tsb_abort(tsb_writer *writer, const char *message);
/* The first failure in words, or "". The writer owns the text. */
const char *tsb_writer_error(const tsb_writer *writer);
/* Frees the writer, dropping what it has not written. It never ends the stream. Accepts NULL. */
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

/* Makes a branch, to be freed with tsb_writer_free. NULL when out of memory. */
tsb_writer *tsb_writer_branch(tsb_part_function *deliver, void *context);
/* Stores the asset that the runs of the following parts refer to, since a branch cannot. */
tsb_status tsb_write_asset(tsb_writer *writer, tsb_asset asset);
/* Adds a part, as a branch delivered it, to the stream. */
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

/* Starts an empty block, for tsb_block_free to free, and copies the modes. NULL when out of memory.
 * A block's first failure sticks, and tsb_write_block reports it. */
tsb_block *tsb_block_new(const tsb_mode *modes, size_t count);
/* Encodes a section at the block's end. Only ranges are checked: if the levels do not follow from
 * the modes, a reader fails. */
tsb_status tsb_add_section(tsb_block *block, const tsb_section *section);
/* Adds the block's visits to the run. The block stays the caller's. */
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
    TSB_BLOCKS = 1 << 20,
    /* Where tsb_can_seek holds, a block that is not decoded need not be read, and so is not
     * verified; and parents stay right, since the reader goes back for those that it lacks. In a
     * pipe that cannot go back, asking for such parents is a failure. */
    TSB_SEEK = 1 << 21,
    /* A visit whose late values lie ahead keeps what it was opened with, and a run in a pipe keeps
     * the columns that it began with. A reader that wants no extras then never waits for its end.
     */
    TSB_AS_OPENED = 1 << 22,
    /* A batch has its extras as `values` alone, which spares converting them to reals. */
    TSB_VALUES_ONLY = 1 << 23
};

/* Like read(2): the bytes read, 0 at the end, or -1 with errno set. */
typedef ptrdiff_t tsb_read_function(void *source, void *buffer, size_t size);

/* Starts reading a file from where it stands, or whatever a function supplies. The file or source
 * stays the caller's to close, after tsb_reader_free. NULL when out of memory.
 *
 * Values given by tsb_close_visit, and columns by tsb_set_extra, lie later in the run than the
 * events that they concern. A reader that is asked for them reads on to the run's end first. Unless
 * its input is a file that can seek, it keeps what it passes in an unnamed file under TMPDIR. */
tsb_reader *tsb_reader_new(FILE *file);
tsb_reader *tsb_reader_from(tsb_read_function *read, void *source);

/* Chooses what to decode; at first, TSB_EVERYTHING. All that is read is verified regardless.
 * Call it before reading, or on a RUN or BLOCK item; in a run read without parents, on an
 * ITERATION item too. With no columns there are no EVENTS items. An asset is read before its run,
 * and so under the selection before; so are the columns of a run with extras_change. TSB_BLOCKS
 * alone may be added on any item. */
void tsb_reader_select(tsb_reader *reader, unsigned selection);
/* Narrows TSB_EXTRAS to those whose bit, 1 << position, is set. The others' arrays are NULL. */
void tsb_reader_select_extras(tsb_reader *reader, uint64_t extras);

/* Makes damage an item instead of a failure, and goes on at the next whole record.
 * A run that lost its beginning or its end is given a stand-in. So are blocks that cannot be shown
 * to belong to the run before them. A visit whose late values were lost keeps what it was opened
 * with. */
void tsb_reader_salvage(tsb_reader *reader);

/* Gives the next item. After a failure, which sticks, `item` is unchanged. */
tsb_status tsb_read(tsb_reader *reader, tsb_item *item);
/* The failure in words, starting with its byte offset, or "". The reader owns the text. */
const char *tsb_reader_error(const tsb_reader *reader);
/* Accepts NULL. */
void tsb_reader_free(tsb_reader *reader);

/* ---- Seeking ----
 *
 * These reach any visit of the run that tsb_read is in, and leave tsb_read where it was. A file
 * with an index is read only where needed; any other is first read through to the run's end. If
 * the input cannot seek, make the first call on the RUN item, and the run is kept under TMPDIR.
 * They fail if the run, or a file's last stream, lacks its end. A failure sticks, as for tsb_read.
 *
 * When salvaging, make the first call on the RUN item too. They then see what tsb_read will.
 */

/* Whether TSB_SEEK works in the current run. */
bool tsb_can_seek(const tsb_reader *reader);

/* What lies ahead in a run. */
typedef struct tsb_outline {
    uint64_t last_iteration;      /* its index; 0 if there is none */
    const tsb_solution *solution; /* the last, without its path; NULL if there is none */
    const tsb_result *result;     /* NULL if it was lost */
    bool damaged;                 /* only when salvaging: some of the run was lost */
    size_t blocks;                /* of events */
} tsb_outline;

/* Looks ahead to the run's end. The reader owns the outline, which lasts until the next run.
 * Afterwards the run has all its actions' names, and its final extras. */
tsb_status tsb_outline_run(tsb_reader *reader, const tsb_outline **outline);

/* Describes one of the outline's blocks, numbered from 0, without reading it: it has no bytes. The
 * description lasts until the next call. */
tsb_status tsb_outline_block(tsb_reader *reader, size_t number, const tsb_stored_block **block);

/* Makes tsb_read_events start at the first event whose number is `visit` or more. Going on from the
 * last batch within its block decodes nothing twice. */
tsb_status tsb_seek(tsb_reader *reader, uint64_t visit);
/* The next batch from there, with the selected columns and its visit numbers, or NULL at the run's
 * end. It lasts until the next call. `iteration` gets its iteration's index, unless it is NULL. */
tsb_status tsb_read_events(tsb_reader *reader, const tsb_batch **batch, uint64_t *iteration);

/* The numbers of a visit's ancestors, from the root, and then its own; none if there is no such
 * visit. In a filtered run the first may be one that was removed. They last until the next call. */
tsb_status tsb_find_ancestors(tsb_reader *reader, uint64_t visit, const uint64_t **visits,
                              size_t *count);

/* On a BLOCK item: reads and verifies the block's bytes, if TSB_SEEK has left them unread. They
 * last until the next tsb_read. */
tsb_status tsb_load_block(tsb_reader *reader);

/* ---- Decoding on several threads ---- */

typedef struct tsb_decoder tsb_decoder;

/* Makes a decoder, which holds blocks until they are decoded. NULL when out of memory. */
tsb_decoder *tsb_decoder_new(void);
/* On a BLOCK item: copies the block into the decoder, which any thread may then use. Parents can be
 * selected only if the block stores them. The reader's own selection still holds for the reader.
 * A failure sticks in the reader. With TSB_SEEK, a block that is still unread may be left for
 * tsb_decode to read and verify, so the file must stay open until then. */
tsb_status tsb_take_block(tsb_reader *reader, tsb_decoder *decoder, unsigned selection);
/* The same, but the block follows those that the decoder holds, instead of replacing them. */
tsb_status tsb_take_further_block(tsb_reader *reader, tsb_decoder *decoder, unsigned selection);
/* As tsb_take_block on any item of the run, for any block of its outline. */
tsb_status tsb_take_block_at(tsb_reader *reader, size_t number, tsb_decoder *decoder,
                             unsigned selection);
/* The next batch, which lasts until the next call, or NULL after the last block. A failure sticks
 * until the decoder takes another block, and its reader does not learn of it. */
tsb_status tsb_decode(tsb_decoder *decoder, const tsb_batch **batch);
/* The failure in words, starting with the block's byte offset, or "". The decoder owns the text. */
const char *tsb_decoder_error(const tsb_decoder *decoder);
/* Passes over some of the next visits, but no more than `most`, and returns how many that was. Only
 * a block that was written level by level can be crossed so. A failure is left to tsb_decode. */
size_t tsb_skip_visits(tsb_decoder *decoder, size_t most);
/* Accepts NULL. */
void tsb_decoder_free(tsb_decoder *decoder);

/* ---- Some of a batch's events ---- */

typedef struct tsb_subset tsb_subset;

/* Makes the memory in which subsets are described. NULL when out of memory. */
tsb_subset *tsb_subset_new(void);
/* Each gives a batch with the columns of `batch`, which is of `run`. It lasts until the subset is
 * used again, or `batch` ends. The first copies nothing; the second is NULL when out of memory. */
const tsb_batch *tsb_subset_range(tsb_subset *subset, const tsb_run *run, const tsb_batch *batch,
                                  size_t first, size_t count);
const tsb_batch *tsb_subset_pick(tsb_subset *subset, const tsb_run *run, const tsb_batch *batch,
                                 const uint32_t *positions, size_t count);
/* Accepts NULL. */
void tsb_subset_free(tsb_subset *subset);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
