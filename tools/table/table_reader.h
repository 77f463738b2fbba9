/* The one reader of tables in text, as people, programs and spreadsheets save them. A format says
 * what its columns may be called, and the reader finds the separator and the header. It passes
 * over titles, comments, empty rows, empty columns at the left and R's row names; it follows the
 * headers of files that were joined; and it refuses a closing row of totals.
 *
 *     struct table_reader table;
 *     bool done = table_reader_open(&table, source, &format, context);
 *     for (struct row row; done && (done = table_reader_next(&table, &row)) && row.count;)
 *         done = use(table_cell(&table, &row, COST)) || source_fail_here(source);
 *     table_reader_close(&table);
 */
#ifndef TABLE_TABLE_READER_H
#define TABLE_TABLE_READER_H

#include "base/buffer.h"
#include "table/delimited.h"

enum { TABLE_MAX_ROLES = 64, TABLE_MAX_TITLE_ROWS = 100 };

#define NO_COLUMN SIZE_MAX
#define NO_ROLE SIZE_MAX

/* What a column may mean. Names match whatever their letter case, spaces, underscores, hyphens
 * and unit in brackets, so "start_state" is also "Start State" and "cost" is also "Cost (km)". */
struct column_role {
    const char *name;
    const char *aliases; /* optional: other names, best first, with spaces between */
};

struct header {
    struct row names; /* without any comment mark; the count is 0 if the file has no header */
    size_t columns[TABLE_MAX_ROLES]; /* where each role's best name stands, or NO_COLUMN */
    uint64_t line;                   /* 0 for none; take_title may look at it already */
    bool commented;
    bool below_data; /* rows above it could be data */
};

enum data_likeness { NOT_DATA, PERHAPS_DATA, SURELY_DATA };

/* The tests may be asked about a row more than once, split in several ways, so they should keep
 * no state and record no failure. */
struct table_format {
    const struct column_role *roles;
    size_t role_count;
    const char *map;       /* optional: the user's "ROLE=COLUMN,...", which overrides the names */
    bool first_word_names; /* "source_id" and "cost in km" go by their first words */
    bool any_width;        /* rows need not have as many cells as the header */
    bool one_column;       /* there may be just one, whose text holds spaces and commas */

    /* Whether these names make a header. */
    bool (*is_header)(void *context, const struct header *header);
    /* Optional, for files that need no header: their data begins at the first row that surely is
     * data, or failing that at the first that may be. */
    enum data_likeness (*is_data)(void *context, const struct row *row);
    /* Optional: whether a row that begins with an unquoted # or % is a comment. By default one
     * with # is, unless it is a whole row whose first cell has no space after the mark. */
    bool (*is_comment)(void *context, const struct row *row);
    /* Optional: is shown, once, each title and comment that lies above the data. */
    bool (*take_title)(void *context, const struct row *row, bool is_comment);
};

struct table_reader {
    struct source *source;  /* its line number is that of the latest row */
    struct delimited *file; /* for delimited_real and the like */
    struct header header;   /* the one in force */
    bool header_is_new;     /* the latest row, or the end, is the first thing below a header */
    uint64_t titles;        /* rows above the data that were neither header nor comment */
    uint64_t comments;      /* so far, below the header */

    /* The rest is private. */
    const struct table_format *format;
    void *context;
    struct header_copy {
        struct buffer texts;
        struct cell *cells;
        size_t capacity;
    } kept, scratch;
    size_t key_column, margin;
    bool starts_name[256]; /* by byte: whether a name in a header has begun with it */
    bool has_row_names, header_unseen;
    uint64_t rows, totals_line;
    const char *totals_word;
};

/* Reads up to the first row of data. If there is no header and no row like data, all that is not
 * a comment is given as rows, for the caller to refuse. The source, format and context must
 * outlast the reader. Call table_reader_close even after a failure. */
MUST_CHECK bool table_reader_open(struct table_reader *table, struct source *source,
                                  const struct table_format *format, void *context);
void table_reader_close(struct table_reader *table);

/* The next row of data, whose count is 0 at the end. Read to the end, where the last checks are
 * made. Failures name the file and line. */
MUST_CHECK bool table_reader_next(struct table_reader *table, struct row *row);

/* The fast path, once a row has been read: see delimited_next_numbers. */
MUST_CHECK static inline bool table_reader_next_numbers(struct table_reader *table, double *numbers,
                                                        size_t count, size_t whole)
{
    if (!delimited_next_numbers(table->file, numbers, count, whole))
        return false;
    table->totals_line = 0;
    return true;
}

/* The row's text for a role, or "" if it has none. */
static inline const char *table_cell(const struct table_reader *table, const struct row *row,
                                     size_t role)
{
    size_t column = table->header.columns[role];
    return column < row->count ? row->cells[column].text : "";
}

/* Whether the row has a number, apart from a series of years, which may be the names of columns. */
bool row_has_quantity(const struct row *row);

/* The role that the format, with its map, gives to a column of this name, or NO_ROLE. */
size_t table_role_of(const struct table_format *format, const char *name);

/* Fails unless the format's map is well formed. table_reader_open checks this too. */
MUST_CHECK bool table_check_map(const struct table_format *format);

#endif
