/* Growing text or bytes. Start from {0}. Running out of memory sticks in `failed`
 * (and is recorded), so a series of appends needs one check at its end. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/error.h"

#include <stdarg.h>
#include <stddef.h>

struct buffer {
    char *bytes;
    size_t size, capacity;
    bool failed;
};

void buffer_append(struct buffer *buffer, const void *bytes, size_t size);
void buffer_append_text(struct buffer *buffer, const char *text);
void buffer_append_char(struct buffer *buffer, char character);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Room for `size` more bytes, or NULL. Write there, then add to buffer->size. */
MUST_CHECK char *buffer_room(struct buffer *buffer, size_t size);

/* The contents with a NUL after them; "" when empty or failed. */
const char *buffer_text(struct buffer *buffer);

void buffer_free(struct buffer *buffer);

#endif
