/* Random searches are recorded, and compared with what the test itself noted of them. */
#include "tape.h"

#include "recording/recorder.h"

#include <inttypes.h>
#include <math.h>

enum { OWN = 4, WORD = 28, MOST_NOTED = 400000, MOST_SOLUTIONS = 1000 };

static const char *const own_names[OWN] = {"score", "reason", "mixed", "rare"};

struct noted_event {
    uint32_t depth;
    tsb_outcome outcome;
    uint64_t iteration, visit, parent;
    size_t parent_event;
    double g, h;
    char action[WORD], state[WORD], own[OWN][WORD]; /* "" where there is no value */
};

struct trial {
    struct tape *tape;
    tsb_recorder *recorder;
    /* Without a thread, the test carries out the commands, and chooses when time passes. */
    struct recording *recording;
    unsigned tick_odds, column_odds;
    uint64_t seed, visits, iteration;
    struct noted_event *events;
    size_t count, limit, solutions[MOST_SOLUTIONS], solution_count;
    double costs[MOST_SOLUTIONS];
};

static unsigned below(struct trial *trial, size_t bound)
{
    trial->seed = trial->seed * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)((trial->seed >> 33) % bound);
}

static bool write_tape(void *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size && fflush(file) == 0;
}

static struct trial begin_trial(uint64_t seed, size_t limit, unsigned tick_odds)
{
    static struct noted_event events[MOST_NOTED + 1000];
    struct trial trial = {tape_new(), .tick_odds = tick_odds, .seed = seed, .events = events,
                          .limit = limit};
    trial.column_odds = 1 + below(&trial, 20);
    if (!tick_odds) {
        trial.recorder = tsb_recorder_to(write_tape, trial.tape->out);
        return trial;
    }
    trial.recorder = tsb_recorder_new();
    trial.recording = calloc(1, sizeof *trial.recording);
    trial.recording->names = trial.recorder->names;
    trial.recording->held.writer = tape_record(trial.tape, TSB_TRACES);
    return trial;
}

static void pass_time(struct trial *trial)
{
    if (!trial->recording)
        return;
    struct command_ring *ring = &trial->recorder->ring;
    const uint64_t *at = ring->words;
    if (!tsb_recording_run(trial->recording, ring, &at, ring->written) ||
        (!below(trial, trial->tick_odds) && !tsb_recording_tick(trial->recording)))
        fail_msg("%s", trial->recording->cause);
    ring_publish(ring, ring->words);
}

static struct noted_event *note(struct trial *trial, const struct noted_event *parent,
                                tsb_outcome outcome)
{
    struct noted_event *event = &trial->events[trial->count++];
    *event = (struct noted_event){parent ? parent->depth + 1 : 0,
                                  outcome,
                                  trial->iteration,
                                  trial->visits,
                                  parent ? parent->visit : TSB_NO_VISIT,
                                  parent ? (size_t)(parent - trial->events) : 0,
                                  NAN,
                                  .h = NAN};
    trial->visits += tsb_is_visit(outcome);
    return event;
}

static void note_solution(struct trial *trial, const struct noted_event *goal, double cost)
{
    const size_t count = trial->solution_count;
    if (count && cost >= trial->costs[count - 1])
        return;
    trial->solutions[count] = (size_t)(goal - trial->events);
    trial->costs[trial->solution_count++] = cost;
}

/* Each column is first met, and the third widens, a little later than the one before. */
static void set_own_values(struct trial *trial, struct noted_event *event)
{
    const size_t stage = trial->count * 8 / trial->limit;
    const int number = (int)below(trial, 2000) - 1000;
    const unsigned own = below(trial, OWN);
    if (below(trial, trial->column_odds) || stage < own)
        return;
    char *text = event->own[own];
    if (!below(trial, 9)) {
        tsb_set(trial->recorder, own_names[own], NULL);
        *text = '\0';
    } else if (own == 1 || (own == 2 && stage > 5 && number % 2)) {
        snprintf(text, WORD, "word %d", number);
        tsb_set(trial->recorder, own_names[own], text);
    } else if (own == 2 && stage > 3) {
        snprintf(text, WORD, "%g", number / 4.0);
        tsb_set(trial->recorder, own_names[own], number / 4.0);
    } else {
        const int64_t integer = own == 3 ? INT64_MAX - 1000 + number : number;
        snprintf(text, WORD, "%" PRId64, integer);
        tsb_set(trial->recorder, own_names[own], integer);
    }
    pass_time(trial);
}

/* ---- Comparing ---- */

static void expect_real(double expected, const double *reals, size_t i)
{
    const double found = reals ? reals[i] : (double)NAN;
    assert_true(found == expected || (isnan(found) && isnan(expected)));
}

static const char *name_of(const tsb_run *run, uint32_t action)
{
    assert_true(action == TSB_NO_ACTION || action < run->actions.count);
    return action == TSB_NO_ACTION ? "" : run->actions.items[action];
}

static void expect_own_values(const struct noted_event *event, const tsb_item *item, size_t i)
{
    char found[OWN][WORD] = {""};
    for (size_t extra = 0; extra < item->run->extras.count; extra++) {
        const tsb_vector *vector = &item->batch->values[extra];
        const tsb_value value = tsb_vector_value(vector, i);
        size_t own = 0;
        while (strcmp(own_names[own], item->run->extras.items[extra]) != 0)
            own++;
        if (!value.missing && vector->type == TSB_INTEGER)
            snprintf(found[own], WORD, "%" PRId64, value.integer);
        else if (!value.missing && vector->type == TSB_REAL)
            snprintf(found[own], WORD, "%g", value.real);
        else if (!value.missing)
            snprintf(found[own], WORD, "%s", value.text);
    }
    for (size_t own = 0; own < OWN; own++)
        assert_string_equal(event->own[own], found[own]);
}

static void expect_events(const struct noted_event *events, const tsb_item *item)
{
    const tsb_batch *batch = item->batch;
    for (size_t i = 0; i < batch->count; i++) {
        const struct noted_event *event = &events[i];
        assert_int_equal(event->iteration, item->iteration->index);
        assert_int_equal(event->depth, batch->depth[i]);
        assert_int_equal(event->outcome, batch->outcome[i]);
        assert_int_equal(event->visit, batch->visit[i]);
        assert_int_equal(event->parent, batch->parent[i]);
        expect_real(event->g, batch->g, i);
        expect_real(event->h, batch->h, i);
        assert_string_equal(event->action,
                            batch->action ? name_of(item->run, batch->action[i]) : "");
        assert_string_equal(event->state, batch->state ? batch->state[i] : "");
        expect_own_values(event, item, i);
    }
}

static void expect_solution(const struct trial *trial, size_t number, const tsb_item *item)
{
    assert_in_range(number + 1, 1, trial->solution_count);
    const struct noted_event *event = &trial->events[trial->solutions[number]];
    expect_real(trial->costs[number], &item->solution->cost, 0);
    assert_int_equal(event->visit, item->solution->visit);
    assert_int_equal(event->depth + 1, item->solution->count);
    for (size_t i = item->solution->count; i-- > 0; event = &trial->events[event->parent_event]) {
        const tsb_waypoint *waypoint = &item->solution->path[i];
        expect_real(event->g, &waypoint->g, 0);
        assert_string_equal(event->action, name_of(item->run, waypoint->action));
        assert_string_equal(event->state, waypoint->state);
    }
}

static void expect_trace(const struct trial *trial)
{
    size_t events = 0, solutions = 0, expanded = 0;
    for (size_t i = 0; i < trial->count; i++)
        expanded += trial->events[i].outcome == TSB_EXPANDED;
    tsb_item item = tape_next(trial->tape);
    for (; item.type != TSB_ITEM_RESULT; item = tape_next(trial->tape)) {
        if (item.type == TSB_ITEM_SOLUTION)
            expect_solution(trial, solutions++, &item);
        if (item.type != TSB_ITEM_EVENTS)
            continue;
        assert_in_range(events + item.batch->count, 0, trial->count);
        expect_events(trial->events + events, &item);
        events += item.batch->count;
    }
    assert_int_equal(trial->count, events);
    assert_int_equal(trial->solution_count, solutions);
    assert_int_equal(solutions ? TSB_SOLVED : TSB_UNKNOWN, item.result->ending);
    assert_int_equal(trial->visits, item.result->visits);
    assert_int_equal(expanded, item.result->expanded);
    assert_int_equal(TSB_ITEM_END, tape_next(trial->tape).type);
}

static void end_trial(struct trial *trial)
{
    if (trial->recording) {
        pass_time(trial);
        tsb_recording_finish(trial->recording, TSB_UNKNOWN, NULL);
        assert_string_equal("", trial->recording->cause);
        tsb_recording_free(trial->recording);
        free(trial->recording);
    }
    assert_int_equal(TSB_OK, tsb_close(trial->recorder));
    tape_play(trial->tape);
    expect_trace(trial);
    play_in_order(trial->tape);
    expect_trace(trial);
    tape_free(trial->tape);
}

/* ---- Entering and leaving ---- */

static void set_on_entry(struct trial *trial, struct noted_event *event, bool has_states)
{
    const unsigned move = below(trial, 5);
    if (trial->count > trial->limit / 4)
        tsb_set(trial->recorder, "g", event->g = event->depth);
    if (trial->count > trial->limit / 2 && move) {
        snprintf(event->action, WORD, move < 3 ? "%u" : "move %u", move);
        if (move < 3)
            tsb_set(trial->recorder, "action", move);
        else
            tsb_set(trial->recorder, "action", event->action);
    }
    if (has_states && trial->count > trial->limit / 3) {
        snprintf(event->state, WORD, "node %zu", trial->count);
        tsb_set(trial->recorder, "state", event->state);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void search_deep(struct trial *trial, const struct noted_event *parent, bool is_plain)
{
    TSB_ENTER(trial->recorder);
    struct noted_event *event = note(trial, parent, TSB_LEAF);
    set_on_entry(trial, event, !is_plain);
    pass_time(trial);
    for (unsigned left = event->depth < 16 ? below(trial, 4) + (event->depth < 9) : 0;
         left && trial->count < trial->limit; left--) {
        event->outcome = TSB_EXPANDED;
        if (is_plain || below(trial, 10)) {
            search_deep(trial, event, is_plain);
        } else {
            strcpy(note(trial, event, TSB_SKIPPED)->action, "futile");
            tsb_skip(trial->recorder, "futile");
        }
        if (!is_plain)
            set_own_values(trial, event);
    }
    if (trial->count > trial->limit / 8 * 5)
        tsb_set(trial->recorder, "h", event->h = below(trial, 9));
    if (!below(trial, 12)) {
        const double cost =
            100000.5 - floor(40.0 * (double)trial->count / (double)trial->limit) + below(trial, 4);
        event->outcome = below(trial, TSB_GOAL + 1);
        if (event->outcome == TSB_GOAL) {
            tsb_solve(trial->recorder, cost);
            note_solution(trial, event, cost);
        } else {
            tsb_mark(trial->recorder, event->outcome);
        }
    }
    pass_time(trial);
}

static void try_nesting(uint64_t seed, size_t limit, unsigned tick_odds)
{
    struct trial trial = begin_trial(seed, limit, tick_odds);
    for (; trial.count < limit; trial.iteration++) {
        tsb_iterate(trial.recorder, (double)trial.iteration);
        search_deep(&trial, NULL, seed % 3 == 0);
    }
    end_trial(&trial);
}

static void nested_searches_are_kept_whenever_time_passes(void **state)
{
    (void)state;
    for (unsigned seed = 0; seed < 90; seed++)
        try_nesting(seed, 20 + seed * seed / 4, 1 + seed % 7 * seed);
}

static void nested_searches_are_kept_when_they_outgrow_memory(void **state)
{
    (void)state;
    try_nesting(3, MOST_NOTED, 0);
    try_nesting(4, MOST_NOTED / 2, 0);
}

/* ---- By id ---- */

/* A graph search, whose open list is a plain array and whose order is random. */
struct graph_search {
    struct trial *trial;
    bool queues, has_states;
    uint64_t spread; /* between ids */
    size_t state_count, waiting_count;
    struct noted_event *best; /* each state's cheapest arrival; its depth is 0 if it has none */
    bool *is_waiting;
    unsigned *waiting;
};

static uint64_t id_of(const struct graph_search *search, unsigned state)
{
    return state < 50 ? state : state * search->spread;
}

static void note_state(struct graph_search *search, struct noted_event *event, unsigned state,
                       bool is_new)
{
    if (search->has_states)
        snprintf(event->state, WORD, "(%u)", state);
    else if (search->queues)
        snprintf(event->state, WORD, "%" PRIu64, id_of(search, state));
    if (search->has_states && is_new)
        tsb_set(search->trial->recorder, "state", event->state);
}

static void generate(struct graph_search *search, const struct noted_event *parent,
                     uint64_t parent_id, unsigned state)
{
    struct trial *trial = search->trial;
    struct noted_event *best = &search->best[state];
    const double g = parent ? parent->g + 1 + below(trial, 20) : 0, h = state % 7;
    const bool is_new = !best->depth, is_better = is_new || g < best->g;
    if (is_better) {
        *best = (struct noted_event){1, .visit = parent_id, .g = g, .h = h};
        best->parent_event = parent ? (size_t)(parent - trial->events) : 0;
        if (!search->is_waiting[state])
            search->waiting[search->waiting_count++] = state;
        search->is_waiting[state] = true;
    }
    if (!search->queues)
        return;
    (is_better ? tsb_queue : tsb_reject)(trial->recorder, id_of(search, state), parent_id, g, h);
    struct noted_event *event = note(trial, parent,
                                     is_new      ? TSB_QUEUED
                                     : is_better ? TSB_IMPROVED
                                                 : TSB_REJECTED);
    event->g = g;
    event->h = h;
    note_state(search, event, state, is_new);
    snprintf(event->action, WORD, "to %u", state % 100);
    tsb_set(trial->recorder, "action", event->action);
    if (is_better)
        strcpy(best->action, event->action);
    set_own_values(trial, event);
    pass_time(trial);
}

static void visit_any(struct graph_search *search, struct noted_event **latest)
{
    struct trial *trial = search->trial;
    const size_t place = below(trial, search->waiting_count);
    const unsigned state = search->waiting[place];
    const struct noted_event *best = &search->best[state];
    search->waiting[place] = search->waiting[--search->waiting_count];
    search->is_waiting[state] = false;
    if (search->queues && below(trial, 2))
        tsb_pop(trial->recorder, id_of(search, state));
    else
        tsb_visit(trial->recorder, id_of(search, state), best->visit, best->g, best->h);
    /* Without the queue, all that is known of the parent is its id. */
    const struct noted_event *parent = &trial->events[best->parent_event];
    if (!search->queues && state)
        parent = latest[best->visit < 50 ? best->visit : best->visit / search->spread];
    struct noted_event *event = note(trial, state ? parent : NULL, TSB_EXPANDED);
    event->g = best->g;
    event->h = best->h;
    strcpy(event->action, best->action);
    pass_time(trial);
    if (state % 31 == 30) {
        tsb_mark(trial->recorder, event->outcome = TSB_GOAL);
        note_solution(trial, event, event->g);
    }
    note_state(search, event, state, !search->queues && !latest[state]);
    latest[state] = event;
    set_own_values(trial, event);
    for (int i = 0; i < 3; i++)
        generate(search, event, id_of(search, state), below(trial, search->state_count));
}

static void try_ids(uint64_t seed, size_t limit, unsigned tick_odds)
{
    struct trial trial = begin_trial(seed, limit, tick_odds);
    const size_t states = limit / 3 + 2;
    struct graph_search search = {&trial, seed & 1, seed & 2, seed & 4 ? 1 : 0x3fffffffffff,
                                  .state_count = states};
    struct noted_event **latest = calloc(states, sizeof(struct noted_event *));
    search.best = calloc(states, sizeof *search.best);
    search.is_waiting = calloc(states, sizeof *search.is_waiting);
    search.waiting = calloc(states, sizeof *search.waiting);
    generate(&search, NULL, TSB_NO_ID, 0);
    while (search.waiting_count && trial.count < limit)
        visit_any(&search, latest);
    end_trial(&trial);
    free(latest);
    free(search.best);
    free(search.is_waiting);
    free(search.waiting);
}

static void searches_by_id_are_kept_whenever_time_passes(void **state)
{
    (void)state;
    for (unsigned seed = 0; seed < 96; seed++)
        try_ids(seed, 20 + seed * seed / 4, 1 + seed % 7 * seed);
}

static void searches_by_id_are_kept_when_they_outgrow_memory(void **state)
{
    (void)state;
    try_ids(1, MOST_NOTED / 2, 0);
    try_ids(6, MOST_NOTED / 2, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_searches_are_kept_whenever_time_passes),
        cmocka_unit_test(nested_searches_are_kept_when_they_outgrow_memory),
        cmocka_unit_test(searches_by_id_are_kept_whenever_time_passes),
        cmocka_unit_test(searches_by_id_are_kept_when_they_outgrow_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
