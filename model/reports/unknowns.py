"""A calibration has three tables: the unknowns, the back-calculated standards and the limits."""

import math
from dataclasses import asdict

import numpy as np

from ..analyses.calibration import LIMIT_FACTORS, Calibration, LimitSd, needs_weight, why_unsolved
from ..analyses.replicates import lack_of_fit
from ..base.arrays import NO_SLOTS
from ..base.formatting import exact, p_clause, short
from ..base.messages import joined, tr, trn
from ..data.formula_inputs import written
from ..design.reasons import Why
from ..design.rows import Rows
from ..methods.model import HasInfluence
from ..uncertainty.inference import Inference
from ..workspace.document import Document
from .coefficients import interval_headers
from .predictions import MOST_SHOWN
from .sheet import Entry, Sheet

_MOST_REMARKS = 4
LIMIT_SDS = {
    LimitSd.RESIDUAL: tr("Residual SD"),
    LimitSd.INTERCEPT: tr("SE of the intercept"),
    LimitSd.BLANKS: tr("SD of the blanks"),
}


def calibration_of(inference: Inference, document: Document) -> Calibration:
    return Calibration(inference, document.unknowns, document.limit_sd)


def _x_name(calibration: Calibration) -> str:
    return calibration.fit.table[calibration.column].name


def unknowns_table(calibration: Calibration) -> Sheet:
    fit, unknowns = calibration.fit, calibration.unknowns
    weights, name = fit.formula.weights, _x_name(calibration)
    weight = [fit.table[weights.column].name] if weights and needs_weight(fit.formula) else []
    rows: list[tuple[Entry, ...]] = []
    for unknown, (*figures, flags) in zip(unknowns, calibration.estimates, strict=True):
        own_weight = ["" if unknown.weight is None else unknown.weight for _ in weight]
        readings = " ".join(map(exact, unknown.readings))
        rows.append(
            (unknown.name, readings, unknown.dilution, *own_weight, *figures, joined(tr("; "), flags))
        )
    if any(unknown.dilution != 1 for unknown in unknowns):
        name = tr("{name} × dilution", name=name)
    entered, found = (tr("Name"), tr("Readings"), tr("Dilution"), *weight), (name, tr("SE"))
    headers = (*entered, *found, *interval_headers(calibration.inference), tr("Remark"))
    notes = [f"{row[0]}: {row[-1]}." for row in rows if row[-1]]
    if len(notes) > _MOST_REMARKS:
        notes = [trn("{count} unknown has a remark.", "{count:,} unknowns have a remark.", len(notes))]
    if (response := fit.table[fit.formula.response.column]).formula:
        sentence = tr("Give the readings as {name}, which is {formula}.")
        notes.insert(0, sentence.format(name=response.name, formula=written(response.formula, fit.table)))
    return Sheet(tr("Unknowns"), headers, rows, notes)


def limits_table(calibration: Calibration) -> Sheet:
    fit, source = calibration.fit, calibration.limit_sd
    noise = fit.noise_name if source is LimitSd.RESIDUAL else LIMIT_SDS[source]
    formula = (
        tr("{factor} × {noise} / slope")
        if fit.formula.is_straight_line
        else tr("{factor} × {noise} from the blank")
    )
    names = zip((tr("Detection"), tr("Quantitation")), calibration.limits, LIMIT_FACTORS, strict=True)
    rows = [(name, limit, formula.format(factor=factor, noise=noise)) for name, limit, factor in names]
    return Sheet(
        tr("Limits"), (tr("Limit"), _x_name(calibration), tr("Formula")), rows, _about_limits(calibration)
    )


def _about_limits(calibration: Calibration) -> list[str]:
    fit, source = calibration.fit, calibration.limit_sd
    if source is LimitSd.BLANKS and len(calibration.blanks) < 2:
        return [tr("This needs two blanks: standards at 0, or readings of an unknown called blank.")]
    if math.isnan(calibration.limits[0]) and fit.df_residual:
        return [tr("These need a fit that has a value with an error at 0, and that rises from it by enough.")]
    if source is LimitSd.RESIDUAL and fit.formula.weights:
        return [tr("This SD is of the residuals without their weights. Blanks may suit low readings better.")]
    return []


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
    x, y = at.columns[calibration.column], at.columns[fit.formula.response.column]
    found = calibration.solutions(y)
    back = np.where(found.counts == 1, found.first, np.nan)
    errors = 100 * (back - x) / np.where(x == 0, np.nan, x)
    unsolved = [
        "" if solutions[0] == 1 else why_unsolved(*solutions) for solutions in zip(*found, strict=True)
    ]
    numbers, remarks = fit.table.order.rows_of(slots) + 1, np.where(at.is_used, unsolved, tr("excluded"))
    rows = [*zip(*(column.tolist() for column in (numbers, x, y, back, errors, remarks)), strict=True)]
    headers = (
        tr("Row"),
        _x_name(calibration),
        fit.table[fit.formula.response.column].name,
        tr("Back-calculated"),
        tr("Error %"),
        tr("Remark"),
    )
    notes = []
    if len(slots) == MOST_SHOWN:
        notes.append(tr("These are the first {shown} standards.", shown=MOST_SHOWN))
    if isinstance(fit, HasInfluence) and (test := lack_of_fit(fit)) and not math.isnan(test.f):
        figures = f"F({test.df:,}, {test.df_residual:,}) = {short(test.f)}, {p_clause(test.p)}"
        notes.append(tr("Lack of fit, against the replicates: {figures}.", figures=figures))
    if (x == 0).any():
        notes.append(tr("A blank has no percent error."))
    return Sheet(tr("Standards"), headers, rows, notes)


def calibration_tables(calibration: Calibration) -> list[Sheet]:
    return [unknowns_table(calibration), limits_table(calibration), standards_table(calibration)]


def calibration_record(calibration: Calibration) -> dict[str, object]:
    pairs = zip(calibration.unknowns, calibration.estimates, strict=True)
    return {
        "detection_limit": calibration.limits[0],
        "quantitation_limit": calibration.limits[1],
        "limit_sd": calibration.limit_sd.value,
        "unknowns": [asdict(unknown) | estimate._asdict() for unknown, estimate in pairs],
    }
