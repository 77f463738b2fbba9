"""Finds and verifies the inputs of tsb.read and tsb.runs, and names their runs as the tools do."""

from __future__ import annotations

import io
import os
import stat
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol, Union

from . import _core

GZIP_MAGIC = b"\x1f\x8b"


class Readable(Protocol):
    def read(self) -> bytes: ...


Source = Union[str, "os.PathLike[str]", Readable]
Sources = Union[Source, Iterable[Source]]
Input = tuple[str, bool, bytes]
Part = dict[str, Any]  # a run or a table, as input_survey.c describes it


class Survey(NamedTuple):
    inputs: list[tuple[Input, bytes]]
    parts: list[Part]
    table_rows: int


def printable(name: str) -> str:
    return name.encode(errors="backslashreplace").decode()


def in_memory(name: str, content: bytes) -> Input:
    if content.startswith(GZIP_MAGIC):
        import gzip
        import zlib
        try:
            content = gzip.decompress(content)
        except (EOFError, gzip.BadGzipFile, zlib.error) as cause:
            raise _core.Error(f"{name}: damaged gzip: {cause}") from None
    return name, False, content


def find_input(source: object) -> Input:
    """A plain file is left where it is. Anything else can be read only once, and so is kept."""
    if isinstance(source, (str, os.PathLike)):
        name = printable(os.fsdecode(source))
        with open(source, "rb") as file:
            start = file.read(len(GZIP_MAGIC))
            status = os.fstat(file.fileno())
            # /dev/stdin may lead to a file whose name is gone, or will mean another later.
            if stat.S_ISREG(status.st_mode) and status.st_nlink and start != GZIP_MAGIC:
                return name, True, os.fsencode(os.path.realpath(source))
            return in_memory(name, start + file.read())
    if isinstance(source, io.TextIOWrapper):  # such as sys.stdin
        source = source.buffer
    content = source.read() if hasattr(source, "read") else None
    if not isinstance(content, (bytes, bytearray)):
        hint = "; wrap it in io.BytesIO" if isinstance(source, (bytes, bytearray)) else ""
        raise TypeError(f"expected a path or a binary file, not {type(source).__name__}{hint}")
    given = getattr(source, "name", None)
    return in_memory(printable(given) if isinstance(given, str) else "<stream>", bytes(content))


def label_runs(parts: list[Part]) -> None:
    """Gives each run a label that no earlier one has."""
    taken: set[str] = set()
    repeats: Counter[str] = Counter()
    for part in parts:
        if "facts" in part:
            wanted = label = part["facts"]["label"] or "run"
            while label in taken:
                repeats[wanted] += 1
                label = f"{wanted}-{repeats[wanted] + 1}"
            taken.add(label)
            part["run"] = label


def survey(source: object, actions: bool = False, all_events: bool = False,
           paths: bool = False) -> Survey:
    is_one = isinstance(source, (str, bytes, bytearray)) or hasattr(source, "read")
    inputs, parts, table_rows = [], [], 0
    for each in source if isinstance(source, Iterable) and not is_one else [source]:
        found = find_input(each)
        stamp, its_parts, its_rows = _core.survey(found, actions, all_events, paths)
        inputs.append((found, stamp))
        parts += [{**part, "input": found[0]} for part in its_parts]
        table_rows += its_rows
    if not inputs:
        raise ValueError("there are no files to read")
    label_runs(parts)
    return Survey(inputs, parts, table_rows)


def has_depths(run: Part) -> bool:
    """False for a log that named neither depths nor parents."""
    return ("tree", "unknown") not in run["settings"]


def action_name(run: Part, action: int) -> str | None:
    return (run["actions"][action] or None) if action < len(run["actions"]) else str(action)
