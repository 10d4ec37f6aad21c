"""These commands save the project, and never let unsaved work go without asking."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from gui.dialogs.files import Button, ask, ask_target
from model.base.errors import InputError
from model.base.messages import tr
from model.files.project.file import SUFFIX, ChangedElsewhere, ProjectFile
from model.workspace.turns import Task
from model.workspace.view import Project, View

from .context import Context, Keys
from .recent import remember


class Saving:
    def __init__(self, context: Context, view: Callable[[], View]) -> None:
        self._context, self._session, self._view = context, context.session, view
        self._files: dict[object, ProjectFile] = {}
        """They are kept by the data's lineage, so a table pasted over a project is not saved into it."""
        self._refusals = 0
        self._session.refused.connect(self._count_refusal)
        context.action("save", tr("&Save project"), self.save, Keys.Save)
        context.action("save_as", tr("Save project &as…"), self.save_as, "Ctrl+Shift+S")

    @property
    def file(self) -> ProjectFile | None:
        """This is never the file that the data came from."""
        return self._files.get(self._session.document.source.lineage)

    @property
    def path(self) -> str:
        """This is the project's file, or else the one that the data came from, if any."""
        return str(self.file.path.resolve()) if self.file else self._session.document.source.path

    @property
    def name(self) -> str:
        return self.file.path.name if self.file else self._session.document.source.name

    def project(self) -> Project:
        return Project(self._session.settled_document, self._view())

    def load(self, project: Project, file: ProjectFile | None, *, saved: bool = True) -> None:
        self._files = {project.document.source.lineage: file} if file else {}
        self._session.load(project.document, project.view, saved=saved)

    def save(self, then: Task = lambda: None) -> None:
        self._session.after_edits(lambda: self._write(self.file, then) if self.file else self.save_as(then))

    def save_as(self, then: Task = lambda: None) -> None:
        def in_turn() -> None:
            stem = self.file.path.stem if self.file else self._session.document.source.stem
            write = partial(self.save_to, then=then)
            ask_target(self._context.window, tr("Save project"), stem + SUFFIX, (SUFFIX,), write)

        self._session.after_edits(in_turn)

    def save_to(self, path: Path, then: Task = lambda: None) -> None:
        """Save in the place of whatever is there."""
        self._session.after_edits(lambda: self._write(ProjectFile(path), then))

    def _write(self, file: ProjectFile, then: Task) -> None:
        session, path, seen = self._session, file.path, self._session.state
        history, revision, project = session.history, session.history.revision, self.project()

        def done(_: None) -> None:
            remember(path)
            if session.history is history:
                self._files[project.document.source.lineage] = file
                session.mark_saved(revision)
            session.announced.emit(tr("Saved {name}.", name=path.name))
            then()

        def refused(error: InputError) -> None:
            session.refused.emit(str(error))
            if isinstance(error, ChangedElsewhere):
                answers = {
                    tr("Save under another name…"): partial(self.save_as, then),
                    tr("Replace it"): partial(session.after_edits, partial(self.save_to, path, then), seen),
                }
                session.asked.emit(str(error), answers)

        session.work_on_file(tr("Saving {name}", name=path.name), partial(file.save, project), done, refused)

    def once_safe(self, then: Task, *, closing: bool = False) -> None:
        """Go on when the present work is saved, or the user has let it go.

        Closing also waits for files that are still being written, and is called off if one fails.
        """
        session, again = self._session, partial(self.once_safe, then, closing=closing)

        def in_turn() -> None:
            refusals = self._refusals
            if session.file_worker.busy and (closing or session.unsaved):
                session.work_on_file(
                    "", lambda: None, lambda _: self._refusals == refusals and again(), kind=self
                )
            elif not session.unsaved or self._lets_go(again):
                then()

        session.after_edits(in_turn)

    def _lets_go(self, once_saved: Task) -> bool:
        question = tr("Save the changes to {name}?", name=self.name)
        if self.file is None:
            question = tr("Save your work on {name} as a project?", name=self.name)
        answer = ask(
            self._context.window, question, Button.Save | Button.Discard | Button.Cancel, Button.Save
        )
        if answer == Button.Save:
            self.save(once_saved)
        return answer == Button.Discard

    def _count_refusal(self) -> None:
        self._refusals += 1
