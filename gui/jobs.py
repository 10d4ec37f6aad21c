"""File work off the GUI thread, with progress and Cancel once it takes more than a moment."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from model.errors import Cancelled, InputError, Progress
from model.worker import Worker

from .widgets import label, link, row

T = TypeVar("T")
_MOMENT_MS = 150


@dataclass(eq=False)
class _Job:
    title: str
    share: float = 0.0
    cancelled: bool = False

    def progress(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share


class Jobs(QWidget):
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._worker = Worker(self)
        self._jobs: list[_Job] = []
        self._title, self._bar = label(), QProgressBar()
        self._bar.setAccessibleName("Progress")
        self._bar.setTextVisible(False)
        self._bar.setFixedSize(130, 10)
        self.setLayout(row(self._title, self._bar, link("Cancel", self.cancel)))
        self._timer = QTimer(self, interval=_MOMENT_MS)
        self._timer.timeout.connect(self._show_progress)
        self.hide()

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def run(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        refused: Callable[[InputError], None] | None = None,
    ) -> None:
        """`done` is not called if the work is cancelled or refused."""
        job = _Job(title)

        def attempt() -> tuple[T] | Exception:
            try:
                job.progress(0)
                return (work(job.progress),)
            except Exception as error:  # Passed to the GUI thread, which deals with it.
                return error

        def finish(result: tuple[T] | Exception) -> None:
            self._jobs.remove(job)
            if not self._jobs:
                self._timer.stop()
                self.hide()
            if isinstance(result, tuple):
                if not job.cancelled:
                    done(result[0])
            elif isinstance(result, InputError) and refused:
                refused(result)
            elif isinstance(result, InputError):
                self.failed.emit(str(result))
            elif not isinstance(result, Cancelled):
                raise result

        self._jobs.append(job)
        self._timer.start()
        self._worker.request(job, attempt, finish)

    def when_idle(self, then: Callable[[], object]) -> None:
        """At once, or after the jobs that are under way, so that closing cuts no export short."""
        if self.busy:
            self.run("Finishing", lambda _: None, lambda _: then())
        else:
            then()

    def cancel(self) -> None:
        for job in self._jobs:
            job.cancelled = True

    def stop(self) -> None:
        self.cancel()
        self._worker.close()

    def _show_progress(self) -> None:
        self._title.setText(f"{self._jobs[0].title}…")
        self._bar.setValue(round(100 * self._jobs[0].share))
        self.show()
