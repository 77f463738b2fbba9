/* ts-solve: search each problem, and write the trace. */
#include "base/memory.h"
#include "solve/solve.h"

#include <string.h>

enum { MOST_THREADS = 1024 };

static bool option_record(const struct option_spec *spec, const char *text)
{
    static const char *const words[] = {"states", "generated", "time", "none"};
    struct search_settings *settings = spec->target;
    bool *const flags[] = {&settings->record_states, &settings->record_generated,
                           &settings->record_time, &settings->record_none};
    do {
        text += strspn(text, " ");
        size_t length = strcspn(text, ","), at = 0;
        while (at < COUNT_OF(words) &&
               (strlen(words[at]) != length || strncmp(words[at], text, length) != 0))
            at++;
        if (at == COUNT_OF(words))
            return fail("expected states, generated, time or none, not '%.*s'", (int)length, text);
        *flags[at] = true;
        text += length;
    } while (*text++);
    return true;
}

/* The list is text, so a failure must not put an abort record after it. */
static bool option_list(const struct option_spec *spec, const char *text)
{
    (void)text;
    ((struct tool *)spec->target)->product = PRODUCT_BYTES;
    return true;
}

int main(int argc, char **argv)
{
    struct search_settings settings = default_search_settings();
    bool example = false, list = false;
    struct tool tool = {
        .name = "ts-solve",
        .operands_help = "[FILE...]",
        .summary = "Search each problem that ts-gen made, and write the trace.",
        .example = "ts-gen tiles 724506831 | ts-solve --idastar --heuristic misplaced | ts-stat",
        .product = PRODUCT_TRACES,
    };
    const struct option_spec for_any_algorithm[] = {
        {"heuristic", "NAME", "the estimate h (the domain's usual one)", option_text,
         .target = &settings.heuristic},
        {"list", NULL, "list each domain's heuristics, the default first", option_list, &tool,
         .given = &list},
        {"seed", "S", "for the random choices of hill climbing (1)", option_count,
         .target = &settings.seed},
        {"max-depth", "D", "expand no node at this depth", option_count,
         .target = &settings.max_depth},
        {"max-nodes", "N", "end a run after this many visits", option_count, &settings.max_nodes,
         .least = 1},
        {"max-time", "SECONDS", "end a run after this long", option_real,
         .target = &settings.max_time},
        {"max-memory", "SIZE", "end a run that needs more (most of what is free)", option_bytes,
         .target = &settings.max_memory},
        {"threads", "N", "use at most this many (all usable cores)", option_count,
         &settings.threads, .least = 1, .most = MOST_THREADS, .unrecorded = true},
        {"record", "LIST", "add states, generated, time; or none, for totals alone", option_record,
         .target = &settings},
        {"label", "TEXT", "name the runs and their method (PROBLEM/METHOD)", option_text,
         .target = &settings.label},
        {"example", NULL, "solve the example board, and read nothing", option_flag,
         .target = &example},
        {0},
    };
    struct option_spec options[MOST_SEARCH_OPTIONS + COUNT_OF(for_any_algorithm)];
    memcpy(options + declare_search_options(&settings, options), for_any_algorithm,
           sizeof for_any_algorithm);
    tool.options = options;
    bool done =
        tool_start(&tool, argc, argv) &&
        (list ? list_heuristics(&tool)
              : complete_search_settings(&settings) && solve_input(&tool, &settings, example));
    return tool_finish(&tool, done);
}
