"""Plain answers about a TSPLIB file, to hold the tools to.

tours.py FILE            the optimum, by dynamic programming
tours.py FILE CITY...    the tour's length; it must be whole, and beyond help from 2-opt
"""
import functools
import itertools
import math
import re
import sys


def globe_distance(a, b):
    lat_a, lon_a, lat_b, lon_b = (3.141592 * (int(v) + (v - int(v)) / 0.6) / 180 for v in a + b)
    cosine = (math.sin(lat_a) * math.sin(lat_b)
              + math.cos(lat_a) * math.cos(lat_b) * math.cos(lon_a - lon_b))
    return int(6378.388 * math.acos(min(1, cosine)) + 1)


METRICS = {
    "EUC_2D": lambda a, b: int(math.dist(a, b) + 0.5),
    "ATT": lambda a, b: math.ceil(math.dist(a, b) / math.sqrt(10) - 1e-9),
    "GEO": globe_distance,
}
LAYOUTS = {
    "FULL_MATRIX": lambda i, j: True,
    "UPPER_ROW": lambda i, j: i < j,
    "UPPER_DIAG_ROW": lambda i, j: i <= j,
    "LOWER_DIAG_ROW": lambda i, j: i >= j,
}


def read(path):
    with open(path, encoding="utf-8") as file:
        text = file.read()
    header = dict(re.findall(r"(\w+) *: *(\S+)", text))
    numbers = [float(word) for word in re.search(r"_SECTION([^A-Z]*)", text)[1].split()]
    cities = range(int(header["DIMENSION"]))
    pairs = list(itertools.product(cities, cities))
    if header["EDGE_WEIGHT_TYPE"] == "EXPLICIT":
        listed = LAYOUTS[header["EDGE_WEIGHT_FORMAT"]]
        given = dict(zip((pair for pair in pairs if listed(*pair)), map(int, numbers)))
        return cities, {(j, i): value for (i, j), value in given.items()} | given
    points = list(zip(numbers[1::3], numbers[2::3]))
    metric = METRICS[header["EDGE_WEIGHT_TYPE"]]
    return cities, {(i, j): metric(points[i], points[j]) for i, j in pairs}


def main():
    cities, distance = read(sys.argv[1])

    @functools.cache
    def finish(at, left):
        return min((distance[at, city] + finish(city, left - {city}) for city in left),
                   default=distance.get((at, 0)))

    def length(order):
        return sum(distance[leg] for leg in zip(order, order[1:] + order[:1]))

    tour = [int(word) - 1 for word in sys.argv[2:]]
    if not tour:
        print(finish(0, frozenset(cities[1:])))
        return
    assert sorted(tour) == list(cities), "not a tour"
    cost = length(tour)
    for i, j in itertools.combinations(cities[1:], 2):
        assert length(tour[:i] + tour[j:i - 1:-1] + tour[j + 1:]) >= cost, "2-opt can shorten it"
    print(cost)


main()
