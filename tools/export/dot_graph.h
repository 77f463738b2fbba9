/* A trace's trees in Graphviz's language, with the layout left to Graphviz. */
#ifndef EXPORT_DOT_GRAPH_H
#define EXPORT_DOT_GRAPH_H

#include "cli/input.h"

/* Reads the whole input, and then prints one graph. Fails past a million nodes. */
MUST_CHECK bool view_dot(struct tool *tool, struct input *input);

#endif
