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
    cmp lecture.tsv "$FIRST/lecture.tsv"
}

@test "the lecture's table is within 15% of the means over all boards" {
    local -A means=([zero]=388293 [misplaced]=199.4 [manhattan]=66.8)
    for heuristic in zero misplaced manhattan; do
        near 1 "$(awk -v h=$heuristic -v mean="${means[$heuristic]}" \
            '$1 == 12 && $3 == h { print $4 / mean }' "$FIRST/lecture.tsv")" 0.15
    done
}
