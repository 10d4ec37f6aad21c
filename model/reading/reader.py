"""This is the one reader behind the window and the command line.

It loads a format's libraries only when needed.
"""

import io
import re
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from ..base.errors import InputError, about_file
from ..base.messages import tr
from .options import Reading, ReadOptions

SUFFIXES = (
    "csv", "tsv", "txt", "dat", "data", "xlsx", "xlsm", "xls", "ods", "parquet",
    "json", "jsonl", "sav", "zsav", "dta",
)  # fmt: skip
_STARTS = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "Parquet": rb"PAR1[\x00-\x1f]",
    "SPSS": rb"\$FL[23]",
    "Stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00",
    "JSON": rb"""(\xef\xbb\xbf)?\s*(\[\s*\{|\{\s*"[^\n]*?"\s*:)""",
    "compressed": rb"\x1f\x8b|BZh[1-9]1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!",
}


def read_table(path: Path, options: ReadOptions | None = None) -> Reading:
    """The first bytes tell the kind of file: instruments often give text the ending .xls."""
    with about_file(path.name), path.open("rb") as opened:
        return _read(opened if opened.seekable() else io.BytesIO(opened.read()), options or ReadOptions())


def _read(file: BinaryIO, options: ReadOptions) -> Reading:
    start = file.read(1024)
    file.seek(0)
    kind = next((kind for kind, pattern in _STARTS.items() if re.match(pattern, start)), None)
    if kind is None:
        from .text.delimited import read_text

        return read_text(file, options)
    if kind == "compressed":
        raise InputError(tr("This file is compressed; unpack it first."))
    if kind == "workbook":
        from .formats.workbook import read_workbook

        return read_workbook(file.read(), options)
    from .formats import frames, packages

    if kind == "Parquet":
        return frames.read_parquet(file, options)
    if kind == "JSON":
        return frames.read_json(file.read().removeprefix(b"\xef\xbb\xbf"), options)
    return packages.read_package_file(file.read(), kind, options)


def read_pasted(text: str, options: ReadOptions | None = None) -> Reading:
    from .text.delimited import read_text

    options = replace(options or ReadOptions(), encoding="utf-8")
    reading = read_text(io.BytesIO(text.encode(errors="replace")), options)
    columns = tuple(replace(column, from_file=False) for column in reading.table.columns)
    return replace(reading, table=replace(reading.table, columns=columns))
