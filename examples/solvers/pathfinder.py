#!/usr/bin/env python3
"""A* on a grid, with each of three heuristics. The lines that mention `trace` record it.

    python3 pathfinder.py [TRACE]
"""
import heapq
import math
import sys
from collections.abc import Callable

import tsb

Cell = tuple[int, int]
Heuristic = Callable[[Cell, Cell], float]

ROOM = """
........................
........................
..........#.............
..........#....#####....
..........#........#....
..........#........#....
...########........#....
...................#....
...................#....
........................
""".split()
FREE = {(x, y) for y, row in enumerate(ROOM) for x, mark in enumerate(row) if mark == "."}
START, GOAL = (5, 3), (22, 7)
HEURISTICS: dict[str, Heuristic] = {
    "zero": lambda a, b: 0,
    "euclidean": math.dist,
    "manhattan": lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1]),
}


def search(trace: tsb.Recorder, estimate: Heuristic) -> int:
    """Gives the number of cells that it expanded."""
    least_g, closed = {START: 0}, set[Cell]()
    waiting = [(estimate(START, GOAL), estimate(START, GOAL), START)]
    trace.queue(START, g=0, h=estimate(START, GOAL))
    while waiting:
        x, y = cell = heapq.heappop(waiting)[2]
        if cell in closed:
            continue
        trace.pop(cell, waiting=len(waiting))
        if cell == GOAL:
            trace.solve()
            break
        closed.add(cell)
        for child in sorted(FREE & {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}):
            g, h = least_g[cell] + 1, estimate(child, GOAL)
            if g < least_g.get(child, math.inf):
                least_g[child] = g
                heapq.heappush(waiting, (g + h, h, child))
                trace.queue(child, parent=cell, g=g, h=h)
            else:
                trace.reject(child, parent=cell, g=g, h=h)
    return len(closed)


def main(path: str | None = None) -> None:
    with tsb.record(path, algorithm="astar", search="graph") as trace:
        for name, estimate in HEURISTICS.items():
            trace.describe(label=name, heuristic=name)
            print(name, "expanded", search(trace, estimate))
            trace.end()


if __name__ == "__main__":
    main(*sys.argv[1:])
