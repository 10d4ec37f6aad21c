"""A curve is fitted from the last answer in a gesture, else from the user's starts, else by a search."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats
from ...base.errors import InputError
from ...base.formatting import listed
from ...base.messages import tr, trn
from ...design.curve import Curve
from ...design.design import Design
from ...design.effort import Effort
from ...design.named_curves import NAMED_CURVES
from ..model import Method, Model
from . import descent
from .fit import CurveFit
from .problem import Block, Place, Problem
from .search import searched

_SAMPLE_ROWS = 4000
_FINE, _FINE_IN_GESTURE, _SETTLED = 1e-12, 1e-5, 1e-4
"""These are distances from the answer, in standard errors. A fit that ends beyond the last is refused."""
_MOST_STEPS, _STEPS_FROM_NEARBY, _STEPS_ON_MANY_ROWS = 3000, 40, 60


@dataclass(frozen=True)
class CurveFitting(Method):
    """It takes the place of least squares where the model is a curve."""

    key = "least-squares"
    title = tr("Least squares")
    description = ""
    makes = CurveFit

    def fit(self, design: Design, previous: Model | None, effort: Effort) -> CurveFit:
        """Outside a gesture `previous` is ignored, so that the answer depends on the data alone."""
        problem = _problem(design, effort)
        if effort.in_gesture and isinstance(previous, CurveFit):
            effort.cut_corners = True
            if place := _from_nearby(problem, previous.place, _FINE_IN_GESTURE, effort):
                return CurveFit.of(self, design, problem, place)
        effort.spend(sys.maxsize)  # A search is never quick enough for a frame.
        return CurveFit.of(self, design, problem, _afresh(problem))

    def fit_like(self, design: Design, model: Model) -> Model:
        assert isinstance(model, CurveFit)
        problem = _problem(design, effort := Effort())
        place = _from_nearby(problem, model.place, _FINE, effort) or _afresh(problem)
        return CurveFit.of(self, design, problem, place)

    def in_r(self, arguments: str) -> str:
        # The offset lets it stop on data that the curve fits exactly.
        return f"nls({arguments}, control = nls.control(scaleOffset = 1, nDcentral = TRUE))"


def _problem(design: Design, effort: Effort) -> Problem:
    curve, basis = design.formula.curve, design.basis
    assert curve
    if design.survey.n < len(curve.free):
        raise InputError(tr("This curve needs at least {count} points.", count=len(curve.free)))
    effort.spend(design.work)
    return Problem(curve, [Block.of(rows, basis) for rows in design.used_rows()], effort)


def _from_nearby(problem: Problem, last: Place, tolerance: float, effort: Effort) -> Place | None:
    if (place := problem.at(last.values)) is None:
        return None
    if not descent.is_level(problem, place := descent.polished(problem, place, tolerance), _SETTLED):
        effort.spend(0 if descent.is_loaded() else sys.maxsize)
        place = descent.polished(
            problem, descent.descended(problem, place, _STEPS_FROM_NEARBY, projected=False), tolerance
        )
    return None if _fault(problem, place) else place


def _afresh(problem: Problem) -> Place:
    curve, sample, starts = problem.curve, problem.sample(_SAMPLE_ROWS), dict(problem.curve.starts)
    if len(starts) == len(curve.free) and (
        start := sample.at(np.array([starts[name] for name in curve.free]))
    ):
        place = _finished(problem, descent.descended(sample, start, _MOST_STEPS, projected=False))
        if place and not _fault(problem, place):
            return place
    found = _wave_from_its_middle(problem) or searched(sample, problem.n)
    if found is None or (place := _finished(problem, found)) is None:
        raise _too_far_out(problem) or _undefined(problem)
    if fault := _fault(problem, place):
        raise _too_far_out(problem) or fault
    return place


def _far_middle(problem: Problem) -> float:
    """Return the middle of x if it is far from 0 beside its span, as dates are, and else 0."""
    low, high = (
        float(pick([pick(block.inputs[0]) for block in problem.blocks])) for pick in (np.min, np.max)
    )
    return low / 2 + high / 2 if max(low, -high) > 10 * (high - low) > 0 else 0


def _wave_from_its_middle(problem: Problem) -> Place | None:
    """Far from x = 0, the least change of period turns the phase more than an optimiser can follow."""
    curve = problem.curve
    if (
        curve.key != "sine"
        or "phase" in dict(curve.starts + curve.fixed)
        or not (middle := _far_middle(problem))
    ):
        return None
    values = _afresh(problem.shifted(middle)).values.copy()
    period = curve.named(values.tolist())["period"]
    values[curve.free.index("phase")] -= math.tau * math.remainder(middle, period) / period
    return problem.at(values)


def _too_far_out(problem: Problem) -> InputError | None:
    if problem.curve.key not in ("exponential", "decay") or not _far_middle(problem):
        return None
    return InputError(
        tr("This curve cannot be followed back to x = 0. Compute a column that counts x from its start.")
    )


def _finished(problem: Problem, rough: Place) -> Place | None:
    """Take what was found on the sample to the answer for all the rows."""
    if (place := problem.at(_conventional(problem.curve, rough))) is None:
        return None
    if descent.is_level(problem, place := descent.polished(problem, place, _FINE), _SETTLED):
        return place
    steps = 10 * _STEPS_ON_MANY_ROWS if problem.n <= _SAMPLE_ROWS else _STEPS_ON_MANY_ROWS
    place = descent.descended(
        problem, descent.with_linear_fitted(problem, place.values) or place, steps, projected=True
    )
    return descent.polished(problem, problem.at(_conventional(problem.curve, place)) or place, _FINE)


def _conventional(curve: Curve, place: Place) -> Floats:
    found = curve.named(place.values.tolist())
    usual = found | dict(NAMED_CURVES[curve.key].conventional(found)) if curve.key else found
    keeps_fixed = all(usual[name] == value for name, value in curve.fixed)
    return np.array([usual[name] for name in curve.free]) if keeps_fixed else place.values


def _fault(problem: Problem, place: Place) -> InputError | None:
    if names := descent.undetermined(problem, place):
        sentence = trn(
            "The data cannot determine {names}. Fix it at a value, or choose a simpler curve.",
            "The data cannot determine {names}. Fix one of them at a value, or choose a simpler curve.",
            len(names),
            names=listed([name for name in problem.curve.parameters if name in names]),
        )
        return InputError(sentence)
    return None if descent.is_level(problem, place, _SETTLED) else _unsettled()


def _unsettled() -> InputError:
    return InputError(
        tr("The fit did not converge. Give the parameters starts, fix one, or choose another curve.")
    )


def _undefined(problem: Problem) -> InputError:
    if problem.curve.key in ("power", "4pl") and any((block.inputs[0] < 0).any() for block in problem.blocks):
        return InputError(
            tr("This curve has no value where x is negative. It takes x itself, and not its log.")
        )
    return InputError(
        tr("No parameters were found that give the curve a value in every row; give them starts.")
    )
