"""This is a PlotWidget that shows any chart: it keeps the axes, and has the points gathered for them."""

from __future__ import annotations

from enum import IntEnum

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Signal
from PySide6.QtWidgets import QFrame

from gui.kit import text_size, theme
from gui.kit.live import Latest
from model.charts.chart import Chart, Notice
from model.charts.cloud import Cloud, gather
from model.charts.geometry import BLANK_EXTENT, Extent, Viewport
from model.charts.ticks import ticks
from model.workspace.session import Session
from model.workspace.worker import Worker

from .axes import OVERHANG, PlainAxis, marks_for
from .lettering import Lettering
from .picture import Picture
from .scene import Scene


class _Framing(IntEnum):
    KEEP = 0
    IF_NEEDED = 1
    AFRESH = 2


class Canvas(pg.PlotWidget):
    moved = Signal(object)
    """This is the new `Extent`, whatever changed it."""
    margin_needed = Signal(int)
    holds_still = False
    """If so, the axes also stay put after a change on the canvas, so that the next click lands true."""
    square = False
    text_scale = 0.95
    titles_x = True

    def __init__(self, session: Session, name: str, worker: Worker | None = None) -> None:
        left, bottom = PlainAxis("left"), PlainAxis("bottom")
        super().__init__(axisItems={"left": left, "bottom": bottom}, enableMenu=False)
        self.session = session
        self.chart: Chart = Notice("")
        self.by_hand = False
        """This says whether the user has chosen the extent."""
        self.shared_x: tuple[float, float] | None = None
        self._least_margin = 0
        self._axes = (bottom, left)
        self._latest = Latest(worker or session.slow_worker, lambda: session.budget.rows)
        self._framing = _Framing.AFRESH
        self._gathered: tuple[Chart, Cloud] | None = None
        self._asked: object = None
        self._laid_out: object = None
        self._extent = BLANK_EXTENT
        self._box = self.getViewBox()
        self._box.disableAutoRange()
        self._box.setMouseEnabled(False, False)
        self._box.setRange(xRange=BLANK_EXTENT[:2], yRange=BLANK_EXTENT[2:], padding=0)
        self.plotItem.hideButtons()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAcceptDrops(False)
        self.picture = Picture(Scene(self.chart, self.port), Lettering(self.font()))
        self.picture.setParentItem(self.plotItem)
        self._dress()
        self._box.sigResized.connect(self._resized)
        self._box.sigRangeChanged.connect(self._range_changed)

    def sizeHint(self) -> QSize:
        return QSize(320, 220)

    @property
    def port(self) -> Viewport:
        width, height = max(self._box.width(), 1.0), max(self._box.height(), 1.0)
        return Viewport(self._extent, width, height, self.chart.scales)

    @property
    def is_under_the_hand(self) -> bool:
        return self.session.state.before_gesture is not None

    @property
    def cloud(self) -> Cloud | None:
        return self._gathered[1] if self._gathered else None

    def local(self, position: QPointF) -> QPointF:
        """Map a place from the widget's pixels to those of the plot area."""
        return QPointF(self._box.mapFromScene(self.viewportTransform().inverted()[0].map(position)))

    def data_at(self, position: QPointF) -> tuple[float, float]:
        place = self.local(position)
        return float(self.port.x(place.x())), float(self.port.y(place.y()))

    def place_at(self, position: QPointF) -> tuple[float, float]:
        """Return it in the plot's units."""
        place, port = self.local(position), self.port.flat
        return port.x(place.x()), port.y(place.y())

    def show_chart(self, chart: Chart) -> None:
        state, earlier, self.chart = self.session.state, self.chart, chart
        chart.take_looks(state.view.axes)
        if chart.subject != earlier.subject:
            self._framing, self.by_hand, self._gathered = _Framing.AFRESH, False, None
        elif (
            state.before_gesture is None
            and chart.data != earlier.data
            and not (self.holds_still and state.on_canvas)
        ):
            self._framing = max(self._framing, _Framing.IF_NEEDED)
        if chart.framed != self._axes[0].isVisible():
            self.plotItem.showAxes((chart.framed, False, False, chart.framed))
        if self.by_hand and self._framing and len(state.touched):
            self._take_in(chart)
        self.refresh()

    def fit_view(self) -> None:
        self._framing, self.by_hand = _Framing.AFRESH, False
        self.refresh()

    def move_by_hand(self, extent: Extent) -> None:
        if extent.is_drawable:
            self._framing, self.by_hand = _Framing.KEEP, True
            self._set_extent(extent)
            self.refresh()

    def share_x(self, extent: Extent) -> None:
        self.shared_x = extent[:2]
        if extent[:2] != self._extent[:2]:
            self._set_extent(Extent(*extent[:2], *self._extent[2:]))
            self.refresh()

    def share_margin(self, width: int) -> None:
        """Keep the plot area in line with that of another canvas."""
        if width != self._least_margin:
            self._least_margin = width
            self._draw()

    def _take_in(self, chart: Chart) -> None:
        extent = self._extent
        for _, _, x, y in chart.live_points():
            extent = extent.union(chart.around(x, y))
        if extent != self._extent:
            self._set_extent(extent.padded(0.05))

    def _set_extent(self, extent: Extent) -> None:
        if extent != self._extent:
            self._extent = extent = Extent(*map(float, extent))
            self._box.setRange(xRange=extent[:2], yRange=extent[2:], padding=0)
            self.moved.emit(extent)

    def _range_changed(self) -> None:
        """pyqtgraph's own calls, such as setXRange, work too."""
        (left, right), (bottom, top) = self._box.viewRange()
        if (left, right, bottom, top) != self._extent:
            self.move_by_hand(Extent(left, right, bottom, top))

    def _resized(self) -> None:
        self.picture.setPos(self._box.pos())
        self.picture.setRect(QRectF(QPointF(), self._box.size()))
        if self.square and not self.by_hand:
            self._framing = _Framing.AFRESH
        self.refresh()

    def refresh(self) -> None:
        if self.by_hand:
            self._framing = _Framing.KEEP
        chart, port, framing = self.chart, self.port, self._framing
        if self.session.state.before_gesture is not None and self._gathered:
            framing = _Framing.KEEP
        if (wanted := (chart.subject, chart.key, port.flat, framing)) != self._asked:
            self._asked = wanted
            shared_x, square = self.shared_x, self.square
            self._latest.run(
                chart.work,
                lambda: gather(chart, _framed(chart, port, framing, shared_x, square)),
                lambda cloud: self._take(chart, framing, cloud),
            )
        self._draw()

    def _take(self, chart: Chart, framing: _Framing, cloud: Cloud) -> None:
        if chart.subject != self.chart.subject:
            return
        under_the_hand = self._gathered and self.session.state.before_gesture is not None
        self._gathered = (chart, cloud)
        if framing and self._framing and not self._latest.waiting and not under_the_hand:
            self._framing = _Framing.KEEP
            self._asked = (chart.subject, chart.key, cloud.viewport, _Framing.KEEP)
            self._set_extent(cloud.viewport.extent)
        self._draw()

    def _draw(self) -> None:
        chart, (bottom, left) = self.chart, self._axes
        gathered, cloud = self._gathered or (None, None)
        current = gathered is not None and gathered.key == chart.key
        if not chart.quick_shapes:
            chart = gathered or Notice(self.session.state.waiting_text)
        elif gathered is None:
            chart = Notice(self.session.state.waiting_text if chart.work else chart.message)
        if self.chart.framed:
            self._lay_out_axes()
        in_gesture, earlier = self.session.state.before_gesture is not None, self.picture.shown
        grid = (bottom.marks, left.marks) if self.chart.framed else ([], [])
        dim = not current and self.chart.follows_fit
        crowd = earlier.crowd if self.is_under_the_hand else None
        self.picture.shown = Scene(chart, self.port, cloud, grid, in_gesture or not current, dim, crowd=crowd)
        self.picture.update()

    def _lay_out_axes(self) -> None:
        x, y, port, (bottom, left), letters = (
            self.chart.x,
            self.chart.y,
            self.port,
            self._axes,
            self.picture.letters,
        )
        if (layout := (x, y, port, self._least_margin)) == self._laid_out:
            return
        self._laid_out = layout
        bottom.mark(marks_for(x, port.extent[:2], port.width, letters))
        left.mark(
            ticks(
                y,
                *port.extent[2:],
                port.height,
                across=False,
                font=letters.for_ticks,
                widest=self.width() / 3,
            )
        )
        # The titles' room is judged from the whole widget, or wrapping one could unwrap the other for ever.
        margin = (self.width() / 3 if y.levels else 4.5 * letters.height) + 2 * letters.height
        bottom.entitle(x.label if self.titles_x else "", self.width() - margin - 6)
        left.entitle(y.label, self.height() - bottom.needed_height() - 2)
        bottom.setHeight(bottom.needed_height())
        left.setWidth(max(left.needed_width(), self._least_margin))
        self.margin_needed.emit(left.needed_width())

    def _dress(self) -> None:
        colours = self._theme = theme.current()
        self._laid_out, self.picture.letters = None, Lettering(text_size.enlarged(self.text_scale))
        self.plotItem.layout.setContentsMargins(2, self.picture.letters.height // 2 + 1, OVERHANG, 2)
        self.setBackground(colours.canvas)
        for axis in self._axes:
            axis.dress(colours, self.picture.letters)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        may_differ = event.type() in (
            QEvent.Type.PaletteChange,
            QEvent.Type.FontChange,
            QEvent.Type.StyleChange,
        )
        if may_differ and vars(self).get("_theme") not in (None, theme.current()):
            self._dress()
            self._draw()


def _framed(
    chart: Chart, port: Viewport, framing: _Framing, shared_x: tuple[float, float] | None, square: bool
) -> Viewport:
    if not framing:
        return port
    bounds, now = chart.bounds(), port.extent
    wanted = chart.extent_for(bounds)
    if shared_x:
        wanted, bounds = Extent(*shared_x, *wanted[2:]), bounds and Extent(*shared_x, *bounds[2:])
    if square:
        wanted = wanted.squared(port.width, port.height)
    inside = bounds is None or now.union(bounds) == now
    roomy = bounds is not None and (wanted.width < now.width / 3 or wanted.height < now.height / 3)
    keep = framing is _Framing.IF_NEEDED and inside and not roomy
    return port if keep or not wanted.is_drawable else port._replace(extent=wanted)
