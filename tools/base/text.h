/* Small questions about text, and safe ways to show it. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/buffer.h"

#include <stdint.h>

/* The bytes in the UTF-8 character at `text`, or 0 if it is malformed or a control character. */
size_t printable_length(const char *text);

/* The number of a character of two bytes or more, whose printable_length is `size`. */
uint32_t code_point(const char *text, size_t size);

/* Whether it is all UTF-8, with no control characters. */
bool is_printable(const char *text);

enum { ESCAPE_ROOM = 4 };

/* Writes \t, \n, \r, \\ or \xNN, and returns the end. */
char *put_escape(char *out, char byte);

/* Copies the character at *text, or its escape if it is not printable, and moves past it. */
char *put_visible(char *out, const char **text);

void buffer_append_visible(struct buffer *buffer, const char *text);

/* As one word on one line that a shell reads back as `text`. */
void buffer_append_shell_word(struct buffer *buffer, const char *text);

bool starts_with(const char *text, const char *prefix);

/* In any letter case, as for a file's ending. */
bool ends_with(const char *text, const char *suffix);

/* Whether `word` is in a list that ends with NULL, in any letter case. */
bool is_among(const char *word, const char *const *list);

/* "s" unless the count is 1. */
static inline const char *plural(unsigned long long count)
{
    return count == 1 ? "" : "s";
}

#endif
