#include "cli/labels.h"

#include "base/memory.h"

#include <stdlib.h>

const char *unique_label(struct labels *labels, const char *wanted)
{
    size_t fresh = labels->taken.count, original;
    wanted = *wanted ? wanted : "run";
    if (!RESERVE(labels->repeats, labels->capacity, fresh + 1) ||
        !dictionary_add(&labels->taken, wanted, &original))
        return NULL;
    for (size_t number = original; number != fresh;) {
        labels->candidate.size = 0;
        buffer_printf(&labels->candidate, "%s-%zu", wanted, ++labels->repeats[original] + 1);
        if (labels->candidate.failed ||
            !dictionary_add(&labels->taken, buffer_text(&labels->candidate), &number))
            return NULL;
    }
    return dictionary_text(&labels->taken, fresh);
}

void labels_free(struct labels *labels)
{
    dictionary_free(&labels->taken);
    buffer_free(&labels->candidate);
    free(labels->repeats);
    *labels = (struct labels){0};
}
