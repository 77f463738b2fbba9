#include "base/number.h"

#include "base/powers.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { SAFE_DIGITS = 19 }; /* so many cannot overflow 64 bits */
enum { LONGEST_WITH_COMMA = 400 };

static const char *past_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

/* Appends the digits at `text` to *value, which may wrap. Returns their end. */
static const char *add_digits(const char *text, uint64_t *value)
{
    uint64_t sum = *value;
    for (; is_digit(*text); text++)
        sum = sum * 10 + (uint64_t)(*text - '0');
    *value = sum;
    return text;
}

static bool parse_digits(const char *text, uint64_t *value)
{
    uint64_t sum = 0;
    const char *at = text;
    for (; is_digit(*at); at++)
        if (__builtin_mul_overflow(sum, 10U, &sum) ||
            __builtin_add_overflow(sum, (unsigned)(*at - '0'), &sum))
            return false;
    if (at == text || *at)
        return false;
    *value = sum;
    return true;
}

bool parse_unsigned(const char *text, uint64_t *value)
{
    return parse_digits(text + (*text == '+'), value);
}

bool parse_integer(const char *text, int64_t *value)
{
    uint64_t magnitude;
    bool negative = *text == '-';
    if (!parse_digits(past_sign(text), &magnitude) || magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? -magnitude : magnitude);
    return true;
}

/* digits / 10^places, correctly rounded, for up to SAFE_DIGITS places. */
static double divide_exactly(uint64_t digits, int places)
{
    uint64_t divisor = powers_of_five[places];
    if (digits >> 53 == 0)
        return (double)digits / (double)(divisor << places);
    /* A quotient of 62 or 63 bits, whose last says if anything remained, rounds as the true one. */
    int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(divisor);
    __uint128_t dividend = (__uint128_t)digits << shift;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    quotient |= (__uint128_t)quotient * divisor != dividend;
    uint64_t scale_bits = (uint64_t)(1023 - shift - places) << 52;
    double scale;
    memcpy(&scale, &scale_bits, sizeof scale);
    return (double)(int64_t)quotient * scale;
}

static bool parse_with_library(const char *text, double *value)
{
    char *end;
    double parsed = strtod(text, &end);
    if (*end || !isfinite(parsed))
        return false;
    *value = parsed;
    return true;
}

bool parse_real(const char *text, double *value)
{
    uint64_t digits = 0;
    const char *start = past_sign(text), *end = add_digits(start, &digits);
    ptrdiff_t count = end - start, places = 0;
    if (*end == '.') {
        const char *fraction = end + 1;
        end = add_digits(fraction, &digits);
        places = end - fraction;
    }
    if (count + places == 0 || (*end && *end != 'e' && *end != 'E'))
        return false;
    if (*end || count + places > SAFE_DIGITS + (*start == '0'))
        return parse_with_library(text, value);
    double magnitude = places ? divide_exactly(digits, (int)places) : (double)digits;
    *value = *text == '-' ? -magnitude : magnitude;
    return true;
}

bool parse_real_either_mark(const char *text, double *value)
{
    const char *comma = strchr(text, ',');
    if (!comma)
        return parse_real(text, value);
    char pointed[LONGEST_WITH_COMMA];
    size_t size = strlen(text) + 1;
    if (size > sizeof pointed)
        return false;
    memcpy(pointed, text, size);
    pointed[comma - text] = '.';
    return parse_real(pointed, value);
}
