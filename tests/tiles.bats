#!/usr/bin/env bats
load common

# The first state of each problem, as "STATE STATE ...".
starts() {
    ts-gen tiles "$@" | ts-solve --dfs --max-depth 0 --record states | ts-view | cells state
}

names() {
    ts-gen tiles "$@" | ts-solve --dfs --max-depth 0 | ts-stat | cells problem
}

# estimate HEURISTIC ARGUMENT...
estimate() {
    ts-gen tiles "${@:2}" | ts-solve --dfs --max-depth 0 --heuristic "$1" | ts-view | cells h
}

# costs HEURISTIC ARGUMENT...
costs() {
    ts-gen tiles "${@:2}" | ts-solve --idastar --heuristic "$1" --record none | ts-stat | cells cost
}

@test "a board may be typed in many ways" {
    for board in 724506831 7245_6831 "7 2 4 5 0 6 8 3 1" "7,2,4,5,_,6,8,3,1" 724/506/831 \
        "724 506 831" "7 2 4; 5 x 6; 8 3 1" "[[7, 2, 4], [5, 0, 6], [8, 3, 1]]" \
        "7;2;4;5;0;6;8;3;1" $'7 2 4\n5 0 6\n8 3 1\n' "|7|2|4|5|*|6|8|3|1|" "07 02 04 05 00 06 08 03 01"; do
        same 724506831 "$(starts "$board")"
    done
    same 724506831 "$(starts 7 2 4 5 0 6 8 3 1)"
    same 724506831 "$(starts 724 506 831)"
    same "1023 1203 724506831" "$(starts 1023 12/03 724506831)"
}

@test "a board's shape comes from its rows, the size or the goal" {
    same "1 1 1" "$(costs zero 312/045) $(costs zero 312045 --size 2x3) $(costs zero 312045 --goal 012/345)"
    same 1 "$(costs zero "2 1 / 0 3 / 4 5")"
    refuses "give --size 2x3 or --size 3x2" ts-gen tiles 312045
    refuses "found 2 rows of 3, but the size is 3x2" ts-gen tiles 312/045 --size 3x2
}

@test "a bad board is refused with its cause" {
    refuses "tile 1 is repeated, and tile 0 is missing" ts-gen tiles 112345678
    refuses "tile 9 is too large" ts-gen tiles 123456789
    refuses "8 tiles and no blank" ts-gen tiles 12345678
    refuses "'O' is not a tile" ts-gen tiles "7 2 4 5 O 6 8 3 1"
    refuses "rows differ" ts-gen tiles "7 2 4 / 5 0 / 6 8 3 1"
    refuses "separate the tiles" ts-gen tiles 0123456789101112131415
    refuses "expected one board" ts-gen tiles ""
    refuses "--goal: tile 1 is repeated" ts-gen tiles 724506831 --goal 112345678
    refuses "a 2x2 board has 4" ts-gen tiles 724506831 --goal 0123
    refuses "2x2 to 5x5" ts-gen tiles --size 6x6
    refuses "no boards were named" ts-gen tiles
    refuses "go with no BOARD" ts-gen tiles 724506831 --walk 3
    refuses "use --walk" ts-gen tiles --size 4x4 --distance 3
    refuses "the farthest are at 31" ts-gen tiles --distance 32
}

@test "a list may be numbered, titled, commented, or written in rows" {
    printf '\357\273\277Two boards;;\r\n\r\nid;a;b;c;d;e;f;g;h;i\r\n' >sheet.csv
    printf '12;7;2;4;5;0;6;8;3;1\r\n;;;\r\n100;0;1;2;3;4;5;6;7;8\r\n' >>sheet.csv
    printf '# two\n12: 724506831 # hard\n100 012345678' | gzip >runs.gz
    printf '7 2 4\n5 _ 6\n8 3 1\n_ 1 2\n\n3 4 5\n\n6 7 8\n' >rows.txt
    for list in sheet.csv runs.gz rows.txt; do
        same "724506831 012345678" "$(starts --from "$list")"
    done
    same "12 100 12 100" "$(names --from sheet.csv) $(names --from - <runs.gz)"
    same 12 "$(names --from sheet.csv --count 1)"
}

@test "under a header, a list's columns may come in any order" {
    printf 'Optimum,Board,ID\n26,"7,2,4,5,0,6,8,3,1",my hard one\n' >whole.csv
    printf 't9;t8;t7;t6;t5;t4;t3;t2;t1;note;name\n1;3;8;6;0;5;4;2;7;x y;my hard one\n' >cells.csv
    printf 'b\ta\tc\td\te\tf\tg\th\ti\tid\n2e0\t7.0\t4\t5\t0\t6\t8\t3\t1\tmy hard one\n' >letters.tsv
    for list in whole.csv cells.csv letters.tsv; do
        same "724506831 my hard one" "$(starts --from "$list") $(names --from "$list")"
    done
    printf ',0,1,2,3,4,5,6,7,8\n0,7,2,4,5,0,6,8,3,1\n' >frame.csv
    same 724506831 "$(starts --from frame.csv)"
    printf 'A hard puzzle\n7 2 4\n5 0 6\n8 3 1\n' >titled.txt
    same 724506831 "$(starts --from titled.txt)"
    refuses "use --goal" ts-gen tiles --from <(printf 'start,goal\n1023,0123\n')
    refuses ":2: the row has no board" ts-gen tiles --from <(printf 'id,board\n1,\n')
}

@test "four numbers on a line are a board or a row, as the next line shows" {
    printf '1 0 2 3\n2 1 0 3\n' >small.txt
    same "1023 2103" "$(starts --from small.txt)"
    seq 0 15 | xargs -n 4 >large.txt
    same "$(seq 0 15 | xargs)" "$(starts --from large.txt)"
}

@test "a bad list is refused at its line" {
    printf '724506831\n\n724506833\n' >list.txt
    refuses "list.txt:3: tile 3 is repeated" ts-gen tiles --from list.txt
    printf '72450683l\n724506831\n' >list.txt
    refuses "list.txt:1: '72450683l' is not a tile" ts-gen tiles --from list.txt
    printf '724506831\nand another\n' >list.txt
    refuses "list.txt:2: 'and' is not a tile" ts-gen tiles --from list.txt
    printf '7 2 4\n5 0\n8 3 1\n' >list.txt
    refuses "list.txt:2: a row of 2 follows rows of 3" ts-gen tiles --from list.txt
    printf '724506831\n#REF!\n' >list.txt
    refuses "list.txt:2: '#REF!' is not a tile" ts-gen tiles --from list.txt
    printf 'only words\n' >list.txt
    refuses "no boards" ts-gen tiles --from list.txt
}

@test "each heuristic has its known value, for any goal" {
    for known in zero:0 misplaced:8 manhattan:18 misplaced-blank:9 manhattan-blank:20; do
        same "${known#*:}" "$(estimate "${known%:*}" 724506831)"
    done
    same "6 14" "$(for h in misplaced manhattan; do estimate "$h" 724506831 --goal 123456780; echo; done | xargs)"
    same 20 "$(costs manhattan 724506831 --goal 123456780)"
    same unsolvable "$(ts-gen tiles 724506831 --goal 123804765 | ts-solve | ts-stat | cells outcome)"
}

@test "all 181440 boards lie at their known distances" {
    costs pdb --all | tr ' ' '\n' | uniq -c | awk '{ print $1 }' | xargs >counts
    same "1 2 4 8 16 20 39 62 116 152 286 396 748 1024 1893 2512 4485 5638 9529 10878 16993 17110 \
23952 20224 24047 15578 14560 6274 3910 760 221 2" "$(cat counts)"
    same "806547231 876041253" "$(names --distance 31 --all | xargs -n 1 | sort | xargs)"
    same "12 12 12 12" "$(costs manhattan --distance 12 --count 4 --goal 123804765)"
}

@test "random boards are solvable and uniform" {
    starts --size 2x2 --count 6000 | tr ' ' '\n' | sort | uniq -c >counts
    same "$(starts --size 2x2 --all | xargs -n 1 | sort)" "$(awk '{ print $2 }' counts)"
    near "$(copies 12 500 | xargs)" "$(awk '{ print $1 }' counts | xargs)" 90
    # The shortest loop has 12 moves, so a walk of 5 is optimal.
    same "5 5 5 5 5 5" "$(costs zero --size 5x4 --walk 5 --count 6)"
}

@test "all admissible heuristics agree on every size" {
    for size in 2x2 2x5 3x2 3x4 4x3 4x4 5x3 4x5 5x5; do
        expected=$(costs manhattan --size "$size" --walk 30 --count 10)
        for heuristic in linear-conflict pdb; do
            same "$expected" "$(costs "$heuristic" --size "$size" --walk 30 --count 10)"
        done
    done
}

@test "pattern databases are saved once, and serve a goal's mirror images" {
    export XDG_CACHE_HOME=$PWD/new/cache
    same 26 "$(costs pdb 724506831)"
    saved=$(stat -c '%n %i %y' new/cache/tsb/*.pdb)
    same 20 "$(costs pdb 724506831 --goal 123456780)"
    same "$saved" "$(stat -c '%n %i %y' new/cache/tsb/*.pdb)"
    refuses "pdb-7-8 is for 4x4 boards" ts-solve --example --heuristic pdb-7-8
}

@test "a changed, cut or misnamed database is built again" {
    XDG_CACHE_HOME=$PWD ts-solve --example --heuristic pdb >good.tsb
    cp -r tsb good
    files=(tsb/*.pdb)
    for harm in change cut swap; do
        case $harm in
        change) printf '\377' | dd of="${files[0]}" bs=1 seek=900 conv=notrunc status=none ;;
        cut) truncate -s -1 "${files[0]}" ;;
        swap) cp "${files[1]}" "${files[0]}" ;;
        esac
        XDG_CACHE_HOME=$PWD ts-solve --example --heuristic pdb 2>notices | cmp - good.tsb
        grep -q "damaged" notices
        diff -r tsb good
    done
}

@test "processes that build a database at once agree" {
    ts-gen tiles --size 3x4 --walk 60 --count 3 >boards.tsb
    for job in 1 2 3 4; do
        XDG_CACHE_HOME=$PWD ts-solve --heuristic pdb boards.tsb >"$job.tsb" 2>>notices &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do
        wait "$job"
    done
    XDG_CACHE_HOME=$PWD ts-solve --heuristic pdb boards.tsb >later.tsb 2>>notices
    for job in 1 2 3 4; do
        cmp later.tsb "$job.tsb"
    done
    empty "$(cat notices)$(find tsb -name '*.part')"
}

@test "a signal while waiting for a database leaves a whole trace, and no database" {
    XDG_CACHE_HOME=$PWD ts-solve --example --heuristic pdb >/dev/null
    rm tsb/*.pdb
    locks=(tsb/*.lock)
    flock "${locks[0]}" env XDG_CACHE_HOME="$PWD" timeout 0.5 ts-solve --example --heuristic pdb >cut.tsb || true
    same interrupted:0 "$(ts-stat cut.tsb | cells outcome,visits)"
    [ ! -e "${locks[0]%.lock}" ]
}

@test "a cache that cannot be written costs only a notice" {
    touch file
    XDG_CACHE_HOME=$PWD/file ts-solve --example --heuristic pdb 2>notices >run.tsb
    same 26 "$(ts-stat run.tsb | cells cost)"
    grep -q "cannot save" notices
}

@test "a line that gives the size is no row of the board" {
    printf '# a puzzle\n3\n1 2 3\n4 0 6 # the middle\n7 5 8\n\n2 2\n1 0\n2 3\n' >list.txt
    same "123406758 1023" "$(starts --from list.txt)"
    refuses "but the size is 4x4" ts-gen tiles --from <(printf '4\n1 2 3\n4 0 6\n7 5 8\n')
}

@test "a board's column may have any of its usual names" {
    for name in initial_state 'Start State' Board; do
        printf '%s,optimal\n"[1, 0, 2, 3, 4, 5, 6, 7, 8]",1\n[3, 1, 2, 0, 4, 5, 6, 7, 8],1\n' "$name" >list.csv
        same "102345678 312045678" "$(starts --from list.csv)"
    done
}

@test "a number after a board is never taken for a tile" {
    echo 1 0 2 3 4 5 6 7 8 1 >list.txt
    refuses "list.txt:1: a line whose first and last numbers are equal" ts-gen tiles --from list.txt
    refuses "a number follows the board" ts-gen tiles --from <(cat list.txt && echo 7 2 4 5 0 6 8 3 1 26)
    echo 2 7 2 4 5 0 6 8 3 1 >>list.txt
    same "023456781 724506831 1 2" "$(starts --from list.txt) $(names --from list.txt)"
}

@test "a board that cannot reach the default goal draws one notice" {
    same "unsolvable unsolvable" "$(ts-gen tiles 283164705 213045678 2>found | ts-solve | ts-stat | cells outcome)"
    says "283164705 cannot reach the default goal, 012345678; if it was meant for another, give --goal"
    same 1 "$(wc -l <found)"
    same 5 "$(costs manhattan 283164705 --goal 123804765 2>found)"
    empty "$(cat found)"
}
