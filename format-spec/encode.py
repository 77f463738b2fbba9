"""A tiny .tsb encoder for the conformance files. It checks nothing, so it can write faults too."""

import struct
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from math import nan

MAGIC = bytes.fromhex("89 54 53 42 0D 0A 1A 0A")
MIB = 1 << 20
DEPTH, OUTCOME, VISIT, PARENT, G, H, ACTION, STATE, TIME, EXTRAS = (1 << n for n in range(10))
PROBLEMS, TRACES, TABLES = range(3)
INTEGER, REAL, TEXT = range(3)

Cell = int | float | bytes | None
Fields = Sequence[tuple[bytes, bytes]]
Mode = tuple[int | None, Sequence[int]]  # an action, and the modes of the children
Record = tuple[str, bytes]  # a type and a payload


def uint(*values: int) -> bytes:
    out = bytearray()
    for value in values:
        while value >= 128:
            value, low = divmod(value, 128)
            out.append(low + 128)
        out.append(value)
    return bytes(out)


def integer(*values: int) -> bytes:
    return uint(*(2 * value if value >= 0 else -2 * value - 1 for value in values))


def plus_one(value: int | None) -> int:
    return 0 if value is None else value + 1


def real(*values: float) -> bytes:
    return struct.pack(f"<{len(values)}d", *values)


def text(*values: bytes) -> bytes:
    return b"".join(value + b"\0" for value in values)


def names(values: Sequence[bytes]) -> bytes:
    return uint(len(values)) + text(*values)


def fields(pairs: Fields) -> bytes:
    return uint(len(pairs)) + b"".join(text(*pair) for pair in pairs)


def deflate(data: bytes) -> bytes:
    return zlib.compress(data, 1)[2:-4]


def packed_as(size: int, deflated: bytes) -> bytes:
    return uint(size, len(deflated)) + deflated


def packed(data: bytes) -> bytes:
    """Deflates all but short data, so that both forms are common."""
    return packed_as(len(data), deflate(data)) if len(data) > 24 else uint(len(data), 0) + data


def series(values: Sequence[int], start: int | None = None, width: int = 0) -> bytes:
    """In form 1 if there is a start, and with at least `width` planes."""
    head = uint(0)
    if start is not None:
        head = uint(1) + integer(start)
        values = [(b - a + 2**63) % 2**64 - 2**63 for a, b in zip([start, *values], values)]
    base = min(values, default=0)
    width = max(width, ((max(values, default=0) - base).bit_length() + 7) // 8)
    planes = (bytes((value - base) >> 8 * n & 255 for value in values) for n in range(width))
    return head + integer(base) + uint(width) + b"".join(map(packed, planes))


def runs(values: Sequence[int], lengths: Sequence[int]) -> bytes:
    return uint(2, len(values)) + series(values) + series(lengths, start=0)


def bits_of(values: Sequence[float]) -> Sequence[int]:
    return struct.unpack(f"<{len(values)}q", real(*values))


def real_series(values: Sequence[float], form: int, start: int | None = None) -> bytes:
    if form == 0:
        return uint(0) + series([int(value) for value in values], start)
    if form == 2:
        return uint(2) + series(bits_of(values), start)
    listed = sorted(set(bits_of(values)))
    positions = [listed.index(bits) for bits in bits_of(values)]
    return uint(1, len(listed)) + series(listed, start) + series(positions, start)


def integer_values(values: Sequence[int | None]) -> bytes:
    return series([it is None for it in values]) + series([it for it in values if it is not None])


def text_values(values: Sequence[bytes | None]) -> bytes:
    listed = sorted({it for it in values if it is not None})
    positions = [0 if it is None else listed.index(it) + 1 for it in values]
    return uint(0, len(listed)) + packed(text(*listed)) + series(positions)


def cell(value: Cell) -> bytes:
    if isinstance(value, bytes):
        return uint(1) + text(value)
    if isinstance(value, float):
        return uint(1) + real(value)
    return uint(0) if value is None else uint(1) + integer(value)


def frame(letter: str, sequence: int, owner: int, size: int, checksum: int) -> bytes:
    return sealed(b"\xb5TS" + struct.pack("<B4I", ord(letter), sequence, owner, size, checksum))


def sealed(head: bytes) -> bytes:
    return head + struct.pack("<I", zlib.crc32(head))


def framed(records: Iterable[Record]) -> list[bytes]:
    out, owner = [], 0
    for sequence, (letter, payload) in enumerate(records):
        owner = sequence if letter in "RT" else owner
        out.append(frame(letter, sequence, owner, len(payload), zlib.crc32(payload)) + payload)
    return out


def chain(frames: Iterable[bytes]) -> int:
    return zlib.crc32(b"".join(one[:20] for one in frames))


def with_end(records: Sequence[Record], visits: int = 0, tail: bytes = b"") -> list[Record]:
    return [*records, ("E", uint(len(records), visits, chain(framed(records))) + tail)]


def stream(records: Iterable[Record]) -> bytes:
    return MAGIC + b"".join(framed(records))


def header(kind: int, version: int = 1) -> Record:
    return "H", uint(version, kind)


def digest_of(data: bytes) -> int:
    half = len(data) // 2
    return zlib.crc32(data[:half]) << 32 | zlib.crc32(data[half:])


def asset(data: bytes) -> Record:
    return "D", uint(digest_of(data)) + packed(data)


@dataclass
class Problem:
    domain: bytes = b"toy"
    name: bytes = b"one"
    pairs: Fields = ()
    data: bytes = b""

    def encode(self) -> bytes:
        return (text(self.domain, self.name) + fields(self.pairs)
                + uint(len(self.data), digest_of(self.data)))


@dataclass
class Run:
    columns: int = DEPTH | OUTCOME
    titles: tuple[bytes, bytes, bytes] = (b"label", b"dfs", b"")
    problem: Problem = field(default_factory=Problem)
    settings: Fields = ()
    seed: int = 1
    search: int = 0
    flags: int = 0
    actions: Sequence[bytes] = ()
    extras: Sequence[bytes] = ()
    types: Sequence[int] = ()

    def encode(self) -> bytes:
        return (text(*self.titles) + self.problem.encode() + fields(self.settings)
                + uint(self.seed, self.search, self.columns, self.flags)
                + names(self.actions) + names(self.extras) + uint(*self.types))


@dataclass
class Result:
    visits: int = 0
    ending: int = 2
    reason: bytes = b""
    known: int = 0
    iterations: int = 1
    expanded: int = 0
    max_depth: int = 0
    generated: int = 11
    reexpanded: int = 12
    length: int = 13
    cost: float = nan
    seconds: float = 0.5

    def encode(self) -> bytes:
        return (uint(self.ending) + text(self.reason)
                + uint(self.known, self.iterations, self.visits, self.expanded, self.max_depth,
                       self.generated, self.reexpanded, self.length)
                + real(self.cost, self.seconds))


def iteration(index: int, first_visit: int, threshold: float = nan) -> Record:
    return "I", uint(index, first_visit) + real(threshold)


def change_extra(position: int, name: bytes, kind: int) -> Record:
    return "X", uint(position) + text(name) + uint(kind)


def late_values(first_visit: int, *entries: bytes) -> Record:
    return "L", uint(first_visit) + packed(b"".join(entries))


def late_extras(position: int, *values: tuple[int, Cell]) -> bytes:
    return uint(position, EXTRAS, len(values)) + b"".join(uint(t) + cell(it) for t, it in values)


def offsets_of(records: Sequence[Record]) -> list[int]:
    """Of each record, and of what follows the last."""
    return list(accumulate((24 + len(payload) for _, payload in records), initial=len(MAGIC)))


def index_entry(offset: int, payload: bytes, header: bytes, bounds: Sequence[int]) -> bytes:
    entry = uint(offset, len(payload), zlib.crc32(payload), *bounds) + header
    return bytes([len(entry)]) + entry


def with_index(records: Sequence[Record], pages: Sequence[bytes], visits: int) -> list[Record]:
    """Adds pages of those entries, and the end."""
    whole, place = list(records), (0, 0)
    for entries in pages:
        page, place = packed(uint(*place) + entries), (offsets_of(whole)[-1], len(whole))
        whole.append(("x", page))
    return with_end(whole, visits, uint(offsets_of(whole)[-1], *place))


def table(columns: Sequence[tuple[bytes, int]], pairs: Fields = ()) -> bytes:
    described = b"".join(text(name) + uint(column_type) for name, column_type in columns)
    return text(b"counts") + uint(len(columns)) + described + fields(pairs)


@dataclass
class Block:
    """The numbers that begin a block, and what follows them."""
    body: bytes
    events: int = 1
    visits: int | None = None  # all of the events
    columns: int = DEPTH | OUTCOME
    encoding: int = 0
    iteration: int = 0
    first_visit: int = 0
    extras: int = 0
    typed: Sequence[int] = ()  # in that encoding: the late columns, then the extras' types

    def header(self) -> bytes:
        visits = self.events if self.visits is None else self.visits
        return uint(self.encoding, self.iteration, self.first_visit, self.events, visits,
                    self.columns, self.extras, *self.typed)

    def record(self) -> Record:
        return "V", self.header() + self.body


@dataclass
class Steps:
    """The body of a block in the steps encoding; by default, a root that is a leaf."""
    origin: Sequence[int] = (0, 0, 0)
    lengths: Sequence[int] = (1,)
    columns: Sequence[Sequence[int]] = ((0,), (2,))
    symbols: bytes = b"\0"
    rare: Sequence[int] = ()

    def encode(self) -> bytes:
        return (integer(*self.origin) + uint(len(self.lengths)) + series(self.lengths)
                + b"".join(map(series, self.columns)) + packed(self.symbols) + series(self.rare))


@dataclass
class Section:
    """Part of a block in the levels encoding; by default, one cutoff below the root."""
    ancestors: Sequence[tuple[int, int, int]] = ((0, 5, 0),)
    levels: Sequence[tuple[int, int, int]] = ((1, 0, 0),)  # the count, expanded and bound
    least: int = 0
    stride: int = 0
    width: int = 0
    codes: Sequence[int] = ()

    def encode(self) -> bytes:
        bits = sum(code << n * self.width for n, code in enumerate(self.codes) if code)
        return (uint(len(self.ancestors), *(n for ancestor in self.ancestors for n in ancestor))
                + uint(len(self.levels))
                + b"".join(uint(*level) if level[0] else uint(0) for level in self.levels)
                + uint(self.least, self.stride, self.width)
                + bits.to_bytes((len(self.codes) * self.width + 7) // 8, "little"))


def levels(modes: Sequence[Mode], sections: Sequence[Section]) -> bytes:
    described = (uint(plus_one(action), len(below), *below) for action, below in modes)
    return packed(uint(len(modes)) + b"".join(described) + b"".join(map(Section.encode, sections)))
