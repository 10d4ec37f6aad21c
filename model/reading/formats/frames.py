"""These read files whose columns come with their types, such as Parquet and JSON."""

import io
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import BinaryIO

import numpy as np
import polars as pl

from ...base import limits
from ...base.arrays import LARGEST_EXACT_INTEGER, Floats
from ...base.errors import InputError
from ...base.formatting import exact, listed
from ...base.messages import tr
from ...base.progress import checkpoint
from ...data.column import NO_VALUES, Column, Kind, Notation
from ..assembly import check_rows, finish, unique_names
from ..notes import Note, note
from ..options import Reading, ReadOptions
from ..values.columns import Typed, type_columns
from ..values.dates import TICKS_PER_SECOND, days_of, zone_of
from ..values.kinds import are_labels
from ..values.raw import raw_texts
from .cells import read_cells

_POLARS_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException)
_MOST_NESTING = 5
_NUMERAL = r"^[0-9]+(\.[0-9]+)?$"


def read_parquet(file: BinaryIO, options: ReadOptions) -> Reading:
    # A zone such as +05:30 would make polars panic. Moments are stored in UTC whatever the zone.
    os.environ["POLARS_IGNORE_TIMEZONE_PARSE_ERROR"] = "1"
    try:
        source = pl.scan_parquet(file)
        names, size = source.collect_schema().names(), source.select(pl.len()).collect().item()
        columns = (source.select(pl.nth(i)).collect().to_series() for i in range(len(names)))
        return read_columns(names, size, columns, options)
    except _POLARS_ERRORS as error:
        raise InputError(tr("This Parquet file is damaged or cut short.")) from error


def read_json(content: bytes, options: ReadOptions) -> Reading:
    """Read a list of records, one record on each line, or an object that holds them or their columns."""
    notes: list[Note] = []
    try:
        has_lines = content.lstrip().startswith(b"{") and content.partition(b"\n")[0].rstrip().endswith(b"}")
        frame = (pl.read_ndjson if has_lines else pl.read_json)(io.BytesIO(content), infer_schema_length=None)
        for _ in range(_MOST_NESTING):
            if len(frame) == 1:
                frame, dropped = _unwrapped(frame)
                notes += [note("other_lengths", names=listed(dropped))] if dropped else []
            frame = frame.unnest(
                [name for name, dtype in frame.schema.items() if dtype == pl.Struct], separator="."
            )
    except _POLARS_ERRORS as error:
        raise InputError(tr("This JSON file is damaged, or holds no table of records.")) from error
    reading = read_columns(frame.columns, len(frame), frame, options)
    return replace(reading, notes=(*notes, *reading.notes))


def _unwrapped(frame: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """One row may stand for the table: its longest lists do, or as pandas writes it, its objects.

    The names are those of the lists that are left out.
    """
    if lists := {c.name: c[0] for c in frame if c.dtype == pl.List and c[0] is not None}:
        longest = max(map(len, lists.values()))
        frame = pl.DataFrame({name: cells for name, cells in lists.items() if len(cells) == longest})
        dropped = [name for name, cells in lists.items() if 0 < len(cells) < longest]
        return frame.to_series().struct.unnest() if frame.dtypes == [pl.Struct] else frame, dropped
    if all(c.dtype == pl.Struct and c.struct.fields and c.struct.fields[0].isdecimal() for c in frame):
        return pl.DataFrame({column.name: [*column[0].values()] for column in frame}, strict=False), []
    return frame, []


def read_columns(
    names: list[str],
    size: int,
    columns: Iterable[pl.Series],
    options: ReadOptions,
    value_labels: Mapping[str, Mapping[float | str, str]] = {},
) -> Reading:
    limits.check_table(size, len(names))
    check_rows(size * len(names))
    if options.transpose:
        cells = pl.DataFrame(columns).rows()
        return read_cells(
            [names, *(["" if cell is None else cell for cell in row] for row in cells)], options
        )
    typed = Typed()
    for i, (name, series) in enumerate(zip(unique_names(names, len(names)), columns, strict=True)):
        checkpoint(i / len(names))
        labels = value_labels.get(series.name, {})
        if (
            series.dtype.is_nested()
            or series.dtype in (pl.Binary, pl.Object)
            or isinstance(series.dtype, pl.BaseExtension)
        ):
            typed.notes.append(note("unread_column", i, name=name))
            typed.columns.append(Column(i, name))
        elif column := _with_own_type(i, name, series):
            typed.columns.append(_labelled(column, series, labels))
        else:
            texts = series.cast(pl.String).replace(dict(labels)) if labels else series.cast(pl.String)
            is_text = labels or series.dtype in (pl.Categorical, pl.Enum) or are_labels(texts, _NUMERAL)
            kind = Kind.TEXT if is_text else None
            spelled = type_columns([raw_texts(texts)], [name], options, i, [kind])
            typed.columns += spelled.columns
            typed.notes += spelled.notes
            typed.doubts += spelled.doubts
    return finish(typed, np.zeros(size, bool), options)


def _with_own_type(i: int, name: str, series: pl.Series) -> Column | None:
    """Return None for what must be read as text, which includes whole numbers too long for a double."""
    if series.dtype in (pl.Date, pl.Datetime):
        return Column(i, name, Kind.DATE, NO_VALUES.holding(days_of(series)), zone=zone_of(series))
    if series.dtype in (pl.Duration, pl.Time):
        unit = series.dtype.time_unit if isinstance(series.dtype, pl.Duration) else "ns"
        seconds: Floats = series.to_physical().cast(pl.Float64).to_numpy() / TICKS_PER_SECOND[unit]
        return Column(i, name, values=NO_VALUES.holding(seconds), notation=Notation.DURATION)
    if not series.dtype.is_numeric():
        return None
    values = (series.cast(pl.String) if series.dtype.is_decimal() else series).cast(pl.Float64).to_numpy()
    if not series.dtype.is_float() and (np.abs(values) > LARGEST_EXACT_INTEGER).any():
        return None
    return Column(i, name, values=NO_VALUES.holding(np.where(np.isfinite(values), values, np.nan)))


def _labelled(column: Column, series: pl.Series, labels: Mapping[float | str, str]) -> Column:
    """A scale with names only at its ends, or for "no answer", stays a number."""
    if not labels or not all(value in labels for value in series.drop_nulls().unique()):
        return column
    numbered = {float(value): label for value, label in labels.items() if not isinstance(value, str)}
    repeated = {label for label in numbered.values() if [*numbered.values()].count(label) > 1}
    return replace(
        column,
        value_labels={
            v: f"{label} ({exact(v)})" if label in repeated else label for v, label in numbered.items()
        },
    )
