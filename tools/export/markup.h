/* Tables for spreadsheets and papers: CSV, Markdown and LaTeX. A user's text is escaped so that it
 * is never taken for a formula, a link or a command. */
#ifndef EXPORT_MARKUP_H
#define EXPORT_MARKUP_H

#include "base/buffer.h"
#include "export/view.h"

#include <tsb.h>

static inline bool is_markup(enum view_format format)
{
    return format == VIEW_CSV || format == VIEW_MARKDOWN || format == VIEW_LATEX;
}

/* Each appends whole lines. */
void markup_header(enum view_format format, const tsb_table *table, struct buffer *out);
void markup_row(enum view_format format, const tsb_table *table, const tsb_value *row,
                struct buffer *out);

/* What follows the last row. */
const char *markup_closing(enum view_format format);

#endif
