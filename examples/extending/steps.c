/* A whole domain: the fewest doublings and additions of 1 that lead from 1 to a number.
 * Put it in tools/domains/, add the line KIND(steps) to kinds.def there, and run
 *
 *     ts-gen steps 100 | ts-solve | ts-stat
 */
#include "base/memory.h"
#include "domains/fields.h"
#include "domains/generator.h"
#include "search/engines.h"

enum { ADD, DOUBLE };

struct steps {
    struct space space;
    uint64_t start, goal;
};

static uint64_t goal_of(const struct space *space)
{
    return ((const struct steps *)space)->goal;
}

static uint64_t moves(const struct space *space, const void *state, uint32_t last)
{
    (void)last;
    uint64_t number = *(const uint64_t *)state;
    return (uint64_t)(number < goal_of(space)) << ADD | (uint64_t)(2 * number <= goal_of(space))
                                                            << DOUBLE;
}

static double apply(const struct space *space, const void *state, uint32_t move, void *child)
{
    (void)space;
    uint64_t number = *(const uint64_t *)state;
    *(uint64_t *)child = move == ADD ? number + 1 : 2 * number;
    return 1;
}

static double estimate(const struct space *space, const void *state)
{
    return __builtin_clzll(*(const uint64_t *)state) - __builtin_clzll(goal_of(space));
}

static bool is_goal(const struct space *space, const void *state, double h)
{
    return h == 0 && *(const uint64_t *)state == goal_of(space);
}

static void describe(const struct space *space, const void *state, struct buffer *text)
{
    (void)space;
    buffer_printf(text, "%.0f", (double)*(const uint64_t *)state);
}

static const struct rules rules = {
    .state_size = sizeof(uint64_t),
    .shape = SHAPE_ACYCLIC,
    .unit_costs = true,
    .moves = moves,
    .next_move = next_move_in_mask,
    .apply = apply,
    .estimate = estimate,
    .is_goal = is_goal,
    .describe = describe,
};
DEFINE_ENGINES(engines, rules);

static struct space *open_steps(const struct request *request, const void *shared)
{
    (void)shared;
    uint64_t goal;
    struct steps *steps;
    if (!problem_count(request->problem, "goal", 1, UINT32_MAX, &goal) ||
        !(steps = allocate(1, sizeof *steps)))
        return NULL;
    *steps = (struct steps){{.engines = &engines, .start = &steps->start}, 1, goal};
    return &steps->space;
}

static const struct heuristic heuristics[] = {{"bits", "the binary digits still to gain"}, {0}};
static const struct domain domain = {.name = "steps", .heuristics = heuristics, .open = open_steps};

static bool generate(struct generator *generator)
{
    bool going = generator_start(generator, NULL);
    for (size_t i = 0; going && i < generator->tool.operand_count; i++) {
        const tsb_field goal = {"goal", generator->tool.operands[i]};
        going = generator_emit(generator, &(tsb_problem){"steps", goal.value, {&goal, 1}, {0}});
    }
    return going;
}

const struct problem_kind steps_kind = {
    .name = "steps",
    .operands_help = "GOAL...",
    .summary = "Reach a number from 1.",
    .example = "ts-gen steps 100 | ts-solve | ts-stat",
    .generate = generate,
    .domain = &domain,
};
