"""What the benchmarks share.

A module bench_NAME.py defines functions bench_WORK(), each of which yields rows:

    def bench_recording():
        taken = measure(f"ts-solve --idastar {korf_problem(1)} -o run.tsb", cores=2)
        yield ratio("IDA*, recording to a file", yardstick(1) / taken.wall, 2, "the yardstick")

Each runs in an empty folder, with the tools and the programs of tests/{bench,helpers} on PATH.
Commands are shell text. A function that raises Skip is shown as skipped, and so is one that
asks for a peer, a corpus or a yardstick that is missing.
"""

import contextlib
import functools
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BUILD") or ROOT / "build").resolve()
START = Path.cwd()
REPEAT = int(os.environ.get("BENCH_REPEAT") or 3)

# Korf (1985): the board, and the nodes that IDA* with the Manhattan distance generates.
KORF = {1: ("14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3", 276361932),
        2: ("13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6", 15300441)}


class Skip(Exception):
    """Something that the benchmark needs is missing."""


# ---- Rows ----

class Row(NamedTuple):
    work: str
    measured: str
    target: str
    verdict: str


def figure(work, value, unit, at_least=None, at_most=None):
    """A measured figure, with a bound if it has a target."""
    def show(number):
        digits = f"{number:.0f}" if number >= 100 else f"{number:.3g}"
        return digits + ("" if unit.startswith("x") else " ") + unit

    if at_least is None and at_most is None:
        return Row(work, show(value), "", "")
    met = value >= at_least if at_most is None else value <= at_most
    target = f">= {at_least:g}" if at_most is None else f"<= {at_most:g}"
    return Row(work, show(value), target, "met" if met else "MISSED")


def ratio(work, value, at_least=None, of=""):
    """How many times faster than `of` the work is."""
    return figure(work, value, f"x {of}".strip(), at_least)


def skipped(work, reason):
    return Row(work, reason, "", "skipped")


# ---- Running and measuring ----

class Taken(NamedTuple):
    wall: float
    cpu: float  # user and system seconds of every process


def _start(command, cores, stdout):
    chosen = sorted(os.sched_getaffinity(0))[-cores:] if cores else None
    pin = ["taskset", "-c", ",".join(map(str, chosen))] if chosen else []
    return subprocess.Popen([*pin, "bash", "-o", "pipefail", "-ec", command],
                            stdin=subprocess.DEVNULL, stdout=stdout, text=True)


def shell(command):
    """Runs a command that must succeed, untimed, and returns its output."""
    with _start(command, None, subprocess.PIPE) as process:
        output = process.stdout.read()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return output


def _time_once(command, cores):
    began = time.perf_counter()
    process = _start(command, cores, subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - began
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Taken(wall, usage.ru_utime + usage.ru_stime)


def measure(command, repeat=REPEAT, cores=None):
    """The least wall and CPU seconds over some runs, on so many cores, with output discarded."""
    runs = [_time_once(command, cores) for _ in range(repeat)]
    return Taken(min(run.wall for run in runs), min(run.cpu for run in runs))


def peak_memory(*stages):
    """The peak resident MiB of each stage of a pipeline."""
    # A child of Python would start out with Python's own peak.
    if not shutil.which("time"):
        raise Skip("install GNU time")
    with tempfile.TemporaryDirectory() as folder:
        reports = [Path(folder, str(i)) for i in range(len(stages))]
        _time_once(" | ".join(f"env time -f %M -o {report} {stage}"
                              for report, stage in zip(reports, stages)), None)
        return [int(report.read_text()) / 1024 for report in reports]


# ---- Files ----

@contextlib.contextmanager
def scratch():
    """Works in an empty folder, and removes it afterwards."""
    before = Path.cwd()
    with tempfile.TemporaryDirectory(prefix="tsb-bench-") as folder:
        os.chdir(folder)
        try:
            yield Path(folder)
        finally:
            os.chdir(before)


@functools.cache
def _shared_folder():
    return tempfile.TemporaryDirectory(prefix="tsb-bench-inputs-")


def cached(name, command):
    """A file of the command's output, made once for all the benchmarks in this run."""
    path = Path(_shared_folder().name, name)
    if not path.exists():
        shell(f"({command}) > {path}.part && mv {path}.part {path}")
    return path


def korf_problem(instance=1):
    return cached(f"korf{instance}-problem.tsb", f"ts-gen tiles '{KORF[instance][0]}'")


def korf_trace(instance=1):
    return cached(f"korf{instance}.tsb", f"ts-solve --idastar {korf_problem(instance)}")


@functools.cache
def _total(trace, column, _modified):
    header, *rows = (line.split("\t") for line in shell(f"ts-stat {trace}").splitlines())
    return sum(int(row[header.index(column)]) for row in rows)


def total(trace, column="visits"):
    """A column of ts-stat, added over the runs of a trace."""
    path = Path(trace).resolve()
    return _total(path, column, path.stat().st_mtime_ns)


# ---- What lies outside the repository ----

def _outside(variable, default=""):
    given = os.environ.get(variable) or default
    if not given or not (START / given).exists():
        raise Skip(f"{given} is missing; set {variable}" if given else f"set {variable}")
    return Path(os.path.abspath(START / given))


def peer(variable):
    """The path of another program, given as in `make bench DUCKDB=/opt/duckdb`."""
    given = os.environ.get(variable, "")
    return ("/" not in given and shutil.which(given)) or _outside(variable)


def times_the_release(command):
    """How many times less CPU a tool's command takes than with the tools in the folder RELEASE.
    The two take turns, so that a busy moment slows both."""
    commands = [f"PATH='{peer('RELEASE')}':$PATH; {command}", command]
    turns = [[measure(each, repeat=1).cpu for each in commands] for _ in range(REPEAT)]
    theirs, ours = map(min, zip(*turns))
    return theirs / ours


def corpus():
    return _outside("CORPUS", ROOT / "../shared/data")


@functools.cache
def yardstick(instance=1):
    """The wall seconds that a plain IDA*, recording nothing, takes for one of Korf's instances."""
    source = _outside("BASELINE", ROOT / "../shared/baseline/plain_idastar.c")
    program = BUILD / "plain_idastar"
    board, generated = KORF[instance]
    shell(f"{os.environ.get('CC') or 'cc'} -O3 -o '{program}' '{source}'")
    with scratch():
        taken = measure(f"'{program}' {board} > answer", cores=1)
        assert int(Path("answer").read_text().split()[1]) == generated
    return taken.wall


def numpy_yardstick(parquet):
    """The CPU seconds that NumPy takes for the spectrum of a Parquet file's depths."""
    script = _outside("NUMPY_BASELINE", ROOT / "../shared/baseline/numpy_spectrum.py")
    return float(shell(f"'{peer('PEER_PYTHON')}' '{script}' '{parquet}'"))
