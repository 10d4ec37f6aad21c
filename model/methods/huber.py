"""Huber's robust fit counts a residual by its square while it is small, and by its size once it is large.

As in R's `MASS::rlm`, it starts from least squares and takes the scale from the median residual.
Newton's method, on the coefficients and the scale together, finds the exact answer in a few steps.
Where it makes no headway, a step of reweighted least squares is taken.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, norm, ratio
from ..base.errors import InputError
from ..base.messages import tr, trn
from ..base.pairs import Pair
from ..base.progress import checkpoint
from ..design.design import Design
from ..design.effort import CALL, Effort
from ..design.rows import Rows
from .huber_recounting import recounted_shifts
from .least_squares.method import LeastSquares
from .model import Method, Model
from .residuals import Residuals
from .resistant import FEW_ROWS, MEDIAN_SIZE, ResistantFit

_BEND = 1.345
"""A row counts for less beyond this many scales. With normal errors, that costs 5% of the precision."""
_SETTLED, _SETTLED_IN_GESTURE = 1e-14, 1e-6
_MOST_STEPS, _MOST_ROUNDS = 10_000, 40
_SMALL_CHANGE = 0.1
_PATIENCE, _MOST_HALVINGS = 8, 12
_LEAST_WEIGHTING = 1e-5
"""Newton's step keeps this much reweighting, in case all the rows of a level are beyond the bend."""
_CACHED_VALUES = 40_000_000
_STEP_CALLS, _STEP_PASSES, _USUAL_STEPS = 40, 6, 4


@dataclass(frozen=True, eq=False)
class HuberFit(ResistantFit):
    discounted: int = 0

    has_shares = True

    def shares(self, rows: Rows) -> Floats:
        sizes, bend = np.abs(Residuals(self, rows).weighted), _BEND * self.noise
        with np.errstate(all="ignore"):
            return np.where(sizes > bend, bend / sizes, 1)

    def recounting(self) -> Callable[[Floats], Floats] | None:
        if self.n > FEW_ROWS or not self.noise:
            return None
        blocks = [*Residuals.of_used_rows(self)]
        x, y = np.hstack([r.weighted_gradients for r in blocks]), np.hstack([r.weighted for r in blocks])
        return partial(recounted_shifts, x, y, _BEND)

    @property
    def notes(self) -> list[str]:
        sentence = trn(
            "Huber's method counts {count} row for less, as it lies far from the fit.",
            "Huber's method counts {count:,} rows for less, as they lie far from the fit.",
            self.discounted,
        )
        return [
            *super().notes,
            sentence if self.discounted else tr("Huber's method counts every row in full."),
        ]

    @property
    def why_undefined(self) -> str:
        if self.sse and not self.noise:
            return tr(
                "Most rows lie exactly on the fit, which leaves no scatter to estimate the errors from."
            )
        return super().why_undefined


@dataclass(frozen=True)
class Huber(Method):
    key = "huber"
    title = tr("Huber (robust)")
    description = tr(
        "Rows that lie far from the fit count for less, so a few wild values of y cannot pull it."
    )
    makes = HuberFit
    pools_groups = True

    def fit(self, design: Design, previous: Model | None, effort: Effort) -> HuberFit:
        step_work = design.work + _STEP_PASSES * design.survey.n + _STEP_CALLS * CALL
        effort.spend(_USUAL_STEPS * step_work)
        fit = HuberFit.starting_at(LeastSquares().fit(design, None, effort), self)
        if not fit.sse:
            return fit
        effort.cut_corners |= effort.in_gesture
        if effort.in_gesture and len(design.table.blocks) > 1 and isinstance(previous, HuberFit):
            fit = fit.moved_to(previous)
        return _settled(fit, _Descent(fit, effort, step_work))

    def in_r(self, arguments: str) -> str:
        return f"MASS::rlm({arguments}, maxit = 10000, acc = 1e-12)"


def _settled(fit: HuberFit, descent: _Descent) -> HuberFit:
    """A long way costs the residuals their digits, so they are then worked out afresh for another round."""
    for _ in range(_MOST_ROUNDS):
        start = np.concatenate([rows.weighted for rows in Residuals.of_used_rows(fit)])
        end = descent.run(start, fit.rounding)
        coefficients = fit.coefficients + Pair(fit.space.root @ end.shift)
        fit = replace(fit, coefficients=coefficients, noise=end.scale)
        is_exact = end.scale <= fit.rounding
        if end.way <= (1e13 * fit.rounding if is_exact else 100 * end.scale):
            return _finished(fit, end)
    raise _unsettled()


def _finished(fit: HuberFit, end: _Place) -> HuberFit:
    n, rank, sizes = fit.n, fit.rank, np.abs(end.residuals)
    scale = end.scale if end.scale > fit.rounding else 0.0
    discounted = int(np.count_nonzero(sizes > max(_BEND * scale, fit.rounding)))
    error_scale = math.nan
    if scale:
        # This is Huber's estimate with his correction for small samples, as `summary.rlm` has it.
        inside, pulls = 1 - discounted / n, np.minimum(sizes / scale, _BEND)
        correction = 1 + rank * (1 - inside) / ((n - 1) * inside)
        error_scale = scale * math.sqrt(ratio(float(pulls @ pulls), n - rank)) * correction / inside
    fit = fit.settled(float(sizes @ sizes), scale, 10 * _SETTLED)
    return replace(fit, error_scale=error_scale, discounted=discounted)


def _unsettled() -> InputError:
    return InputError(tr("Huber's method does not settle on these rows; use least squares, or fewer terms."))


class _Place(NamedTuple):
    start: Floats
    """These are the residuals where the descent began."""
    shift: Floats
    """This is the way from there, in orthonormal coordinates."""
    residuals: Floats
    scale: float
    pull: Floats
    """This is the gradient of the loss, which is 0 at the answer."""
    way: float
    slope: float
    """These are the sizes of the shift and of the pull, for one row."""

    def has_pattern_of(self, other: _Place) -> bool:
        """Tell whether the same rows are beyond the bend and at the median, so that all between is linear."""
        edges = np.array([MEDIAN_SIZE * (1 - 1e-6), MEDIAN_SIZE * (1 + 1e-6), _BEND])
        ours, theirs = (
            np.sign(p.residuals) * (p.scale * edges).searchsorted(np.abs(p.residuals)) for p in (self, other)
        )
        return bool((ours == theirs).all())


class _Descent:
    """This works on the weighted rows in orthonormal coordinates, where no step is ill-conditioned."""

    def __init__(self, fit: HuberFit, effort: Effort, step_work: int) -> None:
        self._fit, self._effort, self._step_work = fit, effort, step_work
        self._tolerance = _SETTLED_IN_GESTURE if effort.in_gesture else _SETTLED
        self._cache = [*self._make_blocks()] if fit.n * fit.rank <= _CACHED_VALUES else None

    def _make_blocks(self) -> Iterator[tuple[slice, Floats]]:
        start = 0
        for rows in Residuals.of_used_rows(self._fit):
            yield slice(start, start := start + len(rows.rows)), rows.weighted_gradients

    def _blocks(self) -> Iterator[tuple[slice, Floats]]:
        for block in self._cache or self._make_blocks():
            checkpoint()
            yield block

    def run(self, residuals: Floats, rounding: float) -> _Place:
        """Stop at the answer, or where the residuals have no digits left."""
        here = self._place(residuals, np.zeros(self._fit.rank))
        least_slope, reach = math.inf, math.inf
        for count in range(_MOST_STEPS):
            is_level = here.slope <= self._tolerance * here.scale + 1e-15 * here.way
            if is_level or here.scale <= max(rounding, 1e-12 * here.way):
                return here
            if count >= _USUAL_STEPS:
                self._effort.spend(self._step_work)
            least_slope = min(least_slope, here.slope)
            there = self._next(here, least_slope, reach, count)
            reach, here = float(norm(there.shift - here.shift)) / math.sqrt(self._fit.n), there
        raise _unsettled()

    def _next(self, here: _Place, least_slope: float, reach: float, count: int) -> _Place:
        """There can be several answers, and no step may leap past the one that reweighting would find."""

        def after(step: Floats) -> _Place:
            return self._place(here.start, here.shift + step)

        step, change = self._newton(here, reach)
        if change <= _SMALL_CHANGE and (there := after(step)).slope < least_slope / 2:
            return there
        there = after(self._reweighted(here))
        # Reweighting can crawl, so go its way as far as the pattern holds.
        if there.has_pattern_of(here):
            for halvings in range(_MOST_HALVINGS if count > _PATIENCE else 1):
                leap = after(step * 0.999 / max(change, 0.999) / 2**halvings)
                if leap.has_pattern_of(here):
                    return leap if leap.slope < there.slope else there
        return there

    def _place(self, start: Floats, shift: Floats) -> _Place:
        residuals = np.empty_like(start)
        for rows, block in self._blocks():
            np.subtract(start[rows], shift @ block, out=residuals[rows])
        sizes, half = np.abs(residuals), len(residuals) // 2
        sizes.partition(half)
        below = sizes[half] if len(sizes) % 2 else sizes[:half].max()
        scale = float(below + sizes[half]) / 2 / MEDIAN_SIZE
        pull = np.zeros(len(shift))
        for rows, block in self._blocks():
            pull += block @ residuals[rows].clip(-_BEND * scale, _BEND * scale)
        root_n = math.sqrt(len(start))
        return _Place(
            start, shift, residuals, scale, pull, math.hypot(*shift) / root_n, math.hypot(*pull) / root_n
        )

    def _curvature(self, here: _Place, weighting: float) -> tuple[Floats, Floats]:
        """Return how the pull changes with the shift, and with the scale."""
        curvature, by_scale, bend = np.eye(self._fit.rank), np.zeros(self._fit.rank), _BEND * here.scale
        for rows, block in self._blocks():
            residuals = here.residuals[rows]
            beyond = np.flatnonzero(np.abs(residuals) > bend)
            far, residuals = block.take(beyond, axis=1), residuals[beyond]
            by_scale += far @ np.sign(residuals)
            far *= np.sqrt(1 - weighting * bend / np.abs(residuals))
            curvature -= far @ far.T
        return curvature + 1e-14 * np.eye(self._fit.rank), _BEND * by_scale

    def _reweighted(self, here: _Place) -> Floats:
        return np.asarray(np.linalg.solve(self._curvature(here, 1)[0], here.pull))

    def _newton(self, here: _Place, reach: float) -> tuple[Floats, float]:
        """Return the step, and the share by which it would change the scale.

        The scale follows those rows that the last step could have brought to the median.
        """
        curvature, by_scale = self._curvature(here, _LEAST_WEIGHTING)
        step, drift = np.linalg.solve(curvature, np.transpose([here.pull, by_scale])).T
        gaps = np.abs(np.abs(here.residuals) - MEDIAN_SIZE * here.scale)
        near = gaps <= max(gaps.min() * (1 + 1e-6) + 1e-15 * here.scale, min(reach, here.scale / 50))
        shrinking = np.zeros(self._fit.rank)
        for rows, block in self._blocks():
            chosen = np.flatnonzero(near[rows])
            shrinking += block.take(chosen, axis=1) @ np.sign(here.residuals[rows][chosen])
        shrinking /= MEDIAN_SIZE * np.count_nonzero(near)
        fall, damping = float(shrinking @ step), float(1 + shrinking @ drift)
        if damping <= 0:  # The scale is running away from an answer, to which Newton would take it back.
            return step, abs(fall) / here.scale
        return step - drift * fall / damping, abs(fall) / damping / here.scale
