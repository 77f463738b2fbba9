/* The formats of the 9th DIMACS challenge: arcs (.gr) and coordinates (.co). */
#include "base/number.h"
#include "domains/graph/formats.h"
#include "domains/words.h"

#include <ctype.h>
#include <inttypes.h>

/* Nodes without arcs take memory too, so a small file may not claim very many. */
enum { MAX_LONE_NODES = 1 << 20, LOOKAHEAD = 1 << 16 };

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

/* What follows the opening comments, up to `*end`; NULL if there is nothing. */
static const char *first_statement(struct source *source, const char **end)
{
    const char *text;
    size_t size;

    if (!source_peek(source, LOOKAHEAD, &text, &size))
        return NULL;
    for (*end = text + size; text < *end; text++) {
        if (*text == 'c')
            while (text + 1 < *end && *text != '\n' && *text != '\r')
                text++;
        else if (!isspace((unsigned char)*text))
            return text;
    }
    return NULL;
}

bool is_dimacs(struct source *source)
{
    const char *end, *text = first_statement(source, &end);
    return text && (begins_with(text, end, "p sp ") || begins_with(text, end, "p aux "));
}

bool is_dimacs_positions(struct source *source)
{
    const char *end, *text = first_statement(source, &end);
    if (!text || !begins_with(text, end, "v "))
        return is_dimacs(source);
    size_t words = 1; /* a list's node "v" would have three */
    for (text++; text < end && *text != '\n' && *text != '\r'; text++)
        words += isblank((unsigned char)text[-1]) && !isblank((unsigned char)*text);
    return words != 3;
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
    double position[2];

    if (words->count != 4 || !word_is(words, 0, "v"))
        return fail("expected a position as 'v NODE X Y'");
    return require_node(&draft->nodes, words->items[1], &node) &&
           parse_reals(words->items + 2, 2, position) &&
           draft_position(draft, node, position[0], position[1]);
}

bool read_dimacs_positions(struct source *source, struct draft *draft)
{
    struct words words;

    if (!draft_positions(draft))
        return false;
    while (read_statement(source, &words))
        if (!word_is(&words, 0, "p") && !read_position(&words, draft))
            return source_fail_here(source);
    return !has_failed() && (check_positions(draft) || source_fail_here(source));
}
