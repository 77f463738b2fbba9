#include "plot/look_options.h"

#include "base/number.h"
#include "base/text.h"
#include "plot/axis.h"
#include "plot/settings.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { LEAST_FONT_SIZE = 4, MOST_FONT_SIZE = 48 };

/* An end may be written as the ticks are, such as 20k. */
static bool parse_end(const char *text, size_t length, double *end, bool *is_given)
{
    static const char THOUSANDS[] = "kMGT";
    char number[NUMBER_ROOM];
    if (!(*is_given = length > 0))
        return true;
    const char *suffix = strchr(THOUSANDS, text[length - 1]);
    snprintf(number, sizeof number, "%.*s", (int)length - (suffix != NULL), text);
    if (length >= sizeof number || !parse_real(number, end))
        return false;
    *end *= suffix ? pow(1000, (double)(suffix - THOUSANDS + 1)) : 1;
    return axis_admits(&(struct axis){0}, *end);
}

bool option_axis_range(const struct option_spec *spec, const char *text)
{
    struct axis_settings *axis = spec->target;
    const char *colon = strchr(text, ':');
    if (!colon || !parse_end(text, (size_t)(colon - text), &axis->low, &axis->has_low) ||
        !parse_end(colon + 1, strlen(colon + 1), &axis->high, &axis->has_high) ||
        !(axis->has_low || axis->has_high))
        return fail("expected a range such as 0:50, 10: or :1e6, not \"%s\"", text);
    return !axis->has_low || !axis->has_high || is_a_range(axis->low, axis->high) ||
           fail("the first number must be below the second, unlike in \"%s\"", text);
}

/* gnuplot copies the name into an SVG file as it is, so it cannot be passed as data. */
static bool is_font_name(const char *name)
{
    for (const char *at = name; *at; at++)
        if (isascii(*at) && !isalnum(*at) && !strchr(" -_.+", *at))
            return false;
    return is_printable(name);
}

bool option_font(const struct option_spec *spec, const char *text)
{
    struct font *font = spec->target;
    size_t length = strcspn(text, ",");
    if (parse_real(text, &font->size))
        length = 0;
    else if (!*text || (text[length] &&
                        !parse_real(text + length + 1 + (text[length + 1] == ' '), &font->size)))
        return fail("expected a name, a size or both, as in Times,8, not \"%s\"", text);
    if (font->size < LEAST_FONT_SIZE || font->size > MOST_FONT_SIZE)
        return fail("the size must be from %d to %d points", LEAST_FONT_SIZE, MOST_FONT_SIZE);
    if (length)
        snprintf(font->name, sizeof font->name, "%.*s", (int)length, text);
    return (length < sizeof font->name && is_font_name(font->name)) ||
           fail("a font's name has up to %zu letters, digits, spaces and the marks - _ . +, "
                "unlike \"%s\"",
                sizeof font->name - 1, text);
}
