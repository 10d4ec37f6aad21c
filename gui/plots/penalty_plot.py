"""On a plot against λ, a click or a drag sets it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, Qt

from model.base.arrays import NO_SLOTS
from model.base.messages import tr
from model.charts.penalty import PenaltyChart
from model.editing.document_edits import with_penalty
from model.workspace.document import Document

from .canvas import Canvas
from .drags import Drag
from .plot import Plot


def _change_at(canvas: Canvas, position: QPointF) -> Callable[[Document], Document]:
    left, right, *_ = canvas.port.extent
    return partial(with_penalty, penalty=10 ** min(max(canvas.data_at(position)[0], left), right))


class _Slide(Drag):
    def move(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self._change = _change_at(self.canvas, position)
        self.session.preview(self._change, NO_SLOTS)

    def finish(self) -> None:
        self.session.edit(tr("Change λ"), self._change)

    def cancel(self) -> None:
        self.session.cancel()


class PenaltyPlot(Plot):
    navigable = False

    def drag_from(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> Drag | None:
        return _Slide(self, position) if isinstance(self.chart, PenaltyChart) else None

    def click_on_nothing(self, position: QPointF) -> None:
        if isinstance(self.chart, PenaltyChart):
            self.session.edit(tr("Change λ"), _change_at(self, position))
