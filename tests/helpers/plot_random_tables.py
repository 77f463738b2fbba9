"""plot_random_tables.py SEED COUNT: ts-plot draws odd tables, or refuses them in its own words."""

import random
import subprocess
import sys

HEADERS = ["depth nodes", "iteration depth nodes", "depth branching inner_branching",
           "depth h nodes on_path", "snapshot depth h nodes", "frequency strength",
           "depth interval count ghosts", "length generated visits expanded", "step g h f",
           "prune reorder nodes visited leaves", "visit f best_h incumbent bound gap waiting",
           "iteration visit done total low high", "depth path visits share", "a b count share",
           "problem method outcome expanded", "problem method outcome expanded", "x y", "x y z"]
# For the tables with those columns: the words of the column, and options to choose among.
WORDS = {"method": ["a", "b"], "outcome": ["solved", "solved", "limit"],
         "path": ["NA", "l", "r", "l;l", "?;r"]}
QUERIES = {"method": ["-k versus", "-k cactus", "-k box", "--x problem --y expanded"],
           "y": [f"{kind} --x x --y y" for kind in ("", "-k line", "-k scatter", "-k box")],
           "z": ["--x x --y y --group z", "-k box --x x --y y --group z%3", "--y y --group z"]}
ODD = ["NA", "0", "-1", "0.5", "-1e99", "1e99", "1e308", "1e-300", "1e-50", "Inf",
       "9223372036854775807", "1000000000000000001"]
OPTIONS = [*[[]] * 10, ["--grey"], ["--x-scale", "log"], ["--y-scale", "linear"],
           ["--no-ghosts"],
           ["--y-scale", "log"], ["--layout", "panels"], ["--layout", "overlay"], ["--model", "9"],
           ["--x-range", "1:30"], ["--y-range", "2:"], ["--size", "336"]]


def table(chance, names):
    runs, oddness = chance.choice([1, 2, 20]), chance.choice([0, 0.02, 0.4])
    bases = [chance.choice([0, 0, 0, 10 ** 12]) for _ in names]
    spans = [chance.choice([1, 3, 40, 10 ** 7]) for _ in names]
    lines = ["\t".join(["run", *names])]
    for _ in range(chance.choice([1, 2, 10, 200])):
        cells = [chance.choice(ODD) if chance.random() < oddness
                 else chance.choice(WORDS[name]) if name in WORDS
                 else str(base + chance.randint(0, span))
                 for name, base, span in zip(names, bases, spans)]
        lines.append("\t".join([f"r{chance.randrange(runs)}", *cells]))
    return "\n".join(lines) + "\n"


def main(seed, count):
    drawn = 0
    for case in range(seed, seed + count):
        chance = random.Random(case)
        names = chance.choice(HEADERS).split()
        text = table(chance, names)
        queries = [""] + [chance.choice(QUERIES[name]) for name in names if name in QUERIES]
        command = ["ts-plot", "-q", "--format", chance.choice(["svg", "svg", "text"]),
                   *chance.choice(OPTIONS), *queries[-1].split()]
        done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=60)
        refused = done.returncode == 2 and "gnuplot" not in done.stderr
        if not refused and (done.returncode or not done.stdout or "nan" in done.stdout):
            sys.exit(f"case {case}: {' '.join(command)}\n{done.stderr[:600]}{text[:200]}")
        drawn += not refused
    assert drawn > count / 2, drawn


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
