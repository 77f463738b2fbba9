#include "search/sweep/sweeper.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    BATCH_PARENTS = 2048, /* keeps the levels in cache */
    SUBTREES_A_TASK = 16, /* so that tasks can be made about equal */
    PART_VISITS = TSB_MAX_BLOCK_VISITS - TSB_MAX_SECTION_VISITS,
};

struct sweeper {
    const struct sweep_plan *plan;
    struct sweep_level levels[MOST_LEVELS];

    /* The tree is whole down to `top`, and tasks share out the open nodes there. */
    uint32_t top;
    size_t top_stop;
    bool top_has_goal;
    size_t *task_starts, task_capacity;

    uint32_t depth;         /* of the deepest level with nodes to expand */
    uint32_t bottom;        /* of the deepest with nodes to read */
    struct node_index next; /* the first node not yet read */
    size_t unread;          /* nodes that are made, before the first that is still to expand */
};

bool tabulate_modes(struct sweep_plan *plan, bool allow_undo)
{
    const struct space *space = plan->space;
    const struct rules *rules = space->engines->rules;
    /* A state in each mode found, and room to try another. */
    char *states = allocate(MODE_COUNT + 1, rules->state_size);
    if (!states)
        return false;
    memset(&plan->modes, 0, sizeof plan->modes);
    memset(plan->trace_modes, 0, sizeof plan->trace_modes);
    memcpy(states, space->start, rules->state_size);
    uint8_t found[MODE_COUNT] = {ROOT_MODE};
    size_t count = 1;
    for (size_t i = 0; i < count; i++) {
        const void *state = states + i * rules->state_size;
        uint32_t move, last = i == 0 || allow_undo ? NO_MOVE : found[i] % MODE_MOVES;
        tsb_mode *traced = &plan->trace_modes[found[i]];
        traced->action = found[i] % MODE_MOVES;
        uint64_t cursor = rules->moves(space, state, last);
        while (rules->next_move(space, state, &cursor, &move)) {
            void *child = states + count * rules->state_size;
            rules->apply(space, state, move, child);
            uint8_t mode = (uint8_t)(rules->place(space, child) * MODE_MOVES + move);
            plan->modes.moves[found[i]] |= (uint8_t)(1 << move);
            plan->modes.next[found[i]][move] = traced->next[traced->moves++] = mode;
            if (!memchr(found, mode, count))
                found[count++] = mode;
        }
    }
    free(states);
    return true;
}

void part_free(struct job_result *part)
{
    tsb_block_free(((struct sweep_part *)part)->block);
    free(part);
}

struct sweeper *sweeper_new(const struct sweep_plan *plan)
{
    struct sweeper *sweeper = allocate(1, sizeof *sweeper);
    if (sweeper)
        sweeper->plan = plan;
    return sweeper;
}

void sweeper_free(struct sweeper *sweeper)
{
    if (!sweeper)
        return;
    for (size_t depth = 0; depth < MOST_LEVELS; depth++)
        free_level(&sweeper->levels[depth]);
    free(sweeper->task_starts);
    free(sweeper);
}

static double f_of(const struct sweep_plan *plan, uint32_t depth, int h)
{
    return depth + plan->weight * h;
}

/* Nodes at the depth limit are open only to be tested for the goal. */
static void find_stop(const struct sweeper *sweeper, struct sweep_level *level, uint32_t depth)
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
    struct sweep_level *level = &sweeper->levels[depth], *below = level + 1;
    const struct open_nodes *open = &level->nodes.open;
    size_t first = level->next_open, state_size = space->engines->rules->state_size;
    if (!prepare_level(below, count, state_size))
        return false;
    struct expansion expansion = {
        .modes = &sweeper->plan->modes,
        .parents = {count, open->states + first * state_size, open->h + first, open->mode + first,
                    open->position + first},
        .most_h = below->most_h,
        .children = below->nodes,
    };
    /* A domain's vectors may have no room for the root's mode. */
    (depth > 0 && space->expand_faster ? space->expand_faster : space->engines->expand)(space,
                                                                                        &expansion);
    below->nodes = expansion.children;
    level->next_open += count;
    find_stop(sweeper, below, depth + 1);
    return true;
}

static bool make_root(struct sweeper *sweeper)
{
    const struct space *space = sweeper->plan->space;
    const struct rules *rules = space->engines->rules;
    struct sweep_level *level = sweeper->levels;
    if (!prepare_level(level, 1, rules->state_size))
        return false;
    struct generation *root = &level->nodes;
    root->h[0] = root->open.h[0] = (uint8_t)rules->estimate(space, space->start);
    root->open.mode[0] = ROOT_MODE;
    root->count = root->open.count = 1;
    memcpy(root->open.states, space->start, rules->state_size);
    find_stop(sweeper, level, 0);
    return true;
}

/* A rough guess: each unit of room below the bound makes a subtree 2.4 times as large. */
static uint64_t likely_size(const struct sweeper *sweeper, size_t open)
{
    int room =
        sweeper->levels[sweeper->top].most_h - sweeper->levels[sweeper->top].nodes.open.h[open];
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
    for (uint32_t depth = 0, h = GREATEST_SMALL + 1; depth < MOST_LEVELS; depth++) {
        while (h > 0 && f_of(plan, depth, (int)h - 1) > plan->bound)
            h--;
        sweeper->levels[depth].most_h = (int)h - 1;
    }
    if (!make_root(sweeper))
        return false;
    /* At least 2, so that the root itself is shared by no task. */
    size_t wanted = (plan->task_count - 1) * SUBTREES_A_TASK + 2;
    for (sweeper->top = 0;; sweeper->top++) {
        const struct sweep_level *level = &sweeper->levels[sweeper->top];
        size_t open = level->stop - level->next_open;
        if (!open || open >= wanted || open > MOST_PARENTS || level->stops_at_goal) {
            sweeper->top_stop = level->stop;
            sweeper->top_has_goal = level->stops_at_goal;
            return share_out(sweeper);
        }
        if (!expand_level(sweeper, sweeper->top, open))
            return false;
    }
}

/* Aims a reading at the next open node of the current depth, or past the end of the tree. */
static struct node_index aim_at_next_open(struct sweeper *sweeper)
{
    const struct sweep_level *level = &sweeper->levels[sweeper->depth];
    bool exists = level->next_open < level->nodes.open.count;
    struct node_index next = {sweeper->depth,
                              exists ? level->nodes.open.position[level->next_open] : 0};
    aim_reading(sweeper->levels, sweeper->bottom, exists ? &next : NULL);
    return next;
}

void sweeper_begin_task(struct sweeper *sweeper, size_t task)
{
    struct sweep_level *top = &sweeper->levels[sweeper->top];
    sweeper->depth = sweeper->bottom = sweeper->top;
    sweeper->unread = 0;
    top->next_open = sweeper->task_starts[task];
    top->stop = sweeper->task_starts[task + 1];
    top->stops_at_goal = sweeper->top_has_goal && top->stop == sweeper->top_stop;
    if (task > 0) {
        sweeper->next = aim_at_next_open(sweeper);
        finish_reading(sweeper->levels, sweeper->top);
        return;
    }
    sweeper->next = (struct node_index){1, 0};
    for (uint32_t depth = 0; depth <= sweeper->top; depth++)
        sweeper->levels[depth].read = depth == 0;
}

/* Expands a batch at each depth until one has no open children. */
static bool descend(struct sweeper *sweeper)
{
    for (;; sweeper->depth++) {
        const struct sweep_level *level = &sweeper->levels[sweeper->depth];
        size_t left = level->stop - level->next_open,
               batches = (left + BATCH_PARENTS - 1) / BATCH_PARENTS;
        if (!left)
            return true;
        /* Equal batches, rather than full ones and a small remainder. */
        if (!expand_level(sweeper, sweeper->depth, (left + batches - 1) / batches))
            return false;
    }
}

/* Backs up to the first node that is still to expand, or is a goal, or is another task's. */
static void back_up(struct sweeper *sweeper)
{
    const struct sweep_level *level = &sweeper->levels[sweeper->depth];
    for (;
         sweeper->depth > sweeper->top && level->next_open == level->stop && !level->stops_at_goal;
         level--)
        sweeper->depth--;
}

/* Adds the level's reading to the part's totals, and describes it for the trace. */
static tsb_level count_level(const struct sweeper *sweeper, uint32_t depth, struct sweep_part *part)
{
    const struct sweep_level *level = &sweeper->levels[depth];
    const uint8_t *h = level->nodes.h + level->read;
    size_t count = level->read_to - level->read;
    /* Subtracting the least h that is cut off wraps an open node's h round to 128 or more. */
    uint8_t first_cut = (uint8_t)(level->most_h + 1), least = UINT8_MAX;
    uint16_t open = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t excess = (uint8_t)(h[i] - first_cut);
        least = excess < least ? excess : least;
        open = (uint16_t)(open + (excess >> 7));
    }
    if (least <= GREATEST_SMALL)
        part->least_cut = fmin(part->least_cut, f_of(sweeper->plan, depth, first_cut + least));
    bool at_limit = depth == sweeper->plan->depth_limit;
    part->met_depth_limit |= at_limit && open > 0;
    part->expanded += at_limit ? 0 : open;
    part->visits += count;
    if (count && depth > part->max_depth)
        part->max_depth = depth;
    return (tsb_level){level->nodes.change + level->read, count, at_limit ? 0 : open,
                       at_limit ? -1 : level->most_h};
}

static bool add_reading(struct sweeper *sweeper, struct sweep_part *part)
{
    tsb_level levels[MOST_LEVELS];
    for (uint32_t depth = 1; depth <= sweeper->bottom; depth++)
        levels[depth - 1] = count_level(sweeper, depth, part);
    finish_reading(sweeper->levels, sweeper->bottom);
    if (!part->block)
        return true;
    tsb_ancestor ancestors[MOST_LEVELS];
    uint8_t moves[MOST_LEVELS];
    trace_ancestors(sweeper->levels, &sweeper->plan->modes, sweeper->next, ancestors, moves);
    tsb_section section = {ancestors, sweeper->next.depth, levels, sweeper->bottom};
    return tsb_add_section(part->block, &section) == TSB_OK || fail("out of memory");
}

/* Reads up to `most` nodes, first making more if all are read. */
static bool advance(struct sweeper *sweeper, struct sweep_part *part, size_t most)
{
    if (!sweeper->unread) {
        if (!descend(sweeper))
            return false;
        sweeper->bottom = sweeper->depth;
        back_up(sweeper);
    }
    struct node_index after = aim_at_next_open(sweeper);
    size_t size = reading_size(sweeper->levels, sweeper->bottom);
    sweeper->unread = size > most ? size - most : 0;
    if (sweeper->unread)
        after = aim_reading_by_count(sweeper->levels, sweeper->bottom, sweeper->next, most);
    if (size && !add_reading(sweeper, part))
        return false;
    sweeper->next = after;

    const struct sweep_level *level = &sweeper->levels[sweeper->depth];
    part->ends_task = !sweeper->unread && level->next_open == level->stop;
    part->meets_goal = part->ends_task && level->stops_at_goal;
    if (part->meets_goal) {
        part->goal_depth = after.depth;
        trace_ancestors(sweeper->levels, &sweeper->plan->modes, after,
                        (tsb_ancestor[MOST_LEVELS]){0}, part->goal_moves);
    }
    return true;
}

struct sweep_part *sweeper_next(struct sweeper *sweeper, uint64_t most_visits)
{
    const struct sweep_plan *plan = sweeper->plan;
    struct sweep_part *part = allocate(1, sizeof *part);
    if (!part)
        return NULL;
    part->least_cut = INFINITY;
    bool going = !plan->records || (part->block = tsb_block_new(plan->trace_modes, MODE_COUNT)) ||
                 fail("out of memory");
    while (going && !part->ends_task && part->visits < PART_VISITS && part->visits < most_visits) {
        uint64_t allowed = most_visits - part->visits;
        going =
            advance(sweeper, part,
                    allowed < TSB_MAX_SECTION_VISITS ? (size_t)allowed : TSB_MAX_SECTION_VISITS);
    }
    /* A block takes two bits a visit or so, and a section's worth of working memory. */
    size_t block_size = part->block ? (size_t)part->visits / 4 + TSB_MAX_SECTION_VISITS : 0;
    part->result = (struct job_result){.size = sizeof *part + block_size, .release = part_free};
    if (going)
        return part;
    part_free(&part->result);
    return NULL;
}
