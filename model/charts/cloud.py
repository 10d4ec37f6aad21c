"""A cloud is a chart's points as one viewport sees them: markers if few, or else an image.

None is dropped.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..base.arrays import NO_SLOTS, Array, Floats, Ints
from ..data.selection import Selection
from ..design.rows import Rows
from .chart import Chart
from .geometry import Extent, Viewport
from .shapes import RINGS, Marker, Points, Style

MOST_MARKERS = 2000
_FEW_SPECIAL = 400
"""Excluded, edited or selected points keep their markers up to here, however many the others are."""
_CELL = 8
_LONELY = 3
"""A point is drawn as a marker if the cells around it hold no more points than this."""


@dataclass(frozen=True)
class Layer:
    markers: Points
    shades: Array | None = None
    """This has an opacity from 0 to 255 for each pixel."""


@dataclass(frozen=True, eq=False)
class Cloud:
    """All in it is in the plot's units."""

    viewport: Viewport
    layers: list[Layer]
    owners: Array | None
    """For each pixel of the images, this has the slot of a point in it, or -1."""
    off_screen: tuple[int, ...]
    """These are counts of the points to the left, to the right, below and above."""
    rows: Rows | None

    @property
    def marker_count(self) -> int:
        return sum(len(layer.markers.slots) for layer in self.layers if layer.markers.style not in RINGS)

    def nearest(self, x: float, y: float, shown_in: Viewport, reach: float, also: list[Points]) -> int | None:
        """Return the slot of the point within `reach` pixels. `shown_in` may have moved on since."""
        groups = [*also, *(layer.markers for layer in self.layers)]
        if (
            self.owners is not None
            and np.isfinite(place := [self.viewport.row(y), self.viewport.column(x)]).all()
        ):
            top, left = (max(int(centre - reach), 0) for centre in place)
            window = self.owners[top : top + 2 * int(reach) + 2, left : left + 2 * int(reach) + 2]
            rows, columns = np.nonzero(window >= 0)
            at = self.viewport.x(columns + left + 0.5), self.viewport.y(rows + top + 0.5)
            groups.append(Points(0, window[rows, columns], *at))
        found = None
        for _, slots, xs, ys in groups:
            if len(slots):
                distances = np.hypot((xs - x) / shown_in.pixel[0], (ys - y) / shown_in.pixel[1])
                if distances[closest := distances.argmin()] < reach:
                    reach, found = distances[closest], int(slots[closest])
        return found


def gather(chart: Chart, viewport: Viewport) -> Cloud:
    """Make the cloud in one pass over the chart's points."""
    chart.prepare()
    left, right, bottom, top = viewport.extent
    bins = _Bins(viewport.flat)
    listed: dict[Style, list[Points]] = {}
    visible: dict[Style, int] = {}
    off_screen = np.zeros(4, int)
    for points in chart.placed(chart.points()):
        style, slots, x, y = points
        sides = (x < left, x > right, y < bottom, y > top)
        outside = sides[0] | sides[1] | sides[2] | sides[3]
        hidden = int(np.count_nonzero(outside))
        if hidden and style not in RINGS:
            off_screen += [
                np.count_nonzero(side)
                for side in (*sides[:2], *(s & ~(sides[0] | sides[1]) for s in sides[2:]))
            ]
        if hidden == len(slots):
            continue
        if hidden > len(slots) // 4 or (hidden and style not in bins.counts):
            inside = np.flatnonzero(~outside)
            points = Points(style, slots[inside], x[inside], y[inside])
        listed.setdefault(style, []).append(points)
        visible[style] = visible.get(style, 0) + len(slots) - hidden
        if sum(count for s, count in visible.items() if s not in RINGS) > MOST_MARKERS:
            for crowded in [s for s in listed if visible[s] > _FEW_SPECIAL or not isinstance(s, Marker)]:
                for part in listed.pop(crowded):
                    bins.add(part)
    layers = bins.layers() + [Layer(_joined(parts)) for parts in listed.values()]
    layers.sort(key=lambda layer: layer.markers.style.value if isinstance(layer.markers.style, Marker) else 0)
    marked = (
        [] if bins.counts else [layer.markers.slots for layer in layers if layer.markers.style not in RINGS]
    )
    rows = chart.rows_at(np.sort(np.concatenate([NO_SLOTS, *marked])))
    return Cloud(viewport.flat, layers, bins.owners() if bins.counts else None, (*off_screen.tolist(),), rows)


def _joined(parts: list[Points]) -> Points:
    if len(parts) == 1:
        return parts[0]
    slots, x, y = (np.concatenate([part[i] for part in parts]) for i in (1, 2, 3))
    return Points(parts[0].style, slots, x, y)


class _Bins:
    """This holds counts by pixel, inside a border of one pixel that catches whatever is off screen."""

    def __init__(self, viewport: Viewport) -> None:
        self._viewport = viewport
        self._shape = (math.ceil(viewport.height) + 2, math.ceil(viewport.width) + 2)
        self.counts: dict[Style, Array] = {}
        self._owners: Array = np.empty(0, np.int32)

    def add(self, points: Points) -> None:
        size = self._shape[0] * self._shape[1]
        if not self.counts:
            self._owners = np.full(size, -1, np.int32)
        if points.style not in self.counts:
            self.counts[points.style] = np.zeros(size, np.int32)
        with np.errstate(over="ignore"):
            rows = _indices(self._viewport.row(points.y), self._shape[0])
            rows *= self._shape[1]
            rows += _indices(self._viewport.column(points.x), self._shape[1])
        np.add.at(self.counts[points.style], rows, np.int32(1))
        if points.style not in RINGS:
            self._owners[rows] = points.slots.astype(np.int32)

    def owners(self) -> Array:
        return self._owners.reshape(self._shape)[1:-1, 1:-1]

    def layers(self) -> list[Layer]:
        if not self.counts:
            return []
        images = {style: counts.reshape(self._shape)[1:-1, 1:-1] for style, counts in self.counts.items()}
        cells = np.sum([_by_cell(image) for style, image in images.items() if style not in RINGS], axis=0)
        lonely = np.nonzero((_spread(cells) <= _LONELY) & (cells > 0))
        height, width = self._shape[0] - 2, self._shape[1] - 2
        near_rows, near_columns = np.broadcast_arrays(
            (lonely[0][:, None, None] * _CELL + np.arange(_CELL)[:, None]).clip(max=height - 1),
            (lonely[1][:, None, None] * _CELL + np.arange(_CELL)).clip(max=width - 1),
        )
        layers = []
        for style, image in images.items():
            lone = image[near_rows, near_columns] > 0
            rows, columns = near_rows[lone], near_columns[lone]
            image[rows, columns] = 0
            at = self._viewport.x(columns + 0.5), self._viewport.y(rows + 0.5)
            slots = self.owners()[rows, columns].astype(np.intp)
            layers.append(Layer(Points(style, slots, *at), _shades(_spread(image))))
        return layers


def _indices(pixels: Floats, size: int) -> Ints:
    pixels += 1
    return pixels.clip(0, size - 1, out=pixels).astype(np.intp)


def _by_cell(image: Array) -> Array:
    height, width = (-(-size // _CELL) for size in image.shape)
    padded = np.zeros((height * _CELL, width * _CELL), image.dtype)
    padded[: image.shape[0], : image.shape[1]] = image
    strips = padded.reshape(height, _CELL, -1).sum(axis=1, dtype=np.int32)
    return np.asarray(strips.reshape(height, width, _CELL).sum(axis=2))


def _spread(image: Array) -> Array:
    """Return the sum over each three-by-three neighbourhood."""
    tall = image.copy()
    tall[1:] += image[:-1]
    tall[:-1] += image[1:]
    wide = tall.copy()
    wide[:, 1:] += tall[:, :-1]
    wide[:, :-1] += tall[:, 1:]
    return wide


def _shades(counts: Array) -> Array:
    """A single point is plainly visible, and the densest place is solid."""
    most = int(min(max(counts.max(), 6), 1 << 16))
    scale = 95 + 160 * np.log(np.arange(most + 1).clip(1)) / np.log(most)
    scale[0] = 0
    return np.asarray(scale.astype(np.uint8).take(counts, mode="clip"))


def points_inside(chart: Chart, box: Extent, size: int) -> Selection:
    mask = np.zeros(size, bool)
    for _, slots, x, y in chart.placed(chart.points()):
        mask[slots[(x >= box.left) & (x <= box.right) & (y >= box.bottom) & (y <= box.top)]] = True
    return Selection(mask)
