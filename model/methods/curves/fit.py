"""A fitted curve has the errors and the measures of influence of its tangent plane, as R's `nls` does."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...base.arrays import Floats, norm, ratio
from ...base.formatting import exact, listed, short
from ...base.lazy import lazy
from ...base.messages import tr
from ...base.units import split_unit
from ...design.curve import Curve
from ...design.design import Design
from ...design.naming import variable_name
from ...design.rows import Frame, Rows
from ...formulas.tree import Node, Parameter, number, substituted
from ...formulas.write import as_mathematics
from ..model import HasInfluence, Method, digits_to_reproduce
from .problem import Block, Place, Problem
from .recounting import recounted_shifts


@dataclass(frozen=True, eq=False)
class CurveFit(HasInfluence):
    curve: Curve
    place: Place

    @staticmethod
    def of(method: Method, design: Design, problem: Problem, place: Place) -> CurveFit:
        rounding, df = problem.rounding_at(place), problem.n - len(place.values)
        is_zero = np.abs(place.values) <= rounding * norm(place.root)
        place = Place(np.where(is_zero, 0, place.values), place.triangle)
        sse = place.miss**2 if df and place.miss > rounding else 0.0
        noise = math.sqrt(ratio(sse, df))
        return CurveFit(
            method,
            design,
            design.basis,
            sse,
            _total_squares(design, problem) - sse,
            noise,
            noise,
            problem.curve,
            place,
        )

    def recounting(self) -> Callable[[Floats], Floats] | None:
        blocks = [*self.design.used_rows()]
        return partial(recounted_shifts, self, Block.of(blocks[0], self.basis)) if len(blocks) == 1 else None

    @lazy
    def values(self) -> dict[str, float]:
        """These are in the order in which the curve's program takes them."""
        return self.curve.named(self.place.values.tolist())

    @property
    def names(self) -> list[str]:
        return self.curve.parameters

    @property
    def estimates(self) -> Floats:
        return np.array([self.values[name] for name in self.names])

    @property
    def rank(self) -> int:
        return len(self.curve.free)

    def _arguments(self, frame: Frame) -> list[Any]:
        return [*(frame[variable] for variable in self.formula.predictors), *self.values.values()]

    def _predictions(self, frame: Frame) -> Floats:
        values = self.curve.program.value(self._arguments(frame))
        known = np.isfinite([values, *(frame[variable] for variable in self.formula.predictors)]).all(axis=0)
        return np.where(known, values, np.nan)

    def scaled_values(self, frame: Frame) -> Floats:
        return self.basis.response_scale.plain(self._predictions(frame))

    def scaled_residuals(self, rows: Rows) -> Floats:
        with np.errstate(all="ignore"):
            residuals = (rows[self.formula.response] - self._predictions(rows)) / self.unit
        return residuals if self.sse else np.where(rows.is_used, 0.0, residuals)

    def gradients(self, frame: Frame) -> Floats:
        with np.errstate(all="ignore"):
            slopes = self.curve.program.slopes_and_value(self._arguments(frame))[:-1]
            return np.asarray(self.place.root.T @ slopes / self.unit)

    def shifted_values(self, frame: Frame, shifts: Floats) -> Floats:
        places = (
            Place(self.place.values + move, self.place.triangle) for move in (self.place.root @ shifts).T
        )
        return np.array([replace(self, place=place).scaled_values(frame) for place in places])

    @lazy
    def estimate_gradients(self) -> Floats:
        lines = dict(zip(self.curve.free, self.place.root, strict=True))
        return np.transpose([lines.get(name, np.zeros(self.rank)) for name in self.names])

    def in_user_units(self, scaled: Floats) -> Floats:
        """A fixed parameter has no error."""
        return np.where([name in self.curve.free for name in self.names], scaled, np.nan)

    def expression(self) -> Node:
        numbers: dict[Node, Node] = {Parameter(name): number(value) for name, value in self.values.items()}
        inputs = dict(zip(self.curve.inputs, (v.formula for v in self.formula.predictors), strict=True))
        return substituted(self.curve.formula, numbers | inputs)

    def equation(self, most_terms: int | None = None) -> str:
        sizes = float(np.abs(self.place.values) @ self.place.lengths) / math.sqrt(self.weight) * self.unit
        digits = digits_to_reproduce(self, sizes)
        numbers: dict[Node, Node] = {
            Parameter(n): number(v, short(v, digits)) for n, v in self.values.items()
        }
        return f"{self.response_name} = {self._written(substituted(self.curve.formula, numbers))}"

    @property
    def form(self) -> str:
        return f"{self.response_name} = {self._written(self.curve.formula)}"

    def _written(self, formula: Node) -> str:
        names = [split_unit(variable_name(self.table, variable))[0] for variable in self.formula.predictors]
        return as_mathematics(formula, lambda i: names[i] if names[i].isidentifier() else f"[{names[i]}]")

    @property
    def notes(self) -> list[str]:
        notes = [tr("The curve is {formula}.", formula=self._written(self.curve.formula))]
        if fixed := [f"{name} = {exact(value)}" for name, value in self.curve.fixed]:
            notes.append(tr("Fixed: {values}.", values=listed(fixed, 30)))
        return notes


def _total_squares(design: Design, problem: Problem) -> float:
    """Sum the squares about the weighted mean, starting from a centre near it so that nothing cancels."""
    centre, (weight, total, squares) = design.survey.mean(design.formula.response), np.zeros(3)
    for _, y, scale in problem.blocks:
        deviations, sizes = (
            (y - centre) * scale,
            np.broadcast_to(scale * design.basis.response_scale.unit, len(y)).copy(),
        )
        weight, total, squares = (
            weight + sizes @ sizes,
            total + sizes @ deviations,
            squares + deviations @ deviations,
        )
    return max(float(squares - total * total / weight), 0)
