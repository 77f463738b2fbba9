/* For LD_PRELOAD: allocation number FAIL_ALLOCATION fails, and so do all later ones if FAIL_REST
 * is set. Reaching it creates the file FAIL_REACHED. Programs that the tool starts are spared. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

static long victim;
static atomic_long count;
static bool fail_rest;
static const char *reached;

__attribute__((constructor)) static void configure(void)
{
    const char *number = getenv("FAIL_ALLOCATION");
    victim = number ? strtol(number, NULL, 10) : 0;
    fail_rest = getenv("FAIL_REST") != NULL;
    reached = getenv("FAIL_REACHED");
    unsetenv("LD_PRELOAD");
}

static bool must_fail(void)
{
    if (victim == 0)
        return false;
    long number = ++count;
    if (number < victim || (number > victim && !fail_rest))
        return false;
    if (number == victim && reached)
        close(open(reached, O_WRONLY | O_CREAT, 0600));
    errno = ENOMEM;
    return true;
}

#define FORWARD(function, ...)                 \
    static __typeof__(function) *_Atomic real; \
    if (!real)                                 \
        real = dlsym(RTLD_NEXT, #function);    \
    return must_fail() ? NULL : real(__VA_ARGS__)

void *malloc(size_t size)
{
    FORWARD(malloc, size);
}

void *calloc(size_t nmemb, size_t size)
{
    FORWARD(calloc, nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    FORWARD(realloc, ptr, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    FORWARD(aligned_alloc, alignment, size);
}
