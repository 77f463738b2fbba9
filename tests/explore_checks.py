#!/usr/bin/env python3
"""explore_checks.py CHECK ARGUMENT...: holds the answers of ts-explore to those of other tools.

Each function marked @check is one. They end with an exception if anything differs.
"""
import concurrent.futures
import csv
import io
import json
import os
import random
import shlex
import socket
import subprocess
import sys
import time
import types

from explore_client import Server, offline_data, rows_of, serving

CHECKS = {}


def check(function):
    CHECKS[function.__name__] = function
    return function


def equal(expected, actual, *where):
    assert expected == actual, f"{where}\nexpected: {expected}\n  actual: {actual}"


def shell(command):
    return subprocess.run(["bash", "-o", "pipefail", "-c", command], check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def table(command):
    return list(csv.DictReader(io.StringIO(shell(command)), delimiter="\t",
                               quoting=csv.QUOTE_NONE))


def events(source, options=""):
    text = shell(f"{source} -q | ts-view -q --to jsonl {options}")
    return [json.loads(line) for line in text.split("\n") if line]


def exact(value):
    """As the protocol has it: JavaScript must not round an integer."""
    return str(value) if isinstance(value, int) and abs(value) > 2 ** 53 else value


def number(value):
    return None if value is None else int(value)


class Run:
    """What ts-view and ts-subtrees say of a run. `twin` is its source with states recorded."""

    def __init__(self, source, twin=None):
        self.source = source
        self.visits = {row["visit"]: row for row in events(source)}
        self.states = {row["visit"]: row.get("state")
                       for row in (events(twin) if twin else self.visits.values())}
        self.children = {visit: [] for visit in [None, *self.visits]}
        self.rows = {None: -1}
        for visit, row in self.visits.items():
            self.children[self.parent(visit)].append(visit)
            self.rows[visit] = self.rows[self.parent(visit)] + 1

    def parent(self, visit):
        parent = self.visits[visit]["parent"]
        return parent if parent in self.visits else None

    def path(self, visit):
        path = []
        while visit is not None:
            path.append(visit)
            visit = self.parent(visit)
        return path[::-1]

    def layout(self, first=0, last=2 ** 62):
        """The position and size of each visit, in preorder."""
        sizes = dict.fromkeys(self.children, 0)
        for visit in reversed(self.visits):
            sizes[visit] += first <= visit <= last
            sizes[self.parent(visit)] += sizes[visit]
        places, stack, position = {}, self.children[None][::-1], 0
        while stack:
            visit = stack.pop()
            if sizes[visit]:
                places[visit] = (position, sizes[visit])
                position += first <= visit <= last
                stack += self.children[visit][::-1]
        return places

    def check_nodes(self, outline, nodes, places):
        for node in nodes:
            visit = int(node["visit"])
            row = self.visits[visit]
            names = [column["name"] for column in outline["columns"]]
            values = dict(zip(names, node["columns"]))
            equal({name: exact(value) for name, value in row.items()
                   if name != "run" and (value is not None or name in values)}, values)
            equal((places[visit], self.rows[visit], row["outcome"], self.states[visit]),
                  ((node["position"], node["size"]), node["row"],
                   outline["outcomes"][node["outcome"]], node["state"]), visit)


def visits_of(cells):
    return [number(visit) for visit in cells["visit"]]


def compare_tree(ask, run, outline, chance):
    places = run.layout()
    if len(places) < 3000:
        equal({int(row["visit"]): int(row["visits"])
               for row in table(f"{run.source} -q | ts-subtrees -q --min-share 0")},
              {visit: size for visit, (_, size) in places.items()})
    middle = len(places) // 2
    for start, end, spanning in (0, 1000, None), (middle, middle + 2, 2):
        inside = [visit for visit, (position, size) in places.items()
                  if position < end and position + size > start]
        above = [visit for visit in inside
                 if spanning and places[visit][0] <= start and sum(places[visit]) >= end][:-2]
        cells = ask("nodes", to=end, spanning=spanning, **{"from": start})["cells"]
        equal(inside[len(above):], visits_of(cells))
        run.check_nodes(outline, rows_of(cells), places)
    for column in outline["columns"][3:]:
        first, last = sorted(chance.choices(list(run.visits), k=2))
        least = chance.choice([1, 2, 7])
        cells = ask("tree", first=first, last=last, least=least,
                    column=column["expression"])["cells"]
        equal([(visit, place, exact(run.visits[visit][column["name"]]))
               for visit, place in run.layout(first, last).items() if place[1] >= least],
              [(int(cell["visit"]), (cell["position"], cell["size"]), cell["value"])
               for cell in rows_of(cells) if cell["visit"] is not None], column)


def compare_nodes(ask, run, outline, chance):
    places, numbers = run.layout(), list(run.visits)
    successors = [row for row in events(run.source, "--all-events")
                  if row["outcome"] in outline["outcomes"][5:]]
    equal(run.children[None], visits_of(ask("node")["children"]))
    for visit in [numbers[0], numbers[-1], *chance.choices(numbers, k=6)]:
        node = ask("node", visit=visit)
        equal((run.path(visit), run.children[visit]),
              (visits_of(node["path"]), visits_of(node["children"])))
        run.check_nodes(outline, rows_of(node["path"]) + rows_of(node["children"]), places)
        following = next((later for later in numbers if later > visit), None)
        equal([(row["outcome"], row.get("g")) for row in successors
               if row["parent"] == visit and row["depth"] == run.visits[visit]["depth"] + 1],
              [(outline["outcomes"][row["outcome"]], row["g"])
               for row in rows_of(node["generated"])], visit)
        equal([following] if following else [],
              visits_of(ask("node", visit=visit + 1, seek="next")["path"])[-1:])
        if following:
            equal(visit, visits_of(ask("node", visit=following - 1, seek="previous")["path"])[-1])
    equal([], visits_of(ask("node", visit=numbers[-1] + 1)["path"]))


def compare_timeline(line, run, name):
    bins = rows_of({key: line[key] for key in ("count", "least", "greatest")})
    values = [[] for _ in bins]
    for visit, row in run.visits.items():
        if isinstance(row[name], (int, float)):
            values[(visit - int(line["first"])) // int(line["step"])].append(float(row[name]))
    equal([(len(some), min(some, default=None), max(some, default=None)) for some in values],
          [tuple(value and float(value) for value in row.values()) for row in bins], name)


def matches(run, condition):
    return [row["visit"] for row in events(f"{run.source} --where {shlex.quote(condition)}")]


def compare_find(ask, run, conditions, chance):
    for condition in conditions:
        found = matches(run, condition)
        for visit in chance.choices(list(run.visits), k=3):
            equal((min((v for v in found if v >= visit), default=None),
                   max((v for v in found if v <= visit), default=None)),
                  tuple(number(ask("find", where=condition, visit=visit, direction=way)["visit"])
                        for way in ("next", "previous")), condition, visit)


def compare_findings(findings, run):
    equal([(row["check"], row["verdict"], row["count"], row["first_visit"])
           for row in table(f"{run.source} -q | ts-check -q || [ $? = 1 ]")],
          [(row["check"], row["kind"], *("NA" if row[key] is None else str(row[key])
                                         for key in ("count", "visit")))
           for row in findings["rows"]])


@check
def numbers(trace, twin=None):
    """Every number of every run, served and offline. The twin has the states to be replayed."""
    chance = random.Random(1)
    shell(f"ts-explore {trace} -o whole.html")
    data = offline_data("whole.html")
    with serving(trace) as server:
        listing = server.ask("runs")
        equal((listing, listing["total"]), (data["runs"], len(data["stored"])))
        for listed, stored in zip(listing["runs"], data["stored"]):
            def ask(name, **parameters):
                return server.ask(name, run=listed["index"], **parameters)
            run = Run(listed["source"], twin and listed["source"].replace(trace, twin))
            outline = ask("run")
            equal((len(run.visits), len(run.visits), min(run.visits), max(run.visits)),
                  (listed["visits"], outline["width"], int(outline["first"]), int(outline["last"])))
            compare_tree(ask, run, outline, chance)
            compare_nodes(ask, run, outline, chance)
            for column in outline["columns"][3:]:
                if column["type"] != "text":
                    compare_timeline(ask("timeline", bins=7, column=column["expression"]), run,
                                     column["name"])
            conditions = listing["searches"][::2]
            compare_find(ask, run, [*conditions, "parent.depth % 3 == 2"],
                         chance)
            compare_findings(ask("findings"), run)

            equal([outline, ask("findings"), ask("playback")],
                  [stored[name] for name in ("run", "findings", "playback")])
            equal((1, list(run.layout())),
                  (stored["tree"]["least"], visits_of(stored["tree"]["nodes"])))
            run.check_nodes(outline, rows_of(stored["tree"]["nodes"]), run.layout())
            for condition in conditions:
                equal(matches(run, condition),
                      [int(visit) for visit in stored["matches"][condition]["visits"]])


@check
def answer(trace, name, *parameters):
    """Prints one answer, for a test to look at."""
    with serving(*trace.split()) as server:
        print(json.dumps(server.settle(name, **dict(text.split("=", 1) for text in parameters))[1]))


@check
def open_list(trace, twin):
    """Against an open list that is kept by state, as in a textbook."""
    with serving(trace) as server:
        playback = server.ask("playback")
    assert playback["whole"] and not playback["why_no_open_list"]
    waiting, known = rows_of(playback["waiting"]), {}
    log = events(f"ts-filter {twin}", "--all-events")
    for event, following in zip(log, log[1:] + [{"outcome": "expanded"}]):
        if event["outcome"] in ("queued", "improved"):
            known[event["state"]] = event["g"]
        elif event["outcome"] != "rejected":
            now = event["visit"]
            known.pop(event["state"], None)
        if following["outcome"] not in ("queued", "improved", "rejected"):
            equal(sorted(known.items()),
                  sorted((row["state"], row["g"]) for row in waiting
                         if row["since"] <= now and (row["until"] is None or now < row["until"])),
                  now)
    assert known


@check
def places(trace, twin):
    """The map has each state's first visit, and the nodes lie where their states say."""
    run = Run(f"ts-filter {trace}", f"ts-filter {twin}")
    first = {state: visit for visit, state in reversed(run.states.items())}
    with serving(trace) as server:
        drawn = server.ask("map")
        path = server.ask("node", visit=server.ask("run")["solution"])["path"]
        played = server.ask("playback")["visits"]["place"]
    if drawn["kind"] == "grid":
        def square(x, y):
            return str((2 * y + 1) * drawn["width"] + 2 * x + 1)
        keys = {state: square(*map(int, state.split(","))) for state in first}
        equal(first, {state: drawn["pixels"][int(key)] for state, key in keys.items()})
        equal(-1, drawn["pixels"][0])
    else:
        nodes = rows_of(drawn["nodes"])
        keys = {node["name"]: node["place"] for node in nodes}
        equal(first, {node["name"]: node["first"] for node in nodes if node["first"] is not None})
    equal([keys[state] for state in run.states.values()], played)
    equal([keys[state] for state in path["state"]], path["place"])
    equal(path["place"], drawn["route"])


@check
def abridged(trace):
    """A large run's offline file has true numbers, no holes, and all that it claims to have."""
    shell(f"ts-explore -q {trace} -o part.html")
    assert os.path.getsize("part.html") < 5e6
    stored = offline_data("part.html")["stored"][0]
    least, total = stored["tree"]["least"], stored["run"]["width"]
    cells = rows_of(stored["tree"]["nodes"])
    sizes = {cell["visit"]: cell["size"] for cell in cells if cell["visit"] is not None}
    assert 1 < least < total / 1000 and len(sizes) > 10000, (least, len(sizes))
    equal({int(row["visit"]): int(row["visits"])
           for row in table(f"ts-subtrees -q {trace} --min-share {(least - 0.5) / total}")},
          {visit: size for visit, size in sizes.items() if size >= least})
    path = events(f"ts-filter {trace} --solution-path")
    assert path and all(row["visit"] in sizes for row in path)
    position = 0
    for cell in cells:
        equal(position, cell["position"])
        position += cell["size"] if cell["visit"] is None else 1
    equal((total, total), (position, sum(stored["timelines"]["h"]["count"])))


@check
def refusals(trace):
    """The trace must have over a million visits, and no map."""
    with serving(trace) as server, serving(trace) as other:
        root = server.root
        assert root != other.root
        status, page = server.request(root)
        assert status == 200 and b"<canvas" in page and b'id="data"' not in page
        equal(200, server.request(root, headers={"Host": f"localhost:{server.port}"})[0])
        for status, path, headers in [
                (403, "/", {}), (403, "/runs", {}), (403, other.root, {}),
                (403, root[:-2] + "/", {}),
                (403, root, {"Host": "example.test"}), (403, root, {"Host": "127.0.0.1:1"}),
                (403, root + "runs", {"Host": f"127.0.0.1.example.test:{server.port}"}),
                (404, root + trace, {}), (404, root + "../" + trace, {}), (404, root[:-1], {}),
                (404, root + "runs/", {})]:
            answered, body = server.request(path, headers=headers)
            equal((status, ["error"]), (answered, list(json.loads(body))), path, headers)
        equal(405, server.request(root + "runs", "DELETE")[0])
        for question, cause in [
                ("run?run=1", "no such run"), ("parting?other=7", "no such run"),
                ("node?visit=-1", "whole number"), ("node?visit=1e3", "whole number"),
                ("node?visit=99999999999999999999", "whole number"), ("node?visit", "whole number"),
                ("tree?least=0", "from 1"), ("tree?from=5&to=4", "ends before"),
                ("tree?first=5&last=4", "ends before"), ("timeline?bins=1000000", "to 4096"),
                ("timeline?column=outcome", "text"), ("tree?to=9&column=nothing", "nothing"),
                ("tree?file=x", "no parameter"), ("find", "what to find"),
                ("find?where=h%20%3E", "end"), ("find?where=outcome", "not a condition"),
                ("find?where=" + "(" * 5000, "deep"), ("find?where=1&direction=up", "next or"),
                ("tree?least=1", "wide"), ("map", "no map")]:
            while (reply := server.request(root + question))[0] == 202:
                pass
            assert reply[0] == 400 and cause in json.loads(reply[1])["error"], (cause, reply)
        equal(0, server.ask("node", visit=0)["path"]["visit"][0])

        with open(f"/proc/{server.process.pid}/net/tcp") as sockets:
            equal([f"{socket.htonl(0x7f000001):08X}:{server.port:04X}"],
                  [line.split()[1] for line in sockets
                   if line.split()[3] == "0A" and line.split()[1].endswith(f":{server.port:04X}")])
        taken = subprocess.run(["ts-explore", "--no-open", "--port", str(server.port), trace],
                               capture_output=True, text=True)
        assert taken.returncode == 2 and "in use" in taken.stderr, taken


@check
def spoiled(trace, cause, command):
    """After the command has spoiled the trace, nothing at all is answered."""
    with serving(trace, says=cause) as server:
        if command:
            server.ask("tree", least=1000)
            shell(command)
        for name in "run", "runs", "node", "timeline", "findings":
            status, reply = server.settle(name)
            assert status == 409 and cause in reply["error"], (name, status, reply)


@check
def crowded(*traces):
    """Many questions at once, on more runs than stay open, get the answers that each gets alone."""
    with serving(*traces) as server:
        questions = [(name, {"run": run, **parameters}) for run in range(len(traces))
                     for name, parameters in [
                         ("run", {}), ("tree", {"least": 500, "column": "h"}), ("findings", {}),
                         ("node", {"visit": 77}), ("timeline", {"column": "f"}), ("parting", {}),
                         ("find", {"where": "h > parent.h", "visit": 5000}),
                         ("playback", {"played": 100})]] * 2
        random.Random(1).shuffle(questions)

        def ask_apart(question):
            line = types.SimpleNamespace(stdout=io.StringIO(server.address))
            return Server(line).ask(question[0], **question[1])
        with concurrent.futures.ThreadPoolExecutor(8) as pool:
            answers = list(pool.map(ask_apart, questions))
        for (name, parameters), together in zip(questions, answers):
            equal(server.ask(name, **parameters), together, name, parameters)


@check
def cancelled(trace):
    """A long search tells its progress, holds up nothing else, and ends when nobody asks."""
    def threads():
        return len(os.listdir(f"/proc/{server.process.pid}/task"))
    slow = " + ".join(["log10(g + h + 1)"] * 130) + " < 0"
    with serving(trace) as server:
        server.ask("run")
        status, reply = server.once("find", where=slow)
        assert status == 202 and reply["doing"] == "Searching" and 0 <= reply["progress"] < 1, reply
        equal([0], server.ask("node", visit=0)["path"]["visit"])
        busy = threads()
        for _ in range(300):
            if threads() < busy:
                return
            time.sleep(0.1)
        raise AssertionError("the search, which would take minutes, has not ended")


if __name__ == "__main__":
    CHECKS[sys.argv[1]](*sys.argv[2:])
