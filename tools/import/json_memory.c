#include "import/json_memory.h"

#include "base/memory.h"

#include <stdlib.h>

/* With NULL, a free place. */
static void **place_of(struct json_memory *memory, const void *block)
{
    for (size_t i = 0; i < COUNT_OF(memory->blocks); i++)
        if (memory->blocks[i] == block)
            return &memory->blocks[i];
    longjmp(memory->exhausted, 1);
}

static void *resize(void *context, void *block, size_t size)
{
    struct json_memory *memory = context;
    void **place = place_of(memory, block), *resized = realloc(block, size ? size : 1);
    if (!resized)
        longjmp(memory->exhausted, 1);
    return *place = resized;
}

static void *obtain(void *context, size_t size)
{
    return resize(context, NULL, size);
}

static void release(void *context, void *block)
{
    *place_of(context, block) = NULL;
    free(block);
}

yajl_alloc_funcs json_memory_functions(struct json_memory *memory)
{
    return (yajl_alloc_funcs){.malloc = obtain, .realloc = resize, .free = release, .ctx = memory};
}

void json_memory_free(struct json_memory *memory)
{
    for (size_t i = 0; i < COUNT_OF(memory->blocks); i++)
        free(memory->blocks[i]);
}
