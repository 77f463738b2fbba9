#!/usr/bin/env bats
# What constraint solvers send to CP-Profiler.
load common

messages() {
    python3 "$ROOT/tests/helpers/profiler.py" "$@"
}

rows() {
    ts-import -q "${@:2}" | ts-view --all-events | cells "$1"
}

# ending MESSAGE...: the run's outcome.
ending() {
    messages start "$@" | ts-import -q | ts-stat -q | cells outcome
}

ROOT_OF_TWO="branch 0 -1 -1 2"

@test "nodes become visits, with their labels, variables and texts" {
    messages start "$ROOT_OF_TWO" "branch 1 0 0 2 q[1] = 3" "failed 2 1 0 0 d_2: y!=1| x<=2 y=1" \
        "skipped -1 1 1 0" $'solved 3 0 1 0 q[1] != 3||{\n\ty: 2\n}' "done" >log
    same "0:expanded 1:expanded 2:leaf 2:skipped 1:goal" "$(rows depth,outcome <log)"
    same "NA:0:NA 0:1:0 1:2:0 1:NA:1 0:3:1" "$(rows parent,node,alternative <log)"
    same "NA q[1] y NA q[1]" "$(rows variable <log)"
    same 'NA:NA NA:NA x<=2 y=1:NA NA:NA NA:{ y: 2 }' "$(rows nogood,info <log)"
    same "NA q[1] != 3" "$(ts-import log | ts-stat --path | cells action)"
    same "thread alternative variable" \
        "$(ts-import --ignore info,Nogood,node log | ts-view | first -n 1 | cut -f12- | xargs)"
    gzip <log | rows depth,outcome --from cpprofiler | cmp - <(rows depth,outcome <log)
}

@test "a label that is no text is escaped" {
    same 'a\\xe9\\x1b' "$(messages start $'failed 0 -1 0 0 a\xe9\x1b' | rows action)"
}

@test "a start is recognised whatever its length looks like" {
    for length in 32 35 123 137; do # a space, #, { and a trace's first byte
        same leaf "$(messages "start $(printf "%$((length - 11))s" x)" "failed 0 -1 0 0" | rows outcome)"
    done
}

@test "a restart is an iteration, in which numbers may be used again; a start is a run" {
    messages start "$ROOT_OF_TWO" "failed 1 0 0 0" restart restart "$ROOT_OF_TWO" "solved 1 0 0 0" "done" >log
    same "0:NA 0:0 1:NA 1:2" "$(rows iteration,parent <log)"
    same "imported:2:4 imported-2:2:4" "$(cat log log | ts-import | ts-stat | cells run,iterations,visits)"
}

@test "in a portfolio, one thread's tree outlasts another's restart" {
    same "0:NA 0:NA 0:NA 0:1" "$(messages start "$ROOT_OF_TWO" "branch 0.1 -1 0 2" restart \
        "branch 1 -1 0 2" "failed 1.1 0.1 0 0" | rows iteration,parent)"
}

@test "threads share a tree of any size, and only its open branches are kept" {
    for threads in 1 4; do
        messages random "$threads" 140000 "$threads" expected | ts-import -o trace
        { ts-view --columns parent,depth,outcome trace | tail -n +2 &&
            ts-stat --path trace | cells action && echo; } | cmp - expected
        same solved "$(ts-stat trace | cells outcome)"
        same "$(count goal expected)" "$(ts-stat --solutions trace | tail -n +2 | wc -l)"
    done
}

@test "the objective's value is found as each solver writes it" {
    for form in 'var int: xlen = 1; var int: len = %s;' '{"len2":[1],"len":[%s]}' '{"len":[[%s,0]]}' \
        'm = 0 len = %s '; do
        messages start "branch 0 -1 0 3" "solved 1 0 0 0 ||${form/\%s/7}" "solved 2 0 1 0 ||${form/\%s/-4}" \
            "solved 3 0 2 0 ||${form/\%s/9}" >log
        same "7 -4" "$(ts-import --minimize len log | ts-stat --solutions | cells cost)"
        same "7 9" "$(ts-import --maximize len log | ts-stat --solutions | cells cost)"
    done
    same "NA NA NA" "$(ts-import log | ts-stat --solutions | cells cost)"
    refuses "log: message 3: the solver sent no value of 'n'" ts-import --minimize n log
    refuses "but not both" ts-import --minimize len --maximize len log
    echo 0 >depths
    refuses "are for CP-Profiler's messages" ts-import --minimize len depths
    refuses "--order post is for rows" ts-import --order post log
}

@test "the tree shows how the search ended, with or without a done" {
    same exhausted "$(ending "$ROOT_OF_TWO" "failed 1 0 0 0" "failed 2 0 1 0")"
    same exhausted "$(ending "$ROOT_OF_TWO" "failed 1 0 0 0" "skipped -1 0 1 0" "done")"
    same exhausted "$(ending "done")"
    same interrupted "$(ending)"
    same limit "$(ending "$ROOT_OF_TWO" "failed 1 0 0 0" "done")"
    same interrupted "$(ending "$ROOT_OF_TWO" "failed 1 0 0 0")"
    same solved "$(ending "$ROOT_OF_TWO" "solved 1 0 0 0")"
    same limit "$(ending "branch 0 -1 0 3" "solved 1 0 0 0" "failed 2 0 1 0" "done")"
    same limit "$(messages start "$ROOT_OF_TWO" "solved 1 0 0 0 ||c=1" "done" |
        ts-import --minimize c | ts-stat -q | cells outcome)"
    # A solution that is sent again as a failure is still one child.
    same limit "$(ending "$ROOT_OF_TWO" "solved 1 0 0 0" "failed 1 0 0 0" "done")"
    # A learning solver jumps back over a child, and sends nothing for its last failure.
    local learns=("$ROOT_OF_TWO" "branch 1 0 0 2" "failed 2 1 0 0 |x")
    same limit "$(ending "${learns[@]}" "done")"
    same exhausted "$(ending "${learns[@]}" "branch 3 0 1 2" "failed 4 3 0 0 |y" "done")"
    same interrupted "$(ending "${learns[@]}" "branch 3 0 1 2" "failed 4 3 0 0 |y")"
}

@test "a solver that is killed inside a message leaves the nodes before it" {
    messages start "$ROOT_OF_TWO" "solved 1 0 0 0" >whole
    messages "failed 2 0 1 0" >next
    for bytes in 1 3 4 5 38; do
        cat whole <(head -c "$bytes" next) | ts-import 2>found >trace
        says "stopped inside a message"
        same interrupted:2 "$(ts-stat -q trace | cells outcome,visits)"
    done
}

@test "bad messages are refused by number" {
    after_start() { { messages start && printf '%b' "$2"; } >log && refuses "log: message 2: $1" ts-import log; }
    after_start "its length is 0" '\0\0\0\0'
    after_start "its length is 4294967295" '\xff\xff\xff\xff'
    after_start "9 is no type" '\1\0\0\0\x09'
    after_start "it is too short" '\2\0\0\0\0\0'
    after_start "7 is no tag" '\2\0\0\0\1\7'
    after_start "a field runs past" '\6\0\0\0\1\2\0\0\0\1'
    after_start "the solver speaks version 2" '\6\0\0\0\2\3\0\0\0\2'
    messages start "failed 0 -1 0 0" "failed 1 0 0 0" >log
    refuses "message 3: the parent, node 0 of thread 0, is no open branch" ts-import log
    printf '\4\0\0\0\10\2\70\0' >log
    refuses "the first version of CP-Profiler's protocol" ts-import log
    printf 'depth\n0\n' >log
    refuses "a CP-Profiler message has from 1 byte to 64 MiB" ts-import --from cpprofiler log
}
