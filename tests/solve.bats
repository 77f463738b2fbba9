#!/usr/bin/env bats
# What each search visits, against values computed independently.
load common

BOARD=724506831

# board BOARD OPTION...
board() {
    ts-gen tiles "$1" | ts-solve "${@:2}"
}

tree() {
    ts-gen tree --branching 3 --depth 5 | ts-solve "$@"
}

# graph "FROM TO COST,..." OPTION...: from S to G, along directed arcs.
graph() {
    tr ',' '\n' <<<"$1" >arcs.txt
    ts-gen graph arcs.txt --directed --start S --goal G | ts-solve "${@:2}"
}

# How many visits each depth has.
by_depth() {
    ts-view | awk -F '\t' 'NR > 1 { n[$5]++ } END { for (d = 0; d in n; d++) print n[d] }' | xargs
}

# The (depth,interval):count of consecutive visits to a depth with no shallower one between.
intervals() {
    ts-view | awk -F '\t' 'NR > 1 {
        if ($5 in last) print "(" $5 "," NR - last[$5] ")"
        last[$5] = NR
        for (d = $5 + 1; d < 9; d++) delete last[d]
    }' | sort | uniq -c | awk '{ print $2 ":" $1 }' | xargs
}

@test "IDA* on the example board has the known thresholds, counts and depths" {
    board $BOARD --idastar >ida.tsb
    same "18:25 20:189 22:832 24:3253 26:1994" "$(ts-stat --by-iteration ida.tsb | cells threshold,visits)"
    same solved:26:26:6293:3837:6288 "$(ts-stat ida.tsb | cells outcome,cost,length,visits,expanded,generated)"
    same "0 1 1 2 3 2 1 2 3 4" "$(ts-view ida.tsb | first -11 | cells depth)"
    same "5 18 33 32 54 91 162 184 290 358 530 543 672 590 640 492 482 364 323 159 109 86 45 24 5 1 1" \
        "$(by_depth <ida.tsb)"
    same 19:461146 "$(board $BOARD --idastar --heuristic misplaced | ts-stat | cells iterations,visits)"
    same 10:15498 "$(board $BOARD --idastar --heuristic manhattan-blank | ts-stat | cells iterations,visits)"
}

@test "IDA* generates Korf's count on his second instance" {
    same 55:15300441 "$(board '13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6' --idastar --record none |
        ts-stat | cells length,generated)"
}

@test "the whole tree of a board has the known size, with and without undoing" {
    same "1 2 4 8 16 20 40 68 136 188 376 596 1192" "$(board 012345678 --dfs --exhaust --max-depth 12 | by_depth)"
    same "1 4 8 8 16 32 64 80 160 272 544 752 1504" "$(board $BOARD --dfs --max-depth 12 | by_depth)"
    for search in --dfs "--bfs --tree-search" "--ucs --tree-search" "--depth-breadth 4" "--breadth-depth 4"; do
        # shellcheck disable=SC2086
        same "1 2 6 16 48 128 384 1024 3072" "$(board 012345678 $search --exhaust --allow-undo --max-depth 8 | by_depth)"
    done
}

@test "the example board's tree has the known estimates" {
    same "0:18:1 1:17:3 1:19:1 2:16:5 2:18:3 3:15:2 3:17:4 3:19:2 4:14:2 4:16:8 4:18:4 4:20:2" \
        "$(board $BOARD --dfs --max-depth 4 | ts-view | cells depth,h | xargs -n1 | sort | uniq -c |
            awk '{ print $2 ":" $1 }' | xargs)"
}

@test "breadth-first search finds every board at its distance from the goal" {
    board 012345678 --bfs --exhaust --record states >all.tsb
    same "1 2 4 8 16 20 39 62 116 152 286 396 748 1024 1893 2512 4485 5638 9529 10878 16993 17110 23952 20224 24047 15578 14560 6274 3910 760 221 2" \
        "$(by_depth <all.tsb)"
    same "806547231 876041253" "$(ts-view all.tsb | tail -2 | cut -f11 | sort | xargs)"
}

@test "the optimal searches agree on the hardest board" {
    for search in --astar --idastar --bfs --ucs --dfbnb "--astar --tree-search"; do
        # shellcheck disable=SC2086
        same solved:31 "$(board 806547231 $search | ts-stat | cells outcome,cost)"
    done
    same solved "$(board 806547231 --dfbnb --heuristic manhattan-blank | ts-stat | cells outcome)"
}

@test "mean nodes generated are within 15% of the lecture's table, recomputed" {
    while read -r distance ids misplaced manhattan; do
        ts-gen tiles --size 3x3 --distance "$distance" --all >boards.tsb
        for row in "$ids --ids" "$misplaced --heuristic=misplaced" "$manhattan --astar"; do
            mean=$(ts-solve "${row#* }" --allow-undo --record none boards.tsb | ts-stat |
                awk -F '\t' -v want="${row% *}" 'NR > 1 { sum += $11 } END { print sum / (NR - 1) / want }')
            near 1 "$mean" 0.15
        done
    done <<EOF
2 6.0 6.0 6.0
4 80.8 11.9 11.8
6 865 21.5 18.5
8 5624 39.0 26.6
10 46891 85.9 39.7
12 388293 199.4 66.8
EOF
}

@test "the four orders of a tree have the known intervals" {
    same "(1,121):2 (2,40):6 (3,13):18 (4,4):54 (5,1):162" "$(tree --dfs | intervals)"
    same "(1,1):2 (2,1):8 (3,1):26 (4,1):80 (5,1):242" "$(tree --bfs | intervals)"
    same "(1,1):2 (2,1):8 (3,13):26 (4,4):54 (5,1):162" "$(tree --breadth-depth 3 | intervals)"
    same "(1,121):2 (2,40):6 (3,13):18 (4,1):54 (5,1):216" "$(tree --depth-breadth 3 | intervals)"
}

@test "a hybrid that switches at the root, or never, is a plain search" {
    for pair in "--breadth-depth=0 --dfs" "--depth-breadth=9 --dfs" "--depth-breadth=0 --bfs" "--breadth-depth=9 --bfs"; do
        same "$(tree "${pair#* }" --label x | ts-view)" "$(tree "${pair% *}" --label x | ts-view)"
    done
}

@test "a node at the depth limit is cut off, and one without successors is a leaf" {
    same "expanded cutoff cutoff cutoff" "$(tree --dfs --max-depth 1 | ts-view | cells outcome)"
    same "0:cutoff 0:expanded 1:cutoff 1:cutoff 0:expanded 1:leaf 1:expanded 2:goal" \
        "$(graph 'S A 1,S B 1,B G 1' --ids | ts-view | cells depth,outcome)"
}

@test "depth-first search closes states, unless its depth is limited" {
    arcs='S A 1,S B 1,A B 1,B S 1,G S 1'
    same "S:expanded A:expanded B:expanded S:duplicate B:duplicate" \
        "$(graph "$arcs" --dfs --record states | ts-view | cells state,outcome)"
    same "S:expanded A:expanded B:expanded S:duplicate B:leaf" \
        "$(graph "$arcs" --dfs --max-depth 9 --record states | ts-view | cells state,outcome)"
}

@test "generated nodes are recorded as queued, improved or rejected" {
    graph 'S A 1,S B 5,S C 1,A B 1,A C 1,B G 1' --ucs --record states,generated >trace.tsb
    same "S:expanded A:queued B:queued C:queued A:expanded B:improved C:rejected C:leaf B:expanded G:queued G:goal" \
        "$(ts-view --all-events trace.tsb | cells state,outcome | xargs -n1 | grep '^[A-Z]:' | xargs)"
    same 5:6 "$(ts-stat trace.tsb | cells visits,generated)"
}

@test "rounding reopens nothing, and a real difference does" {
    printf 'B 0.3\n' >estimates.txt
    for case in "0.1 0.2 0.15 0.15 0" "0.1 0.2 0.15 0.149999 1"; do
        read -r a b c d reexpanded <<<"$case"
        printf 'S A %s\nA C %s\nS B %s\nB C %s\nC G 5\n' "$a" "$b" "$c" "$d" >arcs.txt
        same "$reexpanded" "$(ts-gen graph arcs.txt --directed --estimates estimates.txt --start S --goal G |
            ts-solve | ts-stat | cells reexpanded)"
    done
}

@test "whole costs are compared exactly, however large" {
    for search in --ucs --idastar --dfbnb; do
        same 2 "$(graph 'S G 100000000000002,S A 1,A G 100000000000000' $search | ts-stat | cells length)"
    done
}

@test "best-first searches visit what a plain heap would" {
    python3 "$ROOT/tests/search_properties.py" order
}

@test "on random graphs, paths are legal and as cheap as promised" {
    python3 "$ROOT/tests/search_properties.py" costs
}

@test "every search copes with a start at the goal, a goal out of reach and a free cycle" {
    printf 'type octile\nheight 3\nwidth 5\nmap\n...@.\n...@.\n...@.\n' >split.map
    ts-gen grid --map split.map --start 1,1 --goal 1,1 >there.tsb
    ts-gen grid --map split.map --start 1,1 --goal 4,1 >apart.tsb
    for search in dfs bfs ids ucs greedy astar idastar dfbnb breadth-depth=1 depth-breadth=1; do
        same "solved:0:0 exhausted:NA:NA" "$(ts-solve --$search there.tsb apart.tsb | ts-stat | cells outcome,cost,length)"
        same solved:1 "$(graph 'S A 0,A B 0,B S 0,B B 0,B G 1' --$search | ts-stat | cells outcome,cost)"
    done
    for search in wall=left hill=steepest rta lrta; do
        same "solved:0 stuck:NA" "$(ts-solve --$search there.tsb apart.tsb | ts-stat | cells outcome,cost)"
    done
    same stuck "$(graph 'S A 0,A B 0,B S 0,B G 1' --lrta | ts-stat | cells outcome)"
}

@test "searches that try every path end when the goal is walled off, and not before" {
    printf 'type octile\nheight 10\nwidth 12\nmap\n' >split.map
    printf '..........@.\n%.0s' {1..10} >>split.map
    ts-gen grid --map split.map --start 1,1 --goal 11,1 >apart.tsb
    for search in ids idastar dfbnb "astar --tree-search" "breadth-depth=2 --tree-search"; do
        # shellcheck disable=SC2086
        same unsolvable "$(timeout 60 ts-solve --$search --record none apart.tsb | ts-stat | cells outcome)"
    done
    same limit:2000000 "$(ts-solve --ids --max-nodes 2M apart.tsb | ts-stat | cells outcome,visits)"
    ts-gen grid --map split.map --start 0,0 --goal 9,9 | ts-solve --ids | ts-stat >result.tsv
    same solved:9 "$(cells outcome,length <result.tsv)"
    [ "$(cells visits <result.tsv)" -gt 1100000 ]
}

@test "a path may be a million steps deep" {
    ts-gen tree --branching 1 --depth 1000000 --goals 1 >chain.tsb
    for search in dfs astar depth-breadth=500000; do
        same solved:1000000 "$(ts-solve --$search chain.tsb | ts-stat | cells outcome,length)"
    done
}

@test "a road through a million nodes is searched in time that grows with its length" {
    awk 'BEGIN { print "p sp 1000001 1000000"; for (i = 1; i <= 1e6; i++) print "a", i, i + 1, 1 }' |
        ts-gen graph - --start 1 --goal 1000001 >road.tsb
    for search in dfbnb ucs lrta "breadth-depth=3 --tree-search" "depth-breadth=3 --max-depth=2M"; do
        # shellcheck disable=SC2086
        same solved:1000000 "$(ts-solve --$search --max-time 60 road.tsb | ts-stat | cells outcome,length)"
    done
}

@test "without a closed set, a hybrid finds the duplicates that depth-first search does" {
    ts-gen maze --size 4x4 --loops 0.6 >maze.tsb
    visits() {
        ts-solve "$1" --tree-search --exhaust --record states maze.tsb | ts-view | cut -f5,6,11 | sort
    }
    visits --dfs >expected
    grep -q duplicate expected
    visits --breadth-depth=4 | cmp - expected
    visits --depth-breadth=4 | cmp - expected
}

@test "a hand on the wall solves a perfect maze, as the other hand does its mirror image" {
    ts-gen maze --size 9x7 --count 20 | ts-solve --wall left | ts-stat >left.tsv
    ts-gen maze --size 9x7 --count 20 --mirror >mirrored.tsb
    same 20 "$(count solved left.tsv)"
    same "$(cells length <left.tsv)" "$(ts-solve --wall right mirrored.tsb | ts-stat | cells length)"
    [ "$(cells length <left.tsv)" != "$(ts-solve --wall left mirrored.tsb | ts-stat | cells length)" ]
}

@test "the left hand goes clockwise round a room, and misses its middle" {
    printf 'type octile\nheight 3\nwidth 3\nmap\n...\n...\n...\n' >room.map
    ts-gen grid --map room.map --start 0,0 --goal 1,1 | ts-solve --wall left --record states >walk.tsb
    same "0,0 1,0 2,0 2,1 2,2 1,2 0,2 0,1 0,0" "$(ts-view walk.tsb | cells state)"
    same stuck "$(ts-stat walk.tsb | cells outcome)"
}

@test "every climb goes down, and restarts place the queens" {
    ts-gen queens 8 --count 10 >queens.tsb
    for climb in steepest stochastic first; do
        ts-solve --hill $climb --restarts 500 queens.tsb >climbs.tsb
        same 10 "$(ts-stat climbs.tsb | count solved)"
        ts-view climbs.tsb | awk -F '\t' 'NR > 1 { if ($5 > 0 && $8 >= h) exit 1; h = $8 }
            END { if (NR < 11) exit 1 }'
    done
}

@test "a first-choice climb ends only when it has tried each neighbour once" {
    last_tried() {
        ts-solve --hill first --record generated | ts-view --all-events | cells outcome,action |
            sed 's/.*expanded:[^ ]* //' | xargs -n1 | grep ^rejected | cut -d: -f2 | sort -n
    }
    for cities in 4 5 30 31; do
        same "$(awk -v n=$cities 'BEGIN { for (i = 1; i < n; i++) for (j = i + 1; j < n; j++)
            if (j - i < n - 2) print 65536 * i + j }')" "$(ts-gen tsp --cities $cities | last_tried)"
    done
}

@test "a first-choice climb is as likely to take one better move as another" {
    ts-gen queens 4 --start 1,1,1,1 >board.tsb
    for seed in $(seq 120); do
        ts-solve --hill first --max-nodes 2 --seed "$seed" board.tsb
    done | ts-view | awk -F '\t' '$5 == 1 { n[$10]++ } END { for (move in n) print n[move] }' >taken
    near "10 10 10 10 10 10 10 10 10 10 10 10" "$(xargs <taken)" 9
}

@test "sideways moves raise eight queens from one in seven to the textbook's 94%" {
    near 940 "$(ts-gen queens 8 --count 1000 | ts-solve --hill steepest --sideways 100 | ts-stat | count solved)" 30
}

@test "the seed decides a climb, wherever its problem stands in the stream" {
    climbs() {
        ts-gen queens 12 --count 6 "$1" | ts-solve --hill stochastic --restarts 3 "$2" | ts-stat | tail -1
    }
    same "$(climbs --shard=1/1 --seed=1)" "$(climbs --shard=2/2 --seed=1)"
    [ "$(climbs --shard=1/1 --seed=1)" != "$(climbs --shard=1/1 --seed=2)" ]
}

@test "RTA* stores the second-best value, and LRTA* the best" {
    printf 'S A 1\nS B 1\nB G 5\n' >edges.txt
    printf 'B 3\n' >estimates.txt
    ts-gen graph edges.txt --estimates estimates.txt --start S --goal G >fork.tsb
    same "S A S B G" "$(ts-solve --rta fork.tsb | ts-stat --path | cells state)"
    same "S A S A S B S A S B G" "$(ts-solve --lrta fork.tsb | ts-stat --path | cells state)"
    same "S B G" "$(ts-solve --rta --lookahead 2 fork.tsb | ts-stat --path | cells state)"
    same "0:S 1:A 1:B 2:G 1:B" "$(ts-solve --rta --lookahead 2 --record states fork.tsb | ts-view | first -6 | cells depth,state)"
}

@test "RTA* is not trapped by its own values on one-way roads" {
    same solved "$(graph 'S A 1,A B 1,A G 5,B S 1' --rta | ts-stat | cells outcome)"
}

@test "LRTA* converges to optimal paths" {
    ts-gen maze --size 8x8 --loops 0.2 --count 10 >mazes.tsb
    optimal=$(ts-solve --bfs mazes.tsb | ts-stat | cells cost)
    [ "$optimal" != "$(ts-solve --lrta mazes.tsb | ts-stat | cells cost)" ]
    for depth in 1 3; do
        same "$optimal" "$(ts-solve --lrta --lookahead $depth --trials 100 mazes.tsb | ts-stat | cells cost)"
    done
    same 10 "$(ts-solve --rta --trials 3 mazes.tsb | ts-stat | count solved)"
}
