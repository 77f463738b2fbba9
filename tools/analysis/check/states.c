/* The rules that must know a state when it comes again, and the proof of an answer.
 *
 * Take a cheaper solution than the one found, and the first state along it that was never expanded
 * at so low a g. The state before it was, so this one was generated at that g, and if h is
 * admissible its f is below the cost. So it is enough to keep, for each state, the least g at which
 * it was generated and the least at which it was expanded. */
#include "analysis/check/checker.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/random.h"
#include "tree/visits.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Where only h-varies needs them, no more states than this are kept. */
enum { MOST_SAMPLED_STATES = 100000 };

struct state_record {
    double h;       /* the first that was given, or NaN */
    double g;       /* of its cheapest expansion in `iteration`, or infinity */
    uint64_t visit; /* that expansion */
    uint32_t depth, iteration;
};

/* The cheapest path to a state that was generated in its record's iteration. */
struct waiting_node {
    double g, h;
    uint64_t since;  /* the number of the next visit then */
    uint32_t copies; /* 0 if there is none; without states, siblings that look alike add up */
    bool is_queued;
};

/* The cheapest path to a state in any iteration of a depth-first search. */
struct least_path {
    double g, h;
    uint64_t dropped; /* the visit that gave it up, or TSB_NO_VISIT once it has been expanded */
};

bool follows_successors(const struct checker *checker)
{
    const struct search_kind *kind = &checker->kind;
    bool by_thresholds = kind->deepens && kind->order == ORDER_DEPTH_FIRST;

    return kind->claim != CLAIM_NONE && checker->uses_h && !by_thresholds &&
           !checker->states.is_full &&
           (checker->has_states ? checker->is_graph || checker->generated
                                : checker->run->search == TSB_SEARCH_TREE && checker->generated);
}

/* In a tree, a node without a state is known by its parent and its costs. */
static const char *name_by_costs(const struct checked_event *node, char name[NUMBER_ROOM + 1])
{
    uint64_t g, h;
    memcpy(&g, &node->g, sizeof g);
    memcpy(&h, &node->h, sizeof h);
    *put_unsigned(name, mix_bits(mix_bits(mix_bits(node->parent) ^ g) ^ h)) = '\0';
    return name;
}

bool find_state_keys(struct checker *checker, const char *const *texts, size_t count,
                     uint32_t *keys)
{
    struct states *states = &checker->states;
    bool is_sure = checker->is_graph && checker->has_states;
    size_t numbers[DICTIONARY_BATCH];

    for (size_t i = 0; is_sure && i < count; i++)
        is_sure = *texts[i] != '\0';
    if (!is_sure)
        return memset(keys, 0, count * sizeof *keys);
    if (!dictionary_add_batch(&states->names, texts, count, numbers))
        return false;
    for (size_t i = 0; i < count; i++) {
        keys[i] = (uint32_t)numbers[i] + 1;
        if (numbers[i] < states->record_count)
            __builtin_prefetch(&states->records[numbers[i]]);
        if (numbers[i] < states->waiting_count)
            __builtin_prefetch(&states->waiting[numbers[i]]);
    }
    return true;
}

static bool find_record(struct checker *checker, const struct checked_event *node, size_t *number)
{
    struct states *states = &checker->states;
    size_t known = states->record_count;
    char name[NUMBER_ROOM + 1];

    *number = (size_t)node->state_key - 1;
    if (!RESERVE_UNCLEARED(states->records, states->record_capacity, known + 1) ||
        (!node->state_key &&
         !dictionary_add(&states->names,
                         checker->has_states ? node->state : name_by_costs(node, name), number)))
        return false;
    states->record_count += *number == known;
    struct state_record *record = &states->records[*number];
    uint32_t iteration = (uint32_t)checker->iterations;
    if (*number == known || record->iteration != iteration) {
        double h = *number == known ? NAN : record->h;
        *record = (struct state_record){h, INFINITY, TSB_NO_VISIT, 0, iteration};
        if (*number < states->waiting_count)
            states->waiting[*number].copies = 0;
    }
    return true;
}

/* NULL on failure. */
static struct waiting_node *waiting_at(struct states *states, size_t number)
{
    if (!RESERVE_UNCLEARED(states->waiting, states->waiting_capacity, number + 1))
        return NULL;
    while (states->waiting_count <= number)
        states->waiting[states->waiting_count++] = (struct waiting_node){0};
    return &states->waiting[number];
}

static void judge_h(struct checker *checker, struct state_record *record,
                    struct checked_event *node)
{
    struct buffer *text;

    if (isnan(node->h))
        node->h = record->h;
    if (isnan(record->h))
        record->h = node->h;
    if (record->h == node->h || isnan(node->h))
        return;
    double low = fmin(record->h, node->h), high = fmax(record->h, node->h);
    /* An h that was worked out from f is as coarse as the greatest f that it may have come from. */
    double size = high + fmax(fabs(node->g), checker->states.greatest_generated_g);
    if (is_excess(checker, CHECK_H_VARIES, high, low, size) &&
        (text = count_case(checker, CHECK_H_VARIES,
                           tsb_is_visit(node->outcome) ? node->visit : node->parent))) {
        describe_event(text, "", node);
        buffer_printf(text, " is a state that had h %.12g before", record->h);
    }
}

static void judge_reexpansion(struct checker *checker, const struct state_record *before,
                              const struct checked_event *node)
{
    bool is_cheaper = node->g < before->g;
    bool is_shallower = checker->kind.limited_depth && node->depth < before->depth;
    enum check check = is_cheaper || is_shallower ? CHECK_REOPENED : CHECK_REPEATED;
    struct buffer *text;

    if (check == CHECK_REPEATED && node->g == before->g &&
        precision_hides_differences(&checker->precision, node->g)) {
        checker->findings[check].doubtful++;
    } else if ((text = count_case(checker, check, node->visit))) {
        describe_event(text, "", node);
        buffer_printf(text, " expands again, %s, what visit %" PRIu64 " expanded at g %.12g",
                      is_cheaper     ? "by a cheaper path"
                      : is_shallower ? "further from the depth limit"
                                     : "at no lower cost",
                      before->visit, before->g);
        if (is_cheaper && before->g - node->g <= precision_noise(&checker->precision, before->g))
            buffer_append_text(text,
                               "; the saving is only rounding, so compare costs with a tolerance");
        else if (check == CHECK_REPEATED && node->g > before->g)
            buffer_append_text(text, "; if it only skips a stale entry, record it as duplicate");
    }
}

static struct checked_event waiting_event(const struct checker *checker, size_t number)
{
    const struct states *states = &checker->states;
    const struct waiting_node *waiting = &states->waiting[number];

    return (struct checked_event){
        .g = waiting->g,
        .h = isnan(waiting->h) ? states->records[number].h : waiting->h,
        .state = checker->has_states ? dictionary_text(&states->names, number) : "",
        .outcome = TSB_QUEUED};
}

/* Rounding never changes the order of two g's, so only noise excuses a difference. */
static bool is_below(const struct checker *checker, double g, double other_g)
{
    return precision_compare(&checker->precision, other_g, g, g) != EXCESS_NONE;
}

static bool is_waiting(const struct checker *checker, size_t number)
{
    const struct waiting_node *waiting = &checker->states.waiting[number];
    const struct state_record *record = &checker->states.records[number];

    return waiting->copies && record->iteration == (uint32_t)checker->iterations &&
           (!checker->has_states || is_below(checker, waiting->g, record->g));
}

static void judge_if_queued(struct checker *checker, size_t number)
{
    const struct waiting_node *waiting = &checker->states.waiting[number];

    if (checker->kind.by_priority && waiting->is_queued && is_waiting(checker, number)) {
        struct checked_event node = waiting_event(checker, number);
        judge_wait(checker, &node, waiting->since);
    }
}

/* Takes a successor, or a visit that came to no expansion. */
static bool take_unexpanded(struct checker *checker, size_t number,
                            const struct checked_event *node)
{
    struct states *states = &checker->states;
    struct waiting_node *waiting = waiting_at(states, number);
    bool is_visit = tsb_is_visit(node->outcome);
    bool is_queued = node->outcome == TSB_QUEUED || node->outcome == TSB_IMPROVED;

    if (!waiting)
        return false;
    bool is_cheapest = !waiting->copies || node->g < waiting->g;
    if (!is_visit) {
        states->logs_rejected |= node->outcome == TSB_REJECTED;
        states->logs_no_cheaper |= !is_cheapest || node->g >= states->records[number].g;
        states->logs_closed |= states->records[number].visit != TSB_NO_VISIT;
    }
    if (is_cheapest) {
        judge_if_queued(checker, number);
        *waiting = (struct waiting_node){node->g, node->h, node->visit + is_visit, 1, is_queued};
    } else if (!checker->has_states) {
        waiting->copies++;
    } else if (node->g == waiting->g && (is_visit || node->outcome == TSB_SKIPPED)) {
        /* It has left the open list, unless this is a twin and the first is yet to be expanded. */
        waiting->is_queued = false;
    }
    return true;
}

/* Notes a visit that no event announced. A goal that is the only one was tested for too soon. */
static void match_with_successor(struct checker *checker, size_t number,
                                 const struct checked_event *node)
{
    struct states *states = &checker->states;
    struct waiting_node *waiting = number < states->waiting_count ? &states->waiting[number] : NULL;

    if (waiting && waiting->copies && !is_below(checker, node->g, waiting->g)) {
        waiting->copies -= !checker->has_states;
    } else if (checker->visits > checker->visits_before_iteration && !states->never_generated++ &&
               node->outcome == TSB_GOAL) {
        states->unqueued_goal = node->visit;
    }
}

/* Where outcomes were inferred, a stale queue entry looks like an expansion with no children. But
 * a queue holds the same edge twice only if the search is at fault. */
static bool may_be_stale(struct checker *checker, const struct state_record *record,
                         const struct checked_event *node)
{
    if (!checker->infers_leaves || node->outcome != TSB_LEAF || node->g < record->g)
        return false;
    if (node->g > record->g)
        return true;
    struct checked_node room;
    const struct checked_node *first = find_visit(checker, record->visit, node->visit, &room);
    bool has_queue = checker->generated ||
                     (checker->kind.is_recognised && checker->kind.order == ORDER_OPEN_LIST);
    return has_queue && first && first->node.parent != node->parent;
}

static void take_expansion(struct checker *checker, struct state_record *record,
                           const struct checked_event *node, bool *is_repeat)
{
    struct states *states = &checker->states;

    if (is_expansion(node->outcome) && record->visit != TSB_NO_VISIT && checker->is_graph) {
        *is_repeat = node->g >= record->g;
        if (may_be_stale(checker, record, node))
            states->doubts_repeats |= !checker->generated;
        else
            judge_reexpansion(checker, record, node);
    }
    if (node->g < record->g)
        *record =
            (struct state_record){record->h, node->g, node->visit, node->depth, record->iteration};
    if (is_expansion(node->outcome)) {
        states->could_improve_open |= node->g < states->greatest_generated_g;
        states->could_improve_closed |= node->g < states->greatest_expanded_g;
        if (node->g > states->greatest_expanded_g)
            states->greatest_expanded_g = node->g;
    }
}

/* A table of states may rightly drop a path for one that only an earlier iteration took. */
static bool take_least_path(struct checker *checker, size_t number,
                            const struct checked_event *node, bool is_accepted)
{
    struct states *states = &checker->states;

    if (!RESERVE_UNCLEARED(states->least, states->least_capacity, number + 1))
        return false;
    while (states->least_count <= number)
        states->least[states->least_count++] = (struct least_path){INFINITY, NAN, TSB_NO_VISIT};
    struct least_path *least = &states->least[number];
    if (is_accepted ? node->g <= least->g || !is_below(checker, least->g, node->g)
                    : node->g < least->g && is_below(checker, node->g, least->g))
        *least = (struct least_path){fmin(node->g, least->g), node->h,
                                     is_accepted ? TSB_NO_VISIT : node->visit};
    return true;
}

bool judge_state(struct checker *checker, struct checked_event *node, bool *is_repeat)
{
    struct states *states = &checker->states;
    bool follows = follows_successors(checker), is_visit = tsb_is_visit(node->outcome);
    bool is_accepted = is_expansion(node->outcome) || node->outcome == TSB_GOAL;
    size_t number;

    if (!follows && !checker->is_graph && states->names.count >= MOST_SAMPLED_STATES)
        states->is_full = true;
    if (!follows &&
        (states->is_full || !checker->has_states || !(checker->uses_h || checker->is_graph)))
        return true;
    if (checker->has_states && !*node->state) {
        checker->findings[CHECK_H_VARIES].unknown++;
        checker->findings[CHECK_REPEATED].unknown += is_accepted;
        states->lacks_expansions |= is_accepted;
        checker->findings[CHECK_MISSED_CHEAPER].unknown++;
        return true;
    }
    if (!find_record(checker, node, &number))
        return false;
    node->state_key = checker->has_states ? (uint32_t)number + 1 : 0;
    judge_h(checker, &states->records[number], node);
    if (isnan(node->g)) {
        checker->findings[CHECK_REPEATED].unknown += is_accepted;
        states->lacks_expansions |= is_accepted;
        checker->findings[CHECK_MISSED_CHEAPER].unknown++;
        return true;
    }
    if (follows || checker->kind.claim == CLAIM_NONE || checker->kind.order == ORDER_OPEN_LIST)
        states->lacks_least = true;
    else if (is_visit && !take_least_path(checker, number, node, is_accepted))
        return false;
    if (is_accepted || (is_visit && !checker->has_states))
        match_with_successor(checker, number, node);
    if (is_accepted && checker->has_states)
        take_expansion(checker, &states->records[number], node, is_repeat);
    if (node->g > states->greatest_generated_g)
        states->greatest_generated_g = node->g;
    return !follows || is_accepted || (is_visit && !checker->has_states) ||
           take_unexpanded(checker, number, node);
}

uint64_t visit_of_state(const struct checker *checker, const char *state, double g)
{
    const struct states *states = &checker->states;
    size_t number = dictionary_find(&states->names, state);

    return number != NOT_IN_DICTIONARY && states->records[number].g == g
               ? states->records[number].visit
               : TSB_NO_VISIT;
}

static bool is_missed(struct checker *checker, size_t number, double cost)
{
    struct checked_event node = waiting_event(checker, number);
    double f = priority_of_node(checker, node.g, node.h);

    /* Where there is no solution, it is enough to have expanded each state once. */
    if (isinf(cost) && checker->states.records[number].visit != TSB_NO_VISIT)
        return false;
    checker->findings[CHECK_MISSED_CHEAPER].unknown += isnan(f) && node.g < cost;
    return f == node.g ? is_below(checker, f, cost)
                       : is_excess(checker, CHECK_MISSED_CHEAPER, cost, f, cost);
}

static void describe_ending(struct buffer *text, double cost)
{
    if (isinf(cost))
        buffer_append_text(text, "the search found no solution");
    else
        buffer_printf(text, "the solution costs %.12g", cost);
}

static void describe_missed(struct checker *checker, size_t number, double cost)
{
    struct finding *finding = &checker->findings[CHECK_MISSED_CHEAPER];
    const struct state_record *record = &checker->states.records[number];
    struct checked_event node = waiting_event(checker, number);

    /* This is TSB_NO_VISIT for a root that was only queued. */
    finding->first_visit = checker->states.waiting[number].since - 1;
    describe_ending(&finding->detail, cost);
    describe_event(&finding->detail, ", but the generated ", &node);
    if (record->visit == TSB_NO_VISIT)
        buffer_append_text(&finding->detail, " was never expanded");
    else
        buffer_printf(&finding->detail, " was expanded only at g %.12g, by visit %" PRIu64,
                      record->g, record->visit);
}

/* The search stopped part-way through an expansion, so that node too is left waiting. */
static void judge_unqueued_goal(struct checker *checker, double cost)
{
    struct checked_node room;
    const struct checked_node *goal =
        find_visit(checker, checker->states.unqueued_goal, TSB_NO_VISIT, &room);
    const struct checked_node *parent =
        goal ? find_visit(checker, goal->node.parent, goal->node.visit, &room) : NULL;
    double f = parent ? priority_of_node(checker, parent->g, parent->h) : NAN;
    struct buffer *text;

    if (is_excess(checker, CHECK_MISSED_CHEAPER, cost, f, cost) &&
        (text = count_case(checker, CHECK_MISSED_CHEAPER, checker->states.unqueued_goal)))
        buffer_printf(text,
                      "the solution costs %.12g, but its goal was accepted without being queued, "
                      "while a node of f %.12g was being expanded; test for the goal on removal",
                      cost, f);
}

void judge_waiting(struct checker *checker, double cost)
{
    struct states *states = &checker->states;
    struct finding *missed = &checker->findings[CHECK_MISSED_CHEAPER];
    size_t first = SIZE_MAX;

    if (!follows_successors(checker) || states->lacks_expansions)
        return;
    for (size_t i = 0; i < states->waiting_count; i++) {
        judge_if_queued(checker, i);
        if (!is_waiting(checker, i) || !is_missed(checker, i, cost))
            continue;
        missed->count++;
        if (first == SIZE_MAX || states->waiting[i].since < states->waiting[first].since)
            first = i;
    }
    if (first != SIZE_MAX)
        describe_missed(checker, first, cost);
    else if (states->unqueued_goal && checker->generated && stopped_at_goal(checker))
        judge_unqueued_goal(checker, cost);
}

bool judge_dropped(struct checker *checker, double cost)
{
    const struct states *states = &checker->states;
    struct finding *missed = &checker->findings[CHECK_MISSED_CHEAPER];

    if (follows_successors(checker))
        return checker->has_states;
    if (!checker->has_states || states->is_full || states->lacks_least || states->lacks_expansions)
        return false;
    /* A node that was cut off may have been counted already. */
    for (size_t i = 0; i < states->least_count && !missed->count; i++) {
        const struct least_path *least = &states->least[i];
        struct checked_event node = {.visit = least->dropped,
                                     .g = least->g,
                                     .h = isnan(least->h) ? states->records[i].h : least->h,
                                     .state = dictionary_text(&states->names, i)};
        double f = priority_of_node(checker, node.g, node.h);
        /* Where there is no solution, it is enough to have expanded each state once. */
        if (node.visit == TSB_NO_VISIT ||
            (isinf(cost) && states->records[i].visit != TSB_NO_VISIT) ||
            !is_excess(checker, CHECK_MISSED_CHEAPER, cost, f, cost))
            continue;
        struct buffer *text = count_case(checker, CHECK_MISSED_CHEAPER, node.visit);
        describe_ending(text, cost);
        describe_event(text, ", but ", &node);
        buffer_append_text(text, " was dropped, and its state was never expanded at so low a g");
    }
    return true;
}
