"""This is a canvas under the hand: click or drag is decided here, and every plot pans, zooms and selects."""

from __future__ import annotations

import time

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QCursor, QKeyEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from gui.kit import text_size, theme
from model.base.formatting import date_text, exact
from model.base.markup import plain
from model.base.messages import tr
from model.data import edits
from model.data.column import Kind
from model.data.selection import NOTHING, Selection
from model.editing.canvas_edits import to_pixel_precision
from model.workspace.document import Document
from model.workspace.session import Session
from model.workspace.worker import Worker

from .canvas import Canvas
from .drags import BoxSelect, Drag, Pan

_DRAG_PIXELS = 3
_RAISING_SECONDS = 0.2
_LEFT = Qt.MouseButton.LeftButton
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Down: (0, -1), Qt.Key.Key_Up: (0, 1)}
_ZOOM_KEYS = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}


class Plot(Canvas):
    navigable = True

    def __init__(self, session: Session, name: str, worker: Worker | None = None) -> None:
        super().__init__(session, name, worker)
        self.export_name = ""
        """Its chart's name in the catalogue."""
        self._pressed: tuple[QPointF, Qt.KeyboardModifier] | None = None
        self._drag: Drag | None = None
        self._dragged_in = session.state
        self._was_inactive = self._dismissing = self._spent = False
        self._raised_at = 0.0
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._focus_changed)

    @property
    def is_under_the_hand(self) -> bool:
        return super().is_under_the_hand or vars(self).get("_drag") is not None

    def point_at(self, position: QPointF) -> int | None:
        if self.cloud is None:
            return None
        live = [*self.chart.placed(self.chart.live_points())] if self.picture.shown.show_live_points else []
        slot = self.cloud.nearest(
            *self.place_at(position), self.port, theme.GRAB_RADIUS * text_size.scale(), live
        )
        return slot if slot is not None and self.session.state.table.is_live(slot) else None

    def drag_from(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> Drag | None:
        if not self.navigable:
            return None
        return (BoxSelect if modifiers & Qt.KeyboardModifier.ShiftModifier else Pan)(self, position)

    def click_on_nothing(self, position: QPointF) -> None:
        """This is called for a click that has no point under it and no selection to clear."""

    def control_click_on_nothing(self, position: QPointF) -> None:
        """This is called for such a click with Ctrl held."""

    def is_grabbable(self, position: QPointF) -> bool:
        return self.point_at(position) is not None

    def _click(self, position: QPointF, modifiers: Qt.KeyboardModifier, spent: bool) -> None:
        selection = self.session.state.selection
        if (slot := self.point_at(position)) is not None:
            self.session.select(selection.toggled(slot) if modifiers else Selection.of(np.array([slot])))
        elif selection and self.navigable:
            if not modifiers:
                self.session.select(NOTHING)
        elif not spent and self.picture.rect().contains(self.local(position)):
            if modifiers == Qt.KeyboardModifier.ControlModifier:
                self.control_click_on_nothing(position)
            elif not modifiers:
                self.click_on_nothing(position)

    def _focus_changed(self, old: QWidget | None, new: QWidget | None) -> None:
        if new is self and isinstance(old, QLineEdit):
            self._dismissing = True
            QTimer.singleShot(0, self, lambda: setattr(self, "_dismissing", False))

    def _activation_changed(self) -> None:
        if not self.isActiveWindow():
            self.cancel_drag()
        elif self._was_inactive and self.rect().contains(self.mapFromGlobal(QCursor.pos())):
            self._raised_at = time.monotonic()
        self._was_inactive = not self.isActiveWindow()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.WindowActivate, QEvent.Type.WindowDeactivate):
            self._activation_changed()
        return bool(super().event(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == _LEFT:
            self.cancel_drag()
            self._pressed = (event.position(), event.modifiers())
            raising = (
                self._was_inactive and not self.isActiveWindow()
            ) or time.monotonic() - self._raised_at < _RAISING_SECONDS
            self._spent, self._dismissing, self._raised_at = raising or self._dismissing, False, 0.0

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (side := self._axis_at(event.position())) is None:
            self.mousePressEvent(event)
        elif event.button() == _LEFT:
            self.session.axis_chosen.emit(self, side)

    def _axis_at(self, position: QPointF) -> int | None:
        """Return 0 for the x axis, and 1 for the y axis."""
        place = self.local(position)
        if not self.chart.framed:
            return None
        return 0 if place.y() > self.port.height else 1 if place.x() < 0 else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        self._drop_overtaken_drag()
        if self._pressed and (position - self._pressed[0]).manhattanLength() >= _DRAG_PIXELS:
            self._drag, self._pressed = self.drag_from(*self._pressed), None
            self._dragged_in = self.session.state
        if self._drag:
            self._drag.move(position, event.modifiers())
        else:
            grabbable = self.is_grabbable(position)
            self.viewport().setCursor(
                Qt.CursorShape.PointingHandCursor if grabbable else Qt.CursorShape.ArrowCursor
            )
        self.session.pointed.emit(self._describe(position))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == _LEFT:
            self._drop_overtaken_drag()
            drag, pressed, self._drag, self._pressed = self._drag, self._pressed, None, None
            if drag:
                drag.finish()
                self.refresh()
            elif pressed:
                self._click(*pressed, self._spent)

    def _drop_overtaken_drag(self) -> None:
        """An edit that was waiting, or a file that has just opened, may have taken the points away."""
        if self._drag and not self.session.state.still_has(self._dragged_in):
            self._drag, self.picture.box = None, None

    def cancel_drag(self) -> bool:
        drag, self._drag, self._pressed = self._drag, None, None
        if drag:
            drag.cancel()
        return drag is not None

    def leaveEvent(self, event: QEvent) -> None:
        self.session.pointed.emit("")

    def _describe(self, position: QPointF) -> str:
        if not self.chart.framed:
            return ""
        if self._axis_at(position) is not None and not self._drag:
            return tr("Double-click an axis for its title, range and scale.")
        parts = []
        for axis, value, pixel in zip(
            (self.chart.x, self.chart.y), self.place_at(position), self.port.pixel, strict=True
        ):
            if axis.is_log:
                value = float(axis.scale.undo(value))
                pixel = axis.scale.step_at(value, pixel)
            rounded = to_pixel_precision(Kind.DATE if axis.dates else Kind.NUMBER, np.array([value]), pixel)[
                0
            ]
            if not axis.levels:
                parts.append(
                    f"{plain(axis.label)[:24] or 'x'} {date_text(rounded) if axis.dates else exact(rounded)}"
                )
        return "    ".join(parts)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Over an axis, only that axis zooms."""
        if self.navigable and not self._drag:
            factor, place = 0.85 ** (event.angleDelta().y() / 120), self.local(event.position())
            factors = (1 if place.x() < 0 else factor, 1 if place.y() > self.port.height else factor)
            self.move_by_hand(self.port.extent.zoomed(*self.place_at(event.position()), *factors))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, extent = Qt.Key(event.key()), self.port.extent
        if key == Qt.Key.Key_Escape:
            if not self.cancel_drag():
                self.session.select(NOTHING)
        elif self._drag or not self.navigable:
            event.ignore()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.selectAll()
        elif key in ARROWS:
            self.arrow(*ARROWS[key], 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        elif key in _ZOOM_KEYS:
            centre = extent.left + extent.width / 2, extent.bottom + extent.height / 2
            self.move_by_hand(extent.zoomed(*centre, _ZOOM_KEYS[key], _ZOOM_KEYS[key]))
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete()
        else:
            event.ignore()

    def arrow(self, across: int, up: int, times: int) -> None:
        extent = self.port.extent
        self.move_by_hand(extent.shifted(across * times * extent.width / 20, up * times * extent.height / 20))

    def selectAll(self) -> None:
        self.session.select(Selection(self.session.state.table.live()))

    def delete(self) -> None:
        state = self.session.state
        if state.view.locked:
            self.session.announced.emit(tr("The points are locked."))
        elif selection := state.selection:

            def deleted(document: Document) -> Document:
                return document.with_table(edits.delete_rows(document.table, selection.slots, on_canvas=True))

            self.session.edit(tr("Delete points"), deleted, selection.count, on_canvas=True)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """The window offers the menu. A point under the mouse is selected for it first."""
        slot = self.point_at(QPointF(event.pos()))
        if slot is not None and slot not in self.session.state.selection:
            self.session.select(Selection.of(np.array([slot])))
        self.setFocus()
        event.ignore()
