"""Finds and verifies the inputs of tsb.read and tsb.runs, and names their runs as the tools do."""

from __future__ import annotations

import io
import os
import stat
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Union

from . import _core

GZIP_MAGIC = b"\x1f\x8b"


class Readable(Protocol):
    def read(self) -> bytes: ...


Source = Union[str, "os.PathLike[str]", Readable]
Sources = Union[Source, Iterable[Source]]
Input = tuple[str, bool, bytes]


@dataclass(eq=False)
class Part:
    """A run, or a table, as input_survey.c describes it."""

    input: str
    columns: tuple[tuple[str, int], ...]  # the name and tsb_type of each that is not standard
    label: str | None = None  # None for a table
    rows: int = 0
    actions: tuple[str, ...] = ()
    has_time: bool = False
    has_depths: bool = False  # False too for a log that named neither depths nor parents
    totals_only: bool = False
    details: Any = None

    @property
    def is_run(self) -> bool:
        return self.label is not None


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
    if isinstance(source, str) and source == "-":
        source = sys.stdin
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
        if part.is_run:
            wanted = label = part.label or "run"
            while label in taken:
                repeats[wanted] += 1
                label = f"{wanted}-{repeats[wanted] + 1}"
            taken.add(label)
            part.label = label


def survey(source: object, all_events: bool = False, details: bool = False) -> Survey:
    is_one = isinstance(source, (str, bytes, bytearray)) or hasattr(source, "read")
    inputs, parts, table_rows = [], [], 0
    for each in source if isinstance(source, Iterable) and not is_one else [source]:
        found = find_input(each)
        stamp, its_parts, its_rows = _core.survey(found, all_events, details)
        inputs.append((found, stamp))
        parts += [Part(found[0], *part) for part in its_parts]
        table_rows += its_rows
    if not inputs:
        raise ValueError("there are no files to read")
    label_runs(parts)
    return Survey(inputs, parts, table_rows)
