"""shards.py CHECK: merging the tables of shards gives the table of the whole."""

import sys
from pathlib import Path

from random_traces import agree, assorted_runs, best_first, output_of, table_of, trace_of


def shard_tables(command, traces):
    for number, trace in enumerate(traces):
        Path(f"{number}.tsb").write_bytes(output_of(*command, "--binary", given=trace))
    return [f"{number}.tsb" for number in range(len(traces))]


def check(command, traces, merging=(), whole=None, tolerance=0):
    tool, *options = command.split()
    expected = table_of(tool, *options, "--tsv", *{"--pool"} & {*merging},
                        given=whole or b"".join(traces))
    files = shard_tables(command.split(), traces)
    agree(command, expected, table_of("ts-merge", *merging, *files), tolerance)
    if "--interleave" not in merging:
        half = output_of("ts-merge", "--binary", *merging, *files[:2])
        agree(command + ", in two steps", expected,
              table_of("ts-merge", *merging, "-", *files[2:], given=half), tolerance)


def pooled():
    runs = assorted_runs()
    traces = [trace_of(part) for part in (runs[:1], [], runs[1:3], runs[3:5], runs[5:])]
    for command in ["ts-depthcount", "ts-branch", "ts-branch --by-iteration", "ts-dhgrid",
                    "ts-dhgrid --by-iteration", "ts-dhgrid --bin 0.1", "ts-intervals",
                    "ts-intervals --max 9"]:
        check(command + " --pool", traces)
        check(command, traces, ["--pool"])
    for command in "ts-fft --segment 500", "ts-fft --segment 33 --raw --window hann --field g":
        check(command + " --pool", traces, tolerance=1e-12)


def widths():
    """Alone, each run has another cell width than beside any of the others."""
    estimates = [lambda dice: 2.7, lambda dice: 2.75, lambda dice: dice.randrange(2, 5),
                 lambda dice: dice.uniform(-0.01, 0), lambda dice: dice.randrange(-300, 999)]
    traces, others = ([trace_of([best_first(label, 1, 200, estimate)]) for estimate in estimates]
                      for label in "ab")
    for i, first in enumerate(traces):
        for second in others[i:]:
            check("ts-dhgrid --pool", [first, second])


def single_runs():
    labels = "a a b a-2 a b a a-2".split()
    runs = [best_first(label, i, 50 + i, lambda dice: dice.random())
            for i, label in enumerate(labels)]
    traces = [trace_of(runs[i::3]) for i in range(3)]
    for command in "ts-depthcount --every 20", "ts-dhgrid --by-iteration", "ts-fft":
        check(command, [trace_of([])] + traces)
        check(command, traces, ["--interleave"], whole=trace_of(runs))


if __name__ == "__main__":
    {check.__name__: check for check in (pooled, widths, single_runs)}[sys.argv[1]]()
