#include "domains/graph/formats.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool is_valid_asset(const void *bytes, size_t size)
{
    struct network network = {0};
    bool valid = network_of(&(tsb_asset){bytes, size, 0}, &network);
    network_free(&network);
    return valid;
}

static bool read_guide(struct source *guide, struct draft *draft)
{
    const char *text;
    size_t size;
    if (is_dimacs_positions(guide))
        return read_dimacs_positions(guide, draft) && guide_by_positions(guide, draft);
    bool is_of_positions = source_peek(guide, 1, &text, &size) && size && *text == '#';
    return (is_of_positions ? read_position_list : read_estimates)(guide, draft);
}

static bool read_both(struct source *edges, struct source *guide, struct draft *draft)
{
    return (is_dimacs(edges) ? read_dimacs_arcs : read_edge_list)(edges, draft) &&
           (!guide || read_guide(guide, draft));
}

/* The input is a graph and, after a form feed, its estimates or coordinates, or a comment and its
 * positions. Whatever is accepted must make an asset that is accepted too. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *feed = memchr(data, '\f', size);
    size_t first = feed ? (size_t)(feed - data) : size, packed_size;
    struct source *edges = source_from_memory("edges", data, first);
    struct source *guide = feed ? source_from_memory("guide", feed + 1, size - first - 1) : NULL;
    struct draft draft = {0};
    void *packed =
        edges && read_both(edges, guide, &draft) ? draft_pack(&draft, &packed_size) : NULL;

    if (packed ? !is_valid_asset(packed, packed_size) : !has_failed())
        abort();
    (void)is_valid_asset(data, size);
    free(packed);
    draft_free(&draft);
    source_close(guide);
    source_close(edges);
    clear_failure();
    return 0;
}
