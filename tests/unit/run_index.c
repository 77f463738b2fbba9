/* The run index on seeded random runs of every shape, against a tree that is kept whole and walked
 * naively. Its parents and values are those that a plain reading of the run gives. */
#include "figure/run_index.h"

#include "base/memory.h"
#include "tree/run_fold.h"

#undef fail
#include "level_trees.h"

#include <inttypes.h>
#include <math.h>

/* ---- Writing runs ---- */

enum order { BUSHY, DEEP, WIDE, BEST_FIRST, JUMPING, LATE_STRAY, ORDERS };
enum filter { WHOLE, A_STRETCH, BELOW_A_DEPTH, INNER_NODES, AT_RANDOM, FILTERS };

struct shape {
    enum order order;
    enum filter filter;
    size_t visits;
    uint64_t first_visit;
    bool states_parents, has_extras, has_iterations, flushes;
};

static uint32_t next_depth(struct random *random, const struct shape *shape, uint32_t depth)
{
    uint64_t chance = random_below(random, 1000);
    if (shape->order == WIDE)
        return depth == 0 ? 1 : chance < 3 || (depth == 2 && chance > 8) ? 2 : 1;
    if (shape->order == JUMPING && chance < 20)
        return (uint32_t)random_below(random, 12);
    if (shape->order == DEEP)
        return chance < 700   ? depth + 1
               : chance < 999 ? depth
                              : (uint32_t)random_below(random, depth + 1);
    if (depth < 3 || (depth < 14 && chance < 450))
        return depth + 1;
    while (depth > 1 && random_below(random, 100) < 45)
        depth--;
    return depth;
}

static bool is_dropped(struct random *random, const struct shape *shape, const uint32_t *depths,
                       size_t i)
{
    switch (shape->filter) {
    case A_STRETCH:
        return i < shape->visits / 3 || i > shape->visits * 9 / 10;
    case BELOW_A_DEPTH:
        return depths[i] < 4;
    case INNER_NODES:
        return i + 1 == shape->visits || depths[i + 1] <= depths[i];
    case AT_RANDOM:
        return random_below(random, 10) == 0;
    default:
        return false;
    }
}

static void grow_tree(struct random *random, const struct shape *shape, uint32_t *depths,
                      uint64_t *parents)
{
    uint64_t *latest = malloc((shape->visits + 16) * sizeof *latest);
    memset(latest, 0xff, (shape->visits + 16) * sizeof *latest);
    for (size_t i = 0; i < shape->visits; i++) {
        bool restarts = !i || (shape->has_iterations && random_below(random, shape->visits) < 40);
        bool strays = shape->order == BEST_FIRST ||
                      (shape->order == LATE_STRAY && i == shape->visits * 7 / 8);
        if (!restarts && strays) {
            parents[i] = i - 1 - random_below(random, random_below(random, i) + 1);
            /* A stray at a depth that fits is told apart only by its parent. */
            while (shape->order == LATE_STRAY && parents[i] && depths[parents[i]] > depths[i - 1])
                parents[i]--;
            depths[i] = depths[parents[i]] + 1;
        } else {
            depths[i] = restarts ? 0 : next_depth(random, shape, depths[i - 1]);
            parents[i] = latest[depths[i]];
        }
        latest[depths[i] + 1] = i;
    }
    free(latest);
}

static struct tape *write_run(uint64_t seed, const struct shape *shape)
{
    static const char *const words[] = {"alpha", NULL, "</script>", "\xc3\xa9"};
    struct random random = random_from(seed, 1);
    uint32_t *depths = calloc(shape->visits + 1, sizeof *depths);
    uint64_t *parents = calloc(shape->visits + 1, sizeof *parents);
    grow_tree(&random, shape, depths, parents);

    struct tape *tape = tape_new();
    tsb_writer *writer = tape_record(tape, TSB_TRACES);
    const uint64_t first = shape->first_visit;
    tsb_run run = {.columns = TSB_H | (shape->states_parents ? TSB_PARENT : 0U) |
                              (first || shape->filter ? TSB_VISIT : 0U),
                   .filtered = shape->filter != WHOLE};
    if (shape->has_extras) {
        static const char *const names[] = {"key", "word"};
        static const tsb_type types[] = {TSB_INTEGER, TSB_TEXT};
        run.extras = (tsb_names){names, LENGTH(names)};
        run.extra_types = types;
    }
    tsb_begin_run(writer, &run);
    for (size_t i = 0; i < shape->visits; i++) {
        if (!depths[i])
            tsb_begin_iteration(writer, &(tsb_iteration){.first_visit = first + i});
        if (shape->flushes && random_below(&random, 300) == 0)
            tsb_flush(writer);
        if (is_dropped(&random, shape, depths, i))
            continue;
        const uint64_t bits = random_bits(&random);
        const char *word = words[bits % LENGTH(words)];
        const tsb_value values[] = {{bits % 7 == 0, .integer = (int64_t)bits},
                                    {!word, .text = word}};
        tsb_event event = {depths[i],
                           (tsb_outcome)(bits % 5),
                           .h = (double)(bits % 50),
                           .parent = parents[i] == TSB_NO_VISIT ? TSB_NO_VISIT : first + parents[i],
                           .visit = first + i,
                           .values = values};
        if (shape->has_extras && bits % 11 == 0) {
            tsb_event queued = event;
            queued.outcome = TSB_QUEUED;
            tsb_write_event(writer, &queued);
            event.h = NAN;
        }
        /* The first visit's value comes last of all. */
        if (!i && shape->has_extras)
            tsb_open_visit(writer, &event, TSB_H);
        else
            tsb_write_event(writer, &event);
    }
    if (shape->has_extras && shape->visits && shape->filter == WHOLE)
        tsb_close_visit(writer, &(tsb_event){.h = 1234.5});
    tsb_end_run(writer, &(tsb_result){0});
    tape_finish(tape);
    free(depths);
    free(parents);
    return tape;
}

/* ---- The whole tree ---- */

/* Node 0 stands above the roots. */
struct model_node {
    uint64_t visit, iteration, size, position;
    size_t parent, first_child, next_sibling;
    uint32_t depth, row;
    tsb_outcome outcome;
    bool is_counted;
    tsb_value values[3];
};

static const char *const columns[] = {"h + depth", "key", "word"};

struct model {
    struct model_node *nodes;
    size_t count, capacity, column_count;
    size_t *preorder;
};

static size_t node_numbered(const struct model *model, uint64_t visit)
{
    size_t low = 1, high = model->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (model->nodes[middle].visit < visit)
            low = middle + 1;
        else
            high = middle;
    }
    return low < model->count && model->nodes[low].visit == visit ? low : 0;
}

static void read_model(struct tape *tape, struct model *model)
{
    *model = (struct model){.count = 1};
    assert_true(RESERVE(model->nodes, model->capacity, 1));
    tsb_reader_select(tape_play(tape), TSB_ALL_COLUMNS);
    model->column_count = 1 + tape_find(tape, TSB_ITEM_RUN).run->extras.count;
    for (tsb_item item; (item = tape_next(tape)).type != TSB_ITEM_RESULT;) {
        const tsb_batch *batch = item.batch;
        for (size_t row = 0; batch && row < batch->count; row++) {
            struct model_node node = {batch->visit[row], item.iteration->index,
                                      .parent = node_numbered(model, batch->parent[row]),
                                      .depth = batch->depth[row], .outcome = batch->outcome[row]};
            node.row = node.parent ? model->nodes[node.parent].row + 1 : 0;
            node.values[0] = (tsb_value){isnan(batch->h[row]), .real = batch->h[row] + node.depth};
            for (size_t i = 1; i < model->column_count; i++)
                node.values[i] = tsb_vector_value(&batch->values[i - 1], row);
            if (model->column_count > 2 && !node.values[2].missing)
                node.values[2].text = strdup(node.values[2].text);
            assert_true(RESERVE(model->nodes, model->capacity, model->count + 1));
            model->nodes[model->count++] = node;
        }
    }
    struct model_node *nodes = model->nodes;
    for (size_t i = model->count; --i;) {
        nodes[i].next_sibling = nodes[nodes[i].parent].first_child;
        nodes[nodes[i].parent].first_child = i;
    }
    model->preorder = calloc(model->count, sizeof *model->preorder);
    for (size_t i = 1, node = 0; i < model->count; model->preorder[i++] = node) {
        size_t child = nodes[node].first_child;
        while (!child && !nodes[node].next_sibling)
            node = nodes[node].parent;
        node = child ? child : nodes[node].next_sibling;
    }
}

static void free_model(struct model *model)
{
    for (size_t i = 0; i < model->count; i++)
        free((char *)model->nodes[i].values[2].text);
    free(model->nodes);
    free(model->preorder);
}

static void count_range(struct model *model, struct visit_interval range)
{
    struct model_node *nodes = model->nodes;
    uint64_t position = 0;
    nodes[0].size = 0;
    for (size_t i = 1; i < model->count; i++) {
        struct model_node *node = &nodes[model->preorder[i]];
        node->size = node->is_counted = range.first <= node->visit && node->visit < range.end;
        node->position = position;
        position += node->size;
    }
    for (size_t i = model->count; --i;)
        nodes[nodes[i].parent].size += nodes[i].size;
}

/* ---- Comparing ---- */

static void check_cell(const struct icicle_cell *cell, const struct model_node *node)
{
    if (cell->visit != node->visit || cell->position != node->position ||
        cell->size != node->size || cell->row != node->row || cell->depth != node->depth ||
        cell->outcome != node->outcome || cell->is_counted != node->is_counted)
        fail_msg("visit %" PRIu64 " of size %" PRIu64 " is given as visit %" PRIu64
                 " of size %" PRIu64,
                 node->visit, node->size, cell->visit, cell->size);
}

static void check_value(tsb_type type, tsb_value got, tsb_value expected)
{
    assert_int_equal(got.missing, expected.missing);
    if (!got.missing && type == TSB_TEXT)
        assert_string_equal(got.text, expected.text);
    else if (!got.missing)
        assert_int_equal(got.integer, expected.integer);
}

static bool is_large(const struct model_node *node, const struct icicle_request *request)
{
    return node->size >= request->least && node->position < request->end &&
           node->position + node->size > request->first;
}

static uint32_t check_rows(const struct model *model, const struct icicle_request *request,
                           const struct icicle *icicle)
{
    size_t *in_row = calloc(model->count, sizeof *in_row), listed = 0;
    const uint64_t end = request->end < icicle->width ? request->end : icicle->width;
    uint32_t rows = 0, first_row = 0, end_row = 0;
    for (const struct model_node *node = model->nodes + 1; node < model->nodes + model->count;
         node++) {
        if (!is_large(node, request))
            continue;
        rows += !in_row[node->row]++;
        if (request->most_spanning && node->row >= first_row + request->most_spanning &&
            node->position <= request->first && node->position + node->size >= end)
            first_row = node->row + 1 - (uint32_t)request->most_spanning;
    }
    for (; end_row < rows; end_row++) {
        listed += end_row < first_row ? 0 : in_row[end_row];
        if (request->most_nodes && listed > request->most_nodes)
            break;
    }
    free(in_row);
    assert_int_equal(icicle->first_row, first_row);
    assert_int_equal(icicle->rows, rows);
    assert_int_equal(icicle->end_row, end_row);
    return end_row;
}

static void check_icicle(struct run_index *index, const struct model *model,
                         const struct icicle_request *request, size_t column)
{
    static const tsb_type types[] = {TSB_REAL, TSB_INTEGER, TSB_TEXT};
    struct icicle icicle;
    if (!run_index_icicle(index, request, &icicle))
        fail_msg("%s", failure_text());
    const struct model_node *nodes = model->nodes;
    assert_int_equal(icicle.width, nodes[0].size);
    const uint32_t end_row = check_rows(model, request, &icicle);
    const struct icicle_cell *cell = icicle.cells, *end = cell + icicle.count;
    uint64_t lumped = 0; /* of the cell, so far */
    for (size_t i = 1; i < model->count; i++) {
        const struct model_node *node = &nodes[model->preorder[i]];
        uint64_t first = node->position > request->first ? node->position : request->first;
        uint64_t last =
            node->position + node->size < request->end ? node->position + node->size : request->end;
        if (first >= last || node->row < icicle.first_row || node->row > end_row ||
            (node->parent && !is_large(&nodes[node->parent], request)))
            continue;
        assert_true(cell < end);
        if (is_large(node, request) && node->row < end_row) {
            check_cell(cell, node);
            if (request->column) {
                assert_int_equal(icicle.type, types[column]);
                check_value(icicle.type, cell->value, node->values[column]);
            }
            cell++;
            continue;
        }
        assert_true(cell->visit == TSB_NO_VISIT && cell->row == node->row &&
                    cell->position + lumped == first);
        if ((lumped += last - first) == cell->size)
            cell++, lumped = 0;
    }
    assert_true(cell == end);
}

static void check_family(struct run_index *index, const struct model *model,
                         const struct node_request *request)
{
    struct node_family family;
    assert_true(run_index_node(index, request, &family));
    const struct model_node *nodes = model->nodes;
    const size_t node = node_numbered(model, request->visit);
    assert_int_equal(family.path_count, node ? nodes[node].row + 1 : 0);
    for (size_t above = node; above; above = nodes[above].parent)
        check_cell(&family.path[nodes[above].row], &nodes[above]);
    size_t child = node || request->visit == TSB_NO_VISIT ? nodes[node].first_child : 0, count = 0;
    for (; child && count < request->most_children; child = nodes[child].next_sibling) {
        assert_true(count < family.child_count);
        check_cell(&family.children[count++], &nodes[child]);
    }
    assert_int_equal(family.child_count, count);
    assert_int_equal(family.has_more_children, child != 0);
}

static void check_timeline(struct run_index *index, const struct model *model,
                           const struct bucket_request *request)
{
    struct buckets got;
    assert_true(run_index_timeline(index, request, &got));
    assert_in_range(got.count, 0, request->buckets);
    struct span *spans = calloc(got.count + 1, sizeof *spans);
    for (const struct model_node *node = model->nodes + 1; node < model->nodes + model->count;
         node++) {
        const double value = request->column ? node->values[0].real : node->depth;
        if (node->visit < got.first || (node->visit - got.first) / got.step >= got.count) {
            assert_false(request->range.first <= node->visit && node->visit < request->range.end);
        } else if (!isnan(value)) {
            struct span *span = &spans[(node->visit - got.first) / got.step];
            span->least = span->count ? fmin(span->least, value) : value;
            span->greatest = span->count++ ? fmax(span->greatest, value) : value;
            span->sum += value;
        }
    }
    for (size_t i = 0; i < got.count; i++) {
        const struct span a = spans[i], b = got.spans[i];
        assert_int_equal(a.count, b.count);
        assert_true(!a.count || (a.sum == b.sum && a.least == b.least && a.greatest == b.greatest));
    }
    assert_true(got.step == 1 || 2 * got.count >= request->buckets);
    free(spans);
}

struct wanted_events {
    const struct model *model;
    uint64_t visits[20];
    size_t taken;
};

static bool check_event(void *context, size_t which, const tsb_item *item, size_t row)
{
    struct wanted_events *wanted = context;
    const struct model *model = wanted->model;
    const struct model_node *node = &model->nodes[node_numbered(model, wanted->visits[which])];
    assert_int_equal(item->batch->visit[row], wanted->visits[which]);
    assert_int_equal(item->batch->depth[row], node->depth);
    assert_int_equal(item->iteration->index, node->iteration);
    if (model->column_count > 2)
        check_value(TSB_TEXT, tsb_vector_value(&item->batch->values[1], row), node->values[2]);
    wanted->taken++;
    return true;
}

static void check_events(struct run_index *index, const struct model *model, struct random *random)
{
    const struct visit_interval numbers = run_index_extent(index)->numbers;
    struct wanted_events wanted = {.model = model};
    size_t present = 0;
    uint64_t visit = numbers.first - (numbers.first > 0);
    for (size_t i = 0; i < LENGTH(wanted.visits); i++) {
        present += node_numbered(model, wanted.visits[i] = visit) != 0;
        visit += random_below(random, i % 3 ? 3 : (numbers.end - numbers.first) / 3 + 2);
    }
    assert_true(run_index_read(index, wanted.visits, LENGTH(wanted.visits), TSB_ALL_COLUMNS,
                               check_event, &wanted));
    assert_int_equal(wanted.taken, present);
}

static void check_extent(const struct run_extent *extent, const struct model *model)
{
    uint32_t most_depth = 0;
    size_t iterations = 0;
    bool is_in_order = true;
    for (size_t i = 1; i < model->count; i++) {
        const struct model_node *node = &model->nodes[i];
        most_depth = node->depth > most_depth ? node->depth : most_depth;
        is_in_order &= model->preorder[i] == i;
        if (i > 1 && node->iteration == node[-1].iteration)
            continue;
        assert_true(iterations < extent->iteration_count);
        assert_int_equal(extent->iterations[iterations].index, node->iteration);
        assert_int_equal(extent->iterations[iterations++].first_visit, node->visit);
    }
    assert_int_equal(extent->iteration_count, iterations);
    assert_int_equal(extent->visits, model->count - 1);
    assert_int_equal(extent->most_depth, most_depth);
    assert_true(is_in_order || !extent->is_depth_first);
    if (extent->visits) {
        assert_int_equal(extent->numbers.first, model->nodes[1].visit);
        assert_int_equal(extent->numbers.end, model->nodes[model->count - 1].visit + 1);
    }
}

/* What ts-subtrees would list. */
static void check_subtrees(const struct run_access *access, struct model *model, double share)
{
    struct subtrees tree = {0};
    const struct run_source source = {access->reader, access->run, model->count - 1, .file = ""};
    assert_true(
        subtrees_begin(&tree, access->run->columns, (struct subtree_limits){share, ANY_DEPTH}, 0) &&
        subtrees_of_run(&tree, &source) && subtrees_finish(&tree));
    count_range(model, EVERY_VISIT);
    size_t listed = 1;
    for (const struct model_node *node = model->nodes + 1; node < model->nodes + model->count;
         node++) {
        if ((double)node->size / (double)source.visits < share)
            continue;
        assert_true(listed < tree.count);
        assert_int_equal(tree.nodes[listed].visit, node->visit);
        assert_int_equal(tree.nodes[listed++].visits, node->size);
    }
    assert_int_equal(tree.count, listed);
    subtrees_free(&tree);
}

/* As likely to be small as large. */
static uint64_t any_scale_below(struct random *random, uint64_t bound)
{
    return (uint64_t)pow((double)bound + 1, random_real(random)) - 1;
}

static void ask_at_random(struct run_index *index, struct model *model, struct random *random)
{
    const struct visit_interval numbers = run_index_extent(index)->numbers;
    const uint64_t span = numbers.end - numbers.first + 2;
    struct visit_interval range = EVERY_VISIT;
    if (random_below(random, 2)) {
        range.first = numbers.first - (numbers.first > 0) + random_below(random, span);
        range.end = range.first + any_scale_below(random, 2 * span);
    }
    count_range(model, range);
    for (int i = 0; i < 4; i++) {
        const uint64_t width = model->nodes[0].size + 1,
                       first = i ? random_below(random, width) : 0;
        const uint64_t window = i ? 1 + any_scale_below(random, width) : width;
        const size_t column = random_below(random, model->column_count + 1);
        struct icicle_request request = {
            first, first + window, 1 + any_scale_below(random, window), range,
            .column = column < model->column_count ? columns[column] : NULL};
        if (random_below(random, 3) == 0) {
            request.most_spanning = any_scale_below(random, 20);
            request.most_nodes = any_scale_below(random, 500);
        }
        check_icicle(index, model, &request, column);
        uint64_t visit = numbers.first + (i % 2 ? random_below : any_scale_below)(random, span);
        check_family(
            index, model,
            &(struct node_request){i ? visit : TSB_NO_VISIT, range, any_scale_below(random, 5000)});
    }
    check_timeline(index, model,
                   &(struct bucket_request){range, 2 + any_scale_below(random, 5000),
                                            random_below(random, 2) ? columns[0] : NULL});
    check_events(index, model, random);
}

static struct run_access access_to(struct tape *tape, uint64_t threads)
{
    tsb_reader *reader = tape_play(tape);
    return (struct run_access){reader, tape_find(tape, TSB_ITEM_RUN).run, "tape",
                               .threads = threads};
}

/* Returns whether the run was taken as depth-first, and frees the tape. */
static bool check_run(struct tape *tape, uint64_t seed)
{
    struct random random = random_from(seed, 2);
    struct model model;
    read_model(tape, &model);
    const struct run_access access = access_to(tape, 1 + random_below(&random, 3));
    struct run_index *index =
        run_index_within(&access, 2 + any_scale_below(&random, 2 * model.count));
    if (!index)
        fail_msg("%s", failure_text());
    const bool is_depth_first = run_index_extent(index)->is_depth_first;
    check_extent(run_index_extent(index), &model);
    check_subtrees(&access, &model, 1 / (double)(2 + any_scale_below(&random, 1000)));
    for (int i = 0; i < 4; i++)
        ask_at_random(index, &model, &random);
    run_index_free(index);
    free_model(&model);
    tape_free(tape);
    return is_depth_first;
}

/* ---- The tests ---- */

static void every_shape_is_laid_out_as_a_naive_walk_finds_it(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 8 * ORDERS * FILTERS; seed++) {
        struct random random = random_from(seed, 0);
        struct shape shape = {(enum order)(seed % ORDERS), (enum filter)(seed / ORDERS % FILTERS),
                              .visits = seed % 23 ? any_scale_below(&random, 30000) : 150000};
        shape.first_visit = random_below(&random, 3) ? 0 : random_below(&random, TSB_MAX_COUNT / 2);
        shape.states_parents = shape.order == BEST_FIRST || shape.order == LATE_STRAY ||
                               random_below(&random, shape.filter ? 4 : 2);
        shape.has_extras = random_below(&random, 2);
        shape.has_iterations = random_below(&random, 2);
        shape.flushes = random_below(&random, 3) == 0;
        bool is_depth_first = check_run(write_run(seed, &shape), seed);
        /* These must not cost memory for each visit. */
        if (shape.order <= WIDE && shape.filter != AT_RANDOM && !is_depth_first)
            fail_msg("seed %" PRIu64 " is not taken as depth-first", seed);
    }
}

static void so_is_a_tree_that_was_written_by_levels(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 24; seed++) {
        struct tree *tree = tree_of(seed);
        assert_true(check_run(write_tree(tree, seed % 2 ? 300 : 20000), seed));
        free(tree);
    }
}

static void assert_failure(bool done, const char *cause)
{
    assert_false(done);
    if (!strstr(failure_text(), cause))
        fail_msg("\"%s\" lacks \"%s\"", failure_text(), cause);
    clear_failure();
}

static bool stop_if_told(void *context, uint64_t done, uint64_t total)
{
    assert_true(done <= total);
    if (*(bool *)context)
        record_failure("cancelled");
    return !*(bool *)context;
}

static void a_refused_request_leaves_the_index_usable(void **state)
{
    (void)state;
    struct tape *tape = write_run(1, &(struct shape){.visits = 200000, .has_extras = true});
    struct model model;
    read_model(tape, &model);
    bool stops = false;
    struct run_access access = access_to(tape, 2);
    access.goes_on = stop_if_told;
    access.context = &stops;
    struct run_index *index = run_index_within(&access, 100);
    struct icicle icicle;
    struct buckets buckets;
    struct icicle_request request = {0, UINT64_MAX, 50, EVERY_VISIT, .column = "height"};
    assert_failure(run_index_icicle(index, &request, &icicle), "height");
    request.column = "h - parent.h";
    assert_failure(run_index_icicle(index, &request, &icicle), "parent's");
    request.column = "key * key";
    assert_failure(run_index_icicle(index, &request, &icicle), "64-bit");
    assert_failure(
        run_index_timeline(index, &(struct bucket_request){EVERY_VISIT, 9, "word"}, &buckets),
        "needs numbers");
    assert_failure(
        run_index_timeline(index, &(struct bucket_request){EVERY_VISIT, SIZE_MAX, NULL}, &buckets),
        "buckets");
    stops = true;
    request.column = columns[0];
    assert_failure(run_index_icicle(index, &request, &icicle), "cancelled");
    stops = false;
    count_range(&model, EVERY_VISIT);
    check_icicle(index, &model, &request, 0);
    check_timeline(index, &model, &(struct bucket_request){EVERY_VISIT, 9, columns[0]});
    run_index_free(index);
    free_model(&model);
    tape_free(tape);
}

/* Whether it is there from the start, or comes while the index is in use. */
static void damage_is_a_failure(void **state)
{
    (void)state;
    struct tape *tape = write_run(2, &(struct shape){.visits = 400000, .has_extras = true});
    struct run_access access = access_to(tape, 2);
    struct run_index *index = run_index_within(&access, 100);
    struct icicle icicle;
    tape->bytes[tape->size / 2] ^= 1;
    assert_failure(
        run_index_icicle(index, &(struct icicle_request){0, UINT64_MAX, 1, .range = EVERY_VISIT},
                         &icicle),
        "corrupt");
    run_index_free(index);
    access = access_to(tape, 2);
    assert_failure(run_index_new(&access), "corrupt");
    tape_free(tape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_is_laid_out_as_a_naive_walk_finds_it),
        cmocka_unit_test(so_is_a_tree_that_was_written_by_levels),
        cmocka_unit_test(a_refused_request_leaves_the_index_usable),
        cmocka_unit_test(damage_is_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
