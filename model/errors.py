"""The two ways in which work stops without a fault in the program."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[float], None]
"""Told the share of a long job that is done. It stops the job by raising `Cancelled`."""


class InputError(ValueError):
    """Something the user can put right. The message is one sentence, written for them."""


class Cancelled(Exception):
    """The user stopped a long job."""


def unwatched(_share: float) -> None:
    """The `Progress` of a job that nobody follows."""


@contextmanager
def about_file(name: str) -> Iterator[None]:
    """Puts the file's name before any refusal, and makes one of a file that cannot be read."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}; check the name and the folder.") from error
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
