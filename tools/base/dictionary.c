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
    uint64_t hash = length, word;
    for (; length >= sizeof word; text += sizeof word, length -= sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = mix_bits(hash ^ word);
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | (unsigned char)*text++;
    return (uint32_t)mix_bits(hash ^ word << 8);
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
    uint64_t *slots = allocate(count, sizeof *slots);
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

bool dictionary_add(struct dictionary *dictionary, const char *text, size_t *number)
{
    if (dictionary->count >= dictionary->slot_count / 4 * 3 && !double_slots(dictionary))
        return false;
    size_t length = strlen(text);
    uint32_t hash = hash_text(text, length);
    uint64_t *slot = probe(dictionary, text, hash);
    if (!*slot) {
        if (!grow_array_uncleared(&dictionary->starts, &dictionary->start_capacity,
                                  dictionary->count + 1, sizeof *dictionary->starts))
            return false;
        dictionary->starts[dictionary->count] = dictionary->texts.size;
        buffer_append(&dictionary->texts, text, length + 1);
        if (dictionary->texts.failed)
            return false;
        *slot = make_slot(hash, dictionary->count++);
    }
    *number = number_in(*slot);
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
