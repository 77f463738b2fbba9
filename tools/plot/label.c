#include "plot/label.h"

#include "base/text.h"

#include <string.h>

static const char ELLIPSIS[] = "…";

struct glyph {
    const char *bytes;
    size_t size, columns;
    size_t consumed; /* from the text, which differs from `size` for a substitute */
};

static struct glyph glyph_at(const char *text)
{
    if (*text == '\t')
        return (struct glyph){" ", 1, 1, 1};
    size_t size = printable_length(text);
    if (!size)
        return (struct glyph){"�", 3, 1, 1};
    /* From U+3000 on, most characters in use are East Asian or pictures, and twice as wide. */
    return (struct glyph){text, size, (unsigned char)*text >= 0xe3 ? 2 : 1, size};
}

/* Where the row that starts at `text` ends: between words, unless that wastes half of it. */
static const char *row_end(const char *text, size_t most_columns, bool between_words)
{
    const char *gap = NULL;
    for (size_t columns = 0; *text && *text != '\n';) {
        struct glyph glyph = glyph_at(text);
        if (columns && columns + glyph.columns > most_columns)
            return gap && between_words ? gap : text;
        columns += glyph.columns;
        if (strchr(" /-,", *text) && 2 * columns > most_columns)
            gap = text + 1;
        text += glyph.consumed;
    }
    return text;
}

/* Returns how far it got, which is `end` unless the label is full. */
static const char *copy_row(struct label *label, const char *text, const char *end)
{
    size_t size = strlen(label->text), columns = 0;
    if (label->rows++)
        label->text[size++] = '\n';
    while (text < end && size + 8 + sizeof ELLIPSIS < sizeof label->text) {
        struct glyph glyph = glyph_at(text);
        memcpy(label->text + size, glyph.bytes, glyph.size);
        size += glyph.size;
        columns += glyph.columns;
        text += glyph.consumed;
    }
    if (columns > label->columns)
        label->columns = columns;
    return text;
}

struct label label_fit(const char *text, size_t most_columns, size_t most_rows)
{
    struct label label = {.rows = 0};
    while (*text) {
        bool last = label.rows + 1 >= most_rows;
        const char *end = row_end(text, most_columns, !last);
        text = copy_row(&label, text, end);
        bool full = last || text != end || strlen(label.text) + 16 > sizeof label.text;
        text += *text == '\n';
        if (*text && full) {
            memcpy(label.text + strlen(label.text), ELLIPSIS, sizeof ELLIPSIS);
            label.columns++;
            break;
        }
    }
    return label;
}
