"""ts-count, by CPU time. PEER_PYTHON is one with duckdb, pyarrow and numpy."""

import math

from bench_analyses import idastar, rate
from harness import REPEAT, ROOT, figure, measure, peak_memory, peer, ratio, shell

# The options, and the same in SQL. In the Parquet file an outcome is a number, and 0 is expanded.
QUERIES = {
    "a condition on a number": ("--where 'h < 30' --by depth --mean h",
                                "select depth, count(*), avg(h) from visits where h < 30"),
    "a condition on text": ("--where \"outcome == 'expanded'\" --by h --mean depth",
                            "select h, count(*), avg(depth) from visits where outcome = 0"),
}


def bench_duckdb():
    peers = f"'{peer('PEER_PYTHON')}' '{ROOT}/tests/bench/parquet_peers.py'"
    shell(f"visit_bytes < {idastar()} | {peers} write visits.parquet")
    for name, (options, sql) in QUERIES.items():
        seconds, *theirs = map(float, shell(f"{peers} '{sql}' visits.parquet {REPEAT}").split())
        command = f"ts-count -q {options} {idastar()}"
        ours = shell(f"{command} | tail -n +2 | cut -f 2,3,5").split()
        assert all(math.isclose(float(a), b) for a, b in zip(ours, theirs, strict=True)), name
        yield ratio(f"ts-count, {name}", seconds / measure(command).cpu, 2, "DuckDB")


def bench_parents():
    command = "ts-count --by h-parent.h"
    yield rate(command, idastar(), "IDA*")
    yield figure(f"{command}, IDA*", *peak_memory(f"{command} -q {idastar()}"), "MiB", at_most=16)
