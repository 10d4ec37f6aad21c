"""Cells are found by a part of their text, or by their whole value, and can be replaced."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import NO_SLOTS, Ints
from ..base.errors import InputError
from ..base.formatting import SECONDS_PER_DAY
from ..base.messages import tr
from ..base.progress import checkpoint
from ..data import edits
from ..data.column import Cells, Column, Kind
from ..data.entry import is_whole_day, typed_cell, typed_value
from ..data.table import Flag, Table


@dataclass(frozen=True)
class Search:
    text: str
    whole_cell: bool = False
    """Without this, a part of a text will do. A number must always be the whole value, so 5 is not in 150."""

    def _codes(self, column: Column) -> Ints:
        if not column.codes.parts:
            return NO_SLOTS
        labels, wanted = column.labels.series().str.to_lowercase(), self.text.lower()
        is_whole = self.whole_cell or column.kind is not Kind.TEXT
        return np.flatnonzero(
            (labels == wanted if is_whole else labels.str.contains(wanted, literal=True)).to_numpy()
        )

    def _range(self, column: Column) -> tuple[float, float]:
        try:
            value = np.nan if column.kind is Kind.TEXT else typed_value(column, self.text)
        except InputError:
            value = np.nan
        if column.kind is not Kind.DATE:
            return value, value
        blur = 0.0005 / SECONDS_PER_DAY
        return value - blur, value + (1 - blur if is_whole_day(column, self.text) else blur)

    def slots_in(self, table: Table, column: Column) -> Ints:
        codes, (low, high), found = self._codes(column), self._range(column), [NO_SLOTS]
        for start, values in column.values.stored() if low <= high else ():
            checkpoint()
            found.append(start + np.flatnonzero((values >= low) & (values <= high)))
        for start, part in column.codes.stored() if len(codes) else ():
            checkpoint()
            found.append(start + np.flatnonzero(np.isin(part, codes)))
        slots = np.unique(np.concatenate(found))
        slots = slots[slots < table.size]
        return np.asarray(slots[table.flags.take(slots) & Flag.DELETED == 0])


def replaced(table: Table, search: Search, new: str, found: Sequence[tuple[int, Ints]]) -> Table:
    """Replace what was found in these slots of these columns. It counts as typing into each cell."""
    for column_id, slots in found:
        column = table[column_id]
        if column.kind is not Kind.TEXT or search.whole_cell:
            try:
                cells = typed_cell(column, new)
            except InputError as error:
                raise InputError(
                    tr("Nothing was replaced, because of “{name}”. {reason}", name=column.name, reason=error)
                ) from error
        else:
            codes, places = np.unique(column.codes.take(slots), return_inverse=True)
            pattern = re.compile(re.escape(search.text), re.IGNORECASE)
            each = column.text_cells(
                [pattern.sub(lambda _: new, column.labels[code]).strip() for code in codes.tolist()]
            )
            cells = Cells(np.asarray(each.values)[places], np.asarray(each.codes, int)[places])
        table = edits.set_cells(table, slots, {column_id: cells})
    return table


def replaced_everywhere(
    table: Table, search: Search, new: str, column_ids: Sequence[int]
) -> tuple[Table, int]:
    """Computed columns are passed over. The count of cells comes with the table."""
    found = [(i, search.slots_in(table, table[i])) for i in column_ids if not table[i].formula]
    found = [(i, slots) for i, slots in found if len(slots)]
    return replaced(table, search, new, found), sum(len(slots) for _, slots in found)
