#include "explore/explore.h"

#include "base/interrupt.h"
#include "cli/progress.h"
#include "explore/http_server.h"
#include "explore/offline_file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MICROSECONDS = 100000 };

/* Returns the process of xdg-open, or -1. It gets a session of its own, so that the browser
 * outlives Ctrl-C, and none of our streams, so that a pipe from them ends when we do. */
static pid_t open_browser(const char *address)
{
    pid_t opener;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    char *const arguments[] = {"xdg-open", (char *)address, NULL};
    int error = posix_spawnp(&opener, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error ? -1 : opener;
}

/* Returns 0 once the opener has ended, having told the user if it failed. */
static pid_t watch_opener(pid_t opener)
{
    int status = 0;
    if (opener > 0 && waitpid(opener, &status, WNOHANG) == 0)
        return opener;
    if (opener < 0 || status != 0)
        notice("xdg-open could not start a browser; open the address in one yourself");
    return 0;
}

/* Not through cli/output.h, which holds back the end of a line until the tool has ended. */
static bool print_address(const char *address)
{
    return (puts(address) >= 0 && fflush(stdout) == 0) ||
           fail("standard output: cannot write: %s", strerror(errno));
}

static bool serve(struct explorer *explorer, const struct explore_settings *settings)
{
    /* Ctrl-C may have ended a search that fed us, and was meant for us too. */
    if (interrupted())
        return true;
    defer_interrupts();
    progress_clear();
    struct tasks *tasks = tasks_new(explorer);
    struct http_server *server =
        tasks ? http_start(explorer, tasks, (uint16_t)settings->port) : NULL;
    bool done = server && print_address(http_address(server));
    if (done) {
        tasks_anticipate(tasks, question_kind_named("run"), &NEW_QUESTION);
        pid_t opener = settings->no_open ? 0 : open_browser(http_address(server));
        if (isatty(STDERR_FILENO))
            notice("serving that address until Ctrl-C");
        for (; !interrupted(); usleep(TICK_MICROSECONDS)) {
            opener = watch_opener(opener);
            tasks_expire(tasks);
        }
    }
    http_stop(server);
    tasks_free(tasks);
    return done;
}

bool explore_traces(struct tool *tool, const struct explore_settings *settings)
{
    struct explorer explorer;
    bool done =
        explorer_begin(&explorer, tool, &settings->searches) &&
        (tool->names_output ? write_offline_file(tool, &explorer) : serve(&explorer, settings));
    explorer_free(&explorer);
    return done;
}
