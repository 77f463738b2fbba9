/* Korf's RTA* and LRTA*: look a few moves ahead, take the best, and learn a value for the
 * state left behind. RTA* stores the second-best choice there, and LRTA* the best. */
#include "search/algorithms.h"
#include "search/engines/walker.h"
#include "search/marks.h"

static const struct search_option lookahead_option = {
    {"lookahead", "D", "moves that real-time search looks ahead (1)", option_count, .least = 1,
     .most = TSB_MAX_DEPTH},
    .usual.count = 1};
static const struct search_option trials_option = {
    {"trials", "N", "walks of real-time search, keeping what it learns (1)", option_count,
     .least = 1},
    .usual.count = 1};

/* What the agent knows of a state that it has seen. Its mark is its number + 1. */
struct known_state {
    double value;            /* NaN until learned */
    uint64_t updates;        /* the agent's count of them, when it last left the state */
    uint32_t seen, explored; /* the latest periods in which it, and all its successors, were seen */
};

/* A node of the lookahead. They form a stack, with the agent's own state at the bottom. */
struct lookahead_node {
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
    uint64_t lookahead;
    struct marks marks;
    struct known_state *known;
    size_t known_count;
    uint64_t updates; /* changes of a value so far */
    /* A trial is cut into periods that double in length. Once the agent has explored every state
     * that it has seen in one of them, no goal can be reached from where it is. */
    uint32_t period;
    size_t unexplored;
    bool stores_infinity; /* for a state with no second choice */
    char *nodes;
};

static struct known_state *find_known(const struct agent *agent, const void *state)
{
    const struct run *run = agent->walker.run;
    uint64_t mark = *find_mark(run->rules, run, &agent->marks, state);
    return mark ? &agent->known[mark - 1] : NULL;
}

/* Counts the state as seen in this period. NULL stops the run. */
static struct known_state *note_seen(struct agent *agent, const void *state, bool explored)
{
    struct run *run = agent->walker.run;
    struct known_state *known = find_known(agent, state);
    if (!known) {
        agent->known = run_reserve(run, REGION_LINKS, ++agent->known_count * sizeof *known);
        if (!agent->known ||
            !set_mark(run->rules, run, &agent->marks, state,
                      find_mark(run->rules, run, &agent->marks, state), agent->known_count))
            return NULL;
        known = &agent->known[agent->known_count - 1];
        *known = (struct known_state){.value = NAN};
    }
    agent->unexplored += known->seen != agent->period;
    known->seen = agent->period;
    if (explored && known->explored != agent->period) {
        known->explored = agent->period;
        agent->unexplored--;
    }
    return known;
}

static struct lookahead_node *node_at(const struct agent *agent, size_t level)
{
    const struct run *run = agent->walker.run;
    return (void *)(agent->nodes +
                    level * size_with_state(run->rules, run, sizeof(struct lookahead_node)));
}

/* Keeps room for the two levels below. Nodes may move. */
static bool reserve_nodes(struct agent *agent, size_t level)
{
    struct run *run = agent->walker.run;
    size_t stride = size_with_state(run->rules, run, sizeof(struct lookahead_node));
    agent->nodes = run_reserve(run, REGION_NODES, (level + 3) * stride);
    return agent->nodes;
}

static const void *state_to_avoid(const struct agent *agent, size_t level)
{
    bool may_undo = level == 0 || agent->walker.run->settings->allow_undo;
    return may_undo ? NULL : node_at(agent, level - 1)->state;
}

/* Settles how far the lookahead goes below a new node, and what its value is until then. */
static tsb_outcome judge(const struct agent *agent, size_t level)
{
    const struct run *run = agent->walker.run;
    const struct rules *rules = run->rules;
    struct lookahead_node *node = node_at(agent, level);
    const struct known_state *known = find_known(agent, node->state);
    bool learned = known && !isnan(known->value);
    node->value = learned ? known->value : node->h;
    if (rules->is_goal(run->space, node->state, node->h)) {
        node->value = 0;
        return TSB_GOAL;
    }
    /* What RTA* stores already accounts for all that lies beyond. */
    if (level == agent->lookahead || agent->walker.here.depth + level == run->depth_limit ||
        (learned && run->settings->algorithm == &rta_algorithm))
        return TSB_CUTOFF;
    node->open = true;
    node->cursor =
        rules->moves(run->space, node->state, run->settings->allow_undo ? NO_MOVE : node->move);
    return has_successor(rules, run, node->state, state_to_avoid(agent, level), node->cursor,
                         node_at(agent, level + 1)->state)
               ? TSB_EXPANDED
               : TSB_LEAF;
}

/* Visits the successor that has just been made at this level. */
static bool visit_node(struct agent *agent, size_t level, const struct successor *next)
{
    struct run *run = agent->walker.run;
    if (!run_may_visit(run) || !reserve_nodes(agent, level))
        return false;
    struct lookahead_node *parent = node_at(agent, level - 1), *node = node_at(agent, level);
    *node = (struct lookahead_node){
        .g = parent->g + next->cost, .cost = next->cost, .best = INFINITY, .move = next->move};
    node->h =
        estimate_child(run->rules, run->space, parent->state, parent->h, next->move, node->state);
    struct node_event seen = {node->state,
                              node->g,
                              node->h,
                              agent->walker.here.depth + (uint32_t)level,
                              action_of(run->rules, run->space, parent->state, next->move),
                              parent->visit};
    run->result.generated++;
    node->visit = run_visit(run, seen, judge(agent, level));
    return true;
}

/* Passes a finished node's value up. Ties go to the earlier move. */
static bool back_up(struct agent *agent, size_t level, struct choice *choice)
{
    struct lookahead_node *parent = node_at(agent, level - 1), *node = node_at(agent, level);
    double total = node->cost + (node->open ? fmax(node->value, node->best) : node->value);
    parent->best = fmin(parent->best, total);
    if (level == 1 && total < choice->best)
        *choice = (struct choice){total, choice->best, node->move};
    else if (level == 1)
        choice->second = fmin(choice->second, total);

    /* On a map it may look through a state for ever and never stand there, so that counts as
     * exploring it. Other spaces are too large to remember every node. */
    bool on_map = agent->walker.run->rules->numbered;
    if (isinf(total) || (level > 1 && !on_map))
        return true;
    return note_seen(agent, node->state, on_map && node->open);
}

static bool look_ahead(struct agent *agent, struct choice *choice)
{
    const struct walker *walker = &agent->walker;
    const struct run *run = walker->run;
    if (!reserve_nodes(agent, 0))
        return false;
    struct lookahead_node *root = node_at(agent, 0);
    *root = (struct lookahead_node){.cursor = run->rules->moves(run->space, walker->state, NO_MOVE),
                                    .visit = walker->visit,
                                    .g = walker->here.g,
                                    .h = walker->here.h,
                                    .open = true};
    memcpy(root->state, walker->state, run->state_size);
    *choice = (struct choice){INFINITY, INFINITY, NO_MOVE};
    for (size_t level = 0;;) {
        struct lookahead_node *node = node_at(agent, level);
        struct successor next = {.state = node_at(agent, level + 1)->state};
        if (node->open && next_successor(run->rules, run, node->state, state_to_avoid(agent, level),
                                         &node->cursor, &next)) {
            if (!visit_node(agent, ++level, &next))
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
static void forget_infinities(struct agent *agent)
{
    for (size_t i = 0; i < agent->known_count; i++)
        if (isinf(agent->known[i].value))
            agent->known[i].value = NAN;
    agent->stores_infinity = false;
    agent->updates++;
    begin_period(agent);
}

static double value_to_store(const struct agent *agent, const struct choice *choice, double old)
{
    bool takes_second = agent->walker.run->settings->algorithm == &rta_algorithm &&
                        (isfinite(choice->second) || agent->stores_infinity);
    return takes_second ? choice->second : fmax(old, choice->best);
}

/* Chooses a move and learns from the choice, or stops an agent that can never arrive. */
static bool decide(struct agent *agent, struct choice *choice)
{
    struct run *run = agent->walker.run;
    for (;; forget_infinities(agent)) {
        struct known_state *here =
            look_ahead(agent, choice) ? note_seen(agent, agent->walker.state, true) : NULL;
        if (!here)
            return false;
        double value =
            value_to_store(agent, choice, isnan(here->value) ? agent->walker.here.h : here->value);
        agent->updates += value != here->value;
        if (here->updates == agent->updates)
            return run_stop(run, TSB_STUCK, "it circles without learning, at no cost");
        here->value = value;
        here->updates = agent->updates;
        if (choice->move != NO_MOVE && agent->unexplored > 0)
            return true;
        if (!agent->stores_infinity)
            return run_stop(run, TSB_STUCK, "no goal can be reached from where it stands");
    }
}

static bool make_trial(struct run *run, struct agent *agent)
{
    struct walker *walker = &agent->walker;
    if (!walker_begin(run, walker, NULL))
        return false;
    agent->updates++;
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

static bool search_real_time(struct run *run)
{
    struct agent agent = {.lookahead = value_of(run->settings, &lookahead_option).count,
                          .stores_infinity = run->settings->algorithm == &rta_algorithm};
    uint64_t trials = value_of(run->settings, &trials_option).count;
    bool finished = marks_open(run, &agent.marks);
    for (uint64_t trial = 0; finished && trial < trials; trial++) {
        finished = make_trial(run, &agent);
        if (agent.stores_infinity && finished)
            forget_infinities(&agent);
    }
    marks_close(run, &agent.marks);
    return finished;
}

const struct algorithm rta_algorithm = {
    "rta", "real-time A*", search_real_time,
    .options = {&allow_undo_option, &lookahead_option, &trials_option},
    .family = TSB_SEARCH_LEARNING};
const struct algorithm lrta_algorithm = {
    "lrta", "learning real-time A*", search_real_time,
    .options = {&allow_undo_option, &lookahead_option, &trials_option},
    .family = TSB_SEARCH_LEARNING};
