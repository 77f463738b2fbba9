"""Recording, with bad arguments, exceptions, failing files, threads and forks."""

import contextlib
import gc
import io
import math
import os
import random
import subprocess
import sys
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import tsb
from consumers import via_rows, viewed
from test_recording import long_search


def ending(source="run.tsb"):
    [run] = tsb.runs(source)
    return run["outcome"], run["reason"], run["visits"]


def run_program(text):
    return subprocess.run([sys.executable, "-c", f"import os, signal, sys, tsb\n{text}"],
                          stderr=subprocess.PIPE, text=True, timeout=60)


class Unprintable:
    def __str__(self):
        raise ValueError("no text")


@pytest.mark.parametrize("error, words, call", [
    (TypeError, "needs a state", "visit()"),
    (TypeError, "needs a state", "visit(None)"),
    (TypeError, "unhashable", "visit([1])"),
    (TypeError, "unhashable", "queue('c', {})"),
    (TypeError, "positional", "visit('c', 'a', 1, 2, 3)"),
    (TypeError, "state was given twice", "visit('c', state='d')"),
    (TypeError, "g must be a number", "visit('c', g='1')"),
    (TypeError, "h must be a number", "visit('c', h=1j)"),
    (TypeError, "time must be a number", "visit('c', time='noon')"),
    (TypeError, "tries must be a number, a str or None, not list", "visit('c', n=1, tries=[])"),
    (TypeError, "outcome must be", "visit('c', outcome=4)"),
    (TypeError, "no parent", "pop('b', parent='a')"),
    (TypeError, "cost must be", "solve('cheap')"),
    (TypeError, "threshold must be", "iterate([])"),
    (ValueError, "the parent 'b' has not been visited", "visit('c', parent='b')"),
    (ValueError, "the parent 'z' has not been visited", "queue('c', parent='z')"),
    (ValueError, "'a' is not waiting", "pop('a')"),
    (ValueError, "'z' is not waiting", "pop('z')"),
    (ValueError, "not 'queued'", "visit('c', outcome='queued')"),
    (ValueError, "no outcome but", "queue('c', outcome='leaf')"),
    (ValueError, "no outcome but", "set(n=1, outcome='leaf')"),
    (ValueError, "too large", "visit('c', g=10**400)"),
    (ValueError, "'depth' cannot be a column", "visit('c', depth=1)"),
    (ValueError, "already 64", "visit('c', **{f'c{i}': i for i in range(65)})"),
    (ValueError, "null character", r"visit('c\0')"),
    (ValueError, "null character", r"visit('c', **{'n\0': 1})"),
    (ValueError, "surrogate", r"visit('c', note='\ud800')"),
    (ValueError, "over the limit", "visit('c' * 2**20)"),
    (ValueError, "over the limit", "visit('c', x='x' * 600000, y='y' * 600000)"),
    (ValueError, "no text", "visit(Unprintable())"),
    (ValueError, "both ways", "enter()"),
    (ValueError, "skip needs", "skip()"),
    (ValueError, "call end first", "describe(label='b')"),
    (ValueError, "outcome must be one of", "end('won')"),
])
def test_a_bad_call_raises_at_once_and_records_nothing(error, words, call):
    with tsb.record("run.tsb") as trace:
        trace.visit("a")
        trace.queue("b", "a")
        with pytest.raises(error, match=words):
            eval("trace." + call)
        trace.pop("b")
        trace.visit("c", "b")
    seen = viewed("--all-events run.tsb")
    assert (seen["state"], seen["depth"]) == (["a", "b", "b", "c"], [0, 1, 1, 2])
    assert list(seen)[-1] == "state"


@pytest.mark.parametrize("error, words, file, facts", [
    (TypeError, "not int", 3, {}),
    (TypeError, "not StringIO", io.StringIO(), {}),
    (ValueError, "not open for writing", io.BufferedReader(io.BytesIO()), {}),
    (ValueError, "null character", "a\0b", {}),
    (FileNotFoundError, "no/run.tsb", "no/run.tsb", {}),
    (ValueError, "search must be", "run.tsb", {"search": "best"}),
    (ValueError, "objective must be", "run.tsb", {"objective": "maximize"}),
    (ValueError, "seed must be", "run.tsb", {"seed": -1}),
    (TypeError, "integer", "run.tsb", {"seed": 0.5}),
])
def test_a_bad_start_makes_no_file(error, words, file, facts):
    with pytest.raises(error, match=words):
        tsb.record(file, **facts)
    assert os.listdir() == []


def test_two_recorders_cannot_share_a_file():
    with tsb.record("run.tsb"), pytest.raises(OSError, match="another recorder"):
        tsb.record("run.tsb")


@pytest.mark.parametrize("seed", range(30))
def test_no_calls_in_any_order_can_fail_the_recorder(seed):
    dice, nodes, visits = random.Random(seed), [], 0

    def state():
        return dice.choice([*range(4), None])

    def values():
        names = dice.sample(["g", "h", "n", "action", "time"], dice.randrange(3))
        choices = [0, 1, -2.5, None, 2**60 + 1, 2**70, math.inf, math.nan, "text", ""]
        return {"outcome": dice.choice([None] * 6 + ["goal", "duplicate", "expanded"]),
                **{name: dice.choice(choices) for name in names}}

    with tsb.record("run.tsb") as trace:
        visiting = [lambda: trace.visit(state(), state(), **values()),
                    lambda: trace.pop(state(), **values()),
                    lambda: nodes.append(trace.enter(**values()))]
        others = [lambda: trace.queue(state(), state(), **values()),
                  lambda: trace.reject(state(), state(), **values()),
                  lambda: trace.set(**values()), trace.skip, trace.solve,
                  lambda: nodes and dice.choice(nodes[-4:]).set(**values()),
                  lambda: nodes and dice.choice(nodes[-4:]).__exit__(None, None, None)]
        rare = [trace.iterate, trace.end, lambda: trace.describe(seed=1)]
        for call in dice.choices((visiting + others) * 5 + rare, k=1500):
            with contextlib.suppress(TypeError, ValueError):
                call()
                visits += call in visiting
    # A goal that is found as it is generated is a visit too.
    assert len(tsb.read("run.tsb").to_numpy()["visit"]) >= visits > 50


# ---- Interruptions ----

@pytest.mark.parametrize("error", [KeyError, KeyboardInterrupt, SystemExit])
def test_an_exception_leaves_a_whole_trace(error):
    memory = io.BytesIO()
    for file in "run.tsb", memory:
        with pytest.raises(error), tsb.record(file) as trace, trace.enter(), trace.enter():
            raise error
    assert ending() == ending(io.BytesIO(memory.getvalue())) == ("interrupted", error.__name__, 2)


def test_an_exception_before_the_first_visit():
    with pytest.raises(KeyError), tsb.record("run.tsb"):
        raise KeyError
    assert ending() == ("interrupted", "KeyError", 0)


@pytest.mark.parametrize("file", ["'run.tsb'", "open('run.tsb', 'wb')"])
@pytest.mark.parametrize("last", ["", "del trace", "sys.exit(3)",
                                  "signal.raise_signal(signal.SIGINT)"])
def test_so_does_a_program_that_never_closes_it(file, last):
    run_program(f"trace = tsb.record({file}); trace.visit(1); trace.visit(2, 1); {last}")
    assert ending() == ("interrupted", "the program did not close its recorder", 2)


def test_states_are_let_go_and_may_refer_to_the_recorder():
    class State:
        pass

    state = State()
    state.trace = tsb.record("run.tsb")
    state.trace.visit(state)
    alive = weakref.ref(state)
    del state
    gc.collect()
    assert alive() is None and ending()[2] == 1


def test_after_closing():
    with tsb.record("run.tsb") as trace, trace.enter() as node:
        assert trace
        trace.close()
    assert not trace and ending() == ("unknown", None, 1)
    for call in trace.enter, trace.end, node.set, lambda: trace.visit(1):
        with pytest.raises(ValueError, match="closed"):
            call()


# ---- Files that fail ----

def test_a_full_disk_raises():
    with pytest.raises(tsb.Error, match="No space left"):
        long_search("/dev/full", 10)


def test_a_file_that_raises_never_leaves_a_whole_trace():
    class FailsOnce(io.BytesIO):
        def write(self, data):
            self.write = super().write
            raise ZeroDivisionError

    file = FailsOnce()
    with pytest.raises(ZeroDivisionError):
        long_search(file)
    with pytest.raises(tsb.Error):
        tsb.runs(io.BytesIO(file.getvalue()))

    trace = tsb.record(FailsOnce())
    with pytest.raises(ZeroDivisionError):
        while True:
            trace.visit(1)
    for call in trace.iterate, trace.close:
        with pytest.raises(tsb.Error, match="not whole"):
            call()


# ---- Re-entrancy, threads and forks ----

@pytest.mark.parametrize("method", ["__hash__", "__eq__", "__str__", "__float__"])
@pytest.mark.parametrize("call", ["visit(0)", "end()", "close()", "enter()"])
def test_a_call_from_within_a_call_is_refused(method, call):
    with tsb.record("run.tsb") as trace:
        methods = {"__hash__": lambda self: 1, "__float__": lambda self: 1.0}
        methods[method] = lambda *_: eval("trace." + call, {"trace": trace})
        meddler = type("Meddler", (), methods)()
        trace.visit(1)
        with pytest.raises(RuntimeError, match="within one of its own calls"):
            trace.visit(meddler, g=meddler)
        trace.visit(2, 1)
    assert viewed("run.tsb")["state"] == ["1", "2"]


def test_threads_may_share_a_recorder_that_records_states():
    class Slow(tuple):
        def __hash__(self):
            time.sleep(0)  # lets another thread run in the middle of the call
            return super().__hash__()

    def chain(thread):
        for depth in range(100):
            trace.visit(Slow((thread, depth)), Slow((thread, depth - 1)) if depth else None)

    with tsb.record("run.tsb") as trace, ThreadPoolExecutor(4) as pool:
        list(pool.map(chain, range(4)))
    assert sorted(zip(*via_rows(tsb.read("run.tsb", ["state", "depth"])).values())) == sorted(
        (str((thread, depth)), depth) for thread in range(4) for depth in range(100))


def test_but_only_one_may_enter():
    with tsb.record("run.tsb") as trace, trace.enter(), ThreadPoolExecutor() as pool:
        with pytest.raises(ValueError, match="another thread"):
            pool.submit(trace.enter).result()
    assert ending()[2] == 1


@pytest.mark.parametrize("file", ["'run.tsb'", "open('run.tsb', 'wb')"])
def test_a_forked_child_cannot_use_or_spoil_the_trace(file):
    result = run_program(f"""with tsb.record({file}) as trace, trace.enter():
        if os.fork() == 0:
            with tsb.record('child.tsb') as own:
                own.visit(1)
            trace.enter()
        os.wait()
        trace.enter()""")
    assert result.returncode == 0 and "opened before a fork" in result.stderr
    assert (ending(), ending("child.tsb")) == (("unknown", None, 2), ("unknown", None, 1))
