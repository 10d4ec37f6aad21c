"""Data is mapped to pixels here, in doubles, so that no transform loses digits."""

from __future__ import annotations

import math
from typing import NamedTuple, TypeVar

import numpy as np

from ..base.arrays import Floats, Ints
from ..design.axis_scale import BEYOND, PLAIN, Scale

T = TypeVar("T", float, Floats)
_LARGEST = 1e305
_FINEST = 1e-13


class Extent(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @staticmethod
    def around(x: Floats, y: Floats) -> Extent | None:
        """Return the least that holds those of these points that have a place."""
        if not len(x):
            return None
        box = Extent(float(x.min()), float(x.max()), float(y.min()), float(y.max()))
        if all(abs(end) != BEYOND and math.isfinite(end) for end in box):
            return box
        placed = np.isfinite(x) & np.isfinite(y) & (np.abs(x) != BEYOND) & (np.abs(y) != BEYOND)
        return Extent.around(x[placed], y[placed])

    def padded(self, share: float, above: float = 0) -> Extent:
        def margin(low: float, high: float) -> float:
            size = max(abs(low), abs(high))
            return max((high - low) * share, 10 * _FINEST * size) if high > low else size / 10 or 1

        x, y = margin(self.left, self.right), margin(self.bottom, self.top)
        ends = (self.left - x, self.right + x, self.bottom - y, self.top + y + above * self.height)
        return Extent(*(max(-_LARGEST, min(_LARGEST, end)) for end in ends))

    def union(self, other: Extent | None) -> Extent:
        if other is None:
            return self
        return Extent(*(pick(a, b) for pick, a, b in zip((min, max, min, max), self, other, strict=True)))

    def shifted(self, x: float, y: float) -> Extent:
        return Extent(self.left + x, self.right + x, self.bottom + y, self.top + y)

    def zoomed(self, x: float, y: float, x_factor: float, y_factor: float) -> Extent:
        across = (x + (end - x) * x_factor for end in self[:2])
        return Extent(*across, *(y + (end - y) * y_factor for end in self[2:]))

    def squared(self, width: float, height: float) -> Extent:
        """Return a square extent about the origin, widened so that it stays square in these pixels."""
        return self.zoomed(0, 0, max(width / height, 1), max(height / width, 1))

    @property
    def is_drawable(self) -> bool:
        def spans(low: float, high: float) -> bool:
            size = max(abs(low), abs(high))
            return size <= _LARGEST and high - low > max(_FINEST * size, 1e-300)

        return spans(self.left, self.right) and spans(self.bottom, self.top)


BLANK_EXTENT = Extent(0, 10, 0, 10)


class Viewport(NamedTuple):
    """Pixels count from the top left. The extent is in the plot's units: the data's, after the scales."""

    extent: Extent
    width: float
    height: float
    scales: tuple[Scale, Scale] = (PLAIN, PLAIN)

    @property
    def flat(self) -> Viewport:
        """This maps what is in the plot's units already."""
        return Viewport(*self[:3])

    @property
    def is_flat(self) -> bool:
        return self.scales == (PLAIN, PLAIN)

    @property
    def pixel(self) -> tuple[float, float]:
        """This is in the plot's units."""
        return self.extent.width / self.width, self.extent.height / self.height

    def pixel_at(self, x: float, y: float) -> tuple[float, float]:
        """Return its size in the data's units."""
        return self.scales[0].step_at(x, self.pixel[0]), self.scales[1].step_at(y, self.pixel[1])

    def column(self, x: T) -> T:
        place: T = self.scales[0].apply(x)
        return (place - self.extent.left) * (self.width / self.extent.width)

    def row(self, y: T) -> T:
        place: T = self.scales[1].apply(y)
        return (self.extent.top - place) * (self.height / self.extent.height)

    def x(self, column: T) -> T:
        value: T = self.scales[0].undo(self.extent.left + column * self.pixel[0])
        return value

    def y(self, row: T) -> T:
        value: T = self.scales[1].undo(self.extent.top - row * self.pixel[1])
        return value

    def across(self, count: int | None = None) -> Floats:
        """Return values of x that are evenly spaced on screen: so many, or enough for a straight line."""
        places = np.linspace(*self.extent[:2], count or (2 if self.is_flat else 160))
        return np.asarray(self.scales[0].undo(places))


def evenly_spread(counts: Ints) -> Floats:
    """Steps of the golden ratio fill 0 to 1 evenly, and fall in with no period of the data."""
    return np.asarray(counts * ((5**0.5 - 1) / 2) % 1)
