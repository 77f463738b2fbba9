"""ts-explore, from the command to the picture in Chromium. It needs `make browser-tools`.
SPEEDSCOPE is the folder of that npm package."""

import json
import random
import shlex
from pathlib import Path

from harness import REPEAT, ROOT, Skip, cached, figure, peer, ratio, shell, total

BOARD = "ts-gen tiles '15 2 12 11 14 13 9 5 1 3 8 7 0 10 6 4'"


def search(algorithm, visits):
    return cached(f"explore-{algorithm}-{visits}.tsb",
                  f"{BOARD} | ts-solve -q --{algorithm} --max-nodes {visits}")


def in_browser(*operands):
    """The result of measure.js."""
    if not (ROOT / "tests/browser/node_modules").exists():
        raise Skip("run make browser-tools")
    command = shlex.join(map(str, ["node", ROOT / "tests/browser/measure.js", *operands]))
    return json.loads(shell(command))


def tour(visits):
    """Views at every scale, from half of the run down to a few nodes, in scattered places."""
    dice, width = random.Random(1), visits
    while (width := width // 3) > 3:
        first = dice.randrange(visits - width)
        stretch = f"{first}-{first + width}"
        yield from [f"#window={stretch}", f"#range={stretch}&span={stretch}",
                    f"#visit={dice.randrange(visits)}"]


def explore(what, trace, seconds=None, move=None, server=None, page=None):
    """The figures, with whichever targets are given."""
    views = list(tour(total(trace)))
    runs = [in_browser("explore", trace, *views) for _ in range(REPEAT)]
    yield figure(f"ts-explore, {what}: first picture", min(run["first"] for run in runs), "s",
                 at_most=seconds)
    slowest = max(map(min, zip(*(run["views"] for run in runs))))
    yield figure(f"ts-explore, {what}: slowest of {len(views)} moves", slowest * 1000, "ms",
                 at_most=move)
    yield figure(f"ts-explore, {what}: server", max(run["serverBytes"] for run in runs) / 2**20,
                 "MiB", at_most=server)
    yield figure(f"ts-explore, {what}: page", max(run["pageBytes"] for run in runs) / 1e6, "MB",
                 at_most=page)


def bench_idastar():
    yield from explore("a billion of IDA*", search("idastar", "1000M"), seconds=3, move=100,
                       server=256, page=200)


def bench_astar():
    yield from explore("ten million of A*", search("astar", "10M"), seconds=1, move=100)


def bench_other_shapes():
    for shape in ["bushy", "game", "deep", "wide", "restarts"]:
        shell(f"shaped_trace {shape} 100000000 > shaped.tsb")
        yield from explore(f"100 million, {shape}", "shaped.tsb")


def write_profile(trace, path):
    """The tree in speedscope's own format: a frame for each action, and a unit of time a visit."""
    header, *rows = (line.split("\t") for line in shell(f"ts-view -q {trace}").splitlines())
    depth, action = header.index("depth"), header.index("action")
    frames, events, stack = {}, [], []
    for time, row in enumerate([*rows, None]):
        while len(stack) > (int(row[depth]) if row else 0):
            events.append({"type": "C", "frame": stack.pop(), "at": time})
        if row:
            stack.append(frames.setdefault(row[action], len(frames)))
            events.append({"type": "O", "frame": stack[-1], "at": time})
    Path(path).write_text(json.dumps({
        "$schema": "https://www.speedscope.app/file-format-schema.json",
        "shared": {"frames": [{"name": name} for name in frames]},
        "profiles": [{"type": "evented", "name": "search", "unit": "none", "startValue": 0,
                      "endValue": len(rows), "events": events}]}, separators=(",", ":")))


def bench_speedscope():
    package, trace = peer("SPEEDSCOPE"), search("idastar", "1M")
    write_profile(trace, "tree.speedscope.json")
    theirs, ours = zip(*((in_browser("speedscope", package, "tree.speedscope.json"),
                          in_browser("explore", trace)) for _ in range(REPEAT)))
    their_seconds, our_seconds = (min(run["first"] for run in runs) for runs in (theirs, ours))
    yield figure("speedscope, a million nodes: first picture", their_seconds, "s")
    yield figure("speedscope, a million nodes: page", theirs[0]["pageBytes"] / 1e6, "MB")
    what = "ts-explore, a million nodes: first picture"
    yield figure(what, our_seconds, "s")
    yield ratio(what, their_seconds / our_seconds, 10, "speedscope")
