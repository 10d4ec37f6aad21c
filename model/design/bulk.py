"""The bulk of a variable is where most of its values lie, however far a few others are from there."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats
from .design import Design
from .rows import Rows
from .terms import Variable

_FAR = 1e3
_SAMPLE_ROWS = 2000


class Bulk(NamedTuple):
    centre: float
    spread: float
    reach: float

    @staticmethod
    def of(sample: Floats, low: float, high: float) -> Bulk:
        centre = float(np.sort(sample)[len(sample) // 2 - (len(sample) == 2)])
        distances = np.sort(np.abs(sample[sample != centre] / 2 - centre / 2))
        reach = max(high / 2 - centre / 2, centre / 2 - low / 2) or abs(centre) or 1
        typical = float(distances[len(distances) // 4]) if len(distances) else 0
        return Bulk(centre, typical or reach, reach)

    @property
    def has_far_values(self) -> bool:
        return self.reach > _FAR * self.spread


def sample_of(design: Design, about: int = _SAMPLE_ROWS) -> Rows:
    """Return some used rows, evenly spaced through the table."""
    table = design.table
    sample = Rows.at(table, design.formula, np.arange(0, table.size, table.size // about + 1)).used()
    return sample if len(sample) >= min(design.survey.n, 10) else max(design.used_rows(), key=len)


def bulks_of(design: Design) -> dict[Variable, Bulk]:
    formula, sample = design.formula, sample_of(design)
    numeric = (
        variable
        for variable in formula.for_new_rows.variables
        if variable.column not in formula.category_columns
    )
    return {variable: Bulk.of(sample[variable], *design.survey.spreads[variable][:2]) for variable in numeric}
