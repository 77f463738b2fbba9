/* The store of nodes and the set of visits, against plain arrays indexed by visit number. */
#include "base/memory.h"
#include "base/random.h"
#include "tree/nodes.h"
#include "tree/visits.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#undef fail
#include <cmocka.h>

/* Large, so that few visits fill the budget. */
struct sample {
    struct tree_node node;
    uint64_t children, noise, unused[12];
};

enum { BUDGET_NODES = NODE_STORE_BUDGET / sizeof(struct sample), VISITS = 6 * BUDGET_NODES };

struct search {
    uint64_t depth_first_until; /* from then on, any visit may be a parent */
    unsigned dropped_in_8;      /* as a filter would */
    bool has_states, by_depth;
};

static struct model {
    uint64_t parent, children;
    uint32_t depth;
    bool kept;
} model[VISITS];

static const char *state_of(struct search search, uint64_t visit, char text[32])
{
    snprintf(text, 32, "s%" PRIu64, visit);
    return search.has_states && visit % 3 && visit / 10000 % 4 ? text : "";
}

static bool is_kept(uint64_t visit)
{
    return visit < VISITS && model[visit].kept;
}

static void check_node(const struct node_store *store, struct search search,
                       const struct sample *found, uint64_t visit)
{
    char text[32];
    assert_int_equal(found != NULL, is_kept(visit));
    if (!found)
        return;
    assert_int_equal(found->node.visit, visit);
    assert_int_equal(found->node.parent, model[visit].parent);
    assert_int_equal(found->children, model[visit].children);
    assert_int_equal(found->noise, mix_bits(visit));
    assert_string_equal(node_store_state(store, found), state_of(search, visit, text));
}

static void check_path(struct node_store *store, struct search search, uint64_t visit)
{
    struct node_path path = {0};
    assert_true(node_store_path(store, node_store_find(store, visit), &path));
    for (; is_kept(visit); visit = model[visit].parent) {
        assert_true(path.count > 0);
        check_node(store, search, path.nodes[--path.count], visit);
    }
    assert_int_equal(path.count, 0);
    free(path.nodes);
}

static uint64_t choose_parent(struct random *random, struct search search, uint64_t visit)
{
    if (visit == 0)
        return TSB_NO_VISIT;
    if (visit >= search.depth_first_until)
        return random_below(random, visit);
    uint64_t parent = visit - 1;
    while (parent != TSB_NO_VISIT && random_below(random, 100) < 20 + model[parent].depth)
        parent = model[parent].parent;
    return parent;
}

/* Returns the most pages that were in memory at once. */
static size_t replay(struct node_store *store, struct search search)
{
    struct random random = random_from(1, search.depth_first_until);
    size_t most = 0;
    memset(model, 0, sizeof model);
    node_store_begin(store, sizeof(struct sample), search.by_depth);
    for (uint64_t visit = 0; visit < VISITS; visit++) {
        uint64_t parent = choose_parent(&random, search, visit);
        uint32_t depth = parent == TSB_NO_VISIT ? 0 : model[parent].depth + 1;
        model[visit] = (struct model){parent, 0, depth, false};
        if (random_below(&random, 8) < search.dropped_in_8)
            continue;
        struct sample *above = node_store_parent(store, parent, depth);
        check_node(store, search, above, parent);
        if (above)
            above->children = ++model[parent].children;

        char text[32];
        const char *state = search.has_states ? state_of(search, visit, text) : NULL;
        struct sample *added = node_store_add(store, visit, parent, depth, state);
        assert_non_null(added);
        added->children = 0;
        added->noise = mix_bits(visit);
        model[visit].kept = true;
        if (visit % 5000)
            continue;
        check_path(store, search, visit);
        size_t resident = 0;
        for (size_t i = 0; i * PAGE_NODES < store->count; i++)
            resident += store->pages[i].nodes != NULL;
        most = resident > most ? resident : most;
    }
    for (uint64_t visit = 0; !search.by_depth && visit < VISITS + 2; visit++)
        check_node(store, search, node_store_find(store, visit), visit);
    return most;
}

static void depth_first_order_stays_within_the_budget(void **state)
{
    (void)state;
    struct node_store store = {0};
    for (unsigned kind = 0; kind < 3; kind++) {
        size_t pages = replay(&store, (struct search){VISITS, 2 * kind, kind == 1, false});
        assert_in_range(pages * PAGE_NODES, 1, BUDGET_NODES * 3 / 2);
    }
    node_store_free(&store);
}

static void an_order_that_breaks_late_still_finds_every_parent(void **state)
{
    (void)state;
    struct node_store store = {0};
    for (unsigned dropped = 0; dropped < 2; dropped++) {
        replay(&store, (struct search){VISITS / 2, dropped, dropped, false});
        assert_in_range(store.pages_read, 1, 3 * VISITS / PAGE_NODES);
    }
    node_store_free(&store);
}

static void other_orders_need_no_file(void **state)
{
    (void)state;
    struct node_store store = {0};
    replay(&store, (struct search){.depth_first_until = 10});
    assert_null(store.file);
    node_store_free(&store);
}

static void implied_parents_need_only_a_node_for_each_depth(void **state)
{
    (void)state;
    struct node_store store = {0};
    for (int has_states = 0; has_states < 2; has_states++) {
        assert_int_equal(replay(&store, (struct search){VISITS, 0, has_states, true}), 0);
        assert_in_range(store.level_count, 10, 81);
    }
    node_store_free(&store);
}

static void a_path_by_depth_stops_where_an_ancestor_was_replaced(void **state)
{
    (void)state;
    struct node_store store = {0};
    struct node_path path = {0};
    const uint32_t depths[] = {0, 1, 2, 1, 3, 6};
    node_store_begin(&store, sizeof(struct tree_node), true);
    for (size_t i = 0; i < COUNT_OF(depths); i++)
        assert_non_null(node_store_add(&store, i, 0, depths[i], NULL));
    assert_null(node_store_find(&store, 1));
    assert_null(node_store_find(&store, TSB_NO_VISIT));
    assert_null(node_store_parent(&store, 0, 6));
    assert_true(node_store_path(&store, node_store_find(&store, 4), &path));
    assert_int_equal(path.count, 2);
    assert_int_equal(((struct tree_node *)path.nodes[0])->parent, 1);
    free(path.nodes);
    node_store_free(&store);
}

/* Every third number is used, and some gaps need more than 32 bits. */
static uint64_t sparse_visit(uint64_t position)
{
    return 3 * position + (position / 5000 << 33);
}

static void a_lean_store_finds_visits_across_gaps_and_from_its_file(void **state)
{
    (void)state;
    struct node_store store = {0};
    node_store_begin_lean(&store, sizeof(struct sample));
    for (uint64_t i = 0; i < VISITS; i++) {
        struct sample *added =
            node_store_add_lean(&store, sparse_visit(i), i ? sparse_visit(i - 1) : TSB_NO_VISIT);
        assert_non_null(added);
        *added = (struct sample){.noise = i * i};
    }
    assert_non_null(store.file);
    for (uint64_t i = VISITS; i-- > 0;) {
        const struct sample *found = node_store_find(&store, sparse_visit(i));
        assert_true(found && found->noise == i * i);
        assert_true(node_store_position(&store, sparse_visit(i)) == i);
        assert_true(!i || !node_store_find(&store, sparse_visit(i) - 1));
        node_store_leave(&store, i);
    }
    node_store_free(&store);
}

static void a_set_holds_what_was_added(void **state)
{
    (void)state;
    struct visit_set set = {0};
    assert_false(visit_set_has(&set, 0));
    for (uint64_t visit = 0; visit < 1000; visit++)
        assert_true(mix_bits(visit) % 3 == 0 || visit_set_add(&set, visit));
    for (uint64_t visit = 0; visit < 1010; visit++)
        assert_int_equal(visit_set_has(&set, visit), visit < 1000 && mix_bits(visit) % 3);
    visit_set_free(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_first_order_stays_within_the_budget),
        cmocka_unit_test(an_order_that_breaks_late_still_finds_every_parent),
        cmocka_unit_test(other_orders_need_no_file),
        cmocka_unit_test(implied_parents_need_only_a_node_for_each_depth),
        cmocka_unit_test(a_path_by_depth_stops_where_an_ancestor_was_replaced),
        cmocka_unit_test(a_lean_store_finds_visits_across_gaps_and_from_its_file),
        cmocka_unit_test(a_set_holds_what_was_added),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
