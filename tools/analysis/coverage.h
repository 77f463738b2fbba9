/* Which runs a table covers, so that ts-merge counts every shard once.
 *
 * A portion is the runs of one method on one shard of the problems of one ts-gen command. Runs
 * that came from no ts-gen are a portion too. A binary table lists its portions in a field, one a
 * line, and a merged table lists those of all that went into it. Start from {0}. */
#ifndef ANALYSIS_COVERAGE_H
#define ANALYSIS_COVERAGE_H

#include "base/dictionary.h"

#include <tsb.h>

struct coverage {
    struct portion *portions;
    size_t count, capacity;
    struct dictionary keys, texts; /* one numbers the portions; the other holds their texts */
    struct dictionary partial;     /* the methods that lack a shard */
    size_t unsourced;              /* 1 + the latest table's portion that has no ts-gen, or 0 */
    bool merged;                   /* tables were added, and not runs */
};

/* Adds a run that these commands made. With no run, it notes that their shards are empty. */
MUST_CHECK bool coverage_add_run(struct coverage *coverage, const tsb_run *run, uint64_t visits,
                                 const char *method, const char *commands);

/* Adds what a table of release 1.0.0 covers, as far as its commands tell. */
MUST_CHECK bool coverage_add_commands(struct coverage *coverage, const char *method,
                                      const char *commands);

/* The field for a table of that method. Its value is in `text`, which may have failed. */
tsb_field coverage_field(const struct coverage *coverage, const char *method, struct buffer *text);

/* That field among a table's, with an empty value if there is none. */
tsb_field coverage_among(tsb_fields fields);

/* Adds the portions that such a field lists; fails if it is malformed. Tables with the same
 * `origin` came from one run of an analysis, and so may share a portion. `file` is for messages. */
MUST_CHECK bool coverage_add_table(struct coverage *coverage, tsb_field field, const char *method,
                                   uint64_t origin, const char *file);

/* Gives a hash of that table's rows, which tells runs apart where no ts-gen names them. */
void coverage_add_contents(struct coverage *coverage, uint64_t hash);

/* Fails, naming the shard, if a portion came twice or if one is missing. With `allow_missing`, the
 * second is only a notice. Nothing may be added afterwards. */
MUST_CHECK bool coverage_check(struct coverage *coverage, bool allow_missing);

/* Whether that check found a shard of the method missing. */
bool coverage_is_partial(const struct coverage *coverage, const char *method);

void coverage_free(struct coverage *coverage);

#endif
