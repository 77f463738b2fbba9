#include "domains/tiles/line.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

#define SEPARATORS " \t\r,;\"'[](){}/|"
#define ROW_ENDS ";])}/|"
#define BLANKS "_*xX"
#define DIGITS "0123456789"

enum { MAX_WORD = 40 };

struct word {
    const char *text;
    size_t length;
    bool ends_row;
};

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

static size_t count_among(struct word word, const char *set)
{
    size_t count = 0;
    for (size_t i = 0; i < word.length; i++)
        count += is_one_of(word.text[i], set);
    return count;
}

/* A no-break space, as in text copied from a page, separates too. */
static size_t separator_length(const char *at, const char *end)
{
    if (end - at >= 2 && memcmp(at, "\xc2\xa0", 2) == 0)
        return 2;
    return is_one_of(*at, SEPARATORS);
}

bool is_comment(const char *text)
{
    if (*text != '#' || starts_with(text, "#N/A"))
        return false;
    size_t length = strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return length == 0 || !is_one_of(text[1 + length], "!?");
}

static bool next_word(const char **text, const char *end, struct word *word)
{
    const char *at = *text;
    while (at < end && separator_length(at, end))
        at += separator_length(at, end);
    *word = (struct word){.text = at};
    while (at < end && !is_comment(at) && !separator_length(at, end))
        at++;
    word->length = (size_t)(at - word->text);
    for (; at < end && separator_length(at, end); at += separator_length(at, end))
        word->ends_row |= is_one_of(*at, ROW_ENDS);
    *text = at;
    return word->length > 0;
}

bool is_title_line(const char *text, size_t length)
{
    const char *end = text + length;
    size_t words = 0, numbers = 0;
    for (struct word word; next_word(&text, end, &word);) {
        size_t digits = count_among(word, DIGITS);
        bool is_date = count_among(word, "-:.") >= 2;
        if (digits >= 6 && !is_date)
            return false;
        if (count_among(word, DIGITS BLANKS ".+-eE") == word.length && !is_date)
            numbers++;
        else
            words++;
    }
    return words > 0 && words >= numbers;
}

/* Spreadsheets and numerical programs may write 7 as 7.0 or 7e+00. */
static bool add_value(struct tile_line *line, struct word word)
{
    char text[MAX_WORD + 1] = "";
    memcpy(text, word.text, word.length < MAX_WORD ? word.length : MAX_WORD);
    double value = 0;
    if (count_among(word, BLANKS) != word.length &&
        (word.length > MAX_WORD || !parse_real(text, &value) || value < 0 || value > 0x1p53 ||
         value != floor(value)))
        return fail("'%s' is not a tile; tiles are whole numbers, and the blank is 0 or _", text);
    line->values[line->count++] = (uint64_t)value;
    return true;
}

/* Whether each word is a row, or the whole board, written one character a tile. */
static bool are_runs(const struct word *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (words[i].length != words[0].length ||
            count_among(words[i], DIGITS BLANKS) != words[i].length)
            return false;
    /* "10 11" is two tiles, but "12/30" is two rows. */
    return count > 0 && (count == 1 || words[0].length > 2 ||
                         (words[0].length == 2 && words[0].ends_row && words[0].text[2] == '/'));
}

static bool add_runs(struct tile_line *line, const struct word *words, size_t count)
{
    if (count * words[0].length > MAX_DIGIT_CELLS)
        return fail("more than %d digits without spaces; on a larger board, separate the tiles",
                    MAX_DIGIT_CELLS);
    line->width = count > 1 ? (unsigned)words[0].length : 0;
    for (size_t i = 0; i < count; i++)
        for (size_t at = 0; at < words[i].length; at++)
            if (!add_value(line, (struct word){.text = words[i].text + at, .length = 1}))
                return false;
    return true;
}

static bool add_numbers(struct tile_line *line, const struct word *words, size_t count)
{
    size_t width = 1;
    while (width < count && !words[width - 1].ends_row)
        width++;
    /* A width of 1 means that the mark merely separates tiles, as semicolons may. */
    line->width = width > 1 && width < count ? (unsigned)width : 0;
    for (size_t i = 0; i < count; i++) {
        if (line->width && (words[i].ends_row || i + 1 == count) != ((i + 1) % width == 0))
            return fail("the rows differ in length");
        if (!add_value(line, words[i]))
            return false;
    }
    return true;
}

/* Takes the first word as the board's number if it is marked so, as in "12:", or stands
 * before runs. Otherwise only the count of tiles can tell. */
static bool take_instance(struct tile_line *line, const struct word *words, size_t count)
{
    if (count < 2)
        return false;
    struct word number = words[0];
    bool marked = is_one_of(number.text[number.length - 1], ".:");
    number.length -= marked;
    if (!marked && (words[1].length < 3 || are_runs(words, count) ||
                    !are_runs(words + 1, count - 1) || (count == 2 && words[1].length < 4)))
        return false;
    if (!number.length || number.length >= INSTANCE_ROOM ||
        count_among(number, DIGITS) != number.length)
        return false;
    memcpy(line->instance, number.text, number.length);
    return true;
}

bool split_tile_line(const char *text, size_t length, struct tile_line *line)
{
    const char *end = text + length;
    struct word words[LINE_ROOM];
    size_t count = 0;
    for (struct word word; next_word(&text, end, &word);) {
        if (count == LINE_ROOM)
            return fail("more than %d tiles; the largest board is 5x5", MAX_CELLS);
        words[count++] = word;
    }
    *line = (struct tile_line){0};
    size_t first = take_instance(line, words, count);
    if (are_runs(words + first, count - first))
        return add_runs(line, words + first, count - first);
    return add_numbers(line, words + first, count - first);
}
