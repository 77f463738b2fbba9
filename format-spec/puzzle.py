"""A made-up puzzle searched to a threshold, as visits and as sections of the levels encoding."""

import random

import encode as e
from sample import Event

# The root's mode, then one for each action. Action 3 leads nowhere.
MODES: list[e.Mode] = [(None, [1, 2, 3]), (0, [2, 3]), (1, [1, 3, 4, 2]), (2, [1]), (3, [])]
ROOT_H, THRESHOLD, HEIGHT = 100, 108, 9


def bound(depth: int) -> int:
    return THRESHOLD - depth + 1 if depth < HEIGHT else 0


class Puzzle:
    def __init__(self, width: int, least: int, stride: int) -> None:
        self.width, self.least, self.stride = width, least, stride
        self.chance = random.Random(1)
        self.events = [Event(0, 0, 0, None, 0, ROOT_H)]
        # For each visit: its code, and its ancestors as a section that began with it gives them.
        self.codes = [0]
        self.ancestors: list[list[tuple[int, int, int]]] = [[]]
        self.expand(self.events[0], 0, [])

    def expand(self, parent: Event, mode: int, above: list[tuple[int, int, int]]) -> None:
        depth, parent_h = parent.depth + 1, int(parent.h)
        for earlier, child in enumerate(MODES[mode][1]):
            code = self.chance.getrandbits(self.width if depth > 4 else min(self.width, 1))
            h = (parent_h + self.least + self.stride * code) % 256
            event = Event(depth, int(h >= bound(depth)), len(self.events), parent.visit, depth, h,
                          MODES[child][0])
            self.events.append(event)
            self.codes.append(code)
            self.ancestors.append([*above, (mode, parent_h, earlier)])
            if event.outcome == 0:
                self.expand(event, child, [*above, (mode, parent_h, earlier + 1)])

    def section(self, first: int, end: int) -> e.Section:
        events = self.events[first:end]
        rows = [[it for it in events if it.depth == depth]
                for depth in range(1, max(it.depth for it in events) + 1)]
        levels = [(len(row), sum(it.outcome == 0 for it in row), bound(depth))
                  for depth, row in enumerate(rows, 1)]
        return e.Section(self.ancestors[first], levels, self.least, self.stride, self.width,
                         [self.codes[it.visit] for row in rows for it in row])
