load common

ENDLESS='ts-gen tree --branching 9 --depth 30 | ts-solve --dfs'

# signal_group SIGNAL SECONDS COMMAND: as Ctrl-C or a scheduler would, signals a whole pipeline.
signal_group() {
    timeout -k 20 -s "$1" "$2" bash -c "trap : INT TERM; $3; echo \${PIPESTATUS[*]} >statuses" ||
        [ $? = 124 ]
}

@test "interrupting a whole pipeline still gives the table so far" {
    signal_group INT 0.7 "$ENDLESS | ts-stat >stat.tsv"
    same "interrupted, 0 130 130" "$(cells outcome <stat.tsv), $(cat statuses)"
    signal_group TERM 0.7 "$ENDLESS | ts-fft 2>notice.txt | ts-smooth -o spectrum.tsv"
    grep -q 'cut short (interrupted)' notice.txt
    (($(wc -l <spectrum.tsv) > 100))
}

@test "a filter that reads ahead still passes on an interrupted search" {
    signal_group INT 0.4 "$ENDLESS | ts-filter --iteration last | ts-stat >stat.tsv"
    same "interrupted, 0 130 130 130" "$(cells outcome <stat.tsv), $(cat statuses)"
}

@test "text cut short by the signal is never taken as whole" {
    printf 'run\tbin\tstrength\na\t1\t1\na\t2\t0\n' >start.tsv
    signal_group TERM 0.5 "(cat start.tsv; sleep 30) | ts-smooth -o smooth.tsv 2>found"
    same "found start.tsv statuses" "$(echo *)"
    says --binary
}

@test "a stage whose input never ends gives up, and removes its unfinished file" {
    signal_group TERM 0.3 "ts-stat -o stat.tsv < <(trap '' TERM; sleep 5 3>&-)"
    same "statuses 143" "$(echo *) $(cat statuses)"
}

@test "progress shows once a pipeline, on a terminal, after two seconds, unless -q" {
    in_terminal "$ENDLESS -q --max-time 2.4 >/dev/null" >quiet.txt &
    in_terminal "$ENDLESS --max-time 1 >/dev/null" >brief.txt &
    in_terminal "${ENDLESS/--dfs/--ids} --max-time 2.6 >/dev/null" >deepening.txt &
    bash -c "$ENDLESS --max-time 2.4 >/dev/null" 2>file.txt &
    script -qec "$ENDLESS --max-time 3.6 | ts-filter --depth :3 | ts-stat >stat.tsv" /dev/null \
        </dev/null >shown.txt
    wait
    same limit "$(cells outcome <stat.tsv)"
    same ts-solve "$(grep -aoP 'ts-[a-z]+(?=:[^\r\e]+\e\[K\r)' shown.txt | sort -u)"
    grep -aqP 'ts-solve: threshold \d+, \d+% done, \d+ (s|min|h) left; ' deepening.txt
    run -1 grep -aP '[a-z]\e\[K' quiet.txt brief.txt file.txt
}
