from collections.abc import Iterator
from typing import Any, final

VERSION: str
OUTCOMES: tuple[str, ...]

class Error(Exception): ...

# A name for messages; whether the bytes are a path; and the path, or else the stream itself.
_Input = tuple[str, bool, bytes]

# Gives the input's stamp, a tuple for each run or table, and the rows in all the tables.
def survey(
    __input: _Input, __all_events: bool, __details: bool
) -> tuple[bytes, list[tuple[Any, ...]], int]: ...

# The tuples hold the fields of the structs in read_plan.h, with each array as bytes.
@final
class Plan:
    def __new__(
        cls,
        __inputs: list[tuple[_Input, bytes]],
        __columns: list[tuple[str, int, str, bytes, bytes]],
        __parts: list[tuple[bool, bool, int, bytes, bytes]],
        __rows: int,
        __all_events: bool,
        __threads: int,
    ) -> Plan: ...
    def schema(self) -> object: ...
    def stream(self) -> object: ...
    # Each has its rows, and for each column either a list of texts, or numbers as bytes with
    # Arrow's bitmap of those that are not missing; and the words that its dictionary has gained.
    def chunks(self) -> Iterator[tuple[int, list[tuple[Any, bytes | None, list[str]]]]]: ...
