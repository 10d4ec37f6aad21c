"""A file is written so that it is either whole or untouched, and nothing is left behind."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..base.errors import OPEN_FILES_ARE_LOCKED, InputError
from ..base.messages import tr
from ..base.progress import last_checkpoint

_DRAFTS = ".slopewise-draft-"
_LOCK = "lock"
_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8, 0)
"""These are the seconds between tries to replace a file that is in use."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a path to write to, which takes the place of `path` once it is safely on disk.

    It lies in a folder of its own beside `path`, where the writer may keep other scratch files.
    """
    target = path.resolve()
    folder = target.with_name(_DRAFTS + os.urandom(4).hex())
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise PermissionError(errno.EACCES, tr("It is read-only, or not a plain file"))
        clear_abandoned_drafts(target.parent)
        folder.mkdir()
        with (folder / _LOCK).open("wb") as lock:
            with suppress(OSError):  # Some network drives have no locks.
                _hold(lock)
            (draft := folder / "draft").touch()
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            last_checkpoint()
            _replace_when_free(draft, target, path.name)
    except OSError as error:
        reason = error.strerror or error
        raise InputError(
            tr("{name} could not be written ({reason}); nothing was changed.", name=path.name, reason=reason)
        ) from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _replace_when_free(draft: Path, target: Path, name: str) -> None:
    """Windows replaces no file that is open, as it is in Excel, or for a moment in a virus scanner."""
    for pause in _PAUSES:
        try:
            draft.replace(target)
        except PermissionError:
            if not OPEN_FILES_ARE_LOCKED:
                raise
            time.sleep(pause)
        else:
            return
    raise InputError(tr("{name} is open in another program; close it first. Nothing was changed.", name=name))


def clear_abandoned_drafts(folder: Path) -> None:
    """Remove what a program left here when it was killed while writing."""
    for lock in folder.glob(f"{_DRAFTS}*/{_LOCK}"):
        with suppress(OSError):
            with lock.open("r+b") as file:
                _hold(file)
            lock.unlink()  # Windows refuses this while the writer has it open.
            shutil.rmtree(lock.parent)


def _hold(file: BinaryIO) -> None:
    """Lock a file until it is closed or its process ends. Raise OSError if another holds it."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    with replacing(path) as draft, draft.open("wb") as file:
        yield file


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with writing(path) as file:
        file.write(text.encode(encoding, "replace"))
