#include "table/delimited.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/number.h"
#include "table/decimal.h"
#include "table/separator.h"
#include "table/tsv.h"

#include <csv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_BYTES = 64 << 10, MOST_LINES_TO_HEADER = 100, CSV_GROWTH = 64 << 10 };

struct delimited {
    struct source *source;
    char separator;
    struct decimal_marks marks;
    size_t count; /* of the cells found, which may be more than are kept */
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

/* A quoted cell may go on over the following lines, if there is a source of them. */
static bool split_quoted(struct delimited *file, const char *line, size_t length,
                         struct source *rest)
{
    file->row_ended = false;
    file->unquoted.size = 0;
    csv_set_delim(&file->parser, (unsigned char)file->separator);
    for (size_t total = length; line && total <= SOURCE_MAX_LINE; total += length + 1) {
        if (!feed_parser(file, line, length))
            return false;
        line = file->row_ended || !rest ? NULL : source_line(rest, &length);
    }
    if (!file->row_ended) {
        csv_fini(&file->parser, NULL, NULL, NULL);
        return false;
    }
    char *text = file->unquoted.bytes;
    for (size_t i = 0; i < file->count && i < DELIMITED_MAX_CELLS; i++, text += strlen(text) + 1)
        file->cells[i].text = text;
    return true;
}

/* False with no failure recorded when a quote is left open. */
static bool split(struct delimited *file, char *line, size_t length, struct source *rest,
                  struct row *row)
{
    file->count = 0;
    if (memchr(line, '"', length)) {
        if (!split_quoted(file, line, length, rest))
            return false;
    } else if (file->separator == ' ') {
        split_at_blanks(file, line);
    } else {
        split_at_separator(file, line, line + length);
    }
    size_t width = file->count < DELIMITED_MAX_CELLS ? file->count : DELIMITED_MAX_CELLS;
    *row = (struct row){file->cells, width, width};
    while (row->count > 0 && !*row->cells[row->count - 1].text)
        row->count--;
    return true;
}

static bool splits_into_header(struct delimited *file, const char *line, size_t length,
                               header_test *is_header)
{
    struct buffer copy = {0};
    struct row row;
    buffer_append(&copy, line, length);
    buffer_append_char(&copy, '\0');
    bool found = !copy.failed && split(file, copy.bytes, length, NULL, &row) && row.width > 1 &&
                 is_header(&row);
    buffer_free(&copy);
    return found;
}

/* The first line that the present separator makes a header of, or NULL. */
static const char *find_header(struct delimited *file, const char *at, const char *end,
                               header_test *is_header)
{
    for (int lines = 0; at < end && lines < MOST_LINES_TO_HEADER; lines++) {
        size_t length = 0;
        while (at + length < end && at[length] != '\n' && at[length] != '\r')
            length++;
        if (length > 0 && splits_into_header(file, at, length, is_header))
            return at;
        at += length + (at + length < end);
    }
    return NULL;
}

static void choose_separator(struct delimited *file, const char *sample, const char *end,
                             header_test *is_header)
{
    const char *header = NULL;
    for (const char *separator = "\t;, "; is_header && *separator && !header; separator++) {
        file->separator = *separator;
        header = find_header(file, sample, end, is_header);
    }
    /* Spaces split a title such as "Nodes by depth" too, so they prove nothing. */
    sample = header ? header : sample;
    if (!header || file->separator == ' ')
        file->separator = likely_separator(sample, (size_t)(end - sample));
}

struct delimited *delimited_open(struct source *source, header_test *is_header)
{
    const char *sample;
    size_t size;
    if (!source_peek(source, SAMPLE_BYTES, &sample, &size))
        return NULL;
    struct delimited *file = allocate(1, sizeof *file);
    if (!file)
        return NULL;
    file->source = source;
    csv_init(&file->parser, CSV_REPALL_NL);
    csv_set_blk_size(&file->parser, CSV_GROWTH);
    choose_separator(file, sample, sample + size, is_header);
    if (!has_failed())
        return file;
    delimited_close(file);
    return NULL;
}

void delimited_close(struct delimited *file)
{
    if (!file)
        return;
    csv_free(&file->parser);
    buffer_free(&file->unquoted);
    free(file);
}

static bool split_line(struct delimited *file, char *line, size_t length, struct row *row)
{
    struct source *source = file->source;
    uint64_t number = source_line_number(source);
    const char *cause = *line == '"' ? tsv_failure_in(line) : NULL;
    if (cause)
        return source_fail(source, "the input is incomplete: %s", cause);
    if (!split(file, line, length, source, row))
        return fail("%s:%" PRIu64 ": a quote is never closed", source_name(source), number);
    return file->count <= DELIMITED_MAX_CELLS ||
           source_fail(source, "the row has over %d cells", DELIMITED_MAX_CELLS);
}

bool delimited_next(struct delimited *file, struct row *row)
{
    *row = (struct row){0};
    while (row->count == 0) {
        size_t length;
        char *line = decimal_marks_clash(&file->marks) ? NULL : source_line(file->source, &length);
        if (!line)
            return !has_failed() && decimal_check(&file->marks, file->source, file->separator);
        if (!split_line(file, line, length, row))
            return false;
    }
    return true;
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

bool delimited_real_at(struct delimited *file, uint64_t line, const char *text, double *value)
{
    return decimal_parse(&file->marks, line, text, value);
}
