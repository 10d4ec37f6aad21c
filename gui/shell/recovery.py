"""This takes snapshots of unsaved work, and offers them back after a crash.

Each window has its own snapshot and holds a lock beside it. A snapshot whose lock can be taken
belongs to a window that is gone.
"""

import logging
import os
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from gui.commands.context import Context
from gui.commands.saving import Saving
from gui.kit.banner import Banner
from model.base.messages import tr
from model.files.atomic import clear_abandoned_drafts
from model.files.project.file import SUFFIX, ProjectFile
from model.workspace.state import State
from model.workspace.view import Project
from model.workspace.worker import Worker

_DELAY_MS = 1500
_RETRY_MS = 5000


def data_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))


def _lock_of(snapshot: Path) -> QLockFile | None:
    lock = QLockFile(str(snapshot.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # Stale only when its process is gone, however old it is.
    # Qt never finds an empty lock stale, or one from another host, but it does not remove one that is held.
    return lock if lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0)) else None


def _discard(snapshot: Path) -> None:
    with suppress(OSError):
        snapshot.unlink(missing_ok=True)


class Recovery(QObject):
    def __init__(self, context: Context, saving: Saving, offer: Banner) -> None:
        super().__init__(context.window)
        self._context, self._session, self._saving, self._offer = context, context.session, saving, offer
        self.path = data_folder() / "recovery" / f"{os.urandom(8).hex()}{SUFFIX}"
        self.worker = Worker(self)
        self._lock: QLockFile | None = None
        self._orphan: tuple[Path, QLockFile] | None = None
        self._kept: object = None
        self._problem = ""
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._snapshot)
        self._session.changed.connect(self._follow)

    def _follow(self, _state: State) -> None:
        if self._version() != self._kept and not self._timer.isActive():
            self._timer.start(_DELAY_MS)

    def _version(self) -> object:
        """Name the version. The document itself would keep an old copy of every edited block alive."""
        session = self._session
        scene, view = session.state.scene, session.state.view
        return (scene, session.history.revision, view.axes, view.figure) if session.unsaved else None

    def _hold_lock(self) -> None:
        with suppress(OSError):  # Writing the snapshot will report it.
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock = self._lock or _lock_of(self.path)

    def _snapshot(self) -> None:
        project = self._saving.project() if self._session.unsaved else None
        self._kept = self._version()
        self._hold_lock()
        write = partial(ProjectFile(self.path).save, project) if project else partial(_discard, self.path)
        self.worker.request("snapshot", write, self._withdraw_warning, failed=self._retry)

    def _retry(self, error: BaseException) -> None:
        self._kept = object()
        self._timer.start(_RETRY_MS)
        if not self._problem:
            self._problem = tr("Unsaved work cannot be backed up, so save it soon. {reason}", reason=error)
            logging.getLogger("slopewise").warning(self._problem)
            self._context.errors.tell(self._problem)

    def _withdraw_warning(self, _: None) -> None:
        if self._problem and self._context.errors.label.text() == self._problem:
            self._context.errors.hide()
        self._problem = ""

    def offer_orphan(self) -> None:
        self._orphan = None
        self._offer.hide()
        clear_abandoned_drafts(self.path.parent)
        for path in sorted(self.path.parent.glob(f"*{SUFFIX}"), key=_modified, reverse=True):
            if path != self.path and (lock := _lock_of(path)):
                self._orphan = (path, lock)
                when = datetime.fromtimestamp(_modified(path)).strftime("%Y-%m-%d %H:%M")
                self._offer.tell(
                    tr("Slopewise stopped with unsaved work from {time}.", time=when),
                    {tr("Restore it"): self.restore, tr("Discard it"): self._drop},
                )
                return

    def restore(self) -> None:
        if self._orphan is None:
            return
        path = self._orphan[0]

        def load(project: Project) -> None:
            self._saving.load(project, None, saved=False)
            # It becomes this window's snapshot, so the work is never without one.
            self._hold_lock()
            self.worker.request(
                "adopt", partial(path.replace, self.path), lambda _: self._release(), failed=self._retry
            )

        self._session.work_on_file(
            tr("Restoring"), ProjectFile(path).open, lambda p: self._saving.once_safe(partial(load, p))
        )

    def _drop(self) -> None:
        if self._orphan:
            _discard(self._orphan[0])
        self._release()

    def _release(self) -> None:
        if self._orphan:
            self._orphan[1].unlock()
        self.offer_orphan()

    def close(self) -> None:
        """Discard the snapshot, as the window is being closed on purpose."""
        self._timer.stop()
        self.worker.close(then=partial(_discard, self.path))
        _discard(self.path)
        for lock in (self._lock, self._orphan and self._orphan[1]):
            if lock:
                lock.unlock()


def _modified(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0
