"""What is particular to pyarrow, polars and DuckDB."""

import duckdb
import polars
import pyarrow
import pyarrow.parquet
import pytest

import tsb
from consumers import shell, viewed


@pytest.fixture
def visits():
    shell("ts-gen tiles 806547231 | ts-solve -q --astar --record states -o run.tsb")
    return tsb.read("run.tsb")


def test_the_schema(visits):
    def words(index):
        return pyarrow.dictionary(index, "string")

    assert pyarrow.schema(visits) == pyarrow.schema({
        "run": words("int32"), "iteration": "int64", "visit": "int64", "parent": "int64",
        "depth": "int32", "outcome": words("int8"), "g": "float64", "h": "float64", "f": "float64",
        "action": words("int32"), "state": "string"})


def test_a_column_outlives_its_table(visits):
    column = pyarrow.table(tsb.read("run.tsb"))["action"]
    pyarrow.table(visits)
    assert column.to_pylist() == viewed("run.tsb")["action"]


def test_duckdb_filters_and_joins_a_table_with_itself(visits):
    assert duckdb.sql("""select count(*), max(abs(child.h - above.h))
                         from visits child join visits above on child.parent = above.visit"""
                      ).fetchall() == [(len(visits) - 1, 1)]
    assert duckdb.sql("select g from visits where outcome = 'goal'").fetchall() == [(31,)]


def test_each_writes_parquet(visits):
    pyarrow.parquet.write_table(pyarrow.table(visits), "pyarrow.parquet")
    polars.DataFrame(visits).write_parquet("polars.parquet")
    duckdb.sql("copy visits to 'duckdb.parquet'")
    for name in "pyarrow", "polars", "duckdb":
        written = pyarrow.parquet.ParquetFile(f"{name}.parquet").read()
        assert written.to_pydict() == viewed("run.tsb")
