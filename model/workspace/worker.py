"""This is one background thread. A running job finishes, and the newest request of each kind goes next."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from ..base.errors import Cancelled, InputError
from ..base.progress import Job

T = TypeVar("T")
Failed = Callable[[BaseException], object]


@dataclass(eq=False)
class _Request:
    kind: Hashable
    job: Job
    work: Callable[[], Any]
    deliver: Callable[[Any], object]
    failed: Failed | None
    withdrawn: bool = False


class Worker(QObject):
    """Call it on the GUI thread, where results are delivered too."""

    stopped = Signal(object)
    """This carries the exception that ended a request which `resume` can run again."""
    requested = Signal()
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._executor = ThreadPoolExecutor(1)
        self._running: _Request | None = None
        self._waiting: dict[Hashable, _Request] = {}
        self._stopped: dict[Hashable, _Request] = {}
        self._closed = False
        self._closing = threading.Lock()
        self._finished.connect(self._collect, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._running is not None

    @property
    def job(self) -> Job | None:
        return self._running.job if self._running else None

    def request(
        self,
        kind: Hashable,
        work: Callable[[], T],
        deliver: Callable[[T], object],
        title: str = "",
        failed: Failed | None = None,
    ) -> None:
        """If the work raises or is cancelled, `failed` is told. Without it, the request is kept."""
        if not self._closed:
            self._stopped.pop(kind, None)
            self._waiting[kind] = _Request(kind, Job(title), work, deliver, failed)
            self._start()
            self.requested.emit()

    def withdraw(self, kind: Hashable) -> None:
        """Stop the work of this kind, whose result is no longer wanted. Nobody is told."""
        self._waiting.pop(kind, None)
        self._stopped.pop(kind, None)
        if self._running and self._running.kind == kind:
            self._running.withdrawn = self._running.job.cancelled = True

    def cancel(self) -> None:
        for request in filter(None, (self._running, *self._waiting.values())):
            request.job.cancelled = True

    def resume(self) -> None:
        for request in [*self._stopped.values()]:
            self.request(request.kind, request.work, request.deliver, request.job.title)

    def close(self, *, then: Callable[[], object] | None = None) -> None:
        """Return at once. The running job stops at its next checkpoint, and `then` runs after it."""
        self.cancel()
        if then and self._running:
            self._executor.submit(then)
        with self._closing:
            self._closed = True
        self._running, self._waiting, self._stopped = None, {}, {}
        self._executor.shutdown(wait=False)

    def _start(self) -> None:
        if self._running is None and self._waiting:
            self._running = request = self._waiting.pop(next(iter(self._waiting)))
            self._executor.submit(request.job.run, request.work).add_done_callback(self._hand_over)

    def _hand_over(self, future: Future[Any]) -> None:
        with self._closing:  # Once closed, the QObject may be deleted at any time.
            if not self._closed:
                self._finished.emit(future)

    def _collect(self, future: Future[Any]) -> None:
        request, self._running = self._running, None
        overtaken = request is not None and request.kind in self._waiting
        self._start()
        if request is None or request.withdrawn:
            return
        error = Cancelled() if request.job.cancelled and not request.job.committed else future.exception()
        if error is None:
            request.deliver(future.result())
            return
        if request.failed:
            request.failed(error)
        elif not overtaken:
            self._stopped[request.kind] = request
            self.stopped.emit(error)
        if not isinstance(error, Cancelled | InputError):
            raise error
