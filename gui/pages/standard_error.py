"""This lesson draws resamples, a few or many, and shows that the spread of their slopes is the error."""

from functools import partial

from gui.kit.live import Latest, Live
from gui.kit.widgets import STRETCH, column, label, link, row
from gui.plots.fit_plot import FitPlot
from gui.plots.plot import Plot
from model.base.formatting import short
from model.base.messages import tr
from model.charts.chart import Notice
from model.charts.resampling import MOST_RESAMPLES, FanChart, resampled, resampled_slopes, slopes_chart
from model.uncertainty.bootstrap import Bootstrap
from model.uncertainty.inference import Inference
from model.uncertainty.newey_west import NeweyWest
from model.workspace.session import Session
from model.workspace.state import State

_IDEA = tr(
    "Another sample would give another line. A resample mimics one: it draws as many rows as there are, "
    "some twice and some not at all. The standard error is the SD of the slopes that they give."
)


class StandardErrorLesson(Live):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setProperty("role", "page")
        self.count = 20
        self._resamples: Inference | None = None
        self._asked: object = None
        self._latest = Latest(session.slow_worker, lambda: session.budget.rows)
        self.plot, self.slopes = (
            FitPlot(session, tr("Fan plot")),
            Plot(session, tr("Slopes of the resamples")),
        )
        self.verdict = label(wrap=True)
        self.buttons = [
            link(tr("Draw one more"), partial(self._draw, 1)),
            link(tr("Draw 100 more"), partial(self._draw, 100)),
            link(tr("Start again"), partial(self._draw, -MOST_RESAMPLES)),
        ]
        plots = row(self.plot, self.slopes)
        plots.setStretch(0, 3)
        plots.setStretch(1, 2)
        parts = (label(_IDEA, "muted", wrap=True), row(*self.buttons, STRETCH), plots, self.verdict)
        self.setLayout(layout := column(*parts, margin=(10, 6)))
        layout.setStretch(2, 1)

    def _draw(self, more: int) -> None:
        self.count = max(0, min(self.count + more, MOST_RESAMPLES))
        self._show(self.session.state)

    def _take(self, resamples: Inference) -> None:
        self._resamples = resamples
        self._show(self.session.state)

    def refresh(self, state: State) -> None:
        fit = state.shown_fit
        if fit and _suits(state) and (asked := (fit, state.document.spec)) != self._asked:
            self._asked = asked
            work = min(Bootstrap(MOST_RESAMPLES).work(fit), 1e18)
            self._latest.run(int(work), partial(resampled, state), self._take)
        self._show(state)

    def _show(self, state: State) -> None:
        known = self._resamples
        resamples = known if known and known.fit.formula == state.formula and state.shown_fit else None
        self.verdict.setText(" ")
        if not _suits(state):
            self.plot.show_chart(
                Notice(state.problem or tr("This view needs a line with one slope, and errors."))
            )
            self.slopes.show_chart(Notice(""))
            return
        self.plot.show_chart(FanChart(state, resamples, self.count))
        self.slopes.show_chart(slopes_chart(state, resamples, self.count))
        if resamples and len(slopes := resampled_slopes(resamples, self.count)) > 1:
            sentence = tr(
                "The slopes of {count:,} resamples have an SD of {sd}. The table's standard error is {error}."
            )
            errors = state.document.spec.errors
            if errors.clusters is not None:
                sentence = tr(
                    "Here each resample draws whole clusters. The slopes of {count:,} have an SD of {sd}. "
                    "The table's standard error is {error}."
                )
            elif isinstance(errors, NeweyWest):
                sentence = tr(
                    "The slopes of {count:,} resamples have an SD of {sd}, as if rows were independent. "
                    "The table's standard error, {error}, allows for neighbours being alike."
                )
            error = short(state.required().std_errors[-1], 3)
            self.verdict.setText(
                sentence.format(count=len(slopes), sd=short(slopes.std(ddof=1), 3), error=error)
            )


def _suits(state: State) -> bool:
    return bool(state.formula and state.formula.has_one_slope and state.document.spec.method.makes.has_errors)
