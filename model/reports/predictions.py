"""These predict typed rows, the rows of a file, and the data's own rows that lack a response."""

from __future__ import annotations

import math

import numpy as np

from ..analyses.prediction import Prediction
from ..base.arrays import NO_SLOTS, Floats, Ints
from ..base.formatting import percent
from ..base.messages import tr
from ..data import computed
from ..data.column import Column
from ..data.names import match_name
from ..data.table import Table
from ..design.new_rows import UNKNOWN_LEVEL, aligned
from ..design.reasons import Reason, Why
from ..design.rows import Frame
from ..methods.model import Model
from ..uncertainty.inference import Inference
from ..workspace.document import SideTable
from .sheet import Entry, Sheet
from .summary import scale_notes

PREDICTION_KEYS = ("fitted", "ci_low", "ci_high", "pi_low", "pi_high")
MOST_SHOWN = 500


def input_columns(fit: Model) -> list[int]:
    """Return what a new row must give: its predictors, and for a prediction interval its weight."""
    formula = fit.formula.for_new_rows
    return computed.steps_to(
        fit.table, (i for i in formula.columns if i not in (formula.response.column, formula.x_sd))
    )[0]


class Predictor:
    """This predicts rows of `table`, which may be the fit's own or have columns of the same names."""

    def __init__(self, inference: Inference, table: Table, *, strict: bool = True) -> None:
        self.inference = inference
        self.table = table
        fit = inference.fit
        self._aligned = (
            table
            if table is fit.table
            else aligned(fit.design, table, fit.formula.predictor_columns, strict=strict)
        )

    def at(self, slots: Ints) -> Prediction:
        columns = {
            i: self._aligned[i].values.take(slots) for i in self.inference.fit.formula.for_new_rows.columns
        }
        return Prediction(self.inference, Frame(columns))

    def figures(self, slots: Ints) -> dict[str, Floats]:
        at = self.at(slots)
        return dict(zip(PREDICTION_KEYS, (at.values, *at.confidence(), *at.prediction()), strict=True))

    def rows(self, slots: Ints) -> list[tuple[Entry, ...]]:
        """Return the predictors as they were written, the five figures, and a remark."""
        fit = self.inference.fit
        columns = [self._aligned.by_id.get(i) or fit.table[i].emptied() for i in input_columns(fit)]
        checked = [*columns, *(self._aligned[i] for i in fit.formula.predictor_columns)]
        given = [match_name(self.table, column.name) or column for column in columns]
        figures = np.array([*self.figures(slots).values()]).T.tolist()
        rows = []
        for slot, values, outside in zip(slots.tolist(), figures, self.at(slots).outside(), strict=True):
            remark = _remark(checked, slot) if math.isnan(values[-1]) else ""
            remark = remark or (tr("outside the data") if outside else "")
            rows.append((*(column.text(slot) for column in given), *values, remark))
        return rows


def _remark(columns: list[Column], slot: int) -> str:
    for column in columns:
        if math.isnan(column.values.at(slot)) and column.formula:
            return tr("{name} is undefined", name=column.name)
        if math.isnan(column.values.at(slot)):
            return tr("needs {name}", name=column.name)
        if column.values.at(slot) == UNKNOWN_LEVEL:
            return tr("unknown {name}", name=column.name)
    return ""


def _headers(fit: Model) -> list[str]:
    names = [fit.table[i].name for i in input_columns(fit)]
    return [*names, tr("Fitted"), tr("CI low"), tr("CI high"), tr("PI low"), tr("PI high"), tr("Remark")]


def _notes(inference: Inference) -> list[str]:
    fit, level = inference.fit, percent(inference.level)
    notes = [
        tr("{level} intervals: CI for the line, PI for one new reading.", level=level),
        *scale_notes(fit),
    ]
    if fit.formula.weights:
        name = fit.table[fit.formula.weights.column].name
        notes.append(tr("A prediction interval needs the row's own {name}.", name=name))
    return notes


def slots_without_response(inference: Inference) -> Ints:
    """Return the data's rows that have every predictor but no response."""
    fit = inference.fit
    reason = Reason(Why.MISSING, fit.formula.response.plain)
    if not fit.survey.unused[reason]:
        return NO_SLOTS
    found = [rows.slots[mask] for rows in fit.design.blocks() for why, mask in rows.reasons if why == reason]
    return np.concatenate(found)


def blank_rows_tables(inference: Inference) -> list[Sheet]:
    """Return a table of the rows without a response, if there are any."""
    table, slots = inference.fit.table, slots_without_response(inference)[:MOST_SHOWN]
    if not len(slots):
        return []
    numbers = (table.order.rows_of(slots) + 1).tolist()
    rows = [(n, *row) for n, row in zip(numbers, Predictor(inference, table).rows(slots), strict=True)]
    return [Sheet(tr("Rows without a response"), [tr("Row"), *_headers(inference.fit)], rows)]


def new_rows_table(inference: Inference, side: SideTable) -> Sheet:
    table, count, notes = side.table, side.table.order.count, _notes(inference)
    slots = table.order.slots_at(np.arange(min(count, MOST_SHOWN)))
    if count > MOST_SHOWN:
        sentence = tr("These are the first {shown} of {count:,} rows; export the predictions to get all.")
        notes.append(sentence.format(shown=MOST_SHOWN, count=count))
    rows = Predictor(inference, table, strict=False).rows(slots)
    return Sheet(tr("Predictions"), _headers(inference.fit), rows, notes + side.sentences)
