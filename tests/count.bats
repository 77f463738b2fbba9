#!/usr/bin/env bats
load common
load analysis

# table HEADER ROW...
table() {
    printf '%s\n' "$@"
}

@test "random queries of traces of every order agree with a naive evaluator" {
    oracle queries traces
}

@test "so do those of a trace in the levels encoding" {
    oracle queries levels
    same yes "$(swept levels.tsb)"
}

@test "so do those of tables, and of a trace's own columns" {
    oracle queries tables
}

@test "so do the merged tables of shards" {
    oracle queries shards
}

@test "an engine's share of cutoffs on the first move" {
    table depth,reason,tried 0,exact,1 1,beta,1 1,beta,10 1,beta,1 1,beta,2 1,,1 | ts-import -q -o engine.tsb
    same "1:2:0.5 2:1:0.25 10:1:0.25" "$(ts-count --where "reason == 'beta'" --by tried engine.tsb | cells tried,count,share)"
}

@test "the change in h along edges" {
    table depth,h 0,5 1,4 2,5 2,3 1,6 | ts-import -q -o run.tsb
    same "-1:2 1:2 NA:1" "$(ts-count --by 'h - parent.h' run.tsb | cells 'h - parent.h,count')"
    # A slide changes the Manhattan distance by one.
    for search in --astar --idastar; do
        same "1 NA" "$(ts-solve --example "$search" | ts-count --by 'abs(h-parent.h)' | cells 'abs(h-parent.h)')"
    done
}

@test "a paper's summary by method, from text or binary" {
    for depth in 1 2 4; do
        for search in --dfs --bfs; do ts-gen tree --branching 2 --depth "$depth" | ts-solve "$search"; done
    done >runs.tsb
    for form in --tsv --binary; do
        ts-stat "$form" runs.tsb | ts-count --by algorithm --sum visits --median visits --max visits >summary.tsv 2>found
        same "bfs:3:41:7:31 dfs:3:41:7:31" "$(cells algorithm,count,sum_visits,median_visits,max_visits <summary.tsv)"
        empty "$(cat found)"
    done
}

@test "columns are named as typed, and come in the order given" {
    same "run depth%2 min(depth,1) count share max_depth sum_visit sum_1 max_visit method status" \
        "$(worked_trace | ts-count --max depth --by run,depth%2 --sum 'visit, 1' --by 'min(depth,1)' --max visit | first -n 1 | xargs)"
    same 2:2 "$(table 'my x,y' 2,1 2,3 | ts-count --by '"my x"' --mean Y | cells 'my x,mean_Y')"
    same 0:NA:NA "$(worked_trace | ts-count --where 0 --mean depth | cells count,share,mean_depth)"
    refuses "write --by '(count)'" ts-count --by count < <(table count 1)
    refuses "two columns would be called sum_x" ts-count --sum x,x < <(table x 1)
}

@test "sums are exact, and an overflow is an error only where it counts" {
    table x 9223372036854775807 9223372036854775807 -9223372036854775807 -2 >large.csv
    same 9223372036854775805 "$(ts-count --sum x large.csv | cells sum_x)"
    refuses "sum_x is too large" ts-count --where 'x > 0' --sum x large.csv
    same 4 "$(ts-count --where 'abs(x) < 9' --sum 'x*x' large.csv | cells 'sum_x*x')"
    same 1.5 "$(table x 1e20 1.5 -1e20 | ts-count --sum x | cells sum_x)"
    same 100 "$(table x 10 1000 | ts-count --geomean x | cells geomean_x)"
}

@test "a column may have another type in each run" {
    table depth,x 0,2 1,3 | ts-import -q -o whole.tsb
    table depth,x 0,2 1,0.5 | ts-import -q -o real.tsb
    table depth,x 0,two | ts-import -q -o text.tsb
    same "0.5:1 2:2 3:1" "$(ts-count --pool --by x whole.tsb real.tsb | cells x,count)"
    same 7.5:0.5:3 "$(ts-count --pool --sum x --min x --max x whole.tsb real.tsb | cells sum_x,min_x,max_x)"
    same "2 3 two" "$(ts-count --by x whole.tsb text.tsb | cells x)"
    refuses "x is text in one part" ts-count --pool --by x whole.tsb text.tsb
}

@test "methods are pooled apart, and a group of a table that mixes runs gets a notice" {
    { example_trace && example_trace --max-nodes 10 && ts-solve --example --astar; } >runs.tsb
    same "all/idastar/manhattan:solved=1+limit=1 all/astar/manhattan:solved" "$(ts-count -q --pool runs.tsb | cells run,status)"
    ts-stat runs.tsb -o runs.tsv
    same "1 2" "$(ts-count --by method runs.tsv 2>found | cells count)"
    says "solved and unsolved runs are mixed in 1 row"
    same 2 "$(ts-count --where "outcome == 'solved'" runs.tsv 2>found | cells count)"
    same "ts-count: different methods are mixed in 1 row; add the method to --by" "$(cat found)"
    same "1 1 1" "$(ts-count --by method,outcome runs.tsv 2>found | cells count)"
    empty "$(cat found)"
}

@test "mistakes are named" {
    worked_trace >run.tsb
    table x 1 >table.csv
    refuses "at character 7: = is no operator here" ts-count --where 'depth = 1' run.tsb
    refuses "no column h; the columns are run, iteration, visit, parent, depth, outcome" ts-count --by h run.tsb
    refuses "no column parent.x; the columns are x" ts-count --by parent.x table.csv
    refuses "is text, where a number" ts-count --mean outcome run.tsb
    refuses "character 12: outcome is never 'gaol'; it is one of expanded, cutoff, leaf, duplicate, goal," \
        ts-count --where "outcome == 'gaol'" run.tsb
    refuses "outcome is never 'Goal'" ts-count --mean "'Goal' != parent.outcome" run.tsb
    refuses "outcome is never 'solved'" ts-filter --where "depth > 0 and outcome == 'solved'" run.tsb
    refuses "given twice" ts-count --where 1 --where 1 run.tsb
    ts-view run.tsb -o run.jsonl
    refuses "this is JSON, not a table" ts-count run.jsonl
    refuses "table.csv is a table" ts-count run.tsb table.csv
    refuses "run.tsb: it holds traces" ts-count table.csv run.tsb
    refuses "60 keys and aggregates at most" ts-count --by "$(seq -s , 61)" run.tsb
    table state,h a,1 b,2 | ts-import -q -o flat.tsb
    same 2 "$(ts-count --max h flat.tsb | cells max_h)"
    refuses "has no depths" ts-count --by parent.h flat.tsb
}

@test "ts-merge checks the shards and the query, and adds no medians" {
    shard() { ts-gen tiles --size 3x3 --count 6 --shard "$1" | ts-solve --idastar; }
    query=(--pool --by 'iteration,outcome' --mean 'h,h-parent.h' --max depth)
    for i in 1 2; do shard "$i/2" | ts-count "${query[@]}" -o "$i.tsb"; done
    cmp <(shard 1/1 | ts-count "${query[@]}") <(ts-merge 1.tsb 2.tsb)
    refuses "2/2" ts-merge 1.tsb
    refuses "1/2" ts-merge 1.tsb 1.tsb 2.tsb
    ts-merge -q --partial 1.tsb | holds partial
    shard 2/2 | ts-count "${query[@]}" --where 'h > 1' -o other.tsb
    refuses "--where 'h > 1'" ts-merge 1.tsb other.tsb
    shard 1/1 | ts-count --median h -o medians.tsb
    cmp <(shard 1/1 | ts-count --median h) <(ts-merge medians.tsb)
    refuses "median_h cannot be worked out" ts-merge --pool medians.tsb
    ts-count medians.tsb -o summary.tsb
    refuses "a summary of tables cannot be merged" ts-merge summary.tsb
}

@test "memory follows the answer on a depth-first trace" {
    skip_if_sanitized
    ts-gen tree --branching 2 --depth 21 | ts-solve --dfs -o tree.tsb
    # Half of the visits are leaves, and one more.
    same "1:4194302:21 NA:1:0" "$(ulimit -v 60000 && ts-count --by depth-parent.depth --median depth tree.tsb | cells depth-parent.depth,count,median_depth)"
}

@test "long whole numbers in a text table stay apart" {
    keys() { ts-count --by v | cells v,count; }
    same "18446744073709551614:1 18446744073709551615:1" \
        "$(table v 18446744073709551615 18446744073709551614 | keys)"
    same "0.5:1 9007199254740992:1 9007199254740993:1" \
        "$(table v 9007199254740993 9007199254740992 0.5 | keys)"
    awk 'BEGIN { for (i = 0; i < 120000; i++) print 7 }' >many
    same "7:120000 9007199254740992:1 9007199254740993:1" \
        "$(table v 9007199254740993 9007199254740992 | cat - many | keys)"
    { echo v && cat many && echo 9007199254740993; } >late
    refuses "late:120002: v is 9007199254740993, which would be rounded" ts-count --by v late
}

@test "a table of one column keeps the spaces and marks in its values" {
    same 2 "$(table state '1 2 3' '2 1 3' '1 2 3' | ts-count --where "state == '1 2 3'" | cells count)"
    same "a;b:1 a;c:1" "$(table path 'a;b' 'a;c' | ts-count --by path | cells path,count)"
    same "1 2" "$(table reason 'null move' 'fail high' 'null move' | ts-count --by reason | cells count)"
    same "a;b:1 a;c:1" "$(table reason 'a;b' 'a;c' | ts-count --by reason | cells reason,count)"
    same 2 "$(table move 'pick(a,b)' 'drop(a,c)' | ts-count | cells count)"
    same 1 "$(table Results 'name;city' 'a;b' | ts-count --by city | cells count)"
    same 4 "$(table v 1,5 2,5 | ts-count --sum v | cells sum_v)"
    same 3 "$(table Results 'name v' 'a 1' 'b 2' | ts-count --sum v 2>found | cells sum_v)"
    says "what comes before line 2 is taken for a title"
}

@test "one column is told from a titled table by its rows, whatever the case of its name" {
    for name in reason Reason REASON; do
        counts() { table "$name" "$@" | ts-count --by "$name" | cells count; }
        same "2 1" "$(counts 'a;b' 'a;c' 'a;b')"
        same "1 1" "$(counts 'max depth' 'fail high')"
        same "1 1" "$(counts 'Paris, France' 'Rome, Italy')"
        same "2 1 1" "$(counts 'null move' beta 'depth 3' beta)"
        same "2 1 1" "$(counts 'beta,depth' alpha null alpha)"
        same 3 "$(table "$name" name,v a,1 b,2 | ts-count -q --sum v | cells sum_v)"
        same 1 "$(table "$name" 'run outcome' 'a solved' | ts-count -q --by outcome | cells count)"
    done
    same 2 "$(table 'Max depth' 3 4 | ts-count --where '"Max depth" > 2' | cells count)"
    table 'depth nodes' 3 4 >short
    refuses "the row has 1 cells where 2 are expected" ts-count short
}

@test "years can name columns, but other numbers cannot" {
    same 2 "$(table planner,2018,2023 a,1,2 b,3,4 | ts-count --where '"2023" > 1' | cells count)"
    same 1 "$(table Coverage 'planner;2020;2021' 'a;1;2' 'b;3;4' |
        ts-count -q --where '"2021" == 2' | cells count)"
    for row in a,2020 a,2020,2020 a,2001,2002,2004 a,1,2; do
        table "$row" b,3,4 >bare
        refuses "no header row" ts-count bare
    done
}

@test "a column with no values in one run can still be compared with text" {
    table depth,reason 0, 1,beta | ts-import -q -o some.tsb
    table depth,reason 0, 1, | ts-import -q -o none.tsb
    same "1 0" "$(ts-count --where "reason == 'beta'" some.tsb none.tsb | cells count)"
    same 0 "$(ts-view none.tsb | ts-count --where "'beta' != reason" | cells count)"
    same 1 "$(ts-filter -q --where "reason == 'beta'" none.tsb some.tsb | ts-view | cells visit)"
    refuses "character 7: this compares text with a number" ts-count --where "depth == 'a'" none.tsb
}
