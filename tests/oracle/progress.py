"""progress.py CHECK: holds ts-progress and ts-stat --heuristic to naive forms of them."""

import math
import random
import sys

from random_traces import agree, assorted_runs, output_of, table_of, trace_of

VISITS = "expanded", "cutoff", "leaf", "duplicate", "goal"


def events_of(trace):
    header, *lines = output_of("ts-view", "-q", "--all-events", given=trace).decode().splitlines()
    rows = [dict(zip(header.split("\t"), line.split("\t"))) for line in lines]
    for row in rows:
        for name in "iteration", "visit", "parent", "depth", "g", "h":
            row[name] = float(row[name].replace("NA", "nan"))
    return rows


def known(value):
    return None if math.isnan(value) else value


def solve(problem, options):
    return output_of("ts-solve", "-q", *options.split(),
                     given=output_of("ts-gen", *problem.split()))


def extremes_and_stalls(visits):
    rows, stalls, iteration = [], [], None
    for visit in visits:
        label, f, h = visit["run"], visit["g"] + visit["h"], visit["h"]
        if (label, visit["iteration"]) != iteration:
            iteration, most_f, best_h, begins = (label, visit["iteration"]), None, None, True
        if known(f) is not None and (most_f is None or f > most_f):
            most_f = f
        if known(h) is not None and (best_h is None or h < best_h):
            best_h, begins = h, True
        if begins:
            stalls.append((label, visit["visit"], []))
        begins = False
        stalls[-1][2].append(h)
        rows.append((*iteration, visit["visit"], most_f, best_h))
    return rows, [(label, first, len(hs), known(hs[0]), known(max(hs)))
                  for label, first, hs in stalls]


def extremes():
    """On every order, and in all three encodings."""
    for trace in trace_of(assorted_runs()), solve("tiles 867254301", "--idastar"):
        rows, stalls = extremes_and_stalls([e for e in events_of(trace) if e["outcome"] in VISITS])
        table = table_of("ts-progress", "-q", "--rows", "1M", given=trace)
        agree("extremes", rows, [row[:3] + row[4:6] for row in table])
        agree("stalls", stalls, table_of("ts-progress", "-q", "--stalls", given=trace))


def random_search(seed, style):
    """A search with a real open list: its log, and (incumbent, bound, waiting) after each visit.
    A `lazy` one queues every successor, and passes over stale entries without a word."""
    dice = random.Random(seed)
    h = [dice.randrange(12) for _ in range(40)]
    edges = [[(to, dice.randrange(1, 9)) for to in dice.sample(range(40), 3)] for _ in h]
    weight = dice.choice([1, 3, 50])
    log, rows, best = ["outcome\tvisit\tparent\tdepth\tg\th\tstate"], [], None
    queue, best_g = [("NA", 0, 0, 0)], {0: 0}

    def note(outcome, node):
        state = "NA" if style == "tree" else f"s{node[3]}"
        log.append("\t".join(map(str, (outcome, len(rows), *node[:3], h[node[3]], state))))

    while queue and len(rows) < 120:
        node = min(queue, key=lambda n: n[2] + weight * h[n[3]])
        queue.remove(node)
        _, depth, g, state = node
        is_goal = state % 13 == 12
        note("goal" if is_goal else "expanded", node)
        rows.append(None)
        if is_goal:
            best = g if best is None else min(best, g)
            for pruned in [n for n in queue if n[2] + h[n[3]] > best + 4 and style != "lazy"]:
                queue.remove(pruned)
                note("skipped", pruned)
        for to, cost in [] if is_goal else edges[state]:
            child = len(rows) - 1, depth + 1, g + cost, to
            if style == "tree":
                note("queued", child)
                queue.append(child)
            elif g + cost < best_g.get(to, math.inf):
                note("improved" if to in best_g and style == "eager" else "queued", child)
                queue = [n for n in queue if n[3] != to] + [child]
                best_g[to] = g + cost
            else:
                note("rejected" if style == "eager" else "queued", child)
        costs = [n[2] + h[n[3]] for n in queue] + [best] * (best is not None)
        rows[-1] = best, min(costs, default=None), len(queue)
    return "\n".join(log).encode(), rows


def queues():
    for seed in range(12):
        for style in "tree", "eager", "lazy":
            log, rows = random_search(seed, style)
            table = table_of("ts-progress", "-q", given=output_of("ts-import", "-q", given=log))
            agree(f"{style} {seed}", rows, [(row[6], row[7], row[9]) for row in table])


def own_searches():
    """The open list by state, and a bound that the best solution is never below."""
    for problem in "tiles 724506831", "maze --size 31x31 --loops 0.2 --seed 3", "romania":
        cheapest = table_of("ts-stat", given=solve(problem, "--astar"))[0][5]
        for search in "--astar", "--astar --weight 3", "--astar --weight 3 --no-reopen", "--greedy":
            trace = solve(problem, search + " --record generated,states")
            waiting, counts = set(), []
            for event in events_of(trace):
                if event["outcome"] in VISITS:
                    waiting.discard(event["state"])
                    counts.append(None)
                elif event["outcome"] != "rejected":
                    waiting.add(event["state"])
                counts[-1] = (len(waiting),)
            table = table_of("ts-progress", "--rows", "1M", given=trace)
            agree(f"{problem} {search}", counts, [row[9:] for row in table])
            assert max(row[7] for row in table) <= cheapest, (problem, search)
            assert search != "--astar" or table[-1][6:9] == (cheapest, cheapest, 0)


def heuristic():
    for problem in "tiles 724506831", "maze --size 31x31 --loops 0.2 --seed 3", "romania":
        for search in "--astar", "--astar --weight 2", "--greedy", "--idastar":
            trace = solve(problem, search + " --max-nodes 20k")
            visits = events_of(trace)
            path = visits[-1:]
            if path[0]["outcome"] != "goal":
                continue
            while path[-1]["depth"]:
                path.append(visits[int(path[-1]["parent"])])
            cost = path[0]["g"]
            jump = min(v["visit"] for v in visits
                       if v["outcome"] not in ("cutoff", "duplicate") and v["g"] + v["h"] >= cost)
            expansions = {v["visit"] for v in visits if v["outcome"] in ("expanded", "leaf")}
            late = {visit for visit in expansions if visit >= jump}
            expected = [(visits[0]["h"], cost,
                         sum(v["h"] / (cost - v["g"]) for v in path[1:]) / (len(path) - 1),
                         len(expansions - late), len(late - {v["visit"] for v in path}),
                         max(stall[2] for stall in extremes_and_stalls(visits)[1]))]
            log = output_of("ts-view", given=trace)
            for given in trace, output_of("ts-import", "-q", given=log):
                table = table_of("ts-stat", "--heuristic", given=given)
                agree(f"{problem} {search}", expected, [row[1:] for row in table], 1e-12)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
