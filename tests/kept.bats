#!/usr/bin/env bats
# Stored data keeps opening: see kept/README.md.
load common

export PYTHONDONTWRITEBYTECODE=1
KEPT=$ROOT/tests/kept

@test "both readers list every kept file as it was listed when written" {
    for file in "$KEPT"/*/*.tsb; do
        cd "${file%/*}"
        tsb_listing "${file##*/}" | cmp - "${file%.tsb}.txt"
        "$ROOT/format-spec/decode.py" "${file##*/}" | cmp - "${file%.tsb}.txt"
    done
}

@test "the tools still understand the kept problems, trees and tables" {
    same "724506831 maze7x7-1 maze7x7-2 romania tsp5-1 tree-1 queens4-1" \
        "$(ts-solve -q --hill steepest "$KEPT/1/problems.tsb" | ts-stat | cells problem)"
    same 15 "$(ts-evaltree "$KEPT/1/trees.tsb" | cells nodes)"
    same "run bin frequency period strength" "$(ts-smooth "$KEPT/1/spectrum.tsb" | first -n 1 | xargs)"
    # The search was cut short at 120 visits.
    same 120 "$(ts-merge "$KEPT/1/grid.tsb" | awk 'NR > 1 { sum += $4 } END { print sum }')"
}
