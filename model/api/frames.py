"""A dict, or a pandas or polars frame, is read as a typed file would be. pandas itself is never imported."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from ..base.errors import InputError
from ..base.formatting import exact
from ..base.messages import tr
from ..reading.formats.frames import read_columns
from ..reading.options import Reading, ReadOptions


def read_frame(data: Any, options: ReadOptions) -> Reading:
    data = data.collect() if isinstance(data, pl.LazyFrame) else data
    if isinstance(data, pl.DataFrame):
        columns = data.get_columns()
    elif isinstance(data, Mapping) or hasattr(data, "columns"):
        columns = [_series(str(name), values) for name, values in data.items()]
    else:
        raise InputError(tr("The data must be a path, a dict of columns, or a pandas or polars frame."))
    if len(lengths := {len(column) for column in columns}) > 1:
        sentence = tr("The columns must have one length, not {shortest:,} and {longest:,}.")
        raise InputError(sentence.format(shortest=min(lengths), longest=max(lengths)))
    return read_columns([column.name for column in columns], max(lengths, default=0), columns, options)


def _series(name: str, values: Any) -> pl.Series:
    if isinstance(values, pl.Series):
        return values.alias(name)
    if hasattr(values, "isna"):
        return _from_pandas(name, values)
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()
    if isinstance(values, str) or not np.iterable(values) or getattr(values, "ndim", 1) != 1:
        raise InputError(tr("“{name}” must be a list or an array of shape (n,).", name=name))
    if isinstance(values, np.ndarray) and values.dtype.kind in "fiub":
        return pl.Series(name, values.astype(float) if values.dtype == np.longdouble else values)
    if isinstance(values, np.ndarray) and values.dtype.kind in "mM":
        return pl.Series(name, values.astype(f"{values.dtype.kind}8[us]"))
    cells = [cell.item() if isinstance(cell, np.generic) else cell for cell in values]
    # pandas' NA is neither equal to itself nor unequal.
    cells = [None if (cell != cell) is not False else cell for cell in cells]
    if any(getattr(cell, "tzinfo", None) for cell in cells):
        cells = [cell and str(cell) for cell in cells]
    kinds = {type(cell) for cell in cells if cell is not None}
    if kinds == {int, float}:
        return pl.Series(name, cells, pl.Float64)
    series = pl.Series(name, cells, strict=False) if len(kinds) == 1 else None
    if series is None or series.dtype == pl.Object:
        return pl.Series(name, [None if cell is None else str(cell) for cell in cells], pl.String)
    return series


def _from_pandas(name: str, values: Any) -> pl.Series:
    dtype = values.dtype
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return _series(name, values.to_numpy())
    if dtype.kind == "M":
        moments, zone = _series(name, values.to_numpy("M8[us]")), getattr(dtype, "tz", None)
        if named := getattr(zone, "key", None) or getattr(zone, "zone", None):
            return moments.dt.replace_time_zone("UTC").dt.convert_time_zone(named)
        return (
            _series(name, values.to_numpy(object, na_value=None)) if zone and str(zone) != "UTC" else moments
        )
    if dtype.kind == "f":
        return _series(name, values.to_numpy(float, na_value=np.nan))
    codes, keys = values.factorize()
    levels = _series(name, [*keys])
    if dtype.name == "category":
        names = pl.Series(name, map(exact, levels)) if levels.dtype.is_float() else levels.cast(pl.String)
        levels = names.cast(pl.Categorical)
    return levels.gather(pl.Series(codes).replace(-1, None))
