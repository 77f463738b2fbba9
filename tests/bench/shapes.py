"""Traces of the shapes that searches have, and DuckDB's answers about them.

TRACES may name more files, separated by spaces, to be measured beside them.
"""

import functools
import math
import os
from pathlib import Path

from harness import BUILD, REPEAT, ROOT, START, cached, korf_problem, measure, peer, ratio, shell

OTHER_BOARD = "15 2 12 11 14 13 9 5 1 3 8 7 0 10 6 4"


def board():
    return cached("other-board.tsb", f"ts-gen tiles '{OTHER_BOARD}'")


def small_boards(count=10000):
    return cached(f"boards{count}.tsb", f"ts-gen tiles --size 3x3 --count {count} --seed 7")


# The command that writes about n million visits of each, the usual n, and whether its parents
# follow from its depths.
SHAPES = {
    "our IDA*": (lambda n: f"ts-solve -q --idastar --max-nodes {n}M {korf_problem(1)}", 100, True),
    "depth-first": (lambda n: f"outside_idastar {n}000000 {OTHER_BOARD}", 50, True),
    "best-first": (lambda n: f"ts-solve -q --astar --max-nodes {n}M {board()}", 10, False),
    "with states": (lambda n: f"ts-solve -q --astar --max-nodes {n}M --record states {board()}",
                    10, False),
    "game tree": (lambda n: f"outside_othello {n}000000 7", 10, True),
    "small runs": (lambda n: f"ts-solve --idastar {small_boards(n * 10000 // 35)}", 35, True),
}


def given_traces():
    return {Path(path).name: START / path for path in os.environ.get("TRACES", "").split()}


def shapes():
    return [*SHAPES, *given_traces()]


def trace_of(shape, most_millions=math.inf):
    if shape not in SHAPES:
        return given_traces()[shape]
    command, usual, _ = SHAPES[shape]
    millions = min(usual, most_millions)
    return cached(f"shape{list(SHAPES).index(shape)}-{millions}.tsb", command(millions))


@functools.cache
def peer_python():
    """PEER_PYTHON, able to import our module."""
    shell(f"make -s -C '{ROOT}' python BUILD='{BUILD}' PYTHON='{peer('PEER_PYTHON')}' "
          f"PYTHON_BUILD='{BUILD}/python-peer'")
    return f"'{BUILD}/python-peer/bin/python3'"


def peers():
    return f"{peer_python()} '{ROOT}/tests/bench/parquet_peers.py'"


def is_depth_first(shape):
    """Whether each parent follows from the depths, so that Parquet need not store it."""
    if shape in SHAPES:
        return SHAPES[shape][2]
    latest = {}
    for row in shell(f"ts-filter -q --visits :100k {trace_of(shape)} | "
                     "ts-view -q --columns visit,parent,depth").splitlines()[1:]:
        visit, parent, depth = row.split()
        if parent != latest.get(int(depth) - 1, "NA"):
            return False
        latest[int(depth)] = visit
    return True


@functools.cache
def parquet_of(shape):
    """The file, its size, and its size with the best encodings."""
    path = cached(f"{shapes().index(shape)}.parquet", "true")
    left_out = "parent" if is_depth_first(shape) else ""
    return path, *map(int, shell(f"{peers()} write {trace_of(shape)} {path} {left_out}").split())


def agree(ours, theirs):
    return ours == theirs or math.isclose(float(ours), float(theirs))


def against_duckdb(work, shape, command, columns, sql, at_least):
    """By CPU time, on one thread each. Those columns of our table must be DuckDB's answer."""
    answer = shell(f'{peers()} query "{sql}" {parquet_of(shape)[0]} {REPEAT}')
    seconds, *theirs = answer.splitlines()
    command += f" -q --threads 1 --tsv {trace_of(shape)}"
    ours = shell(f"{command} | tail -n +2 | cut -f {columns}").splitlines()
    for row, other in zip(sorted(ours), sorted(theirs), strict=True):
        assert all(map(agree, row.split("\t"), other.split("\t"))), (work, row, other)
    taken = measure(command, repeat=2 * REPEAT)
    return ratio(f"{work}, {shape}", float(seconds) / taken.cpu, at_least, "DuckDB")
