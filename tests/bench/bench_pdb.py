"""Pattern databases: building them, and Korf's 100 once they are cached."""

import os
from pathlib import Path

from harness import Skip, corpus, figure, korf_problem, measure, shell, total


def solve(cache, heuristic):
    return f"XDG_CACHE_HOME='{Path(cache).resolve()}' ts-solve --idastar --heuristic {heuristic}"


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
    cache = os.environ.get("PDB_CACHE")
    if not cache:
        raise Skip("set PDB_CACHE to the full path of a folder with room for 800 MB")
    yield figure("Korf's 100 with 7-8 cached", korf_100(cache, "pdb-7-8"), "s", at_most=1)
