"""ts-check and ts-diff, on a long depth-first trace and on best-first ones."""

from harness import cached, figure, korf_problem, korf_trace, measure, peak_memory, total

SPEED = "M visits/s of CPU"


def rate(command, *traces):
    return sum(map(total, traces)) / measure(command).cpu / 1e6


def best_first_trace():
    return cached("maze-astar.tsb", "ts-gen maze --size 1000x1000 --loops 0.05 --count 5 "
                  "| ts-solve --astar")


def bench_check():
    trace, other = korf_trace(1), best_first_trace()
    yield figure("ts-check, IDA*", rate(f"ts-check {trace}", trace), SPEED, at_least=200)
    yield figure("ts-check, IDA*, memory", *peak_memory(f"ts-check {trace}"), "MiB", at_most=64)
    yield figure("ts-check, A*", rate(f"ts-check {other}", other), SPEED)
    part = cached("korf1-filtered.tsb", f"ts-filter --depth 1: --visits :100M {trace}")
    yield figure("ts-check, filtered IDA*, memory", *peak_memory(f"ts-check {part}"), "MiB",
                 at_most=40)


def bench_diff():
    """Both traces are read, so the visits of both count."""
    trace, other = korf_trace(1), best_first_trace()
    unlike = cached("korf1-conflicts.tsb",
                    f"ts-solve --idastar --heuristic linear-conflict {korf_problem(1)}")
    same = f"ts-diff {trace} {trace}"
    yield figure("ts-diff, equal IDA* runs", rate(same, trace, trace), SPEED, at_least=200)
    yield figure("ts-diff, equal IDA* runs, memory", *peak_memory(same), "MiB", at_most=64)
    yield figure("ts-diff, unlike IDA* runs",
                 rate(f"ts-diff {trace} {unlike} || test $? = 1", trace, unlike), SPEED,
                 at_least=200)
    yield figure("ts-diff, equal A* runs", rate(f"ts-diff {other} {other}", other, other), SPEED)
