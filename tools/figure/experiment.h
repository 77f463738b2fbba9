/* An experiment: the effort that each method spent on each instance, from a table with a row for
 * each run, such as ts-stat's. It holds a few numbers a run.
 *
 *     experiment = experiment_new(&texts);
 *     experiment_add(experiment, item);             for each item
 *     experiment_finish(experiment);
 *
 * An unsolved run's effort is HUGE_VAL, so it ranks above every other and is never mistaken for
 * one. A run that says nothing true of the effort is set aside, and counted. */
#ifndef FIGURE_EXPERIMENT_H
#define FIGURE_EXPERIMENT_H

#include "figure/row_query.h"

#define NO_INSTANCE SIZE_MAX

/* Why a row is in no method's runs. */
enum set_aside {
    ASIDE_DAMAGED,
    ASIDE_FILTERED, /* and the effort is of only what was kept */
    ASIDE_UNKNOWN,  /* its outcome */
    ASIDE_NO_EFFORT,
    ASIDE_REASONS
};

struct experiment_run {
    size_t method, instance;
    double effort, length;
    uint64_t fingerprint; /* of all in its row but its label and its time */
    bool is_ambiguous;    /* another run of the method has its instance's name, and differs */
};

struct experiment_method {
    char *name;
    struct experiment_run *runs; /* by instance */
    size_t count, solved;
    size_t group_size; /* of the start of its key that names its group */
};

struct experiment {
    struct row_query query; /* its y is the effort */
    struct dictionary method_names, instances;
    struct experiment_method *methods; /* in order of appearance */
    size_t method_count, method_capacity;
    struct experiment_run *runs;
    size_t run_count, run_capacity, solved;

    size_t set_aside[ASIDE_REASONS];
    size_t repeats;   /* runs that were merged with an equal one */
    size_t ambiguous; /* runs */
    bool has_instances;
    bool has_own_query;                 /* the caller's to set: the user gave some expression */
    bool lacks_outcomes;                /* so every run with an effort counts as solved */
    struct dictionary foreign_outcomes; /* words that are not ours, and count as unsolved */

    struct query_texts texts;
    struct buffer key;
};

/* `texts` gives the effort as y, and may give a condition, the columns to use in place of `method`
 * as the group, and those in place of `problem` as the instance. They must outlast the experiment.
 * NULL when out of memory. */
MUST_CHECK struct experiment *experiment_new(const struct query_texts *texts);

/* Takes each item of the tables. Fails if an expression does not suit one. */
MUST_CHECK bool experiment_add(struct experiment *experiment, const tsb_item *item);

/* Fills in the methods. Runs of one search that differ only in their time become one, with the
 * median effort. Fails as experiment_add does. */
MUST_CHECK bool experiment_finish(struct experiment *experiment);

/* Whether every method ran just the instances that the first did. */
bool experiment_is_balanced(const struct experiment *experiment);

/* Whether the solutions' lengths were chosen: there are three or more, and each method solved
 * equally many instances of each, and several. */
bool experiment_is_by_length(const struct experiment *experiment);

/* A method's efforts in rising order, for the caller to free. NULL when out of memory. */
MUST_CHECK double *experiment_efforts(const struct experiment_method *method);

struct effort_pair {
    double first, second;
};

/* The caller frees `pairs`. */
struct pairing {
    struct effort_pair *pairs;
    size_t count;
    size_t unmatched; /* instances that only one of the methods has a run for */
    size_t nameless;  /* runs that name no instance */
    size_t ambiguous; /* instances whose name does not tell which runs belong together */
};

/* Pairs two methods' runs by instance. Fails only for lack of memory. */
MUST_CHECK bool experiment_pair(const struct experiment_method *first,
                                const struct experiment_method *second, struct pairing *pairing);

/* Accepts NULL. */
void experiment_free(struct experiment *experiment);

#endif
