#include "tree/linked_layout.h"

#include "base/compiler.h"
#include "base/platform.h"
#include "tree/visits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEPTH_SHIFT = 8, WORD_BITS = 64, VISITS_A_BUCKET = 4 };

/* ---- Linking each visit to its parent ---- */

/* A link is one more than a rank, and 0 stands above the roots. */
struct linking {
    struct linked_layout *layout;
    uint32_t *parents; /* by rank */
    uint32_t *latest;  /* by depth plus one, for the blocks whose parents are implied */
    size_t latest_capacity;

    /* Where the numbers have gaps: the rank at which each 2^shift of them begin. */
    uint32_t *buckets;
    size_t buckets_filled;
    unsigned shift;
};

struct block_links {
    const struct run_block *block;
    uint32_t most_depth;
    uint64_t *parents; /* their numbers, if the block stores them */
    size_t capacity;
};

static void free_block_links(void *part)
{
    free(((struct block_links *)part)->parents);
}

VECTORISED static uint32_t pack_kinds(const tsb_batch *batch, uint32_t *restrict kinds)
{
    const tsb_batch in = *batch;
    uint32_t most = 0;
    for (size_t row = 0; row < in.count; row++) {
        kinds[row] = in.depth[row] << DEPTH_SHIFT | in.outcome[row];
        most = in.depth[row] > most ? in.depth[row] : most;
    }
    return most;
}

static bool add_links(void *context, void *part, const struct ranked_batch *visits)
{
    const struct linked_layout *layout = ((struct linking *)context)->layout;
    struct block_links *links = part;
    const tsb_batch *batch = visits->batch;
    const size_t passed = (size_t)(visits->rank - visits->block->ranks.first);
    uint32_t most = pack_kinds(batch, layout->kinds + visits->rank);
    links->most_depth = most > links->most_depth ? most : links->most_depth;
    links->block = visits->block;
    if (layout->visits)
        memcpy(layout->visits + visits->rank, batch->visit, batch->count * sizeof *batch->visit);
    if (!batch->parent)
        return true;
    if (!RESERVE_UNCLEARED(links->parents, links->capacity, passed + batch->count))
        return false;
    memcpy(links->parents + passed, batch->parent, batch->count * sizeof *batch->parent);
    return true;
}

/* To the visit of that number, if it comes before that rank; otherwise 0. */
ALWAYS_INLINE uint32_t link_to(const struct linking *linking, uint64_t visit, size_t before)
{
    const struct linked_layout *layout = linking->layout;
    const uint64_t ahead = visit - layout->first_visit;
    if (!layout->visits)
        return ahead < before ? (uint32_t)ahead + 1 : 0;
    if (visit < layout->first_visit || visit >= layout->visits[before])
        return 0;
    const size_t bucket = (size_t)(ahead >> linking->shift), first = linking->buckets[bucket];
    const size_t end = bucket + 1 < linking->buckets_filled ? linking->buckets[bucket + 1] : before;
    size_t rank = first + visits_before(layout->visits + first, end - first, sizeof visit, visit);
    return layout->visits[rank] == visit ? (uint32_t)rank + 1 : 0;
}

static bool merge_links(void *context, void *part)
{
    struct linking *linking = context;
    const struct linked_layout *layout = linking->layout;
    const struct block_links *links = part;
    const struct run_block block = *links->block;
    if (!RESERVE(linking->latest, linking->latest_capacity, links->most_depth + (size_t)2))
        return false;
    for (size_t rank = (size_t)block.ranks.first; rank < block.ranks.end; rank++) {
        while (layout->visits && linking->buckets_filled <=
                                     (layout->visits[rank] - layout->first_visit) >> linking->shift)
            linking->buckets[linking->buckets_filled++] = (uint32_t)rank;
        uint32_t *above = &linking->latest[layout->kinds[rank] >> DEPTH_SHIFT];
        linking->parents[rank] =
            block.stores_parents ? link_to(linking, links->parents[rank - block.ranks.first], rank)
                                 : above[0];
        above[1] = (uint32_t)rank + 1;
    }
    return true;
}

/* ---- From links to positions ---- */

/* A parent comes before its children, so one pass backward gives every size. Going forward, a
 * node's size is then replaced by the position of its next child. */
static bool place_nodes(struct linked_layout *layout, const uint32_t *parents)
{
    const size_t count = layout->count;
    uint32_t *by_link = allocate_large(count + 1, sizeof *by_link);
    if (!by_link || !(layout->placed = allocate_large(count, sizeof *layout->placed))) {
        free(by_link);
        return false;
    }
    for (size_t rank = count; rank-- > 0;)
        by_link[parents[rank]] += ++by_link[rank + 1];
    by_link[0] = 0;
    for (size_t rank = 0; rank < count; rank++) {
        const uint32_t size = by_link[rank + 1], position = by_link[parents[rank]];
        by_link[parents[rank]] = position + size;
        by_link[rank + 1] = position + 1;
        layout->placed[position] = (struct placed_node){(uint32_t)rank, size};
    }
    free(by_link);
    return true;
}

static bool prepare_for_gaps(struct linking *linking, uint64_t span)
{
    struct linked_layout *layout = linking->layout;
    while (span >> linking->shift > layout->count / VISITS_A_BUCKET)
        linking->shift++;
    return (layout->visits = allocate_large(layout->count, sizeof *layout->visits)) &&
           (linking->buckets = allocate((size_t)(span >> linking->shift) + 1, sizeof(uint32_t)));
}

/* The system would grant more than it has, and kill the program when that was used. */
static bool check_room(const struct run_blocks *blocks, bool has_gaps)
{
    enum { BYTES_A_VISIT = 21, BYTES_FOR_GAPS = 9, SURELY_FITS = 1 << 20 };
    const uint64_t memory = blocks->visits > SURELY_FITS ? usable_memory(SYSTEM_ROOT) : UINT64_MAX;
    const uint64_t fitting = memory / (BYTES_A_VISIT + (has_gaps ? BYTES_FOR_GAPS : 0U));
    const uint64_t most = fitting < UINT32_MAX ? fitting : UINT32_MAX - 1;
    return blocks->visits <= most ||
           fail("%s: run %s is not depth-first, so all its %" PRIu64 " visits must be held in "
                "memory, where %" PRIu64 " fit; take some with ts-filter --visits",
                blocks->access.file, blocks->access.run->label, blocks->visits, most);
}

bool linked_layout_build(struct linked_layout *layout, struct run_blocks *blocks,
                         struct visit_interval numbers)
{
    const uint64_t span = numbers.end - numbers.first;
    if (!check_room(blocks, span != blocks->visits))
        return false;
    const size_t count = layout->count = (size_t)blocks->visits;
    layout->first_visit = numbers.first;
    layout->counts_all = true;
    struct linking linking = {.layout = layout};
    const struct block_task task = {&linking, sizeof(struct block_links), add_links, merge_links,
                                    free_block_links};
    const struct block_reading reading = {&(struct interval){0, count}, 1,
                                          TSB_DEPTH | TSB_OUTCOME | TSB_PARENT, .tasks = &task,
                                          .task_count = 1};
    bool done = (span == count || prepare_for_gaps(&linking, span)) &&
                (layout->counted = allocate(count / WORD_BITS + 1, sizeof *layout->counted)) &&
                (layout->kinds = allocate_large(count, sizeof *layout->kinds)) &&
                (linking.parents = allocate_large(count, sizeof *linking.parents)) &&
                run_blocks_read(blocks, &reading) && place_nodes(layout, linking.parents);
    free(linking.parents);
    free(linking.latest);
    free(linking.buckets);
    return done;
}

void linked_layout_free(struct linked_layout *layout)
{
    free(layout->placed);
    free(layout->kinds);
    free(layout->visits);
    free(layout->counted);
    *layout = (struct linked_layout){0};
}

/* ---- A range of the visits ---- */

ALWAYS_INLINE uint64_t bits_within(const struct placed_node *nodes, size_t count, uint32_t first,
                                   uint32_t width)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= (uint64_t)(nodes[i].rank - first < width) << i;
    return bits;
}

VECTORISED void linked_layout_count(struct linked_layout *layout, struct interval ranks)
{
    const uint32_t first = (uint32_t)ranks.first, width = (uint32_t)(ranks.end - ranks.first);
    layout->counts_all = width == layout->count;
    uint64_t before = 0;
    for (size_t start = 0; !layout->counts_all && start <= layout->count; start += WORD_BITS) {
        size_t left = layout->count - start;
        uint64_t bits =
            bits_within(layout->placed + start, left < WORD_BITS ? left : WORD_BITS, first, width);
        layout->counted[start / WORD_BITS] = (struct counted_positions){bits, before};
        before += (uint64_t)__builtin_popcountll(bits);
    }
}

uint64_t counted_before(const struct linked_layout *layout, uint64_t position)
{
    if (layout->counts_all)
        return position;
    const struct counted_positions word = layout->counted[position / WORD_BITS];
    return word.before +
           (uint64_t)__builtin_popcountll(word.bits & ((UINT64_C(1) << position % WORD_BITS) - 1));
}

/* ---- Finding nodes ---- */

/* A descendant comes after its ancestors, so a subtree that begins too late is passed over. This
 * takes milliseconds, and spares four more bytes a node. */
uint64_t position_of_rank(const struct linked_layout *layout, uint64_t rank)
{
    size_t position = 0;
    while (layout->placed[position].rank != rank)
        position += layout->placed[position].rank < rank ? 1 : layout->placed[position].size;
    return position;
}

static struct laid_node node_at(const struct linked_layout *layout, uint64_t position)
{
    const struct placed_node node = layout->placed[position];
    const uint32_t kind = layout->kinds[node.rank], depth = kind >> DEPTH_SHIFT;
    return (struct laid_node){position,
                              position + node.size,
                              layout->visits ? layout->visits[node.rank]
                                             : layout->first_visit + node.rank,
                              depth & TSB_MAX_DEPTH,
                              (uint8_t)kind,
                              node.rank};
}

VECTORISED bool linked_layout_find(const struct linked_layout *layout, struct interval window,
                                   uint64_t least, bool counts, struct laid_nodes *found)
{
    for (uint64_t position = 0; position < layout->count;) {
        const uint64_t size = layout->placed[position].size;
        if (size >= least) {
            uint64_t first = counts ? counted_before(layout, position) : position;
            uint64_t end = counts ? counted_before(layout, position + size) : position + size;
            if (first >= window.end)
                break;
            if (end > window.first && end - first >= least) {
                if (!laid_nodes_add(found, node_at(layout, position++)))
                    return false;
                continue;
            }
        }
        position += size;
    }
    return true;
}

bool linked_layout_children(const struct linked_layout *layout, const struct laid_node *parent,
                            size_t most, struct laid_nodes *found)
{
    const uint64_t end = parent ? parent->end : layout->count;
    for (uint64_t next = parent ? parent->start + 1 : 0; most && next < end; most--) {
        if (!laid_nodes_add(found, node_at(layout, next)))
            return false;
        next += layout->placed[next].size;
    }
    return true;
}
