"""python_visits.py WORK: the nanoseconds that each node of a search takes to record from Python.

It prints the wall time, which includes the loop and closing the trace, and then this thread's CPU.
The search is replayed from a list, so nothing else is timed. Every state is new.
"""

import sys
import time
from collections import deque

import tsb


def breadth_first(side=1000):
    nodes, queue, seen = [], deque([((0, 0), None, 0)]), set()
    while queue:
        (x, y), _, g = node = queue.popleft()
        nodes.append((*node, 2 * side - x - y))
        for child in (x + 1, y), (x, y + 1):
            if max(child) < side and child not in seen:
                seen.add(child)
                queue.append((child, node[0], g + 1))
    return nodes


def visit(nodes):
    with tsb.record("run.tsb") as trace:
        for state, parent, g, h in nodes:
            trace.visit(state, parent=parent, g=g, h=h)


def enter(nodes):
    with tsb.record("run.tsb") as trace, trace.enter():
        for _, _, g, h in nodes[1:]:
            with trace.enter(alpha=g) as node:
                node.set(score=h)


def print_rows(nodes):
    with open("run.tsv", "w") as file:
        for state, parent, g, h in nodes:
            print(state, parent, g, h, sep="\t", file=file)


def main(work):
    nodes = breadth_first()
    wall, cpu = time.perf_counter_ns(), time.thread_time_ns()
    {"visit": visit, "enter": enter, "print": print_rows}[work](nodes)
    print((time.perf_counter_ns() - wall) / len(nodes), (time.thread_time_ns() - cpu) / len(nodes))
    assert work == "print" or tsb.runs("run.tsb")[0]["visits"] == len(nodes)


if __name__ == "__main__":
    main(sys.argv[1])
