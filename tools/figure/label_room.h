/* Finds places for labels among the nodes and edges of a drawing, so that none overlaps another or
 * seems to belong to the wrong thing. Add the nodes and edges, and then ask for each label, the
 * most important first. Lengths are in pixels. Time grows with the square of the drawing's size. */
#ifndef FIGURE_LABEL_ROOM_H
#define FIGURE_LABEL_ROOM_H

#include "figure/place.h"

struct label_box {
    struct position middle; /* NaN if there was no room */
    double width, height;
};

struct segment {
    struct position from, to;
};

/* Set the first three, and zero the rest. Running out of memory sticks in `failed`. */
struct label_room {
    double width, height;
    double radius; /* of a node */
    struct position *nodes;
    struct room_edge {
        struct segment line;
        double weight;
    } * edges;
    struct label_box *labels;
    size_t node_count, node_capacity, edge_count, edge_capacity, label_count, label_capacity;
    bool failed;
};

void room_add_node(struct label_room *room, struct position node);
/* The weight is how bad it is for a label to cover it. */
void room_add_edge(struct label_room *room, struct segment edge, double weight);
void room_free(struct label_room *room);

/* Sets the box's middle to the best place beside the node, where it is nearer to that than to any
 * other. Returns how bad that is, as an edge's weight, or infinity if there is no room. */
double find_beside_node(const struct label_room *room, struct position node, struct label_box *box);

/* Takes the room that the box covers. False if its middle is NaN. */
bool room_add_label(struct label_room *room, struct label_box box);

/* Each of these two sets the box's middle and takes that room, or returns false. */

/* On one of the room's edges, near its middle, or `aside` of it on its right; across no other. */
bool place_on_edge(struct label_room *room, struct segment edge, bool aside, struct label_box *box);

/* On the highest of the points that is clear of everything. Those that are NaN are passed over. */
bool place_on_curve(struct label_room *room, const struct position *points, size_t count,
                    struct label_box *box);

/* Whether the segment passes through the box; if so, from and to what share of its length. */
bool crosses_box(struct segment segment, const struct label_box *box, double shares[2]);

bool is_under_label(const struct label_room *room, struct position point);

/* Sets `shares` to the next stretch of the segment that a label covers and that ends after `start`,
 * or both to 1. */
void next_under_label(const struct label_room *room, struct segment segment, double start,
                      double shares[2]);

static inline struct position point_along(struct segment segment, double share)
{
    return (struct position){segment.from.x + share * (segment.to.x - segment.from.x),
                             segment.from.y + share * (segment.to.y - segment.from.y)};
}

static inline double segment_length(struct segment segment)
{
    return hypot(segment.to.x - segment.from.x, segment.to.y - segment.from.y);
}

/* Moved to its right, on a page whose y grows downward. */
struct segment shift_segment(struct segment segment, double distance);

#endif
