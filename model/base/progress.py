"""Long work reports how far it is, and stops if asked to, at the checkpoints in its loops."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from .errors import Cancelled, InputError
from .messages import tr

T = TypeVar("T")
_LONGEST_FRAME, _SHORTEST_TURN = 0.025, 0.003

between_frames = threading.Event()
"""The window clears this for each frame of a drag. Jobs then wait, and leave it the interpreter."""
between_frames.set()


@dataclass(eq=False)
class Job:
    """This is one run of some work. Any thread may watch it, or set `cancelled`."""

    title: str = ""
    share: float | None = None
    """This says how much is done, from 0 to 1, if the work can tell."""
    cancelled: bool = False
    committed: bool = False
    """This says whether it has changed a file, so that it is too late to cancel."""
    gives_way_at: float = 0
    asked_at: float = field(default_factory=time.monotonic)

    def run(self, work: Callable[[], T]) -> T:
        token = _running.set(self)
        try:
            checkpoint()
            return work()
        except MemoryError:
            raise InputError(tr("There is not enough memory for this; close other programs.")) from None
        finally:
            _running.reset(token)


_running: ContextVar[Job | None] = ContextVar("job", default=None)


def checkpoint(share: float | None = None) -> None:
    """Raise `Cancelled` if this thread's job was cancelled. Outside a job it does nothing."""
    if (job := _running.get()) is None:
        return
    if job.cancelled and not job.committed:
        raise Cancelled
    if share is not None:
        job.share = share
    if not between_frames.is_set() and time.monotonic() > job.gives_way_at:
        between_frames.wait(_LONGEST_FRAME)
        job.gives_way_at = time.monotonic() + _SHORTEST_TURN


def last_checkpoint() -> None:
    """Give the job its last chance to stop, ahead of a step that cannot be taken back."""
    checkpoint()
    if job := _running.get():
        job.committed = True
