"""Data is mapped to pixels here, in doubles, so that no transform loses digits."""

from __future__ import annotations

from typing import NamedTuple, TypeVar

from ..base.arrays import Floats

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

    def padded(self, share: float, above: float = 0) -> Extent:
        def margin(low: float, high: float) -> float:
            size = max(abs(low), abs(high))
            return max((high - low) * share, 10 * _FINEST * size) if high > low else size / 10 or 1

        x, y = margin(self.left, self.right), margin(self.bottom, self.top)
        ends = (self.left - x, self.right + x, self.bottom - y, self.top + y + above * self.height)
        return Extent(*(max(-_LARGEST, min(_LARGEST, end)) for end in ends))

    def union(self, other: Extent) -> Extent:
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
    """Pixels count from the top left."""

    extent: Extent
    width: float
    height: float

    @property
    def pixel(self) -> tuple[float, float]:
        return self.extent.width / self.width, self.extent.height / self.height

    def column(self, x: T) -> T:
        return (x - self.extent.left) * (self.width / self.extent.width)

    def row(self, y: T) -> T:
        return (self.extent.top - y) * (self.height / self.extent.height)

    def x(self, column: T) -> T:
        return self.extent.left + column * self.pixel[0]

    def y(self, row: T) -> T:
        return self.extent.top - row * self.pixel[1]
