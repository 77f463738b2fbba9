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
