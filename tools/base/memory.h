/* Allocation that checks for overflow and records "out of memory". Release with free. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/error.h"

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed. Never NULL on success, even for a count of 0. */
MUST_CHECK void *allocate(size_t count, size_t size);

/* The same, for a large array that will be filled, and used all over. */
MUST_CHECK void *allocate_large(size_t count, size_t size);

MUST_CHECK char *copy_text(const char *text);
MUST_CHECK char *format_text(const char *format, ...) PRINTF_LIKE(1, 2);

/* Grows the array that `pointer_to_array` points to, geometrically, until it holds
 * `needed` items. New items are zeroed. On failure the array is as it was. */
MUST_CHECK bool grow_array(void *pointer_to_array, size_t *capacity, size_t needed, size_t size);

/* The same without the zeroing, so that room that is never used costs no memory. */
MUST_CHECK bool grow_array_uncleared(void *pointer_to_array, size_t *capacity, size_t needed,
                                     size_t size);

#define RESERVE(array, capacity, needed) \
    ((needed) <= (capacity) || grow_array(&(array), &(capacity), (needed), sizeof *(array)))

#define RESERVE_UNCLEARED(array, capacity, needed) \
    ((needed) <= (capacity) ||                     \
     grow_array_uncleared(&(array), &(capacity), (needed), sizeof *(array)))

#endif
