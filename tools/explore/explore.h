/* ts-explore: shows traces as a page in a browser, from a server or from one offline file.
 *
 *     catalogue       the runs of the input, and readers of them
 *     open_run        the few runs whose trees are indexed
 *     answers         each request of protocol.md, as JSON
 *     tasks           runs those on threads, for http_server
 *     offline_file    stores the same answers in the page */
#ifndef EXPLORE_EXPLORE_H
#define EXPLORE_EXPLORE_H

#include "cli/tool.h"

enum { MOST_SEARCHES = 16 };

/* The expressions of --find, which the page offers. */
struct saved_searches {
    const char *items[MOST_SEARCHES];
    size_t count;
};

struct explore_settings {
    uint64_t port; /* 0 for any */
    bool no_open;
    struct saved_searches searches;
};

/* Writes the page if the tool was given -o. Otherwise serves it until a signal comes. */
MUST_CHECK bool explore_traces(struct tool *tool, const struct explore_settings *settings);

#endif
