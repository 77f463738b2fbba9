/* Edge lists, and the lists of estimates and of pairs that go with any graph. */
#include "domains/graph/formats.h"
#include "domains/graph/listing.h"

#include "cli/tool.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#define FROM " from source src start origin tail u node1 "
#define TO " to target dst dest destination goal end head v node2 "
#define COST " cost weight distance dist length w km miles time value "

static bool take_edge(void *draft, const char *const *names, double cost)
{
    struct edge edge = {.cost = cost};
    return draft_node(draft, names[0], &edge.from) && draft_node(draft, names[1], &edge.to) &&
           draft_edge(draft, edge);
}

/* Gephi says on each row which kind of edge it is. */
static bool check_direction(void *context, const char *type)
{
    const struct draft *draft = context;
    if (strcasecmp(type, draft->directed ? "undirected" : "directed") != 0)
        return true;
    return fail("this edge is marked %s; %s --directed, or list each way as a directed edge", type,
                draft->directed ? "leave out" : "give");
}

/* "Sibiu" and "sibiu" may well be one place, mistyped. */
static bool mention_near_twins(const struct source *source, const struct dictionary *names)
{
    struct dictionary folded = {0};
    struct buffer key = {0};

    for (size_t i = 0, twin; i < names->count; i++) {
        const char *name = dictionary_text(names, i);
        key.size = 0;
        for (const char *c = name; *c && strcmp(c, ".") != 0; c++)
            buffer_append_char(&key, (char)tolower((unsigned char)*c));
        if (!dictionary_add(&folded, buffer_text(&key), &twin) || key.failed)
            break;
        if (twin < i) {
            notice("%s: '%s' and '%s' are two nodes; spell them alike if they are one",
                   source_name(source), dictionary_text(names, twin), name);
            break;
        }
    }
    dictionary_free(&folded);
    buffer_free(&key);
    return !has_failed();
}

bool read_edge_list(struct source *source, struct draft *draft)
{
    static const struct listing listing = {
        2, {{"from", FROM}, {"to", TO}, {"cost", COST}}, true, take_edge, check_direction};
    return read_listing(source, &listing, &draft->nodes, draft) &&
           mention_near_twins(source, &draft->nodes.names);
}

static bool take_estimate(void *context, const char *const *names, double h)
{
    struct draft *draft = context;
    uint32_t node;

    if (!require_node(&draft->nodes, names[0], &node))
        return false;
    if (h < 0)
        return fail("the estimate %g is negative", h);
    if (!isnan(draft->guidance[node]) && draft->guidance[node] != h)
        return fail("'%.80s' already has the estimate %g", names[0], draft->guidance[node]);
    draft->guidance[node] = fabs(h); /* "-0" */
    return true;
}

bool read_estimates(struct source *source, struct draft *draft)
{
    static const struct listing listing = {
        1,
        {{"name", " name node state city vertex id "}, {"estimate", " h estimate heuristic "}},
        false,
        take_estimate,
        NULL};

    if (!draft_guide(draft, GUIDE_ESTIMATES) ||
        !read_listing(source, &listing, &draft->nodes, draft))
        return false;
    for (uint32_t node = 0; node < draft->nodes.count; node++)
        if (isnan(draft->guidance[node]))
            draft->guidance[node] = 0;
    return true;
}

struct pairing {
    const struct nodes *nodes;
    struct draft *pairs;
};

static bool take_pair(void *context, const char *const *names, double known_cost)
{
    const struct pairing *pairing = context;
    struct edge pair = {0};

    (void)known_cost;
    return require_node(pairing->nodes, names[0], &pair.from) &&
           require_node(pairing->nodes, names[1], &pair.to) && draft_edge(pairing->pairs, pair);
}

bool read_pairs(struct source *source, const struct nodes *nodes, struct draft *pairs)
{
    static const struct listing listing = {
        2, {{"start", FROM}, {"goal", TO}, {"cost", COST}}, true, take_pair, NULL};
    return read_listing(source, &listing, nodes, &(struct pairing){nodes, pairs});
}
