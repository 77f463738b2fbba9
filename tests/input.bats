load common

HEADLINE='ts-solve --idastar | ts-fft | ts-smooth -n4'

@test "the headline gives one file from a terminal, /dev/null, a closed input and make -j" {
    sh -c "$HEADLINE >null.tsv" </dev/null
    near "0.687220 0.774663 0.688554 0.487352 0.428301" "$(head -n 6 null.tsv | cells strength)"
    in_terminal "$HEADLINE >terminal.tsv" | holds 'example board 724506831'
    sh -c "$HEADLINE >closed.tsv" <&-
    printf 'all: a.tsv b.tsv c.tsv\n%%.tsv:\n\t%s >$@\n' "$HEADLINE" >Makefile
    make -j </dev/null
    for copy in terminal closed a b c; do cmp null.tsv $copy.tsv; done
}

@test "an empty pipe is no input only if it was inherited" {
    printf 'all: a.tsb b.tsb\n%%.tsb:\n\tts-solve -o $@\n' >Makefile
    make -j </dev/null
    true | bash -c 'ts-solve -o c.tsb; true'
    same "26 26 26" "$(ts-stat a.tsb b.tsb c.tsb | cells cost)"
    refuses --example bash -c 'cat missing.tsb 2>/dev/null | ts-solve'
    refuses --example bash -c 'true | timeout 9 ts-solve'
    printf 'all:\n\ttrue | ts-solve -o d.tsb\n' >Makefile
    run -2 make -j
}

@test "an inherited pipe that is merely slow is waited for" {
    same 1 "$( (sleep 0.3; ts-gen tiles 312045678) | bash -c 'ts-solve; true' | ts-stat | cells cost)"
}

@test "an empty file and an empty - are errors" {
    touch empty.tsb
    refuses "empty.tsb is empty" ts-solve empty.tsb
    refuses "standard input is empty" ts-solve <empty.tsb
    refuses "standard input is empty" ts-solve - </dev/null
}

@test "other tools do not wait at a terminal" {
    run -2 in_terminal ts-stat
    [[ $output == "ts-stat: no input"* ]]
}

@test "files are read in order, joined or gzipped, and labels stay unique" {
    ts-gen tiles 312045678 | ts-solve --label x -o a.tsb
    ts-solve --example --label x | gzip >b.tsb.gz
    same "x:1 x-2:26 x-3:1 x-4:1" "$(cat a.tsb a.tsb | ts-stat a.tsb b.tsb.gz - | cells run,cost)"
    same "26 26" "$(cat b.tsb.gz b.tsb.gz | ts-stat | cells cost)"
    head -c -4 b.tsb.gz >cut.gz
    refuses "cut.gz: cannot decompress" ts-stat cut.gz
}

@test "what cannot be read is named" {
    refuses "ts-stat: missing.tsb: No such file" ts-stat - missing.tsb </dev/null
    refuses ".: Is a directory" ts-stat .
}

@test "the wrong kind of input names the tool that belongs in between" {
    ts-gen tiles 312045678 -o problem.tsb
    ts-solve problem.tsb -o trace.tsb
    ts-fft trace.tsb -o table.tsb
    ts-fft trace.tsb -o table.tsv
    echo 724506831 >board.txt
    refuses "holds problems, not traces; put ts-solve in between" ts-fft problem.tsb
    refuses "holds traces, not tables; put an analysis such as ts-fft" ts-smooth trace.tsb
    refuses "holds traces, not problems" ts-solve trace.tsb
    refuses "holds tables, not traces" ts-stat table.tsb
    refuses "holds tables, not traces" ts-stat table.tsv
    refuses ts-gen ts-solve board.txt
    refuses ts-import ts-stat board.txt
}

@test "a bad board fails the whole pipeline, with no table" {
    run -2 --separate-stderr bash -c "ts-gen tiles 112345678 | $HEADLINE"
    empty "$output"
    # shellcheck disable=SC2154 # set by run
    same 4 "$(count 'tile 1 ' <<<"$stderr")"
}

@test "a run that was cut short is analysed, with a notice that -q silences" {
    ts-solve --example --idastar --max-nodes 100 -qo cut.tsb
    for tool in ts-count ts-depthcount ts-branch ts-dhgrid ts-intervals ts-forecast ts-progress ts-subtrees ts-fft ts-check "ts-diff cut.tsb" "ts-plot --script"; do
        $tool cut.tsb >result 2>found
        says 'cut short (limit'
    done
    same 100 "$(ts-depthcount -q cut.tsb | awk 'NR > 1 { sum += $3 } END { print sum }')"
    empty "$(ts-depthcount -q cut.tsb 2>&1 >/dev/null)"
}

@test "zeros after gzipped data are padding" {
    ts-solve --example | gzip >run.gz
    head -c 300000 /dev/zero >zeros
    same "26 26" "$(cat run.gz zeros run.gz zeros | ts-stat | cells cost)"
    refuses "cannot decompress" ts-stat <(cat run.gz zeros && echo more)
}

@test "other compression, archives and spreadsheets are named for what they are" {
    python3 -c 'import bz2, lzma, zipfile
open("log.xz", "wb").write(lzma.compress(b"0\n"))
open("log.bz2", "wb").write(bz2.compress(b"0\n"))
with zipfile.ZipFile("log.xlsx", "w") as book: book.writestr("sheet", "0\n")'
    printf '\x28\xb5\x2f\xfd\x20\x02\x11\x00\x000\n' >log.zst
    for tool in ts-import ts-stat ts-view 'ts-gen tiles --from'; do
        read -ra words <<<"$tool"
        refuses "log.xz is compressed with xz" "${words[@]}" log.xz
        refuses "log.bz2 is compressed with bzip2" "${words[@]}" log.bz2
        refuses "log.zst is compressed with zstd" "${words[@]}" log.zst
        refuses "log.xlsx is a zip archive or a spreadsheet" "${words[@]}" log.xlsx
    done
}
