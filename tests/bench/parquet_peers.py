"""The analyses as DuckDB does them on Parquet, for a Python that has it, pyarrow and our module.

    parquet_peers.py write TRACE FILE [LEFT_OUT...]
        Writes the visits with zstd, each column in the narrowest type that holds it. It prints the
        file's size, and what that would be with the best of Parquet's encodings for each column.
    parquet_peers.py query SQL FILE N
        Prints the least CPU seconds of N tries on one thread, then the answer, a row a line. The
        query is of `visits`, and lacks its group by. Starting Python and importing are not timed.
"""

import io
import os
import sys
import time

import duckdb
import pyarrow
import pyarrow.parquet

import tsb
from arrow_peer import narrowest


def least_size(column):
    def size(**settings):
        file = io.BytesIO()
        pyarrow.parquet.write_table(pyarrow.table({"c": column}), file, compression="zstd",
                                    **settings)
        return file.tell()

    encodings = (["DELTA_BINARY_PACKED"] if pyarrow.types.is_integer(column.type)
                 else ["BYTE_STREAM_SPLIT"] if pyarrow.types.is_floating(column.type)
                 else ["DELTA_BYTE_ARRAY"] if pyarrow.types.is_string(column.type) else [])
    return min(size(), *(size(use_dictionary=False, column_encoding=encoding)
                         for encoding in ["PLAIN", *encodings]))


def write(trace, path, *left_out):
    table = pyarrow.table(tsb.read(trace)).drop_columns(["visit", "f", *left_out])
    columns = {name: narrowest(table[name]) for name in table.column_names
               if table[name].null_count < len(table)}
    # As a number, with 0 for expanded, it is quicker to test.
    columns["outcome"] = narrowest(table["outcome"].combine_chunks().indices)
    pyarrow.parquet.write_table(pyarrow.table(columns), path, compression="zstd")
    print(os.path.getsize(path), sum(map(least_size, columns.values())))


def query(sql, path, tries):
    sql = sql.replace("from visits", "from read_parquet(?)") + " group by all"
    seconds = []
    for _ in range(int(tries)):
        connection = duckdb.connect(config={"threads": 1})
        began = time.process_time()
        connection.execute("create temporary table answer as " + sql, [path])
        seconds.append(time.process_time() - began)
    print(min(seconds))
    for row in connection.execute("from answer").fetchall():
        print(*("NA" if value is None else value for value in row), sep="\t")


if __name__ == "__main__":
    {"write": write, "query": query}[sys.argv[1]](*sys.argv[2:])
