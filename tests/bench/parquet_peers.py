"""The analyses as DuckDB, pyarrow and NumPy do them, for a Python that has those.

    parquet_peers.py write FILE      from the output of visit_bytes
    parquet_peers.py TOOL FILE N     the least CPU seconds of N tries, then the answer, a row a line
    parquet_peers.py SQL FILE N      the same for a query of `visits`, without its group by

Starting Python and importing are not timed.
"""

import sys
import time

import duckdb
import numpy
import pyarrow
import pyarrow.parquet

SEGMENT = 65536
COLUMNS = ["depth", "h", "outcome", "action"]
QUERIES = {
    "ts-depthcount": "select depth, count(*)",
    "ts-branch": "select depth, count(*), count(*) filter (outcome = 0)",
    "ts-dhgrid": "select depth, h, count(*)",
}


def write(path):
    schema = pyarrow.schema([(name, pyarrow.uint8()) for name in COLUMNS])
    with pyarrow.parquet.ParquetWriter(path, schema, compression="zstd") as writer:
        while chunk := sys.stdin.buffer.read(len(COLUMNS) << 20):
            rows = numpy.frombuffer(chunk, numpy.uint8).reshape(-1, len(COLUMNS))
            writer.write_table(pyarrow.table(list(rows.T.copy()), schema=schema))


def count(tool, path):
    query = f"{QUERIES[tool]} from visits" if tool in QUERIES else tool
    query = query.replace("from visits", "from read_parquet(?)") + " group by all order by all"
    return duckdb.connect(config={"threads": 1}).execute(query, [path]).fetchall()


def spectrum(_tool, path):
    power = numpy.zeros(SEGMENT // 2 + 1)
    for batch in pyarrow.parquet.ParquetFile(path).iter_batches(SEGMENT, columns=["depth"],
                                                                use_threads=False):
        depths = batch.column(0).to_numpy().astype(numpy.float64)
        bins = numpy.fft.rfft(depths - depths.mean(), SEGMENT)
        power += bins.real**2 + bins.imag**2
    return enumerate(numpy.sqrt(power[1:] / power[1:].max()), 1)


def report(tool, path, tries):
    seconds = []
    for _ in range(int(tries)):
        began = time.process_time()
        rows = (spectrum if tool == "ts-fft" else count)(tool, path)
        seconds.append(time.process_time() - began)
    print(min(seconds))
    for row in rows:
        print(*row)


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(sys.argv[2])
    else:
        report(*sys.argv[1:])
