"""Saving the project, and never letting unsaved work go without asking."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings

from gui.dialogs.base import Button, ask, ask_target
from model.document import View
from model.files.project import SUFFIX, Project, save_project

from .context import Context, Keys

_MOST_RECENT = 10


def recent_files() -> list[Path]:
    names = QSettings().value("recent", [], list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def remember(path: Path) -> None:
    names = dict.fromkeys(str(known) for known in (path.resolve(), *recent_files()))
    QSettings().setValue("recent", [*names][:_MOST_RECENT])


class Saving:
    def __init__(self, context: Context, view: Callable[[], View]) -> None:
        self._context, self._session, self._view = context, context.session, view
        self.path: Path | None = None
        """Of the project. It is never the file that the data came from."""
        context.action("save", "&Save project", self.save, Keys.Save)
        context.action("save_as", "Save project &as…", self.save_as, "Ctrl+Shift+S")

    @property
    def name(self) -> str:
        return self.path.name if self.path else self._session.document.source.name

    def project(self) -> Project:
        return Project(self._session.settled_document, self._view())

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self.path:
            self.save_to(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        ask_target(
            self._context.window,
            "Save project",
            Path(self.name).stem + SUFFIX,
            (SUFFIX,),
            partial(self.save_to, then=then),
        )

    def save_to(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        session = self._session
        history, revision, project = session.history, session.history.revision, self.project()

        def done(_: None) -> None:
            remember(path)
            if session.history is history:
                self.path = path
                session.mark_saved(revision)
            session.announced.emit(f"Saved {path.name}.")
            then()

        self._context.jobs.run(f"Saving {path.name}", partial(save_project, path, project), done)

    def once_safe(self, then: Callable[[], object]) -> None:
        """Go on when the present work is saved, or the user has let it go."""
        if self._session.unsaved:
            buttons = Button.Save | Button.Discard | Button.Cancel
            answer = ask(self._context.window, f"Save the changes to {self.name}?", buttons, Button.Save)
            if answer == Button.Save:
                self.save(lambda: self.once_safe(then))
            if answer != Button.Discard:
                return
        then()
