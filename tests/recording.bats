#!/usr/bin/env bats
# The examples of recording one's own search.
load common

# build COMPILER FILE: against the shared library, as a user would.
build() {
    ln -s "$BUILD"/lib/libtsb.so.*.*.* libtsb.so.1
    # shellcheck disable=SC2086
    $1 ${CFLAGS-} -Wall -Wextra -Werror -I"$ROOT/libtrace" "$ROOT/examples/recording/$2" \
        libtsb.so.1 -Wl,-rpath,"$PWD" -o search
}

@test "depth-first, from C: the tree of six queens" {
    build "${CC:-cc}" depth_first.c
    same "1 6 20 36 46 40 4" "$(./search | ts-depthcount | cells nodes)"
    run -1 bash -c './search >/dev/full'
    [[ $output = *"cannot record"* ]]
}

@test "best-first, from C++: 100 is 1100100, so six doublings and two additions" {
    build "${CXX:-c++}" best_first.cpp
    ./search >trace
    same "solved:8" "$(ts-stat trace | cells outcome,cost)"
    ts-view trace | awk 'NR > 2 && $11 != state[$4] + 1 && $11 != 2 * state[$4] { exit 1 }
                         { state[$3] = $11 }'
    ts-check trace
}

@test "printed rows, from Python: the jugs take six moves" {
    python3 "$ROOT/examples/recording/print_rows.py" | ts-import --search graph >trace
    same "NA fill pour empty pour fill pour" "$(ts-stat --path trace | cells action)"
    ts-check trace
}
