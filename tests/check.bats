#!/usr/bin/env bats
# ts-check.
load common

# check LOG [OPTION...]: imports the rows, given between slashes, and writes the table `found`.
check() {
    tr / '\n' <<<"$1" | ts-import >log.tsb
    verdict=0
    ts-check "${@:2}" log.tsb >found || verdict=$?
}

# rows VERDICT: the rows of `found` that have it.
rows() {
    awk -F '\t' -v verdict="$1" 'NR == 1 || $6 == verdict' found
}

# faults "CHECK:COUNT:VISIT...": exactly these, and the exit status that goes with them.
faults() {
    test -s found
    same "faults: $1" "faults: $(rows fault | cells check,count,first_visit)"
    same $((${#1} > 0)) "$verdict"
}

problems() {
    ts-gen tiles --walk 8 --count 2
    ts-gen romania
    ts-gen tree --branching 3 --depth 4 --goals 2
    ts-gen tsp --cities 6
    ts-gen maze --size 5x4 --loops 0.2
    printf 'type octile\nheight 3\nwidth 4\nmap\n..@.\n....\n.@..\n' |
        ts-gen grid --map - --start 0,2 --goal 3,0
}

@test "every search passes with an admissible, consistent heuristic" {
    problems >problems.tsb
    while read -ra options; do
        for record in states,generated time; do
            ts-solve -q "${options[@]}" --max-nodes 5000 --record $record problems.tsb >runs.tsb
            ts-check -q runs.tsb >found || same "no fault in ${options[*]}" "$(rows fault)"
        done
    done <<'END'
--dfs
--dfs --max-depth 6
--bfs
--bfs --tree-search
--ids
--ucs
--greedy
--astar
--astar --weight 3
--astar --tree-search --allow-undo
--astar --tie-break fifo --exhaust
--idastar
--dfbnb
--breadth-depth 2
--depth-breadth 2
--hill steepest --restarts 2
--rta --lookahead 2
--lrta --trials 3
END
    ts-gen maze | ts-solve --wall left --record states | ts-check
    for heuristic in misplaced linear-conflict pdb; do
        ts-solve -q --example --heuristic $heuristic --record states,generated | ts-check
    done
}

@test "manhattan-blank is caught, with and without states" {
    ts-gen tiles 312045678 -o board.tsb
    for case in "1 --astar" "1 --idastar" "0 --astar --record states,generated"; do
        read -ra words <<<"$case"
        verdict=0
        ts-solve "${words[@]:1}" --heuristic manhattan-blank board.tsb | ts-check >found || verdict=$?
        faults "inconsistent:1:${words[0]} inadmissible:1:0"
        says "h is 2 where the solution needs only 1 more: at visit 0 [312045678] (g 0, h 2)"
    done
}

@test "counts agree with a naive reading of the visits, over many batches" {
    for algorithm in idastar astar; do
        ts-solve -q --example --$algorithm --heuristic manhattan-blank >run.tsb
        exits 1 ts-check run.tsb >found
        same "$(ts-view run.tsb | awk -F '\t' 'NR > 1 {
            f[$3] = $9
            if ($4 != "NA" && $9 < f[$4] && !count++) first = $3
        } END { print count ":" first }')" "$(head -2 found | cells count,first_visit)"

        ts-solve -q --example --$algorithm | tee run.tsb | ts-check >found
        same "$(ts-view run.tsb | awk -F '\t' '$6 == "expanded" && $9 == 26 && !count++ { first = $3 }
            END { print count ":" first }')" "$(rows note | cells count,first_visit)"
    done
}

@test "an inconsistent edge" {
    check 'id,parent,g,h,state/s,,0,5,S/a,s,1,4,A/b,s,1,2,B/c,a,2,1,C'
    faults inconsistent:2:2
    says "h falls by 3 along an edge of cost 1: from visit 0 [S] (g 0, h 5) to visit 2 [B] (g 1, h 2)"
}

@test "h above the remaining cost, and only along the solution" {
    check 'depth,g,h,outcome/0,0,1,expanded/1,1,99,leaf/1,1,4,expanded/2,2,3,expanded/3,3,0,goal'
    faults "inconsistent:1:4 inadmissible:2:2"
}

@test "h not zero at a goal" {
    check 'depth,g,h,outcome/0,0,1,expanded/1,1,0.5,goal'
    faults goal-h:1:1
}

@test "g falling along an edge" {
    check 'id,parent,g/1,,0/2,1,5/3,2,4'
    faults falling-g:1:2
}

@test "a missing parent, unless the run was filtered" {
    check 'id,parent,depth/1,,0/2,1,1/3,9,1'
    faults missing-parent:1:2
    ts-solve -q --example | ts-filter --depth 3:9 | ts-check >found
    says "missing-parent	NA	NA	the run was filtered"
}

@test "a state expanded again is a fault only in a graph search, and in one iteration" {
    log='id,parent,g,state/1,,0,S/2,1,2,A/3,1,1,B/4,3,2,A'
    check $log --graph
    faults repeated:1:3
    says "visit 3 [A] (g 2) expands again, at no lower cost, what visit 1 expanded at g 2"
    check $log
    faults ""
    says "add --graph"
    check 'iteration,depth,g,state/0,0,0,S/0,1,1,A/1,0,0,S/1,1,1,A' --graph
    faults ""
}

@test "reopening is a note" {
    check 'id,parent,g,state/1,,0,S/2,1,3,A/3,1,1,B/4,3,2,A' --graph
    faults ""
    same reopened:1:3 "$(rows note | cells check,count,first_visit)"
    printf 'S A 1\nS B 3\nA B 1\nB G 3\n' >arcs
    ts-gen graph arcs --directed --estimates - --start S --goal G <<<'A 4' | ts-solve >run.tsb
    exits 1 ts-check run.tsb >found
    says "reopened	1	NA	as counted by the search"
}

@test "the last layer is the share of expansions at the solution's cost" {
    check 'id,parent,g,h,outcome/1,,0,2,expanded/2,1,1,1,expanded/3,1,1,2,expanded/4,2,2,1,expanded/5,4,3,0,goal'
    faults ""
    same last-layer:2:2 "$(rows note | cells check,count,first_visit)"
    says "50.0% of 4 expansions are at f = 3"
}

@test "rounding is no finding, at any scale" {
    check 'depth,g,h,outcome/0,0,2.82843,expanded/1,1.41421,1.41421,expanded/2,2.82842,1e-16,goal'
    faults ""
    check 'depth,g,h/0,0,2.82843e-5/1,1.41421e-5,1.41421e-5/2,2.82842e-5,0'
    faults ""
    check 'depth,g,h/0,0,3e-9/1,1e-9,1e-9'
    faults inconsistent:1:1
    check 'depth,g,h/0,0,5.7/1,1.4,4.2'
    faults ""
    check 'depth,g,h/0,0,5.8/1,1.4,4.2'
    faults inconsistent:1:1
    check 'depth,g,h/0,0,2.83/1,1.41,1.41'
    faults ""
    says "off by no more than rounding"
    check 'depth,g,h/0,0,2.83/1,1.41,1.41' --tolerance 1e-5
    faults inconsistent:1:1
}

@test "large whole costs are exact, unless a log may have rounded them" {
    printf 'S A 100000\nA B 100000\nB G 100000\n' >roads
    printf 'S 299999\nA 200001\nB 100000\n' >estimates
    ts-gen graph roads --estimates estimates --start S --goal G | ts-solve >run.tsb
    verdict=0
    ts-check run.tsb >found || verdict=$?
    faults "inconsistent:1:2 inadmissible:1:1"
    ts-check --tolerance 1e-5 run.tsb
    ts-view run.tsb | ts-import | ts-check >found
    says "1 cases are off by no more than rounding"
    check 'depth,g,h/0,0,250000/1,40,249959'
    faults inconsistent:1:1
    check 'depth,g,h/0,0,250000/1,40,249959/2,80.5,249919'
    faults ""
    check 'id,parent,g,h/a,,0,2500000000/b,a,40,2499999959'
    faults ""
    says "1 cases are off by no more than rounding"
    check 'id,parent,g,h/a,,0,2500000000/b,a,40,2499999959' --tolerance 1e-12
    faults inconsistent:1:1
}

@test "depths that count from 1 are named as a likely cause" {
    check 'id,parent,depth/a,,1/b,a,2'
    faults missing-parent:1:0
    says "count depths from 0"
}

@test "depths alone give no edges outside depth-first order" {
    check 'depth,g,h/0,0,3/1,1,2/2,2,1/1,1,9/3,3,0'
    faults ""
    says "record id and parent"
    ts-solve -q --example --bfs --max-nodes 200 | ts-view | cut -f5,7,8 | ts-import | ts-check >found
    says "record id and parent"
}

@test "it says what it could not check" {
    check 'depth/0/1/1'
    faults ""
    same "inconsistent inadmissible goal-h falling-g repeated reopened last-layer" \
        "$(rows unchecked | cells check)"
    ts-solve -q --example | ts-check >found
    says "ts-solve --record states"
    ts-solve -q --example --record none >totals.tsb
    refuses "record" ts-check totals.tsb
}
