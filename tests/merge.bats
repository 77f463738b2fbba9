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
    worked_trace | ts-depthcount --pool -o part.tsb
    mapfile -t parts < <(copies 100 part.tsb)
    ulimit -n 50
    same "100 300 600 200" "$(ts-merge --interleave "${parts[@]}" | cells nodes)"
}

@test "empty shards alone give just the header" {
    script_trace </dev/null | ts-branch -o none.tsb
    same run "$(ts-merge none.tsb none.tsb | cut -f 1)"
}

@test "runs that were cut short are still noticed after merging" {
    example_trace --max-nodes 100 | ts-depthcount -q --pool -o part.tsb
    ts-merge part.tsb part.tsb -o twice.tsb 2>/dev/null
    ts-merge twice.tsb part.tsb >total.tsv 2>notice
    grep -q "3 of the runs were cut short" notice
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
