# The Python module as users install it, with no network: pip builds it with Debian's setuptools.
load ../common

export CFLAGS=-O0 PIP_NO_INDEX=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1

# environment [OPTION...]
environment() {
    /usr/bin/python3 -m venv --without-pip "$@" env
    PATH=$PWD/env/bin:$PATH
}

pip() {
    python3 -m pip "$1" --quiet --no-build-isolation "${@:2}"
}

# The tutorial's search records, and the module reads that back.
module_works() {
    python3 -I "$ROOT/examples/tutorial/astar.py" run.tsb
    same "114 30" "$(ts-stat run.tsb | cells cost,visits | tr : ' ')"
    same "$(ts-stat --version | cut -d ' ' -f 2) 30" \
        "$(python3 -I -c 'import tsb; print(tsb.__version__, len([*tsb.read("run.tsb").rows()]))')"
    ls env/lib/python3*/site-packages/tsb/{py.typed,_core.pyi}
}

@test "pip installs it from a checkout" {
    environment --system-site-packages
    cp -r "$ROOT/libtrace" .
    pip install ./libtrace
    rm -r libtrace
    module_works
}

@test "pip installs it from a git address, and without libdeflate" {
    [ -e "$ROOT/.git" ] || skip "this is no checkout"
    environment --system-site-packages
    LIBDEFLATE=no pip install "git+file://$ROOT@$(git -C "$ROOT" rev-parse HEAD)#subdirectory=libtrace"
    module_works
    run -1 grep -r libdeflate.so env/lib
}

@test "a wheel, built from a source distribution, needs no other package and exports only itself" {
    cp -r "$ROOT/libtrace" .
    (cd libtrace && /usr/bin/python3 setup.py --quiet sdist)
    PATH=/usr/bin:$PATH pip wheel libtrace/dist/tsb-*.tar.gz
    environment
    /usr/bin/python3 -m pip --python env/bin/python3 install --quiet tsb-*.whl
    module_works
    same PyInit__core "$(nm -D --defined-only env/lib/python3*/site-packages/tsb/*.so | cut -d ' ' -f 3)"
}
