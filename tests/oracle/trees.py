"""trees.py CHECK: holds ts-view --steps and the drawn trees to searches that are made here."""

import itertools
import json
import math
import random
import re
import subprocess
import sys

from random_traces import output_of


def imported(header, rows, *options):
    text = "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"
    return output_of("ts-import", "-q", *options, given=text.encode())


# ---- Open and closed lists ----

def best_first(rng, key):
    """A search of a random graph, with an h that may reopen states: its log, and its lists."""
    states = [f"s{i}" for i in range(rng.randint(4, 12))]
    # Costs that are distinct powers of two leave no ties between paths.
    pairs = [pair for pair in itertools.permutations(states, 2) if rng.random() < 0.35][:18]
    costs = dict(zip(pairs, (2 ** i for i in rng.sample(range(len(pairs)), len(pairs)))))
    h = dict(zip(states, rng.sample(range(1, 2 ** len(pairs) + 20), len(states))))
    waiting, closed, best = {"s0": (0, "")}, [], {"s0": 0}
    log, lists = [], []
    while waiting:
        ranks = [key(g, h[state]) for state, (g, _) in waiting.items()]
        if len(set(ranks)) < len(ranks):
            return best_first(rng, key)
        state = min(waiting, key=lambda s: key(waiting[s][0], h[s]))
        g, parent = waiting.pop(state)
        log.append((state, parent, "expanded", g, h[state]))
        closed.append(state)
        for (source, child), cost in costs.items():
            if source != state:
                continue
            is_cheaper = g + cost < best.get(child, math.inf)
            outcome = "rejected" if not is_cheaper else "improved" if child in best else "queued"
            log.append((child, state, outcome, g + cost, h[child]))
            if is_cheaper:
                best[child], waiting[child] = g + cost, (g + cost, state)
                closed = [other for other in closed if other != child]
        ranked = sorted((key(g, h[s]), s) for s, (g, _) in waiting.items())
        lists.append((state, [(s, rank) for rank, s in ranked], list(closed)))
    return (log, lists) if len(lists) > 1 else best_first(rng, key)


def check_steps():
    rng, reopened = random.Random(1), 0
    keys = {"astar": lambda g, h: g + h, "ucs": lambda g, h: g, "greedy": lambda g, h: h}
    for name in list(keys) * 25:
        log, expected = best_first(rng, keys[name])
        trace = imported("state,parent,outcome,g,h", log, "--algorithm", name)
        rows = [line.split("\t") for line in
                output_of("ts-view", "--steps", given=trace).decode().splitlines()[1:]]
        actual = [(row[2], [(s, int(n)) for s, n in re.findall(r"(s\d+) \((?:.=)?(\d+)\)", row[6])],
                   re.findall(r"s\d+", row[7])) for row in rows]
        assert actual == expected, (name, log, actual, expected)
        reopened += len({state for state, _, _ in expected}) < len(expected)
    assert reopened >= 3, reopened


# ---- Game engines ----

def game(rng, depth):
    return [game(rng, depth - 1) for _ in range(rng.randint(2, 3))] if depth else rng.randint(-9, 9)


def minimax(tree, maximises):
    if isinstance(tree, int):
        return tree
    return (max if maximises else min)(minimax(child, not maximises) for child in tree)


def engine_log(root, negates, fails_hard, maximises, logs_late):
    """Rows of an alpha-beta search, and each one's true value and window from max's side. An
    engine that `logs_late` has narrowed the window by then."""
    rows, truths = [], []

    def search(tree, depth, move, alpha, beta, maximises):
        row, window = len(rows), (alpha, beta)
        rows.append(None)
        truths.append((minimax(tree, maximises), window, maximises))
        value = tree if isinstance(tree, int) else -math.inf if maximises else math.inf
        for number, child in enumerate([] if isinstance(tree, int) else tree):
            result = search(child, depth + 1, f"m{number}", alpha, beta, not maximises)
            value = max(value, result) if maximises else min(value, result)
            alpha, beta = (max(alpha, value), beta) if maximises else (alpha, min(beta, value))
            if alpha >= beta:
                break
        if fails_hard and not isinstance(tree, int):
            value = min(max(value, window[0]), window[1])
        window = (alpha, beta) if logs_late else window
        seen = (-window[1], -window[0], -value) if negates and not maximises else (*window, value)
        rows[row] = (depth, move, *seen)
        return value

    search(root, 0, "", -math.inf, math.inf, maximises)
    return rows, truths


def check_engines():
    rng, bounds = random.Random(2), 0
    styles = [(True, True), (False, True), (False, False)]
    cases = itertools.product(styles, (False, True), (False, True), range(8))
    for (negates, maximises), fails_hard, logs_late, _ in cases:
        tree = game(rng, rng.randint(3, 4))
        rows, truths = engine_log(tree, negates, fails_hard, maximises, logs_late)
        trace = imported("depth,action,alpha,beta,score", rows)
        heading, *lines = output_of("ts-plot", "-qk", "tree", given=trace).decode().splitlines()
        values = [minimax(child, not maximises) for child in tree]
        assert heading.endswith(f"chooses m{values.index(truths[0][0])}"), (tree, heading)
        assert len(lines) == len(truths)
        for line, (value, window, is_max) in zip(lines, truths):
            relation, shown = re.search(r" (=|at least|at most) (-?\d+)", line).groups()
            assert {"=": value == int(shown), "at least": value >= int(shown),
                    "at most": value <= int(shown)}[relation], (tree, line, value)
            bounds += relation != "="
            if "α" in line and not logs_late:
                shown = re.search(r"α=(\S+) β=(\S+)", line.replace("∞", "inf")).groups()
                assert tuple(map(float, shown)) == window, (tree, line, window)
                assert (" max " if is_max else " min ") in line, (tree, line)
    assert bounds > 100, bounds


# ---- Geometry ----

def overlap(one, other):
    return all(abs(one[i] - other[i]) < (one[i + 2] + other[i + 2]) / 2 - 1e-6 for i in (0, 1))


def check_layout():
    """In the script on standard input, no text meets another or leaves the page, as Graphviz
    measures it, and no two nodes meet."""
    drawn = json.loads(subprocess.run(["dot", "-Tjson"], stdin=sys.stdin, stdout=subprocess.PIPE,
                                      check=True).stdout)
    texts, nodes = [], []
    for item in drawn["objects"]:
        box = (*map(float, item["pos"].split(",")),
               72 * float(item["width"]), 72 * float(item["height"]))
        if item["name"] == "page":
            page = box
        elif item["name"][0] == "n":
            nodes.append((*box, item["name"]))
        for step in item.get("_ldraw_", []):
            if step["op"] == "F":
                size = step["size"]
            elif step["op"] == "T":
                x = step["pt"][0] + (step["width"] / 2 if step["align"] == "l" else 0)
                # Graphviz rounds a width up to whole points.
                texts.append((x, step["pt"][1] + 0.3 * size, step["width"] - 2, 0.8 * size,
                              step["text"]))
    assert nodes and texts
    for boxes in texts, nodes:
        for one, other in itertools.combinations(boxes, 2):
            assert not overlap(one, other), (one, other)
        for box in boxes:
            assert all(abs(box[i] - page[i]) + box[i + 2] / 2 <= page[i + 2] / 2 + 1
                       for i in (0, 1)), (box, page)


if __name__ == "__main__":
    globals()["check_" + sys.argv[1]]()
