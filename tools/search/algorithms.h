/* What an algorithm tells ts-solve. It is one file in engines/, and one line in algorithms.def:
 *
 *     static const struct search_option width = {
 *         {"width", "N", "nodes kept at each depth (10)", option_count, .least = 1},
 *         .usual.count = 10};
 *
 *     static bool search(struct run *run)
 *     {
 *         uint64_t kept = value_of(run->settings, &width).count;
 *         ...                                  visit nodes with the functions of run.h
 *     }
 *
 *     const struct algorithm beam_algorithm = {
 *         "beam", "beam search", search, .options = {&width, &allow_undo_option}};
 *
 * ts-solve then has --beam and --width, refuses --width for other algorithms, and records its
 * value in each run's settings. */
#ifndef SEARCH_ALGORITHMS_H
#define SEARCH_ALGORITHMS_H

#include "search/run.h"

enum { MOST_ALGORITHM_OPTIONS = 12 };

struct algorithm {
    const char *name, *help; /* of the option that selects it */
    /* True if the search came to its natural end, and false if it was stopped. */
    bool (*search)(struct run *run);
    const struct search_option *argument; /* that the option takes, or NULL */
    const struct search_option *options[MOST_ALGORITHM_OPTIONS + 1]; /* NULL after the last */

    enum {
        CLOSES_NOTHING,
        CLOSES_STATES,
        /* In depth-first order, closing a state that was met deep would hide shallow goals. */
        CLOSES_WITHOUT_DEPTH_LIMIT
    } closed_set;
    tsb_search family;        /* local or learning; leave it out for a systematic search */
    enum tie_break tie_break; /* unless the user chooses */
    bool implies_parents;     /* each visit's parent is the latest visit one level up */
    bool climbs;              /* it takes the domain's states for local search, if it has them */
    bool needs_walls;         /* the rules must have `move_toward` */
};

#define ALGORITHM(name) extern const struct algorithm name##_algorithm;
#include "search/algorithms.def"
#undef ALGORITHM

/* Ends with NULL. */
extern const struct algorithm *const algorithms[];

/* The options that several engines take. Their values are fields of the settings. */
extern const struct search_option weight_option, tie_break_option, no_reopen_option,
    tree_search_option, exhaust_option, allow_undo_option;
#define SYSTEMATIC_OPTIONS &tree_search_option, &exhaust_option, &allow_undo_option

/* Whether this run refuses to expand a state that it has met before by a path as good. */
bool keeps_closed_set(const struct search_settings *settings, const struct rules *rules);

#endif
