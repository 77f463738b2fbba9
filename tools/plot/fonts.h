/* Where no font has a character, gnuplot's PNG and PDF show its code hundreds of times too large,
 * in black across the whole figure. So such characters must not reach it. */
#ifndef PLOT_FONTS_H
#define PLOT_FONTS_H

#include "base/buffer.h"

/* Prints the characters of each font, as ranges such as "20-7e a0". It ends with NULL. */
extern const char *const LIST_CHARACTERS[];

/* Whether any font can be taken to have all of the script. */
bool is_ascii(const struct buffer *script);

/* Appends the script, which is UTF-8, to `out`, with U+FFFD for each character that is in none of
 * the `ranges` that LIST_CHARACTERS printed. A notice names the first. */
MUST_CHECK bool replace_missing_characters(const struct buffer *script, const char *ranges,
                                           struct buffer *out);

#endif
