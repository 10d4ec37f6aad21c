"""This shows four diagnostic plots of the user's choosing, and the sentences on what they show."""

from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QToolButton, QWidget

from gui.kit import text_size
from gui.kit.live import Latest, Live
from gui.kit.widgets import Choice, column, label, link, literal, row
from gui.plots.plot import Plot
from model.analyses.findings import Finding, findings
from model.base.messages import tr, trn
from model.charts.chart import Notice
from model.charts.diagnostics import chosen_diagnostics, diagnostics_of
from model.data.selection import Selection
from model.data.table import Flag
from model.editing.remedies import Remedy, remedies
from model.workspace.session import Session
from model.workspace.state import State

_MOST_FINDINGS, _MOST_REMEDIES = 8, 2
_LARGE_TYPE = 1.3


def _with_remedies(state: State) -> list[tuple[Finding, list[Remedy]]]:
    if (fit := state.shown_fit) is None:
        return [(Finding(state.problem), [])]
    return [(finding, remedies(finding, state.document, fit)) for finding in findings(state.required())]


class DiagnosticsPage(Live):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setProperty("role", "page")
        self.plots = [Plot(session, tr("Diagnostic plot {number}", number=i + 1)) for i in range(4)]
        self.choices = [
            Choice(tr("Kind of diagnostic plot {number}", number=i + 1), partial(self._choose, i))
            for i in range(4)
        ]
        self._readings = [label(role="muted", wrap=True) for _ in range(4)]
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for i, (choice, plot, reading) in enumerate(
            zip(self.choices, self.plots, self._readings, strict=True)
        ):
            reading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            if text_size.scale() >= _LARGE_TYPE:
                reading.hide()
            reading.setAlignment(Qt.AlignmentFlag.AlignTop)
            grid.addWidget(choice, top := 3 * (i // 2), i % 2)
            grid.addWidget(reading, top + 1, i % 2)
            grid.addWidget(plot, top + 2, i % 2)
            grid.setRowStretch(top + 2, 1)
            grid.setColumnStretch(i % 2, 1)
        self.sentences: list[tuple[QLabel, QToolButton]] = []
        self.remedies: list[list[QToolButton]] = []
        self._findings: list[Finding] = []
        self._offers: list[list[Remedy]] = []
        self._seen = session.state
        found = QWidget()
        found.setLayout(lines := column(spacing=4))
        for i in range(_MOST_FINDINGS):
            self.sentences.append((label(wrap=True), link(tr("Show row"), partial(self._go_to, i))))
            self.remedies.append([link("", partial(self._remedy, i, j)) for j in range(_MOST_REMEDIES)])
            lines.addLayout(line := row(*self.sentences[-1], *self.remedies[-1], spacing=0))
            line.setStretch(0, 1)
        self._latest = Latest(session.slow_worker, lambda: session.budget.panel)
        self._asked: object = ()
        self.setLayout(layout := column(found, grid, margin=(10, 6)))
        layout.setStretch(1, 1)

    def changeEvent(self, event: QEvent) -> None:
        """In large type, the plots need the room of the sentences on how to read them."""
        super().changeEvent(event)
        for reading in self._readings if event.type() == QEvent.Type.FontChange and self.layout() else ():
            reading.setHidden(text_size.scale() >= _LARGE_TYPE)

    def _choose(self, place: int, name: str) -> None:
        names = chosen_diagnostics(self.session.state)
        self.session.show(diagnostics=(*names[:place], name, *names[place + 1 :]))

    def _go_to(self, index: int) -> None:
        slots, table = self._findings[index].slots, self.session.state.table
        self.session.select(
            Selection.of(slots[(slots < table.size) & (table.flags.take(slots) & Flag.DELETED == 0)])
        )

    def _remedy(self, finding: int, remedy: int) -> None:
        title, change = self._offers[finding][remedy]
        self.session.edit(title, change, len(self._findings[finding].slots), seen=self._seen)

    def refresh(self, state: State) -> None:
        fit = state.shown_fit
        known = diagnostics_of(fit) if fit else {}
        for name, choice, plot, reading in zip(
            chosen_diagnostics(state), self.choices, self.plots, self._readings, strict=True
        ):
            choice.offer([(title, key) for key, (title, _, _) in known.items()], name)
            plot.export_name = name
            plot.show_chart(known[name][1](state, fit, known[name][2]) if fit else Notice(""))
            reading.setText(known[name][1].reading if fit else "")
            choice.setToolTip(reading.text())
        if (asked := (fit, state.document.spec, state.problem)) != self._asked:
            self._asked = asked
            self._latest.run(
                fit.design.work if fit else 0, partial(_with_remedies, state), partial(self._take, state)
            )
        self._tell()

    def _take(self, state: State, found: list[tuple[Finding, list[Remedy]]]) -> None:
        self._seen, self._findings, self._offers = state, [one for one, _ in found], [own for _, own in found]
        self._tell()

    def _tell(self) -> None:
        found = self._findings or [Finding(self.session.state.waiting_text)]
        for i, buttons in enumerate(self.remedies):
            offers = self._offers[i] if i < len(self._offers) else []
            for j, remedy in enumerate(buttons):
                remedy.setVisible(j < len(offers))
                remedy.setEnabled(not self._latest.waiting and self.session.state.fit_is_current)
                remedy.setText(literal(offers[j][0]) if j < len(offers) else "")
                remedy.setAccessibleName(offers[j][0] if j < len(offers) else tr("Remedy"))
        for i, (sentence, button) in enumerate(self.sentences):
            sentence.setVisible(i < len(found))
            sentence.setEnabled(not self._latest.waiting and self.session.state.fit_is_current)
            sentence.setText(found[i].sentence if i < len(found) else "")
            button.setVisible(i < len(found) and len(found[i].slots) > 0)
            if i < len(found):
                button.setText(trn("Show row", "Show rows", len(found[i].slots)))
