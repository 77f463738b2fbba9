/* The levels encoding: a stretch of a puzzle's tree, stored by depth as changes in h alone.
 * A table of modes gives each node's children, and a bound on h says which are expanded. */
#ifndef TSB_LEVELS_H
#define TSB_LEVELS_H

#include "block.h"
#include "packed.h"
#include "store.h"

struct tsb_block {
    tsb_status status;
    size_t visits, expanded;
    uint32_t max_depth;
    size_t mode_count;
    uint8_t moves[TSB_MAX_MODES];
    struct sink body, changes;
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

/* A last mode with no moves stands in for every node that is cut off. */
struct mode_table {
    struct mode modes[TSB_MAX_MODES + 1];
    size_t count;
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

enum { MOST_SECTION_ITEMS = TSB_MAX_SECTION_VISITS + TSB_MAX_LEVELS + 1 };

/* A decoded visit is a node with its outcome, and above that its depth. */
enum { VISIT_OUTCOME_SHIFT = 16, VISIT_DEPTH_SHIFT = 24 };

/* Works out the nodes, level by level. False if the section contradicts itself. */
bool tsb_grow_section(struct section *section, const struct mode_table *modes);
/* Each writes the visits of a grown section. */
void tsb_list_depth_first(struct section *section, uint32_t *visits);
void tsb_list_by_level(const struct section *section, uint32_t *visits);
/* The same by level, from the header alone, and so with no more than depths and outcomes. */
void tsb_list_counts(const struct section *section, uint32_t *visits);

/* Start from {0}. */
struct levels_decoder {
    struct sink body, changes, nodes, links, visits;
    struct cursor sections;
    bool ordered;
    struct mode_table modes;
    struct section section;
    size_t handed_out; /* of the section's visits */
};

bool tsb_open_levels(struct cursor *cursor, struct levels_decoder *decoder, struct codec *codec,
                     bool ordered);

/* As tsb_next_steps. */
bool tsb_next_levels(struct levels_decoder *decoder, size_t left, struct store *store);

void tsb_levels_decoder_free(struct levels_decoder *decoder);

#endif
