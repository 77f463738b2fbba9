"""ts-evaltree: parsing, evaluating, memory, and how much the best pruning saves."""

from typing import NamedTuple

from harness import cached, figure, measure, peak_memory, shell

SHAPES = {
    "small": "--branching 10 --depth 6",
    "large": "--branching 10 --depth 7",
    "mixed": "--branching 3 --depth 13",
    "ragged": "--branching 2-5 --depth 14 --ragged 0.2 --seed 2",
    "chance": "--branching 3 --depth 13 --operators max,chance,min --layered --leaves 0:1000",
}


class Speed(NamedTuple):
    nodes: float
    parsing: float
    evaluating: float


def tree(shape):
    """As text with no spaces, which has the most nodes to the byte."""
    return cached(f"tree-{shape}.txt",
                  f"ts-gen expr {SHAPES[shape]} | ts-evaltree --emit --prune none | tr -d ' '")


def speed(shape):
    return Speed(*map(float, shell(f"evaltree_speed {tree(shape)}").split()))


def bench_speed():
    for shape in "mixed", "ragged", "chance":
        taken, size = speed(shape), tree(shape).stat().st_size
        yield figure(f"Parsing a {shape} tree", size / taken.parsing / 1e6, "MB/s", at_least=100)
        yield figure(f"Evaluating all of a {shape} tree", taken.nodes / taken.evaluating / 1e6,
                     "M nodes/s", at_least=100)


def bench_growth():
    def seconds_a_node(shape):
        return measure(f"ts-evaltree --prune none {tree(shape)}", cores=1).cpu / speed(shape).nodes

    yield figure("Time a node, from 1 to 11 million nodes",
                 seconds_a_node("large") / seconds_a_node("small"), "x", at_most=1.25)
    for shape in "small", "large", "chance":
        nodes, (mebibytes,) = speed(shape).nodes, peak_memory(f"ts-evaltree {tree(shape)}")
        yield figure(f"Memory, {shape} tree of {nodes / 1e6:.1f} million nodes",
                     mebibytes * 2**20 / nodes, "bytes a node", at_most=24)


def bench_pruning():
    def visited(options):
        rows = shell(f"ts-gen expr --branching 3 --depth 6 --count 2000 | ts-evaltree {options}")
        return sum(int(row.split("\t")[6]) for row in rows.splitlines()[1:])

    share = visited("--prune window --reorder odds") / visited("--prune classic --reorder size")
    yield figure("Visits saved by window and odds, against classic and size", 100 * (1 - share),
                 "%", at_least=50)
