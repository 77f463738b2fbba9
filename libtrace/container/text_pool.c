#include "container/text_pool.h"

#include "container/allocation.h"

struct text_page {
    struct text_page *previous;
    size_t capacity;
    char bytes[];
};

/* With the headers, this just fits in a whole number of the system's pages. */
enum { PAGE_BYTES = (64 << 10) - 64 };

bool tsb_pool_add_page(struct text_pool *pool, size_t size)
{
    size_t capacity = size > PAGE_BYTES ? size : PAGE_BYTES;
    struct text_page *page = pool->spare_pages;
    if (page && capacity == PAGE_BYTES)
        pool->spare_pages = page->previous;
    else if (!(page = tsb_reallocate(NULL, sizeof *page + capacity)))
        return false;
    *page = (struct text_page){pool->pages, capacity};
    pool->pages = page;
    pool->room = capacity;
    pool->next = page->bytes;
    return true;
}

struct text_page *tsb_pool_detach(struct text_pool *pool)
{
    struct text_page *pages = pool->pages;
    *pool = (struct text_pool){.spare_pages = pool->spare_pages};
    return pages;
}

void tsb_pool_recycle(struct text_pool *pool, struct text_page *pages)
{
    for (struct text_page *previous; pages; pages = previous) {
        previous = pages->previous;
        if (pages->capacity == PAGE_BYTES) {
            pages->previous = pool->spare_pages;
            pool->spare_pages = pages;
        } else {
            tsb_release(pages);
        }
    }
}

void tsb_pool_clear(struct text_pool *pool)
{
    tsb_pool_recycle(pool, tsb_pool_detach(pool));
}

void tsb_pool_free(struct text_pool *pool)
{
    tsb_pool_clear(pool);
    for (struct text_page *page; (page = pool->spare_pages); tsb_release(page))
        pool->spare_pages = page->previous;
}
