load ../common

# What is installed must stand alone, so the tools in the build folder are not on the path.
PATH=${PATH//"$BUILD/bin:"/}
VERSION=$("$BUILD/bin/ts-stat" --version | cut -d ' ' -f 2)

make_here() {
    make -s -C "$ROOT" BUILD="$BUILD" "$@"
}

# The headline's first strengths, on the example board.
is_headline() {
    near "0.687220 0.774663 0.688554" "$(head -n 4 "$1" | cells strength)"
}

# install_and_remove FOLDER [SETTING...]: runs the demo, and installs into prefix/. Not optimised, to be quick.
install_and_remove() {
    make -s -j "$(nproc)" -C "$1" demo install PREFIX="$PWD/prefix" WERROR=1 CFLAGS=-O0 "${@:2}"
    is_headline "$1/spec.tsv"
    cp "$1/examples/recording/depth_first.c" .
    rm -rf "$1"
}

# works_from PREFIX
works_from() {
    PATH=$1/bin:$PATH
    PKG_CONFIG_LIBDIR=$(dirname "$(find "$1" -name tsb.pc)")
    export PKG_CONFIG_LIBDIR LD_LIBRARY_PATH=${PKG_CONFIG_LIBDIR%/*}
    ts-solve --idastar </dev/null | ts-fft | ts-smooth -n4 >spec.tsv
    is_headline spec.tsv
    ts-plot spec.tsv -o spec.svg
    grep -q '</svg>' spec.svg
    ts-solve --example | ts-explore -o page.html
    grep -q '^startFrames(' page.html

    read -ra flags < <(pkg-config --cflags --libs tsb)
    cc depth_first.c "${flags[@]}" -o shared
    readelf -d shared | holds -F "[libtsb.so.${VERSION%%.*}]"
    read -ra flags < <(pkg-config --static --cflags --libs tsb)
    cc -static depth_first.c "${flags[@]}" -o static
    same "solved solved" "$( (./shared - && ./static -) | ts-stat | cells outcome)"
}

@test "the tarball builds with clang and without libdeflate, and stands alone" {
    make_here dist
    tar -xf "$BUILD/tsb-tools-$VERSION.tar.gz"
    install_and_remove "tsb-tools-$VERSION" CC=clang LIBDEFLATE=no
    works_from "$PWD/prefix"
    run -1 grep -l libdeflate prefix/bin/ts-stat
}

@test "a clone builds with gcc and without libdeflate, and stands alone" {
    [ -e "$ROOT/.git" ] || skip "this is no checkout"
    git clone -q "file://$ROOT" clone
    install_and_remove clone CC=gcc LIBDEFLATE=no
    works_from "$PWD/prefix"
}

@test "the Debian package names its libraries, and stands alone" {
    make_here deb
    package=$(echo "$BUILD/tsb-tools_${VERSION}"_*.deb)
    [[ $(dpkg-deb -f "$package" Depends) == *libfftw3*libmicrohttpd*zlib1g* ]]
    dpkg-deb -x "$package" root
    cp "$ROOT/examples/recording/depth_first.c" .
    PKG_CONFIG_SYSROOT_DIR=$PWD/root works_from "$PWD/root/usr"
}

@test "install keeps within DESTDIR and PREFIX, and uninstall removes all of it" {
    make_here install DESTDIR="$PWD/a stage" PREFIX=/opt/tsb
    cd 'a stage/opt/tsb'
    same "$(ls "$BUILD/bin")" "$(ls bin)"
    ls include/tsb.h lib/libtsb.{a,so} share/man/{man1/ts-fft.1,man3/libtsb.3,man5/tsb.5,man7/tsb-tools.7}
    grep -qx libdir=/opt/tsb/lib lib/pkgconfig/tsb.pc
    cd ../../..
    empty "$(find . ! -type d ! -path './a stage/opt/tsb/*')"
    make_here uninstall DESTDIR="$PWD/a stage" PREFIX=/opt/tsb
    empty "$(find . ! -type d)"
}

@test "a prefix may start with a tilde, and hold a space" {
    HOME=$PWD make_here install PREFIX=\~/'my tools'
    eval "flags=($(PKG_CONFIG_LIBDIR="$PWD/my tools/lib/pkgconfig" pkg-config --cflags --libs tsb))"
    cc "$ROOT/examples/recording/depth_first.c" "${flags[@]}" -o example
}

@test "the library exports just what its header declares" {
    declared=$(grep -v '^static\|^typedef' "$ROOT/libtrace/tsb.h" | grep -oP '^\w.*\b\Ktsb_\w+(?=\()' | sort)
    same "$declared" "$(nm -D --defined-only "$BUILD/lib/libtsb.so.$VERSION" | cut -d ' ' -f 3 | sort)"
    empty "$(nm -g --defined-only "$BUILD/lib/libtsb.a" | awk 'NF == 3 && $3 !~ /^tsb_/')"
}

# linking LIBRARY: the tools that need it to start.
linking() {
    for tool in "$BUILD"/bin/*; do
        [[ $(readelf -d "$tool") != *"[lib$1"[.-]* ]] || echo "${tool##*/}"
    done | xargs
}

@test "each tool links only the libraries that it calls" {
    same ts-fft "$(linking fftw3)"
    same ts-explore "$(linking microhttpd)"
    same ts-import "$(linking yaml)"
    same "ts-explore ts-import" "$(linking yajl)"
    # A domain's one file both reads its problems and defines its moves, hence ts-solve
    # and ts-explore.
    same "ts-count ts-explore ts-gen ts-import ts-merge ts-plot ts-smooth ts-solve ts-view" "$(linking csv)"
}

# completions WORD...: what Tab offers for the last word.
completions() {
    # shellcheck disable=SC2016 # for the inner shell
    PATH=$PWD/prefix/bin:$PATH bash -c '. "prefix/share/bash-completion/completions/$1"
        read -r _ _ _ _ function _ < <(complete -p "$1")
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        "$function" "$1" "${@: -1}" "${@: -2:1}"
        echo "${COMPREPLY[*]}"' - "$@"
}

@test "completion offers options, their choices, and the kinds of problem" {
    make_here install PREFIX="$PWD/prefix"
    same "--by-iteration --binary" "$(completions ts-stat --b)"
    same "none hann" "$(completions ts-fft --window '')"
    same "maze" "$(completions ts-gen ma)"
    same "--mirror" "$(completions ts-gen maze --mi)"
    empty "$(completions ts-stat trace)"
}
