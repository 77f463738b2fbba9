#!/usr/bin/env bats
# What all kinds of problem share, then trees and queens.
load common

runs() {
    ts-solve | ts-stat | tail -n +2
}

depths() {
    ts-solve "$@" | ts-view | cells depth | tr ' ' '\n' | sort -n | uniq -c | awk '{ print $1 }' | xargs
}

@test "help lists the kinds, and each kind has its own" {
    ts-gen --help >help
    for kind in tiles tree tsp queens; do
        grep -q "^  $kind " help
        ts-gen "$kind" --help | holds -- --shard
    done
    ts-gen tiles --help | holds -- --walk
    for kind in grid graph; do ts-gen $kind --help | holds -- '--count N .*only the first N'; done
}

@test "a missing, unknown or misplaced kind is refused" {
    refuses "no kind of problem" ts-gen
    refuses "unknown kind of problem 'tile'" ts-gen tile --size 3x3
    refuses "the kind comes first" ts-gen -q tiles
    refuses "unexpected '3'" ts-gen tree 3
}

@test "shards together are the whole, for random and listed problems" {
    for problems in "tiles --count 7" "tiles --distance 3 --all" "tsp --cities 6 --count 7" \
        "tree --branching 3 --depth 4 --prune 0.3 --goals 1 --count 7"; do
        read -ra words <<<"$problems"
        ts-gen "${words[@]}" | runs >whole
        for shard in 1 2 3; do
            same "$(sed -n "$shard~3p" whole)" "$(ts-gen "${words[@]}" --shard "$shard/3" | runs)"
        done
    done
    for shard in 0/3 4/3 3 /3 1/0 a/b; do
        refuses "expected I/N" ts-gen tiles --count 1 --shard "$shard"
    done
}

@test "the seed alone decides what is random" {
    cmp <(ts-gen tiles --count 5) <(ts-gen tiles --count 5)
    same "$(ts-gen tiles --count 5 | runs)" "$(ts-gen tiles --count 9 --seed 1 | runs | first -5)"
    [ "$(ts-gen tiles --count 5 | runs)" != "$(ts-gen tiles --count 5 --seed 2 | runs)" ]
}

@test "a stream with no problems is valid, and solves nothing" {
    : >empty.txt
    for problems in "--count 0" "--count 1 --shard 2/2" "--distance 32 --all" "--from empty.txt"; do
        read -ra words <<<"$problems"
        ts-gen tiles "${words[@]}" >none.tsb
        ts-solve none.tsb >runs.tsb
        same 1 "$(ts-stat runs.tsb | wc -l)"
    done
}

@test "a tree has the branching asked for, level by level" {
    same "1 3 9 27 81 243" "$(ts-gen tree --branching 3 --depth 5 | depths --dfs)"
    same "1 2 6 12 36 72" "$(ts-gen tree --branching 2,3 --depth 5 | depths --bfs)"
    same "1 4 4 8" "$(ts-gen tree --branching 4,1,2 | depths --dfs)"
    same exhausted:1 "$(ts-gen tree --branching 9 --depth 0 | ts-solve | ts-stat | cells outcome,visits)"
}

@test "a pruned tree is the same in any order, and of the expected size" {
    ts-gen tree --branching 4 --depth 6 --prune 0.25 --count 200 >trees.tsb
    ts-solve --dfs trees.tsb | ts-stat | cells visits >sizes
    same "$(cat sizes)" "$(ts-solve --bfs trees.tsb | ts-stat | cells visits)"
    # Three children on average: 1 + 3 + ... + 3^6.
    near 1093 "$(tr ' ' '\n' <sizes | awk '{ sum += $1 } END { print sum / NR }')" 100
}

@test "a tree has exactly its goals, on leaves, however it is pruned" {
    for goals in 1 5 80 81; do
        ts-gen tree --branching 3 --depth 4 --prune 0.9 --goals "$goals" | ts-solve --dfs --exhaust |
            ts-view | cells outcome,depth | tr ' ' '\n' | grep goal | uniq -c | xargs >found
        same "$goals goal:4" "$(cat found)"
    done
    refuses "82 goals do not fit on 81 leaves" ts-gen tree --branching 3 --depth 4 --goals 82
}

@test "every set of leaves is as likely to be the goals" {
    # The first of 2 goals among 4 leaves is visit 3, 4 or 6, in the ratio 3:2:1.
    ts-gen tree --branching 2 --depth 2 --goals 2 --count 6000 | ts-solve --dfs | ts-stat |
        cells visits | tr ' ' '\n' | sort | uniq -c | awk '{ print $1 }' | xargs >counts
    near "3000 2000 1000" "$(cat counts)" 150
}

@test "trees may be a million deep, or have more leaves than can be counted" {
    ts-gen tree --branching 1 --depth 1M --goals 1 | ts-solve --dfs | ts-stat >deep
    same solved:1000000 "$(cells outcome,cost <deep)"
    ts-gen tree --branching 10 --depth 500 --goals 3 --prune 1 | ts-solve --heuristic depth | ts-stat >wide
    same solved:500:501 "$(cells outcome,cost,visits <wide)"
}

@test "a tree's options are checked" {
    refuses "needs --branching" ts-gen tree --depth 3
    refuses "needs --depth" ts-gen tree --branching 3
    for branching in 0 "2," 2.5 -1 2-4 1000001; do
        refuses "--branching" ts-gen tree --branching "$branching" --depth 3
    done
    refuses "--prune" ts-gen tree --branching 2 --depth 3 --prune 1.5
}

@test "every neighbour of a queens board has as its h the pairs that attack" {
    ts-gen queens 8 --start "5 6 7 4 5 6 7 6" | ts-solve --hill steepest --record states |
        ts-view --all-events >view
    same 17 "$(head -2 view | cells h)"
    cut -f 8,11 view | awk 'NR > 1 {
        pairs = 0
        for (i = 2; i <= NF; i++)
            for (j = i + 1; j <= NF; j++)
                pairs += $i == $j || ($i - $j) ^ 2 == (i - j) ^ 2
        if (NF != 9 || pairs != $1) bad = 1
    } END { exit bad || NR < 4 }'
}

@test "steepest ascent solves about one eight-queens board in seven" {
    ts-gen queens 8 --count 2000 | ts-solve --hill steepest | ts-stat >runs.tsv
    near 280 "$(count solved runs.tsv)" 60
}

@test "queens: small boards, and bad requests" {
    same solved "$(ts-gen queens 1 | ts-solve --hill first | ts-stat | cells outcome)"
    same unsolvable "$(ts-gen queens 3 | ts-solve --hill first | ts-stat | cells outcome)"
    refuses "number of queens" ts-gen queens
    refuses "number of queens" ts-gen queens 0
    refuses "a row from 1 to 4" ts-gen queens 4 --start "1 2 3"
    refuses "a row from 1 to 4" ts-gen queens 4 --start "0 1 2 3"
    ts-gen queens 8 >queens.tsb
    refuses "--hill" ts-solve --astar queens.tsb
}
