"""The selection of rows is shared by the table and every plot."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Ints, Mask
from ..base.lazy import lazy


@dataclass(frozen=True, eq=False)
class Selection:
    mask: Mask
    """This is indexed by slot. It may be shorter than the table: the slots past its end are not selected."""

    @staticmethod
    def of(slots: Ints) -> Selection:
        mask = np.zeros(slots.max(initial=-1) + 1, bool)
        mask[slots] = True
        return Selection(mask)

    @lazy
    def count(self) -> int:
        return int(np.count_nonzero(self.mask))

    @lazy
    def slots(self) -> Ints:
        return np.flatnonzero(self.mask)

    def __bool__(self) -> bool:
        return self.count > 0

    def __contains__(self, slot: int) -> bool:
        return slot < len(self.mask) and bool(self.mask[slot])

    def among(self, slots: Ints) -> Mask:
        if not self:
            return np.zeros(len(slots), bool)
        return self.mask.take(slots, mode="clip") & (slots < len(self.mask))

    def toggled(self, slot: int) -> Selection:
        mask = np.pad(self.mask, (0, max(slot + 1 - len(self.mask), 0)))
        mask[slot] = not mask[slot]
        return Selection(mask)


NOTHING = Selection(np.zeros(0, bool))
