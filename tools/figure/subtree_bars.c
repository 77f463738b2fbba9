#include "figure/subtree_bars.h"

#include "base/memory.h"
#include "figure/label.h"
#include "figure/quantiles.h"

#include <stdlib.h>
#include <string.h>

/* A subtree with less of its run's visits is under a pixel wide in the widest figure. */
static const double LEAST_SHARE = 1e-4;
/* A table in text has rounded its reals by less than this. */
static const double ROUNDING = 1e-4;

struct subtree_bars *subtree_bars_new(const char *weight, size_t most_runs)
{
    struct subtree_bars *icicle = allocate(1, sizeof *icicle);
    if (!icicle)
        return NULL;
    icicle->most_runs = most_runs;
    icicle->weighs_visits = !weight || strcmp(weight, "visits") == 0;
    struct query_texts texts = {.of[QUERY_Y] = weight ? weight : "visits",
                                .of[QUERY_GROUP] = "path"};
    if ((icicle->runs = allocate(most_runs, sizeof *icicle->runs)) &&
        row_query_parse(&icicle->query, &texts))
        return icicle;
    subtree_bars_free(icicle);
    return NULL;
}

static const char *text_at(const struct subtree_bars *icicle, size_t row, const char *column)
{
    const struct row_query *query = &icicle->query;
    return row_query_cell(query, row, data_table_column(&query->table.batch, column));
}

static double number_at(const struct subtree_bars *icicle, size_t row, const char *column)
{
    const struct data_table *batch = &icicle->query.table.batch;
    return data_table_number(batch, row, data_table_column(batch, column));
}

/* Labels are unique only within a stream, so the same one in another is another run. */
static bool find_run(struct subtree_bars *icicle, size_t row, size_t *run)
{
    const char *label = text_at(icicle, row, "run");
    icicle->key.size = 0;
    buffer_printf(&icicle->key, "%zu %s", icicle->streams, label);
    if (!dictionary_add(&icicle->run_keys, buffer_text(&icicle->key), run))
        return false;
    if (*run >= icicle->most_runs || icicle->runs[*run].name)
        return true;
    struct run_status status;
    if (!status_parse(text_at(icicle, row, "status"), &status))
        status = (struct run_status){0};
    return (icicle->runs[*run].name = name_with_status(label, &status));
}

/* A place is written "RUN ITERATION;STEP;STEP", so that its parent's is all before the last step.
 * A path of one child number may have been read as a number, so it is taken as a key. */
static bool name_bar(struct subtree_bars *icicle, size_t row, struct subtree_bar *bar)
{
    struct buffer *key = &icicle->key;
    key->size = 0;
    buffer_printf(key, "%zu %.17g;", bar->run, bar->iteration);
    size_t start = key->size;
    bool has_steps = row_query_key(&icicle->query, QUERY_GROUP, row, key);
    key->size = has_steps ? key->size : start - 1;
    if (!dictionary_add(&icicle->places, buffer_text(key), &bar->place) ||
        !dictionary_add(&icicle->names, has_steps ? strrchr(key->bytes, ';') + 1 : "", &bar->name))
        return false;
    if (!has_steps)
        return true;
    key->size = start + strcspn(key->bytes + start, ";");
    return dictionary_add(&icicle->branches, buffer_text(key) + start, &bar->branch);
}

static bool add_bar(struct subtree_bars *icicle, size_t row)
{
    struct subtree_bar bar = {.parent = NO_BAR,
                              .branch = NO_BAR,
                              .iteration = number_at(icicle, row, "iteration"),
                              .depth = number_at(icicle, row, "depth"),
                              .weight =
                                  row_query_number(row_query_values(&icicle->query, QUERY_Y), row)};
    if (!find_run(icicle, row, &bar.run))
        return false;
    if (bar.run >= icicle->most_runs)
        return true;
    if (bar.weight < 0)
        return fail("%s is %g in one row, but a bar cannot be narrower than 0",
                    row_query_title(&icicle->query, QUERY_Y), bar.weight);
    double share = icicle->weighs_visits ? number_at(icicle, row, "share") : NAN;
    bool is_whole = is_drawable_number(bar.weight) && bar.depth >= 0 && bar.depth <= UINT32_MAX;
    if (!is_whole || share < LEAST_SHARE) {
        icicle->weightless += !is_whole;
        return true;
    }
    struct run_of_bars *run = &icicle->runs[bar.run];
    if (run->total == 0 && share <= 1)
        run->total = bar.weight / share;
    if (!name_bar(icicle, row, &bar) || !RESERVE(icicle->bars, icicle->capacity, icicle->count + 1))
        return false;
    bar.start = (double)icicle->count; /* until it is placed, this keeps the order of the rows */
    icicle->bars[icicle->count++] = bar;
    return true;
}

static bool take_batch(void *context)
{
    struct subtree_bars *icicle = context;
    for (size_t row = 0; row < icicle->query.kept_count; row++)
        if (!add_bar(icicle, row))
            return false;
    return true;
}

bool subtree_bars_add(struct subtree_bars *icicle, const tsb_item *item)
{
    if (!row_query_add(&icicle->query, NULL, item, take_batch, icicle))
        return false;
    icicle->streams += item->type == TSB_ITEM_STREAM;
    return true;
}

/* The place of the nearest ancestor that has a row, and how many steps up it is; or else
 * NOT_IN_DICTIONARY. A first step of "?" may stand for ancestors that a filter removed. */
static size_t ancestor_place(struct subtree_bars *icicle, const struct subtree_bar *bar,
                             double *steps)
{
    icicle->key.size = 0;
    buffer_append_text(&icicle->key, dictionary_text(&icicle->places, bar->place));
    char *place = *buffer_text(&icicle->key) ? icicle->key.bytes : NULL, *last;
    for (*steps = 1; place && (last = strrchr(place, ';')); ++*steps) {
        if (*steps > 1 && last == strchr(place, ';') && strcmp(last, ";?") == 0)
            break;
        *last = '\0';
        size_t found = dictionary_find(&icicle->places, place);
        if (found != NOT_IN_DICTIONARY)
            return found;
    }
    return NOT_IN_DICTIONARY;
}

/* Two nodes may have one path, and a child then belongs to the latest, as in an outline. Returns
 * false if some child comes before its parent. */
static bool link_parents(struct subtree_bars *icicle, size_t *latest)
{
    bool is_outline = true;
    for (size_t i = 0; i < icicle->places.count; i++)
        latest[i] = NO_BAR;
    for (size_t i = 0; i < icicle->count; i++) {
        struct subtree_bar *bar = &icicle->bars[i];
        double steps;
        size_t place = ancestor_place(icicle, bar, &steps);
        bar->parent = place == NOT_IN_DICTIONARY ? NO_BAR : latest[place];
        is_outline &= place == NOT_IN_DICTIONARY || bar->parent != NO_BAR;
        if (bar->parent != NO_BAR && icicle->bars[bar->parent].depth != bar->depth - steps)
            bar->parent = NO_BAR; /* a filter removed the nodes between */
        latest[bar->place] = i;
    }
    return is_outline;
}

static int compare_depths(const void *first, const void *second)
{
    const struct subtree_bar *a = first, *b = second;
    return (a->depth != b->depth ? a->depth > b->depth : a->start > b->start) ? 1 : -1;
}

static bool place_bars(struct subtree_bars *icicle)
{
    for (struct subtree_bar *bar = icicle->bars; bar < icicle->bars + icicle->count; bar++) {
        struct run_of_bars *run = &icicle->runs[bar->run];
        struct subtree_bar *parent = bar->parent == NO_BAR ? NULL : &icicle->bars[bar->parent];
        bar->start = parent ? parent->start + parent->filled : run->filled;
        *(parent ? &parent->filled : &run->filled) += bar->weight;
        run->roots += !parent;
        run->total = fmax(run->total, run->filled);
        if (parent && parent->filled > parent->weight * (1 + ROUNDING))
            return fail("at depth %g, a node has less of %s than its children together; an icicle "
                        "needs a sum over each subtree, in the rows of ts-subtrees",
                        parent->depth, row_query_title(&icicle->query, QUERY_Y));
    }
    return true;
}

bool subtree_bars_finish(struct subtree_bars *icicle)
{
    if (!row_query_flush(&icicle->query, take_batch, icicle))
        return false;
    size_t *latest = allocate(icicle->places.count, sizeof *latest);
    if (latest && !link_parents(icicle, latest)) {
        qsort(icicle->bars, icicle->count, sizeof *icicle->bars, compare_depths);
        link_parents(icicle, latest);
    }
    free(latest);
    return !has_failed() && place_bars(icicle);
}

void subtree_bars_free(struct subtree_bars *icicle)
{
    if (!icicle)
        return;
    row_query_free(&icicle->query);
    for (size_t i = 0; icicle->runs && i < kept_run_count(icicle); i++)
        free(icicle->runs[i].name);
    free(icicle->runs);
    free(icicle->bars);
    dictionary_free(&icicle->run_keys);
    dictionary_free(&icicle->places);
    dictionary_free(&icicle->names);
    dictionary_free(&icicle->branches);
    buffer_free(&icicle->key);
    free(icicle);
}
