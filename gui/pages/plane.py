"""This is the 3-D tab."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt

from gui.kit.live import Live
from gui.kit.widgets import column, label
from gui.plots.drags import Drag
from gui.plots.plot import Plot
from model.base.messages import tr
from model.charts.plane import Angle, plane_chart
from model.workspace.session import Session
from model.workspace.state import State

_RADIANS_PER_PIXEL = 0.008


class _Rotate(Drag):
    def __init__(self, plot: "PlanePlot", start: QPointF, turn_to: Callable[[Angle], None]) -> None:
        super().__init__(plot, start)
        self._angle, self._turn_to = plot.angle, turn_to

    def move(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        step = (position - self.start) * _RADIANS_PER_PIXEL
        self._turn_to(self._angle.moved(step.x(), step.y()))

    def cancel(self) -> None:
        self._turn_to(self._angle)


class PlanePlot(Plot):
    square = True
    angle = Angle()

    def turn_to(self, angle: Angle) -> None:
        self.angle = angle
        self.show_chart(plane_chart(self.session.state, angle))

    def drag_from(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> Drag | None:
        if modifiers & Qt.KeyboardModifier.ShiftModifier:
            return super().drag_from(position, modifiers)
        return _Rotate(self, position, self.turn_to)

    def arrow(self, across: int, up: int, times: int) -> None:
        self.turn_to(self.angle.moved(0.05 * across * times, -0.05 * up * times))


class PlanePage(Live):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setProperty("role", "page")
        self.plot = PlanePlot(session, tr("3-D plot"))
        self.plot.export_name = "plane"
        sentence = tr(
            "With two predictors the line becomes a plane, and each stalk is a residual. Drag to turn it."
        )
        self.setLayout(column(label(sentence, "muted", wrap=True), self.plot, margin=(10, 6)))

    def refresh(self, state: State) -> None:
        self.plot.turn_to(self.plot.angle)
