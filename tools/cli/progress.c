#include "cli/progress.h"

#include "base/platform.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { FIRST_MILLISECONDS = 2000, READER_MILLISECONDS = 1000, REPEAT_MILLISECONDS = 200 };
enum { MAX_COLUMNS = 160, USUAL_COLUMNS = 80 };

#define ERASE_TO_END "\033[K"

static const char *name; /* NULL when there is to be no progress */
static int64_t started;
static _Atomic int64_t due;

void progress_start(const char *tool_name)
{
    name = isatty(STDERR_FILENO) ? tool_name : NULL;
    started = coarse_milliseconds();
    due = started + FIRST_MILLISECONDS;
}

bool progress_may_fall_to_reader(void)
{
    /* Timed from the first input, not from the start: waiting for input is not working. */
    static _Atomic int64_t flowing_since;
    int64_t now = coarse_milliseconds();
    if (!flowing_since && now - started >= FIRST_MILLISECONDS)
        flowing_since = now;
    return name && flowing_since && now - flowing_since >= READER_MILLISECONDS;
}

/* The stages of a pipeline share a terminal and a process group, so the line belongs to whichever
 * holds a lock on the byte of the terminal that has the group's number. */
static bool claim_line(void)
{
    pid_t group = getpgrp(), foreground = tcgetpgrp(STDERR_FILENO);
    if (foreground > 0 && foreground != group)
        return false;
    struct flock claim = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = group, .l_len = 1};
    if (fcntl(STDERR_FILENO, F_SETLK, &claim) == 0 || (errno != EAGAIN && errno != EACCES))
        return true;
    due = INT64_MAX;
    return false;
}

static size_t terminal_columns(void)
{
    struct winsize size;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
        return USUAL_COLUMNS;
    return size.ws_col < MAX_COLUMNS ? size.ws_col : MAX_COLUMNS;
}

/* The cursor is left at the start of the line, where any stage can erase it. */
static void show(const char *text)
{
    char line[MAX_COLUMNS + ESCAPE_ROOM], *end = line;
    for (size_t columns = terminal_columns();
         *text && (size_t)(end - line) + ESCAPE_ROOM < columns;)
        end = put_visible(end, &text);
    fprintf(stderr, "%.*s" ERASE_TO_END "\r", (int)(end - line), line);
}

bool progress_is_due(void)
{
    return name && coarse_milliseconds() >= due;
}

void progress(const char *format, ...)
{
    if (!name)
        return;
    int64_t now = coarse_milliseconds(), expected = due;
    if (now < expected ||
        !atomic_compare_exchange_strong(&due, &expected, now + REPEAT_MILLISECONDS) ||
        !claim_line())
        return;
    char text[MAX_COLUMNS];
    int used = snprintf(text, sizeof text, "%.32s: ", name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, sizeof text - (size_t)used, format, arguments);
    va_end(arguments);
    show(text);
}

void progress_clear(void)
{
    /* The line may be another stage's. */
    if (name && coarse_milliseconds() - started >= FIRST_MILLISECONDS)
        fputs(ERASE_TO_END, stderr);
}
