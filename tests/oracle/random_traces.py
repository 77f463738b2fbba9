"""Seeded random runs, and a way to put them through the tools."""

import math
import random
import subprocess
from collections import namedtuple

EXPANDED, CUTOFF, LEAF, DUPLICATE, GOAL, QUEUED = range(6)
OUTCOMES = "expanded cutoff leaf duplicate goal queued".split()

Event = namedtuple("Event", "depth outcome g h parent state iteration visit")


class Run:
    def __init__(self, label, columns):
        self.label, self.columns = label, columns
        self.events, self.visits, self.path = [], [], []

    def add(self, depth, outcome, g, h, parent, iteration):
        number = len(self.visits)
        state = f"s{number % 97}" if "state" in self.columns else ""
        event = Event(depth, outcome, g, h, parent, state, iteration, number)
        self.events.append(event)
        if outcome != QUEUED:
            self.visits.append(event)
        return number

    def solve_at(self, visit):
        while visit >= 0:
            self.path.insert(0, self.visits[visit])
            visit = self.visits[visit].parent
        return self

    def script(self):
        lines, iteration = [f"run {self.label} {self.columns}"], None
        for event in self.events:
            if event.iteration != iteration:
                iteration = event.iteration
                lines.append("iteration")
            lines.append("%d %d %r %r %d %s" % event[:6])
        if self.path:
            estimates = " ".join(repr(step.h) for step in self.path)
            lines.append(f"solution {self.path[-1].visit} {estimates}")
        return "\n".join(lines + ["end\n"])


def depth_first(label, seed, size, deepest=24):
    """Like IDA*: whole h that moves by one, and iterations that grow."""
    dice, run = random.Random(seed), Run(label, "g h")
    for iteration, share in enumerate([1, 9, 40, 150]):
        end = len(run.visits) + 1 + size * share // 200
        stack = [(run.add(0, EXPANDED, 0, 30, -1, iteration), 30)]
        while len(run.visits) < end:
            (parent, h), depth, roll = stack[-1], len(stack), dice.random()
            h += 1 if dice.random() < 0.45 else -1
            expand = roll < 0.5 and depth < deepest
            visit = run.add(depth, EXPANDED if expand else CUTOFF, depth, h, parent, iteration)
            if expand:
                stack.append((visit, h))
            while not expand and len(stack) > 1 and dice.random() < 0.5:
                stack.pop()
    return run.solve_at(len(run.visits) * 9 // 10)


def best_first(label, seed, size, estimate):
    """Parents from anywhere before, real g, and events that are no visits."""
    dice, run = random.Random(seed), Run(label, "g h parent state")
    inner = [run.add(0, EXPANDED, 0, estimate(dice), -1, 0)]
    while len(run.visits) < size:
        parent = run.visits[dice.choice(inner)]
        outcome = dice.choice([EXPANDED, EXPANDED, LEAF, DUPLICATE, QUEUED])
        visit = run.add(parent.depth + 1, outcome, parent.g + dice.random(), estimate(dice),
                        parent.visit, 2 * len(run.visits) // size)
        if outcome == EXPANDED:
            inner.append(visit)
    return run.solve_at(size - 1)


def scattered(label, seed, size, depths):
    """No tree at all: any of these depths, in any order."""
    dice, run = random.Random(seed), Run(label, "g h parent")
    for _ in range(size):
        run.add(dice.choice(depths), dice.choice([EXPANDED, LEAF]), 0, dice.randrange(3), -1, 0)
    return run


def awkward_h(dice):
    return dice.choice([math.nan, math.inf, -math.inf, -0.0, 0.0] + [dice.uniform(-40, 90)] * 20)


def assorted_runs():
    """Small runs that between them need every kind of cell width."""
    late = iter([5] * 7000 + [-7, 200, 0.5] * 1000)
    growing = iter(range(10**6))
    return [
        depth_first("dfs", 1, 3000),
        best_first("real", 2, 3000, lambda dice: dice.uniform(0.25, 3)),
        best_first("constant", 3, 300, lambda dice: 2.7),
        best_first("awkward", 4, 3000, awkward_h),
        best_first("widening", 5, 5000, lambda dice: next(growing) // 7),
        best_first("late", 10, 6000, lambda dice: next(late)),
        best_first("tiny", 6, 500, lambda dice: dice.random() * 1e-5),
        best_first("single", 7, 1, lambda dice: 4),
        scattered("deep", 8, 3000, [0, 1, 2, 127, 4096, 4097, 8192, 32768, 3000000, 3000001]),
        scattered("jumps", 9, 3000, range(1, 9)),
    ]


def output_of(*command, given=None):
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def trace_of(runs):
    return output_of("script_trace", given="".join(run.script() for run in runs).encode())


def parse(cell):
    try:
        return None if cell == "NA" else float(cell)
    except ValueError:
        return cell


def table_of(*command, given=None):
    """The rows, without the method and status, which have tests of their own."""
    header, *lines = output_of(*command, given=given).decode().splitlines()
    end = -2 if header.endswith("\tmethod\tstatus") else None
    return [tuple(map(parse, line.split("\t")[:end])) for line in lines]


def agree(what, expected, actual, tolerance=0):
    if not expected or len(expected) != len(actual):
        raise AssertionError(f"{what}: expected {len(expected)} rows, got {len(actual)}")
    for want, got in zip(expected, actual):
        if want != got and not (len(want) == len(got) and all(
                a == b or isinstance(a, float) and isinstance(b, float) and abs(a - b) <= tolerance
                for a, b in zip(want, got))):
            raise AssertionError(f"{what}: expected {want}, got {got}")
