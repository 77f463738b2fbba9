#include "export/text_cell.h"

#include "base/number.h"
#include "base/text.h"
#include "table/tsv.h"

#include <math.h>

char *put_real_cell(char *out, double value, bool json)
{
    if (!json || isfinite(value))
        return put_real(out, value);
    if (isnan(value))
        return put_missing_cell(out, json);
    return value > 0 ? PUT_LITERAL(out, "\"Inf\"") : PUT_LITERAL(out, "\"-Inf\"");
}

/* The bytes of a character beyond ASCII, or 0 if they are not UTF-8. */
static size_t wide_length(const char *text)
{
    bool is_control = text[0] == '\xc2' && ((unsigned char)text[1] & 0xe0) == 0x80;
    return is_control ? 2 : printable_length(text);
}

/* JSON must be UTF-8, so a stray byte is written as the Latin-1 character that it likely was. */
static char *put_json_text(char *out, const char *text)
{
    *out++ = '"';
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        size_t wide = byte > 0x7f ? wide_length(text) : 0;
        if (wide) {
            out = mempcpy(out, text, wide);
            text += wide - 1;
            continue;
        }
        if (byte < ' ' || byte >= 0x7f) {
            out = PUT_LITERAL(out, "\\u00");
            *out++ = "0123456789abcdef"[byte / 16];
            *out++ = "0123456789abcdef"[byte % 16];
            continue;
        }
        if (byte == '"' || byte == '\\')
            *out++ = '\\';
        *out++ = *text;
    }
    *out++ = '"';
    return out;
}

size_t text_cell_room(const char *text, bool json)
{
    size_t length = strlen(text);
    return sizeof "null" + (json ? length * strlen("\\u0000") : tsv_text_room(length));
}

char *put_text_cell(char *out, const char *text, bool json)
{
    if (!*text)
        return put_missing_cell(out, json);
    return json ? put_json_text(out, text) : tsv_put_text(out, text);
}

char *put_own_text_cell(char *out, const char *text, bool json)
{
    if (!text)
        return put_missing_cell(out, json);
    if (json)
        return put_json_text(out, text);
    return *text ? tsv_put_text(out, text) : PUT_LITERAL(out, TSV_EMPTY_TEXT);
}

void append_text_cell(struct buffer *buffer, const char *text, bool json)
{
    char *room = buffer_room(buffer, text_cell_room(text, json));
    if (room)
        buffer->size += (size_t)(put_text_cell(room, text, json) - room);
}
