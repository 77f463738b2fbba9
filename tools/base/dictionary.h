/* Numbers distinct texts 0, 1, 2, ... in order of first appearance. Keep whatever
 * belongs to a text in an array beside the dictionary. Start from {0}. */
#ifndef BASE_DICTIONARY_H
#define BASE_DICTIONARY_H

#include "base/buffer.h"

#include <stdint.h>

#define NOT_IN_DICTIONARY SIZE_MAX

enum { DICTIONARY_BATCH = 128 };

struct dictionary {
    size_t count;
    struct buffer texts;
    size_t *starts, start_capacity;
    uint64_t *slots;
    size_t slot_count;
};

/* Gives the text's number. A new text is copied, and gets the next. Fails when out of memory. */
MUST_CHECK bool dictionary_add(struct dictionary *dictionary, const char *text, size_t *number);

/* The same for up to DICTIONARY_BATCH texts in turn, and much faster in a large dictionary. */
MUST_CHECK bool dictionary_add_batch(struct dictionary *dictionary, const char *const *texts,
                                     size_t count, size_t *numbers);

/* Its number, or NOT_IN_DICTIONARY. */
size_t dictionary_find(const struct dictionary *dictionary, const char *text);

/* Lasts until the next add. */
const char *dictionary_text(const struct dictionary *dictionary, size_t number);

/* Leaves it empty and ready for use. */
void dictionary_free(struct dictionary *dictionary);

#endif
