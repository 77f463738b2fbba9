/* Sliding tiles for ts-solve. A problem's fields are `size`, `start` and `goal`. */
#include "domains/tiles/rules.h"

#include "base/memory.h"
#include "domains/fields.h"
#include "domains/tiles/conflicts.h"
#include "domains/tiles/notation.h"
#include "domains/tiles/patterns.h"

#include <stdlib.h>

enum { MANHATTAN, ZERO, MISPLACED, MANHATTAN_BLANK, MISPLACED_BLANK, LINEAR_CONFLICT, PDB };

static const struct heuristic heuristics[] = {
    [MANHATTAN] = {"manhattan", "the sum of the tiles' distances from home"},
    [ZERO] = {"zero", "no estimate"},
    [MISPLACED] = {"misplaced", "the number of tiles away from home"},
    [MANHATTAN_BLANK] = {"manhattan-blank", "manhattan, with the blank; not admissible"},
    [MISPLACED_BLANK] = {"misplaced-blank", "misplaced, with the blank; not admissible"},
    [LINEAR_CONFLICT] = {"linear-conflict", "manhattan, plus 2 for each tile that must give way"},
    [PDB] = {"pdb", "additive pattern databases, built on first use; 6-6-3 on 4x4"},
    {"pdb-5-5-5", "for 4x4: weaker, in 1.3 MB"},
    {"pdb-6-6-3", "for 4x4: the same as pdb, in 12 MB"},
    {"pdb-7-8", "for 4x4: the strongest, in 780 MB"},
    {"pdb-6-6-6-6", "for 5x5: stronger than pdb, in 360 MB"},
    {0},
};

struct shared {
    struct tiles tiles; /* all but the start */
    struct conflicts conflicts;
    struct patterns *patterns;
};

static bool read_board(const tsb_problem *problem, const char *field, struct board *board)
{
    struct size size;
    return (parse_board_size(problem_text(problem, "size"), &size) &&
            parse_board(problem_text(problem, field), size, board)) ||
           fail_in("the problem's %s", field);
}

static enum tile_charge charge_of(size_t heuristic)
{
    if (heuristic == MISPLACED || heuristic == MISPLACED_BLANK)
        return CHARGE_ONE;
    return heuristic == ZERO ? CHARGE_NOTHING : CHARGE_DISTANCE;
}

/* The most slides that any board needs, if the blank's home is a corner (OEIS A151944; past
 * 16 cells, a known bound for 5x5). Elsewhere, add the blank's walk from a corner. */
static unsigned longest_solution(const struct board *goal)
{
    static const uint8_t by_cells[NARROW_CELLS + 1] = {
        [4] = 6, [6] = 21, [8] = 36, [9] = 31, [10] = 55, [12] = 53, [15] = 84, [16] = 80};
    return (is_wide(goal->size) ? 208 : by_cells[cell_count(goal->size)]) +
           cell_distance(goal->size, board_blank(goal), 0);
}

static void *prepare(const struct request *request)
{
    static const char *const actions[SLIDE_COUNT] = {"up", "left", "right", "down"};
    struct board goal;
    struct shared *shared;
    if (!read_board(request->problem, "goal", &goal) || !(shared = allocate(1, sizeof *shared)))
        return NULL;
    size_t heuristic = request->heuristic;
    struct tiles *tiles = &shared->tiles;
    tiles->space.actions = (tsb_names){actions, SLIDE_COUNT};
    tiles->space.cost_bound = longest_solution(&goal);
    describe_puzzle(&tiles->puzzle, &goal, charge_of(heuristic),
                    heuristic == MANHATTAN_BLANK || heuristic == MISPLACED_BLANK);
    if (heuristic == LINEAR_CONFLICT) {
        describe_conflicts(&shared->conflicts, &tiles->puzzle);
        tiles->conflicts = &shared->conflicts;
    }
    if (heuristic >= PDB) {
        const char *split = heuristic == PDB ? NULL : heuristics[heuristic].name + strlen("pdb-");
        tiles->patterns = shared->patterns = open_patterns(&goal, split);
        /* After an interruption the run still begins, to end as such before its first visit. */
        if (!shared->patterns && has_failed()) {
            free(shared);
            return NULL;
        }
    }
    return shared;
}

static void release(void *shared)
{
    close_patterns(((struct shared *)shared)->patterns);
    free(shared);
}

static struct space *open_board(const struct request *request, const void *shared)
{
    struct board start;
    struct tiles *tiles;
    if (!read_board(request->problem, "start", &start) || !(tiles = allocate(1, sizeof *tiles)))
        return NULL;
    *tiles = ((const struct shared *)shared)->tiles;
    tiles->space.start = tiles->start;
    tiles->space.unsolvable = !boards_connect(&start, &tiles->puzzle.goal);
    if (tiles->patterns)
        use_pattern_rules(tiles, &start);
    else
        use_packed_rules(tiles, &start);
    return &tiles->space;
}

const struct domain tiles_domain = {
    .name = "tiles",
    .heuristics = heuristics,
    .prepare = prepare,
    .release = release,
    .shared_fields = (const char *const[]){"size", "goal", NULL},
    .open = open_board,
};
