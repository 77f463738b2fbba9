#include "explore/replay.h"

#include "base/memory.h"
#include "domains/kinds.h"
#include "figure/state_board.h"
#include "scan/history.h"
#include "search/domain.h"
#include "tree/nodes.h"

#include <stdlib.h>
#include <string.h>

/* Each visit keeps its state, so a larger one is not replayed. */
enum { MOST_STATE_BYTES = MOST_BOARD_SIDE * MOST_BOARD_SIDE };

#define UNKNOWN UINT32_MAX

/* A state is the cells of a board, or else whatever the domain's rules make of it. */
struct replay {
    struct board_rules boards;
    struct state_board board;

    const struct domain *domain;
    struct request request;
    void *shared;
    struct space *space;
    const struct rules *rules;

    size_t state_size;
    bool restarts_at_random, is_filtered;

    /* A *record* is a state and then its depth, which is UNKNOWN if the state is. */
    size_t record_size;
    struct node_store visits; /* a node is the store's own part, and a record */
    size_t record_offset;
    /* The nodes of a pruned subtree all name its last visited ancestor as their parent. These are
     * the records from that subtree's top down to the latest event, if that was pruned. */
    struct buffer pruned;
    _Alignas(uint64_t) char made[MOST_STATE_BYTES + sizeof(uint64_t)];

    struct buffer texts;
    const char *states[TSB_BATCH_EVENTS];
};

/* ---- The rules ---- */

static const struct domain *domain_named(const char *name)
{
    for (const struct problem_kind *const *kind = problem_kinds; *kind; kind++)
        if ((*kind)->domain && strcmp((*kind)->domain->name, name) == 0)
            return (*kind)->domain;
    return NULL;
}

/* No heuristic changes the moves, so the cheapest to prepare will do. Local search may have states
 * of its own, and a heuristic for them. */
static size_t plainest_heuristic(const struct domain *domain, const tsb_run *run)
{
    const char *name = run->search == TSB_SEARCH_LOCAL ? run->heuristic : "zero";
    for (size_t i = 0; domain->heuristics[i].name; i++)
        if (strcmp(domain->heuristics[i].name, name) == 0)
            return i;
    return 0;
}

static bool open_domain(struct replay *replay, const tsb_run *run)
{
    const struct domain *domain = replay->domain = domain_named(run->problem.domain);
    if (!domain)
        return false;
    replay->request = (struct request){&run->problem, plainest_heuristic(domain, run),
                                       .local = run->search == TSB_SEARCH_LOCAL, .threads = 1};
    if ((domain->prepare && !(replay->shared = domain->prepare(&replay->request))) ||
        !(replay->space = domain->open(&replay->request, replay->shared)))
        return false;
    const struct rules *rules = replay->rules = replay->space->engines->rules;
    replay->state_size = rules->state_size ? rules->state_size : replay->space->state_size;
    replay->restarts_at_random = replay->request.local && rules->randomise;
    return replay->state_size <= MOST_STATE_BYTES;
}

static const void *start_of(const struct replay *replay)
{
    return replay->rules ? replay->space->start : replay->boards.start.cells;
}

/* False unless the action is one of the state's moves. */
static bool make_move(struct replay *replay, const void *state, uint32_t action, void *child)
{
    const struct rules *rules = replay->rules;
    if (!rules) {
        memcpy(replay->board.cells, state, replay->state_size);
        bool is_legal = board_move(&replay->board, action);
        memcpy(child, replay->board.cells, replay->state_size);
        return is_legal;
    }
    uint64_t cursor = rules->moves(replay->space, state, NO_MOVE);
    if (rules->ranged_moves) {
        uint64_t move = (cursor & UINT32_MAX) + action;
        cursor = move < cursor >> 32 ? move_range((uint32_t)move, (uint32_t)move + 1) : 0;
    }
    for (uint32_t move; rules->next_move(replay->space, state, &cursor, &move);)
        if (action == (rules->action ? rules->action(replay->space, state, move) : move)) {
            rules->apply(replay->space, state, move, child);
            return true;
        }
    return false;
}

static void describe_state(struct replay *replay, const void *state)
{
    if (replay->rules) {
        replay->rules->describe(replay->space, state, &replay->texts);
    } else {
        memcpy(replay->board.cells, state, replay->state_size);
        board_append_text(&replay->board, &replay->texts);
    }
}

struct replay *replay_new(const tsb_run *run, const char *commands)
{
    const struct board_rules boards = board_rules_of(run, commands);
    /* The state that a game tree records is only the kind of its node. */
    const bool has_states = run->columns & TSB_STATE && boards.start.kind != BOARD_TICTACTOE;
    if (has_states || !(run->columns & TSB_ACTION) || !is_own_search(commands))
        return NULL;
    struct replay *replay = allocate(1, sizeof *replay);
    if (!replay)
        return NULL;
    replay->is_filtered = run->filtered;
    replay->boards = boards;
    replay->board = replay->boards.start;
    replay->state_size = (size_t)replay->board.rows * replay->board.columns;
    replay->restarts_at_random = replay->boards.restarts_at_random;
    if (replay->boards.replays || open_domain(replay, run))
        return replay;
    /* A problem that its domain refuses leaves the rest of the run worth seeing. */
    clear_failure();
    replay_free(replay);
    return NULL;
}

void replay_free(struct replay *replay)
{
    if (!replay)
        return;
    if (replay->space)
        (replay->domain->close ? replay->domain->close(replay->space) : free(replay->space));
    if (replay->shared)
        replay->domain->release(replay->shared);
    node_store_free(&replay->visits);
    buffer_free(&replay->pruned);
    buffer_free(&replay->texts);
    free(replay);
}

/* ---- Events ---- */

void replay_restart(struct replay *replay, bool by_depth)
{
    const size_t word = sizeof(uint64_t);
    replay->record_size = (replay->state_size + sizeof(uint32_t) + word - 1) / word * word;
    replay->record_offset = by_depth ? sizeof(struct tree_node) : 0;
    replay->pruned.size = 0;
    node_store_free(&replay->visits);
    if (by_depth)
        node_store_begin(&replay->visits, replay->record_offset + replay->record_size, true);
    else
        node_store_begin_lean(&replay->visits, replay->record_size);
}

static uint32_t depth_of(const struct replay *replay, const char *record)
{
    uint32_t depth;
    memcpy(&depth, record + replay->state_size, sizeof depth);
    return depth;
}

/* The record from which an event's move was made, or NULL if that is not known. */
static const char *record_above(struct replay *replay, uint64_t parent, uint32_t depth)
{
    for (struct buffer *pruned = &replay->pruned; pruned->size;
         pruned->size -= replay->record_size) {
        const char *last = pruned->bytes + pruned->size - replay->record_size;
        if (depth_of(replay, last) == depth - 1)
            return last;
    }
    const char *node = node_store_parent(&replay->visits, parent, depth);
    const char *record = node ? node + replay->record_offset : NULL;
    return record && depth_of(replay, record) == depth - 1 ? record : NULL;
}

static bool make_state(struct replay *replay, const tsb_batch *batch, size_t event, uint64_t parent,
                       uint64_t iteration)
{
    if (batch->depth[event] == 0) {
        memcpy(replay->made, start_of(replay), replay->state_size);
        return !iteration || !replay->restarts_at_random;
    }
    const char *above = record_above(replay, parent, batch->depth[event]);
    return above && make_move(replay, above, batch->action[event], replay->made);
}

static bool replay_event(struct replay *replay, const tsb_batch *batch, size_t event,
                         uint64_t iteration)
{
    struct node_store *visits = &replay->visits;
    const uint64_t visit = batch->visit[event];
    const uint64_t parent = visits->by_depth ? TSB_NO_VISIT : batch->parent[event];
    /* A filter may have left holes in a pruned subtree. */
    const bool is_pruned = batch->outcome[event] == TSB_SKIPPED && !replay->is_filtered;
    if (!is_pruned)
        replay->pruned.size = 0;
    const bool is_known = make_state(replay, batch, event, parent, iteration);
    const uint32_t depth = is_known ? batch->depth[event] : UNKNOWN;
    memcpy(replay->made + replay->state_size, &depth, sizeof depth);
    if (is_known)
        describe_state(replay, replay->made);
    buffer_append_char(&replay->texts, '\0');
    if (is_pruned)
        buffer_append(&replay->pruned, replay->made, replay->record_size);
    if (!tsb_is_visit(batch->outcome[event]))
        return !replay->pruned.failed;
    char *node = visits->by_depth ? node_store_add(visits, visit, parent, batch->depth[event], NULL)
                                  : node_store_add_lean(visits, visit, parent);
    if (node)
        memcpy(node + replay->record_offset, replay->made, replay->record_size);
    return node != NULL;
}

const char *const *replay_batch(struct replay *replay, const tsb_batch *batch, uint64_t iteration)
{
    replay->texts.size = 0;
    for (size_t event = 0; event < batch->count; event++)
        if (!replay_event(replay, batch, event, iteration))
            return NULL;
    if (replay->texts.failed || replay->visits.failed)
        return NULL;
    const char *text = replay->texts.bytes;
    for (size_t event = 0; event < batch->count; event++, text += strlen(text) + 1)
        replay->states[event] = text;
    return replay->states;
}
