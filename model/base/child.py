"""Work in a child process, for libraries that would hold the interpreter or could crash it."""

import multiprocessing
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import Any

from .progress import checkpoint


@contextmanager
def child_process(work: Callable[..., None], *arguments: object) -> Iterator[Connection]:
    """Give our end of a pipe, whose other end is the last argument of `work`. The child ends with it."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=work, args=(*arguments, theirs), daemon=True)
    child.start()
    theirs.close()
    try:
        yield ours
    finally:
        child.kill()
        child.join()
        ours.close()


def next_from(child: Connection) -> Any:
    """Wait for the child's next message, or for Cancel. Raise EOFError if it has stopped."""
    try:
        while not child.poll(0.05):
            checkpoint()
    except BrokenPipeError:  # This is how Windows tells of it.
        raise EOFError from None
    return child.recv()
