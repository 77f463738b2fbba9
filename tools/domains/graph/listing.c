#include "domains/graph/listing.h"

#include "cli/tool.h"
#include "domains/graph/heading.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <strings.h>

enum { MAX_TITLE_ROWS = 16, MAX_CAUSE = 200 };

/* A row that is either a title or a mistake. */
struct title {
    uint64_t line;
    bool has_figure;       /* in the number's place, as in a row that ends "3km" */
    bool fits;             /* it is data after all, if the file turns out to have no numbers */
    char cause[MAX_CAUSE]; /* why it is not data */
    struct buffer cells;   /* each ends with a NUL */
};

struct reader {
    struct source *source;
    struct delimited *file;
    const struct listing *listing;
    void *context;
    struct layout layout;
    bool has_header, has_numbers;
    uint64_t first_line; /* of the data, or 0 */
    struct title titles[MAX_TITLE_ROWS];
    size_t title_count;
};

static bool is_comment(const struct row *row)
{
    const char *text = row->cells[0].text;
    return !row->cells[0].quoted && (*text == '#' || *text == '%') &&
           !isdigit((unsigned char)text[1]);
}

static const char *cell_for(const struct reader *reader, const struct row *row, size_t column)
{
    size_t position = reader->layout.positions[column];
    return position < row->count ? row->cells[position].text : "";
}

#define EXPLAIN(cause, ...) (snprintf(cause, MAX_CAUSE, __VA_ARGS__), always_false())

/* Records no failure, since the row may yet prove to be a title. No number gives NaN. */
static bool parse_row(const struct reader *reader, const struct row *row, const char **names,
                      double *number, char cause[MAX_CAUSE])
{
    const struct listing *listing = reader->listing;
    const char *text = cell_for(reader, row, listing->name_count);
    const char *title = listing->columns[listing->name_count].title;

    if (row->count > reader->layout.width)
        return EXPLAIN(cause,
                       "%zu cells where at most %zu belong; quote any cell that holds '%c', or "
                       "name the columns in a header",
                       row->count, reader->layout.width, delimited_separator(reader->file));
    for (size_t i = 0; i < listing->name_count; i++)
        if (!*(names[i] = cell_for(reader, row, i)))
            return EXPLAIN(cause, "the '%s' cell is missing", listing->columns[i].title);
    *number = NAN;
    if (!*text)
        return listing->number_optional || EXPLAIN(cause, "the %s is missing", title);
    if (strcasecmp(text, "inf") == 0 || strcasecmp(text, "infinity") == 0)
        *number = INFINITY;
    else if (!delimited_real(reader->file, text, number))
        return EXPLAIN(cause, "the %s '%.40s' is not a number", title, text);
    return true;
}

static bool refuse_title(const struct reader *reader, const struct title *title)
{
    return fail("%s:%" PRIu64 ": %s", source_name(reader->source), title->line, title->cause);
}

static bool set_aside(struct reader *reader, const struct row *row, const char *cause, bool fits)
{
    if (reader->title_count == MAX_TITLE_ROWS)
        return refuse_title(reader, reader->titles);

    struct title *title = &reader->titles[reader->title_count++];
    title->fits = fits;
    title->has_figure = looks_numeric(cell_for(reader, row, reader->listing->name_count));
    title->line = source_line_number(reader->source);
    snprintf(title->cause, sizeof title->cause, "%s", cause);
    title->cells.size = 0;
    for (size_t i = 0; i < row->count; i++)
        buffer_append(&title->cells, row->cells[i].text, strlen(row->cells[i].text) + 1);
    return !title->cells.failed;
}

static bool has_doubtful_rows(const struct reader *reader)
{
    for (size_t i = 0; i < reader->title_count; i++)
        if (reader->titles[i].fits)
            return true;
    return false;
}

/* Takes the rows without a number, which could have been titles, as the first of the data. */
static bool take_doubtful_rows(struct reader *reader)
{
    size_t first = 0, end = reader->title_count;

    while (first < end && !reader->titles[first].fits)
        first++;
    reader->title_count = first;
    for (size_t i = first; i < end; i++) {
        const struct title *row = &reader->titles[i];
        if (!row->fits)
            return refuse_title(reader, row);
        const char *names[] = {row->cells.bytes, strchr(row->cells.bytes, '\0') + 1};
        reader->first_line = reader->titles[first].line;
        if (!reader->listing->take(reader->context, names, 1))
            return fail_in("%s:%" PRIu64, source_name(reader->source), row->line);
    }
    return true;
}

static bool adopt_header(struct reader *reader, const struct row *row, struct layout layout)
{
    reader->layout = layout;
    reader->has_header = true;
    if (!has_doubtful_rows(reader))
        reader->title_count = 0;
    /* Nodes may well be called "source" and "target". */
    return row->count > reader->listing->name_count ||
           strcasecmp(row->cells[0].text, "from") == 0 ||
           set_aside(reader, row, "this may be a header or data; put the header 'from to' above it",
                     false);
}

static bool check_numbers(struct reader *reader, bool has_number)
{
    if (!reader->first_line) {
        reader->first_line = source_line_number(reader->source);
        reader->has_numbers = has_number;
    }
    return has_number == reader->has_numbers ||
           fail("this row has %s %s but line %" PRIu64 " has %s; give one in every row or in none",
                has_number ? "a" : "no",
                reader->listing->columns[reader->listing->name_count].title, reader->first_line,
                has_number ? "none" : "one");
}

static bool is_above_data(const struct reader *reader)
{
    return !reader->first_line && !reader->has_header;
}

static bool read_row(struct reader *reader, const struct row *row)
{
    const struct listing *listing = reader->listing;
    const char *names[LISTING_MAX_COLUMNS];
    struct layout layout = {0};
    char cause[MAX_CAUSE];
    double number;

    if (reader->title_count == MAX_TITLE_ROWS && is_above_data(reader) &&
        !take_doubtful_rows(reader))
        return false;
    if (is_above_data(reader) && is_header(listing, row, &layout) &&
        (row->count > listing->name_count || !has_doubtful_rows(reader)))
        return adopt_header(reader, row, layout);
    if (!parse_row(reader, row, names, &number, cause)) {
        if (is_above_data(reader))
            return set_aside(reader, row, cause, false);
        /* Files that were joined repeat their header. */
        return (is_header(listing, row, &layout) &&
                memcmp(&layout, &reader->layout, sizeof layout) == 0) ||
               source_fail(reader->source, "%s", cause);
    }
    if (isnan(number) && is_above_data(reader))
        return set_aside(reader, row,
                         "the cost is missing here but not below; give one in every row or in none",
                         true);
    size_t type = reader->layout.type_position;
    return (check_numbers(reader, !isnan(number)) &&
            (!listing->check_type || type >= row->count ||
             listing->check_type(reader->context, row->cells[type].text)) &&
            listing->take(reader->context, names, isnan(number) ? 1 : number)) ||
           source_fail_here(reader->source);
}

static bool read_comment(struct reader *reader, const struct row *row)
{
    struct layout layout = {0};
    if (is_above_data(reader) && is_commented_header(reader->listing, row, &layout))
        reader->layout = layout;
    return true;
}

static bool names_a_node(const struct title *title, const struct nodes *nodes)
{
    const struct buffer *cells = &title->cells;
    uint32_t node;

    for (size_t at = 0; at < cells->size; at += strlen(cells->bytes + at) + 1)
        if (find_node(nodes, cells->bytes + at, &node))
            return true;
    return false;
}

static bool read_rows(struct reader *reader, const struct nodes *nodes)
{
    struct row row;

    while (delimited_next(reader->file, &row) && row.count)
        if (!(is_comment(&row) ? read_comment : read_row)(reader, &row))
            return false;
    if (has_failed() || (is_above_data(reader) && !take_doubtful_rows(reader)))
        return false;
    for (size_t i = 0; i < reader->title_count; i++) {
        const struct title *title = &reader->titles[i];
        if (is_above_data(reader) || names_a_node(title, nodes))
            return refuse_title(reader, title);
        if (title->has_figure)
            notice("%s:%" PRIu64 ": taken as a title: %s", source_name(reader->source), title->line,
                   title->cause);
    }
    return reader->first_line || fail("%s: the file has no rows", source_name(reader->source));
}

static bool no_header(const struct row *row)
{
    return !row;
}

bool read_listing(struct source *source, const struct listing *listing, const struct nodes *nodes,
                  void *context)
{
    struct reader reader = {
        .source = source,
        .file = delimited_open(source, no_header),
        .listing = listing,
        .context = context,
        .layout = {.type_position = SIZE_MAX, .width = listing->name_count + 1}};
    if (!reader.file)
        return false;
    for (size_t i = 0; i <= listing->name_count; i++)
        reader.layout.positions[i] = i;

    bool done = read_rows(&reader, nodes);
    for (size_t i = 0; i < MAX_TITLE_ROWS; i++)
        buffer_free(&reader.titles[i].cells);
    delimited_close(reader.file);
    return done;
}
