/* Maps and graphs come from files, so their assets are checked before use. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail

#include "base/memory.h"
#include "domains/floorplan.h"
#include "domains/graph/network.h"

#include <stdalign.h>
#include <stdlib.h>

// clang-format off
/* A to B at cost 2, with h(A) = 1, written out from the specification. */
static const uint8_t graph[] = {
    2, 0, 0, 0,  1, 0, 0, 0,  1, 0, 0, 0,  4, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0x40,
    0, 0, 0, 0, 0, 0, 0xf0, 0x3f,  0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0,  1, 0, 0, 0,  1, 0, 0, 0,
    1, 0, 0, 0,
    'A', 0, 'B', 0,
};
// clang-format on

static bool accepts_graph(size_t size, size_t position, uint8_t byte)
{
    alignas(uint64_t) uint8_t bytes[sizeof graph];
    struct network network = {0};

    memcpy(bytes, graph, sizeof graph);
    bytes[position] = byte;
    bool accepted = network_of(&(tsb_asset){bytes, size, 0}, &network);
    network_free(&network);
    clear_failure();
    return accepted;
}

static void a_graph_is_packed_as_specified(void **unused)
{
    struct draft draft = {.directed = true};
    struct edge edge = {.cost = 2};
    size_t size;

    (void)unused;
    assert_true(draft_node(&draft, "A", &edge.from) && draft_node(&draft, "B", &edge.to) &&
                draft_edge(&draft, edge) && draft_guide(&draft, GUIDE_ESTIMATES));
    memcpy(draft.guidance, (double[]){1, 0}, 2 * sizeof(double));
    void *bytes = draft_pack(&draft, &size);
    assert_int_equal(size, sizeof graph);
    assert_memory_equal(bytes, graph, size);
    free(bytes);
    draft_free(&draft);
}

static void a_malformed_graph_is_refused(void **unused)
{
    static const struct {
        size_t position;
        uint8_t byte;
    } faults[] = {
        {3, 0xff},  /* more nodes than there are bytes for */
        {8, 3},     /* an unknown guide */
        {23, 0xc0}, /* a negative cost */
        {31, 0xbf}, /* a negative estimate */
        {44, 2},    /* arcs past the end */
        {48, 0},    /* arcs that run backward */
        {52, 2},    /* an arc to no node */
        {58, 'A'},  /* one name twice */
        {59, 'C'},  /* a name without its end */
    };

    (void)unused;
    assert_true(accepts_graph(sizeof graph, 0, graph[0]));
    for (size_t size = 0; size < sizeof graph; size++)
        assert_false(accepts_graph(size, 0, graph[0]));
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_false(accepts_graph(sizeof graph, faults[i].position, faults[i].byte));
}

static void a_plan_must_be_as_large_as_it_says(void **unused)
{
    static const uint8_t room[] = {3, 0, 0, 0, 3, 0, 0, 0, 0x02, 0x01, 0};
    struct floorplan plan;

    (void)unused;
    for (size_t size = 0; size <= sizeof room; size++)
        assert_int_equal(floorplan_of(&(tsb_problem){"grid", .asset = {room, size, 0}}, &plan),
                         size == 10);
    assert_true(floorplan_is_open(&plan, 1, 0) && floorplan_is_open(&plan, 2, 2));
    assert_false(floorplan_is_open(&plan, 0, 1) || floorplan_is_open(&plan, 5, 1));
    clear_failure();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_graph_is_packed_as_specified),
        cmocka_unit_test(a_malformed_graph_is_refused),
        cmocka_unit_test(a_plan_must_be_as_large_as_it_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
