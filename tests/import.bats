#!/usr/bin/env bats
# Logs with a row for each event: TSV, CSV and JSON Lines.
load common

# imported COLUMNS TEXT [OPTION...]: those columns of the log that printf makes of TEXT.
imported() {
    printf '%b' "$2" | ts-import -q "${@:3}" | ts-view --all-events | cells "$1"
}

# rejected MESSAGE TEXT [OPTION...]
rejected() {
    printf '%b' "$2" >log
    refuses "$1" ts-import -q log "${@:3}"
}

@test "a bare column of depths is a trace" {
    printf '%s\n' 0 1 2 2 2 1 2 3 3 2 1 2 | ts-import >trace
    same "NA 0 1 1 1 0 5 6 6 5 0 10" "$(ts-view trace | cells parent)"
    same "0 1 5 6 10" "$(ts-view trace | awk '$6 == "expanded" {print $3}' | xargs)"
    near "1 0.869473 0.723445 0.417681 0.629016 0.241148" "$(ts-fft --tsv trace | cells strength)"
}

@test "ids and parents give depths, and a child however late makes a visit expanded" {
    same "0:NA:expanded 1:0:expanded 1:0:leaf 2:1:leaf" \
        "$(imported depth,parent,outcome 'id,parent\na,\nb,a\nc,a\nd,b\n')"
    awk 'BEGIN { print "id parent"; for (i = 1; i < 2 ^ 18; i++) print i, int(i / 2) }' >log
    same "262143:131071:17" "$(ts-import log | ts-stat | cells visits,expanded,max_depth)"
}

@test "outcomes are right across the batches of a long depth-first log" {
    ts-gen tree --branching 3 --depth 11 | ts-solve --dfs | ts-view >rows
    cut -f5 rows | ts-import | ts-view | cut -f3-6 | cmp - <(cut -f3-6 rows | sed s/cutoff/leaf/)
}

@test "rows of plain numbers give what the same numbers give in quotes" {
    awk 'BEGIN {
        srand(1); print "f,depth,g,h"
        for (i = 0; i < 90000; i++) {
            depth = i % 9000 ? 1 + int(rand() * (depth + 1.01)) : 0
            g = sprintf("%." int(rand() * 18) "f", rand() * 10 ^ (i % 7)); h = i % 97 ? i % 13 : "NA"
            printf "%.9g,%d,%s,%s%s\n", g + h + (i % 50 == 0), depth, g, h, i % 3 ? "" : "\r"
        }
    }' >log
    for columns in 1-4 1,2 2 2,3; do
        cut -d, -f$columns log | ts-import -q | ts-view >rows
        cut -d, -f$columns log | sed -E 's/[^,\r]+/"&"/g' | ts-import -q | ts-view | cmp - rows
    done
    rejected "log:4: depth is '1.5'" 'g,depth\n0.5,0\n1.5,1\n1,1.5\n'
    rejected "a point on line 4 and a comma on line 2" 'depth;g\n0;0,5\n1;1\n1;2.5\n'
}

@test "the root's parent may be spelled in many ways" {
    for none in "" NA -1 0 None null 7 18446744073709551615; do
        same "0 1" "$(imported depth "id,parent\n7,$none\n8,7\n")"
    done
    same "0 1 2" "$(imported depth 'id,parent\n0,\n1,0.0\n2,1.0\n')"
}

@test "ids are text, and an id that comes again is its latest visit" {
    same "NA 0 0 1 2" "$(imported parent 'id,parent\n1,\n2,1\n02,1\n3,2\n4,02\n')"
    same "NA 0 0 2 3" "$(imported parent 'id,parent\n1,\n2,1\n3,1\n2,3\n4,2\n')"
}

@test "ids serve as states unless they number the nodes, or --state says otherwise" {
    same "Arad Sibiu" "$(imported state 'id,parent\nArad,\nSibiu,Arad\n')"
    same "NA NA" "$(imported state 'id,parent\n0,\n1,0\n')"
    same "0 1" "$(imported state 'id,parent\n0,\n1,0\n' --state id)"
    same "NA" "$(imported state 'id,parent\nArad,\n' --state none)"
    same "4 3 5 3" "$(imported state 'depth,x,y\n0,3,4\n1,3,5\n' --state y,X)"
    same "0:a 1:b" "$(imported depth,state 'state,parent\na,\nb,a\n')"
    rejected "there is no column 'z'" 'depth,x\n0,1\n' --state x,z
}

@test "states that differ as JSON lists or objects differ as text" {
    printf '{"depth":0,"state":%s}\n' '[[3,2],[],[1]]' '[[3],[2],[1]]' '[1,null,2]' '[null,1,2]' \
        '{"a":1,"b":[2,{"c":""}]}' '{"b":1}' >log
    same "[3 2] [] [1] [3] [2] [1] 1 _ 2 _ 1 2 a=1 b=[2 [c=_]] b=1" \
        "$(ts-import log | ts-view | cells state)"
}

@test "whole ids may be written as reals, but other ids stay as they are" {
    for log in '0.0,\n1.0,0.0\n2.0,1' '1.000000e+00,-1.000000e+00\n2.000000e+00,1\n3,2.0'; do
        same "NA:NA 0:NA 1:NA" "$(imported parent,state "id,parent\n$log\n")"
    done
    same "NA 0 1" "$(imported parent 'id,parent,depth\n99999,NA,0\n100000,99999,1\n7,1e+05,2\n')"
    same "NA 0 1" "$(imported parent 'id,parent,depth\n99999,NA,0\n1e+05,99999,1\n7,100000,2\n')"
    same "NA 0 1 0" "$(imported parent 'id,parent\n1,\n1.0,1\n1.0.0,1.0\n1.1,1\n')"
    same "3,0 3 12e4" "$(imported state 'id;parent\n3,0;\n3;3,0\n12e4;3\n')"
    rejected "log:2: the id 1.40737E+14 has been rounded" 'id,parent\n1.40737E+14,\n'
}

@test "a parent column is never passed over for want of an id" {
    same "NA 0 0 1" "$(imported parent 'node,parent,depth\na,,0\nb,a,1\nc,a,1\nd,b,2\n')"
    same "NA:a 0:b 0:c 1:d" \
        "$(imported parent,state 'node_id,parent_id,state\n0,,a\n1,0,b\n2,0,c\n3,1,d\n')"
    same "NA 0" "$(imported parent '{"node":"a"}\n{"node":"b","parent":"a"}\n')"
    same "NA:7 0:8" "$(imported parent,node 'node,id,parent\n7,a,\n8,b,a\n')"
    rejected "log:3: there is no id for the parent" 'key,parent,depth\na,,0\nb,a,1\n'
    same "NA 0" "$(imported parent 'key,parent,depth\na,,0\nb,a,1\n' --ignore parent)"
}

@test "a whole row is no comment if its first cell could be a value" {
    same "NA 0 1" "$(imported parent 'parent,state\n,#.\n#.,.#\n.#,..\n')"
    same "0 1" "$(imported depth 'action,depth\nNA,0\n#1,1\n# done\n')"
    same "0:NA 1:2" "$(imported depth,h 'h,depth\n#N/A,0\n#3,1\n2,1\n')"
}

@test "a log that lacks its root is not taken for several iterations" {
    rejected "log:4: the parent '1' comes before the latest root" 'id,parent\n1,0\n2,0\n3,1\n'
    same "0 0 1" "$(imported depth 'iteration,id,parent\n0,1,0\n0,2,0\n0,3,1\n')"
    same "0 0 1 1" "$(imported iteration 'id,parent\n1,0\n2,1\n3,0\n4,3\n')"
}

@test "bare depths that are not depth-first get a notice" {
    for search in bfs dfs; do
        ts-gen tree --branching 2 --depth 3 | ts-solve --$search | ts-view | cut -f5 >$search
    done
    printf '%s\n' 0 1 2 1 3 >jumps
    for log in bfs jumps; do
        ts-import "$log" 2>found >trace
        says "parents and outcomes are guesses"
    done
    empty "$(ts-import dfs 2>&1 >trace)"
}

@test "any two of g, h and f give the third, and no f is lost" {
    same "1:2:3" "$(imported g,h,f 'depth,g,f\n0,1,3\n')"
    same "1:2:3" "$(imported g,h,f 'depth,h,f\n0,2,3\n')"
    same "3" "$(imported f 'depth,f\n0,3\n')"
    same "2:4 1:NA" "$(imported f,priority 'depth,g,h,f\n0,0,2,4\n1,1,0,1\n')"
    same "Inf NA" "$(imported h 'depth,h\n0,inf\n1,nan\n')"
}

@test "runs and iterations come from their columns, the root, or a repeated header" {
    same "a:1 a:3 b:0" "$(imported run,iteration 'run,iteration,depth\na,1,0\na,3,0\nb,0,0\n')"
    same "0 0 1 1" "$(imported iteration '0\n1\n0\n1\n')"
    same "0 0 0" "$(imported iteration 'id,parent\nfront,\nback,\nnext,front\n')"
    same "x x-2" "$(imported run 'depth,g\n0,0\ndepth,g\n0,0\n' --label x)"
    rejected "log:4: the rows of run 'a' are not together" 'run,depth\na,0\nb,0\na,1\n'
    rejected "log:3: iteration 0 comes after iteration 1" 'iteration,depth\n1,0\n0,0\n'
}

@test "the cheapest goal is the solution, with its path" {
    printf 'id,parent,g,outcome\ns,,0,\na,s,1,\nx,s,9,goal\ny,a,3,GOAL\nz,s,5,goal\n' >log
    same "solved:3:2" "$(ts-import log | ts-stat | cells outcome,cost,length)"
    same "s a y" "$(ts-import log | ts-stat --path | cells state)"
}

@test "the time and the user's own columns are kept, unless they are ignored" {
    printf 'note,depth,time,open\nNA,0,0.5,NA\nhello,1,0.75,12\n' >log
    same "time open 0.5 NA 0.75 12" "$(ts-import --ignore note log | ts-view | cut -f12- | xargs)"
    rejected "log:3: time is 'late'" 'depth,time\n0,1\n1,late\n'
}

@test "a log as people save it gives the same trace as a clean one" {
    printf 'depth\tg\tstate\n0\t0\tNew York\n1\t1.5\ta,b\n' | ts-import >clean
    for log in 'depth,g,state\n0,0,New York\n1,1.5,"a,b"' \
        '\xef\xbb\xbfDepth;G;State\r\n0;0;New York\r\n1;1,5;a,b\r\n' \
        'Nodes by depth, run 3;;\n;;\nstate;depth;g;\n\nNew York;0;0;\n;;\na,b;1;1,5;\n' \
        '"depth"\t"g"\t"state"\n0\t0\t"New York"\n1\t1,5\t"a,b"\n' \
        ' depth , g , state \r0 , 0 , New York \r1 , "1,5" , "a,b" \r' \
        '# depth g state\n0.0e+00   0  "New York"\n# halfway\n1.0  1.5 a,b\n' \
        'Nodes by depth\ndepth g state\n0 0 "New York"\n1 1,5 "a,b"\n' \
        ',depth,g,state\n0,0,0.0,New York\n1,1,1.5,"a,b"\n' \
        ',Unnamed: 0,depth,g,state\n0,0,0,0.0,New York\n1,1,1,1.5,"a,b"\n' \
        '"depth" "g" "state"\n"1" 0 0 "New York"\n"2" 1 1.5 "a,b"\n' \
        'depth,g,state,outcome\n0,0,New York,None\n1,1.5,"a,b",nan\n' \
        '{"depth":0,"g":0,"state":["New","York"]}\n\n{"state":"a,b","g":"1.5","depth":1}\n' \
        '[{"DEPTH":0,"g":0,"state":"New York"},\n{"DEPTH":1,"g":15e-1,"state":"a,b"}]'; do
        printf '%b' "$log" | ts-import 2>/dev/null | ts-view | diff - <(ts-view clean)
        printf '%b' "$log" | gzip | ts-import 2>/dev/null | ts-view | diff - <(ts-view clean)
    done
}

@test "a quoted cell is taken literally, wherever it stands in the row" {
    printf 'state action depth\n"NA" "" 0\n"#1" NA 1\n' | ts-import | ts-view --to jsonl >rows
    same '"action":null,"state":"NA"} "action":null,"state":"#1"}' \
        "$(grep -o '"action.*' rows | paste -sd' ')"
}

@test "a quoted cell may hold quotes and line ends" {
    printf 'depth,state\n0,"say ""hi""\n\ntwice"\n' | ts-import | ts-view --to jsonl >row
    grep -qF '"state":"say \"hi\"\u000a\u000atwice"' row
}

@test "Python's bare NaN and Infinity are numbers, but not within a text" {
    # Rows of many lengths put the words across the ends of the reader's chunks.
    python3 -c '
import json, math
for i in range(90000):
    state = ["NaN", "say \"Infinity\", -Infinity", "\\", ": NaN,"][i % 4] + "x" * (i % 11)
    print(json.dumps({"depth": 0, "state": state, "g": -math.inf, "x": math.nan, "y": math.inf}))
' >bare
    sed -E 's/("[gy]": )([-A-Za-z]+)/\1"\2"/g; s/"x": NaN/"x": null/' bare | ts-import | ts-view >expected
    ts-import <bare | ts-view | cmp - expected
    same "-Inf:NA:Inf:NaN" "$(head -2 expected | cells g,x,y,state | sed 's/\\x4e/N/')"
}

@test "a number that could be read two ways is refused" {
    rejected "log:2: a number's comma could be decimal" 'depth\tg\n0\t1,234\n1\t2\n'
    rejected "a point on line 2 and a comma on line 3" 'depth;g\n0;1.234\n1;2,5\n1;3\n'
    same "1234.5" "$(imported g 'depth;g\n0;1.234,5\n')"
    same "1.234 2.5" "$(imported g 'depth\tg\n0\t1,234\n1\t2,5\n')"
    same "1.234" "$(imported g 'depth;g\n0;1,234\n')"
}

@test "a bad row gives its line" {
    rejected "log:4: depth is 'x'" 'depth\n0\n\nx\n'
    rejected "log:2: depth is '-1'" '0\n-1\n'
    rejected "log:2: depth is '1.5'" '0\n1.5\n'
    rejected "log:2: the depth is over" '0\n99999999999\n'
    rejected "log:3: the row has no depth" 'depth,g\n0,0\n,1\n'
    rejected "log:2: no header above these numbers places" 'x,y,g\n0,0,0\n'
    rejected "log:3: the row has 3 cells where 2" 'depth,g\n0,0\n1,1,5\n'
    rejected "log:3: the row has 1 cells where 2" 'depth,g\n0,0\n1\n'
    rejected "log:2: the row has no depth and no visit" 'visit,parent,depth,time\n,,,(s)\n'
    rejected "log:4: the last row looks like a spreadsheet's totals" 'state,depth\na,0\nb,1\nTotal,1\n'
    rejected "log:2: the outcome 'done'" 'depth,outcome\n0,done\n'
    rejected "log:3: the parent 'c' is no earlier" 'id,parent\na,\nb,c\nc,a\n'
    rejected "log:3: visit 0 comes after visit 0" 'visit,depth\n0,0\n0,1\n'
    rejected "log:2: a quote is never closed" 'depth,state\n0,"a\n1,b\n'
    rejected "log:2: g is 'x'" '{"depth":0}\n{"depth":1,"g":"x"}\n'
    rejected "log:2: not valid JSON" '{"depth":0}\n{"depth":1,"h":Infinite}\n'
    rejected "log:2: the JSON ends early" '{"depth":0}\n{"depth":1'
    rejected "log:2: the row has no" '{"id":1}\n{"parent":1}\n'
    rejected "log:1: 'g' is given twice" '{"depth":0,"g":1,"g":2}\n'
}

@test "a file that is no log says what is missing" {
    rejected "the log is empty" ''
    rejected "name a column depth" 'g,h\n0,1\n'
    rejected "name a column depth" 'level,cost\n0,1\n'
    rejected "name a column depth" 'Dear diary\n'
    rejected "both give the depth" 'depth,Depth\n0,0\n'
    rejected "expected a depth" '{"level":0}\n'
    ts-solve -q --example >trace
    refuses "needs no importing" ts-import trace
    refuses "no input" ts-import </dev/null
}

@test "with a depth, an unknown parent is kept for ts-check to find" {
    same "0:NA 1:NA" "$(imported depth,parent 'id,parent,depth\na,,0\nb,c,1\n')"
    printf 'id,parent,depth\na,,0\nb,c,1\n' | ts-import 2>found >trace
    says "kept without one: 1 in all"
}

@test "each file is a run, named after it" {
    echo 0 | tee "first try.tsv" | gzip >second.trace.txt.gz
    same "first_try:A* second:A*" \
        "$(ts-import --algorithm 'A*' first* second* | ts-stat | cells run,algorithm)"
}

@test "a signal leaves a whole trace of what had come" {
    mkfifo pipe
    ts-import pipe -o trace.tsb 3>&- &
    {
        copies 200000 0 | timeout 20 cat
        kill -TERM $!
        wait $! || same 143 $?
    } 1<>pipe
    same interrupted "$(ts-stat trace.tsb | cells outcome)"
}

@test "memory does not grow with a log of depths, or with the rows of a depth-first trace" {
    skip_if_sanitized
    ts-gen tree --branching 3 --depth 13 | ts-solve --dfs | ts-view >rows
    for columns in 5 1-11; do
        cut -f "$columns" rows | env time -f %M -o peak ts-import >trace
        same 2391484 "$(ts-stat trace | cells visits)"
        [ "$(cat peak)" -lt 32000 ]
    done
}

@test "a small file that inflates to an endless value is refused in little memory" {
    skip_if_sanitized
    head -c 20000000 /dev/zero | tr '\0' x | gzip -1 >part.gz
    ulimit -v 262144
    for start in 'depth,state\n0,"' '{"depth":0,"state":"' 'events:\n- id: '; do
        printf '%b' "$start" | gzip | cat - part.gz{,,,,,,,,,,,,,,,} >log.gz
        refuses "limit of 16 MiB" ts-import log.gz
    done
}

@test "a header in a comment may come again, with other columns" {
    same "0:0 1:5" "$(imported depth,g '# depth g\n0 0\n# depth h g\n1 2 5\n')"
    same 1 "$(imported depth '1\n# note\n')"
}

@test "visits that count from 1 keep their numbers, and are not taken for a slice" {
    for root in '' 0 1; do
        printf 'visit,parent,g,outcome\n1,%s,0,\n2,1,1,\n3,1,1,goal\n' "$root" | ts-import >trace
        same "1:NA 2:1 3:1" "$(ts-view trace | cells visit,parent)"
        same "1 3" "$(ts-filter --solution-path trace | ts-view | cells visit)"
        ts-view --header trace | holds -P 'filtered\tno'
    done
    printf 'visit,parent,depth\n1,0,1\n2,1,2\n' | ts-import | ts-view --header | holds -P 'filtered\tyes'
}

@test "an iteration column that counts the turns of a loop does not split the search" {
    same "1 1 1" "$(imported iteration 'iteration,id,parent\n1,a,\n2,b,a\n3,c,a\n')"
    same "0 0 0 1" "$(imported iteration 'iteration,depth\n0,0\n1,1\n2,1\n3,0\n')"
    same "1 2 2" "$(imported iteration 'iteration,id,parent\n1,a,\n2,a,\n2,b,a\n')"
    same "1 1 2" "$(imported iteration 'iteration,id,parent\n1,a,\n1,b,a\n2,c,a\n')"
}

@test "the textbook names of costs stand in for g, h and f" {
    for names in g_cost,h_cost 'g(n),H(n)' gScore,hScore; do
        same "0:2 1:1" "$(imported g,h "depth,$names\n0,0,2\n1,1,1\n")"
    done
    same "1:2" "$(imported g,h '{"id": "a", "g_score": 1, "f_score": 3}\n')"
    same "1:7" "$(imported g,g_cost 'depth,g_cost,g\n0,7,1\n')"
}

@test "several problems in one log are not taken for one search" {
    printf 'problem,id,parent,g,outcome\np,S,,0,\np,G,S,5,goal\nq,T,,0,\nq,H,T,9,goal\n' >both
    same "p:5 q:9" "$(ts-import both | ts-stat | cells run,cost)"
    refuses "both:4: a new root follows a goal" ts-import --ignore problem both
}

@test "a lone column that is named as something else does not hold depths" {
    same "NA:3 NA:2" "$(imported depth,h 'h\n3\n2\n')"
    same "NA:0 NA:1" "$(imported depth,g 'g\n0\n1\n')"
    same "NA:a NA:b" "$(imported depth,state 'state\na\nb\n')"
    same "0 1" "$(imported depth 'Results\n0\n1\n')"
}

@test "a mistyped or repeated --map is named" {
    rejected "--map id=town,parent=vai: no header has" 'town,via\nA,\nB,A\n' --map id=town,parent=vai
    rejected "--map: given twice" 'depth,km,left\n0,0,1\n' --map g=km --map h=left
}
