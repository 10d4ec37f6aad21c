"""This is the Learn tab: your own line, what R² means, the loss surface and the working."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit

from gui.kit.changes import change_spec
from gui.kit.live import LazyTabs, Live, Page
from gui.kit.widgets import STRETCH, column, label, link, row
from gui.plots.lesson_plots import LossPlot, SquaresPlot
from model.base.errors import InputError
from model.base.formatting import exact, percent, share, short
from model.base.messages import tr
from model.charts.lessons import SquaresChart, loss_chart, squares_chart
from model.charts.shapes import Ink
from model.data.entry import typed_number
from model.editing import spec_edits
from model.methods.catalogue import USUAL_METHOD
from model.workspace.session import Session
from model.workspace.state import State

from .bars import Bars
from .standard_error import StandardErrorLesson
from .working import WorkingView

_YOUR_LINE = tr(
    "Slide the line by its middle handle and tilt it by the others. "
    "Make the squares' total area as small as you can."
)
_FLAT = tr(
    "Without x, the best guess is the mean of y. R² is the share of its squares that the line removes."
)
_SURFACE = tr(
    "Every line is a point (a, b), and each contour joins lines with the same sum of squares. "
    "Drag the marker downhill."
)


class Lesson(Live):
    def __init__(self, session: Session, sentence: str, *, flat: bool = False, surface: bool = False) -> None:
        super().__init__(session)
        self.setProperty("role", "page")
        self._flat = flat
        self.plot = SquaresPlot(session, tr("Squares plot"))
        self.plot.export_name = "squares"
        self.surface = LossPlot(session, tr("Loss surface")) if surface else None
        self.bars, self.verdict = Bars(), label(wrap=True)
        self.hide_fit = QCheckBox(tr("Hide the best fit"))
        self.hide_fit.setAccessibleName(tr("Hide the best fit"))
        self.hide_fit.toggled.connect(lambda hidden: session.show(hide_fit=hidden))
        self.fields = [QLineEdit(), QLineEdit()]
        for i, (field, name) in enumerate(
            zip(self.fields, (tr("Slope of your line"), tr("Intercept of your line")), strict=True)
        ):
            field.setAccessibleName(name)
            field.setMaximumWidth(130)
            field.editingFinished.connect(partial(self._typed, i))
        self._simplify = link(tr("Use a least-squares line"), self._use_straight_line)
        line = (
            []
            if flat
            else [label(f"{tr('Your line:')}  y ="), self.fields[0], label("· x  +"), self.fields[1]]
        )
        plots = row(self.plot)
        if self.surface:
            self.surface.export_name = "loss"
            plots.addWidget(self.surface)
        controls = row(*line, self._simplify, STRETCH, self.hide_fit)
        self.setLayout(
            layout := column(
                label(sentence, "muted", wrap=True), controls, plots, self.bars, self.verdict, margin=(10, 6)
            )
        )
        layout.setStretch(2, 1)

    def _typed(self, index: int) -> None:
        if self.fields[index].isModified() and isinstance(chart := self.plot.chart, SquaresChart):
            self.fields[index].setModified(False)
            try:
                value = typed_number(self.fields[index].text())
            except InputError as error:
                self.session.announced.emit(str(error))
            else:
                self.session.show(own_line=(chart.line[0], value) if index else (value, chart.line[1]))
            self.refresh(self.session.state)

    def _use_straight_line(self) -> None:
        state = self.session.state
        if state.formula and state.axis is not None:
            x, y = state.axis, state.formula.response.column
            change_spec(
                self.session,
                tr("Change model"),
                lambda spec, _: replace(spec_edits.straight_line(spec, x, y), method=USUAL_METHOD, per="day"),
            )

    def refresh(self, state: State) -> None:
        chart = squares_chart(state, flat=self._flat)
        self.plot.show_chart(chart)
        if self.surface:
            self.surface.show_chart(loss_chart(state))
        self.hide_fit.setChecked(state.view.hide_fit)
        self._simplify.setVisible(state.fit is not None and not isinstance(chart, SquaresChart))
        for field in self.fields:
            field.setEnabled(isinstance(chart, SquaresChart))
        if not isinstance(chart, SquaresChart) or state.fit is None:
            self.bars.show_bars([], 1)
            self.verdict.setText(" ")
            return
        for field, value in zip(self.fields, chart.line, strict=True):
            if not field.isModified():
                field.setText(exact(value))
                field.setCursorPosition(0)
        own, best = chart.sums.loss(*chart.line), chart.sums.sse
        bars = [(tr("Flat line") if self._flat else tr("Your line"), own, Ink.OWN)]
        self.bars.show_bars(
            bars if state.view.hide_fit else [*bars, (tr("Best fit"), best, Ink.LINE)], 1.25 * chart.sums.sst
        )
        self.bars.setEnabled(state.fit_is_current)
        verdict = self._verdict(own, best, state.fit.r_squared)
        sentences = [tr("Each square counts by its row's weight.")] if state.fit.formula.weights else []
        sentences.append(tr("Untick “Hide the best fit” to compare.") if state.view.hide_fit else verdict)
        self.verdict.setText(" ".join(sentences))

    def _verdict(self, own: float, best: float, r_squared: float) -> str:
        if not self._flat:
            if own <= best * (1 + 1e-9):
                return tr("No line does better than yours.")
            return tr("Your squares add up to {excess} more than the best fit's.", excess=short(own - best))
        if not own:
            return tr("y does not vary.")
        return tr(
            "{working}: the line removes {share} of the squares.",
            working=f"R² = 1 − {short(best)} / {short(own)} = {share(r_squared)}",
            share=percent(r_squared, 4),
        )


def learn_page(session: Session) -> LazyTabs:
    return LazyTabs(
        tr("Learn"),
        {
            "line": Page(tr("Your line"), lambda: Lesson(session, _YOUR_LINE)),
            "r_squared": Page("R²", lambda: Lesson(session, _FLAT, flat=True)),
            "loss": Page(tr("Loss surface"), lambda: Lesson(session, _SURFACE, surface=True)),
            "error": Page(tr("Standard error"), lambda: StandardErrorLesson(session)),
            "working": Page(tr("The working"), lambda: WorkingView(session)),
        },
    )
