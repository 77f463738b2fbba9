"""subtrees.py CHECK: holds ts-subtrees and ts-diff --subtrees to a naive count of the visits."""

import random
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

from random_traces import EXPANDED, Run, agree, best_first, depth_first, output_of, parse, trace_of


def rows_of(text):
    header, *lines = (line.split("\t") for line in text.decode().splitlines())
    return [dict(zip(header, line)) for line in lines]


def nodes_of(trace):
    """For each run, its visits, each with its path, children, size and sums."""
    runs = defaultdict(dict)
    for row in rows_of(output_of("ts-view", given=trace)):
        if row["outcome"] != "queued":
            runs[row["run"]][row["visit"]] = row
    for nodes in runs.values():
        order = list(nodes.values())
        naming = next((column for column in ("action", "state")
                       if any(node.get(column, "NA") != "NA" for node in order)), None)
        for node, after in zip(order, order[1:] + [None]):
            above = node["above"] = nodes.get(node["parent"])
            node.update(children=[], size=1, depth=int(node["depth"]))
            if above:
                above["children"].append(node)
            step = node[naming] if naming else str(len(above["children"])) if above else "NA"
            if not above and not node["depth"]:
                node["path"] = (step,) if naming == "action" and step != "NA" else ()
            else:
                node["path"] = (above["path"] if above else ("?",)) + (step.replace("NA", "?"),)
            node["key"] = above["key"] if above else node["depth"]
            node["sums"] = [
                float(node["h"]), above and float(node["h"]) - float(above["h"]),
                float(after["time"]) - float(node["time"]) if after and "time" in node else None]
        for node in reversed(order):
            if above := node["above"]:
                above["size"] += node["size"]
                above["sums"] = list(map(add, above["sums"], node["sums"]))
    return {label: list(nodes.values()) for label, nodes in runs.items()}


def add(a, b):
    return b if a is None else a if b is None else a + b


def by_path(nodes):
    paths = {}
    for node in nodes:
        path = paths.setdefault((node["key"], node["path"]), dict(node, size=0, sums=[None] * 3))
        path.update(size=path["size"] + node["size"],
                    sums=list(map(add, path["sums"], node["sums"])))
    return paths


def shown(node):
    return ";".join(node["path"]) or "NA"


LIMITS = {"": (0.01, 10**9), "--depth 2": (0, 2), "--min-share 0.002 --depth 6": (0.002, 6),
          "--min-share 0.2": (0.2, 10**9)}


def outline(nodes):
    stack = [node for node in reversed(nodes) if not node["above"]]
    while stack:
        yield (node := stack.pop())
        stack += reversed(sorted(node["children"], key=lambda child: -child["size"]))


def check_profile(trace):
    runs = nodes_of(trace)
    outlines = {label: list(outline(nodes)) for label, nodes in runs.items()}
    paths = {label: by_path(nodes).values() for label, nodes in runs.items()}
    Path("trace.tsb").write_bytes(trace)
    for turn, (options, (share, depth)) in enumerate(LIMITS.items()):
        def expected(groups):
            return [(label, node["iteration"], node["visit"], node["depth"], shown(node),
                     node["size"], node["size"] / len(runs[label]), *node["sums"])
                    for label, nodes in groups.items() for node in nodes
                    if node["size"] / len(runs[label]) >= share and node["depth"] <= depth]

        def actual(*more):
            command = ["ts-subtrees", "-q", *options.split(), *more, "--sum", "h", "--sum",
                       "h - parent.h", "--seconds", *["trace.tsb"] * (turn % 2)]
            return [tuple(cell if i in (0, 1, 2, 4) else parse(cell)
                          for i, cell in enumerate(list(row.values())[:-2]))
                    for row in rows_of(output_of(*command, given=trace))]

        def unordered(rows):
            return sorted((row[:1] + row[3:] for row in rows), key=lambda row: row[:3])

        agree(options, expected(outlines), actual(), 1e-6)
        agree(f"{options} --by-path", unordered(expected(paths)), unordered(actual("--by-path")),
              1e-6)
        totals = Counter()
        for line in output_of("ts-subtrees", "-q", "--folded", *options.split(),
                              given=trace).decode().splitlines():
            stack, count = line.rsplit(" ", 1)
            totals[stack.split(";")[0]] += int(count)
        assert totals == {label: len(nodes) for label, nodes in runs.items()}, options


def wandering(label, seed, size, columns="g h", steady=0):
    """Implied parents in no order: the search jumps back into subtrees that looked finished."""
    dice, run, depth = random.Random(seed), Run(label, columns), 0
    for visit in range(size):
        run.add(depth, EXPANDED, 0, dice.randrange(9), -1, 0)
        jumps = dice.random() < 0.004 and visit >= steady
        depth = dice.randrange(14) if jumps else max(1, depth + dice.choice([1, 1, 1, 0, -1, -3]))
    return run


def stated(run):
    run.columns += " parent"
    return run


def playouts(seed, count):
    """A log with actions and times, whose deeper paths are large only by recurring."""
    dice, lines, time = random.Random(seed), ["depth,action,h,time"], 0
    for playout in range(count):
        shares_root = playout > count * 0.7
        for depth in range(shares_root, dice.randrange(1, 12)):
            time += dice.randrange(4)
            lines.append(f"{depth},{dice.choice('aaaaaaabc') * bool(depth)},{depth % 3},{time}")
    return output_of("ts-import", "-q", given="\n".join(lines + [""]).encode())


def whole_h(dice):
    return dice.randrange(9)


def orders():
    check_profile(trace_of([
        depth_first("implied", 1, 7000, deepest=12), stated(depth_first("stated", 2, 3000, 12)),
        best_first("best", 3, 5000, whole_h), wandering("wandering", 4, 9000),
        wandering("named", 5, 3000, "g h state"), best_first("single", 6, 1, whole_h)]))
    check_profile(playouts(7, 900))


def long_runs():
    """In a file, and without sums, most of a depth-first run's visits are passed over."""
    runs = [depth_first("steady", 10, 16000, deepest=12),
            wandering("jumps late", 11, 16000, steady=13000)]
    Path("trace.tsb").write_bytes(trace := trace_of(runs))
    outlines = {label: list(outline(nodes)) for label, nodes in nodes_of(trace).items()}
    for options, least, depth in [("--min-share 0.25", 4000, 10**9), ("--depth 1", 0, 1)]:
        agree(options, [(label, node["visit"], shown(node), str(node["size"]))
                        for label, nodes in outlines.items() for node in nodes
                        if node["size"] >= least and node["depth"] <= depth],
              [(row["run"], row["visit"], row["path"], row["visits"])
               for row in rows_of(output_of("ts-subtrees", "-q", *options.split(), "trace.tsb"))])


def searches():
    for options in ["--idastar", "--astar"]:
        check_profile(output_of("ts-solve", "--example", options))
    trace = trace_of([depth_first("dfs", 8, 3000, deepest=9), best_first("best", 9, 6000, whole_h)])
    for options in ["--outcome expanded", "--depth 2:", "--visits 700:"]:
        check_profile(output_of("ts-filter", *options.split(), given=trace))


def check_difference(first, second):
    (a,), (b,) = nodes_of(first).values(), nodes_of(second).values()
    in_a, in_b = by_path(a), by_path(b)
    Path("a.tsb").write_bytes(first)
    for options, (share, depth) in LIMITS.items():
        expected = []
        for key, node in {**in_a, **in_b}.items():
            x, y = (paths[key]["size"] if key in paths else 0 for paths in (in_a, in_b))
            if x != y and max(x / len(a), y / len(b)) >= share and node["depth"] <= depth:
                expected.append((shown(node), x, y, y - x))
        done = subprocess.run(["ts-diff", "--subtrees", *options.split(), "a.tsb", "-"],
                              input=second, stdout=subprocess.PIPE)
        actual = [(row["path"], *map(int, list(row.values())[1:4])) for row in rows_of(done.stdout)]
        agree(options, sorted(expected), sorted(actual))
        assert done.returncode == 1
        assert actual == sorted(actual, key=lambda row: -abs(row[3]))


def differences():
    check_difference(playouts(1, 700), playouts(2, 90))
    check_difference(*(output_of("ts-solve", "--example", how) for how in ("--astar", "--idastar")))
    check_difference(trace_of([wandering("a", 3, 4000)]),
                     trace_of([stated(depth_first("b", 4, 3000, deepest=9))]))


if __name__ == "__main__":
    {check.__name__: check for check in (orders, long_runs, searches, differences)}[sys.argv[1]]()
