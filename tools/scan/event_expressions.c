#include "scan/event_expressions.h"

#include "base/compiler.h"
#include "base/memory.h"
#include "table/row.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { ROWS = TSB_BATCH_EVENTS };

// clang-format off
enum field {
    FIELD_RUN, FIELD_ITERATION, FIELD_VISIT, FIELD_PARENT, FIELD_DEPTH, FIELD_OUTCOME, FIELD_G, FIELD_H,
    FIELD_F, FIELD_ACTION, FIELD_STATE, FIELD_TIME,
    FIELD_EXTRAS, /* and on, by the extra's position */
    NO_FIELD = FIELD_EXTRAS + TSB_MAX_EXTRAS
};
// clang-format on

static const struct {
    const char *name;
    tsb_type type;
    unsigned select;
} standard[FIELD_EXTRAS] = {
    {"run", TSB_TEXT, 0},
    {"iteration", TSB_INTEGER, 0},
    {"visit", TSB_INTEGER, TSB_VISIT},
    {"parent", TSB_INTEGER, TSB_PARENT},
    {"depth", TSB_INTEGER, TSB_DEPTH},
    {"outcome", TSB_TEXT, TSB_OUTCOME},
    {"g", TSB_REAL, TSB_G},
    {"h", TSB_REAL, TSB_H},
    {"f", TSB_REAL, TSB_G | TSB_H},
    {"action", TSB_TEXT, TSB_ACTION},
    {"state", TSB_TEXT, TSB_STATE},
    {"time", TSB_REAL, TSB_TIME},
};

struct column_memory {
    union {
        int64_t integers[ROWS];
        double reals[ROWS];
        const char *texts[ROWS];
    };
    bool missing[ROWS];
    char numbers[ROWS][NUMBER_ROOM + 1]; /* the names of actions that have none */
};

/* A parent's column comes after the events' own, from which its values are remembered. */
struct event_column {
    enum field field;
    bool of_parent;
    size_t own, cell; /* of a parent's: that column, and its place in a remembered visit */
    tsb_vector values;
    struct column_memory *memory; /* kept from run to run */
};

/* A cell holds a number's bits, or for text the length, with the texts end to end as the node's
 * state. An integer or a text has a second cell, which says whether it is missing. A
 * remembered visit is its cells, of which the store takes the first few unless it is lean. */
enum { STORE_CELLS = sizeof(struct tree_node) / sizeof(int64_t) };

/* ---- Binding ---- */

static const char *name_of(const tsb_run *run, enum field field)
{
    const unsigned columns = run->columns | TSB_VISIT | TSB_PARENT;
    if (field < FIELD_EXTRAS)
        return standard[field].select & ~columns ? NULL : standard[field].name;
    return field - FIELD_EXTRAS < run->extras.count ? run->extras.items[field - FIELD_EXTRAS]
                                                    : NULL;
}

size_t event_column_names(const tsb_run *run, const char *names[MOST_EVENT_COLUMNS])
{
    _Static_assert(MOST_EVENT_COLUMNS == NO_FIELD - FIELD_ITERATION, "room for every name");
    size_t count = 0;
    for (enum field field = FIELD_ITERATION; field < NO_FIELD; field++)
        if (name_of(run, field))
            names[count++] = name_of(run, field);
    return count;
}

/* Letter case matters only where it tells two columns apart. */
static enum field find_field(const tsb_run *run, const char *name)
{
    enum field found = NO_FIELD;
    for (enum field field = FIELD_EXTRAS + (unsigned)run->extras.count; field-- > 0;) {
        const char *known = name_of(run, field);
        bool is_exact = found != NO_FIELD && strcmp(name_of(run, found), name) == 0;
        if (known && (is_exact ? strcmp(known, name) : strcasecmp(known, name)) == 0)
            found = field;
    }
    return found;
}

bool event_expressions_add(struct event_expressions *set, struct expression *expression)
{
    if (!RESERVE(set->expressions, set->capacity, set->count + 1))
        return false;
    set->expressions[set->count++] = expression;
    return true;
}

bool event_expressions_need_extras(const struct event_expressions *set, const tsb_run *run)
{
    for (size_t i = 0; i < set->count; i++)
        for (size_t column = 0; column < set->expressions[i]->column_count; column++)
            if (find_field(run, set->expressions[i]->columns[column].name) >= FIELD_EXTRAS)
                return true;
    return false;
}

static bool refuse_name(const tsb_run *run, const struct expression *expression,
                        const struct expression_column *column)
{
    struct buffer known = {0};
    for (enum field field = 0; field < NO_FIELD; field++)
        if (name_of(run, field))
            buffer_printf(&known, "%s%s", known.size ? ", " : "", name_of(run, field));
    bool found = expression_lacks(expression, column, buffer_text(&known));
    buffer_free(&known);
    return found;
}

/* The column's place in the set, which gains it if need be; SIZE_MAX when out of memory. */
static size_t place_of(struct event_expressions *set, const tsb_run *run, enum field field,
                       bool of_parent)
{
    size_t place = 0;
    while (place < set->column_count &&
           (set->columns[place].field != field || set->columns[place].of_parent != of_parent))
        place++;
    if (place < set->column_count)
        return place;
    if (!RESERVE(set->columns, set->column_capacity, place + 1))
        return SIZE_MAX;
    struct event_column *column = &set->columns[place];
    if (!column->memory && !(column->memory = allocate(1, sizeof *column->memory)))
        return SIZE_MAX;
    bool is_extra = field >= FIELD_EXTRAS;
    tsb_type type = is_extra ? tsb_extra_type(run, field - FIELD_EXTRAS) : standard[field].type;
    *column =
        (struct event_column){field, of_parent, .values.type = type, .memory = column->memory};
    set->select |= is_extra ? TSB_EXTRAS : standard[field].select;
    set->extras |= is_extra ? UINT64_C(1) << (field - FIELD_EXTRAS) : 0;
    return set->column_count++;
}

/* A misspelt outcome would otherwise match nothing, and pass for a count of 0. */
static bool check_outcomes(const struct expression *expression,
                           const struct expression_column *named)
{
    const char *outcomes[TSB_OUTCOME_COUNT + 1] = {0};
    for (tsb_outcome outcome = 0; outcome < TSB_OUTCOME_COUNT; outcome++)
        outcomes[outcome] = tsb_outcome_name(outcome);
    return expression_check_words(expression, named, outcomes);
}

static bool bind_column(struct event_expressions *set, const tsb_run *run,
                        struct expression *expression, struct expression_column *named)
{
    enum field field = find_field(run, named->name);
    if (field == NO_FIELD)
        return refuse_name(run, expression, named);
    if (field == FIELD_OUTCOME && !check_outcomes(expression, named))
        return false;
    size_t own = place_of(set, run, field, false);
    named->source = own != SIZE_MAX && named->of_parent ? place_of(set, run, field, true) : own;
    if (named->source == SIZE_MAX)
        return false;
    set->columns[named->source].own = own;
    named->values = set->columns[named->source].values;
    return true;
}

bool event_expressions_bind(struct event_expressions *set, const tsb_run *run)
{
    set->column_count = set->extras = set->select = 0;
    for (size_t i = 0; i < set->count; i++) {
        struct expression *expression = set->expressions[i];
        for (size_t column = 0; column < expression->column_count; column++)
            if (!bind_column(set, run, expression, &expression->columns[column]))
                return false;
        if (!expression_check(expression))
            return false;
    }
    bool lean = run->columns & TSB_PARENT;
    set->uses_parents = false;
    for (struct event_column *at = set->columns; at < set->columns + set->column_count; at++) {
        set->uses_parents |= at->of_parent;
        lean &= !at->of_parent || at->values.type != TSB_TEXT;
    }
    size_t cells = lean ? 0U : STORE_CELLS;
    for (struct event_column *at = set->columns; at < set->columns + set->column_count; at++) {
        at->cell = cells;
        cells += !at->of_parent ? 0U : at->values.type == TSB_REAL ? 1U : 2U;
    }
    if (set->uses_parents) {
        set->select |=
            TSB_DEPTH | TSB_OUTCOME | (run->columns & TSB_PARENT ? TSB_VISIT | TSB_PARENT : 0U);
        if (lean)
            node_store_begin_lean(&set->visits, cells * sizeof(int64_t));
        else
            node_store_begin(&set->visits, cells * sizeof(int64_t), !(run->columns & TSB_PARENT));
    }
    return true;
}

/* ---- The events' own values ---- */

#define EACH(statement)                       \
    do {                                      \
        for (size_t i = 0; i < in.count; i++) \
            (statement);                      \
    } while (0)

VECTORISED static void load_column(struct event_column *column, const tsb_item *item)
{
    const tsb_batch in = *item->batch;
    struct column_memory *restrict out = column->memory;
    const char *outcomes[TSB_OUTCOME_COUNT];
    column->values.integers = out->integers;
    // clang-format off
    switch (column->field) {
    case FIELD_RUN:       EACH(out->texts[i] = item->run->label); break;
    case FIELD_ITERATION: EACH(out->integers[i] = (int64_t)item->iteration->index); break;
    case FIELD_VISIT:     column->values.integers = (const int64_t *)in.visit; break;
    case FIELD_DEPTH:     EACH(out->integers[i] = in.depth[i]); break;
    case FIELD_G:         column->values.reals = in.g; break;
    case FIELD_H:         column->values.reals = in.h; break;
    case FIELD_F:         EACH(out->reals[i] = in.g[i] + in.h[i]); break;
    case FIELD_ACTION:    EACH(out->texts[i] = action_name(item->run, in.action[i], out->numbers[i])); break;
    case FIELD_STATE:     EACH(out->texts[i] = *in.state[i] ? in.state[i] : NULL); break;
    case FIELD_TIME:      column->values.reals = in.time; break;
    // clang-format on
    case FIELD_PARENT:
        EACH(out->missing[i] = in.parent[i] == TSB_NO_VISIT);
        column->values = (tsb_vector){TSB_INTEGER, .integers = (const int64_t *)in.parent,
                                      .missing = out->missing};
        break;
    case FIELD_OUTCOME:
        for (tsb_outcome outcome = 0; outcome < TSB_OUTCOME_COUNT; outcome++)
            outcomes[outcome] = tsb_outcome_name(outcome);
#pragma GCC unroll 8
        for (size_t i = 0; i < in.count; i++)
            out->texts[i] = outcomes[in.outcome[i]];
        break;
    default:
        column->values = in.values[column->field - FIELD_EXTRAS];
    }
}

/* ---- Their parents' values ---- */

/* A text is copied, since the parent may be replaced before the batch ends; and until the copies
 * have stopped moving, its value is where it starts. */
static void recall(struct event_expressions *set, const int64_t *parent, size_t row)
{
    const char *text = NULL;
    for (struct event_column *at = set->columns; at < set->columns + set->column_count; at++) {
        struct column_memory *out = at->memory;
        if (!at->of_parent)
            continue;
        if (at->values.type == TSB_REAL && !parent) {
            out->reals[row] = NAN;
            continue;
        }
        out->integers[row] = parent ? parent[at->cell] : 0;
        out->missing[row] = at->values.type != TSB_REAL && (!parent || parent[at->cell + 1]);
        if (at->values.type != TSB_TEXT || out->missing[row])
            continue;
        size_t length = (size_t)out->integers[row];
        text = text ? text : node_store_state(&set->visits, parent);
        out->integers[row] = (int64_t)set->texts.size;
        buffer_append(&set->texts, text, length);
        buffer_append_char(&set->texts, '\0');
        text += length;
    }
}

static bool remember(struct event_expressions *set, const tsb_batch *batch, size_t row)
{
    const struct event_column *end = set->columns + set->column_count;
    const size_t start = set->texts.size;
    for (const struct event_column *at = set->columns; at < end; at++)
        if (at->of_parent && at->values.type == TSB_TEXT && set->columns[at->own].values.texts[row])
            buffer_append_text(&set->texts, set->columns[at->own].values.texts[row]);
    const char *texts = set->texts.size > start ? buffer_text(&set->texts) + start : NULL;
    if (set->texts.failed)
        return false;
    /* By depth, nothing looks at the numbers. */
    int64_t *visit =
        set->visits.lean
            ? node_store_add_lean(&set->visits, batch->visit[row], batch->parent[row])
            : node_store_add(&set->visits, set->visits.by_depth ? 0 : batch->visit[row],
                             set->visits.by_depth ? 0 : batch->parent[row], batch->depth[row],
                             texts);
    set->texts.size = start;
    for (const struct event_column *at = set->columns; visit && at < end; at++) {
        if (!at->of_parent)
            continue;
        tsb_value value = tsb_vector_value(&set->columns[at->own].values, row);
        bool is_text = at->values.type == TSB_TEXT;
        visit[at->cell] = !is_text        ? value.integer
                          : value.missing ? 0
                                          : (int64_t)strlen(value.text);
        if (at->values.type != TSB_REAL)
            visit[at->cell + 1] = value.missing;
    }
    return visit != NULL;
}

static bool load_parents(struct event_expressions *set, const tsb_batch *batch)
{
    const tsb_batch in = *batch;
    set->texts.size = 0;
    for (size_t row = 0; row < in.count; row++) {
        recall(set,
               node_store_parent(&set->visits, set->visits.by_depth ? 0 : in.parent[row],
                                 in.depth[row]),
               row);
        if (tsb_is_visit(in.outcome[row]) && !remember(set, batch, row))
            return false;
    }
    for (struct event_column *at = set->columns; at < set->columns + set->column_count; at++) {
        struct column_memory *out = at->memory;
        if (!at->of_parent)
            continue;
        at->values.integers = out->integers;
        at->values.missing = at->values.type == TSB_INTEGER ? out->missing : NULL;
        if (at->values.type == TSB_TEXT && !set->texts.failed)
            EACH(out->texts[i] = out->missing[i] ? NULL : set->texts.bytes + out->integers[i]);
    }
    return !set->texts.failed && !set->visits.failed;
}

bool event_expressions_load(struct event_expressions *set, const tsb_item *item)
{
    for (struct event_column *at = set->columns; at < set->columns + set->column_count; at++)
        if (!at->of_parent)
            load_column(at, item);
    if (set->uses_parents && !load_parents(set, item->batch))
        return false;
    for (size_t i = 0; i < set->count; i++) {
        struct expression_column *named = set->expressions[i]->columns;
        for (size_t column = 0; column < set->expressions[i]->column_count; column++)
            named[column].values = set->columns[named[column].source].values;
    }
    return true;
}

void event_expressions_free(struct event_expressions *set)
{
    for (size_t i = 0; i < set->column_capacity; i++)
        free(set->columns[i].memory);
    free(set->columns);
    free(set->expressions);
    node_store_free(&set->visits);
    buffer_free(&set->texts);
}
