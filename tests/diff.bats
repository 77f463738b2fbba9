#!/usr/bin/env bats
# ts-diff.
load common

# compare STATUS ARGUMENT...: into the file `found`.
compare() {
    exits "$1" ts-diff "${@:2}" >found
    test -s found
}

# logs STATUS A B: the same for two logs whose rows are given between slashes.
logs() {
    tr / '\n' <<<"$2" | ts-import >a.tsb
    tr / '\n' <<<"$3" | ts-import >b.tsb
    compare "$1" a.tsb b.tsb
}

distance() {
    exits 1 ts-diff "$1" "$2" | sed -n 's/spectral distance: //p'
}

@test "a run is the same as itself, through pipes and through text" {
    ts-solve -q --example --idastar >run.tsb
    compare 0 <(cat run.tsb) - < <(ts-solve -q --example --idastar --record states,generated)
    says "the same 6293 visits, in depth, outcome, g, h, action"
    ts-view run.tsb | ts-import | compare 0 run.tsb -
    says "in parent, depth, outcome, g, h, action"
}

@test "a log without outcomes is the same as the search that it follows" {
    for algorithm in astar idastar; do
        ts-solve -q --example --$algorithm --record states >run.tsb
        ts-view run.tsb | cut -f3,4,7,8,11 >rows
        ts-import rows | compare 0 run.tsb -
        sed '101s/[0-8]*$/other/' rows | ts-import | compare 1 run.tsb -
        says "first difference at visit 99: state is"
        says "states visited only by B: 1"
    done
}

@test "greedy search and A* part ways after Sibiu" {
    ts-gen romania | ts-solve --astar --record states >a.tsb
    ts-gen romania | ts-solve --greedy --record states >b.tsb
    compare 1 a.tsb b.tsb
    says "first difference at visit 2: g is 220 in A, 239 in B; h is 193 in A, 176 in B;"
    says "state is Rimnicu Vilcea in A, Fagaras in B"
    same "both:0:Arad both:1:Sibiu A:2:Rimnicu Vilcea B:2:Fagaras" \
        "$(grep -A4 '^run	iter' found | cells run,visit,state)"
    same "A:418:6 B:450:4" "$(grep -A2 '^run	outcome' found | cells run,cost,visits)"
    same "states expanded only by A: 2|	Rimnicu Vilcea|	Pitesti|states expanded only by B: 0|" \
        "$(grep -A3 'only by A' found | tr '\n' '|')"
    compare 1 --states 1 a.tsb b.tsb
    says "only by A: 2"
    same $'\tRimnicu Vilcea' "$(grep -e $'^\tRimnicu' -e $'^\tPitesti' found)"
}

@test "one changed value is found, wherever it lies among the batches" {
    ts-solve -q --example --idastar | tee run.tsb | ts-view | cut -f1-8,10 >rows
    for visit in 0 2047 2048 2049 4300 6292; do
        awk -F '\t' -v OFS='\t' -v visit=$visit 'NR == visit + 2 { $8 += 1 } 1' rows | ts-import |
            compare 1 -C 5 run.tsb -
        says "first difference at visit $visit: h is"
        same "context: $(seq $((visit > 5 ? visit - 5 : 0)) $((visit - 1)))" \
            "context: $(awk -F '\t' '$1 == "both" { print $3 }' found)"
        says "spectral distance: 0.000000"
    done
}

@test "each field can differ, and can be ignored" {
    header=id,parent,outcome,g,h,action,state,load
    first=$header/1,,expanded,0,1,,S,0/2,1,expanded,1,1,up,A,0/3,1,expanded,1,1,up,B,0
    for case in parent:4,3,leaf,2,1,up,C,0 outcome:4,2,cutoff,2,1,up,C,0 g:4,2,leaf,3,1,up,C,0 \
        h:4,2,leaf,2,0,up,C,0 action:4,2,leaf,2,1,down,C,0 state:4,2,leaf,2,1,up,D,0 \
        load:4,2,leaf,2,1,up,C,7; do
        logs 1 "$first/4,2,leaf,2,1,up,C,0" "$first/${case#*:}"
        says "first difference at visit 3: ${case%:*} is"
        compare 0 --ignore "${case%:*} , result" a.tsb b.tsb
    done
    refuses "no field 'laod'" ts-diff --ignore g,laod a.tsb b.tsb
}

@test "the tolerance is relative" {
    logs 0 depth,g/0,1.41421e-7/1,1414210 depth,g/0,1.4142136e-7/1,1414213.6
    compare 1 --tolerance 0 a.tsb b.tsb
    logs 1 depth,g/0,1e-7 depth,g/0,2e-7
    compare 0 --tolerance 0.6 a.tsb b.tsb
}

@test "exact numbers must be equal" {
    for pair in 250000:250001 1000000:1000009 100000:100000.75 100000:100000.7 31415927:31415928 \
        1000.25:1000.26 1.5:1.52 2:2.4142135 9007199254740990:9007199254740991; do
        logs 1 "depth,g/0,${pair%:*}" "depth,g/0,${pair#*:}"
        says "first difference at visit 0: g is"
    done
    logs 1 depth,g,h/0,1000000,7 depth,g,h/0,1000000,8
    compare 0 --tolerance 1e-5 a.tsb b.tsb
    # This log has shown seven digits, so it did not round 1000000 to six.
    logs 1 depth,g/0,1000000/1,1234567 depth,g/0,1000004/1,1234567
    for cost in 1000000 1000001; do
        echo "S G $cost" >edges
        ts-gen graph edges --start S --goal G | ts-solve --ucs >$cost.tsb
    done
    compare 1 --ignore g 1000000.tsb 1000001.tsb
    says "but the results differ"
}

@test "noise, and the digits that a log printed, agree" {
    logs 0 depth,g/0,0.3 depth,g/0,0.30000000000000004
    same 0 "$(count 'last digits' found)"
    for pair in 31415927:3.14159e+07 1.41421:1.4142135623730951 1.41:1.4142135623730951 \
        141.42139:141.42135623730951; do
        logs 0 "depth,g/0,${pair%:*}" "depth,g/0,${pair#*:}"
        says "not compared: the last digits of 1 value,"
    done
    logs 1 depth,g/0,1.42 depth,g/0,1.4142135623730951
}

@test "a search with real costs is the same as its log in six digits, with h or with f" {
    {
        printf 'type octile\nheight 30\nwidth 30\nmap\n'
        copies 25 ...............@..............
        copies 5 ..............................
    } >room.map
    ts-gen grid --map room.map --start 0,0 --goal 29,3 | ts-solve --astar >run.tsb
    for cost in h f; do
        ts-view run.tsb | cells visit,parent,outcome,g,$cost | tr ' ' '\n' |
            awk -F : -v cost=$cost 'BEGIN { print "id,parent,outcome,g," cost }
                { printf "%s,%s,%s,%g,%g\n", $1, $2, $3, $4, $5 }' | ts-import >log.tsb
        compare 0 run.tsb log.tsb
        says "the last digits of"
        compare 1 --tolerance 0 run.tsb log.tsb
    done
}

@test "an unknown value is not the same as a known one" {
    header=id,parent,depth,outcome,g,h,action,state,load
    first=$header/1,,0,expanded,0,1,go,S,0
    for case in g:2,1,1,leaf,,1,up,A,5 h:2,1,1,leaf,5,,up,A,5 action:2,1,1,leaf,5,1,,A,5 \
        state:2,1,1,leaf,5,1,up,,5 'load:2,1,1,leaf,5,1,up,A,'; do
        logs 1 "$first/2,1,1,leaf,5,1,up,A,5" "$first/${case#*:}"
        says "first difference at visit 1: ${case%:*} is"
        compare 0 b.tsb b.tsb
    done
    printf '%s\n' 'run r parent' '0 0 0 0 -1' '1 2 0 0 0' end | script_trace >a.tsb
    printf '%s\n' 'run r parent' '0 0 0 0 -1' '1 2 0 0 -1' end | script_trace >b.tsb
    compare 1 a.tsb b.tsb
    says "parent is 0 in A, NA in B"
}

@test "what was not compared is listed" {
    logs 0 depth,outcome,g,load/0,expanded,0,1/1,goal,4,1 depth,h,rank/0,1,7/1,0,7
    for line in "g, which only A has" "h, which only B has" "load, which only A has" \
        "rank, which only B has" "the outcomes that were inferred for B" \
        "how the runs ended, which B does not say" "the cost, which only A has"; do
        says "not compared: $line"
    done
    ts-solve -q --example --idastar >whole.tsb
    compare 0 whole.tsb whole.tsb
    same 0 "$(count 'not compared' found)"
    ts-solve -q --example --idastar --max-nodes 100 >short.tsb
    compare 0 short.tsb short.tsb
    says "since B was cut short (limit)"
    ts-filter --depth :2 whole.tsb >top.tsb
    compare 0 top.tsb top.tsb
    says "the visits that were filtered out of A"
}

@test "one tee may feed both inputs, in either order and however far one lags" {
    ts-gen tiles --size 4x4 --count 1 | ts-solve -q --astar --record states --max-nodes 100k >run.tsb
    for _ in $(seq $((6000000 / $(wc -c <run.tsb) + 1))); do cat run.tsb; done >runs.tsb
    mkfifo a b
    for order in "a b" "b a"; do
        tee a b <runs.tsb >/dev/null &
        # shellcheck disable=SC2086
        timeout 60 ts-diff -q --ignore state $order >found
        wait $!
        says "the same 100000 visits"
    done
    { cat runs.tsb >b && cat runs.tsb >a; } &
    timeout 60 ts-diff -q --ignore state a b >late
    cmp <(grep same found) <(grep same late)
}

@test "a run that ends early, or has no partner, differs" {
    ts-solve -q --example --idastar >whole.tsb
    ts-solve -q --example --idastar --max-nodes 3000 >short.tsb
    compare 1 whole.tsb short.tsb
    says "first difference at visit 3000: B has ended"
    cat whole.tsb whole.tsb | compare 1 whole.tsb -
    says "A has no more runs"
}

@test "the spectral distance is that between the spectra of ts-fft" {
    ts-solve -q --example --idastar | tee a.tsb | ts-fft --pool --segment 512 --tsv >a.tsv
    ts-gen tree --branching 3 --depth 5 | ts-solve --dfs >unlike.tsb
    ts-solve -q --example --idastar --max-nodes 4500 >start.tsb
    for other in unlike.tsb start.tsb; do
        ts-fft --pool --segment 512 --tsv $other >b.tsv
        near "$(paste a.tsv b.tsv | awk 'NR > 1 { a = $5; b = $(NF / 2 + 5); aa += a * a; bb += b * b; ab += a * b }
            END { print sqrt(1 - ab / sqrt(aa * bb)) }')" "$(distance a.tsb $other)" 1e-5
    done
}

@test "a shift in time moves the spectrum less than another order of search does" {
    ts-gen tree --branching 3 --depth 8 >tree.tsb
    ts-solve --dfs tree.tsb >deep.tsb
    ts-solve --bfs tree.tsb >broad.tsb
    ts-view deep.tsb | cut -f5 | sed '2a1\n2\n2' | ts-import >shifted.tsb
    near 0 "$(distance deep.tsb shifted.tsb)" 0.1
    near 1 "$(distance deep.tsb broad.tsb)" 0.4
}

@test "damage after the first difference is still an error" {
    ts-solve -q --example --idastar >a.tsb
    ts-solve -q --example --astar | head -c -1 >cut.tsb
    refuses "cut.tsb" ts-diff a.tsb cut.tsb
    refuses "expected two traces" ts-diff a.tsb
    refuses "only one of the two" ts-diff - -
}
