/* The search trees of a trace, one for each iteration of each run, held whole so that they can be
 * drawn or stepped through. Select FOREST_SELECTION, and give forest_add every item. A run's trees
 * are complete after its RESULT item.
 *
 * A node is a path. The event that generated it and the visit that later took it are one node, and
 * a cheaper path to the same state is another. Time is counted in steps: step n of a tree is its
 * nth visit, from 1, with all that follows before the next. */
#ifndef FIGURE_FOREST_H
#define FIGURE_FOREST_H

#include "base/dictionary.h"
#include "figure/state_board.h"
#include "figure/waiting_nodes.h"
#include "tree/nodes.h"

enum { FOREST_SELECTION = TSB_ALL_COLUMNS | TSB_ALL_EVENTS | TSB_PATHS };

#define NO_NODE SIZE_MAX
#define NEVER UINT32_MAX /* as a step */

enum { NO_TEXT }; /* the number of "" among a forest's texts */

/* What has become of a node. */
enum fate {
    FATE_VISITED,
    FATE_WAITING,
    FATE_REPLACED,  /* while it waited, by a cheaper path to its state */
    FATE_REJECTED,  /* generated, but never queued */
    FATE_REDUNDANT, /* queued, though a path as cheap was known */
    FATE_SKIPPED
};

enum player { PLAYER_NONE, PLAYER_MAX, PLAYER_MIN };

/* Of a node in a game or expression tree. What is not known is NaN. In a finished tree, a negamax
 * engine's numbers have been turned to the root player's side. */
struct game_facts {
    double alpha, beta, score, probability; /* as recorded */
    double least, most;                     /* what the search proved of its value */
    enum player player;
    bool cuts_off; /* its value reached the edge of the window, so the player looked no further */
};

/* Parents come before their children. */
struct forest_node {
    size_t parent, first_child, last_child, next_sibling;
    size_t rival;   /* the path that replaced it, or made it needless; or NO_NODE */
    uint64_t visit; /* TSB_NO_VISIT unless it was visited */
    uint32_t depth, action;
    uint32_t born, settled; /* the steps at which it appeared, and met its fate (or NEVER) */
    uint32_t left;          /* the step of the last visit at or below it */
    enum fate fate;
    tsb_outcome arrival, outcome; /* of its first event, and of its last */
    bool improves;                /* it is a cheaper path to a state that was known */
    bool was_redundant;           /* when it was queued, even if it was visited all the same */
    bool on_path;                 /* to the solution or, in a game, of best play */
    double g, h;                  /* at its last event */
    double queued_g, queued_h, priority; /* at its first */
    size_t state, action_name, board;    /* texts; for the last, see forest_board */
};

enum tree_kind {
    TREE_SEARCH,
    TREE_EXPRESSION, /* from ts-evaltree */
    TREE_ENGINE      /* from a user's game engine */
};

/* The nodes of one iteration. A filter may have left them with several roots. */
struct iteration_tree {
    size_t first, count;
    size_t name; /* a text: the run's label and status */
    uint64_t iteration;
    const char *iteration_word;
    double threshold;
    uint32_t steps;
    size_t solution; /* the node of its last solution, or NO_NODE */
    uint32_t solved; /* the step from which its path is known */
    enum tree_kind kind;
    enum waiting_doubt doubt; /* from DOUBT_NO_STATES on, a node that seems to wait may not */
    bool leaves_queue;        /* it is known to have an open list, and did not end by emptying it */
    bool ignores_g, ignores_h; /* in choosing what to visit */
    bool has_generated;        /* it has events for nodes that were queued or rejected */
    bool only_bounds;          /* h is a solver's bound, and g means nothing */
    bool is_local;             /* queued and rejected only mean better and no better */
    bool is_negamax, hides_windows;
    enum board_kind board_kind;
    unsigned board_rows, board_columns;
};

struct forest_request {
    size_t most_nodes;   /* visited or skipped; past it, forest_add fails */
    size_t most_waiting; /* other nodes; past it, `lacks_generated` is set and no more are taken */
    bool finds_boards;   /* and gives each node of a built-in puzzle its state, recorded or not */
};

struct forest {
    struct forest_request request;
    struct forest_node *nodes;
    size_t node_count, node_capacity;
    size_t unvisited; /* nodes that were generated, and neither visited nor skipped */
    bool lacks_generated;
    struct game_facts *games; /* beside `nodes`, for those of trees that are not TREE_SEARCH */
    size_t game_capacity;
    struct iteration_tree *trees;
    size_t tree_count, tree_capacity;
    struct dictionary texts;
    struct forest_run *run; /* private: of the run being read */
};

/* An empty forest, for forest_free to release. NULL on failure. */
MUST_CHECK struct forest *forest_new(struct forest_request request);

/* Takes each item of a trace in turn. Past `most_nodes` it fails, and points to ts-filter. */
MUST_CHECK bool forest_add(struct forest *forest, const tsb_item *item);

/* Whether forest_add would fail for too many nodes at this item. */
bool forest_is_outgrown(const struct forest *forest, const tsb_item *item);

/* Accepts NULL. */
void forest_free(struct forest *forest);

#define FOR_EACH_TREE(tree, forest)                             \
    for (const struct iteration_tree *(tree) = (forest)->trees; \
         (tree) < (forest)->trees + (forest)->tree_count; (tree)++)

static inline const char *forest_text(const struct forest *forest, size_t text)
{
    return dictionary_text(&forest->texts, text);
}

/* Whether the node is neither a visit nor a skipped part of the tree. */
static inline bool is_only_generated(const struct forest_node *node)
{
    return node->fate != FATE_VISITED && node->fate != FATE_SKIPPED;
}

/* The node's fate as it stood after that step, which must be no earlier than its birth. */
static inline enum fate fate_at(const struct forest_node *node, uint32_t step)
{
    return step >= node->settled           ? node->fate
           : node->arrival == TSB_REJECTED ? FATE_REJECTED
                                           : FATE_WAITING;
}

/* The node's state as a board. False if it has none. */
bool forest_board(const struct forest *forest, const struct iteration_tree *tree,
                  const struct forest_node *node, struct state_board *board);

#endif
