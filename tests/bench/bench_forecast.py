"""How far ts-forecast is from the truth, on cases that none of its constants were fitted to.

The fitting used the odd-numbered of Korf's instances, ts-gen's seed 1, and SCIP's trees of seeds 1
to 16. An error is the geometric mean of the larger over the smaller of forecast and truth.
"""

import csv
import math
import statistics
from collections import defaultdict
from typing import NamedTuple

from harness import (BUILD, ROOT, _outside, corpus, figure, korf_trace, measure, peak_memory, peer,
                     shell, total)

CUTS = {"a tenth": 0.1, "a quarter": 0.25, "a half": 0.5}
SCIP_TREES = [(kind, seed) for kind in ("knapsack", "cover", "assign") for seed in range(101, 111)]
LEAST_TREE = 100


class Case(NamedTuple):
    truth: int
    total: float
    low: float
    high: float


def case(truth, row):
    return Case(truth, *(float(row[name]) for name in ("total", "low", "high")))


def rows_of(text):
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


def error(pairs):
    return math.exp(statistics.mean(abs(math.log(guess / truth)) for truth, guess in pairs))


def error_of(cases):
    return error((each.truth, each.total) for each in cases)


def error_row(work, cases, at_most=None):
    value = error_of(cases)
    return figure(work, value, "x", at_most=at_most)._replace(measured=f"{value:.3f}x")


def coverage(work, cases, has_target=True):
    held = 100 * statistics.mean(each.low <= each.truth <= each.high for each in cases)
    row = figure(f"{work}: within the interval", held, "% of the time")
    verdict = "met" if 70 <= held <= 90 else "MISSED"
    return row._replace(target="70 to 90", verdict=verdict) if has_target else row


def large_iterations(problems, options, every=2000):
    """Each finished iteration of over 100,000 visits, when a tenth of it was done."""
    table = shell(f"ts-gen {problems} | ts-solve -q --record none {options} |"
                  f" ts-forecast -q --every {every}")
    iterations = defaultdict(list)
    for row in rows_of(table):
        iterations[row["run"], int(row["iteration"])].append(row)
    for (run, number), rows in iterations.items():
        later = iterations.get((run, number + 1))
        # `done` times `total` gives back the visits made, and so where each iteration began.
        if later and "NA" not in (rows[0]["total"], later[0]["total"]):
            first, end = (int(row["visit"]) + 1 - round(float(row["done"]) * float(row["total"]))
                          for row in (rows[0], later[0]))
            if end - first > 100000:
                yield case(end - first, [row for row in rows
                                         if int(row["visit"]) < first + (end - first) / 10][-1])


def bench_idastar():
    shell(f"awk '$1 % 2 == 0' {corpus()}/tiles/korf100.txt > even.txt")
    cases = list(large_iterations("tiles --from even.txt", "--idastar --max-nodes 60M"))
    work = f"Forecast, {len(cases)} iterations of Korf's"
    yield error_row(f"{work}: error at a tenth", cases, 1.06)
    yield coverage(work, cases)


def bench_boards():
    for work, problems, options in [
            ("4x4", "--size 4x4 --count 100", "--idastar"),
            ("3x5", "--size 3x5 --count 20", "--idastar"),
            ("5x5", "--size 5x5 --count 10", "--idastar"),
            ("linear-conflict", "--size 4x4 --count 12", "--idastar --heuristic linear-conflict"),
            ("misplaced", "--size 3x4 --count 8", "--idastar --heuristic misplaced"),
            ("IDS, 3x3", "--size 3x3 --count 8", "--ids")]:
        cases = list(large_iterations(f"tiles {problems} --seed 2", f"{options} --max-nodes 20M"))
        work = f"Forecast, {work}, {len(cases)} iterations"
        yield error_row(f"{work}: error at a tenth", cases)
        yield coverage(work, cases, has_target=False)


def bench_depth_first():
    for work, problems, options in [
            ("pruned trees", "tree --branching 4 --depth 11 --prune 0.4", "--dfs"),
            ("--dfbnb on tours", "tsp --cities 12", "--dfbnb")]:
        runs = defaultdict(list)
        for row in rows_of(shell(f"ts-gen {problems} --count 30 --seed 2 | ts-solve {options} |"
                                 " ts-forecast -q --every 50")):
            runs[row["run"]].append(row)
        everything = []
        for name, share in CUTS.items():
            cases = [case(int(rows[-1]["visit"]) + 1, rows[int(share * len(rows))])
                     for rows in runs.values() if len(rows) > 10]
            everything += cases
            yield error_row(f"Forecast, {work}: error at {name}", cases)
        yield coverage(f"Forecast, {work}", everything, has_target=False)


def scip_tree(kind, seed):
    """The tree's file and SCIP's own table. Solving takes seconds, so they are kept."""
    folder = BUILD / "scip-trees"
    table = folder / f"{kind}-{seed}.tsv"
    if not table.exists():
        script = _outside("SCIP_RUNS", ROOT / "../shared/baseline/scip_runs.py")
        folder.mkdir(exist_ok=True)
        shell(f"cd '{folder}' && python3 '{script}' '{peer('SCIP')}' {kind} {seed}")
    return table.with_suffix(".vbc"), rows_of(table.read_text())


def bench_scip():
    ours, theirs = defaultdict(list), defaultdict(list)
    for kind, seed in SCIP_TREES:
        tree, shown = scip_tree(kind, seed)
        rows = rows_of(shell(f"ts-import -q '{tree}' | ts-forecast -q --every 1"))
        done = {int(row["nodes"]): row["done"] for row in shown}
        for name, share in CUTS.items():
            # SCIP shows every fifth node. Where it gives no estimate, neither side is counted.
            made = 5 * round(share * len(rows) / 5)
            if len(rows) >= LEAST_TREE and done.get(made, "NA") != "NA" and float(done[made]) > 0:
                ours[name].append(case(len(rows), rows[made - 1]))
                theirs[name].append((len(rows), made / float(done[made])))
    for name, cases in ours.items():
        work, own = f"Forecast, {len(cases)} of SCIP's trees at {name}", error(theirs[name])
        yield error_row(f"{work}: error", cases, round(own, 3))
        yield figure(f"{work}: excess over 1", (error_of(cases) - 1) / (own - 1), "x SCIP's")
    yield coverage("Forecast, SCIP's trees", [each for cases in ours.values() for each in cases])


def bench_speed():
    command = f"ts-forecast {korf_trace(1)}"
    yield figure("ts-forecast on IDA*", total(korf_trace(1)) / measure(command).cpu / 1e9,
                 "billion visits a second")
    yield figure("ts-forecast on IDA*, memory", *peak_memory(command), "MiB")
