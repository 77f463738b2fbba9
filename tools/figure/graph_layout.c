#include "figure/graph_layout.h"

#include "base/memory.h"
#include "base/random.h"

#include <stdlib.h>

enum { SMALL_GRAPH = 200, PIVOTS = 60, NEAREST = 24, ROUNDS = 30, ATTEMPTS = 8 };

/* Around a hub, the search for the nearest nodes looks at only so many of its edges. */
enum { MOST_NEAR_EDGES = 32 };

struct neighbour {
    uint32_t node;
    float distance;
};

/* The distance that `node` should keep from `other`. It moves only `node`. */
struct term {
    uint32_t node, other;
    float distance, weight;
};

struct layout {
    size_t count;
    size_t *first_neighbours;
    struct neighbour *neighbours;
    float *distances;         /* from the latest source; infinite where it did not get to */
    struct node_list touched; /* those that are finite */
    struct neighbour *heap;
    size_t heap_count, heap_capacity;
    struct term *terms;
    size_t term_count, term_capacity;
};

/* ---- The lengths of edges ---- */

static int compare_reals(const void *one, const void *other)
{
    double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

/* Of the costs that are known and above 0, or 1 if there are none. */
static bool find_median_cost(const struct plane_graph *graph, double *median)
{
    double *costs = allocate(graph->edge_count, sizeof *costs);
    size_t count = 0;
    if (!costs)
        return false;
    for (size_t i = 0; i < graph->edge_count; i++)
        if (graph->edges[i].cost > 0 && isfinite(graph->edges[i].cost))
            costs[count++] = graph->edges[i].cost;
    qsort(costs, count, sizeof *costs, compare_reals);
    *median = count ? costs[count / 2] : 1;
    free(costs);
    return true;
}

/* An edge's length is its cost over the median, kept within a factor of `spread` from 1. */
static bool list_neighbours(struct layout *layout, const struct plane_graph *graph, double spread)
{
    double median;
    size_t *first = layout->first_neighbours = allocate(layout->count + 1, sizeof *first);
    layout->neighbours = allocate(2 * graph->edge_count, sizeof *layout->neighbours);
    if (!first || !layout->neighbours || !find_median_cost(graph, &median))
        return false;
    const struct plane_edge *end = graph->edges + graph->edge_count;
    for (const struct plane_edge *edge = graph->edges; edge < end; edge++) {
        first[edge->from]++;
        first[edge->to]++;
    }
    for (size_t node = 0; node < layout->count; node++)
        first[node + 1] += first[node];
    for (const struct plane_edge *edge = graph->edges; edge < end; edge++) {
        float length =
            isnan(edge->cost) ? 1 : (float)fmin(fmax(edge->cost / median, 1 / spread), spread);
        layout->neighbours[--first[edge->from]] = (struct neighbour){edge->to, length};
        layout->neighbours[--first[edge->to]] = (struct neighbour){edge->from, length};
    }
    return true;
}

/* ---- Shortest paths ---- */

static bool reach(struct layout *layout, struct neighbour reached)
{
    float *known = &layout->distances[reached.node];
    if (reached.distance >= *known)
        return true;
    if ((isinf(*known) && !node_list_add(&layout->touched, reached.node)) ||
        !RESERVE(layout->heap, layout->heap_capacity, layout->heap_count + 1))
        return false;
    *known = reached.distance;
    size_t at = layout->heap_count++;
    for (; at && layout->heap[(at - 1) / 2].distance > reached.distance; at = (at - 1) / 2)
        layout->heap[at] = layout->heap[(at - 1) / 2];
    layout->heap[at] = reached;
    return true;
}

static struct neighbour take_nearest(struct layout *layout)
{
    struct neighbour *heap = layout->heap, nearest = heap[0], last = heap[--layout->heap_count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < layout->heap_count; at = child) {
        child += child + 1 < layout->heap_count && heap[child + 1].distance < heap[child].distance;
        if (heap[child].distance >= last.distance)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return nearest;
}

static bool add_term(struct layout *layout, struct term term)
{
    if (!RESERVE(layout->terms, layout->term_capacity, layout->term_count + 1))
        return false;
    term.weight /= term.distance * term.distance;
    layout->terms[layout->term_count++] = term;
    return true;
}

/* Dijkstra's search. With `only_near`, it stops early, and adds terms for the nodes that it found.
 */
static bool measure_from(struct layout *layout, uint32_t source, bool only_near)
{
    while (layout->touched.count)
        layout->distances[layout->touched.nodes[--layout->touched.count]] = INFINITY;
    layout->heap_count = 0;
    bool done = reach(layout, (struct neighbour){source, 0});
    for (size_t found = 0; done && layout->heap_count && (!only_near || found < NEAREST);) {
        struct neighbour at = take_nearest(layout);
        if (at.distance > layout->distances[at.node])
            continue;
        if (found++ && only_near)
            done = add_term(layout, (struct term){source, at.node, at.distance, 1}) &&
                   add_term(layout, (struct term){at.node, source, at.distance, 1});
        size_t first = layout->first_neighbours[at.node];
        size_t degree = layout->first_neighbours[at.node + 1] - first;
        for (size_t i = 0; done && i < degree && (!only_near || i < MOST_NEAR_EDGES); i++) {
            struct neighbour next = layout->neighbours[first + (source + i) % degree];
            done = reach(layout, (struct neighbour){next.node, at.distance + next.distance});
        }
    }
    return done;
}

/* Each pivot is the node farthest from those before it, and stands for the nodes around it. In a
 * small graph every node is one. Parts that no path joins are kept a little over a part apart. */
static bool add_pivot_terms(struct layout *layout)
{
    size_t count = layout->count, pivots = count <= SMALL_GRAPH ? count : PIVOTS;
    float *nearest = allocate(count, sizeof *nearest), longest = 1;
    float weight = fmaxf(1, (float)count / (float)pivots / 2);
    bool done = nearest != NULL;
    for (uint32_t i = 0, pivot = 0; done && i < pivots; i++) {
        done = measure_from(layout, pivot, false);
        for (size_t j = 0; j < layout->touched.count; j++)
            longest = fmaxf(longest, layout->distances[layout->touched.nodes[j]]);
        uint32_t farthest = 0;
        for (uint32_t node = 0; done && node < count; node++) {
            float distance = layout->distances[node];
            done = node == pivot || add_term(layout, (struct term){node, pivot, distance, weight});
            nearest[node] = i ? fminf(nearest[node], distance) : distance;
            farthest = nearest[node] > nearest[farthest] ? node : farthest;
        }
        pivot = farthest;
    }
    float apart = longest / 2 + 1;
    for (size_t i = 0; i < layout->term_count; i++)
        if (isinf(layout->terms[i].distance)) {
            layout->terms[i].distance = apart;
            layout->terms[i].weight = weight / (apart * apart);
        }
    free(nearest);
    return done;
}

/* ---- Descent ---- */

static void shuffle_terms(struct layout *layout, struct random *random)
{
    for (size_t i = layout->term_count; i > 1; i--) {
        struct term *other = &layout->terms[random_below(random, i)], last = layout->terms[i - 1];
        layout->terms[i - 1] = *other;
        *other = last;
    }
}

/* Moves nodes toward each distance in turn, by steps that shrink from the whole error to a tenth of
 * it for the heaviest term. Returns the stress that was left in the last round. */
static double descend(struct layout *layout, struct random random, struct position *positions)
{
    double lightest = INFINITY, heaviest = 0, stress = 0;
    for (size_t i = 0; i < layout->term_count; i++) {
        lightest = fmin(lightest, layout->terms[i].weight);
        heaviest = fmax(heaviest, layout->terms[i].weight);
    }
    for (size_t node = 0; node < layout->count; node++) {
        positions[node].x = random_real(&random);
        positions[node].y = random_real(&random);
    }
    for (int round = 0; round < ROUNDS; round++) {
        double step = pow(0.1 * lightest / heaviest, round / (ROUNDS - 1.0)) / lightest;
        shuffle_terms(layout, &random);
        stress = 0;
        for (size_t i = 0; i < layout->term_count; i++) {
            struct term term = layout->terms[i];
            struct position *node = &positions[term.node], other = positions[term.other];
            double x = node->x - other.x, y = node->y - other.y;
            double length = sqrt(x * x + y * y) + 1e-9, error = length - term.distance;
            double share = step * term.weight < 1 ? step * term.weight : 1;
            node->x -= share * error / length * x;
            node->y -= share * error / length * y;
            stress += term.weight * error * error;
        }
    }
    return stress;
}

/* A small graph can settle in a tangle, and is cheap to try again. */
static bool descend_to_best(struct layout *layout, struct position *best)
{
    struct position *positions = allocate(layout->count, sizeof *positions);
    double least = INFINITY;
    for (uint64_t i = 0; positions && i < (layout->count <= SMALL_GRAPH ? ATTEMPTS : 1); i++) {
        double stress = descend(layout, random_from(1, i), positions);
        if (stress < least)
            memcpy(best, positions, layout->count * sizeof *best);
        least = fmin(least, stress);
    }
    bool done = positions != NULL;
    free(positions);
    return done;
}

/* Turns the graph to the least height, with its first node on the left. */
static void turn_level(struct position *positions, size_t count)
{
    double least = INFINITY, angle = 0, middle = 0;
    for (int degrees = 0; degrees < 180; degrees++) {
        double tried = degrees * M_PI / 180, sine = sin(tried), cosine = cos(tried);
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            low = fmin(low, positions[i].x * sine + positions[i].y * cosine);
            high = fmax(high, positions[i].x * sine + positions[i].y * cosine);
        }
        angle = high - low < least ? tried : angle;
        least = fmin(least, high - low);
    }
    for (struct position *at = positions; at < positions + count; at++) {
        *at = (struct position){at->x * cos(angle) - at->y * sin(angle),
                                at->x * sin(angle) + at->y * cos(angle)};
        middle += at->x / (double)count;
    }
    bool is_mirrored = count && positions[0].x > middle;
    for (size_t i = 0; is_mirrored && i < count; i++)
        positions[i].x = -positions[i].x;
}

bool lay_out_graph(struct plane_graph *graph, bool keeps_proportions)
{
    struct layout layout = {.count = graph->nodes.count};
    bool is_small = layout.count <= SMALL_GRAPH;
    bool done = list_neighbours(&layout, graph, is_small && !keeps_proportions ? 1.5 : 20) &&
                (layout.distances = allocate(layout.count, sizeof *layout.distances));
    for (size_t node = 0; done && node < layout.count; node++)
        layout.distances[node] = INFINITY;
    done = done && add_pivot_terms(&layout);
    for (uint32_t node = 0; done && !is_small && node < layout.count; node++)
        done = measure_from(&layout, node, true);
    done = done && descend_to_best(&layout, graph->positions);
    if (done)
        turn_level(graph->positions, layout.count);
    free(layout.first_neighbours);
    free(layout.neighbours);
    free(layout.distances);
    free(layout.touched.nodes);
    free(layout.heap);
    free(layout.terms);
    return done;
}
