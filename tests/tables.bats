load common

setup() {
    common_setup
    printf 'run\tbin\tstrength\na b\t1\t1.5\na b\t2\t0.25\na b\t3\tNA\n' >clean.tsv
}

@test "a user's text stays one cell of text, and comes back" {
    local label cell
    while read -r label cell; do
        ts-solve --example --label "$(printf %b "$label")" | ts-stat >stat.tsv
        same "2 $cell" "$(wc -l <stat.tsv) $(cells run <stat.tsv)"
        ts-view --to jsonl stat.tsv | python3 -c 'import json, sys
assert json.load(sys.stdin)["run"] == sys.argv[1]' "$(printf %b "$label")"
    done <<'END'
a\tb\nc\\d a\tb\nc\\d
"x",'y'#z \x22x\x22,\x27y\x27\x23z
=1+1 \x3d1+1
@a \x40a
-a \x2da
-1 -1
NA \x4eA
007 007
café café
END
}

@test "text and binary tables give the same result" {
    ts-solve --example --idastar -o run.tsb
    cmp <(ts-fft run.tsb | ts-smooth) <(ts-fft run.tsb --tsv | ts-smooth)
    cat run.tsb run.tsb run.tsb run.tsb run.tsb | ts-fft --tsv >large.tsv
    ts-view large.tsv | cmp large.tsv
}

@test "a table as spreadsheets save it reads as the clean one" {
    local saved
    for saved in \
        '\xef\xbb\xbfrun\tbin\tstrength\r\na b\t1\t1.5\r\n\r\na b\t2\t0.25 \r\na b\t3\t\r\n\t\t\r\n' \
        'My spectrum;;\n\nRun;Bin;Strength\n"a b";1;1,5\n"a b";2;0,25\n"a b";3;' \
        '# note\n"run","bin","strength"\n"a b",1,1.5\n"a b",2,.25\n"a b",3,NaN\n' \
        'run\tbin\tstrength\na b\t1\t1.5\nrun\tbin\tstrength\na b\t2\t25e-2\na b\t3\tNA\n'; do
        printf %b "$saved" | ts-view | cmp clean.tsv
    done
}

@test "a bad table gets its line and cause" {
    printf 'a b\t4\n' | cat clean.tsv - >short.tsv
    refuses "short.tsv:5: the row has 2 cells where 3 are expected" ts-view short.tsv
    printf 'a b\t4\t1x\n' | cat clean.tsv - >typo.tsv
    refuses "typo.tsv:5: strength is '1x'" ts-view typo.tsv
    tail -n +2 clean.tsv >bare.tsv
    refuses "bare.tsv:1: the table has no header" ts-view bare.tsv
    printf 'run\tnodes\na\t1,234\n' >grouped.tsv
    refuses "grouped.tsv:2: a number's comma" ts-view grouped.tsv
    iconv -t UTF-16 clean.tsv >wide.tsv
    refuses "save it as UTF-8" ts-view wide.tsv
}
