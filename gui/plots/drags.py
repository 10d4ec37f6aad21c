"""These say what a drag does, from the press to the release. Positions are the widget's pixels."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from gui.kit.live import Latest
from model.base.arrays import Ints
from model.base.formatting import SECONDS_PER_DAY
from model.base.messages import tr
from model.charts.cloud import points_inside
from model.charts.geometry import Extent
from model.charts.ticks import round_step
from model.data.column import Kind
from model.editing import canvas_edits
from model.workspace.document import Document
from model.workspace.session import Change
from model.workspace.state import State

from .canvas import Canvas


class Drag:
    def __init__(self, canvas: Canvas, start: QPointF) -> None:
        self.canvas, self.session, self.start = canvas, canvas.session, start
        self.port = canvas.port

    def travelled(self, position: QPointF) -> tuple[float, float]:
        """Return how far the mouse has gone, in the plot's units."""
        step, pixel = position - self.start, self.port.pixel
        return step.x() * pixel[0], -step.y() * pixel[1]

    def move(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """End the drag, as the button has been released."""

    def cancel(self) -> None:
        """Take the drag back, as Escape has been pressed."""


class Pan(Drag):
    def move(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        x, y = self.travelled(position)
        self.canvas.move_by_hand(self.port.extent.shifted(-x, -y))

    def cancel(self) -> None:
        self.canvas.move_by_hand(self.port.extent)


class BoxSelect(Drag):
    def move(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self.canvas.picture.box = QRectF(
            self.canvas.local(self.start), self.canvas.local(position)
        ).normalized()
        self.canvas.picture.update()

    def finish(self) -> None:
        box, port, chart, session = self.canvas.picture.box, self.port.flat, self.canvas.chart, self.session
        self.cancel()
        if box is not None:
            extent = Extent(port.x(box.left()), port.x(box.right()), port.y(box.bottom()), port.y(box.top()))
            table = session.state.table
            Latest(session.worker, lambda: session.budget.rows).run(
                chart.work,
                lambda: points_inside(chart, extent, table.size),
                lambda selection: session.select(selection) if session.state.table is table else None,
            )

    def cancel(self) -> None:
        self.canvas.picture.box = None
        self.canvas.picture.update()


def movable_columns(state: State) -> tuple[int | None, int | None]:
    """Return the columns on the x and y axes. Neither a level nor an unsolvable formula can be dragged."""
    if state.formula is None:
        return None, None
    x, y = (
        None
        if i is None or i in state.formula.category_columns or canvas_edits.source_of(state.table, i) is None
        else i
        for i in (state.axis, state.formula.response.column)
    )
    return x, y


def nudge_step(kind: Kind, pixel: float) -> float:
    return (
        round_step(pixel * SECONDS_PER_DAY) / SECONDS_PER_DAY
        if kind is Kind.DATE and pixel < 1
        else round_step(pixel)
    )


class MovePoints(Drag):
    """This moves the grabbed point, or the whole selection if the point is in it."""

    def __init__(self, canvas: Canvas, start: QPointF, slot: int) -> None:
        super().__init__(canvas, start)
        state = self.session.state
        self._seen = state
        self._change: Change = lambda document: document
        self._columns = movable_columns(state)
        self._slots: Ints = state.selection.slots if slot in state.selection else np.array([slot])

    def move(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        axes, step, table = [0, 1], position - self.start, self._seen.table
        if modifiers & Qt.KeyboardModifier.ControlModifier:
            axes = [int(abs(step.y()) >= abs(step.x()))]
        distances, alone = self.travelled(position), len(self._slots) == 1
        shifts = {}
        for axis in axes:
            if (column := self._columns[axis]) is not None:
                pixel, distance = self.port.pixel[axis], distances[axis]
                if not alone:
                    distance = float(
                        canvas_edits.to_pixel_precision(table[column].kind, np.array([distance]), pixel)[0]
                    )
                shifts[column] = canvas_edits.Shift(distance, pixel, self.port.scales[axis])

        def moved(document: Document) -> Document:
            return document.with_table(
                canvas_edits.move_points(document.table, self._slots, shifts, rounded=alone)
            )

        self._change = moved
        self.session.preview(moved, self._slots)

    def finish(self) -> None:
        label = tr("Move point") if len(self._slots) == 1 else tr("Move points")
        self.session.edit(label, self._change, touched=self._slots, on_canvas=True, seen=self._seen)

    def cancel(self) -> None:
        self.session.cancel()
