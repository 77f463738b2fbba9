/* From a section's levels to its visits. Walking the tree would mispredict a branch every few
 * visits, so this goes level by level instead. A visit's position in depth-first order is the
 * number of shallower visits before it, which is handed down in the top half of each node, plus
 * the number before it at its own depth or deeper, which is handed back up through the links. */
#include "levels.h"

#include "vectorised.h"

enum { H_MASK = UINT8_MAX << NODE_H_SHIFT, MODE_MASK = UINT8_MAX };

/* The greatest that the low half of an expanded node can be; below 0 if there is none. */
static int32_t last_open(const struct section_level *level)
{
    return (level->most_h + 1) * (1 << NODE_H_SHIFT) - 1;
}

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
    for (size_t move = parent.visited; move < modes->moves[parent.mode]; move++)
        section->nodes[next++] =
            (uint32_t)parent.h << NODE_H_SHIFT | modes->children[parent.mode][move];
    return next;
}

/* Links each parent to its first child. A whole family is always written, and the next
 * overwrites what was too much. */
VECTORISED static uint32_t add_families(struct section *section, const struct mode_table *modes,
                                        const struct section_level *parents, size_t next)
{
    uint32_t *nodes = section->nodes, *links = section->links, passed = 0;
    const int32_t last = last_open(parents);
#pragma GCC unroll 2
    for (size_t i = parents->start, end = parents->end; i < end; i++) {
        uint32_t node = nodes[i], mode = node & MODE_MASK;
        passed += 1 << NODE_REST_SHIFT;
        family children = modes->children[mode] + (node - mode + passed);
        memcpy(nodes + next, &children, sizeof children);
        links[i] = (uint32_t)next;
        next += modes->moves[mode] & -(size_t)is_open(node, last);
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
            made = add_families(section, modes, parents, made);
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

VECTORISED void tsb_list_depth_first(struct section *section, uint32_t *restrict visits)
{
    uint32_t *restrict nodes = section->nodes, *restrict links = section->links;
    links[section->levels[section->level_count].start] = 0;
    for (size_t level = section->level_count; level-- > 0;) {
        const size_t start = section->levels[level].start, end = section->levels[level].end;
        const int32_t last = last_open(&section->levels[level]);
        links[end] = (uint32_t)(end - start) + links[links[end]];
#pragma GCC unroll 2
        for (size_t i = start; i < end; i++) {
            uint32_t not_shallower = links[i] = (uint32_t)(i - start) + links[links[i]];
            visits[(nodes[i] >> NODE_REST_SHIFT) + not_shallower] = visit_of(nodes[i], level, last);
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
