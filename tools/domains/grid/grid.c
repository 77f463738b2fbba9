/* ts-gen grid: routes on Moving AI maps. */
#include "domains/grid/movingai.h"
#include "domains/words.h"

#include <stdlib.h>
#include <string.h>

struct settings {
    const char *map_path, *scenario_path;
    struct route route;
    bool has_start, has_goal;
};

static bool check_settings(const struct settings *settings)
{
    if (!settings->map_path)
        return fail("no map was named; add --map FILE");
    if (settings->scenario_path)
        return (!settings->has_start && !settings->has_goal) ||
               fail("--scen has its own starts and goals; leave out --start and --goal");
    return (settings->has_start && settings->has_goal) ||
           fail("give --scen FILE, or both --start X,Y and --goal X,Y");
}

static bool load_map(const char *path, struct floorplan *plan)
{
    struct source *source = source_open(path);
    bool done = source && read_map(source, plan);
    source_close(source);
    return done;
}

static bool load_scenario(const char *path, const struct floorplan *plan, struct scenario *scenario)
{
    struct source *source = source_open(path);
    bool done = source && read_scenario(source, plan, scenario);
    source_close(source);
    return done;
}

static bool emit_scenario(struct generator *generator, const struct scenario *scenario,
                          tsb_problem problem)
{
    if (scenario->map_name && !strstr(scenario->map_name, problem.name))
        notice("the scenario says it is for '%s', but the map is '%s'", scenario->map_name,
               problem.name);
    for (size_t i = 0; i < scenario->count; i++)
        if (!emit_route(generator, problem, scenario->routes[i], true))
            return false;
    return true;
}

static bool emit_problems(struct generator *generator, const struct settings *settings,
                          const struct floorplan *plan, const char *name)
{
    tsb_problem problem = {"grid", name, .asset = floorplan_asset(plan)};

    if (!settings->scenario_path)
        return check_route(plan, settings->route) &&
               emit_route(generator, problem, settings->route, false);

    struct scenario scenario = {0};
    bool done = load_scenario(settings->scenario_path, plan, &scenario) &&
                emit_scenario(generator, &scenario, problem);
    scenario_free(&scenario);
    return done;
}

static bool generate(struct generator *generator)
{
    struct settings settings = {0};
    const struct option_spec options[] = {
        {"map", "FILE", "the .map file", option_text, .target = &settings.map_path},
        {"scen", "FILE", "a .scen file: one problem a row", option_text,
         .target = &settings.scenario_path},
        {"start", "X,Y", "the first cell: column and row, from 0", option_point,
         &settings.route.start, .given = &settings.has_start},
        {"goal", "X,Y", "the last cell", option_point, &settings.route.goal,
         .given = &settings.has_goal},
        {0},
    };
    if (!generator_start(generator, options) || !check_settings(&settings))
        return false;

    struct floorplan plan = {0};
    char *name = file_stem(settings.map_path);
    bool done = name && load_map(settings.map_path, &plan) &&
                emit_problems(generator, &settings, &plan, name);
    floorplan_free(&plan);
    free(name);
    return done;
}

const struct problem_kind grid_kind = {
    .name = "grid",
    .never_random = true,
    .summary = "Routes on Moving AI maps.",
    .example = "ts-gen grid --map arena.map --scen arena.map.scen | ts-solve | ts-stat",
    .generate = generate,
    .domain = &grid_domain,
};
