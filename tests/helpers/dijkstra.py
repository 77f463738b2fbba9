"""dijkstra.py GRAPH.gr PAIRS: prints the cost of each pair's cheapest path, or NA."""
import collections
import heapq
import sys


def cheapest(arcs, start, goal):
    done = set()
    queue = [(0, start)]
    while queue:
        cost, node = heapq.heappop(queue)
        if node == goal:
            return cost
        if node not in done:
            done.add(node)
            for head, length in arcs[node]:
                heapq.heappush(queue, (cost + length, head))
    return "NA"


def main(graph, pairs):
    arcs = collections.defaultdict(list)
    with open(graph) as lines:
        for _, tail, head, length in (line.split() for line in lines if line.startswith("a ")):
            arcs[tail].append((head, int(length)))
    with open(pairs) as lines:
        print(*(cheapest(arcs, *line.split()) for line in lines))


main(*sys.argv[1:])
