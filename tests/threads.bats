#!/usr/bin/env bats
# The problems of a stream are solved on several threads, and nothing shows it but the time.
load common

# same_with_threads OPTION...: on problems.tsb.
same_with_threads() {
    ts-solve -q "$@" --threads 1 problems.tsb >one.tsb
    for threads in 2 5; do
        ts-solve -q "$@" --threads "$threads" problems.tsb | cmp - one.tsb
    done
}

@test "a mixed stream gives the same bytes with any number of threads" {
    {
        ts-gen tiles --size 3x3 --count 700
        ts-gen maze --size 31x31 --count 20 --loops 0.2
        ts-gen romania
        ts-gen tiles --size 2x3 --all
        ts-gen tsp --cities 8 --count 10
    } >problems.tsb
    same_with_threads --astar
    same 1091 "$(ts-stat one.tsb | count solved)"
    same_with_threads --idastar --max-nodes 5000
    same_with_threads --lrta --record states --max-nodes 300
    same_with_threads --hill stochastic --restarts 2
}

@test "runs longer than what may wait in memory keep their order" {
    ts-gen tiles --size 4x4 --count 5 >problems.tsb
    same_with_threads --idastar --heuristic misplaced --max-nodes 50M
}

@test "a run meets its memory limit at the same visit with any number of threads" {
    ts-gen tiles --size 4x4 --count 6 >problems.tsb
    same_with_threads --astar --max-memory 4M
    same "limit limit limit limit limit limit" "$(ts-stat one.tsb | cells outcome)"
}

@test "one problem that fails stops the others, and is the one named" {
    {
        ts-gen tiles --size 5x5 --count 2
        ts-gen queens 8
    } >problems.tsb
    refuses "queens problems are for local search" timeout 60 ts-solve --idastar --threads 3 problems.tsb
}

@test "a signal ends the stream with the earliest unfinished run" {
    {
        ts-gen tiles --size 3x3 --count 3
        ts-gen tiles --size 5x5 --count 4
    } >problems.tsb
    run timeout --preserve-status 1 ts-solve --idastar --record none --threads 3 -o cut.tsb problems.tsb
    same 143 "$status"
    same "solved solved solved interrupted" "$(ts-stat cut.tsb | cells outcome)"
}

@test "after a write error it does not wait for input that has stalled" {
    mkfifo input
    exec 4<>input
    # One thread writes the first run while the other waits for a third problem.
    ts-gen tiles --size 5x5 --count 2 >&4
    refuses "No space left" timeout 20 ts-solve --threads 2 --idastar input -o /dev/full
    exec 4>&-
}
