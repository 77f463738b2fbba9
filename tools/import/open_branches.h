/* The nodes of a constraint solver's tree that may still get children, by the solver's names for
 * them. A branch says how many children it has, so the rest of the tree can be forgotten, however
 * many threads share it. Add each node in turn, and prune when that is due. */
#ifndef IMPORT_OPEN_BRANCHES_H
#define IMPORT_OPEN_BRANCHES_H

#include "base/dictionary.h"
#include "import/profiler_messages.h"

#define NO_BRANCH SIZE_MAX

struct branch {
    uint64_t visit;
    size_t parent; /* its place among the branches, or NO_BRANCH */
    struct node_name name;
    int32_t children, unseen;
    size_t root_thread;  /* the thread that visited its root */
    uint64_t root_visit; /* that thread's next root ends this tree */
    bool is_needed;
};

struct solver_thread {
    size_t branch; /* its latest node, or else that one's parent; or NO_BRANCH */
    int32_t latest_number;
    uint64_t root_visit; /* of its latest root, if has_root */
    bool has_root;
};

/* Start from {0}. */
struct open_branches {
    struct branch *branches; /* in the order of their visits */
    size_t count, capacity;
    struct dictionary names;
    size_t *by_name, name_capacity;
    struct dictionary thread_names;
    struct solver_thread *threads;
    size_t thread_capacity, threads_with_roots;
    uint64_t nodes_since_pruning;
    size_t kept; /* by the latest pruning */
    /* The caller's to set: the solver learns from failures, and never returns to a branch that it
     * has jumped back over, whether or not it reports the children as skipped. */
    bool jumps_back;
};

/* The branch of that name, or NO_BRANCH. */
size_t branches_find(const struct open_branches *open, struct node_name name);

/* Notes a node below that parent, or a root. `visit` is ignored for a skipped node. */
MUST_CHECK bool branches_add(struct open_branches *open, const struct profiler_message *message,
                             size_t parent, uint64_t visit);

/* Whether so many nodes have come that pruning costs little for each. */
bool branches_pruning_is_due(const struct open_branches *open);

/* Keeps only the branches that await a child or have a thread at them, and their ancestors. */
MUST_CHECK bool branches_prune(struct open_branches *open);

/* How many children have been announced, and may still come. */
uint64_t branches_awaited(struct open_branches *open);

/* Leaves it all zero. */
void branches_free(struct open_branches *open);

#endif
