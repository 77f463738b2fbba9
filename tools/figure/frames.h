/* Which moments of a search become the frames of an animation, and how long each is shown.
 *
 * A search is a list of iterations (thresholds, trials or restarts), each of some steps, which are
 * usually its visits. plan_frames picks the moments, and a figure draws itself once for each. */
#ifndef FIGURE_FRAMES_H
#define FIGURE_FRAMES_H

#include <stddef.h>
#include <stdint.h>

enum { USUAL_FRAMES = 40, MOST_FRAMES = 500 };

/* What a frame shows: the first `steps` of that iteration. */
struct moment {
    size_t iteration;
    uint64_t steps;
};

/* How many frames there are by default: one for each of several iterations, or else one for each
 * step, but no more than USUAL_FRAMES. */
size_t usual_frame_count(const uint64_t *steps, size_t iterations);

/* Fills `frames`, in order, with `wanted` of them or one for each step if that is fewer, and
 * returns how many. Every iteration must have a step. Each gets a frame at its end, and the rest
 * are spread evenly over the steps. With too few for that, the iterations are evenly chosen. The
 * last frame is always the end of the search. */
size_t plan_frames(const uint64_t *steps, size_t iterations, size_t wanted, struct moment *frames);

/* A frame's time in hundredths of a second, as GIF has it: `seconds`, or if that is 0, a time that
 * suits an animation of `count` frames. */
int frame_delay(double seconds, size_t count);

#endif
