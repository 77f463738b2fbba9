#include "plot/kinds.h"

#include "base/memory.h"

#include <string.h>

#define INTERVALS                                                                          \
    {                                                                                      \
        .name = {"run"}, .x = "interval", .y = {"depth"}, .z = "count", .ghosts = "ghosts" \
    }

/* TSV says nothing of itself, so a table is known by its columns. The first kind that fits wins. */
static const struct figure_kind KINDS[] = {
    {"time", .trace_figure = FIGURE_TIME},
    {"tree", .trace_figure = FIGURE_TREE},
    {"map", .trace_figure = FIGURE_MAP},
    {"contours", .trace_figure = FIGURE_CONTOURS},
    {"grid", .maker = "ts-dhgrid", .draw = draw_grid,
     .reading =
         {{"run"}, .staged = true, .x = "h", .y = {"depth"}, .z = "nodes", .mark = "on_path"}},
    {"branching", .maker = "ts-branch", .draw = draw_branching,
     .reading = {{"run"},
                 .staged = true,
                 .x = "depth",
                 .y = {"branching", "inner_branching"},
                 .thin = true}},
    {"nodes", .maker = "ts-depthcount", .draw = draw_nodes,
     .reading = {{"run"}, .staged = true, .x = "depth", .y = {"nodes"}, .thin = true}},
    {"spectrum", .maker = "ts-fft", .draw = draw_spectrum,
     .reading = {{"run"}, .x = "frequency", .y = {"strength"}, .thin = true}},
    {"bars", .maker = "ts-intervals", .draw = draw_bars, .reading = INTERVALS},
    {"intervals", .maker = "ts-intervals", .draw = draw_intervals, .reading = INTERVALS},
    {"iterations", .maker = "ts-stat --by-iteration", .draw = draw_iterations,
     .reading = {{"run"}, .x = "iteration", .y = {"visits"}, .thin = true}},
    {"path", .maker = "ts-stat --path", .draw = draw_path,
     .reading = {{"run"}, .x = "step", .y = {"g", "h", "f"}, .thin = true}},
    {"effort", .maker = "ts-stat", .draw = draw_effort, .suits = has_trend,
     .reading = {{"algorithm", "heuristic"}, .x = "length", .y = {"generated"}}},
    {"pruning", .maker = "ts-evaltree", .draw = draw_pruning, .suits = has_trend,
     .reading =
         {{"prune"}, .says_columns = true, .part = "reorder", .x = "nodes", .y = {"visited"}}},
    {"totals", .maker = "ts-stat", .draw = draw_totals,
     .reading = {{"run"}, .y = {"visits", "expanded"}}},
    {"totals", .maker = "ts-evaltree", .draw = draw_totals,
     .reading = {{"prune", "reorder"}, .says_columns = true, .y = {"visited", "leaves"}}},
};

const struct figure_kind *figure_kind_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (strcmp(KINDS[i].name, name) == 0)
            return &KINDS[i];
    return NULL;
}

const struct figure_kind *figure_kind_for(const tsb_table *table, const char *name,
                                          const struct figure_kind *after)
{
    for (const struct figure_kind *kind = after ? after + 1 : KINDS; kind < KINDS + COUNT_OF(KINDS);
         kind++)
        if (kind->draw && reading_fits(&kind->reading, table) &&
            (!name || strcmp(kind->name, name) == 0))
            return kind;
    return NULL;
}
