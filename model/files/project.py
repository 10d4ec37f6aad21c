"""The .slopewise file: a zip of one JSON description and the tables' parts. See docs/files.md."""

import json
import struct
import zipfile
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .. import limits
from ..data.column import LAYERS, Kind
from ..data.table import Table
from ..document import Document, View
from ..errors import InputError, Progress, about_file, unwatched
from ..regression.spec import ROBUST_KINDS, Spec
from .atomic import writing
from .plain import from_plain, to_plain
from .stored_table import Step, StoredTable, read_table, require, write_table

SUFFIX = ".slopewise"
FORMAT_VERSION = 1
_DESCRIPTION = "project.json"
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, struct.error, EOFError, KeyError, TypeError, ValueError,
    RuntimeError, OverflowError,
)  # fmt: skip


@dataclass(frozen=True)
class Project:
    document: Document
    view: View


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def _stepper(progress: Progress, total: int) -> Step:
    done = 0

    def step(count: int) -> None:
        nonlocal done
        done += count
        progress(min(done / max(total, 1), 1))

    return step


def save_project(path: Path, project: Project, progress: Progress = unwatched) -> None:
    source = replace(project.document.source, path="")  # A folder's name can tell more than is meant.
    project = replace(project, document=replace(project.document, source=source))
    columns = project.document.table.columns
    step = _stepper(progress, sum(getattr(c, name).nbytes for c in columns for name in LAYERS))
    with writing(path) as file, zipfile.ZipFile(file, "w") as archive:
        stored: dict[Table, StoredTable] = {}

        def store(table: Table) -> Any:
            if table not in stored:
                stored[table] = write_table(archive, f"table{len(stored)}", table, step)
            return to_plain(stored[table], {})

        description = {"format": "slopewise", "version": FORMAT_VERSION} | to_plain(project, {Table: store})
        archive.writestr(_DESCRIPTION, json.dumps(description, indent=1, allow_nan=False))


def open_project(path: Path, progress: Progress = unwatched) -> Project:
    with about_file(path.name), path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _read(archive, progress)
        except InputError:
            raise
        except (*_DAMAGE, OSError) as error:
            raise InputError("This project is damaged or cut short; open a copy of it.") from error


def _read(archive: zipfile.ZipFile, progress: Progress) -> Project:
    size = sum(member.file_size for member in archive.infolist())
    limits.UNPACKED_BYTES.check(size, "The project")
    description = json.loads(archive.read(_DESCRIPTION))
    require(isinstance(description, dict) and description.pop("format") == "slopewise")
    if (version := description.pop("version")) > FORMAT_VERSION:
        raise InputError(f"This project is from a newer Slopewise (format {version}); update to open it.")
    step = _stepper(progress, size)
    tables: dict[StoredTable, Table] = {}

    def load(value: Any) -> Table:
        stored = from_plain(StoredTable, value, {})
        if stored not in tables:
            tables[stored] = read_table(archive, stored, step)
        return tables[stored]

    project: Project = from_plain(Project, description, {Table: load})
    document = project.document
    _check_spec(document.spec, document.table)
    if document.pinned:
        _check_spec(document.pinned.spec, document.pinned.table)
    require(document.folds >= 2 and 0 <= document.hold_out.share < 1 and document.hold_out.seed >= 0)
    if extent := project.view.extent:
        require(extent[0] < extent[1] and extent[2] < extent[3])
    return project


def _check_spec(spec: Spec, table: Table) -> None:
    parts = (spec.response, spec.weights, *spec.categories, *spec.filters)
    require({*spec.predictor_columns, *(part.column for part in parts if part)} <= table.by_id.keys())
    require(all(spec.terms) and spec.degree >= 1 and 0 < spec.level < 1)
    require(spec.robust in (None, *ROBUST_KINDS))
    for row_filter in spec.filters:
        if (column := table[row_filter.column]).kind is Kind.TEXT:
            require(all(0 <= level < len(column.labels) for level in row_filter.levels or [-1]))
