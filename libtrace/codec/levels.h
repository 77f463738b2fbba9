/* The levels encoding: a stretch of a puzzle's tree, stored by depth as changes in h alone.
 * A table of modes gives each node's children, and a bound on h says which are expanded. */
#ifndef TSB_CODEC_LEVELS_H
#define TSB_CODEC_LEVELS_H

#include "codec/block_header.h"
#include "codec/event_store.h"
#include "container/packed.h"

struct tsb_block {
    tsb_status status;
    size_t visits, expanded;
    struct block_bounds bounds;
    size_t mode_count;
    uint8_t moves[TSB_MAX_MODES];
    struct bytes body, changes;
};

/* A node being decoded is a word: its mode in the low byte, then its h. */
enum { NODE_H_SHIFT = 8, NODE_REST_SHIFT = 16 };

typedef uint32_t family
    __attribute__((vector_size(TSB_MAX_MODE_MOVES * sizeof(uint32_t)), aligned(4)));

struct mode {
    family children; /* their modes */
    size_t moves;
    uint32_t action;
};

enum { WIDE_MODES = 128, NO_CHILD = WIDE_MODES };

/* A last mode with no moves stands in for every node that is cut off. */
struct mode_table {
    struct mode modes[TSB_MAX_MODES + 1];
    size_t count;
    /* For AVX-512, if it is to be used: by move and mode, the child's mode or NO_CHILD. */
    bool wide;
    uint8_t child[TSB_MAX_MODE_MOVES][WIDE_MODES];
};

/* One section, from its header to its visits. Levels stand one after another in the arrays, with
 * a spare item between them. */
struct section {
    size_t visits, ancestor_count, level_count;
    tsb_ancestor ancestors[TSB_MAX_LEVELS];
    struct section_level {
        uint32_t start, end, expanded;
        int most_h;
    } levels[TSB_MAX_LEVELS + 1];
    uint8_t *changes; /* without the spare items */
    uint32_t *nodes, *links;
};

/* With room for vectors to run on into. */
enum { MOST_SECTION_ITEMS = TSB_MAX_SECTION_VISITS + TSB_MAX_LEVELS + 1 + 64 };

/* A decoded visit is a node with its outcome, and above that its depth. */
enum { VISIT_OUTCOME_SHIFT = 16, VISIT_DEPTH_SHIFT = 24 };

/* Works out the nodes, level by level. False if the section contradicts itself. */
bool tsb_grow_section(struct section *section, const struct mode_table *modes);
/* Each writes the visits of a grown section. */
void tsb_list_depth_first(struct section *section, bool wide, uint32_t *visits);
void tsb_list_by_level(const struct section *section, uint32_t *visits);
/* The same by level, from the header alone, and so with no more than depths and outcomes. */
void tsb_list_counts(const struct section *section, uint32_t *visits);

/* The greatest that the low half of an expanded node can be; below 0 if there is none. */
static inline int32_t last_open(const struct section_level *level)
{
    return (level->most_h + 1) * (1 << NODE_H_SHIFT) - 1;
}

/* Sets modes->wide if the machine has AVX-512, TS_VECTORS allows it, and the modes fit. The two
 * functions after it then do the work of their namesakes in section.c. */
void tsb_widen_modes(struct mode_table *modes);
uint32_t tsb_add_families_wide(struct section *section, const struct mode_table *modes,
                               const struct section_level *parents, size_t next);
void tsb_locate_wide(struct section *section, size_t level, size_t first, size_t count,
                     uint32_t *position, uint32_t *visit);

#ifdef __x86_64__
#define WIDE_IF(wide, name) ((wide) ? tsb_##name##_wide : (name))
#else
#define WIDE_IF(wide, name) ((void)(wide), (name))
#endif

/* Start from {0}. */
struct levels_decoder {
    struct bytes body, changes, nodes, links, visits;
    struct cursor sections;
    bool ordered;
    struct mode_table modes;
    struct section section;
    size_t handed_out; /* of the section's visits */
};

bool tsb_open_levels(struct cursor *cursor, struct levels_decoder *decoder, struct codec *codec,
                     bool ordered);

/* As tsb_next_steps. */
bool tsb_next_levels(struct levels_decoder *decoder, size_t left, struct event_store *store);

#define ANY_DEPTH UINT32_MAX

/* Some of a block's visits, by position. */
struct stretch {
    size_t first, end;
};

/* In a block that has just been opened: the last section that begins before that position and has a
 * visit at that depth, found from the headers alone. Empty if there is none; false if malformed. */
bool tsb_find_section(struct levels_decoder *decoder, size_t before, uint32_t depth,
                      struct stretch *found);

/* Passes over visits of the section in hand, and then over whole sections, up to `most` visits in
 * all. Returns how many that was. */
size_t tsb_skip_sections(struct levels_decoder *decoder, size_t most);

void tsb_levels_decoder_free(struct levels_decoder *decoder);

#endif
