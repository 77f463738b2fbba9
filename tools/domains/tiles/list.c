#include "domains/tiles/list.h"

#include "base/memory.h"
#include "base/number.h"
#include "table/table_reader.h"

#include <ctype.h>
#include <string.h>

enum { FEWEST_CELLS = MIN_SIDE * MIN_SIDE };

enum { BOARD, NAME, GOAL };

static const struct column_role roles[] = {
    [BOARD] = {"board", "tiles start start_state start_board initial initial_state initial_board "
                        "state puzzle configuration"},
    [NAME] = {"id", "instance instance_id name number problem problem_id puzzle_id"},
    [GOAL] = {"goal", "goal_state goal_board target target_state final_state"}};

/* The columns that hold the tiles, in the board's reading order. One may hold them all. */
struct tile_columns {
    size_t items[MAX_CELLS], count;
};

struct list_reader {
    struct table_reader table;
    struct board_reader boards;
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
            buffer_append_char(&list->text, delimited_separator(list->table.file));
        buffer_append_text(&list->text, column < row->count ? row->cells[column].text : "");
    }
    return buffer_text(&list->text);
}

static bool is_words(struct list_reader *list, const struct row *row)
{
    const char *text = join_cells(list, row, NULL, row->count);
    return is_title_line(text, list->text.size);
}

/* ---- The header ---- */

/* Where a heading puts its column among the tiles, or 0 if it is not of this style. */
typedef uint64_t heading_order(const char *heading);

/* As in t0, cell_15 or r1c2. */
static uint64_t by_number(const char *heading)
{
    uint64_t order = 0;
    bool numbered = false;
    for (; *heading; heading++)
        if ((numbered = is_digit(*heading)))
            order = 10 * order + (uint64_t)(*heading - '0');
    return numbered ? order + 1 : 0;
}

static uint64_t by_letter(const char *heading)
{
    return strlen(heading) == 1 ? (uint64_t)tolower((unsigned char)*heading) : 0;
}

static uint64_t as_they_stand(const char *heading)
{
    return *heading != '\0';
}

static bool gather_tiles(const struct header *header, heading_order *order,
                         struct tile_columns *columns)
{
    const struct cell *names = header->names.cells;
    columns->count = 0;
    for (size_t column = 0; column < header->names.count; column++) {
        uint64_t key = column == header->columns[NAME] ? 0 : order(names[column].text);
        if (key == 0)
            continue;
        if (columns->count == MAX_CELLS)
            return false;
        size_t at = columns->count++;
        for (; at > 0 && order(names[columns->items[at - 1]].text) > key; at--)
            columns->items[at] = columns->items[at - 1];
        columns->items[at] = column;
    }
    return columns->count >= FEWEST_CELLS;
}

static bool find_tiles(const struct header *header, struct tile_columns *columns)
{
    *columns = (struct tile_columns){{header->columns[BOARD]}, 1};
    return header->columns[BOARD] != NO_COLUMN || gather_tiles(header, by_number, columns) ||
           gather_tiles(header, by_letter, columns) ||
           (header->columns[NAME] != NO_COLUMN && gather_tiles(header, as_they_stand, columns));
}

/* A comment is more likely prose, unless it names both the board and its name. */
static bool is_header(void *list, const struct header *header)
{
    struct tile_columns columns;
    return (!header->commented ||
            (header->columns[BOARD] != NO_COLUMN && header->columns[NAME] != NO_COLUMN)) &&
           is_words(list, &header->names) && find_tiles(header, &columns);
}

static enum data_likeness is_data(void *list, const struct row *row)
{
    return is_words(list, row) ? NOT_DATA : SURELY_DATA;
}

static bool is_comment_row(void *list, const struct row *row)
{
    (void)list;
    return is_comment(row->cells[0].text);
}

/* A data frame whose columns have no names heads them 0, 1, 2 and so on, after an empty cell. */
static bool is_numbered_header(const struct row *row)
{
    uint64_t number;
    for (size_t i = 1; i < row->count; i++)
        if (!parse_unsigned(row->cells[i].text, &number) || number != i - 1)
            return false;
    return row->count > FEWEST_CELLS && !*row->cells[0].text;
}

/* ---- Rows ---- */

/* Between spaces, a title is easily taken for a header, so there the row must fit exactly. */
static bool fits_header(const struct list_reader *list, const struct row *row)
{
    size_t width = list->table.header.names.count;
    if (delimited_separator(list->table.file) != ' ')
        return row->count <= width;
    return row->count == width &&
           (list->columns.count > 1 || strlen(row->cells[list->columns.items[0]].text) > 3);
}

static bool read_under_header(struct list_reader *list, const struct row *row)
{
    const char *text = join_cells(list, row, list->columns.items, list->columns.count);
    if (!*text || is_comment(text))
        return fail("the row has no board");
    const char *name = table_cell(&list->table, row, NAME);
    list->boards.name = *name ? name : NULL;
    bool read = read_board_line(&list->boards, text, list->text.size, false);
    list->boards.name = NULL;
    return read;
}

static bool read_row(struct list_reader *list, const struct row *row)
{
    struct board_reader *reader = &list->boards;
    const struct header *header = &list->table.header;
    if (list->table.header_is_new && find_tiles(header, &list->columns) &&
        header->columns[GOAL] != NO_COLUMN)
        return fail("all the boards of a list share one goal; drop that column, and use --goal");
    bool begun = reader->boards || reader->rows.count || reader->doubtful.size;
    if (!begun && !reader->numbers_lead && is_numbered_header(row)) {
        notice("taking the first row, which counts from 0, as a header and not as a board");
        return reader->numbers_lead = true;
    }
    /* A title that passed for the header may have more lines, which hold no tiles. */
    if (!begun && is_words(list, row) &&
        (!fits_header(list, row) || !strpbrk(list->text.bytes, "0123456789")))
        return list->has_title = true;
    if (fits_header(list, row))
        return read_under_header(list, row);
    const char *text = join_cells(list, row, NULL, row->count);
    return is_comment(text) || read_board_line(reader, text, list->text.size, true);
}

static bool read_list(struct list_reader *list, struct source *source)
{
    struct row row;
    while (table_reader_next(&list->table, &row) && row.count)
        if (!read_row(list, &row) || list->text.failed)
            return source_fail_here(source);
    if (has_failed())
        return false;
    if (!finish_boards(&list->boards))
        return source_fail_here(source);
    if (!list->boards.boards && (list->has_title || list->table.header.names.count))
        return fail("%s: there are words but no boards; expected a board a line",
                    source_name(source));
    if (!list->boards.boards)
        notice("%s holds no boards", source_name(source));
    return true;
}

bool read_boards(struct source *source, struct size size, board_taker *take, void *context)
{
    static const struct table_format format = {roles,
                                               COUNT_OF(roles),
                                               .any_width = true,
                                               .is_header = is_header,
                                               .is_data = is_data,
                                               .is_comment = is_comment_row};
    struct list_reader list = {.boards = {.size = size, .take = take, .context = context}};
    bool read = table_reader_open(&list.table, source, &format, &list) && read_list(&list, source);
    table_reader_close(&list.table);
    buffer_free(&list.boards.doubtful);
    buffer_free(&list.text);
    return read;
}
