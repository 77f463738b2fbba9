/* The page as one HTML text, put together from the files of page/, which are built into the
 * program. Both forms of the explorer use it. */
#ifndef EXPLORE_PAGE_HTML_H
#define EXPLORE_PAGE_HTML_H

#include "base/buffer.h"

/* Appends the content security policy of a page with that nonce. */
void append_page_policy(struct buffer *policy, const char *nonce, bool is_served);

/* Appends the page. `data` is the gzipped JSON of an offline file, or NULL for a page that asks its
 * server. The nonce is made of letters and digits. False when out of memory. */
MUST_CHECK bool append_page(struct buffer *html, const char *nonce, const struct buffer *data);

#endif
