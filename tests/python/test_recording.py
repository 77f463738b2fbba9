"""What tsb.record writes, as the tools see it."""

import collections
import enum
import fractions
import gzip
import io
import os
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import pytest

import tsb
from consumers import shell, viewed


def rows(columns):
    return list(zip(*viewed(f"--all-events --columns {columns} run.tsb").values()))


def test_equal_sets_read_alike():
    """Python prints these two in different orders, since 0 and 8 collide."""
    states = [frozenset([0, 8]), frozenset([8, 0]), (1.5, (frozenset("cab"),), frozenset(), ())]
    assert str(states[0]) != str(states[1])
    with tsb.record("run.tsb") as trace:
        for state in states:
            trace.visit(state)
    assert rows("state") == [("frozenset({0, 8})",)] * 2 + [
        ("(1.5, (frozenset({'a', 'b', 'c'}),), frozenset(), ())",)]


def test_a_search_that_maximises_is_not_held_to_the_rules_of_least_cost():
    """A knapsack that holds one of two items, worth 5 and 3. h is the worth of those to come."""
    with tsb.record("run.tsb", algorithm="bnb", objective="max") as trace, trace.enter(g=0, h=8):
        with trace.enter(g=5, h=3), trace.enter(g=5, h=0):
            trace.solve()
        with trace.enter(g=0, h=3, outcome="cutoff"):
            pass
    shell("ts-check --binary run.tsb > check.tsb; ts-stat --heuristic --binary run.tsb > stat.tsb")
    checks = {row["check"]: row for row in tsb.read("check.tsb").rows()}
    assert {row["verdict"] for row in checks.values()} == {"unchecked"}
    for name in "inconsistent", "inadmissible", "missed-cheaper":
        assert "the run maximises" in checks[name]["detail"]
    [stat] = tsb.read("stat.tsb").rows()
    assert (stat["cost"], stat["before_last_layer"], stat["avoidable"]) == (5, None, None)


def test_a_best_first_search():
    with tsb.record("run.tsb", algorithm="astar") as trace:
        trace.visit((0, 0), g=0, h=2, tries=3)
        trace.queue((0, 1), (0, 0), 5, 1, action="down")
        trace.queue((0, 1), parent=(0, 0), g=1, h=1, action=(0, 1))
        trace.reject(state="wall", parent=(0, 0))
        trace.pop((0, 1))
        trace.set(note="late")
        trace.visit((1, 1), parent=(0, 1), g=2.5, h=0, outcome="goal")
    assert rows("visit,parent,depth,outcome,g,h,action,state,tries,note") == [
        (0, None, 0, "expanded", 0, 2, None, "(0, 0)", 3, None),
        (1, 0, 1, "queued", 5, 1, "down", "(0, 1)", None, None),
        (1, 0, 1, "improved", 1, 1, "(0, 1)", "(0, 1)", None, None),
        (1, 0, 1, "rejected", None, None, None, "wall", None, None),
        (1, 0, 1, "expanded", 1, 1, "(0, 1)", "(0, 1)", None, "late"),
        (2, 1, 2, "goal", 2.5, 0, None, "(1, 1)", None, None)]
    [run] = tsb.runs("run.tsb")
    assert (run["algorithm"], run["outcome"], run["cost"]) == ("astar", "solved", 2.5)
    assert [step["state"] for step in run["path"]] == ["(0, 0)", "(0, 1)", "(1, 1)"]


def test_a_goal_found_as_it_is_generated_and_a_start_that_is_its_own_parent():
    with tsb.record("run.tsb") as trace:
        trace.visit("a", parent="a")
        trace.queue("b", parent="a", g=4)
        trace.solve(7)
        trace.visit("c", parent="b")
    assert rows("parent,outcome,state") == [(None, "expanded", "a"), (0, "queued", "b"),
                                            (0, "goal", "b"), (1, "expanded", "c")]
    assert tsb.runs("run.tsb")[0]["cost"] == 7


def test_a_recursive_search():
    with tsb.record("run.tsb") as trace, trace.enter(state="root") as root:
        with trace.enter(action="e4", alpha=-1) as node:
            with trace.enter(action=7, outcome="cutoff"):
                root.set(best="e4")
            trace.skip("e5")
            node.set(score=0.5, reason="beta")
        with trace.enter():
            trace.set(score=2)
    assert rows("depth,outcome,action,state,alpha,best,score,reason") == [
        (0, "expanded", None, "root", None, "e4", None, None),
        (1, "expanded", "e4", None, -1, None, 0.5, "beta"),
        (2, "cutoff", "7", None, None, None, None, None),
        (2, "skipped", "e5", None, None, None, None, None),
        (1, "leaf", None, None, None, None, 2, None)]


def test_leaving_a_node_leaves_those_of_an_unfinished_generator():
    def descend(trace):
        with trace.enter():
            yield

    with tsb.record("run.tsb") as trace, trace.enter():
        with trace.enter():
            unfinished = descend(trace)
            next(unfinished)
        with trace.enter(), trace.enter():
            unfinished.close()
            with trace.enter():
                pass
    assert viewed("run.tsb")["depth"] == [0, 1, 2, 1, 2, 3]


def test_runs_iterations_and_descriptions():
    with tsb.record("run.tsb", "idastar", label="a", seed=2**64 - 1, weight=1.5) as trace:
        for threshold in 1, 3:
            trace.iterate(threshold)
            trace.visit("s")
        trace.end("limit", "time")
        trace.describe(label="b", problem="p", search="graph", weight=None)
        trace.visit("t")
        trace.visit("s", "t")
        trace.end("exhausted")
    names = "label algorithm problem search seed settings thresholds outcome reason".split()
    assert [[run[name] for name in names] for run in tsb.runs("run.tsb")] == [
        ["a", "idastar", None, "unknown", 2**64 - 1, {"weight": "1.5"}, [1, 3], "limit", "time"],
        ["b", "idastar", "p", "graph", 2**64 - 1, {}, [None], "exhausted", None]]
    assert rows("run,iteration,state") == [("a", 0, "s"), ("a", 1, "s"), ("b", 0, "t"),
                                           ("b", 0, "s")]


def test_a_state_is_written_as_str_spells_it():
    dice = random.Random(1)

    def nested(depth):
        if dice.randrange(depth + 1) == 0:
            return dice.choice([-1, 1]) * dice.getrandbits(dice.randrange(66))
        return tuple(nested(depth - 1) for _ in range(dice.randrange(5)))

    states = [(), (1,), ((),), -2**63, 2**63, (True, 2.5, None, "x"), "Zürich\t", b"\xff",
              collections.namedtuple("Cell", "x y")(1, 2), frozenset([3]),
              *((10**18,) * size for size in range(45, 52)), *((0,) * n for n in range(330, 345)),
              *(nested(5) for _ in range(500))]
    with tsb.record("run.tsb") as trace:
        for state in states:
            trace.visit(state, action=state)
    assert rows("state,action") == [(str(state), str(state)) for state in states]


def test_equal_states_are_one_even_when_all_hashes_collide():
    class Colliding(int):
        def __hash__(self):
            return 1

    dice = random.Random(2)
    parents = [None] + [dice.randrange(i) for i in range(1, 300)]
    with tsb.record("run.tsb") as trace:
        for i, parent in enumerate(parents):
            trace.visit(Colliding(i), None if parent is None else Colliding(parent))
    assert viewed("run.tsb")["parent"] == parents


def test_the_types_of_columns():
    level = enum.IntEnum("Level", "low high")
    with tsb.record("run.tsb") as trace:
        trace.visit(1, g=numpy.float32(0.5), h=numpy.int8(3), n=True, x=1, key=5, time=2)
        trace.visit(2, g=fractions.Fraction(1, 4), n=numpy.int64(-2**63), x=0.5, key=2**64 - 1)
        trace.visit(3, n=level.high, x=None, **{"two words": numpy.str_("é")})
    assert rows("'g,h,n,x,key,time,two words'") == [
        (0.5, 3, 1, 1, "5", 2, None), (0.25, None, -2**63, 0.5, str(2**64 - 1), None, None),
        (None, None, 2, None, None, None, "é")]


def test_equal_states_are_one_however_many_there_are():
    """Each tuple is made anew, so only its value can find it."""
    dice = random.Random(1)
    parents = [dice.choice([i, dice.randint(0, i)]) for i in range(200000)]
    with tsb.record("run.tsb") as trace:
        trace.visit((0, 0))
        for i, parent in enumerate(parents, 1):
            trace.visit(divmod(i, 7), divmod(parent, 7))
    assert tsb.read("run.tsb", "parent").to_numpy()["parent"].tolist() == [None, *parents]


def long_search(file, size=60000):
    """Its texts do not compress, so bytes reach the file long before it ends."""
    dice = random.Random(3)
    with tsb.record(file) as trace:
        trace.visit(0)
        for i in range(1, size):
            trace.visit(i, i // 2, key=dice.randbytes(30).hex())


class FewAtATime(io.RawIOBase):
    def __init__(self):
        self.parts = []

    def writable(self):
        return True

    def write(self, data):
        self.parts.append(bytes(data[:50000]))
        return len(self.parts[-1])


def test_files_of_every_kind_get_the_same_rows():
    memory, raw = io.BytesIO(), FewAtATime()
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as pool, gzip.open("run.tsb.gz", "wb", 1) as packed:
        piped = pool.submit(tsb.read, "pipe")
        for file in Path("run.tsb"), memory, raw, packed, "pipe":
            long_search(file)
    sources = ["run.tsb", io.BytesIO(memory.getvalue()), io.BytesIO(b"".join(raw.parts)),
               "run.tsb.gz"]
    for table in [*map(tsb.read, sources), piped.result()]:
        assert table.to_numpy()["parent"].tolist() == [None] + [i // 2 for i in range(1, 60000)]


@pytest.mark.parametrize("file", ["'-'", "sys.stdout"])
def test_standard_output(file):
    program = f"import sys, tsb\nwith tsb.record({file}) as t: t.visit(1); t.visit(2, 1)"
    shell(f"'{sys.executable}' - | cat > run.tsb", program.encode())
    assert rows("depth,state") == [(0, "1"), (1, "2")]


@pytest.mark.parametrize("file", [None, ""])
def test_without_a_file_it_does_nothing(file):
    with tsb.record(file) as trace:
        trace.describe(label="a"), trace.iterate(), trace.visit(1), trace.queue(2, 1), trace.pop(2)
        with trace.enter() as node:
            node.set(score=1), trace.skip(), trace.set(n=1), trace.solve()
        trace.end()
        assert not trace
    assert os.listdir() == []
