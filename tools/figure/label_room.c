#include "figure/label_room.h"

#include "base/memory.h"

#include <stdlib.h>

enum { DIRECTIONS = 24, RINGS = 3 };
static const double GAP = 2;

void room_add_node(struct label_room *room, struct position node)
{
    room->failed |= !RESERVE(room->nodes, room->node_capacity, room->node_count + 1);
    if (!room->failed)
        room->nodes[room->node_count++] = node;
}

void room_add_edge(struct label_room *room, struct segment edge, double weight)
{
    room->failed |= !RESERVE(room->edges, room->edge_capacity, room->edge_count + 1);
    if (!room->failed)
        room->edges[room->edge_count++] = (struct room_edge){edge, weight};
}

void room_free(struct label_room *room)
{
    free(room->nodes);
    free(room->edges);
    free(room->labels);
    *room = (struct label_room){0};
}

struct segment shift_segment(struct segment segment, double distance)
{
    double share = distance / fmax(segment_length(segment), 1e-9);
    double x = share * (segment.from.y - segment.to.y), y = share * (segment.to.x - segment.from.x);
    return (struct segment){{segment.from.x + x, segment.from.y + y},
                            {segment.to.x + x, segment.to.y + y}};
}

bool crosses_box(struct segment segment, const struct label_box *box, double shares[2])
{
    const double starts[] = {segment.from.x - box->middle.x, segment.from.y - box->middle.y};
    const double runs[] = {segment.to.x - segment.from.x, segment.to.y - segment.from.y};
    const double halves[] = {box->width / 2, box->height / 2};
    shares[0] = 0;
    shares[1] = 1;
    for (size_t axis = 0; axis < 2; axis++) {
        double run = runs[axis] != 0 ? runs[axis] : 1e-9;
        double one = (-halves[axis] - starts[axis]) / run;
        double other = (halves[axis] - starts[axis]) / run;
        shares[0] = fmax(shares[0], fmin(one, other));
        shares[1] = fmin(shares[1], fmax(one, other));
    }
    return !isnan(box->middle.x) && shares[0] < shares[1];
}

static double distance_to_box(struct position point, const struct label_box *box)
{
    return hypot(fmax(0, fabs(point.x - box->middle.x) - box->width / 2),
                 fmax(0, fabs(point.y - box->middle.y) - box->height / 2));
}

/* From the nearest node but that at `own`. */
static double distance_to_nodes(const struct label_room *room, const struct label_box *box,
                                const struct position *own)
{
    double least = INFINITY;
    for (const struct position *node = room->nodes; node < room->nodes + room->node_count; node++)
        if (!own || node->x != own->x || node->y != own->y)
            least = fmin(least, distance_to_box(*node, box));
    return least;
}

bool is_under_label(const struct label_room *room, struct position point)
{
    for (size_t i = 0; i < room->label_count; i++)
        if (distance_to_box(point, &room->labels[i]) < 1)
            return true;
    return false;
}

void next_under_label(const struct label_room *room, struct segment segment, double start,
                      double shares[2])
{
    shares[0] = shares[1] = 1;
    for (size_t i = 0; i < room->label_count; i++) {
        double covered[2];
        struct label_box box = room->labels[i];
        box.width += GAP;
        box.height += GAP;
        if (crosses_box(segment, &box, covered) && covered[1] > start && covered[0] < shares[0])
            memcpy(shares, covered, sizeof covered);
    }
}

static bool is_free(const struct label_room *room, const struct label_box *box)
{
    if (!(fabs(box->middle.x - room->width / 2) <= (room->width - box->width) / 2 &&
          fabs(box->middle.y - room->height / 2) <= (room->height - box->height) / 2))
        return false;
    for (const struct label_box *at = room->labels; at < room->labels + room->label_count; at++)
        if (fabs(at->middle.x - box->middle.x) < (at->width + box->width) / 2 + GAP &&
            fabs(at->middle.y - box->middle.y) < (at->height + box->height) / 2)
            return false;
    return true;
}

static size_t count_crossings(const struct label_room *room, const struct label_box *box)
{
    size_t count = 0;
    double shares[2];
    for (size_t i = 0; i < room->edge_count; i++)
        count += crosses_box(room->edges[i].line, box, shares);
    return count;
}

bool room_add_label(struct label_room *room, struct label_box box)
{
    if (isnan(box.middle.x))
        return false;
    room->failed |= !RESERVE(room->labels, room->label_capacity, room->label_count + 1);
    if (!room->failed)
        room->labels[room->label_count++] = box;
    return true;
}

/* It is far worse to hide a short edge than to interrupt a long one. */
static double weigh_crossings(const struct label_room *room, const struct label_box *box)
{
    double sum = 0, shares[2];
    for (const struct room_edge *edge = room->edges; edge < room->edges + room->edge_count; edge++)
        if (crosses_box(edge->line, box, shares))
            sum += edge->weight * (1 + 4 * (shares[1] - shares[0]));
    return sum;
}

/* A node straight above, below or beside a label claims it from further off than one at a corner.
 */
static bool is_claimed_by_another(const struct label_room *room, struct position own,
                                  const struct label_box *box)
{
    double distance = distance_to_box(own, box);
    for (const struct position *node = room->nodes; node < room->nodes + room->node_count; node++) {
        bool faces = fabs(node->x - box->middle.x) < box->width / 2 ||
                     fabs(node->y - box->middle.y) < box->height / 2;
        if ((node->x != own.x || node->y != own.y) &&
            distance_to_box(*node, box) < (faces ? 1.7 : 1.15) * distance)
            return true;
    }
    return false;
}

static double judge_place(const struct label_room *room, struct position node,
                          const struct label_box *box)
{
    if (!is_free(room, box) || is_claimed_by_another(room, node, box))
        return INFINITY;
    double own = distance_to_box(node, box), others = distance_to_nodes(room, box, &node);
    struct label_box wider = {box->middle, box->width + 4 * GAP, box->height + 4 * GAP};
    return weigh_crossings(room, box) + 0.1 * weigh_crossings(room, &wider) +
           0.2 * !is_free(room, &wider) + 0.5 * own / others + 0.05 * (own - room->radius);
}

double find_beside_node(const struct label_room *room, struct position node, struct label_box *box)
{
    struct position best = NO_POSITION;
    double least = INFINITY;
    for (int i = 0; i < RINGS * DIRECTIONS && (i % DIRECTIONS || least > 0.5); i++) {
        int ring = i / DIRECTIONS;
        double x = sin(2 * M_PI * i / DIRECTIONS), y = -cos(2 * M_PI * i / DIRECTIONS);
        double away = room->radius + GAP * (2 * ring + fabs(x));
        box->middle.x = node.x + away * x + fmax(-1, fmin(1, 2 * x)) * box->width / 2;
        box->middle.y = node.y + away * y + fmax(-1, fmin(1, 2 * y)) * box->height / 2;
        double cost = judge_place(room, node, box) + 0.1 * fabs(x * y);
        if (cost < least) {
            least = cost;
            best = box->middle;
        }
    }
    box->middle = best;
    return least;
}

bool place_on_edge(struct label_room *room, struct segment edge, bool aside, struct label_box *box)
{
    static const double SHARES[] = {0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74};
    double length = fmax(segment_length(edge), 1e-9);
    double across =
        (fabs(edge.to.y - edge.from.y) * box->width + fabs(edge.to.x - edge.from.x) * box->height) /
        length;
    struct segment line = shift_segment(edge, aside ? across / 2 + 1 : 0);
    for (size_t i = 0; i < COUNT_OF(SHARES); i++) {
        box->middle = point_along(line, SHARES[i]);
        if (is_free(room, box) && distance_to_nodes(room, box, NULL) > room->radius &&
            count_crossings(room, box) <= !aside)
            return room_add_label(room, *box);
    }
    box->middle = NO_POSITION;
    return false;
}

bool place_on_curve(struct label_room *room, const struct position *points, size_t count,
                    struct label_box *box)
{
    struct position best = NO_POSITION;
    for (size_t i = 0; i < count; i++) {
        struct label_box wider = {points[i], box->width + GAP, box->height + GAP};
        if (!(points[i].y >= best.y) && is_free(room, &wider) &&
            distance_to_nodes(room, &wider, NULL) > room->radius && !count_crossings(room, &wider))
            best = points[i];
    }
    box->middle = best;
    return room_add_label(room, *box);
}
