/* Where a tool's product goes. tool_start opens it, and tool_finish completes it:
 * a file named by -o appears whole or not at all. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "base/buffer.h"
#include "cli/tool.h"

#include <tsb.h>

/* The one writer of a tool whose product is binary; the tool keeps ownership. NULL on
 * failure. A terminal is shown a summary of what was written instead. */
MUST_CHECK tsb_writer *output_writer(struct tool *tool);

/* True for TSB_OK. Otherwise records the writer's error with the output's name. */
MUST_CHECK bool output_check(struct tool *tool, tsb_status status);

/* Records, for what is written next, the `upstream` commands (may be NULL) and then this one. */
MUST_CHECK bool output_provenance(struct tool *tool, const char *upstream);

/* Whether the product leaves as a .tsb stream. */
bool output_is_binary(const struct tool *tool);
bool output_is_terminal(const struct tool *tool);

/* Text or bytes, buffered. */
MUST_CHECK bool output_bytes(struct tool *tool, const void *bytes, size_t size);
MUST_CHECK bool output_printf(struct tool *tool, const char *format, ...) PRINTF_LIKE(2, 3);

/* For formatting in place: room for `size` bytes or NULL, then where the text ended. */
MUST_CHECK char *output_room(struct tool *tool, size_t size);
void output_advance(struct tool *tool, const char *end);

/* Sends on the rows so far, for a tool whose next may be long in coming. */
MUST_CHECK bool output_flush(struct tool *tool);

/* ---- For the rest of cli/ ---- */

struct table_layout {
    struct buffer header;
    size_t column_count;
    tsb_type types[TSB_MAX_TABLE_COLUMNS];
    /* By column, the latest text that needed no escapes. Most rows repeat it. */
    struct plain_text {
        char text[127];
        uint8_t length;
    } * plain;
};

/* Fails if the file cannot be made, or its ending names a format that it will not hold. */
MUST_CHECK bool output_open(struct tool *tool);
/* Keeps the commands of an input that held nothing, for a stream that ends up with none. */
MUST_CHECK bool output_note_empty_input(struct output *output, const char *commands);
/* Flushes if someone may be watching rows arrive slowly. */
MUST_CHECK bool output_keep_fresh(struct tool *tool);
/* What table.c remembers between calls. NULL on failure. */
MUST_CHECK struct table_layout *output_table_layout(struct tool *tool);
/* Ends a stream or sends the last text, and puts a file in its place. */
MUST_CHECK bool output_complete(struct tool *tool);
/* Passes the recorded failure on to whatever reads the output. */
void output_abandon(struct tool *tool);
void output_close(struct tool *tool);

#endif
