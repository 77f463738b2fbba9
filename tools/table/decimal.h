/* Reals in a file whose decimal mark may be a point or a comma, but not both, and whose thousands
 * may be marked. A number that could be read two ways is never guessed at. */
#ifndef TABLE_DECIMAL_H
#define TABLE_DECIMAL_H

#include "base/source.h"

/* Start from {0}. Each is the first line to show that form, or 0. */
struct decimal_marks {
    uint64_t point, comma;
    uint64_t comma_or_thousands; /* such as 1,234 */
    char thousands; /* the point or comma that some number has shown to mark them, or 0 */
};

/* As parse_real_either_mark, noting which mark that line shows. */
MUST_CHECK bool decimal_parse(struct decimal_marks *marks, uint64_t line, const char *text,
                              double *value);

/* The same for text that has to be a number, which may then have marks between its thousands. */
MUST_CHECK bool decimal_parse_grouped(struct decimal_marks *marks, uint64_t line, const char *text,
                                      double *value);

/* Takes note if this number, as 1,234,567 or 1.234,5 does, shows what marks thousands. Doing so
 * for later numbers first lets an earlier 1,234 be read. */
void decimal_learn(struct decimal_marks *marks, const char *text);

static inline bool decimal_marks_clash(const struct decimal_marks *marks)
{
    return marks->point && (marks->comma || marks->comma_or_thousands);
}

/* Fails if the numbers read so far could mean two things. */
MUST_CHECK bool decimal_check(const struct decimal_marks *marks, const struct source *source,
                              char separator);

/* Watches one column for points that mark thousands, as in 40, 1.600, 64.000. Start from {0}. */
struct point_watch {
    uint64_t line; /* of the first number such as 1.600 */
    bool padded;   /* one of those ends in 0, which a program writes only for fixed places */
    bool bare;     /* some number has no places at all */
    bool cleared;  /* by a number such as 0.5 or 1600 */
};

void point_watch_add(struct point_watch *watch, uint64_t line, const char *text);

/* Fails if the column's points could mark thousands. In a column of counts, they always could. */
MUST_CHECK bool point_watch_check(const struct point_watch *watch,
                                  const struct decimal_marks *marks, const struct source *source,
                                  bool holds_counts);

#endif
