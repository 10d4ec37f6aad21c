"""The coefficient plot has each estimate with its interval, for each model or group."""

import math
import sys
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats
from ..base.formatting import percent
from ..base.lazy import lazy
from ..base.messages import tr
from ..design.rows import Rows
from ..methods.linear import LinearModel
from ..methods.model import Model
from ..reports.comparison import compared_models
from ..uncertainty.grouped import GroupedInference
from ..uncertainty.inference import Inference
from ..workspace.state import State
from .chart import Axis, Chart, Notice
from .geometry import Extent, Viewport
from .shapes import SERIES, Ink, Key, Line, Marks, Shape

MOST_TERMS = 40


class _Series(NamedTuple):
    name: str
    inference: Inference


def _terms(fit: Model) -> list[str]:
    return fit.names if fit.formula.curve else fit.names[int(fit.formula.intercept) :]


def _steps(fit: Model) -> dict[str, float]:
    """Return the SD of each numeric term. A level's step is 1."""
    if not isinstance(fit, LinearModel) or not fit.formula.intercept:
        return {}
    lengths = np.linalg.norm(fit.own_columns, axis=0)
    exponents = fit.basis.response_scale.exponent - np.array(fit.basis.exponents[1:])
    sds = np.ldexp(lengths * math.sqrt(fit.n / (fit.n - 1) / fit.weight), exponents).tolist()
    numeric = (any(factor.level is None for factor in r.factors) for r in fit.basis.regressors[1:])
    return {name: sd for name, sd, is_numeric in zip(fit.names[1:], sds, numeric, strict=True) if is_numeric}


class CoefficientChart(Chart):
    quick_shapes = False
    work = sys.maxsize

    def __init__(self, state: State) -> None:
        self._state = state
        fits = [
            outcome.fit
            for outcome in (state.pinned_outcome, *state.side_by_side.outcomes.values())
            if outcome
        ]
        examples = [fit.example for fit in (*fits, state.fit) if fit]
        self.terms = [*dict.fromkeys(name for fit in examples for name in _terms(fit))][:MOST_TERMS]
        self._is_per_sd = len(self.terms) > 1 and all(
            f.formula.intercept and not f.formula.curve for f in examples
        )
        self.x = Axis(tr("change in y for one SD, or for a level") if self._is_per_sd else tr("estimate"))
        self.y = Axis(levels={-float(place): name for place, name in enumerate(self.terms)})
        self.key = self.data = (state.inference, state.pinned_outcome, state.side_by_side)
        self.subject = (state.scene, self.terms)
        self.waiting = not state.is_complete

    @lazy
    def _series(self) -> list[_Series]:
        models, found = compared_models(self._state), []
        for name, inference, _ in models:
            if not isinstance(inference, GroupedInference):
                found.append(_Series(name, inference))
                continue
            for level, part in inference.parts.items():
                group = inference.fit.name_of(level)
                found.append(_Series(group if len(models) == 1 else f"{name}: {group}", part))
        return found

    @lazy
    def _figures(self) -> Floats:
        """These are the estimates and the ends of their intervals, of shape (series, 3, terms)."""
        steps: dict[str, float] = {}
        for _, inference in self._series if self._is_per_sd else ():
            steps = _steps(inference.fit) | steps
        figures = np.full((len(self._series), 3, len(self.terms)), np.nan)
        for own, (_, inference) in zip(figures, self._series, strict=True):
            for name, *values in zip(
                inference.fit.names, inference.fit.estimates, *inference.intervals, strict=True
            ):
                if name in self.terms:
                    own[:, self.terms.index(name)] = np.multiply(values, steps.get(name, 1))
        return figures

    def prepare(self) -> None:
        _ = self._figures

    def bounds(self) -> Extent:
        known = self._figures[np.isfinite(self._figures)]
        return Extent(float(known.min(initial=0)), float(known.max(initial=0)), 0.5 - len(self.terms), 0.5)

    def frame(self, bounds: Extent | None) -> Extent:
        bounds = bounds or self.bounds()
        return bounds.padded(0.05)._replace(
            bottom=bounds.bottom, top=bounds.top + max(0.3, bounds.height / 12)
        )

    def shapes(self, viewport: Viewport, rows: Rows | None) -> list[Shape]:
        shapes: list[Shape] = [Line((0, 0), viewport.extent[2:], Ink.GUIDE, 1, dashed=True)]
        count = len(self._series)
        for series, (estimates, low, high) in enumerate(self._figures):
            heights = -np.arange(len(self.terms)) - (series - (count - 1) / 2) * min(0.25, 0.75 / count)
            ends = np.transpose([low, high, np.full(len(low), np.nan)]).ravel()
            shapes += [
                Line(ends, heights.repeat(3), series % SERIES, 1.6),
                Marks(estimates, heights, series % SERIES),
            ]
        return shapes

    def legend(self) -> list[Key]:
        keys = [Key(own.name, series) for series, own in enumerate(self._series)]
        level = Key(tr("{level} intervals", level=percent(self._state.document.spec.level)))
        return [*keys, level] if 1 < len(keys) <= SERIES else [level]


def coefficient_chart(state: State) -> Chart:
    return CoefficientChart(state) if state.shown_fit else Notice(state.problem)
