#!/usr/bin/env bats
# The headline's exact figures, from independent programs and from Korf's paper of 1985.
# `make test-compiler` runs this file alone, with only the tools that tests.mk lists for it.
load common

# with_each_width COMMAND...: with plain code, with AVX2 at most, and with all that the machine has.
with_each_width() {
    TS_VECTORS=none "$@"
    TS_VECTORS=avx2 "$@"
    (unset TS_VECTORS && "$@")
}

example() {
    ts-solve -q --idastar </dev/null >run.tsb
    same 26:5:6293:3837:6288 "$(ts-stat run.tsb | cells cost,iterations,visits,expanded,generated)"
    same "18:25 20:189 22:832 24:3253 26:1994" "$(ts-stat --by-iteration run.tsb | cells threshold,visits)"
    same "5 18 33 32 54 91 162 184 290 358 530 543 672 590 640 492 482 364 323 159 109 86 45 24 5 1 1" \
        "$(ts-depthcount run.tsb | cells nodes)"
    near "0.505637 1 0.939153 0.109808 0.437074" "$(ts-fft --tsv run.tsb | first -n 6 | cells strength)"
    ts-fft run.tsb | ts-smooth -n4 >spec.tsv
    same 3147 "$(wc -l <spec.tsv)"
    near "0.687220 0.774663 0.688554 0.487352 0.428301" "$(head -n 6 spec.tsv | cells strength)"
}

large_searches() {
    ts-solve -q --example --idastar --heuristic misplaced >run.tsb
    same 19:461146 "$(ts-stat run.tsb | cells iterations,visits)"
    ts-solve -q --example --idastar --heuristic manhattan-blank >run.tsb
    same 10:15498 "$(ts-stat run.tsb | cells iterations,visits)"

    ts-gen tiles "13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6" | ts-solve --idastar --max-nodes 16000000 >run.tsb
    same yes "$(swept run.tsb)"
    same 55:15300441 "$(ts-stat run.tsb | cells length,generated)"
    # The totals are the search's own word. This decodes the visits, of which the roots are not generated.
    same 15300441 "$(ts-depthcount run.tsb | awk 'NR > 2 { sum += $3 } END { print sum }')"
}

@test "the example board has its published counts and spectrum" {
    with_each_width example
}

@test "searches large enough to be swept have their published counts" {
    with_each_width large_searches
}
