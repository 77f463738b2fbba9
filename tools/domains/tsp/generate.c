/* ts-gen tsp. */
#include "base/memory.h"
#include "base/number.h"
#include "domains/generator.h"
#include "domains/tsp/tours.h"
#include "domains/tsp/tsplib.h"

#include <string.h>

enum { SQUARE_SIDE = 1000 };

static bool emit_cities(struct generator *generator, const struct cities *cities)
{
    struct buffer text = {0};
    write_tsplib(cities, &text);
    char count[NUMBER_ROOM], stem[2 * NUMBER_ROOM];
    *put_unsigned(count, cities->count) = '\0';
    snprintf(stem, sizeof stem, "tsp%s", count);
    tsb_problem problem = {.domain = "tsp",
                           .name = cities->name,
                           .fields = {&(tsb_field){"cities", count}, 1},
                           .asset = tsb_asset_of(text.bytes, text.size)};
    bool emitted = !text.failed && (cities->name && *cities->name
                                        ? generator_emit(generator, &problem)
                                        : generator_emit_numbered(generator, stem, problem));
    buffer_free(&text);
    return emitted;
}

static bool emit_file(struct generator *generator, const char *path)
{
    struct cities cities = {0};
    bool emitted = read_tsplib(source_open(path), &cities);
    /* Some of the library's own files end their NAME with ".tsp". */
    char *ending = emitted && cities.name ? strrchr(cities.name, '.') : NULL;
    if (ending && strcmp(ending, ".tsp") == 0)
        *ending = '\0';
    emitted = emitted && emit_cities(generator, &cities);
    free_cities(&cities);
    return emitted;
}

static bool make_cities(struct generator *generator, struct random *random, void *count)
{
    struct cities cities = {.count = (uint32_t) * (const uint64_t *)count, .metric = METRIC_EUC_2D};
    if (!(cities.points = allocate(cities.count, sizeof *cities.points)))
        return false;
    for (uint32_t city = 0; city < cities.count; city++) {
        cities.points[city].x = (double)random_below(random, SQUARE_SIDE);
        cities.points[city].y = (double)random_below(random, SQUARE_SIDE);
    }
    bool emitted = emit_cities(generator, &cities);
    free_cities(&cities);
    return emitted;
}

static bool generate(struct generator *generator)
{
    uint64_t count = 0;
    const struct option_spec options[] = {
        {"cities", "N", "make N random cities in a square of side 1000", option_count, &count,
         .least = MIN_CITIES, .most = MAX_CITIES},
        {0},
    };
    if (!generator_start(generator, options))
        return false;
    const struct tool *tool = &generator->tool;
    if (!count == !tool->operand_count)
        return fail("give either a TSPLIB file or --cities N");
    for (size_t i = 0; i < tool->operand_count; i++)
        if (!emit_file(generator, tool->operands[i]))
            return false;
    return !count || generator_repeat(generator, make_cities, &count);
}

const struct problem_kind tsp_kind = {
    .name = "tsp",
    .operands_help = "[FILE...]",
    .summary = "Travelling-salesperson problems, from TSPLIB files or random.",
    .example = "ts-gen tsp --cities 12 | ts-solve --dfbnb | ts-stat",
    .generate = generate,
    .domain = &tsp_domain,
};
