"""queries.py CHECK: holds ts-count and ts-filter --where to a naive evaluator and group-by."""

import math
import operator
import random
import statistics
import sys
from pathlib import Path

from random_traces import (OUTCOMES, QUEUED, assorted_runs, best_first, depth_first, output_of,
                           parse, table_of, trace_of)

COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
               ">": operator.gt, ">=": operator.ge}
BINARY = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
          "%": math.fmod, **COMPARISONS}
FUNCTIONS = {"abs": abs, "floor": lambda x: x if math.isinf(x) else math.floor(x), "min": min,
             "max": max, "-": operator.neg, "not ": operator.not_}
AGGREGATES = {
    "sum": math.fsum, "mean": statistics.fmean, "median": statistics.median, "min": min, "max": max,
    "geomean": lambda values: 0 if min(values) == 0 else statistics.geometric_mean(values)}


def apply(function, *values):
    """None stands for missing."""
    try:
        result = None if None in values else function(*values)
    except (ValueError, ZeroDivisionError):
        return None
    return None if result is None or math.isnan(result) else result


def logic(decider, a, b):
    truths = [None if value is None else bool(value) for value in (a, b)]
    return decider if decider in truths else None if None in truths else not decider


def column(name):
    return name, lambda row: row.get(name)


def expression(dice, numbers, texts, depth):
    """A random expression of numbers, as its text and a function of a row."""
    roll = dice.random()
    if depth == 0:
        constant = dice.choice([0, 1, 2, 3, 0.5, 30, 400])
        return column(dice.choice(numbers)) if roll < 0.7 else (str(constant), lambda _: constant)
    (a, left), (b, right) = (expression(dice, numbers, texts, dice.randrange(depth)) for _ in "ab")
    if roll < 0.1:
        name, sign = dice.choice(texts), dice.choice(list(COMPARISONS))
        word = dice.choice(OUTCOMES + ["goal" if name.endswith("outcome") else "s5"])
        return f"({name} {sign} '{word}')", lambda row: apply(BINARY[sign], row.get(name), word)
    if roll < 0.15:
        return f"missing({a})", lambda row: left(row) is None
    if roll < 0.3:
        word = dice.choice(["and", "or"])
        return f"({a} {word} {b})", lambda row: logic(word == "or", left(row), right(row))
    if roll < 0.5:
        name = dice.choice(list(FUNCTIONS))
        if name in ("min", "max"):
            return f"{name}({a}, {b})", lambda row: apply(FUNCTIONS[name], left(row), right(row))
        return f"({name}({a}))", lambda row: apply(FUNCTIONS[name], left(row))
    sign = dice.choice(list(BINARY))
    return f"({a} {sign} {b})", lambda row: apply(BINARY[sign], left(row), right(row))


def naive_count(rows, where, keys, aggregates):
    groups = {} if keys else {(): []}
    kept = [row for row in rows if where(row)]
    for row in kept:
        groups.setdefault(tuple(key(row) for key in keys), []).append(row)
    for key in sorted(groups, key=lambda key: [(part is None, part) for part in key]):
        columns = [[x for x in map(value, groups[key]) if x is not None] for _, value in aggregates]
        yield (*key, len(groups[key]), len(groups[key]) / len(kept) if kept else None,
               *(apply(AGGREGATES[name], values or None)
                 for (name, _), values in zip(aggregates, columns)))


def random_query(dice, numbers, texts, kinds=tuple(AGGREGATES)):
    """The options, and a function from rows to the rows of the answer."""
    where = expression(dice, numbers, texts, 2)
    keys = dict(column(dice.choice(texts)) if dice.random() < 0.3 else
                expression(dice, numbers, texts, dice.randrange(4))
                for _ in range(dice.randrange(4)))
    values = {kind: expression(dice, numbers, texts, dice.randrange(3))
              for kind in dice.sample(kinds, 3)}
    options = [f"--where={where[0]}", *(f"--by={key}" for key in keys),
               *(f"--{kind}={text}" for kind, (text, _) in values.items())]
    aggregates = [(kind, value) for kind, (_, value) in values.items()]
    return options, lambda rows: list(naive_count(rows, where[1], keys.values(), aggregates))


def agree(what, expected, actual):
    assert len(expected) == len(actual), (what, len(expected), len(actual))
    for want, got in zip(expected, actual):
        assert len(want) == len(got) and all(
            a == b or isinstance(b, float) and a is not None
            and math.isclose(a, b, rel_tol=1e-12, abs_tol=1e-12)
            for a, b in zip(want, got)), (what, want, got)


def with_parents(events):
    visits = {event["visit"]: event for event in events if event["outcome"] != "queued"}
    return [{**event, **{f"parent.{name}": value
                         for name, value in visits.get(event["parent"], {}).items()}}
            for event in events]


def rows_of(run):
    return with_parents([{**event._asdict(), "outcome": OUTCOMES[event.outcome],
                          "parent": None if event.parent < 0 else event.parent,
                          "h": apply(float, event.h), "f": apply(operator.add, event.g, event.h)}
                         for event in run.events])


def visits_of(rows):
    return [row for row in rows if row["outcome"] != OUTCOMES[QUEUED]]


NUMBERS = "depth g h f iteration visit parent parent.h parent.depth parent.parent".split()
TEXTS = ["outcome", "parent.outcome"]


def traces():
    runs = [assorted_runs()[i] for i in (0, 3, 7, 9)]
    trace, rows = trace_of(runs), {run.label: rows_of(run) for run in runs}
    for seed in range(24):
        options, answer = random_query(random.Random(seed), NUMBERS, TEXTS)
        parts = {label: part if seed % 3 == 0 else visits_of(part) for label, part in rows.items()}
        options += ["--all-events"] * (seed % 3 == 0) + ["--pool"] * (seed % 2)
        parts = {"all": sum(parts.values(), [])} if seed % 2 else parts
        agree(options, [(label, *row) for label, part in parts.items() for row in answer(part)],
              table_of("ts-count", "-q", *options, given=trace))


def read_rows(text):
    header, *lines = (line.split("\t") for line in text.decode().splitlines())
    return [dict(zip(header, map(parse, line))) for line in lines]


def levels():
    """A swept search, whose visits come level by level unless parents are needed."""
    board = output_of("ts-gen", "tiles", "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3")
    trace = output_of("ts-solve", "-q", "--idastar", "--max-nodes", "60k", given=board)
    Path("levels.tsb").write_bytes(trace)
    rows = with_parents(read_rows(output_of("ts-view", "-q", given=trace)))
    for seed, numbers in enumerate([["depth", "h", "g", "iteration"]] * 4 + [["parent.h"]]):
        options, answer = random_query(random.Random(seed), numbers, ["outcome", "action"])
        agree(options, answer(rows),
              [row[1:] for row in table_of("ts-count", "-q", *options, given=trace)])


def tables():
    """The same rows as a table, and as a trace's own columns."""
    dice = random.Random(1)
    cells = [(dice.choice(["NA", i // 300, i // 300, -500 + i % 7]),
              dice.choice(["NA", dice.randrange(-9, 9) / 4]),
              dice.choice(["NA", "leaf", "Leaf", "é", f"s{dice.randrange(600)}"]))
             for i in range(4500)]
    text = "depth\ta\tb\tword\n" + "".join("0\t%s\t%s\t%s\n" % row for row in cells)
    rows, trace = read_rows(text.encode()), output_of("ts-import", "-q", given=text.encode())
    for seed in range(16):
        options, answer = random_query(random.Random(seed), ["a", "b"], ["word"])
        expected = answer(rows)
        agree(options, expected, table_of("ts-count", *options, given=text.encode()))
        agree(options, expected,
              [row[1:] for row in table_of("ts-count", "-q", "--pool", *options, given=trace)])


def shards():
    runs = [best_first(f"r{i}", i, 200, lambda dice: dice.choice([math.nan, 0, 2, dice.random()]))
            for i in range(3)]
    rows = [row for run in runs for row in visits_of(rows_of(run))]
    parts = [trace_of(part) for part in ([], runs[:1], runs[1:])]
    for seed in range(16):
        options, answer = random_query(random.Random(seed), NUMBERS, TEXTS + ["parent.state"],
                                       [kind for kind in AGGREGATES if kind != "median"])
        for i, part in enumerate(parts):
            output_of("ts-count", *options, *["--pool"] * (seed % 2), "-o", f"{i}.tsb", given=part)
        half = output_of("ts-merge", "--binary", "0.tsb", "2.tsb")
        agree(options, [("all", *row) for row in answer(rows)],
              table_of("ts-merge", "--pool", "-", "1.tsb", given=half))


def filters():
    runs = [depth_first("dfs", 1, 2500), best_first("best", 2, 2500, lambda dice: dice.random())]
    Path("runs.tsb").write_bytes(trace := trace_of(runs))
    rows = [{**row, "run": run.label} for run in runs for row in rows_of(run)]
    others = {"": lambda row: True, "--visits=900:": lambda row: row["visit"] >= 900,
              "--iteration=1:": lambda row: row["iteration"] >= 1,
              "--depth=3:": lambda row: row["depth"] >= 3}
    paths = {(run.label, step.visit) for run in runs for step in run.path}
    others["--solution-path"] = lambda row: ((row["run"], row["visit"]) in paths
                                             and row["outcome"] != "queued")
    for seed, (option, passes) in enumerate(list(others.items()) * 4):
        text, holds = expression(random.Random(seed), NUMBERS, TEXTS, 3)
        text = f"{text} or parent.depth == 2"
        kept = output_of("ts-filter", "-q", f"--where={text}", *option.split(),
                         *["runs.tsb"] * (seed % 2), given=b"" if seed % 2 else trace)
        names = ["run", "visit", "parent", "outcome"]
        expected = [[row[name] for name in names] for row in rows
                    if passes(row) and (holds(row) or row.get("parent.depth") == 2)]
        actual = read_rows(output_of("ts-view", "-q", "--all-events", given=kept))
        assert expected
        agree((option, text), expected, [[row[name] for name in names] for row in actual])


if __name__ == "__main__":
    {check.__name__: check for check in (traces, levels, tables, shards, filters)}[sys.argv[1]]()
