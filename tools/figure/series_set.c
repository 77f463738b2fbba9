#include "figure/series_set.h"

#include "base/memory.h"
#include "base/text.h"
#include "figure/label.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const char *text_of(const struct series_set *set, size_t text)
{
    return dictionary_text(&set->texts, text);
}

bool series_begin_run(struct series_set *set, const char *label, const char *method,
                      const char *caution)
{
    set->run_number++;
    return dictionary_add(&set->texts, set->is_pooled ? "" : label, &set->run) &&
           dictionary_add(&set->texts, method, &set->method) &&
           dictionary_add(&set->texts, caution, &set->caution);
}

static bool number_series(struct series_set *set, const struct named_series *series, size_t *number)
{
    set->key.size = 0;
    buffer_printf(&set->key, "%zu %zu %zu %zu", series->run, series->method, series->group,
                  series->caution);
    return dictionary_add(&set->keys, buffer_text(&set->key), number);
}

bool series_find(struct series_set *set, const char *group, double group_value, size_t *series)
{
    struct named_series fresh = {set->run, set->method, .caution = set->caution, group_value};
    if (!dictionary_add(&set->texts, group, &fresh.group) || !number_series(set, &fresh, series))
        return false;
    if (*series == MOST_SERIES)
        return fail("there are more than %d groups, too many to draw; give a --group with fewer "
                    "values, or keep some with --where",
                    MOST_SERIES);
    if (!RESERVE(set->series, set->capacity, *series + 1))
        return false;
    if (*series == set->count)
        set->series[set->count++] = fresh;
    struct named_series *found = &set->series[*series];
    if (found->latest_run != set->run_number) {
        found->latest_run = set->run_number;
        found->latest_x = NAN;
    }
    return true;
}

bool series_end_run(struct series_set *set, const struct run_status *status)
{
    for (struct named_series *at = set->series; at < set->series + set->count; at++) {
        if (at->latest_run != set->run_number)
            continue;
        at->runs++;
        if (!status_add(&at->status, status))
            return false;
    }
    return true;
}

bool series_pool(struct series_set *set, size_t moves[MOST_SERIES])
{
    size_t count = set->count;
    set->is_pooled = true;
    set->count = 0;
    dictionary_free(&set->keys);
    if (!dictionary_add(&set->texts, "", &set->run))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct named_series series = set->series[i];
        series.run = set->run;
        if (!number_series(set, &series, &moves[i]))
            return false;
        struct named_series *pool = &set->series[moves[i]];
        if (moves[i] == set->count) {
            set->series[set->count++] = series;
            continue;
        }
        pool->runs += series.runs;
        pool->latest_run = series.latest_run;
        pool->latest_x = series.latest_x;
        if (!status_add(&pool->status, &series.status))
            return false;
    }
    return true;
}

/* Whether two series would have one name without their runs' labels or their methods. */
static bool groups_repeat(const struct series_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        for (size_t j = 0; j < i; j++)
            if (set->series[i].group == set->series[j].group &&
                (set->series[i].method != set->series[j].method ||
                 set->series[i].run != set->series[j].run))
                return true;
    return false;
}

static bool name_series(struct series_set *set, struct named_series *series,
                        const char *group_title, bool needs_owner)
{
    struct buffer *name = &set->key;
    const char *group = text_of(set, series->group), *caution = text_of(set, series->caution);
    const char *owner = text_of(set, set->is_pooled ? series->method : series->run);
    name->size = 0;
    if (*group)
        buffer_printf(name, "%s%s%s", isnan(series->group_value) ? "" : group_title,
                      isnan(series->group_value) ? "" : " = ", group);
    if (*owner && (needs_owner || !*group))
        buffer_printf(name, "%s%s", name->size ? ", " : "", owner);
    if (*caution)
        buffer_printf(name, name->size ? " (%s)" : "%s", caution);
    if (!name->size && set->count > 1)
        buffer_append_text(name, set->is_pooled ? "others" : "unnamed run");
    if (series->runs > 1 && !*group)
        buffer_printf(name, "%s%" PRIu64 " runs", name->size ? ", " : "", series->runs);
    return (series->name = name_with_status(buffer_text(name), &series->status));
}

/* An insertion sort, since it must be stable. */
static void sort_by_group(struct series_set *set, size_t moves[MOST_SERIES])
{
    for (size_t i = 0; i < set->count; i++) {
        struct named_series series = set->series[i];
        series.latest_run = i;
        size_t place = i;
        for (; place && set->series[place - 1].group_value > series.group_value; place--)
            set->series[place] = set->series[place - 1];
        set->series[place] = series;
    }
    for (size_t i = 0; i < set->count; i++)
        moves[set->series[i].latest_run] = i;
}

bool series_finish(struct series_set *set, const char *group_title, size_t moves[MOST_SERIES])
{
    sort_by_group(set, moves);
    bool needs_owners = groups_repeat(set);
    for (size_t i = 0; i < set->count; i++)
        if (!name_series(set, &set->series[i], group_title, needs_owners))
            return false;
    return true;
}

bool series_differ_by_number(const struct series_set *set)
{
    for (const struct named_series *at = set->series; at < set->series + set->count; at++)
        if (!isfinite(at->group_value) || at->method != set->series->method ||
            at->run != set->series->run || at->caution != set->series->caution)
            return false;
    return true;
}

void series_free(struct series_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        free(set->series[i].name);
    free(set->series);
    dictionary_free(&set->texts);
    dictionary_free(&set->keys);
    buffer_free(&set->key);
}
