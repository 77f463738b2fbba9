/* Each key in turn splits the groups of the keys before it. In a key's hash table, `depth` is the
 * number of such a group, and the key's own value is `part` if it is whole or a text's number, and
 * otherwise `value`, with NaN for missing. So 2 and 2.0 are one key, whatever the columns' types.
 */
#include "table/aggregation.h"

#include "base/compiler.h"
#include "base/memory.h"
#include "table/row.h"

#include <stdlib.h>
#include <string.h>

const char *const term_names[TERM_KINDS] = {"by", "sum", "mean", "median", "min", "max", "geomean"};

enum { ROWS = TSB_BATCH_EVENTS };

/* Integers and reals are totalled apart, so that integers stay exact. */
struct total {
    double real, error; /* the error is what rounding has taken from a sum */
    int64_t integer;
    int64_t
        carry; /* of a sum, in units of 2^64; of a minimum or maximum, whether it has integers */
    uint64_t left_out;
};

static size_t column_of(const struct aggregation *by, size_t term)
{
    return term < by->key_count ? term : term + COUNT_AND_SHARE;
}

static tsb_type narrowest_type(enum term_kind kind)
{
    return kind == TERM_MEAN || kind == TERM_MEDIAN || kind == TERM_GEOMEAN ? TSB_REAL
                                                                            : TSB_INTEGER;
}

bool aggregation_define(struct aggregation *by, enum term_kind kind, const char *name)
{
    if (by->term_count == MAX_TERMS)
        return fail("there may be %d keys and aggregates at most", MAX_TERMS);
    for (size_t i = 0; i < by->term_count; i++)
        if (strcmp(by->columns[column_of(by, i)].name, name) == 0)
            return fail("two columns would be called %s; give each once", name);
    if (!(name = copy_text(name)))
        return false;
    by->key_count += kind == TERM_KEY;
    by->terms[by->term_count].kind = kind;
    by->columns[column_of(by, by->term_count++)] = (tsb_column){name, narrowest_type(kind)};
    return true;
}

/* ---- Finding each row's group ---- */

/* The dense array has a row for each of the first groups. In it, column 0 is never filled, column 1
 * is for a missing key, and the rest are for small whole numbers. */
enum { DENSE_GROUPS = 1024, DENSE_WIDTH = 512, DENSE_LEAST = -128, DENSE_MISSING = 1, DENSE_FIRST };

static inline uint64_t dense_column(uint64_t whole)
{
    uint64_t offset = whole - (uint64_t)DENSE_LEAST;
    return offset < DENSE_WIDTH - DENSE_FIRST ? offset + DENSE_FIRST : 0;
}

VECTORISED static void place_keys(const tsb_vector *keys, const uint32_t *groups, size_t count,
                                  uint32_t *restrict places)
{
    const tsb_vector in = *keys;
    if (in.type == TSB_REAL)
        for (size_t i = 0; i < count; i++) {
            double shifted = in.reals[i] + ROUNDER;
            uint64_t fraction = bits_of(shifted - ROUNDER - in.reals[i]);
            uint64_t whole = fraction ? UINT32_MAX : bits_of(shifted) - bits_of(ROUNDER);
            uint64_t is_missing = (bits_of(INFINITY) - bits_of(fabs(in.reals[i]))) >> 63;
            places[i] = (uint32_t)(dense_column(whole) + is_missing * DENSE_MISSING);
        }
    else
        for (size_t i = 0; i < count; i++)
            places[i] = (uint32_t)dense_column((uint64_t)in.integers[i]);
    if (in.type == TSB_INTEGER && in.missing)
        for (size_t i = 0; i < count; i++)
            places[i] = in.missing[i] ? DENSE_MISSING : places[i];
    for (size_t i = 0; i < count; i++)
        places[i] = (groups[i] * DENSE_WIDTH + places[i]) &
                    -(uint32_t)((places[i] != 0) & (groups[i] < DENSE_GROUPS));
}

/* Within a batch, texts that repeat are mostly the same pointers. */
static bool number_texts(struct term *key, const char *const *texts, size_t count, int64_t *numbers,
                         bool *missing)
{
    struct {
        const char *text;
        size_t number;
    } cache[256] = {{0}}, *entry;
    for (size_t i = 0; i < count; i++) {
        entry = &cache[(uintptr_t)texts[i] * 0x9e3779b97f4a7c15U >> 56];
        missing[i] = !texts[i] || !*texts[i];
        if (RARELY(entry->text != texts[i]) && !missing[i]) {
            entry->text = texts[i];
            if (!dictionary_add(&key->texts, texts[i], &entry->number))
                return false;
        }
        numbers[i] = (int64_t)entry->number;
    }
    return true;
}

static struct group *find_key(struct term *key, uint32_t group, tsb_type type, tsb_value value)
{
    key->has_values |= !value.missing;
    if (value.missing)
        return groups_find(&key->values, 0, group, NAN);
    if (type == TSB_INTEGER)
        return groups_find(&key->values, (uint64_t)value.integer, group, 0);
    return value.real >= -0x1p63 && value.real < 0x1p63 && floor(value.real) == value.real
               ? groups_find(&key->values, (uint64_t)(int64_t)value.real, group, 0)
               : groups_find(&key->values, 0, group, value.real);
}

/* A column with nothing in it has no type to speak of. */
static bool admit_key(const struct term *key, tsb_column *column, const tsb_vector *keys,
                      size_t count)
{
    if (!key->has_values || (column->type != TSB_TEXT && keys->type == TSB_REAL))
        column->type = keys->type;
    for (size_t i = 0; (column->type == TSB_TEXT) != (keys->type == TSB_TEXT) && i < count; i++)
        if (!tsb_vector_value(keys, i).missing)
            return fail("%s is text in one part of the input and a number in another; count them "
                        "apart",
                        column->name);
    return true;
}

static bool split_groups(struct term *key, tsb_vector keys, size_t count, uint32_t *restrict groups)
{
    int64_t numbers[ROWS];
    bool missing[ROWS];
    uint32_t places[ROWS];
    if (!key->dense && !(key->dense = allocate(DENSE_GROUPS * DENSE_WIDTH, sizeof *key->dense)))
        return false;
    if (keys.type == TSB_TEXT) {
        if (!number_texts(key, keys.texts, count, numbers, missing))
            return false;
        keys = (tsb_vector){TSB_INTEGER, .integers = numbers, .missing = missing};
    }
    place_keys(&keys, groups, count, places);
    uint32_t *dense = key->dense; /* which holds a group's number plus one */
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint32_t known = dense[places[i]];
        if (RARELY(!known)) {
            struct group *found = find_key(key, groups[i], keys.type, tsb_vector_value(&keys, i));
            if (!found)
                return false;
            known = (uint32_t)(found - key->values.items) + 1;
            found->marked = places[i]; /* for aggregation_clear */
            dense[places[i]] = places[i] ? known : 0;
        }
        groups[i] = known - 1;
    }
    return true;
}

static bool reach_groups(struct aggregation *by, size_t count)
{
    if (!RESERVE_UNCLEARED(by->counts, by->capacity, count))
        return false;
    for (struct term *at = by->terms + by->key_count; at < by->terms + by->term_count; at++) {
        if (!RESERVE_UNCLEARED(at->totals, at->capacity, count))
            return false;
        double start = at->kind == TERM_MIN ? INFINITY : at->kind == TERM_MAX ? -INFINITY : 0;
        for (size_t group = by->group_count; group < count; group++)
            at->totals[group] = (struct total){.real = start};
    }
    while (by->group_count < count)
        by->counts[by->group_count++] = 0;
    return true;
}

static bool find_groups(struct aggregation *by, const tsb_vector *keys, size_t count)
{
    memset(by->group_of, 0, count * sizeof *by->group_of);
    for (size_t i = 0; i < by->key_count; i++)
        if (!admit_key(&by->terms[i], &by->columns[i], &keys[i], count) ||
            !split_groups(&by->terms[i], keys[i], count, by->group_of))
            return false;
    return reach_groups(by, by->key_count ? by->terms[by->key_count - 1].values.count : 1);
}

/* ---- Adding values ---- */

/* Knuth's two-sum: the error gains exactly what the addition rounds away. */
static inline void add_real(double *sum, double *error, double value)
{
    double next = *sum + value, taken = next - *sum;
    *error += (*sum - (next - taken)) + (value - taken);
    *sum = next;
}

static inline void add_integer(struct total *total, int64_t value)
{
    if (RARELY(__builtin_add_overflow(total->integer, value, &total->integer)))
        total->carry += value < 0 ? -1 : 1;
}

static void add_long(struct total *total, long double value)
{
    add_real(&total->real, &total->error, (double)value);
    total->error += (double)(value - (long double)(double)value);
}

static inline void add_extreme(struct total *total, bool is_least, tsb_type type, tsb_value value)
{
    if (type == TSB_REAL) {
        if (is_least ? value.real < total->real : value.real > total->real)
            total->real = value.real;
    } else if (!total->carry ||
               (is_least ? value.integer < total->integer : value.integer > total->integer)) {
        total->integer = value.integer;
        total->carry = true;
    }
}

/* Adds a value that is not missing to anything but a median. */
ALWAYS_INLINE void add_value(struct total *total, enum term_kind kind, tsb_type type,
                             tsb_value value)
{
    if (kind == TERM_MIN || kind == TERM_MAX)
        add_extreme(total, kind == TERM_MIN, type, value);
    else if (kind == TERM_GEOMEAN)
        add_long(total, logl((long double)value_as_real(type, value)));
    else if (type == TSB_REAL)
        add_real(&total->real, &total->error, value.real);
    else
        add_integer(total, value.integer);
}

ALWAYS_INLINE void add_each(struct total *totals, enum term_kind kind, const uint32_t *groups,
                            tsb_vector values, size_t count)
{
    if (values.type == TSB_INTEGER && !values.missing) {
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            add_value(&totals[groups[i]], kind, TSB_INTEGER,
                      (tsb_value){.integer = values.integers[i]});
        return;
    }
    for (size_t i = 0; i < count; i++) {
        tsb_value value = tsb_vector_value(&values, i);
        if (value.missing)
            totals[groups[i]].left_out++;
        else
            add_value(&totals[groups[i]], kind, values.type, value);
    }
}

/* ---- Adding a batch to a few groups ----
 *
 * An addition to a group waits for the last one, and neighbouring rows often share a group. So rows
 * take lanes in turn, and a long stretch of one group, as visits level by level are, is one sum. */
enum { FEW_GROUPS = 256, LANES = 4, STRETCH = 128, COUNT_BITS = 12, SMALL_BITS = 40 };

VECTORISED static void add_in_lanes(const uint32_t *groups, const uint64_t *addends, size_t count,
                                    size_t group_count, uint64_t *restrict sums)
{
    uint64_t lanes[FEW_GROUPS * LANES];
    memset(lanes, 0, group_count * LANES * sizeof *lanes);
    size_t first = 0;
    for (; first + STRETCH <= count; first += STRETCH) {
        uint32_t differing = 0;
        for (size_t i = first; i < first + STRETCH; i++)
            differing |= groups[i] ^ groups[first];
        uint64_t sum = 0;
        for (size_t i = first; !differing && i < first + STRETCH; i++)
            sum += addends[i];
        lanes[groups[first] * LANES] += sum;
        for (size_t i = first; differing && i < first + STRETCH; i += LANES)
#pragma GCC unroll 4
            for (size_t lane = 0; lane < LANES; lane++)
                lanes[groups[i + lane] * LANES + lane] += addends[i + lane];
    }
    for (; first < count; first++)
        lanes[groups[first] * LANES + first % LANES] += addends[first];
    for (size_t group = 0; group < group_count; group++) {
        sums[group] = 0;
        for (size_t lane = 0; lane < LANES; lane++)
            sums[group] += lanes[group * LANES + lane];
    }
}

/* Each row as one addend: from the top, its value, whether that is missing, and 1. False unless all
 * are whole and small, for only then can the order not change a sum. */
VECTORISED static bool pack_addends(tsb_vector in, size_t count, uint64_t *restrict addends)
{
    const uint64_t half = UINT64_C(1) << (SMALL_BITS - COUNT_BITS - 1);
    const uint64_t missing_addend = (1 << COUNT_BITS) + 1;
    static const uint8_t none_missing[ROWS];
    const uint8_t *missing = in.missing ? (const uint8_t *)in.missing : none_missing;
    uint64_t doubts = 0;
    for (size_t i = 0; in.type == TSB_REAL && i < count; i++) {
        double shifted = in.reals[i] + ROUNDER;
        uint64_t whole = bits_of(shifted) - bits_of(ROUNDER);
        uint64_t absent = -((bits_of(INFINITY) - bits_of(fabs(in.reals[i]))) >> 63);
        doubts |=
            (bits_of(shifted - ROUNDER - in.reals[i]) | (whole + half) / (2 * half)) & ~absent;
        addends[i] = ((whole << 2 * COUNT_BITS | 1) & ~absent) | (missing_addend & absent);
    }
    for (size_t i = 0; in.type != TSB_REAL && i < count; i++) {
        uint64_t whole = (uint64_t)in.integers[i], absent = -(uint64_t)missing[i];
        doubts |= (whole + half) / (2 * half) & ~absent;
        addends[i] = ((whole << 2 * COUNT_BITS | 1) & ~absent) | (missing_addend & absent);
    }
    return !doubts;
}

/* Adds to the counts too, unless they are NULL. False, with nothing added, if it does not apply. */
static bool sum_few_groups(const struct aggregation *by, struct total *totals, uint64_t *counts,
                           tsb_vector values, size_t count)
{
    const uint64_t mask = (1 << COUNT_BITS) - 1;
    uint64_t addends[ROWS], sums[FEW_GROUPS];
    if (by->group_count > FEW_GROUPS || by->group_count * LANES > count ||
        !pack_addends(values, count, addends))
        return false;
    add_in_lanes(by->group_of, addends, count, by->group_count, sums);
    for (size_t group = 0; group < by->group_count; group++) {
        if (counts)
            counts[group] += sums[group] & mask;
        if (totals) {
            totals[group].left_out += sums[group] >> COUNT_BITS & mask;
            add_integer(&totals[group], (int64_t)sums[group] >> 2 * COUNT_BITS);
        }
    }
    return true;
}

/* ---- Adding a batch ---- */

static bool add_to_medians(struct term *term, const uint32_t *groups, const tsb_vector *values,
                           size_t count)
{
    struct group found[STRETCH];
    for (size_t i = 0, waiting = 0; i < count; i++) {
        double value = value_as_real(values->type, tsb_vector_value(values, i));
        found[waiting] = (struct group){groups[i], 0, value, 1, 0};
        if (isnan(value))
            term->totals[groups[i]].left_out++;
        else
            waiting++;
        if (waiting < STRETCH && i + 1 < count)
            continue;
        if (!groups_add_all(&term->values, found, waiting))
            return false;
        waiting = 0;
    }
    return true;
}

static bool add_rows(struct aggregation *by, const tsb_vector *vectors, size_t count)
{
    static const int64_t zeros[ROWS];
    const uint32_t *groups = by->group_of;
    uint64_t *counts = by->counts; /* NULL once they are done */
    for (size_t i = by->key_count; i < by->term_count; i++) {
        struct term *term = &by->terms[i];
        if (term->kind == TERM_MEDIAN) {
            if (!add_to_medians(term, groups, &vectors[i], count))
                return false;
        } else if (term->kind == TERM_MIN) {
            add_each(term->totals, TERM_MIN, groups, vectors[i], count);
        } else if (term->kind == TERM_MAX) {
            add_each(term->totals, TERM_MAX, groups, vectors[i], count);
        } else if (term->kind == TERM_GEOMEAN) {
            add_each(term->totals, TERM_GEOMEAN, groups, vectors[i], count);
        } else if (sum_few_groups(by, term->totals, counts, vectors[i], count)) {
            counts = NULL;
        } else {
            add_each(term->totals, TERM_SUM, groups, vectors[i], count);
        }
    }
    if (counts &&
        !sum_few_groups(by, NULL, counts, (tsb_vector){TSB_INTEGER, .integers = zeros}, count))
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            counts[groups[i]]++;
    return true;
}

static void widen(tsb_column *column, tsb_type type)
{
    column->type = type > column->type ? type : column->type;
}

bool aggregation_add(struct aggregation *by, const tsb_vector *vectors, size_t count)
{
    if (!find_groups(by, vectors, count) || !add_count(&by->row_count, count))
        return false;
    for (size_t i = by->key_count; i < by->term_count; i++)
        widen(&by->columns[column_of(by, i)], vectors[i].type);
    return add_rows(by, vectors, count);
}

/* Most sums are whole, and then the mean gives them back exactly. */
static long double sum_behind(double mean, uint64_t count)
{
    long double sum = (long double)mean * (long double)count;
    return (double)roundl(sum) / (double)count == mean ? roundl(sum) : sum;
}

bool aggregation_merge(struct aggregation *by, const tsb_value *row, const tsb_type *types,
                       const uint64_t *left_out)
{
    tsb_value cells[MAX_TERMS];
    tsb_vector keys[MAX_TERMS];
    for (size_t i = 0; i < by->key_count; i++) {
        cells[i] = row[i];
        if (row[i].missing)
            cells[i] = types[i] == TSB_TEXT ? text_value(NULL) : real_value(NAN);
        keys[i] = (tsb_vector){types[i], .missing = &cells[i].missing};
        keys[i].integers = &cells[i].integer;
    }
    const uint64_t count = (uint64_t)row[by->key_count].integer;
    if (!find_groups(by, keys, 1) || !add_count(&by->row_count, count))
        return false;
    by->counts[*by->group_of] += count;
    for (size_t i = by->key_count; i < by->term_count; i++) {
        const size_t column = column_of(by, i);
        const enum term_kind kind = by->terms[i].kind;
        const double real = value_as_real(types[column], row[column]);
        const uint64_t values = count - left_out[i];
        struct total *total = &by->terms[i].totals[*by->group_of];
        widen(&by->columns[column], types[column]);
        total->left_out += left_out[i];
        if (!values)
            continue;
        if (row[column].missing) /* it had values, but no answer, as with Inf - Inf */
            total->real = NAN;
        else if (kind == TERM_MEAN)
            add_long(total, sum_behind(real, values));
        else if (kind == TERM_GEOMEAN)
            add_long(total, logl((long double)real) * (long double)values);
        else
            add_value(total, kind, types[column], row[column]);
    }
    return true;
}

/* ---- The result ---- */

struct ranked_key {
    long double number;
    const char *text;
    uint32_t outer_rank, group; /* the first is by the keys before */
};

static int compare_keys(const void *first, const void *second)
{
    const struct ranked_key *a = first, *b = second;
    if (a->outer_rank != b->outer_rank)
        return a->outer_rank < b->outer_rank ? -1 : 1;
    if (isnan(a->number) || isnan(b->number))
        return !isnan(b->number) - !isnan(a->number);
    return a->text ? strcmp(a->text, b->text) : (a->number > b->number) - (a->number < b->number);
}

/* Turns the ranks of the groups of the keys before into those of this key's. */
static bool rank_by(const struct term *key, bool is_text, uint32_t *ranks, uint32_t *order)
{
    struct ranked_key *keys = allocate(key->values.count, sizeof *keys);
    if (!keys)
        return false;
    for (uint32_t i = 0; i < key->values.count; i++) {
        const struct group *own = &key->values.items[i];
        keys[i] = (struct ranked_key){
            own->value == 0 ? (long double)(int64_t)own->part : (long double)own->value,
            is_text && own->value == 0 ? dictionary_text(&key->texts, own->part) : NULL,
            ranks[own->depth], i};
    }
    qsort(keys, key->values.count, sizeof *keys, compare_keys);
    for (uint32_t rank = 0; rank < key->values.count; rank++)
        ranks[order[rank] = keys[rank].group] = rank;
    free(keys);
    return true;
}

/* Leaves each group's median in its total. */
static bool find_medians(const struct aggregation *by, struct term *term)
{
    if (!groups_sort(&term->values))
        return false;
    uint64_t before = 0;
    for (size_t i = 0; i < term->values.count; i++) {
        const struct group *at = &term->values.items[i];
        struct total *total = &term->totals[at->part];
        const uint64_t count = by->counts[at->part] - total->left_out;
        if ((count - 1) / 2 - before < at->count)
            total->real = at->value;
        if (count / 2 - before < at->count)
            total->real = (double)(((long double)total->real + (long double)at->value) / 2);
        before = (before + at->count) % count;
    }
    return true;
}

bool aggregation_finish(struct aggregation *by)
{
    by->columns[by->key_count] = (tsb_column){"count", TSB_INTEGER};
    by->columns[by->key_count + 1] = (tsb_column){"share", TSB_REAL};
    if (!by->key_count && !reach_groups(by, 1))
        return false;
    uint32_t *ranks = allocate(by->group_count, sizeof *ranks);
    bool done = ranks && (by->order = allocate(by->group_count, sizeof *by->order));
    for (size_t i = 0; done && i < by->term_count; i++)
        if (i < by->key_count)
            done = rank_by(&by->terms[i], by->columns[i].type == TSB_TEXT, ranks, by->order);
        else if (by->terms[i].kind == TERM_MEDIAN)
            done = find_medians(by, &by->terms[i]);
    free(ranks);
    return done;
}

static tsb_value key_value(const struct term *key, tsb_type type, const struct group *own)
{
    if (own->value != 0)
        return real_value(own->value);
    return type == TSB_TEXT   ? text_value(dictionary_text(&key->texts, own->part))
           : type == TSB_REAL ? real_value((double)(int64_t)own->part)
                              : count_value(own->part);
}

static double real_result(struct total total, enum term_kind kind, uint64_t count)
{
    if (kind == TERM_MIN || kind == TERM_MAX) {
        if (total.carry)
            add_extreme(&total, kind == TERM_MIN, TSB_REAL, real_value((double)total.integer));
        return total.real + 0.0;
    }
    long double sum = (long double)total.carry * 0x1p64L + (long double)total.integer +
                      (long double)total.real +
                      (isfinite(total.real) ? (long double)total.error : 0);
    return kind == TERM_GEOMEAN ? (double)expl(sum / (long double)count)
           : kind == TERM_MEAN  ? (double)sum / (double)count
                                : (double)sum;
}

bool aggregation_row(const struct aggregation *by, size_t rank, tsb_value *row)
{
    const uint32_t group = by->order[rank];
    const uint64_t count = by->counts[group];
    for (size_t i = by->key_count, within = group; i-- > 0;) {
        const struct group *own = &by->terms[i].values.items[within];
        row[i] = key_value(&by->terms[i], by->columns[i].type, own);
        within = own->depth;
    }
    row[by->key_count] = count_value(count);
    row[by->key_count + 1] = real_value((double)count / (double)by->row_count);
    for (size_t i = by->key_count; i < by->term_count; i++) {
        const struct total *total = &by->terms[i].totals[group];
        const size_t column = column_of(by, i);
        if (total->left_out == count)
            row[column] = missing_value();
        else if (by->columns[column].type == TSB_REAL)
            row[column] =
                real_value(real_result(*total, by->terms[i].kind, count - total->left_out));
        else if (by->terms[i].kind == TERM_SUM && total->carry)
            return fail("%s is too large for an integer; multiply by 1.0 to add reals",
                        by->columns[column].name);
        else
            row[column] = (tsb_value){.integer = total->integer};
    }
    return true;
}

uint64_t aggregation_left_out(const struct aggregation *by, size_t rank, size_t term)
{
    return by->terms[term].totals[by->order[rank]].left_out;
}

void aggregation_clear(struct aggregation *by)
{
    for (size_t i = 0; i < by->term_count; i++) {
        struct term *term = &by->terms[i];
        for (size_t group = 0; term->dense && group < term->values.count; group++)
            term->dense[term->values.items[group].marked] = 0;
        groups_clear(&term->values);
        dictionary_free(&term->texts);
        term->has_values = false;
        by->columns[column_of(by, i)].type = narrowest_type(term->kind);
    }
    by->row_count = by->group_count = 0;
    free(by->order);
    by->order = NULL;
}

void aggregation_free(struct aggregation *by)
{
    for (size_t i = 0; i < by->term_count; i++) {
        groups_free(&by->terms[i].values);
        dictionary_free(&by->terms[i].texts);
        free(by->terms[i].dense);
        free(by->terms[i].totals);
        free((char *)by->columns[column_of(by, i)].name);
    }
    free(by->counts);
    free(by->order);
}
