"""This is the table as an immutable value. Any thread may read it, and a job simply keeps its version."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import NO_SLOTS, Ints, Mask
from ..base.lazy import lazy
from .blocks import BLOCK, Blocks, block_count
from .column import NO_VALUES, UNEDITED, Column, Kind
from .order import RowOrder, Runs


class Flag:
    """This says what is known of a row, as bits."""

    DELETED = 1
    EXCLUDED = 2
    HELD_OUT = 4
    ADDED = 8
    """The row was made up among measured rows."""
    WITHDRAWN = 16
    """The row is a deleted measurement, which Revert brings back."""
    EDITED_BEFORE = 32
    """The row was marked as edited in the file that it came from, and its original is not known."""
    UNFITTED = 64
    """The row's group has no fit. Only a fit's own copy of the table says so."""


NO_FLAGS = Blocks(np.uint8(0))


@dataclass(frozen=True)
class Changes:
    """This says how the table departs from what was measured."""

    values: int
    added: int
    deleted: int
    edited_before: int
    rows: int
    """These are rows with any of these."""


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    size: int
    """This counts the slots that were ever used.

    A row keeps its slot for good: deleting sets a flag, inserting appends.
    """
    runs: Runs
    flags: Blocks = NO_FLAGS
    measured: bool = False
    """This says whether values were opened, pasted or typed, so that changes on the canvas must be marked."""
    retired_ids: int = 0
    """The column ids below this are never given again, as the view or a pinned fit may still name one."""

    @staticmethod
    def of(numbers: Mapping[str, ArrayLike], *, measured: bool = False) -> Table:
        arrays = {name: np.array(values, float) for name, values in numbers.items()}
        columns = tuple(
            Column(i, name, values=NO_VALUES.holding(values))
            for i, (name, values) in enumerate(arrays.items())
        )
        size = max(map(len, arrays.values()), default=0)
        return Table(columns, size, ((0, size),), measured=measured)

    def __getitem__(self, column_id: int) -> Column:
        return self.by_id[column_id]

    @lazy
    def by_id(self) -> dict[int, Column]:
        return {column.id: column for column in self.columns}

    @lazy
    def headings(self) -> list[tuple[int, str, Kind]]:
        return [(column.id, column.name, column.kind) for column in self.columns]

    @lazy
    def computed(self) -> list[Column]:
        return [column for column in self.columns if column.formula]

    def with_column(self, column: Column) -> Table:
        """Put a column in the place of the one that has its id."""
        return replace(
            self, columns=tuple(column if known.id == column.id else known for known in self.columns)
        )

    @property
    def next_id(self) -> int:
        return max(max(self.by_id, default=-1) + 1, self.retired_ids)

    def named(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.name == name), None)

    @property
    def from_file(self) -> bool:
        return any(column.from_file for column in self.columns)

    @property
    def blocks(self) -> range:
        return range(block_count(self.size))

    def block_length(self, index: int) -> int:
        return min(BLOCK, self.size - index * BLOCK)

    @lazy
    def order(self) -> RowOrder:
        return RowOrder(self.runs, self.flagged(Flag.DELETED))

    def flagged(self, flag: int) -> Ints:
        found = [start + np.flatnonzero((part & flag) > 0) for start, part in self.flags.stored()]
        return np.concatenate([NO_SLOTS, *found])

    def has_order_of(self, other: Table) -> bool:
        return self.runs == other.runs and (self.flags is other.flags or self.order.deletes_as(other.order))

    def is_live(self, slot: int) -> bool:
        return 0 <= slot < self.size and not int(self.flags.at(slot)) & Flag.DELETED

    def live(self) -> Mask:
        mask: Mask = self.flags.whole(self.size) & Flag.DELETED == 0
        return mask

    @lazy
    def edited_columns(self) -> list[Column]:
        return [column for column in self.columns if column.old_codes.parts]

    def marked_in(self, index: int) -> Mask | None:
        """Return the rows of a block that are not as measured; None if there is no sign of any."""
        edited = [c.old_codes for c in self.edited_columns if c.old_codes.part(index) is not None]
        if not edited and self.flags.part(index) is None:
            return None
        length = self.block_length(index)
        marked: Mask = self.flags.read(index, length) & (Flag.ADDED | Flag.EDITED_BEFORE) > 0
        for codes in edited:
            marked |= codes.read(index, length) != UNEDITED
        return marked

    def marked_at(self, slots: Ints) -> Mask:
        marked: Mask = self.flags.take(slots) & (Flag.ADDED | Flag.EDITED_BEFORE) > 0
        for column in self.edited_columns:
            marked |= column.old_codes.take(slots) != UNEDITED
        return marked

    @lazy
    def changes(self) -> Changes:
        counts = np.zeros(5, int)
        for index in self.blocks:
            if (marked := self.marked_in(index)) is None:
                continue
            flags = self.flags.read(index, len(marked))
            deleted = np.count_nonzero(flags & Flag.WITHDRAWN)
            offsets = np.flatnonzero(marked)
            offsets = offsets[flags[offsets] & Flag.DELETED == 0]
            cells = [c.old_codes.read(index, len(marked))[offsets] for c in self.edited_columns]
            counts += (
                sum(np.count_nonzero(codes != UNEDITED) for codes in cells),
                np.count_nonzero(flags[offsets] & Flag.ADDED),
                deleted,
                np.count_nonzero(flags[offsets] & Flag.EDITED_BEFORE),
                len(offsets) + deleted,
            )
        return Changes(*counts.tolist())

    def changed_blocks(self, earlier: Table | None, column_ids: tuple[int, ...]) -> set[int]:
        """Return the blocks in which the flags or these columns' values may differ from `earlier`."""
        if earlier is None:
            return set(self.blocks)
        changed = set(self.flags.changed_since(earlier.flags))
        for column_id in column_ids:
            changed.update(self[column_id].values.changed_since(earlier[column_id].values))
        if self.size != earlier.size:
            changed.update(range(min(self.size, earlier.size) // BLOCK, len(self.blocks)))
        return {index for index in changed if index * BLOCK < self.size}
