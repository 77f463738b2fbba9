/* ts-gen romania: the road map of Russell and Norvig's "Artificial Intelligence". */
#include "base/memory.h"
#include "domains/graph/roads.h"

#include <math.h>
#include <strings.h>

// clang-format off
enum city {
    ARAD, BUCHAREST, CRAIOVA, DROBETA, EFORIE, FAGARAS, GIURGIU, HIRSOVA, IASI, LUGOJ, MEHADIA,
    NEAMT, ORADEA, PITESTI, RIMNICU, SIBIU, TIMISOARA, URZICENI, VASLUI, ZERIND, CITY_COUNT
};

static const struct {
    const char *name;
    double to_bucharest; /* in a straight line */
    double x, y;         /* on the page */
} cities[CITY_COUNT] = {
    {"Arad", 366, 91, 492},            {"Bucharest", 0, 400, 327},    {"Craiova", 160, 253, 288},
    {"Drobeta", 242, 165, 299},        {"Eforie", 161, 562, 293},     {"Fagaras", 176, 305, 449},
    {"Giurgiu", 77, 375, 270},         {"Hirsova", 151, 534, 350},    {"Iasi", 226, 473, 506},
    {"Lugoj", 244, 165, 379},          {"Mehadia", 241, 168, 339},    {"Neamt", 234, 406, 537},
    {"Oradea", 380, 131, 571},         {"Pitesti", 100, 320, 368},    {"Rimnicu Vilcea", 193, 233, 410},
    {"Sibiu", 253, 207, 457},          {"Timisoara", 329, 94, 410},   {"Urziceni", 80, 456, 350},
    {"Vaslui", 199, 509, 444},         {"Zerind", 374, 108, 531},
};

static const struct edge roads[] = {
    {ARAD, ZERIND, 75},        {ARAD, SIBIU, 140},        {ARAD, TIMISOARA, 118},
    {ZERIND, ORADEA, 71},      {ORADEA, SIBIU, 151},      {TIMISOARA, LUGOJ, 111},
    {LUGOJ, MEHADIA, 70},      {MEHADIA, DROBETA, 75},    {DROBETA, CRAIOVA, 120},
    {CRAIOVA, RIMNICU, 146},   {CRAIOVA, PITESTI, 138},   {SIBIU, RIMNICU, 80},
    {SIBIU, FAGARAS, 99},      {RIMNICU, PITESTI, 97},    {FAGARAS, BUCHAREST, 211},
    {PITESTI, BUCHAREST, 101}, {BUCHAREST, GIURGIU, 90},  {BUCHAREST, URZICENI, 85},
    {URZICENI, HIRSOVA, 98},   {HIRSOVA, EFORIE, 86},     {URZICENI, VASLUI, 142},
    {VASLUI, IASI, 92},        {IASI, NEAMT, 87},
};
// clang-format on

static bool option_city(const struct option_spec *spec, const char *text)
{
    struct buffer names = {0};

    for (uint32_t city = 0; city < CITY_COUNT; city++) {
        if (strcasecmp(text, cities[city].name) == 0) {
            *(uint32_t *)spec->target = city;
            return true;
        }
    }
    for (uint32_t city = 0; city < CITY_COUNT; city++)
        buffer_printf(&names, "%s%s", city ? ", " : "", cities[city].name);
    record_failure("no city is called '%s'; the map has %s", text, buffer_text(&names));
    buffer_free(&names);
    return false;
}

static bool draw_map(struct draft *draft, uint32_t goal)
{
    for (uint32_t city = 0, node; city < CITY_COUNT; city++)
        if (!draft_node(draft, cities[city].name, &node))
            return false;
    for (size_t i = 0; i < COUNT_OF(roads); i++)
        if (!draft_edge(draft, roads[i]))
            return false;
    if (!draft_guide(draft, GUIDE_ESTIMATES) || !draft_positions(draft))
        return false;
    for (uint32_t city = 0; city < CITY_COUNT; city++)
        if (!draft_position(draft, city, cities[city].x, cities[city].y))
            return false;
    /* By the triangle inequality, the straight line to any goal is at least this long. */
    for (uint32_t city = 0; city < CITY_COUNT; city++)
        draft->guidance[city] = fabs(cities[city].to_bucharest - cities[goal].to_bucharest);
    return true;
}

static bool generate(struct generator *generator)
{
    struct edge ends = {.from = ARAD, .to = BUCHAREST};
    const struct option_spec options[] = {
        {"start", "CITY", "where the journey begins (Arad)", option_city, .target = &ends.from},
        {"goal", "CITY", "where it ends (Bucharest)", option_city, .target = &ends.to},
        {0},
    };
    struct draft draft = {0};

    bool done =
        generator_start(generator, options) && draw_map(&draft, ends.to) &&
        emit_journeys(generator, &draft, (struct journeys){"romania", BY_STRAIGHT_LINE, &ends, 1});
    draft_free(&draft);
    return done;
}

const struct problem_kind romania_kind = {
    .name = "romania",
    .never_random = true,
    .summary = "The textbook road map.",
    .example = "ts-gen romania | ts-solve --greedy | ts-stat --path",
    .generate = generate,
    .domain = &graph_domain,
};
