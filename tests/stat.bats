load common

@test "a row for each run, with the example board's known totals" {
    ts-solve --example --idastar | ts-stat >stat.tsv
    same "run problem algorithm heuristic outcome cost length iterations visits expanded generated reexpanded max_depth bstar seconds method filtered" \
        "$(head -n 1 stat.tsv | tr '\t' ' ')"
    same 724506831:idastar:manhattan:solved:26:26:5:6293:3837:6288:26:NA \
        "$(cells problem,algorithm,heuristic,outcome,cost,length,iterations,visits,expanded,generated,max_depth,seconds <stat.tsv)"
    near 6288 "$(cells bstar <stat.tsv | awk '{ printf "%.6f", ($1 ^ 27 - 1) / ($1 - 1) }')"
}

@test "what is not known is NA" {
    same unsolvable:NA:NA:NA "$(ts-gen tiles 021345678 | ts-solve | ts-stat | cells outcome,cost,length,bstar)"
    same solved:0:NA "$(ts-gen tiles 012345678 | ts-solve | ts-stat | cells outcome,length,bstar)"
    [[ $(ts-solve --example --record time | ts-stat | cells seconds) == [0-9]* ]]
}

@test "totals and iterations need no visits" {
    ts-solve --example --idastar --record none -o totals.tsb
    same 6293 "$(ts-stat totals.tsb | cells visits)"
    same "25 189 832 3253 1994" "$(ts-stat --by-iteration totals.tsb | cells visits)"
    for algorithm in --astar --ucs --lrta; do
        cmp <(ts-solve --example $algorithm | ts-stat --by-iteration) \
            <(ts-solve --example $algorithm --record none | ts-stat --by-iteration)
    done
}

@test "--by-iteration gives thresholds, visits and growth, afresh for each run" {
    ts-solve --example --idastar -o run.tsb
    local wanted="0:18:25 1:20:189 2:22:832 3:24:3253 4:26:1994"
    same "$wanted $wanted" "$(ts-stat --by-iteration run.tsb run.tsb | cells iteration,threshold,visits)"
    # The last iteration ends at the goal, part-way through its tree.
    [[ $(ts-stat --by-iteration run.tsb run.tsb | cells growth) == "NA 7.56 4.402116"*" 3.90985"*" 0.61297"*" NA 7.56 "* ]]
    same "running running running running solved" "$(ts-stat --by-iteration run.tsb | cells status)"
}

@test "--path gives the steps of the last solution" {
    same "0:Arad:0:366 1:Sibiu:140:393 2:Rimnicu Vilcea:220:413 3:Pitesti:317:417 4:Bucharest:418:418" \
        "$(ts-gen romania | ts-solve --dfbnb | ts-stat --path | cells step,state,g,f)"
    same "NA:312045678 up:012345678" "$(ts-gen tiles 312045678 | ts-solve | ts-stat --path | cells action,state)"
}

@test "--path says when a run has none" {
    ts-gen tiles 021345678 | ts-solve | ts-stat --path >path.tsv 2>notice.txt
    same 1 "$(wc -l <path.tsv)"
    grep -q 'no solution path' notice.txt
}

@test "a stream with no runs gives just the header" {
    same 1 "$(ts-gen tiles 724506831 --shard 2/2 | ts-solve | ts-stat | wc -l)"
}

@test "growth is not given where a limit or a filter cut into an iteration" {
    growth() { ts-stat -q --by-iteration | cells growth,status; }
    ts-solve --example --idastar -o run.tsb
    same "NA:running 7.56:running NA:limit" "$(ts-solve -q --example --idastar --max-nodes 500 | growth)"
    same "NA:running+filtered 7.56:solved+filtered" "$(ts-filter --iteration :1 run.tsb | growth)"
    same "NA NA NA NA NA" "$(ts-filter --depth :3 run.tsb | ts-stat -q --by-iteration | cells growth)"
    # Trees of 1, 3 and 7 nodes: a depth limit lets the last iteration finish.
    near "3 2.333333" "$(ts-gen tree --branching 2 --depth 5 | ts-solve -q --ids --max-depth 2 |
        ts-stat -q --by-iteration | cells growth | cut -d ' ' -f 2-)"
}

@test "a filtered run says so, and recounts only what it holds" {
    ts-solve --example --idastar --record time -o run.tsb
    same no "$(ts-stat run.tsb | cells filtered)"
    same yes:88:6288:26 \
        "$(ts-filter --depth :3 run.tsb | ts-stat | cells filtered,visits,generated,cost)"
}

@test "a method is the label, or else all that changes the search" {
    method() { ts-solve -q --example "$@" | ts-stat | cells method; }
    same astar/manhattan "$(method --weight 1 --tie-break low-h --max-nodes 9 --seed 4 --record states)"
    same astar/misplaced/weight=2/tie-break=fifo/no-reopen \
        "$(method --heuristic misplaced --no-reopen --weight 2 --tie-break fifo)"
    same ucs/manhattan "$(method --ucs --tie-break fifo --max-nodes 9)"
    same "it's mine-2" "$(method --label "it's mine-2" | sed 's/.x27/\x27/')"
    ts-solve --example --label mine -o run.tsb
    same "mine:mine mine-2:mine" "$(ts-filter run.tsb run.tsb | ts-stat | cells run,method)"
    same NA "$(printf '%s\n' "run instance-7" 0 end | script_trace | ts-stat | cells method)"
}
