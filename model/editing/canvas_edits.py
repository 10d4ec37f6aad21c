"""These place and move points on the canvas."""

import math

import numpy as np

from ..analyses.prediction import held_frame, median_of_column
from ..base.arrays import Floats, Ints
from ..base.formatting import SECONDS_PER_DAY
from ..data import edits
from ..data.column import Cells, Column, Kind
from ..data.table import Table
from ..methods.residuals import Fitted
from ..workspace.state import State

_DATE_STEPS = (SECONDS_PER_DAY, 3600, 60, 1, 0.001)


def to_pixel_precision(kind: Kind, values: Floats, pixel: float) -> Floats:
    """Round to 2.37, and not 2.3684210526, as a hand cannot mean more digits than a pixel holds."""
    if kind is Kind.DATE:
        step = next((step for step in _DATE_STEPS if step <= pixel * SECONDS_PER_DAY), 0.001)
        return np.round(values * SECONDS_PER_DAY / step) * step / SECONDS_PER_DAY
    digits = -math.floor(math.log10(pixel))
    if len(values) > 1 and abs(digits) <= 22:
        return np.round(values, digits) + 0.0
    return np.array([round(value, digits) + 0.0 for value in values.tolist()])


def _cell(column: Column, value: float) -> Cells:
    return Cells(value, int(value)) if column.kind is Kind.TEXT else Cells(value)


def invented_columns(state: State) -> list[Column]:
    """Return the numeric predictors for which a place on the plot gives no value."""
    formula = state.formula
    assert formula is not None
    return [
        state.table[i] for i in formula.predictor_columns if i not in (state.axis, *formula.category_columns)
    ]


def new_point(state: State, x: float, y: float, pixel: tuple[float, float]) -> dict[int, Cells]:
    """The model's other columns get their held values, and the level whose line is nearest."""
    formula, fit, axis, table = state.formula, state.fit, state.axis, state.table
    assert formula is not None and axis is not None
    response = formula.response.column
    values = {
        f.column: next(iter(f.levels or [v for v in (f.low, f.high) if v is not None]), math.nan)
        for f in formula.filters
    }
    if fit:
        values |= fit.design.usual_values
    if formula.weights and formula.weights.column not in (*formula.predictor_columns, response):
        values[formula.weights.column] = median_of_column(fit, formula.weights.column) if fit else 1.0
    if axis in formula.category_columns:
        known = state.survey.levels.get(axis, ()) if state.survey else ()
        values[axis] = min(known, key=lambda level: abs(level - x), default=math.nan)
    else:
        values[axis] = to_pixel_precision(table[axis].kind, np.array([x]), pixel[0])[0]
    values[response] = to_pixel_precision(table[response].kind, np.array([y]), pixel[1])[0]
    if fit and state.group is not None:
        levels = np.array(fit.basis.levels[state.group])
        frame = held_frame(fit, {state.group: levels, axis: np.full(len(levels), values[axis])})
        values[state.group] = levels[np.nan_to_num(abs(Fitted(fit, frame).values - y), nan=np.inf).argmin()]
    return {i: _cell(table[i], value) for i, value in values.items() if not math.isnan(value)}


def add_point(table: Table, cells: dict[int, Cells]) -> Table:
    return edits.set_cells(*edits.add_rows(table, 1, on_canvas=True), cells, on_canvas=True)


def move_points(table: Table, slots: Ints, shifts: dict[int, tuple[float, float]], *, rounded: bool) -> Table:
    """`shifts` has the distance and the size of a pixel for each column that moves."""
    cells = {}
    for column_id, (distance, pixel) in shifts.items():
        column = table[column_id]
        old = column.values.take(slots)
        present = ~np.isnan(old)
        moved = old + distance
        # A nudge keeps the digits that a value has, and adds none of its own from rounding.
        precision = pixel if rounded else max(float(np.nanmax(np.abs(moved), initial=pixel)) * 1e-14, 1e-300)
        moved[present] = to_pixel_precision(column.kind, moved[present], min(precision, pixel))
        cells[column_id] = Cells(moved, np.where(present, -1, column.codes.take(slots)))
    return edits.set_cells(table, slots, cells, on_canvas=True)
