#!/usr/bin/env bats
# The figures that compare methods: versus, cactus and box.
# shellcheck disable=SC2016 # labels that must stay as typed
load common
load plot

# runs "METHOD EFFORT..."...: a table with a run for each effort, on instances p1, p2 and so on. An
# effort such as limit:5 has that outcome.
runs() {
    printf '%s\n' "$@" | awk -v OFS='\t' '
        BEGIN { print "run", "problem", "method", "outcome", "expanded", "visits" }
        { for (i = 2; i <= NF; i++) {
            n = split($i, part, ":")
            print $1 i, "p" (i - 1), $1, (n > 1 ? part[1] : "solved"), part[n], part[n]
        } }'
}

# top AXIS [OPTION...]: the upper end of that axis, which is the border if there is one.
top() {
    ts-plot -q --script --format png "${@:2}" | sed -n "s/.*set $1range \[.*:\(.*\)\].*/\1/p"
}

@test "versus pairs runs by instance, whatever their order" {
    runs 'a 10 200 3000' 'b 20 100 3000' >t.tsv
    same '10 20 0 200 100 0 3000 3000 0' "$(block points -k versus t.tsv | xargs)"
    { first -4 t.tsv && tail -3 t.tsv | tac; } >shuffled.tsv
    same "$(block points -k versus t.tsv)" "$(block points -k versus shuffled.tsv)"
    svg -k versus t.tsv | shows '1 below the diagonal, 1 above, 1 on it' {a,b}': nodes expanded'
    same 2 "$(ts-plot -k versus --script t.tsv | count '; set logscale [xy]$')"
}

@test "an unsolved run lies on the border, however little it spent" {
    runs 'a 10 limit:1 500 stuck:2' 'b 20 30 exhausted:1 limit:3' >t.tsv
    border=$(top x -k versus t.tsv)
    [ "${border%.*}" -gt 500 ]
    same "10 20 0 $border 30 1 500 $border 1 $border $border 1" "$(block points -k versus t.tsv | xargs)"
    svg -k versus t.tsv | shows '2 unsolved' '1 below the diagonal, 2 above, 1 unsolved by both'
    # A solved run beyond the user's range is left out, and is not moved to the border.
    same '0 1 1' "$(block points -q -k versus --x-range :480 t.tsv | cut -d' ' -f3 | xargs)"
}

@test "an effort of 0 has a place on a log scale" {
    runs 'a 0 100 1000' 'b 10 0 1000' >t.tsv
    same 3 "$(block points -k versus t.tsv | wc -l)"
    svg -k versus t.tsv | shows 0
    same '3 3' "$(block curves -k cactus t.tsv | awk '$3 { print $2 }' | xargs)"
}

@test "cactus counts only solved runs" {
    runs 'a 30 10 limit:5 20' 'b limit:1 limit:2 limit:3 limit:4' >t.tsv
    same '10:0 10:1 20:2 30:3' "$(block curves -k cactus t.tsv | first -4 | awk '{ print $1 ":" $2 }' | xargs)"
    same 0 "$(block curves -k cactus t.tsv | tail -n +5 | cut -d' ' -f2)"
    svg -k cactus t.tsv | shows 'a: 3 of 4' 'b: 0 of 4' 'instances solved'
    runs 'a limit:1' | refuses 'no run has the outcome "solved"' ts-plot -k cactus
}

@test "a box has NumPy's quartiles, with unsolved runs ranked last" {
    runs 'a 1 2 4 8 16 32' 'b 1 2 3 limit:0 limit:0' >t.tsv
    border=$(top y -k box t.tsv)
    same "1 2.5 6 14 32 1 2 3 $border $border" "$(block boxes -k box t.tsv | cut -d' ' -f3-7 | xargs)"
    svg -k box t.tsv | shows a b '2 of 5'
}

@test "many instances get versus, cactus or box, and never bars" {
    efforts=$(seq 30 | xargs)
    runs {a,b}" $efforts" | svg | shows 'b: nodes expanded'
    runs "a $efforts" | svg | shows 'a: 30 of 30'
    runs {a,b,c}" $efforts" | svg | shows 'c: 30 of 30'
    runs {a..z}" $efforts" | svg | shows z 'median, middle half and full range'
    runs "a $(copies 30 limit:5 | xargs)" | svg | shows '30 of 30' 'unsolved runs, ranked above all others'
    runs "a $efforts" 'b 1 2' | svg -q | shows 'b: 2 of 2' 'the methods were not all run on the same instances'
    runs {a,b}' 1 2' | svg | shows a2 b3 visits
}

@test "the figures agree with ts-stat on real searches, from text and from binary" {
    ts-gen tiles --size 3x3 --count 20 -o b.tsb
    for h in misplaced manhattan; do ts-solve -q --heuristic $h --max-nodes 5000 --record none b.tsb; done >r.tsb
    ts-stat --tsv r.tsb >s.tsv
    solved=$(count 'misplaced.solved' s.tsv)
    [[ $solved -gt 0 && $solved -lt 20 ]]
    ts-stat --binary r.tsb | svg -q | shows "$((20 - solved)) unsolved"
    svg -q -k cactus --y generated s.tsv | shows "astar/misplaced: $solved of 20" 'nodes generated'
    svg -q -k cactus --group heuristic --where "algorithm == 'astar'" s.tsv |
        shows "misplaced: $solved of 20" "only where algorithm == 'astar'"
}

@test "runs that cannot be compared are counted" {
    runs 'a 1 2 unknown:3 4 NA' 'b 1 2 3 damaged:NA 5' | svg -k versus 2>found | shows \
        '1 run left out: the file was damaged' '1 run left out: the outcome is unknown' \
        '1 run left out: the effort is missing' '3 instances left out: only one method has a run'
    says 'outcome is unknown'
    runs 'a 1 2' 'b 1 2' | awk -v OFS='\t' '{ print $0, NR == 1 ? "filtered" : NR == 2 ? "yes" : "no" }' |
        svg -q -k cactus | shows 'a: 1 of 1' '1 run left out: a filter removed part of the effort'
    runs 'a 1 2' 'a 7 2' 'b 1 2' >t.tsv
    same '2 2 0' "$(block points -q -k versus t.tsv)"
    svg -q -k versus t.tsv | shows '1 instance left out: a method has different runs of that name'
    same 0 "$(svg -k versus --no-notes t.tsv 2>found | texts | count 'left out\|diagonal')"
    says '0 below the diagonal, 0 above, 1 on it'
    says '1 instance left out'
    runs 'a 1 2' | refuses 'needs two methods' ts-plot -k versus
}

@test "a table of the user's own is compared by its columns, and its words for failure count" {
    printf '%s\n' Instance,Solver,Status,Time x,A,solved,1.5 y,A,timeout,60 x,B,solved,2.5 y,B,solved,9 >t.csv
    svg -q -k cactus --y time t.csv | shows 'A: 1 of 2' 'B: 2 of 2' 'counted as unsolved: "timeout"'
    same '1.5 2.5 0' "$(block points -q -k versus --y time t.csv | first -1)"
    printf '%s\n' 'map,seed,who,ms' m,1,A,3 m,2,A,4 m,2,B,6 m,1,B,5 >u.csv
    same '3 5 0 4 6 0' "$(block points -q -k versus --y ms --group who --instance map,seed u.csv | xargs)"
    refuses 'name its effort with --y' ts-plot -k cactus u.csv
}

@test "methods' names stay text, and each figure can be drawn as text and in one column" {
    name='`touch${IFS}x`"<&'
    runs "$name 1 limit:2 30" 'b 2 3 4' >t.tsv
    svg -k versus t.tsv | shows "$name: nodes expanded"
    svg -k cactus t.tsv | shows "$name: 2 of 3"
    svg -k box t.tsv | shows "$name"
    for kind in versus cactus box; do
        ts-plot -k $kind t.tsv | holds -F "$name"
        ts-plot -k $kind --size 336 --grey --format svg --script t.tsv | gnuplot 2>warnings | holds '</svg>'
        [ ! -s warnings ]
    done
    [ ! -e x ]
}
