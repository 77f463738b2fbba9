/* Edge lists, and the lists of estimates and of pairs that go with any graph. */
#include "domains/graph/formats.h"
#include "domains/graph/listing.h"

#include "base/number.h"
#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <strings.h>

#define FROM "source src start origin tail u node1 from_node_id"
#define TO "target dst dest destination goal end head v node2 to_node_id"
#define NODE "node state city vertex id"
#define COST "weight distance dist length w km miles time value"

static bool take_edge(void *draft, const struct listed_row *row)
{
    struct edge edge = {.cost = row->number};
    return draft_node(draft, row->names[0], &edge.from) &&
           draft_node(draft, row->names[1], &edge.to) && draft_edge(draft, edge);
}

/* Gephi says on each row which kind of edge it is. */
static bool check_direction(void *context, const char *type)
{
    const struct draft *draft = context;
    if (!*type || strcasecmp(type, draft->directed ? "undirected" : "directed") != 0)
        return true;
    return fail("this edge is marked %s; %s --directed, or list each way as a directed edge", type,
                draft->directed ? "leave out" : "give");
}

/* The collections of SNAP and KONECT, and Matrix Market, say at the top which kind a graph is. */
static void take_remark(void *context, const struct source *source, const char *text)
{
    static const char *const openings[] = {
        "directed graph ", "directed graph:", "directed network ", "directed: true ",
        "directed=true ",  "asym ",           "matrixmarket ",     NULL};
    struct draft *draft = context;
    text += strspn(text, "#% ");
    bool says_so = strcasecmp(text, "directed ") == 0;
    for (const char *const *opening = openings; *opening; opening++)
        says_so |= strncasecmp(text, *opening, strlen(*opening)) == 0;
    if (draft->directed || !says_so || strcasestr(text, "symmetric"))
        return;
    draft->directed = true;
    notice("%s:%" PRIu64 ": the file says that it is directed, so each edge leads one way",
           source_name(source), source_line_number(source));
}

static bool names_number(const struct draft *draft, uint32_t node, double *number)
{
    return parse_real(dictionary_text(&draft->nodes.names, node), number);
}

/* Whether the first row would be right as "NODES EDGES", or as Matrix Market's "N N EDGES". */
static bool opens_with_counts(const struct draft *draft)
{
    struct edge first = draft->edges[0];
    double nodes, second, rest = (double)draft->edge_count - 1;
    if (rest == 0 || !names_number(draft, first.from, &nodes) ||
        !names_number(draft, first.to, &second) ||
        (second != rest && (second != nodes || first.cost != rest)))
        return false;
    bool from_recurs = false, to_recurs = first.to == first.from;
    for (size_t i = 1; i < draft->edge_count; i++) {
        from_recurs |= draft->edges[i].from == first.from || draft->edges[i].to == first.from;
        to_recurs |= draft->edges[i].from == first.to || draft->edges[i].to == first.to;
    }
    return draft->nodes.count - !from_recurs - !to_recurs <= nodes;
}

/* A larger matrix has too many cells to pass for edges. */
static bool looks_like_matrix(const struct draft *draft)
{
    const struct edge *rows = draft->edges;
    double top, middle, across, down;
    if (draft->edge_count < 2 || draft->edge_count > 3 ||
        !names_number(draft, rows[0].from, &top) || !names_number(draft, rows[0].to, &across) ||
        !names_number(draft, rows[1].from, &down) || !names_number(draft, rows[1].to, &middle) ||
        top != 0 || middle != 0)
        return false;
    if (draft->edge_count == 3)
        return rows[2].cost == 0;
    return rows[0].cost == 1 && rows[1].cost == 1 && (across != 1 || down != 1);
}

/* Other ways to write a graph can read as an edge list, but as that of another graph. */
static bool check_bare(void *context, const struct source *source, uint64_t line)
{
    const struct draft *draft = context;
    const char *doubt =
        opens_with_counts(draft)
            ? "this line could be an edge, or the numbers of nodes and edges; put "
              "# before it"
        : looks_like_matrix(draft)
            ? "this looks like an adjacency matrix; list its edges as 'from to cost'"
            : NULL;
    return !doubt || fail("%s:%" PRIu64 ": %s, or if it is an edge, put a header such as 'from to' "
                          "or 'from to cost' above it",
                          source_name(source), line, doubt);
}

/* "Sibiu" and "sibiu" may well be one place, mistyped, and so may "7" and "7.0". */
static bool mention_near_twins(const struct source *source, const struct dictionary *names)
{
    struct dictionary folded = {0};
    struct buffer key = {0};

    for (size_t i = 0, twin; i < names->count; i++) {
        const char *name = dictionary_text(names, i);
        key.size = 0;
        for (const char *c = name; *c && strcmp(c, ".") != 0 && strcmp(c, ".0") != 0; c++)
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
        2,
        {{"from", FROM}, {"to", TO}, {"cost", COST}, {"type", "direction"}},
        .number_optional = true,
        .take = take_edge,
        .check_type = check_direction,
        .take_remark = take_remark,
        .check_bare = check_bare};
    return read_listing(source, &listing, &draft->nodes, draft) &&
           mention_near_twins(source, &draft->nodes.names);
}

static bool take_estimate(void *context, const struct listed_row *row)
{
    double h = row->number;
    struct draft *draft = context;
    uint32_t node;

    if (!require_node(&draft->nodes, row->names[0], &node))
        return false;
    if (h < 0)
        return fail("the estimate %g is negative", h);
    if (!isnan(draft->guidance[node]) && draft->guidance[node] != h)
        return fail("'%.80s' already has the estimate %g", row->names[0], draft->guidance[node]);
    draft->guidance[node] = fabs(h); /* "-0" */
    return true;
}

bool read_estimates(struct source *source, struct draft *draft)
{
    static const struct listing listing = {
        1, {{"name", NODE}, {"estimate", "h heuristic"}, {"type", NULL}}, .take = take_estimate};

    if (!draft_guide(draft, GUIDE_ESTIMATES) ||
        !read_listing(source, &listing, &draft->nodes, draft))
        return false;
    uint32_t missing = 0, first = 0;
    for (uint32_t node = draft->nodes.count; node-- > 0;) {
        if (isnan(draft->guidance[node])) {
            draft->guidance[node] = 0;
            missing++;
            first = node;
        }
    }
    if (missing) {
        struct buffer name = {0};
        describe_node(&draft->nodes, first, &name);
        notice("%s has no estimate for %" PRIu32 " node%s, such as '%.80s'; h is 0 there",
               source_name(source), missing, plural(missing), buffer_text(&name));
        buffer_free(&name);
    }
    return !has_failed();
}

struct placing {
    struct draft *draft;
    uint64_t strangers; /* rows that name no node of the graph */
};

/* A list of places may well hold some that no road leads to. A mistyped name still fails, since
 * its node is then left without a position. */
static bool take_position(void *context, const struct listed_row *row)
{
    struct placing *placing = context;
    uint32_t node;

    if (find_node(&placing->draft->nodes, row->names[0], &node))
        return draft_position(placing->draft, node, row->second, row->number);
    placing->strangers++;
    return true;
}

bool read_position_list(struct source *source, struct draft *draft)
{
    static const struct listing listing = {2,
                                           {{"name", NODE " place label"},
                                            {"x", "lon lng long longitude east easting"},
                                            {"y", "lat latitude north northing"},
                                            {"type", NULL}},
                                           .second_is_number = true,
                                           .take = take_position};
    struct placing placing = {draft, 0};

    if (!draft_positions(draft) || !read_listing(source, &listing, &draft->nodes, &placing))
        return false;
    if (!check_positions(draft))
        return source_fail_here(source);
    if (placing.strangers)
        notice("%s: left out %" PRIu64 " row%s whose node is in no edge", source_name(source),
               placing.strangers, plural(placing.strangers));
    return true;
}

struct pairing {
    const struct nodes *nodes;
    struct draft *pairs;
};

static bool take_pair(void *context, const struct listed_row *row)
{
    const struct pairing *pairing = context;
    struct edge pair = {0};

    return require_node(pairing->nodes, row->names[0], &pair.from) &&
           require_node(pairing->nodes, row->names[1], &pair.to) &&
           draft_edge(pairing->pairs, pair);
}

bool read_pairs(struct source *source, const struct nodes *nodes, struct draft *pairs)
{
    static const struct listing listing = {
        2,
        {{"start", "from " FROM}, {"goal", "to " TO}, {"cost", COST}, {"type", NULL}},
        .number_optional = true,
        .number_unused = true,
        .take = take_pair};
    return read_listing(source, &listing, nodes, &(struct pairing){nodes, pairs});
}
