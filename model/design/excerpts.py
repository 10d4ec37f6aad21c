"""A group or a resample is fitted as a small table of its own, copied from the used rows."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Ints
from ..data.column import NO_VALUES
from ..data.table import Table
from .design import Design


def used_slots(design: Design) -> Ints:
    """Return them in the order of the table's rows."""
    slots, table = np.concatenate([rows.slots for rows in design.used_rows()]), design.table
    return slots if len(table.runs) == 1 else slots[np.argsort(table.order.rows_of(slots), kind="stable")]


def table_of(source: Table, values: Mapping[int, Floats]) -> Table:
    """The columns keep their ids, names and labels."""
    size = len(next(iter(values.values())))
    columns = tuple(
        replace(source[i].emptied(), values=NO_VALUES.holding(own), formula=None) for i, own in values.items()
    )
    return Table(columns, size, ((0, size),))
