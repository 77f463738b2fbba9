#!/usr/bin/env python3
"""Branch and bound for a knapsack, standing in for SCIP: it prints a VBC log as SCIP does.

    python3 knapsack.py | ts-import
"""
import heapq
import itertools
import sys

WEIGHTS = [200 + 373 * i % 611 for i in range(24)]
VALUES = [weight + 290 * i % 233 for i, weight in enumerate(WEIGHTS)]
ITEMS = sorted(zip(VALUES, WEIGHTS), key=lambda item: item[1] / item[0])
CAPACITY = sum(WEIGHTS) // 2
ticks = itertools.count()


def log(line: str) -> None:
    """Each line takes a hundredth of a second, so that every run writes the same log."""
    minutes, hundredths = divmod(next(ticks), 6000)
    print(f"00:{minutes:02}:{hundredths / 100:05.2f} {line}")


def relax(fixed: dict[int, int]) -> tuple[float, int, int]:
    """Fills the room greedily. Gives the bound, the whole items' profit, and the split item."""
    profit = sum(ITEMS[i][0] * taken for i, taken in fixed.items())
    room = CAPACITY - sum(ITEMS[i][1] * taken for i, taken in fixed.items())
    if room < 0:
        return -1e20, 0, -1
    for i, (value, weight) in enumerate(ITEMS):
        if i in fixed:
            continue
        if weight > room:
            return profit + value * room / weight, profit, i
        profit, room = profit + value, room - weight
    return profit, profit, -1


def main() -> None:
    made, solved, best = 1, 0, 0
    waiting: list[tuple[float, int, dict[int, int]]] = [(0, 1, {})]
    log("N 0 1 3")
    while waiting:
        _, node, fixed = heapq.heappop(waiting)
        bound, profit, split = relax(fixed)
        solved += 1
        log(rf"I {node} bound:\t{bound}")
        if profit > best:
            best = profit
            log(f"L {best}")
            for pruned in [entry for entry in waiting if -entry[0] <= best]:
                waiting.remove(pruned)
                log(f"P {pruned[1]} 4")
            heapq.heapify(waiting)
        for taken in (0, 1) if bound > best else ():
            made += 1
            heapq.heappush(waiting, (-bound, made, {**fixed, split: taken}))
            log(f"N {node} {made} 3")
            branching = ">= 1" if taken else "<= 0"
            log(rf"I {made} var:\tx{split} [0,1] {branching}\nbound:\t{bound}")
        log(f"P {node} 2")
        if bound <= best:
            log(f"P {node} 4")
    print(f"optimum {best}, nodes solved {solved}, pruned unsolved {made - solved}",
          file=sys.stderr)


if __name__ == "__main__":
    main()
