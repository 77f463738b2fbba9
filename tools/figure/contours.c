#include "figure/contours.h"

#include "base/memory.h"

#include <stdlib.h>

/* In spacings: how far a node's force is felt, and the radius of a curve around a lone node. */
static const double REACH = 1.5, LONE_RADIUS = 0.42;
static const double MOST_CELLS = 1e6;

struct sample {
    float pull, push;
    bool is_traced; /* a curve passes between it and the sample to its right */
};

/* Samples lie a cell apart. Those on the border are outside, so that every curve closes. */
struct field {
    struct sample *samples;
    ptrdiff_t columns, rows;
    double cell, spacing;
};

static double squared_distance_to(struct position point, struct position from, struct position to)
{
    double x = to.x - from.x, y = to.y - from.y, length = x * x + y * y;
    double along = length > 0 ? ((point.x - from.x) * x + (point.y - from.y) * y) / length : 0;
    along = along < 0 ? 0 : along > 1 ? 1 : along;
    x = from.x + along * x - point.x;
    y = from.y + along * y - point.y;
    return x * x + y * y;
}

/* The inverse square of a distance in spacings, fading to nothing at REACH. */
static double force_at(double squared)
{
    double fade = 1 - squared / (REACH * REACH);
    return fade > 0 ? fade * fade / (squared + 1e-6) : 0;
}

/* Around a node, or along an edge. An edge's force is bounded, so it never outweighs a node. */
static void add_force(struct field *field, struct position from, struct position to, bool pulls)
{
    double reach = REACH * field->spacing, cell = field->cell;
    bool is_edge = from.x != to.x || from.y != to.y;
    ptrdiff_t left = (ptrdiff_t)fmax(1, (fmin(from.x, to.x) - reach) / cell);
    ptrdiff_t top = (ptrdiff_t)fmax(1, (fmin(from.y, to.y) - reach) / cell);
    double right = fmin((double)field->columns - 2, (fmax(from.x, to.x) + reach) / cell);
    double bottom = fmin((double)field->rows - 2, (fmax(from.y, to.y) + reach) / cell);
    for (ptrdiff_t y = top; (double)y <= bottom; y++)
        for (ptrdiff_t x = left; (double)x <= right; x++) {
            struct position point = {(double)x * cell, (double)y * cell};
            double squared =
                squared_distance_to(point, from, to) / (field->spacing * field->spacing);
            struct sample *sample = &field->samples[y * field->columns + x];
            *(pulls ? &sample->pull : &sample->push) +=
                (float)(is_edge ? 0.5 * force_at(squared + 0.02) : force_at(squared));
        }
}

/* Empty ground pushes a little, and the border more, so that curves round off before they reach it.
 * Then all pushes are scaled by the weight. */
static void add_background(struct field *field, double weight)
{
    for (ptrdiff_t y = 0; y < field->rows; y++)
        for (ptrdiff_t x = 0; x < field->columns; x++) {
            double across = (double)(2 * x < field->columns ? x : field->columns - 1 - x);
            double down = (double)(2 * y < field->rows ? y : field->rows - 1 - y);
            double inside = (across < down ? across : down) * field->cell / field->spacing;
            float *push = &field->samples[y * field->columns + x].push;
            *push = (float)(weight * (*push + force_at(LONE_RADIUS * LONE_RADIUS) +
                                      0.03 * force_at(inside * inside)));
        }
}

/* Above 0 inside the contour. */
static double excess(const struct sample *sample)
{
    return (sample->pull - sample->push) / (sample->pull + sample->push);
}

static bool add_point(struct contour *contour, struct position point)
{
    if (!RESERVE(contour->points, contour->capacity, contour->count + 1))
        return false;
    contour->points[contour->count++] = point;
    return true;
}

/* Walks around the border. `at` is always inside, and its neighbour at x, y outside. */
static bool trace_curve(struct field *field, ptrdiff_t start, struct contour *contour)
{
    struct sample *samples = field->samples;
    size_t first = contour->count;
    ptrdiff_t at = start, x = 1, y = 0;
    do {
        ptrdiff_t out = y * field->columns + x, ahead = x * field->columns - y;
        ptrdiff_t row = at / field->columns, column = at % field->columns, old_x = x;
        double inner = excess(&samples[at]), share = inner / (inner - excess(&samples[at + out]));
        samples[at].is_traced |= x == 1;
        if (!add_point(contour,
                       (struct position){((double)column + share * (double)x) * field->cell,
                                         ((double)row + share * (double)y) * field->cell}))
            return false;
        if (excess(&samples[at + ahead]) <= 0) {
            x = -y;
            y = old_x;
        } else if (excess(&samples[at + ahead + out]) > 0) {
            at += ahead + out;
            x = y;
            y = -old_x;
        } else {
            at += ahead;
        }
    } while (at != start || x != 1);
    return add_point(contour, contour->points[first]) &&
           add_point(contour, (struct position){NAN, NAN});
}

bool trace_contour(const struct contour_request *request, double level, double rank,
                   struct contour *contour)
{
    double cell = fmax(fmin(fmax(request->spacing / 24, 1), 3),
                       sqrt(request->width * request->height / MOST_CELLS));
    struct field field = {.columns = (ptrdiff_t)(request->width / cell) + 1,
                          .rows = (ptrdiff_t)(request->height / cell) + 1,
                          .cell = cell,
                          .spacing = request->spacing};
    ptrdiff_t size = field.columns * field.rows;
    if (!(field.samples = allocate((size_t)size, sizeof *field.samples)))
        return false;
    for (const struct contour_node *node = request->nodes; node < request->nodes + request->count;
         node++) {
        add_force(&field, node->position, node->position, node->value <= level);
        if (node->value <= level && node->parent != NOWHERE &&
            request->nodes[node->parent].value <= level)
            add_force(&field, request->nodes[node->parent].position, node->position, true);
    }
    add_background(&field, pow(2, 1 - 2 * rank));
    bool done = true;
    contour->count = 0;
    for (ptrdiff_t i = 0; done && i + 1 < size; i++)
        if (!field.samples[i].is_traced && excess(&field.samples[i]) > 0 &&
            excess(&field.samples[i + 1]) <= 0)
            done = trace_curve(&field, i, contour);
    free(field.samples);
    return done;
}
