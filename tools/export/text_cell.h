/* One value as a TSV cell or, with `json`, as a JSON value. The put_ functions return the
 * end of what they wrote, and add no NUL. */
#ifndef EXPORT_TEXT_CELL_H
#define EXPORT_TEXT_CELL_H

#include "base/buffer.h"

#include <string.h>

#define PUT_LITERAL(out, text) ((char *)mempcpy(out, text, sizeof(text) - 1))

static inline char *put_missing_cell(char *out, bool json)
{
    return json ? PUT_LITERAL(out, "null") : PUT_LITERAL(out, "NA");
}

/* Needs NUMBER_ROOM. JSON has no infinity, so there it is the text "Inf". */
char *put_real_cell(char *out, double value, bool json);

/* Empty text is missing. */
size_t text_cell_room(const char *text, bool json);
char *put_text_cell(char *out, const char *text, bool json);
void append_text_cell(struct buffer *buffer, const char *text, bool json);

/* The same for a column of the user's own, where only NULL is missing. */
char *put_own_text_cell(char *out, const char *text, bool json);

#endif
