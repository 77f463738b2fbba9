/* A recorder's work, all of it on the recorder's own thread: turns the commands of a search into
 * runs. recording.c has the commands and the life of a run, and recording_ids.c the searches that
 * name their nodes by id. A function that returns false has ended the recording. */
#ifndef TSB_RECORDING_RECORDING_H
#define TSB_RECORDING_RECORDING_H

#include "recording/command_ring.h"
#include "recording/held_events.h"
#include "recording/id_table.h"
#include "recording/run_description.h"

enum { CAUSE_ROOM = 320 };

/* How the run that is going on names its nodes. */
enum naming { NO_RUN, NO_NODE_YET, BY_NESTING, BY_ID };

/* Start from {0}, and set `names` and the held events' writer. */
struct recording {
    const char *const *names; /* of the columns, by number */
    tsb_status status;
    char cause[CAUSE_ROOM];
    struct bytes long_text;

    struct run_description description;
    bool has_ended_run; /* since the description last changed */
    double clock, began;

    enum naming naming;
    struct held_events held;
    uint64_t events_at_tick;

    bool has_goal; /* that is yet to be reported, since its values may still be set */
    size_t goal_level;
    double goal_cost;
    bool is_solved;
    double best_cost; /* NaN if any solution is worth reporting */

    uint32_t thread;          /* that entered the root */
    uint64_t marked_expanded; /* the latest event that was, plus one */

    struct id_table nodes;
    uint32_t current;         /* the node of the open event */
    uint64_t iteration_visit; /* the number of the iteration's first */
    bool has_set, has_states, spells_ids;
};

/* Carries out the commands from `*at` up to `end`, and moves `*at` past each one. */
bool tsb_recording_run(struct recording *recording, struct command_ring *ring, const uint64_t **at,
                       const uint64_t *end);

/* Gets all that was there at the call before to the operating system. */
bool tsb_recording_tick(struct recording *recording);

/* Ends the run and the stream, or after a failure leaves what can be salvaged. */
void tsb_recording_finish(struct recording *recording, tsb_ending ending, const char *reason);

void tsb_recording_free(struct recording *recording);

/* Seconds on a clock that never goes back. */
double tsb_recording_clock(void);

/* ---- Between its two files ---- */

/* Returns false. */
bool tsb_refuse(struct recording *recording, tsb_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

/* Whether the run names its nodes in that way. It begins a run if none is going on. */
bool tsb_settle_naming(struct recording *recording, enum naming naming);

/* Reports the pending goal as a solution, if it is the best so far. */
bool tsb_report_goal(struct recording *recording);

bool tsb_add_event(struct recording *recording, tsb_outcome outcome, uint64_t id, uint64_t parent,
                   double g, double h);
bool tsb_pop_id(struct recording *recording, uint64_t id);
/* Closes the open event, if there is one. */
bool tsb_close_id_event(struct recording *recording);
/* Follows the open event, which is no visit, by a visit to its node. */
bool tsb_visit_current(struct recording *recording);
/* Gives the latest solution the path to the open event. */
bool tsb_hold_id_path(struct recording *recording);
/* Call it before the run's first state is set. */
void tsb_stop_spelling_ids(struct recording *recording);

#endif
