#include "base/dictionary.h"

#include "base/memory.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>

/* A slot is 0, or holds 32 bits of a text's hash above its number plus one. So the table can grow,
 * and a search can pass other entries, without reading any text. */
static uint64_t make_slot(uint32_t hash, size_t number)
{
    return (uint64_t)hash << 32 | (number + 1);
}

static uint32_t hash_in(uint64_t slot)
{
    return (uint32_t)(slot >> 32);
}

static size_t number_in(uint64_t slot)
{
    return (size_t)(uint32_t)slot - 1;
}

static uint32_t hash_text(const char *text, size_t length)
{
    uint64_t hash = length, word = 0;
    uint32_t halves[2];
    /* The last word or half may overlap the one before. */
    if (length >= sizeof word) {
        for (size_t at = 0; at + sizeof word < length; at += sizeof word) {
            memcpy(&word, text + at, sizeof word);
            hash = mix_bits(hash ^ word);
        }
        memcpy(&word, text + length - sizeof word, sizeof word);
    } else if (length >= sizeof *halves) {
        memcpy(&halves[0], text, sizeof *halves);
        memcpy(&halves[1], text + length - sizeof *halves, sizeof *halves);
        word = (uint64_t)halves[0] << 32 | halves[1];
    } else {
        for (size_t at = 0; at < length; at++)
            word = word << 8 | (unsigned char)text[at];
    }
    return (uint32_t)mix_bits(hash ^ word);
}

/* The text's slot, or the empty one where it belongs. */
static uint64_t *probe(const struct dictionary *dictionary, const char *text, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        uint64_t *slot = &dictionary->slots[at & (dictionary->slot_count - 1)];
        if (!*slot || (hash_in(*slot) == hash &&
                       strcmp(dictionary_text(dictionary, number_in(*slot)), text) == 0))
            return slot;
    }
}

static bool double_slots(struct dictionary *dictionary)
{
    if (dictionary->slot_count > UINT32_MAX)
        return fail("too many distinct texts");
    size_t count = dictionary->slot_count ? dictionary->slot_count * 2 : 16;
    uint64_t *slots = allocate_large(count, sizeof *slots);
    if (!slots)
        return false;
    for (size_t i = 0; i < dictionary->slot_count; i++) {
        if (!dictionary->slots[i])
            continue;
        size_t at = hash_in(dictionary->slots[i]);
        while (slots[at & (count - 1)])
            at++;
        slots[at & (count - 1)] = dictionary->slots[i];
    }
    free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->slot_count = count;
    return true;
}

static bool make_room(struct dictionary *dictionary, size_t count)
{
    while (dictionary->count + count > dictionary->slot_count / 4 * 3)
        if (!double_slots(dictionary))
            return false;
    return RESERVE_UNCLEARED(dictionary->starts, dictionary->start_capacity,
                             dictionary->count + count);
}

static bool add_hashed(struct dictionary *dictionary, const char *text, size_t length,
                       uint32_t hash, size_t *number)
{
    uint64_t *slot = probe(dictionary, text, hash);
    if (!*slot) {
        dictionary->starts[dictionary->count] = dictionary->texts.size;
        buffer_append(&dictionary->texts, text, length + 1);
        if (dictionary->texts.failed)
            return false;
        *slot = make_slot(hash, dictionary->count++);
    }
    *number = number_in(*slot);
    return true;
}

bool dictionary_add(struct dictionary *dictionary, const char *text, size_t *number)
{
    size_t length = strlen(text);
    return make_room(dictionary, 1) &&
           add_hashed(dictionary, text, length, hash_text(text, length), number);
}

/* A search reads a slot, a start and a text, each found from the last. A pass for each asks for
 * the memory that the next will read. */
bool dictionary_add_batch(struct dictionary *dictionary, const char *const *texts, size_t count,
                          size_t *numbers)
{
    size_t lengths[DICTIONARY_BATCH], likely[DICTIONARY_BATCH], likely_count = 0;
    uint32_t hashes[DICTIONARY_BATCH];
    if (!make_room(dictionary, count))
        return false;
    const uint64_t *slots = dictionary->slots;
    const size_t mask = dictionary->slot_count - 1;

    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_text(texts[i], lengths[i] = strlen(texts[i]));
        __builtin_prefetch(&slots[hashes[i] & mask]);
        __builtin_prefetch(&slots[(hashes[i] + 4) & mask]);
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t slot = slots[hashes[i] & mask], next = slots[(hashes[i] + 1) & mask];
        slot = hash_in(next) == hashes[i] ? next : slot;
        likely[likely_count] = number_in(slot);
        likely_count += (size_t)(slot != 0) & (size_t)(hash_in(slot) == hashes[i]);
    }
    for (size_t i = 0; i < likely_count; i++)
        __builtin_prefetch(&dictionary->starts[likely[i]]);
    for (size_t i = 0; i < likely_count; i++)
        __builtin_prefetch(dictionary_text(dictionary, likely[i]));
    for (size_t i = 0; i < count; i++)
        if (!add_hashed(dictionary, texts[i], lengths[i], hashes[i], &numbers[i]))
            return false;
    return true;
}

size_t dictionary_find(const struct dictionary *dictionary, const char *text)
{
    uint64_t slot = dictionary->count ? *probe(dictionary, text, hash_text(text, strlen(text))) : 0;
    return slot ? number_in(slot) : NOT_IN_DICTIONARY;
}

const char *dictionary_text(const struct dictionary *dictionary, size_t number)
{
    return dictionary->texts.bytes + dictionary->starts[number];
}

void dictionary_free(struct dictionary *dictionary)
{
    buffer_free(&dictionary->texts);
    free(dictionary->starts);
    free(dictionary->slots);
    *dictionary = (struct dictionary){0};
}
