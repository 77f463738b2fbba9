#include "import/event_words.h"

#include "base/memory.h"

#include <strings.h>

#define OUTCOME(word, outcome)             \
    {                                      \
        word, MEANS_OUTCOME, TSB_##outcome \
    }
#define MEANS(word, meaning, outcome)        \
    {                                        \
        word, MEANS_##meaning, TSB_##outcome \
    }

/* clang-format off */
static const struct event_word words[] = {
    /* The tools' own words and Posthoc's commonest come first, since the search is linear. */
    OUTCOME("expanded", EXPANDED), OUTCOME("cutoff", CUTOFF), OUTCOME("leaf", LEAF),
    OUTCOME("duplicate", DUPLICATE), OUTCOME("queued", QUEUED), OUTCOME("improved", IMPROVED),
    OUTCOME("rejected", REJECTED), OUTCOME("skipped", SKIPPED),
    OUTCOME("generating", QUEUED), OUTCOME("expanding", EXPANDED), OUTCOME("updating", IMPROVED),

    OUTCOME("expand", EXPANDED), OUTCOME("expansion", EXPANDED),
    OUTCOME("generate", QUEUED), OUTCOME("generated", QUEUED), OUTCOME("generating-new", QUEUED),
    OUTCOME("open", QUEUED), OUTCOME("opening", QUEUED), OUTCOME("opened", QUEUED),
    OUTCOME("push", QUEUED), OUTCOME("pushed", QUEUED), OUTCOME("queue", QUEUED),
    OUTCOME("enqueue", QUEUED), OUTCOME("enqueued", QUEUED), OUTCOME("frontier", QUEUED),
    OUTCOME("update", IMPROVED), OUTCOME("updated", IMPROVED), OUTCOME("relax", IMPROVED),
    OUTCOME("relaxed", IMPROVED), OUTCOME("relaxed-by", IMPROVED),
    OUTCOME("reopen", IMPROVED), OUTCOME("reopened", IMPROVED),
    OUTCOME("dominated", REJECTED), OUTCOME("dominated-by", REJECTED),
    OUTCOME("generating-pruned", REJECTED), OUTCOME("reject", REJECTED),
    OUTCOME("skip", SKIPPED), OUTCOME("stale", DUPLICATE),

    MEANS("visit", VISIT, LEAF), MEANS("visited", VISIT, LEAF), MEANS("visiting", VISIT, LEAF),
    MEANS("pop", VISIT, LEAF), MEANS("popped", VISIT, LEAF),
    MEANS("dequeue", VISIT, LEAF), MEANS("dequeued", VISIT, LEAF),
    MEANS("explore", VISIT, LEAF), MEANS("explored", VISIT, LEAF),
    MEANS("closing", CLOSED, LEAF), MEANS("close", CLOSED, LEAF), MEANS("closed", CLOSED, LEAF),
    MEANS("source", START, QUEUED), MEANS("start", START, QUEUED),
    MEANS("destination", DESTINATION, GOAL), MEANS("goal", GOAL, GOAL),
    MEANS("end", END, GOAL), MEANS("finish", END, GOAL), MEANS("solution", END, GOAL),
    MEANS("found", END, GOAL),
    MEANS("path", PATH, GOAL), MEANS("stats", STATS, GOAL),
};
/* clang-format on */

const struct event_word *find_event_word(const char *word)
{
    for (size_t i = 0; word && i < COUNT_OF(words); i++)
        if ((*word | ('a' - 'A')) == *words[i].word && strcasecmp(word, words[i].word) == 0)
            return &words[i];
    return NULL;
}
