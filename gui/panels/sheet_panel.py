"""A panel under the plot has controls, and then tables that are worked out in the background."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QToolButton, QWidget

from gui.kit import clipboard
from gui.kit.live import Latest, Live
from gui.kit.widgets import STRETCH, column, label, link, put_in_tab_order, row, say, scrolling
from gui.table.sheet_model import Entries
from gui.table.sheet_view import Excerpt, SheetView
from model.base.errors import InputError
from model.base.messages import tr
from model.reports.sheet import Entry, Sheet
from model.workspace.session import Session
from model.workspace.state import State


class _Section(QWidget):
    def __init__(self, copy_sheet: Callable[[str, Excerpt], None]) -> None:
        super().__init__()
        self.title, self.notes, self.view = (
            label(role="heading"),
            label(role="muted", wrap=True),
            SheetView(tr("Results"), 5),
        )
        self.notes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.view.copier = lambda excerpt: copy_sheet(self.title.text(), excerpt)
        copy = link(
            tr("Copy"),
            self.view.copy_table,
            tr("Copy this table as it is shown. Its right-click menu copies every digit."),
        )
        self.setLayout(column(row(self.title, STRETCH, copy), self.notes, self.view, spacing=2))

    def show_sheet(self, sheet: Sheet, state: State) -> None:
        self.title.setText(sheet.title)
        self.view.setAccessibleName(sheet.title)
        why = state.inference.why_undefined if state.inference else ""
        self.view.show_sheet(sheet, why, steady=state.before_gesture is not None)
        say(self.notes, " ".join(sheet.notes))


class SheetPanel(Live):
    needs_fit = True

    def __init__(
        self, session: Session, controls: QLayout | None = None, footer: QWidget | None = None
    ) -> None:
        super().__init__(session)
        self.message = label(role="muted", wrap=True)
        self.sections: list[_Section] = []
        self._latest = Latest(session.slow_worker, lambda: session.budget.panel)
        self._asked: object = None
        self._shown: tuple[object, list[Sheet]] = (None, [])
        self._list = column(spacing=8)
        self._scene = session.state.scene
        content = QWidget()
        content.setLayout(
            column(controls or row(), self.message, self._list, footer or row(), STRETCH, margin=(10, 6))
        )
        self.scroll_area = scrolling(content, tr("Results"))
        self.setLayout(column(self.scroll_area))

    def sheets(self, state: State) -> list[Sheet]:
        """Run on any thread, with a fit if it needs one. An `InputError` is shown in their place."""
        raise NotImplementedError

    def entries(self, state: State) -> Entries | None:
        """Return how the first sheet takes entries, if it does."""
        return None

    def inputs(self, state: State) -> object:
        """Return all that the sheets depend on."""
        fits = (state.inference, state.pinned_outcome, state.side_by_side)
        return state.document, fits, state.problem, state.rows_are_current

    def row_clicked(self, row: Sequence[Entry]) -> None:
        """A panel whose rows are choices acts on them here."""

    def work(self, state: State) -> int:
        return state.fit.design.work if state.fit else 0

    def refresh(self, state: State) -> None:
        if state.scene != self._scene:
            self._scene = state.scene
            self._asked = None
            self.scroll_area.ensureVisible(0, 0)
            for section in self.sections:
                section.view.start_afresh()
                section.hide()  # The figures of other data must not show, even dimmed.
        if (wanted := self.inputs(state)) == self._asked:
            self._dim(state)
            return
        self._asked = wanted

        def job() -> list[Sheet] | str:
            try:
                return self.sheets(state) if state.shown_fit or not self.needs_fit else state.problem
            except InputError as error:
                return str(error)

        self._latest.run(self.work(state), job, lambda result: self._show(result, state))
        self._dim(state)

    def _copy(self, title: str, excerpt: Excerpt) -> None:
        def is_shown(state: State) -> bool:
            return state.is_complete and self._shown[0] == self.inputs(state)

        def content(state: State) -> Sheet:
            if self.needs_fit:
                state.shown()
            inputs, shown = self._shown
            for sheet in shown if inputs == self.inputs(state) else self.sheets(state):
                if sheet.title == title:
                    return excerpt(sheet)
            raise InputError(tr("The table “{title}” no longer applies.", title=title))

        clipboard.copy(
            self.session,
            content,
            tr("Copied from “{title}”.", title=title),
            is_quick=is_shown,
            needs_fit=self.needs_fit,
        )

    def _last_control(self) -> QWidget:
        controls = [w for w in self.findChildren(QToolButton) if not self.sections[-1].isAncestorOf(w)]
        return controls[-1] if controls else self

    def _dim(self, state: State) -> None:
        for section in self.sections:
            section.view.dim(1 if self._latest.waiting or not state.rows_are_current else None)
        if self._latest.waiting and all(section.isHidden() for section in self.sections):
            say(self.message, state.waiting_text)

    def _show(self, result: list[Sheet] | str, state: State) -> None:
        sheets = [] if isinstance(result, str) else result
        self._shown = (self.inputs(state), sheets)
        say(self.message, result if isinstance(result, str) else "")
        while len(self.sections) < len(sheets):
            self.sections.append(_Section(self._copy))
            self._list.addWidget(self.sections[-1])
            self.sections[-1].view.rowChosen.connect(self.row_clicked)
            put_in_tab_order(
                self.sections[-2].view if len(self.sections) > 1 else self._last_control(), self.sections[-1]
            )
        if sheets:
            self.sections[0].view.sheets.entries = self.entries(state)
        for index, section in enumerate(self.sections):
            if index < len(sheets):
                section.show_sheet(sheets[index], state)
            section.setVisible(index < len(sheets))
        self._dim(self.session.state)
