"""Writing a file so that it is either whole or untouched."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path beside `path` to write to, which takes its place once it is safely on disk."""
    target = path.resolve()
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise PermissionError(errno.EACCES, "It is read-only, or not a plain file")
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        reason = error.strerror or error
        raise InputError(f"{path.name} could not be written ({reason}); nothing was changed.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    with replacing(path) as draft, draft.open("wb") as file:
        yield file


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with writing(path) as file:
        file.write(text.encode(encoding))
