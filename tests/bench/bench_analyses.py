"""The analyses and ts-filter, by CPU time."""

from harness import cached, corpus, figure, korf_problem, measure, peak_memory, shell, total

ANALYSES = ["ts-depthcount", "ts-branch", "ts-dhgrid", "ts-intervals", "ts-fft"]


def idastar(visits="100M"):
    return cached(f"korf1-{visits}.tsb",
                  f"ts-solve -q --idastar --max-nodes {visits} {korf_problem(1)}")


def rate(command, trace, what, at_least=None):
    seconds = measure(f"{command} -q {trace}").cpu
    return figure(f"{command}, {what}", total(trace) / seconds / 1e6, "M visits/s", at_least)


def bench_rates():
    for tool in ANALYSES:
        yield rate(tool, idastar(), "IDA*", 200 if tool == "ts-intervals" else None)


def bench_filter():
    for options in ["--depth :12", "--visits 95M:96M", "--subtree 1000", "--iteration 3",
                    "--outcome expanded", "--iteration last", "--solution-path"]:
        yield rate(f"ts-filter {options}", idastar(), "IDA*", 200)


def bench_random_access():
    trace = cached("six-billion.tsb", "ts-gen tiles '15 2 12 11 14 13 9 5 1 3 8 7 0 10 6 4' | "
                   "ts-solve -q --idastar")
    visits = [total(trace) * sevenths // 7 for sevenths in range(1, 7)]
    paths = [shell(f"ts-filter --ancestors {visit} {trace} | ts-view | cut -f 3").split()
             for visit in visits]
    works = {"one visit": [f"--visits {visit}" for visit in visits],
             "its ancestors": [f"--ancestors {visit}" for visit in visits],
             "a small subtree": [f"--subtree {path[-4]}" for path in paths],
             "the solution path": ["--solution-path"]}
    for work, choices in works.items():
        slowest = max(measure(f"ts-filter {options} {trace}").wall for options in choices)
        yield figure(f"ts-filter, {work}, among six billion", slowest, "s", at_most=0.1)


def bench_other_traces():
    traces = {
        "A*": cached("korf2-astar.tsb", f"ts-solve --astar {korf_problem(2)}"),
        "10,000 small runs": cached("small-runs.tsb", "ts-gen tiles --size 3x3 --count 10000 | "
                                    "ts-solve --idastar"),
    }
    for what, trace in traces.items():
        for tool in ANALYSES:
            yield rate(f"{tool} --pool", trace, what)
        yield rate("ts-filter --solution-path", trace, what)


def bench_real_costs():
    scenario = corpus() / "movingai/brc202d.map"
    trace = cached("brc202d-tenth.tsb", f"ts-gen grid --map '{scenario}' --scen '{scenario}.scen' "
                   "--shard 1/10 | ts-solve --astar")
    for tool in ANALYSES:
        yield rate(f"{tool} --pool", trace, "A* on a grid")


def bench_growth():
    for tool in ANALYSES + ["ts-filter --outcome expanded", "ts-check", "ts-view"]:
        commands = [f"{tool} -q {idastar(size)}" for size in ("10M", "100M")]
        small, large = (measure(command).cpu for command in commands)
        yield figure(f"{tool}, time for ten times the visits", large / small, "x", at_most=12)
        small, large = (peak_memory(command)[0] for command in commands)
        yield figure(f"{tool}, memory for ten times the visits", large / small, "x")
