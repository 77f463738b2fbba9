load common
load analysis

@test "each criterion keeps what a plain test of every event keeps" {
    oracle slices criteria
}

@test "--where agrees with a naive evaluator, alone and beside other criteria" {
    oracle queries filters
}

@test "--where marks the run as filtered, and knows the parent of a subtree's root" {
    worked_trace >run.tsb
    same 3:unknown+filtered "$(ts-filter --where 'depth == 1' run.tsb | ts-count -q | cells count,status)"
    same 6 "$(ts-filter --subtree 6 --where 'parent.depth < 2' run.tsb | ts-view | cells visit)"
    same 6 "$(ts-filter --subtree 6 --ancestors 8 --where 'parent.depth < 2' run.tsb | ts-view | cells visit)"
    refuses "run worked: in \`h > 1\`, at character 1: there is no column h" ts-filter --where 'h > 1' run.tsb
    printf '%s\n' state,h a,1 | ts-import -q -o flat.tsb
    refuses "has no depths" ts-filter --where 'h > parent.h' flat.tsb
}

@test "paths and depths are followed across blocks" {
    oracle slices long_runs
}

@test "with no criterion, every event and total is kept" {
    ts-gen romania | ts-solve --astar --record states,generated,time >run.tsb
    ts-filter run.tsb >copy.tsb
    cmp <(ts-view --all-events run.tsb) <(ts-view --all-events copy.tsb)
    cmp <(ts-stat run.tsb) <(ts-stat copy.tsb)
}

# A trace of 1.1 bits a visit, in several iterations and many blocks.
korf_start() {
    ts-gen tiles "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3" | ts-solve -q --idastar --max-nodes 3M
}

@test "whole runs and iterations keep their size, their visits and their totals" {
    korf_start >run.tsb
    ts-filter run.tsb >copy.tsb
    (($(wc -c <copy.tsb) < $(wc -c <run.tsb) + 100))
    cmp <(ts-stat run.tsb) <(ts-stat copy.tsb)
    ts-filter --iteration 2:4 run.tsb >some.tsb
    ts-view -q run.tsb | awk 'NR == 1 || ($2 >= 2 && $2 <= 4)' >expected.tsv
    ts-view -q some.tsb | cmp - expected.tsv
    same "$(awk 'NR > 1 { n++; e += $6 == "expanded"; if ($5 > d) d = $5 }
        END { print n ":" e ":" d }' expected.tsv)" \
        "$(ts-stat some.tsb | cells visits,expanded,max_depth)"
}

@test "a range far into a run has parents from the blocks before it" {
    korf_start >run.tsb
    ts-filter --visits 2900000:2950000 run.tsb | ts-view -q | tail -n +2 >slice.tsv
    ts-view -q run.tsb | sed -n 2900002,2950002p | cmp - slice.tsv
}

@test "extra columns and actions follow their visits" {
    printf '%s\n' depth,action,bound 0,,7 1,north,8 2,east,9 1,south,10 | ts-import >run.tsb
    same "north:8 south:10" "$(ts-filter --depth 1 run.tsb | ts-view | cells action,bound)"
}

@test "the last iteration and the solution path of the example board" {
    example_trace >run.tsb
    same "4:26:1994" \
        "$(ts-filter --iteration last run.tsb | ts-stat --by-iteration |
            cells iteration,threshold,visits)"
    ts-filter --solution-path run.tsb >path.tsb
    same "solved:26:27" "$(ts-stat path.tsb | cells outcome,length,visits)"
    same "$(seq 0 26 | xargs)" "$(ts-view path.tsb | cells depth)"
}

@test "the path of a best-first search is that of its solution" {
    same "Arad Sibiu Rimnicu Vilcea Pitesti Bucharest" \
        "$(ts-gen romania | ts-solve --astar --record states | ts-filter --solution-path |
            ts-view | cells state)"
}

@test "reading ahead works from files, redirections and pipes, and leaves nothing behind" {
    example_trace >run.tsb
    mkdir scratch
    export TMPDIR=$PWD/scratch
    ts-filter --iteration last run.tsb run.tsb | ts-view >expected
    cat run.tsb run.tsb | ts-filter --iteration last | ts-view | cmp - expected
    # shellcheck disable=SC2094
    ts-filter --iteration last run.tsb - <run.tsb | ts-view | cmp - expected
    ts-filter --iteration last <(cat run.tsb) <(cat run.tsb) | ts-view | cmp - expected
    empty "$(ls scratch)"
    ts-gen tiles "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3" |
        ts-solve -q --idastar --record states --max-nodes 3M >long.tsb
    TMPDIR=missing ts-filter -q --ancestors 2999999 long.tsb >path.tsb
    refuses "under TMPDIR" env TMPDIR=missing ts-filter --ancestors 2999999 <(cat long.tsb || :)
}

@test "every tool takes a filtered trace" {
    example_trace | ts-filter --depth 3:9 --outcome expanded >slice.tsb
    for tool in ts-depthcount ts-branch ts-dhgrid ts-intervals ts-fft ts-view ts-stat ts-check \
        "ts-diff slice.tsb" "ts-plot --script" "ts-plot --script --kind tree" "ts-explore -o -" ts-filter; do
        $tool slice.tsb >out
        [ -s out ]
    done
    same "3 4 5 6 7 8 9" "$(ts-depthcount slice.tsb | cells depth)"
}

@test "runs are picked by label, pattern or position" {
    { depths a 0 && depths 'b[1]' 0 && depths a 0; } >runs.tsb
    same "a-2" "$(ts-filter --run a-2 runs.tsb | ts-stat | cells run)"
    same "a a-2" "$(ts-filter --run 'a*' runs.tsb | ts-stat | cells run)"
    same "b[1]" "$(ts-filter --run 'b[1]' runs.tsb | ts-stat | cells run)"
    same "b[1]" "$(ts-filter --run-number 2 runs.tsb | ts-stat | cells run)"
    refuses "no run is labelled 'c'" ts-filter --run c runs.tsb
    refuses "the input holds 3" ts-filter --run-number 4 runs.tsb
}

@test "an empty result is a whole trace, with a notice" {
    worked_trace >worked.tsb
    same 0 "$(ts-filter --depth 9 worked.tsb 2>notice | ts-stat | cells visits)"
    grep -q "no visit matched" notice
    same 0 "$(ts-filter --solution-path worked.tsb 2>notice | ts-stat | cells visits)"
    grep -q "no visit that is a solution" notice
}

@test "criteria that cannot be met are refused" {
    worked_trace >worked.tsb
    refuses "--record states" ts-filter --state x worked.tsb
    refuses "is empty" ts-filter --depth 5:3 worked.tsb
    refuses "whole number" ts-filter --visits a:b worked.tsb
    refuses "given twice" ts-filter --depth 1 --depth 2 worked.tsb
    refuses "given twice" ts-filter --run worked --run other worked.tsb
    refuses "given twice" ts-filter --subtree 1 --subtree 5 worked.tsb
    refuses "'open' is not an outcome" ts-filter --outcome leaf,open worked.tsb
    example_trace --record none >totals.tsb
    refuses "--record none" ts-filter --depth 1 totals.tsb
}

# The sampled rows of a trace, which are quick to compare.
sample() {
    ts-filter -q --depth 6 "$1" | ts-view | cut -f 3,5-
}

@test "salvage keeps the blocks on both sides of damage, under their own numbers" {
    ts-gen tree --branching 3 --depth 14 --prune 0.1 | ts-solve --dfs >whole.tsb
    sample whole.tsb >whole.tsv
    cp whole.tsb hurt.tsb
    printf 'damage' | dd of=hurt.tsb bs=1 seek=$(($(wc -c <whole.tsb) / 2)) conv=notrunc status=none
    refuses "--salvage" ts-filter hurt.tsb
    ts-filter --salvage hurt.tsb >saved.tsb 2>notice
    grep -q "hurt.tsb: " notice
    sample saved.tsb >saved.tsv
    run diff whole.tsv saved.tsv
    [[ $output == *"< "* && $output != *"> "* ]]
    same "$(tail -n 1 whole.tsv)" "$(tail -n 1 saved.tsv)"
}

@test "salvage of a truncated pipe keeps the whole runs as they were" {
    example_trace >run.tsb
    { cat run.tsb && head -c -10 run.tsb; } | ts-filter -q --salvage >saved.tsb
    same "6293 6293" "$(ts-stat saved.tsb | cells visits)"
    cmp <(ts-view run.tsb) <(ts-filter --run-number 1 saved.tsb | ts-view)
}

@test "a named pipe that had to be copied keeps its name in messages" {
    example_trace >run.tsb
    mkfifo feed
    timeout 20 sh -c 'head -c -10 run.tsb >feed' 3>&- &
    refuses "ts-filter: feed: " ts-filter --iteration last feed
    timeout 20 sh -c 'head -c -10 run.tsb >feed' 3>&- &
    refuses "ts-filter: feed: " ts-filter --solution-path run.tsb feed
}

@test "the path leads to the best goal of a run that reports no solution" {
    printf '%s\n' 'run r g parent' '0 0 0 0 -1' '1 4 9 0 0' '1 0 1 0 0' '1 4 8 0 0' '2 4 3 0 2' \
        '1 4 7 0 0' end | script_trace | ts-filter --solution-path >path.tsb
    same "0 2 4" "$(ts-view path.tsb | cells visit)"
    same 3:2 "$(ts-stat path.tsb | cells cost,length)"
}

@test "a path follows implied parents that are not in depth-first order" {
    printf '%s\n' 'run r' 0 1 2 1 '3 4' 'solution 4' end | script_trace >run.tsb
    same "0 1 2 4" "$(ts-filter --solution-path run.tsb | ts-view | cells visit)"
}

@test "a path that does not reach the root comes with a notice" {
    example_trace | ts-filter --depth 24: | ts-filter --solution-path 2>found >path.tsb
    same "24 25 26" "$(ts-view -q path.tsb | cells depth)"
    says "not at the root"
}

@test "salvage does not let an earlier solution pass for a lost one" {
    ts-gen romania | ts-solve --dfbnb >run.tsb
    same 418 "$(ts-stat run.tsb | cells cost)"
    local losses=0 size
    size=$(wc -c <run.tsb)
    for ((at = size - 260; at < size; at += 20)); do
        cp run.tsb hurt.tsb
        printf 'damage' | dd of=hurt.tsb bs=1 seek=$at conv=notrunc status=none
        ts-filter -q --salvage hurt.tsb | ts-stat -q | cells outcome,cost,length >found
        [[ $(<found) == solved:418:* || $(<found) == interrupted:* ]]
        [[ $(<found) != solved:418:NA ]] || losses=$((losses + 1))
    done
    ((losses > 0))
}
