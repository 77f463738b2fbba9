/* Decides, when a run ends, what each check can honestly say, and writes the rows. */
#include "analysis/check/checker.h"

#include "base/memory.h"
#include "base/text.h"

#include <inttypes.h>

static const char *const check_names[CHECK_COUNT] = {
    "inconsistent", "inadmissible", "goal-h",         "falling-g",    "missing-parent",
    "wrong-depth",  "repeated",     "missed-cheaper", "out-of-order", "over-threshold",
    "reopened",     "h-varies",     "last-layer",     "optimal",
};

/* How far a check could be made. Each text says what is lacking, and what to do about it. */
struct coverage {
    bool applies;
    const char *obstacle; /* nothing that it found can be trusted */
    const char *gap;      /* what it found stands, but finding nothing is no pass */
};

#define NO_GOAL "no goal was visited; if one was found, record it with the outcome goal"
#define CUT_SHORT "the run was cut short; let it finish"
#define NO_SUCCESSORS \
    "record the generated nodes too, as queued or rejected (ts-solve --record states,generated)"
#define NO_STATES                                                                                 \
    "the run has no states; record them (ts-solve --record states; ts-import --state id, if ids " \
    "name them)"

bool begin_verdicts(struct table_sink sink, const char *commands)
{
    static const tsb_column columns[] = {
        {"run", TSB_TEXT},      {"check", TSB_TEXT},
        {"count", TSB_INTEGER}, {"first_visit", TSB_INTEGER},
        {"detail", TSB_TEXT},   {"verdict", TSB_TEXT},
    };
    return sink.begin(sink.context, &(tsb_table){"check", columns, COUNT_OF(columns), {0}},
                      commands);
}

static const char *either(const char *first, const char *second)
{
    return first ? first : second;
}

/* An edge that was seen twice counts once. */
static uint64_t cases_of(const struct finding *finding)
{
    return finding->count > finding->count_generated ? finding->count : finding->count_generated;
}

static bool was_cut_short(const tsb_result *result)
{
    return result->ending == TSB_LIMIT || result->ending == TSB_INTERRUPTED;
}

/* ---- Each of these says what the run lacks, or returns NULL. ---- */

static const char *lacks_g(const struct checker *checker)
{
    if (checker->kind.only_bounds)
        return "the log has only bounds; record g and h";
    if (checker->kind.maximises)
        return "the run maximises, and this rule is for a search for the least cost";
    return checker->has_g ? NULL : "the run has no g; record it";
}

static const char *lacks_h(const struct checker *checker)
{
    if (!checker->uses_h)
        return checker->uses_g ? "local searches and learned values need not obey it"
                               : lacks_g(checker);
    return checker->has_h ? NULL : "the run has no h; record it, or f";
}

static const char *lacks_f(const struct checker *checker)
{
    if (!checker->uses_h || !checker->has_g)
        return either(lacks_g(checker), lacks_h(checker));
    return checker->has_h || checker->kind.ignores_h
               ? NULL
               : "the run has no h; record it, or f, or say ts-import --algorithm dijkstra";
}

static const char *lacks_parents(const struct checker *checker)
{
    /* Breadth-first order could pass for depth-first, but for never going back up. */
    bool by_levels =
        checker->doubts_depths && !checker->backtracks && checker->visits > 2 * checker->levels;

    if (!run_has_depths(checker->run))
        return "the run has no tree; record id and parent";
    return checker->nodes.by_depth && (checker->breaks_depth_order || by_levels)
               ? "depths give parents only in depth-first order; record id and parent"
               : NULL;
}

static const char *lacks_events(const struct checker *checker)
{
    if (checker->run->filtered)
        return "the run was filtered; check the whole trace";
    return checker->visits ? NULL : "the run has no visits";
}

static const char *lacks_states(const struct checker *checker)
{
    return checker->has_states ? NULL : NO_STATES;
}

/* Whether the search's own count shows that the run holds every successor. */
static bool has_all_successors(const struct checker *checker, const tsb_result *result)
{
    uint64_t logged = checker->kind.order == ORDER_DEPTH_FIRST
                          ? checker->visits - checker->iterations
                          : checker->generated;
    return result->has_generated && logged >= result->generated;
}

/* A search that drops a cheaper path shows that only in a log of what it drops. */
static const char *lacks_successors(const struct checker *checker, const tsb_result *result)
{
    const struct states *states = &checker->states;

    if (!checker->generated)
        return has_all_successors(checker, result) ? NULL
                                                   : "only visits were recorded; " NO_SUCCESSORS;
    if (!follows_successors(checker))
        return either(lacks_states(checker), "successors were not recorded from the start");
    if (states->lacks_expansions)
        return "some expansions lack a g or a state; record both for every node";
    if (has_all_successors(checker, result))
        return NULL;
    if (result->has_generated || states->never_generated > (states->unqueued_goal != 0))
        return "some generated nodes are missing; record every one, as queued or rejected";
    if (checker->run->search == TSB_SEARCH_TREE || states->logs_rejected ||
        ((states->logs_no_cheaper || !states->could_improve_open) &&
         (states->logs_closed || !states->could_improve_closed)))
        return NULL;
    return "no generated node was rejected, so a cheaper path that was dropped would not show; "
           "record those that are not queued too, as rejected";
}

/* ---- The proof of the answer ---- */

/* A depth-first search that stops at a goal never generates the rest of its tree. Its answer then
 * rests on the root's f, or on what the iteration before cut off. */
static const char *prove_depth_first(struct checker *checker, const tsb_result *result, double cost)
{
    struct visit_f earlier = checker->expansions.earlier_cutoff;
    double proved = fmax(checker->root_f, earlier.f);
    bool is_counted = has_all_successors(checker, result);
    bool always_finishes =
        is_counted && search_kind_of(checker->run).claim == CLAIM_OPTIMAL && !checker->kind.deepens;

    if (precision_compare(&checker->precision, cost, proved, cost) == EXCESS_NONE && !isnan(proved))
        return NULL;
    if (!stopped_at_goal(checker) || always_finishes)
        return is_counted || checker->has_cutoffs || checker->generated
                   ? NULL
                   : "no node was cut off; record those that are, with the outcome cutoff";
    if (!checker->kind.deepens || isnan(earlier.f))
        return "the search stopped at a goal; record the nodes that it, and any earlier "
               "iteration, cut off";
    judge_cutoff(checker, earlier, cost);
    return NULL;
}

/* The cost is infinite if the search says that there is no solution. */
static struct coverage prove_answer(struct checker *checker, const tsb_result *result, double cost)
{
    struct coverage coverage = {true, either(lacks_f(checker), lacks_events(checker)), NULL};
    const struct finding *missed = &checker->findings[CHECK_MISSED_CHEAPER];

    coverage.obstacle = either(coverage.obstacle, was_cut_short(result) ? CUT_SHORT
                                                  : isnan(cost)         ? NO_GOAL
                                                                        : NULL);
    if (!coverage.obstacle && checker->goals && !iteration_has_goal(checker))
        coverage.obstacle = "the last iteration has no goal; leave it out of the record";
    if (!checker->run->filtered)
        judge_waiting(checker, coverage.obstacle ? NAN : cost);
    if (coverage.obstacle)
        return coverage;

    judge_cutoff(checker, checker->expansions.least_cutoff, cost);
    coverage.gap = checker->kind.order == ORDER_DEPTH_FIRST
                       ? prove_depth_first(checker, result, cost)
                       : lacks_successors(checker, result);
    checker->trusts_duplicates = checker->kind.order == ORDER_DEPTH_FIRST &&
                                 !judge_dropped(checker, cost) && checker->has_duplicates;
    if (missed->count && checker->kind.limited_depth)
        coverage.obstacle = "a cheaper solution may lie beyond the depth limit; search without it";
    return coverage;
}

static void note_optimal(struct checker *checker, const tsb_result *result, double cost,
                         struct coverage coverages[CHECK_COUNT])
{
    const struct coverage *proof = &coverages[CHECK_MISSED_CHEAPER];
    const struct finding *missed = &checker->findings[CHECK_MISSED_CHEAPER];
    struct coverage *optimal = &coverages[CHECK_OPTIMAL];
    bool uses_h = !checker->kind.ignores_h;

    *optimal = (struct coverage){!isinf(cost) && (proof->obstacle || !missed->count),
                                 either(proof->obstacle, proof->gap), NULL};
    if (missed->doubtful || missed->unknown)
        optimal->obstacle =
            either(optimal->obstacle, "missed-cheaper could not be checked in full");
    if (cases_of(&checker->findings[CHECK_FALLING_G]))
        optimal->obstacle = either(optimal->obstacle, "g falls, so no f bounds the cost");
    if (uses_h && checker->findings[CHECK_INADMISSIBLE].count)
        optimal->obstacle = either(optimal->obstacle, "h overestimates, so no f bounds the cost");
    if (!optimal->applies || optimal->obstacle)
        return;

    struct buffer *text = count_case(checker, CHECK_OPTIMAL, checker->cheapest_goal.visit);
    bool is_counted = has_all_successors(checker, result);
    buffer_printf(text, "the cost %.12g is optimal", cost);
    if (uses_h)
        buffer_printf(text, " unless h overestimates at %s",
                      checker->kind.order == ORDER_DEPTH_FIRST
                          ? "the root or a node that was cut off"
                          : "a node still waiting");
    if (!is_counted)
        buffer_printf(text, "%s the record leaves out a successor", uses_h ? ", or" : " unless");
    if (checker->trusts_duplicates)
        buffer_printf(text, "%s a duplicate was the cheapest path to its state",
                      uses_h || !is_counted ? ", or" : " unless");
}

static void cover_optimality(struct checker *checker, const tsb_result *result, uint64_t on_path,
                             struct coverage coverages[CHECK_COUNT])
{
    const struct search_kind *kind = &checker->kind;
    const struct expansions *expansions = &checker->expansions;
    const struct finding *findings = checker->findings;
    double cost = isnan(result->cost) ? checker->cheapest_goal.f : result->cost;

    if (kind->claim == CLAIM_NONE) {
        coverages[CHECK_OPTIMAL] = (struct coverage){
            !isnan(cost),
            "this search does not promise the cheapest solution; to hold it to that, "
            "add --optimal",
            NULL};
        return;
    }
    if (isnan(cost) && result->ending == TSB_EXHAUSTED)
        cost = INFINITY;
    coverages[CHECK_MISSED_CHEAPER] = prove_answer(checker, result, cost);
    note_optimal(checker, result, cost, coverages);

    coverages[CHECK_OUT_OF_ORDER] = (struct coverage){
        kind->by_priority, either(lacks_f(checker), lacks_parents(checker)), lacks_events(checker)};
    bool has_bound = checker->has_cutoffs || !isnan(expansions->threshold);
    coverages[CHECK_OVER_THRESHOLD] = (struct coverage){
        kind->deepens && (kind->is_recognised || has_bound), lacks_f(checker),
        either(lacks_events(checker),
               has_bound ? NULL : "record the nodes that are cut off, with the outcome cutoff")};
    if (kind->limited_depth && isnan(expansions->threshold))
        coverages[CHECK_OVER_THRESHOLD].obstacle = "nodes are cut off by depth; record thresholds";

    bool has_layers = kind->by_priority || (kind->deepens && kind->is_recognised);
    struct coverage *layer = &coverages[CHECK_LAST_LAYER];
    *layer = (struct coverage){has_layers && !isinf(cost),
                               either(lacks_f(checker), lacks_events(checker)), NULL};
    layer->obstacle = either(layer->obstacle, coverages[CHECK_INADMISSIBLE].gap);
    if (isnan(cost) || (!checker->solution_count && !checker->goals))
        layer->obstacle = either(layer->obstacle, was_cut_short(result) ? CUT_SHORT : NO_GOAL);
    if (!checker->solution_count)
        layer->obstacle = either(layer->obstacle, lacks_parents(checker));
    if (findings[CHECK_OVER_THRESHOLD].unknown)
        layer->obstacle = either(layer->obstacle, "some visits lack g or h; record both");
    if ((!kind->ignores_h && cases_of(&findings[CHECK_INCONSISTENT])) ||
        (kind->by_priority && findings[CHECK_OUT_OF_ORDER].count) ||
        findings[CHECK_MISSED_CHEAPER].count)
        layer->obstacle =
            either(layer->obstacle, "the search did not finish each layer of f before "
                                    "the next, so there is no last layer");
    if (layer->applies && !layer->obstacle)
        layer->obstacle = judge_last_layer(checker, cost, on_path);
}

/* ---- The other checks ---- */

static void cover_costs(const struct checker *checker, const tsb_result *result,
                        struct coverage coverages[CHECK_COUNT])
{
    const char *no_edges = either(lacks_g(checker), lacks_parents(checker));
    const char *no_costs = either(lacks_h(checker), lacks_g(checker));
    const char *no_goal = checker->goals ? NULL : was_cut_short(result) ? CUT_SHORT : NO_GOAL;
    const char *partial = lacks_events(checker), *some_edges = partial;

    if (checker->kind.order == ORDER_OPEN_LIST && !checker->generated &&
        !has_all_successors(checker, result))
        some_edges = either(partial, "only the edges to visited nodes were seen; " NO_SUCCESSORS);
    coverages[CHECK_INCONSISTENT] =
        (struct coverage){true, either(lacks_h(checker), no_edges), some_edges};
    coverages[CHECK_FALLING_G] = (struct coverage){true, no_edges, partial};
    coverages[CHECK_GOAL_H] = (struct coverage){true, either(lacks_h(checker), no_goal), partial};
    coverages[CHECK_INADMISSIBLE] = (struct coverage){true, no_costs, NULL};
    if (!checker->solution_count) {
        const char *no_cost =
            isnan(checker->cheapest_goal.f) ? "the goal has no g; record it" : NULL;
        coverages[CHECK_INADMISSIBLE] = (struct coverage){
            true, either(either(no_costs, lacks_parents(checker)), either(no_goal, no_cost)),
            partial};
    }

    const char *no_tree = run_has_depths(checker->run) ? NULL : lacks_parents(checker);
    coverages[CHECK_MISSING_PARENT] = (struct coverage){true, either(no_tree, partial), NULL};
    coverages[CHECK_WRONG_DEPTH] = (struct coverage){!checker->nodes.by_depth, no_tree, partial};
}

static void cover_states(struct checker *checker, const tsb_result *result,
                         struct coverage coverages[CHECK_COUNT])
{
    struct finding *reopened = &checker->findings[CHECK_REOPENED];
    const char *undeclared =
        "the run is not declared a graph search; if it keeps a closed set, add --graph";
    const char *sampled = "only the first 100,000 states were compared, to save memory";

    coverages[CHECK_H_VARIES] =
        (struct coverage){checker->uses_h, either(lacks_h(checker), lacks_states(checker)),
                          checker->states.is_full ? sampled : lacks_events(checker)};
    /* Other declared kinds of search are free to expand a state again. */
    coverages[CHECK_REPEATED] = coverages[CHECK_REOPENED] = (struct coverage){
        checker->is_graph || checker->run->search == TSB_SEARCH_UNKNOWN,
        checker->is_graph ? either(lacks_states(checker), lacks_g(checker)) : undeclared,
        lacks_events(checker)};
    if (checker->states.doubts_repeats)
        coverages[CHECK_REPEATED].gap =
            "a state comes again with no children, as a stale entry would; record outcomes";
    reopened->unknown = checker->findings[CHECK_REPEATED].unknown;
    if (!coverages[CHECK_REOPENED].obstacle || !checker->is_graph || !result->has_reexpanded)
        return;
    coverages[CHECK_REOPENED] = (struct coverage){.applies = true};
    reopened->count = result->reexpanded;
    reopened->first_visit = TSB_NO_VISIT;
    if (reopened->count)
        buffer_append_text(&reopened->detail,
                           "as counted by the search; record states to see which");
}

/* ---- Rows ---- */

/* Why finding nothing is no pass, or NULL if it is. */
static const char *doubt_about(struct finding *finding, const char *gap)
{
    if (finding->unknown)
        buffer_printf(&finding->detail,
                      "a g, h or state is missing in %" PRIu64
                      " place%s; record them for every node",
                      finding->unknown, plural(finding->unknown));
    else if (finding->doubtful)
        buffer_printf(&finding->detail,
                      "%" PRIu64 " %s off by no more than rounding could explain; record more "
                      "digits, or give --tolerance 1e-12 if the costs are exact",
                      finding->doubtful, finding->doubtful == 1 ? "case is" : "cases are");
    else
        return gap;
    if (gap)
        buffer_printf(&finding->detail, "; also, %s", gap);
    return buffer_text(&finding->detail);
}

static bool write_verdict(struct table_sink sink, struct checker *checker, enum check check,
                          struct coverage coverage, struct check_totals *totals)
{
    struct finding *finding = &checker->findings[check];
    tsb_value row[] = {text_value(checker->run->label),
                       text_value(check_names[check]),
                       missing_value(),
                       missing_value(),
                       text_value(coverage.obstacle),
                       text_value("unchecked")};

    if (!coverage.obstacle && finding->detail.size) {
        bool is_fault = check < CHECK_MISSED_CHEAPER ||
                        (check < CHECK_REOPENED && checker->kind.claim == CLAIM_OPTIMAL);
        if (!is_fault && check < CHECK_REOPENED)
            buffer_append_text(&finding->detail,
                               "; if the search should be optimal, --optimal makes this a fault");
        row[VERDICT_COUNT] = count_value(cases_of(finding));
        if (finding->first_visit != TSB_NO_VISIT)
            row[VERDICT_VISIT] = count_value(finding->first_visit);
        row[VERDICT_DETAIL] = text_value(buffer_text(&finding->detail));
        row[VERDICT_KIND] = text_value(is_fault ? "fault" : "note");
        ++*(is_fault ? &totals->failed : &totals->notes);
    } else {
        if (!coverage.obstacle)
            row[VERDICT_DETAIL] = text_value(doubt_about(finding, coverage.gap));
        ++*(row[VERDICT_DETAIL].missing ? &totals->passed : &totals->not_made);
    }
    return !finding->detail.failed && (row[VERDICT_DETAIL].missing || sink.row(sink.context, row));
}

bool write_verdicts(struct table_sink sink, struct checker *checker, const tsb_result *result,
                    struct check_totals *totals)
{
    struct coverage coverages[CHECK_COUNT] = {0};
    uint64_t on_path = 0;

    checker_settle_order(checker);
    if (!judge_solution(checker, &on_path))
        return false;
    cover_costs(checker, result, coverages);
    cover_states(checker, result, coverages);
    cover_optimality(checker, result, on_path, coverages);
    for (enum check check = 0; check < CHECK_COUNT; check++)
        if (coverages[check].applies &&
            !write_verdict(sink, checker, check, coverages[check], totals))
            return false;
    return !has_lost_visits(checker);
}
