#!/usr/bin/env bats
# Public maps and road networks, whose cheapest routes are known.
load ../common

@test "every route of the Moving AI scenarios has its published cost" {
    for name in Berlin_0_512 brc202d random512-10-0; do
        map=$CORPUS/movingai/$name.map
        ts-gen grid --map "$map" --scen "$map.scen" | ts-solve --record none | ts-stat >found
        # The files give six digits, which is 0.005 at a cost of 1000.
        paste <(cut -f9 "$map.scen") <(cut -f6 found) | awk -F '\t' '
            NR > 1 && !($1 > 0 && ($1 - $2) ^ 2 <= ($1 < 1000 ? 0.001 : 0.0051) ^ 2) { print; bad = 1 }
            END { exit bad || NR < 1000 }'
    done
}

@test "routes through Rome cost what an independent Dijkstra finds" {
    rome=$CORPUS/dimacs/rome99.gr
    awk 'BEGIN { for (i = 1; i <= 300; i++) print 1 + i * 1009 % 3353, 1 + i * i * 31 % 3353 }' >pairs
    expected=$(python3 "$ROOT/tests/helpers/dijkstra.py" "$rome" pairs)
    for algorithm in ucs astar; do
        same "$expected" "$(ts-gen graph "$rome" --pairs pairs | ts-solve --$algorithm | ts-stat | cells cost)"
    done
}
