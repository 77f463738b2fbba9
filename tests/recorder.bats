#!/usr/bin/env bats
# The recorder, in solvers that are stopped, run in parallel, or misuse it. unit/recorder.c has
# the trees that it builds.
load common

salvaged_visits() {
    ts-filter --salvage "$1" 2>/dev/null | ts-stat | cells visits
}

@test "with no path, nothing is recorded" {
    recorder_cases tree '' 10
    empty "$(ls)"
}

@test "a second after its last node, a search that is killed has lost none" {
    run -137 recorder_cases killed trace 9
    exits 2 ts-stat trace
    same 1024 "$(salvaged_visits trace)"
}

@test "exit() leaves a whole trace, marked as interrupted" {
    recorder_cases exits run.tsb
    same "run:interrupted:1024" "$(ts-stat run.tsb | cells run,outcome,visits)"
    same "expanded:root" "$(ts-view run.tsb | first -n 2 | cells outcome,note)"
}

@test "so does a signal handler, wherever it stops the search" {
    [[ ${CFLAGS-} != *sanitize=thread* ]] || skip "TSan runs handlers at times of its own choosing"
    for microseconds in 300 1100 2500 7000 16000 40000; do
        recorder_cases signalled trace "$microseconds"
        same interrupted "$(ts-stat trace | cells outcome)"
        ts-view trace | awk -F '\t' 'NR > 2 && ($4 != int($3 / 2) || $NF != $3 && $NF != "NA") { exit 1 }'
    done
}

@test "a search may go on after tsb_interrupt, unrecorded" {
    recorder_cases goes_on trace
    same "interrupted:1024" "$(ts-stat trace | cells outcome,visits)"
}

@test "forked children write nothing, whether they exit or close" {
    recorder_cases forks trace 2>errors
    same "unknown:1024" "$(ts-stat trace | cells outcome,visits)"
    holds "only the parent" <errors
}

@test "a small search gains under 16 MiB of address space, and runs under that limit" {
    skip_if_sanitized
    without=$(recorder_cases address_space '' 15)
    [ "$(recorder_cases address_space trace 15)" -lt $((without + 16384)) ]
    (ulimit -v $((without + 16384)) && recorder_cases tree trace 15)
    same 65535 "$(ts-stat trace | cells visits)"
}

@test "memory does not grow with a recursive search" {
    skip_if_sanitized
    small=$(recorder_cases address_space trace 19)
    [ "$(recorder_cases address_space trace 23)" -lt $((small + 1024)) ]
    same "23:1" "$(ts-count --by height --where 'depth == 0' trace | cells height,count)"
}

@test "without the memory that it needs, a recorder says so and the search goes on" {
    skip_if_sanitized
    without=$(recorder_cases address_space '' 1)
    for more in 1000 3000 4000 5000; do
        run bash -c "ulimit -v $((without + more)) && recorder_cases tree trace 18"
        [[ $status -lt 100 && $output = "tsb: trace: "* ]]
    done
}

@test "columns that a slow search meets late are there from the start, in a pipe too" {
    recorder_cases slow - | tee trace | ts-dhgrid >piped
    same "2.5:NA:7 NA:left:NA" "$(ts-view trace | cells h,action,score)"
    ts-dhgrid trace | cmp - piped
    ts-filter trace | ts-view | cmp - <(ts-view trace)
}

@test "each thread has a recorder of its own, and one may be handed over between searches" {
    recorder_cases threads one.tsb
    same "one:65535 other:65535" "$(ts-stat one.tsb other.tsb | cells run,visits)"
    recorder_cases handed_over trace 0
    same "0 1 1 0 1 1" "$(ts-view trace | cells depth)"
    run ! recorder_cases handed_over trace 1
    [[ $output = *"two threads"* ]]
}

@test "a second recorder on the same file is refused, and spoils nothing" {
    recorder_cases opened_twice trace 2>errors
    holds "another recorder" <errors
    same 1024 "$(ts-stat trace | cells visits)"
}

@test "a file that cannot be written is a failure that names it" {
    run -1 recorder_cases tree missing/trace 18
    same "tsb: missing/trace: No such file or directory" "$output"
    run -1 recorder_cases tree /dev/full 18
    same "tsb: /dev/full: No space left on device" "$output"
    run -141 bash -o pipefail -c 'recorder_cases signalled - 900000 | head -c 1 >/dev/null'
}

@test "runs have their descriptions, endings and best solutions" {
    recorder_cases runs trace
    same "first:solved:4:2:test/blind/weight=2 second:unsolvable:NA:0:test/blind third:solved:9:4:test/blind" \
        "$(ts-stat trace | cells problem,outcome,cost,visits,method)"
    same "4 0 9" "$(ts-stat --solutions trace | cells cost)"
}

@test "a child belongs to the right visit of an id that is on a cycle" {
    same "NA 0 1 2 0 4 4" "$(recorder_cases cycle - | ts-view | cells parent)"
}

@test "an id that is queued many times is popped cheapest first" {
    recorder_cases same_id trace
    same "0 1 2 3 4 5 6 7" "$(ts-view trace | cells g)"
    same "expanded:8 improved:1 queued:6" "$(ts-count --all-events --by outcome trace | cells outcome,count)"
}

@test "values are exact, and a name's buffer may be used again" {
    same "NA:9007199254740993 0.5:0.5" "$(recorder_cases exact_values - | ts-view | cells a,b)"
    for length in 4000 4001 1048575; do
        same "$length" "$(recorder_cases long_text - $length | ts-view | cells state | wc -c)"
    done
    run ! recorder_cases long_text trace 1048576
    [[ $output = *"over the limit"* ]]
}

@test "misuse is named, fails readers, and keeps what came before" {
    causes=("id 2 has the parent 7, which has not been visited" "id 1, which is not waiting"
        "not in both ways" "no node entered" '"depth" cannot be a column' '"g" must be a number'
        '"seed" was described during a run' "outcome of a visit" '"score" was given with no node'
        "must be tree, graph" "already 64")
    for number in "${!causes[@]}"; do
        run ! recorder_cases misuse trace "$number"
        [[ $output = "tsb: trace: "*"${causes[number]}"* ]] || fail "$output"
        run -2 ts-stat trace
        [[ $output = *"${causes[number]}"* ]]
        same 2 "$(salvaged_visits trace)"
    done
}
