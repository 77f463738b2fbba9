/* How text stands in a TSV cell, so that every table reader takes it as one cell of text. */
#ifndef TABLE_TSV_H
#define TABLE_TSV_H

#include <stdbool.h>
#include <stddef.h>

/* The room that tsv_put_text needs for text of this length. */
size_t tsv_text_room(size_t length);

/* Returns the end of the cell, and adds no NUL. */
char *tsv_put_text(char *out, const char *text);

/* Stands for an empty text where an empty cell would be read as missing. */
#define TSV_EMPTY_TEXT "\\x00"

/* Undoes tsv_put_text, in place. */
void tsv_restore_text(char *cell);

/* These enclose the cause in the line that ends a failed tool's text. So that other programs
 * refuse the table too, its quote is never closed and its last byte is not UTF-8: lenient readers
 * pass over a row of the wrong width, or take it for the header. */
#define TSV_FAILURE_MARK "\"INCOMPLETE: "
#define TSV_FAILURE_END "\t\xff\n"

/* The cause that such a line gives, cut out of it in place, or NULL for any other line. */
const char *tsv_failure_in(char *line);

/* Whether table readers take this for a missing value, as they do "", "NA" and "nan". */
bool tsv_is_missing(const char *cell);

#endif
