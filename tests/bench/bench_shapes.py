"""Size, counting and recording, on each shape of trace. RELEASE is the folder of 1.0.0's tools."""

import os

from harness import REPEAT, cached, figure, measure, peer, ratio, shell, total
from shapes import OTHER_BOARD, against_duckdb, board, parquet_of, shapes, trace_of

# The columns of each tool's table after `run`, and the same in SQL.
COUNTS = {"ts-depthcount": ("2,3", "depth, count(*)"),
          "ts-branch": ("2-4", "depth, count(*), count(*) filter (outcome = 0)"),
          "ts-dhgrid": ("2-4", "depth, h, count(*)")}


def bench_size():
    for shape in shapes():
        size = os.path.getsize(trace_of(shape))
        _, usual, least = parquet_of(shape)
        yield figure(f"Size, {shape}, at {8 * size / total(trace_of(shape)):.1f} bits a visit",
                     size / usual, "x Parquet", at_most=0.6)
        yield figure("  with each column in its best encoding", size / least, "x Parquet")


def has_h(shape):
    return "NA" not in shell(f"ts-filter -q --visits 0 {trace_of(shape)} | ts-view -q --columns h")


def bench_counts():
    for shape in shapes():
        for tool, (columns, answer) in COUNTS.items():
            if tool == "ts-dhgrid" and not has_h(shape):
                continue
            if shape == "small runs":
                yield against_duckdb(f"{tool}, run by run", shape, tool, f"1,{columns}",
                                     f"select run, {answer} from visits", 4)
            yield against_duckdb(f"{tool} --pool", shape, f"{tool} --pool", columns,
                                 f"select {answer} from visits", 4)


def bench_queries():
    for shape, condition, key, mean, in_sql in [
        ("game tree", "reason == 'beta'", "draft", "tried", None),
        ("game tree", "score >= beta", "depth", "moves", None),
        ("our IDA*", "h < 30", "depth", "h", None),
        ("our IDA*", "outcome == 'expanded'", "h", "depth", "outcome = 0"),
    ]:
        yield against_duckdb(
            f"ts-count, {condition}", shape,
            f'ts-count --where "{condition}" --by {key} --mean {mean}', "2,3,5",
            f"select {key}, count(*), avg({mean}) from visits where {in_sql or condition}", 2)


def bench_two_cores():
    """On files that take a tenth of a second or more, so that starting up does not count."""
    files = {
        "depth-first": cached("large-dfs.tsb", f"outside_idastar 300000000 {OTHER_BOARD}"),
        "best-first": cached("large-astar.tsb", f"ts-solve -q --astar --max-nodes 60M {board()}"),
        "game tree": cached("large-game.tsb", "outside_othello 60000000 8"),
    }
    query = "ts-count --where 'score >= beta' --by depth --mean moves"
    for command, shape in [("ts-depthcount", "depth-first"), ("ts-dhgrid", "best-first"),
                           ("ts-branch", "game tree"), (query, "game tree")]:
        line = f"{command} -q {files[shape]}"
        assert shell(f"{line} --threads 1") == shell(f"{line} --threads 2")
        one, two = (measure(line, 2 * REPEAT, cores).wall for cores in (1, 2))
        yield ratio(f"{command.split()[0]} on two cores, {shape}", one / two, 1.7, "one core")


def bench_recording():
    """The search is the same with and without a trace, and small enough to vary little."""
    problems = cached("recorded-boards.tsb", "ts-gen tiles --size 3x4 --count 60 --seed 7")
    for work, option in ("without states", ""), ("with states", "--record states"):
        costs = []
        for tools in f"{peer('RELEASE')}/", "":
            solve = f"{tools}ts-solve -q --astar {problems} -o run.tsb"
            bare = measure(f"taskset -c 0 {solve} --record none", 2 * REPEAT).cpu
            costs.append((measure(f"taskset -c 0 {solve} {option}", 2 * REPEAT).cpu - bare)
                         / total("run.tsb") * 1e9)
        yield ratio(f"Recording best-first {work}, in {costs[1]:.0f} ns a visit",
                    costs[0] / costs[1], 2.5, "the release")
