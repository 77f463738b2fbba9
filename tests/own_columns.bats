#!/usr/bin/env bats
# Columns of the user's own, and runs with no tree, in ts-view, ts-filter and ts-diff.
load common

# trace LINE...: see script_trace.c.
trace() {
    printf '%s\n' "$@" | script_trace
}

# column TYPE VALUE...: a run with one extra, called x.
column() {
    trace "run r $1:x" "$(printf '0 2 0 0 0 - %s\n' "${@:2}")" end
}

# differ STATUS "TYPE VALUE..." "TYPE VALUE..." [OPTION...]: the report goes to `found`.
differ() {
    # shellcheck disable=SC2086 # several words
    column $2 >a.tsb && column $3 >b.tsb
    exits "$1" ts-diff "${@:4}" a.tsb b.tsb >found
    test -s found
}

# The root's values come after its block has been written.
ON_RETURN=('run r h integer:score text:why' 'open 0 0 0 0 0 - ? ?' 'open 1 2 0 0 0 - ? ?' flush
    'close 0 0 0 5 0 - -9007199254740993 mate' 'close 0 0 0 6 0 - 9007199254740993 best' end)
CHANGING=('run r changing integer:n' '0 0 0 0 0 - 9007199254740993' 'extra 1 real:late'
    'extra 0 text:n' '1 2 0 0 0 - many 0.5' end)

@test "integers keep all 64 bits" {
    local values=(9007199254740993 -9223372036854775808 9223372036854775807 0)
    column integer "${values[@]}" '?' >run.tsb
    same "${values[*]} NA" "$(ts-view run.tsb | cells x)"
    for format in jsonl posthoc; do
        same "${values[*]} null" \
            "$(ts-view --to $format run.tsb | sed -n 's/.*"state":null,"x":\(.*\)}.*/\1/p' | xargs)"
    done
}

@test "text is printed as it is, and never passes for a missing value" {
    column text 007 1e5 1,5 Inf true NA '?' e2e4 2nd '' >run.tsb
    same '007 1e5 1,5 Inf true \x4eA NA e2e4 2nd \x00' "$(ts-view run.tsb | cells x)"
    same '"007" "1e5" "1,5" "Inf" "true" "NA" null "e2e4" "2nd" "" ' \
        "$(ts-view --to jsonl run.tsb | sed 's/.*"x"://; s/}$//' | tr '\n' ' ')"
}

@test "ts-import reads the same values back" {
    trace 'run r integer:i real:r text:t text:digits' '0 0 0 0 0 - 9007199254740993 0.1 007 1' \
        '1 2 0 0 0 - ? 1e300 NA 2' '1 2 0 0 0 - -9223372036854775808 inf true -3' \
        '1 2 0 0 0 - 0 ? ? 1e3' '1 2 0 0 0 - 1 3  1,5' end >run.tsb
    for format in jsonl posthoc; do
        ts-view --to $format run.tsb | ts-import | ts-view --to jsonl |
            cmp - <(ts-view --to jsonl run.tsb)
    done
    ts-view run.tsb | cut -f 1-14 | ts-import | ts-view | cmp - <(ts-view run.tsb | cut -f 1-14)
}

@test "a long text has room in its row" {
    column text a "$(copies 100000 "'" | tr -d '\n')" b | ts-view >rows
    same "1 400000 1" "$(awk -F '\t' 'NR > 1 { print length($12) }' rows | xargs)"
}

@test "values given on return, and columns that change, are ordinary columns" {
    trace "${ON_RETURN[@]}" >late.tsb
    trace "${CHANGING[@]}" >changing.tsb
    local expected='9007199254740993:best:NA:NA -9007199254740993:mate:NA:NA'
    expected+=' NA:NA:9007199254740993:NA NA:NA:many:0.5'
    same "$expected" "$(ts-view late.tsb changing.tsb | cells score,why,n,late)"
    same "$expected" "$(cat late.tsb changing.tsb | ts-view | cells score,why,n,late)"
    same "$expected" "$(cat late.tsb changing.tsb | ts-filter | ts-view | cells score,why,n,late)"
    same "type.n:text type.late:real" \
        "$(ts-view --header changing.tsb | awk 'NR == 1 || $2 ~ /^type/' | cells field,value)"
}

@test "ts-diff compares integers exactly, and with reals by value" {
    differ 0 "integer 1 ? 9007199254740993" "integer 1 ? 9007199254740993"
    differ 1 "integer 1 9007199254740993" "integer 1 9007199254740992"
    says "visit 1: x is 9007199254740993 in A, 9007199254740992 in B"
    differ 0 "integer 3 ? 9007199254740992" "real 3.0 ? 9007199254740992"
    differ 1 "integer 9007199254740993" "real 9007199254740992"
    differ 1 "integer 3" "real 3.0000000000001"
    differ 0 "integer 3" "real 3.01" --tolerance 0.1
    differ 1 "integer 0" "integer ?"
    says "x is 0 in A, NA in B"
}

@test "ts-diff compares text" {
    differ 0 "text a ? b" "text a ? b"
    differ 1 "text same b" "text same B"
    says "visit 1: x is b in A, B in B"
    says $'\tsame'
    differ 1 "text 007" "integer 7"
    differ 0 "text a" "text b" --ignore x
}

@test "ts-diff sees late values, and columns that came late, from pipes too" {
    trace "${ON_RETURN[@]}" | exits 1 ts-diff - <(trace "${ON_RETURN[@]/best/worst}") >found
    says "visit 0: why is best in A, worst in B"
    trace "${CHANGING[@]}" | exits 1 ts-diff - <(trace "${CHANGING[@]/0.5/0.75}") >found
    says "visit 1: late is 0.5 in A, 0.75 in B"
}

@test "a run with no tree shows no depths, and is refused where they are needed" {
    printf '%s\n' state,g A,0 B,1 C,2 | ts-import -q >run.tsb
    same "1:NA:NA:B" "$(ts-filter --visits 1 run.tsb | ts-view | cells visit,parent,depth,state)"
    for command in "ts-filter --"{"depth 0","subtree 0","ancestors 0",solution-path} \
        "ts-view --to "{dot,posthoc}; do
        # shellcheck disable=SC2086 # several words
        refuses "has no depths" $command run.tsb
    done
    ts-diff run.tsb run.tsb >found
    says "the same 3 visits"
    same 0 "$(count 'depth\|parent' found)"
}
