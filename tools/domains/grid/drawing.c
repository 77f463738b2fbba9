#include "domains/grid/drawing.h"

#include "base/buffer.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#define WALLS "#%"
/* In Pacman's mazes, o is a capsule and G a ghost. */
#define FLOORS " .oSGEABP"

struct drawing {
    struct buffer rows;           /* each with a NUL, and without the spaces at its end */
    uint32_t height, right, left; /* all rows are blank before `left` and from `right` on */
    struct mark {
        size_t count;
        struct point at;
    } marks[UCHAR_MAX + 1]; /* by character */
};

static bool add_row(struct drawing *drawing, const char *row, size_t length)
{
    size_t indent = strspn(row, " "), known = strspn(row, WALLS FLOORS);
    if (known < length)
        return fail("unknown character at column %zu; walls are # or %%, floor is a space or '.', "
                    "and a Moving AI map needs 'ts-gen grid --map'",
                    known + 1);
    if (length > MAZE_MAX_SIDE || drawing->height == MAZE_MAX_SIDE)
        return fail("a maze may have %d cells a side", MAZE_MAX_SIDE);
    for (uint32_t x = 0; x < length; x++) {
        struct mark *mark = &drawing->marks[(unsigned char)row[x]];
        *mark = (struct mark){mark->count + 1, {x, drawing->height}};
    }
    drawing->left = indent < drawing->left ? (uint32_t)indent : drawing->left;
    drawing->right = length > drawing->right ? (uint32_t)length : drawing->right;
    drawing->height++;
    buffer_append(&drawing->rows, row, length);
    buffer_append_char(&drawing->rows, '\0');
    return !drawing->rows.failed;
}

/* Editors add and strip spaces at the ends of lines, so those must not widen the maze. */
static bool read_drawing(struct source *source, struct drawing *drawing)
{
    bool after_gap = false;
    size_t length;
    for (const char *line; (line = source_line(source, &length));) {
        while (length && isblank((unsigned char)line[length - 1]))
            length--;
        if (length && after_gap)
            return source_fail(source, "the maze goes on after an empty line; give each maze its "
                                       "own file, and write an open row with '.'");
        after_gap = !length && drawing->height;
        if (length && !add_row(drawing, line, length))
            return source_fail_here(source);
    }
    return !has_failed() && (drawing->height || fail("%s: the file is empty", source_name(source)));
}

static bool find_end(const struct drawing *drawing, const char *role, const char *letters,
                     struct point *cell)
{
    size_t count = 0;
    for (const char *letter = letters; *letter; letter++) {
        const struct mark *mark = &drawing->marks[(unsigned char)*letter];
        count += mark->count;
        if (mark->count)
            *cell = (struct point){mark->at.x - drawing->left, mark->at.y};
    }
    return count == 1 || fail("%zu cells are marked as the %s, with one of '%s'; mark one, or give "
                              "--%s X,Y",
                              count, role, letters, role);
}

/* The square between cells is open if all the cells that touch it are. */
static bool lay_out(const struct drawing *drawing, struct floorplan *plan)
{
    uint32_t width = drawing->right - drawing->left;
    if (!floorplan_create(plan, 2 * width + 1, 2 * drawing->height + 1))
        return false;
    plan->is_maze = true;
    const char *row = drawing->rows.bytes;
    for (uint32_t y = 1; y < plan->height; y += 2) {
        size_t length = strlen(row);
        for (uint32_t x = 1, column = drawing->left; x < plan->width; x += 2, column++) {
            if (column < length && strchr(WALLS, row[column]))
                continue;
            bool left = floorplan_is_open(plan, x - 2, y), up = floorplan_is_open(plan, x, y - 2);
            floorplan_open_square(plan, x, y);
            if (left)
                floorplan_open_square(plan, x - 1, y);
            if (up)
                floorplan_open_square(plan, x, y - 1);
            if (left && up && floorplan_is_open(plan, x - 2, y - 2))
                floorplan_open_square(plan, x - 1, y - 1);
        }
        row += length + 1;
    }
    return true;
}

bool read_maze(struct source *source, struct floorplan *plan, struct route *route, bool has_start,
               bool has_goal)
{
    struct drawing drawing = {.left = UINT32_MAX};
    bool done = read_drawing(source, &drawing);
    const char *goals = drawing.marks['P'].count ? "." : "GEB";
    if (done && !((has_start || find_end(&drawing, "start", "SAP", &route->start)) &&
                  (has_goal || find_end(&drawing, "goal", goals, &route->goal)) &&
                  lay_out(&drawing, plan) && check_route(plan, *route)))
        done = fail_in("%s", source_name(source));
    buffer_free(&drawing.rows);
    return done;
}
