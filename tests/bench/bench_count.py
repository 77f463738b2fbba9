"""ts-count with the columns of parents. bench_shapes.py compares it with DuckDB."""

from bench_analyses import idastar, rate
from harness import figure, peak_memory


def bench_parents():
    command = "ts-count --by h-parent.h"
    yield rate(command, idastar(), "IDA*")
    yield figure(f"{command}, IDA*", *peak_memory(f"{command} -q {idastar()}"), "MiB", at_most=16)
