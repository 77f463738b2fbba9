#include "explore/question.h"

#include "base/memory.h"
#include "base/number.h"
#include "cli/progress.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <tsb.h>

#define NUMBER(field, least, most)                            \
    {                                                         \
#field, offsetof(struct question, field), least, most \
    }

static const struct number_parameter {
    const char *name;
    size_t offset;
    uint64_t least, most;
} numbers[] = {
    NUMBER(run, 0, TSB_MAX_COUNT),
    NUMBER(other, 0, TSB_MAX_COUNT),
    NUMBER(from, 0, TSB_MAX_COUNT),
    NUMBER(to, 0, TSB_MAX_COUNT),
    NUMBER(least, 1, TSB_MAX_COUNT),
    NUMBER(spanning, 0, UINT32_MAX),
    NUMBER(first, 0, TSB_MAX_COUNT),
    NUMBER(last, 0, TSB_MAX_COUNT),
    NUMBER(visit, 0, TSB_MAX_COUNT),
    NUMBER(bins, 2, MOST_BINS),
    NUMBER(count, 0, MOST_LISTED_RUNS),
    NUMBER(played, 1, MOST_PLAYED),
    NUMBER(pixels, FEWEST_PIXELS, MOST_PIXELS),
};

static bool set_number(struct question *question, const struct number_parameter *parameter,
                       const char *text)
{
    uint64_t value;
    if (!parse_unsigned(text, &value) || value < parameter->least || value > parameter->most)
        return fail("%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not '%.40s'",
                    parameter->name, parameter->least, parameter->most, text);
    memcpy((char *)question + parameter->offset, &value, sizeof value);
    return true;
}

static bool set_text(char **field, const char *text)
{
    free(*field);
    return (*field = copy_text(text)) != NULL;
}

bool question_set(struct question *question, const char *name, const char *value)
{
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (strcmp(name, numbers[i].name) == 0)
            return set_number(question, &numbers[i], value);
    if (strcmp(name, "column") == 0)
        return set_text(&question->column, value);
    if (strcmp(name, "where") == 0)
        return set_text(&question->where, value);
    if (strcmp(name, "seek") != 0 && strcmp(name, "direction") != 0)
        return fail("there is no parameter '%.40s'", name);
    question->direction = strcmp(value, "next") == 0 ? FORWARD : BACKWARD;
    return question->direction == FORWARD || strcmp(value, "previous") == 0 ||
           fail("%s must be next or previous, not '%.40s'", name, value);
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool same_question(const struct question *a, const struct question *b)
{
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (memcmp((const char *)a + numbers[i].offset, (const char *)b + numbers[i].offset,
                   sizeof(uint64_t)) != 0)
            return false;
    return a->direction == b->direction && same_text(a->column, b->column) &&
           same_text(a->where, b->where);
}

void question_free(struct question *question)
{
    free(question->column);
    free(question->where);
    question->column = question->where = NULL;
}

bool work_goes_on(struct work *work, const char *doing, uint64_t done, uint64_t total)
{
    atomic_store_explicit(&work->doing, doing, memory_order_relaxed);
    atomic_store_explicit(&work->done, done, memory_order_relaxed);
    atomic_store_explicit(&work->total, total, memory_order_relaxed);
    if (!work->is_served && total)
        progress("%s, %.0f%%", doing, 100 * (double)done / (double)total);
    return !work->is_abandoned || fail("cancelled");
}

struct timespec time_after(long milliseconds)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    long nanoseconds = time.tv_nsec + milliseconds * 1000000;
    return (struct timespec){time.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}
