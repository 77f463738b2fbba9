load common

# A machine whose commands are those in bin/, where apt-get only brings a header into being.
setup() {
    common_setup
    mkdir bin
    for command in sh cat env make sed tr sort xargs grep mkdir find nproc seq touch echo true; do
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

# locked_apt TRIES: each of its commands finds its lock taken that many times.
locked_apt() {
    fake sleep :
    fake apt-get "echo \$1 >>$PWD/apt.log
        if [ \$(grep -c \$1 $PWD/apt.log) -le $1 ]; then
            echo \"E: Could not get lock for \$1. It is held by process 1 (apt)\" >&2; exit 100
        fi
        [ \$1 = update ] || touch $PWD/installed"
}

@test "deps waits for the lock on apt's lists, and for dpkg's" {
    locked_apt 2
    make_there deps "$OBJECT" >found
    says "Waiting for another program"
    same "update update update install install install" "$(xargs <apt.log)"
}

@test "deps gives up on a lock at last, and on any other failure at once" {
    locked_apt 1000
    exits 2 make_there deps 2>found
    says "Could not get lock for install"
    rm apt.log
    fake apt-get "echo \$1 >>$PWD/apt.log; echo 'E: Unable to locate package' >&2; exit 100"
    exits 2 make_there deps 2>found
    says "Unable to locate package"
    same "update install" "$(xargs <apt.log)"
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

@test "a test fails on a failure in a pipeline or an argument, and on comparing two empty outputs" {
    echo "load $ROOT/tests/common" >some.bats
    # shellcheck disable=SC2016 # for the inner tests
    printf '@test %s\n' 'a { false | cat; }' 'b { same x "$(false | echo x)"; }' 'c { cat <(false); }' \
        'd { same "" ""; }' 'e { near "" ""; }' 'f { true | cmp - <(true); }' 'g { true | cksum; }' \
        'h { exits 1 true; }' 'sound { same x "$(exits 1 false | echo x)"; }' >>some.bats
    run -1 env -i PATH="${PATH#*libexec/bats-core:}" BUILD="$PWD" "$ROOT/tests/run.sh" suite some.bats
    same "1 passed, 8 failed" "${lines[-1]}"
}

@test "the runner counts failures, skips and programs that die" {
    printf '@%s\n' 'test a { true; }' 'test b { false; }' 'test c { skip; }' >some.bats
    fake dies 'echo "ok 1 - first"; exit 3'
    run -1 env -i PATH="${PATH#*libexec/bats-core:}" BUILD="$PWD" "$ROOT/tests/run.sh" suite some.bats bin/dies
    same "2 passed, 2 failed, 1 skipped" "${lines[-1]}"
}
