#include "plot/timeline.h"

#include "base/memory.h"
#include "plot/templates.h"

#include <math.h>
#include <stdlib.h>

enum { USUAL_PANELS = 8, SPANS = 8192, MOST_ITERATIONS = 64, MOST_MARKS = 130 };

struct span {
    uint64_t count;
    double sum;
    uint32_t least, greatest;
};

/* Span i holds 2^shift visits, from start + i * 2^shift. When the spans run out, neighbours
 * join in pairs. */
struct timeline {
    char *label;
    uint64_t start, length;
    unsigned shift;
    uint64_t iterations[MOST_ITERATIONS]; /* their first visits */
    size_t iteration_count;               /* which may be more than are kept */
    uint64_t solution;
    double solution_depth; /* NaN if its path is not known */
    struct span spans[SPANS];
};

static struct span join(struct span a, struct span b)
{
    if (!a.count || !b.count)
        return a.count ? a : b;
    return (struct span){a.count + b.count, a.sum + b.sum, a.least < b.least ? a.least : b.least,
                         a.greatest > b.greatest ? a.greatest : b.greatest};
}

static struct span join_all(const struct span *spans, size_t first, size_t end)
{
    struct span all = {0};
    for (size_t i = first; i < end && i < SPANS; i++)
        all = join(all, spans[i]);
    return all;
}

static struct span measure(const uint32_t *depths, size_t count)
{
    uint32_t least = UINT32_MAX, greatest = 0;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        least = depths[i] < least ? depths[i] : least;
        greatest = depths[i] > greatest ? depths[i] : greatest;
        sum += depths[i];
    }
    return (struct span){count, (double)sum, least, greatest};
}

/* Of consecutive visits, the first of them `offset` after the start. */
static void add_depths(struct timeline *line, uint64_t offset, const uint32_t *depths, size_t count)
{
    while (count) {
        for (; offset >> line->shift >= SPANS; line->shift++)
            for (size_t i = 0; i < SPANS; i++)
                line->spans[i] = join_all(line->spans, 2 * i, 2 * i + 2);
        uint64_t size = UINT64_C(1) << line->shift, room = size - (offset & (size - 1));
        size_t taken = room < count ? (size_t)room : count;
        struct span *span = &line->spans[offset >> line->shift];
        *span = join(*span, measure(depths, taken));
        depths += taken;
        count -= taken;
        offset += taken;
    }
    line->length = offset;
}

/* A filtered run keeps its visits' numbers, and so may have gaps. An event that is no visit
 * shares its number with the next, and so always ends a stretch. */
static void add_batch(struct timeline *line, const tsb_batch *batch)
{
    if (!batch->visit) {
        add_depths(line, line->length, batch->depth, batch->count);
        return;
    }
    if (!line->length && batch->count)
        line->start = batch->visit[0];
    for (size_t i = 0, end = 0; i < batch->count; i = end) {
        while (++end < batch->count && batch->visit[end] == batch->visit[end - 1] + 1)
            continue;
        size_t count = end - i - (batch->outcome && !tsb_is_visit(batch->outcome[end - 1]));
        if (count)
            add_depths(line, batch->visit[i] - line->start, batch->depth + i, count);
    }
}

static bool has_room(const struct timelines *timelines)
{
    return timelines->count < page_panel_limit(timelines->settings, SIZE_MAX, USUAL_PANELS);
}

unsigned timelines_selection(const struct timelines *timelines, const tsb_run *run)
{
    return has_room(timelines) ? TSB_DEPTH | (run->columns & TSB_VISIT) : 0;
}

static void free_timeline(struct timeline *line)
{
    if (line)
        free(line->label);
    free(line);
}

static bool begin_run(struct timelines *timelines, const tsb_run *run)
{
    if (!has_room(timelines))
        return true;
    struct timeline *line = timelines->current = allocate(1, sizeof *line);
    if (line)
        line->solution = TSB_NO_VISIT;
    return line && (line->label = copy_text(run->label));
}

bool timelines_add(struct timelines *timelines, const tsb_item *item)
{
    struct timeline *line = timelines->current;
    if (item->type == TSB_ITEM_RUN)
        return begin_run(timelines, item->run);
    if (item->type == TSB_ITEM_RESULT) {
        timelines->seen += line ? line->length > 0 : item->result->visits > 0;
        if (line && line->length)
            timelines->runs[timelines->count++] = line;
        else
            free_timeline(line);
        timelines->current = NULL;
    } else if (line && item->type == TSB_ITEM_EVENTS) {
        add_batch(line, item->batch);
    } else if (line && item->type == TSB_ITEM_SOLUTION) {
        line->solution = item->solution->visit;
        line->solution_depth = item->solution->count ? (double)(item->solution->count - 1) : NAN;
    } else if (line && item->type == TSB_ITEM_ITERATION) {
        line->iterations[line->iteration_count++ % MOST_ITERATIONS] = item->iteration->first_visit;
    }
    return true;
}

void timelines_free(struct timelines *timelines)
{
    for (size_t i = 0; i < timelines->count; i++)
        free_timeline(timelines->runs[i]);
    free_timeline(timelines->current);
}

static bool holds(const struct timeline *line, uint64_t visit)
{
    return visit >= line->start && visit - line->start < line->length;
}

static bool shows_iteration(const struct timeline *line, size_t index)
{
    return line->iteration_count <= MOST_ITERATIONS && index < line->iteration_count &&
           line->iterations[index] > line->start && holds(line, line->iterations[index]);
}

/* A short run is drawn visit by visit. */
static bool is_long(const struct timeline *line, const struct page *page)
{
    uint64_t width = page->settings->width;
    return line->shift || line->length > width / (page->panel_count > 4 ? 2 : 1);
}

/* Rows are the visit, and the least, greatest and mean depth, for each column of pixels. */
static void put_depths(const struct timeline *line, struct page *page)
{
    size_t used = (size_t)((line->length - 1) >> line->shift) + 1, columns = used;
    if (is_long(line, page))
        columns =
            (size_t)fmin((double)used, page->box.width / (page->is_text ? page->character : 1));
    page_begin_data(page, "depths");
    for (size_t i = 0; i < columns; i++) {
        size_t first = i * used / columns, end = (i + 1) * used / columns;
        struct span span = join_all(line->spans, first, end);
        double middle = (ldexp((double)(first + end), (int)line->shift) - 1) / 2;
        if (span.count)
            page_row(page, (double)line->start + fmin(middle, (double)line->length - 1), span.least,
                     span.greatest, span.sum / (double)span.count);
    }
    page_end_data(page);
}

static void draw_timeline(const struct timeline *line, struct page *page)
{
    page->x = (struct axis){.title = "visit", .whole = true};
    axis_include(&page->x, (double)line->start);
    axis_include(&page->x, (double)line->start + (double)(line->length - 1));
    axis_pad(&page->x, 0.01, 0.01);
    page_panel(page);
    page_set(page, "is_long", is_long(line, page));
    page_set(page, "has_marks", line->length <= MOST_MARKS);
    put_depths(line, page);
    page_begin_data(page, "iterations");
    for (size_t i = 0; i < MOST_ITERATIONS; i++)
        if (shows_iteration(line, i))
            page_row(page, (double)line->iterations[i], page->y.low, page->y.high);
    page_end_data(page);
    page_begin_data(page, "solution");
    if (holds(line, line->solution))
        page_row(page, (double)line->solution, fmin(line->solution_depth, page->y.high));
    page_end_data(page);
    page_draw(page, time_gp);
}

static void add_keys(const struct timelines *timelines, struct page *page)
{
    bool any_long = false, any_iteration = false, any_solution = false;
    for (size_t i = 0; i < timelines->count; i++) {
        const struct timeline *line = timelines->runs[i];
        any_long |= is_long(line, page);
        any_solution |= holds(line, line->solution);
        for (size_t j = 0; j < MOST_ITERATIONS; j++)
            any_iteration |= shows_iteration(line, j);
    }
    if (any_long) {
        page_add_key(page, SWATCH_BOX, PEN_RANGE, "least to greatest", "");
        page_add_key(page, SWATCH_LINE, PEN_MIDDLE, "mean", "");
    }
    if (any_iteration)
        page_add_key(page, SWATCH_LINE, PEN_GUIDE, "new iteration", "");
    if (any_solution)
        page_add_key(page, SWATCH_POINT, PEN_GOAL, "solution found", "");
}

bool timelines_draw(const struct timelines *timelines, struct page *page)
{
    page->x.title = "visit";
    page->y = (struct axis){.title = "depth", .whole = true};
    page->strips = true;
    for (size_t i = 0; i < timelines->count; i++) {
        struct span all = join_all(timelines->runs[i]->spans, 0, SPANS);
        axis_include(&page->y, all.least);
        axis_include(&page->y, all.greatest);
        page_add_panel(page, timelines->runs[i]->label, "");
    }
    axis_pad(&page->y, 0.03, 0.06);
    add_keys(timelines, page);
    page_note_omission(page, timelines->count, timelines->seen, "runs");
    if (!page_begin(page))
        return false;
    for (size_t i = 0; i < timelines->count; i++)
        draw_timeline(timelines->runs[i], page);
    return true;
}
