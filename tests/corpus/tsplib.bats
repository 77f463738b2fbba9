#!/usr/bin/env bats
load ../common

@test "burma14, ulysses16 and gr17 have their published optima" {
    for name in burma14 ulysses16 gr17; do
        optimum=$(grep -E "^(file|$name)" "$CORPUS/tsplib/optima.tsv" | cells optimum)
        for search in --astar --dfbnb; do
            ts-gen tsp "$CORPUS/tsplib/$name.tsp" | ts-solve "$search" | ts-stat >found
            same "$name:solved:$optimum" "$(cells problem,outcome,cost <found)"
        done
    done
}

@test "hill climbing gives a valid tour of every TSPLIB file, at the cost it claims" {
    files=0
    while read -r file _ _ _ optimum; do
        ts-gen tsp "$CORPUS/tsplib/$file" | ts-solve --hill steepest --restarts 1 >climb.tsb
        read -ra tour < <(ts-stat --path climb.tsb | sed -n '1p; $p' | cells state; echo)
        length=$(python3 "$ROOT/tests/oracle/tours.py" "$CORPUS/tsplib/$file" "${tour[@]}")
        same "$length" "$(ts-stat climb.tsb | cells cost)"
        [ "$length" -ge "$optimum" ]
        files=$((files + 1))
    done < <(tail -n +2 "$CORPUS/tsplib/optima.tsv")
    same 11 "$files"
}
