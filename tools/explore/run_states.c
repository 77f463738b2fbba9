#include "explore/run_states.h"

#include "base/number.h"
#include "scan/history.h"
#include "tree/visits.h"

#include <math.h>

/* A user's states are taken for boards if those at the start of the run follow from each other. */
static void guess_board(const tsb_batch *batch, struct state_board *board)
{
    struct state_board above, below;
    for (size_t i = 0; i < batch->count; i++) {
        size_t parent = visits_before(batch->visit, i, sizeof *batch->visit, batch->parent[i]);
        if (parent == i || batch->visit[parent] != batch->parent[i])
            continue;
        if (!board_guess(batch->state[parent], &above) || !board_guess(batch->state[i], &below) ||
            !board_follows(&above, &below)) {
            board->kind = BOARD_NONE;
            return;
        }
        *board = below;
    }
}

static bool find_board(struct run_states *states, struct run_cursor *cursor)
{
    const tsb_run *run = &cursor->run;
    states->board = board_rules_of(run, cursor->item.commands).start;
    if (states->board.kind || !(run->columns & TSB_STATE) || is_own_search(cursor->item.commands))
        return true;
    const tsb_batch *batch;
    tsb_reader_select(cursor->reader, TSB_SEEK | TSB_VISIT | TSB_PARENT | TSB_STATE);
    if (!cursor_check(cursor, tsb_seek(cursor->reader, 0)) ||
        !cursor_check(cursor, tsb_read_events(cursor->reader, &batch, NULL)))
        return false;
    if (batch)
        guess_board(batch, &states->board);
    return true;
}

bool run_states_begin(struct run_states *states, struct run_cursor *cursor)
{
    const char *commands = cursor->item.commands;
    states->run = cursor->run;
    states->replay = replay_new(&cursor->run, commands);
    if (has_failed() || !find_board(states, cursor))
        return false;
    if (states->replay)
        states->run.columns |= TSB_STATE;
    if (!(states->run.columns & TSB_STATE))
        states->board.kind = BOARD_NONE;
    states->has_map =
        has_places(&states->run) && (place_kind_of(&states->run) != PLACE_STATES ||
                                     (!states->board.kind && !is_own_search(commands)));
    return !states->has_map || place_open(&states->place, &states->run);
}

void run_states_free(struct run_states *states)
{
    replay_free(states->replay);
    place_free(&states->place);
    *states = (struct run_states){0};
}

unsigned run_states_restart(struct run_states *states, bool by_depth)
{
    unsigned select = TSB_STATE | (states->has_map ? TSB_EXTRAS : 0U);
    if (!states->replay)
        return select;
    replay_restart(states->replay, by_depth);
    return select | REPLAY_SELECTION | (by_depth ? 0U : TSB_PARENT);
}

bool run_states_fill(struct run_states *states, tsb_batch *batch, uint64_t iteration)
{
    return !states->replay || (batch->state = replay_batch(states->replay, batch, iteration));
}

void append_board(const struct run_states *states, const char *state, struct buffer *text)
{
    struct state_board board;
    if (!*state || !board_parse(&states->board, state, &board))
        return;
    for (unsigned cell = 0; cell < board.rows * board.columns; cell++) {
        unsigned piece = board.cells[cell];
        char digits[NUMBER_ROOM];
        if (cell)
            buffer_append_char(text, cell % board.columns ? ' ' : '/');
        if (board.kind == BOARD_TILES && piece != CELL_EMPTY)
            buffer_append(text, digits, (size_t)(put_unsigned(digits, piece) - digits));
        else
            buffer_append_char(text, (board.kind == BOARD_QUEENS ? ".Q" : ".XO")[piece]);
    }
}

static void append_place_key(const struct place *place, uint32_t node, struct buffer *text)
{
    char digits[2 * NUMBER_ROOM + 1], *end;
    if (place->kind != PLACE_STATES) {
        end = put_unsigned(digits, node);
    } else if (isnan(place_position(place, node).x)) {
        place_name(place, node, text);
        return;
    } else {
        end = put_real(digits, place_position(place, node).x);
        *end++ = ',';
        end = put_real(end, place_position(place, node).y);
    }
    buffer_append(text, digits, (size_t)(end - digits));
}

void write_place(struct json *json, const char *name, const struct place *place, uint32_t node)
{
    struct buffer key = {0};
    if (node != NOWHERE)
        append_place_key(place, node, &key);
    json_take_text(json, name, &key);
}

bool append_place(struct run_states *states, const tsb_batch *batch, size_t event,
                  struct buffer *text)
{
    uint32_t node = NOWHERE;
    if (states->has_map && !place_locate(&states->place, batch, event, &node))
        return false;
    if (node != NOWHERE)
        append_place_key(&states->place, node, text);
    return !text->failed;
}
