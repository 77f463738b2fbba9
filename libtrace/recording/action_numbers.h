/* Numbers a run's actions in the order in which they are met. An action that is given as a number
 * is named by its digits, so that a move packed into an integer takes no more room than any other.
 */
#ifndef TSB_RECORDING_ACTION_NUMBERS_H
#define TSB_RECORDING_ACTION_NUMBERS_H

#include "container/text_pool.h"
#include "recording/hash_index.h"

enum { RECENT_INTEGERS = 4096 };

/* Start from {0}. */
struct action_numbers {
    struct bytes names; /* of const char * */
    struct text_pool texts;
    struct hash_index index;
    /* Spares spelling an integer. An entry holds only while its run is the current one. */
    struct recent_integer {
        int64_t integer;
        uint32_t number, run;
    } recent[RECENT_INTEGERS];
    uint32_t run;
};

/* Forgets them all. Call it before each run. */
void tsb_actions_reset(struct action_numbers *actions);

/* A missing value is TSB_NO_ACTION. False when out of memory. */
bool tsb_number_action(struct action_numbers *actions, tsb_type type, tsb_value value,
                       uint32_t *number);

static inline tsb_names action_names(const struct action_numbers *actions)
{
    return (tsb_names){ITEMS(const char *, actions->names),
                       ITEM_COUNT(const char *, actions->names)};
}

void tsb_actions_free(struct action_numbers *actions);

#endif
