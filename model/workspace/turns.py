"""This is the queue in which edits, and all that must come after them, take their turns."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from ..base.errors import InputError
from .worker import Failed, Worker

T = TypeVar("T")
Task = Callable[[], object]


class Turns(QObject):
    """Tasks run on the GUI thread, in the order in which they were added, and at once if none waits."""

    refused = Signal(str)
    moved = Signal()
    """This is emitted when `busy` may have changed."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self._tasks: deque[Task] = deque()
        self._added_in_turn: list[Task] | None = None

    @property
    def busy(self) -> bool:
        return self.worker.busy or bool(self._tasks)

    @property
    def in_turn(self) -> bool:
        return self._added_in_turn is not None

    def add(self, task: Task) -> None:
        """A task that another one adds belongs to that one's turn, and so goes ahead of the rest."""
        (self._tasks if self._added_in_turn is None else self._added_in_turn).append(task)
        self._advance()

    def hold(self, title: str, work: Callable[[], T], done: Callable[[T], object], failed: Failed) -> None:
        """Keep the present turn until the worker has done `work`."""

        def go_on(handle: Callable[[Any], object], result: object) -> None:
            self._tasks.appendleft(partial(handle, result))
            self._advance()

        self.worker.request(self, work, partial(go_on, done), title, partial(go_on, failed))

    def close(self) -> None:
        self._tasks.clear()
        self.worker.close()

    def _advance(self) -> None:
        if self.in_turn:
            return
        while self._tasks and not self.worker.busy:
            self._added_in_turn = added = list[Task]()
            try:
                self._tasks.popleft()()
            except InputError as error:
                self.refused.emit(str(error))
            except BaseException:
                QTimer.singleShot(0, self, self._advance)  # A fault in one task must not strand the rest.
                raise
            finally:
                self._tasks.extendleft(reversed(added))
                self._added_in_turn = None
        self.moved.emit()
