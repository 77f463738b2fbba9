#include "domains/tiles/notation.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define NUMBER_FOLLOWS "a number follows the board; drop it, or put # before it"

static unsigned square_side(unsigned cells)
{
    for (unsigned side = MIN_SIDE; side <= MAX_SIDE; side++)
        if (side * side == cells)
            return side;
    return 0;
}

static bool holds(const struct tile_line *line, uint64_t value)
{
    for (unsigned i = 0; i < line->count; i++)
        if (line->values[i] == value)
            return true;
    return false;
}

/* The line's count, when it holds each tile once. */
static unsigned first_missing(const struct tile_line *line)
{
    unsigned tile = 0;
    while (holds(line, tile))
        tile++;
    return tile;
}

static bool refuse_count(const struct tile_line *line)
{
    unsigned count = line->count;
    if (square_side(count + 1) && first_missing(line) == 0)
        return fail("%u tiles and no blank; write it as 0 or _ (spreadsheets drop a leading 0)",
                    count);
    for (unsigned rows = MIN_SIDE; rows < MAX_SIDE; rows++)
        if (count % rows == 0 && count / rows > rows && count / rows <= MAX_SIDE &&
            first_missing(line) == count)
            return fail("%u cells make no square; give --size %ux%u or --size %ux%u", count, rows,
                        count / rows, count / rows, rows);
    return fail("found %u %s; a square board has 4, 9, 16 or 25, and others need --size", count,
                count == 1 ? "cell" : "cells");
}

static bool find_size(struct size wanted, const struct tile_line *line, struct size *size)
{
    if (line->width && line->width < line->count) {
        *size = (struct size){line->count / line->width, line->width};
        if (size->rows > MAX_SIDE || size->columns > MAX_SIDE || size->columns < MIN_SIDE)
            return fail("found %u rows of %u; boards go from 2x2 to 5x5", size->rows,
                        size->columns);
        if (wanted.rows && (wanted.rows != size->rows || wanted.columns != size->columns))
            return fail("found %u rows of %u, but the size is %ux%u", size->rows, size->columns,
                        wanted.rows, wanted.columns);
        return true;
    }
    unsigned side = square_side(line->count);
    *size = wanted.rows ? wanted : (struct size){side, side};
    if (wanted.rows && line->count != cell_count(wanted))
        return fail("found %u cells, but a %ux%u board has %u", line->count, wanted.rows,
                    wanted.columns, cell_count(wanted));
    return size->rows || refuse_count(line);
}

static bool fill_board(const struct tile_line *line, struct board *board)
{
    uint32_t seen = 0;
    for (unsigned cell = 0; cell < line->count; cell++) {
        uint64_t tile = line->values[cell];
        if (tile >= line->count)
            return fail("tile %" PRIu64 " is too large; a %ux%u board has 1 to %u, and 0 or _ "
                        "for the blank",
                        tile, board->size.rows, board->size.columns, line->count - 1);
        if (seen >> tile & 1)
            return fail("tile %" PRIu64 " is repeated, and tile %u is missing", tile,
                        first_missing(line));
        seen |= 1U << tile;
        board->tiles[cell] = (uint8_t)tile;
    }
    return true;
}

static bool take_line(struct board_reader *reader, const struct tile_line *line)
{
    struct board board = {0};
    struct size stated = reader->stated;
    reader->stated = (struct size){0};
    reader->boards++;
    return find_size(reader->size, line, &board.size) &&
           (!stated.rows || find_size(stated, line, &board.size)) && fill_board(line, &board) &&
           reader->take(reader->context, &board, reader->name ? reader->name : line->instance);
}

bool finish_boards(struct board_reader *reader)
{
    struct tile_line rows = reader->rows;
    reader->rows = (struct tile_line){0};
    if (reader->doubtful.size)
        return fail("a line whose first and last numbers are equal can be read two ways: as a "
                    "number and a board, or a board and a number; write a board's number as '1:', "
                    "and drop any after it");
    return rows.count == 0 || take_line(reader, &rows);
}

/* "0 1 2" and "3 4 5" may be a board or two thirds of one, so only the next row can tell. */
static bool begins_next_board(const struct tile_line *rows, const struct tile_line *row)
{
    if (rows->count < MIN_SIDE * MIN_SIDE || first_missing(rows) < rows->count)
        return rows->count >= rows->width * MAX_SIDE;
    bool repeats = false;
    for (unsigned i = 0; i < row->count; i++)
        repeats |= holds(rows, row->values[i]);
    return repeats || row->count != rows->width || rows->count == rows->width * MAX_SIDE;
}

static bool add_row(struct board_reader *reader, const struct tile_line *row)
{
    struct tile_line *rows = &reader->rows;
    if (begins_next_board(rows, row) && !finish_boards(reader))
        return false;
    if (rows->count == 0) {
        *rows = *row;
        rows->width = row->count;
        return true;
    }
    for (unsigned i = 0; i < row->count; i++)
        if (holds(rows, row->values[i]))
            return fail("tile %" PRIu64 " is repeated from an earlier row", row->values[i]);
    if (row->count != rows->width)
        return fail("a row of %u follows rows of %u", row->count, rows->width);
    memcpy(rows->values + rows->count, row->values, row->count * sizeof *row->values);
    rows->count += row->count;
    return rows->count != cell_count(reader->size) || finish_boards(reader);
}

/* Whether there is one number too many, which may be the board's number in a list. */
static bool has_extra_number(struct size size, const struct tile_line *line)
{
    unsigned rest = line->count - 1;
    return !line->width && !line->instance[0] &&
           (size.rows ? rest == cell_count(size) : square_side(rest) > MIN_SIDE);
}

static bool take_numbered(struct board_reader *reader, struct tile_line line)
{
    snprintf(line.instance, sizeof line.instance, "%" PRIu64, line.values[0]);
    memmove(line.values, line.values + 1, --line.count * sizeof *line.values);
    return take_line(reader, &line);
}

/* Some lists put the length of the solution after the board. If that number equals the first
 * tile, both readings give a board, so the line waits until another shows which is meant. */
static bool read_numbered(struct board_reader *reader, const struct tile_line *line)
{
    struct buffer *doubtful = &reader->doubtful;
    if (reader->rows.count && !finish_boards(reader))
        return false;
    struct tile_line front = *line;
    uint64_t last = front.values[--front.count];
    if (!reader->numbers_lead && first_missing(&front) == front.count) {
        if (last != line->values[0])
            return fail(NUMBER_FOLLOWS);
        buffer_append(doubtful, line, sizeof *line);
        return !doubtful->failed;
    }
    reader->numbers_lead = true;
    for (size_t at = 0; at < doubtful->size; at += sizeof front) {
        memcpy(&front, doubtful->bytes + at, sizeof front);
        if (!take_numbered(reader, front))
            return false;
    }
    doubtful->size = 0;
    return take_numbered(reader, *line);
}

/* "3" and "3 3" can be no row of a board. */
static bool states_size(const struct tile_line *line)
{
    return line->count <= 2 && line->values[0] == line->values[line->count - 1] &&
           line->values[0] >= MIN_SIDE && line->values[0] <= MAX_SIDE && !line->instance[0];
}

bool read_board_line(struct board_reader *reader, const char *text, size_t length, bool listed)
{
    struct tile_line line;
    if (!split_tile_line(text, length, &line))
        return false;
    if (line.count == 0)
        return true;
    if (listed && states_size(&line)) {
        bool finished = finish_boards(reader);
        reader->stated = (struct size){(unsigned)line.values[0], (unsigned)line.values[0]};
        return finished;
    }
    if (line.count == 2 && line.values[0] >= 1000) /* a board without spaces, and then more */
        return fail(NUMBER_FOLLOWS);
    if ((listed || line.count > MAX_DIGIT_CELLS) && has_extra_number(reader->size, &line))
        return read_numbered(reader, &line);
    if (line.count <= MAX_SIDE && !line.width && line.count != cell_count(reader->size))
        return add_row(reader, &line);
    return finish_boards(reader) && take_line(reader, &line);
}

static bool keep_board(void *kept, const struct board *board, const char *number)
{
    (void)number;
    *(struct board *)kept = *board;
    return true;
}

bool parse_board(const char *text, struct size size, struct board *board)
{
    struct board_reader reader = {.size = size, .take = keep_board, .context = board};
    bool read = true;
    while (read && *text) {
        size_t length = strcspn(text, "\n");
        read = read_board_line(&reader, text, length, false);
        text += length + (text[length] != '\0');
    }
    read = read && finish_boards(&reader);
    buffer_free(&reader.doubtful);
    if (!read)
        return false;
    return reader.boards == 1 || fail("expected one board, such as 724506831");
}
