#!/usr/bin/env python3
"""A constraint solver for the shortest ruler on which all distances between marks differ.

It stands in for Gecode behind `nc -l`: it prints the messages that Gecode sends to CP-Profiler.

    python3 ruler.py | ts-import --minimize length
"""
import struct
import sys
from collections import Counter

MARKS = 6
SOLVED, FAILED, BRANCH = range(3)
LABEL, INFO = 0, 2
counts: Counter[int] = Counter()
best = MARKS * MARKS


def send(message: bytes) -> None:
    sys.stdout.buffer.write(struct.pack("<I", len(message)) + message)


def field(tag: int, text: str) -> bytes:
    return struct.pack(">Bi", tag, len(text)) + text.encode()


def search(marks: list[int], least: int, parent: int, alternative: int, label: str) -> None:
    """Either the next mark is at its first possible place from `least` on, or it is not."""
    global best
    distances = {b - a for a in marks for b in marks if a < b}
    after = MARKS - len(marks) - 1
    places = [place for place in range(least, best - after * (after + 1) // 2)
              if all(place - mark not in distances for mark in marks)]
    status = SOLVED if len(marks) == MARKS else BRANCH if places else FAILED
    node = sum(counts.values())
    counts[status] += 1
    children = 2 if status == BRANCH else 0
    send(struct.pack(">B8iB", 0, node, 0, 0, parent, 0, 0, alternative, children, status)
         + field(LABEL, label) + field(INFO, f"length = {marks[-1]}" if status == SOLVED else ""))
    if status == SOLVED:
        best = marks[-1]
    elif status == BRANCH:
        place, variable = places[0], f"mark[{len(marks)}]"
        search(marks + [place], place + 1, node, 0, f"{variable} = {place}")
        search(marks, place + 1, node, 1, f"{variable} != {place}")


if __name__ == "__main__":
    send(struct.pack(">BBi", 2, 3, 3))  # start, in version 3
    search([0], 1, -1, 0, "")
    send(b"\1")  # done
    print(f"length {best}, nodes {sum(counts.values())}, failures {counts[FAILED]}, "
          f"solutions {counts[SOLVED]}", file=sys.stderr)
