"""The Python module. PEER_PYTHON is one with pyarrow, such as `make test-arrow` installs."""

import random
from pathlib import Path

from harness import BUILD, REPEAT, ROOT, figure, korf_problem, korf_trace, ratio, shell
from shapes import peer_python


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


def bench_arrow():
    shapes = {
        "IDA*": (f"cat {korf_trace(2)}", ""),
        "IDA*, depth and h": (f"cat {korf_trace(2)}", "depth h"),
        "A*": (f"ts-solve -q --astar --max-nodes 3M {korf_problem(2)}", ""),
        "a grid with states": (grid_trace(), ""),
        "a game with own columns": ("ts-gen tictactoe | ts-evaltree --trace --prune none", ""),
        "2,000 small runs": ("ts-gen tiles --size 3x3 --count 2000 | ts-solve -q --astar", ""),
    }
    for name, (command, columns) in shapes.items():
        ours, usual, best, size, best_size = map(float, shell(
            f"{command} > run.tsb; {peer_python()} "
            f"'{ROOT}/tests/bench/arrow_peer.py' run.tsb {REPEAT} {columns}").split())
        yield ratio(f"Into Arrow, {name}", usual / ours, 2, "default Parquet")
        yield ratio(f"  against the fastest Parquet, {best_size / size:.0f} times as large",
                    best / ours, 2, "pyarrow")
