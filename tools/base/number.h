/* Numbers to and from text, whatever the locale. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "base/error.h"

#include <stdint.h>

/* The room that any put_ function needs. Each returns the end of its text, and adds no NUL. */
enum { NUMBER_ROOM = 32 };

char *put_unsigned(char *out, uint64_t value);
char *put_integer(char *out, int64_t value);
/* Reads back as exactly `value`; whole numbers have no point. NaN is "NA", infinity "Inf". */
char *put_real(char *out, double value);

static inline bool is_digit(char character)
{
    return (unsigned)(character - '0') < 10;
}

/* The whole of `text` must be the number. These record no failure: callers know the place. */
MUST_CHECK bool parse_unsigned(const char *text, uint64_t *value);
MUST_CHECK bool parse_integer(const char *text, int64_t *value);
/* Decimal and finite only. */
MUST_CHECK bool parse_real(const char *text, double *value);
/* The same, where a comma may stand for the point. */
MUST_CHECK bool parse_real_either_mark(const char *text, double *value);

/* Whether the real that was read from `text` has lost some of the digits before the point, as
 * 9007199254740993.0 does. */
bool is_rounded(double real, const char *text);

/* Up to 15 digits and nothing else, which is most numbers in a log, and is exact as a real. */
static inline bool parse_short_whole(const char *text, uint64_t *value)
{
    uint64_t sum = 0;
    unsigned length = 0;
    for (unsigned digit; (digit = (unsigned)(text[length] - '0')) <= 9; length++)
        sum = sum * 10 + digit;
    *value = sum;
    return !text[length] && length > 0 && length <= 15;
}

/* Moves past up to 15 digits, which may have a point among them. Both sides of the division are
 * exact, so the value is parse_real's. */
static inline bool scan_short_real(const char **text, bool may_have_point, double *value)
{
    const char *at = *text;
    uint64_t sum = 0, scale = 1;
    for (unsigned digit; (digit = (unsigned)(*at - '0')) <= 9; at++)
        sum = sum * 10 + digit;
    if (at == *text)
        return false;
    if (*at == '.' && may_have_point)
        for (unsigned digit; (digit = (unsigned)(*++at - '0')) <= 9; scale *= 10)
            sum = sum * 10 + digit;
    *value = scale == 1 ? (double)(int64_t)sum : (double)(int64_t)sum / (double)(int64_t)scale;
    bool is_short = at - *text <= 15;
    *text = at;
    return is_short;
}

#endif
