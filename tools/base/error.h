/* Failure in the tools. Nothing exits: a function records why it failed and returns
 * false or NULL, its callers pass that up, and main reports the one line. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define MUST_CHECK __attribute__((warn_unused_result))

/* Records the cause (and after "; ", the remedy) unless one is recorded already. Any thread. */
void record_failure(const char *format, ...) PRINTF_LIKE(1, 2);

/* Puts "PLACE: " before the recorded cause. */
void record_place(const char *format, ...) PRINTF_LIKE(1, 2);

/* For `return fail(...)`. Macros, so that compilers and analysers see the false. */
#define fail(...) (record_failure(__VA_ARGS__), always_false())
#define fail_in(...) (record_place(__VA_ARGS__), always_false())

static inline bool always_false(void)
{
    return false;
}

/* Whether a failure is recorded, and whether it was this thread that recorded it. */
bool has_failed(void);
bool failed_on_this_thread(void);

/* The recorded line, with control characters made visible, or "". */
const char *failure_text(void);

/* For a caller that has another way to go on. */
void clear_failure(void);

/* Where a cause is kept. A tool has one for all its threads, since any failure ends it. A server
 * outlives its failures, so it gives each piece of work a record of its own. Start from {0}. */
struct failure {
    _Atomic bool failed;
    char line[8192]; /* fixed, so that running out of memory can be reported */
};

/* Makes the functions above use this record, or the tool's if it is NULL, on this thread and on
 * the workers of any ordered jobs that it starts. */
void use_failure_record(struct failure *own);
struct failure *failure_record(void);

/* Tells the user something that is no failure, unless -q was given. Any thread. */
void notice(const char *format, ...) PRINTF_LIKE(1, 2);

/* Until this is called, notices go nowhere. `print` is given one line, with no newline. */
void send_notices_to(void (*print)(const char *text));

#endif
