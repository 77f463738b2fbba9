#include "cli/sink.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/platform.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PIPE_BYTES = 1 << 20, MAX_LINKS = 40, MAX_STEM = 200 };

#define PARTIAL_ENDING ".part"

/* The file that output will replace, if there is one. */
static struct stat overwritten;

static bool fail_to_write(const struct sink *sink)
{
    return fail("%s: cannot write: %s", sink->name, strerror(errno));
}

static bool adopt(struct sink *sink, int descriptor)
{
    struct stat status;
    sink->descriptor = descriptor;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return fail_to_write(sink);
    sink->is_terminal = isatty(descriptor);
    sink->is_pipe = is_pipe(&status);
    sink->appends = S_ISREG(status.st_mode) && status.st_size > 0;
    note_output_file(&status);
    /* Stages then wake each other far less often. A refusal costs only speed. */
    if (sink->is_pipe)
        enlarge_pipe(descriptor, PIPE_BYTES);
    return true;
}

/* The descriptor that a path such as /dev/stdout stands for, or -1. */
static int descriptor_named(const char *path)
{
    uint64_t number;
    if ((starts_with(path, "/dev/fd/") || starts_with(path, "/proc/self/fd/")) &&
        parse_unsigned(strrchr(path, '/') + 1, &number) && number <= INT_MAX)
        return (int)number;
    return -1;
}

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Unlike realpath, this follows a link to a file that does not exist yet. */
static char *follow_links(const char *start)
{
    char *path = copy_text(start);
    for (int links = 0; path && links < MAX_LINKS && descriptor_named(path) < 0; links++) {
        char link[PATH_MAX];
        ssize_t length = readlink(path, link, sizeof link);
        if (length <= 0)
            break;
        int kept = link[0] == '/' ? 0 : folder_length(path);
        char *next = format_text("%.*s%.*s", kept, path, (int)length, link);
        free(path);
        path = next;
    }
    return path;
}

static mode_t usual_permissions(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool open_partial(struct sink *sink)
{
    int folder = folder_length(sink->target);
    char *partial = format_text("%.*s%.*s.XXXXXX" PARTIAL_ENDING, folder, sink->target, MAX_STEM,
                                sink->target + folder);
    if (!partial)
        return false;
    sink->descriptor = mkostemps(partial, sizeof PARTIAL_ENDING - 1, O_CLOEXEC);
    if (sink->descriptor < 0) {
        fail_to_write(sink);
        free(partial);
        return false;
    }
    sink->partial = partial;
    remove_on_signal(partial);
    /* Not every file system has owners and modes, and not every user may give a file away. */
    bool replaces = S_ISREG(overwritten.st_mode);
    if (replaces && fchown(sink->descriptor, overwritten.st_uid, overwritten.st_gid) != 0)
        (void)!fchown(sink->descriptor, (uid_t)-1, overwritten.st_gid);
    fchmod(sink->descriptor, replaces ? overwritten.st_mode & 0777 : usual_permissions());
    return true;
}

bool sink_open(struct sink *sink, const char *path)
{
    *sink = (struct sink){.name = path ? path : "standard output", .descriptor = -1};
    if (!path)
        return adopt(sink, STDOUT_FILENO);
    if (!*path)
        return fail("-o: the file name is empty");
    if (!(sink->target = follow_links(path)))
        return false;
    int named = descriptor_named(sink->target);
    if (named >= 0)
        return adopt(sink, fcntl(named, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    if (stat(path, &overwritten) != 0)
        return errno == ENOENT ? open_partial(sink) : fail_to_write(sink);
    note_output_file(&overwritten);
    if (!S_ISREG(overwritten.st_mode))
        return adopt(sink, open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY));
    return access(path, W_OK) == 0 ? open_partial(sink) : fail_to_write(sink);
}

bool sink_write(struct sink *sink, const void *bytes, size_t size)
{
    for (const char *next = bytes; size > 0;) {
        ssize_t written = write(sink->descriptor, next, size);
        if (written >= 0) {
            sink->written = true;
            next += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){sink->descriptor, POLLOUT, 0}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

static void forget_partial(struct sink *sink)
{
    remove_on_signal(NULL);
    free(sink->partial);
    sink->partial = NULL;
}

bool sink_commit(struct sink *sink)
{
    /* A network file system may report a full disk only now. */
    int closed = close(sink->descriptor);
    sink->descriptor = -1;
    if (closed != 0 || (sink->partial && rename(sink->partial, sink->target) != 0))
        return fail_to_write(sink);
    forget_partial(sink);
    return true;
}

void sink_close(struct sink *sink)
{
    if (sink->descriptor > STDERR_FILENO)
        close(sink->descriptor);
    if (sink->partial)
        unlink(sink->partial);
    forget_partial(sink);
    free(sink->target);
}
