"""Streams that every reader must accept. Each function gives the streams of one file."""

import random
from collections.abc import Callable, Iterator, Sequence
from math import inf, nan

import encode as e
import encode_predicted as p
from encode import ACTION, DEPTH, EXTRAS, G, H, MIB, OUTCOME, PARENT, STATE, TIME, VISIT
from puzzle import MODES, Puzzle
from sample import LEVELS_COLUMNS, Event, Sample

BASIC = DEPTH | OUTCOME
EXPANDED, CUTOFF, LEAF, DUPLICATE, GOAL, QUEUED, IMPROVED, REJECTED, SKIPPED = range(9)
ODD_REALS = [0.1, -0.0, nan, inf, -inf, 5e-324, 1.7976931348623157e308, -2.0**53, 0.1]

Case = Callable[..., Iterator[Sample]]
CASES: list[Case] = []


def case(function: Case) -> Case:
    CASES.append(function)
    return function


def trace(columns: int = BASIC, extras: Sequence[bytes] = ()) -> Sample:
    sample = Sample(e.TRACES)
    sample.begin(e.Run(columns, extras=extras))
    return sample


def depth_first(height: int) -> list[Event]:
    """The visits of a ragged tree."""
    chance, events = random.Random(1), list[Event]()

    def visit(parent: Event | None, action: int | None) -> None:
        event = Event(0, EXPANDED, len(events), None, 0, 20, action)
        if parent:
            event.depth, event.parent = parent.depth + 1, parent.visit
            event.g, event.h = parent.g + chance.randint(1, 4), parent.h + chance.randint(-3, 3)
        if event.depth == height or event.depth > 2 and chance.random() < 0.2:
            event.outcome = chance.randint(CUTOFF, GOAL)
        events.append(event)
        for move in range(3 if event.outcome == EXPANDED else 0):
            visit(event, move)

    visit(None, None)
    return events


def full_trace(tail: bytes = b"") -> Sample:
    """Every record that a trace can hold."""
    sample = Sample(e.TRACES, tail)
    sample.set_commands(b"make it\nsolve it")
    sample.add(e.asset(b"\0map"))
    sample.begin(e.Run(BASIC | G | ACTION, problem=e.Problem(data=b"\0map"), actions=[b"up"]))
    sample.iteration(0, 0, 2.5)
    sample.plain([Event(0, EXPANDED, 0, None), Event(1, CUTOFF, 1, 0, 0.5, action=0)])
    sample.name_actions(b"down", b"")
    sample.steps([Event(1, EXPANDED, 2, 0, 1, action=1), Event(2, GOAL, 3, 2, 3, action=7)])
    sample.solution(3, 3, [(0, nan, None, b"a"), (1, 0.5, 1, b""), (3, 0, 2**32 - 2, b"c")])
    return sample.end(e.Result(ending=1, known=15, expanded=2, max_depth=2, length=2, cost=3))


@case
def every_trace_record() -> Iterator[Sample]:
    yield full_trace()


@case
def streams_with_no_items() -> Iterator[Sample]:
    yield from map(Sample, (e.PROBLEMS, e.TRACES, e.TABLES))


@case
def problems(tail: bytes = b"") -> Iterator[Sample]:
    sample = Sample(e.PROBLEMS, tail)
    sample.problem(e.Problem(b"", b""))
    sample.set_commands(b"first")
    for data in bytes(range(256)) * 9, b"x":
        sample.add(e.asset(data))
        sample.problem(e.Problem(name="Brașov".encode(), data=data))
        sample.problem(e.Problem(pairs=[(b"not UTF-8", b"\xff\t\n"), (b"", b"")]))
        sample.set_commands(b"second")
        sample.problem(e.Problem(name=b"shares the asset", data=data))
    yield sample


@case
def tables(tail: bytes = b"") -> Iterator[Sample]:
    sample = Sample(e.TABLES, tail)
    sample.table([(b"no rows", 0)])
    sample.set_commands(b"count it")
    sample.table([(b"n", 0), (b"x", 1), (b"run", 2)], [(b"scale", b"raw")])
    sample.rows((-2**63, 0.1, b"a\tb"), (None, None, None), (2**63 - 1, -inf, b""))
    sample.rows()
    sample.rows(*((n, x, b"=1") for n, x in enumerate(ODD_REALS)))
    yield sample


@case
def concatenated_streams_share_nothing() -> Iterator[Sample]:
    orphan = trace()
    orphan.plain([Event(2, LEAF, 0, None)])
    yield from (full_trace(), orphan.end(), *tables(), *problems(), full_trace())


@case
def optional_records_are_skipped() -> Iterator[Sample]:
    for sample in full_trace(), *tables(), *problems():
        sample.records = [added for record in sample.records
                          for added in (record, ("a", b""), ("z", e.MAGIC * 5))]
        yield sample


@case
def later_fields_and_flags_are_ignored() -> Iterator[Sample]:
    yield from (full_trace(b"\xffnew"), *tables(b"\xffnew"), *problems(b"\xffnew"))
    sample = Sample(e.TRACES)
    sample.begin(e.Run(flags=2**40 + 1))
    yield sample.end(e.Result(known=2**40 + 2))


@case
def padded_uint() -> Iterator[Sample]:
    sample = Sample(e.TRACES)
    sample.records = [("H", b"\x81" + b"\x80" * 8 + b"\0" + b"\x81\0")]
    yield sample


@case
def every_search_and_ending() -> Iterator[Sample]:
    sample = Sample(e.TRACES)
    for n in range(7):
        sample.begin(e.Run(search=n % 5, seed=2**64 - 1 - n, settings=[(b"n", b"%d" % n)]))
        sample.solution(nan, None, [])
        sample.solution(n + 0.5, None, [])
        sample.end(e.Result(ending=n, reason=b"why", known=1 << n % 4, cost=n + 0.5))
    yield sample


@case
def totals_only() -> Iterator[Sample]:
    sample = Sample(e.TRACES)
    sample.begin(e.Run(flags=2))
    sample.iteration(0, 0, 18)
    sample.iteration(2**62, 2**62, 20)
    yield sample.end(e.Result(2**64 - 1, expanded=2**63, max_depth=2**32 - 1))


@case
def every_column_and_outcome() -> Iterator[Sample]:
    sample = trace(2 * EXTRAS - 1, [b"x", b"y"])
    sample.plain([Event(n % 4, n, 3 * n, n // 3 * 3 - 3 if n > 2 else None, n / 3, x,
                        n if n else None, b"s" * n, n / 7, (-x, n * 1e10))
                  for n, x in enumerate(ODD_REALS)])
    yield sample.end()


@case
def every_set_of_columns() -> Iterator[Sample]:
    sample = Sample(e.TRACES)
    for columns in range(BASIC, 2 * EXTRAS, 4):
        extras = [6.5] if columns & EXTRAS else []
        sample.begin(e.Run(columns, extras=[b"x"] * len(extras)))
        sample.plain([Event(0, EXPANDED, 0, None, 1, 2, 3, b"a", 4, extras),
                      Event(1, QUEUED, 1, 0, 7, 8, None, b"", 9, extras),
                      Event(1, GOAL, 1, 0, 7, 8, 2**32 - 2, b"b", 10, extras)])
        sample.end()
    yield sample


@case
def every_form_of_series() -> Iterator[Sample]:
    whole = [0.0, -2.0**31, 2.0**31 - 1, 255, 256]
    for form, values in (0, whole), (0, [7.0] * 40), (1, ODD_REALS * 9), (2, ODD_REALS), (1, [.5]):
        for start in None, 0, -2**63:
            sample = trace(BASIC | G)
            sample.plain([Event(0, LEAF, n, None, g) for n, g in enumerate(values)], form=form,
                         start=start)
            yield sample.end()


@case
def runs_steps_and_sums() -> Iterator[Sample]:
    sample = trace(BASIC | G | H)
    costs = [(0.1, 0.9), (0.30000000000000004, 0.7), (0.5, 2.5)]
    body = (e.runs([0], [3]) + e.runs([LEAF, CUTOFF], [2, 1])
            + e.uint(3) + e.real_series([0.1, 0.2, 0.2], 1)
            + e.uint(4, 3) + e.real_series([1, 0, 2], 0))
    sample.block(e.Block(body, 3, 3, BASIC | G | H),
                 [Event(0, LEAF if n < 2 else CUTOFF, n, None, *it) for n, it in enumerate(costs)])
    yield sample.end()


@case
def every_width_of_series() -> Iterator[Sample]:
    sample = trace(BASIC | VISIT)
    for width in range(1, 9):
        first, gap = 256**width // 8, 256**width // 16 + 5
        body = e.series([0, 0], width=width) + e.series([1, 2], 9, width) + e.series([0, gap])
        sample.block(e.Block(body, 2, columns=BASIC | VISIT, first_visit=first),
                     [Event(0, CUTOFF, first, None), Event(0, LEAF, first + 1 + gap, None)])
    yield sample.end()


@case
def parents_follow_from_depths() -> Iterator[Sample]:
    sample = trace(BASIC | PARENT)
    sample.plain([Event(0, EXPANDED, 0, None), Event(1, EXPANDED, 1, None)])
    sample.plain([Event(1, SKIPPED, 2, 0), Event(2, LEAF, 2, 1), Event(5, LEAF, 3, None)],
                 without=PARENT)
    sample.steps([Event(0, EXPANDED, 4, None), Event(3, LEAF, 5, 2)], iteration=3)
    sample.plain([Event(4, LEAF, 6, 5), Event(1, LEAF, 7, 4)], iteration=3, without=PARENT)
    sample.end()
    sample.begin(e.Run())
    sample.plain([Event(1, LEAF, 0, None)], iteration=9)
    yield sample.end()


@case
def numbers_may_skip_in_a_filtered_run() -> Iterator[Sample]:
    sample = Sample(e.TRACES)
    sample.begin(e.Run(BASIC | VISIT | PARENT, flags=1))
    sample.iteration(4, 100, 7)
    sample.plain([Event(3, LEAF, 110, 2), Event(4, QUEUED, 120, 110), Event(3, LEAF, 120, None)],
                 iteration=4, first_visit=105)
    sample.steps([Event(4, LEAF, 200, 120)], iteration=4)
    sample.plain([Event(9, LEAF, 2**62, 0)], iteration=2**62, first_visit=201)
    yield sample.end()


@case
def steps_with_each_set_of_columns() -> Iterator[Sample]:
    events = depth_first(5)
    for n in range(8):
        sample = trace(BASIC | n * G)
        sample.steps(events[:50], length=n + 1)
        sample.plain(events[50:60], form=0)
        sample.steps(events[60:], length=8 - n)
        yield sample.end()


@case
def steps_with_rare_phrases() -> Iterator[Sample]:
    sample = trace(BASIC | G | H | ACTION)
    sample.steps(depth_first(9), length=2)
    yield sample.end()


@case
def steps_at_their_limits() -> Iterator[Sample]:
    sample = trace(BASIC | G | H)
    body = e.Steps((2**24 - 257, 2**30, -2**30), [2],
                   [(256, -256), (0, 4), (256, -256), (-256, 256)]).encode()
    sample.block(e.Block(body, 2, columns=BASIC | G | H, encoding=1),
                 [Event(2**24 - 1, EXPANDED, 0, None, 2**30 + 512, -2**30 - 768),
                  Event(2**24 - 257, GOAL, 1, None, 2**30, -2**30)])
    yield sample.end()


@case
def levels_of_each_width() -> Iterator[Sample]:
    """Sections and blocks begin and end anywhere in the tree, and other blocks lie between."""
    for width, least, stride in (0, 0, 0), (1, 255, 2), (2, 255, 1), (4, 255, 1), (8, 0, 255):
        puzzle, sample = Puzzle(width, least, stride), trace(LEVELS_COLUMNS)
        events, end = puzzle.events, len(puzzle.events)
        sample.plain(events[:1])
        for cuts in (1, 2, 9, 40), (40, 41), (41, end // 2, end - 3):
            sample.levels(events[cuts[0]:cuts[-1]], MODES,
                          [puzzle.section(*span) for span in zip(cuts, cuts[1:])])
        sample.steps(events[-3:])
        yield sample.end()


@case
def levels_at_their_limits() -> Iterator[Sample]:
    sample = trace(LEVELS_COLUMNS)
    chain = [(2**32 - 2 - n, [(n + 1) % 256]) for n in range(256)]
    sample.levels([Event(n, EXPANDED, n - 1, n - 2 if n > 1 else None, n, 256 - n, 2**32 - 2 - n)
                   for n in range(1, 256)],
                  chain, [e.Section([(0, 0, 0)], [(1, 1, 256)] * 255, 255)])
    sample.levels([Event(255, CUTOFF, 255, 253, 255, 255)], [(None, [0])],
                  [e.Section([(0, 255, 1)] * 254 + [(0, 255, 0)], [(0, 0, 0)] * 254 + [(1, 0, 0)])])
    sample.end()
    sample.begin(e.Run(LEVELS_COLUMNS))
    events = list[Event]()

    def visit(depth: int, parent: int | None) -> None:
        number = len(events)
        if number < 2**16 - 1:
            events.append(Event(depth, EXPANDED if depth < 8 else CUTOFF, number, parent, depth, 5))
            for _ in range(4 if depth < 8 else 0):
                visit(depth + 1, number)

    for _ in range(4):
        visit(1, None)
    counts = [sum(it.depth == depth for it in events) for depth in range(1, 9)]
    sample.levels(events, [(None, [0] * 4)],
                  [e.Section(levels=[(n, n, 6) for n in counts[:-1]] + [(counts[-1], 0, 5)])])
    yield sample.end()


@case
def extras_of_every_type() -> Iterator[Sample]:
    integers = [2**63 - 1, None, -2**63, 2**53 + 1, None]
    reals = [0.5, nan, -0.0, inf, 3.0]
    texts = [b"beta", b"", None, "\tș".encode(), b"beta"]
    types = e.INTEGER, e.REAL, e.TEXT
    sample = Sample(e.TRACES)
    sample.begin(e.Run(BASIC | EXTRAS, flags=4, extras=[b"n", b"x", b"why"], types=types))
    for first, count in (0, 5), (5, 1):
        body = (e.series([0] * count) + e.series([LEAF] * count)
                + e.integer_values(integers[-count:]) + e.real_series(reals[-count:], 2)
                + e.text_values(texts[-count:]))
        rows = list(zip(integers, reals, texts))[-count:]
        sample.block(e.Block(body, count, None, BASIC | EXTRAS, 3, 0, first, 3, (0, *types)),
                     [Event(0, LEAF, first + n, None, extras=row) for n, row in enumerate(rows)])
    yield sample.end()


@case
def huffman_trees_of_each_shape() -> Iterator[Sample]:
    chance = random.Random(2)
    for count, symbols, lean in (5, 1, 1), (9, 2, 1), (3000, 2, 40), (700, 25, 1), (2000, 256, 1):
        depths = chance.choices(range(symbols), [lean] + [1] * (symbols - 1), k=count)
        body = p.column(p.words(depths, 1)) + p.column(p.words([LEAF] * count, 0))
        latest: dict[int, int] = {}
        events = []
        for number, depth in enumerate(depths):
            events.append(Event(depth, LEAF, number, latest.get(depth - 1)))
            latest[depth] = number
        sample = trace()
        sample.block(e.Block(body, count, encoding=4, typed=[0]), events)
        yield sample.end()


@case
def predictions_from_each_source() -> Iterator[Sample]:
    """The residues are worked out by hand."""
    columns, types = 2 * EXTRAS - 1 - VISIT, (e.INTEGER, e.TEXT)
    events = [
        Event(0, EXPANDED, 0, None, 0, 7, None, b"1,20,3", 0.5, (-5, None)),
        Event(1, QUEUED, 1, 0, 1, nan, 0, b"1,2,30", 0.75, (None, None)),
        Event(1, EXPANDED, 1, 0, 1, 6, 0, b"x", 1.5, (5, b"cut")),
        Event(257, LEAF, 2, 0, 257, 9, 2**32 - 2, b"", 2.5, (2**31 - 1, b"")),
        Event(2, GOAL, 3, 1, 2, -2**31, 3, b"x100,", 1.75, (-5, b"cut")),
    ]
    body = (p.column(p.words([0, 1, 1, 257, 2], 5))
            + p.column(p.words([0, 5, -5, 2, 2], 1), 3, 1)
            + p.column(p.huffman(b"\1\0\0\0\0") + p.words([-1, -1, -2, -2], 4), 1, 2, missing=1)
            + p.column(p.words([0] * 5, 0), 1, 0)
            + p.column(e.packed(b"\0\1\0\0\0") + p.words([7, -1, 2, 2**31 - 6], 2), 4, 5, missing=1)
            + p.column(p.words([0, 1, 1, -1, 4], 1))
            + p.changes(4, p.rows(b",", [[129, 148, 131], [0, -18, 27], [-9, -148, -131],
                                         [-129, -148, -131], [0, 49, 48, 48, 44]]))
            + p.changes(2, e.real_series([0.5, 0.25, 1, 2, -0.75], 2))
            + p.column(p.words([-5, 0, 2**31 - 6, 0], 2), 4, 9, negated=True, missing=2 + 5)
            + p.column(e.uint(2) + e.packed(e.text(b"cut", b"")) + p.words([0, 0, 1, 2, 1], 1)))
    sample = Sample(e.TRACES)
    sample.begin(e.Run(columns, flags=4, extras=[b"alpha", b"why"], types=types))
    sample.block(e.Block(body, 5, 4, columns, 4, 0, 0, 2, (0, *types)), events)
    yield sample.end()


@case
def late_values_replace_those_of_a_block() -> Iterator[Sample]:
    columns = BASIC | G | H | ACTION | STATE | TIME
    sample = trace(columns)
    unknown = e.real_series([nan] * 3, 2)
    body = (e.series([0, 1, 1]) + e.series([EXPANDED, QUEUED, EXPANDED]) + unknown * 2
            + e.series([0] * 3) + e.packed(e.text(b"", b"q", b"")) + unknown)
    sample.block(e.Block(body, 3, 2, columns, 3, typed=[columns - DEPTH]),
                 [Event(0, EXPANDED, 0, None, nan, 2.5, None, b"", nan),
                  Event(1, QUEUED, 1, 0, nan, nan, None, b"q", nan),
                  Event(1, CUTOFF, 1, 0, 1, 2, 3, b"s", 4)])
    sample.plain([Event(2, LEAF, 2, 1)])
    sample.add(e.late_values(0, e.uint(2, columns - DEPTH, CUTOFF) + e.real(1, 2) + e.uint(4)
                             + e.text(b"s") + e.real(4), e.uint(0, H) + e.real(7)))
    sample.plain([Event(1, LEAF, 3, 0)])
    sample.add(e.late_values(0, e.uint(0, H) + e.real(2.5)))
    yield sample.end()


@case
def standard_columns_are_added() -> Iterator[Sample]:
    sample, leaf = Sample(e.TRACES), e.series([0]) + e.series([LEAF])
    sample.begin(e.Run(flags=24), e.Run(BASIC | H | STATE))
    sample.block(e.Block(leaf), [Event(0, LEAF, 0, None, h=nan, state=b"")])
    sample.block(e.Block(leaf, encoding=3, first_visit=1, typed=[G | H]),
                 [Event(0, LEAF, 1, None, h=2.5, state=b"")])
    sample.add(e.change_extra(69, b"", 0))
    sample.block(e.Block(leaf + e.real_series([3], 0), 1, 1, BASIC | H, first_visit=2),
                 [Event(0, LEAF, 2, None, h=3, state=b"")])
    sample.add(e.late_values(1, e.uint(0, G | H) + e.real(1, 2.5)))
    sample.add(e.change_extra(71, b"", 0))
    yield sample.end()


@case
def extras_are_added_and_widened() -> Iterator[Sample]:
    sample, leaf = Sample(e.TRACES), e.series([0]) + e.series([LEAF])
    sample.begin(e.Run(flags=8),
                 e.Run(BASIC | EXTRAS, extras=[b"a", b"b"], types=[e.TEXT, e.REAL]))
    sample.steps([Event(0, LEAF, 0, None, extras=(None, nan))])
    sample.block(e.Block(leaf, encoding=3, first_visit=1, typed=[EXTRAS]),
                 [Event(0, LEAF, 1, None, extras=(b"1e+21", 5.0))])
    sample.add(e.change_extra(0, b"a", e.INTEGER))
    sample.add(e.change_extra(1, b"b", e.INTEGER))
    sample.block(e.Block(leaf + e.integer_values([2**63 - 1]) + e.integer_values([-3]), 1, 1,
                         BASIC | EXTRAS, 3, 0, 2, 2, (0, e.INTEGER, e.INTEGER)),
                 [Event(0, LEAF, 2, None, extras=(b"9223372036854775807", -3.0))])
    sample.add(e.change_extra(0, b"", e.REAL))
    sample.add(e.late_values(1, e.late_extras(0, (e.REAL, 1e21), (e.INTEGER, 5))))
    sample.add(e.change_extra(1, b"", e.REAL))
    sums = e.real_series([0.1 + 0.2], 2) * 2
    sample.block(e.Block(leaf + sums, 1, 1, BASIC | EXTRAS, 0, 0, 3, 2),
                 [Event(0, LEAF, 3, None, extras=(b"0.30000000000000004", 0.1 + 0.2))])
    sample.add(e.change_extra(0, b"", e.TEXT))
    yield sample.end()


@case
def an_index_may_list_any_blocks() -> Iterator[Sample]:
    for make in (every_trace_record, parents_follow_from_depths, levels_of_each_width,
                 numbers_may_skip_in_a_filtered_run, extras_are_added_and_widened):
        for stride in 1, 2:
            for sample in make():
                first, *rest = sample.index_entries[::stride]
                sample.index_pages = [first, b"", b"".join(rest)]
                yield sample


@case
def largest_blocks() -> Iterator[Sample]:
    sample = trace()
    sample.plain([Event(0, LEAF, n, None) for n in range(2**16)])
    body = e.Steps((1, 0, 0), [8], [[0] * 8, [LEAF] * 8], bytes(2**17)).encode()
    sample.block(e.Block(body, 2**20, encoding=1, first_visit=2**16),
                 [Event(1, LEAF, 2**16 + n, 2**16 - 1) for n in range(2**20)])
    yield sample.end()


@case
def largest_states_depth_and_extras() -> Iterator[Sample]:
    sample = trace(BASIC | STATE | TIME | EXTRAS, [b"x%d" % n for n in range(64)])
    sample.plain([Event(2**24 - 1, LEAF, n, None, state=b"%d" % n * (MIB - 1), extras=range(64))
                  for n in range(8)])
    yield sample.end()


@case
def largest_records() -> Iterator[Sample]:
    sample = Sample(e.TRACES)
    sample.add(("x", bytes(16 * MIB)))
    sample.set_commands(b"c" * (16 * MIB - 1))
    sample.begin(e.Run())
    for _ in range(8):
        sample.name_actions(b"n" * (16 * MIB - 16))
    sample.solution(0, None, [(0, 0, None, b"s" * (MIB - 1))] * 17)
    yield sample.end()


@case
def largest_inflation() -> Iterator[Sample]:
    sample = Sample(e.PROBLEMS)
    for data in bytes(64 * MIB), bytes(63 * MIB) + random.Random(1).randbytes(2 * MIB):
        sample.add(e.asset(data))
        sample.problem(e.Problem(data=data))
    yield sample


@case
def widest_table() -> Iterator[Sample]:
    sample = Sample(e.TABLES)
    sample.table([(b"c%d" % n, 0) for n in range(1024)])
    sample.rows(range(1024))
    yield sample
