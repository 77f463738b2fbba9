/* Two columns depend on all that came before, which a thread that builds a chunk does not know:
 * parents that earlier blocks imply, and actions with no name, whose numbers join the dictionary as
 * they are met. Such a value is left missing, with a clue in its place, and is filled in here when
 * the chunks are back in order. A parent's clue is ~depth, and an action's is its number plus one.
 * A function that returns false is out of memory. */
#ifndef PYTHON_DEFERRED_VALUES_H
#define PYTHON_DEFERRED_VALUES_H

#include "chunk_builder.h"
#include "codec/implied_parents.h"

/* Start from {0}. */
struct deferred_values {
    struct bytes parents; /* by the depth of their children, as the stretches so far left them */

    /* The dictionary of actions, once it has outgrown the plan's. Chunks share it, so it is only
     * added to, and is copied when it is full. */
    struct word_list actions;
    size_t action_capacity;
    struct numbered_word *numbered; /* a hash table of its words that are numbers */
};

/* Starts a stretch of a run, in which the parents from before it will be clues. */
void defer_parents(struct implied_parents *stretch);

/* Takes in a stretch's visits, after its own chunks have been completed. */
bool pass_stretch(struct deferred_values *deferred, const struct implied_parents *stretch);

bool complete_chunk(struct deferred_values *deferred, const struct read_plan *plan,
                    struct table_chunk *chunk);

void deferred_values_free(struct deferred_values *deferred);

#endif
