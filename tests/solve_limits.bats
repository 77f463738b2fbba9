#!/usr/bin/env bats
# How ts-solve starts, stops and refuses.
load common

SEARCHES=(dfs bfs ids ucs greedy astar idastar dfbnb breadth-depth=3 depth-breadth=3 rta lrta)

# Korf's instance 88, which no search here finishes soon.
hard() {
    ts-gen tiles '15 2 12 11 14 13 9 5 1 3 8 7 0 10 6 4' | ts-solve "$@"
}

@test "with no input it solves the example board, and says so" {
    ts-solve --idastar </dev/null >absent.tsb 2>notice.txt
    grep -q 724506831 notice.txt
    same "$(ts-gen tiles 724506831 | ts-solve --idastar | ts-view)" "$(ts-view absent.tsb)"
    same "$(ts-view absent.tsb)" "$(endless y | ts-solve --idastar --example | ts-view)"
}

@test "an empty file or pipe is never taken for no input" {
    : >empty.tsb
    refuses empty.tsb ts-solve empty.tsb
    run -2 bash -c 'cat missing.tsb | ts-solve >/dev/null'
}

@test "an unsolvable board ends at once, unless the search is bounded" {
    ts-gen tiles 724506831 --goal 123804765 >odd.tsb
    same unsolvable:0 "$(ts-solve --idastar odd.tsb | ts-stat | cells outcome,visits)"
    same unsolvable "$(timeout 20 ts-solve --idastar --max-memory 1G odd.tsb | ts-stat | cells outcome)"
    same limit:500 "$(ts-solve --idastar --max-nodes 500 odd.tsb | ts-stat | cells outcome,visits)"
    same exhausted:181440 "$(ts-solve --bfs --max-depth 40 odd.tsb | ts-stat | cells outcome,visits)"
}

@test "--max-nodes keeps exactly the first visits of every search" {
    for search in "${SEARCHES[@]}"; do
        hard "--$search" --max-nodes 137 --record generated >short.tsb
        same limit:137 "$(ts-stat short.tsb | cells outcome,visits)"
        same "$(hard "--$search" --max-nodes 5000 | ts-view | first -138)" "$(ts-view short.tsb)"
    done
}

@test "a search that ends on its last allowed visit is not cut short" {
    same solved "$(ts-solve --example --idastar --max-nodes 6293 | ts-stat | cells outcome)"
    same limit "$(ts-solve --example --idastar --max-nodes 6292 | ts-stat | cells outcome)"
    ts-gen tree --branching 3 --depth 5 >tree.tsb
    for search in dfs bfs breadth-depth=2; do
        same exhausted "$(ts-solve --$search --max-nodes 364 tree.tsb | ts-stat | cells outcome)"
    done
}

@test "a depth limit is the outcome only if it hid something" {
    ts-gen tree --branching 2 --depth 4 >tree.tsb
    for search in dfs bfs ids astar idastar dfbnb depth-breadth=2; do
        same limit:3 "$(ts-solve --$search --max-depth 3 tree.tsb | ts-stat | cells outcome,max_depth)"
        same exhausted:4 "$(ts-solve --$search --max-depth 4 tree.tsb | ts-stat | cells outcome,max_depth)"
    done
    same limit:5 "$(hard --lrta --lookahead 3 --max-depth 5 | ts-stat | cells outcome,max_depth)"
}

@test "under a depth limit, a closed set hides no path that is short enough" {
    printf 'S A 1\nA B 1\nS B 5\nB G 1\nS G 100\n' >roads.edges
    ts-gen graph -q roads.edges --directed --start S --goal G >roads.tsb
    for search in ucs astar idastar dfbnb; do
        same "100 6 3" "$(for depth in 1 2 3; do ts-solve --$search --max-depth $depth roads.tsb; done |
            ts-stat | cells cost)"
    done
    # Greedy search first meets many boards by a detour.
    same solved:26 "$(ts-solve --example --greedy --max-depth 26 | ts-stat | cells outcome,length)"
}

@test "under limits, every search keeps its promise and claims no more" {
    python3 "$ROOT/tests/search_properties.py" limits
}

@test "the greatest depth of a trace is a limit too" {
    same limit:16777215 "$(hard --dfs --tree-search --record none | ts-stat | cells outcome,max_depth)"
}

@test "--max-time ends a run, and the next problem gets its own" {
    same "limit solved" "$({ ts-gen tiles --size 5x5 --count 1 && ts-gen tiles 102345678; } |
        ts-solve --idastar --record none --max-time 0.2 | ts-stat | cells outcome)"
}

@test "a climb that is cut short still gives its tour" {
    ts-gen tsp --cities 60 | ts-solve --hill steepest --max-nodes 4 | ts-stat >result.tsv
    same limit:3 "$(cells outcome,length <result.tsv)"
    same limit:3 "$(ts-gen tsp --cities 60 | ts-solve --hill steepest --max-depth 3 | ts-stat | cells outcome,length)"
}

@test "running out of memory is a limit, with advice, at the same place each time" {
    for search in astar "astar --weight=1.1" dfs breadth-depth=60; do
        # shellcheck disable=SC2086
        same limit "$(hard --$search --max-memory 3M 2>advice.txt | ts-stat | cells outcome)"
        grep -q -- --idastar advice.txt
    done
    ts-gen tiles --size 5x5 --count 1 >one.tsb
    ts-solve -q --max-memory 3M one.tsb one.tsb | ts-stat | cut -f2- | uniq -d | holds limit
}

@test "A* stays within the process's own memory limit" {
    skip_if_sanitized
    same limit "$( (ulimit -v 300000 && hard -q) | ts-stat | cells outcome)"
}

@test "a signal leaves a whole trace that says it was interrupted" {
    ts-gen tiles --size 5x5 --count 3 >boards.tsb
    for signal in INT TERM; do
        exits 124 timeout -s $signal 0.4 ts-solve --idastar boards.tsb | ts-stat >result.tsv
        same interrupted "$(cells outcome <result.tsv)"
    done
}

@test "--record none keeps the totals of every search" {
    for search in "${SEARCHES[@]}"; do
        same "$(ts-solve --example "--$search" --max-nodes 20000 | ts-stat)" \
            "$(ts-solve --example "--$search" --max-nodes 20000 --record none | ts-stat)"
    done
}

@test "clock readings are recorded only on request" {
    same NA "$(ts-solve --example | ts-stat | cells seconds)"
    near 0 "$(ts-solve --example --record time | ts-stat | cells seconds)" 60
    cmp <(ts-solve --example --threads 1) <(ts-solve --example --threads 3)
}

@test "a stream may mix kinds, sizes and goals" {
    same "26 20 418 1 26" "$({
        ts-gen tiles 724506831
        ts-gen tiles 724506831 --goal 123456780
        ts-gen romania
        ts-gen tiles 1023
        ts-gen tiles 724506831
    } | ts-solve | ts-stat | cells cost)"
}

@test "runs are labelled by problem and method" {
    same 724506831/idastar/manhattan "$(ts-solve --example --idastar | ts-stat | cells run)"
    same "my run" "$(ts-solve --example --label 'my run' | ts-stat | cells run)"
    ts-solve --example --label 'my run' | ts-view --header >found
    grep -q 'method.*my run' found
    for options in "" --weight={2,5} --tie-break=lifo --no-reopen --tree-search --exhaust --allow-undo \
        --heuristic=misplaced --breadth-depth={1,2} --hill={first,steepest} "--hill=first --"{sideways,restarts}=2 \
        --rta "--rta --"{lookahead,trials}=2; do
        # shellcheck disable=SC2086 # a list of options
        ts-solve --example --max-nodes 9 $options | ts-stat | cells run
        echo
    done >labels
    same "18 724506831/astar/manhattan/weight=2" "$(sort -u labels | grep -c .) $(grep . labels | sed -n 2p)"
    ts-solve --list | holds '^tiles.linear-conflict'
}

@test "what makes no sense is refused with what would" {
    ts-gen queens 8 >queens.tsb
    refuses "use --hill" ts-solve --astar queens.tsb
    refuses "on a maze or a grid" ts-solve --example --wall left
    refuses "choose from manhattan, zero" ts-solve --example --heuristic octile
    refuses "use it with --astar" ts-solve --example --bfs --weight 2
    refuses "--allow-undo does not apply" ts-solve --example --hill first --allow-undo
    refuses "--no-reopen needs the closed set" ts-solve --example --tree-search --no-reopen
    refuses "--bfs" ts-solve --example --bfs --hill first
    refuses "left" ts-solve --example --wall up
    refuses "not 'state'" ts-solve --example --record time,state
    refuses "--record none" ts-solve --example --record none,states
    refuses "--weight" ts-solve --example --weight -1
    refuses "queens.tsb" ts-solve --example queens.tsb
}
