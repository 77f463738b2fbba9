#include "figure/box_set.h"

#include "base/memory.h"

#include <stdlib.h>

/* So few uneven numbers, such as weights or sizes, are set side by side and not on a scale. */
enum { FEW_NUMBERS = 12 };

static bool add_box(struct box_set *set, const struct box_summary *box)
{
    if (!RESERVE(set->boxes, set->capacity, set->count + 1))
        return false;
    set->boxes[set->count++] = *box;
    return true;
}

static bool make_room_for_names(struct box_set *set, size_t count)
{
    set->pitch = 1;
    return (set->names = allocate(count, sizeof *set->names));
}

static bool add_name(struct box_set *set, const char *name)
{
    return (set->names[set->name_count++] = copy_text(name));
}

bool boxes_of_methods(struct box_set *set, const struct experiment *experiment)
{
    bool done = make_room_for_names(set, experiment->method_count);
    for (size_t i = 0; done && i < experiment->method_count; i++) {
        const struct experiment_method *method = &experiment->methods[i];
        struct box_summary box = {(double)i, i, method->count, method->count - method->solved, {0}};
        double *efforts = experiment_efforts(method);
        if (efforts)
            find_quartiles(efforts, method->count, box.quartiles);
        done = efforts && add_box(set, &box) && add_name(set, method->name);
        free(efforts);
    }
    return done;
}

static bool summarise(struct box_set *set, const struct point_bins *points)
{
    set->count = 0;
    for (size_t i = 0, end; i < points->count; i = end) {
        const struct point_bin *first = &points->bins[i];
        struct box_summary box = {.x = first->x, .series = first->series};
        for (end = i; end < points->count && points->bins[end].series == first->series &&
                      points->bins[end].x == first->x;
             end++)
            box.count += points->bins[end].count;
        point_bins_quartiles(first, end - i, box.quartiles);
        if (!add_box(set, &box))
            return false;
    }
    return true;
}

/* The boxes' different x in rising order, for the caller to free. It sets the pitch. */
static double *list_places(struct box_set *set, size_t *count)
{
    double *places = allocate(set->count, sizeof *places);
    if (!places)
        return NULL;
    for (size_t i = 0; i < set->count; i++)
        places[i] = set->boxes[i].x;
    sort_reals(places, set->count);
    set->pitch = HUGE_VAL;
    *count = 1;
    for (size_t i = 1; i < set->count; i++)
        if (places[i] > places[*count - 1]) {
            set->pitch = fmin(set->pitch, places[i] - places[*count - 1]);
            places[(*count)++] = places[i];
        }
    return places;
}

static bool name_numbers(struct box_set *set, const double *places, size_t count)
{
    bool done = make_room_for_names(set, count);
    for (size_t i = 0; done && i < count; i++) {
        char text[NUMBER_ROOM + 1];
        *put_real(text, places[i]) = '\0';
        done = add_name(set, text);
    }
    for (struct box_summary *box = set->boxes; box < set->boxes + set->count; box++) {
        size_t place = 0;
        while (places[place] != box->x)
            place++;
        box->x = (double)place;
    }
    return done;
}

/* A box stands at the middle of its range. */
static bool join_in_ranges(struct box_set *set, struct xy_data *data, double least_width)
{
    double width = fmax(data->points.x.step, exp2(ceil(log2(least_width))));
    point_bins_coarsen_x(&data->points, width);
    point_bins_sort(&data->points);
    if (!summarise(set, &data->points))
        return false;
    set->pitch = set->covers = width;
    for (size_t i = 0; i < set->count; i++)
        set->boxes[i].x += (data->x.has_fractions ? width : fmax(0, width - 1)) / 2;
    return true;
}

static bool place_numbers(struct box_set *set, struct xy_data *data, size_t most_places)
{
    size_t count;
    double *places = list_places(set, &count);
    if (!places)
        return false;
    double span = places[count - 1] - places[0], step = data->points.x.step;
    bool are_joined = step > (data->x.has_fractions ? 0 : 1);
    bool done = true;
    if (!are_joined && count <= FEW_NUMBERS)
        done = name_numbers(set, places, count);
    else if (are_joined || span / set->pitch > (double)most_places)
        done = join_in_ranges(set, data, span / (double)most_places);
    free(places);
    return done;
}

bool boxes_of_points(struct box_set *set, struct xy_data *data, size_t most_places)
{
    if (!summarise(set, &data->points))
        return false;
    bool has_x = row_query_count(&data->query, QUERY_X);
    set->series = has_x ? &data->set : NULL;
    if (has_x && !data->has_text_x)
        return place_numbers(set, data, most_places);
    size_t count = has_x ? data->categories.count : data->set.count;
    bool done = make_room_for_names(set, count);
    for (size_t i = 0; done && i < count; i++)
        done =
            add_name(set, has_x ? dictionary_text(&data->categories, i) : data->set.series[i].name);
    for (size_t i = 0; !has_x && i < set->count; i++)
        set->boxes[i].x = (double)set->boxes[i].series;
    return done;
}

void box_set_free(struct box_set *set)
{
    for (size_t i = 0; i < set->name_count; i++)
        free(set->names[i]);
    free(set->names);
    free(set->boxes);
}
