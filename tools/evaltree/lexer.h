/* The words and marks of trees as text. It reads in chunks, since one line may be a whole tree. */
#ifndef EVALTREE_LEXER_H
#define EVALTREE_LEXER_H

#include "base/source.h"

enum { LEXER_MAX_WORD = 400, LEXER_CHUNK = 1 << 14 };

struct text_position {
    uint64_t line, column; /* from 1; columns count characters */
};

struct lexer {
    struct source *source;
    char *at;
    char *low_water; /* before this, a whole word is sure to be in the buffer */
    char *end;       /* holds a NUL */
    uint64_t line;
    int64_t line_start; /* relative to the buffer, and so negative on a long line */
    bool drained, failed;
    char buffer[LEXER_CHUNK + 1];
};

void lexer_start(struct lexer *lexer, struct source *source);

char lexer_skip_blanks(struct lexer *lexer);

/* The next character that is no space or comment; consume it with `lexer->at++`.
 * NUL at the end, and after a failure. */
static inline char lexer_peek(struct lexer *lexer)
{
    if (*lexer->at == ' ')
        lexer->at++;
    char next = *lexer->at;
    bool plain = next > '#' && next <= '~' && next != '/';
    if (plain && lexer->at < lexer->low_water)
        return next;
    return lexer_skip_blanks(lexer);
}

static inline bool lexer_accept(struct lexer *lexer, char mark)
{
    if (lexer_peek(lexer) != mark)
        return false;
    lexer->at++;
    return true;
}

static inline bool is_letter(char character)
{
    return (unsigned)((character | ('a' - 'A')) - 'a') < 26;
}

/* The rest act on what lexer_peek has just shown. */

static inline struct text_position lexer_place(const struct lexer *lexer)
{
    return (struct text_position){lexer->line,
                                  (uint64_t)(lexer->at - lexer->buffer - lexer->line_start + 1)};
}

/* Of the name or number that comes next; 0 if a mark does. */
size_t lexer_word_length(const struct lexer *lexer);

/* Consumes a number, or fails with "expected WANTED". */
MUST_CHECK bool lexer_number(struct lexer *lexer, const char *wanted, double *number);

/* Fails with "NAME:LINE:COLUMN: cause". */
#define lexer_fail(lexer, place, ...) \
    (record_failure(__VA_ARGS__), lexer_blame(lexer, place), always_false())
void lexer_blame(struct lexer *lexer, struct text_position place);

/* Fails with "expected WANTED" and what is there instead. */
#define lexer_expected(lexer, wanted) (lexer_record_expected(lexer, wanted), always_false())
void lexer_record_expected(struct lexer *lexer, const char *wanted);

#endif
