/* A tool's operands, or standard input, as one sequence of .tsb items. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "base/source.h"
#include "cli/tool.h"
#include "scan/event_expressions.h"
#include "scan/scan.h"
#include "scan/search_kind.h"
#include "table/text_table.h"

#include <tsb.h>

enum {
    ACCEPT_PROBLEMS = 1 << TSB_PROBLEMS,
    ACCEPT_TRACES = 1 << TSB_TRACES,
    ACCEPT_TABLES = 1 << TSB_TABLES, /* binary or TSV; both arrive as TABLE and ROW items */
};

struct input_request {
    unsigned accept;   /* anything else fails, naming the tool that belongs in between */
    unsigned select;   /* as for tsb_reader_select */
    bool needs_visits; /* a run with totals only fails; one cut short gets a notice */
    bool salvage;
    bool takes_totals;   /* even so, a run with totals only is let through */
    bool needs_depths;   /* a run whose tree is unknown fails */
    bool notes_filtered; /* a filtered run gets a notice */
    bool file_by_file;   /* see input_next_file */
    uint64_t threads;    /* for input_scan, as for scan_new */
    /* With ACCEPT_TABLES, &text_table_reader. The tool names it so that no other links libcsv. */
    const struct text_table_reader *text_reader;
};

struct input;

/* Each is NULL on failure. The second reads one source, and takes it over even then. */
MUST_CHECK struct input *input_open(const struct tool *tool, struct input_request request);
MUST_CHECK struct input *input_from(struct source *source, struct input_request request);

/* As tsb_read, across all the files. Run labels are made unique, and progress is shown.
 * The last item is TSB_ITEM_END. */
MUST_CHECK bool input_next(struct input *input, tsb_item *item);

/* With `file_by_file`, each file is opened by this call and has a TSB_ITEM_END of its own, so the
 * tool can go on after one that fails. Call it `input_files_left` times. `*path` is set even if the
 * file cannot be opened. */
MUST_CHECK bool input_next_file(struct input *input, const char **path);
size_t input_files_left(const struct input *input);

/* As tsb_reader_select, for this file and those after it. */
void input_select(struct input *input, unsigned selection);

/* On each RUN item, in place of input_select: as scan_select. Fails when out of memory. */
MUST_CHECK bool input_scan(struct input *input, const tsb_item *run,
                           const struct scan_request *request);

/* Waits for its threads. After this, the input can only be closed. */
void input_end_scan(struct input *input);

/* On a RUN item: as tsb_outline_run. The item's run then has its final extras. NULL on failure. */
MUST_CHECK const tsb_outline *input_outline(struct input *input);

/* On a RUN item: whether the run's goals must stand for its solutions, because it reports none. It
 * reads ahead, as input_outline does, unless the run is filtered or from one of our searches. */
MUST_CHECK bool input_counts_goals(struct input *input, const tsb_item *run, bool *counts);

/* On a RUN item: as event_expressions_bind, having read ahead for any columns that come later. The
 * failure names the run. */
MUST_CHECK bool input_bind(struct input *input, const tsb_item *run, struct event_expressions *set);

/* The reader of the current run, for the library's calls that seek. Give their status to
 * input_check, which fails in the reader's words unless it is TSB_OK. */
tsb_reader *input_reader(struct input *input);
MUST_CHECK bool input_check(const struct input *input, tsb_status status);

/* Of the file being read. */
const char *input_name(const struct input *input);
struct source *input_source(struct input *input);

/* The current run's label as it stands in the file, before it was made unique. */
const char *input_recorded_label(const struct input *input);

/* The current run's method (see scan/method.h). It lasts until the next run. */
const char *input_method(struct input *input);

#define HAS_NO_DEPTHS                                                                              \
    "has no depths, because its log gave neither depths nor parents; log one of them, and import " \
    "it again"

/* Fails, saying why, unless the current run has depths. It is what `needs_depths` asks of every
 * run, for a tool that needs them only at times. */
MUST_CHECK bool input_require_depths(const struct input *input, const tsb_run *run);

/* The commands, one a line, of the files so far that held no problem, run or table, as an empty
 * shard does. An output that is empty too records them without being asked. */
const char *input_empty_commands(struct input *input);

void input_close(struct input *input);

/* Whether the user gave no input at all: no operand, and standard input is a terminal,
 * /dev/null, closed, or an empty pipe that was merely inherited. */
bool input_is_absent(const struct tool *tool);

/* Whether standard input is a pipe from an earlier stage. It never waits. */
bool input_is_piped(void);

#endif
