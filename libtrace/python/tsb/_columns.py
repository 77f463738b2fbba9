"""Chooses the columns of a table from a survey of its inputs, with the names that ts-view gives."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

from . import _core
from ._inputs import Part

# Arrow's formats. The last three are in the order of tsb_type, in which each holds those before.
INT8, INT32, INT64, FLOAT64, UTF8 = "c", "i", "l", "g", "u"
OWN_FORMATS = [INT64, FLOAT64, UTF8]

# In the order of column_origin, in read_plan.h.
STANDARD = {"run": INT32, "iteration": INT64, "visit": INT64, "parent": INT64, "depth": INT32,
            "outcome": INT8, "g": FLOAT64, "h": FLOAT64, "f": FLOAT64, "action": INT32,
            "state": UTF8}
FROM_PART = len(STANDARD)
SOURCE_NONE, SOURCE_TIME = -1, -2

# The tools read a meaning into these names, in any letter case.
RESERVED = {*STANDARD, "", "time", "id", "pid", "parent_id", "parentid", "parent id"}


@dataclass
class Column:
    name: str
    origin: int
    format: str
    words: list[str] | None = None  # if the values are positions in a dictionary

    def for_plan(self) -> tuple[str, int, str, bytes, bytes]:
        words = [word.encode() for word in self.words or []]
        offsets = [] if self.words is None else accumulate(map(len, words), initial=0)
        return self.name, self.origin, self.format, int32s(offsets), b"".join(words)


def int32s(numbers: Iterable[int]) -> bytes:
    return array("i", numbers).tobytes()


def own_columns(part: Part) -> dict[str, tuple[int, str]]:
    """The source and format of each column that is not standard. A name that is taken gets a _."""
    found = {"time": (SOURCE_TIME, FLOAT64)} if part.has_time else {}
    for source, (name, type_number) in enumerate(part.columns):
        while name in found or (part.is_run and name.lower() in RESERVED):
            name += "_"
        found[name] = source, OWN_FORMATS[type_number]
    return found


def all_columns(parts: list[Part]) -> dict[str, Column]:
    """Those of any of the parts, in the widest type that any gives them."""
    columns = {}
    if not parts or parts[0].is_run:
        columns = {name: Column(name, origin, STANDARD[name])
                   for origin, name in enumerate(STANDARD)}
        columns["run"].words = [str(part.label) for part in parts]
        columns["outcome"].words = list(_core.OUTCOMES)
        columns["action"].words = []
    for part in {(part.columns, part.has_time): part for part in parts}.values():
        for name, (_, its_format) in own_columns(part).items():
            column = columns.setdefault(name, Column(name, FROM_PART, its_format))
            column.format = max(column.format, its_format, key=OWN_FORMATS.index)
    return columns


def plan_part(part: Part, columns: list[Column], words: dict[str, int]) -> tuple[bytes, bytes]:
    """Its source for each column, and where its actions are in `words`, which gains any new."""
    own = own_columns(part)
    return (int32s(own[each.name][0] if each.name in own else SOURCE_NONE for each in columns),
            int32s(words.setdefault(name, len(words)) if name else -1 for name in part.actions))
