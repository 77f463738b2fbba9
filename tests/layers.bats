#!/usr/bin/env bats
load common

# put FILE LINE...
put() {
    mkdir -p "${1%/*}"
    printf '%s\n' "${@:2}" >"$1"
}

setup() {
    common_setup
    put libtrace/tsb.h
    put libtrace/container/bytes.h
    put libtrace/reading/reader.h '#include "container/bytes.h"'
    put tools/base/memory.h '#include <tsb.h>' 'struct pool { int size; };'
    put tools/cli/tool.h '#include "base/memory.h"' '/* not struct pool { */'
    put tools/analysis/mean.c 'static const char *const names[] = {"a"};' 'static int f(void)' '{' '}'
    put tools/stat/stat.h '#include "cli/tool.h"'
    put tools/plot/plot.h
    put tools/domains/tsp/domain.c
    put tools/domains/tiles/domain.c
    put tools/ts-stat.c '#include "stat/stat.h"'
    "$ROOT/tests/check_layers.py" .
}

# finds FAULT FILE LINE...: that file, and nothing else, makes the check fail in those words.
finds() {
    put "${@:2}"
    exits 1 "$ROOT/tests/check_layers.py" . >faults
    same 1 "$(count "" <faults)"
    holds -F "$1" <faults
    rm "$2"
}

@test "the check of the layers finds an include that goes the wrong way" {
    finds "cli/ does not come before base/" tools/base/x.c '#include "cli/tool.h"'
    finds "cli/ does not come before analysis/" tools/analysis/deep/x.c '#include "../../cli/tool.h"'
    finds "stat/ does not come before plot/" tools/plot/x.c '#include "stat/stat.h"'
    finds "several tools: plot, stat" tools/ts-x.c '#include "stat/stat.h"' '#include "plot/plot.h"'
    finds "private to the library" tools/plot/x.c '#include <container/bytes.h>'
    finds "the library may not use the tools" libtrace/codec/x.c '#include "base/memory.h"'
    finds "reading/ does not come before writing/" libtrace/writing/x.c '#include "reading/reader.h"'
    finds "reading/ does not come before codec/" libtrace/codec/x.c '#include "reading/reader.h"'
}

@test "the check of the layers finds state in an analysis, and names that are used twice" {
    finds "struct tool" tools/analysis/x.h 'struct tool;'
    finds "no global state: int calls" tools/analysis/x.c 'int calls;'
    finds "no global state: static const char *last" tools/analysis/x.c 'void f(void)' '{' '    static const char *last = "";' '}'
    finds "each defines the tag pool" tools/plot/x.h 'enum pool { A };'
    finds "they share a name" tools/plot/stat.h
    finds "they share a name" tools/plot/domain.c
}
