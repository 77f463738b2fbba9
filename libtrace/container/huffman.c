#include "container/huffman.h"

enum {
    SEGMENT = 1 << 16, /* bytes that share a code */
    SYMBOLS = 256,
    LONGEST_CODE = 24, /* a segment is too short to need more */
    LEAST_CODED_BITMAP = 16,
};

/* A canonical code. A symbol's rank is its place among the leaves, from the left. */
struct code {
    unsigned count, longest;
    uint8_t symbols[SYMBOLS];             /* by rank */
    uint32_t words[SYMBOLS];              /* by rank, with zeros added up to LONGEST_CODE bits */
    unsigned of_length[LONGEST_CODE + 1]; /* how many symbols */
};

/* A node of the tree: its leaves' ranks, and how many bytes reach it. */
struct node {
    unsigned depth, first, end;
    size_t count;
};

/* False unless the lengths make a whole tree. */
static bool assign_words(struct code *code)
{
    uint32_t next = 0;
    for (unsigned length = 1, rank = 0; length <= code->longest; length++)
        for (unsigned i = 0; i < code->of_length[length]; i++) {
            code->words[rank++] = next;
            next += 1U << (LONGEST_CODE - length);
        }
    return next == 1U << LONGEST_CODE;
}

static bool is_leaf(struct node node)
{
    return node.end - node.first == 1;
}

static unsigned first_on_right(const struct code *code, struct node node)
{
    unsigned rank = node.first + 1;
    while (!(code->words[rank] >> (LONGEST_CODE - 1 - node.depth) & 1))
        rank++;
    return rank;
}

/* Working memory is a stack. A segment takes an array of its bytes, then a bitmap at each depth,
 * and to encode it also at most three times its bytes in the nodes of a path. Coding a bitmap takes
 * an eighth as much again, and so on, at most four times. */
static size_t room_for(size_t count)
{
    enum { TIMES = 6, ARRAYS = 4 * (2 * LONGEST_CODE + 2) };
    return TIMES * (count < SEGMENT ? count : SEGMENT) + (size_t)ARRAYS * 2 * VECTOR_SLACK;
}

static uint8_t *after(uint8_t *array, size_t size)
{
    return array + size + VECTOR_SLACK;
}

/* ---- Making a code ---- */

/* Lists the symbols that occur, the rarest first, each as its count times 256 plus the symbol.
 * Returns how many there are. */
VECTORISED static unsigned weigh_symbols(const uint8_t *bytes, size_t count,
                                         uint32_t sorted[SYMBOLS])
{
    /* In lanes, since an increment waits for the last one to the same place. */
    enum { LANES = 4 };
    uint32_t counts[LANES][SYMBOLS] = {{0}};
    size_t at = 0;
    for (; at + LANES <= count; at += LANES)
#pragma GCC unroll 4
        for (size_t lane = 0; lane < LANES; lane++)
            counts[lane][bytes[at + lane]]++;
    for (; at < count; at++)
        counts[0][bytes[at]]++;
    uint32_t weights[SYMBOLS];
    unsigned used = 0;
    for (uint32_t symbol = 0; symbol < SYMBOLS; symbol++) {
        uint32_t uses =
            counts[0][symbol] + counts[1][symbol] + counts[2][symbol] + counts[3][symbol];
        weights[used] = uses << 8 | symbol;
        used += uses > 0;
    }
    /* A weight's place is the number of lesser ones. This sort has no branch to mispredict. */
    for (unsigned i = 0; i < used; i++) {
        unsigned place = 0;
        for (unsigned other = 0; other < used; other++)
            place += (int32_t)weights[other] < (int32_t)weights[i];
        sorted[place] = weights[i];
    }
    return used;
}

/* Huffman's method, with one queue of leaves and one of inner nodes. Returns the bits in all. */
static size_t make_code(struct code *code, const uint8_t *bytes, size_t count)
{
    uint32_t leaves[SYMBOLS], inner[SYMBOLS];
    uint8_t parents[2 * SYMBOLS], depths[SYMBOLS];
    const unsigned used = code->count = weigh_symbols(bytes, count, leaves);
    size_t bits = 0;
    for (unsigned made = 0, leaf = 0, taken = 0; made + 1 < used; bits += inner[made++]) {
        inner[made] = 0;
        for (int child = 0; child < 2; child++) {
            bool takes_leaf = leaf < used && (taken == made || leaves[leaf] >> 8 <= inner[taken]);
            parents[takes_leaf ? leaf : SYMBOLS + taken] = (uint8_t)made;
            inner[made] += takes_leaf ? leaves[leaf++] >> 8 : inner[taken++];
        }
    }
    for (unsigned rank = 0; rank < used; rank++)
        code->symbols[rank] = (uint8_t)leaves[used - 1 - rank];
    memset(code->of_length, 0, sizeof code->of_length);
    code->longest = 0;
    if (used < 2)
        return 0;
    depths[used - 2] = 0;
    for (unsigned node = used - 2; node-- > 0;)
        depths[node] = (uint8_t)(depths[parents[SYMBOLS + node]] + 1);
    for (unsigned leaf = 0; leaf < used; leaf++)
        code->of_length[depths[parents[leaf]] + 1]++;
    code->longest = depths[parents[0]] + 1U;
    assign_words(code);
    return bits;
}

/* ---- Encoding ---- */

struct encoding {
    struct bytes *out;
    enum vectors vectors;
    struct code code;
};

static void put_segment(struct bytes *out, enum vectors vectors, const uint8_t *bytes, size_t count,
                        uint8_t *stack);

/* Coding a bitmap gains little unless most of its bits are equal, or they come in runs. */
static bool is_lopsided(const uint8_t *bitmap, size_t count, size_t ones)
{
    size_t few = count * (count < 8192 ? 25 : 32) / 100;
    return ones < few || count - ones < few || tsb_count_changes(bitmap, count) < few;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void put_node(const struct encoding *with, struct node node, const uint8_t *ranks,
                     uint8_t *stack)
{
    const unsigned middle = first_on_right(&with->code, node);
    const size_t size = bitmap_size(node.count);
    uint8_t *bitmap = stack, *picked = after(bitmap, size);
    tsb_mark_at_least(with->vectors, ranks, node.count, (uint8_t)middle, bitmap);
    const size_t ones = tsb_count_marks(bitmap, node.count);
    if (size >= LEAST_CODED_BITMAP && is_lopsided(bitmap, node.count, ones)) {
        put_segment(with->out, with->vectors, bitmap, size, picked);
    } else {
        if (size >= LEAST_CODED_BITMAP)
            tsb_put_uint(with->out, 0);
        tsb_put_bytes(with->out, bitmap, size);
    }
    const struct node children[2] = {{node.depth + 1, node.first, middle, node.count - ones},
                                     {node.depth + 1, middle, node.end, ones}};
    for (int bit = 0; bit < 2; bit++) {
        if (is_leaf(children[bit]))
            continue;
        tsb_pick_bytes(with->vectors, bitmap, bit, ranks, node.count, picked);
        put_node(with, children[bit], picked, after(picked, children[bit].count));
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void put_segment(struct bytes *out, enum vectors vectors, const uint8_t *bytes, size_t count,
                        uint8_t *stack)
{
    struct encoding with;
    const struct code *code = &with.code;
    size_t size = make_code(&with.code, bytes, count) / 8;
    /* Decoding takes time, so the code must save a good deal more than it takes to describe. */
    if (size + 2 * (size_t)code->count > count - count / 12) {
        tsb_put_uint(out, 0);
        tsb_put_bytes(out, bytes, count);
        return;
    }
    tsb_put_uint(out, code->count);
    tsb_put_bytes(out, code->symbols, code->count);
    for (unsigned length = 1; length <= code->longest; length++)
        tsb_put_uint(out, code->of_length[length]);
    if (code->count == 1)
        return;
    uint8_t rank_of[SYMBOLS], *restrict ranks = stack;
    for (unsigned rank = 0; rank < code->count; rank++)
        rank_of[code->symbols[rank]] = (uint8_t)rank;
    tsb_look_up_bytes(vectors, rank_of, bytes, count, ranks);
    with.out = out;
    with.vectors = vectors;
    put_node(&with, (struct node){0, 0, code->count, count}, ranks, after(ranks, count));
}

void tsb_put_huffman(struct bytes *out, struct bytes *scratch, enum vectors vectors,
                     const uint8_t *bytes, size_t count)
{
    uint8_t *stack = tsb_bytes_scratch(scratch, room_for(count), 1);
    out->failed |= !stack;
    for (size_t at = 0; stack && at < count; at += SEGMENT)
        put_segment(out, vectors, bytes + at, count - at < SEGMENT ? count - at : SEGMENT, stack);
}

/* ---- Decoding ---- */

struct decoding {
    struct cursor *cursor;
    enum vectors vectors;
    struct code code;
};

static bool get_segment(struct cursor *cursor, enum vectors vectors, uint8_t *bytes, size_t count,
                        uint8_t *stack);

static bool get_stored(struct cursor *cursor, uint8_t *bytes, size_t count)
{
    const uint8_t *stored = tsb_get_bytes(cursor, count);
    return stored && memcpy(bytes, stored, count);
}

/* The children's bytes go side by side in `spare`, and theirs in `bytes` again. What a vector
 * writes past a node's end is in the place of nodes that are yet to come. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool get_node(const struct decoding *with, struct node node, uint8_t *bytes, uint8_t *spare,
                     uint8_t *stack)
{
    if (is_leaf(node))
        return memset(bytes, with->code.symbols[node.first], node.count);
    const unsigned middle = first_on_right(&with->code, node);
    const size_t size = bitmap_size(node.count);
    uint8_t *bitmap = stack;
    stack = after(bitmap, size);
    if (!(size < LEAST_CODED_BITMAP
              ? get_stored(with->cursor, bitmap, size)
              : get_segment(with->cursor, with->vectors, bitmap, size, stack)))
        return false;
    const size_t ones = tsb_count_marks(bitmap, node.count), zeros = node.count - ones;
    if (!get_node(with, (struct node){node.depth + 1, node.first, middle, zeros}, spare, bytes,
                  stack) ||
        !get_node(with, (struct node){node.depth + 1, middle, node.end, ones}, spare + zeros,
                  bytes + zeros, stack))
        return false;
    tsb_merge_bytes(with->vectors, bitmap, spare, spare + zeros, node.count, bytes);
    return true;
}

static bool get_lengths(struct cursor *cursor, struct code *code)
{
    unsigned left = code->count;
    for (code->longest = 0; left && code->longest < LONGEST_CODE;)
        left -= code->of_length[++code->longest] = (unsigned)tsb_get_at_most(cursor, left);
    return cursor_require(cursor, !left && assign_words(code));
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool get_segment(struct cursor *cursor, enum vectors vectors, uint8_t *bytes, size_t count,
                        uint8_t *stack)
{
    struct decoding with;
    struct code *code = &with.code;
    with.cursor = cursor;
    with.vectors = vectors;
    if (!(code->count = (unsigned)tsb_get_at_most(cursor, SYMBOLS)))
        return get_stored(cursor, bytes, count);
    return get_stored(cursor, code->symbols, code->count) &&
           (code->count == 1 || get_lengths(cursor, code)) &&
           get_node(&with, (struct node){0, 0, code->count, count}, bytes, stack,
                    after(stack, count));
}

bool tsb_get_huffman(struct cursor *cursor, struct bytes *scratch, enum vectors vectors,
                     uint8_t *bytes, size_t count)
{
    uint8_t *stack = tsb_get_scratch(cursor, scratch, room_for(count), 1);
    for (size_t at = 0; at < count && cursor->status == TSB_OK; at += SEGMENT)
        get_segment(cursor, vectors, bytes + at, count - at < SEGMENT ? count - at : SEGMENT,
                    stack);
    return cursor->status == TSB_OK;
}
