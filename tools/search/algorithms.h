/* The table of algorithms: each is one of a few engines under certain settings. */
#ifndef SEARCH_ALGORITHMS_H
#define SEARCH_ALGORITHMS_H

#include "search/run.h"

/* Each returns true if it came to its natural end, and false if it was stopped. */
typedef bool engine(struct run *run);
engine search_depth_first, search_best_first, search_hybrid, follow_wall, climb_hill,
    search_real_time;

struct algorithm_traits {
    const char *name;
    engine *search;
    unsigned tunings; /* a bit for each that it takes */
};

const struct algorithm_traits *traits_of(enum algorithm algorithm);

/* Whether a systematic search refuses to expand a state that it has met before. */
bool keeps_closed_set(const struct search_settings *settings, const struct rules *rules);

/* The settings that shaped a run, as its trace states them. */
struct setting_list {
    tsb_field fields[TUNING_COUNT + 8];
    char numbers[TUNING_COUNT + 8][40];
    size_t count;
};

tsb_fields list_settings(const struct search_settings *settings, struct setting_list *list);

#endif
