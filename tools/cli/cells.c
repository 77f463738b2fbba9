#include "cli/cells.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

char guess_separator(const char *line)
{
    const char *separator = "\t;,";
    while (*separator && !strchr(line, *separator))
        separator++;
    return *separator;
}

/* Moves the contents to where the opening quote is. Returns what follows the cell, or NULL. */
static char *unquote(char *cell)
{
    char *out = cell;
    for (char *at = cell + 1; *at; at++) {
        if (*at == '"' && *++at != '"') {
            *out = '\0';
            return at + strspn(at, " ");
        }
        *out++ = *at;
    }
    return NULL;
}

bool split_cells(char *line, char separator, char **cells, size_t capacity, size_t *count)
{
    for (size_t index = 0;; index++) {
        while (*line == ' ')
            line++;
        bool quoted = *line == '"';
        char *end = quoted ? unquote(line) : strchrnul(line, separator);
        if (!end || (*end && *end != separator))
            return fail("cell %zu has unbalanced quotes", index + 1);
        bool last = *end == '\0';
        *end = '\0';
        for (char *back = end; !quoted && back > line && back[-1] == ' ';)
            *--back = '\0';
        if (index < capacity)
            cells[index] = line;
        if (index < capacity || *line)
            *count = index + 1;
        if (last)
            return true;
        line = end + 1;
    }
}

static bool parse_with_decimal_comma(const char *cell, double *value)
{
    char copy[2 * NUMBER_ROOM];
    const char *comma = strchr(cell, ','), *digits = cell + (*cell == '-' || *cell == '+');
    if (!comma || strlen(cell) >= sizeof copy)
        return false;
    if (*digits != '0' && comma - digits <= 3 && strlen(comma + 1) == 3)
        return false;
    strcpy(copy, cell);
    copy[comma - cell] = '.';
    return parse_real(copy, value);
}

bool parse_cell_number(const char *cell, double *value)
{
    static const char *const infinities[] = {"Inf", "Infinity", NULL};
    if (parse_real(cell, value) || parse_with_decimal_comma(cell, value))
        return true;
    if (!is_among(cell + (*cell == '-' || *cell == '+'), infinities))
        return false;
    *value = *cell == '-' ? -INFINITY : INFINITY;
    return true;
}
