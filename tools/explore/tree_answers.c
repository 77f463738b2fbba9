/* The answers about the tree: a window of it, and one node with its family. */
#include "explore/answers.h"

#include "base/memory.h"
#include "explore/node_table.h"
#include "explore/successor_table.h"

#include <stdlib.h>

enum { MOST_CELLS = 60000, MOST_NODES = 5000, MOST_CHILDREN = 5000 };
/* Roots lie far apart, so each costs more to read, and they are asked for with every range. */
enum { MOST_ROOTS = 500 };

static struct visit_interval range_of(const struct question *question)
{
    return (struct visit_interval){question->first, question->last + 1};
}

static bool find_window(struct answer *answer, struct icicle_request request, struct icicle *icicle)
{
    const struct question *question = answer->question;
    request.first = question->from;
    request.end = question->to;
    request.least = question->least;
    request.most_spanning = (size_t)question->spanning;
    request.range = range_of(question);
    if (!answer_take_run(answer) || !run_index_icicle(answer->run->index, &request, icicle))
        return false;
    json_count(answer->json, "width", icicle->width);
    json_count(answer->json, "rows", icicle->rows);
    json_count(answer->json, "end_row", icicle->end_row);
    return true;
}

bool answer_tree(struct answer *answer)
{
    const struct icicle_request request = {.column = answer->question->column,
                                           .most_nodes = MOST_CELLS};
    struct icicle icicle;
    if (!find_window(answer, request, &icicle))
        return false;
    struct json *json = answer->json;
    json_type(json, "type", icicle.type);
    json_object(json, "cells");
    write_cells(json, icicle.cells, icicle.count);
    JSON_ARRAY(json, "value", icicle.count,
               json_value(json, NULL, icicle.type, icicle.cells[i].value));
    json_end_object(json);
    return true;
}

/* Those in the rows that were left out, which parents and replayed states depend on. */
static bool add_ancestors(struct answer *answer, const struct icicle *icicle,
                          struct cell_list *list)
{
    if (!icicle->first_row)
        return true;
    const struct node_request request = {icicle->cells[0].visit, range_of(answer->question), 1};
    struct node_family family;
    return run_index_node(answer->run->index, &request, &family) &&
           add_cells(list, family.path, icicle->first_row);
}

bool answer_nodes(struct answer *answer)
{
    struct icicle icicle;
    struct cell_list list = {0};
    struct node_table table = {0};
    bool done = find_window(answer, (struct icicle_request){.most_nodes = MOST_NODES}, &icicle) &&
                add_ancestors(answer, &icicle, &list) &&
                add_cells(&list, icicle.cells, icicle.count) &&
                node_table_read(&table, answer->run, &list, icicle.first_row);
    if (done)
        write_nodes(answer->json, "cells", &table, 0, table.kept.count);
    node_table_free(&table);
    free(list.cells);
    return done;
}

/* ---- One node ---- */

/* The visit that the question means, which may be the nearest to a number that none has. */
static bool choose_visit(struct answer *answer, uint64_t *visit)
{
    const struct question *question = answer->question;
    *visit = question->visit;
    return question->direction == EXACTLY || *visit == TSB_NO_VISIT ||
           find_nearest_visit(answer, answer->run->cursor, visit);
}

/* Adds a node's successors among the events that come just before visit `next`. Parents may be
 * costly to find, so it looks first whether there are any such events. */
static bool read_successors_before(struct open_run *run, const struct icicle_cell *node,
                                   uint64_t next, struct value_table *table)
{
    struct run_cursor *cursor = run->cursor;
    const unsigned selections[] = {TSB_ALL_EVENTS | TSB_OUTCOME,
                                   SUCCESSOR_SELECTION | PLACE_SELECTION};
    const tsb_batch *batch;
    uint64_t iteration;
    tsb_reader_select_extras(cursor->reader, UINT64_MAX);
    for (size_t i = 0; i < COUNT_OF(selections); i++) {
        tsb_reader_select(cursor->reader, TSB_SEEK | selections[i]);
        if (!cursor_check(cursor, tsb_seek(cursor->reader, next)) ||
            !cursor_check(cursor, tsb_read_events(cursor->reader, &batch, &iteration)))
            return false;
        if (!batch || tsb_is_visit(batch->outcome[0]))
            return true;
    }
    while (batch && table->row_count < MOST_CHILDREN) {
        tsb_batch events = *batch;
        for (events.count = 0; events.count < batch->count; events.count++)
            if (tsb_is_visit(batch->outcome[events.count]))
                break;
        if (!run_states_fill(&run->states, &events, iteration))
            return false;
        for (size_t i = 0; i < events.count; i++)
            if (events.parent[i] == node->visit && events.depth[i] <= node->depth + 1 &&
                !add_successor(table, &run->states, &events, i))
                return false;
        if (events.count < batch->count)
            break;
        if (!cursor_check(cursor, tsb_read_events(cursor->reader, &batch, &iteration)))
            return false;
    }
    return true;
}

/* What a node generates follows it at once. What a depth-first search prunes below it follows its
 * whole subtree. */
static bool read_successors(struct open_run *run, struct icicle_cell node,
                            struct visit_interval range, struct value_table *table)
{
    const struct run_extent *extent = run_index_extent(run->index);
    const struct visit_interval all = extent->numbers;
    if (!read_successors_before(run, &node, node.visit + 1, table))
        return false;
    if (!extent->is_depth_first || all.end - all.first != extent->visits)
        return true;
    if (range.first > all.first || range.end < all.end) {
        struct node_family whole;
        if (!run_index_node(run->index, &(struct node_request){node.visit, all, 1}, &whole))
            return false;
        node = whole.path[whole.path_count - 1];
    }
    return node.size == 1 || read_successors_before(run, &node, node.visit + node.size, table);
}

/* For a state that is a whole tour, its cities in order. */
static bool write_tour(struct json *json, struct place *place, const char *state)
{
    const tsb_solution tour = {.path = &(tsb_waypoint){.state = state}, .count = 1};
    struct node_list cities = {0};
    bool done = place->kind != PLACE_TOUR || !state || !is_whole_tour(state) ||
                place_route(place, &tour, &cities);
    JSON_ARRAY(json, "tour", cities.count, write_place(json, NULL, place, cities.nodes[i]));
    free(cities.nodes);
    return done;
}

static bool write_family(struct answer *answer, const struct node_family *family)
{
    const size_t depth = family->path_count, shown = depth < MOST_NODES ? depth : MOST_NODES;
    struct json *json = answer->json;
    struct open_run *run = answer->run;
    struct cell_list list = {0};
    struct node_table table = {0};
    struct value_table successors = {0};
    bool done = add_cells(&list, family->path, depth) &&
                add_cells(&list, family->children, family->child_count) &&
                node_table_read(&table, run, &list, depth - shown) &&
                (!depth || read_successors(run, family->path[depth - 1], range_of(answer->question),
                                           &successors)) &&
                write_tour(json, &run->states.place, depth ? node_state(&table, shown - 1) : NULL);
    if (done) {
        write_nodes(json, "path", &table, 0, shown);
        json_count(json, "path_omitted", depth - shown);
        write_nodes(json, "children", &table, shown, table.kept.count);
        json_bool(json, "more_children", family->has_more_children);
        json_object(json, "generated");
        write_successors(json, &successors);
        json_end_object(json);
    }
    free(list.cells);
    node_table_free(&table);
    value_table_free(&successors);
    return done;
}

bool answer_node(struct answer *answer)
{
    const bool is_of_roots = answer->question->visit == TSB_NO_VISIT;
    struct node_request request = {.range = range_of(answer->question),
                                   .most_children = is_of_roots ? MOST_ROOTS : MOST_CHILDREN};
    struct node_family family = {0};
    if (!answer_take_run(answer) || !choose_visit(answer, &request.visit))
        return false;
    bool is_past_the_end = request.visit == TSB_NO_VISIT && !is_of_roots;
    return (is_past_the_end || run_index_node(answer->run->index, &request, &family)) &&
           write_family(answer, &family);
}
