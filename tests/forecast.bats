#!/usr/bin/env bats
# ts-forecast: how large a search will be.
load common

KORF2="13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6"

# The columns from `iteration` to `next`.
estimates() {
    ts-forecast -q "$@" | tail -n +2 | cut -f 2-8
}

# same_from_prefixes TRACE VISITS...: so many visits alone give the row of the whole trace.
same_from_prefixes() {
    local made
    for made in "${@:2}"; do
        same "$(estimates --every "$made" "$1" | first -1)" \
            "$(ts-filter -q --visits ":$((made - 1))" "$1" | estimates | tail -1)"
    done
}

# A best-first branch and bound, as a BAK log, whose incumbent falls at every 25th visit.
solver_log() {
    awk 'BEGIN {
        incumbent = 40; made = 1; bound[1] = 0; parent[1] = 0
        print 0, "heuristic", incumbent
        for (id = 1; id <= made; id++) {
            if (bound[id] >= incumbent) { print 0, "infeasible", id, parent[id], "L"; continue }
            print 0, "branched", id, parent[id], "L", bound[id], 0, 0
            for (i = 0; i < 2; i++) {
                parent[++made] = id; bound[made] = bound[id] + 2 + made * made % 7
                print 0, "candidate", made, id, "L", bound[id]
            }
            if (id % 25 == 0) print 0, "heuristic", --incumbent
        }
    }'
}

@test "a uniform tree is known exactly once one subtree is finished" {
    ts-gen tree --branching 3 --depth 5 | ts-solve --dfs >tree.tsb
    ts-forecast --every 1 tree.tsb >table.tsv 2>found
    same "run iteration visit done total low high next method status" "$(head -1 table.tsv | xargs)"
    same "8 NA 356 364" "$(tail -n +2 table.tsv | cut -f 5 | uniq -c | xargs)"
    says "no subtree has been finished yet"
    same "90:0.25:running 181:0.5:running 272:0.75:running 363:1:exhausted" \
        "$(ts-forecast --every 91 tree.tsb | cells visit,done,status)"
    same "9 19 29 39 49 59 69 79 89 99 199 299 363" "$(ts-forecast tree.tsb | cells visit)"
}

@test "trees agree with the formulas, in every order and either sense" {
    same agreed "$(python3 -B "$ROOT/tests/oracle/forecasts.py")"
}

@test "iterative deepening is forecast from the earlier iterations" {
    # Iteration d of a binary tree has 2^(d+1) - 1 visits, and begins at visit 2^(d+1) - d - 2.
    ts-gen tree --branching 2 --depth 17 | ts-solve --ids | ts-forecast --every 140000 >table.tsv
    near "16 131071 262143" "$(first -2 <table.tsv | cells iteration,total,next | tr : ' ')" 200
    # On a 3x3 board the growth takes two values in turn.
    ts-gen tiles 724506831 | ts-solve -q --ids --max-nodes 1M >ids.tsb
    ts-depthcount -q --by-iteration ids.tsb | awk '$2 == 19 { n += $4 } END { print n }' >size
    near "$(cat size)" "$(estimates --every 1000 ids.tsb | awk '$1 == 19 && !n++ { print $4 }')" 3000
}

@test "a change in growth counts by half, and a wild one hardly at all" {
    next_after() {
        printf '%s\n' "$@" 1 | awk 'BEGIN { print "iteration\tdepth" }
            { for (n = 0; n < $1; n++) print NR "\t" (n > 0) }' | ts-import -q | estimates |
            tail -1 | cut -f 4
    }
    near 8000 "$(next_after 1000 2000 4000)" 1
    # Growths of 2 and 2.42 give 2.42 * sqrt(1.21); those of 100 and 5 give 5 / exp(0.15).
    near 12884 "$(next_after 1000 2000 4840)" 2
    near 6455 "$(next_after 3 300 1500)" 10
}

@test "depth-first branch and bound allows for its bound's tightening" {
    # Without that, this forecast is tens of times too large.
    ts-gen tiles --size 3x3 --count 9 | ts-solve --dfbnb | ts-forecast -q --every 200 |
        awk -F '\t' 'NR > 1 { total[$1, ++rows[$1]] = $5; size[$1] = $3 + 1 }
            END { for (run in rows) print total[run, int(rows[run] / 4) + 1] / size[run] }' >ratios
    near 1.5 "$(sort -g ratios | sed -n 5p)" 1.2
}

@test "an iteration that outgrows its forecast is never given less than it has made" {
    awk 'BEGIN {
        print "iteration\tdepth"
        for (i = 0; i < 5; i++) for (n = 0; n < (i < 4 ? 10 * 2 ^ i : 3000); n++) print i "\t" (n > 0)
    }' | ts-import -q | estimates --every 1 | tail -n 3000 >rows
    near 160 "$(head -1 rows | cut -f 4)" 3
    same 3000 "$(awk 'NR <= $5 && $5 <= $4 && $4 <= $6 && $4 < 1e6 && $3 <= 1' rows | wc -l)"
}

@test "a prefix gives the forecast made at that visit of the whole trace" {
    ts-gen tiles "$KORF2" >board.tsb
    ts-solve --idastar board.tsb >ida.tsb
    same_from_prefixes ida.tsb 2 15 700 150000
    for made in 7 5000 2000000; do
        same "$(estimates --every $made ida.tsb | first -1)" \
            "$(ts-solve -q --idastar --max-nodes $made board.tsb | estimates | tail -1)"
    done
    ts-gen tsp --cities 10 | ts-solve --dfbnb >tour.tsb
    same_from_prefixes tour.tsb 10 11 60 300
    solver_log | ts-import -q --from bak >solver.tsb
    same_from_prefixes solver.tsb 1 24 25 26 50 51 200
    [ "$(estimates --every 200 solver.tsb | first -1 | cut -f 4)" -gt 200 ]
}

@test "a prefix that ends with an iteration has that iteration's forecast" {
    ts-gen tree --branching 2 --depth 6 >tree.tsb
    ts-solve --ids tree.tsb >ids.tsb
    same_from_prefixes ids.tsb 57 58
    same 4:56 "$(ts-solve -q --ids --max-nodes 57 tree.tsb | ts-forecast -q --every 99 | cells iteration,visit)"
}

@test "totals alone, a pipe, one iteration's slice and joined runs" {
    ts-gen tiles 724506831 >board.tsb
    ts-solve --idastar --heuristic misplaced board.tsb >ida.tsb
    estimates --every 5000 ida.tsb >rows
    same "$(cat rows)" "$(ts-solve --idastar --heuristic misplaced --record none board.tsb | estimates --every 5000)"
    same "$(cat rows rows)" "$(cat ida.tsb ida.tsb | estimates --every 5000)"
    same "$(cat rows)" "$(ts-forecast --every 5000 --binary ida.tsb | ts-view | tail -n +2 | cut -f 2-8)"
    ts-filter --iteration last ida.tsb | estimates | tail -1 >slice
    same "$(tail -1 rows | cut -f 1,2) NA" "$(cut -f 1,2 slice) $(cut -f 7 slice)"
}

@test "what cannot be estimated is NA, with the reason" {
    no_forecast() {
        ts-forecast 2>found | tail -1 | cut -f 4-8 | xargs >row
        same "NA NA NA NA NA" "$(cat row)"
        says "$1"
    }
    ts-solve --example --astar | no_forecast "ends at a goal"
    ts-gen queens 8 | ts-solve --hill steepest | no_forecast "no tree to finish"
    ts-gen maze | ts-solve --dfs | no_forecast "closed set"
    ts-solve --example --idastar | ts-filter --depth :3 | no_forecast "a filter has removed"
    ts-gen tree --branching 3 --depth 5 | ts-solve --dfs >tree.tsb
    ts-filter --visits 50: tree.tsb | no_forecast "a filter has removed"
    ts-gen tree --branching 3 --depth 5 | ts-solve --dfs --record none | no_forecast "not recorded"
    ts-solve --example --astar | ts-view | ts-import -q | no_forecast "when it is queued"
    ts-solve --example --astar --record generated | ts-view --all-events | ts-import -q |
        no_forecast "no solution or cutoff"
    printf 'state,h\na,3\nb,2\n' | ts-import -q >flat.tsb
    refuses "has no depths" ts-forecast flat.tsb
}

@test "rows come out while the input is still open" {
    ts-gen tiles "$KORF2" | ts-solve --idastar >ida.tsb
    {
        head -c 500000 ida.tsb
        for _ in {1..100}; do [ -s early ] || sleep 0.1; done
        cp early seen
        tail -c +500001 ida.tsb
    } | ts-forecast | { sed -u 40q >rows && cp rows early && cat >/dev/null; }
    same 40 "$(wc -l <seen)"
}
