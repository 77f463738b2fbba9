#include "base/platform.h"

#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#ifdef __has_feature
#if __has_feature(thread_sanitizer)
#define UNDER_THREAD_SANITIZER
#endif
#endif

#define UNLIMITED UINT64_MAX

static uint64_t lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static FILE *open_in(const char *folder, const char *name)
{
    char path[2 * PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

/* The number after `key` on the first line that begins with it, and in `next`, unless that is NULL,
 * the number after that. `absent` if there is none; the kernel writes "max" or -1 for no limit. */
static uint64_t read_number(const char *folder, const char *name, const char *key, uint64_t absent,
                            uint64_t *next)
{
    FILE *file = open_in(folder, name);
    if (!file)
        return absent;
    char line[256], *end;
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = strncmp(line, key, strlen(key)) == 0;
    fclose(file);
    if (!found)
        return absent;
    long long number = strtoll(line + strlen(key), &end, 10);
    if (next)
        *next = strtoull(end, NULL, 10);
    return end == line + strlen(key) || number < 0 ? absent : (uint64_t)number;
}

/* ---- Control groups ---- */

/* What the control group in this folder allows, or UNLIMITED. */
typedef uint64_t group_limit(const char *folder, bool version_1);

static bool lists(char *controllers, const char *wanted)
{
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, wanted) == 0)
            return true;
    return false;
}

/* The least that this process's group, or any group above it, allows. */
static uint64_t tightest_limit(const char *root, const char *controller, group_limit *limit_in)
{
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return UNLIMITED;
    uint64_t limit = UNLIMITED;
    /* Each line is ID:CONTROLLERS:PATH, and version 2 lists no controllers. */
    for (char line[PATH_MAX], folder[2 * PATH_MAX]; fgets(line, sizeof line, file);) {
        char *group = line;
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        bool version_1 = group && *controllers;
        if (!group || (version_1 && !lists(controllers, controller)))
            continue;
        for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
            *end = '\0';
            snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root,
                     version_1 ? controller : "", group);
            limit = lesser(limit, limit_in(folder, version_1));
        }
    }
    fclose(file);
    return limit;
}

/* The quota in cores, rounded up so that all of it can be used. */
static uint64_t cores_in_group(const char *folder, bool version_1)
{
    uint64_t period = 0;
    uint64_t quota =
        read_number(folder, version_1 ? "cpu.cfs_quota_us" : "cpu.max", "", 0, &period);
    if (version_1)
        period = read_number(folder, "cpu.cfs_period_us", "", 0, NULL);
    return quota && period ? (quota + period - 1) / period : UNLIMITED;
}

static uint64_t memory_in_group(const char *folder, bool version_1)
{
    static const struct {
        const char *limit, *usage, *cache[2];
    } names[] = {
        {"memory.max", "memory.current", {"active_file ", "inactive_file "}},
        {"memory.limit_in_bytes",
         "memory.usage_in_bytes",
         {"total_active_file ", "total_inactive_file "}},
    };
    uint64_t limit = read_number(folder, names[version_1].limit, "", UNLIMITED, NULL);
    if (limit == UNLIMITED)
        return limit;
    uint64_t used = read_number(folder, names[version_1].usage, "", 0, NULL);
    for (size_t i = 0; i < 2; i++)
        used -=
            lesser(used, read_number(folder, "memory.stat", names[version_1].cache[i], 0, NULL));
    return limit - lesser(used, limit);
}

unsigned usable_cores(const char *root)
{
    cpu_set_t set;
    long cores = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
    return (unsigned)lesser((uint64_t)cores, tightest_limit(root, "cpu", cores_in_group));
}

uint64_t installed_memory(void)
{
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

uint64_t usable_memory(const char *root)
{
    uint64_t kib =
        read_number(root, "proc/meminfo", "MemAvailable:", installed_memory() >> 10, NULL);
    return lesser(kib << 10, tightest_limit(root, "memory", memory_in_group));
}

/* ---- Address space ---- */

uint64_t address_limit(void)
{
    struct rlimit all, data;
    if (getrlimit(RLIMIT_AS, &all) != 0 || getrlimit(RLIMIT_DATA, &data) != 0)
        return UNLIMITED;
    return lesser(all.rlim_cur, data.rlim_cur);
}

/* Each thread would otherwise take 8 MiB for its stack, and 64 MiB for an arena of its own. */
void spare_address_space(void)
{
    enum { SMALL_STACK = 1 << 20 };
    pthread_attr_t attributes;
    if (address_limit() == UNLIMITED || pthread_attr_init(&attributes) != 0)
        return;
    pthread_attr_setstacksize(&attributes, SMALL_STACK);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 1);
#endif
}

static void *map_zeros(size_t size)
{
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void *remap(void *bytes, size_t old_size, size_t size)
{
#if defined UNDER_THREAD_SANITIZER || defined __SANITIZE_THREAD__
    /* The sanitizer misses mremap, and would see a race with the address's last owner. */
    return mremap(bytes, old_size, size, MREMAP_MAYMOVE | MREMAP_FIXED, map_zeros(size));
#else
    return mremap(bytes, old_size, size, MREMAP_MAYMOVE);
#endif
}

void *grow_pages(void *bytes, size_t old_size, size_t size)
{
    bytes = bytes ? remap(bytes, old_size, size) : map_zeros(size);
    if (bytes == MAP_FAILED)
        return NULL;
    if (size >= HUGE_PAGE)
        madvise(bytes, size, MADV_HUGEPAGE);
    return bytes;
}

void prefer_huge_pages(void *bytes, size_t size)
{
    size_t before = -(uintptr_t)bytes % HUGE_PAGE;
    if (size >= before + HUGE_PAGE)
        madvise((char *)bytes + before, (size - before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

void discard_pages(void *bytes, size_t size)
{
    madvise(bytes, size, MADV_DONTNEED);
}

void *map_file(int descriptor, size_t size)
{
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return NULL;
    madvise(bytes, size, MADV_HUGEPAGE);
    return bytes;
}

bool flush_and_uncache(int descriptor)
{
    if (fdatasync(descriptor) != 0)
        return false;
    posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED);
    return true;
}

/* ---- Pipes, processes and time ---- */

void enlarge_pipe(int descriptor, int bytes)
{
    fcntl(descriptor, F_SETPIPE_SZ, bytes);
}

bool describe_process(long id, struct process *process)
{
    char text[256];
    snprintf(text, sizeof text, "/proc/%ld/stat", id);
    FILE *file = fopen(text, "re");
    if (!file)
        return false;
    bool got = fgets(text, sizeof text, file) != NULL;
    fclose(file);
    /* ID (NAME) STATE PARENT ... */
    const char *first = strchr(text, '('), *last = strrchr(text, ')');
    if (!got || !first || !last || strlen(last) < sizeof ") S ")
        return false;
    snprintf(process->name, sizeof process->name, "%.*s", (int)(last - first - 1), first + 1);
    process->parent = strtol(last + strlen(") S "), NULL, 10);
    return true;
}

bool stat_input_of_process(long id, struct stat *status)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/fd/0", id);
    return stat(path, status) == 0;
}

const char *path_of_descriptor(int descriptor, char room[DESCRIPTOR_PATH_ROOM])
{
    snprintf(room, DESCRIPTOR_PATH_ROOM, "/proc/self/fd/%d", descriptor);
    return room;
}

void lower_thread_priority(void)
{
    /* On Linux, each thread has a nice value of its own. */
    (void)!nice(10);
}

int64_t coarse_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
