"""ts-subtrees, by CPU time and memory."""

from bench_analyses import idastar, rate
from harness import cached, figure, korf_problem, peak_memory, total


def bench_subtrees_rates():
    yield rate("ts-subtrees", idastar(), "IDA*", 300)
    yield rate("ts-subtrees --by-path", idastar(), "IDA*")


def bench_subtrees_memory():
    yield figure("ts-subtrees, IDA*", peak_memory(f"ts-subtrees -q {idastar()}")[0], "MiB",
                 at_most=16)
    trace = cached("korf1-astar-5M.tsb", f"ts-solve -q --astar --max-nodes 5M {korf_problem(1)}")
    for command in ["ts-subtrees", "ts-subtrees --depth 1 --sum depth"]:
        peak = peak_memory(f"{command} -q {trace}")[0] * 2**20
        yield figure(f"{command}, A*", peak / total(trace), "bytes a visit", at_most=16)
