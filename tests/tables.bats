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
a\xe2\x80\xa8b\xe2\x80\xa9 a\xe2\x80\xa8b\xe2\x80\xa9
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

@test "titles, comments, margins and row names are no part of a table" {
    local saved
    for saved in \
        ',,Spectrum,,\n,,Made,2024,\n,,,,\n,,run,bin,strength\n,,a b,1,1.5\n,,a b,2,0.25\n,,a b,3,\n' \
        'run\t\tbin\tstrength\t\na b\t\t1\t1.5\t\n# a 5" disk\na b\t\t2\t0.25\t\na b\t\t3\tNA\t\n' \
        '# run bin strength\na b\t1\t1.5\na b\t2\t0.25\na b\t3\tNA\n' \
        '"run" "bin" "strength"\n"1" "a b" 1 1.5\n"2" "a b" 2 0.25\n"3" "a b" 3 NA\n'; do
        printf %b "$saved" | ts-view | cmp clean.tsv
    done
    { seq -f '# remark %g of a preamble that is longer than the first sample' 2000 && cat clean.tsv; } |
        ts-view | cmp clean.tsv
    same "1:2" "$(printf 'My own table,\nleft,right\n1,2\n' | ts-view | cells left,right)"
}

@test "thousands are read where their marks are plain, and refused where they are not" {
    same "1600 2560000" "$(printf 'depth;nodes\n2;1.600\n4;2.560.000\n' | ts-view | cells nodes)"
    same "1600 64000" "$(printf 'depth\tnodes\n2\t1 600\n3\t64\xc2\xa0000\n' | ts-view | cells nodes)"
    refuses ":3: a number's point could be decimal" ts-view <(printf 'depth\tnodes\n1\t40\n2\t1.601\n')
    refuses ":3: a number's point could be decimal" ts-view <(printf 'x\ty\n1\t40\n2\t1.600\n')
    same "40 1.6" "$(printf 'x\ty\n1\t40.000\n2\t1.600\n' | ts-view | cells y)"
}

@test "rows that are not data are never read as data" {
    refuses ":4: the last row looks like a spreadsheet's totals" \
        ts-smooth <(printf 'name\tstrength\na\t1\nb\t1\nTotal\t2\n')
    same "a Total Total" "$(printf 'run\tbin\na\t1\nTotal\t1\nTotal\t2\n' | ts-view | cells run)"
    refuses ":3: a table with other columns begins here" \
        ts-view <(printf 'run\tdepth\na\t1\nrun\tstate\nb\t1\n')
}

@test "a stray quote never joins rows, and Python's brackets are one cell" {
    refuses ":2: a quote here closes on a later line" ts-view <(printf 'depth\tstate\n0\t"a\n1\tb"\n1\tc\n')
    same '1,2\n3,0' "$(printf 'depth,state\n0,"1,2\n3,0"\n' | ts-view | cells state)"
    same "(0, 0):1 P(x=[1, 2]):2" "$(printf 'state,h\n(0, 0),1\nP(x=[1, 2]),2\n' | ts-view | cells state,h)"
    same "[a:b]" "$(printf 'action,state\n[a,b]\n' | ts-view | cells action,state)"
}
