"""Builds a file and its listing side by side from the same values, and never by decoding."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan
from typing import Any

import encode as e
from decode import Item
from encode import Cell
from encode import ACTION, EXTRAS, G, H, PARENT, STATE, TIME, VISIT

LEVELS_COLUMNS = e.DEPTH | e.OUTCOME | G | H | ACTION

Waypoint = tuple[float, float, int | None, bytes]


@dataclass
class Event:
    depth: int
    outcome: int
    visit: int
    parent: int | None
    g: float = 0
    h: float = 0
    action: int | None = None
    state: bytes = b""
    time: float = 0
    extras: Sequence[Any] = ()


def count_visits(events: Sequence[Event]) -> int:
    return sum(event.outcome < 5 for event in events)


def plain_body(events: Sequence[Event], stored: int, first_visit: int, form: int,
               start: int | None) -> bytes:
    nexts = [first_visit] + [it.visit + (it.outcome < 5) for it in events]
    integers = {
        e.DEPTH: [it.depth for it in events],
        e.OUTCOME: [it.outcome for it in events],
        VISIT: [it.visit - expected for it, expected in zip(events, nexts)],
        PARENT: [0 if it.parent is None else it.visit - it.parent for it in events],
        ACTION: [e.plus_one(it.action) for it in events],
    }
    reals = {G: [[it.g for it in events]], H: [[it.h for it in events]],
             TIME: [[it.time for it in events]],
             EXTRAS: [list(column) for column in zip(*(it.extras for it in events))]}
    body = b""
    for bit in (1 << n for n in range(10) if stored >> n & 1):
        if bit == STATE:
            body += e.packed(e.text(*(it.state for it in events)))
        elif bit in reals:
            body += b"".join(e.real_series(column, form, start) for column in reals[bit])
        else:
            body += e.series(integers[bit], start)
    return body


def steps_body(events: Sequence[Event], stored: int, length: int) -> bytes:
    """Cuts the steps into phrases of `length`. The origin lies a little off the first visit."""
    before = Event(events[0].depth - 1, 0, 0, None, events[0].g - 3, events[0].h + 2)
    origin, steps = [before.depth, int(before.g), int(before.h)], []
    for event in events:
        down, dearer = event.depth - before.depth, int(event.g - before.g) if stored & G else 0
        optional = ((G, dearer - down), (H, int(event.h - before.h) + dearer),
                    (ACTION, e.plus_one(event.action)))
        steps.append((down, event.outcome, *(value for bit, value in optional if stored & bit)))
        before = event
    phrases: dict[tuple[tuple[int, ...], ...], int] = {}
    spelling = [phrases.setdefault(tuple(steps[at:at + length]), len(phrases))
                for at in range(0, len(steps), length)]
    return e.Steps(origin, [len(phrase) for phrase in phrases],
                   list(zip(*(step for phrase in phrases for step in phrase))),
                   bytes(min(number, 255) for number in spelling),
                   [number for number in spelling if number >= 255]).encode()


class Sample:
    """One stream. `tail` goes after the last field of every record that may be extended."""

    def __init__(self, kind: int, tail: bytes = b"") -> None:
        self.tail = tail
        self.records: list[e.Record] = []
        self.listing: list[Item] = [("stream", kind)]
        self.commands = b""
        self.run = e.Run()
        self.final_columns = self.run.columns
        self.actions: list[bytes] = []
        self.current_iteration: int | None = None
        self.run_visits: list[int] = []
        self.index_entries: list[bytes] = []  # one for each block
        self.index_pages: list[bytes] = []  # to be written, if any
        self.add(e.header(kind))

    def add(self, record: e.Record) -> None:
        self.records.append((record[0], record[1] + self.tail))

    def add_packed(self, letter: str, contents: bytes) -> None:
        self.add((letter, e.packed(contents + (b"" if letter in "NW" else self.tail))))

    def whole_records(self) -> list[e.Record]:
        if self.index_pages:
            return e.with_index(self.records, self.index_pages, sum(self.run_visits))
        return e.with_end(self.records, sum(self.run_visits), self.tail)

    def encode(self) -> bytes:
        return e.stream(self.whole_records())

    def set_commands(self, commands: bytes) -> None:
        self.commands = commands
        self.add_packed("C", e.text(commands))

    @staticmethod
    def describe(problem: e.Problem) -> Item:
        asset = (e.digest_of(problem.data), problem.data) if problem.data else (None, None)
        return problem.domain, problem.name, problem.pairs, *asset

    def problem(self, problem: e.Problem) -> None:
        self.add_packed("P", problem.encode())
        self.listing.append(("problem", self.commands, *self.describe(problem)))

    def begin(self, run: e.Run, final: e.Run | None = None) -> None:
        """`final` is the run once its columns have changed."""
        self.run, self.actions, self.current_iteration = run, list(run.actions), None
        self.run_visits.append(0)
        self.add_packed("R", run.encode())
        run = final or run
        self.final_columns = run.columns
        self.listing.append(("run", self.commands, *run.titles, *self.describe(run.problem),
                             run.settings, run.seed, run.search, run.columns, run.flags % 4,
                             run.extras, *run.types))

    def name_actions(self, *names: bytes) -> None:
        self.add_packed("N", e.uint(len(self.actions)) + e.text(*names))
        self.actions += names

    def iteration(self, index: int, first_visit: int, threshold: float) -> None:
        self.current_iteration = index
        self.add(e.iteration(index, first_visit, threshold))
        self.listing.append(("iteration", index, first_visit, threshold))

    def block(self, block: e.Block, events: Sequence[Event]) -> None:
        if block.iteration != self.current_iteration:
            self.current_iteration = block.iteration
            self.listing.append(("iteration", block.iteration, block.first_visit, nan))
        offset = e.offsets_of(self.records)[-1]
        self.add(block.record())
        parents = [it.parent for it in events if it.parent is not None and block.columns & PARENT]
        bounds = (min(it.depth for it in events), max(it.depth for it in events),
                  e.plus_one(min(parents, default=None)))
        self.index_entries.append(
            e.index_entry(offset, self.records[-1][1], block.header(), bounds))
        self.run_visits[-1] += count_visits(events)
        shown = [name for bit, name in ((G, "g"), (H, "h"), (ACTION, "action"), (STATE, "state"),
                                        (TIME, "time")) if self.final_columns & bit]
        self.listing += [("event", it.depth, it.outcome, it.visit, it.parent,
                          *[getattr(it, name) for name in shown], *it.extras) for it in events]

    def plain(self, events: Sequence[Event], iteration: int = 0, without: int = 0,
              first_visit: int | None = None, form: int = 2, start: int | None = None) -> None:
        stored = self.run.columns & ~without
        first = events[0].visit if first_visit is None else first_visit
        self.block(e.Block(plain_body(events, stored, first, form, start), len(events),
                           count_visits(events), stored, 0, iteration, first,
                           len(self.run.extras)), events)

    def steps(self, events: Sequence[Event], iteration: int = 0, length: int = 3) -> None:
        stored = self.run.columns & ~(VISIT | PARENT)
        self.block(e.Block(steps_body(events, stored, length), len(events), None, stored, 1,
                           iteration, events[0].visit), events)

    def levels(self, events: Sequence[Event], modes: Sequence[e.Mode],
               sections: Sequence[e.Section]) -> None:
        self.block(e.Block(e.levels(modes, sections), len(events), None, LEVELS_COLUMNS, 2,
                           first_visit=events[0].visit), events)

    def solution(self, cost: float, visit: int | None, path: Sequence[Waypoint]) -> None:
        waypoints = b"".join(e.real(g, h) + e.uint(e.plus_one(action)) + e.text(state)
                             for g, h, action, state in path)
        self.add(("S", e.real(cost) + e.uint(e.plus_one(visit), len(path)) + e.packed(waypoints)))
        self.listing += [("solution", cost, visit), *(("waypoint", *point) for point in path)]

    def end(self, result: e.Result | None = None) -> "Sample":
        it = result or e.Result()
        it.visits = it.visits or self.run_visits[-1]
        self.add(("F", it.encode()))
        self.listing.append(("result", it.ending, it.reason, it.iterations, it.visits, it.expanded,
                             it.max_depth, it.generated if it.known & 1 else None,
                             it.reexpanded if it.known & 2 else None,
                             it.seconds if it.known & 4 else None,
                             it.length if it.known & 8 else None, it.cost, self.actions))
        return self

    def table(self, columns: Sequence[tuple[bytes, int]], pairs: e.Fields = ()) -> None:
        self.add_packed("T", e.table(columns, pairs))
        self.listing.append(("table", self.commands, b"counts", columns, pairs))

    def rows(self, *rows: Sequence[Cell]) -> None:
        self.add_packed("W", b"".join(e.cell(cell) for row in rows for cell in row))
        self.listing += [("row", *row) for row in rows]
