"""These commands bring data in: files, projects, samples, pasted tables and side tables."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu

from gui.dialogs.base import ask_file
from gui.kit import clipboard
from gui.kit.widgets import item
from model.base.errors import InputError
from model.base.messages import tr
from model.editing.other_data import options_for_other_file, with_other_data
from model.editing.stacking import stacked_like
from model.files.project.file import SUFFIX, ProjectFile, is_project
from model.files.samples import open_sample
from model.reading.options import Reading, ReadOptions
from model.reading.reader import SUFFIXES, read_pasted, read_table
from model.workspace.document import Document, Project, SideTable, View
from model.workspace.sample_list import SAMPLES
from model.workspace.session import IN_BACKGROUND, Refused

from .context import Context, Keys
from .saving import Saving, recent_files, remember

Read = Callable[[ReadOptions], Reading]
Use = Callable[[Reading, ReadOptions], None]
Run = Callable[[Callable[[], Reading], Callable[[Reading], None], Refused], None]
_TABLES = " ".join(f"*.{suffix} *.{suffix.upper()}" for suffix in SUFFIXES)


class Opening:
    def __init__(self, context: Context, saving: Saving, start_typing: Callable[[], None]) -> None:
        self._context, self._session, self._saving = context, context.session, saving
        self._start_typing = start_typing
        context.action("new", tr("&New"), self.new, Keys.New)
        patterns = tr("Tables and projects ({patterns})", patterns=f"{_TABLES} *{SUFFIX}")
        context.action(
            "open", tr("&Open…"), lambda: ask_file(context.window, tr("Open"), patterns, self.open), Keys.Open
        )
        context.action(
            "import_options",
            tr("&Import options…"),
            lambda: self._session.after_edits(self._reopen),
            "Ctrl+I",
        )
        context.action("replace_data", tr("Rep&lace data…"), self._pick_other_data)
        context.action("reload", tr("Reloa&d"), lambda: self._session.after_edits(self._reload), "F5")
        context.action(
            "paste_table",
            tr("Paste as new &table"),
            lambda: self._session.after_edits(lambda: self.paste_table(clipboard.text())),
            "Ctrl+Shift+V",
        )

    def stop(self) -> None:
        """Give up a file that is still being opened, as the user has since asked for something else."""
        self._session.file_worker.withdraw(self)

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

        self.stop()
        self._saving.once_safe(load)

    def new(self) -> None:
        self._load(Document.blank(), then=self._start_typing)

    def open(self, path: Path) -> None:
        title = tr("Opening {name}", name=path.name)
        if is_project(path):
            file = ProjectFile(path)
            self._session.work_on_file(title, file.open, partial(self._use_project, file), kind=self)
        else:
            run = partial(self._session.work_on_file, title, kind=self)
            self._read(run, partial(read_table, path), partial(self._use_file, path))

    def _use_project(self, file: ProjectFile, project: Project) -> None:
        remember(file.path)
        self._load(project.document, project.view, file)

    def open_sample(self, key: str) -> None:
        self._session.work_on_file(tr("Opening the sample"), partial(open_sample, key), self._load, kind=self)

    def _use_file(self, path: Path, reading: Reading, options: ReadOptions) -> None:
        remember(path)
        self._load(Document.of(reading, path, options))

    def paste_table(self, text: str) -> None:
        if not text.strip():
            raise InputError(tr("There is no table on the clipboard; copy one first."))
        self.stop()
        self._read_in_turn(
            tr("Reading the table"), partial(read_pasted, text), partial(self._use_pasted, text)
        )

    def _use_pasted(self, text: str, reading: Reading, options: ReadOptions) -> None:
        def pasted(_: Document) -> Document:
            return Document.of(reading, text, options)

        table = self._session.state.table
        self._session.edit(tr("Paste table"), pasted, reading.table.size + table.size)

    def _read_in_turn(self, title: str, read: Read, use: Use, options: ReadOptions | None = None) -> None:
        run = partial(self._session.work_in_turn, title)
        self._session.after_edits(lambda: self._read(run, read, use, options))

    def _read(self, run: Run, read: Read, use: Use, given: ReadOptions | None = None) -> None:
        options = given or ReadOptions()

        def done(reading: Reading) -> None:
            if reading.doubts:
                self._ask_options(read, options, use)
            else:
                use(reading, options)

        def refused(error: InputError) -> None:
            offers = {tr("Import options…"): partial(self._ask_options, read, options, use)}
            self._context.errors.tell(str(error), {} if isinstance(error.__cause__, OSError) else offers)

        run(partial(read, options), done, refused)

    def _ask_options(self, read: Read, options: ReadOptions, use: Use) -> None:
        from gui.dialogs.import_options import ImportOptionsDialog

        ImportOptionsDialog(self._context.window, read, options, use).open_about(self._session)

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
        self._ask_options(read, self._session.document.source.options, use)

    def turn(self) -> None:
        def in_turn() -> None:
            options = replace(self._session.document.source.options, transpose=True)
            self._read_in_turn(tr("Turning the table"), *self._source(), options)

        self._session.after_edits(in_turn, self._session.state)

    def _pick_other_data(self) -> None:
        def read(path: Path) -> None:
            self._replace_data(path, options_for_other_file(self._session.document))

        patterns = tr("Tables ({patterns})", patterns=_TABLES)
        self._session.after_edits(lambda: ask_file(self._context.window, tr("Replace data"), patterns, read))

    def _reload(self) -> None:
        if (source := self._session.document.source).path:
            self._replace_data(Path(source.path), source.options)

    def _replace_data(self, path: Path, given: ReadOptions) -> None:
        def use(reading: Reading, options: ReadOptions) -> None:
            self._context.errors.hide()
            self._session.edit(
                tr("Replace data"),
                lambda analysis: with_other_data(analysis, Document.of(reading, path, options)),
                IN_BACKGROUND,
                then=partial(remember, path),
            )

        self.stop()
        self._read_in_turn(tr("Reading {name}", name=path.name), partial(read_table, path), use, given)

    def pick_side_table(self, field: str, title: str) -> None:
        """`field` is the document's: the test data, or the rows to predict."""
        session = self._session

        def use(path: Path, reading: Reading, _options: ReadOptions) -> None:
            def change(document: Document) -> Document:
                side = SideTable.of(path, reading, document.table)
                if field == "test":
                    return replace(
                        document, test=replace(side, table=stacked_like(document.source, side.table))
                    )
                return replace(document, new_rows=side)

            session.edit(title, change, reading.table.size * len(session.document.source.stacked))

        def read(path: Path) -> None:
            options = ReadOptions(every_row=field == "new_rows")
            self._read_in_turn(
                tr("Reading {name}", name=path.name), partial(read_table, path), partial(use, path), options
            )

        patterns = tr("Tables ({patterns})", patterns=_TABLES)
        session.after_edits(lambda: ask_file(self._context.window, title, patterns, read))

    def fill_recent(self, offer: QMenu) -> None:
        for path in recent_files():
            item(offer, f"{path.name}    {path.parent}", partial(self.open, path))
        if offer.isEmpty():
            offer.addAction(tr("No recent files")).setEnabled(False)
        else:
            offer.addSeparator()
            item(offer, tr("Clear this list"), lambda: QSettings().remove("recent"))

    def fill_samples(self, offer: QMenu) -> None:
        offer.setToolTipsVisible(True)
        for key, sample in SAMPLES.items():
            item(offer, sample.name, partial(self.open_sample, key)).setToolTip(sample.hint)
