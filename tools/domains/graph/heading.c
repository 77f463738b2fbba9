#include "domains/graph/heading.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MAX_SYNONYM = 24 };

#define ABSENT SIZE_MAX

/* Where the cell's first word stands among the synonyms, so that "Cost (km)" is a cost. */
static const char *find_synonym(const char *synonyms, const char *cell)
{
    char word[MAX_SYNONYM + 3] = " ";
    size_t length = 1;

    while (length <= MAX_SYNONYM && isalnum((unsigned char)*cell))
        word[length++] = *cell++;
    word[length] = ' ';
    return strcasestr(synonyms, word);
}

static size_t find_column(const struct row *row, const struct listing_column *column)
{
    const char *best = NULL;
    size_t position = ABSENT;

    for (size_t i = 0; i < row->count; i++) {
        const char *synonym = find_synonym(column->synonyms, row->cells[i].text);
        if (synonym && (!best || synonym < best)) {
            best = synonym;
            position = i;
        }
    }
    return position;
}

bool looks_numeric(const char *text)
{
    return isdigit((unsigned char)text[strspn(text, "+-.,")]);
}

/* Whether the column holds no quantity. A data frame's index comes first, with no heading. */
static bool is_label(const struct row *row, size_t column)
{
    const char *heading = row->cells[column].text, *last_word = strrchr(heading, '_');

    if (!*heading)
        return column == 0;
    return find_synonym(" unnamed id index idx row key label name type note ", heading) ||
           (last_word && strcasecmp(last_word, "_id") == 0);
}

/* Where no heading names the number, it is the one column that could be one. False if there are
 * several, or none and one is needed. */
static bool find_unnamed_number(const struct listing *listing, const struct row *row,
                                size_t *positions)
{
    size_t names = listing->name_count, candidates = 0;

    for (size_t i = 0; i < row->count; i++) {
        if (i != positions[0] && i != positions[names - 1] && !is_label(row, i)) {
            positions[names] = i;
            candidates++;
        }
    }
    return candidates == 1 || (candidates == 0 && listing->number_optional);
}

bool is_header(const struct listing *listing, const struct row *row, struct layout *layout)
{
    size_t names = listing->name_count, *positions = layout->positions;

    for (size_t i = 0; i < row->count; i++)
        if (looks_numeric(row->cells[i].text))
            return false;
    for (size_t i = 0; i < names; i++)
        if ((positions[i] = find_column(row, &listing->columns[i])) == ABSENT)
            return false;
    layout->width = row->count;
    layout->type_position =
        find_column(row, &(struct listing_column){.synonyms = " type direction "});
    positions[names] = find_column(row, &listing->columns[names]);
    return positions[names] != ABSENT || find_unnamed_number(listing, row, positions);
}

bool is_commented_header(const struct listing *listing, const struct row *row,
                         struct layout *layout)
{
    struct cell cells[LISTING_MAX_COLUMNS + 1];
    if (row->count > listing->name_count + 2)
        return false;
    memcpy(cells, row->cells, row->count * sizeof *cells);
    cells[0].text += strspn(cells[0].text, "#% ");
    struct row bare = *row;
    bare.cells = *cells[0].text ? cells : cells + 1;
    bare.count -= !*cells[0].text;
    return bare.count == listing->name_count + 1 && is_header(listing, &bare, layout) &&
           find_column(&bare, &listing->columns[listing->name_count]) != ABSENT;
}
