#include "domains/tiles/conflicts.h"

static uint8_t key_penalty(unsigned key)
{
    /* By digit: the longest increasing run so far that ends at or below it. */
    unsigned longest[KEY_BASE] = {0}, present = 0;
    for (; key; key /= KEY_BASE) {
        unsigned digit = key % KEY_BASE;
        if (digit == 0)
            continue;
        present++;
        unsigned run = longest[digit - 1] + 1;
        for (; digit < KEY_BASE && longest[digit] < run; digit++)
            longest[digit] = run;
    }
    return (uint8_t)(2 * (present - longest[KEY_BASE - 1]));
}

static void add_line(struct conflicts *conflicts, const struct puzzle *puzzle, unsigned first,
                     unsigned along, unsigned across, unsigned length)
{
    uint8_t number = (uint8_t)conflicts->line_count++;
    struct conflict_line *line = &conflicts->lines[number];
    *line = (struct conflict_line){
        .first = (uint8_t)first, .stride = (uint8_t)puzzle->step[along], .length = (uint8_t)length};
    for (unsigned place = 0; place < length; place++) {
        unsigned tile = puzzle->goal.tiles[first + place * line->stride];
        if (tile == 0)
            continue;
        line->digit[tile] = (uint8_t)(place + 1);
        for (unsigned i = 0; i < 2 * length; i++) {
            unsigned cell = first + i / 2 * line->stride;
            unsigned slide = i % 2 ? across : SLIDE_DOWN - across;
            if (!(puzzle->slides[cell] >> slide & 1))
                continue;
            conflicts->crossed[cell][slide][tile] = number;
            conflicts->crossed[slide_target(puzzle, cell, slide)][SLIDE_DOWN - slide][tile] =
                number;
        }
    }
}

void describe_conflicts(struct conflicts *conflicts, const struct puzzle *puzzle)
{
    struct size size = puzzle->goal.size;
    conflicts->line_count = 0;
    memset(conflicts->crossed, MAX_LINES, sizeof conflicts->crossed);
    for (unsigned row = 0; row < size.rows; row++)
        add_line(conflicts, puzzle, row * size.columns, SLIDE_RIGHT, SLIDE_DOWN, size.columns);
    for (unsigned column = 0; column < size.columns; column++)
        add_line(conflicts, puzzle, column, SLIDE_DOWN, SLIDE_RIGHT, size.rows);
    for (unsigned key = 0; key < KEY_COUNT; key++)
        conflicts->penalty[key] = key_penalty(key);
}
