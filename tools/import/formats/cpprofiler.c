/* What a constraint solver sends to CP-Profiler: a start, its nodes and restarts, and "done". */
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/text.h"
#include "import/log_fields.h"
#include "import/log_format.h"
#include "import/open_branches.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum own { THREAD, NODE, ALTERNATIVE, VARIABLE, NOGOOD, INFO, OWN_COUNT };

static const char *const own_names[OWN_COUNT] = {"thread",   "node",   "alternative",
                                                 "variable", "nogood", "info"};

/* What is known of one search. */
struct search {
    struct open_branches open;
    size_t columns[OWN_COUNT]; /* one more than each one's number, once it has had a value */
    bool is_done, restart_is_due, ends_at_solution;
};

struct profiler_reader {
    struct message_reader messages;
    struct search search;
    const char *objective; /* the variable's name, or NULL */
    struct run_builder *builder;
    bool ignores[OWN_COUNT];
    struct buffer variable;
};

/* ---- A node's texts ---- */

/* "q[3] != 5" branches on q[3]. Choco puts the decision's number first, as in "d_2: q[3]=5". */
static const char *variable_of(const char *label, struct buffer *variable)
{
    const char *colon = starts_with(label, "d_") ? strstr(label, ": ") : NULL;
    label = colon ? colon + 2 : label;
    variable->size = 0;
    buffer_append(variable, label, strcspn(label, " =!<>"));
    return buffer_text(variable);
}

static bool is_in_name(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

/* Gecode and Choco write `x = 5`, and Chuffed `"x":[5]` or `"x":[[5,5]]`. */
static bool find_value(const char *info, const char *name, double *value)
{
    for (const char *at = info; (at = strstr(at, name)); at++) {
        const char *sign = at + strlen(name);
        sign += strspn(sign, "\" ");
        if ((at > info && is_in_name(at[-1])) || (*sign != '=' && *sign != ':'))
            continue;
        const char *digits = sign + 1 + strspn(sign + 1, "\"[ ");
        char number[NUMBER_ROOM] = "";
        size_t length = strspn(digits, "0123456789+-.eE");
        if (length < sizeof number && parse_real(memcpy(number, digits, length), value))
            return true;
    }
    return false;
}

/* ---- Nodes ---- */

static bool find_column(struct profiler_reader *reader, enum own own, size_t *column)
{
    size_t *known = &reader->search.columns[own];
    if (!*known && !own_column_named(&reader->builder->run.pending.own, own_names[own], column))
        return false;
    *known = *known ? *known : *column + 1;
    *column = *known - 1;
    return true;
}

/* A negative number is none. */
static bool set_number(struct profiler_reader *reader, enum own own, int32_t number)
{
    struct pending_events *pending = &reader->builder->run.pending;
    size_t column;
    return number < 0 || reader->ignores[own] ||
           (find_column(reader, own, &column) &&
            own_set_integer(&pending->own, column, pending->count - 1, number));
}

static bool set_text(struct profiler_reader *reader, enum own own, const char *text)
{
    struct pending_events *pending = &reader->builder->run.pending;
    size_t column;
    return !*text || reader->ignores[own] ||
           (find_column(reader, own, &column) &&
            own_set_spelled(&pending->own, column, pending->count - 1, text, true, NULL));
}

static bool add_solution(struct profiler_reader *reader, const char *info)
{
    double cost = NAN;
    if (reader->objective && !find_value(info, reader->objective, &cost))
        return fail("the solver sent no value of '%.60s' with its solution, but this: '%.200s'",
                    reader->objective, info);
    return builder_solve_here(reader->builder, cost);
}

static bool forget_closed_nodes(struct profiler_reader *reader)
{
    struct open_branches *open = &reader->search.open;
    uint64_t *visits = branches_prune(open) ? allocate(open->count + 1, sizeof *visits) : NULL;
    for (size_t i = 0; visits && i < open->count; i++)
        visits[i] = open->branches[i].visit;
    bool ok = visits && builder_keep_only(reader->builder, visits, open->count);
    free(visits);
    return ok;
}

static bool add_node(struct profiler_reader *reader, const struct profiler_message *message)
{
    static const tsb_outcome outcomes[] = {[STATUS_SOLVED] = TSB_GOAL,
                                           [STATUS_FAILED] = TSB_LEAF,
                                           [STATUS_BRANCH] = TSB_EXPANDED,
                                           [STATUS_SKIPPED] = TSB_SKIPPED};
    struct search *search = &reader->search;
    struct open_branches *open = &search->open;
    struct run_builder *builder = reader->builder;
    if (branches_pruning_is_due(open) && !forget_closed_nodes(reader))
        return false;
    bool is_root = message->parent.number < 0, is_visit = message->status != STATUS_SKIPPED;
    size_t parent = is_root ? NO_BRANCH : branches_find(open, message->parent);
    if (!is_root && parent == NO_BRANCH)
        return fail("the parent, node %" PRId32 " of thread %" PRId32 ", is no open branch",
                    message->parent.number, message->parent.thread);
    if (!branches_add(open, message, parent, builder->run.next_visit))
        return false;
    /* In a portfolio, each thread has a tree of its own, which outlasts the others' restarts. */
    if (is_root && is_visit && builder->run.iteration_visits && open->threads_with_roots == 1)
        builder_begin_iteration(builder, builder->run.iteration.index + 1, NAN);
    open->jumps_back |= *message->texts[TEXT_NOGOOD] != '\0';
    search->restart_is_due &= !is_root;
    search->is_done = false;
    search->ends_at_solution = message->status == STATUS_SOLVED;

    const char *label = message->texts[TEXT_LABEL];
    struct log_event event = log_event(LINK_BY_NUMBER, outcomes[message->status]);
    event.place.parent = is_root ? TSB_NO_VISIT : open->branches[parent].visit;
    event.action = *label ? label : NULL;
    return builder_add(builder, &event) && set_number(reader, THREAD, message->node.thread) &&
           set_number(reader, NODE, message->node.number) &&
           set_number(reader, ALTERNATIVE, is_root ? -1 : message->alternative) &&
           set_text(reader, VARIABLE, variable_of(label, &reader->variable)) &&
           !reader->variable.failed && set_text(reader, NOGOOD, message->texts[TEXT_NOGOOD]) &&
           set_text(reader, INFO, message->texts[TEXT_INFO]) &&
           (message->status != STATUS_SOLVED || add_solution(reader, message->texts[TEXT_INFO]));
}

/* ---- Searches ---- */

/* A solver that fails at the root sends no node for it. One that learns does the same at any node
 * that has no decision above it, which is then the only one awaited. */
static bool is_complete(struct search *search)
{
    return search->restart_is_due || branches_awaited(&search->open) <= search->open.jumps_back;
}

/* The protocol does not say why a search ended, so its tree must. */
static void judge_ending(struct profiler_reader *reader)
{
    struct search *search = &reader->search;
    tsb_result *result = &reader->builder->run.result;
    bool has_solution = result->ending == TSB_SOLVED, complete = is_complete(search);
    /* Other threads go on for a while after the solution that was wanted. */
    bool has_enough = has_solution && !reader->objective &&
                      (search->ends_at_solution || search->open.thread_names.count > 1);
    /* Choco and older Gecodes hang up without saying "done". Chuffed, which learns, says it. */
    bool is_whole =
        search->is_done || (!search->open.jumps_back && !reader->messages.is_torn &&
                            search->open.threads_with_roots && (complete || has_enough));
    if (!is_whole) {
        result->ending = TSB_INTERRUPTED;
        result->reason = "the solver stopped sending";
        if (!interrupted())
            notice("%s: the solver stopped %s, so the run is marked as interrupted",
                   reader->builder->run.label,
                   reader->messages.is_torn ? "inside a message" : "with nodes still open");
    } else if (complete) {
        result->ending = has_solution ? TSB_SOLVED : TSB_EXHAUSTED;
    } else {
        result->ending = has_enough ? TSB_SOLVED : TSB_LIMIT;
        result->reason = "nodes were still open";
    }
}

static bool begin_search(struct profiler_reader *reader)
{
    if (builder_in_run(reader->builder))
        judge_ending(reader);
    branches_free(&reader->search.open);
    reader->search = (struct search){0};
    return builder_begin_run(reader->builder, NULL);
}

static bool take_message(struct profiler_reader *reader, const struct profiler_message *message)
{
    if (message->type == MESSAGE_START)
        return begin_search(reader);
    if (!builder_in_run(reader->builder) && !begin_search(reader))
        return false;
    if (message->type == MESSAGE_NODE)
        return add_node(reader, message);
    reader->search.is_done = message->type == MESSAGE_DONE;
    reader->search.restart_is_due |=
        message->type == MESSAGE_RESTART && reader->search.open.threads_with_roots <= 1;
    return true;
}

static bool read_profile(struct source *source, const char *sample,
                         const struct import_settings *settings, struct run_builder *builder)
{
    (void)sample;
    struct profiler_reader reader = {.messages.source = source,
                                     .objective = settings->maximize ? settings->maximize
                                                                     : settings->minimize,
                                     .builder = builder};
    for (size_t i = 0; i < OWN_COUNT; i++)
        reader.ignores[i] = place_in_list(settings->ignore, own_names[i]) != NOT_IN_LIST;
    builder->looks_back = true;
    builder->keeps_every_solution = !reader.objective;
    builder->maximises = settings->maximize != NULL;
    builder->to_come = TSB_ACTION | TSB_EXTRAS;

    struct profiler_message message;
    while (!interrupted() && message_next(&reader.messages, &message) &&
           take_message(&reader, &message))
        continue;
    bool ok = !has_failed() ||
              fail_in("%s: message %" PRIu64, source_name(source), reader.messages.count);
    if (ok && builder_in_run(builder))
        judge_ending(&reader);
    message_reader_free(&reader.messages);
    branches_free(&reader.search.open);
    buffer_free(&reader.variable);
    return ok;
}

const struct log_format cpprofiler_format = {
    .recognises_bytes = begins_with_start_message, .read = read_profile, .names_objective = true};
