"""The two ways in which work stops without a fault in the program."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Told the share of a long job that is done. It stops the job by raising `Cancelled`."""


class InputError(ValueError):
    """Something the user can put right. The message is one sentence, written for them."""


class Cancelled(Exception):
    """The user stopped a long job."""


def unwatched(_share: float) -> None:
    """The `Progress` of a job that nobody follows."""
