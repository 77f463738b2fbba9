/* A file holds the bytes and then a checksum of them and of its name. It appears by renaming
 * and is never written again, so it is safe to map. */
#include "domains/tiles/cache.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/platform.h"
#include "cli/progress.h"
#include "cli/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef HAVE_LIBDEFLATE
#include <libdeflate.h>
#define continue_crc libdeflate_crc32
#else
#include <zlib.h>
#define continue_crc crc32_z
#endif

typedef uint32_t checksum;

struct paths {
    const char *name;
    char file[PATH_MAX], lock[PATH_MAX + sizeof ".lock"], draft[PATH_MAX + sizeof ".part"];
};

static bool find_paths(struct paths *paths)
{
    const char *base = getenv("XDG_CACHE_HOME"), *below = "";
    if (!base || base[0] != '/') {
        base = getenv("HOME");
        below = "/.cache";
    }
    if (!base || !*base ||
        snprintf(paths->file, PATH_MAX, "%s%s/tsb/%s", base, below, paths->name) >= PATH_MAX)
        return false;
    snprintf(paths->lock, sizeof paths->lock, "%s.lock", paths->file);
    snprintf(paths->draft, sizeof paths->draft, "%s.part", paths->file);
    return true;
}

static checksum checksum_of(const char *name, const uint8_t *bytes, size_t size)
{
    return (checksum)continue_crc(continue_crc(0, (const uint8_t *)name, strlen(name)), bytes,
                                  size);
}

static bool load(struct cached *cached, const struct paths *paths)
{
    int file = open(paths->file, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    size_t length = cached->size + sizeof(checksum);
    struct stat status;
    uint8_t *bytes = NULL;
    if (fstat(file, &status) == 0 && (size_t)status.st_size == length)
        bytes = map_file(file, length);
    close(file);
    if (!bytes)
        return false;
    checksum sum = checksum_of(paths->name, bytes, cached->size);
    if (memcmp(&sum, bytes + cached->size, sizeof sum) != 0) {
        munmap(bytes, length);
        return false;
    }
    cached->bytes = bytes;
    cached->mapped = true;
    return true;
}

static bool save(const struct cached *cached, const struct paths *paths)
{
    checksum sum = checksum_of(paths->name, cached->bytes, cached->size);
    unlink(paths->draft); /* left by a process that was killed */
    FILE *file = fopen(paths->draft, "wbxe");
    if (!file)
        return false;
    bool written = fwrite(cached->bytes, cached->size, 1, file) &&
                   fwrite(&sum, sizeof sum, 1, file) && fflush(file) == 0 &&
                   flush_and_uncache(fileno(file));
    if (fclose(file) == 0 && written && rename(paths->draft, paths->file) == 0)
        return true;
    int cause = errno;
    unlink(paths->draft);
    errno = cause;
    return false;
}

/* Returns the lock's descriptor, or -1. Going without it can only waste work. */
static int take_lock(struct paths *paths)
{
    for (char *slash = paths->lock; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(paths->lock, 0700);
    }
    int lock = open(paths->lock, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    while (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           !interrupted()) {
        progress("waiting for another process to build %s", paths->name);
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    return lock;
}

static bool make(struct cached *cached, cache_filler *fill, const void *context)
{
    cached->bytes = allocate_large(cached->size, 1);
    return cached->bytes && fill(context, cached->bytes);
}

static bool make_and_save(struct cached *cached, const struct paths *paths, cache_filler *fill,
                          const void *context)
{
    if (access(paths->file, F_OK) == 0)
        notice("%s is damaged or unreadable; building it again", paths->file);
    if (!make(cached, fill, context))
        return false;
    if (!save(cached, paths))
        notice("cannot save %s: %s; set XDG_CACHE_HOME to a folder that can keep it", paths->file,
               strerror(errno));
    return true;
}

bool cache_open(struct cached *cached, const char *name, size_t size, cache_filler *fill,
                const void *context)
{
    *cached = (struct cached){.size = size};
    struct paths paths = {.name = name};
    if (!find_paths(&paths)) {
        notice("there is no cache folder for %s; set XDG_CACHE_HOME to keep it", name);
        return make(cached, fill, context);
    }
    if (load(cached, &paths))
        return true;
    int lock = take_lock(&paths);
    bool ready = load(cached, &paths) || make_and_save(cached, &paths, fill, context);
    if (lock >= 0)
        close(lock);
    return ready;
}

void cache_close(struct cached *cached)
{
    if (cached->mapped)
        munmap(cached->bytes, cached->size + sizeof(checksum));
    else
        free(cached->bytes);
}
