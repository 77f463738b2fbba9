#!/usr/bin/env python3
"""Runs the benchmarks and prints a table: run.py [MODULE[.WORK]...], such as `search` or
`search.recording`. A missed target is a result; only a benchmark that breaks is an error."""

import importlib
import os
import sys
import traceback
from collections import Counter
from pathlib import Path

import harness


def benchmarks():
    for path in sorted(Path(__file__).resolve().parent.glob("bench_*.py")):
        module = importlib.import_module(path.stem)
        for name, function in vars(module).items():
            if name.startswith("bench_"):
                yield f"{path.stem}.{name}".replace("bench_", ""), function


def rows_of(name, function):
    try:
        with harness.scratch():
            yield from function()
    except harness.Skip as reason:
        yield harness.skipped(name, str(reason))
    except Exception:
        traceback.print_exc()
        yield harness.Row(name, "", "", "BROKEN")


def show(row):
    print(f"{row.work:<62} {row.measured:<30} {row.target:<9} {row.verdict}".rstrip(), flush=True)


def main(wanted):
    folders = [harness.BUILD / "bin", harness.BUILD / "tests/bench",
               harness.BUILD / "tests/helpers", os.environ["PATH"]]
    os.environ["PATH"] = os.pathsep.join(map(str, folders))
    os.environ["XDG_CACHE_HOME"] = str(harness.BUILD / "cache")
    known = dict(benchmarks())
    chosen = [name for name in known if not wanted or {name, name.split(".")[0]} & wanted]
    if wanted - {part for name in chosen for part in (name, name.split(".")[0])}:
        sys.exit("run.py: the benchmarks are " + " ".join(known))
    show(harness.Row("work", "measured", "target", ""))
    verdicts = Counter()
    for name in chosen:
        for row in rows_of(name, known[name]):
            show(row)
            verdicts[row.verdict] += 1
    print(f"\n{verdicts['met']} met, {verdicts['MISSED']} missed, {verdicts['skipped']} skipped")
    return 1 if verdicts["BROKEN"] else 0


if __name__ == "__main__":
    sys.exit(main(set(sys.argv[1:])))
