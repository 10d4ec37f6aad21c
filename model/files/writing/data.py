"""These write rows of a table, with any figures beside them, as frames and as delimited text."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import BinaryIO

import numpy as np
import polars as pl

from ...base.arrays import Floats, Ints
from ...base.formatting import SECONDS_PER_DAY
from ...base.formula_guard import GUARD, NEEDS_GUARD, guarded
from ...base.progress import checkpoint
from ...data.column import NO_TEXT, Column, Kind, Notation
from ...data.names import made_distinct
from ...data.table import Flag, Table
from ...reading.options import STATUS_COLUMN

_CELLS_AT_ONCE = 1_000_000
_LONGEST_DURATION = 1e12
_YEARS_1_TO_9999 = (-719_162, 2_932_896)


@dataclass(frozen=True)
class Part:
    """This holds a column's numbers or dates, and its texts, which take their place where there are any."""

    name: str
    values: pl.Series | None
    texts: pl.Series | None = None


@dataclass(frozen=True)
class RowExport:
    table: Table
    slots: Ints
    columns: Sequence[Column]
    figures: Callable[[Ints], dict[str, Floats]] = lambda _slots: {}
    with_status: bool = False

    @staticmethod
    def of_all(table: Table, figures: Callable[[Ints], dict[str, Floats]] = lambda _slots: {}) -> RowExport:
        marked = table.changes.rows > 0 or len(table.flagged(Flag.EXCLUDED | Flag.HELD_OUT)) > 0
        # The user's own column of this name must not be the last, or it could be read as ours.
        marked |= any(column.name.rstrip("_") == STATUS_COLUMN for column in table.columns)
        return RowExport(table, table.order.slots(), table.columns, figures, marked)

    def chunks(self) -> Iterator[list[Part]]:
        length = max(_CELLS_AT_ONCE // (len(self.columns) + 5), 1)
        labels = {column.id: column.labels.series() for column in self.columns if column.codes.parts}
        for start in range(0, max(len(self.slots), 1), length):
            checkpoint(start / max(len(self.slots), 1))
            slots = self.slots[start : start + length]
            parts = [_part(column, slots, labels.get(column.id)) for column in self.columns]
            for name, values in self.figures(slots).items():
                finite = pl.Series(np.where(np.isfinite(values), values, np.nan), nan_to_null=True)
                parts.append(Part(_free_name(name, parts), finite))
            if self.with_status:
                parts.append(Part(_free_name(STATUS_COLUMN, parts), None, self._status(slots)))
            yield parts

    def _status(self, slots: Ints) -> pl.Series:
        flags = self.table.flags.take(slots)
        change = self.table.marked_at(slots).astype(int) + (flags & Flag.ADDED > 0)
        words = product(("", "held-out"), ("", "excluded"), ("", "edited", "added"))
        names = pl.Series([" ".join(filter(None, own)) or None for own in words])
        return names.gather(change + 3 * (flags & Flag.EXCLUDED > 0) + 6 * (flags & Flag.HELD_OUT > 0))


def _part(column: Column, slots: Ints, labels: pl.Series | None) -> Part:
    texts = None
    if labels is not None:
        texts = labels.gather(pl.Series(column.codes.take(slots)).replace(NO_TEXT, None))
    if column.kind is Kind.TEXT:
        return Part(
            column.name,
            None,
            pl.repeat(None, len(slots), dtype=pl.String, eager=True) if texts is None else texts,
        )
    values = pl.Series(column.values.take(slots), nan_to_null=True)
    if texts is not None:  # A code such as -999 would be read back as a number.
        texts = texts.set(
            values.is_null() & texts.cast(pl.Float64, strict=False).is_finite().fill_null(False), None
        )
    if column.value_labels:
        named = values.replace_strict(dict(column.value_labels), default=None, return_dtype=pl.String)
        texts = named if texts is None else texts.fill_null(named)
    if column.notation is Notation.DURATION and (values.abs() < _LONGEST_DURATION).all():
        strays = None if texts is None else texts.set(values.is_not_null(), None)
        return Part(column.name, (values * 1e6).round().cast(pl.Int64).cast(pl.Duration("us")), strays)
    if column.kind is Kind.DATE and values.is_between(*_YEARS_1_TO_9999).all():
        microseconds = (values * SECONDS_PER_DAY * 1e6).round().cast(pl.Int64)
        values = microseconds.cast(pl.Datetime("us"))
        values = values.cast(pl.Date) if (microseconds % (SECONDS_PER_DAY * 10**6) == 0).all() else values
    return Part(column.name, values, texts)


def _spelled(part: Part, decimal: str) -> pl.Series:
    values = part.values
    if values is not None and values.dtype == pl.Datetime:
        values = values.dt.to_string("%Y-%m-%d %H:%M:%S%.f")
    elif values is not None and values.dtype == pl.Duration:
        values = _as_clock(values.dt.total_microseconds(), decimal)
    elif values is not None and values.dtype == pl.Float64:
        if ((values % 1 == 0) & (values.abs() < 1e15)).all():
            values = values.cast(pl.Int64)
        elif decimal != ".":
            values = values.cast(pl.String).str.replace(".", decimal, literal=True)
    if part.texts is None:
        assert values is not None
        return values
    texts = part.texts.str.replace(NEEDS_GUARD, GUARD + "${1}")
    return texts if values is None else texts.zip_with(texts.is_not_null(), values.cast(pl.String))


def _as_clock(microseconds: pl.Series, decimal: str) -> pl.Series:
    size, hour = microseconds.abs(), 3600 * 10**6
    rest = (
        (size % hour * 1000).cast(pl.Time).dt.to_string(":%M:%S%.f").str.replace(".", decimal, literal=True)
    )
    return (
        (microseconds < 0).replace_strict({True: "-", False: ""}, default=None)
        + (size // hour).cast(pl.String)
        + rest
    )


def _free_name(name: str, parts: list[Part]) -> str:
    return made_distinct(name, {part.name for part in parts})


def write_delimited(
    file: BinaryIO,
    export: RowExport,
    *,
    delimiter: str = ",",
    decimal: str = ".",
    header: bool = True,
) -> None:
    for parts in export.chunks():
        frame = pl.DataFrame({guarded(part.name): _spelled(part, decimal) for part in parts})
        # Through Python's file, so that a full disk is reported as for any other write.
        file.write(frame.write_csv(separator=delimiter, include_header=header).encode())
        header = False
