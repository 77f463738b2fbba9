/* The tile heuristics against true distances, and the pattern databases against a plain search. */
#include "base/memory.h"
#include "domains/tiles/pattern_table.h"
#include "domains/tiles/rules.h"
#include "domains/tiles/sample.h"

#include <math.h>
#include <stdlib.h>

#undef fail
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

struct trial {
    struct board goal;
    char size[4], goal_text[BOARD_TEXT_ROOM], start_text[BOARD_TEXT_ROOM];
    tsb_field fields[3];
    tsb_problem problem;
    struct request request;
    void *shared;
};

static void begin_trial(struct trial *trial, struct board goal, const char *heuristic)
{
    *trial = (struct trial){
        .goal = goal,
        .size = {(char)('0' + goal.size.rows), 'x', (char)('0' + goal.size.columns)},
        .fields = {{"size", trial->size}, {"goal", trial->goal_text}, {"start", trial->start_text}},
        .problem = {.fields = {trial->fields, COUNT_OF(trial->fields)}},
        .request = {.problem = &trial->problem},
    };
    board_text(&goal, trial->goal_text);
    while (strcmp(tiles_domain.heuristics[trial->request.heuristic].name, heuristic) != 0)
        trial->request.heuristic++;
    trial->shared = tiles_domain.prepare(&trial->request);
    assert_non_null(trial->shared);
}

static struct space *open_at(struct trial *trial, const struct board *board)
{
    board_text(board, trial->start_text);
    struct space *space = tiles_domain.open(&trial->request, trial->shared);
    assert_non_null(space);
    assert_false(space->unsolvable);
    return space;
}

static double fresh_estimate(struct trial *trial, const struct board *board)
{
    struct space *space = open_at(trial, board);
    double h = space->engines->rules->estimate(space, space->start);
    free(space);
    return h;
}

/* Checks each slide's h, however the rules came by it, against that of the board set up anew.
 * Returns the greatest change in h. */
static double check_slides(struct trial *trial, const struct board *board)
{
    struct space *space = open_at(trial, board);
    const struct rules *rules = space->engines->rules;
    double h = rules->estimate(space, space->start), greatest = 0;
    uint64_t cursor = rules->moves(space, space->start, NO_MOVE), child[5];
    for (uint32_t move; rules->next_move(space, space->start, &cursor, &move);) {
        struct board next = *board;
        unsigned blank = board_blank(board),
                 target = blank + (unsigned)slide_step(board->size, move);
        next.tiles[blank] = next.tiles[target];
        next.tiles[target] = 0;
        double expected = fresh_estimate(trial, &next);
        rules->apply(space, space->start, move, child);
        assert_true(rules->estimate(space, child) == expected);
        assert_true(!rules->estimate_move ||
                    rules->estimate_move(space, space->start, h, move) == expected);
        assert_int_equal(rules->is_goal(space, child, expected),
                         memcmp(next.tiles, trial->goal.tiles, MAX_CELLS) == 0);
        greatest = fmax(greatest, fabs(expected - h));
    }
    free(space);
    return greatest;
}

static unsigned count_overestimates(struct board goal, const char *heuristic)
{
    struct trial trial;
    struct board_list list;
    begin_trial(&trial, goal, heuristic);
    assert_true(list_boards(&list, &goal));
    unsigned count = 0;
    for (unsigned distance = 0; distance <= MAX_LISTED_DISTANCE; distance++)
        for (size_t i = list.first[distance]; i < list.first[distance + 1]; i++) {
            struct board board = unpack_board(goal.size, list.boards[i]);
            count += fresh_estimate(&trial, &board) > distance;
        }
    free(list.boards);
    tiles_domain.release(trial.shared);
    return count;
}

static void only_the_blank_forms_overestimate(void **unused)
{
    (void)unused;
    const struct board goals[] = {
        ordered_board((struct size){3, 3}),
        {{3, 3}, {1, 2, 3, 8, 0, 4, 7, 6, 5}},
        {{2, 4}, {1, 2, 3, 4, 5, 6, 0, 7}},
        {{3, 2}, {1, 2, 3, 0, 4, 5}},
    };
    assert_int_equal(count_overestimates(goals[0], "manhattan-blank"), 4650);
    assert_int_equal(count_overestimates(goals[0], "misplaced-blank"), 78);
    for (size_t i = 0; i < COUNT_OF(goals); i++) {
        assert_int_equal(count_overestimates(goals[i], "linear-conflict"), 0);
        assert_int_equal(count_overestimates(goals[i], "pdb"), 0);
    }
}

static void slides_keep_estimates_right_and_consistent(void **unused)
{
    (void)unused;
    const char *const names[] = {"zero", "misplaced",       "manhattan",      "linear-conflict",
                                 "pdb",  "misplaced-blank", "manhattan-blank"};
    struct random random = random_from(1, 0);
    for (unsigned rows = MIN_SIDE; rows <= MAX_SIDE; rows++)
        for (unsigned columns = MIN_SIDE; columns <= MAX_SIDE; columns++) {
            struct board ordered = ordered_board((struct size){rows, columns});
            struct board goal = shuffled_board(&ordered, &random);
            for (size_t name = 0; name < COUNT_OF(names); name++) {
                struct trial trial;
                begin_trial(&trial, goal, names[name]);
                assert_true(fresh_estimate(&trial, &goal) == 0);
                for (unsigned walk = 0; walk < 200; walk++) {
                    struct board board = walked_board(&goal, walk, &random);
                    assert_true(check_slides(&trial, &board) <=
                                (strstr(names[name], "blank") ? 2 : 1));
                }
                tiles_domain.release(trial.shared);
            }
        }
}

static void conflicts_count_tiles_not_pairs(void **unused)
{
    (void)unused;
    struct trial trial;
    begin_trial(&trial, ordered_board((struct size){3, 3}), "linear-conflict");
    /* Each reversed row is 4 by Manhattan distance, and two of its tiles must give way. */
    assert_true(fresh_estimate(&trial, &(struct board){{3, 3}, {0, 1, 2, 5, 4, 3, 8, 7, 6}}) == 16);
    /* In the columns 4 1 7 and 5 2 8, one tile each. */
    assert_true(fresh_estimate(&trial, &(struct board){{3, 3}, {0, 4, 5, 3, 1, 2, 6, 7, 8}}) == 8);
    tiles_domain.release(trial.shared);
}

/* A state of the plain search: the blank's cell, then each tile's, five bits apiece. */
enum { PLAIN_TILES = 4, PLAIN_STATES = 1 << 5 * (PLAIN_TILES + 1) };

struct plain_search {
    uint8_t *distance; /* plus 1 */
    uint32_t *queue;
    size_t count;
};

static void reach_neighbours(struct plain_search *search, struct size size, uint32_t state,
                             bool by_tile)
{
    unsigned blank = state % 32;
    for (unsigned cell = 0; cell < cell_count(size); cell++) {
        if (cell_distance(size, blank, cell) != 1)
            continue;
        uint32_t next = state ^ blank ^ cell;
        for (unsigned tile = 1; tile <= PLAIN_TILES; tile++)
            if ((state >> 5 * tile) % 32 == cell)
                next ^= (blank ^ cell) << 5 * tile;
        if ((next >> 5 != state >> 5) == by_tile && !search->distance[next]) {
            search->distance[next] = (uint8_t)(search->distance[state] + by_tile);
            search->queue[search->count++] = next;
        }
    }
}

static void compare_with_plain_search(struct size size, unsigned blank, const uint8_t *homes)
{
    uint32_t set = 0, goal = blank;
    for (unsigned tile = 0; tile < PLAIN_TILES; tile++) {
        set |= 1U << homes[tile];
        goal |= (uint32_t)homes[tile] << 5 * (tile + 1);
    }
    struct plain_search search = {allocate(PLAIN_STATES, 1), allocate(PLAIN_STATES, 4), 1};
    search.queue[0] = goal;
    search.distance[goal] = 1;
    for (size_t first = 0, end; first < search.count; first = end) {
        for (end = first; end < search.count; end++)
            reach_neighbours(&search, size, search.queue[end], false);
        for (size_t i = first; i < end; i++)
            reach_neighbours(&search, size, search.queue[i], true);
    }
    assert_int_equal(search.count, (size_t)cell_count(size) * (cell_count(size) - 1) *
                                       (cell_count(size) - 2) * (cell_count(size) - 3) *
                                       (cell_count(size) - 4));

    struct pattern_table table;
    assert_true(index_pattern_table(&table, size, set, blank));
    uint8_t *data = allocate(pattern_data_size(&table), 1);
    assert_true(build_pattern_data(&table, data));
    table.data = data;
    for (size_t i = 0; i < search.count; i++) {
        uint32_t state = search.queue[i];
        struct placing placing = {0};
        for (unsigned tile = 0; tile < PLAIN_TILES; tile++)
            placing.cell[MAX_PATTERN_TILES - PLAIN_TILES + tile] =
                (uint8_t)((state >> 5 * (tile + 1)) % 32 + 1);
        assert_int_equal(pattern_distance(&table, placing, state % 32), search.distance[state] - 1);
    }
    free_pattern_index(&table);
    free(data);
    free(search.distance);
    free(search.queue);
}

static void databases_equal_a_plain_search(void **unused)
{
    (void)unused;
    compare_with_plain_search((struct size){3, 3}, 4, (uint8_t[]){0, 1, 2, 3});
    compare_with_plain_search((struct size){4, 4}, 0, (uint8_t[]){1, 4, 5, 14});
    compare_with_plain_search((struct size){3, 5}, 1, (uint8_t[]){0, 6, 13, 14});
}

int main(void)
{
    /* With no cache folder, every database is built anew and no file is left. */
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_blank_forms_overestimate),
        cmocka_unit_test(slides_keep_estimates_right_and_consistent),
        cmocka_unit_test(conflicts_count_tiles_not_pairs),
        cmocka_unit_test(databases_equal_a_plain_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
