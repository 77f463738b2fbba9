"""tsb.read and tsb.runs. Expected values come from generated runs, by hand, or from the tools."""

import gzip
import io
import math
import os
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import encode
import random_traces
import tsb
from consumers import shell, transposed, via_numpy, via_rows, viewed
from faults import FRAME_SIZE, records_of

KEPT = Path(__file__).parents[1] / "kept"
PUZZLE = "ts-gen tiles 806547231 | ts-solve -q"


def scripted(*lines):
    return io.BytesIO(shell("script_trace", "".join(line + "\n" for line in lines).encode()))


def known(real):
    return None if math.isnan(real) else real


@pytest.fixture(scope="module")
def generated():
    """Runs whose blocks are large enough for threads, with parents both implied and stored."""
    runs = [random_traces.depth_first("dfs", 1, 40000),
            random_traces.best_first("astar", 2, 6000, random_traces.awkward_h),
            random_traces.best_first("single", 3, 1, lambda dice: 4)]
    rows = [(run.label, event.iteration, event.visit, None if event.parent < 0 else event.parent,
             event.depth, random_traces.OUTCOMES[event.outcome], event.g, known(event.h),
             known(event.g + event.h), None, event.state or None)
            for run in runs for event in run.events]
    return random_traces.trace_of(runs), rows


STANDARD = "run iteration visit parent depth outcome g h f action state".split()


def test_a_row_for_each_visit(load, generated):
    trace, rows = generated
    visits = [row for row in rows if row[5] != "queued"]
    table = tsb.read(io.BytesIO(trace), threads=2)
    assert (table.columns, len(table)) == (STANDARD, len(visits))
    assert load(table) == transposed(STANDARD, visits)


@pytest.mark.parametrize("threads", [1, 3])
def test_all_events_and_each_column_alone(generated, threads):
    trace, rows = generated
    for name, values in transposed(STANDARD, rows).items():
        table = tsb.read(io.BytesIO(trace), name, all_events=True, threads=threads)
        assert via_numpy(table) == {name: values}


def test_chosen_runs_and_columns_can_be_read_again(load, generated):
    table = tsb.read(io.BytesIO(generated[0]), ["h", "run"], runs="single")
    assert list(load(table).items()) == [("h", [4]), ("run", ["single"])] == [*load(table).items()]


@pytest.mark.parametrize("search", ["--idastar", "--astar --record states,generated"])
def test_real_searches_are_as_ts_view_prints_them(search):
    shell(f"{PUZZLE} {search} -o run.tsb")
    assert via_numpy(tsb.read("run.tsb", all_events=True)) == viewed("--all-events run.tsb")


@pytest.mark.parametrize("threads", [1, 2])
def test_actions_without_names_go_by_number(load, threads):
    shell("ts-gen expr --branching 700 --depth 1 | ts-evaltree --trace --prune none > wide.tsb")
    shell("ts-gen expr --branching 14 --depth 4 | ts-evaltree --trace --prune none >> wide.tsb")
    shell("ts-import -q >> wide.tsb", b"depth,action\n0,\n1,up\n1,3\n1,03\n")
    table = tsb.read("wide.tsb", "action", threads=threads)
    assert load(table) == viewed("--columns action wide.tsb")
    assert len(table.to_pandas().action.cat.categories) == 700 + 2


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_implied_parents_reach_back_over_blocks_but_not_runs(threads):
    dice, lines, expected = random.Random(1), [], []
    for size in 70000, 3, 40000:
        latest = {}
        lines.append("run jumps")
        for visit in range(size):
            depth = dice.randrange(9) if dice.random() < 0.999 else dice.randrange(40)
            lines += [str(depth)] + ["flush"] * (visit % 17000 in (0, 5))
            expected.append(latest.get(depth - 1))
            latest[depth] = visit
        lines.append("end")
    assert via_numpy(tsb.read(scripted(*lines), "parent", threads=threads))["parent"] == expected


def test_a_swept_search_of_many_chunks_is_whole_and_in_order():
    shell("ts-gen tiles '13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6' | ts-solve -q --idastar -o all.tsb "
          "--max-nodes 3M")
    visits = tsb.read("all.tsb", ["visit", "parent", "depth", "h"], threads=2).to_pandas()
    assert (visits.visit == visits.index).all()
    children = visits[visits.depth > 0]
    parents = visits.iloc[children.parent.to_numpy("int64")]
    assert (parents.depth.to_numpy() + 1 == children.depth).all()
    assert (abs(parents.h.to_numpy() - children.h) == 1).all()
    counted = shell("ts-depthcount all.tsb | cut -f 3").split()[1:]
    assert visits.depth.value_counts().sort_index().tolist() == list(map(int, counted))


@pytest.mark.parametrize("name", ["1/filtered", "1/imported", "1/levels", "1/plain", "1/steps",
                                  "1.1/late-values", "1.1/changed-columns", "1.1/index"])
def test_the_files_of_earlier_releases(name):
    assert via_rows(tsb.read(KEPT / f"{name}.tsb")) == viewed(KEPT / f"{name}.tsb")


def test_own_columns_keep_their_types(load):
    table = tsb.read(KEPT / "1.1/typed-columns.tsb", ["hash", "share", "reason"])
    assert load(table) == {"hash": [2**53 + 1, -2**63, None], "share": [0.5, None, math.inf],
                           "reason": ["open", "too deep", None]}


def test_the_types_in_pandas_and_numpy():
    table = tsb.read(KEPT / "1.1/typed-columns.tsb", ["outcome", "depth", "hash", "share"])
    assert list(map(str, table.to_pandas().dtypes)) == ["category", "int32", "Int64", "float64"]
    arrays = table.to_numpy()
    assert [str(array.dtype) for array in arrays.values()] == "object int32 int64 float64".split()
    assert arrays["hash"].mask.tolist() == [False, False, True]


def test_runs_with_different_columns_share_the_widest(load):
    trace = scripted("run a integer:n integer:word text:depth", "0 0 0 0 -1 s 1 7 own", "end",
                     "run a real:n text:word", "0 0 0 0 -1 s 2.5 Zürich", "end",
                     "run b real:word", "0 0 0 0 -1 s 0.1", "end")
    assert load(tsb.read(trace, ["run", "n", "word", "depth_"])) == {
        "run": ["a", "a-2", "b"], "n": [1, 2.5, None], "word": ["7", "Zürich", "0.1"],
        "depth_": ["own", None, None]}


def test_an_integer_is_never_rounded_to_fit_a_column_of_reals():
    trace = scripted("run a integer:n", f"0 0 0 0 -1 s {2**53 + 1}", "end",
                     "run b real:n", "0 0 0 0 -1 s 2.5", "end")
    with pytest.raises(tsb.Error, match="9007199254740993, which no real equals"):
        tsb.read(trace).to_numpy()


def test_text_that_is_not_utf8_is_spelled_out(load):
    trace = shell("script_trace", b"run a state\n0 0 0 0 -1 \xc3\xa9\xff\xed\xa0\x80\nend\n")
    assert load(tsb.read(io.BytesIO(trace), "state")) == {"state": [r"é\xff\xed\xa0\x80"]}


def test_a_run_without_visits(load):
    assert load(tsb.read(scripted("run a", "end"))) == {name: [] for name in STANDARD}


def test_a_binary_table(load):
    shell(f"{PUZZLE} --idastar | ts-depthcount --binary > counts.tsb")
    assert load(tsb.read("counts.tsb")) == viewed("counts.tsb")


def test_every_kind_of_source(monkeypatch):
    trace = scripted("run a h", "0 0 0 7", "end").read()
    Path("plain.tsb").write_bytes(trace + trace)
    Path("packed.tsb.gz").write_bytes(gzip.compress(trace))
    os.mkfifo("pipe")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(trace)))
    with ThreadPoolExecutor() as pool, open("plain.tsb", "rb") as file:
        pool.submit(Path("pipe").write_bytes, trace)
        table = tsb.read(["plain.tsb", Path("packed.tsb.gz"), "pipe", file, "-"], ["run", "h"])
    os.chdir("/")
    assert via_rows(table) == {"run": ["a", *(f"a-{n}" for n in range(2, 8))], "h": [7] * 7}


def test_runs_says_what_ts_stat_does():
    shell(f"({PUZZLE} --idastar; {PUZZLE} --astar --max-nodes 50) > two.tsb")
    shell("ts-stat --binary two.tsb > stat.tsb")
    runs, expected = tsb.runs("two.tsb"), viewed("stat.tsb")
    for name in "run problem algorithm heuristic outcome cost length visits expanded".split():
        assert [run[name] for run in runs] == expected[name]
    # This board is one of the two that need the most moves; h starts at 21 and keeps its parity.
    assert runs[0]["thresholds"] == [21, 23, 25, 27, 29, 31]
    assert [step["g"] for step in runs[0]["path"]] == list(range(32))
    assert runs[0]["solutions"] == [{"visit": runs[0]["visits"] - 1, "cost": 31}]
    assert (runs[1]["outcome"], runs[1]["path"]) == ("limit", [])


# ---- Damage ----

def test_every_cut_and_every_changed_byte_raises():
    trace = (KEPT / "1.1/late-values.tsb").read_bytes()
    for at in range(len(trace)):
        for damaged in trace[:at], trace[:at] + bytes([trace[at] ^ 4]) + trace[at + 1:]:
            for function in tsb.read, tsb.runs:
                with pytest.raises(tsb.Error, match="<stream>: "):
                    function(io.BytesIO(damaged))


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("harm", ["cut", "changed", "changed unseen", "removed"])
def test_damage_after_opening_raises_in_every_consumer(load, generated, harm, threads):
    trace, path = bytearray(generated[0]), Path("run.tsb")
    path.write_bytes(trace)
    before = path.stat()
    table = tsb.read(path, threads=threads)
    trace[len(trace) * 3 // 4] ^= 1
    path.write_bytes(trace[:len(trace) // 2] if harm == "cut" else trace)
    os.utime(path, ns=(0, before.st_mtime_ns + (harm != "changed unseen")))
    if harm == "removed":
        path.unlink()
    with pytest.raises(Exception, match="run.tsb: .*(has changed|checksum|No such file)"):
        load(table)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_malformed_block_with_a_good_checksum_raises_in_every_consumer(load, generated, threads):
    records = [(chr(record[3]), record[FRAME_SIZE:]) for record in records_of(generated[0])[:-1]]
    letter, payload = largest = max(records, key=lambda record: len(record[1]))
    records[records.index(largest)] = letter, payload[:-200]
    visits = sum(row[5] != "queued" for row in generated[1])
    trace = io.BytesIO(encode.stream(encode.with_end(records, visits)))
    table = tsb.read(trace, threads=threads)
    with pytest.raises(Exception, match="malformed"):
        load(table)


@pytest.mark.parametrize("error, words, source, options", [
    (FileNotFoundError, "nowhere", "nowhere.tsb", {}),
    (IsADirectoryError, "directory", ".", {}),
    (TypeError, "binary file, not int", 3, {}),
    (TypeError, "BytesIO", b"\x89TSB", {}),
    (TypeError, "binary file", io.StringIO("text"), {}),
    (ValueError, "no files", [], {}),
    (ValueError, "no column 'H'; the columns are run, ", KEPT / "1/plain.tsb", {"columns": "H"}),
    (ValueError, "none twice", KEPT / "1/plain.tsb", {"columns": ["h", "h"]}),
    (TypeError, "by name", KEPT / "1/plain.tsb", {"columns": [0]}),
    (ValueError, "no run 'other'", KEPT / "1/plain.tsb", {"runs": "other"}),
    (ValueError, "threads", KEPT / "1/plain.tsb", {"threads": 0}),
    (tsb.Error, "ts-solve", KEPT / "1/problems.tsb", {}),
    (tsb.Error, "only totals", KEPT / "1/totals.tsb", {}),
    (tsb.Error, "together", [KEPT / "1/plain.tsb", KEPT / "1/spectrum.tsb"], {}),
    (tsb.Error, "README.md: ", KEPT / "README.md", {}),
    (tsb.Error, "gzip", io.BytesIO(gzip.compress(b"cut short")[:-3]), {}),
])
def test_a_mistake_names_its_cause(error, words, source, options):
    with pytest.raises(error, match=words):
        tsb.read(source, **options)


def test_one_table_on_several_threads_and_abandoned_halfway(generated):
    table = tsb.read(io.BytesIO(generated[0]), ["depth"], all_events=True, threads=2)
    assert next(table.rows()) == {"depth": 0}
    table.__arrow_c_stream__(), table.__arrow_c_schema__()
    with ThreadPoolExecutor(4) as pool:
        sums = pool.map(lambda _: table.to_numpy()["depth"].sum(), range(8))
    assert list(sums) == [sum(row[4] for row in generated[1])] * 8
