"""These save and open a project's zip."""

import json
import math
import struct
import zipfile
import zlib
from itertools import count
from pathlib import Path
from typing import Any

import msgspec

from ...base import limits
from ...base.errors import InputError, about_file
from ...base.messages import tr
from ...editing.column_edits import for_passing_on
from ...workspace.view import Project
from ..atomic import clear_abandoned_drafts, writing
from . import schema
from .description import describe, rebuild
from .migrations import MIGRATIONS
from .tables import Meter, read_table, stored_bytes, write_table

_DESCRIPTION = "project.json"
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, struct.error, msgspec.MsgspecError, EOFError, LookupError, TypeError,
    ValueError, AttributeError, RuntimeError, OverflowError, OSError,
)  # fmt: skip


def save_project(path: Path, project: Project) -> None:
    project = Project(for_passing_on(project.document), project.view)
    meter, numbers = Meter(stored_bytes(project.document.table)), count()
    with writing(path) as file, zipfile.ZipFile(file, "w") as archive:
        described = describe(
            project, lambda table: write_table(archive, f"table{next(numbers)}", table, meter)
        )
        description = msgspec.to_builtins(described, enc_hook=_plain)
        msgspec.convert(description, schema.Project)  # What would not open again must replace nothing.
        archive.writestr(_DESCRIPTION, json.dumps(description, indent=1, allow_nan=False))


def open_project(path: Path) -> Project:
    clear_abandoned_drafts(path.parent)
    with about_file(path.name), path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _read(archive)
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(tr("This project is damaged or cut short; open a copy of it.")) from error


def _read(archive: zipfile.ZipFile) -> Project:
    size = sum(member.file_size for member in archive.infolist())
    limits.UNPACKED_BYTES.check(size)
    description = json.loads(archive.read(_DESCRIPTION), parse_float=_finite, parse_constant=_finite)
    if (version := description["version"]) > schema.VERSION:
        raise InputError(
            tr(
                "This project is from a newer Slopewise (format {version}); update to open it.",
                version=version,
            )
        )
    while description["version"] < schema.VERSION:
        description = MIGRATIONS[description["version"]](description)
    described, meter = msgspec.convert(description, schema.Project), Meter(size)
    return rebuild(described, [read_table(archive, table, meter) for table in described.tables])


def _finite(text: str) -> float:
    schema.require(math.isfinite(number := float(text)))
    return number


def _plain(value: Any) -> str | float:
    """msgspec knows neither translated texts nor numpy's numbers."""
    return str.__str__(value) if isinstance(value, str) else float(value)
