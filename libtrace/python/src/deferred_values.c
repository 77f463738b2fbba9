#include "deferred_values.h"

#include <inttypes.h>
#include <stdlib.h>

/* The first missing row from `row` on, or `rows` if there is none. */
static size_t next_missing(const struct chunk_column *column, size_t row, size_t rows)
{
    for (; row < rows; row = (row | 7) + 1) {
        while (row % 8 == 0 && row + 64 < rows &&
               memcmp(column->validity + row / 8, &(uint64_t){UINT64_MAX}, 8) == 0)
            row += 64;
        unsigned missing = (column->validity[row / 8] ^ 0xffU) >> row % 8;
        if (missing)
            return row + (size_t)__builtin_ctz(missing);
    }
    return rows;
}

static void set_present(struct chunk_column *column, size_t row)
{
    ((uint8_t *)column->validity)[row / 8] |= (uint8_t)(1U << row % 8);
    column->nulls--;
}

/* ---- Parents ---- */

static bool leave_clue(void *context, uint64_t *parents, size_t count, uint32_t depth)
{
    (void)context, (void)count;
    parents[depth] = ~(uint64_t)depth;
    return true;
}

void defer_parents(struct implied_parents *stretch)
{
    forget_parents(stretch, leave_clue, NULL);
}

bool pass_stretch(struct deferred_values *deferred, const struct implied_parents *stretch)
{
    struct bytes *parents = &deferred->parents;
    const uint64_t *latest = ITEMS(uint64_t, stretch->latest), none = TSB_NO_VISIT;
    if (!stretch->find) /* A run began in it. */
        parents->size = 0;
    for (size_t depth = 0; depth < ITEM_COUNT(uint64_t, stretch->latest); depth++) {
        bool is_visit = latest[depth] <= TSB_MAX_COUNT;
        if (depth >= ITEM_COUNT(uint64_t, *parents))
            tsb_put_bytes(parents, is_visit ? &latest[depth] : &none, sizeof none);
        else if (is_visit)
            ITEMS(uint64_t, *parents)[depth] = latest[depth];
    }
    return !parents->failed;
}

static void complete_parents(const struct bytes *known, struct chunk_column *column, size_t rows)
{
    uint64_t *parents = (uint64_t *)column->values;
    for (size_t row = 0; (row = next_missing(column, row, rows)) < rows; row++) {
        uint64_t depth = ~parents[row];
        if (depth < ITEM_COUNT(uint64_t, *known) &&
            ITEMS(uint64_t, *known)[depth] != TSB_NO_VISIT) {
            parents[row] = ITEMS(uint64_t, *known)[depth];
            set_present(column, row);
        }
    }
}

/* ---- Actions ---- */

enum { NUMBER_BYTES = sizeof "4294967295", LEAST_CAPACITY = 256 };

struct numbered_word {
    uint32_t clue; /* 0 in an empty slot */
    int32_t position;
};

static struct numbered_word *slot_for(const struct deferred_values *deferred, uint32_t clue)
{
    const size_t last = 2 * deferred->action_capacity - 1;
    size_t slot = (size_t)(clue * UINT64_C(0x9e3779b97f4a7c15) >> 32) & last;
    while (deferred->numbered[slot].clue && deferred->numbered[slot].clue != clue)
        slot = (slot + 1) & last;
    return &deferred->numbered[slot];
}

/* The clue of the action whose number is spelled so, or 0. Another run may use that as a name. */
static uint32_t clue_of(const struct word_list *words, size_t position)
{
    const char *word = words->text + words->offsets[position];
    const int32_t length = words->offsets[position + 1] - words->offsets[position];
    uint64_t number = 0;
    for (int32_t i = 0; i < length; i++)
        if (word[i] < '0' || word[i] > '9' || (i > 0 && number == 0) ||
            (number = 10 * number + (uint64_t)(word[i] - '0')) >= TSB_NO_ACTION)
            return 0;
    return (uint32_t)number + 1;
}

static bool grow_actions(struct deferred_values *deferred, const struct word_list old)
{
    size_t capacity = LEAST_CAPACITY;
    while (capacity <= old.count)
        capacity *= 2;
    const size_t text_size = (size_t)old.offsets[old.count];
    const size_t offset_bytes = padded((capacity + 1) * sizeof *old.offsets);
    const size_t size = offset_bytes + text_size + (capacity - old.count) * NUMBER_BYTES;
    struct slab *slab = NULL;
    char *memory = size <= INT32_MAX ? slab_allocate(&slab, size) : NULL;
    if (!memory)
        return false;
    deferred->actions = (struct word_list){
        .offsets = memcpy(memory, old.offsets, (old.count + 1) * sizeof *old.offsets),
        .text = memcpy(memory + offset_bytes, old.text, text_size),
        .count = old.count,
        .slab = slab,
    };
    deferred->action_capacity = capacity;
    slab_release(old.slab);
    free(deferred->numbered);
    if (!(deferred->numbered = calloc(2 * capacity, sizeof *deferred->numbered)))
        return false;
    for (size_t i = 0; i < old.count; i++) {
        uint32_t clue = clue_of(&deferred->actions, i);
        *slot_for(deferred, clue) = (struct numbered_word){clue, (int32_t)i};
    }
    return true;
}

/* There must be room for another word. */
static int32_t position_of(struct deferred_values *deferred, uint32_t clue)
{
    struct word_list *words = &deferred->actions;
    struct numbered_word *slot = slot_for(deferred, clue);
    if (!slot->clue) {
        int32_t *end = (int32_t *)&words->offsets[words->count];
        end[1] = *end + sprintf((char *)words->text + *end, "%" PRIu32, clue - 1);
        *slot = (struct numbered_word){clue, (int32_t)words->count++};
    }
    return slot->position;
}

static bool complete_actions(struct deferred_values *deferred, const struct word_list *named,
                             struct chunk_column *column, size_t rows)
{
    const struct word_list *words = &deferred->actions;
    int32_t *actions = (int32_t *)column->values;
    for (size_t row = 0; (row = next_missing(column, row, rows)) < rows; row++) {
        if (!actions[row])
            continue;
        if (words->count == deferred->action_capacity &&
            !grow_actions(deferred, words->slab ? *words : *named))
            return false;
        actions[row] = position_of(deferred, (uint32_t)actions[row]);
        set_present(column, row);
    }
    return true;
}

bool complete_chunk(struct deferred_values *deferred, const struct read_plan *plan,
                    struct table_chunk *chunk)
{
    for (size_t i = 0; i < chunk->column_count; i++) {
        const struct plan_column *planned = &plan->columns[i];
        struct chunk_column *column = &chunk->columns[i];
        const bool may_have_clues = column->slab && column->nulls;
        if (planned->origin == FROM_PARENT && may_have_clues)
            complete_parents(&deferred->parents, column, chunk->rows);
        if (planned->origin == FROM_ACTION && may_have_clues &&
            !complete_actions(deferred, &planned->words, column, chunk->rows))
            return false;
        column->words = planned->origin == FROM_ACTION && deferred->actions.slab ? deferred->actions
                                                                                 : planned->words;
        slab_retain(column->words.slab);
        column->validity = column->nulls ? column->validity : NULL;
    }
    return true;
}

void deferred_values_free(struct deferred_values *deferred)
{
    free(deferred->parents.bytes);
    slab_release(deferred->actions.slab);
    free(deferred->numbered);
}
