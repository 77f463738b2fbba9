/* VBC. A node is painted as solved only after its children are made, so they wait for it. */
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "import/solver_log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_NODE NOT_IN_DICTIONARY

enum { COLOUR_SOLVED = 2, COLOUR_CUT_OFF = 4, COLOUR_SOLUTION = 14, LONGEST_PART = 256 };

struct vbc_node {
    size_t parent, first_child, last_child, next_sibling, branching;
    uint64_t visit;
    uint32_t depth;
    double bound;
    bool queued, cut_off, has_solution;
};

struct reader {
    struct builder *builder;
    struct dictionary ids, branchings;
    struct vbc_node *nodes;
    size_t capacity;
    double time;
};

static bool add_event(struct reader *reader, const struct vbc_node *node, tsb_outcome outcome)
{
    struct log_event event = log_event(LINK_BY_NUMBER, outcome);
    event.place.depth = node->depth;
    if (node->parent != NO_NODE)
        event.place.parent = reader->nodes[node->parent].visit;
    if (node->branching != NOT_IN_DICTIONARY)
        event.action = dictionary_text(&reader->branchings, node->branching);
    event.unless_parent = tsb_is_visit(outcome);
    return add_solver_event(reader->builder, &event, node->bound, reader->time);
}

static bool queue(struct reader *reader, struct vbc_node *node)
{
    if (node->queued || node->parent == NO_NODE)
        return true;
    node->queued = true;
    bool ok = add_event(reader, node, TSB_QUEUED);
    reader->builder->run.result.generated++;
    return ok;
}

static bool visit(struct reader *reader, struct vbc_node *node)
{
    struct run_in_progress *run = &reader->builder->run;
    if (node->parent == NO_NODE && run->iteration_visits)
        builder_begin_iteration(reader->builder, run->iteration.index + 1, NAN);
    tsb_outcome outcome = node->has_solution ? TSB_GOAL : node->cut_off ? TSB_CUTOFF : TSB_LEAF;
    bool ok = queue(reader, node) && add_event(reader, node, outcome);
    node->visit = run->next_visit - 1;
    for (size_t at = node->first_child; ok && at != NO_NODE; at = reader->nodes[at].next_sibling)
        ok = queue(reader, &reader->nodes[at]);
    return ok;
}

static bool paint(struct reader *reader, struct vbc_node *node, const char *word)
{
    uint64_t colour;
    if (!parse_unsigned(word, &colour))
        return fail("the colour is '%.60s', which is not a whole number", word);
    node->cut_off |= colour == COLOUR_CUT_OFF;
    node->has_solution |= colour == COLOUR_SOLUTION;
    return colour != COLOUR_SOLVED || node->visit != TSB_NO_VISIT || visit(reader, node);
}

static bool find_node(const struct reader *reader, const char *id, size_t *number)
{
    *number = dictionary_find(&reader->ids, id);
    return *number != NO_NODE || fail("no N line has made the node '%.60s'", id);
}

static bool make_node(struct reader *reader, char *line)
{
    const char *parent_id = next_word(&line), *id = next_word(&line);
    size_t parent = NO_NODE, known = reader->ids.count, number;
    if ((strcmp(parent_id, "0") != 0 && !find_node(reader, parent_id, &parent)) ||
        !RESERVE(reader->nodes, reader->capacity, known + 1) ||
        !dictionary_add(&reader->ids, id, &number))
        return false;
    if (number < known)
        return fail("the node '%.60s' is made twice", id);
    struct vbc_node *nodes = reader->nodes;
    nodes[number] = (struct vbc_node){
        parent, NO_NODE, NO_NODE, NO_NODE, NOT_IN_DICTIONARY, .visit = TSB_NO_VISIT, .bound = NAN};
    if (parent != NO_NODE) {
        size_t last = nodes[parent].last_child;
        *(last == NO_NODE ? &nodes[parent].first_child : &nodes[last].next_sibling) = number;
        nodes[parent].last_child = number;
        nodes[number].depth = nodes[parent].depth + 1;
    }
    return paint(reader, &nodes[number], next_word(&line));
}

/* What follows `label` in a node's text, up to the next of its literal escapes. */
static bool find_part(const char *text, const char *label, char part[LONGEST_PART])
{
    const char *at = strstr(text, label);
    if (!at)
        return false;
    at += strlen(label);
    at += starts_with(at, "\\t") ? 2 : strspn(at, " \t");
    size_t length = strcspn(at, "\\");
    while (length > 0 && strchr(" \t", at[length - 1]))
        length--;
    snprintf(part, LONGEST_PART, "%.*s", (int)length, at);
    return true;
}

/* "t_x1 [0,1] <= 0.000000" is the action "t_x1<=0". The domain changes as the node is solved. */
static bool name_branching(struct reader *reader, struct vbc_node *node, char *part)
{
    const char *variable = next_word(&part);
    next_word(&part);
    const char *relation = next_word(&part);
    char name[LONGEST_PART + NUMBER_ROOM];
    double value;
    if (!parse_real(next_word(&part), &value))
        return true;
    *put_real(stpcpy(stpcpy(name, variable), relation), value + 0.0) = '\0';
    return dictionary_add(&reader->branchings, name, &node->branching);
}

static bool take_text(struct reader *reader, struct vbc_node *node, const char *text)
{
    char part[LONGEST_PART];
    double cost;
    if (find_part(text, "found better solution:", part))
        return read_bound(part, "solution", &cost) && add_incumbent(reader->builder, cost);
    return (!find_part(text, "bound:", part) || read_bound(part, "bound", &node->bound)) &&
           (!find_part(text, "var:", part) || name_branching(reader, node, part));
}

static bool read_clock(char *word, double *time)
{
    *time = 0;
    for (char *part; (part = strsep(&word, ":"));) {
        double value;
        if (!read_bound(part, "time", &value))
            return false;
        *time = round((*time * 60 + value) * 1e6) / 1e6;
    }
    return true;
}

static bool take_line(void *context, char *line)
{
    struct reader *reader = context;
    if (!read_clock(next_word(&line), &reader->time))
        return false;
    const char *type = next_word(&line);
    double global_bound;
    size_t number;
    if (strlen(type) != 1 || !strchr("NPIAUL", *type))
        return fail("'%.60s' is no type of VBC line", type);
    if (*type == 'U' || *type == 'L')
        return read_bound(next_word(&line), "bound", &global_bound);
    if (*type == 'N')
        return make_node(reader, line);
    if (!find_node(reader, next_word(&line), &number))
        return false;
    return *type == 'P' ? paint(reader, &reader->nodes[number], next_word(&line))
                        : take_text(reader, &reader->nodes[number], line);
}

/* A node that is cut off can still be painted as solved, so only the end shows it was not. */
static bool add_unvisited(struct reader *reader)
{
    bool ok = true;
    for (size_t i = 0; ok && i < reader->ids.count; i++) {
        struct vbc_node *node = &reader->nodes[i];
        ok = queue(reader, node) && (!node->cut_off || node->visit != TSB_NO_VISIT ||
                                     add_event(reader, node, TSB_SKIPPED));
    }
    return ok;
}

bool read_vbc(struct source *source, const struct import_settings *settings,
              struct builder *builder)
{
    (void)settings;
    struct reader reader = {.builder = builder};
    bool ok = read_solver_lines(source, take_line, &reader) && add_unvisited(&reader);
    dictionary_free(&reader.ids);
    dictionary_free(&reader.branchings);
    free(reader.nodes);
    return ok;
}
