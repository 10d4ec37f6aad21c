"""These commands bring other data to the analysis that is open."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from gui.dialogs.files import ask_file
from model.base.messages import tr
from model.editing.other_data import options_for_other_file, with_other_data
from model.editing.stacking import stacked_like
from model.reading.options import Reading, ReadOptions
from model.reading.reader import read_table
from model.workspace.document import Document, SideTable
from model.workspace.session import IN_BACKGROUND

from .context import Context
from .reading import Reader
from .recent import remember


class Replacing:
    def __init__(self, context: Context, reader: Reader) -> None:
        self._context, self._session, self._reader = context, context.session, reader
        context.action("replace_data", tr("Rep&lace data…"), self._pick_other_data)
        context.action("reload", tr("Reloa&d"), lambda: self._session.after_edits(self._reload), "F5")

    def _pick_other_data(self) -> None:
        def read(path: Path) -> None:
            self._replace_data(path, options_for_other_file(self._session.document))

        self._session.after_edits(lambda: ask_file(self._context.window, tr("Replace data"), read))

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

        self._reader.stop()
        self._reader.read_in_turn(tr("Reading {name}", name=path.name), partial(read_table, path), use, given)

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
            self._reader.read_in_turn(
                tr("Reading {name}", name=path.name), partial(read_table, path), partial(use, path), options
            )

        session.after_edits(lambda: ask_file(self._context.window, title, read))
