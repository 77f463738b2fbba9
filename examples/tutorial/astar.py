#!/usr/bin/env python3
"""A* across a small room, with one bug. It records its search in the file named."""
import heapq
import itertools
import sys
from collections.abc import Iterator

import tsb

Cell = tuple[int, int]

ROOM = [
    "..........",
    "......#...",
    "......#...",
    "......#...",
    "......#...",
    "..........",
    "..........",
]
START, GOAL = (0, 1), (9, 3)
STRAIGHT, DIAGONAL = 10, 14


def is_open(x: int, y: int) -> bool:
    return 0 <= y < len(ROOM) and 0 <= x < len(ROOM[y]) and ROOM[y][x] == "."


def neighbours(cell: Cell) -> Iterator[tuple[Cell, int]]:
    x, y = cell
    for dy, dx in itertools.product((-1, 0, 1), repeat=2):
        if (dx or dy) and is_open(x + dx, y + dy):
            yield (x + dx, y + dy), DIAGONAL if dx and dy else STRAIGHT


def estimate(cell: Cell) -> int:
    shorter, longer = sorted((abs(cell[0] - GOAL[0]), abs(cell[1] - GOAL[1])))
    return STRAIGHT * longer + DIAGONAL * shorter


def search(trace: tsb.Recorder) -> None:
    closed: set[Cell] = set()
    queue = [(estimate(START), 0, START, START)]
    while queue:
        _, g, cell, parent = heapq.heappop(queue)
        if cell in closed:
            continue
        closed.add(cell)
        trace.visit(cell, parent=parent, g=g, h=estimate(cell))
        if cell == GOAL:
            trace.solve()
            return
        for child, cost in neighbours(cell):
            trace.queue(child, parent=cell, g=g + cost, h=estimate(child))
            heapq.heappush(queue, (g + cost + estimate(child), g + cost, child, cell))


if __name__ == "__main__":
    with tsb.record(sys.argv[1], algorithm="A*", search="graph") as recorder:
        search(recorder)
