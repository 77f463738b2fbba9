#include "codec/columns.h"

#include <stdlib.h>

void tsb_set_extra_type(struct extra_types *extras, size_t extra, tsb_type type)
{
    uint64_t bit = (uint64_t)1 << extra;
    extras->count += extra == extras->count;
    extras->integers = (extras->integers & ~bit) | (type == TSB_INTEGER ? bit : 0);
    extras->texts = (extras->texts & ~bit) | (type == TSB_TEXT ? bit : 0);
}

struct extra_types tsb_extra_types_of(const tsb_run *run)
{
    struct extra_types extras = {0};
    for (size_t i = 0; i < run->extras.count; i++)
        tsb_set_extra_type(&extras, i, tsb_extra_type(run, i));
    return extras;
}

/* Sets each array of the view to EACH(the batch's array), leaving NULL where it is NULL. */
#define MAP_ARRAY(EACH, to, from) ((to) = (from) ? EACH(from) : NULL)
#define MAP_ARRAYS(EACH)                                           \
    do {                                                           \
        const tsb_batch in = *batch;                               \
        tsb_batch *out = &view->batch;                             \
        out->count = count;                                        \
        MAP_ARRAY(EACH, out->depth, in.depth);                     \
        MAP_ARRAY(EACH, out->outcome, in.outcome);                 \
        MAP_ARRAY(EACH, out->visit, in.visit);                     \
        MAP_ARRAY(EACH, out->parent, in.parent);                   \
        MAP_ARRAY(EACH, out->g, in.g);                             \
        MAP_ARRAY(EACH, out->h, in.h);                             \
        MAP_ARRAY(EACH, out->action, in.action);                   \
        MAP_ARRAY(EACH, out->state, in.state);                     \
        MAP_ARRAY(EACH, out->time, in.time);                       \
        for (size_t i = 0; in.extras && i < extras; i++)           \
            MAP_ARRAY(EACH, view->extras[i], in.extras[i]);        \
        for (size_t i = 0; in.values && i < extras; i++) {         \
            tsb_vector vector = in.values[i];                      \
            if (vector.type == TSB_TEXT)                           \
                MAP_ARRAY(EACH, vector.texts, vector.texts);       \
            else                                                   \
                MAP_ARRAY(EACH, vector.integers, vector.integers); \
            MAP_ARRAY(EACH, vector.missing, vector.missing);       \
            view->values[i] = vector;                              \
        }                                                          \
        out->extras = in.extras ? view->extras : NULL;             \
        out->values = in.values ? view->values : NULL;             \
    } while (0)

const tsb_batch *tsb_slice(struct batch_view *view, const tsb_batch *batch, size_t extras,
                           size_t first, size_t count)
{
#define ADVANCE(array) ((array) + first)
    MAP_ARRAYS(ADVANCE);
    return &view->batch;
}

struct tsb_subset {
    struct batch_view view;
    struct bytes memory;
};

tsb_subset *tsb_subset_new(void)
{
    return calloc(1, sizeof(tsb_subset));
}

const tsb_batch *tsb_subset_range(tsb_subset *subset, const tsb_run *run, const tsb_batch *batch,
                                  size_t first, size_t count)
{
    return tsb_slice(&subset->view, batch, run->extras.count, first, count);
}

/* Inlined for each size, so that the copy is one move. Every array gets room for 8-byte items. */
static inline const void *gather(uint8_t **room, const void *array, size_t size,
                                 const uint32_t *positions, size_t count)
{
    uint8_t *restrict to = *room;
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * size, (const uint8_t *)array + positions[i] * size, size);
    *room += count * sizeof(uint64_t);
    return to;
}

const tsb_batch *tsb_subset_pick(tsb_subset *subset, const tsb_run *run, const tsb_batch *batch,
                                 const uint32_t *positions, size_t count)
{
    enum { ARRAYS_OF_AN_EXTRA = 3 };
    struct batch_view *view = &subset->view;
    size_t extras = run->extras.count, arrays = COLUMN_EXTRAS + ARRAYS_OF_AN_EXTRA * extras;
    uint8_t *room = tsb_bytes_scratch(&subset->memory, count, arrays * sizeof(uint64_t));
    if (!room)
        return NULL;
#define GATHER(array) gather(&room, array, sizeof *(array), positions, count)
    MAP_ARRAYS(GATHER);
    return &view->batch;
}

void tsb_subset_free(tsb_subset *subset)
{
    if (subset)
        free(subset->memory.bytes);
    free(subset);
}
