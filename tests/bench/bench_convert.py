"""Traces to text, and logs to traces."""

import heapq
import json
import math
import random
from itertools import islice
from pathlib import Path

from harness import cached, figure, korf_problem, measure, peak_memory, ratio, shell, total


def short_trace():
    return cached("korf2-start.tsb", f"ts-solve -q --idastar --max-nodes 2M {korf_problem(2)}")


def grid_search():
    """The events of a uniform-cost search on an endless grid with real costs, as Posthoc has."""
    chance = random.Random(1)
    queue, best, closed = [(0.0, 0, 0, None)], {}, set()
    while True:
        g, x, y, parent = heapq.heappop(queue)
        cell = (x + 5000) * 10000 + y + 5000
        if cell in closed:
            continue
        closed.add(cell)
        yield "expanding", cell, parent, g, x, y
        for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            child, cost = cell + dx * 10000 + dy, round(g + 1 + chance.random(), 3)
            if child not in closed and cost < best.get(child, math.inf):
                yield "updating" if child in best else "generating", child, cell, cost, x, y
                best[child] = cost
                heapq.heappush(queue, (cost, x + dx, y + dy, cell))


def import_rate(work, log, at_least=None):
    taken = measure(f"ts-import -q {log}", cores=1)
    return figure(f"ts-import, {work}, one core", Path(log).stat().st_size / 1e6 / taken.wall,
                  "MB/s", at_least=at_least)


def bench_view():
    trace = short_trace()
    shell(f"cmp <(ts-view -q {trace} | tail -n +2) <(fprintf_rows < {trace})")
    ours = measure(f"ts-view -q {trace}", cores=1).cpu
    yield ratio("ts-view to TSV", measure(f"fprintf_rows < {trace}", cores=1).cpu / ours, 4,
                "an fprintf loop")
    yield figure("ts-view to TSV, rows", total(trace) / 1e6 / ours, "M/s")


def bench_import_rows():
    shell(f"""ts-view -q {short_trace()} > all.tsv
              ts-view -q --to jsonl {short_trace()} > all.jsonl
              cut -f 3-5,7,8 all.tsv | sed 1s/visit/id/ > ids.tsv
              cut -f 5,7,8 all.tsv > short.tsv""")
    yield import_rate("TSV from ts-view", "all.tsv", 200)
    yield figure("ts-import, TSV from ts-view, memory", *peak_memory("ts-import all.tsv"), "MiB")
    yield import_rate("TSV of id, parent, depth, g, h", "ids.tsv", 200)
    yield import_rate("TSV of depth, g, h (9 bytes a row)", "short.tsv", 200)
    yield import_rate("JSON Lines", "all.jsonl")


def bench_import_posthoc():
    events = [{"type": kind, "id": cell, "pId": parent, "g": g, "f": g, "x": x, "y": y}
              for kind, cell, parent, g, x, y in islice(grid_search(), 1_000_000)]
    Path("log.json").write_text(json.dumps({"version": "1.4.0", "events": events}))
    work = "ts-import, a million Posthoc events"
    yield figure(work + ", one core", measure("ts-import log.json", cores=1).wall, "s", at_most=1)
    yield figure(work + ", memory", *peak_memory("ts-import log.json"), "MiB", at_most=100)
