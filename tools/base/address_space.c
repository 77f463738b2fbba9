#include "base/address_space.h"

#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>

enum { SMALL_STACK = 1 << 20 };

uint64_t address_limit(void)
{
    struct rlimit all, data;
    if (getrlimit(RLIMIT_AS, &all) != 0 || getrlimit(RLIMIT_DATA, &data) != 0)
        return UINT64_MAX;
    return all.rlim_cur < data.rlim_cur ? all.rlim_cur : data.rlim_cur;
}

/* Each would otherwise take 8 MiB for its stack, and 64 MiB for an arena of its own. */
void spare_address_space(void)
{
    pthread_attr_t attributes;
    if (address_limit() == UINT64_MAX || pthread_attr_init(&attributes) != 0)
        return;
    pthread_attr_setstacksize(&attributes, SMALL_STACK);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 1);
#endif
}
