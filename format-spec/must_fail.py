"""Files that every reader must refuse, by the failure that it must name. Each has one fault."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

import encode as e
import encode_predicted as p
from encode import ACTION, DEPTH, EXTRAS, G, H, MIB, OUTCOME, PARENT, STATE, TIME, VISIT
from encode import packed, series, text, uint
from must_pass import BASIC, full_trace
from sample import LEVELS_COLUMNS

Faults = Iterator[tuple[str, bytes]]

RECORDS = full_trace().whole_records()
FRAMES = e.framed(RECORDS)
WHOLE = e.stream(RECORDS)
ROOT = series([0]) + series([2])  # the depth and outcome of one leaf
RUN: e.Record = ("R", packed(e.Run().encode()))
TABLE: e.Record = ("T", packed(e.table([(b"n", 0), (b"x", 1)])))
PROBLEM: e.Record = ("P", packed(e.Problem().encode()))


def of_kind(kind: int, *records: e.Record, visits: int = 0) -> bytes:
    return e.stream(e.with_end([e.header(kind), *records], visits))


def in_run(*records: e.Record, run: e.Run = e.Run(), visits: int = 0) -> bytes:
    return of_kind(e.TRACES, ("R", packed(run.encode())), *records,
                   ("F", e.Result(visits).encode()), visits=visits)


def in_block(body: bytes, more: int = 0, events: int = 1, encoding: int = 0) -> bytes:
    block = e.Block(body, events, columns=BASIC | more, encoding=encoding)
    return in_run(block.record(), run=e.Run(BASIC | more), visits=events)


def in_steps(steps: e.Steps, more: int = 0, events: int = 1) -> bytes:
    return in_block(steps.encode(), more, events, 1)


def in_levels(*sections: e.Section, modes: Sequence[e.Mode] = ((None, [0]),),
              events: int = 1) -> bytes:
    return in_block(e.levels(modes, sections), LEVELS_COLUMNS, events, 2)


def in_predicted(column: bytes, bit: int = G, outcome: bytes = p.column(uint(0, 4))) -> bytes:
    """Two leaves, with one more column."""
    block = e.Block(p.column(uint(0, 0)) + outcome + column, 2, 2, BASIC | bit, 4, typed=[0])
    return in_run(block.record(), run=e.Run(BASIC | bit), visits=2)


def with_extra(kind: int, column: bytes, *records: e.Record, declared: int | None = None) -> bytes:
    """One leaf, whose extra may be replaced by late values."""
    block = e.Block(ROOT + column, 1, 1, BASIC | EXTRAS, 3, extras=1, typed=(EXTRAS, kind))
    types = [kind if declared is None else declared]
    return in_run(block.record(), *records, visits=1,
                  run=e.Run(BASIC | EXTRAS, flags=4, extras=[b"x"], types=types))


def in_commands(payload: bytes) -> bytes:
    return of_kind(e.PROBLEMS, ("C", payload))


def solution(count: int, path: bytes) -> e.Record:
    return "S", e.real(1) + uint(0, count) + path


def joined(frames: Sequence[bytes]) -> bytes:
    return e.MAGIC + b"".join(frames)


def claiming(letter: str, size: int) -> bytes:
    return joined([FRAMES[0], e.frame(letter, 1, 0, size, 0), bytes(100)])


def empty() -> Faults:
    yield "no bytes", b""


def not_tsb() -> Faults:
    yield "text", b"depth\n0\n"
    yield "line ends converted", WHOLE.replace(b"\r\n", b"\n", 1)
    yield "no magic", WHOLE[8:]


def truncated() -> Faults:
    for size in range(1, len(WHOLE)):
        yield f"at {size}", WHOLE[:size]
    yield "second stream in its magic", WHOLE + WHOLE[:3]
    yield "second stream", WHOLE + WHOLE[:-1]
    yield "followed by a whole stream", joined(FRAMES[:-1]) + WHOLE
    yield "frame claims a huge asset", claiming("D", 2**31 - 1)


def aborted() -> Faults:
    for count in range(len(RECORDS)):
        yield f"after {count} records", e.stream([*RECORDS[:count], ("A", text(b"disk full"))])
    yield "before a whole stream", e.stream([RECORDS[0], ("A", text(b""))]) + WHOLE


def too_new() -> Faults:
    yield "version", e.stream(e.with_end([e.header(e.TRACES, 2)]))
    yield "version with other fields", e.stream(e.with_end([("H", uint(2))]))
    yield "kind", of_kind(3)
    yield "search", in_run(run=e.Run(search=5))
    yield "column", in_run(run=e.Run(BASIC | 1024))
    yield "ending", of_kind(e.TRACES, RUN, ("F", e.Result(ending=7).encode()))
    yield "column type", of_kind(e.TABLES, ("T", packed(e.table([(b"n", 3)]))))
    yield "encoding", in_block(ROOT, encoding=6)
    yield "column form", in_predicted(uint(3))
    yield "source", in_predicted(uint(1, 5))
    yield "form of words", in_predicted(p.column(uint(6)))
    yield "series form", in_block(uint(3, 0, 0) + series([2]))
    yield "real form", in_block(ROOT + uint(5) + series([0]), G)
    yield "text form", with_extra(e.TEXT, uint(1))
    yield "extra type", with_extra(3, b"")
    yield "changed extra type", in_run(e.change_extra(0, b"x", 3), run=e.Run(flags=8))
    for letter in "Z0`{\xe1":
        yield f"record type {ord(letter)}", of_kind(e.TRACES, (letter, b""))
    yield "record type in a run", in_run(("Z", b""))


def limit() -> Faults:
    tiny = e.deflate(b"\0")
    yield "payload", claiming("x", 16 * MIB + 1)
    yield "asset payload", claiming("D", 2**31)
    yield "packed record", in_commands(packed(bytes(16 * MIB + 1)))
    yield "packed record claims too much", in_commands(e.packed_as(2**63, tiny))
    yield "asset", of_kind(e.PROBLEMS, ("D", uint(0) + e.packed_as(2**31, tiny)))
    yield "asset inflation", of_kind(e.PROBLEMS, e.asset(bytes(64 * MIB + 1)))
    yield "path inflation", in_run(solution(1, e.packed_as(2**31 - 1, tiny)))
    yield "plane", in_block(series([0, 1]) + series([2]))
    yield "symbols", in_steps(e.Steps(symbols=b"\0\0"))
    yield "plain events", in_block(ROOT, events=2**16 + 1)
    yield "steps events", in_steps(e.Steps(symbols=bytes(2**20 + 1)), events=2**20 + 1)
    yield "levels events", in_levels(e.Section(), events=2**20 + 1)
    yield "levels", in_block(packed(bytes(16 * MIB + 1)), LEVELS_COLUMNS, encoding=2)
    yield "state", in_block(ROOT + packed(text(b"s" * MIB)), STATE)
    yield "states", in_block(ROOT + packed(text(*[b"s" * (MIB - 1)] * 8, b"")), STATE, 9)
    yield "text value", with_extra(e.TEXT, e.text_values([b"s" * MIB]))
    yield "late text", with_extra(e.TEXT, e.text_values([None]),
                                  e.late_values(0, e.late_extras(0, (e.TEXT, b"s" * MIB))))
    yield "extras", in_run(run=e.Run(BASIC | EXTRAS, extras=[b"x"] * 65))
    yield "extras claimed", of_kind(e.TRACES, ("R", packed(e.Run().encode()[:-1] + uint(65536))))
    yield "names", in_run(run=e.Run(actions=[b""] * 65537))
    yield "action names", in_run(*(("N", packed(uint(n) + text(b"n" * (16 * MIB - 16 + n // 7))))
                                   for n in range(8)))
    yield "table columns", of_kind(e.TABLES, ("T", packed(e.table([(b"n", 0)] * 1025))))


def damage() -> Faults:
    for at in range(len(e.MAGIC), len(WHOLE)):
        yield f"byte {at}", WHOLE[:at] + bytes([WHOLE[at] ^ 1 << at % 8]) + WHOLE[at + 1:]
    for n in range(len(FRAMES) - 1):
        before, (this, following), after = FRAMES[:n], FRAMES[n:n + 2], FRAMES[n + 2:]
        yield f"record {n} dropped", joined([*before, following, *after])
        yield f"record {n} repeated", joined([*before, this, this, following, *after])
        yield f"record {n} swapped", joined([*before, following, this, *after])
    other = e.framed([RECORDS[0], ("C", packed(text(b"other")))])
    yield "record of another stream", joined([*other, *FRAMES[2:]])
    yield "data after the end", WHOLE + b"\n"
    yield "record after the end", WHOLE + FRAMES[-1]
    yield "marker", joined([e.sealed(b"\xb5TT" + FRAMES[0][3:20]) + RECORDS[0][1], *FRAMES[1:]])
    result = e.Result().encode()
    start = [*e.framed([RECORDS[0], RUN]), e.frame("F", 2, 0, len(result), zlib.crc32(result))]
    end = uint(3, 0, e.chain(start))
    yield "owner", joined([*start, result, e.frame("E", 3, 1, len(end), zlib.crc32(end)), end])
    for n, name in enumerate(("records", "visits", "chain")):
        totals = [len(RECORDS) - 1, 4, e.chain(FRAMES[:-1])]
        totals[n] += 1
        yield f"end {name}", e.stream([*RECORDS[:-1], ("E", uint(*totals))])


def bad_values() -> Faults:
    deflated = e.deflate(b"abc\0")
    yield "uint of 11 bytes", e.stream(e.with_end([("H", b"\x81" + b"\x80" * 9 + b"\0\1")]))
    yield "uint of 65 bits", in_run(run=e.Run(seed=2**64))
    yield "text with no end", in_commands(packed(b"abc"))
    yield "stored bytes missing", in_commands(uint(5, 0) + b"abc\0")
    yield "deflated bytes missing", in_commands(uint(4, len(deflated) + 1) + deflated)
    yield "inflates to less", in_commands(e.packed_as(5, deflated))
    yield "inflates to more", in_commands(e.packed_as(4, e.deflate(b"abc\0d")))
    yield "deflate unfinished", in_commands(e.packed_as(4, b"\0\4\0\xfb\xffabc\0"))
    yield "bytes after deflate", in_commands(e.packed_as(4, deflated + b"\0"))
    yield "not deflate", in_commands(e.packed_as(4, b"\7\7\7\7"))
    yield "fields miscounted", of_kind(e.PROBLEMS, ("P", packed(text(b"", b"") + uint(65536))))
    yield "names miscounted", of_kind(e.TRACES, ("R", packed(e.Run().encode()[:-2] + uint(65536))))
    for lengths in [1], [1, 2], [2, 0], [3, -1], [1, 1, 1]:
        yield f"runs of {' and '.join(map(str, lengths))}", in_block(
            e.runs([0] * len(lengths), lengths) + series([2, 2]), events=2)
    yield "runs of runs", in_block(uint(2, 1) + e.runs([0], [1]) + series([1]) + series([2]))
    yield "series width", in_block(series([0], width=9) + series([2]))
    yield "plane too short", in_block(series([0], width=1) + series([2]), events=2)
    zero = e.real_series([0], 0)
    yield "steps of steps", in_block(ROOT + uint(3, 3) + zero, G)
    yield "sums for g", in_block(ROOT + uint(4) + zero, G)
    yield "sums without g", in_block(ROOT + uint(4) + zero, H)
    yield "sums of sums", in_block(ROOT + zero + uint(4, 4) + zero, G | H)
    yield "whole real too high", in_block(ROOT + e.real_series([2**31], 0), G)
    yield "whole real too low", in_block(ROOT + e.real_series([-2**31 - 1], 0), H)
    yield "real list too long", in_block(ROOT + uint(1, 2) + series([0, 1]) + series([0]), G)
    for position in -1, 1:
        yield f"real position {position}", in_block(
            ROOT + uint(1, 1) + series([0]) + series([position]), TIME)


def bad_records() -> Faults:
    for n, (letter, payload) in enumerate(RECORDS[:-1]):
        yield f"record {n} too short", e.stream(
            e.with_end([*RECORDS[:n], (letter, payload[:-1]), *RECORDS[n + 1:-1]], 4))
    rows: e.Record = ("W", packed(uint(0, 0)))
    commands: e.Record = ("C", packed(text(b"")))
    yield "version 0", e.stream(e.with_end([e.header(e.TRACES, 0)]))
    yield "no header", e.stream(e.with_end([commands]))
    yield "optional record before the header", e.stream(e.with_end([("x", b""), RECORDS[0]]))
    yield "second header", of_kind(e.TRACES, e.header(e.TRACES))
    yield "problem among traces", of_kind(e.TRACES, PROBLEM)
    yield "table among problems", of_kind(e.PROBLEMS, TABLE)
    yield "run among tables", of_kind(e.TABLES, RUN, ("F", e.Result().encode()))
    yield "run with no result", of_kind(e.TRACES, RUN)
    yield "run in a run", in_run(RUN)
    yield "commands in a run", in_run(commands)
    yield "asset in a run", in_run(e.asset(b"x"))
    yield "block with no run", of_kind(e.TRACES, e.Block(ROOT).record(), visits=1)
    yield "rows with no table", of_kind(e.TABLES, rows)
    yield "rows after commands", of_kind(e.TABLES, TABLE, commands, rows)
    needy: e.Record = ("P", packed(e.Problem(data=b"x").encode()))
    yield "asset missing", of_kind(e.PROBLEMS, needy)
    yield "asset of another digest", of_kind(e.PROBLEMS, e.asset(b"y"), needy)
    yield "asset of another size", of_kind(
        e.PROBLEMS, ("D", uint(e.digest_of(b"x")) + packed(b"xx")), needy)
    yield "asset of an earlier stream", (of_kind(e.PROBLEMS, e.asset(b"x"))
                                         + of_kind(e.PROBLEMS, needy))
    yield "run with no depth", in_run(run=e.Run(OUTCOME))
    yield "run with no outcome", in_run(run=e.Run(DEPTH))
    yield "extras not named", in_run(run=e.Run(BASIC | EXTRAS))
    yield "extras not declared", in_run(run=e.Run(extras=[b"x"]))
    yield "names out of turn", in_run(("N", packed(uint(1) + text(b"up"))))
    yield "no names", in_run(("N", packed(uint(0))))
    yield "name with no end", in_run(("N", packed(uint(0) + b"up\0down")))
    yield "iteration repeated", in_run(e.iteration(1, 0), e.iteration(1, 0))
    yield "iteration too high", in_run(e.iteration(2**62 + 1, 0))
    yield "iteration skips visits", in_run(e.iteration(0, 1))
    yield "first visit too high", in_run(e.iteration(0, 2**62 + 1), run=e.Run(flags=2))
    yield "first visit falls", in_run(e.iteration(0, 5), e.iteration(1, 4), run=e.Run(flags=2))
    waypoint = e.real(0, 0) + uint(0) + text(b"")
    yield "path too short", in_run(solution(2, packed(waypoint)))
    yield "path claims too much", in_run(solution(2**31 - 1, packed(waypoint)))
    yield "path action", in_run(solution(1, packed(e.real(0, 0) + uint(2**32) + text(b""))))
    yield "result visits", of_kind(e.TRACES, RUN, ("F", e.Result(1).encode()))
    yield "result depth", of_kind(e.TRACES, RUN, ("F", e.Result(max_depth=2**32).encode()))
    yield "table with no columns", of_kind(e.TABLES, ("T", packed(e.table([]))))
    yield "half a row", of_kind(e.TABLES, TABLE, ("W", packed(uint(0))))
    yield "cell marker", of_kind(e.TABLES, TABLE, ("W", packed(uint(2, 0, 0))))


def bad_blocks() -> Faults:
    leaf = e.Block(ROOT)
    yield "no events", in_block(series([]) + series([]), events=0)
    yield "visits miscounted", in_block(series([0]) + series([5]))
    yield "visits undercounted", in_run(replace(leaf, visits=0).record())
    yield "block in totals only", in_run(leaf.record(), run=e.Run(flags=2), visits=1)
    yield "block skips visits", in_run(replace(leaf, first_visit=1).record(), visits=1)
    yield "block renumbered and repeated", in_run(leaf.record(), leaf.record(), visits=2)
    yield "block of an earlier iteration", in_run(e.iteration(1, 0), leaf.record(), visits=1)
    yield "column left out", in_run(leaf.record(), run=e.Run(BASIC | G), visits=1)
    yield "column not declared", in_run(
        e.Block(ROOT + series([0]), columns=BASIC | PARENT).record(), visits=1)
    yield "extras miscounted", in_run(
        e.Block(ROOT + e.real_series([0], 0) * 2, columns=BASIC | EXTRAS, extras=2).record(),
        run=e.Run(BASIC | EXTRAS, extras=[b"x"]), visits=1)
    for depth in -1, 2**24, 2**32:
        yield f"depth {depth}", in_block(series([depth]) + series([2]))
    for outcome in -1, 9, 261:
        yield f"outcome {outcome}", in_run(e.Block(series([0]) + series([outcome]), 1, 0).record())
    for name, bit, value in (("gap", VISIT, -1), ("gap", VISIT, 2**62 + 1), ("parent", PARENT, 1),
                             ("parent", PARENT, -1), ("action", ACTION, -1),
                             ("action", ACTION, 2**32)):
        yield f"{name} {value}", in_block(ROOT + series([value]), bit)
    # If these were accepted, each of the two last visits would be the other's parent.
    linked = BASIC | VISIT | PARENT
    yield "numbers run into the next block", in_run(
        e.Block(series([0, 0]) + series([0, 0]) + series([0, 8]) + series([0, 4]), 2,
                columns=linked).record(),
        e.Block(series([1]) + series([0]), first_visit=5).record(), run=e.Run(linked), visits=3)
    yield "number too high", in_block(ROOT + series([2**62, 0]), VISIT, 2)
    for name, states in ("few", b""), ("many", b"a\0b\0"), ("ragged", b"a\0b"):
        yield f"states too {name}", in_block(ROOT + packed(states), STATE)


def bad_steps() -> Faults:
    for bit in VISIT, PARENT, STATE, TIME:
        yield f"steps with column {bit}", in_steps(e.Steps(), bit)
    yield "origin", in_steps(e.Steps((0, 2**30 + 1, 0), columns=[[0], [2], [0]]), G)
    yield "step above the root", in_steps(e.Steps(columns=[[-1], [2]]))
    yield "step too deep", in_steps(e.Steps((2**24 - 1, 0, 0), columns=[[1], [2]]))
    too_high = e.Block(e.Steps(lengths=[2]).encode(), 2, encoding=1, first_visit=2**62)
    yield "step numbered too high", in_run(too_high.record(), run=e.Run(BASIC | VISIT), visits=2)
    yield "step too long", in_steps(e.Steps(columns=[[257], [2]]))
    yield "step outcome", in_steps(e.Steps(columns=[[0], [5]]))
    for bit, value in (G, 257), (H, -257), (ACTION, 2**32):
        yield f"step column {bit}", in_steps(e.Steps(columns=[[0], [2], [value]]), bit)
    yield "no phrases", in_steps(e.Steps(lengths=[], columns=[[], []], symbols=b""))
    yield "phrases claim too much", in_block(uint(0, 0, 0, 2**40) + series([1]), encoding=1)
    yield "phrase of 0", in_steps(e.Steps(lengths=[1, 0], symbols=b"\0\0"), events=2)
    yield "phrase of 9", in_steps(e.Steps(lengths=[9]), events=9)
    yield "more steps than events", in_steps(e.Steps(lengths=[1, 2], symbols=b"\1"), events=2)
    yield "spelling too short", in_steps(e.Steps(), events=2)
    yield "spelling too long", in_steps(e.Steps(lengths=[2], symbols=b"\0\0"), events=3)
    yield "symbol", in_steps(e.Steps(symbols=b"\1"))
    yield "symbol 255 of few phrases", in_steps(e.Steps(symbols=b"\xff", rare=[0]))
    yield "rare", in_steps(e.Steps(lengths=[1] * 256, symbols=b"\xff" * 256, rare=[256]), 0, 256)


def bad_levels() -> Faults:
    one = e.Section()
    for name, more in ("fewer", G | H), ("more", LEVELS_COLUMNS | TIME):
        yield f"levels with {name} columns", in_block(e.levels([(None, [0])], [one]), more, 1, 2)
    yield "no modes", in_levels(one, modes=[])
    yield "too many modes", in_levels(one, modes=[(0, [0])] * 257)
    yield "mode moves", in_levels(one, modes=[(0, [0] * 5)])
    yield "mode child", in_levels(one, modes=[(0, [1])])
    yield "mode action", in_levels(one, modes=[(2**32 - 1, [0])])
    yield "no sections", in_levels()
    yield "sections too many", in_levels(one, one)
    yield "sections too few", in_levels(one, events=2)
    yield "section of no visits", in_levels(replace(one, levels=[(0, 0, 0)]), one)
    yield "section codes not taken", in_levels(replace(one, levels=[(2, 0, 0)]), events=2)
    yield "section level not reached", in_levels(replace(one, levels=[(1, 0, 0)] * 2), events=2)
    widths = [4, 16, 64, 256, 1024, 4096, 16384, 65536 - 21844]
    full = replace(one, levels=[(n, n, 256) for n in widths])
    yield "section too large", in_levels(full, modes=[(0, [0] * 4)], events=2**16)
    for name, section in {
        "no ancestors": replace(one, ancestors=[]),
        "more ancestors than levels": replace(one, ancestors=[(0, 5, 0)] * 2),
        "ancestor mode": replace(one, ancestors=[(1, 5, 0)]),
        "ancestor h": replace(one, ancestors=[(0, 256, 0)]),
        "ancestor children": replace(one, ancestors=[(0, 5, 2)]),
        "levels": replace(one, levels=[(1, 0, 0)] + [(0, 0, 0)] * 255),
        "expanded overcounted": replace(one, levels=[(1, 1, 5)]),
        "expanded undercounted": replace(one, levels=[(1, 0, 6)]),
        "bound": replace(one, levels=[(1, 1, 257)]),
        "least": replace(one, least=256),
        "stride": replace(one, stride=256),
        "width 3": replace(one, width=3, codes=[0]),
        "width 16": replace(one, width=16, codes=[0]),
        "codes missing": replace(one, width=1),
    }.items():
        yield f"section {name}", in_levels(section)


def bad_extras() -> Faults:
    one = e.integer_values([1])
    yield "block of another type", with_extra(e.INTEGER, one, declared=e.REAL)
    yield "missing flag", with_extra(e.INTEGER, series([2]) + series([]))
    yield "text position", with_extra(e.TEXT, uint(0, 1) + packed(text(b"a")) + series([2]))
    yield "texts too many", with_extra(e.TEXT, uint(0, 2) + packed(text(b"a", b"")) + series([1]))
    yield "change not declared", with_extra(e.INTEGER, one, e.change_extra(0, b"", e.REAL))
    changing = e.Run(flags=8)
    yield "column not declared to change", in_run(e.change_extra(68, b"", 0), run=changing)
    for position in 67, 73:
        yield f"change of column {position}", in_run(e.change_extra(position, b"", 0),
                                                     run=e.Run(flags=24))
    yield "extra out of turn", in_run(e.change_extra(1, b"x", e.REAL), run=changing)
    yield "extra narrowed", in_run(e.change_extra(0, b"x", e.TEXT), e.change_extra(0, b"", e.REAL),
                                   run=changing)
    yield "extras added past the limit", in_run(
        *(e.change_extra(n, b"x", e.REAL) for n in range(65)), run=changing)
    for bit in DEPTH, PARENT:
        yield f"late column {bit}", in_run(e.Block(ROOT, encoding=3, typed=[bit]).record(),
                                           visits=1)
    for name, entry in {"position": e.late_extras(1, (e.INTEGER, 2)),
                        "type": e.late_extras(0, (e.REAL, 0.5)),
                        "extras too many": e.late_extras(0, (e.INTEGER, 2), (e.INTEGER, 3)),
                        "column not declared": uint(0, OUTCOME, 0),
                        "entry cut": uint(0, EXTRAS)}.items():
        yield f"late {name}", with_extra(e.INTEGER, one, e.late_values(0, entry))
    for name, outcome, later in ("outcome", 0, 5), ("value for no visit", 5, 0):
        block = e.Block(series([0, 0]) + series([0, outcome]), 2, 2 - outcome // 5, encoding=3,
                        typed=[OUTCOME])
        yield f"late {name}", in_run(block.record(), e.late_values(0, uint(1, OUTCOME, later)),
                                     visits=block.visits or 0)


def bad_index() -> Faults:
    """A reader that does not use the index need not refuse these."""
    leaf = e.Block(ROOT)
    records = [e.header(e.TRACES), RUN, leaf.record(), ("F", e.Result(1).encode())]
    offset, payload, bounds = e.offsets_of(records)[2], leaf.record()[1], (0, 0, 0)
    for name, page in {
        "size": e.index_entry(offset, payload + b"\0", leaf.header(), bounds),
        "checksum": e.index_entry(offset, payload[::-1], leaf.header(), bounds),
        "header": e.index_entry(offset, payload, replace(leaf, encoding=1).header(), bounds),
        "entry cut": e.index_entry(offset, payload, leaf.header(), bounds)[:-1],
    }.items():
        yield f"index {name}", e.stream(e.with_index(records, [page], 1))
    yield "index is another record", e.stream(
        e.with_end(records, 1, uint(e.offsets_of(records)[-1], offset, 2)))


def bad_predictions() -> Faults:
    zeros = uint(0, 0)
    for name, trees in {
        "tree that is not whole": uint(2, 0, 1, 1, 1, 1),
        "tree with too many leaves": uint(3, 0, 1, 2, 3, 1),
        "tree too deep": uint(26, *range(26), *[1] * 24, 2) + bytes(25),
        "symbols too many": uint(257) + bytes(300),
        "bitmap missing": uint(2, 0, 1, 2),
        "bytes after the trees": uint(1, 7, 0),
    }.items():
        yield name, in_predicted(p.column(uint(1, 0, 2, 1, len(trees)) + trees))
    for name, column in {
        "prediction from itself": p.column(zeros, 1, 4),
        "prediction from a later column": p.column(zeros, 2, 5),
        "prediction from an absent column": p.column(zeros, 1, 3),
        "prediction from visits without parents": p.column(zeros, 1, 2),
        "relative by an absent parent": p.column(zeros, 4, 4),
        "missing as a column that has none": p.column(zeros, missing=2),
        "missing flag of two": p.column(packed(b"\0\2") + zeros, missing=1),
        "missing flags too few": p.column(packed(b"\0") + zeros, missing=1),
        "unlisted byte": p.column(uint(2, 1) + series([5]) + packed(b"\0\1") + series([])),
        "bytes after a body": p.column(zeros + b"\0"),
        "changes from no relative": p.changes(1, e.real_series([0, 0], 0)),
    }.items():
        yield name, in_predicted(column)
    yield "outcome out of range", in_predicted(b"", 0, p.column(uint(0, 18)))
    yield "outcomes that are no visits", in_predicted(b"", 0, p.column(uint(0, 10)))
    yield "missing action", in_predicted(p.column(packed(b"\0\1") + zeros, missing=1), ACTION)
    yield "changes of actions", in_predicted(p.changes(2, e.real_series([0, 0], 0)), ACTION)
    yield "parent that is no earlier", in_predicted(p.column(zeros), PARENT)
    yield "parent below zero", in_predicted(p.column(uint(0, 1)), PARENT)
    yield "states as words", in_predicted(p.column(zeros), STATE)
    for name, body in {"rows of no width": uint(0, 0) + packed(b""),
                       "separator too high": uint(128, 1) + packed(b"\0\0") + packed(b""),
                       "changes too few": uint(0, 1) + packed(b"\1\1") + packed(b"a")}.items():
        yield name, in_predicted(p.changes(2, body), STATE)


def corrupt() -> Faults:
    for group in (damage, bad_values, bad_records, bad_blocks, bad_steps, bad_levels, bad_extras,
                  bad_predictions, bad_index):
        yield from group()


FAILURES = {"empty": empty, "not .tsb": not_tsb, "truncated": truncated, "aborted": aborted,
            "too new": too_new, "limit": limit, "corrupt": corrupt}
