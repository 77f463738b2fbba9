"""Short routes on a small map and on a large one."""

from pathlib import Path

from harness import figure, measure, shell

ROUTES = 100000


def seconds_for_routes(side):
    """Less the time that one route takes, which is that of loading the map."""
    Path("room.map").write_text(f"type octile\nheight {side}\nwidth {side}\nmap\n"
                                + ("." * side + "\n") * side)
    Path("room.scen").write_text("".join(
        f"0 room.map {side} {side} {i % 50} {i % 47} {i % 50 + 8} {i % 47 + 5} 0\n"
        for i in range(ROUTES)))
    shell("ts-gen grid --map room.map --scen room.scen -o all.tsb")
    shell("ts-gen grid --map room.map --scen room.scen --count 1 -o one.tsb")
    return measure("ts-solve all.tsb").cpu - measure("ts-solve one.tsb").cpu


def bench_short_routes():
    yield figure("A short route on 4096x4096, time", seconds_for_routes(4096)
                 / seconds_for_routes(64), "x that on 64x64", at_most=2)
