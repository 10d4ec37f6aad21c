"""Snapshots of unsaved work, and offering them back after a crash.

Each window has its own snapshot and holds a lock beside it. A snapshot whose lock can be taken
belongs to a window that is gone.
"""

import logging
import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from model.errors import Cancelled, InputError
from model.files.project import SUFFIX, Project, open_project, save_project
from model.state import State
from model.worker import Worker

from .banner import Banner
from .commands.context import Context
from .commands.saving import Saving

_DELAY_MS = 1500


def data_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))


def _lock_of(snapshot: Path) -> QLockFile | None:
    lock = QLockFile(str(snapshot.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # Stale only when its process is gone, however old it is.
    return lock if lock.tryLock(0) else None


def _discard(snapshot: Path) -> None:
    with suppress(OSError):
        for path in (snapshot, *snapshot.parent.glob(f".{snapshot.name}.*.tmp")):
            path.unlink(missing_ok=True)


class Recovery(QObject):
    def __init__(self, context: Context, saving: Saving, offer: Banner) -> None:
        super().__init__(context.window)
        self._context, self._session, self._saving, self._offer = context, context.session, saving, offer
        self.path = data_folder() / "recovery" / f"{secrets.token_hex(8)}{SUFFIX}"
        self.worker = Worker(self)
        self._lock: QLockFile | None = None
        self._orphan: tuple[Path, QLockFile] | None = None
        self._kept: object = None
        self._closing = self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._snapshot)
        self._session.changed.connect(self._follow)

    def _follow(self, _state: State) -> None:
        if self._version() != self._kept and not self._timer.isActive():
            self._timer.start()

    def _version(self) -> object:
        """Not the document itself, which would keep an old copy of every edited block alive."""
        session = self._session
        return (session.state.scene, session.history.revision) if session.unsaved else None

    def _hold_lock(self) -> None:
        with suppress(OSError):  # Writing the snapshot will report it.
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock = self._lock or _lock_of(self.path)

    def _snapshot(self) -> None:
        project = self._saving.project() if self._session.unsaved else None
        self._kept = self._version()
        self._hold_lock()
        self.worker.request("snapshot", lambda: self._write(project), self._report)

    def _write(self, project: Project | None) -> str:
        def give_way(_share: float) -> None:
            if self._closing:
                raise Cancelled

        try:
            if project is None:
                _discard(self.path)
            else:
                save_project(self.path, project, give_way)
        except (InputError, Cancelled) as error:
            return str(error)
        return ""

    def _report(self, problem: str) -> None:
        if problem and not self._warned:
            self._warned = True
            logging.getLogger("slopewise").warning(problem)
            self._context.errors.tell(f"Unsaved work cannot be backed up, so save it soon. {problem}")

    def offer_orphan(self) -> None:
        self._orphan = None
        self._offer.hide()
        for path in sorted(self.path.parent.glob(f"*{SUFFIX}"), key=_modified, reverse=True):
            if path != self.path and (lock := _lock_of(path)):
                self._orphan = (path, lock)
                when = datetime.fromtimestamp(_modified(path)).strftime("%Y-%m-%d %H:%M")
                self._offer.tell(
                    f"Slopewise stopped with unsaved work from {when}.",
                    {"Restore it": self.restore, "Discard it": self._drop},
                )
                return

    def restore(self) -> None:
        if self._orphan is None:
            return
        path = self._orphan[0]

        def load(project: Project) -> None:
            self._saving.path = None
            self._session.load(project.document, project.view, saved=False)
            # It becomes this window's snapshot, so the work is never without one.
            self._hold_lock()
            self.worker.request("adopt", lambda: path.replace(self.path), lambda _: self._release())

        self._context.jobs.run(
            "Restoring",
            lambda progress: open_project(path, progress),
            lambda p: self._saving.once_safe(lambda: load(p)),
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
        """For a window that is closed on purpose."""
        self._closing = True
        self._timer.stop()
        self.worker.close()
        _discard(self.path)
        for lock in (self._lock, self._orphan and self._orphan[1]):
            if lock:
                lock.unlock()


def _modified(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0
