"""Each analysis straight from its definition. `runs` are the runs that share one label."""

import cmath
import math
from collections import Counter
from fractions import Fraction

from random_traces import EXPANDED


def parts(runs, options):
    """The visits behind each value of the iteration or snapshot column."""
    visits = [visit for run in runs for visit in run.visits]
    if "--by-iteration" in options:
        return [((i,), [visit for visit in visits if visit.iteration == i])
                for i in sorted({visit.iteration for visit in visits})]
    if "--every" in options:
        step = int(options[options.index("--every") + 1])
        return [((end,), visits[:end]) for end in [*range(step, len(visits), step), len(visits)]]
    return [((), visits)]


def depthcount(runs, options):
    for part, visits in parts(runs, options):
        for row in sorted(Counter(visit.depth for visit in visits).items()):
            yield part + row


def branch(runs, options):
    for part, visits in parts(runs, options):
        n = Counter(visit.depth for visit in visits)
        e = Counter(visit.depth for visit in visits if visit.outcome == EXPANDED)
        for d in sorted(n):
            yield part + (d, n[d], e[d], n[d + 1] / n[d], n[d + 1] / e[d] if e[d] else None)


def cell_width(runs):
    values = {visit.h for run in runs for visit in run.visits if math.isfinite(visit.h)}
    if len(values) <= 1:
        return 1
    width = 1 if all(value == int(value) for value in values) else 2.0**-80
    while math.floor(max(values) / width) - math.floor(min(values) / width) + 1 > 256:
        width *= 2
    return width


def dhgrid(runs, options):
    width = Fraction(options[options.index("--bin") + 1] if "--bin" in options
                     else cell_width(runs))

    def cell(depth, h):
        if math.isfinite(h):
            h = float(Fraction(repr(h)) // width * width)
        return depth, math.isnan(h), None if math.isnan(h) else h

    path = {cell(step.depth, step.h) for run in runs for step in run.path}
    lacks_path = any(run.visits and not run.path for run in runs)
    for part, visits in parts(runs, options):
        counts = Counter()
        for (depth, h), count in Counter((visit.depth, visit.h) for visit in visits).items():
            counts[cell(depth, h)] += count
        for key in sorted(counts):
            on_path = key in path or (None if lacks_path else False)
            yield part + (key[0], key[2], counts[key], on_path, float(width))


def intervals(runs, options):
    longest = int(options[options.index("--max") + 1]) if "--max" in options else math.inf
    counts, ghosts = Counter(), Counter()
    for run in runs:
        depths, latest = [visit.depth for visit in run.visits], {}
        for position, depth in enumerate(depths):
            if depth in latest and position - latest[depth] <= longest:
                key = depth, position - latest[depth]
                counts[key] += 1
                ghosts[key] += min(depths[latest[depth]:position]) < depth
            latest[depth] = position
    return [key + (counts[key], ghosts[key]) for key in sorted(counts)]


def strengths(signals, segment, bins, hann=False):
    """|F| at those bins, by the sum that defines it."""
    turns = [cmath.exp(-2j * math.pi * k / segment) for k in range(segment)]
    power = Counter()
    for piece in (s[i:i + segment] for s in signals for i in range(0, len(s), segment)):
        mean = math.fsum(piece) / len(piece)
        piece = [(x - mean) * (math.sin(math.pi * k / len(piece)) ** 2 if hann else 1)
                 for k, x in enumerate(piece)]
        for j in bins:
            power[j] += abs(sum(x * turns[j * k % segment] for k, x in enumerate(piece))) ** 2
    return [math.sqrt(power[j] / (segment * sum(map(len, signals)))) for j in bins]


def smooth(values, passes, width):
    """Builds the whole kernel, then lays it over the mirrored values."""
    kernel = [1.0]
    for _ in range(passes):
        kernel = [sum(kernel[max(0, i - width + 1):i + 1]) / width
                  for i in range(len(kernel) + width - 1)]

    def mirrored(i):
        while not 0 <= i < len(values):
            i = -1 - i if i < 0 else 2 * len(values) - 1 - i
        return values[i]

    reach, midway = divmod(len(kernel) - 1, 2)
    return [sum(weight * mirrored(i - reach + k) for k, weight in enumerate(kernel))
            for i in range(len(values) - midway)]
