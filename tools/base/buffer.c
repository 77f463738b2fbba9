#include "base/buffer.h"

#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *buffer_room(struct buffer *buffer, size_t size)
{
    /* One byte is always spare, for buffer_text's NUL. */
    if (!buffer->failed && size >= buffer->capacity - buffer->size) {
        size_t needed = size < SIZE_MAX - buffer->size ? buffer->size + size + 1 : SIZE_MAX;
        buffer->failed = !grow_array_uncleared(&buffer->bytes, &buffer->capacity, needed, 1);
    }
    return buffer->failed ? NULL : buffer->bytes + buffer->size;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t size)
{
    char *room = buffer_room(buffer, size);
    if (room && size > 0) {
        memcpy(room, bytes, size);
        buffer->size += size;
    }
}

void buffer_append_text(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

void buffer_append_char(struct buffer *buffer, char character)
{
    buffer_append(buffer, &character, 1);
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    size_t wanted = 0;
    for (char *room; (room = buffer_room(buffer, wanted));) {
        size_t available = buffer->capacity - buffer->size;
        va_list copy;
        va_copy(copy, arguments);
        wanted = (size_t)vsnprintf(room, available, format, copy);
        va_end(copy);
        if (wanted < available) {
            buffer->size += wanted;
            return;
        }
    }
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_text(struct buffer *buffer)
{
    if (buffer->failed || !buffer->bytes)
        return "";
    buffer->bytes[buffer->size] = '\0';
    return buffer->bytes;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
