#include "table/decimal.h"

#include "base/number.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

#define DIGITS "0123456789"

static bool could_group_thousands(const char *text, const char *comma)
{
    text += *text == '-' || *text == '+';
    return *text != '0' && comma > text && comma - text <= 3 && strlen(comma + 1) == 3 &&
           strspn(comma + 1, DIGITS) == 3;
}

bool decimal_parse(struct decimal_marks *marks, uint64_t line, const char *text, double *value)
{
    if (parse_real(text, value)) {
        if (!marks->point && strchr(text, '.'))
            marks->point = line;
        return true;
    }
    const char *comma = strchr(text, ',');
    if (!comma || !parse_real_either_mark(text, value))
        return false;
    uint64_t *first =
        could_group_thousands(text, comma) ? &marks->comma_or_thousands : &marks->comma;
    if (!*first)
        *first = line;
    return true;
}

/* Copies a number whose digits are in threes, less the marks between them. Returns the mark,
 * or NULL if it is no such number. */
static const char *ungroup(const char *text, char plain[NUMBER_ROOM * 2])
{
    /* The last three are a no-break space, its narrow form, and a curly apostrophe. */
    static const char *const marks[] = {",", ".", " ", "'", "\u00a0", "\u202f", "\u2019", NULL};
    size_t sign = *text == '-' || *text == '+', digits = strspn(text + sign, DIGITS);
    if (digits < 1 || digits > 3 || text[sign] == '0' || strlen(text) >= NUMBER_ROOM * 2)
        return NULL;
    const char *const *mark = marks, *at = text + sign + digits;
    while (*mark && !starts_with(at, *mark))
        mark++;
    if (!*mark)
        return NULL;
    char *out = mempcpy(plain, text, sign + digits);
    for (; starts_with(at, *mark); at += 3) {
        at += strlen(*mark);
        if (strspn(at, DIGITS) != 3)
            return NULL;
        out = mempcpy(out, at, 3);
    }
    memcpy(out, at, strlen(at) + 1);
    return !*at || ((*at == '.' || *at == ',') && !at[1 + strspn(at + 1, DIGITS)]) ? *mark : NULL;
}

void decimal_learn(struct decimal_marks *marks, const char *text)
{
    char plain[NUMBER_ROOM * 2];
    double value;
    const char *mark = marks->thousands ? NULL : ungroup(text, plain);
    if (mark && (*mark == '.' || *mark == ',') && !parse_real_either_mark(text, &value))
        marks->thousands = *mark;
}

bool decimal_parse_grouped(struct decimal_marks *marks, uint64_t line, const char *text,
                           double *value)
{
    char plain[NUMBER_ROOM * 2];
    if (!marks->thousands && decimal_parse(marks, line, text, value))
        return true;
    decimal_learn(marks, text);
    const char *mark = ungroup(text, plain);
    bool is_either = mark && (*mark == '.' || *mark == ',');
    if (!mark || (is_either && *mark != marks->thousands))
        return decimal_parse(marks, line, text, value);
    /* One mark for thousands shows that the other is decimal. */
    uint64_t *decimal = *mark == ',' ? &marks->point : &marks->comma;
    if (is_either && !*decimal)
        *decimal = line;
    return decimal_parse(marks, line, plain, value);
}

void point_watch_add(struct point_watch *watch, uint64_t line, const char *text)
{
    if (watch->cleared)
        return;
    const char *point = strchr(text, '.');
    size_t digits = strspn(text, DIGITS);
    if (!point) {
        watch->cleared = digits > 3;
        watch->bare |= digits > 0 && !text[digits] && *text != '0';
    } else if (could_group_thousands(text, point)) {
        /* Eighths are what averages come to, and what no rounding shortens. */
        if (!watch->line &&
            !is_among(point, (const char *[]){".125", ".375", ".625", ".875", NULL}))
            watch->line = line;
        watch->padded |= point[3] == '0';
    } else {
        watch->cleared = true;
    }
}

bool point_watch_check(const struct point_watch *watch, const struct decimal_marks *marks,
                       const struct source *source, bool holds_counts)
{
    return !watch->line || watch->cleared || marks->thousands ||
           !(holds_counts || (watch->padded && watch->bare)) ||
           fail("%s:%" PRIu64 ": a number's point could be decimal or could mark thousands; write "
                "1.600 as 1600 or as 1.6000",
                source_name(source), watch->line);
}

bool decimal_check(const struct decimal_marks *marks, const struct source *source, char separator)
{
    if (decimal_marks_clash(marks))
        return source_fail(source,
                           "numbers have a point on line %" PRIu64 " and a comma on line %" PRIu64
                           "; use one decimal mark, and no thousands separator",
                           marks->point, marks->comma ? marks->comma : marks->comma_or_thousands);
    /* Semicolons are what spreadsheets use where the comma is decimal. */
    if (marks->comma_or_thousands && !marks->comma && separator != ';')
        return fail("%s:%" PRIu64 ": a number's comma could be decimal or could mark thousands; "
                    "write 1,234 as 1.234 or as 1234",
                    source_name(source), marks->comma_or_thousands);
    return true;
}
