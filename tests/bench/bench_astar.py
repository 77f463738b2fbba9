"""A* with its trace, beside two public solvers that record nothing.

EABURNS is the 15md_solver of eaburns/search, and WARTHOG the warthog of warthog-core.
"""

from pathlib import Path

from harness import (KORF, cached, corpus, figure, korf_problem, measure, peak_memory, peer, ratio,
                     shell, total)

MAPS = ["brc202d", "random512-10-0", "Berlin_0_512"]
EVERY_NTH_QUERY = 4


def column(tsv, name):
    header, *rows = (line.split("\t") for line in tsv.splitlines())
    return [float(row[header.index(name)]) for row in rows]


def bench_tiles():
    ours = f"ts-solve --astar {korf_problem(2)} -o run.tsb"
    seconds, (memory,) = measure(ours, cores=2).wall, peak_memory(ours)
    yield figure("A*, Korf 2, with its trace", total("run.tsb", "expanded") / seconds / 1e6,
                 "M expansions/s")
    yield figure("A*, Korf 2, peak memory", memory * 2**20 / total("run.tsb", "generated"),
                 "bytes a node")

    theirs = f"{peer('EABURNS')} astar < board.txt > answer.txt"
    board = KORF[2][0].split()
    with open("board.txt", "w") as out:
        print("4 4\nstarting positions for each tile:", *(board.index(str(t)) for t in range(16)),
              "\ngoal positions:", *range(16), file=out)
    their_seconds = measure(theirs, cores=2).wall
    assert f'"final sol cost"\t"{total("run.tsb", "length")}.' in Path("answer.txt").read_text()
    yield ratio("A*, Korf 2, with its trace", their_seconds / seconds, 2, "eaburns/search")
    yield figure("A*, Korf 2, peak memory", memory / peak_memory(theirs)[0], "x eaburns/search",
                 at_most=0.5)


def bench_maps():
    warthog = peer("WARTHOG")
    for name in MAPS:
        grid = corpus() / "movingai" / f"{name}.map"
        version, *queries = Path(f"{grid}.scen").read_text().splitlines(keepends=True)
        Path("some.scen").write_text(version + "".join(queries[::EVERY_NTH_QUERY]))
        problems = cached(f"{name}.tsb", f"ts-gen grid --map {grid} --scen some.scen")
        theirs = measure(f"{warthog} --alg astar --map {grid} --scen some.scen > answers.tsv"
                         " 2> log.txt", cores=2)
        bare = measure(f"ts-solve --astar --record none --threads 1 {problems}", cores=1)
        ours = measure(f"ts-solve --astar {problems} -o run.tsb", cores=2)
        costs = column(shell("ts-stat run.tsb"), "cost")
        their_costs = column(Path("answers.tsv").read_text(), "pcost")
        assert all(abs(a - b) < 0.01 for a, b in zip(costs, their_costs, strict=True))
        yield ratio(f"A*, {name}, no trace, one core", theirs.wall / bare.wall, of="warthog-core")
        yield ratio(f"A*, {name}, with its trace", theirs.wall / ours.wall, 2, "warthog-core")
