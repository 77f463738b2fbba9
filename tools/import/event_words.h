/* The words by which logs say what happened to a node: Posthoc's types, and the values of a column
 * such as outcome, event or status. */
#ifndef IMPORT_EVENT_WORDS_H
#define IMPORT_EVENT_WORDS_H

#include <tsb.h>

enum event_meaning {
    MEANS_OUTCOME, /* an event with the word's outcome */
    MEANS_VISIT,   /* a visit, of which the word does not say whether it was expanded */
    MEANS_CLOSED,
    MEANS_START,
    MEANS_DESTINATION,
    MEANS_GOAL, /* the destination before the search, or a solution during it */
    MEANS_END,
    MEANS_PATH,
    MEANS_STATS
};

struct event_word {
    const char *word;
    enum event_meaning meaning;
    tsb_outcome outcome;
};

/* In any letter case. NULL if the word is NULL or unknown. */
const struct event_word *find_event_word(const char *word);

#endif
