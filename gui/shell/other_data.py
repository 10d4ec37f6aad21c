"""This banner offers the same analysis on other data: when its file changes, or one like it is opened."""

from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer

from gui.commands.context import Context
from gui.kit.banner import Banner
from model.base.messages import tr
from model.editing import other_data
from model.files.project.file import stamp
from model.workspace.session import IN_BACKGROUND
from model.workspace.state import State

_QUIET_MS = 400
"""A file is often written in several steps."""


class OtherDataOffers(QObject):
    def __init__(self, context: Context, banner: Banner) -> None:
        super().__init__(context.window)
        self._session, self._banner, self._reload = context.session, banner, context.actions["reload"]
        self._last = self._session.state
        self._stamp: object = None
        self._offered_at: int | None = None
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._look_at_the_file)
        self._watcher = QFileSystemWatcher(self)
        for changed in (self._watcher.fileChanged, self._watcher.directoryChanged):
            changed.connect(lambda: self._quiet.isActive() or self._quiet.start())
        self._reload.setEnabled(False)
        self._session.changed.connect(self._follow)

    def _follow(self, state: State) -> None:
        earlier, self._last = self._last, state
        if state.scene != earlier.scene:
            self._offered_at = None
            self._banner.hide()
            self._watch(state.document.source.path)
            self._offer_analysis(earlier, state)
        elif self._offered_at not in (None, self._session.history.revision):
            self._offered_at = None
            self._banner.hide()

    def _watch(self, path: str) -> None:
        """Programs that save by renaming end the watch on a file, so its folder is watched too."""
        self._reload.setEnabled(bool(path))
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)
        self._stamp = _stamp(path)
        if self._stamp:
            self._watcher.addPaths([path, str(Path(path).parent)])

    def _look_at_the_file(self) -> None:
        source = self._session.document.source
        if _stamp(source.path) in (None, self._stamp):
            return
        self._watch(source.path)
        self._offered_at = None
        sentence = tr("{name} has changed.", name=source.name)
        if self._session.state.table.changes.rows:
            sentence = tr("{name} has changed. Reloading drops your edits of its rows.", name=source.name)
        self._banner.ask(sentence, {tr("Reload"): self._reload.trigger})

    def _offer_analysis(self, earlier: State, state: State) -> None:
        old, new, view, session = earlier.document, state.document, earlier.view, self._session
        is_just_read = (new.source.path or new.source.pasted) and session.history.redo_label is None
        is_other_work = old.source.lineage is not new.source.lineage and not old.source.example
        if not (is_just_read and is_other_work and other_data.is_worked_on(old)):
            return
        if other_data.is_worked_on(new) or other_data.lacking_columns(old, new.table):
            return
        analysis = other_data.analysis_of(old)

        def apply() -> None:
            session.edit(
                tr("Use the last analysis"),
                lambda data: other_data.with_other_data(analysis, data),
                IN_BACKGROUND,
                then=lambda: session.show(**vars(view) | {"extent": None}),
            )

        self._offered_at = session.history.revision
        sentence = tr("This has the columns of your analysis of {name}.", name=old.source.name)
        self._banner.ask(sentence, {tr("Use that analysis"): apply})


def _stamp(path: str) -> tuple[int, ...] | None:
    return stamp(Path(path)) if path else None
