#include "base/text.h"

#include <stdint.h>
#include <string.h>
#include <strings.h>

size_t printable_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return bytes[0] >= ' ' && bytes[0] != 0x7f;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return 0;
    size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    static const uint32_t least[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

uint32_t code_point(const char *text, size_t size)
{
    uint32_t code = (unsigned char)*text & (0x7fU >> size);
    for (size_t i = 1; i < size; i++)
        code = code << 6 | ((unsigned char)text[i] & 0x3fU);
    return code;
}

bool is_printable(const char *text)
{
    size_t length;
    while ((length = printable_length(text)) > 0)
        text += length;
    return !*text;
}

char *put_escape(char *out, char byte)
{
    static const char named[] = "\t\n\r\\", letters[] = "tnr\\", hex[] = "0123456789abcdef";
    const char *name = memchr(named, byte, sizeof named - 1);
    *out++ = '\\';
    if (name) {
        *out++ = letters[name - named];
        return out;
    }
    *out++ = 'x';
    *out++ = hex[(unsigned char)byte >> 4];
    *out++ = hex[byte & 15];
    return out;
}

char *put_visible(char *out, const char **text)
{
    size_t length = printable_length(*text);
    if (length == 0)
        return put_escape(out, *(*text)++);
    while (length-- > 0)
        *out++ = *(*text)++;
    return out;
}

static void append_visible_character(struct buffer *buffer, const char **text)
{
    char shown[ESCAPE_ROOM];
    buffer_append(buffer, shown, (size_t)(put_visible(shown, text) - shown));
}

void buffer_append_visible(struct buffer *buffer, const char *text)
{
    while (*text)
        append_visible_character(buffer, &text);
}

void buffer_append_shell_word(struct buffer *buffer, const char *text)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789%+,-./:=@_";
    if (*text && !text[strspn(text, plain)]) {
        buffer_append_text(buffer, text);
        return;
    }
    bool has_escapes = !is_printable(text);
    buffer_append_text(buffer, has_escapes ? "$'" : "'");
    while (*text) {
        if (has_escapes && (*text == '\'' || *text == '\\'))
            buffer_append_char(buffer, '\\');
        else if (*text == '\'')
            buffer_append_text(buffer, "'\\'"); /* close, a bare quote, and the copy reopens */
        append_visible_character(buffer, &text);
    }
    buffer_append_char(buffer, '\'');
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), wanted = strlen(suffix);
    return length >= wanted && strcasecmp(text + length - wanted, suffix) == 0;
}

bool is_among(const char *word, const char *const *list)
{
    while (*list && strcasecmp(word, *list) != 0)
        list++;
    return *list != NULL;
}
