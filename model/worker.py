"""One background thread. A running job finishes, and the newest request of each kind goes next."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

T = TypeVar("T")


class Worker(QObject):
    """Call it on the GUI thread, where results are delivered too."""

    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._executor = ThreadPoolExecutor(1)
        self._waiting: dict[Hashable, tuple[Callable[[], Any], Callable[[Any], None]]] = {}
        self._deliver: Callable[[Any], None] | None = None
        self._closed = False
        self._finished.connect(self._collect, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._deliver is not None or bool(self._waiting)

    def request(self, kind: Hashable, job: Callable[[], T], deliver: Callable[[T], None]) -> None:
        if not self._closed:
            self._waiting[kind] = (job, deliver)
            self._start()

    def withdraw(self, kind: Hashable) -> None:
        self._waiting.pop(kind, None)

    def close(self) -> None:
        self._closed = True
        self._waiting.clear()
        self._executor.shutdown()
        self._deliver = None

    def _start(self) -> None:
        if self._deliver is None and self._waiting:
            job, self._deliver = self._waiting.pop(next(iter(self._waiting)))
            self._executor.submit(job).add_done_callback(self._finished.emit)

    def _collect(self, future: Future[Any]) -> None:
        deliver, self._deliver = self._deliver, None
        self._start()
        if deliver is not None:
            deliver(future.result())
