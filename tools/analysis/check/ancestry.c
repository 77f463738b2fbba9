#include "analysis/check/ancestry.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static size_t state_start(const struct ancestry *ancestry, size_t position)
{
    return position ? ancestry->nodes[position - 1].state_end : 0;
}

bool ancestry_put(struct ancestry *ancestry, size_t position, const struct sighting *node)
{
    if (!RESERVE(ancestry->nodes, ancestry->capacity, position + 1))
        return false;
    ancestry->states.size = state_start(ancestry, position);
    if (*node->state)
        buffer_append(&ancestry->states, node->state, strlen(node->state) + 1);
    ancestry->nodes[position] =
        (struct ancestor){node->visit, node->parent, node->g, node->h, ancestry->states.size};
    ancestry->count = position + 1;
    return !ancestry->states.failed;
}

struct sighting ancestry_get(const struct ancestry *ancestry, size_t position)
{
    const struct ancestor *node = &ancestry->nodes[position];
    size_t start = state_start(ancestry, position);

    return (struct sighting){node->visit, node->parent, node->g, node->h,
                             start < node->state_end ? ancestry->states.bytes + start : ""};
}

static int compare_visit(const void *key, const void *node)
{
    uint64_t wanted = *(const uint64_t *)key, visit = ((const struct ancestor *)node)->visit;
    return (wanted > visit) - (wanted < visit);
}

size_t ancestry_find(const struct ancestry *ancestry, uint64_t visit)
{
    if (!ancestry->count || (visit < ancestry->count && ancestry->nodes[visit].visit == visit))
        return ancestry->count ? (size_t)visit : 0;

    const struct ancestor *node =
        bsearch(&visit, ancestry->nodes, ancestry->count, sizeof *node, compare_visit);
    return node ? (size_t)(node - ancestry->nodes) : ancestry->count;
}

uint64_t ancestry_match(const struct ancestry *ancestry, const struct sighting *node)
{
    for (size_t i = 0; i < ancestry->count; i++) {
        struct sighting known = ancestry_get(ancestry, i);
        if (known.g == node->g && known.h == node->h &&
            (!*known.state || !*node->state || strcmp(known.state, node->state) == 0))
            return known.visit;
    }
    return TSB_NO_VISIT;
}

static size_t position_above(const struct ancestry *ancestry, bool depth_first, size_t position)
{
    return depth_first ? position - 1 : ancestry_find(ancestry, ancestry->nodes[position].parent);
}

bool ancestry_trace_back(const struct ancestry *ancestry, bool depth_first, struct ancestry *path)
{
    size_t *positions = NULL, count = 0, capacity = 0;
    bool done = true;

    for (size_t at = ancestry->count - 1; done && at < ancestry->count;
         at = position_above(ancestry, depth_first, at))
        if ((done = RESERVE(positions, capacity, count + 1)))
            positions[count++] = at;
    for (size_t i = 0; done && i < count; i++) {
        struct sighting node = ancestry_get(ancestry, positions[count - 1 - i]);
        done = ancestry_put(path, i, &node);
    }
    free(positions);
    return done;
}

void ancestry_free(struct ancestry *ancestry)
{
    free(ancestry->nodes);
    buffer_free(&ancestry->states);
}
