#!/bin/sh
# count.sh REPORT...: adds up TAP reports, and fails if any test did.
exec awk '
    /^(not )?ok .*# (skip|SKIP)/ { skipped++; next }
    /^ok [0-9]/ { passed++ }
    /^not ok/ { failed++ }
    END {
        printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
        exit failed > 0
    }' "$@"
