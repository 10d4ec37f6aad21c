"""scipy's trust region finds the valley's floor, and Newton's method then finds its last digits."""

import sys
from functools import lru_cache

import numpy as np

from ...base.arrays import Floats, norm
from .problem import Place, Problem

_MOST_POLISHING = 30
_QUICK_ENOUGH = 0.2
"""A step of Gauss and Newton that leaves more of the gradient than this calls for the true curvature."""
_LAST_SHARE, _LEFT_SHARE = 1e-8, 1e-11
"""On many rows, the last step needs no pass if it, and what it leaves, are such shares of each value."""


def is_loaded() -> bool:
    return "scipy.optimize" in sys.modules


def with_linear_fitted(problem: Problem, values: Floats) -> Place | None:
    """Go to the best linear parameters for the given others."""
    count = len(problem.curve.linear)
    place = problem.at(np.append(np.zeros(count), values[count:]))
    if place is None or not count:
        return place
    lengths = place.lengths[:count]
    with np.errstate(all="ignore"):
        linear = (
            np.linalg.lstsq(place.r[:count, :count] / lengths, place.pull[:count], rcond=1e-14)[0] / lengths
        )
    return problem.at(np.append(linear, values[count:]))


def descended(problem: Problem, start: Place, most_steps: int, *, projected: bool) -> Place:
    """With `projected`, only the nonlinear parameters are searched, and the linear ones follow them.

    The optimiser is given the triangle in place of the rows. It has the same sum of squares, gradient and
    curvature, and its size does not grow with the data.
    """
    from scipy.optimize import least_squares

    first = len(problem.curve.linear) if projected else 0
    if first == len(start.values) or not start.miss:
        return start
    with np.errstate(all="ignore"):
        units = np.nan_to_num(start.miss / start.lengths[first:])

    @lru_cache(2)
    def at(*shift: float) -> Place | None:
        if not any(shift):
            return start
        values = start.values + np.append(np.zeros(first), units * shift)
        return with_linear_fitted(problem, values) if projected else problem.at(values)

    def residuals(shift: Floats) -> Floats:
        place = at(*shift)
        return place.triangle[first:, -1] / start.miss if place else np.full(len(shift) + 1, np.inf)

    def slopes(shift: Floats) -> Floats:
        return np.asarray((at(*shift) or start).triangle[first:, first:-1] * (-units / start.miss))

    with np.errstate(all="ignore"):
        found = least_squares(
            residuals,
            np.zeros(len(units)),
            slopes,
            x_scale="jac",
            ftol=1e-11,
            xtol=1e-13,
            gtol=None,
            max_nfev=most_steps,
        )
        return at(*found.x) or start


@np.errstate(all="ignore")  # A step that overflows is no better, and is turned down.
def polished(problem: Problem, place: Place, tolerance: float) -> Place:
    """Step until the answer is within `tolerance` standard errors, or rounding stops all progress."""
    anchor, newton, rate = place, None, 1.0
    for _ in range(_MOST_POLISHING):
        if place.slope <= tolerance * problem.noise_at(place) or not np.isfinite(place.root).all():
            break
        step = place.root @ place.pull if newton is None else newton @ _pull_seen_from(anchor, place)
        share = min(_LAST_SHARE, _LEFT_SHARE / rate)
        if len(problem.blocks) > 1 and (np.abs(step) <= share * np.abs(place.values)).all():
            return _moved(place, step)
        there, rounding = problem.at(place.values + step), problem.rounding_at(place)
        if there and (there.slope >= place.slope or there.miss > place.miss * (1 + 1e-12) + rounding):
            there = None
        rate = max(there.slope / place.slope, 1e-9) if there else 1.0
        place = there or place
        if rate > _QUICK_ENOUGH and newton is None and place.slope > rounding:
            anchor, newton = place, _inverse_curvature(problem, place)
            if newton is not None:
                continue
        if there is None:
            break
    return place


def _moved(place: Place, step: Floats) -> Place:
    triangle = place.triangle.copy()
    triangle[:-1, -1] = 0
    return Place(place.values + step, triangle)


def _pull_seen_from(anchor: Place, place: Place) -> Floats:
    return np.asarray((place.r @ anchor.root).T @ place.pull)


def _inverse_curvature(problem: Problem, place: Place) -> Floats | None:
    """Return what turns a pull into Newton's step, from differences of the exact gradient."""
    if not np.isfinite(place.root).all():
        return None
    nudge, changes = max(1e-4 * problem.noise_at(place), 1e5 * problem.rounding_at(place)), []
    for direction in place.root.T:
        if (near := problem.at(place.values + nudge * direction)) is None:
            return None
        changes.append((place.pull - _pull_seen_from(place, near)) / nudge)
    curvature = (np.array(changes) + np.transpose(changes)) / 2
    if not np.isfinite(curvature).all() or np.linalg.eigvalsh(curvature)[0] <= 1e-6:
        return None
    return np.asarray(place.root @ np.linalg.inv(curvature))


def is_level(problem: Problem, place: Place, tolerance: float) -> bool:
    allowed = tolerance * problem.noise_at(place) + 10 * problem.rounding_at(place)
    return place.slope <= allowed or place.slope <= problem.jitter_at(place)


def undetermined(problem: Problem, place: Place) -> list[str]:
    """Name the parameters for which quite other values would fit as well."""
    names, (_, sizes, directions) = problem.curve.free, np.linalg.svd(place.r / place.lengths)
    if (flat := sizes < 1e-11).any() or not np.isfinite(place.root).all():
        flat[-1] = True
        return [name for name, share in zip(names, norm(directions[flat].T), strict=True) if share > 1e-3]
    noise, found = max(problem.noise_at(place), 100 * problem.rounding_at(place)), []
    for name, value, line, spread in zip(names, place.values, place.root, norm(place.root), strict=True):
        # A value that is lost in its error may simply be near 0. If so, the slopes hold for a little way.
        if noise * spread > 10 * abs(value):
            with np.errstate(all="ignore"):
                near = problem.at(place.values + 0.01 * noise * place.root @ (line / spread))
                if near is None or np.abs(np.log2(near.lengths / place.lengths)).max() > 0.25:
                    found.append(name)
    return found
