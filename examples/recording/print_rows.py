#!/usr/bin/env python3
"""Records a breadth-first search by printing a row for each visit. It needs no binding:

    python3 print_rows.py | ts-import --search graph | ts-depthcount

The puzzle is to measure 4 litres with a jug of 3 and a jug of 5.
"""

from collections import deque
from collections.abc import Iterator

Jugs = tuple[int, int]
SMALL, LARGE, WANTED = 3, 5, 4


def moves(small: int, large: int) -> Iterator[tuple[str, Jugs]]:
    yield from (("fill", (SMALL, large)), ("fill", (small, LARGE)))
    yield from (("empty", (0, large)), ("empty", (small, 0)))
    for litres in (min(small, LARGE - large), -min(large, SMALL - small)):
        yield "pour", (small - litres, large + litres)


def main() -> None:
    queue: deque[tuple[Jugs, object, str, int]] = deque([((0, 0), "NA", "NA", 0)])
    seen = {(0, 0)}
    print("state", "parent", "action", "g", "outcome", sep="\t")
    while queue:
        jugs, parent, action, g = queue.popleft()
        print(jugs, parent, action, g, "goal" if WANTED in jugs else "expanded", sep="\t")
        if WANTED in jugs:
            return
        for move, after in moves(*jugs):
            if after not in seen:
                seen.add(after)
                queue.append((after, jugs, move, g + 1))


if __name__ == "__main__":
    main()
