/* The options by which ts-subtrees and ts-diff choose subtrees. */
#ifndef CLI_SUBTREE_OPTIONS_H
#define CLI_SUBTREE_OPTIONS_H

#include "cli/options.h"
#include "tree/subtrees.h"

/* Start from {0}. */
struct subtree_options {
    struct subtree_limits limits;
    bool share_given, depth_given;
};

/* Entries for a tool's option table. */
#define MIN_SHARE_OPTION(chosen)                                                           \
    {                                                                                      \
        "min-share", "S", "show the subtrees that hold this share of their run (0.01)",    \
            option_real, &(chosen).limits.share, .most = 1, .given = &(chosen).share_given \
    }
#define SUBTREE_DEPTH_OPTION(chosen)                                                       \
    {                                                                                      \
        "depth", "D", "show the subtrees down to this depth, however small", option_count, \
            &(chosen).limits.depth, .given = &(chosen).depth_given                         \
    }

static inline struct subtree_limits chosen_limits(struct subtree_options chosen)
{
    return (struct subtree_limits){chosen.share_given || chosen.depth_given ? chosen.limits.share
                                                                            : 0.01,
                                   chosen.depth_given ? chosen.limits.depth : ANY_DEPTH};
}

#endif
