"""These are the ways in which work stops without a fault in the program."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from .messages import tr

OPEN_FILES_ARE_LOCKED = sys.platform == "win32"


class InputError(ValueError):
    """Something the user can put right. The message is one sentence, written for them."""


class Cancelled(Exception):
    """The user stopped a long job."""


@contextmanager
def about_file(name: str) -> Iterator[None]:
    """Put the file's name before any refusal, and make one of a file that cannot be read."""
    try:
        yield
    except OSError as error:
        if OPEN_FILES_ARE_LOCKED and isinstance(error, PermissionError):
            sentence = tr(
                "{name} cannot be read. If it is open in another program, close it first.", name=name
            )
            raise InputError(sentence) from error
        reason = error.strerror or error
        raise InputError(
            tr("{name}: {reason}; check the name and the folder.", name=name, reason=reason)
        ) from error
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
