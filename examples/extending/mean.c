/* A whole analysis: the mean of any expression, over the visits that have a value.
 * Put it in tools/analysis/, and add the line ANALYSIS(mean) to kinds.def there. */
#include "analysis/analysis.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* The line in kinds.def declares this too. */
extern const struct analysis_kind mean_kind;

struct mean {
    struct analysis analysis;
    uint64_t count;
    double sum;
    struct expression field;
};

static void free_mean(struct analysis *analysis)
{
    expression_free(&((struct mean *)analysis)->field);
    free(analysis);
}

static struct analysis *create(const void *field)
{
    struct mean *mean = allocate(1, sizeof *mean);
    if (!mean)
        return NULL;
    mean->analysis = (struct analysis){&mean_kind, TSB_ANY_ORDER, .expressions = &mean->field,
                                       .expression_count = 1};
    mean->field.needs_number = true;
    if (expression_parse(&mean->field, field))
        return &mean->analysis;
    free_mean(&mean->analysis);
    return NULL;
}

static bool add(struct analysis *analysis, const tsb_batch *batch, uint64_t part)
{
    (void)part;
    struct mean *mean = (struct mean *)analysis;
    double room[TSB_BATCH_EVENTS];
    const double *values = expression_reals(&mean->field, batch->count, room);
    if (!values)
        return false;
    for (size_t i = 0; i < batch->count; i++) {
        if (!isnan(values[i])) {
            mean->count++;
            mean->sum += values[i];
        }
    }
    return true;
}

static bool report(struct analysis *analysis, struct report *report)
{
    struct mean *mean = (struct mean *)analysis;
    const tsb_value row[] = {count_value(mean->count), real_value(mean->sum),
                             real_value(mean->sum / (double)mean->count)};
    mean->count = 0;
    mean->sum = 0;
    report_text(report, "field", mean->field.text);
    return report_begin(report) && report_row(report, 0, row);
}

/* With these two, ts-merge can add up the tables of shards. */
static struct analysis *resume(tsb_fields fields)
{
    const char *field;
    return field_text(fields, "field", &field) ? create(field) : NULL;
}

static bool merge_row(struct analysis *analysis, const tsb_value *row, uint64_t part)
{
    (void)part;
    struct mean *mean = (struct mean *)analysis;
    uint64_t count;
    if (!value_count(row[0], INT64_MAX - mean->count, &count))
        return false;
    mean->count += count;
    mean->sum += row[1].missing ? NAN : row[1].real;
    return true;
}

static const tsb_column columns[] = {{"count", TSB_INTEGER}, {"sum", TSB_REAL}, {"mean", TSB_REAL}};

const struct analysis_kind mean_kind = {
    .shape = {"mean", columns, COUNT_OF(columns)},
    .command = "ts-mean",
    .options = {"field"},
    .create = create,
    .free = free_mean,
    .add = add,
    .report = report,
    .resume = resume,
    .merge_row = merge_row,
};
