/* A recorder's life: its file, its thread, and the list by which a signal handler finds it.
 *
 * The thread takes no lock of the program's and never calls malloc, so it can finish the trace
 * whatever the search was doing when it was stopped. */
#include "recording/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* An event is written by the second tick after it, which leaves time to spare within a second. */
#define TICK_SECONDS 0.3

enum { STACK_BYTES = 1 << 20, SIGNAL_PATIENCE_SECONDS = 10 };

/* ---- The open recorders ---- */

/* The list only grows, and its places are used again, so it can be walked without a lock. */
struct listed_recorder {
    _Atomic(tsb_recorder *) recorder;
    struct listed_recorder *next;
};

static _Atomic(struct listed_recorder *) open_recorders;
static atomic_uint walkers;

static bool add_to_list(tsb_recorder *recorder)
{
    for (struct listed_recorder *place = open_recorders; place; place = place->next) {
        tsb_recorder *none = NULL;
        if (atomic_compare_exchange_strong(&place->recorder, &none, recorder))
            return true;
    }
    struct listed_recorder *place = calloc(1, sizeof *place);
    if (!place)
        return false;
    place->recorder = recorder;
    while (!atomic_compare_exchange_weak(&open_recorders, &place->next, place))
        ;
    return true;
}

static void pause_briefly(void)
{
    poll(NULL, 0, 1);
}

static void remove_from_list(tsb_recorder *recorder)
{
    for (struct listed_recorder *place = open_recorders; place; place = place->next)
        if (place->recorder == recorder)
            place->recorder = NULL;
    while (walkers && recorder->process == getpid())
        pause_briefly();
}

bool tsb_recorder_is_live(const tsb_recorder *recorder)
{
    return recorder->has_thread && recorder->process == getpid();
}

static void ask_to_stop(tsb_recorder *recorder, const char *reason)
{
    if (!atomic_flag_test_and_set(&recorder->has_reason)) {
        memcpy(recorder->reason, reason, strnlen(reason, sizeof recorder->reason - 1));
        recorder->is_interrupted = true;
    }
    tsb_ring_wake(&recorder->ring);
}

static void join_once(tsb_recorder *recorder)
{
    if (recorder->has_thread && !atomic_flag_test_and_set(&recorder->is_joined))
        pthread_join(recorder->thread, NULL);
}

/* All are asked before any is waited for, so that they finish side by side. */
static void interrupt_all(const char *reason, double patience)
{
    const int error = errno;
    const double start = tsb_recording_clock();
    walkers++;
    for (int waiting = 0; waiting <= 1; waiting++) {
        for (struct listed_recorder *place = open_recorders; place; place = place->next) {
            tsb_recorder *recorder = place->recorder;
            if (!recorder || recorder->process != getpid())
                continue;
            ask_to_stop(recorder, reason);
            while (waiting && !recorder->is_finished && tsb_recording_clock() - start < patience)
                pause_briefly();
            if (waiting && patience == INFINITY) /* and so not in a signal handler */
                join_once(recorder);
        }
    }
    walkers--;
    errno = error;
}

/* A full pipe must not keep a signal from ending the program. */
void tsb_interrupt(const char *reason)
{
    interrupt_all(reason ? reason : "", SIGNAL_PATIENCE_SECONDS);
}

/* This runs after the program's own atexit functions and destructors, which may still record. */
__attribute__((destructor)) static void interrupt_at_exit(void)
{
    interrupt_all("the program exited without closing its recorder", INFINITY);
}

/* ---- The thread ---- */

static void fail(tsb_recorder *recorder, tsb_status status, const char *cause)
{
    if (recorder->status != TSB_OK)
        return;
    snprintf(recorder->cause, sizeof recorder->cause, "%s", cause);
    recorder->status = status;
    if (!recorder->path)
        return;
    char line[2 * CAUSE_ROOM];
    snprintf(line, sizeof line, "tsb: %.300s: %s\n", recorder->path, recorder->cause);
    tsb_write_fully(STDERR_FILENO, line, strlen(line));
}

/* The thread blocks all signals, so it passes on the one that a writer to a closed pipe gets. */
static bool write_to_descriptor(void *destination, const void *bytes, size_t size)
{
    const tsb_recorder *recorder = destination;
    if (tsb_write_fully(recorder->descriptor, bytes, size))
        return true;
    if (errno == EPIPE)
        kill(getpid(), SIGPIPE);
    return false;
}

static void record(tsb_recorder *recorder, struct recording *recording)
{
    struct command_ring *ring = &recorder->ring;
    const uint64_t *at = ring->words;
    double next_tick = tsb_recording_clock() + TICK_SECONDS;
    for (;;) {
        /* These are read first, so that every command that came before them is seen. */
        const bool is_closing = recorder->is_closing, is_interrupted = recorder->is_interrupted;
        const uint64_t *end = atomic_load_explicit(&ring->written, memory_order_acquire);
        if (!tsb_recording_run(recording, ring, &at, end) || is_closing || is_interrupted) {
            tsb_recording_finish(recording, is_closing ? TSB_UNKNOWN : TSB_INTERRUPTED,
                                 is_interrupted && !is_closing ? recorder->reason : NULL);
            return;
        }
        const double now = tsb_recording_clock();
        if (now < next_tick) {
            tsb_ring_wait(ring, next_tick - now);
            continue;
        }
        next_tick = now + TICK_SECONDS;
        if (!tsb_recording_tick(recording)) {
            tsb_recording_finish(recording, TSB_UNKNOWN, NULL);
            return;
        }
    }
}

static void *run_thread(void *argument)
{
    tsb_recorder *recorder = argument;
    tsb_avoid_malloc();
    struct recording *recording = tsb_allocate(sizeof *recording);
    tsb_writer *writer = tsb_writer_to(recorder->write, recorder->destination, TSB_TRACES);
    if (recording && writer) {
        struct codec *codec = &writer->queue.encoder.space.codec;
        *codec = recorder->codec;
        tsb_writer_set_threads(writer, 0);
        recording->held.writer = writer;
        recording->names = recorder->names;
        record(recorder, recording);
        if (recording->status != TSB_OK)
            fail(recorder, recording->status, recording->cause);
        codec->deflater = (struct deflater){0};
    } else {
        fail(recorder, TSB_ERR_MEMORY, "out of memory");
    }
    recorder->is_finished = true;
    tsb_ring_abandon(&recorder->ring);
    if (recording)
        tsb_recording_free(recording);
    tsb_release(recording);
    tsb_writer_free(writer);
    return NULL;
}

/* Returns 0, or an error number. */
static int start_thread(tsb_recorder *recorder)
{
    /* The compressor gets its memory at its first use, and from malloc. */
    uint8_t room[16];
    size_t size;
    codec_vectors(&recorder->codec);
    if (tsb_deflate(&recorder->codec.deflater, "", 1, room, sizeof room, &size) != TSB_OK ||
        !add_to_list(recorder))
        return ENOMEM;
    pthread_attr_t attributes;
    sigset_t all, before;
    sigfillset(&all);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&recorder->thread, &attributes, run_thread, recorder);
    /* The program's thread-local variables are taken from the stack, and may not fit. */
    if (error == EINVAL)
        error = pthread_create(&recorder->thread, NULL, run_thread, recorder);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    recorder->has_thread = !error;
    if (error)
        recorder->is_finished = true;
    return error;
}

/* ---- Opening ---- */

tsb_recorder *tsb_recorder_new(void)
{
    static const char *const standard[] = {"g", "h", "action", "state", "time"};
    tsb_recorder *recorder = calloc(1, sizeof *recorder);
    if (!recorder)
        return NULL;
    memcpy(recorder->names + COLUMN_G, standard, sizeof standard);
    recorder->process = getpid();
    recorder->descriptor = -1;
    tsb_ring_open(&recorder->ring);
    return recorder;
}

/* The file is emptied only once it is locked, so that a second recorder cannot spoil the first's.
 */
static int open_file(tsb_recorder *recorder, const char *path)
{
    const bool is_standard = strcmp(path, "-") == 0;
    struct stat file;
    recorder->write = write_to_descriptor;
    recorder->destination = recorder;
    recorder->descriptor = is_standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                                       : open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (recorder->descriptor < 0 || fstat(recorder->descriptor, &file) != 0)
        return errno;
    if (isatty(recorder->descriptor))
        return EINVAL;
    if (is_standard || !S_ISREG(file.st_mode))
        return 0;
    if (flock(recorder->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return EBUSY;
    return ftruncate(recorder->descriptor, 0) == 0 ? 0 : errno;
}

/* A run goes by the name of its file until it is given a label. */
static void label_by_file(tsb_recorder *recorder, const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *ending = strrchr(name, '.');
    char label[256];
    if (ending && strcmp(ending, ".tsb") == 0) {
        snprintf(label, sizeof label, "%.*s", (int)(ending - name), name);
        tsb_describe(recorder, "label", label);
    }
}

static int start_on_file(tsb_recorder *recorder, const char *path)
{
    int error = open_file(recorder, path);
    label_by_file(recorder, path);
    return error ? error : start_thread(recorder);
}

/* One that cannot start is still a recorder, so that tsb_close can say so. */
tsb_recorder *tsb_record(const char *path, const char *algorithm)
{
    if (!path || !*path)
        return NULL;
    tsb_recorder *recorder = tsb_recorder_new();
    if (!recorder || !(recorder->path = strdup(path))) {
        fprintf(stderr, "tsb: %s: out of memory\n", path);
        free(recorder);
        return NULL;
    }
    tsb_describe(recorder, "algorithm", algorithm);
    const int error = start_on_file(recorder, path);
    if (error) {
        fail(recorder, error == ENOMEM ? TSB_ERR_MEMORY : TSB_ERR_IO,
             error == EBUSY    ? "another recorder is writing this file; give each its own"
             : error == EINVAL ? "a trace is binary, so send it to a file or a pipe"
                               : strerror(error));
    }
    return recorder;
}

static tsb_recorder *unless_failed(tsb_recorder *recorder, int error)
{
    if (!error)
        return recorder;
    tsb_close(recorder);
    errno = error;
    return NULL;
}

tsb_recorder *tsb_recorder_open(const char *path)
{
    tsb_recorder *recorder = tsb_recorder_new();
    return unless_failed(recorder, recorder ? start_on_file(recorder, path ? path : "") : ENOMEM);
}

tsb_recorder *tsb_recorder_to(tsb_write_function *write, void *destination)
{
    tsb_recorder *recorder = tsb_recorder_new();
    if (recorder) {
        recorder->write = write;
        recorder->destination = destination;
    }
    return unless_failed(recorder, recorder ? start_thread(recorder) : ENOMEM);
}

/* ---- Closing ---- */

tsb_status tsb_recorder_status(const tsb_recorder *recorder)
{
    return recorder ? recorder->status : TSB_OK;
}

const char *tsb_recorder_error(const tsb_recorder *recorder)
{
    return tsb_recorder_status(recorder) == TSB_OK ? "" : recorder->cause;
}

tsb_status tsb_recorder_finish(tsb_recorder *recorder)
{
    if (!recorder)
        return TSB_OK;
    if (tsb_recorder_is_live(recorder)) {
        recorder->is_closing = true;
        tsb_ring_wake(&recorder->ring);
        join_once(recorder);
    } else if (recorder->has_thread) {
        fail(recorder, TSB_ERR_USAGE, "after fork, only the parent may use the recorder");
    }
    recorder->has_thread = false;
    remove_from_list(recorder);
    if (recorder->descriptor >= 0 && close(recorder->descriptor) != 0 && errno != EINTR)
        fail(recorder, TSB_ERR_IO, strerror(errno));
    recorder->descriptor = -1;
    return recorder->status;
}

tsb_status tsb_close(tsb_recorder *recorder)
{
    const tsb_status status = tsb_recorder_finish(recorder);
    if (!recorder)
        return status;
    for (size_t column = COLUMN_EXTRAS; column < MOST_COLUMNS; column++)
        free((char *)recorder->names[column]);
    tsb_codec_free(&recorder->codec);
    tsb_ring_close(&recorder->ring);
    free(recorder->path);
    free(recorder);
    return status;
}
