#include "codec/steps.h"

#include "vectorised.h"

#include <stdlib.h>

enum { KEY_WORDS = LONGEST_PHRASE / 2, MOST_SLOT_BITS = 15, WINDOW = 4096 };

/* A phrase's steps, padded with ones, which no step is. */
struct key {
    uint64_t words[KEY_WORDS];
};

struct phrase {
    uint32_t first, length; /* where it first occurs */
    uint32_t uses, rank;
};

/* The phrases of one block. Once the hash table is half full, new phrases are listed but not
 * remembered: steps so varied would gain nothing from it. */
struct phrase_book {
    uint16_t *slots; /* a phrase's number plus one */
    unsigned slot_bits;
    struct key *keys;
    struct phrase *phrases;
    size_t count;
    uint32_t *chosen; /* the phrases that spell the block */
    size_t chosen_count;
};

static size_t most_remembered(const struct phrase_book *book)
{
    return (size_t)1 << (book->slot_bits - 1);
}

static bool open_book(struct phrase_book *book, struct steps_encoder *encoder, size_t steps)
{
    *book = (struct phrase_book){.slot_bits = 2};
    while (book->slot_bits < MOST_SLOT_BITS && most_remembered(book) < steps)
        book->slot_bits++;
    size_t slot_count = (size_t)1 << book->slot_bits;
    book->slots = tsb_bytes_scratch(&encoder->slots, slot_count, sizeof *book->slots);
    book->keys = tsb_bytes_scratch(&encoder->keys, most_remembered(book), sizeof *book->keys);
    book->phrases = tsb_bytes_scratch(&encoder->phrases, steps, sizeof *book->phrases);
    book->chosen = tsb_bytes_scratch(&encoder->chosen, steps, sizeof *book->chosen);
    if (!book->slots || !book->keys || !book->phrases || !book->chosen)
        return false;
    memset(book->slots, 0, slot_count * sizeof *book->slots);
    return true;
}

static inline struct key key_of(const uint32_t *words, size_t length)
{
    static const uint32_t padding[2 * LONGEST_PHRASE] = {
        [LONGEST_PHRASE] = ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U};
    struct key key;
    for (size_t i = 0; i < KEY_WORDS; i++) {
        uint64_t pair, pad;
        memcpy(&pair, words + 2 * i, sizeof pair);
        memcpy(&pad, padding + LONGEST_PHRASE - length + 2 * i, sizeof pad);
        key.words[i] = pair | pad;
    }
    return key;
}

static inline uint64_t hash_of(struct key key)
{
    uint64_t sum = key.words[0] * 0x9e3779b97f4a7c15U + key.words[1] * 0xbf58476d1ce4e5b9U +
                   key.words[2] * 0x94d049bb133111ebU + key.words[3] * 0xd6e8feb86659fd93U;
    return (sum ^ sum >> 32) * 0x9e3779b97f4a7c15U;
}

static inline bool same_key(struct key a, const struct key *b)
{
    return !((a.words[0] ^ b->words[0]) | (a.words[1] ^ b->words[1]) | (a.words[2] ^ b->words[2]) |
             (a.words[3] ^ b->words[3]));
}

static inline size_t phrase_number(struct phrase_book *book, const uint32_t *words, size_t first,
                                   size_t length)
{
    struct key key = key_of(words + first, length);
    size_t slot = (size_t)(hash_of(key) >> (64 - book->slot_bits));
    for (; book->slots[slot]; slot = (slot + 1) & (((size_t)1 << book->slot_bits) - 1))
        if (same_key(key, &book->keys[book->slots[slot] - 1]))
            return book->slots[slot] - 1U;
    if (book->count < most_remembered(book)) {
        book->keys[book->count] = key;
        book->slots[slot] = (uint16_t)(book->count + 1);
    }
    book->phrases[book->count] = (struct phrase){(uint32_t)first, (uint32_t)length, 0, 0};
    return book->count++;
}

/* A phrase ends where the search turns to go deeper. Equal subtrees then fall into equal
 * phrases wherever they stand, and deflate finds them. `words` has `left` steps. */
VECTORISED static void measure_phrases(const uint32_t *words, size_t left,
                                       uint8_t *restrict lengths)
{
    uint8_t turns[WINDOW + LONGEST_PHRASE];
    size_t known = left < sizeof turns ? left : sizeof turns;
    for (size_t i = 1; i < known; i++)
        turns[i] = ((words[i] & STEP_OUTCOME_MASK) == TSB_EXPANDED) &
                   ((words[i - 1] & STEP_OUTCOME_MASK) != TSB_EXPANDED);
    size_t count = left < WINDOW ? left : WINDOW;
    memset(turns + known, 1, count + LONGEST_PHRASE - known);
    for (size_t i = 0; i < count; i++) {
        uint8_t length = LONGEST_PHRASE;
#pragma GCC unroll 8
        for (uint8_t ahead = LONGEST_PHRASE - 1; ahead > 0; ahead--)
            length = turns[i + ahead] ? ahead : length;
        lengths[i] = length;
    }
}

static void spell(struct phrase_book *result, const uint32_t *words, size_t count)
{
    struct phrase_book book = *result;
    uint8_t lengths[WINDOW];
    for (size_t at = 0; at < count;) {
        size_t start = at, end = count - at < WINDOW ? count : at + WINDOW;
        measure_phrases(words + start, count - start, lengths);
        while (at < end) {
            size_t length = lengths[at - start];
            size_t number = phrase_number(&book, words, at, length);
            book.phrases[number].uses++;
            book.chosen[book.chosen_count++] = (uint32_t)number;
            at += length;
        }
    }
    *result = book;
}

/* Orders the phrases by falling use, so that the commonest get a symbol of their own.
 * A counting sort: beyond MOST_USES, the order no longer matters. */
static void rank_phrases(struct phrase_book *book, uint32_t *ranking)
{
    enum { MOST_USES = 511 };
    uint32_t next_rank[MOST_USES + 1] = {0};
    for (size_t i = 0; i < book->count; i++) {
        uint32_t *uses = &book->phrases[i].uses;
        *uses = *uses < MOST_USES ? *uses : MOST_USES;
        next_rank[*uses - 1]++;
    }
    for (size_t uses = MOST_USES; uses-- > 0;)
        next_rank[uses] += next_rank[uses + 1];
    for (size_t i = 0; i < book->count; i++) {
        book->phrases[i].rank = next_rank[book->phrases[i].uses]++;
        ranking[book->phrases[i].rank] = (uint32_t)i;
    }
}

/* g is stored less the depth, and h as f: in most searches those seldom change. */
static inline int64_t step_number(uint32_t word, enum column column)
{
    int64_t depth = signed_byte(word >> 24), g = signed_byte(word >> 16);
    switch (column) {
    case COLUMN_DEPTH:
        return depth;
    case COLUMN_G:
        return g - depth;
    case COLUMN_H:
        return g + signed_byte(word >> 8);
    case COLUMN_OUTCOME:
        return word & STEP_OUTCOME_MASK;
    default:
        return (word & 0xff) >> STEP_OUTCOME_BITS;
    }
}

static void put_phrases(struct bytes *out, struct series_space *space, uint64_t *numbers,
                        const struct phrase_book *book, const uint32_t *ranking,
                        const struct steps *steps)
{
    tsb_put_uint(out, book->count);
    for (size_t rank = 0; rank < book->count; rank++)
        numbers[rank] = book->phrases[ranking[rank]].length;
    tsb_put_integers(out, space, numbers, book->count);

    for (enum column column = 0; column <= COLUMN_ACTION; column++) {
        if (!has_column(steps->columns, column))
            continue;
        size_t count = 0;
        for (size_t rank = 0; rank < book->count; rank++) {
            struct phrase phrase = book->phrases[ranking[rank]];
            for (size_t i = 0; i < phrase.length; i++)
                numbers[count++] = (uint64_t)step_number(steps->words[phrase.first + i], column);
        }
        tsb_put_integers(out, space, numbers, count);
    }
}

static void put_spelling(struct bytes *out, struct series_space *space, uint64_t *restrict rare,
                         uint8_t *restrict symbols, struct phrase_book book)
{
    size_t rare_count = 0;
    for (size_t i = 0; i < book.chosen_count; i++) {
        uint32_t rank = book.phrases[book.chosen[i]].rank;
        symbols[i] = (uint8_t)(rank < RARE_PHRASE ? rank : RARE_PHRASE);
        rare[rare_count] = rank;
        rare_count += rank >= RARE_PHRASE;
    }
    tsb_put_plane(out, space, symbols, book.chosen_count);
    tsb_put_integers(out, space, rare, rare_count);
}

void tsb_put_steps(struct bytes *out, struct steps_encoder *encoder, struct series_space *space,
                   const struct steps *steps)
{
    struct phrase_book book;
    uint32_t *ranking = tsb_bytes_scratch(&encoder->ranking, steps->count, sizeof *ranking);
    uint8_t *symbols = tsb_bytes_scratch(&encoder->symbols, steps->count, 1);
    uint64_t *numbers = tsb_bytes_scratch(&encoder->numbers, steps->count, sizeof *numbers);
    if (!ranking || !symbols || !numbers || !open_book(&book, encoder, steps->count)) {
        out->failed = true;
        return;
    }
    spell(&book, steps->words, steps->count);
    rank_phrases(&book, ranking);

    for (size_t sum = 0; sum < SUM_COUNT; sum++)
        tsb_put_int(out, steps->origin[sum]);
    put_phrases(out, space, numbers, &book, ranking, steps);
    put_spelling(out, space, numbers, symbols, book);
}

void tsb_steps_encoder_free(struct steps_encoder *encoder)
{
    tsb_release(encoder->slots.bytes);
    tsb_release(encoder->keys.bytes);
    tsb_release(encoder->phrases.bytes);
    tsb_release(encoder->chosen.bytes);
    tsb_release(encoder->ranking.bytes);
    tsb_release(encoder->symbols.bytes);
    tsb_release(encoder->numbers.bytes);
}
