#!/usr/bin/env bats
# Columns of the user's own: none is dropped or rounded.
load common

# column NAME [TRACE]: its type, and then its values, as the library reads them.
column() {
    tsb_listing "${2:-trace}" | awk -v name="\"$1\"" '
        $1 == "run" {
            for (at = NF; $at !~ /^\[/; at--) {}
            count = split(substr($at, 2, length($at) - 2), names, ",")
            for (i = 1; i <= count; i++) if (names[i] == name) back = count - i + 1
            if (!back) exit 1
            split("integer real text", types)
            print at == NF ? "real" : types[$(NF - back + 1) + 1]
        }
        $1 == "event" { print $(NF - back + 1) }' | tr -d '"'
}

# gives EXPECTED CELL...: the column x with those cells, in a TSV log.
gives() {
    { printf 'depth\tx\n' && printf '0\t%s\n' "${@:2}"; } | ts-import -q >trace
    same "$1" "$(column x | xargs)"
}

# gives_json EXPECTED VALUE...
gives_json() {
    printf '{"depth":0,"x":%s}\n' "${@:2}" | ts-import -q >trace
    same "$1" "$(column x | xargs)"
}

# How many times the trace adds or widens a column in mid-run.
changes() {
    PYTHONPATH=$ROOT/tests python3 -B -c 'from faults import records_of
print(sum(r[3:4] == b"X" for r in records_of(open("trace", "rb").read())))'
}

@test "a hash and a reason are both kept exactly" {
    printf 'depth,hash,reason\n0,9007199254740993,open\n1,18014398509481985,too deep\n' | ts-import >trace
    same "integer 9007199254740993 18014398509481985" "$(column hash | xargs)"
    same "text open too%20deep" "$(column reason | xargs)"
}

@test "a column has the narrowest type that holds every value" {
    gives "integer 1 - -9223372036854775808 9223372036854775807 5 - -" \
        1 NA -9223372036854775808 9223372036854775807 +5 None -
    gives "real 1 2.5 nan inf -0 10000000000" 1 2.5 NA inf -0 1e10
    gives "real 100 0.25" 1e+02 25e-2
    gives "text 1 1.50 +5 - x" 1 1.50 +5 NA x
    gives "text 7 007" 7 007
    gives "text 1234 1e10" 1234 1e10
    gives "text 1 18446744073709551615" 1 18446744073709551615
    gives "text 0.5 9007199254740993" 0.5 9007199254740993
    gives "text 9007199254740993.0" 9007199254740993.0
    gives "real 9007199254740992 1e+20" 9007199254740992.0 100000000000000000000.000000
    gives "text 0.5 3,4" 0.5 3,4
    gives "text False TRUE" False TRUE
    gives "text 12 NA" '\x312' '"NA"'
}

@test "a stray cell that makes numbers text gets a notice" {
    printf 'depth,score\n0,1\n1,(3)\n' | ts-import 2>found >trace
    says "'score' is kept as text, since it has '(3)'"
}

@test "JSON says which values are text" {
    gives_json "integer 1 -" 1 null
    gives_json "real 10000000000 nan -inf" 1e10 NaN -Infinity
    gives_json "text 12 NA" '"12"' '"NA"'
    gives_json "text true false -" true false null
    gives_json "text 5 1%20[2%203] a=1" '[5]' '[1,[2,3]]' '{"a":1}'
}

@test "what ts-view prints reads back to the same values and types" {
    printf '{"depth":0,"i":%s,"r":%s,"t":%s}\n' 9007199254740993 0.5 '"007"' null 1e17 '"12"' \
        -1 -Infinity '"NA"' 0 null '"a\tb"' 1 2 null | ts-import -q >first
    for format in tsv jsonl posthoc; do
        ts-view --to $format first | ts-import -q >trace
        for name in i r t; do
            same "$(column $name first)" "$(column $name)"
        done
    done
}

@test "a column may widen, or begin, after the run has been written for a while" {
    awk 'BEGIN { print "depth,a,b,c,d,g,h,f\n0,1,,9007199254740993,0.5,0,1,1"
        for (i = 0; i < 70000; i++) print "1,1,,2,0.5,1,1,2"
        print "1,1.5,late,0.5,9007199254740993,1,1,3" }' | ts-import >trace
    same "real 1 1.5" "$(column a | uniq | xargs)"
    same "text - late" "$(column b | uniq | xargs)"
    same "text 9007199254740993 2 0.5" "$(column c | uniq | xargs)"
    same "text 0.5 9007199254740993" "$(column d | uniq | xargs)"
    same "real nan 3" "$(column priority | uniq | xargs)"
    same 5 "$(changes)"
}

@test "a key that starts late is kept, or else refused" {
    copies 70000 '{"depth":1}' >start
    cat start <(echo '{"depth":1,"h":4,"open":5}') | ts-import -q >trace
    same "integer - 5" "$(column open | uniq | xargs)"
    same 4 "$(ts-view trace | tail -1 | cut -f8)"
    cat start <(echo '{"depth":1,"time":4}') >log
    refuses "log:70001: the column 'time' starts too late" ts-import -q log
}

@test "64 columns are kept beside the time, and one more is refused" {
    printf 'depth,time,%s\n0,1,%s\n' "$(seq -s, -f 'c%g' 65)" "$(seq -s, 65)" >log
    refuses "log:2: 'c65' is one more than the 64 columns" ts-import log
    ts-import --ignore c1 log >trace
    same "integer 65" "$(column c65 | xargs)"
}

@test "a column that cannot have its role keeps its values under another name" {
    printf 'depth,time\n0,12:30:05\n' | ts-import >trace
    same "text 12:30:05" "$(column logged_time | xargs)"
    printf 'iteration,depth\n1,0\n2,1\n3,1\n' | ts-import -q >trace
    same "integer 1 2 3" "$(column logged_iteration | xargs)"
    printf 'ply,depth,logged_depth\n0,5,7\n' | ts-import >trace
    same "integer 7 integer 5" "$({ column logged_depth && column logged_depth_; } | xargs)"
}

@test "Posthoc's properties, and what solvers add to a node, are columns too" {
    printf 'events:\n- {type: expanding, id: 1, x: 3, tag: "3", depth: 9}\n' | ts-import >trace
    same "integer 3 text 3 integer 9" "$({ column x && column tag && column logged_depth; } | xargs)"
    printf '0.1 branched 1 0 M 5 1.5 3 8\n0.2 integer 2 1 L 6\n' | ts-import -q >trace
    same "real 1.5 nan integer 3 - integer 8 -" \
        "$({ column infeasibility && column fractional && column column_9; } | xargs)"
    printf '0:0:1 %s\n' 'N 0 1 3' 'I 1 \ibound:\t5\nnr:\t1' 'P 1 2' 'A 1 odd' | ts-import -q >trace
    same "integer 1 text odd" "$({ column nr && column info; } | xargs)"
}
