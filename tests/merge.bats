load common
load analysis

@test "pooled tables of shards add up to that of the whole" {
    oracle shards pooled
}

@test "grids of different cell widths are reconciled exactly" {
    oracle shards widths
}

@test "tables of single runs get the order and the labels of one machine" {
    oracle shards single_runs
}

@test "pooled tables are opened one at a time, even when interleaved" {
    for i in {1..30}; do depths "run$i" 0 1 1 | ts-depthcount --pool -o "part$i.tsb"; done
    ulimit -n 25
    same "30 60" "$(ts-merge --interleave part*.tsb | cells nodes)"
}

@test "empty shards alone give just the header" {
    script_trace </dev/null | ts-branch -o none.tsb
    same run "$(ts-merge none.tsb none.tsb | cut -f 1)"
}

@test "runs that were cut short are still noticed after merging" {
    for most in 100 200 300 10k; do
        example_trace --max-nodes $most | ts-depthcount -q --pool -o $most.tsb
    done
    ts-merge -q 100.tsb 200.tsb -o two.tsb
    ts-merge two.tsb 300.tsb 10k.tsb >total.tsv 2>notice
    grep -q "3 of the runs were cut short" notice
    same solved=1+limit=3 "$(labels status <total.tsv)"
}

# shards NAME N "GEN OPTIONS" "SOLVE OPTIONS" ANALYSIS...: writes NAME1.tsb to NAMEN.tsb.
shards() {
    for ((i = 1; i <= $2; i++)); do
        # shellcheck disable=SC2086
        ts-gen tiles $3 --shard "$i/$2" | ts-solve -q $4 | "${@:5}" -q -o "$1$i.tsb"
    done
}

roots() {
    awk -F '\t' 'NR == 1 || $2 == 0' | cells "$1"
}

@test "a shard that comes twice, is missing, or is also in a sum is named" {
    for pool in --pool --binary; do
        shards s 3 "--size 3x3 --count 7" "" ts-depthcount $pool
        ts-merge s1.tsb s2.tsb s3.tsb -o sum.tsb
        same 7 "$(ts-merge --pool sum.tsb | roots nodes)"
        refuses "shard 2/3 of 'ts-gen tiles --size 3x3 --count 7' comes twice, in s2.tsb and in s2.tsb" \
            ts-merge s1.tsb s2.tsb s2.tsb s3.tsb
        refuses "shard 2/3 of 'ts-gen tiles --size 3x3 --count 7' is missing" ts-merge s1.tsb s3.tsb
        refuses "shard 3/3" ts-merge sum.tsb s3.tsb
        refuses "shard 1/3" ts-merge --partial s1.tsb s1.tsb
        cat s[123].tsb s1.tsb >joined.tsb
        refuses "shard 1/3" ts-merge joined.tsb
    done
    shards half 2 "--size 3x3 --count 7" "" ts-depthcount
    refuses "in two ways" ts-merge s[123].tsb half[12].tsb
    shards pooled 3 "--size 3x3 --count 7" "--max-nodes 9" ts-depthcount --pool
    refuses "shard 1/3" ts-merge --pool s[123].tsb pooled1.tsb
}

@test "--partial allows a missing shard, and the result stays partial until that comes" {
    for pool in --pool --binary; do
        shards s 3 "--size 3x3 --count 3" "" ts-depthcount $pool
        ts-merge --partial s1.tsb -o one.tsb 2>found
        says "shard 2/3"
        same solved+partial "$(ts-view one.tsb | labels status)"
        refuses "shard 2/3" ts-merge one.tsb s3.tsb
        ts-merge -q --partial one.tsb s3.tsb -o two.tsb
        same 2:solved=2+partial "$(ts-merge -q --partial --pool two.tsb | roots nodes,status)"
        same 3:solved=3 "$(ts-merge --pool two.tsb s2.tsb | roots nodes,status)"
    done
    same solved "$(ts-merge two.tsb s2.tsb | labels status)"
}

@test "an empty shard counts as done, and stands for no other" {
    for pool in --pool --binary; do
        shards s 4 "724506831 312045678" "" ts-depthcount $pool
        ts-merge s[1234].tsb -o sum.tsb
        same all:2 "$(ts-merge --pool sum.tsb | roots run,nodes)"
        refuses "shard 2/4" ts-merge s[134].tsb s3.tsb
        refuses "shard 1/4" ts-merge s4.tsb
    done
}

@test "experiments that are each sharded merge, with their methods apart" {
    shards a 2 "--size 3x3 --count 4" "" ts-depthcount --pool
    shards b 3 "--size 3x3 --count 5 --seed 2" "" ts-depthcount --pool
    shards c 2 "--size 3x3 --count 4" "--weight 2" ts-depthcount --pool
    shards d 2 "--size 3x3 --count 4" "--weight 2 --seed 5" ts-depthcount --pool
    same "all/astar/manhattan:9 all/astar/manhattan/weight=2:8" \
        "$(ts-merge [abcd]?.tsb | roots run,nodes)"
    refuses "is missing for astar/manhattan/weight=2" ts-merge a?.tsb c1.tsb
    refuses "shard 2/2" ts-merge c?.tsb d1.tsb
}

@test "a table that comes twice is refused without any shards too" {
    for pool in --pool --binary; do
        depths same 0 1 1 | ts-depthcount $pool -o a.tsb
        depths same 0 1 2 | ts-depthcount $pool -o b.tsb
        ts-merge a.tsb b.tsb -o sum.tsb
        same "2 3 1" "$(ts-merge --pool sum.tsb | cells nodes)"
        cp a.tsb copy.tsb
        refuses "the same runs come twice, in a.tsb and in copy.tsb" ts-merge a.tsb b.tsb copy.tsb
        refuses "come twice" ts-merge sum.tsb b.tsb
    done
}

@test "filtered runs are not added to whole ones, or to those of other depths" {
    example_trace | ts-branch --pool -o whole.tsb
    for depth in 3 5; do example_trace | ts-filter --depth :$depth | ts-branch -q --pool -o $depth.tsb; done
    refuses "filtered runs cannot be added to whole ones" ts-merge whole.tsb 3.tsb
    refuses "different depths" ts-merge 3.tsb 5.tsb
    ts-view 3.tsb | cmp - <(ts-merge -q 3.tsb)
}

@test "a table of release 1.0.0 gains the new columns, and is not counted twice" {
    local old=$ROOT/tests/kept/1/grid.tsb
    ts-merge -q "$old" -o new.tsb
    same 1:ids:limit "$(ts-view new.tsb | labels width,method,status)"
    refuses "come twice" ts-merge "$old" new.tsb
}

# mismatch TEXT "COMMAND" "COMMAND": their tables cannot be merged.
mismatch() {
    $2 run.tsb -o first.tsb
    $3 run.tsb -o second.tsb
    refuses "$1" ts-merge first.tsb second.tsb -o merged.tsv
    [ ! -e merged.tsv ]
}

@test "tables that were not made alike are refused" {
    example_trace >run.tsb
    mismatch "second.tsb: this table is from 'ts-branch' but the first is from 'ts-depthcount'" \
        ts-depthcount ts-branch
    mismatch "--by-iteration" ts-branch "ts-branch --by-iteration"
    mismatch "--every 9" "ts-depthcount --every 900" "ts-depthcount --every 1000"
    mismatch "--bin 2" "ts-dhgrid --pool" "ts-dhgrid --pool --bin 2"
    mismatch "--max 5" "ts-intervals --max 5" ts-intervals
    mismatch "--field h" ts-fft "ts-fft --field h"
    mismatch "--window hann" ts-fft "ts-fft --window hann"
    mismatch "--raw" ts-fft "ts-fft --raw"
    mismatch "bins differ" "ts-fft --pool --segment 64" "ts-fft --pool --segment 128"
    mismatch "some tables are pooled" "ts-branch --pool" ts-branch
    mismatch "snapshots" "ts-depthcount --pool --every 900" "ts-depthcount --pool --every 900"
}

@test "text, smoothed tables, models and traces are refused" {
    example_trace >run.tsb
    ts-branch run.tsb >table.tsv
    refuses "-o NAME.tsb" ts-merge table.tsv
    ts-fft run.tsb | ts-smooth -o smooth.tsb
    refuses "merge first, then smooth" ts-merge smooth.tsb
    ts-depthcount --model 2 --depth 3 -o model.tsb
    refuses "without --model" ts-merge model.tsb
    ts-stat run.tsb -o stat.tsb
    refuses "cannot be merged" ts-merge stat.tsb
    refuses "holds traces" ts-merge run.tsb
}
