#!/usr/bin/env bats
# The examples of recording one's own search.
load common

EXAMPLES=$ROOT/examples/recording

RELEASED=$ROOT/tests/kept/1/programs

# build COMPILER FILE [PROGRAM [HEADER_FOLDER]]: against the shared library, as a user would.
build() {
    ln -sf "$BUILD"/lib/libtsb.so.*.*.* libtsb.so.1
    # shellcheck disable=SC2086
    $1 ${CFLAGS-} -Wall -Wextra -Werror -I"${4:-$ROOT/libtrace}" "$2" \
        libtsb.so.1 -Wl,-rpath,"$PWD" -o "${3:-search}"
}

# extract_programs MAN_PAGE: into 1.c, 2.c, ...
extract_programs() {
    awk '/^\.Ed/ { file = "" } file { sub(/\\e/, "\\"); print > file } /^\.Bd/ { file = ++n ".c" }' "$1"
}

# released_programs_work HEADER_FOLDER
released_programs_work() {
    extract_programs "$RELEASED/libtsb.3"
    build "${CC:-cc}" "$RELEASED/depth_first.c" depth_first "$1"
    build "${CXX:-c++}" "$RELEASED/best_first.cpp" best_first "$1"
    build "${CC:-cc}" 1.c binary_tree "$1"
    build "${CC:-cc}" 2.c count "$1"
    for program in depth_first best_first binary_tree; do
        "./$program" >"$program.tsb"
        same "$(cd "$RELEASED" && tsb_listing "$program.tsb")" "$(tsb_listing "$program.tsb")"
    done
    same 1024 "$(./count <binary_tree.tsb)"
}

@test "depth-first, from C: the tree of six queens" {
    build "${CC:-cc}" "$EXAMPLES/depth_first.c"
    same "1 6 20 36 46 40 4" "$(./search - | ts-depthcount | cells nodes)"
    same "4 solutions" "$(./search 2>&1)"
    run -1 ./search /dev/full
    [[ $output = *"tsb: /dev/full: No space left"* ]]
}

@test "best-first, from C++: 100 is 1100100, so six doublings and two additions" {
    build "${CXX:-c++}" "$EXAMPLES/best_first.cpp"
    ./search trace
    same "solved:8" "$(ts-stat trace | cells outcome,cost)"
    same "1 2 3 6 12 24 25 50 100" "$(ts-stat --path trace | cells state)"
    ts-check trace | holds optimal
}

@test "printed rows, from Python: the jugs take six moves" {
    python3 "$EXAMPLES/print_rows.py" | ts-import --search graph >trace
    same "NA fill pour empty pour fill pour" "$(ts-stat --path trace | cells action)"
    ts-check trace | holds verdict
}

@test "the recorder's manual: a tree of 31 nodes whose root is worth 16, and a path of cost 3" {
    extract_programs "$ROOT/man/tsb_record.3"
    build "${CC:-cc}" 1.c nested
    build "${CC:-cc}" 2.c by_id
    ./nested && ./by_id
    same "31:16" "$(ts-count --max leaves tree.tsb | cells count,max_leaves)"
    same "start:0 middle:1 goal:3" "$(ts-stat --path path.tsb | cells state,g)"
}

@test "from C++, tsb_set takes enums and strings, and TSB_ENTER leaves on an exception" {
    cat >types.cpp <<'END'
#include <string>
#include <tsb.h>
enum Plain { LOW = -3 };
enum class Scoped : char { HIGH = 7 };
int main()
{
    tsb_recorder *trace = tsb_record("-", "types");
    TSB_ENTER(static_cast<tsb_recorder *>(nullptr));
    try {
        TSB_ENTER(trace);
        tsb_set(trace, "a", LOW);
        tsb_set(trace, "b", Scoped::HIGH);
        tsb_set(trace, "c", std::string(2, 'x'));
        tsb_set(trace, "d", 0.5f);
        tsb_set(trace, "e", sizeof(char) == 1);
        tsb_set(trace, "i", ~0ULL);
        throw 1;
    } catch (int) {
        TSB_ENTER(trace);
    }
    return tsb_close(trace);
}
END
    build "${CXX:-c++} -std=c++11 -Wconversion -Wpedantic" types.cpp
    same "0:-3:7:xx:0.5:1:18446744073709551615 0:NA:NA:NA:NA:NA:NA" \
        "$(./search | ts-view | cells depth,a,b,c,d,e,i)"
}

@test "the manual's two programs: a binary tree of depth 10 has 1024 leaves" {
    extract_programs "$ROOT/man/libtsb.3"
    build "${CC:-cc}" 1.c record
    build "${CC:-cc}" 2.c count
    same 1024 "$(./record | ./count)"
}

@test "the programs of release 1.0.0 compile unchanged and record what they did" {
    released_programs_work "$ROOT/libtrace"
}

@test "they need no recompiling: built with that release's header, they run on this library" {
    released_programs_work "$RELEASED"
}
