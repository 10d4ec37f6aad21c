"""The sidebar keeps the results in sight. Where room is short, the choices above them give way and scroll."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget

from gui.kit.widgets import scrolling
from model.base.messages import tr
from model.workspace.session import Session
from model.workspace.state import State

from .choices import Choices
from .results import Results

_LEAST_SHARES = {False: 0.24, True: 0.6}
"""The choices keep this much of the height, by whether the user has asked for more options."""
_METHOD_SHARE = 0.37
"""They take up to this much, if that keeps the choice of method in sight."""


class Sidebar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName(tr("Model and results"))
        self._session, self._scene = session, session.state.scene
        self.choices, self.results = Choices(session), Results(session)
        self.scroll_area = scrolling(self.choices, tr("Model"))
        self.scroll_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for part in (self.scroll_area, self.results):
            part.setParent(self)
        self.setFocusProxy(self.choices.response)
        self.setMinimumSize(290, 420)
        for watched in (self, self.choices, self.results):
            watched.installEventFilter(self)
        self.choices.more.toggled.connect(self._show_options)
        session.changed.connect(self._follow)
        self._follow(session.state)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        moves = event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest)
        if moves and self._session.state.before_gesture is None:
            self._share_height()
        return False

    def _share_height(self) -> None:
        """No layout of Qt's will do, as they take the height of wrapped text to be a minimum."""
        wanted = self.choices.heightForWidth(self.scroll_area.viewport().width())
        wanted = wanted if wanted >= 0 else self.choices.sizeHint().height()
        spare = self.height() - self.results.heightForWidth(self.width())
        least = round(_LEAST_SHARES[self.choices.more.isChecked()] * self.height())
        method = self.choices.fit.settings if self.choices.fit.settings.isVisible() else self.choices.shape
        if (down_to_method := method.geometry().bottom() + 4) <= _METHOD_SHARE * self.height():
            least = max(least, down_to_method)
        least = min(least, self.height() - self.results.minimumSizeHint().height())
        height = min(wanted, max(spare, least))
        if (more := self.choices.more.geometry()).top() < height < more.bottom():
            height = more.bottom() + 1
        self.scroll_area.setGeometry(0, 0, self.width(), height)
        self.results.setGeometry(0, height, self.width(), self.height() - height)

    def _show_options(self, unfolded: bool) -> None:
        if unfolded:
            QTimer.singleShot(
                0, self, lambda: self.scroll_area.ensureWidgetVisible(self.choices.options, 0, 0)
            )

    def _follow(self, state: State) -> None:
        self.results.refresh(state)
        self.choices.fit.follow(state)
        if state.before_gesture is None:
            self.choices.refresh(state)
        if state.scene != self._scene:
            self._scene = state.scene
            self.scroll_area.verticalScrollBar().setValue(0)
            self.results.coefficients.start_afresh()
