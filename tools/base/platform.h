/* Everything that the tools ask of Linux in particular, so that a port changes only platform.c.
 * None of these functions records a failure. */
#ifndef BASE_PLATFORM_H
#define BASE_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

/* ---- What this process may use ---- */

/* The folder that holds proc/ and sys/. Tests pass another, with mock files in it. */
#define SYSTEM_ROOT ""

/* The cores that it may run on, or fewer if a control group sets a CPU quota. At least 1. */
unsigned usable_cores(const char *root);

/* The bytes that it could take now before the machine, or one of its control groups, runs out.
 * File cache counts as free, since the kernel gives that up on demand. */
uint64_t usable_memory(const char *root);

uint64_t installed_memory(void);

/* The lesser of ulimit -v and ulimit -d, in bytes, or UINT64_MAX. They count memory that is
 * reserved and never touched. */
uint64_t address_limit(void);

/* Under such a limit, makes the threads that start later reserve little. */
void spare_address_space(void);

/* ---- Pages of memory. Release them with munmap. ---- */

enum { HUGE_PAGE = 2 << 20 };

/* Grows a mapping, which may move, without copying it; NULL `bytes` makes a new one. The added
 * bytes are zero. NULL if the system refuses, and the old mapping then stays as it was. */
void *grow_pages(void *bytes, size_t old_size, size_t size);

/* Asks that any memory be backed by huge pages, where whole ones fit. A refusal costs only speed.
 */
void prefer_huge_pages(void *bytes, size_t size);

/* Gives whole pages back to the system. They read as zeros afterwards. */
void discard_pages(void *bytes, size_t size);

/* Maps the start of a file read-only. Whatever is then read from the disk comes in huge pages, if
 * the file system has them. NULL on failure. */
void *map_file(int descriptor, size_t size);

/* Writes a file to the disk and drops the small pages that held it, which map_file would otherwise
 * get. False, with errno set, if it cannot be written. */
bool flush_and_uncache(int descriptor);

/* ---- Pipes, processes and time ---- */

/* Asks for a buffer of this size. A refusal costs only speed. */
void enlarge_pipe(int descriptor, int bytes);

struct process {
    char name[32];
    long parent;
};

/* False if there is no such process, or it cannot be seen. */
bool describe_process(long id, struct process *process);
bool stat_input_of_process(long id, struct stat *status);

/* A path that opens the descriptor's file anew, with a position of its own, even if the file has
 * no name. The text is written in `room`. */
enum { DESCRIPTOR_PATH_ROOM = 32 };
const char *path_of_descriptor(int descriptor, char room[DESCRIPTOR_PATH_ROOM]);

/* Makes the calling thread, and those that it starts, give way to others. It cannot be undone. */
void lower_thread_priority(void);

/* From an arbitrary start, to within a few. Costs no system call, and is safe in a handler. */
int64_t coarse_milliseconds(void);

#endif
