"""These say why a row is not in the fit."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from ..base.messages import later, tr, trn
from ..data.table import Table
from .naming import variable_name
from .terms import Variable


class Why(Enum):
    """This says why a row is not in the fit. The first that applies is the one counted."""

    DELETED = auto()
    EXCLUDED = auto()
    FILTERED = auto()
    MISSING = auto()
    UNDEFINED = auto()
    ZERO_WEIGHT = auto()
    HELD_OUT = auto()
    UNFITTED = auto()


_TALLIES = {
    Why.EXCLUDED: later("{count} row excluded", "{count:,} rows excluded"),
    Why.FILTERED: later("{count} row filtered out", "{count:,} rows filtered out"),
    Why.MISSING: later(
        "{count} row left out: no value for {name}", "{count:,} rows left out: no value for {name}"
    ),
    Why.UNDEFINED: later(
        "{count} row left out: {name} is undefined", "{count:,} rows left out: {name} is undefined"
    ),
    Why.ZERO_WEIGHT: later("{count} row left out: weight 0", "{count:,} rows left out: weight 0"),
    Why.HELD_OUT: later("{count} row held out", "{count:,} rows held out"),
    Why.UNFITTED: later(
        "{count} row left out: its group has no fit", "{count:,} rows left out: their group has no fit"
    ),
}
_REMARKS = {
    Why.DELETED: tr("This row is deleted."),
    Why.EXCLUDED: tr("This row is excluded."),
    Why.FILTERED: tr("This row is filtered out."),
    Why.MISSING: tr("This row is left out: no value for {name}."),
    Why.UNDEFINED: tr("This row is left out: {name} is undefined."),
    Why.ZERO_WEIGHT: tr("This row is left out: weight 0."),
    Why.HELD_OUT: tr("This row is held out."),
    Why.UNFITTED: tr("This row is left out: its group has no fit."),
}


class Reason(NamedTuple):
    why: Why
    variable: Variable | None = None

    def tally(self, table: Table, count: int) -> str:
        """Say how many rows are not used for this reason."""
        return trn(*_TALLIES[self.why], count, name=self._name(table))

    def remark(self, table: Table) -> str:
        """Say that one row is not used for this reason."""
        return _REMARKS[self.why].format(name=self._name(table))

    def _name(self, table: Table) -> str:
        return variable_name(table, self.variable) if self.variable else ""
