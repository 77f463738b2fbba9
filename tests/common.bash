# Loaded by every test file: the built tools on PATH, and a scratch folder to work in.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${BUILD:-$ROOT/build}
PATH=$BUILD/bin:$BUILD/tests/helpers:$PATH
export ROOT BUILD XDG_CACHE_HOME=$BUILD/cache

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# same EXPECTED ACTUAL
same() {
    [ "$1" = "$2" ] || {
        printf 'expected: %s\n  actual: %s\n' "$1" "$2" >&2
        return 1
    }
}

# near "EXPECTED..." "ACTUAL..." [TOLERANCE]: two lists of numbers agree.
near() {
    awk -v want="$1" -v got="$2" -v tolerance="${3:-1e-6}" 'BEGIN {
        n = split(want, w)
        bad = n != split(got, g)
        for (i = 1; i <= n; i++)
            bad = bad || g[i] !~ /[0-9]/ || (w[i] - g[i]) ^ 2 > tolerance ^ 2
        exit bad
    }' || same "$1" "$2"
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

# For tests that cap or measure memory, of which a sanitizer needs a great deal.
skip_if_sanitized() {
    [ -z "${SANITIZED:-}" ] || skip "not under a sanitizer"
}

# in_terminal COMMAND: what a terminal shows of that shell text.
in_terminal() {
    SHELL=bash script -qec "$1" /dev/null </dev/null | tr -d '\r'
    return "${PIPESTATUS[0]}"
}
