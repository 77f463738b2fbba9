/* The states of a block, as changes to those of related events.
 *
 * Each state becomes a row of symbols, all of one width, and only the symbols that differ from the
 * relative's are stored. A number of one or two digits and the separator after it make one symbol,
 * so the fields of a list stay in their places when a 9 becomes a 10. */
#ifndef TSB_CODEC_STATE_CHANGES_H
#define TSB_CODEC_STATE_CHANGES_H

#include "codec/series.h"

/* As tsb_put_texts, with the position of an earlier state for all but the first. False if the
 * states are better stored that way; whatever it wrote is then to be dropped. */
bool tsb_put_state_changes(struct bytes *out, struct series_space *space, const char *const *states,
                           const uint16_t *relatives, size_t count, size_t most_bytes);

bool tsb_get_state_changes(struct cursor *cursor, struct series_space *space, const char **states,
                           const uint16_t *relatives, size_t count, struct bytes *memory);

#endif
