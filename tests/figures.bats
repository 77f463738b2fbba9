#!/usr/bin/env bats
load common

FIGURES=$ROOT/examples/figures

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir first
    MAKEFLAGS='' make -s -j2 -C first -f "$FIGURES/Makefile" BUILD="$BUILD"
    export FIRST=$BATS_FILE_TMPDIR/first
}

@test "a second build gives the same tables and figures" {
    MAKEFLAGS='' LC_ALL=C make -s -j3 -f "$FIGURES/Makefile" BUILD="$BUILD"
    diff -r . "$FIRST"
    for figure in *.png; do [ -s "$figure" ]; done
}

@test "the gallery shows every figure, and its commands make the same ones" {
    cp "$FIGURES"/*.awk .
    awk '/^```/ { on = $0 == "```sh"; next } on' "$FIGURES/README.md" >commands.sh
    sh -e commands.sh
    for figure in "$FIRST"/*.png; do
        name=${figure##*/}
        cmp "$name" "$figure"
        grep -qF "(images/$name)" "$FIGURES/README.md"
        [ -s "$FIGURES/images/$name" ]
    done
    for animation in graph own-grid learning tree-astar; do cmp $animation.gif "$FIRST/$animation.gif"; done
    cmp lecture.tsv "$FIRST/lecture.tsv"
}

@test "depth-breadth search has the period of its subtrees" {
    # A ternary subtree of 2 levels has 13 nodes and one of 4 has 121. Their ancestors add a half.
    strongest() {
        awk -F '\t' -v run="$1" '$1 == run && $5 > most { most = $5; period = $4 }
            END { print period }' "$FIRST/hybrids.tsv"
    }
    near 121.5 "$(strongest 'depth-breadth 4')" 0.5
    near 13.5 "$(strongest 'depth-breadth 6')" 0.1
}

@test "the lecture's table is within 15% of the means over all boards" {
    local -A means=([zero]=388293 [misplaced]=199.4 [manhattan]=66.8)
    for heuristic in zero misplaced manhattan; do
        near 1 "$(awk -v h=$heuristic -v mean="${means[$heuristic]}" \
            '$1 == 12 && $3 == h { print $8 / mean }' "$FIRST/lecture.tsv")" 0.15
    done
}

@test "the lecture's table has nearly the effective branching factors that the lecture prints" {
    bstar() {
        awk -v h="$1" -v least="$2" 'NR > 1 && $1 >= least && $3 == h { print $9 }' "$FIRST/lecture.tsv" | xargs
    }
    near "1.79 1.45 1.30 1.24 1.22 1.24" "$(bstar manhattan 2)" 0.05
    near "1.79 1.48 1.34 1.33 1.38 1.42" "$(bstar misplaced 2)" 0.05
    # At distances 2 and 4 the lecture counts far more nodes than the mean over all boards.
    near "2.73 2.80 2.79 2.78" "$(bstar zero 6)" 0.15
}

@test "the gallery quotes the table's own counts for iterative deepening" {
    same "$(awk '$2 == "ids" { printf "%.0f\n", $8 }' "$FIRST/lecture.tsv" | xargs)" \
        "$(sed -n 's/^| Here//p' "$FIGURES/README.md" | tr -d '|' | xargs)"
}
