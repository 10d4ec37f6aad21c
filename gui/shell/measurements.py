"""This tells the user when the mouse first changes measured data, and locks such data for those who ask."""

from PySide6.QtCore import QObject, QSettings, QTimer

from gui.commands.context import Context
from gui.kit.banner import Banner
from model.base.messages import tr
from model.workspace.state import State

_SETTING = "lock_measurements"


class MeasurementGuard(QObject):
    def __init__(self, context: Context, banner: Banner) -> None:
        super().__init__(context.window)
        self._session, self._banner = context.session, banner
        self._always = context.action(_SETTING, tr("Al&ways lock my data"), self._remember, checkable=True)
        self._always.setChecked(bool(QSettings().value(_SETTING, False, bool)))
        self._scene, self._revision = self._session.state.scene, self._session.history.revision
        self._was_measured = False
        self._first_change: int | None = None
        self._session.changed.connect(self._follow)

    def _follow(self, state: State) -> None:
        earlier, self._revision = self._revision, self._session.history.revision
        if state.scene != self._scene:
            self._scene, self._was_measured, self._first_change = state.scene, False, None
            self._banner.hide()
        elif self._revision != earlier:
            self._follow_history(state)
        if state.table.measured and not self._was_measured:
            self._was_measured = True
            if self._always.isChecked():
                QTimer.singleShot(0, self, self._lock)  # The other views have yet to hear of this state.

    def _follow_history(self, state: State) -> None:
        if self._first_change is None:
            if state.on_canvas and state.table.measured and state.table.changes.rows:
                self._first_change = self._revision
                self._tell()
        elif self._revision < self._first_change:
            self._banner.hide()
        elif not self._banner.isHidden():
            self._tell()

    def _tell(self) -> None:
        offers = {tr("Lock points"): self._lock, tr("Always lock my data"): self._always_lock}
        if self._revision == self._first_change:
            offers = {tr("Undo"): self._session.undo} | offers
        self._banner.tell(
            tr("That changed your measurements. The change is marked, and counted in exports."), offers
        )

    def _lock(self) -> None:
        self._session.show(locked=True)
        self._banner.hide()

    def _always_lock(self) -> None:
        self._always.setChecked(True)
        self._remember()

    def _remember(self) -> None:
        QSettings().setValue(_SETTING, self._always.isChecked())
        if self._always.isChecked() and self._session.state.table.measured:
            self._lock()
