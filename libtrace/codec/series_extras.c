/* Series of texts, and of integers or texts that may be missing. */
#include "codec/series.h"

#include "vectorised.h"

enum { TEXTS_LISTED };

/* ---- Texts end to end ---- */

size_t tsb_join_texts(char *joined, const char *const *texts, size_t count)
{
    char *end = joined;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, texts[i] ? texts[i] : "") + 1;
    return (size_t)(end - joined);
}

void tsb_put_texts(struct bytes *out, struct series_space *space, const char *const *texts,
                   size_t count, size_t most_bytes)
{
    char *joined = tsb_bytes_scratch(&space->plane, most_bytes + count, 1);
    if (joined)
        tsb_put_packed(out, &space->codec, joined, tsb_join_texts(joined, texts, count));
    out->failed |= !joined;
}

bool tsb_get_texts(struct cursor *cursor, struct series_space *space, const char **texts,
                   size_t count, struct bytes *memory)
{
    if (!tsb_get_packed(cursor, &space->codec, MOST_TEXT_BYTES, memory))
        return false;
    struct cursor contents = cursor_over(memory->bytes, memory->size);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *start = contents.at;
        texts[i] = tsb_get_text(&contents);
        if ((size_t)(contents.at - start) > TSB_MAX_STATE + 1)
            cursor_fail(cursor, TSB_ERR_LIMIT);
    }
    return cursor_require(cursor, contents.status == TSB_OK && !cursor_left(&contents));
}

/* ---- Texts that repeat, such as reasons and moves ---- */

static uint32_t hash_text(const char *text)
{
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (; *text; text++)
        hash = (hash ^ (uint8_t)*text) * 16777619U;
    return hash ^ hash >> 16;
}

uint64_t *tsb_put_text_list(struct bytes *out, struct series_space *space, const char *const *texts,
                            size_t count, size_t most_bytes)
{
    size_t mask = 1, listed = 0;
    while (mask < 2 * count)
        mask = 2 * mask + 1;
    uint64_t *numbers = tsb_bytes_scratch(&space->numbers, count, sizeof *numbers);
    const char **distinct = tsb_bytes_scratch(&space->distinct, count, sizeof *distinct);
    uint32_t *slots = tsb_bytes_scratch(&space->slots, mask + 1, sizeof *slots);
    if (!numbers || !distinct || !slots) {
        out->failed = true;
        return NULL;
    }
    memset(slots, 0, (mask + 1) * sizeof *slots);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = 0;
        if (!texts[i])
            continue;
        size_t slot = hash_text(texts[i]) & mask;
        while (slots[slot] && strcmp(distinct[slots[slot] - 1], texts[i]) != 0)
            slot = (slot + 1) & mask;
        if (!slots[slot]) {
            distinct[listed++] = texts[i];
            slots[slot] = (uint32_t)listed;
        }
        numbers[i] = slots[slot];
    }
    tsb_put_uint(out, listed);
    tsb_put_texts(out, space, distinct, listed, most_bytes);
    return numbers;
}

struct text_list tsb_get_text_list(struct cursor *cursor, struct series_space *space, size_t most,
                                   struct bytes *memory)
{
    const size_t count = (size_t)tsb_get_at_most(cursor, most);
    const char **texts = tsb_get_scratch(cursor, &space->distinct, count + 1, sizeof *texts);
    if (!texts || !tsb_get_texts(cursor, space, texts + 1, count, memory))
        return (struct text_list){0};
    texts[0] = NULL;
    return (struct text_list){texts, count};
}

void tsb_put_text_values(struct bytes *out, struct series_space *space, const char *const *texts,
                         size_t count, size_t most_bytes)
{
    tsb_put_uint(out, TEXTS_LISTED);
    uint64_t *positions = tsb_put_text_list(out, space, texts, count, most_bytes);
    if (positions)
        tsb_put_integers(out, space, positions, count);
}

bool tsb_get_text_values(struct cursor *cursor, struct series_space *space, const char **texts,
                         size_t count, struct bytes *memory)
{
    tsb_get_choice(cursor, TEXTS_LISTED);
    const struct text_list list = tsb_get_text_list(cursor, space, count, memory);
    uint64_t *numbers = tsb_get_scratch(cursor, &space->numbers, count, sizeof *numbers);
    if (!list.texts || !numbers || !tsb_get_integers(cursor, space, numbers, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] > list.count)
            return cursor_fail(cursor, TSB_ERR_CORRUPT);
        texts[i] = list.texts[numbers[i]];
    }
    return true;
}

void tsb_skip_text_values(struct cursor *cursor)
{
    tsb_get_choice(cursor, TEXTS_LISTED);
    tsb_get_uint(cursor);
    tsb_skip_packed(cursor);
    tsb_skip_integers(cursor);
}

/* ---- Integers: which are missing, then the others ---- */

VECTORISED void tsb_put_integer_values(struct bytes *out, struct series_space *space,
                                       const int64_t *integers, const bool *missing, size_t count)
{
    uint64_t *numbers = tsb_bytes_scratch(&space->numbers, count, sizeof *numbers);
    if (!numbers) {
        out->failed = true;
        return;
    }
    for (size_t i = 0; i < count; i++)
        numbers[i] = missing[i];
    tsb_put_integers(out, space, numbers, count);
    size_t present = 0;
    for (size_t i = 0; i < count; i++) {
        numbers[present] = (uint64_t)integers[i];
        present += !missing[i];
    }
    tsb_put_integers(out, space, numbers, present);
}

VECTORISED bool tsb_get_integer_values(struct cursor *cursor, struct series_space *space,
                                       int64_t *integers, bool *restrict missing, size_t count)
{
    uint64_t *numbers = (uint64_t *)integers, bits = 0, absent = 0;
    if (!tsb_get_integers(cursor, space, numbers, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        missing[i] = numbers[i] & 1;
        bits |= numbers[i];
        absent += numbers[i];
    }
    size_t present = count - (size_t)absent;
    if (!cursor_require(cursor, bits <= 1) || !tsb_get_integers(cursor, space, numbers, present))
        return false;
    /* From the end, each moves to its place, until those that are left lie there already. */
    for (size_t i = count; i > present;) {
        i--;
        numbers[i] = missing[i] ? 0 : numbers[--present];
    }
    return true;
}

void tsb_skip_integer_values(struct cursor *cursor)
{
    tsb_skip_integers(cursor);
    tsb_skip_integers(cursor);
}
