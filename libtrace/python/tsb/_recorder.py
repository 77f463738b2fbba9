"""tsb.record, and the parts of a recorder that need not be fast."""

from __future__ import annotations

import atexit
import errno
import io
import operator
import os
import weakref
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal, Protocol, get_args

from . import _core

# In the order of tsb_ending.
Ending = Literal["unknown", "solved", "exhausted", "unsolvable", "stuck", "limit", "interrupted"]
CHOICES = {"search": ("tree", "graph", "local", "learning"), "objective": ("min", "max")}
MOST_TEXT_BYTES = 65535
NOT_CLOSED = "the program did not close its recorder"
FOR_TERMINAL = "a trace is binary, so send it to a file or a pipe"
OPENING_FAILURES = {errno.EBUSY: "another recorder is writing this file",
                    errno.EINVAL: FOR_TERMINAL}


class Writable(Protocol):
    def write(self, __data: bytes) -> object: ...


class Recorder(_core.Recorder):
    """Records runs of a search. It is made by tsb.record, and is true while it records."""

    __slots__ = ("__weakref__",)

    def describe(self, **facts: object) -> None:
        """Says something of the runs that have yet to begin. None takes a fact back.

        The names algorithm, heuristic, label, problem, domain, seed and search are the run's own.
        Any other is a setting.
        """
        for name, text in texts_of(facts).items():
            self._describe(name, text)

    def end(self, outcome: Ending | None = None, reason: str | None = None) -> None:
        """Ends the run; the next node begins another. By default it is solved if it has a goal."""
        endings = get_args(Ending)
        if outcome is not None and outcome not in endings:
            raise ValueError(f"outcome must be one of {', '.join(endings)}, not {outcome!r}")
        self._end(endings.index(outcome or "unknown"),
                  None if reason is None else text_of("reason", reason))

    def close(self) -> None:
        """Ends the run and the trace. It raises tsb.Error unless the trace is whole."""
        self._close(None)

    def __enter__(self) -> Recorder:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._close(None if kind is None else kind.__name__)

    def __del__(self, reason: str = NOT_CLOSED) -> None:  # Globals may be gone by now.
        self._close(reason)


def text_of(name: str, value: object) -> str:
    text = str(value)
    if "\0" in text or len(text.encode()) > MOST_TEXT_BYTES:
        raise ValueError(f"{name} holds a null character, or over {MOST_TEXT_BYTES} bytes")
    return text


def texts_of(facts: dict[str, Any]) -> dict[str, str]:
    if "" in facts:
        raise ValueError("a setting needs a name")
    for name, choices in CHOICES.items():
        if facts.get(name) not in (None, *choices):
            raise ValueError(f"{name} must be one of {', '.join(choices)}, not {facts[name]!r}")
    if facts.get("seed") is not None:
        facts["seed"] = int(operator.index(facts["seed"]))
        if not 0 <= facts["seed"] < 2**64:
            raise ValueError("seed must be from 0 to 2**64 - 1")
    return {text_of("a name", name): "" if value is None else text_of(name, value)
            for name, value in facts.items()}


class Output:
    """Writes all that it is given to a file object, for a reader to see at once."""

    def __init__(self, file: Any, owns_file: bool = False) -> None:
        self.file = file.buffer if isinstance(file, io.TextIOWrapper) else file
        if owns_file:
            weakref.finalize(self, file.close).atexit = False
        if isinstance(self.file, io.TextIOBase) or not hasattr(self.file, "write"):
            raise TypeError(f"expected a path, a binary file or None, not {type(file).__name__}")
        if isinstance(self.file, io.IOBase) and self.file.isatty():
            raise ValueError(FOR_TERMINAL)
        if isinstance(self.file, io.IOBase) and not self.file.writable():
            raise ValueError("the file is not open for writing")

    def __call__(self, data: bytes) -> None:
        written = self.file.write(data)
        while isinstance(self.file, io.RawIOBase) and written != len(data):
            if written is None:
                raise BlockingIOError(errno.EAGAIN, "the file must be in blocking mode")
            data = data[written:]
            written = self.file.write(data)
        if hasattr(self.file, "flush"):
            self.file.flush()


def open_path(path: str | os.PathLike[str]) -> Recorder:
    name = os.fsencode(path)
    if b"\0" in name:
        raise ValueError("the path holds a null character")
    # The pipe's reader may be another thread, and only Python's own files let that run.
    if name != b"-" and Path(os.fsdecode(name)).is_fifo():
        return Recorder(Output(open(name, "wb", buffering=0), owns_file=True))
    try:
        return Recorder(name)
    except OSError as error:
        cause = OPENING_FAILURES.get(error.errno or 0, error.strerror)
        raise OSError(error.errno, cause, os.fspath(path)) from None


recorders: weakref.WeakSet[Recorder] = weakref.WeakSet()


@atexit.register
def interrupt_all() -> None:
    with ExitStack() as stack:  # so that one failure does not stop the rest
        for recorder in list(recorders):
            stack.callback(recorder._close, NOT_CLOSED)


def record(file: str | os.PathLike[str] | Writable | None, algorithm: str | None = None,
           **facts: object) -> Recorder:
    """Starts a trace, for use in a with statement.

    file        a path, "-" for standard output, or a binary file, which is left open; with None
                or "", the recorder does nothing, so the calls can stay in a program
    algorithm   such as "astar"; ts-check chooses its rules by this and by `search`
    facts       label, problem, search and so on, as for Recorder.describe

    An exception that ends the with statement leaves a whole trace, whose run is `interrupted`.
    """
    texts = texts_of({"algorithm": algorithm, **facts})
    if file is None or file == "":
        return Recorder(None)
    recorder = open_path(file) if isinstance(file, (str, os.PathLike)) else Recorder(Output(file))
    recorders.add(recorder)
    for name, text in texts.items():
        if text:
            recorder._describe(name, text)
    return recorder
