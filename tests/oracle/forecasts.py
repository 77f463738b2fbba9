#!/usr/bin/env python3
"""forecasts.py: holds ts-forecast to the manual's formulas, worked out afresh at every visit."""

import math
import random
from collections import defaultdict

from random_traces import CUTOFF, EXPANDED, LEAF, Run, agree, output_of, table_of, trace_of


def forecasts(trace):
    """(total, low, high) after each visit."""
    return [row[4:7] for row in table_of("ts-forecast", "-q", "--every", "1", given=trace)]


def mean(values):
    values = list(values)
    return sum(values) / len(values) if values else 0


def spread(made, rest, factor):
    return tuple(float(made + part) for part in (rest, rest / factor, rest * factor))


# ---- Branch and bound ----

def solver_log(seed, pick, sense):
    """A BAK log, and for each visit the estimate from the tree as it then stood."""
    dice, lines, expected = random.Random(seed), [], []
    incumbent, ids = 100, iter(range(2, 10**6))
    waiting = [dict(id=1, parent=0, bound=0, weight=1)]
    depths, leaf_gaps = [], []
    lines.append(f"0 heuristic {sense * incumbent}")
    while waiting and len(depths) < 400:
        node = waiting.pop(pick(dice, waiting))
        if node["bound"] >= incumbent:
            continue
        bound = node["bound"] + (dice.randrange(1, 30) if node["parent"] else 0)
        place = f"{node['id']} {node['parent']} {'L' if node['parent'] else 'M'}"
        depths.append(-math.log2(node["weight"]))
        children = []
        if bound < incumbent:
            lines.append(f"0 branched {place} {sense * bound} 0 0")
            children = [dict(id=next(ids), parent=node["id"], bound=bound,
                             weight=node["weight"] / 2) for _ in range(2)]
        else:
            lines.append(f"0 infeasible {place}")
            leaf_gaps.append(1 - node["bound"] / incumbent)
        waiting += children
        lines += [f"0 candidate {child['id']} {node['id']} L {sense * bound}" for child in children]

        live = [(1 - each["bound"] / incumbent, each["weight"]) for each in waiting
                if each["bound"] < incumbent]
        weight = sum(share * gap ** 0.25 for gap, share in live)
        gaps = mean(gap for gap, _ in live) / max(mean(leaf_gaps), 0.02) if leaf_gaps else 1
        deep = mean(-math.log2(share) for _, share in live) / max(mean(depths), 1)
        odds = weight / max(1 - weight, 0.001)
        expected.append(spread(len(depths), 1.3 * len(depths) * odds ** 0.83 * gaps ** 0.5 * deep,
                               2.1))
        if dice.random() < 0.03:
            incumbent -= 2
            lines.append(f"0 heuristic {sense * incumbent}")
    return "\n".join(lines + [""]).encode(), expected


def check_branch_and_bound():
    orders = {"depth-first": lambda dice, nodes: -1, "breadth-first": lambda dice, nodes: 0,
              "random": lambda dice, nodes: dice.randrange(len(nodes)),
              "best-first": lambda dice, nodes: nodes.index(min(nodes, key=lambda n: n["bound"]))}
    for seed, (name, pick) in enumerate(orders.items()):
        for sense in 1, -1:
            log, expected = solver_log(seed, pick, sense)
            assert len(expected) > 50
            trace = output_of("ts-import", "-q", "--from", "bak", given=log)
            # Nothing is queued by the root's visit.
            agree(name, expected[1:], forecasts(trace)[1:], 0.6)


# ---- Depth-first trees ----

def weighted_backtrack(visits):
    children = defaultdict(list)
    for visit in visits[1:]:
        children[visit.parent].append(visit)
    path = [visits[-1]]
    while path[0].parent >= 0:
        path.insert(0, visits[path[0].parent])

    def expanded(node):
        return [child for child in children[node.visit] if child.outcome == EXPANDED]

    def finished(depth, count):
        return mean(filter(None, (len(count(node)) for node in visits
                                  if node.depth == depth and node not in path)))

    def every(depth):
        return finished(depth, lambda node: children[node.visit])

    def usual(depth):
        known = [level for level in range(max(node.depth for node in visits)) if every(level)]
        level = min((level for level in known if level >= depth), default=max(known))
        return finished(level, expanded) or every(level)

    if not any(children[node.visit] for node in visits if node not in path):
        return None, None, None
    shares = [float(path[-1].outcome != EXPANDED)]
    for node in reversed(path[:-1]):
        seen = len(expanded(node) or children[node.visit])
        likely = usual(node.depth) if expanded(node) else max(every(node.depth), usual(node.depth))
        shares.append((seen - 1 + shares[-1]) / (likely if seen <= likely else seen + 0.5))
    total = (len(visits) - len(path) + sum(shares)) / shares[-1]
    return spread(len(visits), max(total - len(visits), 0), 6)


def random_tree(seed, columns):
    dice, run = random.Random(seed), Run("tree", columns)

    def grow(depth, parent):
        inner = depth < 2 or depth < 6 and dice.random() < 0.6
        visit = run.add(depth, EXPANDED if inner else dice.choice([LEAF, CUTOFF]), 0, 0, parent, 0)
        has_room = inner and len(run.visits) < 120
        for _ in range(dice.randint(1 + (depth < 2), 4) if has_room else inner):
            grow(depth + 1, visit)

    grow(0, -1)
    return run


def check_depth_first():
    for seed in range(4):
        run = random_tree(seed, "g h parent" if seed % 2 else "g h")
        expected = [weighted_backtrack(run.visits[:made + 1]) for made in range(len(run.visits))]
        assert any(row[0] for row in expected)
        agree(f"tree {seed}", expected, forecasts(trace_of([run])), 0.6)


if __name__ == "__main__":
    check_branch_and_bound()
    check_depth_first()
    print("agreed")
