#include "analysis/check/audit.h"

#include "base/memory.h"
#include "cli/table.h"

#include <inttypes.h>

static const char *const check_names[CHECK_COUNT] = {
    "inconsistent",   "inadmissible", "goal-h",   "falling-g",
    "missing-parent", "repeated",     "reopened", "last-layer",
};

bool begin_verdicts(struct tool *tool, const char *commands)
{
    static const tsb_column columns[] = {
        {"run", TSB_TEXT},      {"check", TSB_TEXT},
        {"count", TSB_INTEGER}, {"first_visit", TSB_INTEGER},
        {"detail", TSB_TEXT},   {"verdict", TSB_TEXT},
    };
    return table_begin(tool, &(tsb_table){"check", columns, COUNT_OF(columns), {0}}, commands);
}

/* Each of these says what stands in the way of a check, or returns NULL. */

static const char *lacks_g(const struct audit *audit)
{
    if (!audit->uses_g)
        return "the log has only bounds; record g and h";
    return audit->has_g ? NULL : "the run has no g; record it";
}

static const char *lacks_h(const struct audit *audit)
{
    if (!audit->uses_h)
        return audit->uses_g ? "local searches and learned values need not obey it"
                             : lacks_g(audit);
    return audit->has_h ? NULL : "the run has no h; record it, or f";
}

static const char *lacks_parents(const struct audit *audit)
{
    /* Breadth-first order could pass for depth-first, but for never going back up. */
    bool by_levels = audit->is_foreign && !audit->backtracks && audit->visits > 2 * audit->levels;

    return audit->parents_by_depth && (audit->out_of_order || by_levels)
               ? "depths give parents only in depth-first order; record id and parent"
               : NULL;
}

static const char *lacks_closed_set(const struct audit *audit)
{
    if (!audit->is_graph)
        return "the run is not declared a graph search; if it keeps a closed set, add --graph";
    if (!audit->has_states)
        return "the run has no states; record them (ts-solve --record states)";
    return lacks_g(audit);
}

static const char *either(const char *first, const char *second)
{
    return first ? first : second;
}

#define NO_GOAL "no goal was visited; if one was found, record it with the outcome goal"

static void finish_solution(struct audit *audit, const tsb_result *result, const char **obstacles)
{
    const struct ancestry *to_goal = &audit->to_goal;
    const struct ancestry *path = audit->solution.count ? &audit->solution : to_goal;
    const char *no_costs = either(lacks_h(audit), lacks_g(audit));
    const char *no_path = path == to_goal ? lacks_parents(audit) : NULL;
    double cost =
        isnan(result->cost) && path->count ? path->nodes[path->count - 1].g : result->cost;

    obstacles[CHECK_INADMISSIBLE] = either(either(no_costs, no_path), path->count ? NULL : NO_GOAL);
    if (!obstacles[CHECK_INADMISSIBLE])
        judge_path(audit, path);
    obstacles[CHECK_GOAL_H] = either(lacks_h(audit), audit->has_goal ? NULL : NO_GOAL);

    obstacles[CHECK_LAST_LAYER] = either(no_costs, isnan(cost) ? NO_GOAL : NULL);
    if (!obstacles[CHECK_LAST_LAYER] && audit->run->filtered)
        obstacles[CHECK_LAST_LAYER] = "the run was filtered; check the whole trace";
    if (!obstacles[CHECK_LAST_LAYER] && !judge_last_layer(audit, cost))
        obstacles[CHECK_LAST_LAYER] =
            "nodes were expanded at an f above the cost of the solution, so there is no last layer";
}

static void finish_expansions(struct audit *audit, const tsb_result *result, const char **obstacles)
{
    struct finding *reopened = &audit->findings[CHECK_REOPENED];

    /* Other declared kinds of search are free to expand a state again. */
    if (!audit->is_graph && !audit->is_foreign)
        return;
    obstacles[CHECK_REPEATED] = lacks_closed_set(audit);
    if (!obstacles[CHECK_REPEATED] || !audit->is_graph || !result->has_reexpanded) {
        obstacles[CHECK_REOPENED] = obstacles[CHECK_REPEATED];
        return;
    }
    reopened->count = result->reexpanded;
    reopened->first_visit = TSB_NO_VISIT;
    buffer_append_text(&reopened->detail, "as counted by the search; record states to see which");
}

static bool write_verdict(struct tool *tool, struct audit *audit, enum check check,
                          const char *obstacle)
{
    struct finding *finding = &audit->findings[check];
    uint64_t count =
        finding->count > finding->count_generated ? finding->count : finding->count_generated;
    tsb_value row[] = {text_value(audit->run->label),
                       text_value(check_names[check]),
                       missing_value(),
                       missing_value(),
                       text_value(obstacle),
                       text_value("unchecked")};

    if (!obstacle && count) {
        row[2] = count_value(count);
        if (finding->first_visit != TSB_NO_VISIT)
            row[3] = count_value(finding->first_visit);
        row[5] = text_value(check < CHECK_REOPENED ? "fault" : "note");
        tool->found_something |= check < CHECK_REOPENED;
    } else if (!obstacle && finding->doubtful) {
        buffer_printf(&finding->detail,
                      "%" PRIu64
                      " cases are off by no more than rounding could explain; record more "
                      "digits, or give --tolerance 1e-12 if they are exact",
                      finding->doubtful);
    } else if (!obstacle) {
        return true;
    }
    if (!obstacle)
        row[4] = text_value(buffer_text(&finding->detail));
    return !finding->detail.failed && table_row(tool, row);
}

bool write_verdicts(struct tool *tool, struct audit *audit, const tsb_result *result)
{
    const char *no_edges = either(lacks_g(audit), lacks_parents(audit));
    const char *obstacles[CHECK_COUNT] = {
        [CHECK_INCONSISTENT] = either(lacks_h(audit), no_edges),
        [CHECK_FALLING_G] = no_edges,
        [CHECK_MISSING_PARENT] =
            audit->run->filtered ? "the run was filtered; check the whole trace" : NULL,
    };

    finish_solution(audit, result, obstacles);
    finish_expansions(audit, result, obstacles);
    for (enum check check = 0; check < CHECK_COUNT; check++)
        if (!write_verdict(tool, audit, check, obstacles[check]))
            return false;
    return true;
}
