"""The one reader behind the window and the command line. It loads polars only when it is called."""

import io
from dataclasses import replace
from pathlib import Path

from ..errors import about_file
from .options import Reading, ReadOptions

SUFFIXES = ("csv", "tsv", "txt", "dat", "data", "xlsx", "xlsm", "xls", "ods", "parquet")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(path: Path, options: ReadOptions | None = None) -> Reading:
    """The first bytes tell the kind of file: instruments often give text the ending .xls."""
    options = options or ReadOptions()
    with about_file(path.name), path.open("rb") as opened:
        file = opened if opened.seekable() else io.BytesIO(opened.read())
        start = file.read(4)
        if start in _WORKBOOK_STARTS:
            from .formats.workbook import read_workbook

            return read_workbook(path, options)
        if start == b"PAR1" and path.suffix.lower() not in (".csv", ".tsv", ".txt"):
            from .formats.parquet import read_parquet

            return read_parquet(path, options)
        from .text.delimited import read_text

        return read_text(file, options)


def read_pasted(text: str, options: ReadOptions | None = None) -> Reading:
    from .text.delimited import read_text

    options = replace(options or ReadOptions(), encoding="utf-8")
    reading = read_text(io.BytesIO(text.encode(errors="replace")), options)
    columns = tuple(replace(column, from_file=False) for column in reading.table.columns)
    return replace(reading, table=replace(reading.table, columns=columns))
