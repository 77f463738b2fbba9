#include "analysis/check/audit.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_DECIMALS = 6 };

double noise_between(const struct audit *audit, double a, double b, double scale)
{
    double noise = audit->settings.tolerance * fabs(scale);
    /* A log may have rounded a number until it looks whole. So has a float, from 2^23 on. */
    bool trusted = !audit->is_foreign || (audit->has_small_costs && !audit->has_fractions);
    bool exact = trusted && !audit->settings.tolerance_given && fabs(scale) < 0x1p23 &&
                 a == floor(a) && b == floor(b);
    return exact ? fmin(noise, 0.5) : noise;
}

/* Whether a is above b by more than rounding at that scale. Never, if either is unknown. */
static bool exceeds(const struct audit *audit, double a, double b, double scale)
{
    return a > b && (isinf(a - b) || a - b > noise_between(audit, a, b, scale));
}

static bool are_whole(const double *values, size_t count, double factor)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabs(values[i] * factor - rint(values[i] * factor)) < 1e-4))
            return false;
    return true;
}

/* A log printed with "%.2f" can be out by one in the last place, however small its numbers. */
static bool is_last_decimal(const struct audit *audit, const struct sighting *a,
                            const struct sighting *b, double excess)
{
    const double values[] = {a->g, a->h, b->g, b->h};
    double factor = 1;

    if (!audit->is_foreign || audit->settings.tolerance_given)
        return false;
    for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++, factor *= 10)
        if (are_whole(values, 4, factor))
            return decimals >= 1 && excess * factor < 1.5;
    return false;
}

/* Whether an excess is a finding. One that the last digit of a log could explain is only counted.
 */
static bool is_real_excess(struct audit *audit, enum check check, const struct sighting *a,
                           const struct sighting *b, double above, double below, double scale)
{
    bool is_clear = exceeds(audit, above, below, scale);
    bool is_doubtful = is_clear ? is_last_decimal(audit, a, b, above - below)
                                : above - below >= 1 && !audit->settings.tolerance_given &&
                                      are_whole((const double[]){a->g, a->h, b->g, b->h}, 4, 1);

    audit->findings[check].doubtful += is_doubtful;
    return is_clear && !is_doubtful;
}

/* Counts a case. For the first, returns where to describe it. */
static struct buffer *count_case(struct audit *audit, enum check check, uint64_t visit,
                                 bool is_visit)
{
    struct finding *finding = &audit->findings[check];
    bool is_first = !finding->count && !finding->count_generated;

    ++*(is_visit ? &finding->count : &finding->count_generated);
    if (!is_first)
        return NULL;
    finding->first_visit = visit;
    return &finding->detail;
}

static void describe(struct buffer *text, const char *before, const struct sighting *node)
{
    buffer_append_text(text, before);
    if (node->visit == TSB_NO_VISIT)
        buffer_append_text(text, "node");
    else
        buffer_printf(text, "visit %" PRIu64, node->visit);
    if (*node->state)
        buffer_printf(text, " [%s]", node->state);
    if (!isnan(node->g))
        buffer_printf(text, isnan(node->h) ? " (g %.9g)" : " (g %.9g, h %.9g)", node->g, node->h);
}

static void describe_edge(struct buffer *text, const struct sighting *parent, struct sighting child,
                          bool is_visit)
{
    if (!is_visit)
        child.visit = TSB_NO_VISIT;
    describe(text, ": from ", parent);
    describe(text, is_visit ? " to " : " to the generated ", &child);
}

void judge_edge(struct audit *audit, const struct sighting *parent, const struct sighting *child,
                bool is_visit)
{
    uint64_t visit = is_visit ? child->visit : parent->visit;
    double before = parent->g + parent->h, after = child->g + child->h;
    struct buffer *text;

    if (exceeds(audit, parent->g, child->g, parent->g)) {
        if ((text = count_case(audit, CHECK_FALLING_G, visit, is_visit))) {
            buffer_printf(text, "g falls by %.9g along an edge", parent->g - child->g);
            describe_edge(text, parent, *child, is_visit);
        }
        /* The edge's cost is then unknown, and says nothing about h. */
        return;
    }
    if (is_real_excess(audit, CHECK_INCONSISTENT, parent, child, before, after,
                       fmax(fabs(parent->g), fabs(before))) &&
        (text = count_case(audit, CHECK_INCONSISTENT, visit, is_visit))) {
        buffer_printf(text, "h falls by %.9g along an edge of cost %.9g", parent->h - child->h,
                      child->g - parent->g);
        describe_edge(text, parent, *child, is_visit);
    }
}

void judge_orphan(struct audit *audit, const struct sighting *node, uint32_t depth)
{
    struct buffer *text = count_case(audit, CHECK_MISSING_PARENT, node->visit, true);

    if (text) {
        describe(text, "", node);
        buffer_printf(text, " is at depth %u, but its parent is not among the earlier visits",
                      depth);
        if (!audit->visits && depth == 1)
            buffer_append_text(text, "; if it is the root, count depths from 0");
    }
}

void judge_goal(struct audit *audit, const struct sighting *goal)
{
    double scale = fmax(fmax(fabs(goal->g), isinf(audit->first_h) ? 0 : audit->first_h), 0);
    struct buffer *text;

    if (exceeds(audit, fabs(goal->h), 0, scale) &&
        (text = count_case(audit, CHECK_GOAL_H, goal->visit, true))) {
        buffer_printf(text, "h is %.9g, not 0, at a goal", goal->h);
        describe(text, ": ", goal);
    }
}

void judge_return(struct audit *audit, const struct sighting *node, struct expansion before)
{
    bool cheaper = node->g < before.g;
    struct buffer *text =
        count_case(audit, cheaper ? CHECK_REOPENED : CHECK_REPEATED, node->visit, true);

    if (!text)
        return;
    describe(text, "", node);
    buffer_printf(text, " expands again, %s, what visit %" PRIu64 " expanded at g %.9g",
                  cheaper ? "by a cheaper path" : "at no lower cost", before.visit, before.g);
    if (cheaper && !exceeds(audit, before.g, node->g, before.g))
        buffer_append_text(text,
                           "; the saving is only rounding, so compare costs with a tolerance");
}

static void judge_waypoint(struct audit *audit, struct sighting node, struct sighting goal)
{
    double remaining = goal.g - node.g;
    struct finding *finding = &audit->findings[CHECK_INADMISSIBLE];

    /* Where g falls, it no longer measures what remains. */
    if (remaining < 0 ||
        !is_real_excess(audit, CHECK_INADMISSIBLE, &node, &goal, node.h, remaining, goal.g))
        return;
    if (!finding->count && node.visit == TSB_NO_VISIT)
        node.visit = ancestry_match(&audit->to_goal, &node);
    if (!finding->count && node.visit == TSB_NO_VISIT && *node.state && audit->has_states)
        node.visit = ancestry_match(&audit->ancestry, &node);

    struct buffer *text = count_case(audit, CHECK_INADMISSIBLE, node.visit, true);
    if (text) {
        buffer_printf(text, "h is %.9g where the solution needs only %.9g more", node.h, remaining);
        describe(text, ": at ", &node);
    }
}

void judge_path(struct audit *audit, const struct ancestry *path)
{
    struct sighting goal = ancestry_get(path, path->count - 1);

    /* A path whose end was never visited as a goal may stop short of it. */
    if (!audit->has_goal && goal.h > 0)
        goal.g += goal.h;
    for (size_t i = 0; i + 1 < path->count; i++)
        judge_waypoint(audit, ancestry_get(path, i), goal);
}

bool judge_last_layer(struct audit *audit, double cost)
{
    const struct layer *layer = &audit->layer;
    struct finding *finding = &audit->findings[CHECK_LAST_LAYER];

    if (exceeds(audit, layer->f, cost, cost))
        return false;
    if (layer->count && !exceeds(audit, cost, layer->f, cost)) {
        finding->count = layer->count;
        finding->first_visit = layer->first_visit;
        buffer_printf(&finding->detail,
                      "%.1f%% of %" PRIu64 " expansions are at f = %.9g, the cost of the solution, "
                      "where only tie-breaking decides",
                      100.0 * (double)layer->count / (double)audit->expansions, audit->expansions,
                      cost);
    }
    return true;
}
