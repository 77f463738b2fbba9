/* The numbers of a trace's rows, written by copying digits that were worked out once.
 * Each function may write NUMBER_ROOM bytes, and returns where the number ends. */
#ifndef EXPORT_DIGITS_H
#define EXPORT_DIGITS_H

#include "base/number.h"
#include "export/text_cell.h"

enum { GROUP_DIGITS = 3, GROUP = 1000, REMEMBERED_REALS = 1 << 12 };

struct digits {
    struct {
        char text[GROUP_DIGITS];
        uint8_t length;
    } plain[GROUP], padded[GROUP];
    /* Costs recur, and finding a real's shortest digits takes far longer than the row. */
    struct remembered_real {
        uint64_t bits;
        char text[NUMBER_ROOM];
        uint8_t length;
    } reals[REMEMBERED_REALS];
};

/* The leading digits of a column that changes slowly. Start from {0}. */
struct odometer {
    uint64_t groups;
    char text[NUMBER_ROOM];
    size_t length;
};

static inline void digits_init(struct digits *digits)
{
    char text[NUMBER_ROOM] = "";
    for (unsigned n = 0; n < GROUP; n++) {
        digits->plain[n].length = (uint8_t)(put_unsigned(text, n) - text);
        memcpy(digits->plain[n].text, text, GROUP_DIGITS);
        put_unsigned(text, GROUP + n);
        memcpy(digits->padded[n].text, text + 1, GROUP_DIGITS);
    }
}

static inline char *put_small(char *out, const struct digits *digits, uint64_t value)
{
    if (value >= GROUP)
        return put_unsigned(out, value);
    memcpy(out, &digits->plain[value], sizeof digits->plain[value]);
    return out + digits->plain[value].length;
}

static inline char *put_count(char *out, const struct digits *digits, struct odometer *odometer,
                              uint64_t value)
{
    uint64_t groups = value / GROUP;
    if (groups == 0)
        return put_small(out, digits, value);
    if (groups != odometer->groups) {
        odometer->groups = groups;
        odometer->length = (size_t)(put_unsigned(odometer->text, groups) - odometer->text);
    }
    memcpy(out, odometer->text, NUMBER_ROOM);
    out += odometer->length;
    memcpy(out, &digits->padded[value % GROUP], sizeof digits->padded[0]);
    return out + GROUP_DIGITS;
}

static inline char *put_cost(char *out, struct digits *digits, double value, bool json)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    /* An odd multiplier carries every bit of the real up into the bits that are kept. */
    uint64_t hash = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15U;
    struct remembered_real *real = &digits->reals[hash / (UINT64_MAX / REMEMBERED_REALS + 1)];
    if (real->bits != bits || real->length == 0) {
        char *end = put_real_cell(out, value, json);
        real->bits = bits;
        real->length = (uint8_t)(end - out);
        memcpy(real->text, out, real->length);
        return end;
    }
    memcpy(out, real->text, NUMBER_ROOM);
    return out + real->length;
}

#endif
