#include "evaltree/lexer.h"

#include "base/number.h"

#include <inttypes.h>
#include <string.h>

/* What text copied from a web page or a paper holds, and what `cat` leaves between files. */
#define NO_BREAK_SPACE "\xc2\xa0"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define THIN_SPACE "\xe2\x80\x89"
#define ZERO_WIDTH_SPACE "\xe2\x80\x8b"
#define MINUS_SIGN "\xe2\x88\x92"
#define EN_DASH "\xe2\x80\x93"

enum { EXACT_DIGITS = 15, QUOTED_LENGTH = 40 };

void lexer_start(struct lexer *lexer, struct source *source)
{
    lexer->source = source;
    lexer->at = lexer->low_water = lexer->end = lexer->buffer;
    *lexer->end = '\0';
    lexer->line = 1;
    lexer->line_start = 0;
    lexer->drained = lexer->failed = false;
}

static void refill(struct lexer *lexer)
{
    size_t size = (size_t)(lexer->end - lexer->at);
    memmove(lexer->buffer, lexer->at, size);
    lexer->line_start -= lexer->at - lexer->buffer;
    while (size <= LEXER_MAX_WORD && !lexer->drained) {
        ptrdiff_t got = source_read(lexer->source, lexer->buffer + size, LEXER_CHUNK - size);
        lexer->failed = got < 0;
        lexer->drained = got <= 0;
        size = lexer->failed ? 0 : size + (size_t)got;
    }
    lexer->at = lexer->buffer;
    lexer->end = lexer->buffer + size;
    *lexer->end = '\0';
    lexer->low_water = lexer->drained ? lexer->end : lexer->end - LEXER_MAX_WORD;
}

/* Turns a character of several bytes into the ASCII one that it stands for. */
static bool respell(struct lexer *lexer, const char *spelling, char plain)
{
    size_t extra = strlen(spelling) - 1;
    if (strncmp(lexer->at, spelling, extra + 1) != 0)
        return false;
    lexer->at += extra;
    lexer->line_start += (int64_t)extra;
    *lexer->at = plain;
    return true;
}

static bool respell_any(struct lexer *lexer)
{
    return respell(lexer, NO_BREAK_SPACE, ' ') || respell(lexer, BYTE_ORDER_MARK, ' ') ||
           respell(lexer, THIN_SPACE, ' ') || respell(lexer, ZERO_WIDTH_SPACE, ' ') ||
           respell(lexer, MINUS_SIGN, '-') || respell(lexer, EN_DASH, '-');
}

static void pass_line_end(struct lexer *lexer)
{
    lexer->at += lexer->at[0] == '\r' && lexer->at[1] == '\n' ? 2 : 1;
    lexer->line++;
    lexer->line_start = lexer->at - lexer->buffer;
}

char lexer_skip_blanks(struct lexer *lexer)
{
    for (bool in_comment = false;;) {
        if (lexer->at >= lexer->low_water && !lexer->drained)
            refill(lexer);
        char next = *lexer->at;
        if (next == '\n' || next == '\r') {
            pass_line_end(lexer);
            in_comment = false;
        } else if (next == ' ' || next == '\t' || next == '\f') {
            lexer->at += strspn(lexer->at, " \t\f");
        } else if (next && (in_comment || next == '#' || (next == '/' && lexer->at[1] == '/'))) {
            lexer->at += strcspn(lexer->at, "\r\n");
            in_comment = true;
        } else if (!(next & 0x80) || !respell_any(lexer)) {
            break;
        }
    }
    if (!*lexer->at && lexer->at < lexer->end)
        (void)lexer_fail(lexer, lexer_place(lexer), "a NUL byte; save the file as UTF-8 text");
    return *lexer->at;
}

static bool is_in_word(char character)
{
    return is_letter(character) || is_digit(character) || character == '.' || character == '-' ||
           character == '+' || character == '_';
}

size_t lexer_word_length(const struct lexer *lexer)
{
    size_t length = 0;
    while (is_in_word(lexer->at[length]))
        length++;
    return length;
}

static bool read_any_number(struct lexer *lexer, const char *wanted, double *number)
{
    char word[LEXER_MAX_WORD + 1];
    size_t length = lexer_word_length(lexer);
    if (length > LEXER_MAX_WORD)
        return lexer_fail(lexer, lexer_place(lexer), "a number has more than %d characters",
                          LEXER_MAX_WORD);
    memcpy(word, lexer->at, length);
    word[length] = '\0';
    if (!parse_real(word, number))
        return lexer_expected(lexer, wanted);
    *number += 0.0; /* no negative zero */
    lexer->at += length;
    return true;
}

bool lexer_number(struct lexer *lexer, const char *wanted, double *number)
{
    int64_t negative = *lexer->at == '-', whole = 0;
    char *digits = lexer->at + negative, *end = digits;
    while (is_digit(*end) && end - digits < EXACT_DIGITS)
        whole = 10 * whole + (*end++ - '0');
    /* It is the tail of 1,000 or 2,05, which would otherwise be read as two leaves. */
    if (*digits == '0' && end > digits + 1)
        return lexer_fail(lexer, lexer_place(lexer),
                          "a number begins with a spare 0; commas separate children, so write 1000 "
                          "or 2.05, not 1,000 or 2,05");
    if (end == digits || is_in_word(*end))
        return read_any_number(lexer, wanted, number);
    *number = (double)(whole * (1 - 2 * negative));
    lexer->at = end;
    return true;
}

void lexer_blame(struct lexer *lexer, struct text_position place)
{
    if (!lexer->failed)
        record_place("%s:%" PRIu64 ":%" PRIu64, source_name(lexer->source), place.line,
                     place.column);
    lexer->failed = true;
}

void lexer_record_expected(struct lexer *lexer, const char *wanted)
{
    size_t length = lexer_word_length(lexer);
    unsigned char next = (unsigned char)*lexer->at;
    if (!next)
        record_failure("expected %s, but the text ends", wanted);
    else if (next >= 0xfe)
        record_failure("this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
    else if (next > '~')
        record_failure("expected %s, not the byte 0x%02x; outside comments, use ASCII", wanted,
                       next);
    else if (length > QUOTED_LENGTH)
        record_failure("expected %s, not '%.*s...'", wanted, QUOTED_LENGTH, lexer->at);
    else
        record_failure("expected %s, not '%.*s'", wanted, length ? (int)length : 1, lexer->at);
    lexer_blame(lexer, lexer_place(lexer));
}
