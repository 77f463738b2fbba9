#include "explore/stored_tree.h"

#include "base/memory.h"
#include "explore/node_table.h"

#include <stdlib.h>

/* However deep the tree, a subtree with this share of it is wide enough to be kept. */
enum { FEWEST_STEPS = 64 };

/* Goes from coarse to fine, since a fine picture of a large run takes long. */
static bool find_heaviest(struct run_index *index, size_t most_nodes, uint64_t *least,
                          struct icicle *icicle)
{
    const uint64_t visits = run_index_extent(index)->visits;
    const uint64_t finest = visits / MOST_ICICLE_STEPS + 1;
    struct icicle_request request = {0, visits,
                                     visits <= most_nodes ? 1 : visits / FEWEST_STEPS + 1,
                                     EVERY_VISIT, .most_nodes = most_nodes};
    for (uint64_t coarser = 0;;) {
        *least = request.least;
        if (!run_index_icicle(index, &request, icicle))
            return false;
        if (icicle->end_row < icicle->rows) {
            *least = request.least = coarser ? coarser : request.least;
            return !coarser || run_index_icicle(index, &request, icicle);
        }
        if (request.least == finest || icicle->count * 3 / 2 > most_nodes)
            return true;
        coarser = request.least;
        request.least = icicle->count * 16 < most_nodes ? coarser / 8 : coarser * 2 / 3;
        request.least = request.least > finest ? request.least : finest;
    }
}

static bool add_lump(struct cell_list *list, uint64_t first, uint64_t end, uint32_t row)
{
    const struct icicle_cell lump = {first, end - first, TSB_NO_VISIT, row, .depth = row};
    return add_cells(list, &lump, first < end);
}

static uint64_t end_of(const struct icicle_cell *cell)
{
    return cell->position + cell->size;
}

/* Adds what the lump stands for: a path that starts in it, with new lumps on either side. */
static bool open_lump(struct cell_list *list, const struct icicle_cell *lump,
                      const struct icicle_cell *path, size_t count)
{
    uint64_t at = lump->position;
    for (size_t i = 0; i < count; at = path[i++].position + 1)
        if (!add_lump(list, at, path[i].position, path[i].row) || !add_cells(list, &path[i], 1))
            return false;
    if (!add_lump(list, at, end_of(&path[count - 1]), path[count - 1].row + 1))
        return false;
    for (size_t i = count; i-- > 0;)
        if (!add_lump(list, end_of(&path[i]), end_of(i ? &path[i - 1] : lump), path[i].row))
            return false;
    return true;
}

static bool merge_path(struct cell_list *list, const struct icicle *icicle,
                       const struct icicle_cell *path, size_t count)
{
    for (const struct icicle_cell *cell = icicle->cells; cell < icicle->cells + icicle->count;
         cell++) {
        bool hides_path = cell->visit == TSB_NO_VISIT && cell->row < count &&
                          path[cell->row].position - cell->position < cell->size;
        if (!(hides_path ? open_lump(list, cell, path + cell->row, count - cell->row)
                         : add_cells(list, cell, 1)))
            return false;
    }
    return true;
}

static bool find_solution_path(struct open_run *run, struct node_family *family)
{
    const struct node_request request = {run->solution.visit, EVERY_VISIT, 1};
    return request.visit == TSB_NO_VISIT || run_index_node(run->index, &request, family);
}

bool answer_stored_tree(struct answer *answer)
{
    const size_t most_nodes = answer->question->count;
    struct node_family solution = {0};
    struct icicle icicle;
    struct cell_list list = {0};
    struct node_table table = {0};
    uint64_t least;
    bool done = answer_take_run(answer) && find_solution_path(answer->run, &solution) &&
                find_heaviest(answer->run->index, most_nodes, &least, &icicle) &&
                merge_path(&list, &icicle, solution.path,
                           solution.path_count < most_nodes ? solution.path_count : most_nodes) &&
                node_table_read(&table, answer->run, &list, 0);
    if (done) {
        bool lacks_rows = icicle.end_row < icicle.rows;
        json_count(answer->json, "least", least + (least == 1 && lacks_rows));
        json_count(answer->json, "end_row", lacks_rows ? icicle.end_row : UINT64_MAX);
        write_nodes(answer->json, "nodes", &table, 0, list.count);
    }
    node_table_free(&table);
    free(list.cells);
    return done;
}
