#include "base/memory.h"

#include "base/buffer.h"
#include "base/platform.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *memory)
{
    if (!memory)
        record_failure("out of memory");
    return memory;
}

static bool fits(size_t count, size_t size)
{
    return size == 0 || count <= PTRDIFF_MAX / size;
}

void *allocate(size_t count, size_t size)
{
    return checked(fits(count, size) ? calloc(count ? count : 1, size ? size : 1) : NULL);
}

void *allocate_large(size_t count, size_t size)
{
    void *array = allocate(count, size);
    if (array)
        prefer_huge_pages(array, count * size);
    return array;
}

char *copy_text(const char *text)
{
    return checked(strdup(text));
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    /* glibc's vasprintf can return text with no NUL when memory runs out. */
    struct buffer text = {0};
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    if (text.failed)
        buffer_free(&text);
    return text.bytes;
}

bool grow_array_uncleared(void *pointer_to_array, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity)
        return true;
    size_t grown = *capacity < 8 ? 8 : *capacity * 2;
    if (grown < needed)
        grown = needed;
    void *array;
    memcpy(&array, pointer_to_array, sizeof array);
    array = checked(fits(grown, size) ? realloc(array, grown * (size ? size : 1)) : NULL);
    if (!array)
        return false;
    memcpy(pointer_to_array, &array, sizeof array);
    *capacity = grown;
    return true;
}

bool grow_array(void *pointer_to_array, size_t *capacity, size_t needed, size_t size)
{
    size_t before = *capacity;
    if (!grow_array_uncleared(pointer_to_array, capacity, needed, size))
        return false;
    char *array;
    memcpy(&array, pointer_to_array, sizeof array);
    if (*capacity > before)
        memset(array + before * size, 0, (*capacity - before) * size);
    return true;
}
