/* What the user asked of the search. Start from default_search_settings, let the command line
 * fill it in through declare_search_options, and then call complete_search_settings. */
#ifndef SEARCH_SETTINGS_H
#define SEARCH_SETTINGS_H

#include "base/number.h"
#include "cli/options.h"

#include <tsb.h>

#define NO_LIMIT UINT64_MAX

enum { MOST_SEARCH_OPTIONS = 64 }; /* counting those that select an algorithm */

enum tie_break { TIE_LOW_H, TIE_HIGH_H, TIE_FIFO, TIE_LIFO };

/* The member is the one that the option's parser stores: option_count's is `count`, and so on. */
union option_value {
    uint64_t count;
    double real;
    int choice;
    bool flag;
};

/* An option that only some algorithms take. Its spec has no target. */
struct search_option {
    struct option_spec spec;
    union option_value usual;
};

struct search_settings {
    const struct algorithm *algorithm;
    const char *heuristic, *label; /* NULL for the defaults */
    uint64_t seed;

    struct option_setting {
        const struct search_option *option;
        union option_value value;
        bool given;
    } options[MOST_SEARCH_OPTIONS];
    size_t option_count;

    /* Copies of the options that engines consult at every node. */
    double weight;
    enum tie_break tie_break;
    bool no_reopen, tree_search, exhaust, allow_undo;

    uint64_t max_depth, max_nodes, max_memory; /* or NO_LIMIT */
    double max_time;                           /* or INFINITY */
    uint64_t memory_budget;                    /* of one run: max_memory, or what is safe here */
    uint64_t threads;

    bool record_states, record_generated, record_time, record_none;
};

struct search_settings default_search_settings(void);

/* Writes a spec for each algorithm, then for each of their options, and returns how many. The
 * specs store into the settings, which must then stay where they are. */
size_t declare_search_options(struct search_settings *settings,
                              struct option_spec specs[MOST_SEARCH_OPTIONS]);

/* Fills in the defaults that depend on other settings, and refuses what contradicts itself. */
MUST_CHECK bool complete_search_settings(struct search_settings *settings);

/* What the user gave for an option of any algorithm, or else its usual value. */
union option_value value_of(const struct search_settings *settings,
                            const struct search_option *option);

/* Whether the user set a limit that ends any search. One on memory would never end IDA*. */
bool is_bounded(const struct search_settings *settings);

/* Room for the settings as a trace states them. */
struct setting_list {
    tsb_field fields[MOST_SEARCH_OPTIONS];
    char values[MOST_SEARCH_OPTIONS][NUMBER_ROOM + 1];
    size_t count;
};

/* Every option of the algorithm, the limits, and any label as `method`. It points into `list`. */
tsb_fields list_settings(const struct search_settings *settings, struct setting_list *list);

#endif
