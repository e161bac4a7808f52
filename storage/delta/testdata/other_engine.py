"""Reads and writes Delta tables with the deltalake package, for interop_test.go.

    other_engine.py make FOLDER     writes the table that is kept in harvest/
    other_engine.py append FOLDER   appends the table's rows to it once more, and writes a checkpoint
    other_engine.py serve           answers each line "FOLDER<tab>QUERY" with one line of rows; the table is t
"""
import datetime as dt
import decimal
import os
import sys

import pyarrow as pa
from deltalake import DeltaTable, QueryBuilder, write_deltalake

SCHEMA = pa.schema([
    pa.field("id", pa.int64(), nullable=False),
    ("site", pa.string()),
    ("day", pa.date32()),
    ("kg", pa.decimal128(6, 2)),
    ("at", pa.timestamp("us", "UTC")),
    ("local", pa.timestamp("us")),
    ("tags", pa.list_(pa.string())),
])


def rows(*ids):
    sites = ["a b", "x/y=%1:+é", None]
    at = dt.datetime(2031, 3, 4, 5, 6, 7, 123456)
    return pa.Table.from_pylist([
        dict(id=i, site=sites[i % 3], day=dt.date(2031, 1, 1), kg=decimal.Decimal(i) / 4,
             at=at + dt.timedelta(days=i), local=at, tags=["t"] * (i % 2))
        for i in ids
    ], SCHEMA)


def make(folder):
    write_deltalake(folder, rows(1, 2, 4), partition_by=["site", "day"], configuration={
        "delta.checkpoint.writeStatsAsStruct": "true", "delta.checkpoint.writeStatsAsJson": "false"})
    write_deltalake(folder, rows(3, 5), mode="append")
    DeltaTable(folder).delete("id = 5")  # leaves a tombstone with a NULL partition value
    DeltaTable(folder).create_checkpoint()
    DeltaTable(folder).delete("id = 4")


def append(folder):
    write_deltalake(folder, DeltaTable(folder).to_pyarrow_table(), mode="append")
    DeltaTable(folder).create_checkpoint()


def serve():
    for line in sys.stdin:
        folder, query = line.rstrip("\n").split("\t")
        table = DeltaTable(folder)
        if table.to_pyarrow_table().num_rows != table.count():
            sys.exit("the statistics miscount the rows")
        result = pa.table(QueryBuilder().register("t", table).execute(query).read_all())
        print(";".join("|".join(str(value) for value in row.values()) for row in result.to_pylist()), flush=True)


globals()[sys.argv[1]](*sys.argv[2:])
os._exit(0)  # pyarrow's threads can abort the interpreter as it shuts down
