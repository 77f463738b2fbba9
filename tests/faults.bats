load common

every_tool() {
    python3 "$ROOT/tests/faults.py" "$1"
}

@test "with no fault, every tool's result looks whole" {
    every_tool unharmed
}

@test "every tool refuses a stream cut at any byte" {
    every_tool cut
}

@test "every tool refuses a stream with any byte changed" {
    every_tool changed
}

@test "every tool refuses a stream with a block dropped, repeated or swapped" {
    every_tool shuffled
}

@test "every tool refuses a newer format" {
    every_tool newer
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

    ts-solve --dfs tree.tsb -o run.tsb 3>&- &
    until [ -n "$(find . -name 'run.tsb.*.part' -size +256k)" ]; do sleep 0.02; done
    kill -KILL $!
    [ ! -e run.tsb ]
    refuses "ts-filter --salvage" ts-stat run.tsb.*.part
    ts-filter -q --salvage run.tsb.*.part -o saved.tsb
    visits=$(ts-stat saved.tsb | cells visits)
    cmp <(ts-solve -q --dfs --max-nodes "$visits" tree.tsb | ts-depthcount -q) <(ts-depthcount -q saved.tsb)
}
