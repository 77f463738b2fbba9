#!/usr/bin/env bats
# The figures of any columns, and those of ts-count, ts-subtrees, ts-progress and ts-forecast.
# shellcheck disable=SC2016 # labels that must stay as typed
load common
load plot

# table HEADER ROW...: with spaces between the cells.
table() {
    printf '%s\n' "$@" | tr ' ' '\t'
}

# fields LIST NAME [OPTION...]: those fields of a data block, as "a:b a:b ...".
fields() {
    block "${@:2}" | cut -d' ' -f"$1" | tr ' ' : | xargs
}

@test "a line has the mean and the range at each x, and a series for each group" {
    table 'n t who' '1 2 a' '1 4 a' '2 9 a' '1 7 b' >t.tsv
    same '1:3:2:4 2:9:9:9 1:7:7:7' "$(fields 1-4 curves -k line --x n --y t --group who t.tsv)"
    svg -k line --x n --y 't * 2' --group who t.tsv | shows n 't * 2' a b 'mean and full range at each place'
    same '1:2 1:4' "$(fields 1,2 curves -k scatter --x n --y t --where 't < 5' t.tsv)"
}

@test "the default is a line where x rises, boxes where it is text, and otherwise points" {
    table 'n t who' '1 2 a' '2 1 a' '3 9 b' >t.tsv
    ts-plot --script --x n --y t t.tsv | holds 'with lines'
    same 0 "$(ts-plot --script --x t --y n t.tsv | count 'with lines')"
    same '1:1.25:1.5:1.75:2 9:9:9:9:9' "$(fields 3-7 boxes --x who --y t t.tsv)"
    refuses 'with --y' ts-plot --x n t.tsv
    refuses 'with --x' ts-plot -k line --y n t.tsv
    refuses 'n, t, who' ts-plot --x n --y time t.tsv
    refuses 'is text' ts-plot -k scatter --x who --y t t.tsv
    refuses 'keeps no row' ts-plot --x n --y t --where 'n > 3' t.tsv
    refuses '--x does not apply' ts-plot -k cactus --x n --y t t.tsv
}

@test "a trace's visits are drawn by any expression, own columns and parents' too" {
    table 'depth h tries' '0 5 1' '1 4 7' '2 6 2' '1 1 3' | ts-import -q -o t.tsb
    same '0:1 1:7 2:2 3:3' "$(fields 1,2 curves -k line --y tries t.tsb)"
    same '1:-4 1:-1 2:2' "$(fields 1,2 curves -q --x depth --y 'h - parent.h' t.tsb)"
    svg -q --x depth --y 'h - parent.h' t.tsb | shows '1 row with a missing or infinite number cannot be drawn'
    same '1:1.75:2.5:3.25:4' "$(fields 3-7 boxes -k box --y h --where 'depth == 1' t.tsb)"
}

@test "methods stay apart, and unsolved runs are a series of their own" {
    table 'problem method outcome size nodes' 'p a solved 1 10' 'q a limit 2 5' 'p b solved 1 30' \
        'q b timeout 2 6' 'r b limit NA 7' >t.tsv
    svg -q -k line --x size --y nodes t.tsv |
        shows a 'a (cut short)' b 'b (timeout)' '1 of those are of runs that were not solved'
    same '1:10 2:5 1:30 2:6' "$(fields 1,2 curves -q -k line --x size --y nodes t.tsv)"
}

@test "a long input keeps its outliers and its counts, in a script of bounded size" {
    awk 'BEGIN { print "x\ty"; for (i = 0; i < 300000; i++) print i "\t" (i == 123457 ? 5000 : i % 1001) }' >t.tsv
    block curves -k line --x x --y y t.tsv >rows
    [ "$(wc -l <rows)" -le 401 ]
    near 123457 "$(awk '$4 == 5000 { print $1 }' rows)" 800
    block curves -k scatter --x x --y y t.tsv >rows
    [ "$(wc -l <rows)" -le 32768 ]
    same '300000 123457' "$(awk '{ n += $5 } $2 == 5000 { x = $1 } END { print n, x }' rows)"
    near '0 74999.75 149999.5 224999.25 299999' "$(block boxes -k box --y x t.tsv | cut -d' ' -f3-7)" 600
    svg -k box --y x t.tsv | texts | holds 'quartiles are right to within'
    svg -q -k box --x x --y y t.tsv | shows 'each box covers a range of 4096 in x'
    refuses 'more than 1000 groups' ts-plot --x x --y y --group x t.tsv
}

@test "a long trace's line has the same extremes and means, whether or not it takes the short way" {
    ts-gen tiles --size 4x4 --count 1 | ts-solve -q --idastar --max-nodes 2M -o t.tsb
    block curves -q --y 'h / 2' t.tsb >short
    block curves -q --y 'h / 2' --where 'depth >= 0' t.tsb | cmp - short
    same "$(ts-count -q --min h --max h t.tsb | cells min_h,max_h)" \
        "$(awk 'NR == 1 || $3 < a { a = $3 } $4 > b { b = $4 } END { print 2 * a ":" 2 * b }' short)"
}

@test "a crowd of points says that one series may hide another" {
    seq 3000 | awk 'BEGIN { print "a\tb\tside" } { print $1 % 61 "\t" $1 "\t" $1 % 2 }' >t.tsv
    svg -k scatter --x a --y b --group side t.tsv | shows 'each series may hide those before it'
    same 0 "$(svg -k scatter --x a --y b --group side --layout panels t.tsv | count 'may hide')"
}

@test "groups too many for a legend are coloured by number, or get panels that are counted" {
    seq 40 | awk 'BEGIN { print "x\tk\tname" } { print $1 "\t" $1 "\tn" $1 }' >t.tsv
    same 40 "$(block pens --x x --y x --group k t.tsv | wc -l)"
    svg -q --x x --y x --group name t.tsv | shows n12 '12 of 40 panels are shown'
    svg -q --size 336 --x name --y x t.tsv | texts | holds 'of 40 names'
}

@test "ts-count's table is drawn by its keys" {
    table 'depth reason' '0 a' '1 b' '1 b' '1 a' | ts-import -q -o t.tsb
    same '0:1 1:1 1:2' "$(ts-count --by 'depth + 0,reason' t.tsb | fields 1,2 curves)"
    same '0:2 0:2' "$(ts-count --by reason t.tsb | fields 3,7 boxes)"
}

@test "an icicle nests each subtree under its parent, in any order of rows" {
    # The root has a child with three children, and then a child with one.
    table 'depth action' '0 NA' '1 b' '2 x' '2 y' '2 z' '1 a' '2 x' | ts-import -q | ts-subtrees -q --tsv >t.tsv
    bars='0:1:2 0:4:1 0:7:0 1:2:2 2:3:2 4:5:2 4:6:1'
    same "$bars" "$(block bars t.tsv | tail -n +2 | cut -d' ' -f1-3 | tr ' ' : | sort | xargs)"
    svg t.tsv | shows 'root  100%' 'b  57%' 'a  29%'
    same '0:2:1 0:7:0 2:6:1' "$({ first -1 t.tsv && tail -n +2 t.tsv | tac; } | block bars |
        awk 'NR > 1 && $3 < 2 { print $1 ":" $2 ":" $3 }' | sort | xargs)"
    same '0:1:2 0:7:0 1:2:2 2:3:2 3:4:2' \
        "$(awk -F'\t' '$4 != 1' t.tsv | block bars | tail -n +2 | cut -d' ' -f1-3 | tr ' ' : | sort | xargs)"
    refuses 'a sum over each subtree' ts-plot --y depth t.tsv
}

@test "an icicle keeps iterations apart, may weigh any sum, and shows actions as text" {
    table 'iteration depth path visits share seconds' '0 0 NA 2 0.2 6' '0 1 `a`\\x3b 1 0.1 3' \
        '1 0 NA 6 0.6 2' '1 1 `a`\\x3b 5 0.5 1' >t.tsv
    same '0:2:0 0:1:1 2:8:0 2:7:1' "$(fields 1-3 bars t.tsv | cut -d' ' -f2-)"
    same '0:6:0 0:3:1 6:8:0 6:7:1' "$(fields 1-3 bars --y seconds t.tsv | cut -d' ' -f2-)"
    svg t.tsv | shows 'iteration 1  60%' '`a`\x3b  50%'
    ts-plot t.tsv | holds -F '[iteration 1  60%'
}

@test "progress draws the steps of the incumbent and the bound, in the order that they came" {
    table 'visit seconds f best_h incumbent bound gap waiting' '0 0.5 1 NA 9 1 0.8 2' '0 0.5 1 NA 8 1 0.7 2' \
        '4 1.5 3 NA 8 3 0.6 3' '7 2.5 6 NA 6 6 0 0' >t.tsv
    same '0:1 4:3 7:6 0:9 0:8 7:6' "$(fields 1,2 curves t.tsv | cut -d' ' -f1-6)"
    same '0:8:1 4:8:1 4:8:3 7:8:3' "$(fields 1-3 gap t.tsv)"
    svg t.tsv | shows 'best solution' bound gap 'open nodes'
    same '0.5:1 1.5:3 2.5:6' "$(fields 1,2 curves --x seconds t.tsv | cut -d' ' -f1-3)"
}

@test "progress has no panel for what a run cannot give, and counts the runs that it leaves out" {
    ts-gen tiles --size 3x3 --count 9 --walk 12 | ts-solve --idastar | ts-progress -q >t
    same 2 "$(ts-plot -q --script t | count '^# Panel')"
    svg -q t | shows 'the first 7 of 9 runs are shown' 'least h'
}

@test "a forecast has its band and the visits made, and no line joins two iterations" {
    table 'iteration visit done total low high' '0 9 NA NA NA NA' '0 19 0.5 40 30 90' '0 29 0.6 50 40 70' \
        '1 59 0.1 100 80 200' >t.tsv
    same '20:40:30:90:20:0 30:50:40:70:30:0 60:100:80:200:10:1' "$(fields 1-6 forecast t.tsv)"
    ts-plot --script t.tsv | grep -B1 '^60 100' | first -1 | holds -x ''
    ts-solve --example --idastar | ts-forecast -q | svg | shows forecast '80% interval' 724506831/idastar/manhattan
    ts-solve --example --astar | ts-forecast -q | refuses 'no rows' ts-plot -q
}
