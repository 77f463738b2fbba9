/* The small public helpers that need neither a writer nor a reader. */
#include "container/deflate.h"

#include <string.h>

#define NAME_AT(names, index) \
    ((size_t)(index) < sizeof(names) / sizeof((names)[0]) ? (names)[index] : "invalid")

const char *tsb_version(void)
{
    return TSB_VERSION;
}

const char *tsb_kind_name(tsb_kind kind)
{
    static const char *const names[] = {"problems", "traces", "tables"};
    return NAME_AT(names, kind);
}

const char *tsb_search_name(tsb_search search)
{
    static const char *const names[] = {"unknown", "tree", "graph", "local", "learning"};
    return NAME_AT(names, search);
}

const char *tsb_outcome_name(tsb_outcome outcome)
{
    static const char *const names[] = {"expanded", "cutoff",   "leaf",     "duplicate", "goal",
                                        "queued",   "improved", "rejected", "skipped"};
    return NAME_AT(names, outcome);
}

const char *tsb_ending_name(tsb_ending ending)
{
    static const char *const names[] = {"unknown", "solved", "exhausted",  "unsolvable",
                                        "stuck",   "limit",  "interrupted"};
    return NAME_AT(names, ending);
}

const char *tsb_field_value(tsb_fields fields, const char *name)
{
    for (size_t i = 0; i < fields.count; i++)
        if (strcmp(fields.items[i].name, name) == 0)
            return fields.items[i].value;
    return NULL;
}

tsb_asset tsb_asset_of(const void *bytes, size_t size)
{
    /* A CRC of each half gives 64 bits at the speed of one pass. */
    size_t half = size / 2;
    uint64_t digest = (uint64_t)tsb_crc32(0, bytes, half) << 32 |
                      tsb_crc32(0, size ? (const uint8_t *)bytes + half : bytes, size - half);
    return (tsb_asset){bytes, size, digest};
}
