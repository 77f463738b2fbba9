"""tsb.read, and the table that it gives."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from . import _core
from ._columns import FLOAT64, INT8, INT32, INT64, UTF8, Column, all_columns, plan_part
from ._inputs import Part, Sources, survey

if TYPE_CHECKING:
    import pandas  # type: ignore
    from numpy.typing import NDArray

# The same letters serve NumPy and memoryview.
TYPE_CODES: dict[str, Any] = {INT8: "b", INT32: "i", INT64: "q", FLOAT64: "d", UTF8: "O"}
USUAL_THREADS, MOST_THREADS = 8, 256


class Table:
    """The rows of a trace, or of a tool's binary table. It is made by tsb.read.

    It holds no rows: each conversion decodes the input again. pyarrow, polars and DuckDB take it
    as it is, through the Arrow C stream interface.
    """

    def __init__(self, plan: _core.Plan, columns: list[Column], rows: int) -> None:
        self._plan = plan
        self._columns = columns
        self._rows = rows

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return [column.name for column in self._columns]

    def __len__(self) -> int:
        return self._rows

    def __repr__(self) -> str:
        return f"<tsb.Table of {self._rows:,} rows: {', '.join(self.columns)}>"

    def __arrow_c_schema__(self) -> object:
        return self._plan.schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        # The interface lets a producer ignore the request; the consumer then casts.
        return self._plan.stream()

    def rows(self) -> Iterator[dict[str, Any]]:
        """Each row as a dict, with None for what is missing. It needs no other package."""
        names, columns = self.columns, self._fresh_columns()
        for _, chunk in self._chunks(columns):
            lists = [as_list(column, *data) for column, data in zip(columns, chunk)]
            yield from (dict(zip(names, row)) for row in zip(*lists))

    def to_numpy(self) -> dict[str, NDArray[Any]]:
        """An array for each column.

        A missing real is NaN. Text is in arrays of objects, where missing is None. A column of
        integers with any missing, such as `parent`, is a masked array.
        """
        import numpy
        arrays = {}
        for column, values, missing in self._arrays():
            if column.words is not None:
                values = numpy.array([*column.words, None], object)[values]
            elif missing is not None:
                values = numpy.ma.MaskedArray(values, missing)  # type: ignore[no-untyped-call]
            arrays[column.name] = values
        return arrays

    def to_pandas(self) -> pandas.DataFrame:
        """A DataFrame, in which `run`, `outcome` and `action` are categorical.

        A column of integers with any missing, such as `parent`, has a nullable type.
        """
        import pandas
        series = {}
        for column, values, missing in self._arrays():
            if column.words is not None:
                values = pandas.Categorical.from_codes(values, column.words)
            elif missing is not None:
                values = pandas.arrays.IntegerArray(values, missing)
            series[column.name] = values
        return pandas.DataFrame(series, copy=False)

    def _fresh_columns(self) -> list[Column]:
        return [replace(column, words=None if column.words is None else [])
                for column in self._columns]

    def _chunks(self, columns: list[Column]) -> Iterator[tuple[int, list[tuple[Any, Any]]]]:
        """Each chunk's rows, values and validity. The columns gain their words as they come."""
        for rows, chunk in self._plan.chunks():
            for column, (_, _, words) in zip(columns, chunk):
                if column.words is not None:
                    column.words += words
            yield rows, [data[:2] for data in chunk]

    def _arrays(self) -> Iterator[tuple[Column, NDArray[Any], NDArray[Any] | None]]:
        """Each column, and which of its integers are missing. A missing word's position is -1."""
        import numpy
        columns = self._fresh_columns()
        arrays = [numpy.empty(self._rows, numpy.dtype(TYPE_CODES[column.format]).str)
                  for column in columns]
        masks: dict[int, NDArray[Any]] = {}
        end = 0
        for rows, chunk in self._chunks(columns):
            start, end = end, end + rows
            for i, (column, (values, validity)) in enumerate(zip(columns, chunk)):
                out = arrays[i][start:end]
                out[:] = values if column.format == UTF8 else numpy.frombuffer(values, out.dtype)
                if validity is None:
                    continue
                missing = numpy.unpackbits(numpy.frombuffer(validity, "B"), count=rows,
                                           bitorder="little") == 0
                out[missing] = numpy.nan if column.format == FLOAT64 else -1
                if column.format != FLOAT64 and column.words is None:
                    if i not in masks:
                        masks[i] = numpy.zeros(self._rows, bool)
                    masks[i][start:end] = missing
        return ((column, arrays[i], masks.get(i)) for i, column in enumerate(columns))


def as_list(column: Column, data: Any, validity: bytes | None) -> list[Any]:
    values = data if column.format == UTF8 else memoryview(data).cast(TYPE_CODES[column.format])
    if validity is not None:
        values = [value if validity[i >> 3] >> (i & 7) & 1 else None
                  for i, value in enumerate(values)]
    if column.words is not None:
        return [None if value is None else column.words[value] for value in values]
    return list(values)


def names_in(names: str | Iterable[str], what: str) -> list[str]:
    listed = [names] if isinstance(names, str) else list(names)
    if not all(isinstance(name, str) for name in listed):
        raise TypeError(f"{what}s must be given by name")
    if not listed or len(set(listed)) < len(listed):
        raise ValueError(f"name at least one {what}, and none twice")
    return listed


def require_known(names: list[str], known: list[str], what: str) -> None:
    for name in sorted(set(names).difference(known)):
        shown = ", ".join(known[:80]) + (", ..." if len(known) > 80 else "")
        raise ValueError(f"there is no {what} {name!r}; the {what}s are {shown or 'none'}")


def choose_parts(parts: list[Part], labels: list[str] | None) -> list[Part]:
    for part in parts:
        if part.is_run != parts[0].is_run:
            raise _core.Error(f"{part.input}: traces and tables cannot be read together")
    if labels is not None:
        require_known(labels, [part.label for part in parts if part.label], "run")
        wanted = set(labels)
        parts = [part for part in parts if part.label in wanted]
    for part in parts:
        if part.totals_only:
            raise _core.Error(f"{part.input}: run {part.label} holds only totals, and no visits; "
                              "tsb.runs gives those")
    return parts


def read(source: Sources, columns: str | Iterable[str] | None = None, *,
         runs: str | Iterable[str] | None = None, all_events: bool = False,
         threads: int | None = None) -> Table:
    """Opens a trace as a table with a row for each visit, or a tool's binary table as it is.

    source      a path, "-" for standard input, a binary file, or a list of those
    columns     the names of those to load, in order; by default, all that ts-view prints
    runs        the labels of those to load; by default, all
    all_events  whether to add the events that are not visits, such as nodes being queued
    threads     how many decode at once; by default, one for each processor, up to 8

    The input is verified first, and a damaged one raises tsb.Error.
    """
    names = None if columns is None else names_in(columns, "column")
    labels = None if runs is None else names_in(runs, "run")
    if threads is None:
        threads = min(len(os.sched_getaffinity(0)), USUAL_THREADS)
    if not 1 <= operator.index(threads) <= MOST_THREADS:
        raise ValueError(f"threads must be from 1 to {MOST_THREADS}")

    found = survey(source, all_events)
    parts = choose_parts(found.parts, labels)
    known = all_columns(parts)
    require_known(names or [], list(known), "column")
    chosen = [known[name] for name in names or known]

    words: dict[str, int] = {}
    planned = dict.fromkeys(found.parts, (False, False, 0, *plan_part(Part("", ()), chosen, words)))
    alike: dict[object, tuple[bytes, bytes]] = {}  # The runs of an experiment mostly are.
    for position, part in enumerate(parts):
        kind = part.columns, part.has_time, part.actions
        if kind not in alike:
            alike[kind] = plan_part(part, chosen, words)
        planned[part] = True, part.has_depths, position, *alike[kind]
    if "action" in known and known["action"].words is not None:
        known["action"].words = list(words)
    rows = found.table_rows + sum(part.rows for part in parts)
    plan = _core.Plan(found.inputs, [column.for_plan() for column in chosen],
                      list(planned.values()), rows, all_events, threads)
    return Table(plan, chosen, rows)
