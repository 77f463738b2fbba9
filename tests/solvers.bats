#!/usr/bin/env bats
# The page on solvers prints what it shows, and its answers are the solvers' own counts.
load common
PATH=$BUILD/python/bin:$PATH

# As if the library were installed here.
install_library() {
    ln -s "$BUILD"/lib/libtsb.so.*.*.* libtsb.so.1
    printf '%s\n' "Name: tsb" "Description: tsb" "Version: 1" "Cflags: -I$ROOT/libtrace ${CFLAGS-}" \
        "Libs: -L$PWD -l:libtsb.so.1 -Wl,-rpath,$PWD" >tsb.pc
    export PKG_CONFIG_PATH=$PWD
}

# said PATTERN: the numbers in the solvers' own lines that match.
said() {
    grep "$1" printed | grep -oE '[0-9]+' | xargs
}

@test "every section works as written" {
    skip_if_sanitized
    cp "$ROOT"/examples/solvers/* .
    install_library
    follow_page README.md

    same "$(said '^cost')" "$(ts-stat astar.tsb greedy.tsb | cells cost,expanded | tr : ' ')"
    same "$(said '^expanded until')" "$(ts-stat --heuristic astar.tsb | cells before_last_layer)"
    same "$(said '^nodes')" "$(ts-count --sum "reason == 'beta'" --sum 'tried == 1' left.tsb centre.tsb |
        tail -n +2 | cut -f2,4,5 | xargs)"
    same "$(said '^optimum')" "$(ts-stat knapsack.tsb | cells cost,visits | tr : ' ') $(
        ts-count --all-events --where "outcome == 'skipped'" knapsack.tsb | cells count)"
    same "$(said '^length')" "$(ts-stat ruler.tsb | cells cost,visits | tr : ' ') $(
        ts-count --by outcome ruler.tsb | cells count | awk '{ print $3, $2 }')"
    same "$(said '^[a-z]* expanded')" "$(ts-stat paths.tsb | cells expanded)"
    head -c 4 paths.png | holds PNG
}
