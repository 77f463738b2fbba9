#include "base/scratch.h"

#include "base/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *scratch_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

bool scratch_failed(void)
{
    return fail("cannot use a temporary file in %s: %s; set TMPDIR to a folder with room",
                scratch_folder(), strerror(errno));
}

FILE *scratch_open(void)
{
    char *path = format_text("%s/tsb-XXXXXX", scratch_folder());
    if (!path)
        return NULL;
    int descriptor = mkstemp(path);
    FILE *file = descriptor >= 0 && unlink(path) == 0 ? fdopen(descriptor, "w+") : NULL;
    if (!file)
        scratch_failed();
    if (!file && descriptor >= 0)
        close(descriptor);
    free(path);
    return file;
}
