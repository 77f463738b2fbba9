#!/usr/bin/env bats
# shellcheck disable=SC1003,SC2016 # labels that must stay as typed
# The pictures of trees, and the table of steps.
load common

setup_file() {
    export ROMANIA=$BATS_FILE_TMPDIR/romania.tsb GAME=$BATS_FILE_TMPDIR/game.tsb
    ts-gen romania | ts-solve --record generated,states --label A -o "$ROMANIA"
    echo 'max(min(3,12,8),min(2,4,6),min(14,5,2))' |
        ts-evaltree --trace --prune alphabeta --label G -o "$GAME"
}

oracle() {
    python3 -B "$ROOT/tests/oracle/trees.py" "$1"
}

script() {
    ts-plot -q -k tree --script "$@"
}

# frame N: that graph, from 1, of the script on standard input.
frame() {
    awk -v wanted="$1" '/^digraph/ { n++ } n == wanted'
}

# The texts of the script on standard input, with a bar after each.
words() {
    sed -n 's/.*fontsize.* label="\(.*\)"\]$/\1|/p' | sed 's/\\[nl]/ /g; s/ |$/|/' | tr -d '\n'
}

path_edges() {
    awk '/^  n[0-9]* -> .*#d55e00/ { n++ } END { print n + 0 }'
}

@test "--steps gives the lecture's open and closed lists for A*" {
    same 'run	step	popped	g	h	f	open	closed
A	0	Arad	0	366	366	Sibiu (393), Timisoara (447), Zerind (449)	Arad
A	1	Sibiu	140	253	393	Rimnicu Vilcea (413), Fagaras (415), Timisoara (447), Zerind (449), Oradea (671)	Arad, Sibiu
A	2	Rimnicu Vilcea	220	193	413	Fagaras (415), Pitesti (417), Timisoara (447), Zerind (449), Craiova (526), Oradea (671)	Arad, Sibiu, Rimnicu Vilcea
A	3	Fagaras	239	176	415	Pitesti (417), Timisoara (447), Zerind (449), Bucharest (450), Craiova (526), Oradea (671)	Arad, Sibiu, Rimnicu Vilcea, Fagaras
A	4	Pitesti	317	100	417	Bucharest (418), Timisoara (447), Zerind (449), Craiova (526), Oradea (671)	Arad, Sibiu, Rimnicu Vilcea, Fagaras, Pitesti
A	5	Bucharest	418	0	418	Timisoara (447), Zerind (449), Craiova (526), Oradea (671)	Arad, Sibiu, Rimnicu Vilcea, Fagaras, Pitesti' \
        "$(ts-view --steps "$ROMANIA")"
    ts-view --steps --columns popped,f --to markdown "$ROMANIA" | holds '^| Fagaras  *|  *415 |$'
}

@test "--steps sorts the open list as each search does" {
    steps() { ts-gen romania | ts-solve --record generated,states "$@" | ts-view --steps; }
    same 'Arad Sibiu Fagaras Bucharest' "$(steps --greedy | cells popped)"
    same 'Sibiu (h=253), Timisoara (h=329), Zerind (h=374)' "$(steps --greedy | first -2 | cells open)"
    same 'Zerind (g=75), Timisoara (g=118), Sibiu (g=140)' "$(steps --ucs | first -2 | cells open)"
    same 'Zerind, Sibiu, Timisoara' "$(steps --bfs | first -2 | cells open)"
    same 'Sibiu (g+wh=646), Timisoara (g+wh=776), Zerind (g+wh=823)' \
        "$(steps --weight 2 | first -2 | cells open)"
}

@test "--steps finds the order of a search that does not name itself" {
    printf '%s\n' state,parent,outcome,g,h a,,expanded,0,0 b,a,queued,1,0 c,a,queued,1,0 \
        b,a,expanded,1,0 d,b,queued,2,0 d,b,leaf,2,0 c,a,leaf,1,0 | ts-import -q -o stack.tsb
    same 'b, c d, c c (empty)' "$(ts-view -q --steps stack.tsb | cells open)"
}

@test "--steps agrees with the lists that other searches keep" {
    oracle steps
}

@test "--steps refuses lists that it cannot know, and names the remedy" {
    ts-gen romania >problem.tsb
    ts-solve --record states problem.tsb -o visits.tsb
    ts-solve --idastar --record generated,states problem.tsb -o ida.tsb
    ts-solve --example --record generated -o long.tsb
    ts-filter -q --depth 0:1 "$ROMANIA" -o cut.tsb
    refuses '--record generated,states' ts-view --steps visits.tsb
    refuses 'no open list' ts-view --steps ida.tsb
    refuses 'ts-filter --visits' ts-view --steps long.tsb
    refuses filter ts-view --steps cut.tsb
    refuses 'for tables' ts-view --steps --to dot "$ROMANIA"
    same "$(ts-view --steps "$ROMANIA" | first -4 | cells open,closed)" \
        "$(ts-filter -q --visits 0:3 "$ROMANIA" | ts-view -q --steps | first -4 | cells open,closed)"
}

@test "A*'s tree shows what waits, what was replaced and what was rejected" {
    same 'A
`- #0 Arad 0+366=366 *
  |- Zerind 75+374=449 (waiting)
  |- #1 Sibiu 140+253=393 *
  | |- Oradea 291+380=671 (waiting)
  | |- #2 Rimnicu Vilcea 220+193=413 *
  | | |- Craiova 366+160=526 (waiting)
  | | `- #4 Pitesti 317+100=417 *
  | |   |- Craiova 455+160=615 (rejected)
  | |   `- #5 Bucharest 418+0=418 (improved) (goal) *
  | `- #3 Fagaras 239+176=415
  |   `- Bucharest 450+0=450 (replaced)
  `- Timisoara 118+329=447 (waiting)' "$(ts-plot -k tree "$ROMANIA")"
    script "$ROMANIA" | words >found
    says '|#3|Fagaras 239+176=415|99|'
    says '|replaced|Bucharest 450+0=450|211|'
    says '|#5 goal, improved|Bucharest 418+0=418|101|'
}

@test "a tree grows in place, and has no path until it is found" {
    script --format gif "$ROMANIA" >frames
    frame 4 <frames | words | holds -F '|waiting|Bucharest 450+0=450|'
    frame 5 <frames | words | holds -F '|improved|Bucharest 418+0=418|'
    same '4 7 9 10 12 12' "$(for i in {1..6}; do frame "$i" <frames | count '^  n[0-9]* \['; done | xargs)"
    same '0 0 0 0 0 4' "$(for i in {1..6}; do frame "$i" <frames | path_edges; done | xargs)"
    same 12 "$(grep -o '^  n[0-9]* \[pos.*height=[0-9.]*' frames | sort -u | wc -l)"
    ts-plot -k tree --frames 3 "$ROMANIA" -o f.gif
    same 3 "$(python3 -c 'print(open("f.gif", "rb").read().count(b"\x00\x21\xf9\x04"))')"
}

@test "iterations, trials and climbs are frames, and any that are left out are counted" {
    ts-gen romania | ts-solve --idastar --record states --label I -o ida.tsb
    script --format gif ida.tsb >frames
    same '366 393 413 415 417 418' "$(sed -n 's/.*threshold \([0-9]*\).*/\1/p' frames | xargs)"
    same '0 4' "$(frame 5 <frames | path_edges) $(frame 6 <frames | path_edges)"
    ts-plot -k tree --script --format gif --frames 2 ida.tsb 2>notice | words >found
    says '2 of 6 trees are shown'
    holds '2 of 6' <notice
    ts-gen tiles 142358607 | ts-solve --lrta --trials 3 | script --format gif | words >found
    says 'trial 2'
    ts-gen queens 8 | ts-solve --hill steepest --restarts 2 --record states | script --format gif | words >found
    says 'climb 1'
}

@test "tiles and queens are boards, even where only the moves were recorded" {
    ts-gen tiles 142305678 | ts-solve | script | words >found
    says '|#0|1|4|2|3|5|6|7|8|0+2=2|#1|1|2|3|4|5|6|7|8|1+1=2|up|'
    ts-gen queens 4 --start 2,4,1,3 | ts-solve --hill steepest | script >board
    # From left to right, each queen's rank among the heights.
    same '1 3 0 2' "$(sed -n 's/.*pos="\([0-9.]*\),-\([0-9.]*\)".*ellipse.*#111111.*/\2 \1/p' board |
        sort -n | awk '{ print $2, NR - 1 }' | sort -n | cut -d' ' -f2 | xargs)"
}

@test "a user's states are boards only if each is a move from its parent" {
    printf 'depth,state\n0,1 2 3 0\n1,1 0 3 2\n' | ts-import | script | words >found
    says '|#0|1|2|3|'
    printf 'depth,state\n0,1 2 3 0\n1,2 1 3 0\n' | ts-import | script | words >found
    says '|#0|1 2 3 0|'
}

@test "a game has triangles, windows, pruned leaves and the chosen move" {
    script "$GAME" >game
    same '1 3 2' "$(count '^  n.*=triangle' game) $(count '^  n.*=invtriangle' game) $(path_edges <game)"
    words <game >found
    says 'G|3|α=-∞ β=∞|3|α=-∞ β=∞|3|12|8|≤2|α=3 β=∞|2|4|6|2|α=3 β=∞|14|5|2|'
    # After the first min has returned, max is sure of 3, and the second min of nothing.
    script --format gif "$GAME" | frame 6 | tee sixth | words >found
    says '|≥3|α=-∞ β=∞|3|α=-∞ β=∞|3|12|8|α=3 β=∞|max|'
    same 0 "$(path_edges <sixth)"
}

@test "an engine's values, windows and move are right, for negamax and minimax, hard and soft" {
    oracle engines
}

@test "no text meets another, at any width or in a wide font" {
    ts-gen romania | ts-solve --idastar --record states -o ida.tsb
    ts-gen tiles 142358607 | ts-solve --record generated -o tiles.tsb
    ts-gen queens 8 | ts-solve --hill steepest --restarts 2 --record states -o queens.tsb
    ts-gen expr --branching 2-3 --depth 3 --ragged 0.25 --seed 3 | ts-evaltree --trace -o mixed.tsb
    for trace in "$ROMANIA" "$GAME" ida.tsb tiles.tsb queens.tsb mixed.tsb; do
        script "$trace" | oracle layout
        script --size 336 --title "$(printf 'MANY WIDE WORDS %.0s' 1 2 3 4)" "$trace" | oracle layout
    done
    script --font monospace,14 "$ROMANIA" | oracle layout
}

@test "in one column, a tree gives up detail before its text gets small, and says so" {
    ts-gen romania | ts-solve --ucs --record generated,states -o ucs.tsb
    ts-gen tiles --size 3x3 --distance 20 --count 1 | ts-solve --record generated -o tiles.tsb
    for trace in "$ROMANIA" "$GAME" ucs.tsb tiles.tsb; do
        script --size 336 "$trace" | tee last | grep -o 'fontsize=[0-9.]*' | awk -F = '$2 < 6.5 { exit 1 }'
    done
    words <last >found
    says 'States and costs are left out.'
    ts-plot -k tree --script --size 336 --detail full tiles.tsb 2>found >large
    says 'shrunk'
    script --detail brief ucs.tsb | words >found
    says '|Zerind g=75|'
    ts-gen romania | ts-solve --record generated | script | words >found
    says 'Without states'
    ts-gen romania | ts-solve | script | words >found
    says 'Waiting nodes were not recorded.'
    ts-gen queens 8 | ts-solve --hill steepest --record generated | ts-plot -qk tree --max-nodes 9 >found
    says 'never visited are too many'
}

@test "--no-notes moves a tree's notes to a notice" {
    ts-gen romania | ts-solve --record generated -o t.tsb
    for format in svg text; do
        ts-plot -k tree --format $format t.tsb | holds 'Without states'
        same 0 "$(ts-plot -k tree --format $format --no-notes t.tsb 2>found | count 'Without states')"
        says 'Without states'
    done
}

@test "too much to draw is refused, with the way to cut it down" {
    ts-solve --example --record generated -o large.tsb
    refuses ts-filter ts-plot -k tree large.tsb -o f.gif
    ts-filter -q --visits 0:900 large.tsb -o part.tsb
    refuses 'lower --frames' ts-plot -k tree --frames 500 part.tsb -o f.gif
    refuses 'raise --size' ts-plot -k tree --size 300x40 "$ROMANIA" -o f.png
    refuses 'only below or none' ts-plot -k tree --legend right "$ROMANIA" -o f.png
    [[ ! -e f.gif && ! -e f.png ]]
}

@test "states and moves stay text, in pictures and in tables" {
    local name='\N "a" &lt;<b>\'
    printf '{"id":"r","outcome":"expanded","g":0,"h":1,"state":"r"}
{"id":"c","parent":"r","outcome":"queued","g":1,"h":1,"state":%s,"action":"\\\\G]; x [&"}\n' \
        '"\\N \"a\" &lt;<b>\\"' | ts-import -q -o odd.tsb
    for drawing in 'ts-plot -q -k tree --format svg odd.tsb' 'ts-view -q --all-events --to dot odd.tsb | dot -Tsvg'; do
        eval "$drawing" | python3 -c 'import sys, xml.etree.ElementTree as xml
for text in xml.parse(sys.stdin.buffer).iterfind(".//{*}text"): print(text.text)' >found
        says "$name"
        says '\G]; x [&'
    done
    ts-view -q --steps --to jsonl odd.tsb |
        python3 -c 'import json, sys; print(json.load(sys.stdin)["open"])' >found
    same "$name (2)" "$(cat found)"
}
