#include "base/number.h"

#include "base/powers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
