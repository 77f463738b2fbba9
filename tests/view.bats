#!/usr/bin/env bats
load common

example() {
    ts-solve -q --example --idastar "$@"
}

# round_trip TRACE [OPTION...]: each text format imports back to the same rows.
round_trip() {
    ts-view -q "$@" >rows.tsv
    [ "$(wc -l <rows.tsv)" -gt 2 ]
    for format in tsv jsonl posthoc; do
        ts-view -q --to "$format" "$@" >text
        ts-import text | ts-view --to "$format" "${@:2}" | cmp - text
    done
}

@test "a trace has the standard columns and a row for each visit" {
    example | ts-view >rows
    same "run iteration visit parent depth outcome g h f action state" "$(head -1 rows | xargs)"
    same "$(seq 0 6292 | xargs)" "$(cells visit <rows)"
    same "0:NA 1:0 1:0 2:2 3:3 2:2 1:0 2:6 3:7 4:8" "$(head -11 rows | cells depth,parent)"
    same "0:18:18:NA:NA" "$(head -2 rows | cells g,h,f,action,state)"
    same "25 189 832 3253 1994" "$(tail -n +2 rows | cut -f2 | uniq -c | awk '{print $1}' | xargs)"
}

@test "every parent is the latest visit one level up, and f is g + h" {
    example --heuristic misplaced | ts-view | awk -F '\t' '
        NR > 1 { bad += $3 != NR - 2 || $4 != ($5 ? latest[$5 - 1] : "NA") || $9 != $7 + $8
                 latest[$5] = $3 }
        END { exit bad || NR != 461147 }'
}

@test "--all-events adds the events that are not visits" {
    ts-gen romania | ts-solve --astar --record generated,states >trace
    same "366 393 413 415 417 418" "$(ts-view trace | cells f)"
    same "Arad:expanded Sibiu:queued Timisoara:queued Zerind:queued" \
        "$(ts-view --all-events trace | awk -F '\t' 'NR == 1 || $3 <= 1 && $11 $6 != "Aradqueued" &&
            $11 $6 != "Sibiuexpanded"' | cells state,outcome | xargs -n1 | sort | xargs)"
}

@test "time and extras stand at the right, under names that clash with nothing" {
    odd_trace | ts-view >rows
    same "state|time|open size|Depth_|type" "$(head -1 rows | cut -f11- | tr '\t' '|')"
    same 15 "$(awk -F '\t' '{print NF}' rows | sort -u)"
}

@test "TSV has a column that only a later run has, unless it is far down a pipe" {
    ts-gen tree --branching 2 --depth 0 | ts-solve --dfs >plain
    printf 'depth,time,open\n0,0.5,7\n' | ts-import >timed
    same "NA:NA 0.5:7 NA:NA" "$(cat plain timed plain | ts-view | cells time,open)"
    odd_trace later >trace
    round_trip trace
    ts-gen tree --branching 2 --depth 20 | ts-solve --dfs >long
    same "0.5 7" "$(ts-view long timed | tail -1 | cut -f12- | xargs)"
    refuses "'time' that came too late for the header" ts-view <(cat long timed)
    ts-view --to jsonl <(cat plain timed) | holds '"time":0.5,"open":7}'
}

@test "JSON Lines is JSON, with the texts and numbers that were recorded" {
    odd_trace | ts-view --to jsonl --all-events | python3 -c '
import json, sys
rows = [json.loads(line, parse_constant=lambda word: 1 / 0) for line in sys.stdin]
assert [row["state"] for row in rows[1:7]] == [
    "NA", None, " padded ", "tab\there", "two\nlines", "\"quoted\""]
assert [row["g"] for row in rows[:10]] == [
    0.1, 1 / 3, 1e-300, sys.float_info.max, 5e-324, -2.5, 1234567, None, "Inf", "-Inf"]
assert rows[1]["visit"] == 2 ** 60 + 2 and rows[19]["action"] == "19"'
}

@test "JSON stays UTF-8 when a state was saved as Latin-1" {
    printf 'depth,state\n0,Z\xfcrich \xc3\xa9\xc2\x85\n' | ts-import | ts-view --to jsonl | python3 -c '
import json, sys
assert json.loads(sys.stdin.buffer.read())["state"] == "Z\xfcrich \xe9\x85"'
}

@test "Posthoc output is one document whose ids form the runs' trees" {
    cat <(example) <(example) | ts-view --to posthoc | python3 -c '
import json, sys
trace = json.load(sys.stdin)
assert trace["version"] == "1.4.0" and trace["views"]["main"]
depths = {None: -1}
for event in trace["events"]:
    assert event["type"] == "expanding" and event["id"] not in depths
    depths[event["id"]] = depths[event["pId"]] + 1
    assert depths[event["id"]] == event["depth"]
assert len(depths) == 2 * 6293 + 1'
}

@test "DOT output is a graph with an edge for each child" {
    example | ts-filter --iteration 0 | ts-view --to dot | dot -Tplain >plain
    same "25 24" "$(count '^node n' plain) $(count '^edge n' plain)"
}

@test "problems give a row each, whatever their domains" {
    cat <(ts-gen tiles 724506831 123456780) <(ts-gen queens 8) | ts-view >rows
    same "tiles tiles queens" "$(cells domain <rows)"
    same 1 "$(awk -F '\t' '{print NF}' rows | sort -u | wc -l)"
}

@test "a binary table prints as its tool would have printed it" {
    example >trace
    ts-fft trace | ts-view | cmp - <(ts-fft --tsv trace)
    ts-depthcount --binary trace | ts-view --to jsonl | holds '"depth":1,"nodes":18,'
}

@test "--header gives metadata and provenance" {
    ts-gen tiles 724506831 | ts-solve --idastar --label x --record none | ts-view --header >rows
    grep -qx $'x\tcommand\tts-gen tiles 724506831' rows
    grep -qx $'x\theuristic\tmanhattan' rows
    grep -qx $'x\tvisits\t6293' rows
}

@test "what cannot be shown is refused" {
    example >trace
    ts-gen queens 8 >problems
    refuses "one table cannot hold both" ts-view trace problems
    refuses "ts-solve" ts-view --to dot problems
    refuses "--header" ts-view --header --to dot trace
    example --record none >totals
    refuses "--record" ts-view totals
}

@test "round trip: long depth-first traces, whole and filtered" {
    example --heuristic misplaced --max-nodes 150000 >trace
    round_trip trace
    ts-filter -q --depth 12:14 trace >slice
    round_trip slice
}

@test "round trip: best-first, local and learning searches with real costs" {
    for search in --astar --lrta --dfbnb --bfs; do
        ts-gen romania | ts-solve "$search" --record states,generated,time
    done >trace
    ts-gen tsp --cities 8 | ts-solve --hill steepest --restarts 3 --record states >>trace
    ts-gen tsp --cities 8 | ts-solve --astar --record generated >>trace
    round_trip trace
    round_trip trace --all-events
}

@test "round trip: odd labels, states and numbers" {
    odd_trace >trace
    round_trip trace
    round_trip trace --all-events
}

@test "the solution's path survives the round trip" {
    for search in "--idastar --heuristic misplaced" "--ucs"; do
        # shellcheck disable=SC2086
        ts-solve -q --example $search --record states >trace
        ts-view trace | ts-import | ts-stat --path | cut -f 1-7 |
            cmp - <(ts-stat --path trace | cut -f 1-7)
    done
}

@test "text from a trace that is cut short does not import" {
    example --heuristic misplaced | head -c -10 >cut.tsb
    for format in tsv jsonl posthoc; do
        refuses "truncated" ts-view --to "$format" cut.tsb
        mv refused.out text
        refuses "incomplete" ts-import text
    done
}
