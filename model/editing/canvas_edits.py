"""These place and move points on the canvas."""

import math
from typing import NamedTuple

import numpy as np

from ..analyses.held_rows import held_frame, median_of_column
from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from ..base.formatting import SECONDS_PER_DAY
from ..base.messages import tr
from ..data import computed, edits
from ..data.column import Cells, Column, Kind
from ..data.formula_inputs import TableRows
from ..data.table import Table
from ..design.axis_scale import BEYOND, PLAIN, Scale
from ..formulas.evaluate import Inputs
from ..formulas.solve import solve, unknown_of
from ..formulas.tree import columns_in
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
    known = (state.axis, *formula.category_columns, *state.followers)
    return [state.table[i] for i in formula.predictor_columns if i not in known]


def source_of(table: Table, column_id: int) -> int | None:
    """Return the column of data that moves a point along this one, if the formulas can be solved for it."""
    found: int | None = column_id
    while found is not None and (formula := table[found].formula):
        found = unknown_of(formula)
    return found


def _solved(
    table: Table, column_id: int, wanted: Floats, present: Inputs, pixel: float
) -> tuple[Floats, float]:
    """Return the values of the column's source that give the wanted ones, and a pixel's size in those."""
    if not table[column_id].formula:
        return wanted, pixel
    sides = [wanted, wanted + pixel, wanted - pixel]
    while (formula := table[column_id].formula) and (source := unknown_of(formula)) is not None:
        sides, column_id = [solve(formula, side, present) for side in sides], source
    steps = np.abs(np.array(sides[1:]) - sides[0])
    return sides[0], float(steps.min(where=steps > 0, initial=math.inf)) if (steps > 0).any() else pixel


def _in_sources(table: Table, values: dict[int, float], pixels: dict[int, float]) -> dict[int, float]:
    """Trade each computed column's value for that of its source."""
    found = {i: value for i, value in values.items() if not table[i].formula}
    blank = TableRows(table, np.array([table.size]))
    for column in (table[i] for i in values if table[i].formula):
        if found.keys() >= set(computed.steps_to(table, [column.id])[0]):
            continue
        if (source := source_of(table, column.id)) is None:
            raise InputError(
                tr(
                    "The formula of “{name}” cannot be solved for one column; add a row to the table.",
                    name=column.name,
                )
            )
        wanted = np.array([values[column.id]])
        solved, pixel = _solved(
            table, column.id, wanted, blank, pixels.get(column.id, abs(wanted[0]) * 1e-9 or 1e-9)
        )
        if np.isnan(solved[0]):
            raise InputError(tr("No value of “{name}” gives a point there.", name=table[source].name))
        found[source] = to_pixel_precision(table[source].kind, solved, pixel)[0]
    return found


def new_point(state: State, x: float, y: float, pixel: tuple[float, float]) -> dict[int, Cells]:
    """The model's other columns get their held values, and the level whose line is nearest."""
    formula, fit, axis, table = state.formula, state.fit, state.axis, state.table
    assert formula is not None and axis is not None
    response = formula.response.column
    values: dict[int, float] = {}
    if fit:
        values |= fit.design.usual_values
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
    values = _in_sources(table, values, {axis: pixel[0], response: pixel[1]})
    for column_id in computed.steps_to(table, formula.for_new_rows.columns)[
        0
    ]:  # What is left is a weight or a σ.
        if (
            column_id not in values
            and not table[column_id].formula
            and column_id not in formula.predictor_columns
        ):
            values[column_id] = median_of_column(fit, column_id) if fit else 1.0
    if fit and (formula.conditions or formula.also_needs):  # It must not be left out for lack of a value.
        slot = int(next(fit.design.used_rows()).slots[0])
        in_conditions = (i for condition in formula.conditions for i in columns_in(condition))
        named = computed.steps_to(table, [*in_conditions, *(v.column for v in formula.also_needs)])[0]
        values = {i: table[i].values.at(slot) for i in named if not table[i].formula} | values
    return {i: _cell(table[i], value) for i, value in values.items() if not math.isnan(value)}


def add_point(table: Table, cells: dict[int, Cells]) -> Table:
    return edits.set_cells(*edits.add_rows(table, 1, on_canvas=True), cells, on_canvas=True)


class Shift(NamedTuple):
    """The distance and the size of a pixel are in the plot's units."""

    distance: float
    pixel: float
    scale: Scale = PLAIN

    def of(self, values: Floats) -> Floats:
        """A value without a place on the axis stays as it is."""
        places = self.scale.apply(values)
        return np.where(np.abs(places) == BEYOND, values, self.scale.undo(places + self.distance))


def move_points(table: Table, slots: Ints, shifts: dict[int, Shift], *, rounded: bool) -> Table:
    """Shift each of these columns. Along a stretched axis the values are always rounded."""
    cells = {}
    for column_id, shift in shifts.items():
        if (source := source_of(table, column_id)) is None or source in cells:
            continue
        column, wanted = table[source], shift.of(before := table[column_id].values.take(slots))
        pixel = shift.scale.step_at(wanted, shift.pixel)
        moved, pixel = _solved(table, column_id, wanted, TableRows(table, slots), pixel)
        present = ~np.isnan(moved)
        moved = np.where(present, moved, column.values.take(slots))
        # A nudge keeps the digits that a value has, and adds none of its own from rounding.
        if not shift.scale.is_plain:
            present &= wanted != before
        precision = (
            pixel
            if rounded or not shift.scale.is_plain
            else max(float(np.nanmax(np.abs(moved), initial=pixel)) * 1e-14, 1e-300)
        )
        moved[present] = to_pixel_precision(column.kind, moved[present], min(precision, pixel))
        cells[source] = Cells(moved, np.where(present, -1, column.codes.take(slots)))
    return edits.set_cells(table, slots, cells, on_canvas=True)
