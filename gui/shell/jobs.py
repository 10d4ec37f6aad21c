"""This shows the background work that takes more than a moment, with its progress and Cancel."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from gui.kit.widgets import label, link, row
from model.base.messages import tr
from model.workspace.session import Session
from model.workspace.worker import Worker

_MOMENT_SECONDS = 0.3
_LOOK_EVERY_MS = 100


class Jobs(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: Worker | None = None
        self.title, self._bar = label(), QProgressBar()
        self._bar.setAccessibleName(tr("Progress"))
        self._bar.setTextVisible(False)
        self._bar.setFixedSize(130, 10)
        self.cancel = link(tr("Cancel"), self._cancel)
        self.setLayout(row(self.title, self._bar, self.cancel))
        self._timer = QTimer(self, interval=_LOOK_EVERY_MS)
        self._timer.timeout.connect(self._look)
        for worker in session.workers:
            worker.requested.connect(self._watch)
        self.hide()

    def _watch(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _cancel(self) -> None:
        if self._shown:
            self._shown.cancel()

    def _look(self) -> None:
        if not self._session.busy:
            self._timer.stop()
        self._shown = None
        for worker in self._session.workers:
            if (job := worker.job) and job.title and time.monotonic() - job.asked_at > _MOMENT_SECONDS:
                self._shown = worker
                self.title.setText(f"{job.title}…")
                self._bar.setMaximum(0 if job.share is None else 100)
                self._bar.setValue(round(100 * (job.share or 0)))
                break
        self.setVisible(self._shown is not None)
