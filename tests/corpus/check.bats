#!/usr/bin/env bats
# ts-check and ts-diff on other programs' logs.
load ../common

posthoc() {
    ts-import -q "$CORPUS/posthoc/$1"
}

@test "the JSON and YAML forms of one search are the same" {
    ts-diff <(posthoc v1.0.5_astar.trace.json) <(posthoc v1.4.0_astar.trace.yaml) >found
    grep -q "the same 710 visits, in parent, depth, outcome, g, h" found
}

@test "the faulty A* departs at visit 49" {
    run -1 ts-diff <(posthoc v1.0.5_astar.trace.json) <(posthoc v1.0.5_faulty-astar.trace.json)
    [[ $output = *"first difference at visit 49: g is"* ]]
}

@test "sound searches by other programs raise no alarm" {
    for log in "$CORPUS"/posthoc/*{_astar,ny-astar,jps,polyanya,piglet-8puzzle}* "$CORPUS"/{vbc,bak}/*; do
        ts-import -q "$log" | ts-check >found || same "no fault in $log" "$(cat found)"
    done
}

@test "declared as A*, the sound logs still raise no alarm and the faulty one does" {
    for log in "$CORPUS"/posthoc/*{_astar,ny-astar,jps,8puzzle-astar,robotrunners}*; do
        ts-import -q --search graph --algorithm 'A*' "$log" | ts-check >found || fail "$log" "$(cat found)"
        says last-layer
    done
    ts-import -q --algorithm 'A*' "$CORPUS/posthoc/v1.0.5_faulty-astar.trace.json" |
        exits 1 ts-check | holds 'missed-cheaper.*fault$'
}
