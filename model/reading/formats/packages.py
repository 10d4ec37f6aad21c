"""These read files of SPSS and Stata. A damaged one can crash ReadStat, so a child process reads them."""

import io
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from ...base import limits
from ...base.child import child_process, next_from
from ...base.errors import InputError
from ...base.messages import tr
from ..options import Reading, ReadOptions
from .frames import read_columns


def read_package_file(content: bytes, package: str, options: ReadOptions) -> Reading:
    """Values that the file declares missing are gaps."""
    try:
        with child_process(_read_in_child, content, package) as child:
            limits.check_table(*next_from(child))
            frame, value_labels = next_from(child)
    except EOFError:
        raise InputError(tr("This {package} file is damaged or cut short.", package=package)) from None
    return read_columns(frame.columns, len(frame), frame, options, value_labels)


def _read_in_child(content: bytes, package: str, parent: Connection) -> None:
    """Send the table's size, and then the table. If either fails, the parent is left with a closed pipe."""
    import pyreadstat

    read: Callable[..., Any] = pyreadstat.read_sav if package == "SPSS" else pyreadstat.read_dta
    with suppress(Exception):
        _, described = read(io.BytesIO(content), metadataonly=True, output_format="dict")
        parent.send((described.number_rows or 0, described.number_columns or 0))
        frame, described = read(io.BytesIO(content), output_format="polars")
        parent.send((frame, described.variable_value_labels))
