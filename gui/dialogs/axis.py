"""This dialog sets an axis's title, range and scale."""

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from gui.kit.widgets import column, form, label, say
from model.base.errors import InputError
from model.base.formatting import date_text, exact, short
from model.base.messages import tr
from model.charts.chart import Axis
from model.workspace.looks import AxisLook, with_look
from model.workspace.session import Session

from .base import Dialog

MARKUP_HINT = tr("Write {raised} or {lowered} to raise or lower a part.", raised="x^{2}", lowered="C_{max}")


class AxisDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, axis: Axis, shown: tuple[float, float]) -> None:
        """`shown` has the axis's present ends, in the plot's units."""
        super().__init__(parent, tr("Axis"), tr("OK"))
        self._session, self._axis, look = session, axis, axis.look
        self.title = QLineEdit(axis.name if look.title is None else look.title)
        self.title.setMinimumWidth(260)
        self.ends = [QLineEdit(), QLineEdit()]
        for field, end, now in zip(self.ends, (look.low, look.high), shown, strict=True):
            value = axis.scale.undo(now) if axis.is_log else now
            field.setText("" if end is None else date_text(end) if axis.dates else exact(end))
            now_text = date_text(value)[:16] if axis.dates else short(value, 3)
            field.setPlaceholderText(tr("automatic, now {value}", value=now_text))
            field.setEnabled(not axis.levels)
        self.log = QCheckBox(tr("Log scale"))
        self.log.setChecked(axis.is_log)
        self.log.setAccessibleName(tr("Log scale"))
        self.log.setEnabled(axis.may_be_log)
        self.problem = label(role="error", wrap=True)
        self.problem.hide()
        lines = [(tr("Title"), self.title), (tr("From"), self.ends[0]), (tr("To"), self.ends[1])]
        for name, field in lines:
            field.setAccessibleName(name)
        hint = label(MARKUP_HINT, "muted")
        self.setLayout(
            column(
                form(lines[0], ("", hint), *lines[1:], ("", self.log)), self.problem, self.buttons, margin=12
            )
        )

    def _look(self) -> AxisLook:
        axis = self._axis
        low, high = (axis.value_of(field.text()) for field in self.ends)
        title = None if self.title.text() == axis.name else self.title.text()
        return axis.checked(AxisLook(axis.name, title, self.log.isChecked(), low, high))

    def accept(self) -> None:
        try:
            look = self._look()
        except InputError as error:
            say(self.problem, str(error))
            return
        self._session.show(axes=with_look(self._session.state.view.axes, look))
        super().accept()
