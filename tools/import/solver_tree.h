/* What the logs of branch-and-bound solvers share. They describe a node over several lines, in no
 * fixed order, and show only in passing whether the solver minimises. So a reader first gathers the
 * whole tree, with a history of what happened to it, and solver_tree_read then makes that a run. */
#ifndef IMPORT_SOLVER_TREE_H
#define IMPORT_SOLVER_TREE_H

#include "import/log_format.h"

#define NO_NODE NOT_IN_DICTIONARY

struct solver_node {
    size_t parent, first_child, last_child, next_sibling; /* or NO_NODE */
    size_t action;                                        /* or NOT_IN_DICTIONARY */
    size_t notes;                                         /* its latest */
    size_t visit_entry;   /* its visit's place in the history, if it was visited */
    size_t solving_since; /* one more than the history's length when work on it began, or 0 */
    uint64_t visit;       /* its number, once written */
    uint64_t line;        /* where it was first mentioned */
    uint32_t depth;
    double bound; /* the latest that was finite, or NaN */
    bool is_made; /* the log has given its parent */
    bool is_queued, is_visited;
    bool is_cut_off, has_solution;
    bool is_written, is_skip_due; /* its queued event is written; it was cut off before that */
    bool is_unfinished;           /* it was to be solved further, or branched on */
};

enum history_kind {
    NODE_QUEUED,
    NODE_VISITED,
    NODE_CUT_OFF,
    SOLUTION_FOUND,
    /* Of the whole problem. Which of them is the incumbent depends on the objective's sense. */
    UPPER_BOUND,
    LOWER_BOUND
};

struct history_entry {
    enum history_kind kind;
    size_t node; /* or NO_NODE */
    double time, value;
    size_t notes;
};

/* Start from {0}. */
struct solver_tree {
    struct dictionary ids, actions;
    struct solver_node *nodes;
    size_t node_count, node_capacity;
    size_t first_node; /* since the latest restart; the ids are those of the nodes from here on */
    double restart_time;
    struct history_entry *history;
    size_t history_count, history_capacity;
    size_t solving_since; /* as in a node, for the next to be visited */
    size_t settled;       /* the history's length after the latest queueing or visit */
    /* Values for the run's own columns: lists of a name and a text, which each end with an empty
     * name. A list is known by one more than its offset, so that 0 is none. */
    struct buffer notes;
    uint64_t line;
    double time; /* of the current line: the reader's to set */
    int sense;   /* 1 to minimise or -1 to maximise, if the reader has proof */
};

struct solver_log {
    /* Takes a line that is neither blank nor a comment. */
    bool (*take_line)(struct solver_tree *tree, char *line);
    /* Optional, both or neither: how the comment begins that comes again at a restart, and what to
     * do before that and at the end of the log. */
    const char *header;
    bool (*end_tree)(struct solver_tree *tree);
};

/* Reads each line of the source, makes a run of the tree, and frees the tree. */
MUST_CHECK bool solver_tree_read(struct solver_tree *tree, struct source *source,
                                 const struct solver_log *log, struct run_builder *builder);

/* Begins another tree, in which ids may be used again. */
MUST_CHECK bool solver_restart(struct solver_tree *tree);

/* Reopens the nodes whose cutoffs end the history, since the solver only freed them. */
void solver_reopen_last_nodes(struct solver_tree *tree);

/* Cuts the next word from the line. At its end, "". */
char *next_word(char **line);

/* From 1e20 up, a number is infinite. `what` is for the message. */
MUST_CHECK bool read_solver_number(const char *text, const char *what, double *value);

/* The number of the node with that id, which is added, not yet made, if it is new. */
MUST_CHECK bool solver_node(struct solver_tree *tree, const char *id, size_t *node);

/* Hangs the node below the one with that id, or makes it a root if that is "0". Fails if the
 * parent has not been made. */
MUST_CHECK bool solver_make_node(struct solver_tree *tree, size_t node, const char *parent_id);

/* Gives the node a value in one of the run's own columns, in place of any that it had there. */
MUST_CHECK bool solver_note(struct solver_tree *tree, size_t node, const char *name,
                            const char *text);

/* For a log that shows a visit only when it is over: says that the solver is at work on the node,
 * or with NO_NODE on whichever it will visit next. What it reports from now until that visit will
 * come after the visit. */
void solver_begin_work(struct solver_tree *tree, size_t number);

/* These add to the history, with the node's bound and notes as they are now. A node is queued only
 * once, visited only once and cut off only once. */
MUST_CHECK bool solver_queue(struct solver_tree *tree, size_t node);
MUST_CHECK bool solver_visit(struct solver_tree *tree, size_t node);
MUST_CHECK bool solver_cut_off(struct solver_tree *tree, size_t node);
/* A solution or a global bound. An infinite value is none. */
MUST_CHECK bool solver_report(struct solver_tree *tree, enum history_kind kind, size_t node,
                              double value);

#endif
