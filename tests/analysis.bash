# Shared by the tests of the analyses.

# depths LABEL DEPTH...: a trace with just those depths.
depths() {
    local label=$1
    shift
    printf '%s\n' "run $label" "$@" end | script_trace
}

worked_trace() {
    depths worked 0 1 2 2 2 1 2 3 3 2 1 2
}

example_trace() {
    ts-solve -q --example --idastar "$@"
}

# ternary_tree OPTION...: the balanced tree of depth 5, searched that way.
ternary_tree() {
    ts-gen tree --branching 3 --depth 5 | ts-solve "$@"
}

# oracle SCRIPT CHECK
oracle() {
    python3 -B "$ROOT/tests/oracle/$1.py" "$2"
}

# labels NAME[,NAME...]: as cells, with each stretch of equal rows given once.
labels() {
    cells "$1" | tr ' ' '\n' | uniq | xargs
}
