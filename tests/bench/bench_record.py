"""What recording costs a search, through the recorder and through the writer beneath it."""

from harness import figure, korf_trace, peak_memory, shell, total


def nanoseconds(shape, nodes=20_000_000):
    """The least of three, a node: in the calling thread, in all threads, and elapsed."""
    runs = [map(float, shell(f"recorder_cost {shape} {nodes} {shape}.tsb").split())
            for _ in range(3)]
    assert total(f"{shape}.tsb") == nodes
    return [min(times) for times in zip(*runs)]


def bench_recorder():
    for shape, work, target in (("enter", "tsb_enter and tsb_leave", 10),
                                ("values", "The same with two values on return", None),
                                ("id", "tsb_visit, with ids that count up", 30)):
        calling, every, elapsed = nanoseconds(shape)
        yield figure(f"{work}, in the calling thread", calling, "ns", at_most=target)
        yield figure("  in all threads", every, "ns")
        yield figure("  elapsed, for a search that does nothing else", elapsed, "ns")


def bench_billion():
    peak, = peak_memory("recorder_cost values 1000000000 /dev/null")
    yield figure("Recording a billion nodes with values on return", peak, "MiB", at_most=64)


def bench_address_space():
    without, recorded = (int(shell(f"recorder_cases address_space '{path}' 15"))
                         for path in ("", "small.tsb"))
    yield figure("Address space that a recorder adds to 65,535 nodes", (recorded - without) / 1024,
                 "MiB", at_most=16)


def bench_writer():
    cost = min(float(shell(f"record_cost < {korf_trace(2)}")) for _ in range(3))
    yield figure("tsb_write_event, a depth-first visit, in the calling thread", cost, "ns",
                 at_most=5)
