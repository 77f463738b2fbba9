#include "figure/run_column.h"

#include "tree/visits.h"

#include <stdlib.h>

bool span_grid_cover(struct span_grid *grid, uint64_t origin, struct visit_interval range,
                     size_t most)
{
    const uint64_t first = range.first - origin, last = range.end - 1 - origin;
    unsigned shift = 0;
    while ((last >> shift) - (first >> shift) >= most)
        shift++;
    const size_t count = (size_t)((last >> shift) - (first >> shift)) + 1;
    free(grid->spans);
    *grid = (struct span_grid){origin + (first >> shift << shift), shift,
                               allocate(count, sizeof *grid->spans), count};
    return grid->spans != NULL;
}

static void span_grid_free(struct span_grid *grid)
{
    free(grid->spans);
    *grid = (struct span_grid){0};
}

/* ---- The expression ---- */

static bool bind_expression(struct bound_expression *bound, const char *text, const tsb_run *run)
{
    return expression_parse(&bound->expression, text) &&
           event_expressions_add(&bound->columns, &bound->expression) &&
           event_expressions_bind(&bound->columns, run);
}

static void unbind_expression(struct bound_expression *bound)
{
    event_expressions_free(&bound->columns);
    expression_free(&bound->expression);
}

static const tsb_run *run_of(const struct run_column *column)
{
    return column->layout->blocks->access.run;
}

bool run_column_begin(struct run_column *column, struct tree_layout *layout, const char *text)
{
    *column = (struct run_column){.layout = layout, .type = TSB_INTEGER};
    if (!text)
        return true;
    if (!(column->text = copy_text(text)) || !bind_expression(&column->bound, text, run_of(column)))
        return false;
    column->type = column->bound.expression.type;
    return !(column->bound.columns.uses_parents || column->bound.columns.select & TSB_PARENT) ||
           fail("%s: only a node's own values can be shown, and not its parent's", text);
}

void run_column_forget_values(struct run_column *column)
{
    free(column->values);
    free(column->missing);
    column->values = NULL;
    column->missing = NULL;
    dictionary_free(&column->texts);
}

void run_column_free(struct run_column *column)
{
    run_column_forget_values(column);
    span_grid_free(&column->timeline);
    unbind_expression(&column->bound);
    free(column->text);
    *column = (struct run_column){0};
}

/* ---- Reading ---- */

struct column_reading {
    struct run_column *column;
    struct span_grid *grid; /* or NULL */
    bool keeps_values;
};

/* Neighbouring blocks may share a span, and all share the dictionary, so those wait for the merge.
 */
struct block_column {
    struct bound_expression bound;
    struct numbered_span {
        size_t number;
        struct span span;
    } * spans;
    size_t span_count, span_capacity;
    struct dictionary texts;
    size_t first_slot, end_slot; /* whose values are numbers in `texts` */
};

static void free_block_column(void *part)
{
    struct block_column *block = part;
    unbind_expression(&block->bound);
    free(block->spans);
    dictionary_free(&block->texts);
}

static bool add_spans(struct block_column *block, const struct span_grid *grid,
                      const tsb_batch *batch, const double *values)
{
    const uint64_t *visits = batch->visit;
    const size_t count = batch->count;
    if (!RESERVE_UNCLEARED(block->spans, block->span_capacity, block->span_count + count))
        return false;
    const bool has_gaps = visits[count - 1] - visits[0] >= count;
    for (size_t row = visits_before(visits, count, sizeof *visits, grid->first), taken; row < count;
         row += taken) {
        const uint64_t number = (visits[row] - grid->first) >> grid->shift;
        if (number >= grid->count)
            break;
        const uint64_t end = grid->first + ((number + 1) << grid->shift);
        taken = end - visits[row] < count - row ? (size_t)(end - visits[row]) : count - row;
        if (has_gaps)
            taken = visits_before(visits + row, taken, sizeof *visits, end);
        block->spans[block->span_count++] =
            (struct numbered_span){(size_t)number, span_of_rows(batch, values, row, taken)};
    }
    return true;
}

/* A value as one word. A text that is the same as the one before is not looked up again. */
static bool pack_values(const tsb_vector *vector, size_t count, struct dictionary *texts,
                        int64_t *words, bool *missing)
{
    size_t number = 0;
    for (size_t i = 0; i < count; i++) {
        const tsb_value value = tsb_vector_value(vector, i);
        missing[i] = value.missing;
        if (vector->type == TSB_TEXT && !value.missing &&
            (!i || value.text != vector->texts[i - 1]) &&
            !dictionary_add(texts, value.text, &number))
            return false;
        words[i] = vector->type == TSB_TEXT ? (int64_t)number : value.integer;
    }
    return true;
}

static bool add_values(const struct column_reading *reading, struct block_column *block,
                       const struct ranked_batch *visits)
{
    struct run_column *column = reading->column;
    uint32_t rows[TSB_BATCH_EVENTS];
    size_t slot;
    const size_t count = layout_slotted_rows(column->layout, visits, rows, &slot);
    const tsb_vector *values = expression_evaluate_rows(&block->bound.expression, rows, count);
    if (block->first_slot == block->end_slot)
        block->first_slot = slot;
    block->end_slot = slot + count;
    return values &&
           pack_values(values, count, &block->texts, column->values + slot, column->missing + slot);
}

static bool add_batch(void *context, void *part, const struct ranked_batch *visits)
{
    const struct column_reading *reading = context;
    const struct run_column *column = reading->column;
    struct block_column *block = part;
    if (!column->text)
        return !reading->grid || add_spans(block, reading->grid, visits->batch, NULL);

    struct bound_expression *bound = &block->bound;
    const tsb_item item = {.run = run_of(column),
                           .iteration = &(tsb_iteration){.index = visits->block->iteration},
                           .batch = visits->batch};
    if ((!bound->expression.text && !bind_expression(bound, column->text, item.run)) ||
        !event_expressions_load(&bound->columns, &item) ||
        (reading->keeps_values && !add_values(reading, block, visits)))
        return false;
    if (!reading->grid)
        return true;
    double room[TSB_BATCH_EVENTS];
    const double *reals = expression_reals(&bound->expression, item.batch->count, room);
    return reals && add_spans(block, reading->grid, item.batch, reals);
}

/* From the block's numbers for its texts to the column's. */
static bool merge_texts(struct run_column *column, const struct block_column *block)
{
    size_t *numbers = allocate(block->texts.count, sizeof *numbers);
    bool done = numbers != NULL;
    for (size_t i = 0; done && i < block->texts.count; i++)
        done = dictionary_add(&column->texts, dictionary_text(&block->texts, i), &numbers[i]);
    for (size_t slot = block->first_slot; done && slot < block->end_slot; slot++)
        column->values[slot] = (int64_t)numbers[column->values[slot]];
    free(numbers);
    return done;
}

static bool merge_block(void *context, void *part)
{
    const struct column_reading *reading = context;
    struct block_column *block = part;
    for (size_t i = 0; i < block->span_count; i++) {
        struct span *span = &reading->grid->spans[block->spans[i].number];
        *span = span_join(*span, block->spans[i].span);
    }
    bool done = !block->texts.count || merge_texts(reading->column, block);
    dictionary_free(&block->texts);
    block->span_count = block->first_slot = block->end_slot = 0;
    return done;
}

static struct block_task task_of(struct column_reading *reading)
{
    return (struct block_task){reading, sizeof(struct block_column), add_batch, merge_block,
                               free_block_column};
}

static bool read_ranks(struct column_reading *reading, struct interval ranks)
{
    const struct run_column *column = reading->column;
    const struct block_task task = task_of(reading);
    return run_blocks_read(
        column->layout->blocks,
        &(struct block_reading){&ranks, 1, column->text ? column->bound.columns.select : TSB_DEPTH,
                                column->bound.columns.extras, &task, 1, false});
}

static bool begin_timeline(struct column_reading *reading, size_t budget)
{
    const struct visit_interval numbers = reading->column->layout->numbers;
    if (numbers.first == numbers.end)
        return true;
    reading->grid = &reading->column->timeline;
    return span_grid_cover(reading->grid, numbers.first, numbers, budget);
}

bool run_column_build_layout(struct run_column *depth, size_t budget)
{
    struct column_reading reading = {.column = depth};
    const struct block_task task = task_of(&reading);
    if (!begin_timeline(&reading, budget) || !layout_build(depth->layout, budget, &task))
        return false;
    if (depth->layout->is_depth_first)
        return true;
    span_grid_free(&depth->timeline);
    return run_column_read(depth, false, budget);
}

/* Decoding is most of the work, so what costs little memory is kept even if it is not yet needed.
 */
bool run_column_read(struct run_column *column, bool needs_values, size_t budget)
{
    if (!needs_values && column->type == TSB_TEXT)
        return fail("%s: a timeline needs numbers, and this is text", column->text);
    if (needs_values ? column->values != NULL : column->timeline.spans != NULL)
        return true;
    const struct tree_layout *layout = column->layout;
    struct column_reading reading = {column,
                                     .keeps_values = column->text && !column->values &&
                                                     (needs_values || layout->is_depth_first)};
    const size_t slots = layout_slots(layout);
    bool done =
        (column->type == TSB_TEXT || column->timeline.spans || begin_timeline(&reading, budget)) &&
        (!reading.keeps_values ||
         ((column->values = allocate_large(slots, sizeof *column->values)) &&
          (column->missing = allocate_large(slots, sizeof *column->missing)))) &&
        read_ranks(&reading, (struct interval){0, layout->blocks->visits});
    if (!done && reading.grid)
        span_grid_free(reading.grid);
    if (!done && reading.keeps_values)
        run_column_forget_values(column);
    return done;
}

/* ---- Answers ---- */

bool run_column_spans(struct run_column *column, struct span_grid *grid)
{
    const struct span_grid *kept = &column->timeline;
    if (grid->shift < kept->shift) {
        const struct visit_interval numbers = {grid->first,
                                               grid->first + (grid->count << grid->shift)};
        return read_ranks(&(struct column_reading){column, grid, false},
                          ranks_around(column->layout->blocks, numbers));
    }
    const size_t first = (size_t)((grid->first - kept->first) >> kept->shift);
    for (size_t i = 0; first + i < kept->count; i++) {
        size_t number = (size_t)((uint64_t)i >> (grid->shift - kept->shift));
        if (number == grid->count)
            break;
        grid->spans[number] = span_join(grid->spans[number], kept->spans[first + i]);
    }
    return true;
}

/* The nodes that have no slot, whose visits rise since the run is depth-first. */
struct unkept_values {
    struct run_column *column;
    uint64_t *visits;
    tsb_value **values;
    struct dictionary *texts;
    uint64_t loaded; /* the first visit of the batch that the expression has */
};

static bool take_value(void *context, size_t which, const tsb_item *item, size_t row)
{
    struct unkept_values *unkept = context;
    struct bound_expression *bound = &unkept->column->bound;
    if (unkept->loaded != item->batch->visit[0] && !event_expressions_load(&bound->columns, item))
        return false;
    unkept->loaded = item->batch->visit[0];
    const tsb_vector *vector =
        expression_evaluate_rows(&bound->expression, &(uint32_t){(uint32_t)row}, 1);
    tsb_value *value = unkept->values[which];
    return vector && pack_values(vector, 1, unkept->texts, &value->integer, &value->missing);
}

static bool recall_value(const struct run_column *column, size_t slot, tsb_value *value,
                         struct dictionary *texts)
{
    *value = (tsb_value){column->missing[slot], .integer = column->values[slot]};
    if (column->type != TSB_TEXT || value->missing)
        return true;
    size_t number;
    if (!dictionary_add(texts, dictionary_text(&column->texts, (size_t)value->integer), &number))
        return false;
    value->integer = (int64_t)number;
    return true;
}

bool run_column_values(struct run_column *column, const struct laid_nodes *nodes, tsb_value *values,
                       struct dictionary *texts)
{
    struct unkept_values unkept = {column, allocate(nodes->count, sizeof *unkept.visits),
                                   allocate(nodes->count, sizeof(tsb_value *)), texts,
                                   TSB_NO_VISIT};
    bool done = unkept.visits && unkept.values;
    size_t count = 0;
    for (size_t i = 0; done && i < nodes->count; i++) {
        if (nodes->items[i].slot != NO_SLOT) {
            done = recall_value(column, nodes->items[i].slot, &values[i], texts);
        } else {
            unkept.visits[count] = nodes->items[i].visit;
            unkept.values[count++] = &values[i];
        }
    }
    const struct event_expressions *columns = &column->bound.columns;
    done = done && run_blocks_pick(column->layout->blocks, unkept.visits, count, columns->select,
                                   columns->extras, take_value, &unkept);
    for (size_t i = 0; done && column->type == TSB_TEXT && i < nodes->count; i++)
        values[i].text =
            values[i].missing ? NULL : dictionary_text(texts, (size_t)values[i].integer);
    free(unkept.visits);
    free(unkept.values);
    return done;
}
