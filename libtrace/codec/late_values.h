/* Values that were given for a visit after its block had been written. Only the visits that are
 * open when a block ends need them, and those lie on one path. */
#ifndef TSB_CODEC_LATE_VALUES_H
#define TSB_CODEC_LATE_VALUES_H

#include "codec/event_store.h"

enum { MOST_LATE_BYTES = 256 << 20 }; /* for one block */

/* For the event at `position` in its block. The event's `values` have those types. */
void tsb_put_late_values(struct bytes *out, size_t position, const tsb_event *event,
                         unsigned columns, const struct extra_types *extras);

/* Puts all that the cursor holds into a decoded block, where only `late` columns may change. If
 * `lenient`, a value that the store's extras cannot hold is dropped, and is not a failure. */
bool tsb_apply_late_values(struct cursor *cursor, struct event_store *store, unsigned late,
                           bool lenient);

#endif
