#include "cli/options.h"

#include "base/number.h"
#include "table/expression.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

bool option_flag(const struct option_spec *spec, const char *text)
{
    (void)text;
    *(bool *)spec->target = true;
    return true;
}

bool option_select(const struct option_spec *spec, const char *text)
{
    (void)text;
    *(int *)spec->target = spec->value;
    return true;
}

bool option_text(const struct option_spec *spec, const char *text)
{
    *(const char **)spec->target = text;
    return true;
}

static bool check_range(const struct option_spec *spec, const char *text, double value)
{
    if (value >= spec->least && (spec->most == 0 || value <= spec->most))
        return true;
    if (spec->most == 0)
        return fail("expected at least %.15g, not '%s'", spec->least, text);
    return fail("expected %.15g to %.15g, not '%s'", spec->least, spec->most, text);
}

/* A number, then perhaps k, M, G or T for a power of `base`, then perhaps B or iB. */
static bool parse_scaled(const char *text, double base, bool has_unit, double *value)
{
    static const char prefixes[] = "kmgt";
    char number[NUMBER_ROOM];
    size_t length = strspn(text, "0123456789.+eE");
    const char *rest = text + length + strspn(text + length, " ");
    snprintf(number, sizeof number, "%.*s", (int)length, text);
    if (length >= sizeof number || !parse_real(number, value))
        return false;
    const char *prefix = *rest ? strchr(prefixes, tolower((unsigned char)*rest)) : NULL;
    if (prefix) {
        *value *= pow(base, (double)(prefix - prefixes + 1));
        rest++;
    }
    bool is_unit = strcasecmp(rest, "B") == 0 || (prefix && strcasecmp(rest, "iB") == 0);
    return *value < 0x1p64 && (!*rest || (has_unit && is_unit));
}

static bool store_whole(const struct option_spec *spec, const char *text, uint64_t value)
{
    if (!check_range(spec, text, (double)value))
        return false;
    *(uint64_t *)spec->target = value;
    return true;
}

static bool parse_count(const char *text, uint64_t *count)
{
    double real;
    if (parse_unsigned(text, count))
        return true;
    /* 1.1k is whole, though its product in binary is not quite. */
    if (!parse_scaled(text, 1000, false, &real) || fabs(real - round(real)) > real * 0x1p-51)
        return false;
    *count = (uint64_t)round(real);
    return true;
}

bool option_names(const struct option_spec *spec, const char *text)
{
    const char *earlier = *(const char **)spec->target;
    return earlier && *earlier ? fail("given twice; join the lists with a comma")
                               : option_text(spec, text);
}

bool option_condition(const struct option_spec *spec, const char *text)
{
    if (*(const char **)spec->target)
        return fail("given twice; join the conditions with and");
    struct expression expression = {0};
    bool done = expression_parse(&expression, text);
    expression_free(&expression);
    return done && option_text(spec, text);
}

bool option_count(const struct option_spec *spec, const char *text)
{
    uint64_t count;
    if (!parse_count(text, &count))
        return fail("expected a whole number such as 12, 5k or 1e6, not '%s'", text);
    return store_whole(spec, text, count);
}

bool option_bytes(const struct option_spec *spec, const char *text)
{
    double bytes;
    if (!parse_scaled(text, 1024, true, &bytes))
        return fail("expected a size such as 512M or 4G, not '%s'", text);
    return store_whole(spec, text, (uint64_t)bytes);
}

bool option_real(const struct option_spec *spec, const char *text)
{
    double real;
    if (!parse_real(text, &real))
        return fail("expected a number such as 1.5, not '%s'", text);
    if (!check_range(spec, text, real))
        return false;
    *(double *)spec->target = real;
    return true;
}

bool option_choice(const struct option_spec *spec, const char *text)
{
    const char *word = spec->argument;
    for (int position = 0; *word; position++) {
        size_t length = strcspn(word, "|");
        if (strlen(text) == length && strncasecmp(word, text, length) == 0) {
            *(int *)spec->target = position;
            return true;
        }
        word += length + (word[length] == '|');
    }
    return fail("expected one of %s, not '%s'", spec->argument, text);
}
