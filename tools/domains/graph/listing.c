#include "domains/graph/listing.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { MAX_CAUSE = 200, MAX_NAMES = 2 };

/* A row that is either a title or a mistake. */
struct title {
    uint64_t line;
    bool like_data;        /* it lacks only a number, or has something like one, such as "3km" */
    char cause[MAX_CAUSE]; /* why it is not data */
    size_t first, count;   /* where its cells begin in `title_cells`, and how many there are */
};

struct reader {
    struct table_reader table;
    struct table_format format;
    const struct listing *listing;
    void *context;
    size_t columns[MAX_NAMES + 1], width; /* of the names and the number */
    uint64_t first_line, rows;
    bool has_numbers;
    struct point_watch points;
    struct title *titles;
    size_t title_count, title_capacity;
    struct buffer title_cells; /* each ends with a NUL */
};

/* ---- The header ---- */

static bool looks_numeric(const char *text)
{
    return is_digit(text[strspn(text, "+-.,")]);
}

/* Whether the column holds no quantity. A data frame's index has no heading. */
static bool is_label(const char *heading)
{
    static const struct column_role label = {"id",
                                             "unnamed index idx row key label name type note"};
    static const struct table_format labels = {&label, 1, .first_word_names = true};
    return !*heading || ends_with(heading, "_id") || table_role_of(&labels, heading) != NO_ROLE;
}

/* Where no heading names the number, it is the one column that could be one. False if there are
 * several, or none and one is needed. */
static bool find_number(const struct listing *listing, const struct header *header, size_t *column)
{
    size_t names = listing->name_count, candidates = 0;

    if ((*column = header->columns[names]) != NO_COLUMN || listing->number_unused)
        return true;
    for (size_t i = 0; i < header->names.count; i++) {
        if (i != header->columns[0] && i != header->columns[names - 1] &&
            i != header->columns[names + 1] && !is_label(header->names.cells[i].text)) {
            *column = i;
            candidates++;
        }
    }
    return candidates == 1 || (candidates == 0 && listing->number_optional);
}

/* Nodes may well be called "source" and "target". */
static bool could_be_row(const struct listing *listing, const struct header *header)
{
    return !header->commented && header->names.count == listing->name_count &&
           strcasecmp(header->names.cells[0].text, "from") != 0;
}

static bool is_header(void *context, const struct header *header)
{
    const struct listing *listing = ((const struct reader *)context)->listing;
    size_t names = listing->name_count, number;

    for (size_t i = 0; i < header->names.count; i++)
        if (looks_numeric(header->names.cells[i].text))
            return false;
    if (header->columns[0] == NO_COLUMN || header->columns[names - 1] == NO_COLUMN ||
        !find_number(listing, header, &number))
        return false;
    /* Prose must not pass for a header, so in a comment every word has to name a column. */
    if (header->commented)
        return header->names.count == names + (header->columns[names] != NO_COLUMN);
    return !header->below_data || !could_be_row(listing, header);
}

static bool is_comment(void *context, const struct row *row)
{
    (void)context;
    return !is_digit(row->cells[0].text[1]);
}

/* ---- Rows ---- */

static char *cell_for(const struct reader *reader, const struct row *row, size_t role)
{
    return reader->columns[role] < row->count ? row->cells[reader->columns[role]].text : "";
}

/* A name that was copied from a web page may bring a no-break space with it. */
static const char *trimmed(char *name)
{
    if (!strchr(name, '\xa0'))
        return name;
    while (starts_with(name, "\u00a0"))
        name += 2;
    for (size_t length = strlen(name); length >= 2 && strcmp(name + length - 2, "\u00a0") == 0;)
        name[length -= 2] = '\0';
    return name;
}

/* Between spaces, a comment may follow the cells. */
static struct row without_comment(const struct reader *reader, struct row row)
{
    for (size_t i = 1; i < row.count; i++) {
        const char *text = row.cells[i].text;
        if (*text == '#' && !row.cells[i].quoted && (!text[1] || i >= reader->width) &&
            delimited_separator(reader->table.file) == ' ')
            row.count = i;
    }
    return row;
}

#define EXPLAIN(cause, ...) (snprintf(cause, MAX_CAUSE, __VA_ARGS__), always_false())

/* NetworkX writes an edge's attributes as {'color': 'red', 'weight': 2}. Copies the value of the
 * number, as if the keys were a header: "weight", or else one of the number's other names, or
 * else the only number there is. False if there are several of those. */
static bool find_attribute(const struct reader *reader, const char *text, char value[MAX_CAUSE])
{
    size_t named = 0, unnamed = 0;
    *value = '\0';
    for (const char *at = text; (at = strpbrk(at, "{,")); at++) {
        char key[64], found[MAX_CAUSE];
        if (sscanf(at + 1, " %*['\"]%63[^'\"]%*['\"] : %199[^,}]", key, found) != 2)
            continue;
        char *number = found;
        if (starts_with(found, "np.") && strchr(found, '(')) { /* np.float64(2.5) */
            number = strchr(found, '(') + 1;
            number[strcspn(number, ")")] = '\0';
        }
        bool is_named = table_role_of(&reader->format, key) == reader->listing->name_count;
        if (is_named || (!named && looks_numeric(number) && !is_label(key))) {
            snprintf(value, MAX_CAUSE, "%s", number);
            named += is_named;
            unnamed += !is_named;
        }
        if (strcmp(key, "weight") == 0)
            return true;
    }
    return (named ? named : unnamed) <= 1;
}

/* Records no failure, since the row may yet prove to be a title. No number gives NaN. */
static bool parse_row(const struct reader *reader, const struct row *whole_row,
                      struct decimal_marks *marks, struct listed_row *parsed, char cause[MAX_CAUSE])
{
    const struct listing *listing = reader->listing;
    const struct row cells = without_comment(reader, *whole_row), *row = &cells;
    const char *text = cell_for(reader, row, listing->name_count);
    const char *title = listing->roles[listing->name_count].name;
    const char **names = parsed->names;
    uint64_t line = source_line_number(reader->table.source);
    char attribute[MAX_CAUSE];

    if (row->count > reader->width)
        return EXPLAIN(cause,
                       "%zu cells where at most %zu belong; quote any cell that holds '%c', name "
                       "the columns in a header, or if this is a matrix, list its edges",
                       row->count, reader->width, delimited_separator(reader->table.file));
    for (size_t i = 0; i < listing->name_count; i++)
        if (!*(names[i] = trimmed(cell_for(reader, row, i))))
            return EXPLAIN(cause, "the '%s' cell is missing", listing->roles[i].name);
    if (listing->name_count > 1 && listing->second_is_number &&
        !decimal_parse_grouped(marks, line, names[1], &parsed->second))
        return EXPLAIN(cause, "the %s '%.40s' is not a number", listing->roles[1].name, names[1]);
    if (*text == '{' && ends_with(text, "}")) {
        if (!find_attribute(reader, text, attribute))
            return EXPLAIN(cause, "several attributes could be the %s; call one 'weight'", title);
        text = attribute;
    }
    parsed->number = NAN;
    if (!*text)
        return listing->number_optional || EXPLAIN(cause, "the %s is missing", title);
    if (strcasecmp(text, "inf") == 0 || strcasecmp(text, "infinity") == 0)
        parsed->number = INFINITY;
    else if (!decimal_parse_grouped(marks, line, text, &parsed->number))
        return EXPLAIN(cause, "the %s '%.40s' is not a number", title, text);
    return true;
}

/* Two words are an edge, unless the rows below have costs. `cause` says why it may be no data. */
static enum data_likeness judge_row(const struct reader *reader, const struct row *row,
                                    char cause[MAX_CAUSE])
{
    struct listed_row parsed;

    if (!parse_row(reader, row, &(struct decimal_marks){0}, &parsed, cause))
        return NOT_DATA;
    snprintf(cause, MAX_CAUSE,
             "the cost is missing here but not below; give one in every row or in none");
    return isnan(parsed.number) ? PERHAPS_DATA : SURELY_DATA;
}

static enum data_likeness is_data(void *reader, const struct row *row)
{
    char cause[MAX_CAUSE];
    return judge_row(reader, row, cause);
}

static bool read_row(struct reader *reader, const struct row *row)
{
    const struct listing *listing = reader->listing;
    uint64_t line = source_line_number(reader->table.source);
    struct listed_row parsed;
    char cause[MAX_CAUSE];

    if (!parse_row(reader, row, delimited_marks(reader->table.file), &parsed, cause))
        return fail("%s", cause);
    bool has_number = !isnan(parsed.number);
    if (reader->rows++ == 0) {
        reader->first_line = line;
        reader->has_numbers = has_number;
    }
    if (has_number != reader->has_numbers)
        return fail("this row has %s %s but line %" PRIu64 " has %s; give one in every row or in "
                    "none",
                    has_number ? "a" : "no", listing->roles[listing->name_count].name,
                    reader->first_line, has_number ? "none" : "one");
    point_watch_add(&reader->points, line, cell_for(reader, row, listing->name_count));
    parsed.number = has_number ? parsed.number : 1;
    return (!listing->check_type ||
            listing->check_type(reader->context,
                                table_cell(&reader->table, row, listing->name_count + 1))) &&
           listing->take(reader->context, &parsed);
}

/* ---- Titles ---- */

static struct title *keep_title(struct reader *reader, const struct row *row, uint64_t line)
{
    if (!RESERVE(reader->titles, reader->title_capacity, reader->title_count + 1))
        return NULL;
    struct title *title = &reader->titles[reader->title_count++];
    *title = (struct title){.line = line, .first = reader->title_cells.size, .count = row->count};
    for (size_t i = 0; i < row->count; i++)
        buffer_append(&reader->title_cells, row->cells[i].text, strlen(row->cells[i].text) + 1);
    return reader->title_cells.failed ? NULL : title;
}

static bool take_title(void *context, const struct row *row, bool is_comment)
{
    struct reader *reader = context;
    const struct source *source = reader->table.source;

    if (reader->listing->take_remark) {
        struct buffer text = {0};
        for (size_t i = 0; i < row->count; i++)
            buffer_printf(&text, "%s ", row->cells[i].text);
        reader->listing->take_remark(reader->context, source, buffer_text(&text));
        buffer_free(&text);
    }
    struct title *title = is_comment ? NULL : keep_title(reader, row, source_line_number(source));
    if (title) {
        enum data_likeness likeness = judge_row(reader, row, title->cause);
        title->like_data = likeness != NOT_DATA ||
                           looks_numeric(cell_for(reader, row, reader->listing->name_count));
        /* Above a header, only what could be data is in doubt. */
        reader->title_count -= likeness == NOT_DATA && reader->table.header.line;
    }
    return !has_failed();
}

static bool take_header(struct reader *reader)
{
    const struct listing *listing = reader->listing;
    const struct header *header = &reader->table.header;

    memcpy(reader->columns, header->columns, listing->name_count * sizeof *reader->columns);
    (void)find_number(listing, header, &reader->columns[listing->name_count]);
    reader->width = header->names.count;
    if (reader->rows || !could_be_row(listing, header))
        return true;
    struct title *title = keep_title(reader, &header->names, header->line);
    if (title)
        snprintf(title->cause, MAX_CAUSE,
                 "this may be a header or data; put the header 'from to' above it");
    return title != NULL;
}

/* Many lists open with the number of nodes or of rows, or both. Anything else that names a node
 * is more likely a row with a slip in it than a title. */
static bool is_mistake(const struct reader *reader, const struct title *title,
                       const struct nodes *nodes)
{
    const char *cell = reader->title_cells.bytes + title->first;
    uint64_t first, second;
    uint32_t node;

    if (title->count <= 2 && parse_unsigned(cell, &first)) {
        if (title->count == 1 && (first == nodes->count || first == reader->rows))
            return false;
        if (title->count == 2 && parse_unsigned(strchr(cell, '\0') + 1, &second))
            return first < nodes->count || second != reader->rows;
    }
    for (size_t i = 0; i < title->count; i++, cell += strlen(cell) + 1)
        if (find_node(nodes, cell, &node))
            return true;
    return false;
}

static bool check_titles(const struct reader *reader, const struct nodes *nodes)
{
    const char *file = source_name(reader->table.source);

    for (const struct title *title = reader->titles; title < reader->titles + reader->title_count;
         title++) {
        if (is_mistake(reader, title, nodes))
            return fail("%s:%" PRIu64 ": %s", file, title->line, title->cause);
        if (title->like_data)
            notice("%s:%" PRIu64 ": taken as a title: %s", file, title->line, title->cause);
    }
    return true;
}

static bool read_rows(struct reader *reader, const struct nodes *nodes)
{
    struct table_reader *table = &reader->table;
    const struct listing *listing = reader->listing;
    struct row row;

    while (table_reader_next(table, &row) && row.count)
        if ((table->header_is_new && !take_header(reader)) || !read_row(reader, &row))
            return source_fail_here(table->source);
    if (has_failed())
        return false;
    if (!reader->rows)
        return fail("%s: the file has no rows", source_name(table->source));
    return (!reader->title_count || check_titles(reader, nodes)) &&
           point_watch_check(&reader->points, delimited_marks(table->file), table->source, false) &&
           (table->header.names.count || !listing->check_bare ||
            listing->check_bare(reader->context, table->source, reader->first_line));
}

bool read_listing(struct source *source, const struct listing *listing, const struct nodes *nodes,
                  void *context)
{
    struct reader reader = {.format = {listing->roles, listing->name_count + 2,
                                       .first_word_names = true, .any_width = true,
                                       .is_header = is_header, .is_data = is_data,
                                       .is_comment = is_comment, .take_title = take_title},
                            .listing = listing,
                            .context = context,
                            .columns = {0, 1, 2},
                            .width = listing->name_count + 1};

    bool done = table_reader_open(&reader.table, source, &reader.format, &reader) &&
                read_rows(&reader, nodes);
    table_reader_close(&reader.table);
    buffer_free(&reader.title_cells);
    free(reader.titles);
    return done;
}
