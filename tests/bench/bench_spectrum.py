"""ts-fft beside the leanest NumPy spectrum of the same depths in Parquet, by CPU time."""

from harness import REPEAT, measure, numpy_yardstick, ratio
from shapes import parquet_of, trace_of


def bench_numpy():
    for shape in "our IDA*", "depth-first", "best-first", "game tree":
        theirs = numpy_yardstick(parquet_of(shape)[0])
        taken = measure(f"ts-fft -q {trace_of(shape)}", repeat=2 * REPEAT)
        yield ratio(f"ts-fft, {shape}", theirs / taken.cpu, 3, "NumPy")
