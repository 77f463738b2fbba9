"""IDA* beside the yardstick, and the other depth-first searches beside it."""

import os

from harness import (cached, figure, korf_problem, measure, peak_memory, ratio, times_the_release,
                     total, yardstick)

OF = "the yardstick"


def bench_korf():
    solve = f"ts-solve --idastar {korf_problem(1)}"
    bare, recording = f"{solve} --record none", f"{solve} -o run.tsb"
    yield ratio("IDA*, --record none, one core", yardstick(1) / measure(bare, cores=1).wall, 2, OF)
    yield ratio("IDA*, trace to a file, two cores",
                yardstick(1) / measure(recording, cores=2).wall, 2, OF)
    yield figure("Size of that trace", 8 * os.path.getsize("run.tsb") / total("run.tsb"),
                 "bits a visit", at_most=1.5)
    for widest in "avx2", "none":
        taken = measure(f"TS_VECTORS={widest} {recording}", cores=2)
        yield ratio(f"The same with TS_VECTORS={widest}", yardstick(1) / taken.wall, of=OF)


def bench_linear_conflict():
    for size, count in ("4x4", 20), ("5x5", 3):
        boards = cached(f"boards-{size}.tsb",
                        f"ts-gen tiles --size {size} --count {count} --seed 2718")
        command = f"ts-solve -q --idastar --heuristic linear-conflict --max-nodes 30M {boards}"
        yield ratio(f"IDA*, {size}, linear-conflict", times_the_release(command), 3, "the release")
        yield ratio("The same with TS_VECTORS=avx2",
                    times_the_release(f"TS_VECTORS=avx2 {command}"), of="the release")


def bench_growth():
    problem = cached("hard-board.tsb", "ts-gen tiles '15 14 13 12 11 10 9 8 7 6 5 4 3 1 2 0'")
    small, large = (f"ts-solve -q --idastar --max-nodes {visits} {problem}"
                    for visits in ("200M", "2G"))
    yield figure("IDA*, time for ten times the visits", measure(large).cpu / measure(small).cpu,
                 "x", at_most=12)
    yield figure("IDA*, memory on two billion visits", *peak_memory(large), "MiB", at_most=64)


NEIGHBOURS = [
    ("IDA*, 3x3, 5,000 boards", "tiles --size 3x3 --count 5000", "--idastar"),
    ("IDA*, 3x5, manhattan", "tiles --size 3x5 --count 20", "--idastar"),
    ("IDA*, 4x4, misplaced", "tiles --size 4x4 --count 1", "--idastar --heuristic misplaced"),
    ("IDS, 4x4", "tiles --size 4x4 --count 1 --walk 60", "--ids"),
    ("IDA*, 5x5, manhattan", "tiles --size 5x5 --count 1", "--idastar"),
    ("IDA*, 4x4, linear-conflict", "tiles --size 4x4 --count 10",
     "--idastar --heuristic linear-conflict"),
    ("IDA*, 5x5, linear-conflict", "tiles --size 5x5 --count 1",
     "--idastar --heuristic linear-conflict"),
    ("IDA*, 4x4, pdb", "tiles --size 4x4 --count 30", "--idastar --heuristic pdb"),
    ("IDA*, 4x4, with states", "tiles --size 4x4 --count 1",
     "--idastar --record states --max-nodes 3M"),
    ("Depth-first, a tree", "tree --branching 3 --depth 15", "--dfs"),
    ("IDA*, a tour of 30 cities", "tsp --cities 30", "--idastar --max-nodes 2M"),
    ("A*, 4x4", "tiles --size 4x4 --count 1", "--astar --max-nodes 3M"),
    ("Uniform-cost, a maze", "maze --size 2001x2001 --loops 0.3", "--ucs"),
]


def bench_neighbours():
    for number, (work, problem, options) in enumerate(NEIGHBOURS):
        problems = cached(f"neighbour{number}.tsb", f"ts-gen {problem}")
        limit = "" if "--max-nodes" in options else "--max-nodes 30M"
        command = f"XDG_CACHE_HOME=$PWD ts-solve -q {options} {limit} {problems} -o run.tsb"
        seconds, visits = measure(command).cpu, total("run.tsb")
        bits = 8 * os.path.getsize("run.tsb") / visits
        yield figure(f"{work}, at {bits:.1f} bits a visit", seconds / visits * 1e9, "ns of CPU")
