"""ts-progress: its speed, and its bounds against those that SCIP printed."""

import csv
import io
import math
import shlex
import sys
from pathlib import Path

from harness import cached, figure, korf_trace, measure, peak_memory, peer, shell, total

SPEED = "M visits/s of CPU"
DIGITS = 1e-6  # SCIP prints seven


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def compare(name):
    """For each node that SCIP printed: our bound's lead, and our incumbent's, as shares."""
    table = shell(f"ts-import -q {name}.vbc | ts-progress --rows 1G")
    ours = {int(row["visit"]) + 1: row for row in rows_of(table)}
    # Of the rows that SCIP prints for a node, the last is at its end; the others are of solutions.
    printed = {int(row["nodes"]): row for row in rows_of(Path(f"{name}.tsv").read_text())}

    def lead(mine, theirs):
        if "NA" in (mine, theirs):
            return 0 if mine == theirs else math.inf
        return (float(mine) - float(theirs)) / abs(float(theirs))

    return [[lead(ours[nodes][column], row[column]) for column in ("bound", "incumbent")]
            for nodes, row in printed.items() if nodes % 5 == 0]


def against_scip(title, scip, seeds, least_agreeing=None):
    rows = []
    for kind in "knapsack", "cover", "assign":
        for seed in seeds:
            shell(f"'{sys.executable}' '{peer('SCIP_RUNS')}' '{scip}' {kind} {seed}")
            rows += compare(f"{kind}-{seed}")
    off = [max(map(abs, row)) for row in rows]
    yield figure(f"{title}: bound and incumbent agree, of {len(rows)} rows",
                 100 * sum(each < DIGITS for each in off) / len(rows), "%", at_least=least_agreeing)
    yield figure(f"{title}: largest deviation", 100 * max(off), "%")
    # SCIP may prune a node just after it prints a row, and ours then shows that too.
    yield figure(f"{title}: bound is ahead", sum(bound > DIGITS for bound, _ in rows), "rows")


def bench_scip():
    yield from against_scip("ts-progress and SCIP", peer("SCIP"), [101, 102])


def bench_scip_without_strong_branching():
    """SCIP does not log the bounds that strong branching finds. Without it, the log has all."""
    wrapper = Path("scip").resolve()
    wrapper.write_text('#!/bin/sh\necho "branching/pscost/priority = 1000000" >>"$2"\n'
                       f'exec {shlex.quote(str(peer("SCIP")))} "$@"\n')
    wrapper.chmod(0o755)
    yield from against_scip("The same without strong branching", wrapper, [101], 99)


def bench_speed():
    deep = korf_trace(2)
    wide = cached("maze-queued.tsb", "ts-gen maze --size 1000x1000 --loops 0.05 "
                  "| ts-solve --astar --record generated,states")
    for name, trace in ("IDA*", deep), ("A* with its queue", wide):
        command = f"ts-progress -q {trace}"
        yield figure(f"ts-progress, {name}", total(trace) / measure(command).cpu / 1e6, SPEED)
        yield figure(f"ts-progress, {name}, memory", *peak_memory(command), "MiB", at_most=64)
