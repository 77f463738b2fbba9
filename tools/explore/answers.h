/* The answer to each question of protocol.md, as JSON. The server and the offline file give the
 * same ones. Whatever fails records why. */
#ifndef EXPLORE_ANSWERS_H
#define EXPLORE_ANSWERS_H

#include "explore/explore.h"
#include "explore/json_writer.h"
#include "explore/open_run.h"

/* All that is known of the input. Any number of threads may use it. */
struct explorer {
    struct catalogue catalogue;
    struct open_runs open_runs;
    struct saved_searches searches; /* the user's, or else some that suit every run */
    bool has_own_searches;
};

/* Lists the runs of the tool's input. Free the explorer either way. */
MUST_CHECK bool explorer_begin(struct explorer *explorer, const struct tool *tool,
                               const struct saved_searches *searches);
void explorer_free(struct explorer *explorer);

/* An answer in the making. */
struct answer {
    struct explorer *explorer;
    const struct question *question;
    struct work *work;
    struct json *json;

    /* Set by the two functions below, and given back at the end. */
    struct open_run *run;
    struct run_cursor *cursor;
};

/* Takes the question's run, with its index. Other questions about it wait meanwhile. */
MUST_CHECK bool answer_take_run(struct answer *answer);

/* Opens a reader of the question's run for this answer alone, as long work needs. */
MUST_CHECK bool answer_open_cursor(struct answer *answer);

/* Writes the members of the answer's object. */
typedef bool answer_function(struct answer *answer);

struct question_kind {
    const char *name;
    answer_function *write;
    bool is_slow; /* it may read a whole run each time, and so gives way to other work */
    bool is_kept; /* and its answer is small, and likely to be wanted again */
};

/* Or NULL. */
const struct question_kind *question_kind_named(const char *name);

/* Refuses a run that does not exist, and a range that runs backward. */
MUST_CHECK bool check_question(const struct explorer *explorer, const struct question *question);

/* Sets `text`, for the caller to free. */
MUST_CHECK bool answer_question(struct explorer *explorer, answer_function *write,
                                const struct question *question, struct work *work,
                                struct buffer *text);

/* The recorded failure as an answer, for the caller to free. */
struct buffer error_answer(void);

/* ---- run_answers.c ---- */
answer_function answer_runs, answer_run, answer_timeline;

/* ---- tree_answers.c ---- */
answer_function answer_tree, answer_nodes, answer_node;

/* ---- find_answers.c ---- */
answer_function answer_find, answer_matches;

/* Moves to the nearest visit in the question's direction, or to TSB_NO_VISIT. */
MUST_CHECK bool find_nearest_visit(struct answer *answer, struct run_cursor *cursor,
                                   uint64_t *visit);

/* ---- analysis_answers.c ---- */
answer_function answer_findings, answer_parting;

/* ---- map_answer.c ---- */
answer_function answer_map;

/* ---- playback.c ---- */
answer_function answer_playback;

#endif
