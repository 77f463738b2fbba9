#include "domains/tiles/columns.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { FEWEST_CELLS = MIN_SIDE * MIN_SIDE };

static const char *const name_headings[] = {"id", "instance", "name", "number", "problem", NULL};
static const char *const board_headings[] = {"board", "tiles", "start", "state", "puzzle", NULL};
static const char *const goal_headings[] = {"goal", NULL};

static size_t find_heading(const struct row *row, const char *const *headings)
{
    size_t at = 0;
    while (at < row->count && !is_among(row->cells[at].text, headings))
        at++;
    return at;
}

bool names_tile_columns(const struct row *row)
{
    return find_heading(row, name_headings) < row->count ||
           find_heading(row, board_headings) < row->count;
}

/* Where a heading puts its column among the tiles, or 0 if it is not of this style. */
typedef uint64_t heading_order(const char *heading);

/* As in t0, cell_15 or r1c2. */
static uint64_t by_number(const char *heading)
{
    uint64_t order = 0;
    bool numbered = false;
    for (; *heading; heading++)
        if ((numbered = isdigit((unsigned char)*heading)))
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

static bool gather_tiles(struct tile_columns *columns, const struct row *row, heading_order *order)
{
    columns->tile_count = 0;
    for (size_t column = 0; column < row->count; column++) {
        uint64_t key = column == columns->name ? 0 : order(row->cells[column].text);
        if (key == 0)
            continue;
        if (columns->tile_count == MAX_CELLS)
            return false;
        size_t at = columns->tile_count++;
        for (; at > 0 && order(row->cells[columns->tiles[at - 1]].text) > key; at--)
            columns->tiles[at] = columns->tiles[at - 1];
        columns->tiles[at] = column;
    }
    return columns->tile_count >= FEWEST_CELLS;
}

bool read_tile_columns(struct tile_columns *columns, const struct row *row)
{
    struct tile_columns found = {.width = row->count,
                                 .name = find_heading(row, name_headings),
                                 .tiles = {find_heading(row, board_headings)},
                                 .tile_count = 1};
    if (found.tiles[0] < row->count || gather_tiles(&found, row, by_number) ||
        gather_tiles(&found, row, by_letter) ||
        (found.name < row->count && gather_tiles(&found, row, as_they_stand))) {
        if (find_heading(row, goal_headings) < row->count)
            return fail(
                "all the boards of a list share one goal; drop that column, and use --goal");
        *columns = found;
    }
    return true;
}
