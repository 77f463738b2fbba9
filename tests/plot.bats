#!/usr/bin/env bats
# shellcheck disable=SC1003,SC2016 # gnuplot's data blocks, and labels that must stay as typed
load common
load plot

setup_file() {
    ts-solve --example --idastar -o "$BATS_FILE_TMPDIR/ida.tsb"
    export IDA=$BATS_FILE_TMPDIR/ida.tsb
}

@test "each table gets its own figure, with titled axes, from TSV and from binary" {
    for form in --tsv --binary; do
        ts-depthcount $form "$IDA" | svg | shows depth nodes 724506831/idastar/manhattan
        ts-branch $form "$IDA" | svg | shows 'all nodes' 'expanded nodes only' 'children per node'
        ts-dhgrid $form "$IDA" | svg | shows 'heuristic estimate h' 'solution path' f=26
        ts-fft $form "$IDA" | svg | shows strength period
        ts-intervals $form "$IDA" | svg | shows 'interval (visits)' count depth
    done
    ts-depthcount --by-iteration "$IDA" | svg | shows iteration
    ts-depthcount --every 1000 "$IDA" | svg | shows 'visits so far'
    ts-stat "$IDA" | svg | shows 6293 visits expanded
    ts-stat --by-iteration "$IDA" | svg | shows iteration visits
    ts-stat --path "$IDA" | svg | shows g h f cost
    ts-gen tictactoe | ts-evaltree --prune alphabeta | svg | shows 18297 'prune alphabeta, reorder none'
}

@test "the ending of the name picks the format, for both programs" {
    ts-gen romania | ts-solve -o small.tsb
    for kind in time tree; do
        for ending in png PDF gif svg txt; do ts-plot -k $kind small.tsb -o "f.$ending"; done
        same PNG "$(head -c 4 f.png | tail -c 3)"
        same '%PDF GIF8 <?xm' "$(head -c 4 f.PDF) $(head -c 4 f.gif) $(head -c 4 f.svg)"
        grep -qF romania/astar f.txt
    done
}

@test "--size and --zoom give a PNG's dimensions" {
    ts-plot --size 500x300 --zoom 3 "$IDA" -o f.png
    same '1500 900' "$(od -An -j16 -N8 -tu4 --endian=big f.png | xargs)"
}

@test "every figure can be drawn as text and in grey, even of a single visit" {
    ts-gen tiles 012345678 | ts-solve -o one.tsb
    ts-gen tiles --size 3x3 --count 20 --walk 9 | ts-solve --idastar -o many.tsb
    for table in cat ts-depthcount 'ts-depthcount --by-iteration' ts-dhgrid ts-stat; do
        for trace in one.tsb many.tsb; do
            $table $trace | ts-plot -q | holds 'depth\|nodes'
            $table $trace | svg -q --grey | holds '</svg>'
        done
    done
    for table in ts-fft ts-intervals; do $table "$IDA" | ts-plot | holds visit; done
    in_terminal "stty cols 60; ts-plot --grey '$IDA'" >screen
    near 57 "$(LC_ALL=C.UTF-8 wc -L <screen)" 3
}

@test "a short trace is drawn visit by visit" {
    printf '%s\n' 0 1 2 2 2 1 2 3 3 2 1 2 | ts-import -o worked.tsb
    same '0:0 1:1 2:2 3:2 4:2 5:1 6:2 7:3 8:3 9:2 10:1 11:2' \
        "$(block depths worked.tsb | awk '{ print $1 ":" $4 }' | xargs)"
}

@test "one-visit spikes survive in a long trace, each in its place" {
    awk 'BEGIN {
        print "id\tparent"; print "0\tNA"; print "1\t0"
        for (i = 2; i < 300000; i++) print i "\t" (i == 123457 ? 0 : i == 254321 ? i - 1 : 1)
    }' | ts-import | block depths >rows
    [ "$(wc -l <rows)" -le 800 ]
    near '123457 254321' "$(awk 'NR > 1 && ($2 == 1 || $3 == 3) { print $1 }' rows | xargs)" 300
}

@test "iterations and the solution are marked at their visits, filtered or not" {
    same '25 214 1046 4299' "$(block iterations "$IDA" | cut -d' ' -f1 | xargs)"
    same '6292 26' "$(block solution "$IDA")"
    near '0 25 214 1046 4299' \
        "$(ts-filter --depth 0:0 "$IDA" | block depths | cut -d' ' -f1 | xargs)" 4
}

@test "the theoretical curve of a balanced tree has its branching factor" {
    ts-gen tree --branching 3 --depth 6 | ts-solve --dfs | ts-depthcount -o n.tsv
    svg n.tsv | shows 'growth by b = 3, fitted to depths 0 to 3'
    same 0 "$(block model --model 2 n.tsv | awk '($2 / 2 ^ $1 - 1) ^ 2 > 1e-12 { bad++ } END { print NR ? bad + 0 : "none" }')"
    [[ $(block model --no-model n.tsv) == '' && $(ts-plot --script --no-model n.tsv) == *EOD* ]]
}

@test "a heat map keeps every visit, however its cells are merged, and follows the solution" {
    ts-dhgrid "$IDA" -o grid.tsv
    for size in 800 280; do
        same 6293 "$(block cells --size $size grid.tsv | awk '{ n += $5 } END { print n }')"
    done
    same "$(ts-stat --path "$IDA" | cells h,step)" "$(block path grid.tsv | tr ' ' : | xargs)"
    printf 'depth\th\tnodes\n0\t0.75\t1\n1\t0.25\t2\n1\t1.5\t3\n' >real.tsv
    same '0.75 1 0.25 0.5 1.5 1.75' "$(block cells real.tsv | cut -d' ' -f1,2 | xargs)"
}

@test "runs of very different scales get heat maps with axes of their own" {
    ts-gen romania | ts-solve -o roads.tsb
    for form in --tsv --binary; do
        ts-dhgrid $form "$IDA" roads.tsb >both
        same "$(ts-dhgrid "$IDA" | block cells)" "$(block cells both | first -"$(ts-dhgrid "$IDA" | count idastar)")"
        svg both | shows 'each run has its own axes' f=26
    done
    ts-solve -q --example --astar | ts-dhgrid - "$IDA" | ts-plot --script --format png >alike
    same 1 "$(grep 'set xrange' alike | sort -u | wc -l)"
}

@test "in a heat map drawn as text, a depth's label stands beside its own row" {
    awk 'BEGIN { print "depth\th\tnodes"; for (d = 0; d <= 20; d++) if (d % 10 == 0) print d "\t" d "\t9" }' |
        ts-plot >figure
    same '20 10 0' "$(awk '/█/ && !/nodes/ { print $1 }' figure | xargs)"
}

@test "a script with no fitted curve, path or diagonals runs without a warning" {
    for table in ts-fft 'ts-dhgrid --by-iteration --bin 2'; do
        $table "$IDA" | ts-plot --script --format svg | gnuplot 2>warnings | holds '</svg>'
        [ ! -s warnings ]
    done
}

@test "a GIF has a frame for each iteration" {
    ts-dhgrid --by-iteration "$IDA" | ts-plot -o f.gif
    same 5 "$(python3 -c 'print(open("f.gif", "rb").read().count(b"\x00\x21\xf9\x04"))')"
}

@test "--no-ghosts takes the ghosts from the counts" {
    printf '%s\n' 0 1 2 2 2 1 2 3 3 2 1 2 | ts-import | ts-intervals -o i.tsv
    same 8 "$(block cells -k intervals i.tsv | awk '{ n += $5 } END { print n }')"
    same 6 "$(block cells -k intervals --no-ghosts i.tsv | awk '{ n += $5 } END { print n }')"
}

@test "a long spectrum is thinned without losing its peak, whose period is marked" {
    awk 'BEGIN {
        print "frequency\tstrength"
        for (i = 1; i <= 200000; i++) print i / 400000 "\t" (i == 80000 ? 1 : 0.1 + i % 7 / 100)
    }' >spectrum.tsv
    block curves spectrum.tsv >rows
    [ "$(wc -l <rows)" -le 3300 ]
    same '0.2 1' "$(awk '$2 > 0.2 { print $1, $2 }' rows)"
    for scale in linear log; do
        ts-gen tree --branching 3 --depth 5 | ts-solve --dfs | ts-fft |
            svg --x-scale $scale | shows 4.49 period
    done
}

@test "a random walk seldom has peaks, but a rhythm on top of it has" {
    # walk SEED SWING: the number of periods that are marked.
    walk() {
        awk -v x="$1" -v swing="$2" 'BEGIN {
            for (i = 0; i < 700; i++) {
                x = x * 16807 % 2147483647
                drift += x < 2 ^ 30 ? 1 : -1
                print 800 + drift + swing * (i % 2)
            }
        }' | ts-import -q | ts-fft | ts-plot --format svg --script | count 'textcolor linetype PATH'
    }
    # One spectrum in twenty may have a peak by chance.
    [ "$(for seed in {1..10}; do walk $((seed * 44444)) 0; done | count -x 0)" -ge 9 ]
    same 1 "$(walk 11 1)"
}

@test "many runs are summed up by their quantiles, or the figure says which are left out" {
    awk 'BEGIN {
        print "run\tdepth\tnodes"
        for (run = 1; run <= 101; run++) print run "\t0\t1\n" run "\t1\t" run
    }' >runs.tsv
    near '0 1 1 1 1 1  1 1 26 51 76 101' "$(block bands runs.tsv | xargs)"
    svg --layout panels --panels 2 runs.tsv 2>notice | shows '2 of 101 panels are shown'
    grep -qF -- --panels notice
}

@test "each method has its own band, and runs that were cut short another" {
    awk 'BEGIN {
        print "run\tdepth\tnodes\tmethod\tstatus"
        for (i = 1; i <= 9; i++) {
            print "a" i "\t0\t" i "\ta\tsolved"
            print "b" i "\t0\t" 100 * i "\tb\t" (i > 5 ? "limit" : "solved")
        }
    }' >runs.tsv
    near '0 1 3 5 7 9 0 100 200 300 400 500 0 600 675 750 825 900' "$(block bands runs.tsv | xargs)"
    svg runs.tsv 2>found | shows 'a, 9 runs' 'b, 5 of 9 runs' 'b (cut short), 4 of 9 runs'
    says '4 of 18 runs cut short'
    ts-plot -q runs.tsv | holds 'x *b, 5 of 9 runs'

    ts-gen tiles --size 3x3 --count 10 --walk 12 -o b.tsb
    for h in misplaced manhattan; do ts-solve --heuristic $h b.tsb; done | ts-depthcount -o n.tsv
    svg n.tsv | shows 'astar/misplaced, 10 runs' 'astar/manhattan, 10 runs'
}

@test "methods are told apart by their labels in a table that has no column for them" {
    # table LABEL...: eight runs of each, in which % stands for the problem or the repeat.
    table() {
        printf 'run\tdepth\tnodes\n'
        for label; do for i in '' -{2..8}; do printf '%s\t0\t1\n' "${label/\%/$i}"; done; done
    }
    table p%/astar/h p%/astar/h-2 p%/bfs/h | svg | shows astar/h{,-2}', 8 runs' 'bfs/h, 8 runs'
    table old% new% | svg | shows 'old, 8 runs' 'new, 8 runs'
    # The same label in two files is two runs.
    printf 'run\tdepth\tnodes\nx\t0\t1\n' >x.tsv
    svg x.tsv x.tsv | shows x x-2
}

@test "effort has a curve for each weight, labelled or not" {
    ts-gen tiles --size 3x3 --count 20 -o b.tsb
    for w in 1 2 5; do ts-solve --weight $w b.tsb; done | ts-stat -o s.tsv
    same 3 "$(block pens -k effort s.tsv | wc -l)"
    for w in 1 2 5; do ts-solve --weight $w --label "w$w" b.tsb; done | ts-stat -o s.tsv
    same 3 "$(block pens -k effort s.tsv | wc -l)"
}

@test "sets of one length each, whose names repeat, make one curve in a table with no methods" {
    tr ' ' '\t' >s.tsv <<EOF
run length generated
p/a/h 2 10
q/a/h 2 20
p/a/h-2 4 30
q/a/h-2 4 50
p/a/h-3 6 70
q/a/h-3 6 90
p/a/h-4 6 1
q/a/h-4 6 3
EOF
    same '2 15 4 40 6 80 6 2' "$(block curves s.tsv | cut -d' ' -f1,2 | xargs)"
    same 2 "$(block pens s.tsv | wc -l)"
}

@test "effort says how many runs its means leave out, and of which methods" {
    tr ' ' '\t' >s.tsv <<EOF
run outcome length generated method filtered
1 solved 2 10 a no
2 solved 4 30 a no
3 solved 6 50 a no
4 limit NA 99 a no
5 limit 6 99 a no
6 stuck NA 5 hill no
7 solved 2 1 a yes
EOF
    same '2 10 4 30 6 50 2 1' "$(block curves -q s.tsv | cut -d' ' -f1,2 | xargs)"
    svg s.tsv 2>found | shows 'solved runs only' 'a: 3 of 5 runs solved' 'hill: 0 of 1 runs solved' \
        'a (filtered)'
    says '2 of 7 runs cut short, 1 of 7 runs stuck'
    says '1 of 7 runs filtered'
    sed '1s/generated/visits/' s.tsv | svg -q | shows '4 (cut short)' '6 (stuck)' '7 (filtered)'
}

@test "every figure names a run that was cut short or filtered" {
    ts-gen maze --size 4x4 | ts-solve -q --record states --max-nodes 3 --label M |
        ts-filter -q --depth 0:1 -o m.tsb
    for kind in time tree map contours; do
        ts-plot -k $kind m.tsb 2>found | holds -F 'M (cut short, filtered)'
        says '1 of 1 run filtered'
    done
    for table in ts-depthcount ts-dhgrid ts-intervals ts-stat 'ts-stat --by-iteration'; do
        ts-solve -q --example --idastar --max-nodes 99 --label M | ts-filter -q --depth 0:5 |
            $table -q | svg -q | shows 'M (cut short, filtered)'
    done
}

@test "what has no place on an axis is counted" {
    printf 'depth\th\tnodes\n0\t1\t1\n1\tInf\t5\n1\tNA\t5\n' | svg 2>found |
        shows '2 rows with a missing or infinite number cannot be drawn'
    says '2 rows'
    printf 'run\tfrequency\tstrength\na\t0.5\t1\nb\t0.5\tNA\n' | svg -q |
        shows 'no numbers to draw in 1 of 2 runs'
    printf 'depth\tnodes\n0\t1\n1\t2\n' | svg -q --x-scale log |
        shows 'a log scale has no place for 1 point at or below 0'
}

@test "each option changes a figure, or is refused by it" {
    ts-gen maze --size 4x4 --count 2 | ts-solve --idastar --record states -o m.tsb
    ts-gen tiles --size 3x3 --count 9 --walk 20 | ts-solve -o many.tsb
    for d in 2 3 4; do ts-gen expr --depth $d; done | ts-evaltree --compare -o pruning
    ts-stat many.tsb -o effort
    cp effort totals
    ts-stat --by-iteration m.tsb -o iterations
    ts-stat --path m.tsb -o path
    for table in depthcount:nodes branch:branching dhgrid:grid intervals:bars intervals:intervals; do
        "ts-${table%:*}" many.tsb -o "${table#*:}"
    done
    ts-fft many.tsb -o spectrum
    for kind in time tree map contours climbs; do cp m.tsb $kind; done
    ts-gen romania | ts-solve --record states,generated -o graph
    ts-gen maze --size 4x4 --count 2 | ts-solve --lrta --trials 3 -o trials
    ts-gen tiles --size 3x3 --count 9 --walk 20 | ts-solve --greedy | ts-stat many.tsb - -o versus
    for kind in cactus box; do cp versus $kind; done
    for kind in line scatter; do cp many.tsb $kind; done
    for table in subtrees:icicle progress:progress forecast:forecast; do
        "ts-${table%:*}" -q "$IDA" -o "${table#*:}"
    done
    # changes KIND OPTION VALUE...: the values do not all give the same figure, or are refused.
    changes() {
        local value status kind=(-k "$1")
        [[ $1 != line && $1 != scatter ]] || kind+=(--y h)
        for value in "${@:3}"; do
            status=0
            ts-plot -q --script --format png "${kind[@]}" "$2" ${value:+"$value"} "$1" >"$value.out" \
                2>found || status=$?
            [ $status = 0 ] || { says "$2" && return; } || says 'too many' || return
        done
        [ $# != 3 ] || ts-plot -q --script --format png "${kind[@]}" "$1" >plain.out
        ! command cmp -s "$3.out" "${4:-plain}.out" || fail "$1 ignores $2"
    }
    for kind in $(ts-plot --help | awk '/^Kinds/ { on = 1 } on && /^  [a-z]/ && !/ts-plot/ { print $1 }' | sort -u); do
        for option in --x-scale --y-scale; do changes "$kind" $option linear log; done
        for option in --grey --no-ghosts --no-model; do changes "$kind" $option ''; done
        changes "$kind" --layout overlay panels
        changes "$kind" --detail order dots
        changes "$kind" --model 2 3
        changes "$kind" --size 700 900
        changes "$kind" --zoom 1 3
        changes "$kind" --title A B
        echo "$kind" >>tried
    done
    same 26 "$(wc -l <tried)"
    refuses 'only to a PNG' ts-plot --zoom 1 --format svg m.tsb
    refuses --panels ts-plot -k tree --panels 1 m.tsb
    refuses --max-nodes ts-plot --max-nodes 5 m.tsb
    refuses contradict ts-plot --model 2 --no-model nodes
    refuses 'for each run' ts-plot --layout overlay <(ts-depthcount --by-iteration "$IDA")
    svg -k totals --x-scale log totals | shows 1 10
}

@test "the theoretical curve is fitted to whole iterations" {
    # The last iteration is the largest, but stopped part-way. The whole ones grow by 3.
    awk 'BEGIN {
        print "iteration\tdepth\tnodes"
        for (d = 0; d <= 6; d++) print "0\t" d "\t" 3 ^ d
        for (d = 0; d <= 12; d++) print "1\t" d "\t" 2 ^ d
    }' | svg | shows 'growth by b = 3, fitted to depths 0 to 3 of iteration 0'
}

@test "cells two wide are drawn so, whether the table says it or not" {
    ts-dhgrid --bin 2 --binary "$IDA" | block cells >binary
    same 2 "$(awk '{ print $2 - $1 }' binary | sort -u)"
    ts-dhgrid --bin 2 "$IDA" | block cells -q | cmp - binary
    ts-dhgrid --bin 2 "$IDA" | cut -f1-5 | block cells 2>found | cmp - binary
    says 'spacing of h'
    for row in 'h 1 3:0.5 2.5' 'h 2 4 width 1:1.5 3.5'; do
        read -r _ a b column width <<<"${row%:*}"
        printf 'depth\th\tnodes\t%s\n0\t%s\t1\t%s\n1\t%s\t1\t%s\n' "${column:-x}" "$a" "${width:-0}" "$b" \
            "${width:-0}" >t.tsv
        same "${row#*:}" "$(block cells t.tsv | cut -d' ' -f1 | xargs)"
    done
}

@test "only the iteration that found the solution shows its path" {
    same "$(ts-stat --path "$IDA" | cells h,step)" \
        "$(ts-dhgrid --by-iteration "$IDA" | block path | tr ' ' : | xargs)"
    ts-filter --iteration 1 --depth 0:2 "$IDA" | ts-plot -q -k tree >outline
    same '13 0' "$(count '#' outline) $(count '\*$' outline)"
}

@test "twelve spectra have a panel each, and more a band" {
    ts-gen tiles --size 3x3 --count 13 --walk 14 | ts-solve --idastar -o many.tsb
    ts-fft --tsv many.tsb >all.tsv
    same 12 "$(grep -v '^3x3-13/' all.tsv | ts-plot --script --format png | count '^# Panel')"
    svg all.tsv | shows 'idastar/manhattan, 13 runs'
}

@test "in one column of a paper, the data has two fifths of the figure" {
    ts-dhgrid "$IDA" | ts-plot --script --format png --size 336 | awk -F '[()]| = ' '
        $1 == "HEIGHT" { height = $2 }
        /^set margins/ { share = ($4 - $2) * ($6 - $8) / 336 / height }
        END { exit !(share > 0.4) }'
}

@test "a wide tree is no sliver" {
    ts-gen tree --branching 20 --depth 2 | ts-solve --dfs | ts-plot -q -k tree --size 600 -o f.png
    od -An -j16 -N8 -tu4 --endian=big f.png | awk '{ ratio = $2 / $1 } END { exit !(ratio > 0.3) }'
}

@test "a game tree's node shows only what the leaves that were read prove" {
    # values TREE OPTION...: what the visited operators say.
    values() {
        ts-evaltree --trace "${@:2}" <<<"$1" | ts-plot |
            sed -n 's/ α=.*//; s/ \*$//; s/.*#[0-9]* \(p=[^ ]* \)\?\([a-z][a-z]* .*\)/\2/p' | paste -sd '|'
    }
    same 'max = 3|min = 3|min at most 2|min = 2' \
        "$(values 'max(min(3,12,8),min(2,4,6),min(14,5,2))' --prune alphabeta)"
    same 'min = 5|max = 5|max at least 9' "$(values 'min(max(5,4),max(9,2))' --prune alphabeta)"
    # Every child of the second min was visited, but one of them is only bounded.
    same 'max = 5|min at least 1, at most 2|max at least 1, at most 2|min at most 2' \
        "$(values 'max(5,min(max(1,min(2,7))))' --prune alphabeta)"
    # No unread leaf can change these.
    same 'max = 9' "$(values 'max(9,2)' --prune classic --range :9)"
    same 'mul = 0' "$(values 'mul(0,1,-1)' --prune classic)"
    same 'sum = 1' "$(values 'sum(1,1,-1)' --prune classic)"
    same 'or = 1' "$(values 'or(1,0)' --prune classic)"
}

@test "effort is the mean for each length" {
    printf 'algorithm\tlength\tgenerated\na\t2\t10\na\t4\t30\na\t2\t20\na\t6\t7\na\tNA\t9\n' >s.tsv
    same '2 15 4 30 6 7' "$(block curves s.tsv | cut -d' ' -f1,2 | xargs)"
}

@test "a tree shows order, costs and the solution path" {
    ts-gen romania | ts-solve --record states --label A -o r.tsb
    same 'A
`- #0 Arad 0+366=366 *
  `- #1 Sibiu 140+253=393 *
    |- #2 Rimnicu Vilcea 220+193=413 *
    | `- #4 Pitesti 317+100=417 *
    |   `- #5 Bucharest 418+0=418 (goal) *
    `- #3 Fagaras 239+176=415' "$(ts-plot -k tree r.tsb)"
    same 'n0 n1 n1 n2 n2 n4 n4 n5' \
        "$(ts-plot -k tree --script r.tsb | awk '/n[0-9] ->.*#d55e00/ { print $1, $3 }' | xargs)"
    same '`- #0 f=7.5 (leaf)' "$(printf 'depth,f\n0,7.5\n' | ts-import | ts-plot -k tree | tail -1)"
    ts-gen tiles 142305678 | ts-solve --bfs | svg -k tree | shows '#1' up '#3' right
    svg -k tree r.tsb | shows Fagaras 239+176=415 goal
    same "0 1 2 3 4 5" "$(svg -k tree --detail order r.tsb | texts | grep -x '[0-9]' | sort | xargs)"
    same 6 "$(ts-plot -k tree --detail dots --script r.tsb | count '^  n[0-9] .*ellipse')"
    same 4 "$(ts-filter --iteration last --depth 0:3 "$IDA" | ts-plot -k tree | count '\*$')"
}

@test "an evaluation is drawn as a tree with its cut subtrees, unless it is large" {
    echo 'max(1, min(0, max(0, -1)))' | ts-evaltree --trace --label E -o e.tsb
    same 'E
`- #0 max = 1 α=-1 β=1 *
  |- #1 1 (leaf) *
  `- min (skipped)
    |- 0 (skipped)
    `- max (skipped)
      |- 0 (skipped)
      `- -1 (skipped)' "$(ts-plot e.tsb)"
    svg e.tsb | shows max min 1 skipped
    same '0:0 1:1' "$(block depths --max-nodes 3 e.tsb | awk '{ print $1 ":" $4 }' | xargs)"
    ts-gen expr --branching 3 --depth 7 | ts-evaltree --trace -o large.tsb
    same "$(block depths -k time large.tsb)" "$(block depths large.tsb)"
}

@test "a map shows walls, the order of visits and the path" {
    printf 'type octile\nheight 3\nwidth 4\nmap\n...@\n@@.@\n....\n' >m.map
    ts-gen grid --map m.map --start 0,0 --goal 3,2 | ts-solve --record states -o m.tsb
    # Six visits over 64 shades; -2 is a wall and -1 was never visited.
    same '0 12 25 -2 -2 -2 38 -2 -1 -1 51 63' "$(block pixels -k map m.tsb | sed 1d | cut -d' ' -f2- | xargs)"
    same '0:0 1:0 2:0 2:1 2:2 3:2' "$(block path -k map m.tsb | tr ' ' : | xargs)"
    svg -k contours m.tsb | shows 'f = g + h' start goal
    ts-gen maze --size 5x3 | ts-solve --record states | ts-plot -k map >maze.txt
    same 2 "$(count '^ *#\{22\}$' maze.txt)"
}

@test "labels are drawn as typed and never executed" {
    local rows=('"a" '\''b'\'' `touch x` $(touch x)' 'EOD' 'a_b^c @d {/Bold e} %s ~f \n \N \101 \'
        '&#x41; &amp; <b> ]]> é') label
    label=$(printf '%s\n' "${rows[@]}")
    ts-gen romania | ts-solve --label "$label" -o l.tsb
    for table in cat ts-depthcount ts-dhgrid ts-fft ts-intervals; do
        $table l.tsb | svg | shows "${rows[@]}"
    done
    svg -k tree l.tsb | shows "${rows[@]}"
    svg --title "$label" "$IDA" | shows "${rows[@]}"
    for name in '`touch x`.png' '"; !touch x; ".pdf' '|touch x.gif'; do
        ts-plot l.tsb -o "$name"
        [ -s "$name" ]
    done
    [[ ! -e x && ! -e x.gif ]]
}

@test "labels that are not text, or too long, are made safe" {
    svg --title "$(printf 'a\033b\377c')" "$IDA" | shows 'a�b�c'
    # U+FFFE, U+FFFF and U+2028
    for kind in time tree; do
        ts-gen romania | ts-solve | svg -k $kind --title $'a\xef\xbf\xbeb\xef\xbf\xbfc\xe2\x80\xa8d' |
            shows 'a�b�c�d'
    done
    svg --title "$(printf 'word %.0s' {1..999})" "$IDA" | texts >all
    same '4 1' "$(count word all) $(count '…$' all)"
}

@test "--script is self-contained, and gives the same figure" {
    ts-dhgrid "$IDA" -o grid.tsv
    ts-plot grid.tsv -o direct.png
    PATH=$BUILD/bin ts-plot --script --format png grid.tsv >grid.gp
    rm grid.tsv
    gnuplot --default-settings grid.gp | cmp - direct.png
}

@test "a character that no font has is replaced, since gnuplot would blot out the figure" {
    unassigned=$(printf '\361\220\200\200') # U+50000
    ts-plot --title "é${unassigned}x" "$IDA" -o missing.png 2>found
    says "no installed font has $unassigned,"
    ts-plot --title 'é�x' "$IDA" -o replaced.png 2>found
    empty "$(cat found)"
    cmp missing.png replaced.png
    ts-plot --title "$unassigned" --format svg "$IDA" >kept.svg
    grep -qF "$unassigned" kept.svg
}

@test "a missing or failing program is named, and leaves no file" {
    refuses 'install the package gnuplot' env PATH="$BUILD/bin" ts-plot "$IDA" -o f.png
    ts-filter --iteration 0 "$IDA" -o small.tsb
    refuses 'install the package graphviz' env PATH="$BUILD/bin" ts-plot -k tree small.tsb -o f.png
    printf '#!/bin/sh\necho half; echo no fonts >&2; exit 1\n' >gnuplot
    chmod +x gnuplot
    refuses 'gnuplot failed: no fonts' env PATH="$PWD:$PATH" ts-plot "$IDA" -o f.png
    [ ! -e f.png ]
}

@test "what cannot be drawn is refused with the remedy" {
    ts-depthcount "$IDA" -o n.tsb
    ts-dhgrid "$IDA" -o grid.tsv
    ts-view "$IDA" >view.tsv
    refuses ts-filter ts-plot -k tree "$IDA"
    refuses 'put ts-fft in between' ts-plot -k spectrum "$IDA"
    refuses 'what ts-fft writes' ts-plot -k spectrum n.tsb
    refuses 'drawn from a trace' ts-plot -k tree n.tsb
    refuses ts-import ts-plot view.tsv
    refuses 'cannot share' ts-plot "$IDA" n.tsb
    refuses 'different columns' ts-plot n.tsb grid.tsv
    refuses 'different columns' ts-plot grid.tsv n.tsb
    refuses 'no figure is known' ts-plot <<<$'a\tb\n1\t2'
    refuses 'no rows' ts-plot <<<$'depth\tnodes\n1\tNA'
    refuses 'above zero' ts-plot <<<$'depth\tnodes\n1\t0'
    refuses 'not of a maze' ts-plot -k map "$IDA"
    refuses '--record states' ts-plot -k map <(ts-gen maze --size 3x3 | ts-solve)
    refuses 'no visits' ts-plot <(ts-gen tiles 021345678 | ts-solve -q)
    refuses .png ts-plot "$IDA" -o f.jpg
    refuses 'no kind' ts-plot -k pie "$IDA"
    refuses 800x500 ts-plot --size 0x5 "$IDA"
    refuses 'too small' ts-plot --size 90x90 "$IDA" -o f.png
    refuses 'byte' ts-plot <(head -c -1 "$IDA") -o f.png
    [ ! -e f.png ]
}

@test "seeded odd tables are drawn or refused, and never upset gnuplot" {
    python3 "$ROOT/tests/helpers/plot_random_tables.py" 1 60
}
