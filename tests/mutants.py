#!/usr/bin/env python3
"""Shows that the tests can fail: mutants.py FILE.bats...; run it by `make test-mutants`.

Each tool in turn is replaced by a mutant that exits 2, and by one that prints nothing and exits 0.
Every test that runs the tool must then fail, and those that pass are listed as survivors.
So is one that hangs for TEST_SECONDS.
MUTATE may name some of the tools. What has been shown for a file is kept in
$BUILD/mutants until that file changes, so a second run takes up where the first stopped.
"""
import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path(os.environ["BUILD"])
WORK = BUILD / "mutants"
MUTANTS = {"failing": "exit 2", "silent": "exit 0"}
ALL_TOOLS = sorted(os.listdir(BUILD / "bin"))
TOOLS = os.environ.get("MUTATE", "").split() or ALL_TOOLS
TIMEOUT = float(os.environ.get("TEST_SECONDS", 60))


def build_with(name, replacements):
    """A build folder of links to the real one, but for those tools."""
    folder = WORK / "builds" / name
    (folder / "bin").mkdir(parents=True)
    for entry in set(os.listdir(BUILD)) - {"bin", WORK.name}:
        (folder / entry).symlink_to(BUILD / entry)
    for tool in ALL_TOOLS:
        (folder / "bin" / tool).symlink_to(replacements.get(tool, BUILD / "bin" / tool))


def prepare_builds():
    shutil.rmtree(WORK / "builds", ignore_errors=True)
    (BUILD / "cache").mkdir(exist_ok=True)
    build_with("logging", dict.fromkeys(ALL_TOOLS, BUILD / "tests/log_call"))
    for mutant, command in MUTANTS.items():
        script = WORK / mutant
        script.write_text(f"#!/bin/sh\n{command}\n")
        script.chmod(0o755)
        for tool in TOOLS:
            build_with(f"{mutant}-{tool}", {tool: script})


def run_bats(file, build, tests, timeout, **environment):
    """Runs those tests, or all. Yields (number, name, verdict), with no name for the whole file."""
    pattern = "|".join(re.sub(r"[^A-Za-z0-9 ]+", ".+", test) for test in tests) or ".*"
    with tempfile.TemporaryDirectory() as scratch, subprocess.Popen(
            ["bats", "--tap", "--filter", f"^({pattern})$", file], stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE, text=True, errors="replace", start_new_session=True,
            env={**os.environ, **environment, "TMPDIR": scratch,
                 "BUILD": str(WORK / "builds" / build)}) as bats:
        while True:
            watchdog = threading.Timer(timeout, os.killpg, (bats.pid, signal.SIGKILL))
            watchdog.start()
            line = bats.stdout.readline()
            watchdog.cancel()
            if not line:
                break
            if found := re.fullmatch(r"(not )?ok (\d+) (.*?)( # skip.*)?\n", line):
                failed, number, name, skipped = found.groups()
                yield (number, None if name == "setup_file failed" else name,
                       "failed" if failed else "skipped" if skipped else "passed")
        if bats.wait() == -signal.SIGKILL:
            yield None, None, "hung"


def learn_calls(file, calls):
    """Fills in the tools that each test runs; None for a test that fails with the real tools."""
    unknown = [test for test, tools in calls.items() if tools is None]
    if calls and not unknown:
        return
    with tempfile.TemporaryDirectory() as log:
        results = list(run_bats(file, "logging", unknown, 10 * TIMEOUT,
                                CALLS=log, REAL_TOOLS=BUILD / "bin"))
        for number, test, verdict in results:
            if test is None:
                calls.clear()
                return
            tools = [path.suffix[1:] for path in Path(log).glob(f"{number}.*")]
            calls[test] = {"passed": tools, "skipped": [], "failed": None}[verdict]


def try_mutant(file, build, tests):
    """The verdict on each test. One that hangs is stopped, and the others run again."""
    verdicts = {}
    while left := [test for test in tests if test not in verdicts]:
        for _, test, verdict in run_bats(file, build, left, TIMEOUT):
            if verdict == "hung":
                verdicts[next((test for test in left if test not in verdicts), left[-1])] = verdict
            elif test is None:
                verdicts.update(dict.fromkeys(left, verdict))
            elif test in left:
                verdicts[test] = verdict
        if not any(test in verdicts for test in left):
            verdicts.update(dict.fromkeys(left, "did not run"))
    return verdicts


def examine(file):
    """Prints what is wrong with one file's tests. Returns the numbers of trials and of faults."""
    saved = WORK / (hashlib.sha256(Path(file).read_bytes()).hexdigest() + ".json")
    known = json.loads(saved.read_text()) if saved.exists() else {"calls": {}, "caught": {}}
    calls, trials = known["calls"], 0
    learn_calls(file, calls)
    faults = [f"fails with the real tools: {test}" for test in calls if calls[test] is None]
    if not calls:
        faults.append("does not run with the real tools")
    for tool in TOOLS:
        users = [test for test, tools in calls.items() if tool in (tools or [])]
        for build in (f"{mutant}-{tool}" for mutant in MUTANTS):
            trials += len(users)
            caught = known["caught"].setdefault(build, [])
            verdicts = try_mutant(file, build, [test for test in users if test not in caught])
            caught += [test for test in verdicts if verdicts[test] == "failed"]
            faults += [f"{verdict} with {build}: {test}" for test, verdict in verdicts.items()
                       if verdict != "failed"]
            saved.with_suffix(".new").write_text(json.dumps(known))
            saved.with_suffix(".new").replace(saved)
    print(f"{file}: {trials} trials", *faults, sep="\n    ", flush=True)
    return trials, len(faults)


def main(files):
    if not files or not set(TOOLS) <= set(ALL_TOOLS):
        sys.exit("mutants.py: no tests were chosen, or MUTATE names what is not a tool")
    # Tests run make themselves, and must not inherit the settings of the one that runs them.
    for name in "MAKEFLAGS", "MAKELEVEL", "MFLAGS", "ONLY":
        os.environ.pop(name, None)
    prepare_builds()
    with ThreadPoolExecutor(int(os.environ.get("JOBS", 1))) as pool:
        trials, faults = map(sum, zip(*pool.map(examine, files)))
    print(f"{trials} trials, {faults} survivors or other faults")
    return faults > 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
