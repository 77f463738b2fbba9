#!/usr/bin/env bats
# ts-check.
load common

# check LOG [OPTION...]: imports the rows, given between slashes, and writes the table `found`.
check() {
    local options
    read -ra options <<<"${IMPORT:-}"
    tr / '\n' <<<"$1" | ts-import "${options[@]}" >log.tsb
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

# astar LOG [OPTION...]: as check, for a log of A* with a closed set.
astar() {
    IMPORT='--search graph --algorithm astar' check "$@"
}

# idastar LOG [OPTION...]
idastar() {
    IMPORT='--search tree --algorithm idastar' check "$@"
}

# solved OPTION...: checks that search of the problem on standard input, into `found`.
solved() {
    ts-solve -q "$@" >run.tsb
    ts-check -q run.tsb >found || [ $? = 1 ]
}

# is CHECK VERDICT [TEXT]: that check has such a row.
is() {
    same "$1 $2" "$(awk -F '\t' -v name="$1" '$2 == name { print $2, $6 }' found)"
    awk -F '\t' -v name="$1" '$2 == name' found | holds -F -- "${3:-$1}"
}

# Twelve nodes in a row, each joined to the three before it at a real cost.
random_roads() {
    awk 'BEGIN { for (i = 1; i < 12; i++) for (j = i - 1; j >= 0 && j >= i - 3; j--)
        printf "n%d n%d %.17g\n", j, i, sqrt(2 + (i * 37 + j * 101) % 53) * (i - j) ^ 2 }'
}

problems() {
    ts-gen tiles --walk 8 --count 2
    ts-gen romania
    ts-gen tree --branching 3 --depth 4 --goals 2
    ts-gen tsp --cities 6
    ts-gen maze --size 5x4 --loops 0.2
    random_roads >roads
    ts-gen graph roads --start n0 --goal n11
    printf 'type octile\nheight 3\nwidth 4\nmap\n..@.\n....\n.@..\n' |
        ts-gen grid --map - --start 0,2 --goal 3,0
}

@test "every search passes with an admissible, consistent heuristic" {
    problems >problems.tsb
    while read -ra options; do
        for record in states,generated states generated time; do
            ts-solve -q --max-nodes 5000 "${options[@]}" --record $record problems.tsb >runs.tsb
            ts-check -q runs.tsb >found || fail "${options[*]} --record $record" "$(rows fault)"
            says verdict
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
--astar --no-reopen
--astar --max-depth 5
--astar --tie-break high-h --max-nodes 7
--ucs --max-depth 4
--ucs --exhaust
--idastar
--idastar --weight 2
--idastar --max-depth 5 --exhaust
--dfbnb
--dfbnb --weight 2
--dfbnb --max-depth 5
--dfbnb --exhaust
--breadth-depth 2
--depth-breadth 2
--hill steepest --restarts 2
--rta --lookahead 2
--lrta --trials 3
END
    ts-gen queens 6 | ts-solve -q --hill first --restarts 3 --record states | ts-check | holds verdict
    ts-gen maze | ts-solve --wall left --record states | ts-check
    for heuristic in misplaced linear-conflict pdb; do
        ts-solve -q --example --heuristic $heuristic --record states,generated | ts-check
    done
}

@test "an inconsistent heuristic at real costs is the only fault of any sound search" {
    random_roads >roads
    # The true distance to the goal at every third node, and 0 at the others.
    for node in $(seq 0 11); do
        distance=$(ts-gen graph roads --start "n$node" --goal n11 | ts-solve --ucs | ts-stat | cells cost)
        echo "n$node $( ((node % 3 == 1)) && echo "$distance" || echo 0)"
    done >estimates
    for start in $(seq 0 6); do
        ts-gen graph roads --estimates estimates --start "n$start" --goal n11
    done >problems.tsb
    for options in --astar --tree-search --exhaust --idastar --dfbnb --ucs; do
        solved $options --record states,generated <problems.tsb
        same inconsistent "$(rows fault | tail -n +2 | cut -f2 | sort -u)"
        same 7 "$(count 'optimal.*note$' found)"
        [ $options != --astar ] || says "expands again, by a cheaper path"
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
        same "$(ts-view run.tsb | awk -F '\t' '{ parent[$3] = $4; f[$3] = $9 }
            $6 == "expanded" && $9 == 26 && !count++ { first = $3 }
            END { for (v = $4; v != "NA"; v = parent[v]) count -= f[v] == 26; print count ":" first }')" \
            "$(grep -e ^run -e last-layer found | cells count,first_visit)"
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

@test "the last layer is the expansions at the solution's cost that are off its path" {
    log='id,parent,g,h,outcome/1,,0,2,expanded/2,1,1,1,expanded/3,1,1,2,expanded/4,2,2,1,expanded/5,4,3,0,goal'
    check $log
    faults ""
    same last-layer:1:2 "$(rows note | cells check,count,first_visit)"
    says "25.0% of 4 expansions are at f = 3"

    # On an empty grid every cell is in the last layer: 19 * 19 lie on no one path.
    awk 'BEGIN { for (x = 0; x < 20; x++) for (y = 0; y < 20; y++) {
        if (x < 19) print x "_" y, x + 1 "_" y, 1 >"grid"
        if (y < 19) print x "_" y, x "_" y + 1, 1 >"grid"
        print x "_" y, 38 - x - y >"estimates" } }'
    ts-gen graph grid --estimates estimates --start 0_0 --goal 19_19 -o grid.tsb
    solved --tie-break high-h <grid.tsb
    is last-layer note "361	"
    solved --tie-break low-h <grid.tsb
    is last-layer note "0.0% of 38"
    solved --greedy <grid.tsb
    same 0 "$(count tie-breaking found)"
    solved --example --heuristic manhattan-blank
    is last-layer unchecked "no last layer"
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

@test "exact costs get no tolerance, however large" {
    printf 'S A 100000\nA B 100000\nB G 100000\n' >roads
    printf 'S 299999\nA 200001\nB 100000\nG 0\n' >estimates
    ts-gen graph roads --estimates estimates --start S --goal G | ts-solve >run.tsb
    verdict=0
    ts-check run.tsb >found || verdict=$?
    faults "inconsistent:1:2 inadmissible:1:1"
    ts-check --tolerance 1e-5 run.tsb | holds verdict
    ts-view run.tsb | ts-import | exits 1 ts-check >found
    faults "inconsistent:1:2 inadmissible:1:1"

    for excess in 0.75 0.01; do
        printf 'S A 1.5\nA G 100000.25\n' >roads
        awk -v excess=$excess 'BEGIN { printf "S %.2f\nA 100000.25\nG 0\n", 100001.75 + excess }' >estimates
        ts-gen graph roads --directed --estimates estimates --start S --goal G | solved
        is inadmissible fault
    done
    check 'id,parent,g,h/a,,0,2500000000/b,a,40,2499999959'
    faults inconsistent:1:1
    check 'depth,g,h/0,0,250000/1,40,249959'
    faults inconsistent:1:1
}

@test "a log may have rounded a number until it looks whole, or rounded only h" {
    for log in '0,0,250000/1,40,249959/2,80.5,249919' '0,0,1.23457e+06/1,4,1.23456e+06' \
        '0,0,2.83/1,1.4142135623730951,1.41'; do
        check "depth,g,h/$log"
        faults ""
        is inconsistent unchecked "off by no more than rounding"
    done
}

@test "depths that count from 1 are named as a likely cause" {
    printf '%s\n' 'run recorded' 1 2 end | script_trace | exits 1 ts-check >found
    same missing-parent:1:0 "$(rows fault | cells check,count,first_visit)"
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
    same "inconsistent inadmissible goal-h falling-g repeated missed-cheaper reopened h-varies optimal" \
        "$(rows unchecked | cells check)"
    ts-solve -q --example | ts-check >found
    says "ts-solve --record states"
    ts-solve -q --example --record none >totals.tsb
    refuses "record" ts-check totals.tsb
}

@test "an unknown cost or state is no pass" {
    astar 'id,parent,g,h,outcome/S,,0,2,expanded/A,S,1,nan,expanded/B,A,nan,nan,expanded/G,B,3,0,goal'
    faults ""
    is inconsistent unchecked "missing in 3 places"
    is inadmissible unchecked
    is falling-g unchecked
    astar 'id,parent,g,h,outcome/s,,0,0,expanded/a,s,1,,queued/s,s,1,0,rejected/t,s,5,0,queued/t,s,5,0,goal'
    is missed-cheaper unchecked "missing in 1 place"
    is optimal unchecked
}

@test "a child must be one level below its parent" {
    printf '%s\n' 'run jump parent' '0 0 0 0 -1' '1 0 0 0 0' '5 0 0 0 1' end | script_trace >run.tsb
    exits 1 ts-check run.tsb >found
    is wrong-depth fault "the depth goes from 1 to 5"
    printf '%s\n' 'run jump parent g h' '0 0 0 9 -1' '1 0 1 8 0' '2 0 2 7 1' '2 0 3 6 2' end |
        script_trace | exits 1 ts-check >found
    is wrong-depth fault "from 2 to 2"
}

@test "the nodes of a pruned subtree may lie any number of levels below the last that was visited" {
    echo 'max(min(3,12), min(2,max(4,1)))' | ts-evaltree --trace --prune alphabeta >run.tsb
    same "2 3 3" "$(ts-filter --outcome skipped run.tsb | ts-view --all-events --columns depth | tail -n +2 | xargs)"
    ts-check run.tsb >found
    same 0 "$(count wrong-depth found)"
}

@test "the last line counts the checks, after the table" {
    ts-gen romania | ts-solve --record states,generated >sound.tsb
    ts-gen tiles 312045678 | ts-solve --heuristic manhattan-blank >faulty.tsb
    exits 1 ts-check sound.tsb faulty.tsb >found 2>&1
    # Each run of A* has 13 checks: all but over-threshold.
    passed=$((2 * 13 - $(count -E '	(fault|note|unchecked)$' found)))
    same "ts-check: $passed checks passed, 2 failed, $(count 'unchecked$' found) not made; 1 note" \
        "$(tail -n 1 found)"
    ts-check -q sound.tsb >found 2>errors
    says verdict
    empty "$(cat errors)"
}

# ---- Proving an answer ----

@test "every wrong answer from the five commonest bugs is caught, and no sound one" {
    python3 -B "$ROOT/tests/planted_bugs.py"
}

@test "a cheaper path that was never followed" {
    astar 'id,parent,g,h,outcome/s,,0,0,expanded/t,s,7,0,queued/b,s,9,0,queued/a,s,1,0,queued/a,s,1,0,expanded/b,a,2,0,improved/t,s,7,0,goal'
    faults "missed-cheaper:1:1 out-of-order:1:2"
    says "the solution costs 7, but the generated node [b] (g 2, h 0) was never expanded"
    astar 'id,parent,g,h,outcome/s,,0,0,expanded/a,s,1,0,queued/b,s,5,0,queued/a,s,1,0,expanded/b,a,2,0,rejected/b,s,5,0,expanded/t,b,6,0,queued/t,b,6,0,goal'
    faults missed-cheaper:1:1
    says "was expanded only at g 5, by visit 2"
}

@test "a goal accepted as it is generated, even before its siblings" {
    astar 'id,parent,g,h,outcome/home,,0,0,expanded/lane,home,2,0,queued/shop,home,50,0,goal'
    faults "missed-cheaper:1:0 out-of-order:1:1"
    astar 'id,parent,g,h,outcome/s,,0,0,expanded/a,s,2,0,queued/a,s,2,0,expanded/t,a,50,0,goal'
    faults missed-cheaper:1:2
    says "accepted without being queued"
}

@test "a queue out of order, from the visits alone" {
    astar 'id,parent,g,h,outcome/s,,0,6,expanded/a,s,1,5,expanded/b,a,8,3,expanded/c,b,13,1,expanded/d,a,4,3,expanded/t,c,14,0,goal'
    faults out-of-order:1:3
    says "visit 3 has f 14, but a node with f 7 was waiting: visit 4 [d]"
    # Here d was not yet generated when b and c were visited.
    astar 'id,parent,g,h,outcome/s,,0,6,expanded/b,s,8,3,expanded/c,b,13,1,expanded/d,c,13,0,expanded'
    faults inconsistent:1:3
}

@test "a swap is found among many visits that have no states" {
    ts-solve -q --example | ts-view >rows
    # The last visit of the layer at f = 24 becomes a leaf of the root, with the f of an earlier layer.
    awk -F '\t' -v OFS='\t' 'NR == FNR { if ($9 == 24) last = $3; next }
        FNR == 1 { print "visit", "parent", "g", "h"; next }
        $3 < last { print $3, $4, $7, $8 } $3 == last { print $3, 0, 1, 21 }' rows rows >log
    ts-import --algorithm astar log | exits 1 ts-check >found
    is out-of-order fault "visit $(($(wc -l <log) - 3)) has f 24, but a node with f 22"
}

@test "the algorithm's name, as people type it, decides between a fault and a note" {
    log='id,parent,g,h,outcome/home,,0,0,expanded/lane,home,2,0,queued/shop,home,50,0,goal'
    tr / '\n' <<<$log >log.csv
    for name in 'A*' astar AStar a_star 'A* search' dijkstra "Dijkstra's algorithm" UCS \
        'uniform-cost search' 'branch and bound'; do
        ts-import --algorithm "$name" log.csv | exits 1 ts-check -q >found
        is missed-cheaper fault
    done
    for name in '' mine 'ARA*'; do
        ts-import --algorithm "$name" log.csv >log.tsb
        ts-check -q log.tsb >found
        is missed-cheaper note --optimal
        exits 1 ts-check -q --optimal log.tsb >found
        is missed-cheaper fault
    done
    for name in greedy 'Weighted A*' BFS; do
        ts-import --algorithm "$name" log.csv | ts-check -q >found
        is optimal unchecked "does not promise"
    done
    astar 'id,parent,g,h,f,outcome/s,,0,4,8,expanded/a,s,1,3,7,queued/t,s,5,0,5,queued/t,s,5,0,5,goal'
    faults ""
    is missed-cheaper note
}

@test "--optimal holds a weighted search to the optimum, which --ucs gives" {
    ts-gen romania -o romania.tsb
    same "418 450" "$(for how in --ucs --weight=3; do ts-solve $how romania.tsb; done | ts-stat | cells cost)"
    ts-solve --weight 3 --record states,generated romania.tsb | exits 1 ts-check --optimal >found
    is missed-cheaper fault "the solution costs 450"
}

@test "a proof says what it rests on" {
    astar 'id,parent,g,h,outcome/s,,0,5,expanded/a,s,2,9,queued/b,s,4,4,queued/b,s,4,4,expanded/t,b,8,0,queued/t,b,8,0,goal'
    faults ""
    is optimal note "the cost 8 is optimal unless h overestimates at a node still waiting, or the record"
    for algorithm in --astar --ucs --idastar --dfbnb; do
        ts-gen romania | solved --record states,generated $algorithm
        is optimal note "the cost 418 is optimal"
    done
    ts-gen romania | solved --tree-search --record generated
    is optimal note "the cost 418 is optimal"
    solved --example --idastar
    is optimal note "the cost 26 is optimal unless h overestimates at the root or a node that was cut off"
    ts-gen tiles 312045678 | solved --heuristic manhattan-blank --record states,generated
    is optimal unchecked "h overestimates"
}

@test "with an inconsistent h, reopening is proved right and its absence wrong" {
    printf 'S A 1\nS B 1\nA C 1\nB C 2\nC G 3\n' >arcs
    printf 'S 2\nA 4\nB 1\nC 1\nG 0\n' >estimates
    ts-gen graph arcs --directed --estimates estimates --start S --goal G -o problem.tsb
    solved --record states,generated <problem.tsb
    same inconsistent "$(rows fault | cells check)"
    is optimal note "the cost 5 is"
    solved --no-reopen --record states,generated <problem.tsb
    is missed-cheaper fault "the solution costs 6"
    solved --no-reopen --record states <problem.tsb
    is missed-cheaper unchecked "record the generated nodes"
    for algorithm in --idastar --dfbnb --tree-search --exhaust; do
        solved $algorithm --record states,generated <problem.tsb
        same inconsistent "$(rows fault | cells check)"
        is optimal note "the cost 5 is"
    done
}

@test "nothing is proved from part of a search" {
    unproved() {
        is missed-cheaper unchecked "$1"
        is optimal unchecked "$1"
    }
    astar 'id,parent,g,h,outcome/s,,0,0,expanded/b,s,5,0,expanded/a,s,2,7,expanded/t,b,11,0,goal'
    unproved "record the generated nodes"
    astar 'id,parent,g,h,outcome/s,,0,0,expanded/a,s,1,0,queued/b,s,5,0,queued/a,s,1,0,expanded/b,s,5,0,expanded/t,b,6,0,queued/t,b,6,0,goal'
    unproved "as rejected"
    astar 'id,parent,g,h,outcome/s,,0,0,expanded/a,s,1,0,expanded/s,a,2,0,rejected/t,a,6,0,goal'
    unproved "some generated nodes are missing"
    astar 'state,g,h,outcome/s,0,0,expanded/a,1,0,expanded/s,2,0,rejected/t,6,0,goal'
    unproved "some generated nodes are missing"
    astar 'id,parent,g,h,outcome/0,,0,0,expanded/1,0,2,0,queued/2,0,50,0,queued/2,0,50,0,goal'
    unproved "--state id"
    astar 'id,parent,g,outcome/s,,0,expanded/t,s,1,queued/t,s,1,goal'
    unproved "no h"
    ts-gen romania -o romania.tsb
    solved --record generated <romania.tsb
    unproved "no states"
    solved --dfbnb --max-nodes 15 <romania.tsb
    unproved "cut short"
    solved --max-depth 3 --record states,generated <romania.tsb
    unproved "depth limit"
    ts-solve --record states,generated romania.tsb | ts-filter --visits 1: | ts-check >found
    unproved filtered
    is inconsistent unchecked filtered
    is out-of-order unchecked filtered
}

@test "IDA* that passes its threshold" {
    idastar 'id,parent,g,h,outcome/s,,0,3,expanded/a,s,1,3,cutoff/t,s,9,0,goal'
    faults "missed-cheaper:1:1 over-threshold:1:2"
    idastar 'depth,g,h,outcome/0,0,3,expanded/1,1,3,leaf/1,1,3,cutoff'
    faults over-threshold:1:1
    # The second threshold should have been 4.
    idastar 'depth,g,h,outcome/0,0,3,expanded/1,9,0,cutoff/1,1,3,cutoff/0,0,3,expanded/1,9,0,goal'
    faults missed-cheaper:1:2
    idastar 'depth,g,h,outcome/0,0,3,expanded/0,0,3,expanded/1,9,0,goal'
    is over-threshold unchecked "cut off"
    is optimal unchecked "cut off"
    printf '%s\n' '{"events": [{"type": "start", "id": "s", "threshold": 3},' \
        '{"type": "expand", "id": "s", "g": 0, "f": 3},' \
        '{"type": "expand", "id": "a", "pId": "s", "g": 1, "f": 5}]}' |
        ts-import --algorithm 'IDA*' | exits 1 ts-check >found
    is over-threshold fault "above the threshold of 3"
}

@test "IDA* read back from its rows, which have no thresholds, is still proved" {
    ts-solve -q --example --idastar | ts-view >rows
    ts-import --algorithm 'ida*' rows | ts-check >found
    is optimal note "the cost 26"
    awk -F '\t' -v OFS='\t' '$6 == "cutoff" && ++n > 1000 && n <= 1003 { $6 = "leaf" } 1' rows |
        ts-import --algorithm 'ida*' | exits 1 ts-check >found
    same over-threshold:3 "$(rows fault | cells check,count)"
}

@test "branch and bound that prunes too much" {
    IMPORT='--search tree --algorithm dfbnb' check 'depth,g,h,outcome/0,0,3,expanded/1,9,0,goal/1,1,7,cutoff'
    faults missed-cheaper:1:2
}

@test "one state with two values of h" {
    astar 'id,parent,g,h,state/1,,0,3,S/2,1,1,2,A/3,1,1,2,B/4,2,2,1,C/5,3,2,2,C'
    is h-varies note "visit 4 [C] (g 2, h 2) is a state that had h 1 before"
}

@test "a stale entry that a log without outcomes shows is no expansion" {
    astar 'id,parent,g,h/s,,0,0/a,s,1,0/b,a,2,0/b,s,5,0/t,a,6,0'
    faults ""
    is repeated unchecked "as a stale entry would"
    astar 'id,parent,g,h/s,,0,0/a,s,1,0/c,s,1,0/b,a,2,0/b,s,2,0/t,b,6,0'
    faults ""
    # With successors, a pop that generates nothing is known to be stale.
    local log=event,id,parent,g,h/pop,s,,0,0/push,a,s,1,0/push,b,s,5,0/pop,a,s,1,0/push,b,a,2,0
    astar $log/pop,b,a,2,0/push,t,b,6,0/pop,b,s,5,0/goal,t,b,6,0
    faults ""
    astar $log/pop,b,a,2,0/push,t,b,6,0/pop,b,s,5,0/push,t,b,9,0/goal,t,b,6,0
    faults repeated:1:3
}

@test "a depth-first search whose table of visited states drops a cheaper path" {
    local head=id,parent,g,h,outcome/s,,0,0,expanded
    local first=$head/a,s,3,0,expanded/t,a,7,0,cutoff last=s,,0,0,expanded/a,s,3,0,expanded/t,a,7,0,goal
    idastar "$first/b,s,1,0,expanded/a,b,2,0,duplicate/$last"
    faults missed-cheaper:1:4
    is missed-cheaper fault "costs 7, but visit 4 [a] (g 2, h 0) was dropped"
    idastar "$first/b,s,1,0,expanded/a,b,3,0,duplicate/$last"
    faults ""
    is optimal note
    same 0 "$(awk '/duplicate/ { n++ } END { print n + 0 }' found)"
    IMPORT='--algorithm idastar --search tree --state none' \
        check "$first/b,s,1,0,expanded/a,b,2,0,duplicate/$last"
    is optimal note "or a duplicate was the cheapest path"
    IMPORT='--algorithm dfbnb --search tree' \
        check "$head/a,s,3,0,expanded/t,a,7,0,goal/b,s,1,0,expanded/a,b,2,0,duplicate"
    faults missed-cheaper:1:4
}

@test "a filtered or imported depth-first trace takes little memory" {
    skip_if_sanitized
    ts-gen tree --branching 3 --depth 13 | ts-solve -q --dfs --exhaust >run.tsb
    ts-filter --depth 1: run.tsb >filtered.tsb
    ts-view run.tsb | ts-import >imported.tsb
    # At 40 bytes each, these 2.4 million visits would need over 90 MiB.
    for trace in filtered.tsb imported.tsb; do
        (ulimit -v 40960 && ts-check -q $trace >found)
        says verdict
    done
}

@test "costs keep every digit, whenever they cease to be whole" {
    # Each visit is the child of the one at half its number. Only 5001 lowers f, and only a little.
    for whole in 0 3000 200000; do
        awk -v whole=$whole 'BEGIN {
            print "id,parent,g,h"
            print "1,,0,0"
            for (i = 2; i <= 300000; i++) {
                g[i] = g[int(i / 2)] + 1
                h = i == 2500 ? 2 : i == 5001 ? 1 - (whole < 5001 ? 1e-8 : 0.5) : i == 5000 ? 1 : 0
                printf "%d,%d,%d,%.17g\n", i, i / 2, g[i], i == whole + 2 && whole ? 0.1 : h
            }
        }' | ts-import -q >log.tsb
        exits 1 ts-check -q --tolerance 1e-12 log.tsb >found
        same inconsistent:1:5000 "$(rows fault | cells check,count,first_visit)"
        says 'from visit 2499 (g 11, h 2) to visit 5000 (g 12'
    done
}

@test "vertex numbers serve as states, but numbers that count the nodes do not" {
    searched() { printf '%s\n' id,parent,g,h,outcome "$@" | ts-import -q --search graph --algorithm astar; }
    # The goal is accepted at 9, while vertex 3 waits at 1.
    searched 0,,0,0,expanded 3,0,1,0,queued 7,0,9,0,goal >skipping.tsb
    searched 0,,0,0,expanded 1,0,1,0,queued 2,0,5,0,queued 1,0,1,0,expanded 2,1,2,0,improved \
        7,1,9,0,goal >repeating.tsb
    for trace in skipping.tsb repeating.tsb; do
        exits 1 ts-check -q $trace | cells check,verdict | holds missed-cheaper:fault
    done
    same "0 1 7" "$(ts-stat --path repeating.tsb | cells state)"
    # Node 3 is a cheaper way to the state of node 2, which is rightly never expanded.
    searched 0,,0,0,expanded 1,0,1,0,queued 2,0,5,0,queued 1,0,1,0,expanded 3,1,2,0,queued \
        3,1,2,0,expanded 5,3,9,0,queued 5,3,9,0,goal >numbered.tsb
    ts-check -q numbered.tsb | cells check,verdict | holds missed-cheaper:unchecked
    same "NA NA NA NA" "$(ts-stat --path numbered.tsb | cells state)"
}
