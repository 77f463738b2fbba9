#!/usr/bin/env bats
# A large file is counted on several threads, and nothing shows it but the time.
load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    ts-gen tiles '14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3' >board.tsb
    {
        ts-solve -q --idastar --max-nodes 12M board.tsb
        ts-solve -q --astar --max-nodes 700k --record generated board.tsb
    } >tiles.tsb
    # The range of h keeps widening, so each thread finds another width for its cells.
    awk 'BEGIN { srand(1); print "depth\th\tscore"
                 for (i = 0; i < 400000; i++) {
                     depth = i ? 1 + int(rand() * (depth < 30 ? depth + 1 : 30)) : 0
                     printf "%d\t%.3f\t%d\n", depth, rand() * i / 100, rand() * 1e6 } }' >log.tsv
    ts-import -q log.tsv >log.tsb
}

@test "tables are the same on any number of threads, and from a pipe" {
    for file in "$BATS_FILE_TMPDIR"/{tiles,log}.tsb; do
        for tool in ts-depthcount 'ts-branch --by-iteration' 'ts-dhgrid --pool' ts-dhgrid \
            'ts-count --by depth --mean h'; do
            $tool -q --tsv < <(cat "$file") >piped.tsv
            for threads in 1 2 5; do
                $tool -q --tsv --threads "$threads" "$file" | cmp - piped.tsv
            done
        done
    done
}

@test "the threads' counts and means are those of the log" {
    awk 'NR > 1 { n[$1]++; sum[$1] += $3 } END { for (d in n) printf "%d %d %.0f\n", d, n[d], sum[d] }' \
        "$BATS_FILE_TMPDIR/log.tsv" | sort -n >expected
    ts-count -q --threads 3 --by depth --sum score "$BATS_FILE_TMPDIR/log.tsb" |
        awk 'NR > 1 { print $2, $3, $5 }' | cmp - expected
    ts-depthcount -q --threads 3 "$BATS_FILE_TMPDIR/log.tsb" | awk 'NR > 1 { print $2, $3 }' |
        cmp - <(cut -d ' ' -f 1,2 expected)
}

@test "damage in a block that a thread reads is an error" {
    cp "$BATS_FILE_TMPDIR/log.tsb" damaged.tsb
    printf 'damage' | dd of=damaged.tsb bs=1 seek=$(($(stat -c %s damaged.tsb) * 3 / 4)) conv=notrunc status=none
    for tool in ts-depthcount 'ts-count --mean score'; do
        # shellcheck disable=SC2086 # a tool and its options
        run -2 $tool --threads 3 damaged.tsb
        [[ $output == *'fails its checksum'* ]]
    done
}
