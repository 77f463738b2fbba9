#!/usr/bin/env bats
load common

oracle() {
    python3 "$ROOT/tests/oracle/tours.py" "$@"
}

# cost FILE [OPTION...]
cost() {
    ts-gen tsp "$1" | ts-solve "${@:2}" | ts-stat | cells cost
}

# points TYPE X Y X Y ...
points() {
    printf 'DIMENSION: %d\nEDGE_WEIGHT_TYPE: %s\nNODE_COORD_SECTION\n' $(($# / 2)) "$1"
    printf '%s %s\n' "${@:2}" | nl
}

# matrix FORMAT DIMENSION DISTANCE...
matrix() {
    printf 'DIMENSION: %d\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: %s\n' "$2" "$1"
    echo EDGE_WEIGHT_SECTION "${@:3}" | xargs -n 5
}

# asymmetric SEED: nine cities, each way at random.
asymmetric() {
    matrix FULL_MATRIX 9 "$(awk -v x="$1" 'BEGIN { while (n++ < 81) print (x = x * 75 % 65537) % 100 }')"
}

@test "each kind of coordinates has its own rounding" {
    # There and back. The straight line is 36.2; a degree of the equator is 111.3.
    for known in EUC_2D:72 CEIL_2D:74 MAN_2D:100 MAX_2D:60 ATT:24; do
        points "${known%:*}" 0 0 30.2 -2e1 >two.tsp
        same "${known#*:}" "$(cost two.tsp)"
    done
    points GEO 0 -0.30 0 0.30 >two.tsp
    same 224 "$(cost two.tsp)"
}

@test "all nine matrix layouts give the same problem" {
    full="0 1 2 4 1 0 8 16 2 8 0 32 4 16 32 0"
    matrix FULL_MATRIX 4 "$full" | ts-gen tsp - | ts-solve --bfs --exhaust | ts-view >expected
    same 30 "$(matrix FULL_MATRIX 4 "$full" | cost -)"
    while read -r by_rows by_columns distances; do
        for format in "$by_rows" "$by_columns"; do
            matrix "$format" 4 "$distances" | ts-gen tsp - | ts-solve --bfs --exhaust | ts-view | cmp - expected
        done
    done <<'END'
UPPER_ROW LOWER_COL 1 2 4 8 16 32
LOWER_ROW UPPER_COL 1 2 8 4 16 32
UPPER_DIAG_ROW LOWER_DIAG_COL 0 1 2 4 0 8 16 0 32 0
LOWER_DIAG_ROW UPPER_DIAG_COL 999 1 999 2 8 -1 4 16 32 0
END
}

@test "a file may be spaced, cased, ordered and ended freely" {
    printf '\357\273\277name : box.tsp\r\n\r\nCOMMENT: a: b\r\nTYPE:TSP (x)\r\nedge_weight_type :euc_2d \r\n' >box
    printf 'DIMENSION\t4\r\nNODE_COORD_SECTION :\r\n3 3 4\r\n\r\n 1\t0 0\r\n2 3.0 0\r\n4 0 4\r\n EOF\r\n\r\n' >>box
    same box:14 "$(gzip <box | ts-gen tsp - | ts-solve | ts-stat | cells problem,cost)"
}

@test "a malformed file is refused at its line" {
    points EUC_2D 0 0 3 0 3 4 >good
    while IFS='|' read -r edit message; do
        sed "$edit" good >bad
        refuses "$message" ts-gen tsp bad
    done <<'END'
1s/3/4/|bad:6: the cities end after 3
1s/3/2/|bad:6: there are more numbers
1s/3/999999999/|bad:1: the DIMENSION must be
1d|bad:2: DIMENSION and EDGE_WEIGHT_TYPE must come
1i TYPE: CVRP|bad:1: the TYPE is 'CVRP'
2s/EUC_2D/XRAY1/|bad:2: unsupported EDGE_WEIGHT_TYPE
5s/2/1/|bad:5: city 1 is listed twice
5s/ 0//|bad:5: a coordinate is missing
5s/$/ 7/|bad:5: city 2 has more than two
5s/3/3,5/|bad:5: '3,5' is not a coordinate
$a FIXED_EDGES_SECTION|bad:7: FIXED_EDGES_SECTION is not supported
$a DIMENSION: 9|bad:7: unexpected 'DIMENSION'
3,$d|there are no cities
END
    refuses "the distance -2 is negative" ts-gen tsp <(matrix UPPER_ROW 3 1 -2 3)
    refuses "2.5 is not a whole number" ts-gen tsp <(matrix UPPER_ROW 3 1 2.5 3)
    refuses "the distances end in row 2" ts-gen tsp <(matrix UPPER_ROW 3 1 2)
    refuses "at most 4096" ts-gen tsp <(matrix UPPER_ROW 60000 1)
    refuses "either a TSPLIB file or --cities" ts-gen tsp
}

@test "the spanning-tree bound finds the optimum of asymmetric problems" {
    for seed in 11 222 3333 4444 55555; do
        asymmetric "$seed" >nine.atsp
        optimum=$(oracle nine.atsp)
        for search in --astar --idastar --dfbnb --ucs; do
            same "$optimum" "$(cost nine.atsp "$search")"
        done
    done
}

@test "tours try the nearest city first, and end at home" {
    points EUC_2D 0 0 9 0 2 0 5 0 | ts-gen tsp - | ts-solve --dfs | ts-view >view
    same "NA:0 3:2 4:5 2:9 1:18" "$(cells action,g <view)"
}

@test "hill climbing ends at a tour that 2-opt cannot shorten, and knows its length" {
    asymmetric 7 >one.tsp
    mapfile -t coordinates < <(seq 60 | awk '{ print $1 * $1 * 37 % 101 }')
    points EUC_2D "${coordinates[@]}" >other.tsp
    for file in one.tsp other.tsp; do
        for rule in steepest stochastic first; do
            ts-gen tsp "$file" | ts-solve --hill "$rule" --restarts 2 >climb.tsb
            read -ra tour < <(ts-stat --path climb.tsb | sed -n '1p; $p' | cells state; echo)
            same "$(oracle "$file" "${tour[@]}")" "$(ts-stat climb.tsb | cells cost)"
        done
    done
}

@test "past the limit on tables, only hill climbing is offered" {
    ts-gen tsp --cities 5000 >large.tsb
    refuses "only with --hill" ts-solve large.tsb
    refuses "--hill takes the heuristic length" ts-solve --heuristic length large.tsb
    same limit "$(ts-solve --hill first --max-nodes 2 large.tsb | ts-stat | cells outcome)"
}

@test "a long climb gives its last tour, but not every tour on the way" {
    ts-gen tsp --cities 1200 | ts-solve --hill first | ts-stat --path >path
    same 2 "$(count ' ' path)"
    same "$(seq 1200)" "$(sed -n '1p; $p' path | cells state | xargs -n1 | sort -n)"
}
