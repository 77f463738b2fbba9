"""Each way to load a tsb.Table, giving a list for each column with None for what is missing."""

import json
import subprocess


def shell(command, given=None):
    return subprocess.run(["bash", "-o", "pipefail", "-ec", command], input=given,
                          stdout=subprocess.PIPE, check=True).stdout


def transposed(names, rows):
    return {name: [row[i] for row in rows] for i, name in enumerate(names)}


def viewed(arguments):
    """What ts-view prints, in the same form."""
    rows = [json.loads(line) for line in shell(f"ts-view -q --to jsonl {arguments}").splitlines()]
    assert rows
    return {name: [row.get(name) for row in rows] for name in rows[0]}


def via_rows(table):
    return transposed(table.columns, [list(row.values()) for row in table.rows()])


def via_numpy(table):
    return {name: [value if value == value else None for value in array.tolist()]
            for name, array in table.to_numpy().items()}


def via_pandas(table):
    return {name: series.astype(object).where(series.notna(), None).tolist()
            for name, series in table.to_pandas().items()}


def via_pyarrow(table):
    import pyarrow
    loaded = pyarrow.table(table)
    loaded.validate(full=True)
    return loaded.to_pydict()


def via_polars(table):
    import polars
    return polars.DataFrame(table).to_dict(as_series=False)


def via_duckdb(visits):
    import duckdb
    result = duckdb.sql("select * from visits")
    return transposed(result.columns, result.fetchall())


OWN = [via_rows, via_numpy, via_pandas]
ARROW = [via_pyarrow, via_polars, via_duckdb]
