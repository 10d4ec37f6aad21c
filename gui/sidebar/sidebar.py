"""The sidebar keeps the results in sight. Where room is short, the choices above them give way and scroll."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget

from gui.kit.widgets import column, scrolling
from model.base.messages import tr
from model.workspace.session import Session
from model.workspace.state import State

from .choices import Choices
from .results import Results

_LEAST_SHARES = {False: 0.24, True: 0.55}
"""The choices keep this much of the height, by whether the user has asked for more options."""


class Sidebar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName(tr("Model and results"))
        self._session, self._scene = session, session.state.scene
        self.choices, self.results = Choices(session), Results(session)
        self.scroll_area = scrolling(self.choices, tr("Model"))
        self.scroll_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self.scroll_area, self.results, spacing=0))
        self.setFocusProxy(self.choices.response)
        self.setMinimumWidth(290)
        for part in (self, self.choices, self.results):
            part.installEventFilter(self)
        self.choices.more.toggled.connect(self._show_options)
        session.changed.connect(self._follow)
        self._follow(session.state)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        moves = event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest)
        if moves and self._session.state.before_gesture is None:
            self._share_height()
        return False

    def _share_height(self) -> None:
        wanted = self.choices.heightForWidth(self.scroll_area.viewport().width())
        wanted = wanted if wanted >= 0 else self.choices.sizeHint().height()
        spare = self.height() - self.results.heightForWidth(self.width())
        least = round(_LEAST_SHARES[self.choices.more.isChecked()] * self.height())
        self.scroll_area.setFixedHeight(min(wanted, max(spare, least)))

    def _show_options(self, unfolded: bool) -> None:
        if unfolded:
            QTimer.singleShot(
                0, self, lambda: self.scroll_area.ensureWidgetVisible(self.choices.options, 0, 0)
            )

    def _follow(self, state: State) -> None:
        self.results.refresh(state)
        if state.before_gesture is None:
            self.choices.refresh(state)
        if state.scene != self._scene:
            self._scene = state.scene
            self.scroll_area.verticalScrollBar().setValue(0)
            self.results.coefficients.start_afresh()
