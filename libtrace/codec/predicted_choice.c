/* Choosing a column's prediction. Every candidate is tried on a few events, and the best on more.
 * It uses only integers, so that every machine makes the same choice. */
#include "codec/predicted.h"

enum {
    FIRST_SAMPLE = 32,
    LARGEST_SAMPLE = 512,
    FINALISTS = 4,
    NEAREST_COLUMNS = 10, /* that are tried as predictions, besides the depth */
    ONE_BIT = 256,        /* costs are in bits an event, times this */
    BUCKET_BITS = 11,
};

/* Events whose values are not missing, each with the latest such event before it. */
struct sample {
    size_t count;
    uint16_t events[LARGEST_SAMPLE], before[LARGEST_SAMPLE];
};

struct contest {
    struct word_columns *columns;
    size_t column;
    struct sample sample;
    uint16_t buckets[1 << BUCKET_BITS]; /* all 0 between uses */
    struct finalist {
        struct word_choice choice;
        uint32_t cost;
    } best[FINALISTS];
};

static void take_sample(struct sample *sample, const uint8_t *missing, size_t events, size_t wanted)
{
    const size_t stride = (events - 1) / wanted;
    sample->count = 0;
    for (size_t start = 0; start < wanted * stride; start += stride) {
        /* Not evenly, since many searches have a period. */
        size_t before = start + (((start * 0x9e3779b1U) >> 16 & 0xff) * stride >> 9);
        while (missing && before < start + stride && missing[before])
            before++;
        size_t event = before + 1;
        while (missing && event < start + 2 * stride && event < events && missing[event])
            event++;
        if (event >= events || (missing && (missing[before] || missing[event])))
            continue;
        sample->before[sample->count] = (uint16_t)before;
        sample->events[sample->count++] = (uint16_t)event;
    }
}

/* To base 2, times ONE_BIT; within a hundredth of a bit. */
static uint32_t logarithm(uint32_t number)
{
    uint32_t whole = 31 - (uint32_t)__builtin_clz(number | 1);
    uint32_t fraction = (number << 8 >> whole) % ONE_BIT;
    return whole * ONE_BIT + fraction + (fraction * (ONE_BIT - fraction) * 88 >> 16);
}

static inline size_t bucket_of(uint32_t word)
{
    return word * 0x9e3779b1U >> (32 - BUCKET_BITS);
}

/* The entropy of a residue, times ONE_BIT. A sample understates what rare values cost, so one that
 * occurs once is charged more, by how far it lies from another. */
static uint32_t cost_of_residues(uint16_t *buckets, const uint32_t *residues, uint32_t count)
{
    for (size_t i = 0; i < count; i++)
        buckets[bucket_of(residues[i])]++;
    uint32_t cost = count * logarithm(count);
    for (size_t i = 0; i < count; i++) {
        uint32_t uses = buckets[bucket_of(residues[i])], gap = residues[i] - residues[i / 2];
        uint32_t gap_bits = 32 - (uint32_t)__builtin_clz((gap ^ -(gap >> 31)) | 1);
        buckets[bucket_of(residues[i])] = 0;
        cost += (uses == 1) * gap_bits * ONE_BIT / 2 - uses * logarithm(uses);
    }
    return cost / count;
}

/* A cost added to the choices that are slow to decode, so that they win only by a margin. */
static uint32_t handicap(struct word_choice choice)
{
    const enum source source = choice.prediction.source;
    return (choice.as_differences ? ONE_BIT / 32U : 0) + (source >= FIRST_RELATIVE ? ONE_BIT / 4U
                                                          : source                 ? ONE_BIT / 32U
                                                                                   : 0);
}

static uint32_t cost_of(struct contest *contest, struct word_choice choice)
{
    const struct sample *sample = &contest->sample;
    const struct prediction prediction = choice.prediction;
    const uint32_t *words = contest->columns->words[contest->column];
    const uint32_t *from = contest->columns->words[prediction.column];
    const uint16_t *relatives = contest->columns->relatives[prediction.source];
    const uint32_t factor = !prediction.source ? 0 : prediction.negated ? UINT32_MAX : 1;
    uint32_t residues[LARGEST_SAMPLE];
    if (!sample->count)
        return handicap(choice);
    for (size_t i = 0; i < sample->count; i++) {
        size_t event = sample->events[i], before = sample->before[i];
        residues[i] = words[event] - factor * from[relatives ? relatives[event] : event];
        if (choice.as_differences)
            residues[i] -= words[before] - factor * from[before];
    }
    return cost_of_residues(contest->buckets, residues, (uint32_t)sample->count) + handicap(choice);
}

/* Tries a choice on the sample, and ranks it among the finalists. */
static void enter(struct contest *contest, struct prediction prediction, bool as_differences)
{
    const struct word_choice choice = {prediction, as_differences};
    if (handicap(choice) >= contest->best[0].cost + ONE_BIT / 8U)
        return;
    struct finalist entrant = {choice, cost_of(contest, choice)};
    for (struct finalist *place = contest->best; place < contest->best + FINALISTS; place++) {
        if (entrant.cost < place->cost) {
            struct finalist displaced = *place;
            *place = entrant;
            entrant = displaced;
        }
    }
}

static void enter_both_signs(struct contest *contest, enum source source, size_t column)
{
    for (int negated = 0; negated < 2; negated++) {
        enter(contest, (struct prediction){source, column, negated}, false);
        if (source == FROM_SAME_EVENT &&
            (contest->column < COLUMN_EXTRAS || column == COLUMN_DEPTH))
            enter(contest, (struct prediction){source, column, negated}, true);
    }
}

/* Only costs and the user's own columns are likely to follow from other columns. */
static void enter_candidates(struct contest *contest, bool is_text)
{
    struct word_columns *columns = contest->columns;
    const size_t column = contest->column;
    const bool is_own = column >= COLUMN_EXTRAS && !is_text;
    const bool follows_others = is_own || column == COLUMN_G || column == COLUMN_H;
    const enum source parent =
        column > COLUMN_PARENT && columns->words[COLUMN_PARENT] ? FROM_PARENT : FROM_ABOVE;
    enter(contest, (struct prediction){.source = FROM_NOTHING}, false);
    enter(contest, (struct prediction){.source = FROM_NOTHING}, true);
    if (column == COLUMN_PARENT)
        enter(contest, (struct prediction){FROM_SAME_EVENT, COLUMN_VISIT, false}, false);
    if (follows_others)
        enter_both_signs(contest, FROM_SAME_EVENT, COLUMN_DEPTH);
    const size_t nearest =
        column > COLUMN_G + NEAREST_COLUMNS ? column - NEAREST_COLUMNS : COLUMN_G;
    for (size_t other = nearest; follows_others && other < column; other++)
        if (columns->words[other])
            enter_both_signs(contest, FROM_SAME_EVENT, other);
    /* Relatives are slow to decode, and most questions are about depths, outcomes or texts. */
    if (column <= COLUMN_OUTCOME || is_text || contest->best[0].cost < ONE_BIT / 8U ||
        !tsb_find_relatives(columns, FROM_BESIDE))
        return;
    enter(contest, (struct prediction){FROM_BESIDE, column, false}, false);
    if (column <= COLUMN_PARENT || !tsb_find_relatives(columns, parent))
        return;
    for (size_t other = is_own ? nearest : column; other <= column; other++)
        if (columns->words[other])
            enter_both_signs(contest, parent, other);
}

struct word_choice tsb_choose_prediction(struct word_columns *columns, size_t column, bool is_text)
{
    const size_t count = columns->count, share = count / 16;
    const size_t second_sample = share < LARGEST_SAMPLE ? share : LARGEST_SAMPLE;
    struct contest contest;
    contest.columns = columns;
    contest.column = column;
    memset(contest.buckets, 0, sizeof contest.buckets);
    for (size_t i = 0; i < FINALISTS; i++)
        contest.best[i] = (struct finalist){.cost = UINT32_MAX / 2};
    take_sample(&contest.sample, columns->missing[column], count,
                second_sample / 8 > FIRST_SAMPLE ? second_sample / 8 : FIRST_SAMPLE);
    enter_candidates(&contest, is_text);
    if (second_sample < 2 * (size_t)FIRST_SAMPLE)
        return contest.best[0].choice;
    take_sample(&contest.sample, columns->missing[column], count, second_sample);
    struct finalist winner = {contest.best[0].choice, UINT32_MAX};
    for (size_t i = 0; i < FINALISTS; i++) {
        if (contest.best[i].cost > contest.best[0].cost + ONE_BIT ||
            handicap(contest.best[i].choice) >= winner.cost)
            continue;
        uint32_t cost = cost_of(&contest, contest.best[i].choice);
        winner = cost < winner.cost ? (struct finalist){contest.best[i].choice, cost} : winner;
    }
    return winner.choice;
}

bool tsb_prefers_steps(const double *reals, const uint16_t *relatives, size_t count)
{
    enum { VALUES, FROM_LAST, FROM_RELATIVE, WAYS, SAMPLE = 128 };
    struct sample sample;
    take_sample(&sample, NULL, count, count > SAMPLE ? SAMPLE : FIRST_SAMPLE);
    if (!sample.count)
        return false;
    uint16_t buckets[1 << BUCKET_BITS] = {0};
    uint32_t costs[WAYS], residues[SAMPLE];
    for (int way = 0; way < WAYS; way++) {
        for (size_t i = 0; i < sample.count; i++) {
            size_t event = sample.events[i],
                   other = way == FROM_LAST ? event - 1 : relatives[event];
            uint64_t bits = bits_of_real(reals[event] - (way == VALUES ? 0 : reals[other]));
            residues[i] = (uint32_t)(bits ^ bits >> 32);
        }
        costs[way] = cost_of_residues(buckets, residues, (uint32_t)sample.count);
    }
    return costs[FROM_RELATIVE] + ONE_BIT < costs[VALUES] &&
           costs[FROM_RELATIVE] + ONE_BIT < costs[FROM_LAST];
}
