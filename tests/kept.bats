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

@test "the files of release 1.1 hold the records that they are kept for" {
    records() {
        PYTHONPATH=$ROOT/tests python3 -c 'import sys
from faults import records_of
print(*(chr(record[3]) for record in records_of(open(sys.argv[1], "rb").read())))' "$KEPT/1.1/$1.tsb"
    }
    records late-values | holds -w L
    records changed-columns | holds -w X
    records index | holds -w x
    same "9007199254740993:0.5:open -9223372036854775808:NA:too deep NA:Inf:NA" \
        "$(ts-view "$KEPT/1.1/typed-columns.tsb" | cells hash,share,reason)"
    same "7:done 3:beta" "$(ts-view "$KEPT/1.1/late-values.tsb" | cells score,reason)"
    same "1:NA 2.5:late" "$(ts-view "$KEPT/1.1/changed-columns.tsb" | cells score,note)"
    records recorded | holds -w X
    same "2.5:NA:7 NA:left:NA" "$(ts-view "$KEPT/1.1/recorded.tsb" | cells h,action,score)"
    tsb_listing --seek "$KEPT/1.1/index.tsb" | grep ^event | cmp - <(grep ^event "$KEPT/1.1/index.txt")
}
