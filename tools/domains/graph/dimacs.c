/* The formats of the 9th DIMACS challenge: arcs (.gr) and coordinates (.co). */
#include "base/number.h"
#include "domains/graph/formats.h"
#include "domains/words.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

/* Nodes without arcs take memory too, so a small file may not claim very many. */
enum { MAX_LONE_NODES = 1 << 20, LOOKAHEAD = 1 << 16 };

#define MAX_COORDINATE 1e15

static bool begins_with(const char *text, const char *end, const char *prefix)
{
    for (; *prefix; prefix++) {
        if (text == end || (*prefix == ' ' ? !isspace((unsigned char)*text) : *text != *prefix))
            return false;
        for (text++; *prefix == ' ' && text < end && isblank((unsigned char)*text);)
            text++;
    }
    return true;
}

bool is_dimacs(struct source *source)
{
    const char *text;
    size_t size;

    if (!source_peek(source, LOOKAHEAD, &text, &size))
        return false;
    for (const char *end = text + size; text < end; text++) {
        if (*text == 'c')
            while (text + 1 < end && *text != '\n' && *text != '\r')
                text++;
        else if (!isspace((unsigned char)*text))
            return begins_with(text, end, "p sp ") || begins_with(text, end, "p aux ");
    }
    return false;
}

static bool read_statement(struct source *source, struct words *words)
{
    while (read_words(source, words))
        if (*words->items[0] != 'c')
            return true;
    return false;
}

static bool parse_reals(char *const *words, size_t count, double *values)
{
    for (size_t i = 0; i < count; i++)
        if (!parse_real(words[i], &values[i]))
            return fail("'%.40s' is not a number", words[i]);
    return true;
}

static bool read_sizes(struct source *source, struct draft *draft, uint64_t *arcs)
{
    struct words words;
    uint64_t nodes;

    if (!read_statement(source, &words) && has_failed())
        return false;
    if (words.count != 4 || !word_is(&words, 0, "p") || !word_is(&words, 1, "sp") ||
        !parse_unsigned(words.items[2], &nodes) || !parse_unsigned(words.items[3], arcs))
        return source_fail(source, "expected the problem line 'p sp NODES ARCS'");
    if (nodes > NETWORK_MAX_NODES || *arcs > NETWORK_MAX_EDGES ||
        nodes > 2 * *arcs + MAX_LONE_NODES)
        return source_fail(source,
                           "past the limits of %d arcs and %d nodes, %d of them without arcs",
                           NETWORK_MAX_EDGES, NETWORK_MAX_NODES, MAX_LONE_NODES);
    draft->nodes.count = (uint32_t)nodes;
    return true;
}

static bool read_arc(const struct words *words, struct draft *draft)
{
    struct edge arc;

    if (words->count != 4 || !word_is(words, 0, "a"))
        return fail("expected an arc as 'a FROM TO COST'");
    return require_node(&draft->nodes, words->items[1], &arc.from) &&
           require_node(&draft->nodes, words->items[2], &arc.to) &&
           parse_reals(words->items + 3, 1, &arc.cost) && draft_edge(draft, arc);
}

bool read_dimacs_arcs(struct source *source, struct draft *draft)
{
    struct words words;
    uint64_t arcs;

    draft->directed = true;
    if (!read_sizes(source, draft, &arcs))
        return false;
    while (read_statement(source, &words))
        if (!read_arc(&words, draft))
            return source_fail_here(source);
    return !has_failed() &&
           (draft->edge_count == arcs ||
            source_fail(source, "the file has %zu arcs, but its problem line says %" PRIu64,
                        draft->edge_count, arcs));
}

static bool read_position(const struct words *words, struct draft *draft)
{
    uint32_t node;

    if (words->count != 4 || !word_is(words, 0, "v"))
        return fail("expected a position as 'v NODE X Y'");
    if (!require_node(&draft->nodes, words->items[1], &node))
        return false;

    double *position = draft->guidance + 2 * (size_t)node;
    if (!isnan(*position))
        return fail("node %s already has a position", words->items[1]);
    return parse_reals(words->items + 2, 2, position) &&
           (fmax(fabs(position[0]), fabs(position[1])) <= MAX_COORDINATE ||
            fail("a coordinate is beyond the limit of %g", MAX_COORDINATE));
}

struct scale {
    double x, y;
    double length;               /* of all the arcs together */
    const struct edge *cheapest; /* for its length, so that it sets the scale */
};

/* The largest scale of that aspect under which no arc is longer than its cost. */
static struct scale fit_scale(const struct draft *draft, double aspect)
{
    double factor = NETWORK_MAX_COST, total = 0;
    const struct edge *cheapest = NULL;

    for (size_t i = 0; i < draft->edge_count; i++) {
        const struct edge *arc = &draft->edges[i];
        const double *from = draft->guidance + 2 * (size_t)arc->from;
        const double *to = draft->guidance + 2 * (size_t)arc->to;
        double x = (from[0] - to[0]) * aspect, y = from[1] - to[1], length = sqrt(x * x + y * y);
        if (arc->cost < factor * length) {
            factor = arc->cost / length;
            cheapest = arc;
        }
        total += length;
    }
    return total > 0 ? (struct scale){factor * aspect, factor, factor * total, cheapest}
                     : (struct scale){0};
}

/* One arc that is nearly free leaves a heuristic that hardly guides the search. */
static void mention_weakness(const struct source *source, const struct draft *draft,
                             struct scale scale)
{
    double costs = 0;
    for (size_t i = 0; i < draft->edge_count; i++)
        costs += draft->edges[i].cost;
    if (scale.length >= costs / 20)
        return;
    if (!scale.cheapest) {
        notice("%s: the ends of every arc coincide, so h is 0 everywhere", source_name(source));
        return;
    }
    struct buffer ends = {0};
    describe_node(&draft->nodes, scale.cheapest->from, &ends);
    buffer_append_text(&ends, " to ");
    describe_node(&draft->nodes, scale.cheapest->to, &ends);
    notice("%s: the arc from %s costs %g, so for straight lines not to overestimate, h is %s0 "
           "everywhere",
           source_name(source), buffer_text(&ends), scale.cheapest->cost,
           scale.length > 0 ? "nearly " : "");
    buffer_free(&ends);
}

/* X is often a longitude, whose degrees shrink toward the poles, so several aspects are tried.
 * Measuring from the first node keeps the digits that nearby nodes differ in. */
static void rescale(const struct source *source, struct draft *draft)
{
    struct scale best = fit_scale(draft, 1);

    for (int sixteenths = 15; sixteenths >= 8; sixteenths--) {
        struct scale scale = fit_scale(draft, sixteenths / 16.0);
        if (scale.length > best.length)
            best = scale;
    }
    mention_weakness(source, draft, best);
    for (size_t node = draft->nodes.count; node-- > 0;) {
        double *position = draft->guidance + 2 * node;
        position[0] = (position[0] - draft->guidance[0]) * best.x;
        position[1] = (position[1] - draft->guidance[1]) * best.y;
    }
}

bool read_dimacs_coordinates(struct source *source, struct draft *draft)
{
    struct words words;

    if (!draft_guide(draft, GUIDE_COORDINATES))
        return false;
    while (read_statement(source, &words))
        if (!word_is(&words, 0, "p") && !read_position(&words, draft))
            return source_fail_here(source);
    if (has_failed())
        return false;
    for (uint32_t node = 0; node < draft->nodes.count; node++) {
        if (isnan(draft->guidance[2 * (size_t)node])) {
            struct buffer name = {0};
            describe_node(&draft->nodes, node, &name);
            record_failure("the file ends with no position for node %s", buffer_text(&name));
            buffer_free(&name);
            return source_fail_here(source);
        }
    }
    rescale(source, draft);
    return !has_failed();
}
