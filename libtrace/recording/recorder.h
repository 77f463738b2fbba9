/* The inside of a recorder. recorder.c turns the search's calls into commands, and
 * recorder_thread.c starts and stops the thread that carries them out. */
#ifndef TSB_RECORDING_RECORDER_H
#define TSB_RECORDING_RECORDER_H

#include "recording/recording.h"

enum { RECENT_NAMES = 128 };

struct tsb_recorder {
    /* The search's own. */
    bool has_thread;
    atomic_flag is_joined; /* by closing, or at the program's exit */
    pid_t process;
    pthread_t thread;
    struct recent_name {
        const char *name;
        int column;
    } recent_names[RECENT_NAMES];

    /* Set before the thread starts, or before it is told of them. */
    const char *names[MOST_COLUMNS];
    char *path; /* only if failures are printed */
    int descriptor;
    tsb_write_function *write;
    void *destination;
    struct codec codec; /* the writer's, as far as the thread cannot safely set it up */

    /* Between the two. Each text is whole before the field that announces it is set. */
    atomic_flag has_reason;
    char reason[CAUSE_ROOM]; /* for the interruption */
    atomic_bool is_interrupted, is_closing, is_finished;
    _Atomic tsb_status status;
    char cause[CAUSE_ROOM];
    struct command_ring ring;
};

/* One with no file or thread as yet. NULL when out of memory. */
tsb_recorder *tsb_recorder_new(void);

/* Whether this process has the recorder's thread. A forked child does not. */
bool tsb_recorder_is_live(const tsb_recorder *recorder);

/* Makes the next command note the time first, since it may begin a run. */
static inline void expect_run(tsb_recorder *recorder)
{
    recorder->ring.limit = recorder->ring.words;
}

#endif
