#!/usr/bin/env bats
# ts-gen graph and romania.
load common

# route GEN-ARGUMENT...: the states of the cheapest path, and its cost.
route() {
    ts-gen graph "$@" | ts-solve >route.tsb
    echo "$(ts-stat --path route.tsb | cells state) = $(ts-stat route.tsb | cells cost)"
}

# bad_edges MESSAGE TEXT
bad_edges() {
    printf '%b' "$2" >bad.txt
    refuses "$1" ts-gen graph bad.txt --start A --goal B
}

# A 12x12 lattice of one-way streets, each at least as dear as it is long.
lattice() {
    awk 'function random(n) { seed = (seed * 75 + 74) % 65537; return seed % n }
    function arc(a, b) { if (random(9)) arcs[++m] = "a " a " " b " " 10 + random(20) }
    BEGIN {
        seed = 1
        print "p aux sp co 144" >"city.co"
        for (n = 1; n <= 144; n++) {
            print "v", n, -73000000 + (n - 1) % 12 * 130, 41000000 + int((n - 1) / 12) * 100 >"city.co"
            if (n % 12) { arc(n, n + 1); arc(n + 1, n) }
            if (n <= 132) { arc(n, n + 12); arc(n + 12, n) }
        }
        print "c a lattice\np sp 144 " m >"city.gr"
        for (i = 1; i <= m; i++) print arcs[i] >"city.gr"
        for (i = 0; i < 40; i++) print 1 + random(144), 1 + random(144) >"pairs"
    }'
}

@test "greedy search takes the road through Fagaras" {
    ts-gen romania | ts-solve --greedy --record states >run.tsb
    same "Arad Sibiu Fagaras Bucharest" "$(ts-view run.tsb | cells state)"
    same 450 "$(ts-stat run.tsb | cells cost)"
}

@test "A* visits Romania in order of f" {
    same "Arad:366 Sibiu:393 Rimnicu Vilcea:413 Fagaras:415 Pitesti:417 Bucharest:418" \
        "$(ts-gen romania | ts-solve --astar --record states | ts-view | cells state,f)"
}

@test "uniform-cost search visits Romania in order of g" {
    ts-gen romania | ts-solve --ucs --record states >run.tsb
    same "Arad Zerind Timisoara Sibiu Oradea Rimnicu Vilcea Lugoj Fagaras Mehadia Pitesti \
Craiova Drobeta Bucharest" "$(ts-view run.tsb | cells state)"
    same 418 "$(ts-stat run.tsb | cells cost)"
}

@test "IDA* tests the threshold before the goal" {
    same "366 393 413 415 417 418" \
        "$(ts-gen romania | ts-solve --idastar | ts-stat --by-iteration | cells threshold)"
    printf 'S A\nS G\nA G\n' >arcs
    echo 'S 1' >h
    same 1 "$(ts-gen graph arcs --directed --estimates h --start S --goal G |
        ts-solve --idastar | ts-stat | cells cost)"
}

@test "an inconsistent heuristic needs reopening" {
    printf 'S A 1\nS B 3\nA B 1\nB G 3\n' >arcs
    echo 'A 4' >h
    ts-gen graph arcs --directed --estimates h --start S --goal G >problem.tsb
    same 5 "$(ts-solve problem.tsb | ts-stat | cells cost)"
    same 6 "$(ts-solve --no-reopen problem.tsb | ts-stat | cells cost)"
}

@test "Romania's heuristic holds for other goals" {
    for goal in Arad Neamt "rimnicu vilcea" Eforie Oradea; do
        for start in Timisoara Giurgiu Iasi Craiova; do
            ts-gen romania --start "$start" --goal "$goal"
        done
    done >problems.tsb
    same "$(ts-solve --ucs problems.tsb | ts-stat | cells cost)" \
        "$(ts-solve --astar problems.tsb | ts-stat | cells cost)"
    ts-solve --ucs --exhaust --record generated problems.tsb | ts-check | holds verdict
    refuses "no city is called 'Paris'" ts-gen romania --start Paris
}

@test "edges lead both ways unless directed, and are tried in file order" {
    printf 'B A\nA D\nC A\n' >edges
    same "A B D C" "$(ts-gen graph edges --start A --goal C | ts-solve --bfs --record states |
        ts-view | cells state)"
    same exhausted "$(ts-gen graph edges --directed --start A --goal C | ts-solve | ts-stat |
        cells outcome)"
}

@test "an edge list gives the same route however it was saved" {
    while read -r text; do
        printf '%b' "$text" >edges
        same "São Paulo Rio Natal = 4" "$(route edges --start "São Paulo" --goal Natal)" || {
            echo "$text"
            return 1
        }
    done <<'END'
São Paulo\tRio\t1.5\nRio\tNatal\t2.5\nSão Paulo\tNatal\t5
from,to,cost\r\nSão Paulo,Rio,1.5\r\n\r\nRio, Natal, 2.5 \r\n,,\r\n
\xef\xbb\xbfRoads;;\n;;\nVon;Nach;Länge\nSão Paulo;Rio;1,5\nRio;Natal;2,5\n
Roads of Brazil\nWeight (km),Note,TARGET,Source\n1.5,toll,Rio,São Paulo\n2.5,,Natal,Rio\n
# a comment\n"São Paulo" Rio   1.5\n% another\nRio Natal 25e-1\n
from,to,cost\nSão Paulo,Rio,1.5\nfrom,to,cost\nRio,Natal,2.5\n
São Paulo\xc2\xa0,Rio,1.5\n\xef\xbb\xbfRio,Natal,2.5\n
"São Paulo" Rio 1.5 # by the coast\nRio Natal 2.5 #inland\n
,,from,to,"cost\n(km)"\n,,São Paulo,Rio,1.5\n,,to,cost,from\n,,Natal,2.5,Rio\n
Roads, as of May\nSão Paulo,Rio,1.5\nRio,Natal,2.5\n
Roads, as of May\nfrom,to,cost\nSão Paulo,Rio,1.5\nRio,Natal,2.5\n
END
    gzip edges
    same "Natal Rio = 2.5" "$(route - --start Natal --goal Rio <edges.gz)"
}

@test "a column of row numbers or labels is never taken for the cost" {
    for rows in ',source,target\n7,A,B\n8,B,C' '"","from","to"\n"7","A","B"\n"8","B","C"' \
        'from,to,edge_id\nA,B,7\nB,C,8' 'Source,Target,Type,Id\nA,B,Undirected,7\nB,C,Undirected,8'; do
        printf '%b\n' "$rows" >edges
        same "A B C = 2" "$(route edges --start A --goal C)"
    done
    printf ',source,target,travel_time\n7,A,B,3\n8,B,C,4\n' >edges
    same "A B C = 7" "$(route edges --start A --goal C)"
}

@test "a title that may be a mistyped edge draws a notice" {
    printf 'X Y 3km\nA B 1\n' >edges
    same "A B = 1" "$(route edges --start A --goal B 2>found)"
    says "edges:1: taken as a title: the cost '3km' is not a number"
}

@test "a row that could be an edge is never taken for a header" {
    printf 'source target 9\nsource c 1\nc target 1\n' >edges
    same "source c target = 2" "$(route edges --start source --goal target)"
    printf 'c d 1\np q 2\nd p 1\n' >edges
    same "c d p q = 4" "$(route edges --start c --goal q)"
    bad_edges "bad.txt:1: this may be a header or data" 'start end\nstart A\nA B\n'
    bad_edges "bad.txt:1: the cost is missing here but not below" 'A,C\nA,B,1\n'
    bad_edges "bad.txt:2: the 'to' cell is missing" 'A,B\nX\nB,C\n'
    bad_edges "bad.txt:1: the cost 'l0' is not a number" 'A,C,l0\nA,B,1\n'
}

@test "names that differ only in letter case are two nodes, with a notice" {
    printf 'A Sibiu\nsibiu B\n' >edges
    same exhausted "$(ts-gen graph edges --start A --goal B 2>found | ts-solve | ts-stat | cells outcome)"
    says "'Sibiu' and 'sibiu' are two nodes"
}

@test "a malformed edge list gets its name, line and cause" {
    bad_edges "bad.txt:2: the cost -1 is negative" 'A B 1\nB C -1\n'
    bad_edges "bad.txt:2: the cost 'nan' is not a number" 'A B 1\nB C nan\n'
    bad_edges "bad.txt:1: the cost inf is above the limit" 'A B inf\n'
    bad_edges "bad.txt:3: this row has no cost but line 1 has one" 'A,B,1\n\nB,C,\n'
    bad_edges "bad.txt:2: the 'from' cell is missing" 'A,B,1\n,C,1\n'
    bad_edges "bad.txt:2: 4 cells where at most 3 belong" 'A B 1\nB New York 2\n'
    bad_edges "bad.txt: the file has no rows" 'from,to,cost\n'
    bad_edges "--goal: no edge names the node 'B'" 'A b 1\n'
}

@test "estimates are checked against the graph" {
    echo 'A B 1' >edges
    for case in "h:2: no edge names the node 'C'|A 1\nC 1" "h:1: the estimate -1 is negative|A -1" \
        "h:2: 'A' already has the estimate 1|A 1\nA 2" "h:1: the estimate 'x' is not a number|A x\nB 0"; do
        printf '%b\n' "${case#*|}" >h
        refuses "${case%|*}" ts-gen graph edges --start A --goal B --estimates h
    done
    printf 'H;Name\n0,5;A\n' >h
    same "0.5 0" "$(ts-gen graph edges --start A --goal B --estimates h | ts-solve | ts-view | cells h)"
    ts-gen graph edges --start A --goal B -o plain.tsb
    refuses "give ts-gen graph --estimates" ts-solve --heuristic estimates plain.tsb
}

@test "DIMACS routes cost what Dijkstra's do, and coordinates save work" {
    lattice
    ts-gen graph city.gr --pairs pairs -o problems.tsb
    expected=$(python3 "$ROOT/tests/helpers/dijkstra.py" city.gr pairs)
    for heuristic in straight-line zero; do
        ts-solve --heuristic $heuristic --record generated problems.tsb >$heuristic.tsb
        same "$expected" "$(ts-stat $heuristic.tsb | cells cost)"
    done
    ts-check straight-line.tsb | holds verdict
    [ "$(ts-view straight-line.tsb | wc -l)" -lt $(($(ts-view zero.tsb | wc -l) * 3 / 4)) ]
    mv city.co elsewhere.co
    same "$(ts-stat straight-line.tsb | cells visits)" \
        "$(ts-gen graph city.gr --pairs pairs --coordinates elsewhere.co | ts-solve | ts-stat | cells visits)"
}

@test "a malformed DIMACS file gets its name, line and cause" {
    bad_edges "bad.txt:3: the cost -2 is negative" 'c\np sp 2 1\na 1 2 -2\n'
    bad_edges "bad.txt:2: there is no node '0'" 'p sp 2 1\na 0 1 2\n'
    bad_edges "bad.txt:2: there is no node '3'" 'p sp 2 1\na 1 3 2\n'
    bad_edges "bad.txt:2: expected an arc" 'p sp 2 1\na 1 2\n'
    bad_edges "bad.txt:2: the file has 1 arcs, but its problem line says 2" 'p sp 2 2\na 1 2 1\n'
    bad_edges "bad.txt:1: past the limits" 'p sp 200000000 1\na 1 2 1\n'
    printf 'p sp 2 1\na 1 2 1\n' >two.gr
    printf 'p aux sp co 2\nv 1 0 0\n' >two.co
    refuses "two.co:2: the file ends with no position for node 2" ts-gen graph two.gr --start 1 --goal 2
}

@test "free cycles, unreachable goals and a start that is the goal all end" {
    printf 'A B 0\nB C 0\nC A 0\nC C 0\nC G 2\nX Y 1\n' >edges
    printf 'A G\nA X\nA A\n' >pairs
    ts-gen graph edges --pairs pairs -o problems.tsb
    for algorithm in dfs bfs ids ucs greedy astar idastar dfbnb; do
        same "solved:2 exhausted:NA solved:0" \
            "$(ts-solve --$algorithm problems.tsb | ts-stat | cells outcome,cost)"
    done
}

@test "a header in a comment sets the columns, and prose in one does not" {
    route() { ts-gen graph "$1" --start 1 --goal 3 | ts-solve --ucs | ts-stat | cells cost; }
    printf '# cost from to\n5 1 2\n7 2 3\n' >spaced
    printf '#cost,from,to\n5,1,2\n7,2,3\n' >commas
    printf '# to and from\n1 2 5\n2 3 7\n' >prose
    same "12 12 12" "$(route spaced) $(route commas) $(route prose)"
}

@test "edges marked with a direction must agree with --directed" {
    printf 'Source,Target,Type,Weight\na,b,Directed,2\n' >gephi.csv
    refuses "gephi.csv:2: this edge is marked Directed; give --directed" \
        ts-gen graph gephi.csv --start b --goal a
    same exhausted "$(ts-gen graph gephi.csv --directed --start b --goal a | ts-solve | ts-stat | cells outcome)"
}

@test "an opening line of counts is never taken for an edge" {
    bad_edges "bad.txt:1: this line could be an edge, or the numbers" '4 3\n1 2\n2 3\n1 4\n'
    bad_edges "bad.txt:2: this line could be an edge, or the numbers" '% sparse\n3 3 2\n1 2 5\n2 3 5\n'
    bad_edges "bad.txt:1: the cost is missing here" '9 7\n0 1 1\n1 2 1\n'
    for top in '4 3' '# 4 3' '4\n3' 3; do
        printf '%b\n1 2 1\n2 3 1\n1 4 1\n' "$top" >edges
        same "4 1 2 3 = 3" "$(route edges --start 4 --goal 3)"
    done
    printf 'from to\n4 3\n1 2\n2 3\n1 4\n' >edges
    same "4 3 = 1" "$(route edges --start 4 --goal 3)"
}

@test "a matrix is never taken for edges" {
    bad_edges "bad.txt:1: this looks like an adjacency matrix" '0 1 4\n1 0 2\n4 2 0\n'
    bad_edges "bad.txt:1: this looks like an adjacency matrix" '0,5\n5,0\n'
    bad_edges "if this is a matrix, list its edges" '0 1 1 1\n1 0 1 1\n1 1 0 1\n1 1 1 0\n'
}

@test "a file that says it is directed is read so" {
    for top in '# Directed graph: demo.txt\n# Nodes: 3 Edges: 3\n# FromNodeId\tToNodeId' '% asym unweighted'; do
        printf '%b\n0\t1\n1\t2\n2\t0\n' "$top" >edges
        same "0 1 2 = 2" "$(route edges --start 0 --goal 2 2>found)"
        says "edges:1: the file says that it is directed"
    done
    for top in '# Undirected graph: demo.txt' '# directed: false' '% sym unweighted'; do
        printf '%b\n0\t1\n1\t2\n2\t0\n' "$top" >edges
        same "0 2 = 1" "$(route edges --start 0 --goal 2)"
    done
}

@test "NetworkX's edge lists are read with their attributes" {
    printf "%s {'weight': %s}\n" 'a b' 1 'a c' 5 'b c' 1 >edges
    same "a b c = 2" "$(route edges --start a --goal c)"
    printf "%s {'lanes': 2, 'tint': 'red', 'weight': np.float64(%s)}\n" 'a b' 1.5 'a c' 5 'b c' 1 >edges
    same "a b c = 2.5" "$(route edges --start a --goal c)"
    printf '%s {}\n' '(0, 0) (0, 1)' '(0, 1) (1, 1)' >edges
    same "(0, 0) (0, 1) (1, 1) = 2" "$(route edges --start '(0, 0)' --goal '(1, 1)')"
    bad_edges "several attributes could be the cost" "A B {'toll': 1, 'lanes': 2}\n"
}

@test "costs may have their thousands marked, unless that could be a decimal mark" {
    for rows in 'A;B;1.200,5\nB;C;2.000' 'A,B,"1,200.5"\nB,C,"2,000"' "A\tB\t1 200,5\nB\tC\t2'000"; do
        printf '%b\n' "$rows" >edges
        same "A B C = 3200.5" "$(route edges --start A --goal C)"
    done
    bad_edges "bad.txt:2: a number's point could be decimal" 'A;B;40\nB;C;1.600\n'
    printf 'A B 4.000\nB C 1.600\n' >edges
    same "A B C = 5.6" "$(route edges --start A --goal C)"
}

@test "a heuristic that is 0 where one was meant draws a notice" {
    printf 'A B 1\nB C 1\n' >edges
    printf 'A 2\nC 0\n' >h
    same "A B C = 2" "$(route edges --start A --goal C --estimates h 2>found)"
    says "h has no estimate for 1 node, such as 'B'"
    printf 'p sp 3 2\na 1 2 7\na 2 3 0\n' >three.gr
    printf 'v %s 0\n' '1 0' '2 7' '3 9' >three.co
    same "1 2 3 = 7" "$(route three.gr --start 1 --goal 3 2>found)"
    says "the arc from 2 to 3 costs 0"
}
