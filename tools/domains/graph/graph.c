/* ts-gen graph: routes on edge lists and DIMACS graphs. */
#include "base/memory.h"
#include "base/text.h"
#include "domains/graph/formats.h"
#include "domains/graph/roads.h"
#include "domains/words.h"

#include <stdlib.h>
#include <unistd.h>

struct settings {
    const char *path, *start, *goal, *pairs, *estimates, *coordinates, *positions;
    bool directed;
};

static bool check_settings(const struct tool *tool, const struct settings *settings)
{
    if (tool->operand_count != 1)
        return fail("expected one graph file, or - for standard input");
    if (settings->estimates && settings->coordinates)
        return fail("--estimates and --coordinates are two heuristics; give one");
    if (settings->pairs && settings->estimates)
        return fail("--estimates are for one goal; give --start and --goal instead of --pairs");
    if (settings->pairs)
        return (!settings->start && !settings->goal) ||
               fail("--pairs has its own starts and goals; leave out --start and --goal");
    return (settings->start && settings->goal) ||
           fail("give both --start NODE and --goal NODE, or --pairs FILE");
}

typedef bool draft_reader(struct source *source, struct draft *draft);

static bool load(const char *path, draft_reader *read, struct draft *draft)
{
    struct source *source = source_open(path);
    bool done = source && read(source, draft);
    source_close(source);
    return done;
}

/* The ".gr" of "roads.gr" or "roads.gr.gz", or NULL. */
static const char *dimacs_ending(const char *path)
{
    if (ends_with(path, ".gr.gz"))
        return strchr(path, '\0') - strlen(".gr.gz");
    return ends_with(path, ".gr") ? strrchr(path, '.') : NULL;
}

static bool read_graph(struct source *source, struct draft *draft)
{
    return is_dimacs(source) ? read_dimacs_arcs(source, draft)
                             : !has_failed() && read_edge_list(source, draft);
}

static bool read_positions(struct source *source, struct draft *draft)
{
    return is_dimacs_positions(source) ? read_dimacs_positions(source, draft)
                                       : !has_failed() && read_position_list(source, draft);
}

static bool read_coordinates(struct source *source, struct draft *draft)
{
    return read_positions(source, draft) && guide_by_positions(source, draft);
}

static bool read_dimacs_coordinates(struct source *source, struct draft *draft)
{
    return read_dimacs_positions(source, draft) && guide_by_positions(source, draft);
}

static bool read_guide(struct source *source, struct draft *draft)
{
    return is_dimacs(source) ? read_dimacs_coordinates(source, draft)
                             : !has_failed() && read_estimates(source, draft);
}

static bool load_coordinates_beside(const char *path, struct draft *draft)
{
    static const char *const endings[] = {".co", ".co.gz"};
    const char *ending = dimacs_ending(path);
    bool done = true;

    for (size_t i = 0; ending && done && !draft->guide && i < COUNT_OF(endings); i++) {
        char *sibling = format_text("%.*s%s", (int)(ending - path), path, endings[i]);
        done = sibling &&
               (access(sibling, F_OK) != 0 || load(sibling, read_dimacs_coordinates, draft));
        free(sibling);
    }
    return done;
}

static bool load_guide(const struct settings *settings, struct draft *draft)
{
    if (settings->estimates)
        return load(settings->estimates, read_guide, draft);
    if (settings->coordinates)
        return load(settings->coordinates, read_coordinates, draft);
    return load_coordinates_beside(settings->path, draft);
}

static bool load_graph(const struct settings *settings, struct draft *draft)
{
    draft->directed = settings->directed;
    return load(settings->path, dimacs_ending(settings->path) ? read_dimacs_arcs : read_graph,
                draft) &&
           load_guide(settings, draft) &&
           (!settings->positions || load(settings->positions, read_positions, draft));
}

static bool load_pairs(const struct settings *settings, const struct nodes *nodes,
                       struct draft *pairs)
{
    if (!settings->pairs) {
        struct edge pair = {0};
        return (require_node(nodes, settings->start, &pair.from) || fail_in("--start")) &&
               (require_node(nodes, settings->goal, &pair.to) || fail_in("--goal")) &&
               draft_edge(pairs, pair);
    }

    struct source *source = source_open(settings->pairs);
    bool done = source && read_pairs(source, nodes, pairs);
    source_close(source);
    return done;
}

static bool generate(struct generator *generator)
{
    struct settings settings = {0};
    const struct option_spec options[] = {
        {"start", "NODE", "where the route begins", option_text, .target = &settings.start},
        {"goal", "NODE", "where it ends", option_text, .target = &settings.goal},
        {"pairs", "FILE", "rows of start and goal: one problem each", option_text,
         .target = &settings.pairs},
        {"directed", NULL, "an edge leads one way only, as DIMACS arcs always do", option_flag,
         .target = &settings.directed},
        {"estimates", "FILE", "rows of name and h; nodes left out get 0", option_text,
         .target = &settings.estimates},
        {"positions", "FILE", "rows of name, x and y: where ts-plot draws each node", option_text,
         .target = &settings.positions},
        {"coordinates", "FILE",
         "the same or a DIMACS .co file, for a straight-line h too (the one beside the .gr file)",
         option_text, .target = &settings.coordinates},
        {0},
    };
    if (!generator_start(generator, options) || !check_settings(&generator->tool, &settings))
        return false;
    settings.path = generator->tool.operands[0];

    struct draft draft = {0}, pairs = {0};
    char *name = file_stem(settings.path);
    bool done =
        name && load_graph(&settings, &draft) && load_pairs(&settings, &draft.nodes, &pairs);
    const char *heuristic = draft.guide == GUIDE_ESTIMATES ? BY_ESTIMATES : BY_STRAIGHT_LINE;
    done = done && emit_journeys(generator, &draft,
                                 (struct journeys){name, heuristic, pairs.edges, pairs.edge_count});
    draft_free(&draft);
    draft_free(&pairs);
    free(name);
    return done;
}

const struct problem_kind graph_kind = {
    .name = "graph",
    .never_random = true,
    .operands_help = "FILE",
    .summary = "Routes on edge lists and DIMACS graphs.",
    .details = "FILE has rows of 'from to [cost]', separated by tabs, commas, semicolons or\n"
               "spaces, with or without a header; or it is a DIMACS .gr file.",
    .example = "ts-gen graph roads.csv --start Leeds --goal York | ts-solve --ucs | ts-stat --path",
    .generate = generate,
    .domain = &graph_domain,
};
