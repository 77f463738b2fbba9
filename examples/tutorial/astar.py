#!/usr/bin/env python3
"""A* across a small room, with one bug. It prints a row for each node that it meets."""
import heapq
import itertools
from collections.abc import Iterator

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


def search() -> None:
    closed: set[Cell] = set()
    queue = [(estimate(START), 0, START, "")]
    print("id", "parent", "g", "h", "outcome", sep="\t")
    while queue:
        _, g, cell, parent = heapq.heappop(queue)
        if cell in closed:
            continue
        closed.add(cell)
        name = "%d,%d" % cell
        outcome = "goal" if cell == GOAL else "expanded"
        print(name, parent, g, estimate(cell), outcome, sep="\t")
        if cell == GOAL:
            return
        for child, cost in neighbours(cell):
            print("%d,%d" % child, name, g + cost, estimate(child), "queued", sep="\t")
            heapq.heappush(queue, (g + cost + estimate(child), g + cost, child, name))


if __name__ == "__main__":
    search()
