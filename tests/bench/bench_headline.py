"""The headline pipeline, on the example board and on a long search."""

from harness import figure, korf_problem, measure, peak_memory, ratio, yardstick

LATER_STAGES = ["ts-fft", "ts-smooth -n4"]


def bench_example():
    taken = measure(" | ".join(["ts-solve -q --idastar", *LATER_STAGES]) + " > spec.tsv", repeat=30)
    yield figure("The headline on the example board", taken.wall * 1000, "ms", at_most=15)


def bench_korf():
    stages = [f"ts-solve --idastar {korf_problem(1)}", *LATER_STAGES]
    yield figure("The headline on Korf 1, largest process", max(peak_memory(*stages)), "MiB",
                 at_most=64)
    taken = measure(" | ".join(stages) + " > spec.tsv", cores=2)
    yield ratio("The headline on Korf 1, two cores", yardstick(1) / taken.wall, 2.5,
                "the yardstick")
