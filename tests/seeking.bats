#!/usr/bin/env bats
# ts-filter reads only what it needs, from files, pipes and gzipped files: see oracle/seeking.py.
load common
load analysis

@test "seeking in a swept puzzle gives what a full pass gives" {
    oracle seeking levels
}

@test "so it does in depth-first, best-first and arbitrary orders" {
    oracle seeking orders
}

@test "so it does with typed columns, changing columns and values given on return" {
    oracle seeking extras
}

@test "so it does in files of release 1.0.0, and in joined streams" {
    oracle seeking joined
}

@test "every option works with --salvage" {
    oracle seeking salvage
}

@test "a cut or a changed byte is an error, and never another answer" {
    oracle seeking damage
}

@test "zeros across the join of two files do not give the first run the second's solution" {
    oracle seeking zeros_across_join
}

@test "ancestors are found across the blocks of a long sweep" {
    ts-gen tiles "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3" |
        ts-solve -q --idastar --max-nodes 3M >run.tsb
    ts-view -q run.tsb | awk -F '\t' '{ latest[$5] = $0 }
        $3 == 2876543 { for (depth = 0; depth <= $5; depth++) print latest[depth] }' >expected
    ts-filter --ancestors 2876543 run.tsb | ts-view -q | tail -n +2 | cmp - expected
}

@test "a visit that is not there has no ancestors, and a notice says so" {
    same 0 "$(worked_trace | ts-filter --ancestors 12 2>found | ts-stat | cells visits)"
    says "no such visit"
}

@test "standard input is read from where it stands" {
    { echo junk && example_trace; } >run.tsb
    same 27 "$({ read -r _ && ts-filter --solution-path; } <run.tsb | ts-stat | cells visits)"
}

@test "a subtree takes in a block that only just touches it" {
    # The large block is indexed. Its parents are implied in one run, and stored in the other.
    { printf '%s\n' 'run implied' 0 1 flush && copies 5000 2 && printf '%s\n' end \
        'run stored parent' '0 0 0 0 -1' '1 0 0 0 0' '1 0 0 0 0' flush &&
        copies 5000 '2 0 0 0 1' && echo end; } | script_trace >run.tsb
    same "5001 5001" "$(ts-filter --subtree 1 run.tsb | ts-stat | cells visits)"
}

@test "a block with late values keeps its parents among blocks that are copied" {
    same "NA:0 0:7" "$(printf '%s\n' 'run r h parent' '0 0 0 0 -1' flush 'open 1 2 0 0 0' flush \
        'close 0 0 0 7' end | script_trace | ts-filter | ts-view | cells parent,h)"
}
