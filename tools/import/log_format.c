#include "import/log_format.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum { SAMPLE_BYTES = 4096 };

static const char white_space[] = " \t\r\n";

static const char *next_line(const char *line)
{
    line += strcspn(line, "\r\n");
    return line + strspn(line, white_space);
}

/* A title in brackets, such as "[run 1]", is not a list of objects. */
static bool looks_like_json(const char *text)
{
    while (starts_with(text, "//"))
        text = next_line(text);
    const char *second = *text ? text + 1 + strspn(text + 1, white_space) : text;
    return (*text == '{' && strchr("\"}", *second)) || (*text == '[' && strchr("{]", *second));
}

static bool looks_like_yaml(const char *text)
{
    static const char *const openings[] = {
        "events:", "eventList:", "views:", "render:", "{events:", "{version:", "%YAML"};
    for (const char *line = text; *line; line = next_line(line))
        for (size_t i = 0; i < COUNT_OF(openings); i++)
            if (starts_with(line + (*line == '"'), openings[i]))
                return true;
    return false;
}

/* Both kinds of branch-and-bound log start their lines with a time and a type. */
static log_reader *solver_reader(const char *line)
{
    for (; *line == '#'; line = next_line(line))
        if (starts_with(line, "#TYPE:"))
            return read_vbc;
    char time[32], type[16];
    if (sscanf(line, "%31[0-9.:]%*[ \t]%15s", time, type) != 2)
        return NULL;
    if (strchr(time, ':'))
        return strcmp(type, "N") == 0 ? read_vbc : NULL;
    return is_bak_type(type) ? read_bak : NULL;
}

static log_reader *reader_for(const char *text, enum import_format format)
{
    switch (format) {
    case IMPORT_TSV:
    case IMPORT_CSV:
        return read_delimited;
    case IMPORT_JSONL:
        return read_json;
    case IMPORT_POSTHOC:
        return looks_like_json(text) ? read_json : read_yaml;
    case IMPORT_VBC:
        return read_vbc;
    case IMPORT_BAK:
        return read_bak;
    default:
        break;
    }
    if (looks_like_json(text))
        return read_json;
    log_reader *reader = solver_reader(text);
    return reader ? reader : looks_like_yaml(text) ? read_yaml : read_delimited;
}

log_reader *choose_reader(struct source *source, enum import_format format)
{
    const char *bytes;
    size_t size;
    if (!source_peek(source, SAMPLE_BYTES, &bytes, &size))
        return NULL;
    char sample[SAMPLE_BYTES + 1] = "";
    memcpy(sample, bytes, size);
    if (!source_is_tsb(source))
        return reader_for(sample + strspn(sample, white_space), format);
    (void)source_fail(source, "this is a .tsb stream, not a log, so it needs no importing");
    return NULL;
}
