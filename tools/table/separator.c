#include "table/separator.h"

#include "base/number.h"

#include <ctype.h>
#include <stdbool.h>

/* What stands outside quotes and brackets: on one line as 0 or 1, or as a count of lines. */
struct marks {
    size_t lines, tabs, semicolons, commas, spaces;
    size_t plain_commas; /* those that cannot be decimal */
};

static const char *read_line(const char *at, const char *end, struct marks *line)
{
    bool quoted = false;
    size_t brackets = 0;
    for (const char *start = at; at < end && *at != '\n' && *at != '\r'; at++) {
        bool inside = at > start && at + 1 < end;
        quoted ^= *at == '"';
        brackets += !quoted && (*at == '(' || *at == '[' || *at == '{');
        brackets -= !quoted && brackets && (*at == ')' || *at == ']' || *at == '}');
        if (quoted || (brackets && *at != '\t') || *start == '#' || *start == '%')
            continue;
        line->lines |= !isspace((unsigned char)*at);
        line->tabs |= *at == '\t' && inside && !isspace((unsigned char)at[1]);
        line->spaces |= *at == ' ' && inside && !isspace((unsigned char)at[1]);
        line->semicolons |= *at == ';';
        line->commas |= *at == ',';
        line->plain_commas |= *at == ',' && !(inside && is_digit(at[-1]) && is_digit(at[1]));
    }
    return at < end ? at + 1 : end;
}

/* A separator is on most lines. Of those that are, the least likely within a cell wins. */
char likely_separator(const char *sample, size_t size)
{
    struct marks all = {0};
    for (const char *end = sample + size; sample < end;) {
        struct marks line = {0};
        sample = read_line(sample, end, &line);
        all.lines += line.lines;
        all.tabs += line.tabs;
        all.semicolons += line.semicolons;
        all.commas += line.commas;
        all.spaces += line.spaces;
        all.plain_commas += line.plain_commas;
    }
    if (all.tabs && 2 * all.tabs >= all.semicolons + all.plain_commas && 2 * all.tabs >= all.spaces)
        return '\t';
    if (all.semicolons && all.semicolons >= all.plain_commas && 2 * all.semicolons >= all.commas &&
        3 * all.semicolons >= all.lines)
        return ';';
    if (all.spaces == all.lines &&
        (2 * all.plain_commas < all.commas || 2 * all.commas <= all.lines))
        return ' ';
    return all.commas && 3 * all.commas >= all.lines ? ',' : ' ';
}
