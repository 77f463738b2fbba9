# Tables for papers and spreadsheets: ts-view --to csv, markdown and latex, --columns and --digits.
load common

results() {
    printf '%s\t%s\t%s\n' method visits bstar astar 1234567 1.25849 'ida_star' NA 7571.5001 bfs 3 0.000123456
}

# A trace whose states are these texts.
states() {
    python3 -c 'import json, sys
for text in sys.argv[1:]:
    print(json.dumps({"depth": 0, "state": text}))' "$@" | ts-import -q
}

@test "each format lays out a table, with numbers to the right" {
    same "method,visits,bstar
astar,1234567,1.25849
ida_star,NA,7571.5001
bfs,3,0.000123456" "$(results | ts-view --to csv)"
    same "| method | visits |
| --- | ---: |
| astar | 1234567 |
| ida_star | NA |
| bfs | 3 |" "$(results | ts-view --to markdown --columns method,visits)"
    same '\begin{tabular}{rl}
\hline
visits & method \\
\hline
1234567 & astar \\
NA & ida\_star \\
3 & bfs \\
\hline
\end{tabular}' "$(results | ts-view --to latex --columns 'Visits, method')"
}

@test "the ending of -o chooses the format, and another format is refused" {
    results >results.tsv
    for pair in csv:csv markdown:md latex:tex; do
        ts-view results.tsv -o "table.${pair#*:}"
        ts-view results.tsv --to "${pair%:*}" | cmp - "table.${pair#*:}"
    done
    refuses "not in that format" ts-view results.tsv --to csv -o table.tex
    holds tabular <table.tex
}

@test "--digits rounds reals, but not their whole part, nor integers" {
    same "1234567:1.26 NA:7572 3:0.000123" "$(results | ts-view --digits 3 | cells visits,bstar)"
    same '{"bstar":1.3}' "$(results | ts-view --digits 2 --columns bstar --to jsonl | first -n 1)"
    printf 'depth,g,id\n0,0.333333,a\n' | ts-import >third.tsb
    same 0.33 "$(ts-view --digits 2 third.tsb | cells g)"
}

@test "a trace has the same cells in CSV and with --columns as in plain TSV" {
    { ts-gen tiles 142305678 | ts-solve --record states,generated,time &&
        printf 'depth,count,reason\n0,9007199254740993,beta\n1,,\n' | ts-import; } >runs.tsb
    ts-view --all-events runs.tsb >plain.tsv
    ts-view --all-events --to csv runs.tsb | tr , '\t' | cmp - plain.tsv
    same "$(cells reason,visit,count <plain.tsv)" \
        "$(ts-view --all-events --columns reason,visit,count runs.tsb | tail -n +2 | tr '\t' : | xargs)"
}

@test "text stays text in CSV" {
    states 'a,b' 'say "x"' $'two\nlines' '=1+1' '-5' '@SUM(A1)' ' pad' 'é' | ts-view --to csv >states.csv
    python3 -c 'import csv
cells = [row["state"] for row in csv.DictReader(open("states.csv", encoding="utf-8", newline=""))]
assert cells == ["a,b", "say \"x\"", "two\nlines", "\x27=1+1", "-5", "\x27@SUM(A1)", " pad", "é"], cells'
}

# shellcheck disable=SC2016,SC1003 # the dollars and backslashes are the text
@test "text stays text in Markdown and LaTeX" {
    states 'a|b' '*x* _y_ `z`' '[a](b) <i>&' $'two\nlines' '\input{f} $5% #1 ~^' '[1] a--b' >odd.tsb
    same '| a\|b |
| \*x\* \_y\_ \`z\` |
| \[a\](b) &lt;i&gt;&amp; |
| two\\nlines |
| \\input{f} \$5% #1 \~^ |
| \[1\] a--b |' "$(ts-view --to markdown --columns state odd.tsb | tail -n +3)"
    same 'a\textbar{}b \\
{}*x{}* \_y\_ \textasciigrave{}z\textasciigrave{} \\
{}[a](b) \textless{}i\textgreater{}\& \\
two\textbackslash{}nlines \\
\textbackslash{}input\{f\} \$5\% \#1 \textasciitilde{}\textasciicircum{} \\
{}[1] a-{}-b \\' "$(ts-view --to latex --columns state odd.tsb | sed -n 5,10p)"
}

@test "what cannot be printed so is refused" {
    results >results.tsv
    ts-solve --example -o run.tsb
    ts-stat run.tsb >totals.tsv
    refuses "no column 'nodes'; the columns are method, visits, bstar" ts-view --columns nodes results.tsv
    refuses "--columns is for tables" ts-view --to dot --columns depth run.tsb
    refuses "different columns" ts-view --to latex results.tsv totals.tsv
    same 5 "$(ts-view --to csv --columns method,visits results.tsv totals.tsv | wc -l)"
}
