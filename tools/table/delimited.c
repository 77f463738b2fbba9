#include "table/delimited.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "table/decimal.h"
#include "table/tsv.h"

#include <csv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { CSV_GROWTH = 64 << 10 };

/* No line holds this, since it would have ended the line. */
#define HIDDEN_SEPARATOR '\r'

struct delimited {
    struct source *source;
    char separator;
    struct decimal_marks marks;
    uint64_t line;      /* on which the latest row began */
    size_t expected;    /* the header's cells, or 0 */
    bool repeats;       /* the latest row is to be given again */
    const char *fault;  /* why no more can be read */
    bool is_incomplete; /* the fault is that of the tool which wrote the file */
    size_t count;       /* of the cells found, which may be more than are kept */
    struct cell cells[DELIMITED_MAX_CELLS];

    /* Only lines with a quote need the parser. The others are cut up where they lie. */
    struct csv_parser parser;
    struct buffer unquoted;
    bool row_ended;
};

static inline void add_cell(struct delimited *file, char *text, bool quoted)
{
    if (file->count < DELIMITED_MAX_CELLS)
        file->cells[file->count] = (struct cell){text, quoted};
    file->count++;
}

static inline bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

static void split_at_blanks(struct delimited *file, char *at)
{
    while (*at) {
        while (is_blank(*at))
            *at++ = '\0';
        if (*at)
            add_cell(file, at, false);
        while (*at && !is_blank(*at))
            at++;
    }
}

static void split_at_separator(struct delimited *file, char *at, char *line_end)
{
    char separator = file->separator;
    *line_end = separator;
    for (; at <= line_end; at++) {
        char *start = at;
        while (*at != separator)
            at++;
        char *end = at;
        while (start < end && is_blank(*start))
            start++;
        while (start < end && is_blank(end[-1]))
            end--;
        *end = '\0';
        add_cell(file, start, false);
    }
}

static void on_cell(void *text, size_t length, void *context)
{
    struct delimited *file = context;
    if (length == 0 && !file->parser.quoted && file->separator == ' ')
        return;
    if (length > 0)
        buffer_append(&file->unquoted, text, length);
    buffer_append_char(&file->unquoted, '\0');
    add_cell(file, NULL, file->parser.quoted);
}

static void on_row(int ending, void *context)
{
    (void)ending;
    ((struct delimited *)context)->row_ended = true;
}

static bool parse_piece(struct delimited *file, const char *text, size_t length)
{
    return (csv_parse(&file->parser, text, length, on_cell, on_row, file) == length &&
            !file->unquoted.failed) ||
           fail("out of memory");
}

/* libcsv brings `quoted` up to date only as it returns, so each call ends before a separator. */
static bool feed_parser(struct delimited *file, const char *line, size_t length)
{
    for (const char *end = line + length, *next; line < end; line = next) {
        next = memchr(line + 1, file->separator, (size_t)(end - line) - 1);
        next = next ? next : end;
        if (!parse_piece(file, line, (size_t)(next - line)))
            return false;
    }
    return parse_piece(file, "\n", 1);
}

/* How many cells there would be if quotes meant nothing. */
static size_t count_plainly(const char *text, char separator)
{
    size_t count = separator != ' ';
    for (const char *at = text; *at; at++)
        count += separator == ' ' ? !is_blank(*at) && (at == text || is_blank(at[-1]))
                                  : *at == separator;
    return count;
}

/* A quoted cell may go on over the following lines, but not in a comment. If its lines would be
 * whole rows without the quote, that may be a stray one, and the file has two readings. */
static bool split_quoted(struct delimited *file, const char *line, size_t length)
{
    bool is_comment = *line == '#' || *line == '%';
    file->row_ended = false;
    file->unquoted.size = 0;
    csv_set_delim(&file->parser, (unsigned char)file->separator);
    if (!feed_parser(file, line, length))
        return false;
    size_t plain =
        file->row_ended ? 0 : file->count + count_plainly(strrchr(line, '"'), file->separator);
    bool was_whole = !file->expected || plain == file->expected, takes_in_rows = false;
    for (size_t total = length; !file->row_ended && !is_comment && total <= SOURCE_MAX_LINE &&
                                (line = source_line(file->source, &length));
         total += length + 1) {
        takes_in_rows |= was_whole && count_plainly(line, file->separator) == plain;
        if (!feed_parser(file, line, length))
            return false;
    }
    if (!file->row_ended)
        csv_fini(&file->parser, on_cell, NULL, file);
    if (!file->row_ended && !is_comment)
        file->fault = "a quote is never closed";
    else if (takes_in_rows)
        file->fault = "a quote here closes on a later line, and would join rows; write a cell such "
                      "as \"a as \"\"\"a\"";
    char *text = file->unquoted.bytes;
    if (file->fault || has_failed())
        return false;
    for (size_t i = 0; i < file->count && i < DELIMITED_MAX_CELLS; i++, text += strlen(text) + 1)
        file->cells[i].text = text;
    return true;
}

/* Python prints (0, 1) and {'weight': 2} without quotes. If brackets balance, and the row would
 * otherwise be too wide, the separators within them are hidden from the splitting. */
static bool hide_bracketed(struct delimited *file, char *line)
{
    if (count_plainly(line, file->separator) <= file->expected)
        return false;
    for (int hiding = 0; hiding <= 1; hiding++) {
        size_t depth = 0;
        bool quoted = false;
        for (char *at = line; *at; at++) {
            quoted ^= *at == '"' && !depth;
            if (quoted)
                continue;
            if (*at == '(' || *at == '[' || *at == '{')
                depth++;
            else if ((*at == ')' || *at == ']' || *at == '}') && depth-- == 0)
                return false;
            else if (hiding && depth && *at == file->separator)
                *at = HIDDEN_SEPARATOR;
        }
        if (depth)
            return false;
    }
    return true;
}

static inline __attribute__((always_inline)) bool split(struct delimited *file, char *line,
                                                        size_t length)
{
    /* Python prints no tabs within brackets, so between tabs only quotes need looking for. */
    bool tabs = file->separator == '\t';
    const char *special = tabs ? memchr(line, '"', length) : strpbrk(line, "\"([{");
    bool hidden = special && !tabs && strpbrk(special, "([{") && hide_bracketed(file, line);
    file->count = 0;
    if (special && strchr(special, '"')) {
        if (!split_quoted(file, line, length))
            return false;
    } else if (file->separator == ' ') {
        split_at_blanks(file, line);
    } else {
        split_at_separator(file, line, line + length);
    }
    if (file->count > DELIMITED_MAX_CELLS) {
        file->fault = "the row has over 16384 cells";
        return false;
    }
    for (size_t i = 0; hidden && i < file->count; i++)
        for (char *at = file->cells[i].text; (at = strchr(at, HIDDEN_SEPARATOR));)
            *at = file->separator;
    return true;
}

static int ends_row(unsigned char character)
{
    return character == '\n';
}

struct delimited *delimited_open(struct source *source, char separator)
{
    struct delimited *file = allocate(1, sizeof *file);
    if (!file)
        return NULL;
    file->source = source;
    file->separator = separator;
    csv_init(&file->parser, CSV_REPALL_NL);
    csv_set_blk_size(&file->parser, CSV_GROWTH);
    csv_set_term_func(&file->parser, ends_row);
    return file;
}

void delimited_close(struct delimited *file)
{
    if (!file)
        return;
    csv_free(&file->parser);
    buffer_free(&file->unquoted);
    free(file);
}

static inline void give_row(struct delimited *file, struct row *row)
{
    *row = (struct row){file->cells, file->count, file->count};
    while (row->count > 0 && !*row->cells[row->count - 1].text)
        row->count--;
}

static inline __attribute__((always_inline)) bool next_row(struct delimited *file, struct row *row)
{
    *row = (struct row){0};
    if (file->repeats)
        give_row(file, row);
    file->repeats = false;
    while (row->count == 0) {
        size_t length;
        char *line = file->fault ? NULL : source_line(file->source, &length);
        if (!line)
            return !file->fault && !has_failed();
        file->line = source_line_number(file->source);
        /* Files that were joined may each begin with a byte-order mark. */
        if (*line == '\xef' && starts_with(line, "\ufeff")) {
            line += 3;
            length -= 3;
        }
        if (*line == '"' && (file->fault = tsv_failure_in(line))) {
            file->is_incomplete = true;
            return false;
        }
        if (!split(file, line, length))
            return false;
        give_row(file, row);
    }
    return true;
}

bool delimited_try_next(struct delimited *file, struct row *row)
{
    return next_row(file, row);
}

bool delimited_next(struct delimited *file, struct row *row)
{
    if (decimal_marks_clash(&file->marks))
        return decimal_check(&file->marks, file->source, file->separator);
    if (next_row(file, row))
        return row->count || decimal_check(&file->marks, file->source, file->separator);
    return file->fault && fail("%s:%" PRIu64 ": %s%s", source_name(file->source), file->line,
                               file->is_incomplete ? "the input is incomplete: " : "", file->fault);
}

void delimited_unread(struct delimited *file)
{
    file->repeats = true;
}

void delimited_expect(struct delimited *file, size_t cells)
{
    file->expected = cells;
}

uint64_t delimited_line(const struct delimited *file)
{
    return file->line;
}

bool delimited_next_numbers(struct delimited *file, double *numbers, size_t count, size_t whole)
{
    const char *line = source_at_hand(file->source), *at = line;
    for (size_t i = 0; i < count; i++) {
        /* The file's first point must go through decimal_parse, which takes note of it. */
        if ((i > 0 && *at++ != file->separator) ||
            !scan_short_real(&at, i != whole && file->marks.point, &numbers[i]))
            return false;
    }
    at += *at == '\r';
    if (*at != '\n')
        return false;
    source_skip_line(file->source, (size_t)(at + 1 - line));
    return true;
}

char delimited_separator(const struct delimited *file)
{
    return file->separator;
}

bool delimited_real(struct delimited *file, const char *text, double *value)
{
    return decimal_parse(&file->marks, source_line_number(file->source), text, value);
}

bool delimited_amount(struct delimited *file, const char *text, double *value)
{
    return decimal_parse_grouped(&file->marks, source_line_number(file->source), text, value);
}

struct decimal_marks *delimited_marks(struct delimited *file)
{
    return &file->marks;
}
