/* One opened input file, gzipped or not, read as bytes or as lines. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

enum { SOURCE_MAX_LINE = 16 << 20 };

struct source;

/* "-" is standard input. NULL on failure. */
MUST_CHECK struct source *source_open(const char *path);
/* The same, but messages call it `name`. */
MUST_CHECK struct source *source_open_as(const char *path, const char *name);
/* Reads a copy of bytes that are already in memory. NULL on failure. */
MUST_CHECK struct source *source_from_memory(const char *name, const void *bytes, size_t size);
void source_close(struct source *source);

/* The path, or "standard input". */
const char *source_name(const struct source *source);

/* Whether another program is writing it. */
bool source_is_pipe(const struct source *source);

/* Shows the next `wanted` bytes, or as many as remain, without consuming them. A UTF-8
 * byte-order mark at the start of the file is never seen, here or below. */
MUST_CHECK bool source_peek(struct source *source, size_t wanted, const char **bytes, size_t *size);

/* Whether a .tsb stream comes next. */
bool source_is_tsb(struct source *source);

/* The bytes read, 0 at the end, or -1 on failure. */
MUST_CHECK ptrdiff_t source_read(struct source *source, void *buffer, size_t size);

/* For a reader that seeks: a regular file that is not gzipped, standing at the next unread byte.
 * The source owns it, and can afterwards only show what it had shown already. NULL for any other
 * source, which can still be read as usual. */
FILE *source_file(struct source *source);

/* The next line without its LF, CRLF or CR, the caller's to alter until the next call.
 * NULL at the end and on failure (a NUL byte, too long a line): has_failed tells which.
 * `length` may be NULL. */
MUST_CHECK char *source_line(struct source *source, size_t *length);

/* For a parser that finds the line's end as it goes: the bytes at hand, with a NUL after them,
 * and a way to consume a line of them, ending included. Read a first line before using these. */
const char *source_at_hand(const struct source *source);
void source_skip_line(struct source *source, size_t size);

/* Of the latest line, from 1. */
uint64_t source_line_number(const struct source *source);

/* Fails with "NAME:LINE: cause". */
#define source_fail(source, ...) (record_failure(__VA_ARGS__), source_blame(source), always_false())
/* The same, for a cause that is already recorded. */
#define source_fail_here(source) (source_blame(source), always_false())
void source_blame(const struct source *source);

/* Names the file that the tool is writing, which no source may then be. */
void note_output_file(const struct stat *output);

/* Fails if this file, which is about to be read, is the one being written. */
MUST_CHECK bool check_not_output(const char *name, const struct stat *input);

static inline bool is_pipe(const struct stat *status)
{
    return S_ISFIFO(status->st_mode) || S_ISSOCK(status->st_mode);
}

static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
