"""This lays a figure out: its panels, and a place for the equation and the legend that hides no data."""

from __future__ import annotations

import re
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QRegion

from gui.plots.axes import OVERHANG, marks_for
from gui.plots.legend import CORNERS, Block, Placed, best_corner, blocks_for
from gui.plots.lettering import Lettering
from gui.plots.scene import Scene
from model.base.markup import marked_up
from model.base.messages import tr
from model.charts.chart import Chart
from model.charts.cloud import gather
from model.charts.figure import Figure
from model.charts.geometry import Extent, Viewport
from model.charts.plane import PlaneChart
from model.charts.shapes import Key
from model.charts.ticks import Ticks, ticks
from model.workspace.looks import Place
from model.workspace.state import State

MARGIN = 4
_STRIP_SHARE = 0.24
_HEAD_SHARE, _SIDE_SHARE = 0.36, 0.27
"""The text above the plot, and that beside it, take no more of the page than this."""
_FREE = 0.9
"""Less ink than this is no point and no line, but at most a little of the edge of a band."""


@dataclass
class Panel:
    area: QRectF
    scene: Scene
    across: Ticks
    up: Ticks
    y_title: list[str]


class Layout:
    """All is in pixels of the page, in which the text is 12 high."""

    def __init__(self, figure: Figure, state: State, size: QSizeF, letters: Lettering) -> None:
        self._figure, self._size, self._letters = figure, size, letters
        self._charts = figure.charts(state)
        self._extents = [figure.extent_of(chart) for chart in self._charts]
        self._extents[0] = figure.extent or self._extents[0]
        self._captions, self._keys = figure.captions(state), self._charts[0].legend()
        self._places: dict[str, Place] = {"equation": figure.equation_place, "legend": figure.legend}
        self.title = letters.bold.wrapped(marked_up(figure.title), size.width() - 2 * MARGIN)
        self.blocks: list[Placed] = []
        """Their corners are on the page."""
        self._unseen: list[Key] = []
        while not self._arranged():
            pass

    @property
    def is_whole(self) -> bool:
        """No part of the equation or the legend has had to be cut."""
        return all(placed.block.is_whole for placed in self.blocks)

    def _keys_of(self, name: str, room: float, *, anywhere: bool = False) -> list[Key]:
        if name == "legend":
            return self._keys + self._unseen
        return [
            Key(line)
            for caption in self._captions
            for line in _by_terms(caption, room, self._letters, anywhere)
        ]

    def _arranged(self) -> bool:
        """Try the present places. A block that finds no free corner is sent outside, for the next try."""
        wanted = [name for name, place in self._places.items() if place != "none" and self._keys_of(name, 1)]
        free = self._beside_outer_blocks(wanted)
        self.panels = self._panels(free)
        first = self.panels[0]
        hidden = sum(first.scene.cloud.off_screen) if first.scene.cloud and self._charts[0].framed else 0
        if hidden and not self._unseen:
            self._unseen = [Key(tr("{count:,} beyond the axes", count=hidden))]
            return False
        size, taken = first.area.size(), QRegion()
        for name in (name for name in wanted if self._places[name] not in ("above", "right")):
            place, blocks = self._places[name], self._inner_blocks(name, size)
            crowd = first.scene.crowded_by([shape for part in first.scene.shapes(1) for shape in part])
            placed = best_corner(blocks, size, crowd, taken, [place] if place in CORNERS else [*CORNERS])
            is_clear = placed and placed.covered < _FREE and self._charts[0].framed
            if not placed or not placed.block.is_whole or (place == "auto" and not is_clear):
                is_wide = self._size.width() > 1.3 * self._size.height() > 450
                self._places[name] = "right" if name == "legend" and is_wide else "above"
                return False
            taken += placed.box.toAlignedRect()
            self.blocks.append(placed._replace(corner=placed.corner + first.area.topLeft()))
        return True

    def _inner_blocks(self, name: str, size: QSizeF) -> list[Block]:
        """An equation may also break, to fit a narrower gap."""
        stacked, flowing = blocks_for(self._keys_of(name, size.width() - 14), self._letters, size)
        if name == "legend":
            return [stacked, flowing]
        return [stacked, next(blocks_for(self._keys_of(name, 0.55 * size.width()), self._letters, size))]

    def _beside_outer_blocks(self, names: list[str]) -> QRectF:
        """Place those that stand outside the plot, and return the room that is left."""
        size, letters, self.blocks = self._size, self._letters, []
        free = QRectF(QPointF(), size).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
        free.setTop(free.top() + len(self.title) * letters.height + (3 if self.title else 0))
        above = [name for name in names if self._places[name] == "above"]
        for place, name in enumerate(above):
            spare = (_HEAD_SHARE * size.height() - free.top()) / (len(above) - place)
            room = QSizeF(free.width(), max(spare, 1.2 * letters.height))
            block = Block(self._keys_of(name, room.width(), anywhere=True), letters, room, stacked=False)
            self.blocks.append(Placed(block, QPointF((size.width() - block.size.width()) / 2, free.top())))
            free.setTop(free.top() + block.size.height() + 1)
        top, widest = free.top() + letters.height / 2, 0.0
        for name in (name for name in names if self._places[name] == "right"):
            room = QSizeF(_SIDE_SHARE * size.width(), free.bottom() - top)
            block = Block(self._keys_of(name, room.width()), letters, room, stacked=True)
            if not block.is_whole:
                self._places[name] = "above"
                return self._beside_outer_blocks(names)
            self.blocks.append(Placed(block, QPointF(free.right() - block.size.width(), top)))
            top, widest = top + block.size.height() + letters.height, max(widest, block.size.width())
        return free.adjusted(0, 0, -widest, 0)

    def _panels(self, free: QRectF) -> list[Panel]:
        first, letters, line = self._charts[0], self._letters, self._letters.height
        if not first.framed:
            self.x_title: list[str] = []
            extent = self._extents[0]
            if isinstance(first, PlaneChart) and not self._figure.extent:
                extent = extent.squared(free.width(), free.height())
            return [Panel(free, self._scene(first, extent, free), [], [], [])]
        self.x_title = letters.wrapped(first.x.label, 0.72 * free.width())
        top, bottom = free.top() + line / 2, free.bottom() - (1 + len(self.x_title)) * line - 8
        spans = [(top, max(bottom, top + line))]
        if len(self._charts) > 1:
            split = bottom - max(_STRIP_SHARE * (bottom - top), 3.2 * line)
            spans = [(top, max(split - 1.1 * line, top + line)), (split, bottom)]
        sides = []
        for chart, extent, (upper, lower) in zip(self._charts, self._extents, spans, strict=True):
            up = ticks(
                chart.y,
                *extent[2:],
                lower - upper,
                across=False,
                font=letters.for_ticks,
                widest=free.width() / 3,
            )
            sides.append((up, letters.wrapped(chart.y.label, lower - upper + line - 1)))
        widest = max((letters.width(text) for up, _ in sides for _, text in up), default=0)
        left = free.left() + max(len(title) for _, title in sides) * line + widest + 11
        left = max(left, 2.5 * line + 1)
        width = max(free.right() + MARGIN - OVERHANG - 1 - left, line)
        across, panels = marks_for(first.x, self._extents[0][:2], width, letters), []
        for chart, extent, (upper, lower), (up, title) in zip(
            self._charts, self._extents, spans, sides, strict=True
        ):
            area = QRectF(left, upper, width, lower - upper)
            scene = self._scene(chart, Extent(*self._extents[0][:2], *extent[2:]), area)
            scene.grid = (across, up) if self._figure.grid else ([], [])
            panels.append(Panel(area, scene, across, up, title))
        return panels

    def _scene(self, chart: Chart, extent: Extent, area: QRectF) -> Scene:
        port = Viewport(extent, max(area.width(), 1), max(area.height(), 1), chart.scales)
        shows_residuals = self._figure.residual_marks or self._figure.plot in ("squares", "plane")
        return Scene(chart, port, gather(chart, port), show_residuals=shows_residuals)


def _by_terms(caption: str, room: float, letters: Lettering, anywhere: bool) -> list[str]:
    """A line may end before a term, but within brackets only if it may end `anywhere`."""
    lines: list[str] = []
    for piece in re.split(" (?=[+−] )", caption):
        is_open = lines and not anywhere and lines[-1].count("(") > lines[-1].count(")")
        if lines and (is_open or letters.width(f"{lines[-1]} {piece}") <= room):
            lines[-1] += f" {piece}"
        else:
            lines.append(piece)
    return [part for line in lines for part in letters.wrapped(line, room, 3)] if anywhere else lines
