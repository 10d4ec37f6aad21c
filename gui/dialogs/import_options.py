"""This dialog overrules the reader, and shows what it then makes of the file."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from gui.kit.widgets import Choice, Count, column, label, say
from gui.table.sheet_view import SheetView
from model.base.messages import tr, trn
from model.reading.options import DATE_ORDERS, DELIMITERS, LEGACY_ENCODINGS, Reading, ReadOptions
from model.reports.preview import preview
from model.workspace.worker import Worker

from .base import Dialog

Read = Callable[[ReadOptions], Reading]
_AUTOMATIC = -1
_OFFERS: dict[str, tuple[str, Mapping[str, str]]] = {
    "encoding": (tr("Encoding"), {"utf-8": "UTF-8", "utf-16": "UTF-16", **LEGACY_ENCODINGS}),
    "delimiter": (tr("Separator"), DELIMITERS),
    "decimal": (tr("Decimal mark"), {".": tr("point (1,234.5)"), ",": tr("comma (1.234,5)")}),
    "date_order": (tr("Date order"), DATE_ORDERS),
    "sheet": (tr("Sheet"), {}),
    "mixed_units": (
        tr("Mixed units"),
        {"commonest": tr("use the commonest"), "ignore": tr("ignore the units")},
    ),
    "times": (tr("Times of day"), {"running": tr("run past midnight"), "daily": tr("start again daily")}),
}
_LINES = {
    "header_row": tr("Header line (0: none)"),
    "first_row": tr("First line of data"),
    "last_row": tr("Last line of data"),
}
_CURES = {
    "decimal": tr("Choose the decimal mark."),
    "date_order": tr("Choose the date order."),
    "month_or_number": tr("Choose any date order for a month, or the decimal point for a number."),
    "mixed_units": tr("Choose what to do with mixed units."),
    "times": tr("Choose how times of day count."),
    "last_row": tr("Set the last line of data."),
}


class ImportOptionsDialog(Dialog):
    def __init__(
        self, parent: QWidget, read: Read, options: ReadOptions, use: Callable[[Reading, ReadOptions], None]
    ) -> None:
        super().__init__(parent, tr("Import options"), tr("Open"))
        self._read, self._use, self.options = read, use, options
        self.reading: Reading | None = None
        self._found = ReadOptions()
        self._sheets: tuple[str, ...] = ()
        self.worker = Worker(self)
        self.choices = {
            field: Choice(title, partial(self._set, field)) for field, (title, _) in _OFFERS.items()
        }
        self.lines = {
            field: Count(title, _AUTOMATIC, 10**8, partial(self._set_line, field))
            for field, title in _LINES.items()
        }
        self.missing = QLineEdit("; ".join(options.missing), placeholderText=tr("such as -999; M"))
        self.missing.setAccessibleName(tr("Codes for missing"))
        self.missing.textEdited.connect(
            lambda text: self._set("missing", (*filter(None, map(str.strip, re.split("[;；]", text))),))
        )
        self.transpose = QCheckBox(tr("Variables are in rows"))
        self.transpose.setChecked(options.transpose)
        self.transpose.setAccessibleName(self.transpose.text())
        self.transpose.toggled.connect(partial(self._set, "transpose"))
        grid = QGridLayout()
        grid.addWidget(self.transpose, 2, 3, Qt.AlignmentFlag.AlignBottom)
        for i, field in enumerate([*self.choices.values(), self.missing, *self.lines.values()]):
            grid.addLayout(column(label(field.accessibleName(), "muted"), field, spacing=1), i // 4, i % 4)
            grid.setColumnStretch(i % 4, 1)
        self.problem, self.summary = label(role="error", wrap=True), label(role="muted", wrap=True)
        self.problem.hide()
        self.table = SheetView(tr("Preview"), scrolls=True)
        self.head = QPlainTextEdit(
            readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap, tabChangesFocus=True
        )
        self.head.setAccessibleName(tr("The first lines of the file"))
        parts = (
            self.problem,
            grid,
            label(tr("The file begins"), "heading"),
            self.head,
            label(tr("It is read as"), "heading"),
            self.table,
            self.summary,
            self.buttons,
        )
        self.setLayout(column(*parts, margin=12))
        self.resize(780, 680)
        self.finished.connect(self.worker.close)
        self._start()

    def _set(self, field: str, value: Any) -> None:
        self.options = replace(self.options, **{field: value})
        self._start()

    def _set_line(self, field: str, line: int) -> None:
        found = getattr(self._found, field)
        if (
            getattr(self.options, field) is None
            and line == 0
            and found
            and not self.lines[field].lineEdit().isModified()
        ):
            line = found  # The first step up from "automatic" starts at what was found.
        self._set(field, line if line >= (field != "header_row") else None)

    def _start(self) -> None:
        self.accept_button.setEnabled(False)
        self.table.dim(0)
        self._show_options()
        self.worker.withdraw("read")
        self.worker.request(
            "read", partial(self._read, self.options), self._show, failed=lambda error: self._show(str(error))
        )

    def _show_options(self) -> None:
        for field, choice in self.choices.items():
            offers = _OFFERS[field][1] or {sheet: sheet for sheet in self._sheets}
            given, found = getattr(self.options, field), getattr(self._found, field)
            automatic = (
                tr("Auto: {found}", found=offers.get(found, found))
                if found and given is None
                else tr("Automatic")
            )
            choice.offer([(automatic, None), *((text, value) for value, text in offers.items())], given)
            if field in ("sheet", "encoding", "delimiter"):
                choice.setEnabled(bool(self._sheets) == (field == "sheet"))
        for field, count in self.lines.items():
            given, found = getattr(self.options, field), getattr(self._found, field)
            count.setSpecialValueText(tr("Automatic") if found is None else tr("Auto: {found}", found=found))
            count.offer(_AUTOMATIC if given is None else given)

    def _show(self, result: Reading | str) -> None:
        self.reading = reading = None if isinstance(result, str) else result
        if reading is None:
            say(self.problem, str(result))
            return
        self._found, self._sheets = reading.found, reading.sheets
        questions = (
            f"{d.question} {_CURES.get(d.question.key, _CURES[d.option])}" for d in reading.doubts[:3]
        )
        say(self.problem, " ".join(questions))
        self.head.setPlainText(
            "\n".join(f"{number:>4}   {line}" for number, line in enumerate(reading.head, 1))
        )
        self.table.show_sheet(preview(reading.table))
        self.table.dim(None)
        self.summary.setText(
            " ".join([trn("{count} row.", "{count:,} rows.", reading.table.size), *map(str, reading.notes)])
        )
        self.accept_button.setEnabled(not reading.doubts)
        self._show_options()

    def accept(self) -> None:
        reading, options = self.reading, self.options
        super().accept()
        if reading:
            self._use(reading, options)
