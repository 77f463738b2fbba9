#!/usr/bin/env bats
# What the rows of other people's logs mean: their trees, their order and their columns' names.
load common

# as_json: the CSV on standard input as JSON Lines, with no key for an empty cell.
as_json() {
    awk -F, 'NR == 1 { split($0, names); next }
        { row = ""
          for (i = 1; i <= NF; i++) if ($i != "")
              row = row ",\"" names[i] "\":" ($i ~ /^-?[0-9.]+$/ ? $i : "\"" $i "\"")
          print "{" substr(row, 2) "}" }'
}

# reads TOOL COLUMNS EXPECTED ROWS [OPTION...]: the rows, which have slashes between them, give
# those cells of the tool's table whether they are CSV, TSV or JSON Lines.
reads() {
    local log
    tr / '\n' <<<"$4" >log.csv
    tr , '\t' <log.csv >log.tsv
    as_json <log.csv >log.jsonl
    for log in log.csv log.tsv log.jsonl; do
        ts-import -q "$log" "${@:5}" >trace
        # shellcheck disable=SC2086 # the tool may have options
        same "$log $3" "$log $($1 trace | cells "$2")"
    done
}

# rejects MESSAGE ROWS [OPTION...]
rejects() {
    tr / '\n' <<<"$2" >log.csv
    refuses "$1" ts-import -q log.csv "${@:3}"
}

@test "a parent is a visit that was expanded, and is one level up" {
    local rows=S,,0,0,expanded/A,S,1,1,expanded/S,A,2,2,cutoff/B,S,1,1,expanded/G,B,2,2,goal
    reads ts-view parent "NA 0 1 0 3" "id,parent,depth,g,outcome/$rows"
    reads ts-view parent "NA 0 1 0 3" "id,parent,depth,g,outcome/$rows" --ignore depth
    same "S B G" "$(ts-stat --path trace | cells state)"
    reads ts-view parent "NA 0 1 2 0 2" id,parent,depth/S,,0/A,S,1/S,A,2/C,S,3/B,S,1/D,S,3
    reads ts-view parent "NA 0 1 0" id,parent,outcome/0,,expanded/1,0,expanded/0,1,duplicate/2,0,leaf
}

@test "names as ids give the tree that the search had" {
    ts-gen romania | ts-solve --idastar --record states | ts-view >rows
    awk -F '\t' -v OFS='\t' 'NR == 1 { print "id", "parent", "depth"; next }
        { name[$3] = $11; print $11, name[$4], $5 }' rows >log
    ts-import log | ts-view | cut -f2-5 | cmp - <(cut -f2-5 rows)
}

@test "a depth that contradicts the parent's does not pass in silence" {
    printf 'id,parent,depth\na,,0\nb,a,1\nc,b,5\n' | ts-import 2>found >trace
    says "for ts-check to report: 1 in all"
    same "NA:0 0:1 1:5" "$(ts-view trace | cells parent,depth)"
    rejects "log.csv:3: the depth falls from 3 in the parent to 2" id,parent,depth/a,,3/b,a,2
}

@test "every lost parent is counted" {
    printf 'id,parent,depth\n2,1,1\n3,1,1\n1,,0\n' | ts-import 2>found >trace
    says "kept without one: 2 in all"
    printf 'id,parent,depth\na,,0\nb,,1\nc,None,2\nd,x,2\n' | ts-import 2>found >trace
    says "kept without one: 3 in all"
}

@test "a column called event, status or type tells visits from other events" {
    for name in event status type; do
        reads "ts-view --all-events" outcome,parent "expanded:NA queued:0 queued:0 expanded:0" \
            "$name,id,parent,g/expand,A,,0/generate,B,A,1/generate,D,A,1/expand,B,A,1"
    done
    reads ts-view outcome,parent "expanded:NA goal:0" \
        event,id,parent,g/push,A,,0/pop,A,,0/push,B,A,1/close,A,,0/pop,B,,1/goal,B,,1
    reads ts-stat visits,cost 2:1 status,id,parent,g/closed,A,,0/open,B,A,1/open,C,A,1/goal,B,A,1
    reads ts-stat outcome,length solved:1 depth,status/0,/1,goal
    reads "ts-view --all-events" outcome "expanded queued" id,parent,outcome/A,,expanded/B,A,generated
    reads ts-stat visits 2 depth,type/0,max/1,min
    rejects "log.csv:3: the event 'jump' is none of" depth,event/0,pop/1,jump
    rejects "log.csv:3: event is 'push', but earlier" depth,event/0,init/1,push
}

@test "an f that is only near g + h is kept" {
    reads ts-view priority "100009 100005" id,parent,g,h,f/S,,0,100000,100009/A,S,1,99999,100005
    reads ts-view priority "2.82843 NA" depth,g,h,f/0,1.41421,1.41421,2.82843/1,0.1,0.2,0.3
}

@test "depths may count from 1" {
    reads ts-stat length,max_depth 2:2 id,parent,depth,outcome/S,,1,/A,S,2,/G,A,3,goal
    reads ts-stat length,max_depth 2:2 depth,outcome/1,/2,/3,goal
    reads ts-view iteration,depth "0:0 1:0 1:1" depth,g/1,0/1,0/2,1
    # These may as well be the children of a root that has no row.
    reads ts-view depth "1 2 1 2" depth/1/2/1/2
}

@test "each thread has its own path" {
    reads ts-view parent "NA 0 0 1 2" thread,depth/1,0/1,1/2,1/1,2/2,2
    reads ts-view iteration,parent "0:NA 0:NA 0:0 0:1 1:NA 1:3 1:NA" tid,depth/a,0/b,0/a,1/b,1/a,0/b,2/b,0
}

@test "beside a ply, the depth is what is left to search" {
    reads ts-stat iterations,expanded 1:3 ply,depth/0,2/1,1/2,0/2,0/1,1/2,0
    reads ts-view depth,logged_depth "0:1 1:0" ply,depth/40,1/41,0
    reads ts-view depth,ply "0:40 1:41" ply,depth/40,0/41,1
}

@test "rows that are printed as each call returns are refused" {
    for rows in depth,score/2,3/2,5/1,3/2,1/1,1/0,3 depth/0/1/1/0/2/1/0 depth/3/3/2/1 ply/2/2/1/0 \
        "id,parent/b,a/c,a/d,e/a," id,parent,depth/c,b,2/b,a,1/a,,0; do
        rejects "--order post" "$rows"
    done
}

@test "coordinates name a node and its parent" {
    reads ts-view parent,state,x "NA:0 0:0 0:1 0:1 1:2 0:2" x,y,parent_x,parent_y/0,0,-1,-1/1,0,0,0/2,0,1.0,0.0
    printf 'row,col,prev_col,prev_row\n0,1,,\n0,2,1,0\n' | ts-import >trace
    same "NA 0" "$(ts-view trace | cells parent)"
    printf 'node,parent\n(0, 0),None\n(1, 0),(0, 0)\n' | ts-import >trace
    same "NA:(0, 0) 0:(1, 0)" "$(ts-view trace | cells parent,state)"
}

@test "usual names are recognised, and --map gives any other" {
    reads ts-view parent,g "NA:0 0:1 1:2" node,prev,dist/A,,0/B,A,1/C,B,2
    reads ts-view g,h "0:9 1:1" node,parent,cost,heuristic/A,,0,9/B,A,1,1
    reads ts-view g,dist "NA:2 NA:1" depth,dist/0,2/1,1
    reads ts-view parent,g,logged_g "NA:0:7 0:1:8" town,via,km,g/A,,0,7/B,A,1,8 --map id=town,parent=via,g=km
    rejects "--map" town,via,km/A,,0/B,A,1
    rejects "'via' seems to hold parents; use --map" node,via,g/A,,0/B,A,1
    rejects "--map: there is no column" depth/0 --map g=km
    rejects "--map: expected ROLE=COLUMN" depth/0 --map colour=depth
    echo '{"depth":0}' >log
    refuses "--map: there is no column" ts-import --map g=km log
}

@test "a log with neither depths nor parents gives visits in order, and no tree" {
    reads ts-view iteration,parent,depth,state,outcome "0:NA:NA:A:expanded 0:NA:NA:B:expanded 0:NA:NA:C:goal" \
        node,g,outcome/A,0,/B,1,/C,2,goal
    ts-view --header trace | holds -P 'tree\tunknown'
    ts-view trace | ts-import 2>found | ts-view | cmp - <(ts-view trace)
    says "do not say a run's method or how it ended"
    same 2:NA "$(ts-stat trace | cells cost,length)"
}

@test "a label is also the run's method" {
    printf 'run,depth\na,0\nb,0\n' | ts-import --label mine | ts-view --header >header
    same 2 "$(grep -cP 'method\tmine$' header)"
}

@test "ever better goals give a trace that is linear in the log" {
    for columns in 1-5 3-5; do
        awk 'BEGIN { print "id,parent,depth,g,outcome\nn0,,0,0,expanded"
            for (i = 1; i <= 40000; i++) {
                print "goal" i ",n" i - 1 "," i "," 1e6 - i ",goal"
                print "n" i ",n" i - 1 "," i "," i ",expanded" } }' | cut -d, -f$columns >log
        ts-import log >trace
        [ "$(wc -c <trace)" -lt $((3 * $(wc -c <log))) ]
        same 960000:40000 "$(ts-stat trace | cells cost,length)"
    done
}

@test "one long JSON value takes little time" {
    skip_if_sanitized
    for word in 'plain ' 'a NaN '; do
        { printf '{"depth":0,"note":"' && awk -v word="$word" \
            'BEGIN { for (i = 0; i < 2500000; i++) printf "%s", word }' && echo '","h":NaN,"g":4}'; } >log
        (ulimit -t 2 && ts-import -q --ignore note log >trace)
        same 4 "$(ts-view trace | cells g)"
    done
}

@test "a long depth-first log may return to any earlier node" {
    ts-gen tree --branching 3 --depth 10 | ts-solve --dfs | ts-view | cut -f3-6 >rows
    printf '88573\t2\t3\texpanded\n88574\t88573\t4\tgoal\n' >>rows
    ts-import rows | ts-view | cut -f3-6 | cmp - rows
    for columns in 1,2,4 1-4; do
        sed 1s/visit/id/ rows | cut -f$columns | ts-import >trace
        ts-view trace | cut -f3-6 | cmp - rows
        same 4 "$(ts-stat trace | cells length)"
    done
}

@test "a stale queue entry is no parent" {
    local pushes=pop,s,,0/push,a,s,1/push,b,s,5/pop,a,s,1/push,b,a,2/pop,b,a,2/push,t,b,6
    reads 'ts-stat --path' state 's a b t' "event,id,parent,g/$pushes/pop,b,s,5/goal,t,b,6"
    reads 'ts-stat --path' state 's a b t' "event,id,parent,g/$pushes/stale,b,s,5/goal,t,b,6"
    reads ts-view parent 'NA 0 0 1 0 3' id,parent,g/s,,0/a,s,1/c,s,1/b,a,2/b,s,5/t,b,6
    # In depth-first order the costlier visit has children of its own.
    reads ts-view parent 'NA 0 1 0 3' id,parent,g/s,,0/a,s,1/b,a,2/b,s,5/t,b,6
}

@test "a goal that follows a cutoff of the same state is another visit" {
    reads ts-view parent,outcome 'NA:expanded 0:expanded 1:cutoff 0:goal' \
        event,id,parent,g/pop,s,,0/pop,a,s,6/cutoff,t,a,14/goal,t,s,10
}
