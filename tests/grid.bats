#!/usr/bin/env bats
# ts-gen grid and maze.
load common

# map ROW...: writes room.map.
map() {
    printf 'type octile\nheight %d\nwidth %d\nmap\n' $# ${#1} >room.map
    printf '%s\n' "$@" >>room.map
}

cost() {
    ts-gen grid --map room.map --start "$1" --goal "$2" | ts-solve | ts-stat | cells cost
}

bad_map() {
    printf '%b' "$2" >bad.map
    refuses "$1" ts-gen grid --map bad.map --start 0,0 --goal 0,0
}

bad_scenario() {
    printf 'version 1\n%b\n' "$2" >bad.scen
    refuses "$1" ts-gen grid --map room.map --scen bad.scen
}

@test "diagonals cost the root of 2 and cut no corner" {
    map ... ... ...
    near 2.82842712475 "$(cost 0,0 2,2)" 1e-10
    map .@. ... ...
    near 4 "$(cost 0,0 2,0)"
    map .T O.
    same NA "$(cost 0,0 1,1)"
    map SG.W.
    same "2 NA 0" "$(cost 0,0 2,0) $(cost 0,0 4,0) $(cost 4,0 4,0)"
}

@test "moves do not wrap around the edge of the map" {
    map .@. .@.
    same NA "$(cost 2,0 0,1)"
}

@test "successors come in reading order" {
    map ... ... ...
    same "1,1 0,0 1,0 2,0 0,1 2,1 0,2 1,2 2,2" "$(ts-gen grid --map room.map --start 1,1 --goal 2,2 |
        ts-solve --bfs --record states | ts-view | cells state)"
}

@test "equal paths tie exactly, so A* crosses an empty room without a wasted visit" {
    mapfile -t rows < <(copies 90 "$(printf '%0200d' 0 | tr 0 .)")
    map "${rows[@]}"
    same 200 "$(ts-gen grid --map room.map --start 0,0 --goal 199,89 | ts-solve | ts-stat | cells visits)"
}

@test "each grid heuristic has its value" {
    map ..... ..... ..... .....
    ts-gen grid --map room.map --start 4,0 --goal 0,3 -o problem.tsb
    near "5.2426407 5 7 0" "$(for heuristic in octile euclidean manhattan zero; do
        ts-solve --heuristic $heuristic problem.tsb | ts-view | first -2 | cells h
        echo
    done)"
}

@test "a scenario gives a problem a row, with x as the column" {
    map .... .@@@
    printf 'version 1\r\n0\tmy maps/room.map\t4\t2\t3\t0\t0\t1\t4\r\n\r\n' >room.scen
    echo '0 maps/room.map 4 2 0 0 1 0 1 ' >>room.scen
    sed 's/$/\r/' room.map | gzip >room.map.gz
    same "room-1:4 room-2:1" \
        "$(ts-gen grid --map room.map.gz --scen room.scen | ts-solve | ts-stat | cells problem,cost)"
}

@test "a map is stored once for all its problems" {
    mapfile -t rows < <(seq 1000 1199 | sed 's/.*/&&&&&&&&&&/' | while read -r seed; do
        echo "0$(sha512sum <<<"$seed")" | cut -c-128 | tr '0-7' . | tr '89a-f' @
    done)
    map "${rows[@]}"
    copies 50 '0 room.map 128 200 0 0 0 1 1' >room.scen
    one=$(ts-gen grid --map room.map --scen room.scen --count 1 | wc -c)
    [ "$one" -gt 3000 ]
    [ "$(ts-gen grid --map room.map --scen room.scen | wc -c)" -lt $((one + 50 * 150)) ]
}

@test "a malformed map gets its name, line and cause" {
    header='type octile\nheight 2\nwidth 3\nmap\n'
    bad_map "bad.map:6: the row has 2 cells, but the width is 3" "$header...\n..\n"
    bad_map "bad.map:5: unknown terrain at column 2" "$header.x.\n...\n"
    bad_map "bad.map:5: the map ends after 1 of its 2 rows" "$header...\n"
    bad_map "bad.map:7: more rows than the height of 2" "$header...\n...\n...\n"
    bad_map "bad.map:1: only maps of type 'octile'" 'type hex\n'
    bad_map "bad.map:2: the width must come before 'map'" 'height 1\nmap\n.\n'
    bad_map "bad.map:1: the height must be a whole number" 'height -1\n'
    bad_map "bad.map:3: a map of 60000x60000 is outside the limits" 'height 60000\nwidth 60000\nmap\n'
}

@test "a malformed scenario gets its name, line and cause" {
    map ..@ ...
    refuses "the goal 2,0 is blocked" ts-gen grid --map room.map --start 0,0 --goal 2,0
    bad_scenario "bad.scen:2: the start 0,2 is outside the 3x2 map" '0 room.map 3 2 0 2 1 0 1'
    bad_scenario "bad.scen:2: this is for a map of 2x3" '0 room.map 2 3 0 0 1 0 1'
    bad_scenario "bad.scen:2: expected 9 columns" '0 room.map 3 2 0 0 1 0'
    bad_scenario "bad.scen:2: the start Y must be a whole number" '0 room.map 3 2 0 -1 1 0 1'
    bad_scenario "bad.scen:3: this is for 'b.map'" '0 a.map 3 2 0 0 1 0 1\n0 b.map 3 2 0 0 1 0 1'
    refuses "expected a column and a row" ts-gen grid --map room.map --start 1 --goal 0,0
    refuses "both --start X,Y and --goal X,Y" ts-gen grid --map room.map --start 0,0
}

@test "a maze is a tree over all its cells" {
    same "exhausted:91:90 exhausted:91:90" "$(ts-gen maze --size 13x7 --count 2 |
        ts-solve --bfs --tree-search --exhaust | ts-stat | cells outcome,visits,generated |
        sed 's/solved/exhausted/g')"
    same "0,0 12,6" "$(ts-gen maze --size 13x7 | ts-solve | ts-stat --path | sed -n '1,2p;$p' | cells state)"
    same 0 "$(ts-gen maze --size 1x1 | ts-solve | ts-stat | cells cost)"
}

@test "loops shorten a maze, and with no walls left it is a room" {
    read -r none some all < <(for loops in 0 0.2 1; do ts-gen maze --size 30x20 --loops $loops; done |
        ts-solve | ts-stat | cells cost && echo)
    [ "$none" -gt "$some" ]
    same 48 "$all"
    refuses "--loops" ts-gen maze --loops 1.5
    refuses "expected WxH" ts-gen maze --size 0x5
}

@test "the left hand in a mirrored maze walks as the right hand does in the original" {
    walk() {
        ts-gen maze --size 9x6 --seed 4 "${@:2}" | ts-solve --wall "$1" --record states | ts-view
    }
    same "$(walk right | cells state)" "$(walk left --mirror | cells state |
        awk -v RS=' ' -F, '{ printf "%s%d,%d", (NR > 1 ? " " : ""), 8 - $1, $2 }')"
    [ "$(walk right | cells state)" != "$(walk left | cells state)" ]
}

@test "mazes depend on the seed and their place, not on the shard" {
    costs=$(ts-gen maze --count 3 --seed 7 | ts-solve | ts-stat | cells problem,cost)
    same "${costs##* }" "$(ts-gen maze --count 3 --seed 7 --shard 3/3 | ts-solve | ts-stat | cells problem,cost)"
    [ "$costs" != "$(ts-gen maze --count 3 | ts-solve | ts-stat | cells problem,cost)" ]
}

@test "water is entered only from water" {
    map ... WWW
    same "2 2 NA 1" "$(cost 0,0 2,0) $(cost 0,1 2,1) $(cost 0,0 0,1) $(cost 0,1 0,0)"
    map W.W WWW
    same 4 "$(cost 0,0 2,0)"
    map .W ..
    same 2 "$(cost 0,0 1,1)"
    map WW WW
    near 1.41421356 "$(cost 0,0 1,1)"
}

@test "a scenario's rows with a blocked end are unsolvable, and the others are kept" {
    map ..@ ...
    printf '0 room.map 3 2 %s 0\n' '0 0 2 0' '0 0 1 0' '2 0 2 0' >room.scen
    same "unsolvable:NA solved:1 unsolvable:NA" \
        "$(ts-gen grid --map room.map --scen room.scen 2>found | ts-solve | ts-stat | cells outcome,cost)"
    says "room.scen:1: a start or goal on a blocked cell makes the problem unsolvable: 2 of 3 rows"
    same 1 "$(wc -l <found)"
}

@test "a maze may be drawn in text, in any of the usual letters" {
    local drawing
    for drawing in '#####\n#A  #\n### #\n#B  #\n#####\n' '#####\n#S..#\n###.#\n#G..#\n#####' \
        '\n  #####  \r\n  #S  #\r\n  ### #\r\n  #E  #\r\n  #####\r\n\r\n' \
        '%%%%%\n%P G%\n%%%o%\n%.  %\n%%%%%\n'; do
        printf %b "$drawing" >maze.txt
        same "1,1 2,1 3,1 3,2 3,3 2,3 1,3" "$(ts-gen maze maze.txt | ts-solve | ts-stat --path | cells state)"
    done
    same "maze:3 maze-mirror:6" "$({ ts-gen maze maze.txt --goal 3,2 && ts-gen maze maze.txt --mirror; } |
        ts-solve | ts-stat | cells problem,cost)"
    # No diagonals, and no way round by the margin.
    same "2 4" "$(ts-gen maze <(printf 'S.\n.G\n') <(printf ' S.\n #.\n G.\n') | ts-solve | ts-stat | cells cost)"
}

@test "a doubtful drawing of a maze is refused" {
    refuses ":2: unknown character at column 2" ts-gen maze <(printf 'S.G\n.x.\n')
    refuses "2 cells are marked as the goal" ts-gen maze <(printf 'P..\n')
    refuses "0 cells are marked as the start" ts-gen maze <(printf '..G\n')
    refuses ":3: the maze goes on after an empty line" ts-gen maze <(printf 'S.\n\n.G\n')
    refuses "the goal 1,0 is blocked" ts-gen maze <(printf 'S#.\n') --goal 1,0
    refuses "go with no FILE" ts-gen maze <(printf 'SG\n') --loops 0.5
}
