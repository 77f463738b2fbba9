#!/bin/sh
# deps.sh [GOAL...]: installs what those make targets need and the machine lacks.
# With no goal, that is whatever building, testing and linting need.
set -eu

# The group, the Debian package, and the command, <header> or module.py that shows it is there.
# A package marked ? is worth having, but the build does without it.
needs() {
    cat <<END
build gcc ${CC:-cc}
build libc6-dev <stdio.h>
build pkg-config pkg-config
build zlib1g-dev <zlib.h>
build ?libdeflate-dev <libdeflate.h>
build libfftw3-dev <fftw3.h>
build libyaml-dev <yaml.h>
build libyajl-dev <yajl/yajl_parse.h>
build libcsv-dev <csv.h>
build libgif-dev <gif_lib.h>
build libpng-dev <png.h>
build libmicrohttpd-dev <microhttpd.h>
build ?gnuplot-nox gnuplot
build ?graphviz dot
test gnuplot-nox gnuplot
test graphviz dot
test bats bats
test libcmocka-dev <cmocka.h>
test python3 python3
test python3-dev /usr/bin/python3-config
test python3-pytest pytest.py
test python3-pandas pandas.py
test g++ c++
test parallel parallel
test bsdutils script
test procps ps
test time /usr/bin/time
lint clang-format clang-format
lint clang-tidy clang-tidy
lint shellcheck shellcheck
lint mandoc mandoc
lint flake8 flake8
lint mypy mypy
lint python3-dev /usr/bin/python3-config
lint python3-numpy numpy.py
node npm npm
browser chromium chromium
clang clang clang
clang libclang-rt-dev clang-runtime
package dpkg-dev dpkg-shlibdeps
package git git
pip python3-venv ensurepip.py
pip python3-setuptools setuptools.py
pip python3-wheel wheel.py
END
}

groups_for() {
    case $1 in
    lint) echo lint node ;;
    test-browser | screenshot) echo node browser ;;
    deb | dist) echo package ;;
    test-install) echo test package clang pip ;;
    test-tsan | fuzz) echo test clang ;;
    bench) echo test node browser ;;
    test*) echo test ;;
    esac
}

is_present() {
    case $1 in
    '<'*) echo "#include $1" | sh -c "${CC:-cc} ${CPPFLAGS:-} -E -" ;;
    *.py) /usr/bin/python3 -c "import importlib.util as u; assert u.find_spec('${1%.py}')" ;;
    clang-runtime) ls "$(clang -print-runtime-dir)"/libclang_rt.fuzzer* ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

[ $# -gt 0 ] || set -- test lint
groups=" build $(for goal; do groups_for "$goal"; done | xargs) "
missing=$(needs | while read -r group package sign _; do
    case $groups in *" $group "*) is_present "$sign" || echo "$package" ;; esac
done)
[ -n "$missing" ] || exit 0
packages=$(echo "$missing" | tr -d '?' | sort -u | xargs)

as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
if ! is_present apt-get || ! is_present "${as_root:-true}"; then
    echo "Please install these, under your system's names for them: $packages" >&2
    echo "$missing" | grep -qv '^?' && exit 1
    exit 0
fi

# apt-get, tried for ten minutes while another program holds a lock. Its own DPkg::Lock::Timeout
# does not cover the lock that `update` takes.
patient_apt() {
    for try in $(seq 120); do
        { errors=$($as_root env LC_ALL=C DEBIAN_FRONTEND=noninteractive apt-get "$@" 2>&1 >&3) &&
            status=0 || status=$?; } 3>&1
        case $status:$errors in [!0]*'Could not get lock'*) ;; *) break ;; esac
        [ "$try" != 1 ] || echo "Waiting for another program to finish with apt"
        sleep 5
    done
    [ -z "$errors" ] || echo "$errors" >&2
    return "$status"
}

echo "Installing $packages"
# One unreachable repository need not stop the others from serving.
patient_apt update -qq || true
# shellcheck disable=SC2086 # a list of words
patient_apt install -y -qq --no-install-recommends $packages
