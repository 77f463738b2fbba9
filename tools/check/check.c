#include "check/checker.h"
#include "cli/input.h"

bool check_runs(struct tool *tool, struct check_settings settings, struct check_totals *totals)
{
    struct input *input =
        input_open(tool, (struct input_request){.accept = ACCEPT_TRACES, .needs_visits = true});
    struct checker checker = {0};
    tsb_item item = {.type = TSB_ITEM_STREAM};
    bool done = input != NULL;

    while (done && item.type != TSB_ITEM_END && (done = input_next(input, &item))) {
        switch (item.type) {
        case TSB_ITEM_RUN:
            checker_free(&checker);
            input_select(input, checker_begin(&checker, item.run, settings));
            break;
        case TSB_ITEM_ITERATION:
            begin_iteration(&checker, item.iteration->threshold);
            break;
        case TSB_ITEM_EVENTS:
            done = checker_events(&checker, item.batch);
            break;
        case TSB_ITEM_SOLUTION:
            done = checker_solution(&checker, item.solution);
            break;
        case TSB_ITEM_RESULT:
            done = begin_verdicts(tool, item.commands) &&
                   write_verdicts(tool, &checker, item.result, totals);
            break;
        case TSB_ITEM_END:
            done = checker.run || begin_verdicts(tool, NULL);
            break;
        default:
            break;
        }
    }
    checker_free(&checker);
    input_close(input);
    return done;
}
