#!/bin/bash
# run.sh SUITE FILE...: runs bats files and cmocka programs side by side, and counts their tests.
# The reports stay in $BUILD/results/SUITE/.
set -euo pipefail

# Tests run make themselves, and must not inherit the settings of the one that runs them.
unset MAKEFLAGS MAKELEVEL MFLAGS ONLY SKIP

run_file() {
    local file=$1 report status=0 command=("$1")
    report=$results/$(basename "$file").tap
    if [[ $file == *.bats ]]; then
        command=(bats --tap --print-output-on-failure "$file")
    fi
    SECONDS=0
    CMOCKA_MESSAGE_OUTPUT=TAP "${command[@]}" </dev/null >"$report" 2>&1 || status=$?
    if ((status != 0)) && ! grep -q '^not ok' "$report"; then
        echo "not ok - ended with status $status" >>"$report"
    fi
    echo "$file: $("$(dirname "$0")/count.sh" "$report") (${SECONDS} s)"
    if ((status != 0)); then
        grep -v '^ok' "$report"
    fi
}

results=$BUILD/results/$1
shift
(($# > 0)) || {
    echo "run.sh: no tests were chosen" >&2
    exit 2
}
rm -rf "$results"
mkdir -p "$results"
export results
export -f run_file
# shellcheck disable=SC2016 # for the inner shell
printf '%s\0' "$@" | xargs -0 -n 1 -P "${JOBS:-1}" bash -c 'run_file "$1"' "$0"
"$(dirname "$0")/count.sh" "$results"/*.tap
