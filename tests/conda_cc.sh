#!/bin/sh
# conda_cc.sh FOLDER gcc|clang[=VERSION]: prints a value for CC. The compiler comes from conda-forge,
# is installed under FOLDER unless it is there, and is pointed at this system's own libraries.
set -eu
prefix=$1/$(echo "$2" | tr '=' -)
case $2 in
gcc | gcc=*)
    package=gcc_impl_linux-$(uname -m | sed s/x86_//)${2#gcc}
    compiler=$prefix/bin/$(uname -m)-conda-linux-gnu-gcc
    ;;
clang | clang=*) package=$2 compiler=$prefix/bin/clang ;;
*)
    echo "conda_cc.sh: expected gcc or clang, as in gcc=8, not '$2'" >&2
    exit 2
    ;;
esac
[ -x "$compiler" ] ||
    micromamba create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge "$package" >&2

# An old linker cannot read a new C library. A new compiler needs its own assembler, though.
mkdir -p "$prefix/system"
ln -sf "$(command -v ld)" "$prefix/system/ld"
multiarch=$(gcc -print-multiarch)
echo "$compiler --sysroot=/ -isystem /usr/include/$multiarch -B/usr/lib/$multiarch -B$prefix/system"
