#include "recording/action_numbers.h"

#include "codec/event_store.h"

struct name_key {
    const char *const *names;
    const char *name;
};

static bool has_name(const void *key, uint32_t number)
{
    const struct name_key *sought = key;
    return strcmp(sought->names[number], sought->name) == 0;
}

static bool number_name(struct action_numbers *actions, const char *name, uint32_t *number)
{
    const tsb_names known = action_names(actions);
    uint64_t sum = 0;
    size_t length = 0;
    for (; name[length]; length++)
        sum = sum * 257 + (uint8_t)name[length];
    const uint32_t hash = hash_of_word(sum);
    *number = index_find(&actions->index, hash, has_name, &(struct name_key){known.items, name});
    if (*number != NOT_INDEXED)
        return true;
    *number = (uint32_t)known.count;
    if (!(name = pool_copy(&actions->texts, name, length)))
        return false;
    tsb_put_bytes(&actions->names, &name, sizeof name);
    return !actions->names.failed && tsb_index_add(&actions->index, hash, *number);
}

static bool number_value(struct action_numbers *actions, tsb_type type, tsb_value value,
                         uint32_t *number)
{
    char room[NUMBER_ROOM];
    const char *name = tsb_value_as_text(type, value, room);
    *number = TSB_NO_ACTION;
    return !name || !*name || number_name(actions, name, number);
}

bool tsb_number_action(struct action_numbers *actions, tsb_type type, tsb_value value,
                       uint32_t *number)
{
    if (type != TSB_INTEGER || value.missing)
        return number_value(actions, type, value, number);
    struct recent_integer *recent =
        &actions->recent[hash_of_word((uint64_t)value.integer) % RECENT_INTEGERS];
    if (recent->run != actions->run || recent->integer != value.integer) {
        if (!number_value(actions, type, value, number))
            return false;
        *recent = (struct recent_integer){value.integer, *number, actions->run};
    }
    *number = recent->number;
    return true;
}

void tsb_actions_reset(struct action_numbers *actions)
{
    actions->names.size = 0;
    actions->run++;
    tsb_pool_clear(&actions->texts);
    tsb_index_free(&actions->index);
}

void tsb_actions_free(struct action_numbers *actions)
{
    tsb_release(actions->names.bytes);
    tsb_pool_free(&actions->texts);
    tsb_index_free(&actions->index);
}
