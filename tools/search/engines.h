/* Compiles the depth-first and best-first engines for one domain, with its rules inlined. It is the
 * one header of search/ that a domain's file needs; domain.h describes the rules. */
#ifndef SEARCH_ENGINES_H
#define SEARCH_ENGINES_H

#include "search/engines/best_first.h"
#include "search/engines/depth_first.h"
#include "search/sweep/expansion.h"

/* Defines `static const struct engines name` for a `static const struct rules`. */
#define DEFINE_ENGINES(name, table)                                                      \
    static bool name##_depth_first(struct run *run, struct pass *pass)                   \
    {                                                                                    \
        return depth_first_pass(&(table), run, pass);                                    \
    }                                                                                    \
    static bool name##_best_first(struct run *run, struct frontier *frontier)            \
    {                                                                                    \
        return best_first_search(&(table), run, frontier);                               \
    }                                                                                    \
    static void name##_expand(const struct space *space, struct expansion *expansion)    \
    {                                                                                    \
        if ((table).place)                                                               \
            expand_nodes(&(table), space, expansion);                                    \
    }                                                                                    \
    static const struct engines name = {&(table), name##_depth_first, name##_best_first, \
                                        name##_expand}

#endif
