"""This is a project's place on disk. The format's code is loaded only when a project is opened or saved."""

from dataclasses import dataclass
from pathlib import Path

from ...base.errors import InputError
from ...base.messages import tr
from ...workspace.view import Project

SUFFIX = ".slopewise"


class ChangedElsewhere(InputError):
    """Saving would erase what another window or program has saved."""


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def stamp(path: Path) -> tuple[int, ...] | None:
    """This changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


@dataclass
class ProjectFile:
    """It remembers the file as it was when last opened or saved from here."""

    path: Path
    _known: tuple[int, ...] | None = None

    def open(self) -> Project:
        from .archive import open_project

        self._known = stamp(self.path)
        return open_project(self.path)

    def save(self, project: Project) -> None:
        from .archive import save_project

        if self._known is not None and stamp(self.path) not in (None, self._known):
            raise ChangedElsewhere(
                tr("{name} was not saved, as another window or program has changed it.", name=self.path.name)
            )
        save_project(self.path, project)
        self._known = stamp(self.path)
