load common

# The last commands record of a stream, if it is under 128 bytes.
commands() {
    python3 -c 'import sys, zlib
stream = sys.stdin.buffer.read()
at = stream.rindex(b"\xb5TSC") + 24
payload = stream[at:at + int.from_bytes(stream[at - 12:at - 8], "little")]
sys.stdout.buffer.write((zlib.decompress(payload[2:], -15) if payload[1] else payload[2:])[:-1])'
}

@test "every tool has --help with an example, --version, and a page that names each option" {
    local program tool option
    for program in "$BUILD"/bin/*; do
        tool=${program##*/}
        "$tool" --help | grep -A 3 '^Example' | holds "$tool"
        [[ $("$tool" --version) =~ ^$tool\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
        for option in $("$tool" --shell-completions | cut -f 1 | grep '^--' |
            sed -E '/^--(help|version|quiet|output|tsv|binary)$/d'); do
            grep -qE -- "(Fl|,|\|) -${option#--}\\b" "$ROOT/man/$tool.1" || same "$option in $tool.1" missing
        done
    done
}

@test "a bad option is named" {
    refuses "unknown option --nonsense; see ts-stat --help" ts-stat --nonsense=3
    refuses "unknown option -Z" ts-stat -qZ
    refuses "--b is ambiguous; write --by-iteration or --binary" ts-stat --b
    refuses "-o needs a value: FILE" ts-stat -o
    refuses "--path takes no value" ts-stat --path=1
    refuses "--path conflicts with --by-iteration" ts-stat --by-iteration --path
    refuses "--window: expected one of none|hann, not 'a\\nb'" ts-fft --window $'a\nb' --field x
    refuses "--max-nodes: expected a whole number" ts-solve --max-nodes 1.5
}

@test "a bad option fails every later stage, wherever --binary stands" {
    run -2 bash -c 'ts-stat --nonsense --binary 2>/dev/null | ts-smooth --binary 2>/dev/null | ts-view'
    [[ $output == "ts-view: standard input: byte "*": aborted upstream: ts-stat: unknown option --nonsense"* ]]
}

@test "a bad option writes nothing where binary was not going" {
    empty "$(exits 2 ts-fft --nonsense --tsv 2>"$BATS_TEST_TMPDIR.err")"
    empty "$(exits 2 ts-solve --nonsense -o run.tsb 2>>"$BATS_TEST_TMPDIR.err")"
    same 2 "$(count 'unknown option' "$BATS_TEST_TMPDIR.err")"
    empty "$(ls)"
}

@test "provenance reads back as the shell words that were typed" {
    local label command
    # shellcheck disable=SC2016 # to stay unexpanded
    for label in 'it'\''s $(x) "y"' $'two\nlines \\ \'q\' \xff'; do
        command=$(ts-solve --example --label "$label" | commands)
        eval "set -- $command"
        same "4 $label" "$# $4"
    done
}

@test "provenance lists each stage, and leaves out what cannot change the result" {
    ts-gen tiles 312045678 | ts-solve --bfs >plain.tsb
    same $'ts-gen tiles 312045678\nts-solve --bfs' "$(commands <plain.tsb)"
    ts-gen tiles -q 312045678 | ts-solve --threads 2 -qo bundled.tsb --bfs
    ts-gen tiles 312045678 | ts-solve --bfs --threads=1 --quiet --output=long.tsb
    cmp plain.tsb bundled.tsb
    cmp plain.tsb long.tsb
}

@test "-- ends the options" {
    ts-solve --example -o ./--path
    same 26 "$(ts-stat -- --path | cells cost)"
}
