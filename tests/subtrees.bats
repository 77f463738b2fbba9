load common

oracle() {
    python3 -B "$ROOT/tests/oracle/subtrees.py" "$1"
}

@test "subtrees agree with a naive count, in every order" {
    oracle orders
    oracle long_runs
}

@test "subtrees agree with a naive count, on searches and slices" {
    oracle searches
}

@test "ts-diff --subtrees agrees with a naive count" {
    oracle differences
}

@test "a swept search has the subtrees of a plain one" {
    ts-gen tiles '14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3' | ts-solve -q --idastar --max-nodes 300k >swept.tsb
    same yes "$(swept swept.tsb)"
    ts-view swept.tsb | cut -f 2- | ts-import -q >plain.tsb
    same "$(ts-subtrees -q plain.tsb | cells visit,path,visits)" "$(ts-subtrees -q swept.tsb | cells visit,path,visits)"
    ts-diff -q --subtrees swept.tsb plain.tsb | cut -f 1-4 >found
    same "$(printf 'path\tvisits_a\tvisits_b\tdifference')" "$(cat found)"
}

@test "a name stays one frame of a folded stack" {
    printf '%s\n' '{"depth":0}' '{"depth":1,"action":"a;b 7"}' '{"depth":2,"action":"c\nd\\"}' '{"depth":1,"action":"e"}' |
        ts-import -q --label 'x;y' | ts-subtrees --folded >found
    same 'x\x3by 1|x\x3by;a\x3bb 7 1|x\x3by;a\x3bb 7;c\nd\\ 1|x\x3by;e 1' "$(paste -sd '|' found)"
}

@test "a visit lasts until the next, which a filter may hide" {
    printf 'depth,time,tries\n0,0,1\n1,1,\n2,3,5\n1,7,\n1,15,2\n' | ts-import -q >a.tsb
    same "0:8:15 1:5:6 2:5:4 3:NA:8 4:2:NA" "$(ts-subtrees --seconds --sum tries a.tsb | cells visit,sum_tries,seconds)"
    ts-filter --depth :1 a.tsb | ts-subtrees --seconds >rows 2>found
    says "has gaps"
    same "NA NA NA NA" "$(cells seconds <rows)"
}

@test "ts-diff --subtrees notices a difference that it does not list" {
    printf 'depth,action\n0,\n1,a\n2,b\n3,c\n' | ts-import -q >a.tsb
    printf 'depth,action\n0,\n1,a\n2,b\n3,d\n' | ts-import -q >b.tsb
    exits 1 ts-diff --subtrees --depth 1 a.tsb b.tsb >rows 2>found
    says "differ only in smaller or deeper subtrees"
    same "a;b;c:1:0:-1 a;b;d:0:1:1" "$(exits 1 ts-diff --subtrees <(cat a.tsb) <(cat b.tsb) | cells path,visits_a,visits_b,difference)"
    cat a.tsb a.tsb | exits 1 ts-diff --subtrees a.tsb - >rows 2>found
    says "has no partner"
}

@test "what cannot be added up is refused" {
    ts-solve --example -o a.tsb
    refuses "only numbers can be added" ts-subtrees --sum action a.tsb
    refuses "given twice" ts-subtrees --sum h --sum h a.tsb
    refuses "--folded gives only visits" ts-subtrees --folded --sum h a.tsb
    refuses "add --subtrees" ts-diff --depth 1 a.tsb a.tsb
    refuses "compares only sizes" ts-diff --subtrees --ignore h a.tsb a.tsb
    printf 'state,g,h\na,0,3\nb,1,2\n' | ts-import -q >flat.tsb
    refuses "has no depths" ts-subtrees flat.tsb
    refuses "has no depths" ts-diff --subtrees flat.tsb a.tsb
}

# growth SMALL LARGE OPTION...: the bytes of memory that each further visit takes, rounded up.
growth() {
    local trace
    for trace in "$1" "$2"; do
        env time -f %M -o "$trace.peak" ts-subtrees -q "${@:3}" "$trace" >rows
        [ "$(wc -l <rows)" -gt 2 ] || fail "no rows" || return
        ts-stat -q "$trace" | cells visits >"$trace.visits"
    done
    echo $((($(<"$2.peak") - $(<"$1.peak")) * 1024 / ($(<"$2.visits") - $(<"$1.visits")) + 1))
}

@test "memory follows the answer in depth-first order, and is 16 bytes a visit at most in others" {
    skip_if_sanitized
    ts-gen tiles '14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3' >board.tsb
    for size in 2 5; do
        ts-solve -q --idastar --max-nodes ${size}M board.tsb >implied$size
        ts-filter --outcome expanded,cutoff implied$size >stated$size
    done
    ts-solve -q --astar --max-nodes 100k board.tsb >best1
    ts-solve -q --astar --max-nodes 1M board.tsb >best2
    [ "$(growth implied2 implied5)" -le 1 ]
    [ "$(growth stated2 stated5)" -le 1 ]
    [ "$(growth best1 best2)" -le 16 ]
    [ "$(growth best1 best2 --by-path)" -le 16 ]
    # Its pages have been to the temporary file and back.
    same "$(ts-subtrees -q implied5 | cells visit,path,visits)" "$(ts-subtrees -q stated5 | cells visit,path,visits)"
}
