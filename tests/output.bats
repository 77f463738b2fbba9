load common

setup() {
    common_setup
    ts-solve --example --idastar -o run.tsb
}

form_of() {
    if [ "$(cat "$@" | first -c 4 | tail -c 3)" = TSB ]; then echo binary; else echo text; fi
}

@test "the form follows the flags, then the file's ending, then the destination" {
    same binary "$(ts-fft run.tsb | form_of)"
    same text "$(ts-fft run.tsb --tsv | form_of)"
    same text "$(ts-branch run.tsb | form_of)"
    same binary "$(ts-branch run.tsb --binary | form_of)"
    ts-fft run.tsb >a
    ts-fft run.tsb -o b
    ts-branch run.tsb -o c.tsb
    ts-branch run.tsb -o d.tsb --tsv
    same "text text binary text" "$(for file in a b c.tsb d.tsb; do form_of $file; done | xargs)"
}

@test "an ending that promises something else is refused" {
    refuses ts-view ts-solve --example -o run.tsv
    refuses ts-plot ts-fft run.tsb -o spectrum.png
    refuses ts-plot ts-stat run.tsb -o stat.gif
    refuses ts-plot ts-view --to dot run.tsb -o tree.svg
    refuses "not a .tsb stream" ts-view run.tsb -o rows.tsb
    refuses "ts-view --to writes csv" ts-stat run.tsb -o stat.csv
    refuses gzip ts-stat run.tsb -o stat.tsv.gz
}

@test "a file named for a format that it would not hold is left as it was" {
    for name in x.{parquet,JSON,xlsx,html,yaml,tsv.xz,jpg}; do
        echo old >"$name"
        for tool in ts-view ts-stat ts-filter "ts-fft --tsv"; do
            # shellcheck disable=SC2086
            refuses "$name: " $tool run.tsb -o "$name"
        done
        same old "$(cat "$name")"
    done
    refuses "not in that format" ts-view --to tsv run.tsb -o x.jsonl
    refuses "not in that format" ts-stat run.tsb -o x.dot
    refuses "no tool writes" ts-plot --format svg run.tsb -o x.parquet
    ts-stat run.tsb -o x.tsv
    holds solved <x.tsv
}

@test "ts-view takes its format from the file's ending" {
    ts-filter --depth :2 run.tsb -o top.tsb
    for pair in jsonl:jsonl dot:dot posthoc:trace.yaml tsv:txt; do
        ts-view top.tsb -o "top.${pair#*:}"
        ts-view top.tsb --to "${pair%:*}" | cmp "top.${pair#*:}"
    done
}

@test "a terminal is shown a summary, never binary" {
    run -0 in_terminal 'ts-solve --example --idastar'
    [[ ${lines[0]} == *": solved, cost 26, 6293 visits in 5 iterations" && ${lines[1]} == "1 run,"* ]]
    run -0 in_terminal 'ts-gen tiles --size 3x3 --count 5000'
    [[ ${#lines[@]} == 12 && ${lines[11]} == "5000 problems,"* ]]
    run -0 in_terminal 'ts-fft --binary run.tsb'
    [[ $output == "3146 rows,"* ]]
    run -2 in_terminal 'ts-solve --nonsense'
    same 1 "${#lines[@]}"
}

@test "-o keeps the old file when the tool fails" {
    mkdir out
    echo old >out/table.tsv
    head -c -1 run.tsb >cut.tsb
    refuses truncated ts-view cut.tsb -o out/table.tsv
    same "table.tsv old" "$(ls -A out) $(cat out/table.tsv)"
}

@test "-o keeps permissions, honours the umask, and writes through links" {
    touch kept.tsv
    chmod 640 kept.tsv
    mkdir links
    ln -s ../kept.tsv links/old
    ln -s new.tsv links/dangling
    ts-stat run.tsb -o links/old
    (umask 077 && ts-stat run.tsb -o links/dangling)
    [[ -L links/old && -L links/dangling ]]
    same "640 600" "$(stat -c %a kept.tsv links/new.tsv | xargs)"
    same "26 26" "$(cells cost <kept.tsv) $(cells cost <links/new.tsv)"
}

@test "-o writes to devices, descriptors and FIFOs in place" {
    ts-stat run.tsb -o /dev/null
    [ -c /dev/null ]
    same 26 "$(ts-stat run.tsb -o - | cells cost)"
    echo before >log
    ts-stat run.tsb -o /dev/stdout >>log
    same "before 3" "$(head -n 1 log) $(wc -l <log)"
    mkfifo fifo
    ts-solve --example -o fifo 3>&- &
    same 26 "$(ts-stat fifo | cells cost)"
    ts-solve --nonsense -o fifo 2>/dev/null 3>&- &
    refuses "unknown option" ts-stat fifo
}

@test "a bad place to write is reported before any work" {
    refuses "missing/run.tsb: cannot write: No such file" ts-solve --example -o missing/run.tsb
    refuses "Is a directory" ts-stat run.tsb -o .
    ln -s loop loop
    refuses "symbolic links" ts-stat run.tsb -o loop
}

@test "a failure that wrote nothing leaves a file being added to whole" {
    cp run.tsb all.tsb
    run -2 bash -c 'ts-solve --nonsense >>all.tsb'
    cmp run.tsb all.tsb
}

@test "closed standard streams harm no file" {
    refuses "standard output: cannot write" bash -c 'ts-stat run.tsb >&-'
    ts-solve --idastar -o again.tsb <&- >&- 2>&-
    same 6293 "$(ts-stat again.tsb | cells visits)"
}

@test "a closed pipe is silent even where SIGPIPE is ignored" {
    run -0 bash -c "trap '' PIPE; ts-gen tree --branching 9 --depth 12 | ts-solve --dfs | ts-view | head -n 1"
    same "1 run" "${#lines[@]} ${output:0:3}"
}

@test "partial text ends with a line that readers refuse" {
    ts-fft run.tsb -o spectrum.tsb
    cat spectrum.tsb spectrum.tsb spectrum.tsb | head -c -1 >cut.tsb
    refuses truncated ts-view cut.tsb
    mv refused.out partial.tsv
    [[ $(tail -n 1 partial.tsv) == '"INCOMPLETE: ts-view: cut.tsb: '* ]]
    refuses incomplete ts-plot --script partial.tsv
    run -1 python3 -c 'import csv; list(csv.reader(open("partial.tsv", encoding="utf-8"), "excel-tab"))'
    [[ $output == *UnicodeDecodeError* ]]
}
