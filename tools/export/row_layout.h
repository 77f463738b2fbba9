/* All that is the same from one event's row to the next, escaped once. */
#ifndef EXPORT_ROW_LAYOUT_H
#define EXPORT_ROW_LAYOUT_H

#include "base/dictionary.h"

#include <tsb.h>

/* Short snippets are copied as a block of this size, so it is safe to read that much. */
enum { SNIPPET_BLOCK = 32 };

enum { STANDARD_COLUMNS = 11 }; /* from run to state */

struct snippet {
    size_t start, length; /* in the layout's text */
};

/* One of the columns at the right-hand end. Its source is one of the run's extras, or: */
enum { FROM_TIME = TSB_MAX_EXTRAS, FROM_NOWHERE };
struct tail_column {
    struct snippet lead; /* what stands before the value */
    size_t source;
};

/* Start from {0}, with `json` and `posthoc` set. */
struct layout {
    bool json, posthoc, has_header;
    struct dictionary tail_names;
    struct tail_column tail[TSB_MAX_EXTRAS + 1];
    struct buffer text;
    struct snippet run, outcomes[TSB_OUTCOME_COUNT], *actions;
    size_t action_count, action_capacity;
    bool has_depths;
    uint64_t text_extras; /* a bit for each of the run's extras that is text */
    size_t room;          /* enough for the snippets of any one row */
};

/* TSV gathers the columns of every run until it has a header, and then fails on any others. */
MUST_CHECK bool layout_place_columns(struct layout *layout, const tsb_run *run);
/* Places its columns too. */
MUST_CHECK bool layout_begin_run(struct layout *layout, const tsb_run *run);
/* Catches up with the actions that the run has named since. */
MUST_CHECK bool layout_add_actions(struct layout *layout, tsb_names actions);
/* The columns of a row, with the types that they have in `run`, which may be NULL. Their names last
 * until columns are placed again. Returns how many there are. */
size_t layout_list_columns(const struct layout *layout, const tsb_run *run, tsb_column *columns);
void layout_append_header(const struct layout *layout, struct buffer *line);
void layout_free(struct layout *layout);

#endif
