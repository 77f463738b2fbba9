#!/usr/bin/env bats
load common

@test "the domain in ARCHITECTURE.md needs only its file and its line" {
    mkdir domains
    echo 'KIND(steps)' >domains/kinds.def
    awk '/^```/ { taking = $0 == "```c"; next } taking' "$ROOT/ARCHITECTURE.md" >steps.c
    local compile=("${CC:-cc}" -std=c11 -D_GNU_SOURCE -Wall -Wextra -Wconversion -Werror -I. -I"$ROOT/tools" -I"$ROOT/libtrace")
    "${compile[@]}" -c steps.c "$ROOT/tools/domains/kinds.c"
    for tool in ts-gen ts-solve; do
        # shellcheck disable=SC2046,SC2086 # lists of flags
        "${compile[@]}" ${CFLAGS-} -o "$tool" steps.o kinds.o "$BUILD/obj/tools/$tool.o" "$BUILD/obj/modules.a" \
            "$BUILD/lib/libtsb.a" $(pkg-config --silence-errors --libs libdeflate) -lcsv -lz -lm -pthread
    done
    # 100 is 1100100: six doublings and two additions.
    for search in --astar --idastar --bfs --dfbnb; do
        same solved:8 "$(./ts-gen steps 100 | ./ts-solve "$search" | ts-stat | cells outcome,cost)"
    done
}

@test "an algorithm with an option of its own needs only its file and its line" {
    mkdir search
    { cat "$ROOT/tools/search/algorithms.def" && echo 'ALGORITHM(repeat)'; } >search/algorithms.def
    cat >repeat.c <<'END'
#include "search/algorithms.h"
#include "search/engines/walker.h"

static const struct search_option times = {{"times", "N", "visits", .parse = option_count}, .usual.count = 3};

static bool search(struct run *run)
{
    struct walker walker;
    tsb_outcome outcome;
    for (uint64_t i = 0; i < value_of(run->settings, &times).count; i++)
        if (!walker_begin(run, &walker, NULL) || !walker_visit(&walker, &outcome))
            return false;
    return walker_finish(run, "it never moves");
}

const struct algorithm repeat_algorithm = {"repeat", "visit the start", search, .options = {&times}};
END
    # shellcheck disable=SC2046,SC2086 # lists of flags
    "${CC:-cc}" -std=c11 -D_GNU_SOURCE -I. -I"$ROOT/tools" -I"$ROOT/libtrace" ${CFLAGS-} -o ts-solve repeat.c \
        "$ROOT/tools/search/search_settings.c" "$BUILD/obj/tools/ts-solve.o" "$BUILD/obj/modules.a" \
        "$BUILD/lib/libtsb.a" $(pkg-config --silence-errors --libs libdeflate) -lcsv -lz -lm -pthread
    same 724506831/repeat/manhattan/times=5:5 "$(./ts-solve --example --repeat --times 5 | ts-stat | cells run,visits)"
    refuses "--times does not apply to --astar; use it with --repeat" ./ts-solve --example --times 5
}
