#!/usr/bin/env bats
# The tutorial's commands print what it shows.
load common
PATH=$BUILD/python/bin:$PATH

@test "the tutorial finds and fixes its bug as written" {
    cp "$ROOT/examples/tutorial/astar.py" .
    awk '/^```/ { inside = $0 == "```console"; next } inside' "$ROOT/examples/tutorial/README.md" >shown
    grep -q inconsistent shown
    grep '^\$ ' shown | while read -r line; do
        echo "$line"
        sh -c "${line#$ }" </dev/null 2>&1 || [ $? = 1 ]
    done >printed
    diff shown printed
}
