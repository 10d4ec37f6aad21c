"""A calibration has three tables: the unknowns, the back-calculated standards and the limits."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

import numpy as np

from ..analyses.calibration import Calibration, Unknown
from ..base.arrays import NO_SLOTS
from ..base.formatting import exact
from ..base.messages import tr, trn
from ..design.rows import Rows, Why
from .coefficients import interval_headers
from .predictions import MOST_SHOWN
from .sheet import Entry, Sheet

_MOST_REMARKS = 4


def unknowns_table(calibration: Calibration, unknowns: Sequence[Unknown]) -> Sheet:
    fit = calibration.fit
    weights, name = fit.formula.weights, fit.names[-1]
    weight = [fit.table[weights.column].name] if weights and calibration.needs_weight else []
    rows: list[tuple[Entry, ...]] = []
    for unknown in unknowns:
        *figures, flags = calibration.estimate(unknown)
        own_weight = ["" if unknown.weight is None else unknown.weight for _ in weight]
        readings = " ".join(map(exact, unknown.readings))
        rows.append((unknown.name, readings, unknown.dilution, *own_weight, *figures, "; ".join(flags)))
    if any(unknown.dilution != 1 for unknown in unknowns):
        name = tr("{name} × dilution", name=name)
    entered, found = (tr("Name"), tr("Readings"), tr("Dilution"), *weight), (name, tr("SE"))
    headers = (*entered, *found, *interval_headers(calibration.inference), tr("Remark"))
    notes = [f"{row[0]}: {row[-1]}." for row in rows if row[-1]]
    if len(notes) > _MOST_REMARKS:
        notes = [trn("{count} unknown has a remark.", "{count:,} unknowns have a remark.", len(notes))]
    return Sheet(tr("Unknowns"), headers, rows, notes)


def limits_table(calibration: Calibration) -> Sheet:
    fit = calibration.fit
    noise = tr("SE of the intercept") if fit.formula.weights else fit.noise_name
    formula = partial(tr("{factor} × {noise} / slope").format, noise=noise)
    rows = [
        (tr("Detection"), calibration.detection_limit, formula(factor=3.3)),
        (tr("Quantitation"), calibration.quantitation_limit, formula(factor=10)),
    ]
    notes = []
    if fit.formula.weights and not fit.formula.intercept:
        notes.append(tr("A weighted line needs an intercept for these."))
    return Sheet(tr("Limits"), (tr("Limit"), fit.names[-1], tr("Formula")), rows, notes)


def standards_table(calibration: Calibration) -> Sheet:
    """Excluded standards are listed too: how far off they are is the reason to exclude them."""
    fit = calibration.fit
    slots = NO_SLOTS
    for block in fit.design.blocks():
        slots = np.append(slots, block.slots[block.is_used | block.because(Why.EXCLUDED)])[:MOST_SHOWN]
        if len(slots) == MOST_SHOWN:
            break
    slots = slots[fit.table.order.rows_of(slots).argsort()]
    at = Rows.at(fit.table, fit.formula, slots)
    x, y = at[fit.formula.predictors[0].plain], at[fit.formula.response]
    back = calibration.x_at(y)
    errors = 100 * (back - x) / np.where(x == 0, np.nan, x)
    numbers, remarks = fit.table.order.rows_of(slots) + 1, np.where(at.is_used, "", tr("excluded"))
    rows = [*zip(*(column.tolist() for column in (numbers, x, y, back, errors, remarks)), strict=True)]
    headers = (
        tr("Row"),
        fit.names[-1],
        fit.response_name,
        tr("Back-calculated"),
        tr("Error %"),
        tr("Remark"),
    )
    notes = []
    if len(slots) == MOST_SHOWN:
        notes.append(tr("These are the first {shown} standards.", shown=MOST_SHOWN))
    if (x == 0).any():
        notes.append(tr("A blank has no percent error."))
    return Sheet(tr("Standards"), headers, rows, notes)


def calibration_tables(calibration: Calibration, unknowns: Sequence[Unknown]) -> list[Sheet]:
    return [unknowns_table(calibration, unknowns), limits_table(calibration), standards_table(calibration)]


def calibration_record(calibration: Calibration, unknowns: Sequence[Unknown]) -> dict[str, object]:
    return {
        "detection_limit": calibration.detection_limit,
        "quantitation_limit": calibration.quantitation_limit,
        "unknowns": [asdict(unknown) | calibration.estimate(unknown)._asdict() for unknown in unknowns],
    }
