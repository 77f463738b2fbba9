/* Splits lines into cells, for table_reader.h, and reads the numbers in them. Cells may be quoted
 * or lie in balanced brackets. Spaces around them are dropped, and so are empty rows and empty
 * cells at the end of a row. This is the only user of libcsv. */
#ifndef TABLE_DELIMITED_H
#define TABLE_DELIMITED_H

#include "table/decimal.h"

enum { DELIMITED_MAX_CELLS = 16384 };

/* The caller's to alter, until the next row is read. */
struct cell {
    char *text;
    bool quoted;
};

struct row {
    struct cell *cells;
    size_t count; /* 0 at the end of the file */
    size_t width; /* the count with the empty cells at the end, which `cells` also holds */
};

struct delimited;

/* The source stays the caller's, and gives the line number for messages. NULL on failure. */
MUST_CHECK struct delimited *delimited_open(struct source *source, char separator);
void delimited_close(struct delimited *file);

/* Read to the end, which fails if the file never showed what "1,234" in it means. */
MUST_CHECK bool delimited_next(struct delimited *file, struct row *row);

/* The same for a look ahead: a malformed row gives false, but no failure is recorded. */
MUST_CHECK bool delimited_try_next(struct delimited *file, struct row *row);
/* Has the latest row given again. */
void delimited_unread(struct delimited *file);

/* Says how many cells rows should have, which decides what doubtful quotes and brackets mean. */
void delimited_expect(struct delimited *file, size_t cells);

/* The line on which the latest row began. */
uint64_t delimited_line(const struct delimited *file);

/* Reads the next row only if it is at hand and is `count` plain numbers, such as 12 or 0.5, of
 * which the one at `whole` has no point. Any other row is left for delimited_next. */
MUST_CHECK bool delimited_next_numbers(struct delimited *file, double *numbers, size_t count,
                                       size_t whole);

/* '\t', ';', ',' or ' '. */
char delimited_separator(const struct delimited *file);

/* As parse_real, but with a decimal point or a decimal comma. It records no failure for text
 * that is no number. A file that mixes the two marks fails at the next delimited_next. */
MUST_CHECK bool delimited_real(struct delimited *file, const char *text, double *value);
/* The same where the cell has to be a number, so that "1 234" and "1,234.5" can only be one. */
MUST_CHECK bool delimited_amount(struct delimited *file, const char *text, double *value);

/* What the file has shown so far, for reading cells that were kept from earlier lines. */
struct decimal_marks *delimited_marks(struct delimited *file);

#endif
