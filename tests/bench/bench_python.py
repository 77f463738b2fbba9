"""The Python module. PEER_PYTHON is one with pyarrow, such as `make test-arrow` installs."""

import random
from pathlib import Path

from harness import BUILD, REPEAT, ROOT, cached, figure, ratio, shell
from shapes import peer_python, shapes, small_boards, trace_of


def nanoseconds(work):
    command = f"'{BUILD}/python/bin/python3' '{ROOT}/tests/bench/python_visits.py' {work}"
    return min(float(shell(command).split()[0]) for _ in range(REPEAT))


def bench_recording():
    visit = nanoseconds("visit")
    yield figure("Python, a visit with a tuple for a state", visit, "ns", at_most=300)
    yield ratio("Python, a visit", nanoseconds("print") / visit, of="printing a row")
    yield figure("Python, enter, set and leave", nanoseconds("enter"), "ns")


def grid_trace(side=1500):
    dice = random.Random(1)
    rows = ("".join("@" if 2 < x < side - 3 and dice.random() < 0.2 else "." for x in range(side))
            for _ in range(side))
    Path("room.map").write_text(f"type octile\nheight {side}\nwidth {side}\nmap\n"
                                + "\n".join(rows) + "\n")
    Path("room.scen").write_text(f"0 room.map {side} {side} 0 0 {side - 1} {side - 1} 0\n")
    return "ts-gen grid --map room.map --scen room.scen | ts-solve -q --ucs --record states"


def into_arrow(name, trace, columns=""):
    answer = shell(f"{peer_python()} '{ROOT}/tests/bench/arrow_peer.py' {trace} {REPEAT} {columns}")
    usual, usual_cpu, best, larger = map(float, answer.split())
    yield ratio(f"Into Arrow, {name}", usual, 2, "Parquet")
    yield ratio("  by CPU time", usual_cpu, 2, "Parquet")
    yield ratio(f"  against the fastest Parquet, {larger:.0f} times as large", best, of="Parquet")


def bench_arrow():
    """Ten million visits take up to 1.3 GB as a table, and the comparison holds three."""
    for shape in shapes():
        yield from into_arrow(shape, trace_of(shape, most_millions=10))
    yield from into_arrow("our IDA*, depth and h", trace_of("our IDA*", 10), "depth h")
    yield from into_arrow("a grid with states", cached("room.tsb", grid_trace()))
    yield from into_arrow("2,000 tiny runs",
                          cached("tiny-runs.tsb", f"ts-solve -q --astar {small_boards(2000)}"))
