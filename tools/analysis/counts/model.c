#include "analysis/counts/model.h"

#include "analysis/analysis.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Reads one factor, and moves to the next, or after the last, back to the first. */
static bool next_factor(const char *first, const char **list, double *factor)
{
    size_t length = strcspn(*list, ",");
    char text[NUMBER_ROOM];
    if (length >= sizeof text)
        return false;
    memcpy(text, *list, length);
    text[length] = '\0';
    *list = (*list)[length] ? *list + length + 1 : first;
    return parse_real(text, factor) && *factor > 0;
}

bool models_add(struct models *models, const char *text)
{
    double factor;
    const char *list = text;
    do {
        if (!next_factor(text, &list, &factor))
            return fail("expected branching factors above 0, such as 3 or 2,1.5; not '%s'", text);
    } while (list != text);
    for (size_t i = 0; i < models->count; i++)
        if (strcmp(models->factors[i], text) == 0)
            return true;
    if (models->count == MOST_MODELS)
        return fail("at most %d models fit in one table", MOST_MODELS);
    models->factors[models->count++] = text;
    return true;
}

static bool write_levels(struct report *report, const char *factors, uint64_t deepest)
{
    const char *list = factors;
    double nodes = 1, factor = 1;
    for (uint64_t depth = 0; depth <= deepest; depth++) {
        if (isinf(nodes))
            return fail("%s has too many nodes to count at depth %zu; use a smaller --depth",
                        report->label, (size_t)depth);
        if (!report_row(report, 0, (tsb_value[]){count_value(depth), real_value(nodes)}))
            return false;
        next_factor(factors, &list, &factor);
        nodes *= factor;
    }
    return true;
}

bool write_models(struct table_sink sink, const struct models *models)
{
    static const tsb_column columns[] = {{"depth", TSB_INTEGER}, {"nodes", TSB_REAL}};
    const struct table_shape shape = {depthcount_kind.shape.name, columns, COUNT_OF(columns)};
    bool done = true;
    for (size_t i = 0; done && i < models->count; i++) {
        char *label = format_text("model-b=%s", models->factors[i]);
        struct report report = {sink, &shape, .label = label};
        report_count(&report, "model", 1);
        done = label && report_begin(&report) &&
               write_levels(&report, models->factors[i], models->depth);
        report_free(&report);
        free(label);
    }
    return done;
}
