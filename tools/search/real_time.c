/* Korf's RTA* and LRTA*: look a few moves ahead, take the best, and learn a value for the
 * state left behind. RTA* stores the second-best choice there, and LRTA* the best. */
#include "search/algorithms.h"
#include "search/marks.h"
#include "search/walker.h"

/* What the agent knows of a state that it has seen. Its mark is its number + 1. */
struct knowledge {
    double value;            /* NaN until learned */
    uint64_t lessons;        /* the agent's count when it last left the state */
    uint32_t seen, explored; /* the latest periods in which it, and all its successors, were seen */
};

/* A node of the lookahead. They form a stack, with the agent's own state at the bottom. */
struct glance {
    uint64_t cursor, visit;
    double g, h, cost; /* of the move that led here */
    double value;      /* h, or what has been learned */
    double best;       /* the least cost plus value among its successors so far */
    uint32_t move;
    bool open;
    uint64_t state[];
};

struct choice {
    double best, second;
    uint32_t move;
};

struct agent {
    struct walker walker;
    struct marks marks;
    struct knowledge *known;
    size_t known_count;
    uint64_t lessons; /* changes of a value so far */
    /* A trial is cut into periods that double in length. Once the agent has explored every state
     * that it has seen in one of them, no goal can be reached from where it is. */
    uint32_t period;
    size_t unexplored;
    bool bars_blind_ends;
    char *glances;
};

static struct knowledge *recall(const struct agent *agent, const void *state)
{
    const struct run *run = agent->walker.run;
    uint64_t mark = *find_mark(run->rules, run, &agent->marks, state);
    return mark ? &agent->known[mark - 1] : NULL;
}

/* Counts the state as seen in this period. NULL stops the run. */
static struct knowledge *see(struct agent *agent, const void *state, bool explored)
{
    struct run *run = agent->walker.run;
    struct knowledge *knowledge = recall(agent, state);
    if (!knowledge) {
        agent->known = run_reserve(run, REGION_LINKS, ++agent->known_count * sizeof *knowledge);
        if (!agent->known ||
            !set_mark(run->rules, run, &agent->marks, state,
                      find_mark(run->rules, run, &agent->marks, state), agent->known_count))
            return NULL;
        knowledge = &agent->known[agent->known_count - 1];
        *knowledge = (struct knowledge){.value = NAN};
    }
    agent->unexplored += knowledge->seen != agent->period;
    knowledge->seen = agent->period;
    if (explored && knowledge->explored != agent->period) {
        knowledge->explored = agent->period;
        agent->unexplored--;
    }
    return knowledge;
}

static struct glance *glance_at(const struct agent *agent, size_t level)
{
    const struct run *run = agent->walker.run;
    return (void *)(agent->glances +
                    level * size_with_state(run->rules, run, sizeof(struct glance)));
}

/* Keeps room for the two levels below. Glances may move. */
static bool reserve_glances(struct agent *agent, size_t level)
{
    struct run *run = agent->walker.run;
    size_t stride = size_with_state(run->rules, run, sizeof(struct glance));
    agent->glances = run_reserve(run, REGION_NODES, (level + 3) * stride);
    return agent->glances;
}

static const void *state_to_avoid(const struct agent *agent, size_t level)
{
    bool may_undo = level == 0 || agent->walker.run->settings->allow_undo;
    return may_undo ? NULL : glance_at(agent, level - 1)->state;
}

/* Settles how far the lookahead goes below a new glance, and what its value is until then. */
static tsb_outcome judge(const struct agent *agent, size_t level)
{
    const struct run *run = agent->walker.run;
    const struct rules *rules = run->rules;
    struct glance *glance = glance_at(agent, level);
    const struct knowledge *knowledge = recall(agent, glance->state);
    bool learned = knowledge && !isnan(knowledge->value);
    glance->value = learned ? knowledge->value : glance->h;
    if (rules->is_goal(run->space, glance->state, glance->h)) {
        glance->value = 0;
        return TSB_GOAL;
    }
    /* What RTA* stores already accounts for all that lies beyond. */
    if (level == run->settings->lookahead || agent->walker.here.depth + level == run->depth_limit ||
        (learned && run->settings->algorithm == ALGORITHM_RTA))
        return TSB_CUTOFF;
    glance->open = true;
    glance->cursor =
        rules->moves(run->space, glance->state, run->settings->allow_undo ? NO_MOVE : glance->move);
    return has_successor(rules, run, glance->state, state_to_avoid(agent, level), glance->cursor,
                         glance_at(agent, level + 1)->state)
               ? TSB_EXPANDED
               : TSB_LEAF;
}

/* Visits the successor that has just been made at this level. */
static bool visit_glance(struct agent *agent, size_t level, const struct successor *next)
{
    struct run *run = agent->walker.run;
    if (!run_may_visit(run) || !reserve_glances(agent, level))
        return false;
    struct glance *parent = glance_at(agent, level - 1), *glance = glance_at(agent, level);
    *glance = (struct glance){
        .g = parent->g + next->cost, .cost = next->cost, .best = INFINITY, .move = next->move};
    glance->h =
        estimate_child(run->rules, run->space, parent->state, parent->h, next->move, glance->state);
    struct sighting seen = {glance->state,
                            glance->g,
                            glance->h,
                            agent->walker.here.depth + (uint32_t)level,
                            action_of(run->rules, run->space, parent->state, next->move),
                            parent->visit};
    run->result.generated++;
    glance->visit = run_visit(run, seen, judge(agent, level));
    return true;
}

/* Passes a finished glance's value up. Ties go to the earlier move. */
static bool back_up(struct agent *agent, size_t level, struct choice *choice)
{
    struct glance *parent = glance_at(agent, level - 1), *glance = glance_at(agent, level);
    double total =
        glance->cost + (glance->open ? fmax(glance->value, glance->best) : glance->value);
    parent->best = fmin(parent->best, total);
    if (level == 1 && total < choice->best)
        *choice = (struct choice){total, choice->best, glance->move};
    else if (level == 1)
        choice->second = fmin(choice->second, total);

    /* On a map it may look through a state for ever and never stand there, so that counts as
     * exploring it. Other spaces are too large to remember every glance. */
    bool on_map = agent->walker.run->rules->numbered;
    if (isinf(total) || (level > 1 && !on_map))
        return true;
    return see(agent, glance->state, on_map && glance->open);
}

static bool look_ahead(struct agent *agent, struct choice *choice)
{
    const struct walker *walker = &agent->walker;
    const struct run *run = walker->run;
    if (!reserve_glances(agent, 0))
        return false;
    struct glance *root = glance_at(agent, 0);
    *root = (struct glance){.cursor = run->rules->moves(run->space, walker->state, NO_MOVE),
                            .visit = walker->visit,
                            .g = walker->here.g,
                            .h = walker->here.h,
                            .open = true};
    memcpy(root->state, walker->state, run->state_size);
    *choice = (struct choice){INFINITY, INFINITY, NO_MOVE};
    for (size_t level = 0;;) {
        struct glance *glance = glance_at(agent, level);
        struct successor next = {.state = glance_at(agent, level + 1)->state};
        if (glance->open && next_successor(run->rules, run, glance->state,
                                           state_to_avoid(agent, level), &glance->cursor, &next)) {
            if (!visit_glance(agent, ++level, &next))
                return false;
        } else if (level > 0) {
            if (!back_up(agent, level--, choice))
                return false;
        } else {
            return true;
        }
    }
}

static void begin_period(struct agent *agent)
{
    agent->period++;
    agent->unexplored = 0;
}

/* RTA* stores infinity where it had no second choice. That is sound only while it can retrace
 * its steps: not in a later trial, nor where roads are one-way. */
static void forget_blind_ends(struct agent *agent)
{
    for (size_t i = 0; i < agent->known_count; i++)
        if (isinf(agent->known[i].value))
            agent->known[i].value = NAN;
    agent->bars_blind_ends = false;
    agent->lessons++;
    begin_period(agent);
}

static double lesson_of(const struct agent *agent, const struct choice *choice, double old)
{
    bool takes_second = agent->walker.run->settings->algorithm == ALGORITHM_RTA &&
                        (isfinite(choice->second) || agent->bars_blind_ends);
    return takes_second ? choice->second : fmax(old, choice->best);
}

/* Chooses a move and learns from the choice, or stops an agent that can never arrive. */
static bool decide(struct agent *agent, struct choice *choice)
{
    struct run *run = agent->walker.run;
    for (;; forget_blind_ends(agent)) {
        struct knowledge *here =
            look_ahead(agent, choice) ? see(agent, agent->walker.state, true) : NULL;
        if (!here)
            return false;
        double value =
            lesson_of(agent, choice, isnan(here->value) ? agent->walker.here.h : here->value);
        agent->lessons += value != here->value;
        if (here->lessons == agent->lessons)
            return run_stop(run, TSB_STUCK, "it circles without learning, at no cost");
        here->value = value;
        here->lessons = agent->lessons;
        if (choice->move != NO_MOVE && agent->unexplored > 0)
            return true;
        if (!agent->bars_blind_ends)
            return run_stop(run, TSB_STUCK, "no goal can be reached from where it stands");
    }
}

static bool make_trial(struct run *run, struct agent *agent)
{
    struct walker *walker = &agent->walker;
    if (!walker_begin(run, walker, NULL))
        return false;
    agent->lessons++;
    for (;;) {
        if ((walker->here.depth & (walker->here.depth - 1)) == 0)
            begin_period(agent);
        tsb_outcome outcome;
        struct choice choice;
        if (!walker_visit(walker, &outcome))
            return false;
        if (outcome == TSB_GOAL || outcome == TSB_CUTOFF)
            return outcome == TSB_CUTOFF || walker_report(walker);
        if (!decide(agent, &choice) || !walker_move(walker, choice.move))
            return false;
    }
}

bool search_real_time(struct run *run)
{
    struct agent agent = {.bars_blind_ends = run->settings->algorithm == ALGORITHM_RTA};
    bool finished = marks_open(run, &agent.marks);
    for (uint64_t trial = 0; finished && trial < run->settings->trials; trial++) {
        finished = make_trial(run, &agent);
        if (agent.bars_blind_ends && finished)
            forget_blind_ends(&agent);
    }
    marks_close(run, &agent.marks);
    return finished;
}
