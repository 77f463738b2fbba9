/* From a section's levels to its visits. Walking the tree would mispredict a branch every few
 * visits, so this goes level by level instead. A visit's position in depth-first order is the
 * number of shallower visits before it, which is handed down in the top half of each node, plus
 * the number before it at its own depth or deeper, which is handed back up through the links. */
#include "codec/levels.h"

#include "vectorised.h"

/* Each pass takes so many nodes at a time: first what vectors can do for all, then the least
 * possible for each. */
enum { TILE = 512 };

enum { H_MASK = UINT8_MAX << NODE_H_SHIFT, MODE_MASK = UINT8_MAX };

static inline bool is_open(uint32_t node, int32_t last)
{
    return (int32_t)(node & UINT16_MAX) <= last;
}

/* Each of these returns where the next child goes. A child starts with its parent's h. */

static uint32_t add_later_siblings(struct section *section, const struct mode_table *modes,
                                   size_t level)
{
    uint32_t next = section->levels[level].start;
    if (level >= section->ancestor_count)
        return next;
    tsb_ancestor parent = section->ancestors[level];
    const struct mode *mode = &modes->modes[parent.mode];
    for (size_t move = parent.visited; move < mode->moves; move++)
        section->nodes[next++] = (uint32_t)parent.h << NODE_H_SHIFT | mode->children[move];
    return next;
}

static size_t tile_at(size_t first, size_t end)
{
    return end - first < TILE ? end - first : TILE;
}

/* Links each parent to its first child. A whole family is always written, and the next
 * overwrites what was too much. */
VECTORISED static uint32_t add_families(struct section *section, const struct mode_table *modes,
                                        const struct section_level *parents, size_t next)
{
    uint32_t *nodes = section->nodes, inherited[TILE], mode_offset[TILE];
    const int32_t last = last_open(parents);
    for (size_t first = parents->start, count; (count = tile_at(first, parents->end));
         first += count) {
        uint32_t *links = section->links + first, passed = (uint32_t)(first - parents->start);
        for (size_t i = 0; i < count; i++) {
            uint32_t node = nodes[first + i], mode = node & MODE_MASK;
            inherited[i] = node - mode + ((passed + (uint32_t)i + 1) << NODE_REST_SHIFT);
            mode_offset[i] =
                (is_open(node, last) ? mode : TSB_MAX_MODES) * (uint32_t)sizeof(struct mode);
        }
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            const struct mode *mode = (const void *)((const char *)modes->modes + mode_offset[i]);
            links[i] = (uint32_t)next;
            *(family *)(nodes + next) = mode->children + inherited[i];
            next += mode->moves;
        }
    }
    return (uint32_t)next;
}

/* Returns how many of the nodes are expanded. */
VECTORISED static uint32_t apply_changes(uint32_t *restrict nodes, const uint8_t *changes,
                                         size_t count, int32_t last)
{
    uint32_t expanded = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t h = (nodes[i] + ((uint32_t)changes[i] << NODE_H_SHIFT)) & H_MASK;
        nodes[i] = (nodes[i] & ~(uint32_t)H_MASK) | h;
        expanded += is_open(h, last);
    }
    return expanded;
}

bool tsb_grow_section(struct section *section, const struct mode_table *modes)
{
    for (size_t i = 0; i <= section->level_count; i++) {
        const struct section_level *level = &section->levels[i];
        uint32_t made = add_later_siblings(section, modes, i);
        if (i > 0) {
            const struct section_level *parents = level - 1;
            made = WIDE_IF(modes->wide, add_families)(section, modes, parents, made);
            /* The section may end before the last of the children. */
            section->links[parents->end] = level->end;
            for (size_t last = parents->end;
                 last > parents->start && section->links[last - 1] > level->end; last--)
                section->links[last - 1] = level->end;
        }
        if (made < level->end ||
            level->expanded != apply_changes(section->nodes + level->start,
                                             section->changes + level->start - i,
                                             level->end - level->start, last_open(level)))
            return false;
    }
    return true;
}

static inline uint32_t visit_of(uint32_t node, size_t level, int32_t last)
{
    uint32_t outcome = is_open(node, last) ? TSB_EXPANDED : TSB_CUTOFF;
    return (uint32_t)(level + 1) << VISIT_DEPTH_SHIFT | outcome << VISIT_OUTCOME_SHIFT |
           (node & UINT16_MAX);
}

/* Gives a tile of visits and their positions, and turns each link into the number of visits
 * before the node that are not shallower. */
VECTORISED static void locate(struct section *section, size_t level, size_t first, size_t count,
                              uint32_t *restrict position, uint32_t *restrict visit)
{
    const int32_t last = last_open(&section->levels[level]);
    const uint32_t *restrict nodes = section->nodes + first;
    uint32_t *links = section->links, passed = (uint32_t)first - section->levels[level].start;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        position[i] = links[links[first + i]];
    for (size_t i = 0; i < count; i++) {
        links[first + i] = position[i] += passed + (uint32_t)i;
        position[i] += nodes[i] >> NODE_REST_SHIFT;
        visit[i] = visit_of(nodes[i], level, last);
    }
}

void tsb_list_depth_first(struct section *section, bool wide, uint32_t *restrict visits)
{
    uint32_t *links = section->links, position[TILE], visit[TILE];
    links[section->levels[section->level_count].start] = 0;
    for (size_t level = section->level_count; level-- > 0;) {
        const size_t start = section->levels[level].start, end = section->levels[level].end;
        links[end] = (uint32_t)(end - start) + links[links[end]];
        for (size_t first = start, count; (count = tile_at(first, end)); first += count) {
            WIDE_IF(wide, locate)(section, level, first, count, position, visit);
#pragma GCC unroll 8
            for (size_t i = 0; i < count; i++)
                visits[position[i]] = visit[i];
        }
    }
}

VECTORISED void tsb_list_by_level(const struct section *section, uint32_t *restrict visits)
{
    const uint32_t *nodes = section->nodes;
    for (size_t level = 0; level < section->level_count; level++) {
        const int32_t last = last_open(&section->levels[level]);
        for (size_t i = section->levels[level].start, end = section->levels[level].end; i < end;
             i++)
            visits[i - level] = visit_of(nodes[i], level, last);
    }
}

VECTORISED void tsb_list_counts(const struct section *section, uint32_t *restrict visits)
{
    for (size_t level = 0; level < section->level_count; level++) {
        const struct section_level counts = section->levels[level];
        for (uint32_t i = 0; i < counts.end - counts.start; i++)
            *visits++ = visit_of(0, level, i < counts.expanded ? 0 : -1);
    }
}
