load common

export PYTHONDONTWRITEBYTECODE=1

setup_file() {
    "$ROOT/format-spec/conformance.py" "$BATS_FILE_TMPDIR"
}

decode() {
    "$ROOT/format-spec/decode.py" "$@"
}

# agree EXPECTED_FILE ACTUAL_FILE
agree() {
    diff "$1" "$2" >difference || {
        head -n 20 difference | cut -c 1-200
        return 1
    }
}

seeking_library() {
    tsb_listing --seek "$@"
}

# accepts READER
accepts() {
    (cd "$BATS_FILE_TMPDIR" && "$1" pass/*.tsb) >listing || true
    agree "$BATS_FILE_TMPDIR/pass.txt" listing
}

# rejects READER [UNCHECKED]: but for the files whose names hold that word.
rejects() {
    (cd "$BATS_FILE_TMPDIR" && "$1" --verdicts fail/*.tsb) >verdicts || true
    agree <(grep -v -- "-${2:-}-" "$BATS_FILE_TMPDIR/fail.txt") <(grep -v -- "-${2:-}-" verdicts)
    same 7 "$(cut -d : -f 2 "$BATS_FILE_TMPDIR/fail.txt" | sort -u | wc -l)"
}

# both_read WORD FILE...: the readers list them alike, and each has an item of that kind.
both_read() {
    local file
    for file in "${@:2}"; do
        tsb_listing "$file" >library
        decode "$file" >decoder
        agree library decoder
        grep -q "^$1 " decoder
    done
}

@test "the library reads the conformance files as they were meant" {
    accepts tsb_listing
}

@test "the library reads them alike by their indexes" {
    accepts seeking_library
}

@test "the decoder reads the conformance files as they were meant" {
    accepts decode
}

@test "the library names the failure of each faulty file" {
    rejects tsb_listing index
    rejects seeking_library
}

@test "the decoder names the failure of each faulty file" {
    rejects decode
}

@test "sizes that lie cost the library no memory" {
    skip_if_sanitized
    ulimit -v 262144
    rejects seeking_library
}

@test "both read the same problems" {
    ts-gen tiles --count 3 >boards.tsb
    ts-gen maze --size 9x9 --count 2 >mazes.tsb
    ts-gen tictactoe >game.tsb
    both_read problem boards.tsb mazes.tsb game.tsb
}

@test "both read the same depth-first traces" {
    ts-solve --example --idastar >example.tsb
    ts-gen tiles --size 4x4 --walk 60 --count 2 | ts-solve --idastar --max-nodes 100k >large.tsb
    ts-gen tree --branching 5 --depth 7 --prune 0.3 | ts-solve --dfs >tree.tsb
    ts-solve --example --idastar --heuristic misplaced --max-nodes 150k >levels.tsb
    ts-filter --depth 3:9 example.tsb >filtered.tsb
    both_read event example.tsb large.tsb levels.tsb tree.tsb filtered.tsb
    same 6293 "$(decode example.tsb | count '^event ')"
}

@test "both read the same traces with states, real costs and extras" {
    ts-solve --example --astar --record states,generated,time >astar.tsb
    ts-gen romania | ts-solve --idastar --record states >romania.tsb
    ts-gen expr --operators max,chance,min --depth 6 | ts-evaltree --trace >tree.tsb
    printf 'depth\tg\taction\n0\t0.1\t\n1\t1e-5\tgo\n1\t2.5\tstay\n' | ts-import >imported.tsb
    ts-solve --example --idastar --record none >totals.tsb
    cat astar.tsb totals.tsb romania.tsb >joined.tsb
    { printf 'type octile\nheight 49\nwidth 51\nmap\n' && for _ in {1..48}; do printf '%025d@%025d\n' 0 0; done &&
        printf '%051d\n' 0; } | tr 0 . >wall.map
    ts-gen grid --map wall.map --start 5,3 --goal 45,3 | ts-solve --astar >grid.tsb
    both_read event joined.tsb tree.tsb imported.tsb grid.tsb
}

@test "both read the same tables" {
    ts-solve --example --idastar >run.tsb
    ts-fft --binary run.tsb >spectrum.tsb
    ts-branch --binary --by-iteration run.tsb >branching.tsb
    ts-stat --binary run.tsb >totals.tsb
    both_read row spectrum.tsb branching.tsb totals.tsb
}

@test "both see that a tool failed" {
    exits 2 ts-gen tiles 112345678 | cat >failed.tsb
    same "failed.tsb: aborted" "$(exits 2 decode --verdicts failed.tsb)"
    same "failed.tsb: aborted" "$(exits 2 tsb_listing --verdicts failed.tsb)"
}
