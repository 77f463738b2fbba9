/* Copies of texts, which never move, and are dropped all together. */
#ifndef TSB_CONTAINER_TEXT_POOL_H
#define TSB_CONTAINER_TEXT_POOL_H

#include <stdbool.h>
#include <string.h>

/* Start from {0}. */
struct text_pool {
    struct text_page *pages, *spare_pages;
    char *next;  /* in the latest page, */
    size_t room; /* which has this much left */
    size_t size; /* of all the texts, with their NULs */
};

bool tsb_pool_add_page(struct text_pool *pool, size_t size);

/* Copies a text of that length, with its NUL. NULL when out of memory. */
static inline const char *pool_copy(struct text_pool *pool, const char *text, size_t length)
{
    size_t size = length + 1;
    if (size > pool->room && !tsb_pool_add_page(pool, size))
        return NULL;
    char *copy = pool->next;
    pool->next += size;
    pool->room -= size;
    pool->size += size;
    return memcpy(copy, text, size);
}

/* Empties the pool, which keeps its memory for later texts. */
void tsb_pool_clear(struct text_pool *pool);

/* The same in two steps. In between, the old texts can still be read, and so copied back in. */
struct text_page *tsb_pool_detach(struct text_pool *pool);
void tsb_pool_recycle(struct text_pool *pool, struct text_page *pages);

void tsb_pool_free(struct text_pool *pool);

#endif
