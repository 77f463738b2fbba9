# Loaded by every test file. It puts the built tools on PATH, gives each test a scratch folder,
# and makes a test fail when any command in it does: in a pipeline, in $(...) or in <(...).
# A command that should fail goes through `exits`, `refuses` or `run -N`.
bats_require_minimum_version 1.5.0
set -o pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${BUILD:-$ROOT/build}
PATH=$BUILD/bin:$BUILD/tests/helpers:$PATH
export ROOT BUILD XDG_CACHE_HOME=$BUILD/cache

# A file with a setup of its own calls this first.
common_setup() {
    cd "$BATS_TEST_TMPDIR" || return
    FAILURES=$BATS_TEST_TMPDIR.failures
    : >"$FAILURES"
    # The status of a subshell in an argument is lost, so it goes to a file for teardown.
    local bats_trap
    eval "bats_trap=($(trap -p ERR))"
    # shellcheck disable=SC2064 # bats's own trap is spliced in now
    trap "${bats_trap[2]}; log_failure" ERR
}

log_failure() {
    ((BASH_SUBSHELL == 0)) || echo "line ${BASH_LINENO[0]}, in a subshell: $BASH_COMMAND" >>"$FAILURES"
}

setup() {
    common_setup
}

# A file with a teardown of its own calls this last.
common_teardown() {
    [ -n "${FAILURES:-}" ] || fail "this file's setup must call common_setup" || return
    [ ! -s "$FAILURES" ] || fail "$(cat "$FAILURES")"
}

teardown() {
    common_teardown
}

fail() {
    printf '%s\n' "$@" >&2
    return 1
}

# ---- Comparing. Two empty outputs never agree: a tool that does nothing would pass. ----

# same EXPECTED ACTUAL
same() {
    [[ $1$2 = *[![:space:]]* ]] || fail "both values are empty" || return
    [ "$1" = "$2" ] || fail "expected: $1" "  actual: $2"
}

# empty ACTUAL
empty() {
    [ -z "$1" ] || fail "expected nothing" "  actual: $1"
}

# cmp [OPTION...] FILE [FILE]: as the command, which it hides so that no test can forget it.
cmp() {
    local options=() copy
    while [[ $1 = -?* ]]; do options+=("$1") && shift; done
    if [[ -f $1 || -f ${2:-} ]]; then
        command cmp "${options[@]}" "$@" || return
        [[ -s $1 || -s ${2:-} ]] || fail "cmp: both are empty"
    else
        copy=$(mktemp "$BATS_RUN_TMPDIR/cmp.XXXXXX")
        cat -- "$1" >"$copy" && cmp "${options[@]}" "$copy" "${2:--}" && rm "$copy"
    fi
}

# cksum: the checksum of standard input, which must not be empty.
cksum() {
    command cksum | awk '{ print } $2 == 0 { print "cksum: no input" >"/dev/stderr"; exit 1 }'
}

# near "EXPECTED..." "ACTUAL..." [TOLERANCE]: two lists of numbers agree.
near() {
    awk -v want="$1" -v got="$2" -v tolerance="${3:-1e-6}" 'BEGIN {
        n = split(want, w)
        bad = n == 0 || n != split(got, g)
        for (i = 1; i <= n; i++)
            bad = bad || g[i] !~ /[0-9]/ || (w[i] - g[i]) ^ 2 > tolerance ^ 2
        exit bad
    }' || fail "expected: $1" "  actual: $2"
}

# ---- Stages of pipelines. Each reads to the end, so that no writer dies of SIGPIPE. ----

# first [OPTION...]: as head.
first() {
    head "$@" && cat >/dev/null
}

# holds [OPTION...] PATTERN: as grep -q.
holds() {
    grep -q "$@" || fail "no line matches: $*" || return
    cat >/dev/null
}

# count [OPTION...] PATTERN [FILE]: as grep -c, but 0 is an answer too.
count() {
    grep -c "$@" || [ $? = 1 ]
}

# endless LINE: as yes, for a reader that stops.
endless() {
    yes -- "$1" || :
}

# copies COUNT LINE
copies() {
    endless "$2" | head -n "$1"
}

# cells NAME[,NAME...]: those columns of the TSV on standard input, as "a:b a:b ...".
cells() {
    awk -F '\t' -v names="$1" '
        NR == 1 {
            for (i = 1; i <= NF; i++) at[$i] = i
            n = split(names, name, ",")
            for (i = 1; i <= n; i++) if (!(name[i] in at)) { print "no column " name[i]; exit 1 }
            next
        }
        { for (i = 1; i <= n; i++) printf "%s%s", (i > 1 ? ":" : NR > 2 ? " " : ""), $at[name[i]] }'
}

# ---- Statuses and messages ----

# exits STATUS COMMAND...: it ends with just that status, as ts-check does with 1 on a finding.
exits() {
    local status=0
    "${@:2}" || status=$?
    [ "$status" = "$1" ] || fail "status $status, not $1: ${*:2}"
}

# says TEXT: the file `found` holds it.
says() {
    grep -qF -- "$1" found || same "... $1 ..." "$(cat found)"
}

# refuses TEXT COMMAND...: it exits 2, with one line on standard error that holds TEXT.
refuses() {
    local text=$1 status=0
    shift
    "$@" >refused.out 2>refused.err || status=$?
    same "status 2, 1 line" "status $status, $(wc -l <refused.err) line" || {
        cat refused.err >&2
        return 1
    }
    grep -qF -- "$text" refused.err || same "... $text ..." "$(cat refused.err)"
}

# swept TRACE: "yes" if it has a block of events in the levels encoding, which only a sweep writes.
swept() {
    PYTHONPATH=$ROOT/tests python3 -B -c 'import sys
from faults import FRAME_SIZE, records_of
records = records_of(open(sys.argv[1], "rb").read())
print("yes" if any(r[3:4] == b"V" and r[FRAME_SIZE] == 2 for r in records) else "no")' "$1"
}

# For tests that cap or measure memory, of which a sanitizer needs a great deal.
skip_if_sanitized() {
    [ -z "${SANITIZED:-}" ] || skip "not under a sanitizer"
}

# follow_page PAGE: each command in its console blocks prints what the page shows after it.
follow_page() {
    awk '/^```/ { inside = $0 == "```console"; next } inside' "$1" >shown
    grep '^\$ ' shown | while read -r line; do
        echo "$line"
        sh -c "${line#$ }" </dev/null 2>&1 || [ $? = 1 ]
    done >printed
    diff shown printed
}

# in_terminal COMMAND: what a terminal shows of that shell text.
in_terminal() {
    SHELL=bash script -qec "$1" /dev/null </dev/null | tr -d '\r'
}
