"""Each group has the errors of its own fit, with its own scatter and degrees of freedom."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats
from ..base.lazy import lazy
from ..base.messages import joined
from ..design.rows import Frame
from ..methods.groups.fit import GroupedFit
from ..methods.model import Model
from ..methods.residuals import Fitted
from .covariance import UNKNOWN, Covariance
from .group_tests import GroupTests
from .inference import Inference, RowSums, Scatter
from .kind import Uncertainty


@dataclass(frozen=True)
class _GroupSums(RowSums):
    parts: dict[float, Inference]
    tests: GroupTests


@dataclass(frozen=True, eq=False)
class GroupedInference(Inference):
    fit: GroupedFit

    @lazy
    def parts(self) -> dict[float, Inference]:
        known = self.row_sums.parts if isinstance(self.row_sums, _GroupSums) else {}

        def part(fit: Model, last: Inference | None) -> Inference:
            if last and (last.fit, last.errors, last.level) == (fit, self.errors, self.level):
                return last  # It has worked out its figures already.
            return Inference(fit, self.errors, self.level).borrowing_from(last)

        return {level: part(fit, known.get(level)) for level, fit in self.fit.fits.items()}

    @property
    def tests(self) -> GroupTests:
        return self.row_sums.tests if isinstance(self.row_sums, _GroupSums) else GroupTests()

    @property
    def example(self) -> Inference:
        return next(iter(self.parts.values()))

    @property
    def work(self) -> float:
        return math.inf  # The tests take a fit of their own.

    def completed(self) -> Inference:
        known, parts = self.row_sums.parts if isinstance(self.row_sums, _GroupSums) else {}, {}
        for level, part in self.parts.items():
            is_done = level in known and known[level].fit is part.fit and part.row_sums
            parts[level] = part if is_done else part.completed()
        weights = [part.fit.weight * self.fit.weight_unit_of(part.fit) for part in parts.values()]
        mae = float(np.average([part.mae for part in parts.values()], weights=weights))
        tests = GroupTests.of(self.fit, self.errors, [*parts.values()])
        return replace(self, row_sums=_GroupSums(mae, UNKNOWN, parts, tests))

    @lazy
    def covariance(self) -> Covariance:
        return UNKNOWN

    @lazy
    def std_errors(self) -> Floats:
        return np.concatenate([part.std_errors for part in self.parts.values()])

    @lazy
    def p(self) -> Floats:
        return np.concatenate([part.p for part in self.parts.values()])

    @lazy
    def intervals(self) -> Floats:
        return np.hstack([part.intervals for part in self.parts.values()])

    def scatter_at(self, at: Fitted[Model]) -> Scatter:
        found = np.full((3, len(at.frame)), np.nan)
        for level, own, frame in self.fit.split(at.frame):
            part = self.parts[level]
            error, noise, multiplier = part.scatter_at(Fitted(part.fit, frame))
            unit = part.fit.unit / self.fit.unit
            found[0, own], found[2, own] = error * unit, multiplier
            found[1, own] = noise * unit * math.sqrt(self.fit.weight_unit_of(part.fit))
        return Scatter(*found)

    def resampled_at(self, frame: Frame, most: int) -> Floats | None:
        found, middles = np.full((most, len(frame)), np.nan), self.fit.scaled_values(frame)
        for level, own, rows in self.fit.split(frame):
            fit = self.parts[level].fit
            if (lines := self.parts[level].resampled_at(rows, most)) is not None:
                found[: len(lines), own] = middles[own] + (lines - fit.scaled_values(rows)) * (
                    fit.unit / self.fit.unit
                )
        return None if np.isnan(found).all() else found

    @property
    def notes(self) -> list[str]:
        return self.fit.said_once({level: part.notes for level, part in self.parts.items()})

    @property
    def verdicts(self) -> list[str]:
        return self.tests.verdicts(self.level, of_curves=bool(self.fit.formula.curve))

    @lazy
    def why_undefined(self) -> str:
        reasons = {level: [*filter(None, [part.why_undefined])] for level, part in self.parts.items()}
        return joined(" ", self.fit.said_once(reasons)[:3])


def inference_of(fit: Model, errors: Uncertainty, level: float) -> Inference:
    return (
        GroupedInference(fit, errors, level) if isinstance(fit, GroupedFit) else Inference(fit, errors, level)
    )
