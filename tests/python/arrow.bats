#!/usr/bin/env bats
# The Python module with pyarrow, polars and DuckDB, on a later Python: make test-arrow
load ../common

@test "every test of the module, with every consumer of Arrow" {
    "$BUILD/python-arrow/bin/python3" -B -m pytest "$ROOT/tests/python" --arrow
}
