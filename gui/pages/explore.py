"""This is the Explore tab: the columns' distributions, their correlations, and a table of them."""

from collections.abc import Callable

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from gui.kit.changes import change_spec
from gui.kit.live import LazyTabs, Live, Page
from gui.kit.widgets import Count, column, label, row
from gui.plots.plot import Plot
from model.base.messages import tr
from model.charts import explore
from model.charts.chart import Chart
from model.data.column import Column
from model.editing import spec_edits
from model.workspace.session import Session
from model.workspace.state import State


class _ColumnsPlot(Plot):
    navigable = False

    def _pair_at(self, position: QPointF) -> tuple[int, int] | None:
        chart = self.picture.shown.chart
        pair = (
            chart.pair_at(*self.data_at(position)) if isinstance(chart, explore.CorrelationsChart) else None
        )
        return (
            (pair[0].id, pair[1].id)
            if pair and all(c.id in self.session.state.table.by_id for c in pair)
            else None
        )

    def is_grabbable(self, position: QPointF) -> bool:
        return self._pair_at(position) is not None

    def click_on_nothing(self, position: QPointF) -> None:
        if pair := self._pair_at(position):
            change_spec(
                self.session, tr("Choose columns"), lambda spec, _: spec_edits.straight_line(spec, *pair)
            )


class _ColumnsView(Live):
    """It has a box for each page number that its chart takes."""

    key: str
    pages_of: Callable[[State], list[list[Column]]]
    chart_of: Callable[..., Chart]

    def __init__(self, session: Session, name: str, sentence: str, page_names: list[str]) -> None:
        super().__init__(session)
        self.setProperty("role", "page")
        self.plot = _ColumnsPlot(session, name)
        self.pages = [Count(name, 1, 1, lambda _: self.refresh(session.state)) for name in page_names]
        self._controls = QWidget()
        self._controls.setLayout(
            row(*(part for box in self.pages for part in (label(box.accessibleName()), box)))
        )
        heading = row(label(sentence, "muted", wrap=True), self._controls)
        heading.setStretch(0, 1)
        self.setLayout(layout := column(heading, self.plot, margin=(10, 6)))
        layout.setStretch(1, 1)

    def refresh(self, state: State) -> None:
        count = len(self.pages_of(state))
        for box in self.pages:
            box.setMaximum(count)
            box.setSuffix(f" / {count}")
        self._controls.setVisible(count > 1)
        numbers = [int(box.value()) for box in self.pages]
        self.plot.export_name = f"{self.key}:{','.join(map(str, numbers))}" if count > 1 else self.key
        self.plot.show_chart(self.chart_of(state, *numbers))


class _Distributions(_ColumnsView):
    key = "distributions"
    pages_of, chart_of = staticmethod(explore.distribution_pages), staticmethod(explore.distributions_chart)

    def __init__(self, session: Session) -> None:
        sentence = tr("Each column's histogram, over a box that holds the middle half of its values.")
        super().__init__(session, tr("Distributions"), sentence, [tr("Page")])


class _Correlations(_ColumnsView):
    key = "correlations"
    pages_of, chart_of = staticmethod(explore.correlation_pages), staticmethod(explore.correlations_chart)

    def __init__(self, session: Session) -> None:
        sentence = tr(
            "How closely each pair follows a line, from -1 to 1. "
            "Click a cell to fit its row against its column."
        )
        super().__init__(session, tr("Correlations"), sentence, [tr("Rows"), tr("Columns")])


def explore_page(session: Session, summary: Callable[[], QWidget]) -> LazyTabs:
    return LazyTabs(
        tr("Explore"),
        {
            "distributions": Page(tr("Distributions"), lambda: _Distributions(session)),
            "correlations": Page(tr("Correlations"), lambda: _Correlations(session)),
            "summary": Page(tr("Summary"), summary),
        },
    )
