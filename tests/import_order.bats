#!/usr/bin/env bats
# Logs whose rows are printed as each call returns.
load common

# returned COLUMNS ROWS: those columns of the trace of the rows, which have slashes between them.
returned() {
    tr / '\n' <<<"$2" | ts-import --order post 2>found >trace
    ts-view trace | cells "$1"
}

# rejects MESSAGE ROWS
rejects() {
    tr / '\n' <<<"$2" >log
    refuses "$1" ts-import -q --order post log
}

# search SEED VISITS: a random search's rows, in the file `entry` as they begin and `return` as they end.
search() {
    awk -v seed="$1" -v size="$2" -v OFS=, '
        function visit(parent, depth, g,    id, row, goal, children) {
            id = visits++; goal = depth && rand() < 0.002
            row = run OFS id OFS parent OFS depth OFS g OFS int(rand() * 9) OFS (goal ? "goal" : "") \
                OFS (depth ? "m" int(rand() * 4) : "") OFS int(rand() * 99) - 50 OFS (rand() < 0.3 ? "beta" : "")
            print row >"entry"
            for (children = goal || depth > 25 ? 0 : int(rand() * 4) + !depth; children-- && visits < size;)
                visit(id, depth + 1, g + 1 + int(rand() * 3))
            print row >"return"
        }
        BEGIN {
            srand(seed); header = "run,id,parent,depth,cost,h,outcome,action,score,reason"
            print header >"entry"; print header >"return"
            for (run = 1; run <= 2; run++) {
                for (visits = 0; visits < size;) visit("", 0, 0)
                size = 50
            }
        }'
}

# What a trace says, apart from how it was made.
contents() {
    ts-view --all-events "$1" && ts-stat --path "$1" && ts-stat "$1"
}

@test "rows printed on return are one iteration, with their values" {
    same "0:NA:3:expanded 1:a:3:expanded 2:c:3:leaf 2:d:5:leaf 1:b:1:expanded 2:e:1:leaf" \
        "$(returned depth,action,score,outcome depth,action,score/2,c,3/2,d,5/1,a,3/2,e,1/1,b,1/0,,3)"
    same 1:3 "$(ts-stat trace | cells iterations,expanded)"
    empty "$(cat found)"
}

@test "a random tree gives the same trace printed on return as on entry" {
    for trial in "1 20" "2 900" "3 80000"; do
        # shellcheck disable=SC2086 # the seed and the size
        search $trial
        ts-import -q --label x <entry >trace
        same "$(wc -l <entry)" "$(ts-view trace | grep -vc '^#')"
        contents trace >expected
        for columns in 1-10 1-3,5-10 1,4-10; do
            cut -d, -f$columns return | ts-import -q --label x --order post >trace
            contents trace | cmp - expected
        done
    done
    ts-stat trace | holds solved
}

@test "plies, states, coordinates and JSON place the rows too" {
    same "0:2 1:1 2:0" "$(returned depth,logged_depth ply,depth,action/26,0,b/25,1,a/24,2,)"
    same "NA:S 0:A 1:S 0:B" "$(returned parent,state state,parent,depth/S,A,2/A,S,1/B,S,1/S,,0)"
    same "NA:0 0:1" "$(returned parent,x x,y,parent_x,parent_y/1,0,0,0/0,0,-1,-1)"
    same "NA:2 0:1" "$(returned parent,v '{"id":"b","parent":"a","v":1}/{"id":"a","v":2}')"
    same "0:0 0:1 1:0" "$(returned iteration,depth 1/0/0)"
    same "imported:0 imported:1 imported-2:0" "$(returned run,depth depth,h/1,1/0,2/depth,h/0,3)"
}

@test "a log that ends before its root returns keeps its rows, and says so" {
    same "0:0:2 0:1:1 1:0:NA 1:1:7 1:1:NA 1:2:NA 1:3:9" \
        "$(returned iteration,depth,score depth,score/1,1/0,2/1,7/3,9)"
    says "ends before its root returns"
    same interrupted "$(ts-stat trace | cells outcome)"
    same "NA:NA:NA 0:a:3 1:c:5 0:NA:NA 3:e:1" "$(returned parent,state,g id,parent,g_cost/c,a,5/a,r,3/e,b,1)"
    same interrupted "$(ts-stat trace | cells outcome)"
}

@test "rows that cannot have returned in that order are refused by their lines" {
    rejects "log:3: this row cannot have returned yet, since the parent of the row on line 2" depth/2/0
    rejects "log:3: this row cannot" id,parent,depth/c,a,2/b,r,1
    rejects "log:4: this row cannot" id,parent/c,a/b,r/r,
    rejects "log: line 4: the row's parent, 'a', is on line 3" id,parent/r,/a,r/b,a
    rejects "log:3: this row cannot have returned yet, since the parent of the row on line 1" \
        '{"depth":3}/{"depth":3}/{"depth":1}'
    rejects "log: line 2: the outcome 'done'" depth,outcome/1,done/0,
    rejects "one thread's rows" depth,thread/1,a/0,a
    rejects "is for rows" "0.1 branched 1 0 M 5"
}

@test "memory does not grow with the tree" {
    skip_if_sanitized
    awk 'function visit(parent, depth,    id, i) {
            id = "n" visits++
            for (i = 0; depth < 12 && i < 3; i++) visit(id, depth + 1)
            print id "," parent "," depth "," visits % 7
        }
        BEGIN { print "id,parent,depth,score"; visit("", 0) }' >log
    for columns in 1,2,4 3,4; do
        cut -d, -f$columns log | env time -f %M -o peak ts-import --order post >trace
        same 797161:265720 "$(ts-stat trace | cells visits,expanded)"
        [ "$(cat peak)" -lt 24000 ]
    done
}
