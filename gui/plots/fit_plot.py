"""This is the plot on which points are added, moved and nudged."""

from functools import partial

from PySide6.QtCore import QPointF, Qt

from model.base.errors import InputError
from model.base.formatting import listed
from model.base.keys import CONTROL
from model.base.messages import tr
from model.editing import canvas_edits

from .drags import Drag, MovePoints, movable_columns, nudge_step
from .plot import Plot

_MOST_MOVED = 50_000
"""More could not follow the hand within a frame."""


class FitPlot(Plot):
    holds_still = True

    def _is_editable(self) -> bool:
        state = self.session.state
        if state.view.locked:
            self.session.announced.emit(tr("The points are locked."))
        return (
            state.formula is not None
            and self.chart.framed
            and self.cloud is not None
            and not state.view.locked
        )

    def _selection_can_move(self) -> bool:
        if too_many := self.session.state.selection.count > _MOST_MOVED:
            self.session.announced.emit(
                tr("Up to {most:,} points can be moved by hand at once.", most=_MOST_MOVED)
            )
        return not too_many

    def _tell_of_fixed_axes(self) -> None:
        state = self.session.state
        assert state.formula
        for column in (state.table[i] for i in (state.axis, state.formula.response.column) if i is not None):
            if not column.has_levels and canvas_edits.source_of(state.table, column.id) is None:
                sentence = tr("“{name}” cannot be dragged, as its formula cannot be solved for one column.")
                self.session.announced.emit(sentence.format(name=column.name))

    def drag_from(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> Drag | None:
        slot = None if modifiers & Qt.KeyboardModifier.ShiftModifier else self.point_at(position)
        if (
            slot is not None
            and self._is_editable()
            and (slot not in self.session.state.selection or self._selection_can_move())
        ):
            self._tell_of_fixed_axes()
            return MovePoints(self, position, slot)
        return super().drag_from(position, modifiers)

    def click_on_nothing(self, position: QPointF) -> None:
        if not self._is_editable():
            return
        if invented := canvas_edits.invented_columns(self.session.state):
            sentence = tr(
                "A point here would need made-up values of {columns}; "
                "{control}+click adds one at their means.",
                control=CONTROL,
                columns=listed([column.name for column in invented], 3),
            )
            self.session.announced.emit(sentence)
        else:
            self.control_click_on_nothing(position)

    def control_click_on_nothing(self, position: QPointF) -> None:
        if not self._is_editable():
            return
        try:
            x, y = self.data_at(position)
            cells = canvas_edits.new_point(self.session.state, x, y, self.port.pixel_at(x, y))
        except InputError as error:
            self.session.announced.emit(str(error))
            return
        self.session.edit(
            tr("Add point"), lambda d: d.with_table(canvas_edits.add_point(d.table, cells)), on_canvas=True
        )

    def arrow(self, across: int, up: int, times: int) -> None:
        state = self.session.state
        if not state.selection:
            super().arrow(across, up, times)
        elif (
            self._is_editable()
            and self._selection_can_move()
            and (column := movable_columns(state)[abs(up)]) is not None
        ):
            pixel = self.port.pixel[abs(up)]
            distance = (across + up) * times * nudge_step(state.table[column].kind, pixel)
            slots = state.selection.slots
            shift = canvas_edits.Shift(distance, pixel, self.port.scales[abs(up)])
            nudge = partial(canvas_edits.move_points, slots=slots, shifts={column: shift}, rounded=False)
            self.session.edit(
                tr("Nudge"), lambda d: d.with_table(nudge(d.table)), touched=slots, on_canvas=True
            )
