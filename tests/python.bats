#!/usr/bin/env bats
# The Python module, with Debian's packages. python/arrow.bats has the other consumers.
load common
PATH=$BUILD/python/bin:$PATH
export PYTHONDONTWRITEBYTECODE=1

pytest() {
    python3 -m pytest "$ROOT/tests/python/$1"
}

@test "reading" {
    pytest test_reading.py
}

@test "recording" {
    pytest test_recording.py
}

@test "recording, when things go wrong" {
    pytest test_mishaps.py
}

@test "the recursive example: Nim with 3, 4 and 5 is won, by taking 2 from the first heap alone" {
    python3 "$ROOT/examples/recording/alpha_beta.py" >nim.tsb
    same "NA:1 3 from heap 0:1 2 from heap 0:-1" \
        "$(ts-filter --depth :1 nim.tsb | ts-view | cells action,score)"
}

@test "the manual's programs print what it says" {
    sed -n '/^\.Sh EXAMPLES/,$p' "$ROOT/man/tsb-python.3" |
        awk '/^\.Ed/ { inside = 0 } inside; /^\.Bd/ { inside = 1 }' >examples.py
    same "$(sed -n 's/^print.*  # //p' examples.py)" "$(python3 examples.py)"
}

@test "the stubs describe the extension" {
    skip_if_sanitized
    MYPYPATH=$BUILD/python python3 -m mypy.stubtest tsb._core
}
