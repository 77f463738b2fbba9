#!/usr/bin/env bats
load common

# build PROGRAM FILE...: those files take the place of the build's own, and so does any list of kinds here.
build() {
    # shellcheck disable=SC2046,SC2086 # lists of flags
    "${CC:-cc}" -std=c11 -D_GNU_SOURCE -Wall -Wextra -Wconversion -Werror -I. -I"$ROOT/tools" -I"$ROOT/libtrace" ${CFLAGS-} \
        -o "$@" "$BUILD/obj/modules.a" "$BUILD/lib/libtsb.a" $(pkg-config --silence-errors --libs libdeflate) -lcsv -lz -lm -pthread
}

@test "the example of a domain needs only its file and its line" {
    mkdir domains
    echo 'KIND(steps)' >domains/kinds.def
    for tool in ts-gen ts-solve; do
        build "$tool" "$ROOT"/{examples/extending/steps,tools/domains/kinds}.c "$BUILD/obj/tools/$tool.o"
    done
    # 100 is 1100100: six doublings and two additions.
    for search in --astar --idastar --bfs --dfbnb; do
        same solved:8 "$(./ts-gen steps 100 | ./ts-solve "$search" | ts-stat | cells outcome,cost)"
    done
}

@test "the example of an analysis needs only its file, its line and a main" {
    mkdir analysis
    { cat "$ROOT/tools/analysis/kinds.def" && echo 'ANALYSIS(mean)'; } >analysis/kinds.def
    build ts-mean "$ROOT"/examples/extending/{ts-mean,mean}.c
    build ts-merge "$ROOT"/{examples/extending/mean,tools/merge/recognise}.c "$BUILD/obj/tools/ts-merge.o"
    printf 'depth,score\n0,10\n1,\n1,20\n' | ts-import -q -o a.tsb
    printf 'depth,score\n0,60\n' | ts-import -q -o b.tsb
    same "2:15 1:60" "$(./ts-mean --field score a.tsb b.tsb | cells count,mean)"
    same 3:30 "$(./ts-mean --field score --pool a.tsb b.tsb | cells count,mean)"
    for shard in a b; do
        ./ts-mean --field score --pool "$shard.tsb" -o "mean-$shard.tsb"
    done
    same 3:30 "$(./ts-merge mean-a.tsb mean-b.tsb | cells count,mean)"
    ./ts-mean --field depth --pool b.tsb -o depths.tsb
    refuses "ts-mean --field depth" ./ts-merge mean-a.tsb depths.tsb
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
    build ts-solve repeat.c "$ROOT/tools/search/search_settings.c" "$BUILD/obj/tools/ts-solve.o"
    same 724506831/repeat/manhattan/times=5:5 "$(./ts-solve --example --repeat --times 5 | ts-stat | cells run,visits)"
    refuses "--times does not apply to --astar; use it with --repeat" ./ts-solve --example --times 5
}
