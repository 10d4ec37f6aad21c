"""Work in a child process, for libraries that would hold the interpreter or could crash it."""

import multiprocessing
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from types import ModuleType
from typing import Any

from .progress import checkpoint

_STARTING = threading.Lock()


@contextmanager
def child_process(work: Callable[..., None], *arguments: object) -> Iterator[Connection]:
    """Give our end of a pipe, whose other end is the last argument of `work`. The child ends with it."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=work, args=(*arguments, theirs), daemon=True)
    with _without_main():
        child.start()
    theirs.close()
    try:
        yield ours
    finally:
        child.kill()
        child.join()
        ours.close()


@contextmanager
def _without_main() -> Iterator[None]:
    """Or else the child would run the user's script again, which need have no guard against that."""
    with _STARTING:
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main


def next_from(child: Connection) -> Any:
    """Wait for the child's next message, or for Cancel. Raise EOFError if it has stopped."""
    try:
        while not child.poll(0.05):
            checkpoint()
    except BrokenPipeError:  # This is how Windows tells of it.
        raise EOFError from None
    return child.recv()
