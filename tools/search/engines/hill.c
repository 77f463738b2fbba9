/* Hill climbing, toward lower h. The states that it stands on are its visits; the neighbours
 * that it evaluates are only generated. */
#include "search/algorithms.h"
#include "search/engines/walker.h"

enum { NEIGHBOURS_BETWEEN_CHECKS = 1024, SHUFFLE_ROUNDS = 4, LEAST_SHUFFLE_BITS = 8 };

enum { CLIMB_STEEPEST, CLIMB_STOCHASTIC, CLIMB_FIRST };
static const struct search_option climb_option = {
    .spec = {"climb", "steepest|stochastic|first", .parse = option_choice}};
static const struct search_option sideways_option = {
    .spec = {"sideways", "N", "level moves in a row that hill climbing may make (0)",
             .parse = option_count}};
static const struct search_option restarts_option = {
    .spec = {"restarts", "N", "further climbs, from random states (0)", .parse = option_count}};

/* One of the moves offered so far, each as likely as the others. */
struct random_pick {
    uint64_t offered;
    uint32_t move;
};

struct climber {
    struct walker walker;
    struct random random;
    int rule; /* for choosing among the better moves */
    uint64_t most_sideways;
    struct random_pick better, level;
    double best_h; /* of the better moves, for steepest ascent */
};

static void offer(struct random_pick *pick, struct random *random, uint32_t move)
{
    if (random_below(random, ++pick->offered) == 0)
        pick->move = move;
}

/* Sets `h` to the neighbour's. It is recorded as queued if it is better than where we stand. */
static bool generate(struct walker *walker, uint32_t move, double *h)
{
    struct run *run = walker->run;
    const struct rules *rules = run->rules;
    const struct node_event *here = &walker->here;
    double cost = 0;
    if (!rules->estimate_move || run->settings->record_generated)
        cost = rules->apply(run->space, walker->state, move, walker->spare);
    *h = estimate_child(rules, run->space, walker->state, here->h, move, walker->spare);
    if (++run->result.generated % NEIGHBOURS_BETWEEN_CHECKS == 0 && !run_may_continue(run))
        return false;
    if (!run->settings->record_generated)
        return true;
    struct node_event seen = {walker->spare,
                              here->g + cost,
                              *h,
                              here->depth + 1,
                              action_of(rules, run->space, walker->state, move),
                              walker->visit};
    return run_note(run, seen, *h < here->h ? TSB_QUEUED : TSB_REJECTED);
}

static bool evaluate_move(struct climber *climber, uint32_t move)
{
    const struct run *run = climber->walker.run;
    double h, here = climber->walker.here.h;
    if (!generate(&climber->walker, move, &h))
        return false;
    if (h >= here * (1 - run_noise(run))) {
        if (h <= here * (1 + run_noise(run)))
            offer(&climber->level, &climber->random, move);
        return true;
    }
    if (climber->rule == CLIMB_STEEPEST) {
        if (h > climber->best_h)
            return true;
        if (h < climber->best_h)
            climber->better.offered = 0;
        climber->best_h = h;
    }
    offer(&climber->better, &climber->random, move);
    return true;
}

static bool evaluate_all(struct climber *climber, uint64_t cursor)
{
    const struct run *run = climber->walker.run;
    for (uint32_t move; run->rules->next_move(run->space, climber->walker.state, &cursor, &move);)
        if (!evaluate_move(climber, move))
            return false;
    return true;
}

static bool draw_from_list(struct climber *climber, uint64_t cursor)
{
    struct run *run = climber->walker.run;
    uint32_t *moves = NULL;
    size_t count = 0;
    for (uint32_t move; run->rules->next_move(run->space, climber->walker.state, &cursor, &move);) {
        moves = run_reserve(run, REGION_NODES, (count + 1) * sizeof *moves);
        if (!moves)
            return false;
        moves[count++] = move;
    }
    while (count > 0 && climber->better.offered == 0) {
        size_t drawn = random_below(&climber->random, count);
        if (!evaluate_move(climber, moves[drawn]))
            return false;
        moves[drawn] = moves[--count];
    }
    return true;
}

/* A permutation of the numbers below 2^bits, one for each key. Every step can be undone. */
static uint64_t shuffle(uint64_t number, unsigned bits, const uint64_t keys[SHUFFLE_ROUNDS])
{
    for (int round = 0; round < SHUFFLE_ROUNDS; round++) {
        number = (number * (keys[round] | 1) + (keys[round] >> 32)) & ((UINT64_C(1) << bits) - 1);
        number ^= number >> bits / 2;
    }
    return number;
}

static bool draw_from_slots(struct climber *climber)
{
    const struct run *run = climber->walker.run;
    uint32_t slots = run->space->move_slots;
    unsigned bits = LEAST_SHUFFLE_BITS;
    while (UINT64_C(1) << bits < slots)
        bits++;
    uint64_t keys[SHUFFLE_ROUNDS];
    for (int round = 0; round < SHUFFLE_ROUNDS; round++)
        keys[round] = random_bits(&climber->random);
    for (uint64_t i = 0; i >> bits == 0 && climber->better.offered == 0; i++) {
        uint32_t slot = (uint32_t)shuffle(i, bits, keys);
        uint32_t move = slot < slots
                            ? run->rules->move_in_slot(run->space, climber->walker.state, slot)
                            : NO_MOVE;
        if (move != NO_MOVE && !evaluate_move(climber, move))
            return false;
    }
    return true;
}

static bool evaluate_neighbours(struct climber *climber)
{
    const struct run *run = climber->walker.run;
    uint64_t cursor = run->rules->moves(run->space, climber->walker.state, NO_MOVE);
    climber->better.offered = climber->level.offered = 0;
    climber->best_h = INFINITY;
    if (climber->rule != CLIMB_FIRST)
        return evaluate_all(climber, cursor);
    return run->rules->move_in_slot ? draw_from_slots(climber) : draw_from_list(climber, cursor);
}

/* Climbs until it reaches a goal or can go no further. */
static bool climb(struct climber *climber)
{
    struct walker *walker = &climber->walker;
    for (uint64_t sideways = 0;;) {
        tsb_outcome outcome;
        if (!walker_visit(walker, &outcome))
            return false;
        if (outcome != TSB_EXPANDED)
            return outcome != TSB_GOAL || walker_report(walker);
        if (!evaluate_neighbours(climber))
            return false;
        if (climber->better.offered > 0)
            sideways = 0;
        else if (climber->level.offered == 0 || sideways++ == climber->most_sideways)
            return true;
        /* So that it never stands on a state that it has not visited. */
        if (!run_may_visit(walker->run) ||
            !walker_move(walker, (climber->better.offered ? climber->better : climber->level).move))
            return false;
    }
}

static bool climb_hill(struct run *run)
{
    struct climber climber = {.random = random_from(run->settings->seed, run->stream),
                              .rule = value_of(run->settings, &climb_option).choice,
                              .most_sideways = value_of(run->settings, &sideways_option).count};
    uint64_t most_restarts = value_of(run->settings, &restarts_option).count;
    struct walker *walker = &climber.walker;
    for (uint64_t restarts = 0;; restarts++) {
        bool afresh = restarts > 0 && run->rules->randomise;
        if (!walker_begin(run, walker, afresh ? &climber.random : NULL))
            return false;
        bool finished = climb(&climber);
        /* Where every state is an answer, a climb that was cut short has one too. */
        if (run->space->optimising && !run->failed && run_improves(run, walker->here.h) &&
            !walker_report(walker))
            return false;
        if (!finished)
            return false;
        if (restarts == most_restarts || (run->solved && !run->space->optimising))
            break;
    }
    /* The best state so far is no local optimum if the depth limit stopped a climb. */
    if (run->space->optimising && run->cut_by_depth)
        return run_stop(run, TSB_LIMIT, "max-depth");
    return walker_finish(run, "no neighbour is better");
}

const struct algorithm hill_algorithm = {"hill",
                                         "hill climbing",
                                         climb_hill,
                                         &climb_option,
                                         .options = {&sideways_option, &restarts_option},
                                         .family = TSB_SEARCH_LOCAL,
                                         .implies_parents = true,
                                         .climbs = true};
