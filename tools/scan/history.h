/* What the commands recorded in a stream say about it. They come one a line, as shell words, with
 * each option in its full spelling:
 *
 *     ts-gen tiles --count 30 --shard 2/3
 *     ts-solve --idastar
 *     ts-filter --depth :3
 *
 * Nothing here allocates or fails. What is returned points into the commands. */
#ifndef SCAN_HISTORY_H
#define SCAN_HISTORY_H

#include <stdbool.h>
#include <stddef.h>

/* A word as it was recorded, with any quotes. */
struct shell_word {
    const char *text;
    size_t length;
};

/* The first line from `commands` on that runs this tool, or NULL. To find the next such line,
 * pass end_of_line of the last. */
const char *find_command(const char *commands, const char *tool);
const char *end_of_line(const char *line);

/* Whether the commands include one of our own searches, which report every solution and path. */
bool is_own_search(const char *commands);

/* Takes the word at *at, and moves past it. False at the end of the line. */
bool next_shell_word(const char **at, struct shell_word *word);
bool shell_word_is(struct shell_word word, const char *text);

/* The word after the line's last use of the option. Its text is NULL if there is none. */
struct shell_word option_argument(const char *line, const char *option);

/* The ways in which ts-filter cut a run down. Each leaves some measures true and spoils others. */
enum {
    CUT_ITERATIONS = 1 << 0, /* whole iterations are gone */
    CUT_VISITS = 1 << 1,     /* one range of visits is left */
    CUT_DEEP = 1 << 2,       /* whole depths are gone */
    CUT_SHALLOW = 1 << 3,    /* and perhaps the first ones among them */
    CUT_SUBTREE = 1 << 4,    /* one subtree is left */
    CUT_ANY = 1 << 5         /* any visit may be gone */
};

struct slice {
    unsigned cuts;   /* 0 for a whole run */
    char depths[48]; /* the range given to --depth, or "" */
};

/* What the ts-filter commands did, if they did more than pick runs. */
struct slice slice_made_by(const char *commands);

/* The same for a run that says whether it was filtered, which the commands may not explain. */
struct slice slice_of(bool filtered, const char *commands);

#endif
