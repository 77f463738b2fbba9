#include "check/check.h"

#include "cli/input.h"
#include "cli/table.h"

bool check_runs(struct tool *tool, struct check_settings settings, struct check_totals *totals)
{
    struct input *input =
        input_open(tool, (struct input_request){.accept = ACCEPT_TRACES, .needs_visits = true});
    struct table_sink sink = table_sink_of(tool);
    struct checker checker = {0};
    tsb_item item = {.type = TSB_ITEM_STREAM};
    bool done = input != NULL;

    while (done && item.type != TSB_ITEM_END && (done = input_next(input, &item))) {
        switch (item.type) {
        case TSB_ITEM_RUN:
            checker_free(&checker);
            input_select(input, checker_begin(&checker, item.run, settings));
            break;
        case TSB_ITEM_RESULT:
            done = begin_verdicts(sink, item.commands) &&
                   write_verdicts(sink, &checker, item.result, totals);
            break;
        case TSB_ITEM_END:
            done = checker.run || begin_verdicts(sink, NULL);
            break;
        default:
            done = checker_take(&checker, &item);
            break;
        }
    }
    checker_free(&checker);
    input_close(input);
    tool->found_something = totals->failed > 0;
    return done;
}
