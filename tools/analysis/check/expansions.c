/* The rules on which f's a search expands, and when. They need no states. */
#include "analysis/check/checker.h"

#include "base/memory.h"
#include "tree/visits.h"

#include <inttypes.h>
#include <math.h>

void begin_iteration(struct checker *checker, double threshold)
{
    struct expansions *expansions = &checker->expansions;

    if (!iteration_has_goal(checker) && isfinite(expansions->least_cutoff.f))
        expansions->earlier_cutoff = expansions->least_cutoff;
    expansions->threshold = threshold;
    expansions->greatest = (struct visit_f){TSB_NO_VISIT, NAN};
    expansions->layer_least = INFINITY;
    expansions->layer_most = -INFINITY;
    expansions->layer_count = expansions->peak_count = 0;
    expansions->least_cutoff = (struct visit_f){TSB_NO_VISIT, INFINITY};
    checker->visits_before_iteration = checker->visits;
    checker->iterations++;
}

bool add_peak(struct expansions *expansions, struct visit_f visit)
{
    size_t count = expansions->peak_count;

    while (count && expansions->peaks[count - 1].f <= visit.f)
        count--;
    if (!RESERVE(expansions->peaks, expansions->peak_capacity, count + 1))
        return false;
    expansions->peaks[count] = visit;
    expansions->peak_count = count + 1;
    return true;
}

void judge_wait(struct checker *checker, const struct checked_event *node, uint64_t since)
{
    const struct expansions *expansions = &checker->expansions;
    const struct visit_f *peaks = expansions->peaks;
    double f = priority_of_node(checker, node->g, node->h);
    struct buffer *text;

    checker->findings[CHECK_OUT_OF_ORDER].unknown += isnan(f) != 0;
    if (!expansions->peak_count || !(f < peaks[0].f))
        return;
    size_t at = visits_before(peaks, expansions->peak_count, sizeof *peaks, since);
    if (at < expansions->peak_count &&
        is_excess(checker, CHECK_OUT_OF_ORDER, peaks[at].f, f, peaks[at].f) &&
        (text = count_case(checker, CHECK_OUT_OF_ORDER, peaks[at].visit))) {
        buffer_printf(text, "visit %" PRIu64 " has f %.12g, but a node with f %.12g was waiting",
                      peaks[at].visit, peaks[at].f, f);
        describe_event(text, ": ", node);
    }
}

/* With no threshold in the log, it still lies below every f that was cut off. */
static void judge_against_cutoff(struct checker *checker, struct visit_f accepted,
                                 struct visit_f cutoff)
{
    /* A search of unknown kind may be cutting off by depth, where equal f's mean nothing. */
    bool is_tie = accepted.f == cutoff.f && checker->kind.is_recognised && isfinite(cutoff.f) &&
                  !precision_hides_differences(&checker->precision, cutoff.f);
    struct buffer *text;

    if ((is_tie || is_excess(checker, CHECK_OVER_THRESHOLD, accepted.f, cutoff.f, accepted.f)) &&
        (text = count_case(checker, CHECK_OVER_THRESHOLD, accepted.visit)))
        buffer_printf(text,
                      "visit %" PRIu64 " is accepted at f %.12g, but visit %" PRIu64
                      " of the same iteration is cut off at f %.12g",
                      accepted.visit, accepted.f, cutoff.visit, cutoff.f);
}

static void judge_threshold(struct checker *checker, const struct checked_event *node, double f)
{
    double threshold = checker->expansions.threshold;
    struct buffer *text;

    if (isnan(threshold)) {
        judge_against_cutoff(checker, (struct visit_f){node->visit, f},
                             checker->expansions.least_cutoff);
    } else if (is_excess(checker, CHECK_OVER_THRESHOLD, f, threshold, f) &&
               (text = count_case(checker, CHECK_OVER_THRESHOLD, node->visit))) {
        buffer_printf(text, "a node is accepted at f %.12g, above the threshold of %.12g", f,
                      threshold);
        describe_event(text, ": ", node);
    }
}

static void take_cutoff(struct checker *checker, struct visit_f cutoff)
{
    struct expansions *expansions = &checker->expansions;

    checker->findings[CHECK_MISSED_CHEAPER].unknown += isnan(cutoff.f) != 0;
    if (!(cutoff.f < expansions->least_cutoff.f))
        return;
    expansions->least_cutoff = cutoff;
    /* After a goal, a search may rightly lower its bound. */
    if (checker->kind.deepens && isnan(expansions->threshold) && !iteration_has_goal(checker))
        judge_against_cutoff(checker, expansions->greatest, cutoff);
}

bool judge_visit_order(struct checker *checker, const struct checked_event *node, bool is_repeat)
{
    struct expansions *expansions = &checker->expansions;
    struct visit_f visit = {node->visit, priority_of_node(checker, node->g, node->h)};

    if (checker->kind.claim == CLAIM_NONE || node->outcome == TSB_DUPLICATE)
        return true;
    checker->findings[CHECK_OVER_THRESHOLD].unknown += isnan(visit.f) != 0;
    if (!enters_layer(node->outcome)) {
        take_cutoff(checker, visit);
        return true;
    }
    if (visit.f > expansions->layer_most) {
        double noise = precision_noise(&checker->precision, visit.f);
        expansions->greatest = visit;
        expansions->layer_least = visit.f - noise;
        expansions->layer_most = visit.f + noise;
        expansions->layer_count = 0;
    }
    expansions->total += is_expansion(node->outcome);
    expansions->layer_count += is_expansion(node->outcome) && visit.f >= expansions->layer_least;
    if (checker->kind.deepens)
        judge_threshold(checker, node, visit.f);
    /* A stale entry may be logged with its state's best g, not the one that it was queued at. */
    if (!checker->kind.by_priority || is_repeat)
        return true;
    if (node->parent != TSB_NO_VISIT && !(visit.f >= expansions->layer_least))
        judge_wait(checker, node, node->parent + 1);
    return isnan(visit.f) || add_peak(expansions, visit);
}

void judge_cutoff(struct checker *checker, struct visit_f cutoff, double cost)
{
    struct buffer *text;

    if (!checker->findings[CHECK_MISSED_CHEAPER].count &&
        is_excess(checker, CHECK_MISSED_CHEAPER, cost, cutoff.f, cost) &&
        (text = count_case(checker, CHECK_MISSED_CHEAPER, cutoff.visit)))
        buffer_printf(text,
                      "visit %" PRIu64 " was cut off at f %.12g, and the search ended at a cost of "
                      "%.12g without ruling out one in between",
                      cutoff.visit, cutoff.f, cost);
}

const char *judge_last_layer(struct checker *checker, double cost, uint64_t on_path)
{
    const struct expansions *expansions = &checker->expansions;
    struct finding *finding = &checker->findings[CHECK_LAST_LAYER];
    const struct cost_precision *precision = &checker->precision;
    double f = expansions->greatest.f;

    if (precision_compare(precision, f, cost, cost) != EXCESS_NONE)
        return "nodes were visited at an f above the cost of the solution, so there is no last "
               "layer";
    if (!precision_reaches(precision, f, cost) || !expansions->layer_count)
        return NULL;
    finding->count = expansions->layer_count > on_path ? expansions->layer_count - on_path : 0;
    finding->first_visit = finding->count ? expansions->greatest.visit : TSB_NO_VISIT;
    buffer_printf(&finding->detail,
                  "%.1f%% of %" PRIu64 " expansions are at f = %.9g, the cost of the solution, and "
                  "off its path; %s",
                  100.0 * (double)finding->count / (double)expansions->total, expansions->total,
                  cost,
                  finding->count ? "better tie-breaking could avoid them"
                                 : "no tie-breaking could do better");
    return NULL;
}
