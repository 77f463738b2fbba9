#include "import/own_columns.h"

#include "base/number.h"
#include "table/tsv.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

enum { INTEGERS = FORM_INTEGER | FORM_LONG_INTEGER, REALS = FORM_REAL | FORM_REAL_OR_HEX };

bool own_column_named(struct own_columns *own, const char *name, size_t *column)
{
    if (own->names.count == TSB_MAX_EXTRAS &&
        dictionary_find(&own->names, name) == NOT_IN_DICTIONARY)
        return fail("'%.60s' is one more than the %u columns of your own that a run can have; "
                    "leave some out with --ignore",
                    name, TSB_MAX_EXTRAS);
    return dictionary_add(&own->names, name, column);
}

/* ---- Values and types ---- */

bool parse_number_word(const char *text, double *value)
{
    const char *word = text + (*text == '-' || *text == '+');
    word += *word == '.';
    bool infinite = !strcasecmp(word, "inf") || !strcasecmp(word, "infinity") || !strcmp(word, "∞");
    *value = !infinite ? NAN : *text == '-' ? -INFINITY : INFINITY;
    return infinite || tsv_is_missing(text) || !strcasecmp(word, "nan") || !strcmp(text, "-");
}

/* Beside numbers with a point, 3,4 is a pair; and the reverse. */
static bool has_other_mark(struct delimited *file, char mark)
{
    const struct decimal_marks *marks = delimited_marks(file);
    return mark == ',' ? marks->point : mark == '.' && marks->comma;
}

/* Leading zeros, and more digits than 64 bits hold, mark a name rather than a quantity. JSON has
 * no infinity, so there it may be in quotes. */
static enum value_form read_form(const char *text, bool is_text, struct delimited *file,
                                 struct own_value *value)
{
    const char *digits = text + (*text == '-' || *text == '+');
    const char *end = digits + strspn(digits, DIGITS);
    if (end == digits && (!*text || parse_number_word(text, &value->real)))
        return !*text || isnan(value->real) ? FORM_NO_NUMBER
               : is_text && file            ? FORM_TEXT
                                            : FORM_REAL;
    if (is_text || (*digits == '0' && end > digits + 1))
        return FORM_TEXT;
    if (!*end && strcmp(text, "-0") != 0) {
        if (!parse_integer(text + (*text == '+'), &value->integer))
            return FORM_TEXT;
        double nearest = (double)value->integer;
        return nearest < 0x1p63 && (int64_t)nearest == value->integer ? FORM_INTEGER
                                                                      : FORM_LONG_INTEGER;
    }
    bool is_real = file ? !has_other_mark(file, *end) && delimited_real(file, text, &value->real)
                        : parse_real(text, &value->real);
    if (!is_real || is_rounded(value->real, text))
        return FORM_TEXT;
    return file && digits == text && (*end == 'e' || *end == 'E') && is_digit(end[1])
               ? FORM_REAL_OR_HEX
               : FORM_REAL;
}

bool own_keep_spelling(struct own_columns *own, size_t number, size_t position, const char *text,
                       bool is_text, struct delimited *file)
{
    struct own_value value = {.spelling = (own->texts.size + 1) & (UINT64_MAX >> 8)};
    size_t length = strlen(text);
    if (!is_text && tsv_is_missing(text))
        return true;
    if (length > TSB_MAX_STATE)
        return fail("a value of '%.60s' is longer than %u bytes; use --ignore",
                    dictionary_text(&own->names, number), TSB_MAX_STATE);
    bool has_text = own->columns[number].forms & FORM_TEXT;
    value.form = (has_text ? FORM_TEXT : read_form(text, is_text, file, &value)) & 0x3f;
    buffer_append(&own->texts, text, length + 1);
    return !own->texts.failed && own_set(own, number, position, value);
}

static tsb_type type_for(unsigned forms)
{
    if (forms & FORM_TEXT || forms == FORM_NO_NUMBER)
        return TSB_TEXT;
    if (forms & FORM_REAL)
        return forms & FORM_LONG_INTEGER ? TSB_TEXT : TSB_REAL;
    return forms & FORM_REAL_OR_HEX ? TSB_TEXT : TSB_INTEGER;
}

/* ---- Writing ---- */

/* Makes extras of the columns that have been named since the last call. */
static void add_extras(struct own_columns *own)
{
    for (; own->names_seen < own->names.count; own->names_seen++)
        if (!own->columns[own->names_seen].is_withdrawn)
            own->extras[own->extra_count++] = (uint8_t)own->names_seen;
}

tsb_status own_begin_run(struct own_columns *own, tsb_writer *writer, tsb_run run,
                         bool more_to_come)
{
    const char *names[TSB_MAX_EXTRAS];
    tsb_type types[TSB_MAX_EXTRAS];
    add_extras(own);
    for (size_t i = 0; i < own->extra_count; i++) {
        struct own_column *column = &own->columns[own->extras[i]];
        names[i] = dictionary_text(&own->names, own->extras[i]);
        types[i] = column->type = type_for(column->forms);
        run.extras_change |= more_to_come && types[i] != TSB_TEXT;
    }
    run.columns |= own->has_time ? TSB_TIME : 0;
    run.extras = (tsb_names){names, own->extra_count};
    run.extra_types = own->extra_count ? types : NULL;
    return tsb_begin_run(writer, &run);
}

tsb_status own_update_run(struct own_columns *own, tsb_writer *writer)
{
    size_t known = own->extra_count;
    tsb_status status = TSB_OK;
    add_extras(own);
    for (size_t i = 0; status == TSB_OK && i < own->extra_count; i++) {
        struct own_column *column = &own->columns[own->extras[i]];
        tsb_type type = type_for(column->forms);
        if (i < known && type <= column->type)
            continue;
        column->type = type;
        status = tsb_set_extra(writer, i, dictionary_text(&own->names, own->extras[i]), type);
    }
    return status;
}

static const struct own_value *value_at(const struct own_column *column, size_t position)
{
    static const struct own_value missing = {.form = FORM_MISSING};
    return position < column->count ? &column->values[position] : &missing;
}

static const double *as_reals(const struct own_column *column, size_t first, size_t count,
                              double *reals)
{
    for (size_t i = 0; i < count; i++) {
        const struct own_value *value = value_at(column, first + i);
        reals[i] = value->form & REALS      ? value->real
                   : value->form & INTEGERS ? (double)value->integer
                                            : NAN;
    }
    return reals;
}

/* The room that a value takes in a vector: a pointer to a number that is spelled out, at most. */
enum { VALUE_ROOM = sizeof(int64_t) + NUMBER_ROOM };

static const char *as_text(const struct own_columns *own, const struct own_value *value,
                           char room[NUMBER_ROOM])
{
    if (value->form == FORM_MISSING)
        return NULL;
    if (value->spelling)
        return own->texts.bytes + value->spelling - 1;
    *(value->form & REALS ? put_real(room, value->real) : put_integer(room, value->integer)) = '\0';
    return room;
}

static tsb_vector as_vector(const struct own_columns *own, const struct own_column *column,
                            size_t first, size_t count, void *room)
{
    char *rest = (char *)room + count * sizeof(int64_t);
    if (column->type == TSB_REAL)
        return (tsb_vector){TSB_REAL, .reals = as_reals(column, first, count, room)};
    if (column->type == TSB_TEXT) {
        const char **texts = room;
        for (size_t i = 0; i < count; i++)
            texts[i] = as_text(own, value_at(column, first + i), rest + i * NUMBER_ROOM);
        return (tsb_vector){TSB_TEXT, .texts = texts};
    }
    int64_t *integers = room;
    bool *missing = (bool *)rest;
    for (size_t i = 0; i < count; i++) {
        const struct own_value *value = value_at(column, first + i);
        missing[i] = !(value->form & INTEGERS);
        integers[i] = missing[i] ? 0 : value->integer;
    }
    return (tsb_vector){TSB_INTEGER, .integers = integers, .missing = missing};
}

bool own_fill_batch(struct own_columns *own, size_t first, tsb_batch *batch)
{
    size_t each = batch->count * VALUE_ROOM, extras = own->extra_count;
    void *room = buffer_room(&own->vectors, extras * (sizeof(tsb_vector) + each) + each);
    if (!room)
        return false;
    tsb_vector *vectors = room;
    room = vectors + extras;
    for (size_t i = 0; i < extras; i++, room = (char *)room + each)
        vectors[i] = as_vector(own, &own->columns[own->extras[i]], first, batch->count, room);
    batch->values = vectors;
    if (own->has_time)
        batch->time = as_reals(&own->columns[TIME_COLUMN], first, batch->count, room);
    return true;
}

void own_clear(struct own_columns *own)
{
    for (size_t i = 0; i < own->names.count; i++)
        own->columns[i].count = 0;
    own->columns[TIME_COLUMN].count = own->texts.size = 0;
}

void own_free(struct own_columns *own)
{
    for (size_t i = 0; i < own->names.count; i++)
        free(own->columns[i].values);
    free(own->columns[TIME_COLUMN].values);
    dictionary_free(&own->names);
    buffer_free(&own->texts);
    buffer_free(&own->vectors);
}
