#include "domains/grid/route.h"

#include "base/memory.h"
#include "domains/fields.h"

const char *point_text(struct point point, char text[POINT_ROOM])
{
    char *comma = put_unsigned(text, point.x);
    *comma = ',';
    *put_unsigned(comma + 1, point.y) = '\0';
    return text;
}

bool option_point(const struct option_spec *spec, const char *text)
{
    return parse_pair(text, ",", spec->target) ||
           fail("expected a column and a row as X,Y, such as 3,0, not '%s'", text);
}

static bool check_inside(const struct floorplan *plan, const char *role, struct point cell)
{
    struct point size = floorplan_cells(plan);

    return (cell.x < size.x && cell.y < size.y) ||
           fail("the %s %u,%u is outside the %ux%u map; X is the column, Y the row, from 0", role,
                cell.x, cell.y, size.x, size.y);
}

bool check_route_inside(const struct floorplan *plan, struct route route)
{
    return check_inside(plan, "start", route.start) && check_inside(plan, "goal", route.goal);
}

static bool is_blocked(const struct floorplan *plan, struct point cell)
{
    struct point square = floorplan_square(plan, cell);
    return !floorplan_is_open(plan, square.x, square.y) &&
           !floorplan_is_water(plan, square.x, square.y);
}

bool has_blocked_end(const struct floorplan *plan, struct route route)
{
    return is_blocked(plan, route.start) || is_blocked(plan, route.goal);
}

bool check_route(const struct floorplan *plan, struct route route)
{
    if (!check_route_inside(plan, route))
        return false;
    bool at_start = is_blocked(plan, route.start);
    struct point cell = at_start ? route.start : route.goal;
    return !is_blocked(plan, cell) ||
           fail("the %s %u,%u is blocked; X is the column, Y the row, from 0",
                at_start ? "start" : "goal", cell.x, cell.y);
}

static bool read_end(const tsb_problem *problem, const char *role, struct point *cell)
{
    return parse_pair(problem_text(problem, role), ",", cell) ||
           fail("the problem has no %s of the form X,Y", role);
}

bool route_of(const tsb_problem *problem, struct route *route)
{
    return read_end(problem, "start", &route->start) && read_end(problem, "goal", &route->goal);
}

bool emit_route(struct generator *generator, tsb_problem problem, struct route route, bool numbered)
{
    char start[POINT_ROOM], goal[POINT_ROOM];
    const tsb_field fields[] = {{"start", point_text(route.start, start)},
                                {"goal", point_text(route.goal, goal)}};

    problem.fields = (tsb_fields){fields, COUNT_OF(fields)};
    return numbered ? generator_emit_numbered(generator, problem.name, problem)
                    : generator_emit(generator, &problem);
}
