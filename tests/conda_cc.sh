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

multiarch=$(gcc -print-multiarch)
# The system's linker too, as an old one cannot read a new C library.
echo "$compiler --sysroot=/ -isystem /usr/include/$multiarch -B/usr/lib/$multiarch -B/usr/bin"
