#include "domains/tsp/tsplib.h"

#include "base/memory.h"
#include "base/number.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\f\v"

static const char *const metric_names[METRIC_COUNT] = {"EXPLICIT", "EUC_2D", "CEIL_2D", "MAN_2D",
                                                       "MAX_2D",   "ATT",    "GEO"};

/* Which cells of each row are listed. One triangle by columns is the other by rows. */
static const struct matrix_format {
    const char *name;
    bool lower, diagonal, upper;
} formats[] = {
    {"FULL_MATRIX", true, true, true},     {"UPPER_ROW", false, false, true},
    {"LOWER_ROW", true, false, false},     {"UPPER_DIAG_ROW", false, true, true},
    {"LOWER_DIAG_ROW", true, true, false}, {"UPPER_COL", true, false, false},
    {"LOWER_COL", false, false, true},     {"UPPER_DIAG_COL", true, true, false},
    {"LOWER_DIAG_COL", false, true, true},
};

struct reader {
    struct source *source;
    char *rest; /* of the current line */
    struct cities *cities;
    bool has_metric, skipping;
    bool unreadable; /* the source failed, and has said where */
    const struct matrix_format *format;
};

static bool is(const char *word, const char *keyword)
{
    return strcasecmp(word, keyword) == 0;
}

/* Cuts the next word off the line; "" at its end. */
static char *cut_word(struct reader *reader, const char *separators)
{
    char *word = reader->rest + strspn(reader->rest, separators);
    reader->rest = word + strcspn(word, separators);
    if (*reader->rest)
        *reader->rest++ = '\0';
    return word;
}

/* From this line or a later one; NULL at the end of the file. */
static char *next_word(struct reader *reader, const char *separators)
{
    for (; reader->rest; reader->rest = source_line(reader->source, NULL)) {
        char *word = cut_word(reader, separators);
        if (*word)
            return word;
    }
    reader->unreadable = has_failed();
    return NULL;
}

static bool parse_city_number(const struct reader *reader, const char *word, uint32_t *city)
{
    uint64_t number;
    if (!parse_unsigned(word, &number) || number < 1 || number > reader->cities->count)
        return fail("'%.40s' is no city; they are numbered from 1 to the DIMENSION, %u", word,
                    reader->cities->count);
    *city = (uint32_t)number - 1;
    return true;
}

static bool read_coordinate(struct reader *reader, double *value)
{
    const char *word = cut_word(reader, SPACES);
    if (!*word)
        return fail("a coordinate is missing; expected a city's number, x and y");
    return (parse_real(word, value) && fabs(*value) <= MAX_COORDINATE) ||
           fail("'%.40s' is not a coordinate; expected a number within 1e9 of 0", word);
}

static bool read_points(struct reader *reader)
{
    struct cities *cities = reader->cities;
    if (!(cities->points = allocate(cities->count, sizeof *cities->points)))
        return false;
    for (uint32_t city = 0; city < cities->count; city++)
        cities->points[city].x = NAN;
    for (uint32_t read = 0, city; read < cities->count; read++) {
        const char *word = next_word(reader, SPACES);
        if (!word || isalpha((unsigned char)*word))
            return fail("the cities end after %u, but the DIMENSION is %u", read, cities->count);
        if (!parse_city_number(reader, word, &city))
            return false;
        struct city_point *point = &cities->points[city];
        if (!isnan(point->x))
            return fail("city %u is listed twice", city + 1);
        if (!read_coordinate(reader, &point->x) || !read_coordinate(reader, &point->y))
            return false;
        if (*cut_word(reader, SPACES))
            return fail("city %u has more than two coordinates", city + 1);
    }
    return true;
}

static bool read_distance(struct reader *reader, uint32_t from, uint32_t to)
{
    struct cities *cities = reader->cities;
    const char *word = next_word(reader, SPACES);
    double value;
    if (!word || isalpha((unsigned char)*word))
        return fail("the distances end in row %u, too soon for a %s of DIMENSION %u", from + 1,
                    reader->format->name, cities->count);
    if (!parse_real(word, &value))
        return fail("'%.40s' is not a distance", word);
    if (from == to) /* files put anything on the diagonal */
        return true;
    if (value < 0)
        return fail("the distance %.40s is negative", word);
    if (value > UINT32_MAX || value != floor(value))
        return fail("the distance %.40s is not a whole number below 2^32; scale the distances",
                    word);
    uint32_t *there = &cities->distances[(size_t)from * cities->count + to];
    uint32_t *back = &cities->distances[(size_t)to * cities->count + from];
    *there = (uint32_t)value;
    if (!reader->format->lower || !reader->format->upper)
        *back = *there;
    cities->asymmetric |= to < from && *back != *there;
    return true;
}

static bool read_matrix(struct reader *reader)
{
    struct cities *cities = reader->cities;
    const struct matrix_format *format = reader->format;
    if (!format)
        return fail("distances need an EDGE_WEIGHT_FORMAT, such as FULL_MATRIX, before them");
    if (cities->count > MAX_TABULATED_CITIES)
        return fail("a matrix may have at most %d cities", MAX_TABULATED_CITIES);
    cities->distances = allocate((size_t)cities->count * cities->count, sizeof(uint32_t));
    if (!cities->distances)
        return false;
    for (uint32_t from = 0; from < cities->count; from++)
        for (uint32_t to = 0; to < cities->count; to++)
            if ((to < from   ? format->lower
                 : to > from ? format->upper
                             : format->diagonal) &&
                !read_distance(reader, from, to))
                return false;
    return true;
}

static bool has_data(const struct cities *cities)
{
    return cities->metric == METRIC_EXPLICIT ? cities->distances != NULL : cities->points != NULL;
}

static bool read_section(struct reader *reader, const char *name)
{
    bool is_matrix = is(name, "EDGE_WEIGHT_SECTION"), is_points = is(name, "NODE_COORD_SECTION");
    if (!is_matrix && !is_points && !is(name, "DISPLAY_DATA_SECTION"))
        return fail("%.40s is not supported; only plain tours are", name);
    if (!reader->cities->count || !reader->has_metric)
        return fail("DIMENSION and EDGE_WEIGHT_TYPE must come before %s", name);
    bool wants_matrix = reader->cities->metric == METRIC_EXPLICIT;
    if (is_matrix && !wants_matrix)
        return fail("%s needs the EDGE_WEIGHT_TYPE to be EXPLICIT", name);
    /* Beside a matrix, coordinates are only for drawing. */
    bool is_display = wants_matrix ? !is_matrix : !is_points;
    reader->skipping = is_display && (!wants_matrix || reader->cities->points);
    if (reader->skipping)
        return true;
    if (!is_display && has_data(reader->cities))
        return fail("a second %s; a file holds one problem", name);
    reader->rest += strspn(reader->rest, SPACES ":");
    return is_matrix ? read_matrix(reader) : read_points(reader);
}

static bool read_dimension(struct reader *reader, const char *value)
{
    uint64_t count;
    if (!parse_unsigned(value, &count) || count < MIN_CITIES || count > MAX_CITIES)
        return fail("the DIMENSION must be from %d to %d, not '%.40s'", MIN_CITIES, MAX_CITIES,
                    value);
    reader->cities->count = (uint32_t)count;
    return true;
}

static bool read_metric(struct reader *reader, const char *value)
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (is(value, metric_names[metric])) {
            reader->cities->metric = metric;
            return reader->has_metric = true;
        }
    return fail("unsupported EDGE_WEIGHT_TYPE '%.40s'; expected EUC_2D, CEIL_2D, MAN_2D, MAX_2D, "
                "ATT, GEO or EXPLICIT",
                value);
}

static bool read_format(struct reader *reader, const char *value)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (is(value, formats[i].name))
            reader->format = &formats[i];
    return reader->format || is(value, "FUNCTION") ||
           fail("unknown EDGE_WEIGHT_FORMAT '%.40s'; expected one such as FULL_MATRIX", value);
}

static bool read_name(struct reader *reader, const char *value)
{
    free(reader->cities->name);
    return (reader->cities->name = copy_text(value));
}

static bool read_header(struct reader *reader, const char *key)
{
    const char *value = cut_word(reader, SPACES ":");
    reader->rest += strlen(reader->rest);
    if (is(key, "COMMENT") || is(key, "DISPLAY_DATA_TYPE") || is(key, "NODE_COORD_TYPE") ||
        *key == '#')
        return true;
    if (reader->cities->points || reader->cities->distances)
        return fail("unexpected '%.40s' after the data; a file holds one problem", key);
    if (is(key, "NAME"))
        return read_name(reader, value);
    if (is(key, "TYPE"))
        return is(value, "TSP") || is(value, "ATSP") ||
               fail("the TYPE is '%.40s'; only TSP and ATSP are supported", value);
    if (is(key, "DIMENSION"))
        return read_dimension(reader, value);
    if (is(key, "EDGE_WEIGHT_TYPE"))
        return read_metric(reader, value);
    if (is(key, "EDGE_WEIGHT_FORMAT"))
        return read_format(reader, value);
    return fail("'%.40s' is no TSPLIB keyword; expected a line such as 'DIMENSION: 14'", key);
}

static bool read_entry(struct reader *reader, const char *word)
{
    double number;
    if (strcasestr(word, "_SECTION"))
        return read_section(reader, word);
    if (!parse_real(word, &number) || !(reader->skipping || has_data(reader->cities)))
        return read_header(reader, word);
    return reader->skipping ||
           fail("there are more numbers than a DIMENSION of %u calls for", reader->cities->count);
}

static bool read_file(struct reader *reader)
{
    bool ended = false;
    for (const char *word; (word = next_word(reader, SPACES ":"));) {
        if (ended && *word != '#' && !is(word, "EOF"))
            return fail("unexpected '%.40s' after EOF; a file holds one problem", word);
        if (is(word, "EOF"))
            ended = true;
        else if (!read_entry(reader, word))
            return false;
    }
    return has_data(reader->cities) ||
           fail("there are no cities; expected a NODE_COORD_SECTION or an EDGE_WEIGHT_SECTION");
}

bool read_tsplib(struct source *source, struct cities *cities)
{
    if (!source)
        return false;
    struct reader reader = {.source = source, .rest = (char[]){""}, .cities = cities};
    bool read = read_file(&reader);
    if (!read && !reader.unreadable)
        source_blame(source);
    source_close(source);
    return read && !reader.unreadable;
}

static void write_number(struct buffer *text, double value, char after)
{
    char digits[NUMBER_ROOM];
    buffer_append(text, digits, (size_t)(put_real(digits, value) - digits));
    buffer_append_char(text, after);
}

void write_tsplib(const struct cities *cities, struct buffer *text)
{
    uint32_t count = cities->count;
    buffer_printf(text, "TYPE: %s\nDIMENSION: %u\nEDGE_WEIGHT_TYPE: %s\n",
                  cities->asymmetric ? "ATSP" : "TSP", count, metric_names[cities->metric]);
    if (cities->metric == METRIC_EXPLICIT) {
        buffer_printf(text, "EDGE_WEIGHT_FORMAT: %s\nEDGE_WEIGHT_SECTION\n",
                      cities->asymmetric ? "FULL_MATRIX" : "LOWER_DIAG_ROW");
        for (uint32_t from = 0; from < count; from++)
            for (uint32_t to = 0, last = cities->asymmetric ? count - 1 : from; to <= last; to++)
                write_number(text, city_distance(cities, from, to), to < last ? ' ' : '\n');
    }
    if (!cities->points)
        return;
    buffer_append_text(text, cities->metric == METRIC_EXPLICIT ? "DISPLAY_DATA_SECTION\n"
                                                               : "NODE_COORD_SECTION\n");
    for (uint32_t city = 0; city < count; city++) {
        write_number(text, city + 1, ' ');
        write_number(text, cities->points[city].x, ' ');
        write_number(text, cities->points[city].y, '\n');
    }
}
