"""The best quantile line passes through as many rows as it has coefficients. This finds those rows.

It is the simplex method of Barrodale and Roberts. Of many rows it sees only those near a pilot line, as
Portnoy and Koenker suggest, and the others are checked afterwards.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.errors import InputError
from ...base.lazy import lazy
from ...base.messages import tr
from ...base.progress import checkpoint
from ...design.effort import CALL, Effort

_FEW_ROWS = 3000
_LEVEL, _LEAST_PIVOT = 1e-9, 1e-10
_STEP_CALLS = 25


class _Unbounded(Exception):
    """The rows near the pilot line cannot balance the pull of the others."""


@dataclass(frozen=True, eq=False)
class Problem:
    """The rows are weighted and near orthonormal. The caller sees to it that no ties are left in y."""

    x: Floats
    """This has shape (rank, rows)."""
    y: Floats
    effort: Effort

    @lazy
    def _squares(self) -> Floats:
        return np.asarray(np.einsum("ij,ij->j", self.x, self.x))

    def _part(self, rows: Ints) -> Problem:
        return Problem(self.x.take(rows, axis=1), self.y[rows], self.effort)

    def through(self, rows: Ints, y: Floats) -> Floats:
        return np.asarray(np.linalg.solve(self.x[:, rows].T, y[rows]))

    def solve(self, quantile: float, start: Floats | None = None, crossing: float = 0) -> Ints:
        """Return the line's rows. A known start saves the pilot, if about `crossing` rows change sides."""
        rank, n = self.x.shape
        sample_size = round(1.5 * (n * math.sqrt(rank)) ** (2 / 3))
        if n <= max(_FEW_ROWS, 3 * sample_size):
            residuals = self.y if start is None else self.y - start @ self.x
            try:
                return self._descend(quantile, self._nearest(residuals), np.zeros(rank))
            except _Unbounded:  # Of all the rows, only rounding can make it so.
                raise _unsettled() from None
        if start is None:
            # Rows that weigh much are few but decisive, as those of a rare level are.
            chances = np.minimum(sample_size / n * np.maximum(self._squares / self._squares.mean() / 8, 1), 1)
            sample = np.flatnonzero(np.random.default_rng(0).random(n) < chances)
            pilot = Problem(
                self.x[:, sample] / chances[sample], self.y[sample] / chances[sample], self.effort
            )
            start = pilot.through(pilot.solve(quantile), pilot.y)
            crossing = n * math.sqrt(rank * quantile * (1 - quantile) / sample_size)
        return self._from_nearby(quantile, start, round(5 * crossing) + 50 * rank)

    def _from_nearby(self, quantile: float, start: Floats, count: int) -> Ints:
        residuals, n = self.y - start @ self.x, len(self.y)
        with np.errstate(all="ignore"):
            distances = residuals * residuals / self._squares
        sides, is_near, rows = quantile - (residuals < 0), np.zeros(n, bool), None
        while True:
            self.effort.spend(3 * self.x.size)
            some = distances[:: max(n // 20_000, 1) | 1]
            is_near |= distances <= np.sort(some)[len(some) * count // n] if count < n else True
            near = np.flatnonzero(is_near)
            part, sides[near] = self._part(near), 0
            try:
                first = part._nearest(residuals[near]) if rows is None else near.searchsorted(rows)
                rows = near[part._descend(quantile, first, self.x @ sides)]
            except _Unbounded:
                if count >= n:
                    raise _unsettled() from None
                count *= 2
                continue
            crossed = np.flatnonzero((self.y - self.through(rows, self.y) @ self.x) * sides < 0)
            if not len(crossed):
                return rows
            if len(crossed) > count:
                count *= 2
            else:
                is_near[crossed] = True

    def _nearest(self, residuals: Floats) -> Ints:
        """Pick independent rows with small residuals, by Gram-Schmidt with pivoting."""
        rank, rest, sizes = len(self.x), self._squares.copy(), np.abs(residuals)
        nearness = 1 / (sizes / (sizes.mean() or 1) + 1e-3) ** 2
        rows, directions = np.empty(rank, np.intp), np.zeros((rank, rank))
        self.effort.spend(rank * (self.x.size / 4 + 10 * CALL))
        for j in range(rank):
            scores = (rest - 1e-9 * self._squares) * nearness
            rows[j] = scores.argmax()
            if scores[rows[j]] <= 0:
                raise _Unbounded
            direction = self.x[:, rows[j]] - directions @ self.x[:, rows[j]] @ directions
            directions[j] = direction / math.sqrt(direction @ direction)
            rest -= (directions[j] @ self.x) ** 2
        return rows

    def _descend(self, quantile: float, rows: Ints, outer_pull: Floats) -> Ints:
        """Let go of one row at a time, and turn the line as far as the loss falls."""
        x, rows, lengths = self.x, rows.copy(), np.sqrt(self._squares)
        residuals = self.y - self.through(rows, self.y) @ x
        # Sides are tracked, and never read off the residuals, whose rounding could make the steps go round.
        sides = quantile - (residuals < 0)
        sides[rows], is_fresh = 0, True
        inverse, pull = np.linalg.inv(x[:, rows].T), x @ sides + outer_pull
        for _ in range(1000 + 200 * len(rows)):
            checkpoint()
            pulls, reaches = pull @ inverse, np.sqrt(np.einsum("ij,ij->j", inverse, inverse))
            falls = np.maximum(pulls - (1 - quantile), -pulls - quantile)
            j = int(((falls - _LEVEL) / reaches).argmax())
            if falls[j] <= _LEVEL:
                if is_fresh:
                    return rows
                inverse, pull, is_fresh = np.linalg.inv(x[:, rows].T), x @ sides + outer_pull, True
                continue
            self.effort.spend(x.size / 4 + 4 * len(sides) + _STEP_CALLS * CALL)
            way, is_fresh = math.copysign(1, pulls[j]), False
            moves = (way * inverse[:, j]) @ x
            ahead = np.flatnonzero(moves * np.sign(sides) > _LEAST_PIVOT * reaches[j] * lengths)
            passed = ahead[_until_level(residuals[ahead] / moves[ahead], np.abs(moves[ahead]), falls[j])]
            entering, changed = passed[-1], np.append(passed, rows[j])
            residuals -= residuals[entering] / moves[entering] * moves
            new_sides = np.append(quantile - (sides[passed[:-1]] > 0), [0, quantile - (way > 0)])
            pull += x[:, changed] @ (new_sides - sides[changed])
            sides[changed], rows[j] = new_sides, entering
            mix = x[:, entering] @ inverse
            column = inverse[:, j] / mix[j]
            inverse -= column[:, None] * mix
            inverse[:, j] = column
        raise _unsettled()


def _until_level(steps: Floats, rises: Floats, fall: float) -> Ints:
    """Return the first places in the order of `steps`, up to where their rises make up for the fall."""
    if (total := float(rises.sum())) < fall - _LEVEL / 2:
        raise _Unbounded
    count = 32 + round(3 * len(steps) * fall / total)
    while True:
        first = np.argpartition(steps, count)[:count] if count < len(steps) else np.arange(len(steps))
        first = first[steps[first].argsort()]
        last = int(rises[first].cumsum().searchsorted(fall - _LEVEL / 2))
        if last < len(first) or len(first) == len(steps):
            return first[: last + 1]
        count *= 4


def _unsettled() -> InputError:
    return InputError(tr("The quantile line does not settle on these rows; use fewer terms."))
