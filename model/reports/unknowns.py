"""Calibration as tables: the unknowns, the back-calculated standards and the limits."""

import math
import re
from collections.abc import Sequence

import numpy as np

from ..analyses.calibration import Calibration, Unknown
from ..base.arrays import NO_SLOTS
from ..base.errors import InputError
from ..base.formatting import exact, percent
from ..data.entry import typed_number
from ..design.rows import Rows, Why
from .predictions import MOST_SHOWN
from .sheet import Entry, Sheet


def parse_readings(text: str) -> tuple[float, ...]:
    """Apart by spaces or semicolons. A comma parts them too, unless it can be a decimal mark."""
    parts = re.split(r"[;\s,]+" if "." in text else r",?[;\s]+", text.strip())
    return tuple(typed_number(part) for part in parts if part)


def parse_positive(text: str, what: str) -> float:
    if (value := typed_number(text)) <= 0:
        raise InputError(f"The {what} must be above 0.")
    return value


def unknowns_table(calibration: Calibration, unknowns: Sequence[Unknown]) -> Sheet:
    fit = calibration.fit
    level, weights = percent(fit.spec.level), fit.formula.weights
    weight = [fit.table[weights.column].name] if weights and calibration.needs_weight else []
    rows: list[tuple[Entry, ...]] = []
    for unknown in unknowns:
        *figures, flags = calibration.estimate(unknown)
        own_weight = ["" if unknown.weight is None else unknown.weight] * len(weight)
        readings = " ".join(map(exact, unknown.readings))
        rows.append((unknown.name, readings, unknown.dilution, *own_weight, *figures, "; ".join(flags)))
    headers = (
        "Name",
        "Readings",
        "Dilution",
        *weight,
        fit.names[-1] + " × dilution" * any(u.dilution != 1 for u in unknowns),
        "SE",
        f"{level} low",
        f"{level} high",
        "Remark",
    )
    flagged = [f"{row[0]}: {row[-1]}." for row in rows if row[-1]]
    return Sheet(
        "Unknowns", headers, rows, flagged if len(flagged) <= 4 else [f"{len(flagged)} are flagged."]
    )


def limits_table(calibration: Calibration) -> Sheet:
    basis = calibration.limit_basis
    rows = [
        ("Detection", calibration.detection_limit, f"3.3 × {basis} / slope"),
        ("Quantitation", calibration.quantitation_limit, f"10 × {basis} / slope"),
    ]
    notes = ["A weighted line needs an intercept for these."] * math.isnan(calibration.detection_limit)
    return Sheet(
        "Limits",
        ("Limit", calibration.fit.names[-1], "Formula"),
        rows,
        notes * bool(calibration.fit.df_residual),
    )


def standards_table(calibration: Calibration) -> Sheet:
    """Excluded standards are listed too: how far off they are is the reason to exclude them."""
    fit = calibration.fit
    slots = NO_SLOTS
    for block in fit.blocks():
        slots = np.append(slots, block.slots[block.is_used | block.because(Why.EXCLUDED)])[:MOST_SHOWN]
        if len(slots) == MOST_SHOWN:
            break
    slots = slots[fit.table.order.rows_of(slots).argsort()]
    at = Rows.at(fit.table, fit.formula, slots)
    x, y = at[fit.formula.predictors[0]], at[fit.formula.response]
    back = calibration.x_at(y)
    errors = 100 * (back - x) / np.where(x == 0, np.nan, x)
    numbers, remarks = fit.table.order.rows_of(slots) + 1, np.where(at.is_used, "", "excluded")
    rows = [*zip(*(column.tolist() for column in (numbers, x, y, back, errors, remarks)), strict=True)]
    headers = ("Row", fit.names[-1], fit.response_name, "Back-calculated", "Error %", "Remark")
    notes = [f"The first {MOST_SHOWN} standards."] * (len(slots) == MOST_SHOWN)
    return Sheet("Standards", headers, rows, notes + ["A blank has no percent error."] * bool((x == 0).any()))


def calibration_tables(calibration: Calibration, unknowns: Sequence[Unknown]) -> list[Sheet]:
    return [unknowns_table(calibration, unknowns), limits_table(calibration), standards_table(calibration)]
