"""These are the plots on which the user's own line is moved: by its handles, or by its marker on the loss."""

import math

from PySide6.QtCore import QPointF, Qt

from gui.kit import text_size, theme
from model.charts.lessons import LossChart, SquaresChart, snapped
from model.charts.ticks import round_step

from .canvas import Canvas
from .drags import Drag
from .fit_plot import FitPlot
from .plot import Plot

_SNAP_PIXELS = 2
_FOR_A_PROJECTOR = 1.2


def _reach() -> float:
    return (theme.GRAB_RADIUS + 3) * text_size.scale()


class _MoveLine(Drag):
    def __init__(self, canvas: Canvas, start: QPointF, line: tuple[float, float]) -> None:
        super().__init__(canvas, start)
        self.line = line

    def cancel(self) -> None:
        self.session.show(own_line=self.line)


class _Slide(_MoveLine):
    def move(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        (slope, intercept), (x, y) = self.line, self.travelled(position)
        lift = snapped(y - slope * x, round_step(_SNAP_PIXELS * self.port.pixel[1]))
        self.session.show(own_line=(slope, float(f"{intercept + lift:.15g}")))


class _Tilt(_MoveLine):
    def __init__(self, canvas: Canvas, start: QPointF, line: tuple[float, float], pivot: float) -> None:
        super().__init__(canvas, start, line)
        self._pivot = (pivot, line[0] * pivot + line[1])

    def move(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        (x, y), (pivot_x, pivot_y), pixel = self.canvas.data_at(position), self._pivot, self.port.pixel
        if abs(x - pivot_x) > 5 * pixel[0]:
            slope = snapped(
                (y - pivot_y) / (x - pivot_x), round_step(_SNAP_PIXELS * pixel[1] / self.port.extent.width)
            )
            self.session.show(own_line=(slope, snapped(pivot_y - slope * pivot_x, round_step(pixel[1]))))


class SquaresPlot(FitPlot):
    text_scale = _FOR_A_PROJECTOR

    def _handle_at(self, position: QPointF) -> int | None:
        handles = self.chart.handles(self.port) if isinstance(self.chart, SquaresChart) else []
        place = self.local(position)
        distances = [
            math.hypot(self.port.column(x) - place.x(), self.port.row(y) - place.y()) for x, y in handles
        ]
        return distances.index(min(distances)) if min(distances, default=math.inf) <= _reach() else None

    def is_grabbable(self, position: QPointF) -> bool:
        return self._handle_at(position) is not None or super().is_grabbable(position)

    def drag_from(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> Drag | None:
        if (handle := self._handle_at(position)) is None or not isinstance(chart := self.chart, SquaresChart):
            return super().drag_from(position, modifiers)
        if handle == 1:
            return _Slide(self, position, chart.line)
        return _Tilt(self, position, chart.line, chart.handles(self.port)[2 - handle][0])

    def click_on_nothing(self, position: QPointF) -> None:
        if self._handle_at(position) is None:
            super().click_on_nothing(position)


class _MoveMarker(_MoveLine):
    def move(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        _put_marker(self.canvas, position)


def _put_marker(canvas: Canvas, position: QPointF) -> None:
    area, place, port = canvas.picture.rect(), canvas.local(position), canvas.port
    a, b = port.x(min(max(place.x(), 3), area.right() - 3)), port.y(min(max(place.y(), 3), area.bottom() - 3))
    canvas.session.show(
        own_line=(snapped(a, round_step(port.pixel[0])), snapped(b, round_step(port.pixel[1])))
    )


class LossPlot(Plot):
    text_scale = _FOR_A_PROJECTOR

    def is_grabbable(self, position: QPointF) -> bool:
        if not isinstance(self.chart, LossChart):
            return False
        (a, b), place = self.chart.line, self.local(position)
        return math.hypot(self.port.column(a) - place.x(), self.port.row(b) - place.y()) <= _reach()

    def drag_from(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> Drag | None:
        if isinstance(self.chart, LossChart) and self.is_grabbable(position):
            return _MoveMarker(self, position, self.chart.line)
        return super().drag_from(position, Qt.KeyboardModifier.NoModifier)

    def click_on_nothing(self, position: QPointF) -> None:
        if isinstance(self.chart, LossChart):
            _put_marker(self, position)

    def arrow(self, across: int, up: int, times: int) -> None:
        if isinstance(self.chart, LossChart):
            steps = [round_step(_SNAP_PIXELS * pixel) for pixel in self.port.pixel]
            moves = zip(self.chart.line, (across, up), steps, strict=True)
            self.session.show(
                own_line=tuple(snapped(v + way * times * s, s) if way else v for v, way, s in moves)
            )
