"""Pattern databases: building them, and searching once they are cached."""

import os
import sys
from pathlib import Path

from harness import (Skip, corpus, figure, korf_problem, measure, peer, ratio, shell,
                     times_the_release, total)

# The twelve of Korf and Felner's (2002) 24-puzzles for which they generated the fewest nodes.
EASIEST = "38 40 25 32 44 37 30 13 1 28 36 5".split()


def solve(cache, heuristic):
    return f"XDG_CACHE_HOME='{Path(cache).resolve()}' ts-solve --idastar --heuristic {heuristic}"


def large_cache():
    cache = os.environ.get("PDB_CACHE")
    if not cache:
        raise Skip("set PDB_CACHE to the full path of a folder with room for 1.2 GB")
    return cache


def korf_100(cache, heuristic):
    """The wall seconds for all of them, with loading and the full trace."""
    shell(f"ts-gen tiles --from '{corpus()}/tiles/korf100.txt' -o korf.tsb")
    shell(f"{solve(cache, heuristic)} korf.tsb -o runs.tsb")
    assert total("runs.tsb", "length") == 5305
    return measure(f"{solve(cache, heuristic)} korf.tsb -o runs.tsb", cores=2).wall


def bench_building():
    taken = measure(f"rm -rf tsb; {solve('.', 'pdb')} --max-nodes 1 {korf_problem(2)}", cores=2)
    yield figure("Building the 6-6-3 database", taken.wall, "s", at_most=2)


def bench_korf_663():
    yield figure("Korf's 100 with 6-6-3 cached", korf_100(".", "pdb"), "s")


def bench_korf_78():
    yield figure("Korf's 100 with 7-8 cached", korf_100(large_cache(), "pdb-7-8"), "s", at_most=1)


def against_the_release(cache, size, boards, heuristic):
    peer("RELEASE")
    shell(f"ts-gen tiles --size {size} --count {boards} --seed 2718 -o boards.tsb")
    command = f"{solve(cache, heuristic)} -q --max-nodes 20M boards.tsb"
    shell(f"{command} -o runs.tsb")
    return ratio(f"IDA*, {size}, {heuristic}", times_the_release(command), 4, "the release")


def bench_small_databases():
    yield against_the_release(".", "4x4", 100, "pdb")
    yield against_the_release(".", "5x5", 3, "pdb")


def bench_large_databases():
    yield against_the_release(large_cache(), "4x4", 2000, "pdb-7-8")
    yield against_the_release(large_cache(), "5x5", 3, "pdb-6-6-6-6")


def rows_by_id(path):
    return dict(line.split(maxsplit=1) for line in path.read_text().splitlines())


def bench_korf_felner():
    """Takes minutes, so it runs only when it is named, and once."""
    if "pdb.korf_felner" not in sys.argv:
        raise Skip("takes minutes; ask for pdb.korf_felner")
    command = f"{solve(large_cache(), 'pdb-6-6-6-6')} -q board.tsb -o run.tsb"
    boards = rows_by_id(corpus() / "tiles/korf-felner50.txt")
    lengths = rows_by_id(corpus() / "tiles/korf-felner50-answers.tsv")
    shell(f"ts-gen tiles --size 5x5 -o board.tsb; {command} --max-nodes 1")
    seconds = visits = 0
    for name in EASIEST:
        shell(f"ts-gen tiles '{boards[name]}' -o board.tsb")
        taken = measure(f"{command} --record none", repeat=1).cpu
        length = total("run.tsb", "length")
        assert length == int(lengths[name]), name
        yield figure(f"24-puzzle {name}: {length} moves, as published", taken, "s of CPU")
        seconds, visits = seconds + taken, visits + total("run.tsb")
    yield figure(f"All twelve, in {visits / 1e9:.1f} billion visits", seconds, "s of CPU")
