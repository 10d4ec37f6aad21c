"""Bringing data in: files, projects, samples, a pasted table, and the files beside the data."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu

from gui import clipboard
from gui.banner import Banner
from gui.dialogs.base import ask_file
from gui.widgets import item
from model.document import PASTED, Document, SideTable, View
from model.errors import InputError, Progress
from model.files.project import SUFFIX, Project, is_project, open_project
from model.files.samples import Sample, first_example, samples
from model.reading.options import Reading, ReadOptions
from model.reading.reader import SUFFIXES, read_pasted, read_table
from model.state import State

from .context import Context, Keys
from .saving import Saving, recent_files, remember

Read = Callable[[ReadOptions, Progress], Reading]
Use = Callable[[Reading, ReadOptions], None]
_TABLES = " ".join(f"*.{suffix} *.{suffix.upper()}" for suffix in SUFFIXES)


class Opening:
    def __init__(
        self, context: Context, saving: Saving, notice: Banner, start_typing: Callable[[], None]
    ) -> None:
        self._context, self._session, self._saving, self._notice = context, context.session, saving, notice
        self._start_typing = start_typing
        self._pasted = ""
        self._source: object = None
        context.action("new", "&New", self.new, Keys.New)
        patterns = f"Tables and projects ({_TABLES} *{SUFFIX})"
        context.action(
            "open", "&Open…", lambda: ask_file(context.window, "Open", patterns, self.open), Keys.Open
        )
        context.action("import_options", "&Import options…", self._reopen, "Ctrl+I")
        context.action(
            "paste_table", "Paste as new &table", lambda: self.paste_table(clipboard.text()), "Ctrl+Shift+V"
        )
        self._session.changed.connect(self._describe_source)
        self._describe_source(self._session.state)

    def _load(self, document: Document, view: View | None = None, project: Path | None = None) -> None:
        """Asks about unsaved work only now, when the new data is known to be good."""

        def load() -> None:
            self._context.errors.hide()
            self._saving.path = project
            self._session.load(document, view)

        self._saving.once_safe(load)

    def new(self) -> None:
        self._load(Document.blank())
        if not self._session.state.table.size:
            self._start_typing()

    def open(self, path: Path) -> None:
        if is_project(path):
            self._context.jobs.run(
                f"Opening {path.name}", partial(open_project, path), partial(self._use_project, path)
            )
        else:
            self._read(f"Opening {path.name}", partial(read_table, path), partial(self._use_file, path))

    def _use_project(self, path: Path, project: Project) -> None:
        remember(path)
        self._load(project.document, project.view, path)

    def open_sample(self, sample: Sample) -> None:
        self._context.jobs.run("Opening the sample", lambda _: sample.load(), self._load)

    def _use_file(self, path: Path, reading: Reading, options: ReadOptions) -> None:
        remember(path)
        self._load(Document.of(reading, path, options))

    def paste_table(self, text: str) -> None:
        if not text.strip():
            raise InputError("There is no table on the clipboard; copy one first.")
        self._pasted = text
        self._read("Reading the table", partial(read_pasted, text), self._use_pasted)

    def _use_pasted(self, reading: Reading, options: ReadOptions) -> None:
        self._session.apply("Paste table", Document.of(reading, None, options))

    def _read(self, title: str, read: Read, use: Use) -> None:
        options = ReadOptions()

        def done(reading: Reading) -> None:
            if reading.doubts:
                self._ask_options(read, options, use)
            else:
                use(reading, options)

        def refused(error: InputError) -> None:
            offers = (
                {}
                if isinstance(error.__cause__, OSError)
                else {"Import options…": partial(self._ask_options, read, options, use)}
            )
            self._context.errors.tell(str(error), offers)

        self._context.jobs.run(title, partial(read, options), done, refused)

    def _ask_options(self, read: Read, options: ReadOptions, use: Use) -> None:
        from gui.dialogs.import_options import ImportOptionsDialog

        ImportOptionsDialog(self._context.window, read, options, use).open()

    def _reopen(self) -> None:
        source = self._session.document.source
        if source.path:
            self._ask_options(
                partial(read_table, Path(source.path)),
                source.options,
                partial(self._use_file, Path(source.path)),
            )
        elif self._pasted and source.name == PASTED:
            self._ask_options(partial(read_pasted, self._pasted), source.options, self._use_pasted)
        else:
            raise InputError("Import options apply to a file or a pasted table; open one first.")

    def pick_side_table(self, field: str, title: str) -> None:
        """`field` is the document's: the test data, or the rows to predict."""

        def use(path: Path, reading: Reading, _options: ReadOptions) -> None:
            changes: dict[str, Any] = {field: SideTable(path.name, reading.table)}
            self._session.apply(title, replace(self._session.document, **changes))

        def read(path: Path) -> None:
            self._read(f"Reading {path.name}", partial(read_table, path), partial(use, path))

        ask_file(self._context.window, title, f"Tables ({_TABLES})", read)

    def fill_recent(self, offer: QMenu) -> None:
        for path in recent_files():
            item(offer, f"{path.name}    {path.parent}", partial(self.open, path))
        if offer.isEmpty():
            offer.addAction("No recent files").setEnabled(False)
        else:
            offer.addSeparator()
            item(offer, "Clear this list", lambda: QSettings().remove("recent"))

    def fill_samples(self, offer: QMenu) -> None:
        offer.setToolTipsVisible(True)
        item(offer, "Five points", lambda: self._load(first_example()))
        for sample in samples():
            item(offer, sample.name, partial(self.open_sample, sample)).setToolTip(sample.hint)

    def _describe_source(self, state: State) -> None:
        source = state.document.source
        if (key := (state.scene, source.example, source.notes)) != self._source:
            self._source = key
            if source.example:
                self._notice.tell(source.example, {"Start with my own data": self.new})
            else:
                more = f" And {len(source.notes) - 3} more." * (len(source.notes) > 3)
                self._notice.tell(
                    " ".join(source.notes[:3]) + more,
                    {"Import options…": self._context.actions["import_options"].trigger},
                )
