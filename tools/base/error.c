#include "base/error.h"

#include "base/text.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PART_SIZE = 600, TAIL_SIZE = 250 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct failure of_tool;
static _Thread_local struct failure *record = &of_tool;
static _Thread_local bool failed_here;

void use_failure_record(struct failure *own)
{
    record = own ? own : &of_tool;
    failed_here = false;
}

struct failure *failure_record(void)
{
    return record;
}

/* Shortens a long message in its middle, which is where it quotes the input. */
static void format_shortened(char part[PART_SIZE], const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(part, PART_SIZE, format, arguments);
    char *whole = length >= PART_SIZE ? malloc((size_t)length + 1) : NULL;
    if (whole) {
        vsnprintf(whole, (size_t)length + 1, format, again);
        snprintf(part + TAIL_SIZE, PART_SIZE - TAIL_SIZE, "...%s", whole + length - TAIL_SIZE);
        free(whole);
    }
    va_end(again);
}

static void prepend(const char *separator, const char *format, va_list arguments)
{
    char part[PART_SIZE], shown[PART_SIZE * ESCAPE_ROOM + sizeof ": "], *end = shown;
    char *line = record->line;
    format_shortened(part, format, arguments);
    for (const char *next = part; *next;)
        end = put_visible(end, &next);
    size_t added = (size_t)(stpcpy(end, separator) - shown), kept = strlen(line) + 1;
    if (added + kept <= sizeof record->line) {
        memmove(line + added, line, kept);
        memcpy(line, shown, added);
    }
}

void record_failure(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&lock);
    if (!record->failed) {
        prepend("", format, arguments);
        record->failed = failed_here = true;
    }
    pthread_mutex_unlock(&lock);
    va_end(arguments);
}

void record_place(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&lock);
    prepend(record->failed ? ": " : "", format, arguments);
    record->failed = true;
    pthread_mutex_unlock(&lock);
    va_end(arguments);
}

bool has_failed(void)
{
    return record->failed;
}

bool failed_on_this_thread(void)
{
    return failed_here;
}

const char *failure_text(void)
{
    return record->line;
}

void clear_failure(void)
{
    pthread_mutex_lock(&lock);
    record->failed = failed_here = false;
    record->line[0] = '\0';
    pthread_mutex_unlock(&lock);
}

static void (*print_notice)(const char *text);

void send_notices_to(void (*print)(const char *text))
{
    print_notice = print;
}

void notice(const char *format, ...)
{
    char text[1024], shown[sizeof text * ESCAPE_ROOM], *end = shown;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (const char *next = text; *next;)
        end = put_visible(end, &next);
    *end = '\0';
    if (print_notice)
        print_notice(shown);
}
