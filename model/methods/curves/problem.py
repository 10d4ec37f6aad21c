"""A problem is a curve with its rows. At any parameters, it boils them down to one small triangle."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...base.arrays import Floats, norm
from ...base.lazy import lazy
from ...base.progress import checkpoint
from ...design.basis import Basis
from ...design.curve import Curve
from ...design.effort import CALL, Effort
from ...design.products import plain_products
from ...design.rows import Rows

_PASS_CALLS, _VALUES_PER_PARAMETER = 60, 8
_WELL_CONDITIONED = 1e-2
"""With no pivot below this, cross-products in plain doubles leave some 11 digits."""


class Block(NamedTuple):
    inputs: list[Floats]
    y: Floats
    scale: Floats | float
    """This makes residuals scaled and weighted."""

    @staticmethod
    def of(rows: Rows, basis: Basis) -> Block:
        formula, weights = basis.formula, basis.weights(rows)
        scale = (1.0 if weights is None else np.sqrt(weights)) / basis.response_scale.unit
        return Block([rows[variable] for variable in formula.predictors], rows[formula.response], scale)

    def only(self, places: Any) -> Block:
        scale = self.scale[places] if isinstance(self.scale, np.ndarray) else self.scale
        return Block([values[places] for values in self.inputs], self.y[places], scale)


@dataclass(frozen=True, eq=False)
class Place:
    values: Floats
    """These are the free parameters."""
    triangle: Floats
    """This is R of the QR decomposition of [J r], where J has the curve's slopes and r the residuals."""

    @property
    def r(self) -> Floats:
        return self.triangle[:-1, :-1]

    @property
    def pull(self) -> Floats:
        """This is the gradient in orthonormal coordinates, which is 0 at the answer."""
        return self.triangle[:-1, -1]

    @property
    def slope(self) -> float:
        return math.hypot(*self.pull)

    @property
    def miss(self) -> float:
        """This is the root of the sum of squares."""
        return math.hypot(*self.triangle[:, -1])

    @lazy
    def lengths(self) -> Floats:
        """These are those of the columns of J, with 1 for an empty one."""
        lengths = norm(self.r.T)
        return np.where(lengths > 0, lengths, 1)

    @lazy
    def root(self) -> Floats:
        """This inverts R. It is NaN if that is singular."""
        if not np.diag(self.r).all():
            return np.full_like(self.r, np.nan)
        with np.errstate(all="ignore"):
            return np.asarray(np.linalg.inv(self.r / self.lengths) / self.lengths[:, None])


class Problem:
    def __init__(self, curve: Curve, blocks: Sequence[Block], effort: Effort) -> None:
        self.curve, self.blocks, self._effort = curve, blocks, effort
        self.n = sum(len(block.y) for block in blocks)
        self._fixed = [value for _, value in curve.fixed]
        self._uses_products = len(blocks) > 1

    @lazy
    def size(self) -> float:
        """This is the length of the scaled response, on which the rounding of residuals depends."""
        return math.hypot(*(np.linalg.norm(block.y * block.scale) for block in self.blocks))

    def noise_at(self, place: Place) -> float:
        return place.miss / math.sqrt(max(self.n - len(place.values), 1))

    def rounding_at(self, place: Place) -> float:
        """Residuals of this length in all are only the rounding of the response and of the parameters."""
        return 4e-16 * (self.size + float(np.abs(place.values) @ norm(place.r.T)))

    def jitter_at(self, place: Place) -> float:
        """The rounding of the predictors moves the curve by this length, which matters far from x = 0."""
        block = self.blocks[0]
        nudged = block._replace(inputs=[np.nextafter(values, 2 * values) for values in block.inputs])
        with np.errstate(all="ignore"):
            moves = self._columns(nudged, place.values)[-1] - self._columns(block, place.values)[-1]
        return float(norm(moves[np.isfinite(moves)])) * math.sqrt(self.n / len(moves))

    def arguments(self, block: Block, values: Sequence[Any] | Floats) -> list[Any]:
        return [*block.inputs, *values, *self._fixed]

    def at(self, values: Floats) -> Place | None:
        """Return None where the curve has no value in some row."""
        self._effort.spend(_VALUES_PER_PARAMETER * self.n * (len(values) + 1) + _PASS_CALLS * CALL)
        with np.errstate(all="ignore"):
            triangle = self._by_products(values) if self._uses_products else None
            if triangle is None:
                triangle = self._by_reflections(values)
        return Place(values, triangle) if np.isfinite(triangle).all() else None

    def _columns(self, block: Block, values: Floats) -> Floats:
        checkpoint()
        columns = self.curve.program.slopes_and_value(self.arguments(block, values))
        np.subtract(block.y, columns[-1], out=columns[-1])
        if isinstance(block.scale, np.ndarray) or block.scale != 1:
            columns *= block.scale
        return columns

    def _by_reflections(self, values: Floats) -> Floats:
        triangle: Floats = np.zeros((len(values) + 1,) * 2)
        for block in self.blocks:
            triangle = np.asarray(np.linalg.qr(np.hstack([triangle.T, self._columns(block, values)]).T, "r"))
        return triangle

    def _by_products(self, values: Floats) -> Floats | None:
        """This is several times quicker, and is given up for good where it would cost digits."""
        products = sum(plain_products([self._columns(block, values)]) for block in self.blocks)
        lengths = np.sqrt(np.diag(products))
        with suppress(np.linalg.LinAlgError):
            triangle = np.linalg.cholesky(products / lengths / lengths[:, None], upper=True)
            if np.diag(triangle)[:-1].min() > _WELL_CONDITIONED and lengths.min() > 1e-140:
                return np.asarray(triangle * lengths)
        self._uses_products = False
        return None

    def shifted(self, origin: float) -> Problem:
        blocks = [block._replace(inputs=[block.inputs[0] - origin]) for block in self.blocks]
        return Problem(self.curve, blocks, self._effort)

    def sample(self, most: int) -> Problem:
        """Return a problem of about so many rows, in one block. They are the same ones each time."""
        if self.n <= most and len(self.blocks) == 1:
            return self
        chance, share = np.random.default_rng(0), min(most / self.n, 1)
        parts = [
            block.only(chance.choice(len(block.y), math.ceil(share * len(block.y)), replace=False))
            for block in self.blocks
        ]
        inputs = [np.concatenate(columns) for columns in zip(*(part.inputs for part in parts), strict=True)]
        scale = np.concatenate([np.broadcast_to(part.scale, len(part.y)) for part in parts])
        return Problem(
            self.curve, [Block(inputs, np.concatenate([part.y for part in parts]), scale)], self._effort
        )
