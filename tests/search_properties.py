"""Holds ts-solve to naive searches on seeded random problems. The argument names the check."""
import csv
import heapq
import itertools
import math
import random
import subprocess
import sys

TIES = {
    "low-h": lambda h, age: (h, age),
    "high-h": lambda h, age: (-h, age),
    "fifo": lambda h, age: age,
    "lifo": lambda h, age: -age,
}


def shell(command):
    return subprocess.run(["bash", "-o", "pipefail", "-ec", command], check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def table(command):
    return list(csv.DictReader(shell(command).splitlines(), delimiter="\t"))


def by_run(rows):
    return {run: list(group) for run, group in itertools.groupby(rows, lambda row: row["run"])}


def distances_to(goal, arcs):
    distance = {node: math.inf for node in arcs}
    distance[goal] = 0
    for _ in arcs:
        for node, out in arcs.items():
            distance[node] = min([distance[node]] + [cost + distance[to] for to, cost in out])
    return distance


class Graph:
    """A random directed graph, with estimates that are admissible but seldom consistent."""

    def __init__(self, seed, size, costs):
        rng = random.Random(seed)
        nodes = [f"n{i}" for i in range(size)]
        self.start, self.goal = nodes[0], nodes[-1]
        self.arcs = {node: [(to, costs(rng)) for to in rng.sample(nodes, rng.randint(1, 4))]
                     for node in nodes}
        distance = distances_to(self.goal, self.arcs)
        self.optimum = distance[self.start]
        self.h = {node: math.floor(rng.random() * min(far, 99)) for node, far in distance.items()}
        with open("arcs.tsv", "w") as out:
            for node, arcs in self.arcs.items():
                out.writelines(f"{node}\t{to}\t{cost!r}\n" for to, cost in arcs)
        with open("estimates.tsv", "w") as out:
            out.writelines(f"{node}\t{h}\n" for node, h in self.h.items())
        shell(f"ts-gen graph -q arcs.tsv --directed --estimates estimates.tsv"
              f" --start {self.start} --goal {self.goal} >>problems.tsb")

    def check_path(self, steps, cost):
        states = [step["state"] for step in steps]
        assert (states[0], states[-1]) == (self.start, self.goal), states
        total = sum(dict(self.arcs[a])[b] for a, b in zip(states, states[1:]))
        assert math.isclose(total, cost), (states, total, cost)


class Board:
    """An 8-puzzle with the Manhattan distance."""

    goal = "012345678"

    def __init__(self, start):
        self.start = start
        self.arcs, self.h = Lookup(self.slides), Lookup(self.manhattan)
        shell(f"ts-gen tiles {start} >>problems.tsb")

    @staticmethod
    def slides(board):
        blank = board.index("0")
        cells = [(blank - 3, blank > 2), (blank - 1, blank % 3 > 0), (blank + 1, blank % 3 < 2),
                 (blank + 3, blank < 6)]
        return [(board.translate(str.maketrans("0" + board[cell], board[cell] + "0")), 1)
                for cell, legal in cells if legal]

    @staticmethod
    def manhattan(board):
        return sum(abs(cell // 3 - int(tile) // 3) + abs(cell % 3 - int(tile) % 3)
                   for cell, tile in enumerate(board) if tile != "0")


class Lookup:
    def __init__(self, function):
        self.function = function

    def __getitem__(self, key):
        return self.function(key)


def best_first(problem, g_weight, h_weight, tie, reopen, most):
    """The visits of a textbook graph search, as (state, g, parent)."""
    ages = itertools.count(1)
    queue = [(0, 0, problem.start, 0, "NA", None)]
    best, closed, visits = {problem.start: 0}, set(), []
    while queue and len(visits) != most:
        _, _, state, g, parent, previous = heapq.heappop(queue)
        if g > best[state]:
            continue
        closed.add(state)
        visits.append((state, g, parent))
        if state == problem.goal:
            break
        for child, cost in problem.arcs[state]:
            if child == previous or g + cost >= best.get(child, math.inf):
                continue
            if reopen or child not in closed:
                best[child], h = g + cost, problem.h[child]
                heapq.heappush(queue, (g_weight * (g + cost) + h_weight * h,
                                       TIES[tie](h, next(ages)), child, g + cost,
                                       str(len(visits) - 1), state))
    return visits


def check_order():
    """Every queue gives the visits of a plain binary heap, whatever else is recorded."""
    problems = [Graph(seed, 300, lambda rng: rng.randint(0, 80) / 4) for seed in range(4)]
    problems += [Board("724506831"), Board("142658730")]
    searches = [(f"--astar --tie-break {tie}", 1, 1, tie, True) for tie in TIES] + [
        ("--astar --no-reopen", 1, 1, "low-h", False),
        ("--astar --record generated", 1, 1, "low-h", True),
        ("--astar --weight 3", 1, 3, "low-h", True),
        ("--astar --weight 3 --no-reopen", 1, 3, "low-h", False),
        ("--astar --weight 1.5", 1, 1.5, "low-h", True),
        ("--greedy", 0, 1, "fifo", False),
        ("--ucs --max-nodes 3000", 1, 0, "fifo", True),
    ]
    for options, *model in searches:
        runs = by_run(table(f"ts-solve {options} --record states problems.tsb | ts-view"))
        assert len(runs) == len(problems)
        for problem, rows in zip(problems, runs.values()):
            visits = [(row["state"], float(row["g"]), row["parent"]) for row in rows]
            most = 3000 if "--max-nodes" in options else None
            assert visits == best_first(problem, *model, most), (options, problem.start)


def check_costs():
    """Paths are legal and cost what is claimed, and no more than the algorithm promises."""
    kinds = [lambda rng: rng.randint(1, 9), lambda rng: rng.choice([0, 0, 1, 2]),
             lambda rng: rng.choice([0.1, 0.2, 0.3, 0.7]), lambda rng: rng.uniform(0.001, 50)]
    graphs = [Graph(seed, 4 + seed % 11, kinds[seed % 4]) for seed in range(60)]
    assert 0 < sum(math.isinf(graph.optimum) for graph in graphs) < 30
    promises = {"--astar": 1, "--astar --allow-undo": 1, "--ucs": 1, "--idastar": 1, "--dfbnb": 1,
                "--idastar --allow-undo": 1, "--astar --exhaust": 1, "--astar --weight 2": 2,
                "--astar --weight 1.25": 1.25, "--idastar --weight 2": 2, "--dfbnb --weight 2": 2}
    complete = ["--dfs", "--bfs", "--ids", "--greedy", "--astar --no-reopen", "--breadth-depth 2",
                "--depth-breadth 2", "--breadth-depth 1 --tree-search", "--dfs --tree-search"]
    incomplete = ["--rta", "--lrta --lookahead 3 --trials 3", "--hill first --sideways 5"]
    lengths = {}
    for options in [*promises, *complete, *incomplete]:
        shell(f"ts-solve {options} problems.tsb >trace.tsb")
        results, paths = table("ts-stat trace.tsb"), by_run(table("ts-stat -q --path trace.tsb"))
        assert len(results) == len(graphs) and len(paths) > 5
        lengths[options] = [result["length"] for result in results]
        for graph, result in zip(graphs, results):
            if result["outcome"] == "solved":
                cost = float(result["cost"])
                graph.check_path(paths[result["run"]], cost)
                assert options not in promises or cost <= promises[options] * graph.optimum + 1e-9
            elif options in incomplete:
                assert result["outcome"] == "stuck", (options, result)
            else:
                assert result["outcome"] == "exhausted" and math.isinf(graph.optimum), result
    assert lengths["--bfs"] == lengths["--ids"]


def cheapest_within(graph, moves):
    """The least cost of reaching the goal in at most so many moves, by trying every walk."""
    layer, best = {graph.start: 0}, math.inf
    for _ in range(moves + 1):
        best = min(best, layer.get(graph.goal, math.inf))
        walks = [(g + cost, to) for node, g in layer.items() for to, cost in graph.arcs[node]]
        layer = {to: g for g, to in sorted(walks, reverse=True)}
    return best


def check_limits():
    """Under limits, every search keeps its promise within them, and claims no more than it saw."""
    kinds = [lambda rng: rng.choice([1, 1, 2, 30]), lambda rng: rng.choice([0, 0, 1, 9]),
             lambda rng: rng.choice([0.1, 0.2, 0.3, 7.7]), lambda rng: rng.uniform(0.1, 3) ** 4]
    graphs = [Graph(seed, 6 + seed % 13, kinds[seed % 4]) for seed in range(100, 220)]
    promises = {"--astar": 1, "--astar --allow-undo --record generated": 1, "--ucs": 1,
                "--ucs --no-reopen": 1, "--astar --tree-search": 1, "--idastar": 1, "--dfbnb": 1,
                "--astar --weight 0.5": 1, "--astar --weight 2": 2, "--idastar --weight 2": 2,
                "--dfbnb --weight 2": 2, "--astar --weight 5 --exhaust": 1, "--dfs --exhaust": 1,
                "--ids --exhaust": 1, "--idastar --exhaust": 1, "--breadth-depth 2 --exhaust": 1}
    complete = ["--dfs", "--bfs", "--ids", "--greedy", "--astar --no-reopen", "--depth-breadth 2"]
    incomplete = ["--rta --lookahead 2", "--lrta --trials 3", "--hill first --sideways 5"]
    limits = [(2, math.inf), (3, math.inf), (5, math.inf), (4, 9)]
    assert sum(graph.optimum < cheapest_within(graph, 3) < math.inf for graph in graphs) > 5
    for options, (depth, nodes) in itertools.product([*promises, *complete, *incomplete], limits):
        command = f"ts-solve {options} --max-depth {depth}"
        command += f" --max-nodes {nodes}" if nodes < math.inf else ""
        shell(f"{command} problems.tsb >trace.tsb")
        results, paths = table("ts-stat trace.tsb"), by_run(table("ts-stat -q --path trace.tsb"))
        assert len(results) == len(graphs)
        for graph, result in zip(graphs, results):
            best, outcome = cheapest_within(graph, depth), result["outcome"]
            case = command, result
            assert int(result["max_depth"]) <= depth and int(result["visits"]) <= nodes, case
            if outcome == "solved":
                graph.check_path(paths[result["run"]], float(result["cost"]))
                if options in promises:
                    assert float(result["cost"]) <= promises[options] * best + 1e-9, (best, case)
            elif outcome == "exhausted":
                assert math.isinf(graph.optimum), case
            elif options in incomplete:
                assert outcome in ("limit", "stuck"), case
            else:
                assert outcome == "limit", case
                assert math.isinf(best) or int(result["visits"]) == nodes, (best, case)


if __name__ == "__main__":
    {"order": check_order, "costs": check_costs, "limits": check_limits}[sys.argv[1]]()
