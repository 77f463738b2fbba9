#include "table/tsv.h"

#include "base/number.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

size_t tsv_text_room(size_t length)
{
    return length * ESCAPE_ROOM + 1;
}

bool tsv_is_missing(const char *cell)
{
    static const char *const spellings[] = {"",     "NA",   "N/A",  "n/a",  "NaN",  "nan",
                                            "NULL", "null", "None", "<NA>", "#N/A", "#NA"};
    if (!strchr("Nn<#", *cell))
        return false;
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if (strcmp(cell, spellings[i]) == 0)
            return true;
    return false;
}

/* Whether a reader would take the cell for a formula, a missing value, or padding. */
static bool start_misleads(const char *text)
{
    double number;
    switch (*text) {
    case '=':
    case '@':
    case ' ':
        return true;
    case '+':
    case '-':
        return !parse_real(text, &number);
    default:
        return *text && tsv_is_missing(text);
    }
}

/* Printable ASCII, less the backslash and what R's read.table acts on anywhere in a cell:
 * quotes of both kinds, and #. A table, because states run to billions of characters. */
static const bool is_plain[256] = {
    [' ' ... '!'] = true, ['$' ... '&'] = true, ['(' ... '['] = true, [']' ... '~'] = true};

/* Python and JavaScript end a line at U+2028 and U+2029, and readers drop a byte-order mark. */
static bool misleads(const char *text)
{
    return starts_with(text, "\u2028") || starts_with(text, "\u2029") ||
           starts_with(text, "\ufeff");
}

char *tsv_put_text(char *out, const char *text)
{
    if (start_misleads(text))
        out = put_escape(out, *text++);
    while (*text) {
        while (is_plain[(unsigned char)*text])
            *out++ = *text++;
        if ((*text > ' ' && *text <= '~') || (*text & 0x80 && misleads(text)))
            out = put_escape(out, *text++);
        else if (*text)
            out = put_visible(out, &text);
        else if (out[-1] == ' ')
            out = put_escape(out - 1, ' ');
    }
    return out;
}

/* The length of the escape at `at`, or 0 if there is none. */
static size_t read_escape(const char *at, char *byte)
{
    static const char letters[] = "tnr\\", named[] = "\t\n\r\\";
    const char *letter = memchr(letters, at[1], sizeof letters - 1);
    if (letter) {
        *byte = named[letter - letters];
        return 2;
    }
    if (at[1] != 'x' || !isxdigit((unsigned char)at[2]) || !isxdigit((unsigned char)at[3]))
        return 0;
    *byte = (char)strtol((char[]){at[2], at[3], '\0'}, NULL, 16);
    return *byte ? 4 : 0;
}

void tsv_restore_text(char *cell)
{
    char *out = strchr(cell, '\\');
    if (!out)
        return;
    if (strcmp(cell, TSV_EMPTY_TEXT) == 0)
        *cell = '\0';
    for (const char *at = out; *at;) {
        char byte;
        size_t length = *at == '\\' ? read_escape(at, &byte) : 0;
        *out++ = *(length ? &byte : at);
        at += length ? length : 1;
    }
    *out = '\0';
}

const char *tsv_failure_in(char *line)
{
    if (*line != '"' || !starts_with(line, TSV_FAILURE_MARK))
        return NULL;
    line[strcspn(line, "\t")] = '\0';
    return line + strlen(TSV_FAILURE_MARK);
}
