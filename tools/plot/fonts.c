#include "plot/fonts.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>

enum { CODES = 0x110000 };

const char *const LIST_CHARACTERS[] = {"fc-list", "--format", "%{charset}\n", ":scalable", NULL};

bool is_ascii(const struct buffer *script)
{
    for (size_t i = 0; i < script->size; i++)
        if (script->bytes[i] & 0x80)
            return false;
    return true;
}

static void mark_ranges(const char *ranges, bool *is_known)
{
    for (char *end;; ranges = end) {
        unsigned long first = strtoul(ranges, &end, 16);
        if (end == ranges)
            return;
        unsigned long last = *end == '-' ? strtoul(end + 1, &end, 16) : first;
        for (unsigned long code = first; code <= last && code < CODES; code++)
            is_known[code] = true;
    }
}

bool replace_missing_characters(const struct buffer *script, const char *ranges, struct buffer *out)
{
    bool *is_known = allocate(CODES, sizeof *is_known), has_replaced = false;
    if (!is_known)
        return false;
    mark_ranges(ranges, is_known);
    for (const char *at = script->bytes, *end = at + script->size; at < end;) {
        size_t size = *at & 0x80 ? printable_length(at) : 0;
        if (!size) {
            buffer_append_char(out, *at++);
            continue;
        }
        if (is_known[code_point(at, size)]) {
            buffer_append(out, at, size);
        } else {
            if (!has_replaced)
                notice("no installed font has %.*s, so such characters are drawn as U+FFFD; "
                       "install a font that has them, or write SVG",
                       (int)size, at);
            has_replaced = true;
            buffer_append_text(out, is_known[0xfffd] ? "�" : "?");
        }
        at += size;
    }
    free(is_known);
    return !out->failed;
}
