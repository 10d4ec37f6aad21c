"""This is the status bar: which rows are used, what was changed, what is running, where the mouse is."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSizePolicy, QStatusBar, QWidget

from gui.commands.context import Context
from gui.kit.widgets import label, link, row, tooltip
from model.base.messages import tr, trn
from model.reports import summary
from model.workspace.state import State

from .jobs import Jobs

_MESSAGE_MS = 5000


class Status(QStatusBar):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setAccessibleName(tr("Status"))
        self.setSizeGripEnabled(False)
        self.account, self.message, self.position = label(), label(role="heading"), label(role="muted")
        self.account.setAccessibleName(tr("Rows used"))
        self.account.setMinimumWidth(1)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.position.setFixedWidth(330)
        self.position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._revertible = context.actions["revert"]
        self.revert = link(tr("Revert"), self._revertible.trigger, tr("Put every edited value back"))
        self.jobs = Jobs(context.session)
        content = QWidget()
        content.setFixedHeight(self.revert.sizeHint().height())
        content.setLayout(
            layout := row(
                self.account,
                self.revert,
                self.message,
                self.jobs,
                self.position,
                margin=(8, 0),
                spacing=10,
            )
        )
        layout.setStretch(2, 1)
        self.addPermanentWidget(content, 1)
        self._timer = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._timer.timeout.connect(self.message.clear)
        context.session.announced.connect(self._announce)
        context.session.changed.connect(self._follow)
        self._follow(context.session.state)

    def _announce(self, text: str) -> None:
        self.message.setText(text)
        self._timer.start()

    def _follow(self, state: State) -> None:
        table, survey = state.table, state.survey
        if survey:
            parts = [summary.rows_used(survey, table), *summary.unused_rows(survey, table)]
        else:
            parts = [trn("{count} row", "{count:,} rows", table.order.count)]
        if state.selection:
            parts.append(tr("{count:,} selected", count=state.selection.count))
        parts += summary.changed_rows(table.changes)
        if (text := " · ".join(parts)) != self.account.text():
            self.account.setText(text)
            self.account.setToolTip(tooltip("\n".join(parts)))
        self.account.setEnabled(state.fit_is_current)
        self.revert.setVisible(self._revertible.isEnabled())
