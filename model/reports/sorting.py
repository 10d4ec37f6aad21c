"""This finds the order in which a sorted table is displayed. It changes nothing in the table."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..base import limits
from ..base.arrays import Ints
from ..data.blocks import BLOCK
from ..data.collation import in_natural_order
from ..data.column import NO_TEXT, Kind
from ..data.labels import Labels
from ..workspace.state import State
from .row_figures import row_figures

if TYPE_CHECKING:
    import polars as pl


def sorted_slots(state: State, by: int | str, *, descending: bool) -> Ints:
    """Sort by a column's id or a row figure's key. Ties keep their order, and blanks come last."""
    import polars as pl

    table, slots = state.table, state.table.order.slots()
    if isinstance(by, str):
        fit, starts = state.required().fit, range(0, max(len(slots), 1), BLOCK)
        values = np.concatenate([row_figures(fit, table, slots[i : i + BLOCK], [by])[by] for i in starts])
        keys = pl.Series(values, nan_to_null=True)
    elif table[by].kind is Kind.TEXT:
        codes = pl.Series(table[by].codes.whole(table.size)[slots]).replace(NO_TEXT, None)
        keys = _ranks(table[by].labels).gather(codes)
    else:
        keys = pl.Series(table[by].values.whole(table.size)[slots], nan_to_null=True)
    ranked = pl.arg_sort_by("key", descending=descending, nulls_last=True, maintain_order=True)
    order = pl.DataFrame({"key": keys}).select(ranked)
    return np.asarray(slots[order.to_series().to_numpy()])


def _ranks(labels: Labels) -> pl.Series:
    """Levels sort as they do in the results. Very many labels, such as IDs, go by the alphabet alone."""
    import polars as pl

    if len(labels) > limits.LEVELS.most:
        return labels.series().str.to_lowercase()
    names = labels.between(0, len(labels))
    rank = {name: place for place, name in enumerate(in_natural_order(names))}
    return pl.Series([rank[name] for name in names], dtype=pl.Int64)
