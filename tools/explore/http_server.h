/* Serves the page and its requests to a browser on this machine, through libmicrohttpd.
 *
 * Other users of the machine can reach the port, and so can any web page that the browser shows.
 * So every address starts with a random token, and the Host header must name this server, which
 * defeats a page that points its own name at 127.0.0.1. No path ever names a file. */
#ifndef EXPLORE_HTTP_SERVER_H
#define EXPLORE_HTTP_SERVER_H

#include "explore/tasks.h"

struct http_server;

/* Listens on 127.0.0.1, at any free port if `port` is 0, and answers on threads of its own. The
 * explorer and the tasks must outlast it. NULL on failure. */
MUST_CHECK struct http_server *http_start(struct explorer *explorer, struct tasks *tasks,
                                          uint16_t port);

/* Of the page. The server owns the text. */
const char *http_address(const struct http_server *server);

/* Closes the port, waits for the requests in hand, and frees the server. Accepts NULL. */
void http_stop(struct http_server *server);

#endif
