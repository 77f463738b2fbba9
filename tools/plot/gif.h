/* Joins PNG images into one GIF. This is the only file that calls libpng or giflib.
 *
 * All frames share one palette, so a colour never changes from one to the next, and a frame stores
 * only what differs from the one before. */
#ifndef PLOT_GIF_H
#define PLOT_GIF_H

#include "base/buffer.h"

/* Of all frames together, which bounds the time that drawing takes. */
#define MOST_GIF_PIXELS 4e8

/* Fails, naming the remedy, if so many frames of that size are too much to draw. */
MUST_CHECK bool check_gif_size(size_t frames, double width, double height);

/* Appends to `gif` a frame for each of the images that lie one after another in `images`. Smaller
 * ones are centred along the top. Each is shown for `seconds`; if that is 0, for frame_delay's
 * time, and the last for longer. Fails if the images are malformed or too large. */
MUST_CHECK bool join_as_gif(const struct buffer *images, double seconds, struct buffer *gif);

#endif
