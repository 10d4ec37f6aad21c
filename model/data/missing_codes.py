"""Numbers such as -999 stand for a missing value, and would bend the line if they were fitted."""

import re

import numpy as np

from ..base.arrays import Floats
from ..base.formatting import exact
from .column import Column
from .edits import with_gaps_for
from .table import Table

_NINES = re.compile(
    r"-9+(\.9+)?|9{2,}(\.9+)?|9\.9{2,}|-(8{2,}|7{2,})|-?(32767|32768|65535)|-?(1|9\.9+\d*)e\+[23]\d"
)
_FEWEST_OTHERS = 3


def likely_codes(table: Table) -> dict[str, list[Column]]:
    """Return each code with the columns in which it is the lowest or highest value, and stands apart."""
    found: dict[str, list[Column]] = {}
    for column in table.columns:
        if column.holds_plain_numbers and (parts := [part for _, part in column.values.stored()]):
            low, high = (float(pick.reduce([*map(pick.reduce, parts)])) for pick in (np.fmin, np.fmax))
            for end in {end for end in (low, high) if _may_be_code(end)}:
                if _stands_apart(end, np.concatenate(parts)):
                    found.setdefault(exact(end), []).append(column)
    return found


def _may_be_code(value: float) -> bool:
    return bool((value <= -100 and value % 50 == 0) or _NINES.fullmatch(exact(value)))


def _stands_apart(code: float, values: Floats) -> bool:
    others = values[(values != code) & ~np.isnan(values)]
    is_nines, is_repeated = bool(_NINES.fullmatch(exact(code))), np.count_nonzero(values == code) > 1
    if len(others) < _FEWEST_OTHERS or not (is_nines or is_repeated or others.min() >= 0):
        return False
    low, high = float(others.min()), float(others.max())
    gap = max(low - code, code - high)
    return gap > high - low or (code < 0 <= low and bool(is_nines or is_repeated) and gap > (high - low) / 20)


def heeded_codes(table: Table) -> set[str]:
    return {code for column in table.columns for code in column.cleaning.missing_codes}


def with_likely_gaps(table: Table, earlier: Table) -> Table:
    """A code that was a gap in one column of earlier data is one wherever it stands apart in this."""
    heeded = heeded_codes(earlier)
    for code, columns in likely_codes(table).items() if heeded else ():
        table = with_gaps_for(table, code, {column.id for column in columns}) if code in heeded else table
    return table
