"""Builds the Python module, with the library compiled into it: pip install ./libtrace"""

import os
import re
import shutil
import subprocess
from glob import glob
from pathlib import Path

from setuptools import Extension, setup  # type: ignore


def has_libdeflate() -> bool:
    """As in the Makefile: it is faster than zlib, and LIBDEFLATE=no does without it."""
    if "LIBDEFLATE" in os.environ:
        return os.environ["LIBDEFLATE"] == "yes"
    return bool(shutil.which("pkg-config")
                and subprocess.call(["pkg-config", "--exists", "libdeflate"]) == 0)


def files(ending: str) -> list[str]:
    return sorted(name for folder in ["", "*/", "python/src/"] for name in glob(folder + ending))


deflate = has_libdeflate()
setup(
    version=re.findall(r'define TSB_VERSION "(.*)"', Path("tsb.h").read_text("utf-8"))[0],
    ext_modules=[Extension(
        "tsb._core",
        sources=files("*.c"),
        depends=files("*.h"),
        include_dirs=["."],
        define_macros=[("_GNU_SOURCE", "1")] + [("HAVE_LIBDEFLATE", "1")] * deflate,
        extra_compile_args=["-std=c11", "-pthread", "-ffp-contract=off", "-ftree-vectorize",
                            "-fvisibility=hidden"],
        extra_link_args=["-pthread", "-Wl,--version-script=python/exports.map"],
        libraries=["deflate"] * deflate + ["z", "m"],
    )],
)
