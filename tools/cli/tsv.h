/* How text stands in a TSV cell, so that every table reader takes it as one cell of text. */
#ifndef CLI_TSV_H
#define CLI_TSV_H

#include <stddef.h>

/* The room that tsv_put_text needs for text of this length. */
size_t tsv_text_room(size_t length);

/* Returns the end of the cell, and adds no NUL. */
char *tsv_put_text(char *out, const char *text);

/* Undoes tsv_put_text, in place. */
void tsv_restore_text(char *cell);

#endif
