/* The domain contract: all that the searches know about a kind of problem.
 *
 * A domain is one file, and one line in domains/kinds.def. The file holds
 *
 *     struct maze {                      one problem, ready to search
 *         struct space space;            first, so that the rules can cast to struct maze
 *         ...
 *     };
 *     static const struct rules rules = {...};      of plain static inline functions
 *     DEFINE_ENGINES(engines, rules);               from search/engines.h
 *     const struct domain maze_domain = {...};      whose `open` sets space.engines = &engines
 *
 * DEFINE_ENGINES compiles the hot searches with the rules inlined, so no node costs an
 * indirect call. A file may hold several sets of rules, and `open` chooses among them.
 */
#ifndef SEARCH_DOMAIN_H
#define SEARCH_DOMAIN_H

#include "base/buffer.h"
#include "base/random.h"

#include <tsb.h>

#define NO_MOVE UINT32_MAX

struct engines;
struct expansion;
struct frontier;
struct pass;
struct run;

/* One problem under one heuristic. It belongs to one thread, so it may point to scratch
 * memory that the rules write. Fields that do not apply stay zero. */
struct space {
    const struct engines *engines;
    const void *start;
    size_t state_size;    /* only where the rules leave it open */
    uint32_t state_count; /* of numbered states */
    uint32_t move_slots;  /* for `move_in_slot` */
    tsb_names actions;    /* written with every run, so keep the list short */
    bool unsolvable;      /* proved without searching */
    bool exact_costs;     /* sums of costs are never rounded, so the least difference counts */
    /* Of a puzzle: no optimal solution costs more. Branch and bound starts from it. */
    double cost_bound;
    /* For local search where no state is a goal: every local optimum is a solution,
     * and its h is its cost. */
    bool optimising;
    /* Does what the engines' `expand` does, below the root, in some way of the domain's own. */
    void (*expand_faster)(const struct space *space, struct expansion *expansion);
};

enum shape {
    SHAPE_TREE,    /* one path leads to each state, so no search keeps a closed set */
    SHAPE_ACYCLIC, /* paths may meet, but never loop */
    SHAPE_PUZZLE,  /* loops are long and rare: depth-first searches do not look for them */
    SHAPE_GRAPH    /* depth-first searches treat a state on their path as a duplicate */
};

enum heading { HEADING_UP, HEADING_RIGHT, HEADING_DOWN, HEADING_LEFT, HEADING_COUNT };

/* A state is a fixed number of bytes with no pointers, aligned to 8 if its size is a multiple
 * of 8 and otherwise to 4. States are copied, hashed and compared as bytes, so equal states
 * must have equal bytes, padding included. Keep them small: best-first search stores each.
 * A move is any number but NO_MOVE that tells `apply` what to do. No rule can fail. */
struct rules {
    size_t state_size; /* a multiple of 4, or 0 to use the space's */
    enum shape shape;
    /* A state is a uint32_t below the space's state_count. Arrays then replace hashing. */
    bool numbered;
    /* Every move costs 1 and every h is a whole number: below 256, in a puzzle. */
    bool unit_costs;
    /* Every move is below 255, and so takes one byte to store. */
    bool small_moves;
    /* `moves` ignores `last`: the search drops a successor that equals its grandparent. */
    bool undo_by_state;
    /* The cursor is a move_range, and a move's action is its place in that range. A trace can then
     * be replayed without a search among the moves. */
    bool ranged_moves;

    /* A cursor over the state's moves, such as a bit mask or a range of arcs, without the one
     * that would undo `last`. That is NO_MOVE at the root and wherever undoing is allowed. */
    uint64_t (*moves)(const struct space *space, const void *state, uint32_t last);
    /* Takes the next legal move from the cursor, or returns false. */
    bool (*next_move)(const struct space *space, const void *state, uint64_t *cursor,
                      uint32_t *move);
    /* Writes all of the successor, which never overlaps `state`. Returns a finite cost >= 0. */
    double (*apply)(const struct space *space, const void *state, uint32_t move, void *child);
    /* h >= 0, or INFINITY for a dead end. Local search minimises it. */
    double (*estimate)(const struct space *space, const void *state);
    /* `h` is the state's own estimate, which may give a quick no. */
    bool (*is_goal)(const struct space *space, const void *state, double h);
    /* Appends the state as users would write it. */
    void (*describe)(const struct space *space, const void *state, struct buffer *text);

    /* The rest are optional. */

    /* What `estimate` would give after the move, computed faster from the state's own h.
     * Hill climbing weighs neighbours with it, without making them. */
    double (*estimate_move)(const struct space *space, const void *state, double h, uint32_t move);
    /* The action that the trace shows for a move made from `state`. By default, the move. */
    uint32_t (*action)(const struct space *space, const void *state, uint32_t move);
    /* For wall following: the move one step that way, or NO_MOVE if a wall is there. */
    uint32_t (*move_toward)(const struct space *space, const void *state, enum heading heading);
    /* For restarts of hill climbing, which otherwise begin at the start again. */
    void (*randomise)(const struct space *space, struct random *random, void *state);
    /* For hill climbing among very many neighbours, which are then drawn without being listed:
     * the move in one of the space's `move_slots`, or NO_MOVE. Each move has one slot. */
    uint32_t (*move_in_slot)(const struct space *space, const void *state, uint32_t slot);
    /* For a puzzle of unit costs, lets depth-first search expand many nodes at once. A place is
     * below 32, and states in one place have the same moves, to the same places. Each state has
     * a move besides undoing; moves are below 4, are their own actions, and change h by at most
     * 4; and a goal's h is 0. */
    unsigned (*place)(const struct space *space, const void *state);
};

/* Rules with the searches compiled for them. Where speed does not matter, or only local
 * search applies, `{.rules = &rules}` is enough: the rules are then called through pointers. */
struct engines {
    const struct rules *rules;
    bool (*depth_first)(struct run *run, struct pass *pass);
    bool (*best_first)(struct run *run, struct frontier *frontier);
    void (*expand)(const struct space *space, struct expansion *expansion); /* with `place` */
};

struct heuristic {
    const char *name, *help;
};

/* What a domain is asked to make ready. All of it outlives what is made from it. */
struct request {
    const tsb_problem *problem; /* its fields and asset come from a file: check them */
    size_t heuristic;           /* a position in the domain's list */
    bool local;                 /* for hill climbing, which may want whole solutions as states */
    unsigned threads;           /* that `prepare` may use */
};

struct domain {
    const char *name;                   /* as in tsb_problem */
    const struct heuristic *heuristics; /* the default first; ends with {0} */
    bool local_only;                    /* only hill climbing makes sense */
    /* Optional: the name of the heuristic to use when the user chose none. */
    const char *(*default_heuristic)(const tsb_problem *problem, bool local);

    /* Optional: data that is costly to make, such as a map's move masks or a pattern database.
     * It serves all consecutive problems that agree in their asset and in `shared_fields` (a
     * list that ends with NULL), and threads share it read-only. It may point into the asset.
     * NULL on failure. */
    void *(*prepare)(const struct request *request);
    void (*release)(void *shared);
    const char *const *shared_fields;

    /* Called for each problem, so its time must not grow with the asset. NULL on failure. */
    struct space *(*open)(const struct request *request, const void *shared);
    void (*close)(struct space *space); /* by default, free */
};

/* A `next_move` for a cursor whose set bits are the moves, lowest first. */
static inline bool next_move_in_mask(const struct space *space, const void *state, uint64_t *cursor,
                                     uint32_t *move)
{
    (void)space, (void)state;
    if (*cursor == 0)
        return false;
    *move = (uint32_t)__builtin_ctzll(*cursor);
    *cursor &= *cursor - 1;
    return true;
}

/* A cursor over the moves from `first` up to but not including `end`, and its `next_move`. */
static inline uint64_t move_range(uint32_t first, uint32_t end)
{
    return (uint64_t)end << 32 | first;
}

static inline bool next_move_in_range(const struct space *space, const void *state,
                                      uint64_t *cursor, uint32_t *move)
{
    (void)space, (void)state;
    if ((uint32_t)*cursor >= *cursor >> 32)
        return false;
    *move = (uint32_t)(*cursor)++;
    return true;
}

#endif
