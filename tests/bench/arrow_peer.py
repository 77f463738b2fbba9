"""arrow_peer.py TRACE TRIES [COLUMN...]: loads a trace into Arrow, and the same rows from Parquet.

It prints how many times faster the trace loads than Parquet with zstd or pyarrow's default,
whichever is faster, by the clock and by CPU time. Then it prints the same by the clock for the
fastest Parquet that it can find, and how many times larger that file is. For that it tries no
compression, and each column in the narrowest type that holds it. Both sides use every core.
"""

import itertools
import os
import sys
import time

import pyarrow
import pyarrow.parquet

import tsb


def least_seconds(load, tries):
    """By the clock, and of CPU."""
    seconds = []
    for _ in range(int(tries) + 1):
        wall, cpu = time.perf_counter(), time.process_time()
        table = load()
        seconds.append((time.perf_counter() - wall, time.process_time() - cpu))
        del table
    return tuple(map(min, zip(*seconds)))


def narrowest(column):
    if pyarrow.types.is_integer(column.type) or pyarrow.types.is_floating(column.type):
        for narrow in "int8", "int16", "int32":
            try:
                return column.cast(narrow)
            except pyarrow.ArrowInvalid:
                continue
    return column


def time_parquet(table, tries, **settings):
    def load():
        return pyarrow.parquet.ParquetFile("visits.parquet", memory_map=True).read()

    pyarrow.parquet.write_table(table, "visits.parquet", **settings)
    assert load().shape == table.shape
    return *least_seconds(load, tries), os.path.getsize("visits.parquet")


def main(trace, tries, *columns):
    def load():
        return pyarrow.table(tsb.read(trace, columns or None))

    wall, cpu = least_seconds(load, tries)
    table = load().combine_chunks()
    usual = [time_parquet(table, tries), time_parquet(table, tries, compression="zstd")]
    usual_wall, usual_cpu, _ = map(min, zip(*usual))
    narrow = pyarrow.table(list(map(narrowest, table.columns)), table.column_names)
    words = [field.name for field in table.schema if pyarrow.types.is_dictionary(field.type)]
    tuned = [time_parquet(each, tries, compression="none", use_dictionary=dictionaries,
                          row_group_size=rows)
             for each, dictionaries, rows
             in itertools.product([table, narrow], [True, words], [1 << 17, 1 << 20])]
    best_wall, _, size = min(usual + tuned)
    print(usual_wall / wall, usual_cpu / cpu, best_wall / wall, size / os.path.getsize(trace))


if __name__ == "__main__":
    main(*sys.argv[1:])
