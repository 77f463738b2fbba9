#include "domains/graph/network.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>

#define MOST_EXACT 0x1p50

enum { NODES, ARCS, GUIDE, NAME_BYTES, HEADER_WORDS };

/* Where each part of the asset begins, in bytes. */
struct layout {
    size_t costs, guidance, first_arcs, heads, names, positions, end;
};

static struct layout layout_of(size_t nodes, size_t arcs, enum guide guide, size_t name_bytes)
{
    struct layout layout = {.costs = HEADER_WORDS * sizeof(uint32_t)};
    layout.guidance = layout.costs + arcs * sizeof(uint64_t);
    layout.first_arcs = layout.guidance + nodes * guide * sizeof(uint64_t);
    layout.heads = layout.first_arcs + (nodes + 1) * sizeof(uint32_t);
    layout.names = layout.heads + arcs * sizeof(uint32_t);
    layout.positions = layout.names + name_bytes;
    layout.end = layout.positions + nodes * 2 * sizeof(uint64_t);
    return layout;
}

bool find_node(const struct nodes *nodes, const char *name, uint32_t *node)
{
    uint64_t number;

    if (nodes->names.count)
        number = dictionary_find(&nodes->names, name);
    else if (parse_unsigned(name, &number))
        number--;
    else
        return false;
    *node = (uint32_t)number;
    return number < nodes->count;
}

bool require_node(const struct nodes *nodes, const char *name, uint32_t *node)
{
    if (find_node(nodes, name, node))
        return true;
    return nodes->names.count
               ? fail("no edge names the node '%.80s'; letter case matters", name)
               : fail("there is no node '%.80s'; they are numbered 1 to %u", name, nodes->count);
}

void describe_node(const struct nodes *nodes, uint32_t node, struct buffer *text)
{
    char digits[NUMBER_ROOM];

    if (nodes->names.count)
        buffer_append_text(text, dictionary_text(&nodes->names, node));
    else
        buffer_append(text, digits, (size_t)(put_unsigned(digits, node + 1) - digits));
}

bool draft_node(struct draft *draft, const char *name, uint32_t *node)
{
    size_t number;

    if (strlen(name) > TSB_MAX_STATE)
        return fail("a name is longer than the limit of %u bytes", TSB_MAX_STATE);
    if (!dictionary_add(&draft->nodes.names, name, &number))
        return false;
    draft->nodes.count = (uint32_t)draft->nodes.names.count;
    *node = (uint32_t)number;
    return number < NETWORK_MAX_NODES || fail("more nodes than the limit of %d", NETWORK_MAX_NODES);
}

bool draft_edge(struct draft *draft, struct edge edge)
{
    if (edge.cost < 0)
        return fail("the cost %g is negative; these searches need costs of 0 or more", edge.cost);
    if (edge.cost > NETWORK_MAX_COST)
        return fail("the cost %g is above the limit of %g", edge.cost, NETWORK_MAX_COST);
    if (draft->edge_count == NETWORK_MAX_EDGES)
        return fail("more edges than the limit of %d", NETWORK_MAX_EDGES);
    if (!RESERVE(draft->edges, draft->edge_capacity, draft->edge_count + 1))
        return false;
    edge.cost = fabs(edge.cost); /* "-0" */
    draft->edges[draft->edge_count++] = edge;
    return true;
}

static double *allocate_unknowns(size_t count)
{
    double *reals = allocate(count, sizeof *reals);
    for (size_t i = 0; reals && i < count; i++)
        reals[i] = NAN;
    return reals;
}

bool draft_guide(struct draft *draft, enum guide guide)
{
    draft->guide = guide;
    return (draft->guidance = allocate_unknowns((size_t)draft->nodes.count * guide));
}

bool draft_positions(struct draft *draft)
{
    free(draft->positions);
    return (draft->positions = allocate_unknowns(2 * (size_t)draft->nodes.count));
}

static bool fail_at_node(const struct draft *draft, uint32_t node, const char *before,
                         const char *after)
{
    struct buffer name = {0};
    describe_node(&draft->nodes, node, &name);
    record_failure("%snode %.80s%s", before, buffer_text(&name), after);
    buffer_free(&name);
    return false;
}

bool draft_position(struct draft *draft, uint32_t node, double x, double y)
{
    double *position = draft->positions + 2 * (size_t)node;
    if (!isnan(position[0]) && (position[0] != x || position[1] != y))
        return fail_at_node(draft, node, "", " already has a position");
    position[0] = x;
    position[1] = y;
    return fmax(fabs(x), fabs(y)) <= NETWORK_MAX_COORDINATE ||
           fail("a coordinate is beyond the limit of %g", NETWORK_MAX_COORDINATE);
}

bool check_positions(const struct draft *draft)
{
    for (uint32_t node = 0; node < draft->nodes.count; node++)
        if (isnan(draft->positions[2 * (size_t)node]))
            return fail_at_node(draft, node, "the file ends with no position for ", "");
    return true;
}

static uint64_t real_to_store(double real)
{
    uint64_t stored;
    memcpy(&stored, &real, sizeof stored);
    return htole64(stored);
}

static bool runs_both_ways(const struct draft *draft, struct edge edge)
{
    return !draft->directed && edge.from != edge.to;
}

/* A counting sort by tail. Filling each node's range from its end keeps the file's order. */
static void pack_arcs(const struct draft *draft, uint32_t *first_arcs, uint32_t *heads,
                      uint64_t *costs)
{
    for (size_t i = 0; i < draft->edge_count; i++) {
        first_arcs[draft->edges[i].from]++;
        first_arcs[draft->edges[i].to] += runs_both_ways(draft, draft->edges[i]);
    }
    for (uint32_t node = 0; node < draft->nodes.count; node++)
        first_arcs[node + 1] += first_arcs[node];
    for (size_t i = draft->edge_count; i-- > 0;) {
        struct edge edge = draft->edges[i];
        const uint32_t ends[] = {edge.from, edge.to};
        for (int back = runs_both_ways(draft, edge); back >= 0; back--) {
            uint32_t arc = --first_arcs[ends[back]];
            heads[arc] = htole32(ends[!back]);
            costs[arc] = real_to_store(edge.cost);
        }
    }
    for (uint32_t node = 0; node <= draft->nodes.count; node++)
        first_arcs[node] = htole32(first_arcs[node]);
}

void *draft_pack(const struct draft *draft, size_t *size)
{
    const struct dictionary *names = &draft->nodes.names;
    size_t arcs = draft->edge_count, name_bytes = 0;

    for (size_t i = 0; i < draft->edge_count; i++)
        arcs += runs_both_ways(draft, draft->edges[i]);
    for (size_t i = 0; i < names->count; i++)
        name_bytes += strlen(dictionary_text(names, i)) + 1;
    if (name_bytes > UINT32_MAX) {
        record_failure("the nodes' names take more than the limit of 4 GiB");
        return NULL;
    }

    struct layout layout = layout_of(draft->nodes.count, arcs, draft->guide, name_bytes);
    char *bytes = allocate(*size = draft->positions ? layout.end : layout.positions, 1);
    if (!bytes)
        return NULL;
    const uint32_t header[HEADER_WORDS] = {htole32(draft->nodes.count), htole32((uint32_t)arcs),
                                           htole32(draft->guide), htole32((uint32_t)name_bytes)};
    memcpy(bytes, header, sizeof header);
    pack_arcs(draft, (uint32_t *)(bytes + layout.first_arcs), (uint32_t *)(bytes + layout.heads),
              (uint64_t *)(bytes + layout.costs));
    for (size_t i = 0; i < (size_t)draft->nodes.count * draft->guide; i++)
        ((uint64_t *)(bytes + layout.guidance))[i] = real_to_store(draft->guidance[i]);
    char *name = bytes + layout.names;
    for (size_t i = 0; i < names->count; i++)
        name = stpcpy(name, dictionary_text(names, i)) + 1;
    for (size_t i = 0; draft->positions && i < 2 * (size_t)draft->nodes.count; i++) {
        uint64_t stored = real_to_store(draft->positions[i]);
        memcpy(bytes + layout.positions + i * sizeof stored, &stored, sizeof stored);
    }
    return bytes;
}

void draft_free(struct draft *draft)
{
    dictionary_free(&draft->nodes.names);
    free(draft->edges);
    free(draft->guidance);
    free(draft->positions);
}

static bool check_arcs(struct network *network)
{
    uint32_t arc = 0;

    network->whole = network->guide != GUIDE_COORDINATES;
    for (uint32_t node = 0; node < network->nodes.count; node++) {
        uint32_t end = le32toh(network->first_arcs[node + 1]);
        double dearest = 0;
        if (le32toh(network->first_arcs[node]) != arc || end < arc || end > network->arc_count)
            return false;
        for (; arc < end; arc++) {
            double cost = stored_real(network->costs[arc]);
            if (le32toh(network->heads[arc]) >= network->nodes.count ||
                !(cost >= 0 && cost <= NETWORK_MAX_COST))
                return false;
            network->whole &= cost == floor(cost);
            dearest = cost > dearest ? cost : dearest;
        }
        network->longest_path += dearest;
    }
    network->whole &= network->longest_path < MOST_EXACT;
    return true;
}

static bool check_guidance(struct network *network)
{
    for (size_t i = 0; i < (size_t)network->nodes.count * network->guide; i++) {
        double real = stored_real(network->guidance[i]);
        if (!(network->guide == GUIDE_ESTIMATES ? real >= 0 : isfinite(real)))
            return false;
        network->whole &= real == floor(real) && (real < MOST_EXACT || isinf(real));
    }
    return true;
}

double network_position(const struct network *network, uint32_t node, size_t axis)
{
    const char *reals = network->positions ? network->positions : (const char *)network->guidance;
    uint64_t stored;
    memcpy(&stored, reals + (2 * (size_t)node + axis) * sizeof stored, sizeof stored);
    return stored_real(stored);
}

static bool has_sound_positions(const struct network *network)
{
    for (uint32_t node = 0; network->positions && node < network->nodes.count; node++)
        for (size_t axis = 0; axis < 2; axis++)
            if (!(fabs(network_position(network, node, axis)) <= NETWORK_MAX_COORDINATE))
                return false;
    return true;
}

static bool index_names(struct nodes *nodes, const char *name, const char *end)
{
    if (name == end)
        return true;
    if (end[-1] != '\0')
        return false;
    for (size_t expected = 0, number; name < end; name += strlen(name) + 1)
        if (!dictionary_add(&nodes->names, name, &number) || number != expected++)
            return false;
    return nodes->names.count == nodes->count;
}

static bool view_asset(const tsb_asset *asset, struct network *network)
{
    const uint32_t *header = asset->bytes;
    const char *bytes = asset->bytes;

    if (!bytes || asset->size < HEADER_WORDS * sizeof *header ||
        le32toh(header[GUIDE]) > GUIDE_COORDINATES)
        return false;
    network->nodes.count = le32toh(header[NODES]);
    network->arc_count = le32toh(header[ARCS]);
    network->guide = (enum guide)le32toh(header[GUIDE]);

    struct layout layout = layout_of(network->nodes.count, network->arc_count, network->guide,
                                     le32toh(header[NAME_BYTES]));
    if (asset->size != layout.positions && asset->size != layout.end)
        return false;
    network->positions = asset->size > layout.positions ? bytes + layout.positions : NULL;
    network->costs = (const uint64_t *)(bytes + layout.costs);
    network->guidance = (const uint64_t *)(bytes + layout.guidance);
    network->first_arcs = (const uint32_t *)(bytes + layout.first_arcs);
    network->heads = (const uint32_t *)(bytes + layout.heads);
    return index_names(&network->nodes, bytes + layout.names, bytes + layout.positions);
}

bool network_of(const tsb_asset *asset, struct network *network)
{
    return (view_asset(asset, network) && check_arcs(network) && check_guidance(network) &&
            has_sound_positions(network)) ||
           fail("the problem's graph is missing or malformed; make it again with ts-gen");
}

void network_free(struct network *network)
{
    dictionary_free(&network->nodes.names);
}
