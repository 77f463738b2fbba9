"""compare.py CHECK: holds the tools on PATH to the naive analyses, on seeded random traces."""

import random
import sys

import naive
from random_traces import agree, assorted_runs, best_first, depth_first, table_of, trace_of


def check_counts(runs, trace, name, options):
    groups = [("all", runs)] if "--pool" in options else [(run.label, [run]) for run in runs]
    expected = [(label, *row) for label, group in groups
                for row in getattr(naive, name)(group, options)]
    agree(f"ts-{name} {options}", expected, table_of(f"ts-{name}", *options, given=trace))


def counts():
    runs = assorted_runs()
    trace = trace_of(runs)
    for name, choices in {
        "depthcount": ["", "--pool", "--by-iteration", "--by-iteration --pool", "--every 1000",
                       "--every 77", "--every 2500 --pool"],
        "branch": ["", "--pool", "--by-iteration", "--by-iteration --pool"],
        "dhgrid": ["", "--pool", "--by-iteration", "--every 2048", "--bin 0.1", "--bin 3 --pool"],
        "intervals": ["", "--pool", "--max 3", "--max 300"],
    }.items():
        for options in choices:
            check_counts(runs, trace, name, options.split())


def long_runs():
    runs = [depth_first("dfs", 11, 610_000, deepest=12),
            best_first("best", 12, 72_000, lambda dice: dice.randrange(4000) / 8)]
    trace = trace_of(runs)
    for name in "depthcount", "branch", "dhgrid", "intervals":
        check_counts(runs, trace, name, [])
    rows, bins = table_of("ts-fft", "--raw", "--tsv", given=trace), [1, 14563, 32768]
    expected = [(run.label, j, j / 65536, 65536 / j, strength) for run in runs for j, strength
                in zip(bins, naive.strengths([[v.depth for v in run.visits]], 65536, bins))]
    # The manual allows a long run an error of 1e-6 of its largest strength.
    agree("ts-fft", expected, [row for row in rows if row[1] in bins], 1e-6)


def check_spectra(runs, trace, options):
    def after(option, default):
        return options[options.index(option) + 1] if option in options else default

    def sample(visit):
        field = after("--field", "depth")
        return visit.g + visit.h if field == "f" else getattr(visit, field)

    expected, pool = [], "--pool" in options
    for label, group in [("all", runs)] if pool else [(run.label, [run]) for run in runs]:
        signals = [[sample(visit) for visit in run.visits] for run in group]
        segment = int(after("--segment", "all").replace("all", "1000000"))
        segment = segment if pool else min(segment, len(signals[0]))
        bins = range(1, segment // 2 + 1)
        values = naive.strengths(signals, segment, bins, hann="hann" in options)
        scale = 1 if "--raw" in options else max(values, default=1)
        expected += [(label, j, j / segment, segment / j, value / scale)
                     for j, value in zip(bins, values)]
    agree(f"ts-fft {options}", expected, table_of("ts-fft", "--tsv", *options, given=trace), 1e-10)


def spectra():
    runs = [best_first(f"n{size}", size, size, lambda dice: dice.uniform(-5, 5))
            for size in (1, 2, 3, 64, 65, 128, 211)] + [depth_first("dfs", 1, 300)]
    trace = trace_of(runs)
    for options in ["", "--segment all --raw", "--segment 64 --raw", "--segment 63 --field g",
                    "--segment 100 --pool --raw", "--segment 2 --pool --raw", "--field h --raw",
                    "--segment 50 --window hann --field f --raw", "--window hann --raw"]:
        check_spectra(runs, trace, options.split())
    runs = [depth_first(f"r{seed}", seed, seed % 50) for seed in range(250)]
    trace = trace_of(runs)
    for options in "--segment 128 --pool --raw", "--segment 131 --pool --window hann --field h":
        check_spectra(runs, trace, options.split())


def smoothing():
    dice = random.Random(1)
    series = {f"n{size}": [dice.random() for _ in range(size)] for size in (1, 2, 3, 7, 40)}
    table = "run\tbin\tstrength\n" + "".join(
        f"{run}\t{i + 1}\t{value!r}\n" for run in series for i, value in enumerate(series[run]))
    for passes in 0, 1, 2, 3, 4, 25:
        for width in 1, 2, 3, 4, 6, 14, 15:
            first_bin = 1 + passes * (width - 1) % 2 / 2
            expected = [(run, first_bin + i, value) for run in series
                        for i, value in enumerate(naive.smooth(series[run], passes, width))]
            actual = table_of("ts-smooth", f"-n{passes}", f"-w{width}", given=table.encode())
            agree(f"ts-smooth -n{passes} -w{width}", expected, actual, 1e-12)


if __name__ == "__main__":
    {check.__name__: check for check in (counts, long_runs, spectra, smoothing)}[sys.argv[1]]()
