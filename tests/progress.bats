#!/usr/bin/env bats
# ts-progress, and the tables of ts-stat that follow a search's course.
load common

oracle() {
    python3 -B "$ROOT/tests/oracle/progress.py" "$1"
}

vbc() {
    printf '00:00:00.01 %s\n' "$@" | ts-import -q
}

@test "f, best_h and the stalls agree with naive ones" {
    oracle extremes
}

@test "the incumbent, bound and queue are those of the search that wrote the log" {
    oracle queues
}

@test "our own searches' queues are followed, and their bounds are true" {
    oracle own_searches
}

@test "--heuristic agrees with its definitions, and with ts-check" {
    oracle heuristic
    for problem in "tiles 724506831" "maze --size 41x41 --loops 0.3"; do
        # shellcheck disable=SC2086 # the words are the arguments
        ts-gen $problem | ts-solve --astar --tie-break fifo >trace
        same "$(ts-check -q trace | grep -e ^run -e last-layer | cells count)" \
            "$(ts-stat --heuristic trace | cells avoidable)"
    done
}

@test "thinning keeps every incumbent and the last row" {
    { echo "run r g h" && for cost in $(seq 100 -1 1); do
        echo "0 $((cost == 90 || cost == 45 ? 4 : 2)) $cost 0"
    done && echo end; } | script_trace >trace
    same "0:NA 10:90 32:90 55:45 64:45 96:45 99:45" "$(ts-progress -q --rows 5 trace | cells visit,incumbent)"
    same 100 "$(ts-progress -q --rows 100 trace | count ^r.0)"
    same "0:10:90 1:55:45" "$(ts-stat --solutions trace | cells solution,visit,cost)"
    refuses "--rows" ts-progress --rows 1 trace
}

@test "a cheaper path that was rejected holds the bound down" {
    printf '%s\n' "run r g h parent state" "0 0 0 1 -1 S" "1 5 9 0 0 A" "1 5 1 2 0 B" "1 0 9 0 0 A" \
        "2 5 10 0 1 G" "1 0 1 2 0 B" "2 7 2 0 2 A" "2 4 10 0 1 G" end | script_trace >trace
    same "3:NA:2 3:NA:2 2:NA:1 2:0.8:0" "$(ts-progress trace | cells bound,gap,waiting)"
}

@test "what cannot be known is NA, with a notice of what to record" {
    unknown() { ts-progress --rows 2 2>found | cells bound,gap,waiting; }
    same "NA:NA:NA NA:NA:NA" "$(ts-solve --example --astar | unknown)"
    says "record every node as it is queued"
    same "NA:NA:NA NA:NA:NA" "$(ts-solve --example --astar --weight 3 --record generated | unknown)"
    says "record each event's state"
    same "NA:NA:NA NA:NA:NA NA:NA:NA" \
        "$(ts-solve --example --astar --record generated,states | ts-filter --depth :3 | unknown)"
    says "give the whole run"
    same "NA:NA:1 NA:NA:0" "$(printf '%s\n' "run r parent" "0 0 0 0 -1" "1 5 0 0 0" "1 2 0 0 0" end | script_trace | unknown)"
    says "record both"
    same 18:26:NA:NA "$(ts-solve --example --record none | ts-stat -q --heuristic |
        cells h_start,cost,avoidable,longest_stall)"
}

@test "a maximising solver's values keep their sense, and its cutoffs come on time" {
    vbc "N 0 1 3" 'I 1 bound:\t1e20' "L 2" "L 4" 'I 1 bound:\t10' "N 1 2 3" "N 1 3 3" "N 1 4 3" \
        'I 3 var:\tx [0,1] <= 0\nbound:\t7' 'I 4 var:\tx [0,1] >= 1\nbound:\t9' "P 1 2" 'I 2 bound:\t8' "L 8" "P 3 4" "P 2 2" \
        'I 4 bound:\t6' "P 4 2" >trace
    same "0:10:2:10:4:3 0:10:4:10:1.5:3 1:8:8:9:0.125:1 2:6:8:8:0:0" \
        "$(ts-progress trace | cells visit,f,incumbent,bound,gap,waiting)"
    same "0:2 0:4 1:8" "$(ts-stat --solutions trace | cells visit,cost)"
    same NA "$(ts-stat trace | cells method)"
}

@test "SCIP's count of nodes shows which visit found a solution" {
    same "0:NA:2 1:9:0" "$(vbc "N 0 1 3" "N 1 2 3" "N 1 3 3" 'I 1 bound:\t5\nnr:\t1' "P 1 2" \
        'I 3 bound:\t1e20\nnr:\t2' "P 3 4" "U 9" 'I 2 bound:\t9\nnr:\t2' "P 2 2" |
        ts-progress | cells visit,incumbent,waiting)"
}

@test "the nodes that SCIP frees at a limit are still waiting" {
    same 9:5:2:limit "$(vbc "N 0 1 3" 'I 1 bound:\t5' "U 9" "N 1 2 3" "N 1 3 3" "P 1 2" "P 3 4" "P 2 4" \
        "P 1 4" | ts-progress -q | cells incumbent,bound,waiting,status)"
}

@test "a run that stops before queueing a node's successors has not closed the gap" {
    same "10 10 11" "$(printf '0.1 %s\n' "branched 1 0 M 10" "candidate 2 1 L 10" "candidate 3 1 R 10" \
        "integer 2 1 L 17" "branched 3 1 R 11" | ts-import -q | ts-progress -q | cells bound)"
}

@test "--keep-going reports whole streams, and names the files that are not" {
    ts-solve --example --label a >a.tsb
    ts-gen tiles --count 2 --size 3x3 | ts-solve --label b >b.tsb
    head -c -1 b.tsb >cut.tsb
    : >empty.tsb
    echo text >text.tsb
    ts-gen romania >problem.tsb
    local bad=(cut.tsb empty.tsb absent.tsb text.tsb problem.tsb)
    exits 2 ts-stat -q --keep-going a.tsb "${bad[@]}" a.tsb -o table.tsv 2>found
    same "a:solved:26 $(printf '%s:damaged:NA ' "${bad[@]}")a-2:solved:26" \
        "$(cells run,outcome,cost <table.tsv)"
    same 5 "$(count '^ts-stat: .*tsb' found)"
    exits 2 ts-stat --keep-going --binary --solutions absent.tsb a.tsb >table.tsb
    same "absent.tsb:damaged a:solved" "$(ts-view table.tsb | cells run,status)"
    cat a.tsb cut.tsb >joined.tsb
    exits 2 ts-stat --keep-going <joined.tsb >table.tsv
    same "a:solved standard input:damaged" "$(cells run,outcome <table.tsv)"
    { head -c -24 b.tsb && cat a.tsb; } >joined.tsb
    exits 2 ts-stat --keep-going joined.tsb >table.tsv
    same damaged "$(cells outcome <table.tsv)"
    ts-stat --keep-going --path a.tsb b.tsb | cmp - <(ts-stat --path a.tsb b.tsb)
}

@test "--solutions gives the time of the visit, even if the solution is reported later" {
    printf '%s\n' "1 branched 1 0 M 3" "2 fathomed 2 1 L 7" "3 fathomed 3 1 R 9" "4 integer 2 1 L 7" |
        ts-import -q >trace
    same 0:1:2:7 "$(ts-stat --solutions <(cat trace) | cells solution,visit,seconds,cost)"
}

@test "a tree search needs no states, and a depth limit is followed" {
    last() { ts-solve -q "$@" | ts-progress -q | sed -n '1p;$p' | cells bound,waiting; }
    # Russell and Norvig's tree for Arad to Bucharest has 16 nodes, of which 6 are visited.
    same 418:10 "$(ts-gen romania | last --astar --tree-search --allow-undo --record generated)"
    same 450 "$(ts-gen romania | last --astar --max-depth 3 --record generated,states | cut -d : -f 1)"
}

@test "a solution whose visit was filtered out is not credited to an earlier one" {
    printf '%s\n' id,parent,g,h,outcome S,,0,5,expanded A,S,1,4,expanded X,A,9,0,goal \
        B,S,2,3,expanded Y,B,6,0,goal | ts-import -o run.tsb
    incumbents() { ts-filter "$@" run.tsb | ts-progress -q | cells visit,best_h,incumbent; }
    same "0:5:NA 1:4:NA 2:NA:9 3:3:9 4:NA:6" "$(incumbents --where 'h > 0')"
    same "0:5:NA 1:4:NA 2:0:9 4:NA:6" "$(incumbents --visits :2)"
    same "0:5:NA 2:NA:9 4:NA:6" "$(incumbents --visits 0)"
}
