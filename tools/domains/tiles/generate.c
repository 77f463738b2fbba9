/* ts-gen tiles. */
#include "base/memory.h"
#include "domains/generator.h"
#include "domains/tiles/list.h"
#include "domains/tiles/rules.h"
#include "domains/tiles/sample.h"

#include <inttypes.h>
#include <stdlib.h>

struct settings {
    struct generator *generator;
    const char *from, *goal_text;
    struct size size; /* {0} until it is known */
    struct board goal;
    uint64_t walk, distance;
    bool walk_given, distance_given, all;
    bool goal_mentioned;
    struct board_list list;
};

static bool option_size(const struct option_spec *spec, const char *text)
{
    return parse_board_size(text, spec->target);
}

/* `number` is the board's own in its list, or "", or NULL to go by its place in the stream. */
static bool emit_board(void *context, const struct board *board, const char *number)
{
    struct settings *settings = context;
    struct board goal = settings->goal_text ? settings->goal : ordered_board(board->size);
    char size[] = {(char)('0' + board->size.rows), 'x', (char)('0' + board->size.columns), '\0'};
    char start_text[BOARD_TEXT_ROOM], goal_text[BOARD_TEXT_ROOM];
    const tsb_field fields[] = {{"size", size},
                                {"start", board_text(board, start_text)},
                                {"goal", board_text(&goal, goal_text)}};
    /* Books differ on the goal, and half of the boards that suit one cannot reach another. */
    if (number && !settings->goal_text && !settings->all && !settings->goal_mentioned &&
        !boards_connect(board, &goal)) {
        settings->goal_mentioned = true;
        notice("%s cannot reach the default goal, %s; if it was meant for another, give --goal",
               start_text, goal_text);
    }
    tsb_problem problem = {.domain = "tiles", .fields = {fields, COUNT_OF(fields)}};
    if (!number || (!*number && cell_count(board->size) > MAX_DIGIT_CELLS))
        return generator_emit_numbered(settings->generator, size, problem);
    problem.name = *number ? number : start_text;
    return generator_emit(settings->generator, &problem);
}

static bool emit_typed(struct settings *settings, const char *text)
{
    struct board board;
    if (!parse_board(text, settings->size, &board))
        return fail_in("board '%.80s'", text);
    return emit_board(settings, &board, "");
}

/* A board typed without quotes arrives as operands too short to be boards themselves. */
static bool emit_operands(struct settings *settings)
{
    const struct tool *tool = &settings->generator->tool;
    struct buffer joined = {0};
    bool pieces = tool->operand_count > 1;
    for (size_t i = 0; i < tool->operand_count; i++) {
        pieces = pieces && strlen(tool->operands[i]) < MIN_SIDE * MIN_SIDE;
        buffer_printf(&joined, i ? " %s" : "%s", tool->operands[i]);
    }
    const char *whole = buffer_text(&joined);
    bool emitted = !joined.failed && (!pieces || emit_typed(settings, whole));
    buffer_free(&joined);
    for (size_t i = 0; emitted && !pieces && i < tool->operand_count; i++)
        emitted = emit_typed(settings, tool->operands[i]);
    return emitted;
}

static bool emit_file(struct settings *settings)
{
    struct source *source = source_open(settings->from);
    if (!source)
        return false;
    bool emitted = read_boards(source, settings->size, emit_board, settings);
    source_close(source);
    return emitted;
}

static bool make_board(struct generator *generator, struct random *random, void *context)
{
    (void)generator;
    struct settings *settings = context;
    struct board board;
    if (settings->distance_given) {
        const size_t *first = settings->list.first + settings->distance;
        size_t pick = first[0] + random_below(random, first[1] - first[0]);
        board = unpack_board(settings->size, settings->list.boards[pick]);
    } else if (settings->walk_given) {
        board = walked_board(&settings->goal, settings->walk, random);
    } else {
        board = shuffled_board(&settings->goal, random);
    }
    return emit_board(settings, &board, NULL);
}

static bool emit_listed(struct settings *settings)
{
    const struct board_list *list = &settings->list;
    uint64_t farthest = MAX_LISTED_DISTANCE;
    while (list->first[farthest] == list->first[farthest + 1])
        farthest--;
    if (settings->distance > farthest)
        return settings->all || fail("no board is %" PRIu64 " moves from this goal; the farthest "
                                     "are at %" PRIu64,
                                     settings->distance, farthest);
    if (!settings->all)
        return generator_repeat(settings->generator, make_board, settings);
    size_t end = list->first[(settings->distance_given ? settings->distance : farthest) + 1];
    for (size_t i = list->first[settings->distance]; i < end; i++) {
        struct board board = unpack_board(settings->size, list->boards[i]);
        if (!emit_board(settings, &board, ""))
            return false;
    }
    return true;
}

static bool emit_made(struct settings *settings)
{
    if (settings->walk_given && (settings->distance_given || settings->all))
        return fail("--walk goes with neither --distance nor --all");
    if (!settings->size.rows)
        settings->size = (struct size){3, 3};
    if (!settings->goal_text)
        settings->goal = ordered_board(settings->size);
    if (!settings->distance_given && !settings->all)
        return generator_repeat(settings->generator, make_board, settings);
    bool emitted = list_boards(&settings->list, &settings->goal) && emit_listed(settings);
    free(settings->list.boards);
    return emitted;
}

static bool emit_boards(struct settings *settings)
{
    bool given = settings->from || settings->generator->tool.operand_count;
    bool made = settings->walk_given || settings->distance_given || settings->all;
    if (given && made)
        return fail("--walk, --distance and --all make boards, so they go with no BOARD or --from");
    if (!given && !made && !settings->size.rows && !settings->generator->count_given)
        return fail("no boards were named; give one such as 724506831, --from FILE, or --count N");
    if (settings->goal_text) {
        if (!parse_board(settings->goal_text, settings->size, &settings->goal))
            return fail_in("--goal");
        settings->size = settings->goal.size;
    }
    if (!given)
        return emit_made(settings);
    return emit_operands(settings) && (!settings->from || emit_file(settings));
}

static bool generate(struct generator *generator)
{
    struct settings settings = {.generator = generator};
    const struct option_spec options[] = {
        {"from", "FILE", "read a list of boards", option_text, .target = &settings.from},
        {"size", "RxC", "rows by columns, 2x2 to 5x5 (as the boards show, or 3x3)", option_size,
         .target = &settings.size},
        {"goal", "BOARD", "the goal (0 1 2 ...)", option_text, .target = &settings.goal_text},
        {"walk", "K", "make boards by K random moves from the goal", option_count, &settings.walk,
         .given = &settings.walk_given},
        {"distance", "D", "make boards that need exactly D moves (up to 3x3 and 2x5)", option_count,
         &settings.distance, .given = &settings.distance_given},
        {"all", NULL, "every solvable board, or every one at --distance", option_flag,
         .target = &settings.all},
        {0},
    };
    return generator_start(generator, options) && emit_boards(&settings);
}

const struct problem_kind tiles_kind = {
    .name = "tiles",
    .operands_help = "[BOARD...]",
    .summary = "Sliding-tile puzzles, typed, listed or random.",
    .details = "A board is 724506831, \"7 2 4 / 5 _ 6 / 8 3 1\" or \"13 5 4 ...\"; 0 is the blank.",
    .example = "ts-gen tiles --size 4x4 --count 10 --walk 40 | ts-solve --idastar | ts-stat",
    .generate = generate,
    .domain = &tiles_domain,
};
