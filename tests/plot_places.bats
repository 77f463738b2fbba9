#!/usr/bin/env bats
# shellcheck disable=SC1003,SC2016 # labels that must stay as typed
# The search on its graph or map, its animation, and the figures of local and real-time search.
load common
load plot

# In the small graph, uniform-cost search visits S at 0, A at 1, C at 3, B at 4 and G at 6.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export ROMANIA=$PWD/romania.tsb SMALL=$PWD/small.tsb
    ts-gen romania | ts-solve --record generated,states --label A -o "$ROMANIA"
    printf '%s\n' 'S A 1' 'S B 4' 'A B 7' 'A C 2' 'B G 9' 'C G 3' 'C Z 9' 'G Z 1' >edges
    printf '%s\n' 'S 0 0' 'A 1 1' 'B 2 -1' 'C 3 1' 'G 4 0' 'Z 5 2' >positions
    ts-gen graph edges --positions positions --start S --goal G |
        ts-solve --ucs --record generated,states --label U -o "$SMALL"
}

# frames BLOCK [OPTION...]: the rows of that block in each frame of a GIF, a line a frame.
frames() {
    ts-plot -q --script --format gif "${@:2}" | awk -v start="\$$1 << EOD" '
        $0 == "EOD" { on = 0 }
        on && NF { rows = rows (rows == "" ? "" : ";") $0 }
        $0 == start { on = 1 }
        $0 == "unset multiplot" { print rows; rows = "" }'
}

# The small graph's nodes in a block, frame by frame. Each is known by where it lies from S and G.
nodes_in() {
    frames "$1" "$SMALL" | awk -F ';' -v start="$(frames start "$SMALL" | first -n 1)" \
        -v goal="$(frames goal "$SMALL" | first -n 1)" '
        BEGIN {
            split(start, s, " ")
            split(goal, g, " ")
            split("0,0 1,1 2,-1 3,1 4,0 5,2", places, " ")
        }
        {
            split("", has)
            for (i = 1; i <= NF; i++) {
                split($i, at, " ")
                unit = (g[1] - s[1]) / 4
                has[sprintf("%.1f", (at[1] - s[1]) / unit) + 0 "," sprintf("%.1f", (s[2] - at[2]) / unit) + 0]
            }
            for (i = 1; i <= 6; i++) if (places[i] in has) printf "%s", substr("SABCGZ", i, 1)
            printf "|"
        }'
}

# How many rows each frame has.
sizes() {
    awk -F ';' '{ print NF }' | xargs
}

# The delays of a GIF's frames, in hundredths of a second.
delays() {
    python3 -c '
import re, sys
controls = re.findall(rb"\x21\xf9\x04.(..).\x00\x2c", sys.stdin.buffer.read(), re.S)
print(*(int.from_bytes(delay, "little") for delay in controls))'
}

# walk FORMAT: a user's log of a walk round a corner, with its states written so.
walk() {
    printf 'depth\tg\tstate\toutcome\n'
    # shellcheck disable=SC2059
    printf "%s\t%s\t$1\t%s\n" 0 0 5 7 expanded 1 1 6 7 expanded 2 2 7 7 expanded 3 3 7 8 goal
}

@test "Romania has the textbook's costs, frontier and contours" {
    svg -k graph "$ROMANIA" | shows 'A, 6 visits, cost 418' Arad Neamt 0+366=366 140+253=393 \
        220+193=413 239+176=415 317+100=417 418+0=418 118+329=447 75+374=449 366+160=526 \
        291+380=671 211 101 'f at most 380, 400, 420'
    same 4 "$(block frontier -k graph "$ROMANIA" | wc -l)"
    same 10 "$(block idle -k graph "$ROMANIA" | wc -l)"
}

@test "each contour holds the nodes whose f is within it, and no other" {
    { block visited -k graph "$ROMANIA" && echo; } >inner
    { block frontier -k graph "$ROMANIA" && block idle -k graph "$ROMANIA"; } >outer
    ts-plot -k graph --script --format png "$ROMANIA" | python3 -c '
import sys
def points(text):
    return [tuple(map(float, row.split())) for row in text.splitlines() if row]
def holds(curve, x, y):
    sides = zip(curve, curve[1:] + curve[:1])
    return sum((b > y) != (d > y) and x < a + (y - b) * (c - a) / (d - b) for (a, b), (c, d) in sides) % 2
bands = sys.stdin.read().split("$bands << EOD\n")[1].split("EOD")[0].strip().split("\n\n\n")
for curve in map(points, bands):
    inside = [int(visit) for x, y, visit in points(open("inner").read()) if holds(curve, x, y)]
    print(sorted(inside), sum(holds(curve, x, y) for x, y, _ in points(open("outer").read())))' >found
    same $'[0] 0\n[0, 1] 0\n[0, 1, 2, 3, 4, 5] 0' "$(cat found)"
}

@test "f is g in a search that ignores h, on a graph and on a map" {
    ts-gen romania | ts-solve --ucs --record generated,states -o ucs.tsb
    svg -k contours ucs.tsb | shows 'f = g' g=75 g=418
    same '0 75 118 140 146 220 229 239 299 317 366 374 418' \
        "$(block visited -k contours ucs.tsb | cut -d ' ' -f 3 | sort -n | xargs)"
    printf 'type octile\nheight 1\nwidth 4\nmap\n....\n' >row.map
    for search in ucs astar; do
        ts-gen grid --map row.map --start 0,0 --goal 3,0 | ts-solve --$search --record states |
            block pixels -k contours | tail -n 1 | cut -d ' ' -f 2- | xargs -n 1 | uniq | wc -l
    done >found
    same '4 1' "$(xargs <found)"
}

@test "a graph's nodes lie at their positions, and its frames follow the search" {
    same 'S|SA|SAC|SABC|SABCG|' "$(nodes_in visited)"
    same 'AB|BC|BGZ|GZ|Z|' "$(nodes_in frontier)"
    same 'S|A|C|B|G|' "$(nodes_in current)"
    same '||||SAC|' "$(nodes_in path | tr -d G)"
}

@test "a graph with no positions is laid out, and says what it leaves out" {
    printf '%s\n' 'a b 1' 'a b 5' 'b b 1' 'b c 1' >edges
    ts-gen graph edges --directed --start a --goal c | ts-solve --record states -o t.tsb
    svg -q -k graph t.tsb | shows 'the nodes have no positions, so they are laid out by cost' \
        '2 loops or dearer parallel arcs are left out' 'the frontier was not recorded'
    same 2 "$(block heads -q -k graph t.tsb | wc -l)"
    svg -q -k graph --size 336 "$ROMANIA" | texts | holds '^there is no room for some'
    seq 600 | awk '{ print $1, $1 + 1 }' >edges
    ts-gen graph edges --start 1 --goal 601 | ts-solve --record generated,states |
        svg -k graph --size 8000 | shows 'names and costs are left out'
}

@test "a tour is drawn through its cities, with no need of states" {
    printf 'TYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n' >box.tsp
    printf '%s\n' '1 0 0' '2 40 30' '3 40 0' '4 0 30' EOF >>box.tsp
    for search in dfbnb 'hill steepest'; do
        # shellcheck disable=SC2086
        ts-gen tsp box.tsp | ts-solve --$search -o t.tsb
        svg -k graph t.tsb | texts | holds 'cost 140$'
        same 'across across upright upright' "$(block path -k graph t.tsb |
            awk '{ print $3 == 0 ? "upright" : $4 == 0 ? "across" : "diagonal" }' | sort | xargs)"
    done
}

@test "a user's states are a map, however x and y are written" {
    for format in '(%s, %s)' '%s,%s' '[%s %s]' 'Point(x=%s, y=%s)'; do
        walk "$format" | ts-import -q -o t.tsb
        same '5 7 6 7 7 7 7 8' "$(block path -k map t.tsb | xargs)"
    done
    walk '%s\t%s' | sed '1s/state/x\ty/' | ts-import -q -o t.tsb
    same $'7 0 21 42\n8 -1 -1 63' "$(block pixels -k map t.tsb | tail -n +2 | sed 's/ $//')"
    svg -k map t.tsb | shows 'walls are not known, and look like ground that was not reached'
    walk 'room %s/%s' | ts-import -q | refuses 'try --kind graph' ts-plot -k map
}

@test "a map grows with fixed colours, and has no path until it is found" {
    walk '%s,%s' | ts-import -q -o t.tsb
    same '7 0 -1 -1|7 0 21 -1|7 0 21 42|7 0 21 42' \
        "$(frames pixels -k map t.tsb | cut -d ';' -f 2 | sed 's/ *$//' | paste -sd '|')"
    same '0 0 0 4' "$(frames path -k map t.tsb | sizes)"
}

@test "--frames and --delay set a GIF's frames, for graphs, trees and tables" {
    ts-solve --example --idastar | ts-dhgrid --by-iteration -o grid.tsv
    same '25 25 25' "$(ts-plot --format gif --frames 3 --delay 0.25 "$ROMANIA" | delays)"
    same '25 25 25' "$(ts-plot --format gif --frames 3 --delay 0.25 -k tree "$ROMANIA" | delays)"
    same '25 25 25' "$(ts-plot --format gif --frames 3 --delay 0.25 grid.tsv 2>found | delays)"
    says '--frames raises the limit'
    refuses 'only to a GIF' ts-plot -k graph --frames 3 "$ROMANIA" -o f.png
}

@test "a GIF of a search with no problem to show it on names the kinds that move" {
    printf 'id,parent\na,\nb,a\n' | ts-import -q | ts-plot --script --format gif 2>found >script
    says 'this GIF is a still; --kind tree, graph or map'
}

@test "trials are frames, each with its own walk, and their costs are the default figure" {
    ts-gen maze --size 6x5 --loops 0.2 | ts-solve --lrta --trials 6 --record states -o t.tsb
    ts-stat --solutions t.tsb | cells cost | xargs -n 1 >costs
    same 6 "$(wc -l <costs)"
    same "$(awk '{ print $1 + 1 }' costs | xargs)" "$(frames path t.tsb | sizes)"
    svg t.tsb | shows trial 'cost of the trial'
    same "$(awk '{ print NR - 1, $1 }' costs)" "$(block curves t.tsb | cut -d ' ' -f 1,2)"
    ts-plot --script --format gif --frames 2 t.tsb 2>found >script
    says '2 of 6 trials are shown'
    ts-gen maze --size 6x5 | ts-solve --lrta | svg | shows h visit
    printf '%s\n' iteration,depth,g,outcome 0,0,0,expanded 0,1,2,goal 1,0,0,expanded 1,1,,goal 2,0,0,leaf |
        ts-import -q | ts-plot -k trials --script --format svg 2>found >script
    says '2 trials are left out, for lack of a goal with a recorded cost'
}

@test "local search is drawn as h against time, with its restarts and the best so far" {
    ts-gen queens 8 --seed 2 | ts-solve --hill steepest --restarts 20 -o t.tsb
    svg t.tsb | shows h restart 'best so far' 'solution found'
    ts-view --columns visit,depth,h t.tsb | tail -n +2 >visits
    same "$(awk '{ print $1, $3 }' visits)" "$(block depths t.tsb | cut -d ' ' -f 1,4)"
    same "$(awk '$1 && !$2 { print $1 }' visits)" "$(block iterations t.tsb | cut -d ' ' -f 1)"
    same "$(awk 'NR == 1 || $3 < best { print best = $3 }' visits)" \
        "$(block best t.tsb | cut -d ' ' -f 2 | uniq)"
    svg -k time t.tsb | shows depth
}

@test "depth against time takes labels and ranges, and says when a range is too fine for it" {
    ts-gen tree --branching 2 --depth 15 | ts-solve --dfs -o t.tsb
    svg -q --x-label when --y-label level --x-range 100:200 t.tsb |
        shows when level 140 'up to 8 visits are drawn as one'
    same 0 "$(svg -q t.tsb | count 'drawn as one')"
}

@test "a graph or an animation that is too large is refused, with the way to cut it down" {
    seq 20001 | awk '{ print $1, $1 + 1 }' >edges
    ts-gen graph edges --start 1 --goal 20002 | ts-solve --record states -o long.tsb
    refuses 'ts-filter --visits' ts-plot -k graph long.tsb -o f.png
    ts-filter --visits 0:9000 long.tsb -o part.tsb
    refuses 'give --frames' ts-plot --frames 500 part.tsb -o f.gif
    ts-gen maze --size 300x300 | ts-solve --record states -o maze.tsb
    refuses 'give --frames 138 or fewer' ts-plot --frames 500 maze.tsb -o f.gif
    refuses 'lower --frames or --size' ts-plot --size 8000 --frames 20 maze.tsb -o f.gif
    [[ ! -e f.gif && ! -e f.png ]]
    ts-gen romania | ts-solve | refuses '--record states' ts-plot -k graph
}

@test "the names of nodes and runs stay text, in a picture and in every frame" {
    local names=('`touch ran`' "'@a_b^{c}" 'EOD' '<b>&amp;\' '$path "%s"')
    printf '%s\t%s\t2\n' "${names[@]:0:2}" "${names[@]:1:2}" "${names[@]:2:2}" "${names[@]:3:2}" >edges
    ts-gen graph edges --start "${names[0]}" --goal "${names[4]}" |
        ts-solve --record generated,states --label "${names[0]}" -o t.tsb
    svg -k graph t.tsb | shows "${names[@]}" "${names[0]}, 5 visits, cost 8"
    ts-plot t.tsb -o f.gif
    ts-plot -k graph t.tsb | holds -F "${names[0]}"
    ts-gen maze --size 3x3 | ts-solve --lrta --trials 2 --label "${names[0]}" | svg | shows "${names[0]}"
    [[ -s f.gif && ! -e ran ]]
}
