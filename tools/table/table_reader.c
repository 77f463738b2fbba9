#include "table/table_reader.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "table/separator.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_BYTES = 64 << 10, LONGEST_NAME = 100 };

#define NO_MATCH SIZE_MAX

/* ---- Names ---- */

struct span {
    const char *text;
    size_t length;
};

static bool is_filler(char character)
{
    return character == ' ' || character == '_' || character == '-' || character == '\n';
}

static bool is_same_name(struct span a, struct span b)
{
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < a.length && is_filler(a.text[i]))
            i++;
        while (j < b.length && is_filler(b.text[j]))
            j++;
        if (i == a.length || j == b.length)
            return i == a.length && j == b.length;
        if (tolower((unsigned char)a.text[i]) != tolower((unsigned char)b.text[j]))
            return false;
    }
}

static struct span whole(const char *text)
{
    return (struct span){text, strlen(text)};
}

/* Moves past the next "ROLE=COLUMN" of a map. False at its end. */
static bool next_mapping(const char **map, struct span *role, struct span *column)
{
    const char *at = *map;
    if (!at || !*at)
        return false;
    *role = (struct span){at, strcspn(at, "=,")};
    at += role->length + (at[role->length] == '=');
    *column = (struct span){at, strcspn(at, ",")};
    *map = at + column->length + (at[column->length] == ',');
    return true;
}

/* The name's place among the role's own names, from 0, or NO_MATCH. */
static size_t place_among_names(const struct column_role *role, struct span name)
{
    if (is_same_name(name, whole(role->name)))
        return 0;
    size_t place = 1;
    for (const char *at = role->aliases; at && *at; at += *at == ' ', place++) {
        struct span alias = {at, strcspn(at, " ")};
        if (is_same_name(name, alias))
            return place;
        at += alias.length;
    }
    return NO_MATCH;
}

/* How well a name suits a role: the lower the better, and NO_MATCH for not at all. */
static size_t rank_name(const struct table_format *format, size_t role, const char *text)
{
    enum { WITHOUT_UNIT = 1 << 10, BY_FIRST_WORD = 2 << 10 };
    const struct column_role *names = &format->roles[role];
    struct span name = whole(text), mapped_role, mapped_column;
    bool overridden = name.length == 0 || name.length > LONGEST_NAME;
    for (const char *map = format->map; next_mapping(&map, &mapped_role, &mapped_column);) {
        bool same_role = is_same_name(mapped_role, whole(names->name));
        bool same_column = is_same_name(mapped_column, name);
        if (same_role && same_column)
            return 0;
        overridden |= same_role || same_column;
    }
    if (overridden)
        return NO_MATCH;

    size_t place = place_among_names(names, name);
    if (place != NO_MATCH)
        return place;
    name.length = strcspn(text, "([");
    if (text[name.length] && strchr(")]", text[strlen(text) - 1]) &&
        (place = place_among_names(names, name)) != NO_MATCH)
        return WITHOUT_UNIT + place;
    for (name.length = 0; isalnum((unsigned char)text[name.length]);)
        name.length++;
    place = format->first_word_names ? place_among_names(names, name) : NO_MATCH;
    return place == NO_MATCH ? NO_MATCH : BY_FIRST_WORD + place;
}

size_t table_role_of(const struct table_format *format, const char *name)
{
    size_t found = NO_ROLE, best = NO_MATCH;
    for (size_t role = 0; role < format->role_count; role++) {
        size_t rank = rank_name(format, role, name);
        if (rank < best) {
            best = rank;
            found = role;
        }
    }
    return found;
}

static size_t role_called(const struct table_format *format, struct span name)
{
    for (size_t role = 0; role < format->role_count; role++)
        if (is_same_name(name, whole(format->roles[role].name)))
            return role;
    return NO_ROLE;
}

bool table_check_map(const struct table_format *format)
{
    struct span role, column;
    for (const char *map = format->map; next_mapping(&map, &role, &column);) {
        if (column.length && role_called(format, role) != NO_ROLE)
            continue;
        struct buffer roles = {0};
        for (size_t i = 0; i < format->role_count; i++)
            buffer_printf(&roles, i ? ", %s" : "%s", format->roles[i].name);
        record_failure("--map: expected ROLE=COLUMN at '%.*s'; the roles are %s", (int)role.length,
                       role.text, buffer_text(&roles));
        buffer_free(&roles);
        return false;
    }
    return true;
}

/* ---- What a row is ---- */

bool row_has_quantity(const struct row *row)
{
    size_t years = 0;
    double number, latest = 0, step = 0;
    for (size_t i = 0; i < row->count; i++) {
        if (!parse_real_either_mark(row->cells[i].text, &number))
            continue;
        step = years == 1 ? number - latest : step;
        if (strlen(row->cells[i].text) != 4 || number < 1900 || number > 2100 ||
            (years > 0 && (number - latest != step || step == 0 || fabs(step) > 10)))
            return true;
        latest = number;
        years++;
    }
    return years == 1;
}

static size_t margin_of(const struct row *row)
{
    size_t margin = 0;
    while (margin < row->count && !*row->cells[margin].text)
        margin++;
    return margin;
}

static struct row without_first(struct row row, size_t count)
{
    return (struct row){row.cells + count, row.count - count, row.width - count};
}

static bool fits(const struct row *row, size_t columns)
{
    return row->count <= columns && columns <= row->width;
}

static inline bool has_comment_mark(const struct row *row)
{
    return (*row->cells[0].text == '#' || *row->cells[0].text == '%') && !row->cells[0].quoted;
}

static bool is_comment(const struct table_reader *table, const struct row *row)
{
    const char *text = row->cells[0].text;
    if (!has_comment_mark(row))
        return false;
    if (table->format->is_comment)
        return table->format->is_comment(table->context, row);
    size_t columns = table->header.names.count;
    return *text == '#' && (!columns || !fits(row, columns) || !text[1] || text[1] == ' ');
}

/* Copies a row as names, less any comment mark. With `by_words`, any separator divides them. */
static bool copy_names(struct header_copy *copy, const struct row *row, bool commented,
                       bool by_words, struct row *names)
{
    struct buffer *texts = &copy->texts;
    size_t count = 0;
    texts->size = 0;
    for (size_t i = 0; i < row->count; i++) {
        const char *text = row->cells[i].text, *dividers = by_words ? " \t,;" : "";
        if (i == 0 && (commented || (*text == '#' && text[1] && !row->cells[0].quoted)))
            text += strspn(text, "#% ");
        do {
            size_t length = strcspn(text, dividers);
            if (length || !by_words) {
                buffer_append(texts, text, length);
                buffer_append_char(texts, '\0');
                count++;
            }
            text += length + strspn(text + length, dividers);
        } while (*text);
    }
    if (texts->failed || !RESERVE(copy->cells, copy->capacity, count))
        return false;
    char *text = texts->bytes;
    for (size_t i = 0; i < count; i++, text += strlen(text) + 1)
        copy->cells[i] = (struct cell){text, !by_words && row->cells[i].quoted};
    *names = (struct row){copy->cells, count, count};
    return true;
}

/* Fills in the header's columns, and returns how many roles have one. */
static size_t assign_roles(const struct table_format *format, struct header *header)
{
    size_t assigned = 0;
    for (size_t role = 0; role < format->role_count; role++) {
        size_t best = NO_MATCH;
        header->columns[role] = NO_COLUMN;
        for (size_t i = 0; i < header->names.count; i++) {
            size_t rank = rank_name(format, role, header->names.cells[i].text);
            if (rank < best) {
                best = rank;
                header->columns[role] = i;
            }
        }
        assigned += best != NO_MATCH;
    }
    return assigned;
}

/* Whether the format takes the row for a header, whose names then lie in the scratch copy. Set
 * the header's `commented` and `below_data` first. NumPy writes a header as a comment, in words
 * that need not be separated as the cells are. */
static bool read_as_header(struct table_reader *table, const struct row *row, struct header *header,
                           size_t *roles)
{
    bool spaced = delimited_separator(table->file) == ' ';
    for (int by_words = header->commented && spaced; by_words <= header->commented; by_words++) {
        if (!copy_names(&table->scratch, row, header->commented, by_words, &header->names))
            return false;
        *roles = assign_roles(table->format, header);
        if (header->names.count && table->format->is_header(table->context, header))
            return true;
    }
    return false;
}

/* ---- Finding the header and the data, in a sample of the file's start ---- */

struct opening {
    uint64_t header_line, data_line; /* 0 for none */
    bool commented, below_data;
    size_t columns, roles; /* of the header */
    size_t margin;         /* the empty columns at the left */
    bool settled;          /* no more of the file could change this */

    /* While scanning. */
    uint64_t first_possible_data;
    size_t rows, widest, fitting_rows;
    bool fitting_numbers;
};

/* A title can pass for a header, as "Nodes by depth" does, so a later row may take its place. */
static bool is_better_header(const struct table_format *format, const struct opening *so_far,
                             const struct header *header, size_t roles)
{
    size_t count = header->names.count;
    if (!so_far->header_line)
        return roles || format->is_data || count > so_far->widest;
    if (row_has_quantity(&header->names) || roles < so_far->roles ||
        (!roles && so_far->fitting_numbers))
        return false;
    return count > so_far->columns ||
           (!so_far->fitting_rows && roles && (roles > so_far->roles || count != so_far->columns));
}

static void scan_comment(struct table_reader *table, struct opening *opening, const struct row *row)
{
    struct header header = {.commented = true};
    size_t roles;
    if (opening->rows == 0 && read_as_header(table, row, &header, &roles) && roles &&
        roles >= opening->roles && !row_has_quantity(&header.names))
        *opening = (struct opening){.header_line = delimited_line(table->file),
                                    .commented = true,
                                    .columns = header.names.count,
                                    .roles = roles};
}

static void scan_row(struct table_reader *table, struct opening *opening, const struct row *row)
{
    const struct table_format *format = table->format;
    uint64_t line = delimited_line(table->file);
    struct header header = {.below_data = opening->first_possible_data != 0};
    size_t roles, margin = margin_of(row);
    bool is_header = read_as_header(table, row, &header, &roles);

    /* A comment is the header only if the data comes next, and suits it. */
    if (opening->commented && opening->rows == 0 &&
        (!fits(row, opening->columns) || (is_header && !row_has_quantity(row))))
        *opening = (struct opening){0};
    if (is_header && is_better_header(format, opening, &header, roles)) {
        *opening = (struct opening){.header_line = line,
                                    .below_data = header.below_data,
                                    .columns = row->count,
                                    .roles = roles,
                                    .margin = margin,
                                    .rows = opening->rows};
    } else if (opening->header_line) {
        opening->margin = margin < opening->margin ? margin : opening->margin;
        opening->fitting_rows += fits(row, opening->columns);
        opening->fitting_numbers |= fits(row, opening->columns) && row_has_quantity(row);
        opening->settled = opening->roles && (opening->fitting_numbers ||
                                              (opening->fitting_rows > 1 && opening->columns > 1));
    } else if (format->is_data) {
        struct row bare = without_first(*row, margin);
        enum data_likeness likeness = format->is_data(table->context, &bare);
        opening->settled = likeness == SURELY_DATA;
        if (opening->settled || (likeness == PERHAPS_DATA && !opening->first_possible_data)) {
            opening->data_line = opening->first_possible_data = line;
            opening->margin = margin;
        }
    }
    opening->widest = row->count > opening->widest ? row->count : opening->widest;
    opening->settled |= ++opening->rows > TABLE_MAX_TITLE_ROWS;
}

/* A fault in the sample ends the scan. It is reported when the file itself is read that far. */
static bool scan(struct table_reader *table, struct span sample, char separator,
                 struct opening *opening)
{
    struct source *source = source_from_memory("", sample.text, sample.length);
    struct row row;
    *opening = (struct opening){0};
    table->file = source ? delimited_open(source, separator) : NULL;
    while (table->file && !opening->settled && delimited_try_next(table->file, &row) && row.count)
        (is_comment(table, &row) ? scan_comment : scan_row)(table, opening, &row);
    /* The margin is what all the first rows leave empty. */
    for (size_t i = 0; table->file && opening->margin && i < TABLE_MAX_TITLE_ROWS &&
                       delimited_try_next(table->file, &row) && row.count;
         i++)
        if (margin_of(&row) < opening->margin && !is_comment(table, &row))
            opening->margin = margin_of(&row);
    delimited_close(table->file);
    table->file = NULL;
    source_close(source);
    return !has_failed();
}

static struct span from_line(struct span sample, uint64_t line)
{
    const char *at = sample.text, *end = at + sample.length;
    for (; line > 1 && at < end; at++)
        line -= *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
    return (struct span){at, (size_t)(end - at)};
}

/* A separator that divides a header into known names is the file's. Spaces divide titles and
 * comments too, so they prove nothing, and then the marks in the rows decide. */
static bool find_separator(struct table_reader *table, struct span sample, char *separator,
                           struct opening *opening)
{
    for (const char *mark = "\t;, "; (*separator = *mark); mark++) {
        if (!scan(table, sample, *mark, opening))
            return false;
        if (*mark != ' ' && opening->roles && !opening->commented &&
            opening->columns > opening->margin + 1)
            return true;
    }
    struct span rows = from_line(sample, opening->roles ? opening->header_line : 0);
    *separator = likely_separator(rows.text, rows.length);
    return *separator == ' ' || scan(table, sample, *separator, opening);
}

/* ---- Telling one column, whose values hold marks and spaces, from several ---- */

static struct span first_line(struct span sample)
{
    size_t length = 0;
    while (length < sample.length && !strchr("\r\n", sample.text[length]))
        length++;
    return (struct span){sample.text, length};
}

static bool has_any(struct span text, const char *characters)
{
    while (*characters && !memchr(text.text, *characters, text.length))
        characters++;
    return *characters;
}

/* How the rows below a header bear it out. */
struct header_support {
    size_t rows, misfits, with_numbers;
    bool repeats_name; /* some column holds its own name as a value */
};

static struct header_support weigh_header(struct table_reader *table, struct span from_header,
                                          char separator)
{
    struct header_support support = {0};
    struct source *source = source_from_memory("", from_header.text, from_header.length);
    struct delimited *file = source ? delimited_open(source, separator) : NULL;
    struct row row, names = {0};
    while (file && support.rows < TABLE_MAX_TITLE_ROWS && delimited_try_next(file, &row) &&
           row.count && (names.count || copy_names(&table->scratch, &row, false, false, &names))) {
        if (delimited_line(file) == 1 || is_comment(table, &row))
            continue;
        support.rows++;
        support.misfits += !fits(&row, names.count);
        support.with_numbers += fits(&row, names.count) && row_has_quantity(&row);
        for (size_t i = 0; i < row.count && i < names.count; i++)
            support.repeats_name |=
                *row.cells[i].text && strcmp(row.cells[i].text, names.cells[i].text) == 0;
    }
    delimited_close(file);
    source_close(source);
    return support;
}

/* Whether the first line names the only column, although the opening may have divided it into
 * several names, or have taken it for a title and one of the values for a header. */
static bool is_one_column(struct table_reader *table, struct span sample, char separator,
                          const struct opening *opening)
{
    struct span name = first_line(sample), from_header = from_line(sample, opening->header_line);
    if (!name.length || has_any(name, ",;#%") || has_any(sample, "\t") || !opening->header_line)
        return false;
    bool is_phrase = has_any(name, " ");
    if (opening->header_line == 1 && !is_phrase)
        return true;
    if (opening->roles == opening->columns || opening->commented)
        return false;
    struct header_support support = weigh_header(table, from_header, separator);
    if (is_phrase)
        return opening->header_line == 1 && separator == ' ' && !support.with_numbers &&
               2 * support.misfits > support.rows;
    if (2 * support.with_numbers > support.rows)
        return false;
    if (separator == ' ' || support.repeats_name || 3 * support.misfits > support.rows)
        return true;
    /* Words alone, evenly divided. Prose has a space after its commas, and a title a capital. */
    struct span header = first_line(from_header);
    return !opening->roles &&
           (memmem(header.text, header.length, ", ", 2) || !isupper((unsigned char)*name.text));
}

static bool scan_sample(struct table_reader *table, struct span sample, char *separator,
                        struct opening *opening)
{
    if (!find_separator(table, sample, separator, opening))
        return false;
    if (table->format->one_column && is_one_column(table, sample, *separator, opening))
        return scan(table, sample, *separator = '\t', opening);
    return !has_failed();
}

/* The sample grows only while it is nearly all comments, or a few long lines. */
static bool find_opening(struct table_reader *table, char *separator, struct opening *opening)
{
    for (size_t wanted = SAMPLE_BYTES;; wanted *= 4) {
        struct span sample;
        if (!source_peek(table->source, wanted, &sample.text, &sample.length))
            return false;
        bool is_all = sample.length < wanted;
        while (!is_all && sample.length && sample.text[sample.length - 1] != '\n' &&
               sample.text[sample.length - 1] != '\r')
            sample.length--;
        sample.length = strnlen(sample.text, sample.length);
        if (!scan_sample(table, sample, separator, opening))
            return false;
        if (is_all || opening->settled || opening->rows > 2 || wanted >= SOURCE_MAX_LINE / 4)
            return true;
    }
}

/* ---- Reading ---- */

/* Puts in force the header whose names lie in the scratch copy. */
static bool adopt_header(struct table_reader *table, const struct header *header)
{
    const struct table_format *format = table->format;
    struct header_copy names = table->scratch;
    table->scratch = table->kept;
    table->kept = names;
    table->header = *header;
    table->header.line = delimited_line(table->file);
    table->header_unseen = true;
    table->key_column = margin_of(&header->names);
    for (size_t role = format->role_count; role-- > 0;)
        if (header->columns[role] != NO_COLUMN)
            table->key_column = header->columns[role];
    for (size_t i = 0; i < header->names.count; i++) {
        unsigned char first = (unsigned char)*header->names.cells[i].text;
        table->starts_name[tolower(first)] = table->starts_name[toupper(first)] = first != '\0';
    }
    delimited_expect(table->file, table->margin + header->names.count);

    struct span role, column;
    for (const char *map = format->map; next_mapping(&map, &role, &column);)
        if (header->columns[role_called(format, role)] == NO_COLUMN)
            return source_fail(table->source, "--map: there is no column '%.*s'",
                               (int)column.length, column.text);
    return true;
}

static struct row without_margin(const struct table_reader *table, const struct row *row)
{
    return margin_of(row) >= table->margin ? without_first(*row, table->margin) : *row;
}

static bool pass_titles(struct table_reader *table, const struct opening *opening)
{
    uint64_t start = opening->header_line ? opening->header_line : opening->data_line;
    struct row row = {0};
    table->header.line = opening->header_line;
    while (start && delimited_next(table->file, &row) && row.count &&
           delimited_line(table->file) < start) {
        bool comment = is_comment(table, &row);
        table->titles += !comment;
        row = without_first(row, margin_of(&row));
        if (table->format->take_title && !table->format->take_title(table->context, &row, comment))
            return source_fail_here(table->source);
    }
    if (has_failed() || !row.count)
        return !has_failed();
    if (!opening->header_line) {
        delimited_unread(table->file);
        return true;
    }
    struct header header = {.commented = opening->commented, .below_data = opening->below_data};
    size_t roles;
    row = without_margin(table, &row);
    (void)read_as_header(table, &row, &header, &roles);
    return !has_failed() && adopt_header(table, &header);
}

bool table_reader_open(struct table_reader *table, struct source *source,
                       const struct table_format *format, void *context)
{
    *table = (struct table_reader){.source = source, .format = format, .context = context};
    for (size_t role = 0; role < TABLE_MAX_ROLES; role++)
        table->header.columns[role] = NO_COLUMN;
    struct opening opening;
    char separator;
    if (!table_check_map(format) || !find_opening(table, &separator, &opening) ||
        !(table->file = delimited_open(source, separator)))
        return false;
    table->margin = opening.margin;
    return pass_titles(table, &opening);
}

void table_reader_close(struct table_reader *table)
{
    delimited_close(table->file);
    buffer_free(&table->kept.texts);
    buffer_free(&table->scratch.texts);
    free(table->kept.cells);
    free(table->scratch.cells);
    *table = (struct table_reader){0};
}

static bool has_same_names(const struct row *a, const struct row *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = strcasecmp(a->cells[i].text, b->cells[i].text) == 0;
    return same;
}

/* Files that were joined repeat their header, perhaps with other columns or in another order.
 * One cell, and mostly one byte of it, tells any other row from such a header. */
static inline bool has_key_name(const struct table_reader *table, const struct row *row)
{
    const struct row *names = &table->header.names;
    const char *text = table->key_column < row->count ? row->cells[table->key_column].text : "";
    for (size_t i = 0; table->starts_name[(unsigned char)*text] && i < names->count; i++)
        if ((*text | ' ') == (*names->cells[i].text | ' ') &&
            strcasecmp(text, names->cells[i].text) == 0)
            return true;
    return false;
}

static bool take_later_header(struct table_reader *table, const struct row *row)
{
    const struct row *names = &table->header.names;
    struct header header = {.commented = table->header.commented && has_comment_mark(row)};
    size_t roles;
    return read_as_header(table, row, &header, &roles) && has_key_name(table, &header.names) &&
           (has_same_names(names, &header.names) ||
            (roles > (names->count > 1) && !row_has_quantity(&header.names))) &&
           adopt_header(table, &header);
}

/* R's write.table starts each row with its number, in quotes, and gives that column no name. */
static bool starts_with_row_name(const struct row *names, const struct row *row)
{
    uint64_t number;
    return names->count && names->cells[0].quoted && row->count == names->count + 1 &&
           row->cells[0].quoted && parse_unsigned(row->cells[0].text, &number);
}

/* Many rows that begin with the same word are data, such as those of a run called Total. */
static inline void note_totals(struct table_reader *table, const struct row *row)
{
    static const char *const words[] = {"Total", "Totals", "Total:",  "Grand Total", "Gesamt",
                                        "Sum",   "Summe",  "Average", "Mean",        NULL};
    const char *first = row->cells[*row->cells[0].text ? 0 : margin_of(row)].text, *word = NULL;
    for (size_t i = 0; *first >= 'A' && *first <= 'T' && words[i] && !word; i++)
        word = *first == *words[i] && strcasecmp(first, words[i]) == 0 ? words[i] : NULL;
    bool is_totals = word && word != table->totals_word && table->rows > 0;
    table->totals_line = is_totals ? delimited_line(table->file) : 0;
    table->totals_word = word;
}

static bool check_width(const struct table_reader *table, const struct row *row)
{
    size_t columns = table->header.names.count;
    if (fits(row, columns) || !columns || table->format->any_width)
        return true;
    return source_fail(table->source, "the row has %zu cells where %zu are expected; %s",
                       row->count > columns ? row->count : row->width, columns,
                       row->count > columns ? "quote any cell that holds the separator"
                                            : "write NA for a missing value");
}

/* Moves on from this row, if need be, to one of data. Out of line, so plain rows stay cheap. */
__attribute__((noinline)) static bool reach_data(struct table_reader *table, struct row *row)
{
    const struct row *names = &table->header.names;
    while (row->count) {
        if (table->margin)
            *row = without_margin(table, row);
        bool marked = has_comment_mark(row);
        bool is_header = ((marked && table->header.commented) || has_key_name(table, row)) &&
                         take_later_header(table, row);
        if (has_failed())
            return false;
        if (!is_header && !(marked && is_comment(table, row)))
            break;
        table->comments += !is_header;
        if (!delimited_next(table->file, row))
            return false;
    }
    table->header_is_new = table->header_unseen;
    table->header_unseen = false;
    if (!row->count)
        return !table->totals_line ||
               fail("%s:%" PRIu64 ": the last row looks like a spreadsheet's totals; remove it, or "
                    "if it is data, write its first word in lower case",
                    source_name(table->source), table->totals_line);
    if (table->header_is_new)
        table->has_row_names = starts_with_row_name(names, row);
    if (table->has_row_names && row->cells[0].quoted && row->count > 1)
        *row = without_first(*row, 1);
    note_totals(table, row);
    table->rows++;
    return check_width(table, row);
}

bool table_reader_next(struct table_reader *table, struct row *row)
{
    if (!delimited_next(table->file, row))
        return false;
    /* Most rows are whole and begin with a digit or a small letter, as no comment or total does. */
    size_t columns = table->header.names.count;
    if (!columns || row->count != columns || table->header_unseen || table->has_row_names ||
        !(is_digit(*row->cells[0].text) || *row->cells[0].text >= 'a') || has_key_name(table, row))
        return reach_data(table, row);
    table->header_is_new = false;
    table->totals_line = 0;
    table->totals_word = NULL;
    table->rows++;
    return true;
}
