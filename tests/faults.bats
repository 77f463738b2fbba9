load common

every_tool() {
    python3 "$ROOT/tests/faults.py" "$1"
}

@test "with no fault, every tool's result looks whole" {
    every_tool unharmed
}

@test "every tool refuses a stream that is cut, wherever that is" {
    every_tool cut
}

@test "every tool refuses a stream with a byte changed, wherever that is" {
    every_tool changed
}

@test "every tool refuses a stream with a block dropped, repeated or swapped" {
    every_tool shuffled
}

@test "every tool refuses a newer format" {
    every_tool newer
}

@test "every tool refuses, within 256 MiB, a small file that claims or inflates to a huge size" {
    skip_if_sanitized
    every_tool huge
}

@test "every tool reports a full disk, and leaves no file" {
    every_tool full_disk
}

@test "every tool ends silently on a closed pipe" {
    every_tool closed_pipe
}

@test "no tool writes over its input" {
    every_tool own_input
}

@test "every tool survives each failed allocation, or says that memory ran out" {
    every_tool no_memory
}

@test "a killed search fails the stages after it, and its unfinished file can be salvaged" {
    ts-gen tree --branching 3 --depth 40 --prune 0.1 -o tree.tsb
    run -2 bash -c 'timeout -s KILL 0.5 ts-solve --dfs tree.tsb | ts-fft | ts-smooth -o spectrum.tsv'
    [[ $output == *"ts-smooth: "*truncated* && ! -e spectrum.tsv ]]

    ts-solve --dfs tree.tsb --max-time 20 -o run.tsb 3>&- &
    timeout 20 sh -c 'until find . -name "run.tsb.*.part" -size +256k | grep -q .; do sleep 0.02; done'
    kill -KILL $!
    [ ! -e run.tsb ]
    refuses "ts-filter --salvage" ts-stat run.tsb.*.part
    ts-filter -q --salvage run.tsb.*.part -o saved.tsb
    visits=$(ts-stat saved.tsb | cells visits)
    cmp <(ts-solve -q --dfs --max-nodes "$visits" tree.tsb | ts-depthcount -q | cells run,depth,nodes) \
        <(ts-depthcount -q saved.tsb | cells run,depth,nodes)
}

# killed_while_waiting FILE COMMAND...: what it had written when FILE, an unended stream, ran dry.
killed_while_waiting() {
    rm -f slow written
    mkfifo slow
    "${@:2}" <slow >written 3>&- &
    exec 5>slow
    head -c -1 "$1" >&5
    timeout 20 sh -c 'until [ -s written ]; do sleep 0.02; done'
    kill -KILL $!
    wait $! || true
    exec 5>&-
    cat written
}

@test "text from a stage that was killed between rows is not taken for whole" {
    ts-solve --example --idastar -o run.tsb
    cat run.tsb run.tsb run.tsb >runs.tsb
    killed_while_waiting runs.tsb ts-fft --tsv >spectrum.tsv
    refuses "6 cells where 7 are expected" ts-smooth spectrum.tsv
    refuses "6 cells where 7 are expected" ts-plot --script spectrum.tsv
    killed_while_waiting runs.tsb ts-view --to jsonl >rows.jsonl
    refuses rows.jsonl ts-import rows.jsonl
}

@test "a long pipe that stops inside a cell is refused, but a file may lack its last newline" {
    ts-solve --example --idastar | ts-fft --tsv | head -c -2 >long.tsv
    refuses "standard input:3147: the last row has no newline" ts-smooth < <(cat long.tsv)
    same 3147 "$(ts-smooth long.tsv | wc -l)"
    same 3147 "$(gzip <long.tsv | ts-smooth | wc -l)"
    same 4 "$(head -n 4 long.tsv | head -c -1 | ts-smooth | wc -l)"
}
