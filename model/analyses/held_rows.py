"""These rows are made up, with the other predictors held at usual values."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Floats
from ..data import computed
from ..data.formula_inputs import GivenRows
from ..data.table import Table
from ..design.formula import Formula
from ..design.rows import Frame
from ..formulas.evaluate import evaluate
from ..methods.model import Model


def followers(table: Table, formula: Formula, column_id: int) -> list[int]:
    """Return the predictors that are computed from this one alone, as the month is from a date."""
    others = (column.id for column in table.computed if column.id != column_id)
    candidates = (i for i in others if i in formula.predictor_columns)
    return [i for i in candidates if computed.steps_to(table, [i], [column_id])[0] == [column_id]]


def held_frame(fit: Model, varied: dict[int, Floats]) -> Frame:
    """Make rows in which some predictors vary. The others follow them, or stand at their usual values."""
    table, usual, length = fit.table, fit.design.usual_values, len(next(iter(varied.values())))
    columns = (
        dict(zip(usual, np.array([*usual.values()])[:, None].repeat(length, axis=1), strict=True)) | varied
    )
    following = [i for source in varied for i in followers(table, fit.formula, source) if i not in varied]
    for column in (table[i] for i in computed.steps_to(table, following, varied)[1]):
        assert column.formula
        columns[column.id] = evaluate(column.formula, GivenRows(table, columns), column.labels.code_of)
    return Frame(columns)


def median_of_column(fit: Model, column: int) -> float:
    """Return the median over the used rows."""
    values = np.concatenate([fit.table[column].values.take(rows.slots) for rows in fit.design.used_rows()])
    return float(np.median(values, overwrite_input=True))
