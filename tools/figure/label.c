#include "figure/label.h"

#include "base/memory.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char ELLIPSIS[] = "…";

struct glyph {
    const char *bytes;
    size_t size, columns;
    size_t consumed; /* from the text, which differs from `size` for a substitute */
};

/* XML forbids U+FFFE and U+FFFF, no font has Unicode's other noncharacters, and U+2028 and U+2029
 * would break a row where the layout does not expect it. */
static bool is_drawable(const char *text, size_t size)
{
    uint32_t code = code_point(text, size);
    return (code & 0xfffe) != 0xfffe && (code < 0xfdd0 || code > 0xfdef) && (code | 1) != 0x2029;
}

static struct glyph glyph_at(const char *text)
{
    if (*text == '\t')
        return (struct glyph){" ", 1, 1, 1};
    size_t size = printable_length(text);
    if (!size || !is_drawable(text, size))
        return (struct glyph){"�", 3, 1, size ? size : 1};
    /* From U+3000 on, most characters in use are East Asian or pictures, and twice as wide. */
    return (struct glyph){text, size, (unsigned char)*text >= 0xe3 ? 2 : 1, size};
}

/* Where the row that starts at `text` ends: between words, unless that wastes half of it. A
 * comma is the best place, since it keeps a number with its unit. */
static const char *row_end(const char *text, size_t most_columns, bool between_words)
{
    const char *gap = NULL, *clause = NULL;
    for (size_t columns = 0; *text && *text != '\n';) {
        struct glyph glyph = glyph_at(text);
        if (columns && columns + glyph.columns > most_columns)
            return !gap || !between_words ? text : clause ? clause : gap;
        columns += glyph.columns;
        if (strchr(" /-,", *text) && 2 * columns > most_columns)
            gap = text + 1;
        if (gap == text + 1 && *text == ' ' && columns > 1 && text[-1] == ',')
            clause = gap;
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

/* In ems, rounded up from DejaVu Sans, which is the widest of the usual fonts. */
static double glyph_width(struct glyph glyph, bool any_font)
{
    char first = *glyph.bytes;
    if (glyph.size > 1)
        return glyph.columns > 1 ? 1.25 : glyph.size == 2 ? 0.76 : 1;
    if (strchr("mwMW@%", first))
        return 1;
    if (!any_font && strchr(" ijlIJ.,:;'|ftr-()[]/\\!", first))
        return strchr("ftr-()[]!", first) ? 0.42 : 0.34;
    return strchr("+=<>#~^&", first) ? 0.84 : first >= 'A' && first <= 'Z' ? 0.78 : 0.65;
}

double label_width(const struct label *label, double size, bool any_font)
{
    double widest = 0, width = 0;
    for (const char *at = label->text; *at;) {
        struct glyph glyph = glyph_at(at);
        width = *at == '\n' ? 0 : width + glyph_width(glyph, any_font);
        widest = fmax(widest, width);
        at += glyph.consumed;
    }
    return size * widest;
}

struct label label_fit_width(const char *text, double width, double size, bool any_font,
                             size_t most_rows)
{
    enum { LEAST_COLUMNS = 4 };
    struct label label = label_fit(text, SIZE_MAX, most_rows);
    for (size_t columns = label.columns; columns > LEAST_COLUMNS;) {
        double taken = label_width(&label, size, any_font);
        if (taken <= width)
            break;
        columns = (size_t)fmax(LEAST_COLUMNS, (double)columns * width / taken);
        label = label_fit(text, columns, most_rows);
    }
    return label;
}

/* Inside quotes, Graphviz gives meaning to backslashes and to character references. */
void append_dot_text(struct buffer *dot, const char *text, const char *newline)
{
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            buffer_append_char(dot, '\\');
        if (*text == '&' || *text == '\n')
            buffer_append_text(dot, *text == '&' ? "&amp;" : newline);
        else if (*text != ' ' || text[1] != '\n')
            buffer_append_char(dot, *text);
    }
}

const char *word_for_iteration(tsb_search family)
{
    return family == TSB_SEARCH_LEARNING ? "trial"
           : family == TSB_SEARCH_LOCAL  ? "climb"
                                         : "iteration";
}

void append_status(struct buffer *text, const struct run_status *status)
{
    const struct {
        uint64_t runs;
        const char *words;
    } parts[] = {{status_cut_short(status), "cut short"},
                 {status->runs[TSB_STUCK], "stuck"},
                 {status->runs[TSB_EXHAUSTED] + status->runs[TSB_UNSOLVABLE], "unsolved"}};
    uint64_t runs = status_runs(status);
    size_t start = text->size;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!parts[i].runs)
            continue;
        buffer_append_text(text, text->size > start ? ", " : "");
        if (runs > 1)
            buffer_printf(text, "%" PRIu64 " of %" PRIu64 " runs ", parts[i].runs, runs);
        buffer_append_text(text, parts[i].words);
    }
    if (status->filtered)
        buffer_printf(text, "%sfiltered", text->size > start ? ", " : "");
    if (status->partial)
        buffer_printf(text, "%sshards missing", text->size > start ? ", " : "");
}

char *name_with_status(const char *name, const struct run_status *status)
{
    struct buffer words = {0};
    append_status(&words, status);
    char *text = !words.size ? copy_text(name)
                 : *name     ? format_text("%s (%s)", name, buffer_text(&words))
                             : copy_text(buffer_text(&words));
    buffer_free(&words);
    return text;
}
