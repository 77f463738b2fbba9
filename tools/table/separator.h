/* Tells from the start of a file what separates its cells. */
#ifndef TABLE_SEPARATOR_H
#define TABLE_SEPARATOR_H

#include <stddef.h>

/* '\t', ';', ',' or ' '. */
char likely_separator(const char *sample, size_t size);

#endif
