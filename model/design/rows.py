"""These are some rows of a table as a formula sees them: their variables, and whether they are used."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..base.arrays import Array, Floats, Ints, Mask
from ..base.lazy import lazy
from ..base.progress import checkpoint
from ..data.blocks import BLOCK, take_from
from ..data.formula_inputs import TableRows
from ..data.table import Flag, Table
from ..formulas.evaluate import evaluate
from .formula import Formula
from .reasons import Reason, Why
from .terms import Variable

_FEW_ROWS = 2000
"""For so few, one look at all the columns costs less than a look at each."""


class Frame:
    """These are equally long columns by id, which need not come from a table."""

    def __init__(self, columns: dict[int, Floats]) -> None:
        self.columns = columns
        self._transformed: dict[Variable, Floats] = {}
        self.matrix: tuple[object, Floats] | None = None
        """The last basis to build its columns from these rows keeps them here."""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def only(self, mask: Mask) -> Frame:
        return Frame({i: values[mask] for i, values in self.columns.items()})

    def __getitem__(self, variable: Variable) -> Floats:
        if variable.power == 1 and variable.per == "day":
            return self.columns[variable.column]
        if variable not in self._transformed:
            values = self.columns[variable.column]
            if response := variable.through:
                with np.errstate(all="ignore"):
                    values = values * response.stretch(self.columns[response.column])
            self._transformed[variable] = variable.apply(values)
        return self._transformed[variable]


class Rows(Frame):
    def __init__(
        self,
        formula: Formula,
        columns: dict[int, Floats],
        flags: Array | None,
        place: int | Ints,
        kept: Mask | None = None,
    ) -> None:
        """`place` is the rows' slots, or the first of them if they follow one another.

        `kept` says where the formula's conditions hold, if it has any.
        """
        super().__init__(columns)
        self.formula = formula
        self.flags = flags
        self._place = place
        self._kept = kept

    @staticmethod
    def of_block(table: Table, formula: Formula, index: int) -> Rows:
        checkpoint()
        length = table.block_length(index)
        columns = {i: table[i].values.read(index, length) for i in formula.columns}
        flags = None if table.flags.part(index) is None else table.flags.read(index, length)
        return Rows(formula, columns, flags, index * BLOCK, _kept(table, formula, index))

    @staticmethod
    def at(table: Table, formula: Formula, slots: Ints) -> Rows:
        values = take_from([table[i].values for i in formula.columns], slots)
        flags = table.flags.take(slots) if table.flags.parts else None
        return Rows(
            formula,
            dict(zip(formula.columns, values, strict=True)),
            flags,
            slots,
            _kept(table, formula, slots),
        )

    @lazy
    def slots(self) -> Ints:
        start = self._place
        return np.arange(start, start + len(self)) if isinstance(start, int) else start

    def sd_of_term(self) -> Floats:
        """Return the known uncertainty of the predictor, carried through to the model's one term."""
        assert self.formula.x_sd is not None
        variable, times = self.formula.predictors[0], len(self.formula.terms[0])
        with np.errstate(all="ignore"):
            stretch = times * self[variable] ** (times - 1) * variable.stretch(self.columns[variable.column])
            return np.abs(self.columns[self.formula.x_sd] * stretch)

    def first_negative_weight(self) -> int | None:
        """Return its slot. A negative standard deviation counts too, though its square is not negative."""
        formula, weights = self.formula, self.formula.weights
        if weights is None:
            return None
        is_of_the_data = weights.column in (*formula.predictor_columns, formula.response.column)
        negative = self[weights if is_of_the_data else weights.plain] < 0
        if formula.x_sd in self.columns:
            negative |= self.columns[formula.x_sd] < 0
        return int(self.slots[negative.argmax()]) if negative.any() else None

    def _obstacles(self) -> Iterator[tuple[Reason, Mask]]:
        if self.flags is not None:
            yield Reason(Why.DELETED), self.flags & Flag.DELETED > 0
            yield Reason(Why.EXCLUDED), self.flags & Flag.EXCLUDED > 0
        if self._kept is not None:
            yield Reason(Why.FILTERED), ~self._kept
        variables = self.formula.variables
        if len(self) <= _FEW_ROWS and np.isfinite([self[variable] for variable in variables]).all():
            variables = ()
        for variable in variables:
            if not (finite := np.isfinite(self[variable])).all():
                yield Reason(Why.MISSING, variable.plain), np.isnan(self[variable.plain])
                yield Reason(Why.UNDEFINED, variable), ~finite
        if self.formula.weights is not None:
            yield Reason(Why.ZERO_WEIGHT), self[self.formula.weights] == 0
        if self.flags is not None:
            yield Reason(Why.HELD_OUT), self.flags & Flag.HELD_OUT > 0
            yield Reason(Why.UNFITTED), self.flags & Flag.UNFITTED > 0

    @lazy
    def reasons(self) -> list[tuple[Reason, Mask]]:
        """These are the rows that are not used, each under one reason."""
        found = []
        taken = None
        for reason, mask in self._obstacles():
            if (new := mask if taken is None else mask & ~taken).any():
                found.append((reason, new))
                taken = mask if taken is None else mask | taken
        return found

    def because(self, *whys: Why) -> Mask:
        mask = np.zeros(len(self), bool)
        for reason, rows in self.reasons:
            if reason.why in whys:
                mask |= rows
        return mask

    @lazy
    def is_used(self) -> Mask:
        """It is found without sorting out the reasons, which only the survey needs."""
        unused = np.zeros(len(self), bool)
        for _, mask in self._obstacles():
            unused |= mask
        return ~unused

    def only(self, mask: Mask) -> Rows:
        kept = np.flatnonzero(mask)
        columns = {i: values.take(kept, mode="clip") for i, values in self.columns.items()}
        flags = None if self.flags is None else self.flags[kept]
        return Rows(
            self.formula, columns, flags, self.slots[kept], None if self._kept is None else self._kept[kept]
        )

    def without(self, slots: Ints) -> Rows:
        found = np.isin(self.slots, slots)
        return self.only(~found) if found.any() else self

    def used(self) -> Rows:
        return self if self.is_used.all() else self.only(self.is_used)


def _kept(table: Table, formula: Formula, place: int | Ints) -> Mask | None:
    if not formula.conditions:
        return None
    rows = TableRows(table, place)
    return np.asarray(np.all([evaluate(condition, rows) == 1 for condition in formula.conditions], axis=0))
