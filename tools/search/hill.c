/* Hill climbing, toward lower h. The states that it stands on are its visits; the neighbours
 * that it weighs are only generated. */
#include "search/algorithms.h"
#include "search/walker.h"

enum { NEIGHBOURS_BETWEEN_CHECKS = 1024, SHUFFLE_ROUNDS = 4, LEAST_SHUFFLE_BITS = 8 };

/* One of the moves offered so far, each as likely as the others. */
struct lottery {
    uint64_t tickets;
    uint32_t move;
};

struct climber {
    struct walker walker;
    struct random random;
    struct lottery better, level;
    double best_h; /* of the better moves, for steepest ascent */
};

static void enter(struct lottery *lottery, struct random *random, uint32_t move)
{
    if (random_below(random, ++lottery->tickets) == 0)
        lottery->move = move;
}

/* Sets `h` to the neighbour's. It is recorded as queued if it is better than where we stand. */
static bool generate(struct walker *walker, uint32_t move, double *h)
{
    struct run *run = walker->run;
    const struct rules *rules = run->rules;
    const struct sighting *here = &walker->here;
    double cost = 0;
    if (!rules->estimate_move || run->settings->record_generated)
        cost = rules->apply(run->space, walker->state, move, walker->spare);
    *h = estimate_child(rules, run->space, walker->state, here->h, move, walker->spare);
    if (++run->result.generated % NEIGHBOURS_BETWEEN_CHECKS == 0 && !run_may_continue(run))
        return false;
    if (!run->settings->record_generated)
        return true;
    struct sighting seen = {walker->spare,
                            here->g + cost,
                            *h,
                            here->depth + 1,
                            action_of(rules, run->space, walker->state, move),
                            walker->visit};
    return run_note(run, seen, *h < here->h ? TSB_QUEUED : TSB_REJECTED);
}

static bool weigh(struct climber *climber, uint32_t move)
{
    const struct run *run = climber->walker.run;
    double h, here = climber->walker.here.h;
    if (!generate(&climber->walker, move, &h))
        return false;
    if (h >= here * (1 - run_noise(run))) {
        if (h <= here * (1 + run_noise(run)))
            enter(&climber->level, &climber->random, move);
        return true;
    }
    if (run->settings->climb == CLIMB_STEEPEST) {
        if (h > climber->best_h)
            return true;
        if (h < climber->best_h)
            climber->better.tickets = 0;
        climber->best_h = h;
    }
    enter(&climber->better, &climber->random, move);
    return true;
}

static bool weigh_all(struct climber *climber, uint64_t cursor)
{
    const struct run *run = climber->walker.run;
    for (uint32_t move; run->rules->next_move(run->space, climber->walker.state, &cursor, &move);)
        if (!weigh(climber, move))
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
    while (count > 0 && climber->better.tickets == 0) {
        size_t drawn = random_below(&climber->random, count);
        if (!weigh(climber, moves[drawn]))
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
    for (uint64_t i = 0; i >> bits == 0 && climber->better.tickets == 0; i++) {
        uint32_t slot = (uint32_t)shuffle(i, bits, keys);
        uint32_t move = slot < slots
                            ? run->rules->move_in_slot(run->space, climber->walker.state, slot)
                            : NO_MOVE;
        if (move != NO_MOVE && !weigh(climber, move))
            return false;
    }
    return true;
}

static bool weigh_neighbours(struct climber *climber)
{
    const struct run *run = climber->walker.run;
    uint64_t cursor = run->rules->moves(run->space, climber->walker.state, NO_MOVE);
    climber->better.tickets = climber->level.tickets = 0;
    climber->best_h = INFINITY;
    if (run->settings->climb != CLIMB_FIRST)
        return weigh_all(climber, cursor);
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
        if (!weigh_neighbours(climber))
            return false;
        if (climber->better.tickets > 0)
            sideways = 0;
        else if (climber->level.tickets == 0 || sideways++ == walker->run->settings->sideways)
            return true;
        /* So that it never stands on a state that it has not visited. */
        if (!run_may_visit(walker->run) ||
            !walker_move(walker, (climber->better.tickets ? climber->better : climber->level).move))
            return false;
    }
}

bool climb_hill(struct run *run)
{
    struct climber climber = {.random = random_from(run->settings->seed, run->stream)};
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
        if (restarts == run->settings->restarts || (run->solved && !run->space->optimising))
            return walker_finish(run, "no neighbour is better");
    }
}
