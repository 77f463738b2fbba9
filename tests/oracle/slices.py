"""slices.py CHECK: ts-filter keeps just the events that a plain test of each would keep."""

import sys

from random_traces import (OUTCOMES, QUEUED, agree, best_first, depth_first, output_of, table_of,
                           trace_of)


def subtree(root):
    def keeps(run):
        inside = {root}
        for visit in run.visits:
            if visit.parent in inside:
                inside.add(visit.visit)
        return lambda e: e.parent in inside or (e.visit == root and e.outcome != QUEUED)
    return keeps


def on_path(run):
    return set(run.path).__contains__


def each(test):
    return lambda run: test


CASES = {
    "--depth 3:5": [each(lambda e: 3 <= e.depth <= 5)],
    "--visits 2040:4100": [each(lambda e: 2040 <= e.visit <= 4100)],
    "--outcome cutoff,queued --depth 4:": [
        each(lambda e: OUTCOMES[e.outcome] in ("cutoff", "queued") and e.depth >= 4)],
    "--iteration 1": [each(lambda e: e.iteration == 1)],
    "--iteration last": [lambda run: lambda e: e.iteration == run.events[-1].iteration],
    "--subtree 0": [subtree(0)],
    "--subtree 4 --iteration 0:1 --depth :6": [
        subtree(4), each(lambda e: e.iteration <= 1 and e.depth <= 6)],
    "--subtree 2 --iteration 1": [subtree(2), each(lambda e: e.iteration == 1)],
    "--iteration :1": [each(lambda e: e.iteration <= 1)],
    "--visits 1503:": [each(lambda e: e.visit >= 1503)],
    "--solution-path": [on_path],
    "--solution-path --subtree 0 --iteration 1:": [
        on_path, subtree(0), each(lambda e: e.iteration >= 1)],
    "--solution-path --depth 2:": [on_path, each(lambda e: e.depth >= 2)],
}


def check(runs, trace, options, criteria):
    expected = []
    for run in runs:
        kept = run.events
        for criterion in criteria:
            kept = filter(criterion(run), kept)
        expected += [(run.label, e.iteration, e.visit, e.parent if e.parent >= 0 else None, e.depth,
                      OUTCOMES[e.outcome], e.g, e.h, e.state or None) for e in kept]
    rows = table_of("ts-view", "--all-events",
                    given=output_of("ts-filter", "-q", *options.split(), given=trace))
    # What is no visit may be shown without a number.
    agree(options, [row[:2] + row[3:] if row[5] == "queued" else row for row in expected],
          [(row[:2] + row[3:8] if row[5] == "queued" else row[:8]) + row[10:11] for row in rows])


def estimate(dice):
    return dice.uniform(0, 9)


def criteria():
    runs = [depth_first("dfs", 1, 6000), best_first("best", 2, 6000, estimate),
            depth_first("short", 3, 40), best_first("again", 4, 2500, estimate)]
    trace = trace_of(runs)
    for options, tests in CASES.items():
        check(runs, trace, options, tests)
    check(runs[1:2], trace, "--run best --state s5", [each(lambda e: e.state == "s5")])
    check(runs[2:], trace, "--run-number 3:", [])
    once = output_of("ts-filter", "--depth", ":8", given=trace)
    check(runs, once, "--subtree 1", [subtree(1), each(lambda e: e.depth <= 8)])
    check(runs, once, "", [each(lambda e: e.depth <= 8)])
    deep = output_of("ts-filter", "--depth", "2:", given=trace)
    for root in (run.path[depth].visit for run in runs[:2] for depth in (1, 3)):
        check(runs, deep, f"--solution-path --subtree {root}",
              [on_path, subtree(root), each(lambda e: e.depth >= 2)])


def long_runs():
    runs = [depth_first("dfs", 5, 610_000), best_first("best", 6, 72_000, estimate)]
    trace = trace_of(runs)
    check(runs, trace, "--solution-path", [on_path])
    check(runs, trace, "--visits 65000:70000", [each(lambda e: 65000 <= e.visit <= 70000)])
    check(runs, trace, "--depth 2", [each(lambda e: e.depth == 2)])


if __name__ == "__main__":
    {check.__name__: check for check in (criteria, long_runs)}[sys.argv[1]]()
