#!/usr/bin/env bats
# Logs that other programs wrote, against the counts that come with them.
load ../common

@test "Posthoc: there is a visit for each expansion" {
    local files=0
    while read -r file _ expansions _; do
        files=$((files + 1))
        if [ "$expansions" = 0 ]; then
            refuses "there are no search events" ts-import "$CORPUS/posthoc/$file"
        else
            same "$file $expansions" \
                "$file $(ts-import "$CORPUS/posthoc/$file" | ts-view | tail -n +2 | wc -l)"
        fi
    done < <(tail -n +2 "$CORPUS/posthoc/facts.tsv")
    [ "$files" -ge 14 ]
}

@test "Posthoc: repeated starts are told apart, and solutions match the solver's own totals" {
    totals() { ts-import "$CORPUS"/posthoc/*"$1"* | ts-stat | cells "$2"; }
    same "1" "$(totals polyanya iterations)"
    same "6:5:5" "$(totals iddfs iterations,cost,length)"
    same "18:18" "$(totals 8puzzle-astar cost,length)"
    same "solved solved solved solved solved unknown" "$(totals robotrunners outcome)"
    same "5382.12:88" "$(totals weighted cost,length)"
    same "exhausted" "$(totals mark_log outcome)"
}

# nodes FILE: those solved, those created, and the greatest depth.
nodes() {
    ts-import "$CORPUS/$1" | ts-view --all-events | awk -F '\t' '
        NR > 1 { solved += $6 != "queued" && $6 != "skipped"
                 created += $6 == "queued" || $5 == 0
                 if ($5 > depth) depth = $5 }
        END { print solved, created, depth }'
}

@test "VBC: SCIP's own counts" {
    same "59 59 8" "$(nodes vbc/cover30_dfs.vbc)"
    same "283 291 10" "$(nodes vbc/mknap30_default.vbc)"
    same "534 739 19" "$(nodes vbc/mknap35_noheur.vbc)"
}

@test "BAK: every node is created and closed once" {
    same "59 59 8" "$(nodes bak/cover30_dfs.bak)"
    same "739 739 19" "$(nodes bak/mknap35_noheur.bak)"
    same "819 819 25" "$(nodes bak/p0201_GLPK.vbc)"
}

@test "every imported log survives the round trip through text" {
    for log in "$CORPUS"/posthoc/{mark,v1.0,*star,*piglet}* "$CORPUS"/{vbc,bak,cpprofiler}/*; do
        ts-import "$log" | ts-view --all-events >rows
        ts-import rows | ts-view --all-events | cmp - rows
    done
}

@test "costs and endings match what the solvers reported" {
    ending() { ts-import -q "$CORPUS/$1" | ts-stat | cells outcome,cost; }
    same solved:33.683749 "$(ending posthoc/v1.0.5_polyanya.trace.json)"
    same solved:699 "$(ending vbc/default-min.vbc)"
    same solved:1436 "$(ending vbc/default-max.vbc)"
    same limit:1017 "$(ending vbc/node-limit.vbc)"
}

@test "VBC: a file that SCIP restarted has finite bounds, and no solution" {
    ts-import "$CORPUS/vbc/restarted.vbc.gz" 2>found >trace
    says "the log has no solution"
    same 219 "$(ts-view trace | cut -f9 | grep -c '^[0-9]')"
}

@test "VBC: progress ends at the bounds with which SCIP stopped" {
    last() { ts-import -q "$CORPUS/vbc/$1.vbc" | ts-progress -q | sed -n '1p;$p' | cells "$2"; }
    near 1005.44 "$(last node-limit bound)" 0.005
    same 1017:limit "$(last node-limit incumbent,status)"
    same 699:699:0 "$(last default-min incumbent,bound,gap)"
    same 1436:1436:0 "$(last default-max incumbent,bound,gap)"
}

@test "CP-Profiler: Chuffed's nodes of each kind, and its restarts" {
    kinds() { ts-import "$CORPUS/cpprofiler/$1" | ts-count --all-events --by outcome | cells outcome,count; }
    totals() { ts-import "$CORPUS/cpprofiler/$1" | ts-stat | cells "$2"; }
    same "expanded:38 goal:4 leaf:39" "$(kinds queens6.bin)"
    same solved:1:9 "$(totals queens6.bin outcome,iterations,max_depth)"
    same "expanded:870 goal:92 leaf:807 skipped:51" "$(kinds queens8-restarts.bin.gz)"
    same solved:17 "$(totals queens8-restarts.bin.gz outcome,iterations)"
}
