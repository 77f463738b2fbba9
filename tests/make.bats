load common

# A machine whose commands are those in bin/, where apt-get only brings a header into being.
setup() {
    common_setup
    mkdir bin
    for command in sh cat env make sed tr sort xargs grep mkdir find nproc touch echo true; do
        ln -s "$(type -P "$command")" bin/
    done
    for command in gnuplot dot bats python3 c++ parallel script ps; do ln -s true bin/$command; done
    fake id 'echo 0'
    fake apt-get "echo \"\$*\" >>$PWD/apt.log; [ \$1 = update ] || touch $PWD/installed"
    fake pkg-config "[ -e $PWD/installed ]"
    fake cc "if [ \$1 = -E ]; then ! grep -qE 'fftw3|deflate' || [ -e $PWD/installed ]
        else echo \"\$*\" >>$PWD/cc.log; touch $OBJECT; [ -e $PWD/installed ]; fi"
}

OBJECT=$BATS_TEST_TMPDIR/build/obj/libtrace/container/deflate.o

fake() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

make_there() {
    env -i PATH="$PWD/bin" make -s -C "$ROOT" BUILD="$PWD/build" "$@"
}

@test "deps installs just what is missing, before anything is built, and the build sees it" {
    make_there -j deps "$OBJECT"
    [[ $(tail -n 1 apt.log) == install*"--no-install-recommends libdeflate-dev libfftw3-dev" ]]
    grep -q HAVE_LIBDEFLATE cc.log
}

@test "deps does nothing when all is there" {
    touch installed
    empty "$(make_there deps "$OBJECT")"
    [ ! -e apt.log ]
}

@test "deps goes through sudo when not root" {
    fake id 'echo 1000'
    fake sudo "touch $PWD/asked; exec \"\$@\""
    make_there deps "$OBJECT"
    [ -e asked ]
}

@test "without apt, deps lists what to install" {
    rm bin/apt-get
    run -2 make_there deps "$OBJECT"
    [[ $output == *"libdeflate-dev libfftw3-dev"* && ! -e cc.log ]]
}

@test "changing the flags rebuilds, and nothing else does" {
    touch installed
    make_there "$OBJECT"
    make_there "$OBJECT"
    same 1 "$(wc -l <cc.log)"
    make_there "$OBJECT" WERROR=1
    same "2 1" "$(wc -l <cc.log) $(count -- -Werror cc.log)"
}

@test "the runner counts failures, skips and programs that die" {
    printf '@%s\n' 'test a { true; }' 'test b { false; }' 'test c { skip; }' >some.bats
    fake dies 'echo "ok 1 - first"; exit 3'
    run -1 env -i PATH="${PATH#*libexec/bats-core:}" BUILD="$PWD" "$ROOT/tests/run.sh" suite some.bats bin/dies
    same "2 passed, 2 failed, 1 skipped" "${lines[-1]}"
}
