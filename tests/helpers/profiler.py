#!/usr/bin/env python3
"""Writes CP-Profiler's messages to standard output.

profiler.py LINE...
    Each is `start [INFO]`, `restart`, `done`, or
    `STATUS NODE[.THREAD] PARENT[.THREAD] ALTERNATIVE CHILDREN [LABEL|NOGOOD|INFO]`.
profiler.py random SEED NODES THREADS EXPECTED
    A tree that threads share. Its visits' parents, depths and outcomes, and the path of its last
    solution, go to the file EXPECTED.
"""
import os
import random
import struct
import sys

STATUSES = ["solved", "failed", "branch", "skipped"]
out = sys.stdout.buffer


def send(body):
    out.write(struct.pack("<I", len(body)) + body)


def field(tag, text):
    data = os.fsencode(text)
    return struct.pack(">Bi", tag, len(data)) + data


def start(info="{}"):
    send(struct.pack(">BBi", 2, 3, 3) + field(2, info))


def node(status, name, parent, alternative, children, texts):
    send(struct.pack(">B8iB", 0, name[0], 0, name[1], parent[0], 0, parent[1], alternative,
                     children, STATUSES.index(status))
         + b"".join(field(*pair) for pair in enumerate(texts)))


def named(word):
    number, _, thread = word.partition(".")
    return int(number), int(thread or 0)


def script(lines):
    for line in lines:
        kind, _, rest = line.partition(" ")
        if kind == "start":
            start(rest)
        elif kind in ("done", "restart"):
            send(b"\1" if kind == "done" else b"\3")
        else:
            name, parent, alternative, children, *texts = rest.split(" ", 4)
            node(kind, named(name), named(parent), int(alternative), int(children),
                 "".join(texts).split("|"))


def shared_tree(seed, nodes, threads, expected):
    """Each thread goes depth first, and when idle takes the oldest work of another."""
    rng = random.Random(seed)
    stacks = [[((-1, -1), "NA", 0, ())]] + [[] for _ in range(threads - 1)]
    numbers, visit, last_path = [0] * threads, 0, ()
    start()
    while any(stacks):
        thread = rng.randrange(threads)
        stack = stacks[thread]
        work = stack.pop() if stack else max(stacks, key=len).pop(0)
        parent, parent_visit, alternative, path = work
        name = numbers[thread], thread
        numbers[thread] += 1
        grows = visit < nodes and (len(path) < 12 or (len(path) < 40 and rng.random() < 0.42))
        children = rng.randint(2, 3) if grows else 0
        status = "branch" if grows else "solved" if rng.random() < 0.001 else "failed"
        node(status, name, parent, alternative, children, path[-1:])
        stack += [(name, visit, i, path + (f"x{len(path)}={i}",))
                  for i in reversed(range(children))]
        outcome = {"branch": "expanded", "solved": "goal", "failed": "leaf"}[status]
        print(parent_visit, len(path), outcome, sep="\t", file=expected)
        last_path = path if status == "solved" else last_path
        visit += 1
    send(b"\1")
    print("NA", *last_path, file=expected)


if sys.argv[1] == "random":
    with open(sys.argv[5], "w") as file:
        shared_tree(*map(int, sys.argv[2:5]), file)
else:
    script(sys.argv[1:])
