#!/usr/bin/env bats
# ts-stat on runs that did not store the path to their solution.
load common

# trace LINE...: see script_trace.c. Outcome 0 is expanded, 2 a leaf and 4 a goal.
trace() {
    printf '%s\n' "$@" | script_trace
}

# stat_all_ways COLUMNS EXPECTED [OPTION]: of run.tsb, as a file, as standard input and as a pipe.
stat_all_ways() {
    same "$2" "$(ts-stat -q "${@:3}" run.tsb | cells "$1")"
    same "$2" "$(ts-stat -q "${@:3}" <run.tsb | cells "$1")"
    same "$2" "$(ts-stat -q "${@:3}" <(cat run.tsb) | cells "$1")"
}

BEST_FIRST=('run r g h parent state' '0 0 0 3 -1 S' '1 0 1 2 0 A' '1 4 9 0 0 G' iteration
    '2 0 2 1 1 B' '2 2 5 1 1 C' '3 4 3 0 3 G')

@test "the path leads to the visit that the solution names" {
    trace "${BEST_FIRST[@]}" 'solution 5' 'solution 2' 'end 1' >run.tsb
    stat_all_ways length 1
    stat_all_ways step,g,h,state "0:0:3:S 1:9:0:G" --path
}

@test "with no solution, it leads to the cheapest goal, or else the shallowest" {
    trace "${BEST_FIRST[@]}" end >run.tsb
    stat_all_ways cost,length 3:3
    stat_all_ways g,state "0:S 1:A 2:B 3:G" --path
    trace 'run r state' '0 0 0 0 0 S' '1 0 0 0 0 A' '2 4 0 0 0 X' '1 4 0 0 0 Y' '1 0 0 0 0 B' \
        '2 4 0 0 0 Z' end >run.tsb
    stat_all_ways cost,length NA:1
    stat_all_ways state "S Y" --path
}

@test "depths may count from 1" {
    trace 'run r parent' '1 0 0 0 -1' '2 0 0 0 0' '3 4 0 0 1' 'solution 2' end >run.tsb
    stat_all_ways length 2
}

@test "there is no length without a goal, with a lost ancestor, or from what a filter left" {
    trace 'run r' 0 '1 2' end 'run s parent' '0 0 0 0 -1' '2 0 0 0 -1' '3 4 0 0 1' end >run.tsb
    stat_all_ways length "NA NA"
    trace "${BEST_FIRST[@]}" end | ts-filter --depth :1 >run.tsb
    stat_all_ways cost,length NA:NA
}

@test "each run of several streams and files gets its own path" {
    trace 'run a' 0 '1 4' end 'run b' 0 '1 2' end 'run c' 0 1 '2 4' end >one.tsb
    ts-gen romania | ts-solve >stored.tsb
    cat one.tsb stored.tsb one.tsb >run.tsb
    stat_all_ways length "1 NA 2 4 1 NA 2"
    same "4 1 NA 2 1 NA 2 4 1 NA 2" "$(ts-stat stored.tsb one.tsb run.tsb | cells length)"
}

@test "a run larger than what is held in memory" {
    # Visit v hangs under visit v/2, so the path to the last is its number halved again and again.
    awk 'BEGIN { srand(1); print "run r g h parent"; print "0 0 0 0 -1"
        for (v = 1; v <= 300000; v++)
            print depth[v] = depth[int(v / 2)] + 1, (v == 300000) * 4, v, sprintf("%.9f", rand()), int(v / 2)
        print "end" }' | script_trace >run.tsb
    (($(wc -c <run.tsb) > 1100000))
    stat_all_ways g "0 $(for ((v = 300000; v; v /= 2)); do echo $v; done | tac | xargs)" --path
}
