/* Reals in a file whose decimal mark may be a point or a comma, but not both. */
#ifndef TABLE_DECIMAL_H
#define TABLE_DECIMAL_H

#include "base/source.h"

/* Start from {0}. Each is the first line to show that form, or 0. */
struct decimal_marks {
    uint64_t point, comma;
    uint64_t comma_or_thousands; /* such as 1,234 */
};

/* As parse_real_either_mark, noting which mark that line shows. */
MUST_CHECK bool decimal_parse(struct decimal_marks *marks, uint64_t line, const char *text,
                              double *value);

static inline bool decimal_marks_clash(const struct decimal_marks *marks)
{
    return marks->point && (marks->comma || marks->comma_or_thousands);
}

/* Fails if the numbers read so far could mean two things. */
MUST_CHECK bool decimal_check(const struct decimal_marks *marks, const struct source *source,
                              char separator);

#endif
