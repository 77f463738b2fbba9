/* ts-explore: walk through a search in the browser. */
#include "explore/explore.h"

static bool option_search(const struct option_spec *spec, const char *text)
{
    struct saved_searches *searches = spec->target;
    if (searches->count == MOST_SEARCHES)
        return fail("may be given %d times at most", MOST_SEARCHES);
    return option_condition(&(struct option_spec){.target = &searches->items[searches->count++]},
                            text);
}

int main(int argc, char **argv)
{
    struct explore_settings settings = {0};
    bool has_port = false;
    const struct option_spec options[] = {
        {"port", "N", "serve on this port (by default, any that is free)", option_count,
         &settings.port, .most = 65535, .given = &has_port},
        {"no-open", NULL, "print the address, but start no browser", option_flag,
         .target = &settings.no_open},
        {"find", "E", "offer this search in the page, even offline; may be repeated", option_search,
         .target = &settings.searches},
        {0},
    };
    struct tool tool = {
        .name = "ts-explore",
        .operands_help = "[TRACE...]",
        .summary = "Walk through a search in the browser.",
        .details = "It serves the page to this machine alone, until Ctrl-C.\n"
                   "With -o FILE.html, it writes one file that works offline instead.",
        .example =
            "ts-gen romania | ts-solve --record states,generated | ts-explore -o lesson.html",
        .options = options,
        .product = PRODUCT_BYTES,
        .writes_page = true,
    };
    return tool_finish(&tool,
                       tool_start(&tool, argc, argv) &&
                           (!has_port || !tool.names_output ||
                            fail("-o writes a file and starts no server; leave out --port")) &&
                           explore_traces(&tool, &settings));
}
