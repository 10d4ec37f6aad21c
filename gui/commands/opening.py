"""These commands bring data in: files, projects, samples and pasted tables."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from gui.dialogs.files import ask_file
from gui.kit import clipboard
from gui.kit.widgets import item
from model.base.errors import InputError
from model.base.messages import tr
from model.files.project.file import ProjectFile, is_project
from model.files.samples import open_sample
from model.reading.options import Reading, ReadOptions
from model.reading.reader import read_pasted, read_table
from model.workspace.document import Document
from model.workspace.sample_list import SAMPLES
from model.workspace.view import Project, View

from .context import Context, Keys
from .reading import Read, Reader, Use
from .recent import remember
from .saving import Saving


class Opening:
    def __init__(
        self, context: Context, saving: Saving, reader: Reader, start_typing: Callable[[], None]
    ) -> None:
        self._context, self._session, self._saving = context, context.session, saving
        self._reader, self._start_typing = reader, start_typing
        context.action("new", tr("&New"), self.new, Keys.New)
        context.action(
            "open",
            tr("&Open…"),
            lambda: ask_file(context.window, tr("Open"), self.open, or_project=True),
            Keys.Open,
        )
        context.action(
            "import_options",
            tr("&Import options…"),
            lambda: self._session.after_edits(self._reopen),
            "Ctrl+I",
        )
        context.action(
            "paste_table",
            tr("Paste as new &table"),
            lambda: self._session.after_edits(lambda: self.paste_table(clipboard.text())),
            "Ctrl+Shift+V",
        )

    def _load(
        self,
        document: Document,
        view: View | None = None,
        file: ProjectFile | None = None,
        then: Callable[[], None] = lambda: None,
    ) -> None:
        """Ask about unsaved work only now, when the new data is known to be good."""

        def load() -> None:
            self._context.errors.hide()
            self._saving.load(Project(document, view or View()), file)
            then()

        self._reader.stop()
        self._saving.once_safe(load)

    def new(self) -> None:
        self._load(Document.blank(), then=self._start_typing)

    def open(self, path: Path) -> None:
        title = tr("Opening {name}", name=path.name)
        if is_project(path):
            file = ProjectFile(path)
            self._session.work_on_file(title, file.open, partial(self._use_project, file), kind=self._reader)
        else:
            run = partial(self._session.work_on_file, title, kind=self._reader)
            self._reader.read(run, partial(read_table, path), partial(self._use_file, path))

    def _use_project(self, file: ProjectFile, project: Project) -> None:
        remember(file.path)
        self._load(project.document, project.view, file)

    def open_sample(self, key: str) -> None:
        self._session.work_on_file(
            tr("Opening the sample"), partial(open_sample, key), self._load, kind=self._reader
        )

    def _use_file(self, path: Path, reading: Reading, options: ReadOptions) -> None:
        remember(path)
        self._load(Document.of(reading, path, options))

    def paste_table(self, text: str) -> None:
        if not text.strip():
            raise InputError(tr("There is no table on the clipboard; copy one first."))
        self._reader.stop()
        self._reader.read_in_turn(
            tr("Reading the table"), partial(read_pasted, text), partial(self._use_pasted, text)
        )

    def _use_pasted(self, text: str, reading: Reading, options: ReadOptions) -> None:
        def pasted(_: Document) -> Document:
            return Document.of(reading, text, options)

        table = self._session.state.table
        self._session.edit(tr("Paste table"), pasted, reading.table.size + table.size)

    def _source(self) -> tuple[Read, Use]:
        """Return how the present data is read again, and what is then done with it."""
        source = self._session.document.source
        if source.path:
            return partial(read_table, Path(source.path)), partial(self._use_file, Path(source.path))
        if source.pasted:
            return partial(read_pasted, source.pasted), partial(self._use_pasted, source.pasted)
        raise InputError(tr("Import options apply to a file or a pasted table; open one first."))

    def _reopen(self) -> None:
        read, use = self._source()
        self._reader.ask_options(read, self._session.document.source.options, use)

    def turn(self) -> None:
        def in_turn() -> None:
            options = replace(self._session.document.source.options, transpose=True)
            self._reader.read_in_turn(tr("Turning the table"), *self._source(), options)

        self._session.after_edits(in_turn, self._session.state)

    def fill_samples(self, offer: QMenu) -> None:
        offer.setToolTipsVisible(True)
        for key, sample in SAMPLES.items():
            item(offer, sample.name, partial(self.open_sample, key)).setToolTip(sample.hint)
