#include "analysis/check/audit.h"
#include "cli/input.h"

static bool take_item(struct tool *tool, struct input *input, const tsb_item *item,
                      struct audit *audit, struct check_settings settings)
{
    switch (item->type) {
    case TSB_ITEM_RUN:
        audit_free(audit);
        audit_begin(audit, item->run, settings);
        input_select(input, audit_selection(audit));
        return true;
    case TSB_ITEM_ITERATION:
        audit_iteration(audit);
        return true;
    case TSB_ITEM_EVENTS:
        return audit_events(audit, item->batch);
    case TSB_ITEM_SOLUTION:
        return audit_solution(audit, item->solution);
    case TSB_ITEM_RESULT:
        return begin_verdicts(tool, item->commands) && write_verdicts(tool, audit, item->result);
    case TSB_ITEM_END:
        return audit->run || begin_verdicts(tool, NULL);
    default:
        return true;
    }
}

bool check_runs(struct tool *tool, struct check_settings settings)
{
    struct input *input =
        input_open(tool, (struct input_request){.accept = ACCEPT_TRACES, .needs_visits = true});
    struct audit audit = {0};
    tsb_item item;
    bool done = input != NULL;

    do
        done = done && input_next(input, &item) && take_item(tool, input, &item, &audit, settings);
    while (done && item.type != TSB_ITEM_END);
    audit_free(&audit);
    input_close(input);
    return done;
}
