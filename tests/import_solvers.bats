#!/usr/bin/env bats
# Logs in other viewers' formats: Posthoc, VBC and BAK.
load common

# events "TYPE ID PARENT G F"...: a Posthoc file, as YAML.
events() {
    echo "events:"
    printf '%s\n' "$@" | awk '{ printf "- {type: %s, id: %s, pId: %s, g: %s, f: %s}\n", $1, $2,
        $3 == "" ? "null" : $3, $4 == "" ? "~" : $4, $5 == "" ? "~" : $5 }'
}

rows() {
    ts-import -q | ts-view --all-events | cells "$1"
}

@test "Posthoc: events keep their meanings, and a node's parent can change" {
    events "source S" "expanding S 0 0 2" "generating A S 1 3" "generating B S 5 6" "closing S" \
        "expand A S 1 3" "relax B A 2 3" "dominated S A 2 4" "expanding B" "end B" >log
    same "S:expanded:0 A:queued:1 B:queued:1 A:expanded:1 B:improved:2 S:rejected:2 B:goal:2" \
        "$(rows state,outcome,depth <log)"
    same "2 2 1 2 1 2 NA" "$(rows h <log)"
}

@test "Posthoc: a goal that was never expanded is a solution but not a visit" {
    events "expanding S null 0 2" "generating G S 2 2" "solution G S 2 2" | ts-import >trace
    same "solved:2:1:1" "$(ts-stat trace | cells outcome,cost,length,visits)"
    same "S G" "$(ts-stat --path trace | cells state)"
    same exhausted "$(events "expanding S" "end G 9 1.79769e+308" | ts-import | ts-stat | cells outcome)"
}

@test "Posthoc: another start is a search, an iteration or an echo" {
    count() { events "$@" | ts-import | ts-stat | cells iterations,visits; }
    same "1:1 1:1" "$(count "start S" "expand S" "end S" "start S" "expand S")"
    same "1:1 1:1" "$(count "start S" "expand S" "start T" "expand T")"
    same "2:3" "$(count "start S" "expand S" "expand A S" "start S" "expand S")"
    same "1:3" "$(count "start S" "expand S" "start S" "expand S" "start S" "expand S")"
    printf 'events:\n- {type: start, id: %s, depth_limit: %s}\n- {type: expand, id: %s}\n' a 0 a >log
    printf -- '- {type: start, id: %s, depth_limit: %s}\n- {type: expand, id: %s}\n' b 1 b >>log
    same "0 1" "$(ts-import log | ts-stat --by-iteration | cells threshold)"
}

@test "Posthoc: JSON, old JSON, lines, CSV and YAML read alike" {
    local first='{"type":"expanding","id":0,"pId":"null"}'
    local second='{"type":"expanding","pId":"0","id":140737488355327,"g":"1e-5","more":{"id":3}}'
    for log in "{\"views\":{\"events\":[1]},\"events\":[$first,$second],\"after\":{\"id\":1}}" \
        "{\"eventList\":[$first,$second]}" "$first\n$second" \
        "version: 1.4.0\nevents:\n- $first\n- $second" \
        'type,id,pId,g\nexpanding,0,,\nexpanding,140737488355327,0,1e-5\nclosing,0,,'; do
        same "0:NA:NA 140737488355327:0:1e-05" "$(printf '%b' "$log" | rows state,parent,g)"
    done
}

@test "Posthoc: a board is the state, through YAML aliases too" {
    printf 'events:\n- {type: generate, id: x, board: &b [[1, 2], [3, x]]}\n- {type: expand, id: x, board: *b}\n' >log
    same "[1 2] [3 x] [1 2] [3 x]" "$(rows state <log)"
}

@test "Posthoc: faults and omissions are reported" {
    events "drawing 1" >log
    refuses "there are no search events" ts-import log
    events "expand 1" "drawing 1" "drawing 2" | ts-import 2>said >trace
    grep -q "such as 'drawing', are left out: 2 in all" said
    events "expand 1" "expand 2 1 much" >log
    refuses "log:3: g is 'much'" ts-import log
    printf 'events:\n- type: expand\n  id: 1\n- type: expand\n' >log
    refuses "log:4: the expand event has no id" ts-import log
    printf 'events:\n- {type: expand, id: 1\n- x\n' >log
    refuses "not valid YAML" ts-import log
    { echo -n '{"views":' && copies 200 '['; } >log
    refuses "nested over 100 deep" ts-import log
}

@test "VBC: a node is visited when solved, before its children are queued" {
    cat >log <<'END'
#TYPE: COMPLETE TREE
00:00:00.00 N 0 1 3
00:00:00.01 I 1 \inode:\t1 (0x1)\idepth:\t0\nvar:\t-\nbound:\t10.5
00:00:00.02 N 1 2 3
00:00:00.03 I 2 \inode:\t2 (0x2)\idepth:\t1\nvar:\tx [0,1] <= -0.000000\nbound:\t11
00:00:00.04 N 1 3 3
00:00:00.04 N 1 4 3
00:00:00.05 P 1 2
00:00:00.06 A 2 \nfound better solution: 12.000000
00:00:00.07 P 2 14
00:00:00.08 U 12
00:01:00.09 P 2 2
00:01:00.10 I 3 \nbound:\t100000000000000000000.000000
00:01:00.11 P 3 4
00:01:00.12 P 3 2
00:01:00.13 P 4 4
00:01:00.14 P 1 4
END
    same "expanded:10.5 queued:11 queued:10.5 queued:10.5 goal:11 cutoff:NA skipped:NA" \
        "$(rows outcome,f <log)"
    same "NA:0.05 x<=0:60.09 NA:60.12" "$(ts-import log | ts-view | cells action,time)"
    same "solved:12:3" "$(ts-import log | ts-stat | cells outcome,cost,generated)"
    echo "00:01:00.15 P 9 2" >>log
    refuses "log:18: no N line has made the node '9'" ts-import log
}

@test "BAK: a node is visited once, however often it is closed" {
    printf '%s\r\n' "0.1 heuristic 20" "0.2 integer 1 0 M 15" "0.3 branched 1 0 M 9 0.5 1" \
        "0.4 candidate 2 1 L" "0.4 candidate 3 1 R 9" "0.5 integer 3 1 R 12" "0.6 fathomed 3 1 R" \
        "0.7 pregnant 2 1 L 13" "0.7 fathomed 2 1 L" "0.8 infeasible 1 0 M" >log.vbc
    same "expanded:9:NA queued:9:L queued:9:R goal:12:R cutoff:13:L" \
        "$(rows outcome,f,action <log.vbc)"
    same "12:3" "$(ts-import log.vbc | ts-stat | cells cost,visits)"
    refuses "log.vbc:1: 'heuristic' is no type of VBC line" ts-import --from vbc log.vbc
    echo "0.9 branched 5 4 L 1" >>log.vbc
    refuses "log.vbc:11: the parent 4 has not appeared" ts-import log.vbc
}

# summary COLUMNS: those of ts-stat, for the log on standard input.
summary() {
    ts-import -q | ts-stat | cells "$1"
}

# vbc LINE...: each after a time.
vbc() {
    printf '00:00:00.01 %s\n' "$@"
}

@test "Posthoc: the cost is the goal's, whatever the end event copies" {
    local search=("source s" "destination t" "expanding s null 0 5" "expanding a s 3 5")
    same 5:2 "$(events "${search[@]}" "end t a 3 5" | summary cost,length)"
    same 5:2 "$(events "${search[@]}" "end t a 0 0" | summary cost,length)"
    same 7 "$(events "${search[@]}" "generating t a 7 7" "end t a 0 0" | summary cost)"
    # Here the goal's own h is wrong, and is no part of the cost.
    same 5 "$(events "${search[@]}" "generating t a 5 6" "end t a 5 6" | summary cost)"
    same 5 "$(events "${search[@]}" "expanding t a" "end t a 5 5" | summary cost)"
    same 5 "$(events "${search[@]}" "solution t a 5 5" "solution u a 9 9" | summary cost)"
}

@test "Posthoc: open, opening, update, goal and finish are known" {
    events "source s" "goal t" "expanding s null 0 2" "open a s 1 2" "opening t s 4 4" \
        "expanding a s 1 2" "update t a 2 2" "finish t a 2 2" >log
    same "expanded queued queued expanded improved" "$(rows outcome <log)"
    same solved:2:2 "$(summary outcome,cost,length <log)"
    same solved:1 "$(events "expand s null 0 1" "goal t s 1 1" | summary outcome,cost)"
    same 0:2 "$(echo '{"events":[{"type":"expand","id":1,"g":0,"f":2,"g":0.0}]}' | rows g,f)"
}

@test "VBC: the incumbents are the U lines, or the L lines of a maximisation" {
    local tree=("P 1 2" "N 1 2 3" "P 2 2" "P 2 4")
    same solved:17 "$(vbc "N 0 1 3" "${tree[@]}" "U 20" "U 17" | summary outcome,cost)"
    same "expanded queued cutoff" "$(vbc "N 0 1 3" "${tree[@]}" | rows outcome)"
    local bounds=("L 5" "U 20" "L 8" "U 17")
    same 17 "$(vbc "N 0 1 3" 'I 1 bound:\t-1e20' "${tree[@]}" "${bounds[@]}" | summary cost)"
    same 8 "$(vbc "N 0 1 3" 'I 1 bound:\t1e20' "${tree[@]}" "${bounds[@]}" | summary cost)"
    same 8 "$(vbc "N 0 1 3" 'I 1 bound:\t20' "${tree[@]}" 'I 2 bound:\t17' "${bounds[@]}" | summary cost)"
    vbc "N 0 1 3" 'I 1 bound:\t-1e20' "${tree[@]}" "L 5" | ts-import 2>found >trace
    says "the log has no solution"
    same unknown:NA "$(ts-stat trace | cells outcome,cost)"
}

@test "VBC: a node that is cut off keeps its last finite bound" {
    same "3 4" "$(vbc "N 0 1 3" 'I 1 bound:\t3' "P 1 2" "N 1 2 3" 'I 2 bound:\t4' \
        'I 2 bound:\t1e20' "P 2 4" "P 2 2" | ts-import -q | ts-view | cells f)"
}

@test "VBC: a node may be painted before it is made, and SYMPHONY has its own colours" {
    same "0:expanded 1:queued 1:leaf" "$(vbc "P 1 2" "N 0 1 3" "P 2 2" "N 1 2 3" | rows depth,outcome)"
    printf '00:00:01:%s\n' "00 P 1 3" "00 N 0 1 4" "10 N 1 2 4" "10 N 1 3 4" "10 P 1 1" "25 P 2 3" \
        "30 U 9.00" "30 P 2 5" "40 P 3 2" >log
    same "expanded:1 queued:1.1 queued:1.1 goal:1.25 skipped:1.4" "$(rows outcome,time <log)"
    same solved:9 "$(summary outcome,cost <log)"
}

@test "a solver that stopped with better nodes open reached a limit" {
    bak() { printf '0.1 %s\n' "branched 1 0 M $1" "candidate 2 1 L $2" "candidate 3 1 R $3" "${@:4}"; }
    same limit:17 "$(bak 10 10 10 "integer 2 1 L 17" | summary outcome,cost)"
    same solved:17:1 "$(bak 10 10 18 "integer 2 1 L 17" | summary outcome,cost,length)"
    same limit:17 "$(bak 20 19 18 "integer 2 1 L 17" | summary outcome,cost)"
    same limit:17 "$(bak 10 10 10 "integer 2 1 L 17" "branched 3 1 R 11" | summary outcome,cost)"
    same limit:NA "$(bak 10 10 10 | summary outcome,cost)"
    same limit:17 "$(vbc "N 0 1 3" "N 1 2 3" "N 1 3 3" "P 1 2" "U 17" "P 2 2" | summary outcome,cost)"
}

@test "BAK: a worse solution does not replace a better one, in either sense" {
    same 8 "$(printf '0.1 %s\n' heuristic\ {10,8,12} "fathomed 1 0 M 8" | summary cost)"
    same 12 "$(printf '0.1 %s\n' heuristic\ {10,12,8} "fathomed 1 0 M 12" | summary cost)"
    same 12 "$(printf '0.1 %s\n' heuristic\ {10,8,12} "fathomed 1 0 M 13" | summary cost)"
}

@test "VBC: through a pipe, SCIP's restarts are iterations, and their incumbents are kept" {
    printf '%s\n' "#TYPE: COMPLETE TREE" "0:0:0 N 0 1 3" '0:0:0 I 1 bound:\t-1e20' "0:0:1 U 9" \
        "#TYPE: COMPLETE TREE" "0:0:2 N 0 1 3" '0:0:2 I 1 bound:\t5' "0:0:2 N 1 2 3" "0:0:2 N 1 3 3" \
        "0:0:2 P 1 2" "#TYPE: COMPLETE TREE" "0:0:3 N 0 1 3" '0:0:3 I 1 bound:\t6' "0:0:3 N 1 2 3" \
        "0:0:3 N 1 3 3" "0:0:3 P 1 2" "0:0:4 P 2 2" "0:0:4 U 7" "0:0:5 P 3 4" >log
    same "0:leaf 1:expanded 1:queued 1:queued 2:expanded 2:queued 2:queued 2:leaf 2:skipped" \
        "$(rows iteration,outcome <log)"
    same "0:9 3:7" "$(ts-import log | ts-progress | cells visit,incumbent | awk '{ print $1, $NF }')"
    same "NA 5 6 7" "$(ts-import log | ts-progress | cells bound)"
    same solved:7 "$(ts-import log | ts-stat | cells outcome,cost)"
    same 5 "$(ts-import log | ts-filter -q --where "outcome == 'skipped'" | ts-view --all-events | cells time)"
    cat log log >two
    refuses "two:21: the time starts again" ts-import two
}

@test "VBC: a problem that SCIP solves at the root has one visit" {
    printf '%s\n' "0:0:0 N 0 1 3" '0:0:0 I 1 bound:\t1e20' "0:0:1 L 4" "0:0:1 P 1 4" >log
    same solved:4:1 "$(ts-import log | ts-stat | cells outcome,cost,visits)"
    same limit:4:1 "$(head -n 3 log | ts-import | ts-stat -q | cells outcome,cost,visits)"
}

@test "VBC: SCIP may stop at the root, which it then cuts off as its last word" {
    root() { printf '0:0:0 %s\n' "N 0 1 3" 'I 1 bound:\t-1e20' "U 9" "U 8" "$@" | ts-import -q; }
    ending() { root "$@" | ts-progress -q | cells incumbent,bound,status; }
    local cut=('I 1 bound:\t1e20' "P 1 4")
    same "9:8:solved 8:8:solved" "$(ending "${cut[@]}" 'I 1 bound:\t1e20')"
    same "9:NA:limit 8:NA:limit" "$(ending "${cut[@]}")"
    same "9:5:limit 8:5:limit" "$(ending 'I 1 bound:\t5' "P 1 2" "${cut[@]}")"
    same "9:5:limit 8:5:limit" "$(ending 'I 1 bound:\t5' "N 1 2 3" "N 1 3 3" "P 3 4" "P 2 4" "${cut[@]}")"
    same "expanded queued" "$(root "N 1 2 3" "P 2 4" "${cut[@]}" | ts-view --all-events | cells outcome)"
}

@test "BAK: a root that is branched on again is a restart" {
    printf '%s\n' "0 branched 1 0 M 1" "0 candidate 2 1 L 1" "1 branched 1 0 M 2" "1 integer 2 1 L 3" >log
    same "0:expanded 0:queued 1:expanded 1:goal" "$(rows iteration,outcome <log)"
}
