#!/usr/bin/env bats
# The tutorial's commands print what it shows.
load common
PATH=$BUILD/python/bin:$PATH

@test "the tutorial finds and fixes its bug as written" {
    cp "$ROOT/examples/tutorial/astar.py" .
    follow_page "$ROOT/examples/tutorial/README.md"
    grep -q inconsistent shown
}
