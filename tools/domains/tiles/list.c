#include "domains/tiles/list.h"

#include "base/buffer.h"
#include "base/number.h"
#include "cli/tool.h"
#include "domains/tiles/columns.h"

#include <string.h>

struct list_reader {
    struct board_reader boards;
    struct delimited *file;
    struct tile_columns columns;
    struct buffer text;
    bool has_title;
};

/* The cells at `columns`, or with NULL the first `count`, as one line again. */
static const char *join_cells(struct list_reader *list, const struct row *row,
                              const size_t *columns, size_t count)
{
    list->text.size = 0;
    for (size_t i = 0; i < count; i++) {
        size_t column = columns ? columns[i] : i;
        if (i > 0)
            buffer_append_char(&list->text, delimited_separator(list->file));
        buffer_append_text(&list->text, column < row->count ? row->cells[column].text : "");
    }
    return buffer_text(&list->text);
}

/* Between spaces, a title is easily taken for a header, so there the row must fit exactly. */
static bool fits_header(const struct list_reader *list, const struct row *row)
{
    const struct tile_columns *columns = &list->columns;
    if (delimited_separator(list->file) != ' ')
        return row->count <= columns->width;
    return row->count == columns->width &&
           (columns->tile_count > 1 || strlen(row->cells[columns->tiles[0]].text) > 3);
}

static bool read_under_header(struct list_reader *list, const struct row *row)
{
    const struct tile_columns *columns = &list->columns;
    const char *text = join_cells(list, row, columns->tiles, columns->tile_count);
    if (!*text || is_comment(text))
        return fail("the row has no board");
    bool named = columns->name < columns->width && columns->name < row->count;
    list->boards.name = named ? row->cells[columns->name].text : NULL;
    bool read = read_board_line(&list->boards, text, list->text.size, false);
    list->boards.name = NULL;
    return read;
}

/* A data frame whose columns have no names heads them 0, 1, 2 and so on, after an empty cell. */
static bool is_numbered_header(const struct row *row)
{
    uint64_t number;
    for (size_t i = 1; i < row->count; i++)
        if (!parse_unsigned(row->cells[i].text, &number) || number != i - 1)
            return false;
    return row->count > MIN_SIDE * MIN_SIDE && !*row->cells[0].text;
}

static bool read_row(struct list_reader *list, const struct row *row)
{
    struct board_reader *reader = &list->boards;
    const char *text = join_cells(list, row, NULL, row->count);
    if (is_comment(text))
        return true;
    bool begun = reader->boards || reader->rows.count;
    if (!begun && !list->has_title && is_numbered_header(row)) {
        notice("taking the first row, which counts from 0, as a header and not as a board");
        list->has_title = true;
        return true;
    }
    if (!begun && is_title_line(text, list->text.size) &&
        (!fits_header(list, row) || !strpbrk(text, "0123456789") || names_tile_columns(row))) {
        list->has_title = true;
        return read_tile_columns(&list->columns, row);
    }
    if (fits_header(list, row))
        return read_under_header(list, row);
    return read_board_line(reader, text, list->text.size, true);
}

static bool read_list(struct list_reader *list, struct source *source)
{
    for (struct row row; delimited_next(list->file, &row);) {
        if (!(row.count ? read_row(list, &row) : finish_boards(&list->boards)) || list->text.failed)
            return source_blame(source), false;
        if (row.count == 0)
            return true;
    }
    return false;
}

bool read_boards(struct source *source, struct size size, board_taker *take, void *context)
{
    struct list_reader list = {.boards = {.size = size, .take = take, .context = context},
                               .file = delimited_open(source, names_tile_columns)};
    bool read = list.file && read_list(&list, source);
    if (read && !list.boards.boards && list.has_title)
        read =
            fail("%s: there are words but no boards; expected a board a line", source_name(source));
    else if (read && !list.boards.boards)
        notice("%s holds no boards", source_name(source));
    delimited_close(list.file);
    buffer_free(&list.text);
    return read;
}
