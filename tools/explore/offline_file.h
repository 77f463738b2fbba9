/* Writes the page with the answers that it would have asked for, so that it needs no server.
 *
 * A small input is stored whole. Of a larger one, each run gets a share of the file, and each of
 * its answers is asked for again with less detail until it fits its part of that share. */
#ifndef EXPLORE_OFFLINE_FILE_H
#define EXPLORE_OFFLINE_FILE_H

#include "explore/answers.h"

enum { MOST_WHOLE_VISITS = 200000, MOST_FILE_BYTES = 5000000 };

MUST_CHECK bool write_offline_file(struct tool *tool, struct explorer *explorer);

#endif
