#include "chunk_builder.h"

#include "vectorised.h"

#include <endian.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BITMAP_BYTES = MOST_CHUNK_ROWS / 8, USUAL_TEXT_BYTES = 32 << 20, NUMBER_BYTES = 32 };

struct growing_column {
    struct chunk_builder *builder;
    enum value_format format;
    /* While every row has one value, or is missing, the arrays below are not written. Such chunks
     * share one copy of it, which spares a third of the memory of a usual trace. */
    bool is_constant;
    tsb_value constant;
    struct chunk_column shared;
    int64_t shared_value;
    size_t shared_rows;

    size_t nulls;
    uint8_t *validity; /* meaningful once there is a null */
    void *values;      /* in `slab` if there is one, and otherwise in `scratch` */
    void *scratch;
    struct slab *slab;
    char *text;
    size_t text_size, text_capacity;
};

/* Every buffer of a column that is all missing or all zero. It is never written. */
static _Alignas(64) int64_t zeros[MOST_CHUNK_ROWS];

size_t value_width(enum value_format format)
{
    return format == INT8 ? 1 : format == INT32 || format == UTF8 ? 4 : 8;
}

static bool fail(struct chunk_builder *builder, tsb_status status)
{
    if (builder->status == TSB_OK)
        builder->status = status;
    return false;
}

bool builder_init(struct chunk_builder *builder, const struct read_plan *plan)
{
    *builder = (struct chunk_builder){plan, .status = TSB_OK};
    if (!(builder->columns = calloc(plan->column_count + 1, sizeof *builder->columns)))
        return fail(builder, TSB_ERR_MEMORY);
    for (size_t i = 0; i < plan->column_count; i++) {
        struct growing_column *column = &builder->columns[i];
        column->builder = builder;
        column->format = plan->columns[i].format;
        column->validity = malloc(BITMAP_BYTES);
        column->values = column->scratch =
            malloc((MOST_CHUNK_ROWS + 1) * value_width(column->format));
        if (!column->validity || !column->values)
            return fail(builder, TSB_ERR_MEMORY);
    }
    return true;
}

/* ---- Values of any type ---- */

static void set_missing(struct growing_column *column, size_t row)
{
    if (column->nulls++ == 0)
        memset(column->validity, 0xff, BITMAP_BYTES);
    column->validity[row / 8] &= (uint8_t) ~(1U << row % 8);
}

/* The rows from `row` on whose flags are set. They go eight at a time, since a branch on each could
 * not be predicted. */
VECTORISED static void set_missing_where(struct growing_column *column, size_t row,
                                         const bool *flags, size_t count)
{
    const bool *first = memchr(flags, true, count);
    if (!first)
        return;
    size_t i = (size_t)(first - flags), nulls = 0;
    for (; i < count && (flags + i == first || (row + i) % 8); i++)
        if (flags[i])
            set_missing(column, row + i);
    for (uint8_t *bits = column->validity + (row + i) / 8; i + 8 <= count; i += 8) {
        uint64_t eight;
        memcpy(&eight, flags + i, sizeof eight);
        const uint8_t missing = (uint8_t)(le64toh(eight) * 0x0102040810204080U >> 56);
        *bits++ = (uint8_t)~missing;
        nulls += (size_t)__builtin_popcount(missing);
    }
    column->nulls += nulls;
    for (; i < count; i++)
        if (flags[i])
            set_missing(column, row + i);
}

VECTORISED static void fill(void *values, enum value_format format, int64_t value, size_t count)
{
    if (value_width(format) == sizeof(int64_t))
        for (size_t i = 0; i < count; i++)
            ((int64_t *)values)[i] = value;
    else if (value_width(format) == sizeof(int32_t))
        for (size_t i = 0; i < count; i++)
            ((int32_t *)values)[i] = (int32_t)value;
    else
        memset(values, (int)value, count);
}

/* Text has one offset more than it has rows; those after the first are where each row ends. */
static void *value_at(const struct growing_column *column, size_t row)
{
    return (char *)column->values + (row + (column->format == UTF8)) * value_width(column->format);
}

static void write_constant(struct growing_column *column, size_t row, tsb_value value, size_t count)
{
    fill(value_at(column, row), column->format,
         column->format == UTF8 ? (int64_t)column->text_size : value.integer, count);
    for (size_t i = 0; value.missing && i < count; i++)
        set_missing(column, row + i);
}

/* With room for a bitmap after the values. If that fails, the scratch serves. */
static void move_into_slab(struct growing_column *column)
{
    struct chunk_builder *builder = column->builder;
    const size_t size = padded((builder->capacity + 1) * value_width(column->format));
    void *values = slab_allocate(&builder->slab, size + builder->capacity / 8 + 1);
    column->values = values ? values : column->scratch;
    column->slab = values ? slab_retain(builder->slab) : NULL;
}

/* Where the values from `row` on are to be written. */
static void *room_at(struct growing_column *column, size_t row)
{
    if ((column->is_constant || row == 0) && column->builder->is_in_place && column->format != UTF8)
        move_into_slab(column);
    if (column->is_constant)
        write_constant(column, 0, column->constant, row);
    column->is_constant = false;
    return value_at(column, row);
}

static void add_constant(struct growing_column *column, size_t row, tsb_value value, size_t count)
{
    if (row == 0) {
        column->is_constant = true;
        column->constant = value;
    }
    if (!column->is_constant || value.missing != column->constant.missing ||
        value.integer != column->constant.integer) {
        room_at(column, row);
        write_constant(column, row, value, count);
    }
}

static void add_missing(struct growing_column *column, size_t row, size_t count)
{
    add_constant(column, row, (tsb_value){.missing = true}, count);
}

/* ---- Numbers ---- */

/* `addends` may be NULL. */
VECTORISED static void add_reals(struct growing_column *column, size_t row,
                                 const double *restrict reals, const double *restrict addends,
                                 size_t count)
{
    if (!reals) {
        add_missing(column, row, count);
        return;
    }
    double *restrict out = room_at(column, row);
    int64_t any_nan = 0;
    for (size_t i = 0; addends && i < count; i++)
        any_nan |= isnan(out[i] = reals[i] + addends[i]) ? -1 : 0;
    for (size_t i = 0; !addends && i < count; i++)
        any_nan |= isnan(out[i] = reals[i]) ? -1 : 0;
    if (!any_nan)
        return;
    bool missing[TSB_BATCH_EVENTS];
    for (size_t i = 0; i < count; i++)
        missing[i] = isnan(out[i]);
    set_missing_where(column, row, missing, count);
}

/* TSB_NO_VISIT and the clues of deferred_values.h are all negative. */
VECTORISED static void add_parents(struct growing_column *column, size_t row,
                                   const uint64_t *restrict parents, size_t count)
{
    int64_t *restrict out = room_at(column, row), all_bits = 0;
    for (size_t i = 0; i < count; i++)
        all_bits |= out[i] = (int64_t)parents[i];
    for (size_t i = 0; all_bits < 0 && i < count; i++)
        if (out[i] < 0)
            set_missing(column, row + i);
}

VECTORISED static void add_actions(struct growing_column *column, size_t row,
                                   const struct plan_part *part, const uint32_t *restrict actions,
                                   size_t count)
{
    const int32_t *restrict words = part->actions;
    const size_t named = part->action_count;
    int32_t *restrict out = room_at(column, row);
    uint32_t greatest = 0;
    for (size_t i = 0; i < count; i++)
        greatest = (uint32_t)(out[i] = (int32_t)actions[i]) > greatest ? actions[i] : greatest;
    for (size_t i = greatest < part->unmoved_actions ? count : 0; i < count; i++)
        if (actions[i] >= named || (out[i] = words[actions[i]]) == NO_WORD) {
            out[i] = actions[i] < named ? 0 : (int32_t)(actions[i] + 1); /* a clue, or 0 */
            set_missing(column, row + i);
        }
}

/* ---- Text ---- */

static char *text_room(struct growing_column *column, size_t size)
{
    if (size >= column->text_capacity - column->text_size) {
        size_t capacity = 2 * (column->text_size + size) + 1;
        char *text = capacity / 2 <= INT32_MAX ? realloc(column->text, capacity) : NULL;
        if (!text)
            return NULL;
        column->text = text;
        column->text_capacity = capacity;
    }
    return column->text + column->text_size;
}

/* The length of the character that starts here, or 0 if it is not well-formed UTF-8. */
static size_t character_length(const uint8_t *text)
{
    const uint8_t lead = text[0];
    if (lead < 0xc2 || lead > 0xf4)
        return lead < 0x80;
    const uint8_t least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    const uint8_t most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    const size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    for (size_t i = 1; i < length; i++)
        if (i == 1 ? text[i] < least || text[i] > most : (text[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

/* Arrow's consumers trust text to be UTF-8, so any other byte is spelled \xNN. */
static size_t copy_as_utf8(char *out, const char *text)
{
    size_t size = 0;
    for (size_t length; *text; text += length ? length : 1) {
        length = character_length((const uint8_t *)text);
        memcpy(out + size, text, length);
        size += length ? length : (size_t)sprintf(out + size, "\\x%02x", (uint8_t)*text);
    }
    return size;
}

VECTORISED static bool is_ascii(const char *text, size_t first, size_t end)
{
    uint8_t all_bits = 0;
    for (size_t i = first; i < end; i++)
        all_bits |= (uint8_t)text[i];
    return all_bits < 0x80;
}

static bool copy_texts(struct growing_column *column, int32_t *ends, const char *const *texts,
                       size_t count, bool checking)
{
    for (size_t i = 0; i < count; i++) {
        const char *text = texts[i] ? texts[i] : "";
        size_t length = strlen(text);
        char *out = text_room(column, checking ? 4 * length : length);
        if (!out)
            return false;
        if (checking)
            length = copy_as_utf8(out, text);
        else
            memcpy(out, text, length + 1);
        ends[i] = (int32_t)(column->text_size += length);
    }
    return true;
}

VECTORISED static bool add_texts(struct growing_column *column, size_t row,
                                 const char *const *texts, size_t count, bool empty_is_missing)
{
    int32_t *ends = room_at(column, row);
    const size_t start = column->text_size;
    bool missing[TSB_BATCH_EVENTS];
    if (!copy_texts(column, ends, texts, count, false))
        return false;
    missing[0] = empty_is_missing ? ends[0] == (int32_t)start : !texts[0];
    for (size_t i = 1; i < count; i++)
        missing[i] = empty_is_missing ? ends[i] == ends[i - 1] : !texts[i];
    set_missing_where(column, row, missing, count);
    if (is_ascii(column->text, start, column->text_size))
        return true;
    column->text_size = start;
    return copy_texts(column, ends, texts, count, true);
}

/* ---- Columns of the user's own, whose type may differ between parts ---- */

static const char *spell_number(char text[NUMBER_BYTES], tsb_type type, tsb_value value)
{
    if (value.missing)
        return NULL;
    if (type == TSB_INTEGER)
        snprintf(text, NUMBER_BYTES, "%" PRId64, value.integer);
    else if (isinf(value.real))
        return value.real > 0 ? "Inf" : "-Inf";
    for (int digits = DBL_DIG; type == TSB_REAL && digits <= DBL_DECIMAL_DIG; digits++)
        if (snprintf(text, NUMBER_BYTES, "%.*g", digits, value.real) > 0 &&
            strtod(text, NULL) == value.real)
            break;
    char *comma = strchr(text, ','); /* from the locale */
    if (comma)
        *comma = '.';
    return text;
}

static bool add_widened(struct chunk_builder *builder, size_t position, size_t row, tsb_type type,
                        tsb_value value)
{
    struct growing_column *column = &builder->columns[position];
    if (column->format == UTF8) {
        char number[NUMBER_BYTES];
        const char *text = spell_number(number, type, value);
        return add_texts(column, row, &text, 1, false) || fail(builder, TSB_ERR_MEMORY);
    }
    if (column->format != FLOAT64 || type != TSB_INTEGER)
        return fail(builder, TSB_ERR_CORRUPT);
    double real = value.missing ? (double)NAN : (double)value.integer;
    add_reals(column, row, &real, NULL, 1);
    if (value.missing || (real < 0x1p63 && (int64_t)real == value.integer))
        return true;
    snprintf(builder->error, sizeof builder->error,
             "the column '%.80s' holds reals in one run, and in another the integer %" PRId64
             ", which no real equals; read those runs apart",
             builder->plan->columns[position].name, value.integer);
    return fail(builder, TSB_ERR_LIMIT);
}

static bool add_vector(struct chunk_builder *builder, size_t position, const tsb_vector *vector,
                       size_t count)
{
    struct growing_column *column = &builder->columns[position];
    const size_t row = builder->rows;
    if (vector->type == TSB_INTEGER && column->format == INT64) {
        memcpy(room_at(column, row), vector->integers, count * sizeof(int64_t));
        if (vector->missing)
            set_missing_where(column, row, vector->missing, count);
    } else if (vector->type == TSB_REAL && column->format == FLOAT64) {
        add_reals(column, row, vector->reals, NULL, count);
    } else if (vector->type == TSB_TEXT && column->format == UTF8) {
        return add_texts(column, row, vector->texts, count, false) || fail(builder, TSB_ERR_MEMORY);
    } else {
        for (size_t i = 0; i < count; i++)
            if (!add_widened(builder, position, row + i, vector->type, tsb_vector_value(vector, i)))
                return false;
    }
    return true;
}

/* ---- Events and rows ---- */

static bool add_column(struct chunk_builder *builder, size_t position, const struct plan_part *part,
                       uint64_t iteration, const tsb_batch *batch)
{
    struct growing_column *column = &builder->columns[position];
    const size_t row = builder->rows, count = batch->count;
    const enum column_origin origin = builder->plan->columns[position].origin;
    const int32_t source = part->sources[position];
    if (origin == FROM_RUN || origin == FROM_ITERATION)
        add_constant(column, row,
                     (tsb_value){.integer = origin == FROM_RUN ? part->label : (int64_t)iteration},
                     count);
    else if (origin == FROM_VISIT)
        memcpy(room_at(column, row), batch->visit, count * sizeof *batch->visit);
    else if (origin == FROM_PARENT && part->has_depths)
        add_parents(column, row, batch->parent, count);
    else if (origin == FROM_DEPTH && part->has_depths)
        memcpy(room_at(column, row), batch->depth, count * sizeof *batch->depth);
    else if (origin == FROM_OUTCOME)
        memcpy(room_at(column, row), batch->outcome, count);
    else if (origin == FROM_G || origin == FROM_H)
        add_reals(column, row, origin == FROM_G ? batch->g : batch->h, NULL, count);
    else if (origin == FROM_F && batch->h)
        add_reals(column, row, batch->g, batch->h, count);
    else if (origin == FROM_ACTION && batch->action)
        add_actions(column, row, part, batch->action, count);
    else if (origin == FROM_STATE && batch->state)
        return add_texts(column, row, batch->state, count, true) || fail(builder, TSB_ERR_MEMORY);
    else if (source == SOURCE_TIME)
        add_reals(column, row, batch->time, NULL, count);
    else if (source != SOURCE_NONE)
        return add_vector(builder, position, &batch->values[source], count);
    else
        add_missing(column, row, count);
    return true;
}

static bool make_room(struct chunk_builder *builder, size_t count)
{
    bool is_full = builder->rows + count > builder->capacity;
    for (size_t i = 0; i < builder->plan->column_count; i++)
        is_full |= builder->columns[i].text_size > USUAL_TEXT_BYTES;
    if (is_full)
        builder_seal(builder);
    const size_t expected = builder->expected < count ? 0 : builder->expected;
    if (builder->rows == 0) {
        builder->is_in_place = expected > 0;
        builder->capacity = expected && expected < MOST_CHUNK_ROWS ? expected : MOST_CHUNK_ROWS;
    }
    builder->expected = expected ? expected - count : 0;
    return builder->status == TSB_OK;
}

bool builder_add_events(struct chunk_builder *builder, const struct plan_part *part,
                        uint64_t iteration, const tsb_batch *batch)
{
    bool ok = make_room(builder, batch->count);
    for (size_t i = 0; ok && i < builder->plan->column_count; i++)
        ok = add_column(builder, i, part, iteration, batch);
    builder->rows += batch->count;
    return ok;
}

bool builder_add_row(struct chunk_builder *builder, const struct plan_part *part,
                     const tsb_table *table, const tsb_value *row)
{
    bool ok = make_room(builder, 1);
    for (size_t i = 0; ok && i < builder->plan->column_count; i++) {
        const int32_t source = part->sources[i];
        if (source == SOURCE_NONE || row[source].missing) {
            add_missing(&builder->columns[i], builder->rows, 1);
            continue;
        }
        /* Both unions have their members in one place, so this serves any type. */
        const tsb_vector vector = {table->columns[source].type, .integers = &row[source].integer};
        ok = add_vector(builder, i, &vector, 1);
    }
    builder->rows++;
    return ok;
}

/* ---- Sealing ---- */

static bool seal_constant(struct chunk_builder *builder, struct growing_column *column,
                          struct chunk_column *out)
{
    const size_t rows = builder->rows;
    const int64_t value = column->constant.integer;
    if (column->constant.missing || value == 0) {
        *out = (struct chunk_column){.values = zeros, .text = (const char *)zeros};
        out->nulls = column->constant.missing ? rows : 0;
        out->validity = out->nulls ? (const uint8_t *)zeros : NULL;
        return true;
    }
    if (column->shared_value != value || column->shared_rows < rows) {
        void *values = slab_allocate(&builder->slab, rows * value_width(column->format));
        if (!values)
            return false;
        fill(values, column->format, value, rows);
        slab_release(column->shared.slab);
        column->shared = (struct chunk_column){slab_retain(builder->slab), .values = values};
        column->shared_value = value;
        column->shared_rows = rows;
    }
    *out = column->shared;
    slab_retain(out->slab);
    return true;
}

static bool seal_values(struct chunk_builder *builder, struct growing_column *column,
                        struct chunk_column *out)
{
    const size_t value_bytes =
        (size_t)((char *)value_at(column, builder->rows) - (char *)column->values);
    const size_t bitmap_bytes = column->nulls ? (builder->rows + 7) / 8 : 0;
    const size_t size = padded(value_bytes) + padded(bitmap_bytes) + column->text_size;
    char *values = column->slab ? column->values : slab_allocate(&builder->slab, size);
    if (!values)
        return false;
    char *validity = values + padded(value_bytes), *text = validity + padded(bitmap_bytes);
    if (column->format == UTF8)
        *(int32_t *)column->values = 0;
    *out = (struct chunk_column){
        .slab = column->slab ? column->slab : slab_retain(builder->slab),
        .nulls = column->nulls,
        .validity = column->nulls ? memcpy(validity, column->validity, bitmap_bytes) : NULL,
        .values = column->slab ? values : memcpy(values, column->values, value_bytes),
        .text = column->text_size ? memcpy(text, column->text, column->text_size) : text,
    };
    column->nulls = column->text_size = 0;
    column->values = column->scratch;
    column->slab = NULL;
    return true;
}

bool builder_seal(struct chunk_builder *builder)
{
    const size_t count = builder->plan->column_count;
    if (builder->status != TSB_OK || builder->rows == 0)
        return builder->status == TSB_OK;
    struct table_chunk *chunk = calloc(1, sizeof *chunk + count * sizeof *chunk->columns);
    if (!chunk)
        return fail(builder, TSB_ERR_MEMORY);
    for (size_t i = 0; i < count; chunk->column_count = ++i) {
        struct growing_column *column = &builder->columns[i];
        if (!(column->is_constant ? seal_constant : seal_values)(builder, column,
                                                                 &chunk->columns[i])) {
            chunk_free(chunk);
            return fail(builder, TSB_ERR_MEMORY);
        }
    }
    chunk->rows = builder->rows;
    builder->rows = 0;
    *(builder->first ? &builder->last->next : &builder->first) = chunk;
    builder->last = chunk;
    return true;
}

struct table_chunk *builder_take(struct chunk_builder *builder)
{
    struct table_chunk *chunk = builder->first;
    if (chunk)
        builder->first = chunk->next;
    return chunk;
}

void builder_free(struct chunk_builder *builder)
{
    while (builder->first)
        chunk_free(builder_take(builder));
    for (size_t i = 0; builder->columns && i < builder->plan->column_count; i++) {
        struct growing_column *column = &builder->columns[i];
        slab_release(column->shared.slab);
        free(column->validity);
        slab_release(column->slab);
        free(column->scratch);
        free(column->text);
    }
    free(builder->columns);
    slab_release(builder->slab);
}

void chunk_free(struct table_chunk *chunk)
{
    for (size_t i = 0; chunk && i < chunk->column_count; i++) {
        slab_release(chunk->columns[i].slab);
        slab_release(chunk->columns[i].words.slab);
    }
    free(chunk);
}
