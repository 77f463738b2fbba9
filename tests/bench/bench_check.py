"""ts-check and ts-diff, on a long depth-first trace and on best-first ones."""

from harness import (REPEAT, cached, figure, korf_problem, korf_trace, measure, peak_memory, peer,
                     ratio, shell, total)
from shapes import OTHER_BOARD

SPEED = "M visits/s of CPU"
MAZES = "maze --size 1000x1000 --loops 0.05 --count 5"


def rate(command, *traces):
    return sum(map(total, traces)) / measure(command).cpu / 1e6


def best_first_trace():
    return cached("maze-astar.tsb", f"ts-gen {MAZES} | ts-solve --astar")


def bench_check():
    trace, other = korf_trace(1), best_first_trace()
    yield figure("ts-check, IDA*", rate(f"ts-check {trace}", trace), SPEED, at_least=200)
    yield figure("ts-check, IDA*, memory", *peak_memory(f"ts-check {trace}"), "MiB", at_most=64)
    yield figure("ts-check, A*", rate(f"ts-check {other}", other), SPEED)
    part = cached("korf1-filtered.tsb", f"ts-filter --depth 1: --visits :100M {trace}")
    yield figure("ts-check, filtered IDA*, memory", *peak_memory(f"ts-check {part}"), "MiB",
                 at_most=40)


def against_release(work, problems, options, has_targets=False):
    """Each version checks the trace that its own tools write. The two take turns."""
    commands = []
    for name, tools in ("theirs", f"{peer('RELEASE')}/"), ("ours", ""):
        shell(f"{tools}ts-gen {problems} | {tools}ts-solve -q --astar {options} > {name}.tsb")
        commands.append(f"{tools}ts-check -q {name}.tsb")
    turns = [[measure(each, repeat=1).cpu for each in commands] for _ in range(2 * REPEAT)]
    theirs, ours = map(min, zip(*turns))
    yield ratio(f"ts-check, A* on {work}", theirs / ours, 3 if has_targets else None, "the release")
    theirs, ours = (peak_memory(each)[0] for each in commands)
    yield figure("  its memory", ours / theirs, "x the release's",
                 at_most=0.5 if has_targets else None)


def bench_check_best_first():
    for kept in "", "states", "states,generated":
        for name, problems in ("tiles", f"tiles '{OTHER_BOARD}'"), ("mazes", MAZES):
            yield from against_release(f"{name}, with {kept}" if kept else name, problems,
                                       "--max-nodes 5M" + (kept and f" --record {kept}"), not kept)
    yield from against_release("50,000 tiny boards", "tiles --size 3x2 --count 50000", "")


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
