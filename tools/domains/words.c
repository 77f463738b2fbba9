#include "domains/words.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>
#include <strings.h>

char *file_stem(const char *path)
{
    const char *name = strcmp(path, "-") == 0 ? "stdin" : basename(path);
    size_t length = strlen(name);

    if (length > 3 && ends_with(name, ".gz"))
        length -= 3;
    const char *dot = memrchr(name, '.', length);
    return format_text("%.*s", (int)(dot && dot > name ? (size_t)(dot - name) : length), name);
}

bool read_words(struct source *source, struct words *words)
{
    for (words->count = 0; !words->count;) {
        char *line = source_line(source, NULL), *word;
        if (!line)
            return false;
        while (words->count < MAX_WORDS && (word = strsep(&line, " \t")))
            if (*word)
                words->items[words->count++] = word;
    }
    return true;
}

bool word_is(const struct words *words, size_t position, const char *word)
{
    return position < words->count && strcasecmp(words->items[position], word) == 0;
}
