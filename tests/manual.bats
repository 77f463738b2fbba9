load common

# The examples are for a plain shell, which sees only the last stage of a pipeline. So each tool
# runs under a script that notes in the file `faults` if it failed, or if it wrote nothing at all.
setup() {
    common_setup
    mkdir watched
    cat >watch <<END
#!/bin/sh
written() { { read -r _ && read -r _ bytes; } </proc/\$\$/io; }
written && before=\$bytes
"$BUILD/bin/\${0##*/}" "\$@"
status=\$?
written
case \$status in 0 | 1 | 141) ;; *) echo "status \$status: \$0 \$*" >>"$PWD/faults" ;; esac
[ "\$bytes" != "\$before" ] || [ \$status = 141 ] || echo "no output: \$0 \$*" >>"$PWD/faults"
exit \$status
END
    chmod +x watch
    for tool in "$BUILD"/bin/*; do ln -s ../watch "watched/${tool##*/}"; done
    PATH=$PWD/watched:$PATH
}

# check_examples NAME: runs the commands on standard input in an empty folder.
check_examples() {
    mkdir "$1"
    cat >"$1.sh"
    [ -s "$1.sh" ] || same "examples in $1" none
    (cd "$1" && sh -ex "../$1.sh" </dev/null >../output 2>../errors) || {
        tail errors >&2
        same "working examples in $1" "the failure above"
    }
    [ ! -e faults ] || fail "$(cat faults)"
}

# As a reader sees them: the literal displays under EXAMPLES, with their escapes resolved.
examples_in_page() {
    sed -n '/^\.Sh EXAMPLES/,/^\.Sh/{ /^\.Bd -literal/,/^\.Ed/{ /^\.[BE]d/!p } }' "$1" |
        sed "s/\\\\&//g; s/\\\\-/-/g; s/\\\\(aq/'/g; s/\\\\(dq/\"/g; s/\\\\e/\\\\/g"
}

@test "the examples in the manual work" {
    for page in "$ROOT"/man/*.[17]; do
        examples_in_page "$page" | check_examples "${page##*/}"
    done
}

@test "the README's commands work" {
    awk '/^```/ { opening = $0 == "```sh"; taking = 0; next }
        opening { taking = /^ts-/; opening = 0 }
        taking' "$ROOT/README.md" | check_examples README
}
