/* For benchmark files: their names, and lines that are words between blanks. */
#ifndef DOMAINS_WORDS_H
#define DOMAINS_WORDS_H

#include "base/source.h"

/* What to call problems from this file: "arena" for "maps/arena.map.gz". To be freed, or NULL. */
MUST_CHECK char *file_stem(const char *path);

enum { MAX_WORDS = 32 };

struct words {
    size_t count; /* those past MAX_WORDS are dropped */
    char *items[MAX_WORDS];
};

/* Splits the next line that is not blank. False at the end and on failure, as source_line. */
MUST_CHECK bool read_words(struct source *source, struct words *words);

/* Whether there is a word at that position, and it is `word` in any letter case. */
bool word_is(const struct words *words, size_t position, const char *word);

#endif
