#!/usr/bin/env bats
# Large depth-first passes on tiles are swept in batches. Recording states turns that off, so
# the node-by-node engine is the reference here.
load common

KORF_2="13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6"
KORF_12="14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15"

visits_of() {
    ts-view "$1" | cut -f 2-10 | cksum
}

# agrees OPTION...: on problem.tsb, sweeping gives what the reference gives.
agrees() {
    ts-solve -q "$@" --record states problem.tsb >reference.tsb
    ts-solve -q "$@" --threads 1 problem.tsb >swept.tsb
    same "no ${SWEPT:-yes}" "$(swept reference.tsb) $(swept swept.tsb)"
    same "$(visits_of reference.tsb)" "$(visits_of swept.tsb)"
    same "$(ts-stat reference.tsb)" "$(ts-stat swept.tsb)"
    same "$(ts-stat --path reference.tsb)" "$(ts-stat --path swept.tsb)"
    same "$(ts-stat reference.tsb)" "$(ts-solve -q "$@" --record none problem.tsb | ts-stat)"
    same "$(ts-branch -q reference.tsb)" "$(ts-branch -q swept.tsb)"
    same "$(ts-dhgrid -q reference.tsb)" "$(ts-dhgrid -q swept.tsb)"
    for widest in none avx2; do
        TS_VECTORS=$widest ts-solve -q "$@" --threads 3 problem.tsb | cmp - swept.tsb
    done
    same "$(visits_of reference.tsb)" "$(TS_VECTORS=none visits_of swept.tsb)"
}

@test "a sweep visits what the engine does, under every heuristic" {
    ts-gen tiles 806547231 >problem.tsb
    for heuristic in zero misplaced misplaced-blank manhattan manhattan-blank; do
        agrees --idastar --heuristic "$heuristic" --max-nodes 300000
    done
    ts-gen tiles "$KORF_12" >problem.tsb
    for heuristic in manhattan linear-conflict; do
        agrees --idastar --heuristic "$heuristic"
    done
    ts-gen tiles "$KORF_2" >problem.tsb
    agrees --idastar --heuristic pdb-5-5-5 --max-nodes 300000
}

@test "a sweep visits what the engine does, on every size of board" {
    for size in 2x5 5x2 3x4 5x3 4x5 5x5; do
        ts-gen tiles --size "$size" --count 1 --walk 200 >problem.tsb
        agrees --idastar --max-nodes 300000
    done
}

@test "conflicts and databases in batches are those of the engine, with one view or two" {
    for shape in 3x5:1 4x4:5 5x4:19 5x5:1; do
        IFS=x: read -r rows columns blank <<<"$shape"
        goal=$({ seq "$blank" -1 0 && seq $((blank + 1)) $((rows * columns - 1)); } | xargs)
        ts-gen tiles --size "${rows}x$columns" --goal "$goal" --count 1 >problem.tsb
        for heuristic in linear-conflict pdb; do
            agrees --idastar --heuristic "$heuristic" --max-nodes 30000
        done
    done
}

@test "a sweep honours weights, depth limits, undo moves and other goals" {
    ts-gen tiles "$KORF_2" >problem.tsb
    agrees --idastar --weight 1.25 --max-nodes 300000
    agrees --idastar --max-depth 20 --max-nodes 300000
    agrees --idastar --allow-undo --max-nodes 300000
    agrees --dfs --max-depth 15
    ts-gen tiles 724506831 --goal 123456780 >problem.tsb
    agrees --ids
    ts-gen tiles 102345678 >problem.tsb
    SWEPT=no agrees --dfs --max-depth 22 # the goal comes before any batch
}

@test "a limit on visits falls on the same visit, even beside the goal" {
    ts-gen tiles 724506831 >problem.tsb
    for limit in 461145 461146 461147 400001; do
        agrees --idastar --heuristic misplaced --max-nodes "$limit"
    done
}

@test "a search of many tasks is the same with any number of threads" {
    ts-gen tiles "$KORF_2" >problem.tsb
    for limit in 9000000 20000000; do
        ts-solve -q --idastar --max-nodes "$limit" --threads 1 problem.tsb >one.tsb
        ts-solve -q --idastar --max-nodes "$limit" --threads 2 problem.tsb | cmp - one.tsb
        TS_VECTORS=none ts-solve -q --idastar --max-nodes "$limit" --threads 7 problem.tsb | cmp - one.tsb
    done
    # Going on past goals is never swept, and up to the first goal is the same search.
    ts-solve -q --idastar --exhaust --max-nodes 15300448 problem.tsb >reference.tsb
    same "no yes" "$(swept reference.tsb) $(swept one.tsb)"
    same "$(visits_of reference.tsb)" "$(visits_of one.tsb)"
    same 55:15300441 "$(ts-stat one.tsb | cells length,generated)"
}
