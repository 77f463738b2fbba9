load common
load analysis

# The intervals that are not all ghosts, as depth:interval:count without them.
real_intervals() {
    ts-intervals | awk 'NR > 1 && $4 > $5 { print $2 ":" $3 ":" $4 - $5 }' | xargs
}

@test "the example board's visits by depth" {
    example_trace >run.tsb
    same "5 18 33 32 54 91 162 184 290 358 530 543 672 590 640 492 482 364 323 159 109 86 45 24 5 1 1" \
        "$(ts-depthcount run.tsb | cells nodes)"
    same "25 189 832 3253 1994" "$(ts-depthcount --by-iteration run.tsb |
        awk 'NR > 1 { n[$2] += $4 } END { print n[0], n[1], n[2], n[3], n[4] }')"
    same 3837 "$(ts-branch run.tsb | awk 'NR > 1 { sum += $4 } END { print sum }')"
}

@test "the example board's whole tree by depth and h" {
    same "0:18:1 1:17:3 1:19:1 2:16:5 2:18:3 3:15:2 3:17:4 3:19:2 4:14:2 4:16:8 4:18:4 4:20:2" \
        "$(ts-solve -q --example --dfs --max-depth 4 | ts-dhgrid -q | cells depth,h,nodes)"
}

@test "the solution passes through one cell at each depth" {
    example_trace | ts-dhgrid | awk 'NR == 1 || $5 == 1' >path.tsv
    same "$(seq 0 26 | xargs)" "$(cells depth <path.tsv)"
    same "$(example_trace | ts-stat --path | cells h)" "$(cells h <path.tsv)"
}

@test "snapshots and branching of the worked trace" {
    worked_trace >worked.tsb
    same "5:0:1 5:1:1 5:2:3 10:0:1 10:1:2 10:2:5 10:3:2 12:0:1 12:1:3 12:2:6 12:3:2" \
        "$(ts-depthcount --every 5 worked.tsb | cells snapshot,depth,nodes)"
    printf '%s\n' "run r" "0 0" "1 0" "2 2" "2 2" "2 2" "1 1" end | script_trace >leaves.tsb
    same "1:1:2:2 2:1:1.5:3 3:0:0:NA" \
        "$(ts-branch leaves.tsb | cells nodes,expanded,branching,inner_branching)"
}

@test "branching without undoing tends to its known limit on each size of board" {
    # The boards are unsolvable, so no goal prunes the tree. Odd and even depths differ, so two are taken.
    while read -r cells depth limit; do
        ts-gen tiles "0,2,1,$(seq -s , 3 $((cells - 1)))" | ts-solve --dfs --max-depth "$depth" | ts-branch -q >branch.tsv
        near "$limit" "$(cells branching <branch.tsv | awk '{ print sqrt($(NF - 1) * $(NF - 2)) }')" 0.003
    done <<EOF
9 26 1.73205
16 19 2.13040
25 17 2.36760
EOF
}

@test "the intervals of the worked trace" {
    same "1:4:1:0 1:5:1:0 2:1:2:0 2:2:2:2 2:3:1:0 3:1:1:0" \
        "$(worked_trace | ts-intervals | cells depth,interval,count,ghosts)"
}

@test "the intervals of a balanced tree in four orders" {
    same "1:121:2 2:40:6 3:13:18 4:4:54 5:1:162" "$(ternary_tree --dfs | real_intervals)"
    same "1:1:2 2:1:8 3:1:26 4:1:80 5:1:242" \
        "$(ternary_tree --bfs | ts-intervals | cells depth,interval,count)"
    same "1:1:2 2:1:8 3:13:26 4:4:54 5:1:162" "$(ternary_tree --breadth-depth 3 | real_intervals)"
    same "1:121:2 2:40:6 3:13:18 4:1:54 5:1:216" \
        "$(ternary_tree --depth-breadth 3 | real_intervals)"
}

@test "counts agree with the naive ones, for every order, kind of h and option" {
    oracle compare counts
}

@test "all analyses agree with the naive ones on runs of several blocks" {
    oracle compare long_runs
}

@test "the model is the product of the branching factors" {
    same "model-b=2,3:1 model-b=2,3:2 model-b=2,3:6 model-b=2,3:12" \
        "$(ts-depthcount --model 2,3 --depth 3 | cells run,nodes)"
    same "$(ts-gen tree --branching 2,3 --depth 5 | ts-solve --dfs | ts-depthcount | cells nodes)" \
        "$(ts-depthcount --model 2,3 --depth 5 | cells nodes)"
    same "1 3 6 2 1 1.5 2.25 1 2 4" \
        "$(worked_trace | ts-depthcount --model 1.5 --model 2 --depth 2 | cells nodes)"
    refuses "go together" ts-depthcount --model 2
    refuses "branching factors above 0" ts-depthcount --model 2,,3 --depth 3
    refuses "too many nodes" ts-depthcount --model 10 --depth 400
}

@test "runs with no visits, and streams with no runs, give just the header" {
    printf '%s\n' "run empty" end | script_trace >empty.tsb
    script_trace </dev/null >none.tsb
    for tool in ts-depthcount ts-branch ts-dhgrid ts-intervals ts-fft; do
        for trace in empty.tsb none.tsb; do
            $tool $trace >table.tsv
            same run "$(cut -f 1 table.tsv)"
        done
    done
}

@test "a run cut short is analysed with a notice, and one without visits is refused" {
    example_trace --max-nodes 100 | ts-depthcount >table.tsv 2>notice
    same 100 "$(awk 'NR > 1 { sum += $3 } END { print sum }' table.tsv)"
    grep -q "cut short" notice
    example_trace --record none >totals.tsb
    refuses "--record none" ts-depthcount totals.tsb
}

@test "ts-dhgrid needs h and a width above zero" {
    worked_trace >worked.tsb
    refuses "worked.tsb: run worked: the trace has no h; solve with" ts-dhgrid worked.tsb
    printf '%s\n' "run r h" "0 0 0 nan" end | script_trace >unknown.tsb
    refuses "has no h" ts-dhgrid unknown.tsb
    refuses "a width above 0" ts-dhgrid --bin 0 worked.tsb
    refuses "choose one" ts-dhgrid --every 5 --by-iteration worked.tsb
}

@test "a path passes through a cell whose h is unknown" {
    printf '%s\n' "run r h" "0 0 0 5" "1 1 0 4" "1 0 0 nan" "2 1 0 nan" "2 4 0 0" \
        "solution 4 5 nan 0" end | script_trace >gap.tsb
    same "5:1 4:0 NA:1 0:1 NA:0" "$(ts-dhgrid gap.tsb | cells h,on_path)"
}

@test "on_path is NA, not 0, where a run may have a path that it did not store" {
    # grid LINE...: a root and two children, then those lines.
    grid() {
        printf '%s\n' "run r h" "0 0 0 5" "1 1 0 4" "1 4 0 0" "$@" | script_trace
    }
    grid "solution 2 5 0" "end 1" >stored.tsb
    grid "solution 2" "end 1" >unstored.tsb
    same "1 1 0" "$(ts-dhgrid stored.tsb | cells on_path)"
    same "NA NA NA" "$(ts-dhgrid unstored.tsb | cells on_path)"
    same "NA NA NA" "$(grid "solution 2 nan nan" "end 1" | ts-dhgrid | cells on_path)"
    same "NA NA NA" "$(grid "end 1" | ts-dhgrid | cells on_path)"
    same "NA NA NA 1 1 0" "$(ts-dhgrid unstored.tsb stored.tsb | cells on_path)"
    same "0 0 0" "$(grid "end 2" | ts-dhgrid | cells on_path)"
    same 0 "$(example_trace --max-nodes 9 | ts-dhgrid -q | labels on_path)"
    same "1 1 NA" "$(ts-dhgrid --pool stored.tsb unstored.tsb | cells on_path)"
    ts-dhgrid --pool stored.tsb -o a.tsb
    ts-dhgrid --pool unstored.tsb -o b.tsb
    same "1 1 NA" "$(ts-merge a.tsb b.tsb | cells on_path)"
}

@test "a large file gives the same tables on any number of threads" {
    ts-gen tiles "15 2 12 11 14 13 9 5 1 3 8 7 0 10 6 4" | ts-solve -q --astar --max-nodes 1200000 -o big.tsb
    for tool in "ts-dhgrid --every 500000" ts-branch ts-intervals "ts-fft --field h"; do
        # shellcheck disable=SC2086 # a command and its options
        same "$($tool -q --threads 1 big.tsb | cksum)" "$($tool -q --threads 3 big.tsb | cksum)"
    done
}

@test "memory follows the table, not the trace" {
    skip_if_sanitized
    for visits in 3M 30M; do
        ts-gen tree --branching 3 --depth 30 | ts-solve -q --dfs --max-nodes $visits >$visits.tsb
    done
    for tool in ts-depthcount ts-branch ts-dhgrid ts-intervals ts-fft "ts-filter --subtree 3"; do
        for visits in 3M 30M; do
            # shellcheck disable=SC2086
            env time -f %M -o $visits.peak $tool -q $visits.tsb >out
            [ -s out ]
        done
        (($(cat 30M.peak) < $(cat 3M.peak) + 6000))
    done
}

@test "a decimal width puts each value on its own edge" {
    printf '%s\n' "run r h" "0 0 0 "{-0.7,0.3,0.39,0.6,0.7} end | script_trace >tenths.tsb
    same "-0.7:1 0.3:2 0.6:1 0.7:1" "$(ts-dhgrid --bin 0.1 tenths.tsb | cells h,nodes)"
}

@test "visits stored by level count the same as in their own order" {
    example_trace --heuristic misplaced >levels.tsb
    example_trace --heuristic misplaced --record states >ordered.tsb
    for command in "ts-depthcount --by-iteration" "ts-depthcount --every 9999" ts-branch \
        ts-dhgrid "ts-dhgrid --every 100k"; do
        $command ordered.tsb >expected.tsv
        $command levels.tsb | cmp - expected.tsv
    done
}

@test "--pool adds up each method apart, and counts how its runs ended" {
    ts-gen tiles 724506831 312045678 -o boards.tsb
    { ts-solve boards.tsb && ts-solve --weight 2 boards.tsb && ts-solve -q --max-nodes 5 boards.tsb; } >runs.tsb
    for tool in ts-depthcount ts-branch ts-dhgrid ts-intervals "ts-fft --tsv --segment 8"; do
        same "all/astar/manhattan:astar/manhattan:solved=3+limit=1 all/astar/manhattan/weight=2:astar/manhattan/weight=2:solved=2" \
            "$($tool -q --pool runs.tsb | labels run,method,status)"
    done
    ts-solve --weight 2 boards.tsb | ts-branch --pool >alone.tsv
    same all "$(labels run <alone.tsv)"
    cmp <(tail -n +2 alone.tsv | cut -f 2-) <(ts-branch -q --pool runs.tsb | grep weight=2 | cut -f 2-)
}

@test "every analysis notes a filtered run, and pools it with no whole one" {
    example_trace >whole.tsb
    ts-filter --iteration last whole.tsb -o last.tsb
    for tool in ts-depthcount ts-branch ts-dhgrid ts-intervals "ts-fft --tsv"; do
        same solved+filtered "$($tool last.tsb 2>found | labels status)"
        says "was filtered"
        # shellcheck disable=SC2086
        refuses "filtered runs cannot be added to whole ones" $tool -q --pool whole.tsb last.tsb
    done
}

@test "branching is NA where a filter or a limit hides the children" {
    ratios() { ts-branch -q | cells branching,inner_branching; }
    ternary_tree --dfs >tree.tsb
    same "3:3 3:3 NA:NA" "$(ts-filter --depth :2 tree.tsb | ratios)"
    same "3:3 0:NA" "$(ts-filter --depth 4: tree.tsb | ratios)"
    same "3:3 3:3 0:NA" "$(ts-filter --subtree 3 tree.tsb | ratios)"
    same "NA:NA NA:NA NA:NA" "$(ts-filter --visits :2 tree.tsb | ratios)"
    same "NA:NA" "$(ts-filter --outcome expanded tree.tsb | ts-branch -q | labels branching,inner_branching)"
    same "3:3 3:3 NA:NA" "$(ternary_tree -q --bfs --max-nodes 13 | ratios)"
    same "0 3 NA" "$(ternary_tree -q --ids --max-nodes 5 | ts-branch -q --by-iteration | cells branching)"
}

@test "the intervals of a slice are those of the whole run, or NA" {
    rows() { ts-filter "$@" worked.tsb | ts-intervals -q | cells depth,interval,count,ghosts; }
    worked_trace >worked.tsb
    same "1:4:1:0 1:5:1:0" "$(rows --depth :1)"
    same "2:1:2:NA 2:2:2:NA 2:3:1:NA 3:1:1:NA" "$(rows --depth 2:)"
    # The leaf at depth 1 is gone, and with it any proof of what lay between its neighbours.
    printf '%s\n' "run r" "0 0" "1 0" "1 0" "1 2" "1 0" end | script_trace >worked.tsb
    same "1:NA:1:NA 1:1:1:0" "$(rows --outcome expanded)"
    ts-filter --outcome expanded worked.tsb | ts-intervals -q --pool -o part.tsb
    ts-view part.tsb | cmp - <(ts-merge -q part.tsb)
}

@test "a grid gives the width of its cells" {
    same "2 1" "$(example_trace | ts-dhgrid --bin 2 | labels width) $(example_trace | ts-dhgrid | labels width)"
}

@test "a pooled grid has cells of one width, in any order of whole, fractional and wide runs" {
    printf '%s\n' depth,h 0,3 1,2 | ts-import -q >whole.tsb
    printf '%s\n' depth,h 0,3.5 1,2.25 | ts-import -q >fractional.tsb
    printf '%s\n' depth,h 0,200 1,2 | ts-import -q >wide.tsb
    for order in "whole fractional wide" "whole wide fractional" "fractional whole wide" "wide fractional whole"; do
        read -r first second third <<<"$order"
        same "0:3:2:1 0:200:1:1 1:2:3:1" \
            "$(ts-dhgrid -q --pool {"$first","$second","$third"}.tsb | cells depth,h,nodes,width)"
    done
}

@test "a log with no tree is refused wherever depths are needed" {
    printf '%s\n' state,g,h,outcome a,0,2,expanded b,1,1,expanded c,2,0,goal | ts-import -q >flat.tsb
    for tool in ts-depthcount ts-branch ts-dhgrid ts-intervals ts-fft "ts-stat --path"; do
        # shellcheck disable=SC2086
        refuses "has no depths, because its log gave neither depths nor parents" $tool flat.tsb
    done
    same 3:NA:NA "$(ts-stat flat.tsb | cells visits,max_depth,length)"
    same 1 "$(ts-fft --tsv --field h flat.tsb | cells bin)"
}
