"""planted_bugs.py: plants the commonest bugs in A*, and holds ts-check to finding them.

Each search of a random graph is logged in several styles. Dijkstra's algorithm says which answers
are wrong. Every wrong one must be a fault, and a sound search must raise no alarm.
"""

import collections
import csv
import heapq
import io
import random
import subprocess

GRAPHS = 80
BUGS = ["goal-on-generation", "no-decrease-key", "closed-when-queued", "never-reopening",
        "broken-heap"]

# How an edge's cost is drawn, how numbers are printed, and the least error that those digits show.
COSTS = {
    "whole": (lambda rng: rng.randint(1, 20), str, 0),
    "large whole": (lambda rng: 10**9 + rng.randint(1, 20), str, 0),
    "real": (lambda rng: rng.uniform(1, 20), repr, 1e-9),
    "tied real": (lambda rng: rng.randint(1, 4) + rng.randint(0, 3) * 2**0.5, repr, 1e-9),
    "six digits": (lambda rng: rng.uniform(1, 20) * 1e-5, "{:g}".format, 1e-8),
    "tied six digits": (lambda rng: rng.randint(1, 4) + rng.randint(0, 3) * 2**0.5,
                        "{:g}".format, 1e-3),
    "two decimals": (lambda rng: rng.uniform(1, 20), "{:.2f}".format, 0.03),
}

# What a log calls each thing that the search does. None leaves the row out.
FULL = {"new": "queued", "cheaper": "improved", "dropped": "rejected", "stale": None}
STYLES = {
    "full": FULL,
    "stale entries": {**FULL, "stale": "duplicate"},
    "no improved": {**FULL, "cheaper": "queued"},
    "every successor queued": {**FULL, "cheaper": "queued", "dropped": "queued"},
    "pushes only": {**FULL, "dropped": None},
    "pops only": dict.fromkeys(FULL),
}
INCOMPLETE_STYLES = {"pushes only", "pops only"}


def distances(edges, source):
    found, queue = {}, [(0, source)]
    while queue:
        distance, node = heapq.heappop(queue)
        if node not in found:
            found[node] = distance
            for other, cost in edges[node].items():
                heapq.heappush(queue, (distance + cost, other))
    return found


def random_problem(rng, draw_cost, heuristic):
    """Node 0 is the start and the last is the goal. Every heuristic is admissible."""
    size = rng.randint(8, 20)
    edges = [{} for _ in range(size)]
    for node in range(1, size):
        for other in {node - 1, *(rng.randrange(max(0, node - 4), node) for _ in range(2))}:
            edges[node][other] = edges[other][node] = draw_cost(rng)
    left = distances(edges, size - 1)
    if heuristic == "inconsistent":
        h = [left[node] * (rng.random() < 0.25) for node in range(size)]
    else:
        half = [left[n] // 2 if isinstance(left[n], int) else left[n] / 2 for n in range(size)]
        h = half if heuristic == "consistent" else [0] * size
    return edges, h


def pop_from_broken_heap(heap):
    """Sifts down by the left child alone."""
    heap[0], heap[-1] = heap[-1], heap[0]
    top, at = heap.pop(), 0
    while 2 * at + 1 < len(heap) and heap[2 * at + 1] < heap[at]:
        heap[at], heap[2 * at + 1] = heap[2 * at + 1], heap[at]
        at = 2 * at + 1
    return top


def astar(edges, h, bug, pushes_all):
    """Returns the cost, and a list of (what happened, node, parent, g).

    With `pushes_all` it keeps no best g, and finds duplicates only as they leave the queue.
    """
    goal, log = len(edges) - 1, []
    best, closed, queue = {0: 0}, {}, [(h[0], 0, 0, None)]
    pop = pop_from_broken_heap if bug == "broken-heap" else heapq.heappop
    while True:
        _, g, node, parent = pop(queue)
        if node in closed and (closed[node] <= g or bug == "never-reopening") or (
                g > best[node] and not pushes_all and bug != "no-decrease-key"):
            log.append(("stale", node, parent, g))
            continue
        log.append(("goal" if node == goal else "expanded", node, parent, g))
        if node == goal:
            return g, log
        closed[node] = g
        for child, cost in edges[node].items():
            new_g = g + cost
            if child not in best:
                fate = "new"
            elif bug == "closed-when-queued" or (bug == "never-reopening" and child in closed):
                fate = "dropped"
            else:
                fate = "cheaper" if new_g < best[child] else "new" if pushes_all else "dropped"
            log.append((fate, child, node, new_g))
            if fate == "dropped":
                continue
            is_known = child in best
            best[child] = min(new_g, best.get(child, new_g))
            if not (bug == "no-decrease-key" and is_known and child not in closed):
                heapq.heappush(queue, (new_g + h[child], new_g, child, node))
        if bug == "goal-on-generation" and goal in edges[node]:
            return best[goal], log + [("goal", goal, node, best[goal])]


def check(rows, last_column):
    """The verdict of each check, by run."""
    log = "\n".join([f"run,id,parent,g,{last_column},outcome", *rows, ""]).encode()
    trace = subprocess.run(["ts-import", "-q", "--search", "graph", "--algorithm", "A*"],
                           input=log, stdout=subprocess.PIPE, check=True).stdout
    result = subprocess.run(["ts-check", "-q"], input=trace, stdout=subprocess.PIPE)
    verdicts = collections.defaultdict(dict)
    for row in csv.DictReader(io.StringIO(result.stdout.decode()), delimiter="\t"):
        verdicts[row["run"]][row["check"]] = row["verdict"]
    assert result.returncode == any("fault" in run.values() for run in verdicts.values())
    return verdicts


def judge(search, style, verdicts, least_error, tally):
    faults = {name for name, verdict in verdicts.items() if verdict == "fault"}
    if search["heuristic"] == "inconsistent":
        faults.discard("inconsistent")
    is_proved = verdicts.get("optimal") == "note"
    if search["bug"] is None:
        assert search["error"] <= 1e-9 and not faults, "a false alarm"
        tally["proved"] += is_proved and style == "full"
        tally["reopened"] += verdicts.get("reopened") == "note"
    elif search["error"] > least_error:
        assert not is_proved, "a wrong answer is called optimal"
        allowed = {"fault", "unchecked"} if style in INCOMPLETE_STYLES else {"fault"}
        assert verdicts.get("missed-cheaper") in allowed, "a wrong answer passes"
        tally[search["bug"]] += style == "full"


def try_costs(rng, costs):
    draw_cost, show, least_error = COSTS[costs]
    searches, tally = [], collections.Counter()
    for number in range(GRAPHS):
        heuristic = ["zero", "consistent", "inconsistent", "inconsistent"][number % 4]
        edges, h = random_problem(rng, draw_cost, heuristic)
        optimum = distances(edges, 0)[len(edges) - 1]
        for bug in [None, *BUGS]:
            cost, log = astar(edges, h, bug, pushes_all=number % 3 == 0)
            if bug is None or cost > optimum:
                searches.append({"bug": bug, "heuristic": heuristic, "h": h, "log": log,
                                 "error": cost - optimum})
    for position, (style, words) in enumerate(STYLES.items()):
        logs_f = position % 2
        rows = [f"r{number},n{node},{'' if parent is None else f'n{parent}'},{show(g)},"
                f"{show(search['h'][node] + g * logs_f)},{words.get(what, what)}"
                for number, search in enumerate(searches)
                for what, node, parent, g in search["log"] if words.get(what, what)]
        verdicts = check(rows, "f" if logs_f else "h")
        for number, search in enumerate(searches):
            try:
                judge(search, style, verdicts[f"r{number}"], least_error, tally)
            except AssertionError as error:
                log = "\n".join(row for row in rows if row.startswith(f"r{number},"))
                raise SystemExit(f"{error}: {search['bug']}, {costs} costs, {style}: "
                                 f"{verdicts[f'r{number}']}\n{log}")
    print(costs, dict(tally))
    assert tally["proved"] >= 0.9 * GRAPHS, "too few sound answers were proved"
    return tally


def main():
    rng = random.Random(1)
    tally = sum((try_costs(rng, costs) for costs in COSTS), collections.Counter())
    for what in [*BUGS, "reopened"]:
        assert tally[what] >= 30, f"only {tally[what]} cases of {what}, which shows little"


if __name__ == "__main__":
    main()
