#include "analysis/signal/spectrum.h"

#include "base/compiler.h"
#include "base/memory.h"
#include "base/ordered_jobs.h"
#include "table/group_by.h"

#include <stdlib.h>
#include <string.h>

static const char *const window_names[] = {"none", "hann"};

/* Samples go to the transforming thread in a ring of large buffers, so that it seldom waits. */
enum { BUFFER_BYTES = 512 << 10, BUFFERS = 4 };

struct spectrum {
    struct analysis analysis;
    bool is_depth; /* then the samples stay integers until they are transformed */
    bool in_bytes; /* depths cross to the other core as bytes, until one is too deep */
    bool raw;
    bool has_gaps;       /* a filter took visits from within a signal, so time is not to scale */
    uint64_t next_visit; /* in a filtered run, after its first visit; else 0 */
    struct periodogram periodogram;
    double merging_scale, merging_weight; /* turn a table's strengths back into powers */

    struct ordered_jobs *jobs; /* started by the first full buffer, so short runs need no thread */
    char *buffers;             /* NULL if samples are transformed as they come */
    size_t sent, filled;       /* whole buffers, and bytes of the next */

    struct expression field;
};

/* False if some depth does not fit. */
VECTORISED static bool narrow(uint8_t *restrict bytes, const uint32_t *restrict depths,
                              size_t count)
{
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bytes[i] = (uint8_t)depths[i];
        bits |= depths[i];
    }
    return bits <= UINT8_MAX;
}

VECTORISED static bool transform_bytes(struct periodogram *periodogram, const uint8_t *bytes,
                                       size_t count)
{
    _Alignas(64) uint32_t depths[TSB_BATCH_EVENTS];
    for (size_t taken; count > 0; bytes += taken, count -= taken) {
        taken = count < COUNT_OF(depths) ? count : COUNT_OF(depths);
        for (size_t i = 0; i < taken; i++)
            depths[i] = bytes[i];
        if (!periodogram_add_depths(periodogram, depths, taken))
            return false;
    }
    return true;
}

static bool transform(struct spectrum *spectrum, const void *samples, size_t size)
{
    if (spectrum->in_bytes)
        return transform_bytes(&spectrum->periodogram, samples, size);
    return spectrum->is_depth
               ? periodogram_add_depths(&spectrum->periodogram, samples, size / sizeof(uint32_t))
               : periodogram_add(&spectrum->periodogram, samples, size / sizeof(double));
}

static char *buffer_at(const struct spectrum *spectrum, size_t number)
{
    return spectrum->buffers + number % BUFFERS * BUFFER_BYTES;
}

static void transform_buffer(const struct job *job, void *spectrum)
{
    if (!has_failed() && !transform(spectrum, buffer_at(spectrum, job->number), BUFFER_BYTES))
        record_failure("cannot transform the samples");
}

static bool await_buffers(struct spectrum *spectrum, size_t most_pending)
{
    while (spectrum->jobs && jobs_pending(spectrum->jobs) > most_pending)
        jobs_take(spectrum->jobs);
    return !has_failed();
}

/* Afterwards the periodogram is this thread's, until more samples are put. */
static bool flush_samples(struct spectrum *spectrum)
{
    size_t size = spectrum->filled;
    spectrum->filled = 0;
    return await_buffers(spectrum, 0) &&
           (size == 0 || transform(spectrum, buffer_at(spectrum, spectrum->sent), size));
}

static bool send_buffer(struct spectrum *spectrum)
{
    if (!spectrum->jobs && !(spectrum->jobs = jobs_start(1, transform_buffer, spectrum)))
        return flush_samples(spectrum);
    spectrum->filled = 0;
    spectrum->sent++;
    jobs_add(spectrum->jobs, 1);
    return await_buffers(spectrum, BUFFERS - 1);
}

static bool put_samples(struct spectrum *spectrum, const void *samples, size_t size)
{
    if (!spectrum->buffers)
        return transform(spectrum, samples, size);
    for (const char *next = samples; size > 0;) {
        size_t room = BUFFER_BYTES - spectrum->filled, taken = size < room ? size : room;
        memcpy(buffer_at(spectrum, spectrum->sent) + spectrum->filled, next, taken);
        spectrum->filled += taken;
        next += taken;
        size -= taken;
        if (taken == room && !send_buffer(spectrum))
            return false;
    }
    return true;
}

static bool put_depths(struct spectrum *spectrum, const uint32_t *depths, size_t count)
{
    if (spectrum->in_bytes) {
        uint8_t bytes[TSB_BATCH_EVENTS];
        if (narrow(bytes, depths, count))
            return put_samples(spectrum, bytes, count);
        if (!flush_samples(spectrum))
            return false;
        spectrum->in_bytes = false;
    }
    return put_samples(spectrum, depths, count * sizeof *depths);
}

static void free_spectrum(struct analysis *analysis)
{
    struct spectrum *spectrum = (struct spectrum *)analysis;
    jobs_stop(spectrum->jobs);
    free(spectrum->buffers);
    periodogram_free(&spectrum->periodogram);
    expression_free(&spectrum->field);
    free(spectrum);
}

static struct analysis *create(const void *given)
{
    const struct spectrum_settings *settings = given;
    struct spectrum *spectrum = allocate(1, sizeof *spectrum);
    if (!spectrum)
        return NULL;
    spectrum->is_depth = strcmp(settings->field, "depth") == 0;
    spectrum->analysis = spectrum->is_depth
                             ? (struct analysis){&spectrum_kind, .select = TSB_DEPTH}
                             : (struct analysis){&spectrum_kind, .expressions = &spectrum->field,
                                                 .expression_count = 1};
    spectrum->field.needs_number = true;
    spectrum->in_bytes = spectrum->is_depth && settings->threaded;
    spectrum->raw = settings->raw;
    spectrum->periodogram = settings->periodogram;
    if (expression_parse(&spectrum->field, settings->field) &&
        (!settings->threaded || (spectrum->buffers = allocate(BUFFERS, BUFFER_BYTES))))
        return &spectrum->analysis;
    free_spectrum(&spectrum->analysis);
    return NULL;
}

static bool all_finite(const double *samples, size_t count)
{
    size_t i = 0;
    while (i < count && isfinite(samples[i]))
        i++;
    return i == count;
}

static bool add(struct analysis *analysis, const tsb_batch *batch, uint64_t part)
{
    (void)part;
    struct spectrum *spectrum = (struct spectrum *)analysis;
    if (analysis->cuts) {
        uint64_t first = spectrum->next_visit ? spectrum->next_visit : batch->visit[0];
        spectrum->next_visit = batch->visit[batch->count - 1] + 1;
        spectrum->has_gaps |= spectrum->next_visit - first != batch->count;
    }
    if (spectrum->is_depth)
        return put_depths(spectrum, batch->depth, batch->count);

    double room[TSB_BATCH_EVENTS];
    const double *samples = expression_reals(&spectrum->field, batch->count, room);
    if (!samples)
        return false;
    if (!all_finite(samples, batch->count))
        return fail(
            "%s is unknown or infinite at some visits; choose a --field that every visit has",
            spectrum->field.text);
    return put_samples(spectrum, samples, batch->count * sizeof *samples);
}

static bool end_run(struct analysis *analysis, const tsb_item *result)
{
    (void)result;
    struct spectrum *spectrum = (struct spectrum *)analysis;
    spectrum->next_visit = 0;
    return flush_samples(spectrum) && periodogram_end_signal(&spectrum->periodogram);
}

static bool find_peak(const struct periodogram *periodogram, double *peak)
{
    size_t best = 1, bins = periodogram->length / 2;
    if (bins && !all_finite(periodogram->power + 1, bins))
        return fail("the values are too large to transform; scale them down");
    for (size_t bin = 2; bin <= bins; bin++)
        best = periodogram->power[bin] > periodogram->power[best] ? bin : best;
    *peak = bins ? periodogram_strength(periodogram, best) : 0;
    return true;
}

static bool report(struct analysis *analysis, struct report *report)
{
    struct spectrum *spectrum = (struct spectrum *)analysis;
    struct periodogram *periodogram = &spectrum->periodogram;
    double peak, length = (double)periodogram->length;
    if (!periodogram_settle(periodogram) || !find_peak(periodogram, &peak))
        return false;
    double scale = spectrum->raw || peak == 0 ? 1 : peak;
    report_count(report, "segment", periodogram->length);
    report_real(report, "scale", scale);
    report_count(report, "raw", spectrum->raw);
    report_text(report, "field", spectrum->field.text);
    report_text(report, "window", window_names[periodogram->window]);
    if (spectrum->has_gaps)
        notice("run %s has gaps, so its periods count only the visits that were kept",
               report->label);
    bool done = report_begin(report);
    spectrum->has_gaps = false;
    for (size_t bin = 1; done && bin <= periodogram->length / 2; bin++) {
        tsb_value row[] = {count_value(bin), real_value((double)bin / length),
                           real_value(length / (double)bin),
                           real_value(periodogram_strength(periodogram, bin) / scale)};
        done = report_row(report, 0, row);
    }
    periodogram_clear(periodogram);
    return done;
}

static struct analysis *resume(tsb_fields fields)
{
    const char *field;
    size_t window;
    uint64_t raw;
    if (!field_text(fields, "field", &field) ||
        !field_choice(fields, "window", (tsb_names){window_names, COUNT_OF(window_names)},
                      &window) ||
        !field_count(fields, "raw", &raw))
        return NULL;
    return create(
        &(struct spectrum_settings){field, raw != 0, .periodogram.window = (enum window)window});
}

static bool merge_fields(struct analysis *analysis, tsb_fields fields)
{
    struct spectrum *spectrum = (struct spectrum *)analysis;
    struct periodogram *periodogram = &spectrum->periodogram;
    uint64_t visits, segment;
    if (!field_count(fields, "visits", &visits) || !field_count(fields, "segment", &segment) ||
        !field_real(fields, "scale", &spectrum->merging_scale))
        return false;
    spectrum->merging_weight = (double)segment * (double)visits;
    if (!visits)
        return true;
    if (segment > MOST_SEGMENT)
        return fail("its segment is longer than the limit of %d", MOST_SEGMENT);
    if (!periodogram->length && !periodogram_start(periodogram, segment))
        return false;
    if (periodogram->length != segment)
        return fail("its segment is %zu visits but an earlier spectrum's is %zu, so their bins "
                    "differ; make them all with ts-fft --pool and the same --segment",
                    (size_t)segment, periodogram->length);
    return add_count(&periodogram->total, visits);
}

static bool merge_row(struct analysis *analysis, const tsb_value *row, uint64_t part)
{
    (void)part;
    struct spectrum *spectrum = (struct spectrum *)analysis;
    uint64_t bin;
    if (!value_count(row[0], spectrum->periodogram.length / 2, &bin))
        return false;
    if (bin == 0)
        return bad_row();
    double strength = row[3].missing ? 0 : row[3].real * spectrum->merging_scale;
    spectrum->periodogram.power[bin] += strength * strength * spectrum->merging_weight;
    return true;
}

static const tsb_column columns[] = {
    {"bin", TSB_INTEGER}, {"frequency", TSB_REAL}, {"period", TSB_REAL}, {"strength", TSB_REAL}};

const struct analysis_kind spectrum_kind = {
    .shape = {"spectrum", columns, COUNT_OF(columns)},
    .command = "ts-fft",
    .options = {"field", "window", "raw"},
    .create = create,
    .add = add,
    .end_run = end_run,
    .report = report,
    .free = free_spectrum,
    .resume = resume,
    .merge_fields = merge_fields,
    .merge_row = merge_row,
};
