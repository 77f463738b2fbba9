#include "search/sweeper.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    BATCH_PARENTS = 1024, /* keeps the levels in cache */
    SUBTREES_A_TASK = 16, /* so that tasks can be made about equal */
    TOP_NODES = 2 * UINT16_MAX,
    LARGEST_READING = TOP_NODES + MOST_LEVELS * BATCH_PARENTS * MODE_MOVES,
    STRETCH_VISITS = TSB_MAX_STRETCH - LARGEST_READING,
};

struct sweeper {
    const struct sweep_plan *plan;
    struct level levels[MOST_LEVELS];
    int most_open_h[MOST_LEVELS];

    /* The tree is whole down to `top`, and tasks share out the open nodes there. */
    uint32_t top;
    size_t top_stop;
    bool top_has_goal;
    size_t *task_starts, task_capacity;

    uint32_t depth;   /* of the deepest level with nodes to expand */
    struct spot next; /* the first node not yet read */
    tsb_packer *packer;
    uint32_t *visits;
};

struct sweeper *sweeper_new(const struct sweep_plan *plan)
{
    struct sweeper *sweeper = allocate(1, sizeof *sweeper);
    if (!sweeper)
        return NULL;
    sweeper->plan = plan;
    sweeper->packer = tsb_packer_new();
    sweeper->visits = malloc(TSB_MAX_STRETCH * sizeof *sweeper->visits);
    if (sweeper->packer && sweeper->visits)
        return sweeper;
    record_failure("out of memory");
    sweeper_free(sweeper);
    return NULL;
}

void sweeper_free(struct sweeper *sweeper)
{
    if (!sweeper)
        return;
    for (size_t depth = 0; depth < MOST_LEVELS; depth++)
        free_level(&sweeper->levels[depth]);
    tsb_packer_free(sweeper->packer);
    free(sweeper->task_starts);
    free(sweeper->visits);
    free(sweeper);
}

static double f_of(const struct sweep_plan *plan, uint32_t depth, int h)
{
    return depth + plan->weight * h;
}

/* Nodes at the depth limit are open only to be tested for the goal. */
static void find_stop(const struct sweeper *sweeper, struct level *level, uint32_t depth)
{
    const struct space *space = sweeper->plan->space;
    const struct rules *rules = space->engines->rules;
    const struct open_nodes *open = &level->nodes.open;
    const uint8_t *zero = open->h, *end = open->h + open->count;
    while ((zero = memchr(zero, 0, (size_t)(end - zero))) &&
           !rules->is_goal(space, open->states + (size_t)(zero - open->h) * rules->state_size, 0))
        zero++;
    level->stops_at_goal = zero;
    level->stop = (size_t)((zero ? zero : end) - open->h);
    if (depth == sweeper->plan->depth_limit)
        level->next_open = level->stop;
}

/* Replaces the level below with the children of the next `count` open nodes. */
static bool expand_level(struct sweeper *sweeper, uint32_t depth, size_t count)
{
    const struct space *space = sweeper->plan->space;
    struct level *level = &sweeper->levels[depth], *below = level + 1;
    const struct open_nodes *open = &level->nodes.open;
    size_t first = level->next_open, state_size = space->engines->rules->state_size;
    if (!prepare_level(below, count, state_size))
        return false;
    struct expansion expansion = {
        .modes = &sweeper->plan->tables.modes,
        .parents = {count, open->states + first * state_size, open->h + first, open->mode + first,
                    open->position + first},
        .most_h = sweeper->most_open_h[depth + 1],
        .children = below->nodes,
    };
    /* Vectors have no room for the root's mode. */
    (depth > 0 && space->expand_with_vectors ? space->expand_with_vectors
                                             : space->engines->expand)(space, &expansion);
    below->nodes = expansion.children;
    level->next_open += count;
    find_stop(sweeper, below, depth + 1);
    return true;
}

static bool plant_root(struct sweeper *sweeper)
{
    const struct space *space = sweeper->plan->space;
    const struct rules *rules = space->engines->rules;
    struct level *level = sweeper->levels;
    if (!prepare_level(level, 1, rules->state_size))
        return false;
    struct generation *root = &level->nodes;
    root->h[0] = root->open.h[0] = (uint8_t)rules->estimate(space, space->start);
    root->open.mode[0] = ROOT_MODE;
    root->count = 1;
    root->open.count = root->h[0] <= sweeper->most_open_h[0];
    memcpy(root->open.states, space->start, rules->state_size);
    find_stop(sweeper, level, 0);
    return true;
}

/* A rough guess: each unit of room below the bound makes a subtree 2.4 times as large. */
static uint64_t likely_size(const struct sweeper *sweeper, size_t open)
{
    int room =
        sweeper->most_open_h[sweeper->top] - sweeper->levels[sweeper->top].nodes.open.h[open];
    return isfinite(sweeper->plan->bound) ? (uint64_t)1 << (room < 24 ? room * 5 / 4 : 30) : 1;
}

static bool share_out(struct sweeper *sweeper)
{
    size_t tasks = sweeper->plan->task_count, first = sweeper->levels[sweeper->top].next_open;
    if (!RESERVE(sweeper->task_starts, sweeper->task_capacity, tasks + 1))
        return false;
    uint64_t total = 0, shared = 0;
    for (size_t open = first; open < sweeper->top_stop; open++)
        total += likely_size(sweeper, open);
    for (size_t task = 0, open = first; task <= tasks; task++) {
        while (shared * tasks < total * task)
            shared += likely_size(sweeper, open++);
        sweeper->task_starts[task] = open;
    }
    return true;
}

bool sweeper_begin_pass(struct sweeper *sweeper)
{
    const struct sweep_plan *plan = sweeper->plan;
    for (uint32_t depth = 0, h = TSB_MAX_SMALL + 1; depth < MOST_LEVELS; depth++) {
        while (h > 0 && f_of(plan, depth, (int)h - 1) > plan->bound)
            h--;
        sweeper->most_open_h[depth] = (int)h - 1;
        sweeper->levels[depth].most_h = depth < plan->depth_limit ? (int)h - 1 : -1;
    }
    if (!plant_root(sweeper))
        return false;
    size_t wanted = (plan->task_count - 1) * SUBTREES_A_TASK, nodes = 1;
    for (sweeper->top = 0;; sweeper->top++) {
        const struct level *level = &sweeper->levels[sweeper->top];
        size_t open = level->stop - level->next_open;
        if (!open || open >= wanted || open > MOST_PARENTS || level->stops_at_goal ||
            nodes + open * MODE_MOVES > TOP_NODES) {
            sweeper->top_stop = level->stop;
            sweeper->top_has_goal = level->stops_at_goal;
            return share_out(sweeper);
        }
        if (!expand_level(sweeper, sweeper->top, open))
            return false;
        nodes += level[1].nodes.count;
    }
}

/* Aims at an open node, or past the end of the tree. */
static void aim_at(struct sweeper *sweeper, uint32_t bottom, uint32_t depth, size_t open)
{
    const struct open_nodes *nodes = &sweeper->levels[depth].nodes.open;
    bool exists = open < nodes->count;
    sweeper->next = (struct spot){depth, exists ? nodes->position[open] : 0};
    aim_reading(sweeper->levels, bottom, exists ? &sweeper->next : NULL);
}

void sweeper_begin_task(struct sweeper *sweeper, size_t task)
{
    struct level *top = &sweeper->levels[sweeper->top];
    sweeper->depth = sweeper->top;
    top->next_open = sweeper->task_starts[task];
    top->stop = sweeper->task_starts[task + 1];
    top->stops_at_goal = sweeper->top_has_goal && top->stop == sweeper->top_stop;
    if (task > 0) {
        aim_at(sweeper, sweeper->top, sweeper->top, top->next_open);
        finish_reading(sweeper->levels, sweeper->top);
        return;
    }
    sweeper->next = (struct spot){0, 0};
    for (uint32_t depth = 0; depth <= sweeper->top; depth++)
        sweeper->levels[depth].read = 0;
}

/* Expands a batch at each depth until one has no open children. */
static bool descend(struct sweeper *sweeper)
{
    for (;; sweeper->depth++) {
        const struct level *level = &sweeper->levels[sweeper->depth];
        size_t left = level->stop - level->next_open,
               batches = (left + BATCH_PARENTS - 1) / BATCH_PARENTS;
        if (!left)
            return true;
        /* Equal batches, rather than full ones and a scrap. */
        if (!expand_level(sweeper, sweeper->depth, (left + batches - 1) / batches))
            return false;
    }
}

/* Backs up to the first node that is still to expand, or is a goal, and aims a reading at it. */
static void back_up(struct sweeper *sweeper, struct stretch *stretch)
{
    uint32_t bottom = sweeper->depth;
    const struct level *level = &sweeper->levels[bottom];
    for (;
         sweeper->depth > sweeper->top && level->next_open == level->stop && !level->stops_at_goal;
         level--)
        sweeper->depth--;
    stretch->ends_task = level->next_open == level->stop;
    stretch->ends_at_goal = stretch->ends_task && level->stops_at_goal;
    aim_at(sweeper, bottom, sweeper->depth, level->next_open);
}

static void tally_level(const struct sweeper *sweeper, uint32_t depth, struct stretch *stretch)
{
    const struct level *level = &sweeper->levels[depth];
    const uint8_t *h = level->nodes.h + level->read;
    size_t count = level->read_to - level->read;
    /* Less the first h that is cut off, the open ones wrap round to 128 or more. */
    uint8_t first_cut = (uint8_t)(sweeper->most_open_h[depth] + 1), least = UINT8_MAX;
    uint16_t open = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t excess = (uint8_t)(h[i] - first_cut);
        least = excess < least ? excess : least;
        open += excess >> 7;
    }
    if (least <= TSB_MAX_SMALL)
        stretch->least_cut =
            fmin(stretch->least_cut, f_of(sweeper->plan, depth, first_cut + least));
    if (depth < sweeper->plan->depth_limit)
        stretch->expanded += open;
    else
        stretch->met_depth_limit |= open > 0;
    if (count && depth > stretch->max_depth)
        stretch->max_depth = depth;
    stretch->visits += count;
}

static void add_goal(struct sweeper *sweeper, struct stretch *stretch)
{
    uint32_t depth = stretch->goal_depth = sweeper->next.depth;
    find_moves(sweeper->levels, &sweeper->plan->tables.modes, sweeper->next, stretch->goal_moves);
    sweeper->visits[stretch->visits++] = tsb_small_visit(depth, depth, 0, TSB_GOAL);
    stretch->max_depth = depth > stretch->max_depth ? depth : stretch->max_depth;
}

static void cut_stretch(const uint32_t *visits, size_t count, struct stretch *stretch)
{
    *stretch = (struct stretch){.visits = count, .least_cut = INFINITY};
    for (size_t i = 0; i < count; i++) {
        uint32_t depth = visits[i] >> 24;
        stretch->expanded += (uint8_t)visits[i] == TSB_EXPANDED;
        stretch->max_depth = depth > stretch->max_depth ? depth : stretch->max_depth;
    }
}

static bool fill_stretch(struct sweeper *sweeper, struct stretch *stretch, uint64_t most_visits)
{
    while (!stretch->ends_task && stretch->visits < STRETCH_VISITS) {
        if (!descend(sweeper))
            return false;
        uint32_t bottom = sweeper->depth;
        back_up(sweeper, stretch);
        if (sweeper->plan->records || most_visits != NO_LIMIT)
            order_reading(sweeper->levels, bottom, sweeper->visits + stretch->visits);
        for (uint32_t depth = 0; depth <= bottom; depth++)
            tally_level(sweeper, depth, stretch);
        finish_reading(sweeper->levels, bottom);
    }
    if (stretch->ends_at_goal)
        add_goal(sweeper, stretch);
    if (stretch->visits > most_visits)
        cut_stretch(sweeper->visits, (size_t)most_visits, stretch);
    return true;
}

static bool pack_stretch(struct sweeper *sweeper, struct stretch *stretch, const uint16_t *path)
{
    const struct move_tables *tables = &sweeper->plan->tables;
    tsb_stretch visits = {sweeper->visits, (size_t)stretch->visits, tables->moves,
                          tables->move_count, path};
    tsb_block *block = NULL;
    if (sweeper->plan->records && visits.count &&
        tsb_pack(sweeper->packer, &visits, &block) != TSB_OK)
        return fail("out of memory");
    /* At about two bits a visit. */
    stretch->piece =
        (struct piece){.extra = block, .size = sizeof *stretch + (block ? visits.count / 4 : 0)};
    return true;
}

struct stretch *sweeper_next(struct sweeper *sweeper, uint64_t most_visits)
{
    const struct move_tables *tables = &sweeper->plan->tables;
    uint8_t moves[MOST_LEVELS];
    uint16_t path[MOST_LEVELS];
    find_moves(sweeper->levels, &tables->modes, sweeper->next, moves);
    path_in_table(tables, moves, sweeper->next.depth, path);

    struct stretch *stretch = allocate(1, sizeof *stretch);
    if (!stretch)
        return NULL;
    stretch->least_cut = INFINITY;
    if (fill_stretch(sweeper, stretch, most_visits) && pack_stretch(sweeper, stretch, path))
        return stretch;
    free(stretch);
    return NULL;
}
