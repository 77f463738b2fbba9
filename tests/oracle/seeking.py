"""seeking.py CHECK: however little ts-filter reads, it keeps what a full pass would keep.

The full pass is the listing of every event, with all its columns, by tests/helpers/tsb_listing.c.
"""

import gzip
import random
import subprocess
import sys
from collections import namedtuple
from itertools import accumulate
from pathlib import Path

from random_traces import GOAL, OUTCOMES, best_first, depth_first, output_of

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS))
from faults import MAGIC_SIZE, records_of  # noqa: E402

Event = namedtuple("Event", "iteration depth outcome visit parent line")


class Run:
    def __init__(self):
        self.events, self.visits, self.last_iteration, self.solution = [], {}, 0, None


def listed(trace):
    runs = []
    for line in output_of("tsb_listing", "/dev/stdin", given=trace).decode().splitlines():
        kind, *words = line.split(" ", 5)
        if kind == "event":
            run = runs[-1]
            event = Event(run.last_iteration, int(words[0]), int(words[1]), int(words[2]),
                          None if words[3] == "-" else int(words[3]), line)
            run.events.append(event)
            if event.outcome <= GOAL:
                run.visits[event.visit] = event
        elif kind == "run":
            runs.append(Run())
        elif kind == "iteration":
            runs[-1].last_iteration = int(words[0])
        elif kind == "solution":
            runs[-1].solution = None if words[1] == "-" else int(words[1])
    return runs


# ---- The model: each option gives a test of a run's events ----

def ancestors(run, visit):
    path = set()
    while visit in run.visits:
        path.add(visit)
        visit = run.visits[visit].parent
    return lambda e: e.outcome <= GOAL and e.visit in path


def subtree(run, root):
    inside = {root}
    for event in run.visits.values():
        if event.parent in inside:
            inside.add(event.visit)
    return lambda e: e.parent in inside or (e.visit == root and e.outcome <= GOAL)


def choices(dice, runs):
    """Options that suit one of the runs, by name."""
    some = dice.choice([run for run in runs if run.visits])
    visit = dice.choice(some.events).visit
    tip = dice.choice([visit, dice.choice(some.events).visit])
    last = visit + dice.choice([0, 9, 3000])
    iteration, depth = dice.choice(some.events).iteration, dice.choice(some.events).depth
    root = visit
    for _ in range(dice.randrange(4)):
        root = (root in some.visits and some.visits[root].parent) or root
    return {
        "visits": (f"--visits {visit}:{last}", lambda run: lambda e: visit <= e.visit <= last),
        "subtree": (f"--subtree {root}", lambda run: subtree(run, root)),
        "ancestors": (f"--ancestors {tip}", lambda run: ancestors(run, tip)),
        "path": ("--solution-path", lambda run: ancestors(run, run.solution)),
        "iteration": (f"--iteration {iteration}", lambda run: lambda e: e.iteration == iteration),
        "last": ("--iteration last", lambda run: lambda e: e.iteration == run.last_iteration),
        "depth": (f"--depth {depth}:", lambda run: lambda e: e.depth >= depth),
        "outcome": ("--outcome expanded", lambda run: lambda e: OUTCOMES[e.outcome] == "expanded"),
    }


ALONE = ["visits", "subtree", "ancestors"]
ONCE = ["path", "iteration", "last depth visits", "subtree iteration", "subtree ancestors",
        "path ancestors", "path subtree", "ancestors last outcome", "subtree visits", ""]


def check(trace, runs, dice, queries, always=()):
    Path("trace.tsb").write_bytes(trace)
    Path("trace.gz").write_bytes(gzip.compress(trace, 1))
    kept_any = False
    for query in queries:
        offered = choices(dice, runs)
        options = [word for name in query.split() for word in offered[name][0].split()]
        chosen = runs
        if len(runs) > 1 and (dice.random() < 0.3 or not query):
            number = dice.randrange(len(runs))
            options, chosen = options + ["--run-number", str(number + 1)], [runs[number]]
        expected = []
        for run in chosen:
            events = run.events
            for name in query.split():
                events = filter(offered[name][1](run), events)
            expected.append([(event.iteration, event.line) for event in events])
        kept_any |= any(expected)
        command, seen = ["ts-filter", "-q", *always, *options], None
        for way, given in (["trace.tsb"], None), ([], trace), (["trace.gz"], None):
            result = output_of(*command, *way, given=given)
            # The streams differ only in the command that they record.
            blocks = [record[24:] for record in records_of(result) if record[3:4] == b"V"]
            if blocks != seen and expected != [[(e.iteration, e.line) for e in run.events]
                                               for run in listed(result)]:
                raise AssertionError(f"{' '.join(command + way)} keeps the wrong events")
            seen = blocks
    assert kept_any


# ---- Traces ----

def in_blocks(script, dice, size):
    """Ends blocks at random, so that some are large enough to be indexed and some are not."""
    lines = script.splitlines()
    return "".join(line + ("\nflush\n" if 0 < i < len(lines) - 1 and dice.random() * size < 1
                           else "\n") for i, line in enumerate(lines))


def any_depths(dice, size, columns):
    """Depths in no order, in bands that come and go. A parent is seldom other than implied."""
    lines, latest = [f"run any {columns}"], {}
    for visit in range(size):
        depth = visit // 2500 * 3 % 8 + dice.randrange(3) + 4 * (dice.random() < 0.0005)
        is_implied = dice.random() > 0.0001
        parent = latest.get(depth - 1, -1) if is_implied else dice.randrange(visit + 1) - 1
        lines.append(f"{depth} 0 0 0 {parent}")
        latest[depth] = visit
    return "\n".join(lines + [f"solution {size - 5}", "end\n"])


def typed(dice, size, on_return, columns=""):
    """A depth-first run that gains one extra and widens another as it goes, unless `on_return`."""
    run, count = depth_first("typed", dice.random(), size), 3
    lines = [f"run typed g h {columns} integer:i real:r text:t" + " changing" * (not on_return)]
    opened = iteration = 0

    def values():
        return " ".join(dice.choice(["?", value, value]) for value in [
            str(dice.getrandbits(64) - 2**63), repr(dice.random()), dice.choice(["007", "NA", "x"]),
            str(dice.randrange(9))][:count])

    for event in run.events:
        for opened in range(opened, event.depth, -1):
            lines.append(f"close 0 0 0 {dice.randrange(99)} 0 - {values()}")
        if event.iteration != iteration or not event.visit:
            lines.append("iteration")
        iteration, opened = event.iteration, (event.depth + 1) * on_return
        if event.visit == size // 2 and not on_return:
            lines += ["extra 3 integer:new", "extra 0 text:i"]
            count = 4
        lines.append("open " * on_return + "%d %d %r %r %d - " % event[:5] + values())
    return "\n".join(lines + [f"solution {size * 3 // 4}", "end\n"])


def scripted(dice, *scripts, block=4000):
    return output_of("script_trace",
                     given="".join(in_blocks(script, dice, block) for script in scripts).encode())


def swept(visits):
    problem = output_of("ts-gen", "tiles", "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3")
    return output_of("ts-solve", "-q", "--idastar", "--max-nodes", str(visits), given=problem)


def check_whole(trace, dice, rounds=3):
    check(trace, listed(trace), dice, ALONE * rounds + ONCE)


def levels(dice):
    trace = swept(200_000)
    assert any(record[3:4] == b"V" and record[24] == 2 for record in records_of(trace))
    check(trace, listed(trace), dice, ALONE * 3 + ["last depth visits", "subtree ancestors"])
    check_whole(output_of("ts-solve", "--example", "--idastar"), dice, 1)


def orders(dice):
    check_whole(scripted(dice, depth_first("steps", 1, 30000).script()), dice)
    check_whole(scripted(dice, best_first("plain", 2, 8000, random.Random.random).script(),
                         block=1000), dice)
    for columns in ("", "parent"):
        check(trace := scripted(dice, any_depths(dice, 40000, columns)), listed(trace), dice,
              ALONE * 2 + ["subtree"] * 8 + ["path"])


def extras(dice):
    for on_return, columns in ((False, ""), (True, ""), (False, "parent"), (True, "parent")):
        check_whole(scripted(dice, typed(dice, 3000, on_return, columns), block=500), dice, 1)


def joined(dice):
    kept = [(TESTS / "kept/1" / f"{name}.tsb").read_bytes()
            for name in ("filtered", "imported", "levels", "plain", "reals", "steps")]
    for trace in kept:
        check(trace, listed(trace), dice, ALONE + ["path", "last"])
    new = scripted(dice, depth_first("steps", 3, 12000).script(), typed(dice, 1500, True))
    sliced = output_of("ts-filter", "--depth", "2:", given=new)
    check_whole(b"".join([new, *kept, sliced, new]), dice, 2)


def changed(trace, at):
    return trace[:at] + bytes([trace[at] ^ 0x10]) + trace[at + 1:]


def starts(stream):
    """The offset of each record."""
    return list(accumulate(map(len, records_of(stream)[:-1]), initial=MAGIC_SIZE))


def salvage(dice):
    """With --salvage, the options slice what --salvage alone recovers."""
    trace = scripted(dice, depth_first("steps", 4, 6000).script(), typed(dice, 1500, True),
                     typed(dice, 1500, False), block=500)
    runs = [at + 30 for at, record in zip(starts(trace), records_of(trace)) if record[3:4] == b"R"]
    for hurt in [trace, trace[:len(trace) * 4 // 5], changed(trace, runs[0]),
                 changed(changed(trace, runs[1] // 2), (runs[1] + runs[2]) // 2),
                 trace[:runs[1] // 3] + trace[runs[1] // 2:]]:
        recovered = listed(output_of("ts-filter", "-q", "--salvage", given=hurt))
        check(hurt, recovered, dice, ALONE + ["path", "last"], ["--salvage"])


def damage(dice):
    """Whatever is read is verified: a changed byte is an error, or goes unread."""
    trace = scripted(dice, depth_first("steps", 5, 60000).script(), block=8000)
    places = [(record[3:4], at + dice.randrange(len(record)))
              for at, record in zip(starts(trace), records_of(trace))
              for _ in range(6 if record[3:4].islower() else 2)]
    assert any(kind.islower() for kind, _ in places), "the trace has no index"

    def attempt(options, content):
        Path("trace.tsb").write_bytes(content)
        return subprocess.run(["ts-filter", "-q", *options.split(), "trace.tsb"],
                              capture_output=True, check=False)

    for options in ["--visits 40000", "--subtree 30000", "--ancestors 20000", "--solution-path",
                    "--iteration 2"]:
        right, unread = attempt(options, trace).stdout, 0
        for kind, at in places:
            result = attempt(options, changed(trace, at))
            unread += result.returncode == 0
            assert result.returncode == 2 or (kind == b"V" and result.stdout == right), at
        assert unread, f"{options} read every block"
        for _, at in places[::3]:
            assert attempt(options, trace[:at]).returncode == 2, (options, at)


def zeros_across_join(_):
    """The second file's records carry on the numbering of the first's."""
    first, second = (output_of("script_trace", given=f"run {label} g\n0\n1 {ending}".encode())
                     for label, ending in (("first", "2\nflush\n1 2\nend 2\n"),
                                           ("second", "2\nflush\n1 4 7\nsolution 2\nend 1\n")))
    both, late = first + second, starts(second)[-3]  # of the second's solution
    hurts = [both[:start] + bytes(len(first) + end - start) + both[len(first) + end:]
             for start in starts(first)[2:] for end in [0, *starts(second)]]
    # The first is cut, and only a magic number shows that another stream has begun.
    blurred = second
    for end in (at for at in starts(second)[1:] if at <= late):
        blurred = changed(blurred, end - 1)
    for hurt in hurts + [first[:starts(first)[-2]] + blurred]:
        Path("trace.tsb").write_bytes(hurt)
        for way, given in (["trace.tsb"], None), ([], hurt):
            saved = output_of("ts-filter", "-q", "--salvage", *way, given=given)
            row = output_of("ts-stat", "-q", given=saved).decode().splitlines()[1].split("\t")
            assert row[0] == "first" and row[4] != "solved" and row[5] == "NA", (hurt, row)


if __name__ == "__main__":
    CHECKS = (levels, orders, extras, joined, salvage, damage, zeros_across_join)
    {each.__name__: each for each in CHECKS}[sys.argv[1]](random.Random(12))
