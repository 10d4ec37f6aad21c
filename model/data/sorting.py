"""The order in which a sorted table is displayed. It changes nothing in the table."""

import numpy as np

from ..arrays import Ints
from .column import NO_TEXT, Kind
from .table import Table


def sorted_slots(table: Table, column_id: int, *, descending: bool) -> Ints:
    """Ties keep the order of their rows, and blanks come last either way."""
    import polars as pl

    column, slots = table[column_id], table.order.slots()
    if column.kind is Kind.TEXT:
        codes = pl.Series(column.codes.whole(table.size)[slots]).replace(NO_TEXT, None)
        keys = column.labels.series().str.to_lowercase().gather(codes)
    else:
        keys = pl.Series(column.values.whole(table.size)[slots], nan_to_null=True)
    order = pl.select(pl.arg_sort_by(keys, descending=descending, nulls_last=True, maintain_order=True))
    return np.asarray(slots[order.to_series().to_numpy()])
