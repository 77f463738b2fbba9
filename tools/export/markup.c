#include "export/markup.h"

#include "base/number.h"
#include "base/text.h"
#include "table/tsv.h"

#include <ctype.h>
#include <string.h>

/* Appends the text, with each control character or stray byte as its escape, such as \n. Every
 * byte of that goes through `append_byte`, which may look at its neighbours. */
static void append_visibly(struct buffer *out, const char *text,
                           void (*append_byte)(struct buffer *out, const char *at, bool is_first))
{
    struct buffer visible = {0};
    buffer_append_visible(&visible, text);
    for (const char *start = buffer_text(&visible), *at = start; *at; at++)
        append_byte(out, at, at == start);
    out->failed |= visible.failed;
    buffer_free(&visible);
}

static void append_csv(struct buffer *out, const char *text)
{
    double number;
    const char first = text[strspn(text, " \t\r\n")];
    bool is_formula = first && strchr("=+-@", first) && !parse_real(text, &number);
    bool is_quoted = strpbrk(text, ",;\"#\t\r\n") || tsv_is_missing(text) || *text == ' ' ||
                     ends_with(text, " ");
    buffer_append_text(out, is_quoted ? "\"" : "");
    buffer_append_text(out, is_formula ? "'" : "");
    while (*text) {
        char character[ESCAPE_ROOM], *end = character;
        if (*text == '"')
            *end++ = '"';
        if (strchr("\"\t\r\n", *text))
            *end++ = *text++;
        else
            end = put_visible(end, &text);
        buffer_append(out, character, (size_t)(end - character));
    }
    buffer_append_text(out, is_quoted ? "\"" : "");
}

static void append_markdown_byte(struct buffer *out, const char *at, bool is_first)
{
    /* Inside a word, as in max_depth, an underscore begins no emphasis. */
    bool is_in_word =
        *at == '_' && !is_first && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
    if (strchr("&<>", *at))
        buffer_append_text(out, *at == '&' ? "&amp;" : *at == '<' ? "&lt;" : "&gt;");
    else
        buffer_printf(out, strchr("\\`*_[]|~$", *at) && !is_in_word ? "\\%c" : "%c", *at);
}

static void append_markdown(struct buffer *out, const char *text)
{
    append_visibly(out, text, append_markdown_byte);
}

static void append_latex_byte(struct buffer *out, const char *at, bool is_first)
{
    static const char *const commands[] = {
        ['\\'] = "backslash", ['~'] = "asciitilde", ['^'] = "asciicircum", ['<'] = "less",
        ['>'] = "greater",    ['|'] = "bar",        ['`'] = "asciigrave"};
    if (strchr("\\~^<>|`", *at))
        buffer_printf(out, "\\text%s{}", commands[(unsigned char)*at]);
    else if (strchr("&%$#_{}", *at))
        buffer_printf(out, "\\%c", *at);
    /* The \\ that ends the row before would take [ or * for its own, and -- is one dash. */
    else if (strchr("[*", *at) || (!is_first && *at == at[-1] && strchr("-',", *at)))
        buffer_printf(out, "{}%c", *at);
    else
        buffer_append_char(out, *at);
}

static void append_latex(struct buffer *out, const char *text)
{
    append_visibly(out, text, append_latex_byte);
}

static const struct markup {
    const char *row_start, *separator, *row_end, *closing;
    void (*append_text)(struct buffer *out, const char *text);
} markups[] = {
    [VIEW_CSV] = {"", ",", "\n", "", append_csv},
    [VIEW_MARKDOWN] = {"| ", " | ", " |\n", "", append_markdown},
    [VIEW_LATEX] = {"", " & ", " \\\\\n", "\\hline\n\\end{tabular}\n", append_latex},
};

void markup_header(enum view_format format, const tsb_table *table, struct buffer *out)
{
    const struct markup *markup = &markups[format];
    const size_t count = table->column_count;
    if (format == VIEW_LATEX) {
        buffer_append_text(out, "\\begin{tabular}{");
        for (size_t i = 0; i < count; i++)
            buffer_append_char(out, table->columns[i].type == TSB_TEXT ? 'l' : 'r');
        buffer_append_text(out, "}\n\\hline\n");
    }
    for (size_t i = 0; i < count; i++) {
        buffer_append_text(out, i ? markup->separator : markup->row_start);
        markup->append_text(out, table->columns[i].name);
    }
    buffer_append_text(out, markup->row_end);
    for (size_t i = 0; format == VIEW_MARKDOWN && i < count; i++)
        buffer_append_text(out, table->columns[i].type == TSB_TEXT ? "| --- " : "| ---: ");
    buffer_append_text(out, format == VIEW_MARKDOWN ? "|\n"
                            : format == VIEW_LATEX  ? "\\hline\n"
                                                    : "");
}

void markup_row(enum view_format format, const tsb_table *table, const tsb_value *row,
                struct buffer *out)
{
    const struct markup *markup = &markups[format];
    for (size_t i = 0; i < table->column_count; i++) {
        const tsb_type type = table->columns[i].type;
        char number[NUMBER_ROOM], *end = number;
        buffer_append_text(out, i ? markup->separator : markup->row_start);
        if (row[i].missing)
            end = stpcpy(number, "NA");
        else if (type == TSB_TEXT)
            markup->append_text(out, row[i].text);
        else
            end = type == TSB_REAL ? put_real(number, row[i].real)
                                   : put_integer(number, row[i].integer);
        buffer_append(out, number, (size_t)(end - number));
    }
    buffer_append_text(out, markup->row_end);
}

const char *markup_closing(enum view_format format)
{
    return markups[format].closing;
}
