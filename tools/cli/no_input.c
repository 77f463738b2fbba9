/* Decides whether a tool was given any input. An empty pipe may mean that an earlier stage failed,
 * which is an error, or only that make or a script passed on its own standard input, which is not.
 */
#include "cli/input.h"

#include "base/platform.h"
#include "base/text.h"

#include <errno.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 2000 };

static bool reads_from(long id, const struct stat *pipe)
{
    struct stat status;
    return stat_input_of_process(id, &status) && is_same_file(&status, pipe);
}

static bool is_inherited(const struct stat *pipe)
{
    static const char *const makes[] = {"make", "gmake", NULL};
    /* These share the pipe even in `cat missing | timeout 9 ts-solve`, so they prove nothing. */
    static const char *const wrappers[] = {"timeout", "time", "strace", "perf", "sudo", NULL};
    struct process process;
    for (long id = getppid(); describe_process(id, &process); id = process.parent)
        if (!is_among(process.name, wrappers))
            return is_among(process.name, makes) || reads_from(id, pipe);
    return false;
}

/* While the pipe is open, a slow stage may yet write to it, so only its end settles this. */
static bool ends_empty(void)
{
    struct pollfd input = {STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, PATIENCE_MILLISECONDS) == 0)
        notice("waiting for standard input; if none is coming, use --example or </dev/null");
    int waiting;
    return TEMP_FAILURE_RETRY(poll(&input, 1, -1)) > 0 &&
           ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting == 0;
}

bool input_is_absent(const struct tool *tool)
{
    struct stat input, null;
    if (tool->operand_count > 0)
        return false;
    if (fstat(STDIN_FILENO, &input) != 0 || isatty(STDIN_FILENO))
        return true;
    if (S_ISCHR(input.st_mode))
        return stat("/dev/null", &null) == 0 && input.st_rdev == null.st_rdev;
    return is_pipe(&input) && is_inherited(&input) && ends_empty();
}

bool input_is_piped(void)
{
    struct stat input;
    return fstat(STDIN_FILENO, &input) == 0 && is_pipe(&input) && !is_inherited(&input);
}
