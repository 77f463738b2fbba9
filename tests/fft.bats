load common
load analysis

@test "the spectrum of the worked trace" {
    worked_trace >worked.tsb
    ts-fft --raw worked.tsb >raw.tsv
    same "run bin frequency period strength method status" "$(head -n 1 raw.tsv | tr '\t' ' ')"
    same "1:12 2:6 3:4 4:3 5:2.4 6:2" "$(cells bin,period <raw.tsv)"
    near "0.345569 0.300463 0.25 0.144338 0.217368 0.083333" "$(cells strength <raw.tsv)"
    near "1 0.869473 0.723445 0.417681 0.629016 0.241148" \
        "$(ts-fft --tsv worked.tsb | cells strength)"
    near "0.941926 0.845519 0.694894 0.564160 0.460875 0.373390" \
        "$(ts-fft worked.tsb | ts-smooth | cells strength)"
}

@test "the spectrum of the example board, plain and smoothed" {
    example_trace | ts-fft >plain.tsv
    same 3147 "$(wc -l <plain.tsv)"
    near "0.505637 1 0.939153 0.109808 0.437074" "$(head -n 6 plain.tsv | cells strength)"
    example_trace | ts-fft | ts-smooth -n4 >smooth.tsv
    near "0.687220 0.774663 0.688554 0.487352 0.428301" "$(head -n 6 smooth.tsv | cells strength)"
    ts-smooth -n4 plain.tsv | cmp - smooth.tsv
}

@test "the strongest bins of a balanced tree" {
    ternary_tree --dfs | ts-fft --tsv | tail -n +2 | LC_ALL=C sort -g -r -k 5,5 >sorted
    near "81 1 27 0.9664 54 0.8660 84 0.5308" "$(head -n 4 sorted | cut -f 2,5 | xargs)" 5e-5
}

@test "spectra agree with the defining sum, with every option" {
    oracle compare spectra
}

@test "a second thread changes no digit" {
    ts-gen tree --branching 3 --depth 13 --prune 0.1 --count 2 | ts-solve --dfs >long.tsb
    for options in "" "--field g --segment 1000 --window hann"; do
        # shellcheck disable=SC2086
        for threads in 1 2; do ts-fft --threads $threads $options long.tsb >$threads.tsv; done
        cmp 1.tsv 2.tsv
    done
}

# within_a_millionth OPTION...: of run.tsb's depths, beside FFTW's doubles, which an expression gets.
within_a_millionth() {
    ts-fft -q --raw --tsv "$@" run.tsb >single.tsv
    ts-fft -q --raw --tsv "$@" --field depth+0 run.tsb >double.tsv
    paste <(cut -f 5 single.tsv) <(cut -f 5 double.tsv) | awk '
        NR > 1 { if (($1 - $2) ^ 2 > worst) worst = ($1 - $2) ^ 2; if ($2 > peak) peak = $2 }
        END { exit !(NR > 32768 && peak > 0 && sqrt(worst) <= 1e-6 * peak) }'
}

@test "single precision keeps six digits, wherever a long run ends" {
    ts-gen tiles --size 5x5 --count 2 >boards.tsb
    for visits in 262144 262145 327680 350000 393216 2500000; do
        ts-solve -q --idastar --max-nodes "$visits" boards.tsb >run.tsb
        within_a_millionth
    done
    within_a_millionth --pool
    for widest in none avx2; do
        TS_VECTORS=$widest ts-fft -q --raw --tsv --pool --threads 1 run.tsb | cmp - single.tsv
    done
    ts-gen tree --branching 2 --depth 19 | ts-solve --dfs >run.tsb
    within_a_millionth
}

@test "a depth too great for a byte may come after many that are not" {
    ts-gen tiles --size 5x5 | ts-solve -q --idastar --max-nodes 600k >shallow.tsb
    ts-gen tree --branching 1 --depth 400000 | ts-solve --dfs | cat shallow.tsb - >run.tsb
    within_a_millionth --pool
    ts-fft -q --raw --tsv --pool --threads 1 run.tsb | cmp - single.tsv
}

@test "a constant signal gives zeros, even one that has no exact mean" {
    { echo "run flat g h" && copies 23 "5 0 0 0.1" && echo end; } | script_trace >flat.tsb
    for options in "" "--field h" "--field h --segment 7" "--field h --window hann"; do
        # shellcheck disable=SC2086
        same 0 "$(ts-fft --tsv $options flat.tsb | tail -n +2 | cut -f 5 | sort -u)"
    done
}

@test "ts-fft refuses what has no spectrum" {
    worked_trace >worked.tsb
    refuses "there is no column h" ts-fft --field h worked.tsb
    refuses "--segment all" ts-fft --pool --segment all worked.tsb
    refuses "--segment" ts-fft --segment 1 worked.tsb
    printf '%s\n' "run r g h" "0 0 0 1" "1 0 1 inf" end | script_trace >infinite.tsb
    refuses "f is unknown or infinite" ts-fft --field f infinite.tsb
    printf '%s\n' "run r g h" "0 0 0 1" "1 0 1 1e300" end | script_trace >huge.tsb
    refuses "too large" ts-fft --field h huge.tsb
}

@test "smoothing mirrors at the edges and leaves zeros alone" {
    same "10 5 1 0 0 0" "$(printf '%s\n' strength 16 0 0 0 0 0 | ts-smooth | cells strength)"
    same "4 4" "$(printf '%s\n' x 8 0 | ts-smooth --column x -w 1e9 -n 2 | cells x)"
}

@test "an odd kernel gives the rows between the bins" {
    worked_trace | ts-fft | ts-smooth -n1 >odd.tsv
    same "1.5 2.5 3.5 4.5 5.5" "$(cells bin <odd.tsv)"
    near "0.125 0.208333 0.291667 0.375 0.458333" "$(cells frequency <odd.tsv)"
    near "8 4.8 3.428571 2.666667 2.181818" "$(cells period <odd.tsv)"
}

@test "smoothing agrees with the whole kernel, for any passes and width" {
    oracle compare smoothing
}

@test "iterations are smoothed apart" {
    printf 'run\titeration\tnodes\n' >counts.tsv
    printf 'a\t%s\t%s\n' 0 4 0 0 1 0 1 8 >>counts.tsv
    same "0:3 0:1 1:2 1:6" "$(ts-smooth -n2 --column nodes counts.tsv | cells iteration,nodes)"
}

@test "ts-smooth refuses what it would get wrong" {
    worked_trace >worked.tsb
    refuses "ts-fft" ts-smooth worked.tsb
    ts-depthcount worked.tsb >counts.tsv
    refuses "no column 'strength'" ts-smooth counts.tsv
    printf '%s\t%s\t%s\n' run bin strength a 1 1 a 2 NA >gap.tsv
    refuses "row 2: column 'strength' must hold a finite number" ts-smooth gap.tsv
    printf '%s\t%s\t%s\n' run bin strength a 2 1 a 1 1 >unsorted.tsv
    refuses "do not rise" ts-smooth unsorted.tsv
    printf '%s\t%s\t%s\n' run bin strength a 1 1 b 1 1 a 2 1 >mixed.tsv
    refuses "not together" ts-smooth mixed.tsv
}

@test "a transform that memory cannot hold is refused, not aborted" {
    skip_if_sanitized
    worked_trace >worked.tsb
    ulimit -v 262144
    refuses "use a smaller --segment" ts-fft --pool --segment 1e9 worked.tsb
    refuses "use a smaller --segment" ts-fft --pool --segment 4000037 worked.tsb
}

@test "a slice has the spectrum of its own visits, and says when they have gaps" {
    worked_trace >worked.tsb
    ts-filter --depth :2 worked.tsb | ts-fft -o gaps.tsb 2>found
    says "has gaps"
    same unknown+filtered "$(ts-smooth gaps.tsb | labels status)"
    same "$(depths kept 0 1 2 2 2 1 2 2 1 2 | ts-fft --tsv | cells strength)" "$(ts-view gaps.tsb | cells strength)"
    same "$(depths part 2 2 1 2 3 3 | ts-fft --tsv | cells strength)" \
        "$(ts-filter --visits 3:8 worked.tsb | ts-fft -q --tsv | cells strength)"
}

@test "--field takes a column of the user's own as it takes h" {
    awk 'BEGIN { print "depth,h,score,half"; for (i = 0; i < 60; i++) print (i > 0) "," i % 5 "," i % 5 "," i % 5 / 2 }' >log.csv
    ts-import -q log.csv -o own.tsb
    same 5 "$(ts-fft --field score --tsv own.tsb | awk '$5 == 1 { print $4 }')"
    for name in score half; do
        same "$(ts-fft --field h --tsv own.tsb)" "$(ts-import -q log.csv | ts-fft --field "$name" --tsv)"
    done
    ts-fft --field score --pool --segment 10 own.tsb -o a.tsb
    same 5 "$(ts-merge a.tsb | awk '$5 == 1 { print $4 }')"
    refuses "there is no column scor; the columns are run, iteration, visit, parent, depth, outcome, h, score, half" ts-fft --field scor own.tsb
    refuses 'is text, where a number' ts-fft --field outcome own.tsb
    refuses "parent is unknown or infinite at some visits" ts-fft --field parent own.tsb
}

@test "--field takes an expression" {
    example_trace -o run.tsb
    same "$(ts-fft --field f --tsv run.tsb)" "$(ts-fft --field 'depth + h' --tsv run.tsb)"
    refuses "at character 4: expected a column" ts-fft --field 'h +' run.tsb
}

@test "--field finds a column in each run, wherever it stands" {
    printf 'depth,a,b\n0,1,7\n1,2,7\n1,1,7\n1,2,7\n' | ts-import -q -o first.tsb
    printf 'depth,b,a\n0,7,1\n1,7,2\n1,7,1\n1,7,2\n' | ts-import -q -o second.tsb
    same "0 1 0 1" "$(ts-fft --field a --tsv first.tsb second.tsb | cells strength)"
}

@test "--field finds a column that the run declared after it began" {
    printf '%s\n' "run r changing" "extra 0 text:why" "extra 1 integer:score" \
        "0 0 0 0 -1 s x 1" "1 0 0 0 0 s x 2" "1 0 0 0 0 s x 1" "1 0 0 0 0 s x 2" end >script
    same "0 1" "$(script_trace <script | ts-fft --field score --tsv | cells strength)"
    script_trace <script >late.tsb
    refuses 'is text, where a number' ts-fft --field why late.tsb
}
