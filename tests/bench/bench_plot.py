"""ts-plot on a long trace, a long spectrum and many runs, gnuplot's time included."""

from harness import BUILD, ROOT, figure, korf_trace, measure, peak_memory, shell, total


def bench_time():
    trace = korf_trace(1)
    taken = measure(f"ts-plot {trace} -o time.png")
    yield figure("ts-plot, depth against time, by CPU time", total(trace) / taken.cpu / 1e6,
                 "M visits/s", at_least=200)
    short, long = (peak_memory(f"ts-plot --script {korf_trace(n)}")[0] for n in (2, 1))
    yield figure("ts-plot, memory for 18 times the visits", long / short, "x", at_most=1.5)


def bench_spectrum():
    shell(f"ts-fft --segment all {korf_trace(2)} -o spectrum.tsb")
    taken = measure("ts-plot spectrum.tsb -o spectrum.png")
    yield figure("ts-plot, a spectrum of 7.6 million rows", taken.wall, "s")


def bench_many_runs():
    shell("ts-gen tiles --size 3x3 --count 500 | ts-solve --idastar | ts-fft -o spectra.tsb")
    taken = measure("ts-plot spectra.tsb -o spectra.png")
    yield figure("ts-plot, the spectra of 500 runs", taken.wall, "s")


def bench_gallery():
    taken = measure(f"MAKEFLAGS= make -s -j -f '{ROOT}/examples/figures/Makefile' BUILD='{BUILD}'",
                    repeat=1)
    yield figure("Every figure of the gallery, from nothing", taken.wall, "s", at_most=60)
