#include "base/interrupt.h"

#include "base/platform.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    UPSTREAM_SECONDS = 3,
    ECHO_MILLISECONDS = 500 /* a repeat this soon is the same signal, as timeout(1) sends two */
};

static atomic_int received;
static _Atomic int64_t received_at;
static atomic_bool deferring, awaiting_upstream, in_background;
static const char *_Atomic unfinished_file;

static void die_of(int number)
{
    const char *path = unfinished_file;
    if (path)
        unlink(path);
    signal(number, SIG_DFL);
    raise(number);
}

static void on_alarm(int number)
{
    (void)number;
    die_of(received);
}

static void on_interrupt(int number, siginfo_t *origin, void *context)
{
    (void)context;
    if (number == SIGINT && in_background && origin->si_code != SI_USER)
        return;
    if (received) {
        if (coarse_milliseconds() - received_at > ECHO_MILLISECONDS)
            die_of(number);
        return;
    }
    received_at = coarse_milliseconds();
    received = number;
    if (deferring)
        return;
    if (!awaiting_upstream) {
        die_of(number);
        return;
    }
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    alarm(UPSTREAM_SECONDS);
}

static bool is_ignored(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void handle_signals(void)
{
    /* A script's background jobs are meant to survive Ctrl-C, but not kill(1). */
    in_background = is_ignored(SIGINT);
    struct sigaction interrupt = {.sa_sigaction = on_interrupt,
                                  .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGINT, &interrupt, NULL);
    sigaction(SIGTERM, &interrupt, NULL);

    struct sigaction fatal = {.sa_handler = die_of};
    if (!is_ignored(SIGHUP))
        sigaction(SIGHUP, &fatal, NULL);
    /* Whatever the parent arranged, a closed pipe ends the tool silently. */
    sigaction(SIGPIPE, &fatal, NULL);
    sigset_t closed_pipe;
    sigemptyset(&closed_pipe);
    sigaddset(&closed_pipe, SIGPIPE);
    pthread_sigmask(SIG_UNBLOCK, &closed_pipe, NULL);
    /* A file size limit is then a write error like any other. */
    signal(SIGXFSZ, SIG_IGN);
}

void defer_interrupts(void)
{
    deferring = true;
    alarm(0);
}

bool interrupted(void)
{
    return atomic_load_explicit(&received, memory_order_relaxed) != 0;
}

bool interrupt_was_deferred(void)
{
    return deferring && interrupted();
}

void await_upstream_on_interrupt(bool on)
{
    awaiting_upstream = on;
    if (!on && interrupted())
        alarm(0);
}

void remove_on_signal(const char *path)
{
    unfinished_file = path;
}

void die_if_interrupted(void)
{
    if (interrupted())
        die_of(received);
}
