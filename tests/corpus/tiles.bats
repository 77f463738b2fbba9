#!/usr/bin/env bats
# Korf's 100 fifteen-puzzle instances.
load ../common

solve() {
    ts-gen tiles --from - | ts-solve --idastar --record none "$@" | ts-stat
}

@test "Korf's instances under 50 million nodes have their lengths and node counts" {
    awk 'NR == 1 || $3 < 50e6' "$CORPUS/tiles/korf100-answers.tsv" >answers
    [ "$(wc -l <answers)" -gt 40 ]
    awk 'NR == FNR { wanted[$1]; next } $1 in wanted' answers "$CORPUS/tiles/korf100.txt" | solve >found
    same "$(cells id,length,generated <answers)" "$(cells problem,length,generated <found)"
}

@test "pattern databases find the optimal length of all 100" {
    solve --heuristic pdb <"$CORPUS/tiles/korf100.txt" >found
    same "$(cells id,length <"$CORPUS/tiles/korf100-answers.tsv")" "$(cells problem,length <found)"
}
