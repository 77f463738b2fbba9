#include "analysis/coverage.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/random.h"
#include "scan/history.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A table from an analysis may hold only some of a portion's runs. One from ts-merge holds all. */
#define OWN_FIELD "portions"
#define MERGED_FIELD "merged_portions"

/* In the order by which portions are sorted. */
enum {
    SOURCE, /* the ts-gen command without its --shard, in `texts`; "" if there was none */
    METHOD, /* in `texts` */
    SHARDS,
    SHARD,
    SETUP,  /* a hash of the seed and the filters, which make a repeat a new experiment */
    DIGEST, /* the sum of a hash of each run; 0 for a shard with no runs */
    FACT_COUNT
};

struct portion {
    uint64_t facts[FACT_COUNT];
    size_t file; /* in `texts` */
};

static uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3U;
    return mix_bits(hash + size);
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, strlen(text));
}

static const char *text_of(const struct coverage *coverage, const struct portion *portion, int fact)
{
    return dictionary_text(&coverage->texts, portion->facts[fact]);
}

/* ---- Gathering ---- */

/* Sums the digests of all that agree in the other facts and in `origin`. */
static bool add(struct coverage *coverage, struct portion portion, const char *source,
                const char *method, uint64_t origin)
{
    size_t source_number, method_number, number;
    uint64_t *facts = portion.facts, digest = facts[DIGEST];
    if (!dictionary_add(&coverage->texts, source, &source_number) ||
        !dictionary_add(&coverage->texts, digest ? method : "", &method_number) ||
        !RESERVE(coverage->portions, coverage->capacity, coverage->count + 1))
        return false;
    facts[SOURCE] = source_number;
    facts[METHOD] = method_number;
    facts[SETUP] = digest ? facts[SETUP] : 0;
    facts[DIGEST] = 0;
    char key[FACT_COUNT * (NUMBER_ROOM + 1)], *end = key;
    for (int fact = 0; fact < DIGEST; fact++)
        end = stpcpy(put_unsigned(end, facts[fact]), " ");
    *put_unsigned(end, digest ? origin | 1 : 0) = '\0';
    if (!dictionary_add(&coverage->keys, key, &number))
        return false;
    if (number == coverage->count)
        coverage->portions[coverage->count++] = portion;
    coverage->portions[number].facts[DIGEST] += digest;
    if (!*source)
        coverage->unsourced = number + 1;
    return true;
}

static bool read_shard(const char **at, uint64_t *facts)
{
    char *end;
    facts[SHARD] = strtoull(*at, &end, 10);
    facts[SHARDS] = *end == '/' ? strtoull(end + 1, &end, 10) : 0;
    *at = end;
    return facts[SHARD] >= 1 && facts[SHARD] <= facts[SHARDS];
}

/* Reads the ts-gen command at `line`, and those that follow it up to the next ts-gen. */
static struct portion read_history(const char *line, struct buffer *source)
{
    struct portion portion = {.facts = {[SHARD] = 1, [SHARDS] = 1}};
    source->size = 0;
    for (struct shell_word word; next_shell_word(&line, &word);) {
        if (shell_word_is(word, "--shard") && next_shell_word(&line, &word) &&
            read_shard(&word.text, portion.facts))
            continue;
        buffer_printf(source, "%s%.*s", source->size ? " " : "", (int)word.length, word.text);
    }
    const char *next = find_command(line, "ts-gen"), *solve = find_command(line, "ts-solve");
    struct shell_word seed = solve ? option_argument(solve, "--seed") : (struct shell_word){0};
    uint64_t setup = seed.text ? hash_bytes(0, seed.text, seed.length) : hash_text(0, "1");
    while ((line = find_command(line, "ts-filter")) && (!next || line < next))
        for (struct shell_word word, argument; next_shell_word(&line, &word);)
            if (*word.text == '-' && next_shell_word(&line, &argument))
                setup = hash_bytes(setup, word.text, (size_t)(line - word.text));
    portion.facts[SETUP] = setup;
    return portion;
}

/* Adds a digest to the portion of each ts-gen command, and counts them in *added. A command with
 * no --shard gets the second digest, or is passed over if that is 0. */
static bool add_histories(struct coverage *coverage, const char *method, const char *commands,
                          uint64_t digest, uint64_t unsharded_digest, size_t *added)
{
    struct buffer source = {0};
    bool done = true;
    for (const char *at = commands; done && (at = find_command(at, "ts-gen"));
         at = end_of_line(at)) {
        struct portion portion = read_history(at, &source);
        portion.facts[DIGEST] = portion.facts[SHARDS] > 1 ? digest : unsharded_digest;
        if (portion.facts[SHARDS] == 1 && !unsharded_digest)
            continue;
        done = add(coverage, portion, buffer_text(&source), method, 0) && !source.failed;
        ++*added;
    }
    buffer_free(&source);
    return done;
}

static bool add_unsourced(struct coverage *coverage, const char *method, uint64_t digest)
{
    struct portion portion = {.facts = {[SHARD] = 1, [SHARDS] = 1, [DIGEST] = digest}};
    return add(coverage, portion, "", method, 0);
}

static uint64_t hash_run(const tsb_run *run)
{
    uint64_t hash = hash_text(mix_bits(run->seed) + run->problem.asset.digest, run->label);
    for (size_t i = 0; i < run->problem.fields.count; i++)
        hash = hash_text(hash, run->problem.fields.items[i].value);
    return hash_text(hash, run->problem.name) | 1;
}

/* A shard that was run again is the same shard, even if a limit stopped it elsewhere. Without
 * shards, only the very same work is a repeat. */
bool coverage_add_run(struct coverage *coverage, const tsb_run *run, uint64_t visits,
                      const char *method, const char *commands)
{
    size_t added = 0;
    uint64_t digest = run ? hash_run(run) : 0, exact = run ? mix_bits(digest + visits) | 1 : 0;
    return add_histories(coverage, method, commands, digest, exact, &added) &&
           (added || !run || add_unsourced(coverage, method, exact));
}

bool coverage_add_commands(struct coverage *coverage, const char *method, const char *commands)
{
    size_t added = 0;
    return add_histories(coverage, method, commands, 1, 0, &added) &&
           (added || add_unsourced(coverage, method, hash_text(0, commands) | 1));
}

/* ---- As a field: "DIGEST SETUP SHARD/SHARDS SOURCE" on each line ---- */

tsb_field coverage_field(const struct coverage *coverage, const char *method, struct buffer *text)
{
    size_t wanted = dictionary_find(&coverage->texts, method);
    for (size_t i = 0; i < coverage->count; i++) {
        const uint64_t *facts = coverage->portions[i].facts;
        if (facts[METHOD] == wanted || !facts[DIGEST])
            buffer_printf(text, "%s%" PRIx64 " %" PRIx64 " %" PRIu64 "/%" PRIu64 " %s",
                          text->size ? "\n" : "", facts[DIGEST], facts[SETUP], facts[SHARD],
                          facts[SHARDS], text_of(coverage, &coverage->portions[i], SOURCE));
    }
    return (tsb_field){coverage->merged ? MERGED_FIELD : OWN_FIELD, buffer_text(text)};
}

tsb_field coverage_among(tsb_fields fields)
{
    const char *merged = tsb_field_value(fields, MERGED_FIELD);
    const char *own = tsb_field_value(fields, OWN_FIELD);
    return merged ? (tsb_field){MERGED_FIELD, merged} : (tsb_field){OWN_FIELD, own ? own : ""};
}

bool coverage_add_table(struct coverage *coverage, tsb_field field, const char *method,
                        uint64_t origin, const char *file)
{
    bool merged = strcmp(field.name, MERGED_FIELD) == 0;
    const char *at = field.value;
    struct portion portion = {0};
    coverage->merged = true;
    coverage->unsourced = 0;
    bool done = dictionary_add(&coverage->texts, file, &portion.file);
    for (; done && *at; at += *at == '\n') {
        char *end;
        portion.facts[DIGEST] = strtoull(at, &end, 16);
        portion.facts[SETUP] = strtoull(end, &end, 16);
        at = end;
        if (!read_shard(&at, portion.facts) || *at++ != ' ')
            return fail("its list of shards is malformed; make it again from the trace");
        char *source = format_text("%.*s", (int)(end_of_line(at) - at), at);
        done = source && add(coverage, portion, source, method,
                             mix_bits(origin + (merged ? portion.facts[DIGEST] : 0)));
        free(source);
        at = end_of_line(at);
    }
    coverage->unsourced = merged ? 0 : coverage->unsourced;
    return done;
}

void coverage_add_contents(struct coverage *coverage, uint64_t hash)
{
    if (coverage->unsourced)
        coverage->portions[coverage->unsourced - 1].facts[DIGEST] += hash;
}

/* ---- Checking ---- */

/* How many of the leading facts are equal. */
static int agreement(const struct portion *a, const struct portion *b)
{
    int fact = 0;
    while (fact < FACT_COUNT && a->facts[fact] == b->facts[fact])
        fact++;
    return fact;
}

static int compare_portions(const void *first, const void *second)
{
    const struct portion *a = first, *b = second;
    int fact = agreement(a, b);
    if (fact == FACT_COUNT)
        return (a->file > b->file) - (a->file < b->file);
    return a->facts[fact] < b->facts[fact] ? -1 : 1;
}

static bool refuse_repeat(const struct coverage *coverage, const struct portion *a,
                          const struct portion *b)
{
    const char *first = dictionary_text(&coverage->texts, a->file);
    const char *second = dictionary_text(&coverage->texts, b->file);
    if (a->facts[SHARDS] != b->facts[SHARDS])
        return fail("shard %" PRIu64 "/%" PRIu64 " in %s and shard %" PRIu64 "/%" PRIu64
                    " in %s split '%s' in two ways; use one number of shards",
                    a->facts[SHARD], a->facts[SHARDS], first, b->facts[SHARD], b->facts[SHARDS],
                    second, text_of(coverage, a, SOURCE));
    if (a->facts[SHARDS] == 1)
        return fail("the same runs come twice, in %s and in %s; give each table once", first,
                    second);
    return fail("shard %" PRIu64 "/%" PRIu64 " of '%s' comes twice, in %s and in %s; give each "
                "shard once",
                a->facts[SHARD], a->facts[SHARDS], text_of(coverage, a, SOURCE), first, second);
}

static bool check_repeats(const struct coverage *coverage)
{
    const struct portion *portions = coverage->portions, *end = portions + coverage->count;
    for (const struct portion *b = portions, *method = b, *split = b; b < end; b++) {
        method = agreement(method, b) > METHOD ? method : b;
        split = agreement(split, b) > SHARDS ? split : b;
        if (b->facts[DIGEST] && b > portions && agreement(b - 1, b) == FACT_COUNT)
            return refuse_repeat(coverage, b - 1, b);
        for (const struct portion *a = method; b->facts[DIGEST] && a < split; a++)
            if (a->facts[DIGEST] && a->facts[SETUP] == b->facts[SETUP])
                return refuse_repeat(coverage, a, b);
    }
    return true;
}

/* An empty shard has no method, so it serves for all. */
static bool is_known_empty(const struct coverage *coverage, const struct portion *like,
                           uint64_t shard)
{
    char key[FACT_COUNT * (NUMBER_ROOM + 1)];
    snprintf(key, sizeof key, "%" PRIu64 " %zu %" PRIu64 " %" PRIu64 " 0 0", like->facts[SOURCE],
             dictionary_find(&coverage->texts, ""), like->facts[SHARDS], shard);
    struct shell_word count = option_argument(text_of(coverage, like, SOURCE), "--count");
    char *end;
    if (count.text && shard > strtoull(count.text, &end, 10) && end == count.text + count.length)
        return true;
    return dictionary_find(&coverage->keys, key) != NOT_IN_DICTIONARY;
}

/* Among the portions of one source, method and split, the first shard that comes less often than
 * another (as it may where seeds repeat an experiment), or 0. */
static uint64_t first_missing(const struct coverage *coverage, const struct portion *first,
                              const struct portion *end)
{
    ptrdiff_t most = 0;
    for (const struct portion *at = first, *start = first; at < end; at++) {
        start = at->facts[SHARD] == start->facts[SHARD] ? start : at;
        most = at - start + 1 > most ? at - start + 1 : most;
    }
    const struct portion *at = first;
    /* Shards empty out from the last, so all those after an empty one are empty too. */
    for (uint64_t shard = 1; shard <= first->facts[SHARDS]; shard++) {
        const struct portion *start = at;
        while (at < end && at->facts[SHARD] == shard)
            at++;
        if (at - start < most)
            return is_known_empty(coverage, first, shard) ? 0 : shard;
    }
    return 0;
}

static bool has_runs(const struct coverage *coverage, const struct portion *like)
{
    for (size_t i = 0; i < coverage->count; i++) {
        const uint64_t *facts = coverage->portions[i].facts;
        if (facts[DIGEST] && facts[SOURCE] == like->facts[SOURCE] &&
            facts[SHARDS] == like->facts[SHARDS])
            return true;
    }
    return false;
}

static bool note_missing(struct coverage *coverage, const struct portion *like, uint64_t shard,
                         bool allowed)
{
    const char *method = text_of(coverage, like, METHOD);
    char *what = format_text("shard %" PRIu64 "/%" PRIu64 " of '%s' is missing%s%s", shard,
                             like->facts[SHARDS], text_of(coverage, like, SOURCE),
                             *method ? " for " : "", method);
    size_t number;
    if (what && allowed)
        notice("%s, so the table is partial", what);
    bool done = what && (allowed || fail("%s; add it, or give --partial", what)) &&
                dictionary_add(&coverage->partial, method, &number);
    free(what);
    return done;
}

bool coverage_check(struct coverage *coverage, bool allow_missing)
{
    if (coverage->count == 0)
        return true;
    struct portion *first = coverage->portions, *last = first + coverage->count;
    qsort(first, coverage->count, sizeof *first, compare_portions);
    if (!check_repeats(coverage))
        return false;
    for (struct portion *end = first; first < last; first = end) {
        while (end < last && agreement(first, end) > SHARDS)
            end++;
        uint64_t shard = first_missing(coverage, first, end);
        if (shard && (first->facts[DIGEST] || !has_runs(coverage, first)) &&
            !note_missing(coverage, first, shard, allow_missing))
            return false;
    }
    return true;
}

bool coverage_is_partial(const struct coverage *coverage, const char *method)
{
    return dictionary_find(&coverage->partial, method) != NOT_IN_DICTIONARY;
}

void coverage_free(struct coverage *coverage)
{
    free(coverage->portions);
    dictionary_free(&coverage->keys);
    dictionary_free(&coverage->texts);
    dictionary_free(&coverage->partial);
    *coverage = (struct coverage){0};
}
