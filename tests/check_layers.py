#!/usr/bin/env python3
"""check_layers.py ROOT: holds the sources to the layers and naming rules of ARCHITECTURE.md.

It prints a line for each fault, and exits with 1 if there are any.
"""
import posixpath
import re
import sys
from collections import defaultdict
from pathlib import Path

# A folder may include itself and those on earlier lines. Any other folder under tools/ belongs to
# one tool, and only that tool's main may include it.
LIBRARY_LAYERS = [["container"], ["codec"], ["reading", "writing"], ["recording"]]
TOOL_LAYERS = [["base"], ["table"], ["tree"], ["scan"], ["analysis"], ["cli"], ["search"],
               ["domains"], ["figure"]]

# The only headers of the library that the tools may include.
SHARED_HEADERS = {"libtrace/tsb.h", "libtrace/vectorised.h"}

# Names that sibling folders may share, because the files play the same part in each.
SAME_PART = {"domain.c", "generate.c", "kinds.def"}

COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\')|/\*.*?\*/|//[^\n]*', re.S)
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)', re.M)
TAG = re.compile(r"\b(?:struct|union|enum)\s+(\w+)\s*\{")
# The start of a variable that lasts as long as the program: at the margin, or static anywhere.
VARIABLE = re.compile(r"^(?:[ \t]+static |(?!typedef|(?:struct|union|enum)(?: \w+)?(?: \{|;))\w)"
                      r"[^(){};=]*[=;{]", re.M)


def folder_of(path):
    """The layer or tool that a file belongs to; "" at the top of libtrace/ or tools/."""
    parts = path.split("/")
    return parts[1] if len(parts) > 2 else ""


def rank(folder, layers):
    return next((i for i, line in enumerate(layers) if folder in line), len(layers))


def resolve(path, name, sources):
    """The file that an include names, searching as the compiler does; None if it is not ours."""
    places = [posixpath.dirname(path), "libtrace", "tools"]
    candidates = (posixpath.normpath(f"{place}/{name}") for place in places)
    return next((found for found in candidates if found in sources), None)


def include_fault(path, target):
    in_library = path.startswith("libtrace/")
    if target in SHARED_HEADERS:
        return None
    if in_library != target.startswith("libtrace/"):
        return "the library may not use the tools" if in_library else "it is private to the library"
    here, there = folder_of(path), folder_of(target)
    layers = LIBRARY_LAYERS if in_library else TOOL_LAYERS
    if here == there or not here or not there or rank(there, layers) < rank(here, layers):
        return None
    return f"{there}/ does not come before {here}/"


def check_includes(sources):
    for path, text in sources.items():
        targets = [resolve(path, name, sources) for name in INCLUDE.findall(text)]
        targets = [target for target in targets if target]
        for target in targets:
            fault = include_fault(path, target)
            if fault:
                yield f"{path}: includes {target}, but {fault}"
        tools = {folder_of(target) for target in targets if target.startswith("tools/")
                 and rank(folder_of(target), TOOL_LAYERS) == len(TOOL_LAYERS)}
        if not folder_of(path) and len(tools) > 1:
            yield f"{path}: includes the folders of several tools: {', '.join(sorted(tools))}"


def check_analyses(sources):
    for path, text in sources.items():
        if not path.startswith("tools/analysis/") or path.endswith(".def"):
            continue
        if re.search(r"\bstruct tool\b", text):
            yield f"{path}: an analysis may not know struct tool"
        for start in VARIABLE.findall(text):
            is_function = re.match(r"\w+_function ", start)
            if not is_function and not re.search(r"\bconst\b[^*]*$", start):
                yield f"{path}: an analysis may keep no global state: {start[:-1].strip()}"


def check_names(sources):
    tags, names = defaultdict(list), defaultdict(list)
    for path, text in sources.items():
        names[posixpath.basename(path)].append(path)
        for tag in set(TAG.findall(text)) if path.endswith(".h") else []:
            tags[tag].append(path)
    for tag, paths in sorted(tags.items()):
        if len(paths) > 1:
            yield f"{' and '.join(paths)}: each defines the tag {tag}"
    for name, paths in names.items():
        are_siblings = len({path.rsplit("/", 2)[0] for path in paths}) == 1
        if len(paths) > 1 and not (name in SAME_PART and are_siblings):
            yield f"{' and '.join(paths)}: they share a name"


def main(root):
    files = sorted(file for top in ["libtrace", "tools"] for file in (root / top).rglob("*")
                   if file.suffix in [".c", ".h", ".def"])
    sources = {file.relative_to(root).as_posix():
               COMMENT.sub(lambda match: match[1] or "", file.read_text("utf-8")) for file in files}
    faults = [*check_includes(sources), *check_analyses(sources), *check_names(sources)]
    for fault in faults if sources else [f"{root}: it holds no sources"]:
        print(fault)
    return bool(faults) or not sources


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
