#include "filter/spool.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/scratch.h"
#include "cli/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool copy_bytes(int from, const char *name, FILE *to)
{
    char bytes[1 << 16];
    await_upstream_on_interrupt(true);
    for (ssize_t size; (size = read(from, bytes, sizeof bytes)) != 0;) {
        if (size < 0 && errno != EINTR)
            return fail("%s: %s", name, strerror(errno));
        if (size > 0 && fwrite(bytes, 1, (size_t)size, to) != (size_t)size)
            return scratch_failed();
    }
    await_upstream_on_interrupt(false);
    return fflush(to) == 0 || scratch_failed();
}

static bool spool_standard_input(struct spool *spool)
{
    struct stat status;
    if (fstat(STDIN_FILENO, &status) != 0 || !is_pipe(&status)) {
        spool->standard_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
        return true;
    }
    FILE *file = scratch_open();
    if (!file)
        return false;
    bool done = copy_bytes(STDIN_FILENO, "standard input", file) &&
                (dup2(fileno(file), STDIN_FILENO) >= 0 || scratch_failed());
    spool->standard_start = 0;
    fclose(file);
    return done;
}

/* Whatever cannot be opened is left for the reader to report. */
static bool spool_operand(struct spool *spool, char **operand, struct copy *copy)
{
    if (strcmp(*operand, "-") == 0)
        return spool_standard_input(spool);
    struct stat status;
    int descriptor =
        stat(*operand, &status) == 0 && is_pipe(&status) ? open(*operand, O_RDONLY) : -1;
    if (descriptor < 0)
        return true;
    copy->file = scratch_open();
    bool done = copy->file && copy_bytes(descriptor, *operand, copy->file);
    close(descriptor);
    if (done) {
        snprintf(copy->path, sizeof copy->path, "/dev/fd/%d", fileno(copy->file));
        *operand = copy->path;
    }
    return done;
}

bool spool_input(struct spool *spool, const struct tool *tool)
{
    spool->reader = *tool;
    spool->names = tool->operands;
    spool->standard_start = -1;
    spool->reader.operands = allocate(tool->operand_count, sizeof *tool->operands);
    spool->copies = allocate(tool->operand_count, sizeof *spool->copies);
    if (!spool->reader.operands || !spool->copies)
        return false;
    for (size_t i = 0; i < tool->operand_count; i++) {
        spool->reader.operands[i] = tool->operands[i];
        if (!spool_operand(spool, &spool->reader.operands[i], &spool->copies[i]))
            return false;
    }
    return tool->operand_count || spool_standard_input(spool);
}

struct input *spool_open(struct spool *spool, struct input_request request)
{
    if (spool->standard_start >= 0)
        lseek(STDIN_FILENO, spool->standard_start, SEEK_SET);
    request.names = spool->names;
    return input_open(&spool->reader, request);
}

void spool_free(struct spool *spool)
{
    for (size_t i = 0; spool->copies && i < spool->reader.operand_count; i++)
        if (spool->copies[i].file)
            fclose(spool->copies[i].file);
    free(spool->copies);
    free(spool->reader.operands);
}
