"""The parts of predicted blocks, for the conformance files. Like encode.py, it checks nothing."""

from collections import Counter
from collections.abc import Sequence

from encode import integer, packed, series, uint


def bitmap(bits: Sequence[int]) -> bytes:
    """The bits that a reader must ignore are set."""
    padded = [*bits, *[1] * 7]
    return bytes(sum(padded[at + n] << n for n in range(8)) for at in range(0, len(bits), 8))


def segment(data: bytes) -> bytes:
    """Any whole tree will do. It is as deep as it may be, or else as shallow."""
    symbols = bytes(symbol for symbol, _ in Counter(data).most_common())
    count, longest = len(symbols), (len(symbols) - 1).bit_length()
    if count == 1:
        return uint(1) + symbols
    short = 2**longest - count
    depths = ([*range(1, count), count - 1] if count <= 25
              else [longest - 1] * short + [longest] * (count - short))
    codes, place = {}, 0
    for symbol, depth in zip(symbols, depths):
        codes[symbol], place = f"{place:024b}"[:depth], place + 2**(24 - depth)

    def node(path: str) -> bytes:
        if path in codes.values():
            return b""
        bits = bitmap([int(codes[it][len(path)]) for it in data if codes[it].startswith(path)])
        return (bits if len(bits) < 16 else segment(bits)) + node(path + "0") + node(path + "1")

    return uint(count) + symbols + uint(*map(depths.count, range(1, depths[-1] + 1))) + node("")


def huffman(data: bytes) -> bytes:
    trees = segment(data)
    return uint(len(data), 1, len(trees)) + trees


def words(values: Sequence[int], form: int) -> bytes:
    head = uint(form)
    if form >= 3:
        head += integer(values[0] - 1)
        values = [1] + [b - a for a, b in zip(values, values[1:])]
    if form % 3 < 2:
        base = min(values)
        offsets = huffman(bytes(n - base for n in values)) if form % 3 else b""
        return head + integer(base) + offsets
    listed = list(values[:2])
    return (head + uint(len(listed)) + series(listed)
            + huffman(bytes(listed.index(n) if n in listed else 255 for n in values))
            + series([n for n in values if n not in listed]))


def column(body: bytes, source: int = 0, other: int = 0, negated: bool = False,
           missing: int = 0) -> bytes:
    named = uint(2 * other + negated) if source else b""
    return uint(1, source) + named + uint(missing, len(body)) + body


def changes(source: int, body: bytes) -> bytes:
    return uint(2, source, len(body)) + body


def rows(separator: bytes, differences: Sequence[Sequence[int]]) -> bytes:
    """Of eight symbols each."""
    marks = bytes(sum(bool(n) << at for at, n in enumerate(row)) for row in differences)
    return (separator + uint(1) + huffman(marks)
            + packed(bytes(n % 256 for row in differences for n in row if n)))
