#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_POWER_OF_FIVE = 27 };

/* 10^k is 5^k shifted, so these let 128-bit integers convert most reals exactly. */
/* clang-format off */
static const uint64_t powers_of_five[MAX_POWER_OF_FIVE + 1] = {
    1U, 5U, 25U, 125U, 625U, 3125U, 15625U, 78125U, 390625U, 1953125U, 9765625U, 48828125U,
    244140625U, 1220703125U, 6103515625U, 30517578125U, 152587890625U, 762939453125U,
    3814697265625U, 19073486328125U, 95367431640625U, 476837158203125U, 2384185791015625U,
    11920928955078125U, 59604644775390625U, 298023223876953125U, 1490116119384765625U,
    7450580596923828125U};
/* clang-format on */

/* ---- Numbers to text ---- */

static const char digit_pairs[] = "00010203040506070809101112131415161718192021222324"
                                  "25262728293031323334353637383940414243444546474849"
                                  "50515253545556575859606162636465666768697071727374"
                                  "75767778798081828384858687888990919293949596979899";

static int count_digits(uint64_t value)
{
    value |= 1;
    int guess = (64 - __builtin_clzll(value)) * 1233 >> 12; /* bits times log10(2) */
    return guess + (value >= powers_of_five[guess] << guess);
}

/* Exactly `count` digits, with zeros in front if need be. */
static char *put_digits(char *out, uint64_t value, int count)
{
    char *end = out + count, *at = end;
    for (; at - out >= 2; value /= 100) {
        at -= 2;
        memcpy(at, &digit_pairs[value % 100 * 2], 2);
    }
    if (at > out)
        *out = (char)('0' + value);
    return end;
}

char *put_unsigned(char *out, uint64_t value)
{
    if (value < 100) {
        /* Without a branch on the length, which depths and estimates make unpredictable. */
        bool single = value < 10;
        memcpy(out, &digit_pairs[value * 2 + single], 2);
        return out + 2 - single;
    }
    return put_digits(out, value, count_digits(value));
}

char *put_integer(char *out, int64_t value)
{
    if (value >= 0)
        return put_unsigned(out, (uint64_t)value);
    *out = '-';
    return put_unsigned(out + 1, -(uint64_t)value);
}

/* digits / 10^places */
struct decimal {
    uint64_t digits;
    int places;
};

static struct decimal without_trailing_zeros(struct decimal number)
{
    for (; number.digits % 10000 == 0; number.places -= 4)
        number.digits /= 10000;
    for (; number.digits % 10 == 0; number.places--)
        number.digits /= 10;
    return number;
}

/* The shortest decimal that reads back as significand / 2^shift. Scaled so that neighbouring
 * doubles are 1 to 10 apart, the numbers that round to this one include an integer, and at most
 * one multiple of ten. Working in quarters makes the ends of that range whole. */
static struct decimal shortest_decimal(uint64_t significand, int shift)
{
    int places = (shift * 1233 >> 12) + 1, scale = shift + 2 - places;
    __uint128_t quarter = powers_of_five[places], exact = quarter * (significand * 4);
    bool closer_below = significand == UINT64_C(1) << 52;
    uint64_t least = (uint64_t)((exact - quarter * (closer_below ? 1 : 2)) >> scale) + 1;
    uint64_t most = (uint64_t)((exact + quarter * 2) >> scale);
    if (most / 10 * 10 >= least)
        return without_trailing_zeros((struct decimal){most / 10, places - 1});
    __uint128_t half_to_even = ((__uint128_t)1 << (scale - 1)) - 1 + (exact >> scale & 1);
    uint64_t nearest = (uint64_t)((exact + half_to_even) >> scale);
    return (struct decimal){nearest < least ? least : nearest, places};
}

/* Splits the digits after the first `whole` of them. */
static char *put_with_point(char *out, uint64_t digits, int count, int whole)
{
    char *end = put_digits(out + 1, digits, count);
    for (int i = 0; i < whole; i++)
        out[i] = out[i + 1];
    out[whole] = '.';
    return end - (whole == count);
}

/* Laid out as %g would. */
static char *put_fraction(char *out, struct decimal number)
{
    int count = count_digits(number.digits), whole = count - number.places;
    if (whole > 0)
        return put_with_point(out, number.digits, count, whole);
    if (whole > -4)
        return put_digits(stpcpy(out, "0."), number.digits, number.places);
    out = put_with_point(out, number.digits, count, 1);
    return put_digits(stpcpy(out, "e-"), (uint64_t)(1 - whole), 2);
}

static char *put_extreme(char *out, double magnitude)
{
    if (isinf(magnitude))
        return stpcpy(out, "Inf");
    for (int precision = 15;; precision++) {
        int length = snprintf(out, NUMBER_ROOM - 1, "%.*g", precision, magnitude);
        if (precision == 17 || strtod(out, NULL) == magnitude)
            return out + length;
    }
}

char *put_real(char *out, double value)
{
    double magnitude = fabs(value);
    if (magnitude < 0x1p63 && value == (double)(int64_t)value)
        return put_integer(out, (int64_t)value);
    if (isnan(value))
        return stpcpy(out, "NA");
    if (value < 0)
        *out++ = '-';
    if (magnitude < 0x1p-37 || magnitude >= 0x1p63)
        return put_extreme(out, magnitude);
    uint64_t bits, hidden_bit = UINT64_C(1) << 52;
    memcpy(&bits, &magnitude, sizeof bits);
    uint64_t significand = (bits & (hidden_bit - 1)) | hidden_bit;
    return put_fraction(out, shortest_decimal(significand, 1075 - (int)(bits >> 52)));
}

/* ---- Text to numbers ---- */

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
    /* Divides to 62 or 63 bits, and sets the last bit if there is a remainder. That rounds to the
     * same double as the exact quotient would. */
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

bool is_rounded(double real, const char *text)
{
    if (fabs(real) < 0x1p53)
        return false;
    const char *digits = text + strspn(text, "+-0");
    char exact[DBL_MAX_10_EXP + 2];
    snprintf(exact, sizeof exact, "%.0f", fabs(real));
    return !strpbrk(digits, "eE") && strncmp(exact, digits, strspn(digits, "0123456789")) != 0;
}
