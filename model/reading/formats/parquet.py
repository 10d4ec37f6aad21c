"""Parquet files, whose columns come with their types."""

from pathlib import Path

import numpy as np
import polars as pl

from ... import limits
from ...arrays import LARGEST_EXACT_INTEGER
from ...data.column import NO_VALUES, Column, Kind
from ...errors import InputError
from ...progress import checkpoint
from ..assembly import table_of, unique_names
from ..notes import as_notes
from ..options import Doubt, Reading, ReadOptions
from ..values.dates import days_of
from ..values.kinds import text_column, type_columns
from ..values.raw import raw_texts


def read_parquet(path: Path, options: ReadOptions) -> Reading:
    columns: list[Column] = []
    notes: list[str] = []
    doubts: list[Doubt] = []
    try:
        source = pl.scan_parquet(path, glob=False)
        schema, size = source.collect_schema(), source.select(pl.len()).collect().item()
        limits.check_table(size, len(schema))
        if not size or not schema:
            raise InputError("There are no rows of data.")
        for i, name in enumerate(unique_names(schema.names(), len(schema))):
            checkpoint(i / len(schema))
            series = source.select(pl.nth(i)).collect().to_series()
            if series.dtype.is_nested() or series.dtype in (pl.Binary, pl.Object):
                notes.append(f"“{name}” holds neither numbers, dates nor text, and is left blank.")
                columns.append(Column(i, name))
            elif (column := _typed(i, name, series)) is not None:
                columns.append(column)
            else:
                raw = raw_texts(series.cast(pl.String))
                if series.dtype in (pl.Categorical, pl.Enum):
                    columns.append(text_column(i, name, raw))
                    continue
                typed = type_columns([raw], [name], options, first_id=i)
                columns += typed.columns
                notes += typed.notes
                doubts += typed.doubts
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise InputError("This Parquet file is damaged or cut short.") from error
    return Reading(table_of(columns, np.zeros(size, bool)), options, as_notes(*notes), tuple(doubts))


def _typed(i: int, name: str, series: pl.Series) -> Column | None:
    """None for what must be read as text, which includes integers too long for a double."""
    if series.dtype in (pl.Date, pl.Datetime):
        return Column(i, name, Kind.DATE, NO_VALUES.holding(days_of(series)))
    if series.dtype == pl.Duration:
        series = series.dt.total_nanoseconds() / 1e9
    if not series.dtype.is_numeric():
        return None
    values = series.cast(pl.Float64).to_numpy()
    if series.dtype.is_integer() and (np.abs(values) > LARGEST_EXACT_INTEGER).any():
        return None
    return Column(i, name, values=NO_VALUES.holding(np.where(np.isfinite(values), values, np.nan)))
