#!/usr/bin/env bats
# The Python module, with Debian's packages. python/arrow.bats has the other consumers.
load common

pytest() {
    "$BUILD/python/bin/python3" -B -m pytest "$ROOT/tests/python/$1"
}

@test "reading" {
    pytest test_reading.py
}
