#!/usr/bin/env python3
"""List what .tsb files hold, an item a line. It follows README.md, section by section."""

import argparse
import struct
import sys
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from math import isnan, nan
from typing import Any, BinaryIO

Item = tuple[object, ...]
Columns = dict[int, list[Any]]

MAGIC = b"\x89TSB\r\n\x1a\n"
MARKER = b"\xb5TS"
MIB = 1 << 20
MAX_RECORD, MAX_BULK, MAX_COUNT = 16 * MIB, 2**31 - 1, 2**62
DEPTH, OUTCOME, VISIT, PARENT, G, H, ACTION, STATE, TIME, EXTRAS = (1 << n for n in range(10))
LAST_VISIT_OUTCOME = 4
INTEGER, REAL, TEXT = range(3)
PLAIN, STEPS, LEVELS, TYPED, PREDICTED, CODED_STEPS = range(6)


class Failure(Exception):
    """Its argument is the name of one of the failures in section 5."""


def require(condition: object, failure: str = "corrupt") -> None:
    if not condition:
        raise Failure(failure)


def within(values: list[int], least: int, most: int) -> list[int]:
    require(not values or least <= min(values) and max(values) <= most)
    return values


def signed(value: int) -> int:
    return (value + 2**63) % 2**64 - 2**63


def bits_in(data: bytes) -> list[int]:
    return [byte >> bit & 1 for byte in data for bit in range(8)]


def or_none(value: int) -> int | None:
    return value - 1 if value else None


# ---- 1. Values ----

class Cursor:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def more(self) -> bool:
        return self.at < len(self.data)

    def take(self, size: int) -> bytes:
        self.at += size
        require(self.at <= len(self.data))
        return self.data[self.at - size:self.at]

    def uint(self, most: int = 2**64 - 1, beyond: str = "corrupt") -> int:
        value = 0
        for shift in range(0, 70, 7):
            byte = self.take(1)[0]
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                require(value < 2**64)
                require(value <= most, beyond)
                return value
        raise Failure("corrupt")

    def integer(self) -> int:
        value = self.uint()
        return -(value + 1) // 2 if value % 2 else value // 2

    def real(self) -> float:
        return float(struct.unpack("<d", self.take(8))[0])

    def text(self) -> bytes:
        end = self.data.find(0, self.at)
        require(end >= 0)
        return self.take(end + 1 - self.at)[:-1]

    def names(self, most: int = 65536) -> list[bytes]:
        return [self.text() for _ in range(self.uint(most, "limit"))]

    def fields(self) -> list[tuple[bytes, bytes]]:
        return [(self.text(), self.text()) for _ in range(self.uint(65536, "limit"))]

    def packed(self, limit: int) -> bytes:
        size, deflated = self.uint(limit, "limit"), self.uint()
        if not deflated:
            return self.take(size)
        require(size <= 64 * MIB or size // 32 <= deflated, "limit")
        if deflated == 1:
            trees = Cursor(self.take(self.uint()))
            data = b"".join(trees.segment(min(65536, size - at)) for at in range(0, size, 65536))
            require(not trees.more())
            return data
        inflater = zlib.decompressobj(-15)
        try:
            data = inflater.decompress(self.take(deflated), size + 1)
        except zlib.error:
            raise Failure("corrupt") from None
        require(len(data) == size and inflater.eof and not inflater.unused_data)
        return data

    def segment(self, size: int) -> bytes:
        count = self.uint(256)
        if not count:
            return self.take(size)
        symbols, leaves = iter(self.take(count)), [int(count == 1)]
        while sum(leaves) < count:
            require(len(leaves) <= 24)
            leaves.append(self.uint(count - sum(leaves)))
        require(sum(n << 24 - depth for depth, n in enumerate(leaves)) == 1 << 24)

        def node(depth: int, reaching: int) -> bytes:
            if leaves[depth]:
                leaves[depth] -= 1
                return bytes([next(symbols)]) * reaching
            length = (reaching + 7) // 8
            bits = bits_in(self.take(length) if length < 16 else self.segment(length))[:reaching]
            sides = [iter(node(depth + 1, bits.count(bit))) for bit in (0, 1)]
            return bytes([next(sides[bit]) for bit in bits])

        return node(0, size)

    def exactly(self, size: int) -> bytes:
        data = self.packed(size)
        require(len(data) == size)
        return data

    def integers(self, count: int) -> list[int]:
        form = self.uint(2, "too new")
        if form < 2:
            return self.flat(count, form)
        runs = self.uint(count)
        values, lengths = (self.flat(runs, self.form(1, 2)) for _ in range(2))
        require(sum(within(lengths, 1, count)) == count)
        return [value for value, length in zip(values, lengths) for _ in range(length)]

    def form(self, allowed: int, known: int) -> int:
        form = self.uint(known, "too new")
        require(form <= allowed)
        return form

    def flat(self, count: int, differences: int) -> list[int]:
        start = self.integer() if differences else 0
        numbers = [self.integer()] * count
        for shift in range(0, 8 * self.uint(8), 8):
            plane = self.exactly(count)
            numbers = [number + (byte << shift) for number, byte in zip(numbers, plane)]
        return [signed(start + n) for n in (accumulate(numbers) if differences else numbers)]

    def doubles(self, count: int) -> list[float]:
        return list(struct.unpack(f"<{count}d", struct.pack(f"<{count}q", *self.integers(count))))

    def reals(self, count: int, g: list[float] | None = None, last_form: int = 3) -> list[float]:
        form = self.form(last_form if g is None else 4, 4)
        if g is not None and form == 4:
            return [total - cost for total, cost in zip(self.reals(count), g)]
        if form == 3:
            return list(accumulate(self.reals(count, last_form=2)))
        if form == 0:
            return [float(n) for n in within(self.integers(count), -2**31, 2**31 - 1)]
        if form == 1:
            listed = self.doubles(self.uint(count))
            return [listed[n] for n in within(self.integers(count), 0, len(listed) - 1)]
        return self.doubles(count)

    def texts(self, count: int) -> list[bytes]:
        *texts, rest = self.packed(8 * MIB).split(b"\0")
        require(len(texts) == count and not rest)
        require(all(len(text) < MIB for text in texts), "limit")
        return texts

    def values(self, count: int, kind: int) -> list[Any]:
        if kind == REAL:
            return self.reals(count)
        if kind == TEXT:
            self.form(0, 0)
            listed = [None, *self.texts(self.uint(count))]
            return [listed[n] for n in within(self.integers(count), 0, len(listed) - 1)]
        missing = within(self.integers(count), 0, 1)
        present = iter(self.integers(count - sum(missing)))
        return [None if absent else next(present) for absent in missing]

    def words(self, count: int) -> list[int]:
        differences, form = divmod(self.uint(5, "too new"), 3)
        start = self.integer() if differences else 0
        if form < 2:
            base = self.integer()
            numbers = [base + byte for byte in (self.exactly(count) if form else bytes(count))]
        else:
            listed, codes = self.integers(self.uint(255)), self.exactly(count)
            require(all(code < len(listed) or code == 255 for code in codes))
            others = iter(self.integers(codes.count(255)))
            numbers = [next(others) if code == 255 else listed[code] for code in codes]
        return [start + n for n in accumulate(numbers)] if differences else numbers

    def value(self, kind: int) -> Any:
        return (self.integer, self.real, self.text)[kind]() if self.uint(1) else None


# ---- 2. Streams and frames ----

@dataclass
class Block:
    """What an index may say of a block. The last three are known once it is decoded."""
    size: int
    checksum: int
    header: bytes = b""
    depths: tuple[int, int] = (0, 0)
    least_parent: int | None = None


class Frames:
    """The records of one stream, less the optional ones, with their frames checked."""

    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self.count = self.owner = self.chain = self.earlier_chain = 0
        self.offset, self.next_offset = 0, len(MAGIC)  # of the latest record, and the next
        self.pages: dict[tuple[int, int], bytes] = {}  # of the index, by offset and sequence
        self.blocks: dict[int, Block] = {}  # by offset

    def read_any(self) -> tuple[str, bytes]:
        frame = self.file.read(24)
        require(len(frame) == 24 and not frame.startswith(MAGIC), "truncated")
        marker, code, sequence, owner, size, checksum, own_checksum = struct.unpack("<3sB5I", frame)
        letter = chr(code)
        require(marker == MARKER and own_checksum == zlib.crc32(frame[:20]))
        require(size <= (MAX_BULK if letter in "DS" else MAX_RECORD), "limit")
        payload = self.file.read(size)
        require(len(payload) == size, "truncated")
        require(checksum == zlib.crc32(payload) and sequence == self.count % 2**32)
        require(owner == self.owner or letter not in "NXIVLSFW")
        if letter in "RT":
            self.owner = sequence
        self.offset, self.next_offset = self.next_offset, self.next_offset + 24 + size
        if letter == "x":
            self.pages[self.offset, sequence] = payload
        if letter == "V":
            self.blocks[self.offset] = Block(size, checksum)
        self.count += 1
        self.earlier_chain, self.chain = self.chain, zlib.crc32(frame[:20], self.chain)
        return letter, payload

    def read(self) -> tuple[str, Cursor]:
        letter, payload = self.read_any()
        while "a" <= letter <= "z":
            require(self.count > 1)
            letter, payload = self.read_any()
        require(letter != "A", "aborted")
        require(letter in "HCDPRNXIVLSFTWE", "too new")
        if letter in "CPRNTW":
            payload = Cursor(payload).packed(MAX_RECORD)
        return letter, Cursor(payload)


def read_file(file: BinaryIO) -> Iterator[Item]:
    magic, otherwise = file.read(8), "not .tsb"
    require(magic, "empty")
    while magic:
        require(MAGIC.startswith(magic), otherwise)
        yield from read_stream(Frames(file))
        magic, otherwise = file.read(8), "corrupt"


# ---- 3. Records ----

@dataclass
class Run:
    columns: int
    totals_only: bool
    actions: list[bytes]
    flags: int
    extras: list[bytes]
    types: list[int]  # of the extras, as they are at the record being read
    final_types: list[int] = field(default_factory=list)
    gained: int = 0  # the standard columns that records add
    late: dict[int, bytes] = field(default_factory=dict)  # values, by their block's first visit
    added_names: int = 0
    iteration: int = -1
    next_visit: int = 0
    visits: int = 0
    latest: dict[int, int] = field(default_factory=dict)  # visit, by depth


def read_stream(frames: Frames) -> Iterator[Item]:
    letter, record = frames.read()
    require(letter == "H")
    require(record.uint(1, "too new") == 1)
    kind = record.uint(2, "too new")
    yield "stream", kind
    commands, visits, types = b"", 0, list[int]()
    asset = (0, b"")
    while letter != "E":
        previous, (letter, record) = letter, frames.read()
        require(letter in "CDE" + ("P", "R", "TW")[kind] and (letter != "W" or previous in "TW"))
        if letter == "C":
            commands = record.text()
        elif letter == "D":
            asset = record.uint(), record.packed(MAX_BULK)
        elif letter == "P":
            yield "problem", commands, *read_problem(record, asset)
        elif letter == "R":
            description, run = read_run(record, asset)
            body = read_ahead(frames, run)
            columns = run.columns | run.gained | (EXTRAS if run.extras else 0)
            yield ("run", commands, *description, columns, run.flags & 3, run.extras,
                   *(run.final_types if run.flags & 12 else ()))
            yield from read_run_body(body, run)
            visits += run.visits
        elif letter == "T":
            name, count = record.text(), record.uint(1024, "limit")
            require(count)
            described = [(record.text(), record.uint(TEXT, "too new")) for _ in range(count)]
            types = [column_type for _, column_type in described]
            yield "table", commands, name, described, record.fields()
        elif letter == "W":
            while record.more():
                yield "row", *map(record.value, types)
    require([record.uint() for _ in range(3)] == [frames.count - 1, visits, frames.earlier_chain])
    check_index(record, frames)


def check_index(end: Cursor, frames: Frames) -> None:
    try:
        offset, place = end.uint(), (end.uint(), end.uint())
    except Failure:
        return
    while offset == frames.offset and place[0]:
        require(place in frames.pages)
        page = Cursor(Cursor(frames.pages[place]).packed(MAX_RECORD))
        place = page.uint(place[0] - 1), page.uint()
        while page.more():
            entry = Cursor(page.take(page.take(1)[0]))
            block = frames.blocks.get(entry.uint(), Block(-1, 0))
            require((entry.uint(), entry.uint()) == (block.size, block.checksum))
            require(entry.uint() <= block.depths[0] and block.depths[1] <= entry.uint())
            parent = or_none(entry.uint())
            if block.least_parent is not None:
                require(parent is not None and parent <= block.least_parent)
            require(entry.take(len(block.header)) == block.header)


def read_problem(record: Cursor, asset: tuple[int, bytes]) -> Item:
    problem = record.text(), record.text(), record.fields()
    size, digest = record.uint(MAX_BULK), record.uint()
    require(not size or (digest, size) == (asset[0], len(asset[1])))
    return *problem, *(asset if size else (None, None))


def read_run(record: Cursor, asset: tuple[int, bytes]) -> tuple[Item, Run]:
    names = record.text(), record.text(), record.text()
    problem, settings, seed = read_problem(record, asset), record.fields(), record.uint()
    search, columns = record.uint(4, "too new"), record.uint(2 * EXTRAS - 1, "too new")
    flags, actions, extras = record.uint(), record.names(), record.names(64)
    require(columns & DEPTH and columns & OUTCOME and bool(columns & EXTRAS) == bool(extras))
    types = [record.uint(TEXT, "too new") if flags & 4 else REAL for _ in extras]
    run = Run(columns, bool(flags & 2), actions, flags, extras, types, list(types))
    return (*names, *problem, settings, seed, search), run


def read_ahead(frames: Frames, run: Run) -> list[tuple[str, Cursor, Block | None]]:
    """The run's records, having taken in those that complete earlier ones."""
    body: list[tuple[str, Cursor, Block | None]] = []
    while not body or body[-1][0] != "F":
        letter, record = frames.read()
        require(letter in "NXIVLSF")
        if letter == "X":
            require(run.flags & 8)
            column, names = change_column(Cursor(record.data), run.final_types)
            require(not column or run.flags & 16)
            run.gained |= column
            run.extras += names
        elif letter == "L":
            block = record.uint()
            run.late[block] = run.late.get(block, b"") + record.packed(MAX_RECORD)
            require(len(run.late[block]) <= 256 * MIB, "limit")
        body.append((letter, record, frames.blocks.get(frames.offset)))
    return body


def change_column(record: Cursor, types: list[int]) -> tuple[int, list[bytes]]:
    """Returns the standard column that is added, or the name of the extra if it is a new one."""
    position, name = record.uint(72), record.text()
    kind, is_new = record.uint(TEXT, "too new"), position == len(types)
    if position >= 68:
        return 1 << position - 64, []
    require(position <= min(len(types), 63))
    require(is_new or kind >= types[position])
    types[position:position + 1] = [kind]
    return 0, [name] if is_new else []


def read_run_body(body: list[tuple[str, Cursor, Block | None]], run: Run) -> Iterator[Item]:
    for letter, record, block in body:
        if letter == "N":
            require(record.uint() == len(run.actions) and record.more())
            while record.more():
                run.actions.append(record.text())
                run.added_names += len(run.actions[-1]) + 16
                require(run.added_names <= 128 * MIB, "limit")
        elif letter == "I":
            yield iteration(run, record.uint(MAX_COUNT), record.uint(MAX_COUNT), record.real())
        elif letter == "X":
            run.columns |= change_column(record, run.types)[0]
        elif block:
            yield from read_block(record, run, block)
        elif letter == "S":
            yield from read_solution(record)
        elif letter == "F":
            yield read_result(record, run)


def iteration(run: Run, index: int, first_visit: int, threshold: float) -> Item:
    require(index > run.iteration)
    run.iteration = index
    move_next_visit(run, first_visit)
    return "iteration", index, first_visit, threshold


def read_solution(record: Cursor) -> Iterator[Item]:
    yield "solution", record.real(), or_none(record.uint())
    count, path = record.uint(2**31 - 1), Cursor(record.packed(MAX_BULK))
    for _ in range(count):
        yield "waypoint", path.real(), path.real(), or_none(path.uint(2**32 - 1)), path.text()


def read_result(record: Cursor, run: Run) -> Item:
    ending, reason, known = record.uint(6, "too new"), record.text(), record.uint()
    totals = record.uint(), record.uint(), record.uint(), record.uint(2**32 - 1)
    generated, reexpanded, length = record.uint(), record.uint(), record.uint()
    cost, seconds = record.real(), record.real()
    require(run.totals_only or totals[1] == run.visits)
    optional = [value if known >> bit & 1 else None
                for bit, value in enumerate((generated, reexpanded, seconds, length))]
    return "result", ending, reason, *totals, *optional, cost, run.actions


# ---- 4. Blocks of events ----

def read_block(block: Cursor, run: Run, summary: Block) -> Iterator[Item]:
    encoding, index, first = block.uint(5, "too new"), block.uint(MAX_COUNT), block.uint(MAX_COUNT)
    typed = encoding in (TYPED, PREDICTED)
    events = block.uint(2**16 if typed or encoding == PLAIN else 2**20, "limit")
    visits, stored, extras = block.uint(), block.uint(), block.uint(64)
    late = block.uint() if typed else 0
    types = [block.uint(TEXT, "too new") if typed else REAL for _ in range(extras)]
    summary.header = block.data[:block.at]
    require(events and not run.totals_only and types == run.types)
    require(stored | run.columns & (VISIT | PARENT) == run.columns | (EXTRAS if types else 0))
    require(late < 2 * EXTRAS and not late & (DEPTH | VISIT | PARENT))
    if index != run.iteration:
        yield iteration(run, index, first, nan)
    move_next_visit(run, first)
    if encoding == PREDICTED:
        columns, more = PredictedBlock(events, first, stored, types).read(block)
    else:
        read = read_levels if encoding == LEVELS else read_steps if encoding % TYPED else read_plain
        columns = read(block, events, stored)
        more = [block.values(events, kind) for kind in types]
    unknown = {G: nan, H: nan, ACTION: None, STATE: b"", TIME: nan}
    columns |= {bit: [unknown[bit]] * events for bit in unknown if bit & run.gained & ~stored}
    more += [[None] * events for _ in run.final_types[extras:]]
    if late:
        apply_late_values(Cursor(run.late.get(first, b"")), late, columns, more, run.final_types)
    more = [[widen(value, kind) for value in extra] for extra, kind in zip(more, run.final_types)]
    within(columns[DEPTH], 0, 2**24 - 1)
    require(visits == sum(outcome <= LAST_VISIT_OUTCOME for outcome in columns[OUTCOME]))
    run.visits += visits
    number_events(run, columns)
    summary.depths = min(columns[DEPTH]), max(columns[DEPTH])
    if stored & PARENT:
        summary.least_parent = min((it for it in columns[PARENT] if it is not None), default=None)
    yield from zip(["event"] * events, *(columns[bit] for bit in sorted(columns)), *more)


def widen(value: Any, kind: int) -> Any:
    if kind == REAL:
        return nan if value is None else float(value)
    if kind == TEXT and isinstance(value, float):
        spellings = (b"%.*g" % (digits, value) for digits in (15, 16, 17))
        return None if isnan(value) else next(it for it in spellings if float(it) == value)
    return b"%d" % value if kind == TEXT and isinstance(value, int) else value


def apply_late_values(data: Cursor, late: int, columns: Columns, extras: list[list[Any]],
                      types: list[int]) -> None:
    readers: dict[int, Callable[[], object]] = {
        OUTCOME: lambda: data.uint(LAST_VISIT_OUTCOME), G: data.real, H: data.real,
        ACTION: lambda: or_none(data.uint(2**32 - 1)), STATE: data.text, TIME: data.real}
    while data.more():
        position, given = data.uint(len(columns[DEPTH]) - 1), data.uint()
        require(not given & ~late and columns[OUTCOME][position] <= LAST_VISIT_OUTCOME)
        for bit, read in readers.items():
            value = read() if given & bit else None
            require(not isinstance(value, bytes) or len(value) < MIB, "limit")
            if given & bit and bit in columns:
                columns[bit][position] = value
        for extra in range(data.uint(len(extras)) if given & EXTRAS else 0):
            extras[extra][position] = value = data.value(data.form(types[extra], TEXT))
            require(not isinstance(value, bytes) or len(value) < MIB, "limit")


def move_next_visit(run: Run, first_visit: int) -> None:
    may_skip = run.columns & VISIT or run.totals_only
    require(first_visit == run.next_visit or may_skip and first_visit > run.next_visit)
    run.next_visit = first_visit


def number_events(run: Run, columns: Columns) -> None:
    """Replaces the gaps and distances that were stored, if any, by visit numbers."""
    gaps, distances = columns.get(VISIT), columns.get(PARENT)
    columns[VISIT], columns[PARENT] = [], []
    for i, (depth, outcome) in enumerate(zip(columns[DEPTH], columns[OUTCOME])):
        number = run.next_visit + (gaps[i] if gaps else 0)
        require(number <= MAX_COUNT and (not distances or 0 <= distances[i] <= number))
        columns[VISIT].append(number)
        if distances:
            columns[PARENT].append(number - distances[i] if distances[i] else None)
        else:
            columns[PARENT].append(run.latest.get(depth - 1))
        run.next_visit = number
        if outcome <= LAST_VISIT_OUTCOME:
            run.latest[depth] = number
            run.next_visit += 1


def read_actions(block: Cursor, count: int) -> list[int | None]:
    return [or_none(n) for n in within(block.integers(count), 0, 2**32 - 1)]


def read_plain(block: Cursor, events: int, stored: int) -> Columns:
    """All but the extras, which come last."""
    columns: Columns = {}
    for bit in (1 << n for n in range(9) if stored >> n & 1):
        columns[bit] = read_plain_column(block, events, bit, columns.get(G))
    return columns


def read_plain_column(block: Cursor, events: int, bit: int, g: list[float] | None) -> list[Any]:
    if bit <= PARENT:
        return within(block.integers(events), 0, 8 if bit == OUTCOME else MAX_COUNT)
    if bit == ACTION:
        return read_actions(block, events)
    if bit == STATE:
        return block.texts(events)
    return block.reals(events, g if bit == H else None)


class PredictedBlock:
    """Columns go by number here. Its results are as a plain block would store them."""

    def __init__(self, events: int, first_visit: int, stored: int, types: list[int]) -> None:
        self.events, self.first_visit, self.stored = events, first_visit, stored
        self.kinds = {n: REAL if 1 << n in (G, H, TIME) else None for n in range(9)
                      if stored >> n & 1} | dict(enumerate(types, 9))
        self.values: dict[int, list[Any]] = {}
        self.words: dict[int, list[int]] = {}
        self.own_missing: dict[int, bytes] = {}
        self.plain_g: list[float] | None = None

    def read(self, block: Cursor) -> tuple[Columns, list[list[Any]]]:
        for column, kind in self.kinds.items():
            if column == 3:
                self.words[2] = self.visits()
            form = block.uint(2, "too new")
            source = block.uint(4, "too new") if form else 0
            named = block.uint(2 * column + 1) if form == 1 and source else 0
            missing = block.uint(column + 1) if form == 1 else 0
            body = Cursor(block.take(block.uint()))
            if form == 1:
                values = self.read_words(body, column, source, named, missing)
            elif form == 2:
                require(source >= 2 and (kind == REAL or column == 7))
                values = (read_steps_of_reals if kind else read_rows)(body, self.relatives(source))
            elif kind is not None and column >= 9:
                values = body.values(self.events, kind)
            else:
                values = read_plain_column(body, self.events, 1 << column, self.plain_g)
                self.plain_g = values if column == 4 else self.plain_g
            require(not body.more())
            self.values[column] = values
        return ({1 << n: values for n, values in self.values.items() if n < 9},
                [values for n, values in self.values.items() if n >= 9])

    def visits(self) -> list[int]:
        """Each event's number, less the block's first visit."""
        steps = [0] + [outcome <= LAST_VISIT_OUTCOME for outcome in self.values[1]]
        gaps = self.values.get(2, [0] * self.events)
        return list(accumulate(step + gap for step, gap in zip(steps, gaps)))

    def relatives(self, source: int) -> list[int]:
        require((3 if source == 4 else 0) in self.words)
        found, latest = [], dict[int, int]()
        for i in range(self.events):
            if source == 4:
                found.append(latest.get(self.words[3][i], i - 1))
                if self.values[1][i] <= LAST_VISIT_OUTCOME:
                    latest[len(latest)] = i
            else:
                found.append(latest.get((self.words[0][i] - (source == 2)) % 256, i - 1))
                latest[self.words[0][i] % 256] = i
        return found

    def read_words(self, body: Cursor, column: int, source: int, named: int,
                   where: int) -> list[Any]:
        kind, (other, negated) = self.kinds[column], divmod(named, 2)
        require(column not in (2, 7) and (not where or column not in (0, 1, 6)))
        require(not source or other in self.words or other == column and source >= 2)
        require(where < 2 or where - 2 in self.own_missing)
        events = self.relatives(source) if source >= 2 else range(self.events)
        texts = [None, *body.texts(body.uint(self.events))] if kind == TEXT else []
        if where == 1:
            self.own_missing[column] = body.exactly(self.events)
        missing = self.own_missing[column if where == 1 else where - 2] if where else b""
        within(list(missing := missing or bytes(self.events)), 0, 1)
        residues, words = iter(body.words(missing.count(0))), list[int]()
        self.words[column] = words
        for absent, event in zip(missing, events):
            guess = self.words[other][event] * (1 - 2 * negated) if source and event >= 0 else 0
            words.append(0 if absent else (next(residues) + guess + 2**31) % 2**32 - 2**31)
        if column < 2:
            return within(words, 0, 8 if column else 2**24 - 1)
        if column == 3:
            require(all(gone or word < visit
                        for gone, word, visit in zip(missing, words, self.words[2])))
            return [0 if gone else visit - word
                    for gone, word, visit in zip(missing, words, self.words[2])]
        if column == 6:
            return [or_none(word % 2**32) for word in words]
        if kind == TEXT:
            return [texts[word] for word in within(words, 0, len(texts) - 1)]
        return [widen(None if gone else word, kind or INTEGER)
                for gone, word in zip(missing, words)]


def read_steps_of_reals(body: Cursor, relatives: list[int]) -> list[Any]:
    values = body.reals(len(relatives))
    for i, relative in enumerate(relatives[1:], 1):
        values[i] += values[relative]
    return values


def read_rows(body: Cursor, relatives: list[int]) -> list[Any]:
    separator, words = body.uint(127), body.uint(32)
    require(0 < 8 * words * len(relatives) <= 2**21)
    marks = [bits_in(bytes(row)) for row in zip(*[body.exactly(len(relatives))
                                                  for _ in range(words)])]
    changes, rows = iter(body.exactly(sum(row.count(1) for row in marks))), list[bytes]()
    for marked, relative in zip(marks, relatives):
        before = rows[relative] if rows else bytes(8 * words)
        rows.append(bytes([(old + next(changes)) % 256 if bit else old
                           for bit, old in zip(marked, before)]))
    spellings = [b"%d%c" % (n - 128, separator) if separator and 128 <= n <= 227 else bytes([n])
                 for n in range(256)]
    states = []
    for row in rows:
        parts = [spellings[symbol] for symbol in row if symbol] or [b""]
        states.append(b"".join(parts)[:-1 if len(parts[-1]) > 1 else None])
    return states


def read_steps(block: Cursor, events: int, stored: int) -> Columns:
    require(not stored & ~(DEPTH | OUTCOME | G | H | ACTION))
    depth, g, h = within([block.integer() for _ in range(3)], -2**30, 2**30)
    lengths = within(block.integers(block.uint(events)), 1, 8)
    count = sum(lengths)
    require(0 < count <= events)
    a, outcomes = within(block.integers(count), -256, 256), within(block.integers(count), 0, 4)
    b = within(block.integers(count), -256, 256) if stored & G else []
    c = within(block.integers(count), -256, 256) if stored & H else []
    actions = read_actions(block, count) if stored & ACTION else []
    steps = read_spelling(block, events, lengths)

    columns: Columns = {DEPTH: list(accumulate((a[s] for s in steps), initial=depth))[1:],
                        OUTCOME: [outcomes[s] for s in steps]}
    g_changes = [x + y for x, y in zip(a, b)] or [0] * count
    h_changes = [x - y for x, y in zip(c, g_changes)]
    for bit, origin, changes in (G, g, g_changes), (H, h, h_changes):
        if stored & bit:
            columns[bit] = list(accumulate((changes[s] for s in steps), initial=float(origin)))[1:]
    if actions:
        columns[ACTION] = [actions[s] for s in steps]
    return columns


def read_spelling(block: Cursor, events: int, lengths: list[int]) -> list[int]:
    """For each visit, the position of its step in the step columns."""
    symbols = within(list(block.packed(events)), 0, len(lengths) - 1)
    rare = iter(within(block.integers(symbols.count(255)), 0, len(lengths) - 1))
    phrases = [next(rare) if symbol == 255 else symbol for symbol in symbols]
    require(sum(lengths[phrase] for phrase in phrases) == events)
    starts = list(accumulate(lengths, initial=0))
    return [step for phrase in phrases for step in range(starts[phrase], starts[phrase + 1])]


def read_levels(block: Cursor, events: int, stored: int) -> Columns:
    require(stored == DEPTH | OUTCOME | G | H | ACTION)
    data = Cursor(block.packed(16 * MIB))
    count = data.uint(256)
    require(count)
    modes = [(or_none(data.uint(2**32 - 1)), [data.uint(count - 1) for _ in range(data.uint(4))])
             for _ in range(count)]
    visits: list[Item] = []
    while data.more():
        visits += read_section(data, modes)
        require(len(visits) <= events)
    require(len(visits) == events)
    return dict(zip((DEPTH, OUTCOME, G, H, ACTION), map(list, zip(*visits))))


def read_section(data: Cursor, modes: list[tuple[int | None, list[int]]]) -> Iterator[Item]:
    stack = []  # of each node, its h and the modes of its remaining children
    for _ in range(data.uint(255)):
        children, h = modes[data.uint(len(modes) - 1)][1], data.uint(255)
        stack.append((h, children[data.uint(len(children)):]))
    counts, expanded, bounds = [0], [0], [0]
    for _ in range(data.uint(255)):
        counts.append(data.uint())
        expanded.append(data.uint() if counts[-1] else 0)
        bounds.append(data.uint(256) if counts[-1] else 0)
    least, stride, width = data.uint(255), data.uint(255), data.uint()
    require(len(stack) < len(counts) and 0 < sum(counts) < 2**16 and width in (0, 1, 2, 4, 8))
    codes = data.take((width * sum(counts) + 7) // 8) + b"\0"
    positions = list(accumulate(counts, initial=0))  # of each depth's next code

    while stack:
        depth, (parent_h, children) = len(stack), stack[-1]
        if not children or depth == len(counts) or not counts[depth]:
            stack.pop()
            continue
        action, below = modes[children.pop(0)]
        byte, bit = divmod(width * positions[depth], 8)
        h = (parent_h + least + stride * (codes[byte] >> bit & 2**width - 1)) % 256
        positions[depth] += 1
        counts[depth] -= 1
        if h < bounds[depth]:
            expanded[depth] -= 1
            stack.append((h, list(below)))
        yield depth, 0 if h < bounds[depth] else 1, float(depth), float(h), action
    require(not any(counts) and not any(expanded))


# ---- The listing ----

def show(value: object) -> str:
    """A value as one word. Long bytes are given by their size and CRC."""
    if isinstance(value, (int, str)):
        return str(value)
    if isinstance(value, float):
        return f"{value:.17g}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(show, value)) + "]"
    if not isinstance(value, bytes):
        return "-"
    if len(value) > 1000:
        return f"<{len(value)}:{zlib.crc32(value):08x}>"
    return '"' + "".join(chr(n) if 37 < n < 127 else f"%{n:02x}" for n in value) + '"'


def line(item: Item) -> str:
    return " ".join(map(show, item)) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verdicts", action="store_true", help="print only each file's last line")
    parser.add_argument("files", nargs="+", metavar="FILE")
    arguments = parser.parse_args()
    status = 0
    for path in arguments.files:
        verdict = "whole"
        try:
            with open(path, "rb") as file:
                sys.stdout.writelines(line(it) for it in read_file(file) if not arguments.verdicts)
        except Failure as failure:
            verdict, status = str(failure), 2
        print(f"{path}: {verdict}")
    return status


if __name__ == "__main__":
    sys.exit(main())
