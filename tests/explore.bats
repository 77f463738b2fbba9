load common

checks() {
    PYTHONDONTWRITEBYTECODE=1 "$ROOT/tests/explore_checks.py" "$@"
}

# answer TRACES PYTHON QUESTION [PARAMETER...]: an expression over that answer, which is called a.
answer() {
    checks answer "$1" "${@:3}" | python3 -c "import json; a = json.load(open(0)); print($2)"
}

# solve_twice OPTION...: the problems on standard input as plain.tsb, and with states as twin.tsb.
solve_twice() {
    cat >problems.tsb
    ts-solve -q "$@" problems.tsb -o plain.tsb
    ts-solve -q "$@" --record states,generated problems.tsb -o twin.tsb
}

setup_file() {
    ts-gen tiles '14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15' |
        ts-solve --idastar -o "$BATS_FILE_TMPDIR/large.tsb"
    ts-gen tiles --size 4x4 | ts-solve -q --idastar --heuristic misplaced --max-nodes 50000000 \
        -o "$BATS_FILE_TMPDIR/huge.tsb"
}

@test "every number is that of ts-view and ts-subtrees, and replayed states are the true ones" {
    local run
    while IFS='|' read -r -a run; do
        # shellcheck disable=SC2086 # lists of words
        ts-gen ${run[0]} | solve_twice ${run[1]}
        cat plain.tsb >>all.tsb
        cat twin.tsb >>twins.tsb
    done <<END
tiles --distance 16|--idastar
tiles --size 5x5 --walk 14|--astar
maze --size 9x7 --loops 0.2|--lrta --trials 2
romania|--ucs
tsp --cities 6|--dfbnb
tsp --cities 9|--hill first
queens 8|--hill steepest --sideways 5
END
    checks numbers all.tsb twins.tsb
}

@test "so it is for generated nodes, filtered runs and game trees" {
    {
        ts-gen romania | ts-solve --record states,generated
        ts-solve --example --record states,generated --max-nodes 300 -q | ts-filter --where 'g != 3'
        ts-solve --example --idastar --record states | ts-filter --visits 700:1000
        ts-gen expr --operators max,min --depth 4 | ts-evaltree --trace
    } >all.tsb
    checks numbers all.tsb
}

@test "64-bit numbers stay exact, and markup stays text" {
    cat >log.tsv <<'END'
visit	parent	depth	state	key	the </script> "cost"
4294967296	NA	0	</script><b>	9223372036854775807	0.1
4294967299	4294967296	1	<!-- "é" &amp;	-9007199254740993	NA
9007199254740993	4294967296	1	<img src=x>	9007199254740992	1e300
9007199254740995	4294967299	2	' + x + '	NA	-2
END
    ts-import -q --label '</script><h1>' log.tsv -o '<b> x.tsb'
    same 9007199254740995 "$(ts-view '<b> x.tsb' | cells visit | awk '{ print $NF }')"
    cp '<b> x.tsb' log.tsb
    checks numbers log.tsb
    ts-explore '<b> x.tsb' --find "state == '</script><b>'" -o page.html
    same 0 "$(count -e '<h1>' -e '<img src=x' -e 'script><b>' page.html)"
    PYTHONPATH=$ROOT/tests python3 -B -c 'from explore_client import *
data = offline_data("page.html")
print(data["runs"]["runs"][0]["label"], data["runs"]["runs"][0]["source"], data["stored"][0]["matches"])' >found
    says "</script><h1> ts-filter '<b> x.tsb' {\"state == '</script><b>'\": {'visits': [4294967296], 'more': False}}"
}

@test "puzzles are boards, and a state that cannot be replayed is not made up" {
    ts-gen tiles 312045678 | ts-solve -o tiles.tsb
    same "['3 1 2/. 4 5/6 7 8', '. 1 2/3 4 5/6 7 8']" "$(answer tiles.tsb 'a["path"]["board"]' node visit=1)"
    ts-gen tictactoe | ts-evaltree --trace -o game.tsb
    same "X O ./. . ./. . ." "$(answer game.tsb 'a["path"]["board"][2]' node visit=2)"
    # Below visit 6, X's second move is pruned, and with it O's two replies and X's last moves.
    same "XOX/OXO/.X. XOX/OXO/OX. XOX/OXO/OXX XOX/OXO/.XO XOX/OXO/XXO XOX/OXO/..X" \
        "$(answer game.tsb '*a["waiting"]["state"]' playback played=9)"
    same "XOX/OXO/.X. XOX/OXO/..X" "$(answer game.tsb '*a["generated"]["state"]' node visit=6 last=6)"
    printf 'id,parent\n123405678,\n123450678,123405678\n' | ts-import -q -o own.tsb
    same "tiles False" "$(answer own.tsb 'a["board"], a["has_map"]' run)"
    printf 'id,parent\n123405678,\n876504321,123405678\n' | ts-import -q -o own.tsb
    same "None True" "$(answer own.tsb 'a["board"], a["has_map"]' run)"

    ts-gen queens 4 --start 1,1,1,1 | ts-solve -q --hill steepest --max-depth 1 --restarts 1 -o queens.tsb
    same "['Q Q Q Q/. . . ./. . . ./. . . .', None]" "$(answer queens.tsb 'a["children"]["board"]' node)"
    ts-solve --example --idastar | ts-filter --depth 2: -o cut.tsb
    same "{None}" "$(answer cut.tsb 'set(a["children"]["state"])' node)"
}

@test "playback has the open list after each visit, or says why not" {
    ts-gen maze --size 12x12 --loops 0.4 | solve_twice --weight 3
    ts-solve --weight 3 --record generated problems.tsb -o generated.tsb
    checks open_list generated.tsb twin.tsb
    ts-gen romania | solve_twice
    checks open_list twin.tsb twin.tsb
    answer plain.tsb 'a["why_no_open_list"]' playback | holds -e '--record generated'
    same "3 False" "$(answer twin.tsb 'a["end"], a["whole"]' playback played=3)"
}

@test "mazes, graphs and a user's own states are placed on their maps" {
    ts-gen maze --size 9x7 --loops 0.2 | solve_twice
    checks places plain.tsb twin.tsb
    ts-gen romania | solve_twice
    checks places plain.tsb twin.tsb
    ts-view twin.tsb | ts-import -q -o own.tsb
    checks places own.tsb own.tsb
}

@test "two runs part where ts-diff says" {
    ts-solve --example --idastar -o a.tsb
    ts-solve --example --idastar --heuristic linear-conflict -o b.tsb
    ts-filter a.tsb --visits :99 -o c.tsb
    exits 1 ts-diff a.tsb b.tsb >found
    says "first difference at visit 7: outcome is expanded in A, cutoff in B; h is 16 in A"
    same "[7, 7] ['outcome', 'h']" "$(answer "a.tsb b.tsb" 'a["visits"], a["differs"]' parting other=1)"
    same "[100, None]" "$(answer "a.tsb c.tsb" 'a["visits"]' parting other=1)"
    same "False 6293" "$(answer "a.tsb a.tsb" 'a["parted"], a["matched"]' parting other=1)"
}

@test "the offline file of a large run holds its heaviest subtrees and its solution in under 5 MB" {
    checks abridged "$BATS_FILE_TMPDIR/large.tsb"
}

@test "the offline file is the same from a pipe, from gzip and from standard input" {
    ts-solve --example -o TRACE.tsb
    ts-explore TRACE.tsb -o file.html
    ts-solve --example | ts-explore -o pipe.html
    gzip <TRACE.tsb | ts-explore -o - | cmp file.html
    ts-explore <(cat TRACE.tsb) -o - | cmp file.html
    cmp file.html pipe.html
    holds "default-src 'none'" <file.html
}

@test "only the right address gets an answer, and absurd questions are refused" {
    cp "$BATS_FILE_TMPDIR/huge.tsb" .
    checks refusals huge.tsb
}

@test "a trace that is damaged, or changes while it is open, gives a message and nothing else" {
    local large=$BATS_FILE_TMPDIR/large.tsb
    local spoil='printf XXXX | dd of=t.tsb bs=1 seek=30000 conv=notrunc status=none'
    cp "$large" t.tsb
    checks spoiled t.tsb "t.tsb changed while it was open" "$spoil; touch -r $large t.tsb"
    checks spoiled t.tsb "ts-filter --salvage" ""
    refuses "ts-filter --salvage" ts-explore t.tsb -o page.html
    cp "$large" t.tsb
    checks spoiled t.tsb "moved or removed" "rm t.tsb"
    head -c 30000 "$large" >short.tsb
    refuses "short.tsb" ts-explore --no-open short.tsb
    [ ! -e page.html ]
}

@test "what cannot be shown is refused at the start" {
    ts-solve --example --record none -o totals.tsb
    refuses "only totals" ts-explore --no-open totals.tsb
    refuses "ts-solve" ts-explore --no-open <(ts-gen romania)
    refuses "leave out --port" ts-explore --port 1 -o page.html totals.tsb
    refuses "--find" ts-explore --find 'h >' -o page.html totals.tsb
}

@test "the browser is started on the address, unless --no-open" {
    mkdir bin
    # shellcheck disable=SC2016 # for the mock
    printf '#!/bin/sh\necho "$1" >opened; kill "$PPID"\n' >bin/xdg-open
    chmod +x bin/xdg-open
    ts-solve --example -o t.tsb
    PATH=$PWD/bin:$PATH exits 143 ts-explore t.tsb >address
    cmp address opened
    rm opened
    PATH=$PWD/bin:$PATH checks answer t.tsb run | holds width
    [ ! -e opened ]
}

@test "questions that come together get the answers that each gets alone" {
    ts-solve --example -o a.tsb
    ts-solve --example --bfs --max-nodes 20000 -qo b.tsb
    ts-filter "$BATS_FILE_TMPDIR/large.tsb" --iteration :3 -o c.tsb
    checks crowded a.tsb b.tsb c.tsb
}

@test "a long search shows its progress, and stops when nobody waits for it" {
    checks cancelled "$BATS_FILE_TMPDIR/huge.tsb"
}
