load common

# evaluated COLUMNS TEXT [OPTION...]
evaluated() {
    printf '%s' "$2" | ts-evaltree "${@:3}" | cells "$1"
}

# emitted TEXT [OPTION...]
emitted() {
    printf '%s' "$1" | ts-evaltree --emit "${@:2}"
}

# rejects MESSAGE TEXT, where the text may hold backslash escapes
rejects() {
    printf '%b' "$2" >bad.txt
    refuses "$1" ts-evaltree bad.txt
}

# repeat COUNT TEXT
repeat() {
    awk -v count="$1" -v text="$2" 'BEGIN { while (count--) printf "%s", text }'
}

total_visited() {
    ts-evaltree "$@" | awk -F '\t' '{ total += $7 } END { print total }'
}

@test "the table has its columns, and the defaults are window and none" {
    echo 'max(0, mul(-1, min(0, -1)))' | ts-evaltree | tr '\t' ' ' >table
    same "tree prune reorder value inner leaves visited nodes choice range
1 window none 1 3 4 7 7 2 NA" "$(cat table)"
}

@test "figures do not average evaluations with different ranges" {
    echo 'max(min(9,9),min(1,2),min(3,4))' >tree
    { ts-evaltree --binary tree && ts-evaltree --binary --range 1:9 tree; } >both.tsb
    same "NA 1:9" "$(ts-view both.tsb | cells range)"
    ts-plot --kind totals both.tsb -o both.svg
    same 2:1 "$(count 'prune window' both.svg):$(count 'range 1:9' both.svg)"
}

@test "tic-tac-toe is a draw, at the known cost for each pruning" {
    ts-gen tictactoe >game.tsb
    same "none:0:549946:255168:549946 alphabeta:0:18297:7330:549946 classic:0:16811:6740:549946 \
window:0:16811:6740:549946" \
        "$(ts-evaltree --compare --reorder none game.tsb | cells prune,value,visited,leaves,nodes)"
    same "1 9 72 504 3024 15120 54720 148176 200448 127872" \
        "$(ts-evaltree --trace --prune none game.tsb | ts-depthcount | cells nodes)"
}

@test "alpha-beta on equal leaves visits the minimal tree" {
    for shape in 2:4 3:4 4:4 5:5; do
        ts-gen expr --branching "${shape%:*}" --depth "${shape#*:}" --operators max,min --layered \
            --leaves 0
    done >equal.tsb
    same "7:18 17:37 31:62 149:242" \
        "$(ts-evaltree --prune alphabeta equal.tsb | cells leaves,visited)"
}

@test "every method is right where windows meet sums and products" {
    while read -r value tree; do
        same "$(repeat 15 "$value ")$value" "$(evaluated value "$tree" --compare)"
    done <<'END'
1 max(0,mul(-1,min(0,-1)))
0 max(0,sum(1,min(0,-1)))
1 min(5,sum(1,1))
-1 max(-3,sum(-1,-1))
0 sum(1,-1)
0 sum(sum(1,1),-1)
1 sum(1,1,-1)
0 mul(-1,0)
END
}

@test "window cuts what classic cannot" {
    trees='sum(1,max(0,1)) max(0,sum(-1,min(1,1)))'
    same "5 7" "$(evaluated visited "$trees" --prune classic)"
    same "4 4" "$(evaluated visited "$trees" --prune window)"
}

@test "classic has short circuits, the zero cut and the sum cut" {
    trees='or(1,0,0) and(0,1,1) mul(0,1,1) sum(1,1,-1)'
    same "1:3 0:3 0:3 1:3" "$(evaluated value,leaves "$trees" --prune alphabeta)"
    same "1:1 0:1 0:1 1:2" "$(evaluated value,leaves "$trees" --prune classic)"
}

@test "chance is the expected value, and window cuts below it" {
    same "2.5 1 1" "$(evaluated value "chance(0.25: 4, 75%: 2) chance(1/3:0, 2/3:1.5)
        chance($(repeat 9 '0.1:1,') 0.1:1)" --prune none)"
    # After the 0, the mean is at most 0.7 * 0 + 0.3 * 10 in the first, and just 5 in the second.
    trees='max(5, chance(0.7: 0, 0.3: 10)) max(5, chance(1/2: 0, 1/2: 10))'
    same "5:3 5:3" "$(evaluated value,leaves "$trees" --prune classic --range 0:10)"
    same "5:2 5:2" "$(evaluated value,leaves "$trees" --prune window --range 0:10)"
    same "5:3 5:3" "$(evaluated value,leaves "$trees" --prune window)"
}

@test "no cut rests on a leaf that was not read" {
    tree='max(min(9,9),min(1,2),min(3,4))'
    same "10 8 8 8" "$(evaluated visited "$tree" --compare --reorder none)"
    same "10 8 4 4" "$(evaluated visited "$tree" --compare --reorder none --range 0:9)"
    same "10 8 4 4" "$(evaluated visited "$tree" --compare --reorder none --range :9)"
    # The second min is at most 2, whatever its unread leaves hold.
    echo 'max(min(3,12,8),min(2,4,6),min(14,5,2))' | ts-evaltree --prune alphabeta --trace >run.tsb
    same "3:0 2:-1 2:0" "$(ts-view run.tsb | awk -F '\t' 'NR == 1 || /min/' | cells value,bound)"
}

@test "the range is what was given, or drawn from, or implied by the operators" {
    root_window() {
        ts-evaltree --trace "$@" | ts-view | sed -n 1,2p | cells low,high
    }
    same -Inf:Inf "$(root_window <<<'max(2, sum(1, 0))')"
    same -Inf:Inf "$(root_window <<<'chance(0.5: 1, 0.5: 0)')"
    same -1:1 "$(root_window <<<'max(0, min(0, 1))')"
    same 0:1 "$(root_window <<<'and(1, max(1, 1))')"
    same -1:1 "$(root_window --range -1:0 <<<'mul(-1, -1)')"
    ts-gen expr --operators max --depth 1 --leaves 5:900 >tree.tsb
    same 5:900 "$(root_window tree.tsb)"
    same 0:1000 "$(root_window --range 0:1e3 tree.tsb)"
    echo 'max(1, min(2, 12))' >tree.txt
    refuses "tree.txt:1:15: the leaf 12 is outside the range 0:10" ts-evaltree --range 0:10 tree.txt
    refuses "--range: expected LO:HI" ts-evaltree --range 3:1 tree.txt
    refuses "--range: expected LO:HI" ts-evaltree --range 3 tree.txt
}

@test "labels keep methods apart" {
    same 1/classic/range=0:9 "$(echo 3 | ts-evaltree --trace --prune classic --range 0:9 | ts-stat | cells run)"
    echo 3 | ts-evaltree --trace --label mine | ts-view --header >found
    grep -q 'method.*mine' found
    same "a/none a/alphabeta a/classic a/window" \
        "$(echo 3 | ts-evaltree --trace --label a --compare --reorder none | ts-stat | cells run)"
}

@test "window with odds visits under half of what classic with size does" {
    ts-gen expr --branching 3 --depth 6 --count 1000 >trees.tsb
    paper=$(total_visited --prune classic --reorder size trees.tsb)
    ours=$(total_visited --prune window --reorder odds trees.tsb)
    ((ours > 1000 && 2 * ours <= paper))
}

@test "each ordering is a stable sort by its own key" {
    tree='max(min(1, 1, 1, 1), min(min(0)), -1, max(0, 0, 0, 0), 0)'
    same "max(-1, 0, min(1, 1, 1, 1), max(0, 0, 0, 0), min(min(0)))" \
        "$(emitted "$tree" --prune none --reorder depth)"
    same "max(-1, 0, min(min(0)), min(1, 1, 1, 1), max(0, 0, 0, 0))" \
        "$(emitted "$tree" --prune none --reorder size)"
    # Cost over the odds of a 1: 3 for a leaf, 4.25 for max, 9 for the chain and 276 for min.
    same "max(-1, 0, max(0, 0, 0, 0), min(min(0)), min(1, 1, 1, 1))" \
        "$(emitted "$tree" --prune none --reorder odds)"
}

@test "choice is numbered as in the input, whatever the order" {
    same "2 2 2 2" "$(evaluated choice 'max(min(1,2), min(4,5,6), 3)' --compare --prune window)"
    same "3 NA NA" "$(evaluated choice 'min(max(1,2), 3, 0) sum(1,0) 7' --reorder size)"
}

@test "--emit leaves out what was cut, but no child of a chance node" {
    same "max(3, min(2))" "$(emitted 'max(3, min(2, max(9, 0)))')"
    same "max(5, chance(0.7: 0, 0.3: min(10, 9)))" "$(emitted 'max(5,chance(.7:0,.3:min(10,9)))' --range 0:10)"
    same "max(2)" "$(emitted 'max(2, 2)' --range 0:2)"
}

@test "--trace has an event for every node, with its value or a bound on it" {
    echo 'max(min(2, max(9, 0)), 3)' | ts-evaltree --trace --reorder size >run.tsb
    same "0:expanded:max:NA:NA:3:0 1:leaf:3:0:2:3:0 1:expanded:min:0:1:2:-1 2:leaf:2:2:1:2:0 \
2:skipped:max:2:2:NA:NA 3:skipped:9:2:1:NA:NA 3:skipped:0:2:2:NA:NA" \
        "$(ts-view --all-events run.tsb | cells depth,outcome,state,parent,action,value,bound)"
    same "1/window/reorder=size:solved:3:4" "$(ts-stat run.tsb | cells run,outcome,cost,visits)"
}

@test "the analyses see the visits that the table counts" {
    ts-gen expr --depth 5 --operators max,chance,min,sum --seed 4 >tree.tsb
    ts-evaltree --trace --compare tree.tsb >runs.tsb
    same "$(ts-evaltree --compare tree.tsb | cells visited)" "$(ts-stat runs.tsb | cells visits)"
    for tool in ts-depthcount ts-branch ts-fft ts-intervals; do
        same 16 "$("$tool" --tsv runs.tsb | tail -n +2 | cut -f 1 | uniq | wc -l)"
    done
}

@test "a signal leaves a whole trace whose last run says so" {
    ts-gen expr --depth 8 --count 400 >trees.tsb
    mkfifo pipe
    ts-evaltree --trace --prune none trees.tsb >pipe 3>&- &
    # The pipe holds far less than the trace, so the tool cannot finish before it is read.
    { dd bs=1 count=2000 status=none && kill -TERM $! && cat; } <pipe >runs.tsb
    wait $! || same 143 $?
    ts-stat -q runs.tsb | cut -f 5 >outcomes
    same "interrupted 1" "$(tail -n 1 outcomes) $(count interrupted outcomes)"
}

@test "text is read as people type and save it" {
    printf '\xef\xbb\xbf# a note\r\nMAX ( +1 ,\t// another\r\n\r\n Min(\xe2\x88\x922.50,\xc2\xa01e0));\r-0 ' >a.txt
    echo 'mul(1)' | gzip >b.gz
    same "max(1, min(-2.5, 1))
0
mul(1)" "$(ts-evaltree --emit --prune none a.txt b.gz)"
    same "-1 2 3 4" "$(evaluated value $'-1;max(1,\xe2\x80\x892)min(3)\xe2\x80\x8b4')"
    same "1 2 3" "$(ts-evaltree a.txt b.gz | cells tree)"
}

@test "words and comments may straddle the reader's chunks" {
    { echo "# $(repeat 70000 c)"; echo "min($(repeat 30000 'Max(-1, 12.5), ')99)"; } >long.txt
    same "12.5:90002" "$(ts-evaltree long.txt | cells value,nodes)"
    rejects "bad.txt:1:90005: expected" "max($(repeat 30000 '1, ')?"
}

@test "a tree a million deep needs no stack" {
    { repeat 250000 'max(0,min(1,sum(0,mul(1,'; printf 1; repeat 1000000 ')'; } >deep.txt
    ulimit -s 1024
    same "1:2000001" "$(ts-evaltree --prune none --reorder odds deep.txt | cells value,visited)"
    same 1 "$(ts-evaltree --emit deep.txt | ts-evaltree | cells value)"
    same 1000000 "$(ts-evaltree --trace --prune none deep.txt | ts-stat | cells max_depth)"
}

@test "a syntax error gives its line and column" {
    rejects "bad.txt:2:8: expected ',' or ')', not '3'" 'max(1,\r\n min(2 3))'
    rejects "bad.txt:1:7: expected a number or an operator, not ')'" 'max(1,)'
    rejects "bad.txt:1:9: expected a number or one of the operators max," 'max(\xe2\x88\x921, avg(2))'
    rejects "bad.txt:1:5: expected '(' after the operator, not '1'" 'max 1'
    rejects "bad.txt:1:5: expected a number or an operator, not '1.2.3'" 'max(1.2.3)'
    rejects "bad.txt:3:1: the '(' of this 'min' is never closed" 'max(1,\n\nmin(2'
    rejects "bad.txt:1:9: expected ':' after the probability" 'chance(1, 0)'
    rejects "bad.txt:1:7: a number begins with a spare 0" 'max(1,000, 3)'
    rejects "bad.txt:1:2: a NUL byte" '1\0'
    rejects "bad.txt:1:1: a number has more than 400" "$(repeat 401 1)"
    rejects "bad.txt:1:9: this ')' has no '('" 'max(1,2))'
    rejects "bad.txt:1:14: this ',' is outside every operator" 'max(min(1,2)), 3)'
    rejects "bad.txt:1:9: expected a space or ';' before the next tree, not '-3'" 'max(1,2)-3'
    rejects "bad.txt:1:1: this is not UTF-8 text; if it is UTF-16" '\xff\xfe1\0'
    rejects "no tree" '# nothing\n'
    rejects "no tree" ''
}

@test "what has no meaning is refused by name" {
    rejects "1:8: 'min' has no children" 'max(1, min( ))'
    rejects "1:12: the leaf -1 is outside the domain of 'and'" 'and(1, sum(-1))'
    rejects "1:12: the leaf 0.5 is outside the domain of 'mul'" 'mul(1, max(0.5))'
    rejects "1:9: 'chance' cannot lie below 'sum'" 'sum(max(chance(1: 0)))'
    rejects "1:8: the probabilities of 'chance' add up to 0.9, not 1" 'max(0, chance(0.5: 1, 0.4: 0))'
    rejects "1:8: the probability 1.5 is not between 0 and 1" 'chance(1.5: 1, -0.5: 0)'
    rejects "1:8: the probability's denominator 0 is not above 0" 'chance(0/0: 1)'
    rejects "the leaf 1e+301 is larger" '1e301'
}

@test "other problems and clashing options are refused" {
    ts-gen tiles 724506831 >board.tsb
    refuses "give it to ts-solve" ts-evaltree board.tsb
    refuses "--emit" ts-evaltree --emit --compare board.tsb
    refuses "--emit" ts-evaltree --trace --emit board.tsb
    refuses "leave out --tsv and --binary" ts-evaltree --emit --binary board.tsb
    refuses "add --trace" ts-evaltree --label x board.tsb
}

@test "ts-gen expr makes the shape asked for, the same for a seed" {
    same "min(max(7, 7), max(7, 7))" "$(ts-gen expr --branching 2 --depth 2 --layered \
        --operators MIN,max --leaves 7 | ts-evaltree --emit --prune none)"
    same "3 4 5" "$(ts-gen expr --branching 2-4 --depth 9 --ragged 1 --count 50 | ts-evaltree |
        cut -f 8 | tail -n +2 | sort -u | xargs)"
    options=(--operators 'max,min,and,or,sum,mul,chance' --leaves -9:9 --ragged 0.2 --count 300)
    ts-gen expr "${options[@]}" | ts-evaltree >all.tsv
    ts-gen expr "${options[@]}" --shard 2/300 | ts-evaltree >second.tsv
    same 301 "$(wc -l <all.tsv)"
    same "$(sed -n '1p;3p' all.tsv)" "$(cat second.tsv)"
    [ "$(ts-gen expr "${options[@]}" --seed 2 | ts-evaltree)" != "$(cat all.tsv)" ]
    same "$(head -n 1 all.tsv)" "$(ts-gen expr --count 0 | ts-evaltree)"
}

@test "ts-gen expr refuses bad options and huge trees" {
    refuses "too many nodes" ts-gen expr --branching 10 --depth 30
    refuses "--branching" ts-gen expr --branching 3-2
    refuses "--branching" ts-gen expr --branching 0
    refuses "'avg' is none of" ts-gen expr --operators max,avg
}
