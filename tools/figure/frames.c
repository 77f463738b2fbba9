#include "figure/frames.h"

#include <math.h>

/* total * part / parts, rounded up, without overflow. */
static uint64_t share(uint64_t total, size_t part, size_t parts)
{
    return total / parts * part + (total % parts * part + parts - 1) / parts;
}

size_t usual_frame_count(const uint64_t *steps, size_t iterations)
{
    uint64_t count = iterations == 1 ? steps[0] : iterations;
    return count < USUAL_FRAMES ? (size_t)count : USUAL_FRAMES;
}

static size_t choose_iterations(const uint64_t *steps, size_t iterations, size_t wanted,
                                struct moment *frames)
{
    for (size_t i = 0; i < wanted; i++) {
        size_t chosen = wanted > 1 ? i * (iterations - 1) / (wanted - 1) : iterations - 1;
        frames[i] = (struct moment){chosen, steps[chosen]};
    }
    return wanted;
}

size_t plan_frames(const uint64_t *steps, size_t iterations, size_t wanted, struct moment *frames)
{
    if (wanted <= iterations)
        return choose_iterations(steps, iterations, wanted, frames);

    uint64_t inner_steps = 0; /* those that end no iteration */
    for (size_t i = 0; i < iterations; i++)
        inner_steps += steps[i] - 1;
    size_t spare = wanted - iterations < inner_steps ? wanted - iterations : (size_t)inner_steps;
    size_t count = 0;
    for (size_t i = 0; i < iterations; i++) {
        double part = inner_steps ? (double)(steps[i] - 1) / (double)inner_steps : 0;
        size_t own = 1 + (size_t)round(part * (double)spare);
        for (size_t frame = 1; frame <= own; frame++)
            frames[count++] = (struct moment){i, share(steps[i], frame, own)};
        spare -= own - 1;
        inner_steps -= steps[i] - 1;
    }
    return count;
}

int frame_delay(double seconds, size_t count)
{
    return seconds > 0 ? (int)round(100 * seconds) : count > 20 ? 20 : 80;
}
