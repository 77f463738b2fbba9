#include "table/decimal.h"

#include "base/number.h"

#include <inttypes.h>
#include <string.h>

static bool could_group_thousands(const char *text, const char *comma)
{
    text += *text == '-' || *text == '+';
    return *text != '0' && comma > text && comma - text <= 3 && strlen(comma + 1) == 3 &&
           strspn(comma + 1, "0123456789") == 3;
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
