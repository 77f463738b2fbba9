#include "codec/state_changes.h"

enum {
    FIRST_NUMBER = 128, /* the symbol for 0 */
    WORD = 8,           /* a row's width is a multiple, so that it has whole bytes of a bitmap */
    MOST_WORDS = 32,
    MOST_SYMBOLS = 1 << 21, /* in all the rows */
    LONGEST_SPELLING = 3,
    PART = 4096,           /* of the text, that is worked on at once */
    MARGIN = VECTOR_SLACK, /* of zeros around the text */
};

/* 1 or 0, to be combined without branches. */
static inline int is_digit(uint8_t byte)
{
    return (uint8_t)(byte - '0') <= 9;
}

/* Sets `to`, which may be `own`, to `own` plus or minus `other`, byte by byte. */
static inline void add_rows(uint8_t *to, const uint8_t *own, const uint8_t *other, int sign,
                            size_t width)
{
    typedef uint8_t word __attribute__((vector_size(WORD)));
    for (size_t i = 0; i < width; i += WORD) {
        word a, b;
        memcpy(&a, own + i, WORD);
        memcpy(&b, other + i, WORD);
        a = sign > 0 ? a + b : a - b;
        memcpy(to + i, &a, WORD);
    }
}

/* ---- Encoding ---- */

/* The first byte that follows a digit within a state. 0 if there is none, or if some byte is not
 * ASCII and so would be mistaken for a number's symbol. */
VECTORISED static uint8_t find_separator(const uint8_t *text, size_t size)
{
    uint8_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits |= text[i];
    for (size_t i = 1; bits < FIRST_NUMBER && i < size && i < 4096; i++)
        if (is_digit(text[i - 1]) && !is_digit(text[i]) && text[i])
            return text[i];
    return 0;
}

/* Whether a symbol for a number can end with this byte. */
static inline int ends_number(const uint8_t *at, uint8_t separator)
{
    return is_digit(at[0]) & ((at[1] == 0) | ((at[1] == separator) & (at[2] != 0)));
}

/* Gives each byte its symbol, and says which are kept: a number's is that of its last digit. */
VECTORISED static void find_numbers(const uint8_t *text, size_t size, uint8_t separator,
                                    uint8_t *restrict symbols, uint8_t *restrict kept)
{
    for (size_t i = 0; i < size; i++) {
        const uint8_t *at = text + i;
        uint8_t tens = (uint8_t)(at[-1] - '1') < 9 ? (uint8_t)(at[-1] - '0') : 0;
        uint8_t number = (uint8_t)(FIRST_NUMBER - '0' + 10 * tens + *at);
        symbols[i] = ends_number(at, separator) ? number : *at;
        kept[i] = !((((uint8_t)(*at - '1') < 9) & ends_number(at + 1, separator)) |
                    ((*at == separator) & is_digit(at[-1]) & (at[1] != 0)));
    }
}

/* `symbols` has room for the text, and slack. Returns how many there are. */
static size_t spell_in_symbols(enum vectors vectors, const uint8_t *text, size_t size,
                               uint8_t separator, uint8_t *symbols)
{
    uint8_t all[PART + VECTOR_SLACK] = {0}, kept[PART + VECTOR_SLACK] = {0};
    uint8_t bitmap[PART / 8 + VECTOR_SLACK] = {0};
    size_t count = 0;
    for (size_t at = 0; at < size; at += PART) {
        const size_t part = size - at < PART ? size - at : PART;
        find_numbers(text + at, part, separator, all, kept);
        tsb_mark_at_least(vectors, kept, part, 1, bitmap);
        tsb_pick_bytes(vectors, bitmap, 1, all, part, symbols + count);
        count += tsb_count_marks(bitmap, part);
    }
    return count;
}

/* Notes where each state's symbols begin, and where the last state's end. Returns the length of
 * the longest. */
static size_t find_starts(enum vectors vectors, const uint8_t *symbols, size_t size,
                          uint32_t *starts)
{
    uint8_t bitmap[PART / 8 + VECTOR_SLACK];
    uint32_t start = *starts++ = 0, longest = 0;
    for (size_t at = 0; at < size; at += PART) {
        const size_t part = size - at < PART ? size - at : PART;
        tsb_mark_at_least(vectors, symbols + at, part, 1, bitmap);
        FOR_EACH_BIT (end, 0, bitmap, part) {
            longest = at + end - start > longest ? (uint32_t)(at + end - start) : longest;
            *starts++ = start = (uint32_t)(at + end + 1);
        }
    }
    return longest;
}

static void lay_out_rows(const uint8_t *symbols, const uint32_t *starts, size_t count, size_t width,
                         uint8_t *restrict rows)
{
    static const uint8_t masks[2 * WORD] = {255, 255, 255, 255, 255, 255, 255, 255};
    for (size_t i = 0; i < count; i++) {
        const uint8_t *next = symbols + starts[i];
        for (size_t at = 0, left = starts[i + 1] - starts[i] - 1; at < width; at += WORD) {
            const size_t taken = left < WORD ? left : WORD;
            uint64_t word, mask;
            memcpy(&word, next, WORD);
            memcpy(&mask, masks + WORD - taken, WORD);
            word &= mask;
            memcpy(rows + i * width + at, &word, WORD);
            next += taken;
            left -= taken;
        }
    }
}

/* Overwrites the rows. `room` is for a bitmap of their symbols and then a copy, each with slack. */
static void put_changes(struct bytes *out, struct codec *codec, uint8_t *rows,
                        const uint16_t *relatives, size_t count, size_t width, uint8_t *room)
{
    const size_t size = count * width, words = width / WORD;
    for (size_t i = count - 1; i > 0; i--)
        add_rows(rows + i * width, rows + i * width, rows + relatives[i] * width, -1, width);
    uint8_t *bitmap = room, *bytes = bitmap + size / 8 + VECTOR_SLACK;
    tsb_mark_at_least(codec_vectors(codec), rows, size, 1, bitmap);
    for (size_t word = 0; word < words; word++) {
        for (size_t i = 0; i < count; i++)
            bytes[i] = bitmap[i * words + word];
        tsb_put_coded(out, codec, bytes, count);
    }
    tsb_pick_bytes(codec_vectors(codec), bitmap, 1, rows, size, bytes);
    tsb_put_coded(out, codec, bytes, tsb_count_marks(bitmap, size));
}

/* Deflate does better where parts of a state move, as in a list that grows in the middle. */
static bool beats_deflate(struct bytes *out, struct series_space *space, const uint8_t *text,
                          size_t size, size_t taken)
{
    enum { SURE_RATIO = 8, SAMPLE = 16 << 10 };
    if (taken * SURE_RATIO <= size)
        return true;
    const size_t part = size < SAMPLE ? size : SAMPLE;
    space->runs.size = 0;
    tsb_put_packed(&space->runs, &space->codec, text + (size - part) / 2, part);
    out->failed |= space->runs.failed;
    return taken * part <= space->runs.size * size;
}

static bool lacks_memory(struct bytes *out)
{
    out->failed = true;
    return false;
}

bool tsb_put_state_changes(struct bytes *out, struct series_space *space, const char *const *states,
                           const uint16_t *relatives, size_t count, size_t most_bytes)
{
    uint8_t *text = tsb_bytes_scratch(&space->plane, most_bytes + count + 2 * (size_t)MARGIN, 1);
    uint32_t *starts = tsb_bytes_scratch(&space->slots, count + 1, sizeof *starts);
    if (!text || !starts)
        return lacks_memory(out);
    text = (uint8_t *)memset(text, 0, MARGIN) + MARGIN;
    const size_t size = tsb_join_texts((char *)text, states, count);
    memset(text + size, 0, MARGIN);

    const uint8_t separator = find_separator(text, size);
    uint8_t *symbols = separator ? tsb_bytes_scratch(&space->numbers, size + MARGIN, 1) : text;
    if (!symbols)
        return lacks_memory(out);
    size_t used =
        separator ? spell_in_symbols(codec_vectors(&space->codec), text, size, separator, symbols)
                  : size;
    const size_t words =
        (find_starts(codec_vectors(&space->codec), symbols, used, starts) + WORD - 1) / WORD;
    const size_t width = words * WORD, area = count * width;
    if (!words || words > MOST_WORDS || area > MOST_SYMBOLS || area > 4 * used + count * WORD)
        return false;
    uint8_t *rows = tsb_bytes_scratch(&space->steps, area + VECTOR_SLACK, 1);
    if (!rows)
        return lacks_memory(out);
    lay_out_rows(symbols, starts, count, width, rows);
    uint8_t *room = tsb_bytes_scratch(&space->numbers, area + area / 8 + 2 * (size_t)MARGIN, 1);
    if (!room)
        return lacks_memory(out);
    const size_t before = out->size;
    tsb_put_uint(out, separator);
    tsb_put_uint(out, words);
    put_changes(out, &space->codec, rows, relatives, count, width, room);
    return beats_deflate(out, space, text, size, out->size - before);
}

/* ---- Decoding ---- */

/* The rows, or NULL. */
static const uint8_t *get_rows(struct cursor *cursor, struct series_space *space,
                               const uint16_t *relatives, size_t count, size_t words)
{
    const size_t width = words * WORD, size = count * width;
    struct bytes *bytes = &space->plane;
    uint8_t *bitmap = tsb_get_scratch(cursor, &space->slots, size / 8 + VECTOR_SLACK, 1);
    for (size_t word = 0; word < words; word++) {
        if (!tsb_get_exactly(cursor, &space->codec, count, bytes))
            return NULL;
        const uint8_t *restrict marks = bytes->bytes;
        for (size_t i = 0; i < count; i++)
            bitmap[i * words + word] = marks[i];
    }
    const size_t changes = tsb_count_marks(bitmap, size);
    uint8_t *rows = tsb_get_scratch(cursor, &space->steps, size + VECTOR_SLACK, 1);
    uint8_t *zeros = tsb_get_scratch(cursor, &space->numbers, size + VECTOR_SLACK, 1);
    if (!tsb_get_exactly(cursor, &space->codec, changes, bytes))
        return NULL;
    memset(zeros, 0, size - changes);
    tsb_merge_bytes(codec_vectors(&space->codec), bitmap, zeros, bytes->bytes, size, rows);
    for (size_t i = 1; i < count; i++)
        add_rows(rows + i * width, rows + i * width, rows + relatives[i] * width, 1, width);
    return rows;
}

/* A symbol's bytes, then how many they are. A 0 has none. */
struct spelling {
    char bytes[LONGEST_SPELLING];
    uint8_t length;
};

static void list_spellings(struct spelling spellings[256], char separator)
{
    for (int symbol = 0; symbol < 256; symbol++) {
        const int number = symbol - FIRST_NUMBER;
        const char tens = (char)('0' + number / 10), units = (char)('0' + number % 10);
        spellings[symbol] = !separator || number < 0 || number > 99
                                ? (struct spelling){{(char)symbol}, symbol != 0}
                            : number < 10 ? (struct spelling){{units, separator}, 2}
                                          : (struct spelling){{tens, units, separator}, 3};
    }
}

bool tsb_get_state_changes(struct cursor *cursor, struct series_space *space, const char **states,
                           const uint16_t *relatives, size_t count, struct bytes *memory)
{
    struct spelling spellings[256];
    list_spellings(spellings, (char)tsb_get_at_most(cursor, FIRST_NUMBER - 1));
    const size_t words = (size_t)tsb_get_at_most(cursor, MOST_WORDS), width = words * WORD;
    if (!cursor_require(cursor, words && count * width <= MOST_SYMBOLS))
        return false;
    const uint8_t *row = get_rows(cursor, space, relatives, count, words);
    char *next = tsb_get_scratch(cursor, memory, count + 1, LONGEST_SPELLING * width + 1);
    for (size_t i = 0; next && i < count; i++, row += width) {
        states[i] = next;
        for (size_t at = 0; at < width; at += WORD) {
#pragma GCC unroll 8
            for (size_t j = 0; j < WORD; j++) {
                const struct spelling spelling = spellings[row[at + j]];
                memcpy(next, &spelling, sizeof spelling);
                next += spelling.length;
            }
        }
        /* No separator follows a number that ends the state. */
        size_t length = width;
        while (length > 1 && !row[length - 1])
            length--;
        next -= spellings[row[length - 1]].length > 1;
        *next++ = '\0';
    }
    return next;
}
