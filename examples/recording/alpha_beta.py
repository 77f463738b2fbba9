#!/usr/bin/env python3
"""Records a recursive search with the module tsb, which `pip install ./libtrace` gives:

    python3 alpha_beta.py | ts-count --where "reason == 'beta'" --by tried

The game is Nim: take any number of counters from one heap, and whoever takes the last one wins.
"""

import tsb

Heaps = tuple[int, ...]


def search(trace: tsb.Recorder, heaps: Heaps, alpha: int, beta: int, move: str | None) -> int:
    """1 if the player to move wins, and otherwise -1."""
    with trace.enter(state=heaps, action=move) as node:
        moves = [(i, taken) for i, heap in enumerate(heaps) for taken in range(heap, 0, -1)]
        for tried, (i, taken) in enumerate(moves, 1):
            after = (*heaps[:i], heaps[i] - taken, *heaps[i + 1:])
            alpha = max(alpha, -search(trace, after, -beta, -alpha, f"{taken} from heap {i}"))
            if alpha >= beta:
                node.set(reason="beta", tried=tried)
                break
        node.set(score=alpha)
        return alpha


if __name__ == "__main__":
    with tsb.record("-", algorithm="alphabeta", problem="nim 3 4 5") as recorder:
        search(recorder, (3, 4, 5), -1, 1, None)
