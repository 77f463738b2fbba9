#include "search/memory_limit.h"

#include "base/platform.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static uint64_t lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* What follows `key` on the first line of the file that holds it, in `line`; or NULL. */
static char *text_after(const char *path, const char *key, char line[PATH_MAX])
{
    FILE *file = fopen(path, "r");
    if (!file)
        return NULL;
    char *found = NULL;
    while (!found && fgets(line, PATH_MAX, file))
        found = strstr(line, key);
    fclose(file);
    if (!found)
        return NULL;
    found[strcspn(found, "\n")] = '\0';
    return found + strlen(key);
}

static uint64_t number_after(const char *path, const char *key, uint64_t unit)
{
    char line[PATH_MAX];
    const char *text = text_after(path, key, line);
    uint64_t number = text ? strtoull(text, NULL, 10) : 0;
    return number ? number * unit : UINT64_MAX;
}

/* The tightest limit on this process's control group and the groups above it. */
static uint64_t group_limit(const char *key, const char *mount, const char *file)
{
    char line[PATH_MAX], path[2 * PATH_MAX];
    char *group = text_after("/proc/self/cgroup", key, line);
    uint64_t limit = UINT64_MAX;
    for (char *end = group ? strchr(group, '\0') : NULL; end; end = strrchr(group, '/')) {
        *end = '\0';
        snprintf(path, sizeof path, "%s%s/%s", mount, group, file);
        limit = lesser(limit, number_after(path, "", 1));
    }
    return limit;
}

uint64_t safe_memory_limit(void)
{
    uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    memory = lesser(memory, number_after("/proc/meminfo", "MemAvailable:", 1024));
    memory = lesser(memory, group_limit("0::", "/sys/fs/cgroup", "memory.max"));
    memory =
        lesser(memory, group_limit(":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes"));
    /* Stacks, libraries and the allocator's arenas take address space that they never touch. */
    return lesser(memory / 4 * 3, address_limit() / 2);
}
