"""The Explore tab: the columns' distributions, and their correlations."""

from collections.abc import Callable

from PySide6.QtCore import QPointF

from gui.live import LazyTabs, Live
from gui.plots.plot import Plot
from gui.widgets import Count, column, label, row
from model import modelling
from model.charts import explore
from model.charts.chart import Chart
from model.session import Session
from model.state import State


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
            document = self.session.document
            self.session.apply("Choose columns", document.with_spec(modelling.straight_line(document, *pair)))


class _ColumnsView(Live):
    def __init__(
        self, session: Session, name: str, sentence: str, make: Callable[[State, int], Chart]
    ) -> None:
        super().__init__(session)
        self.setProperty("role", "page")
        self._make, self._numeric = make, make is explore.correlations_chart
        self.plot = _ColumnsPlot(session, name)
        self.plot.export_name = name.lower()
        self.page = Count("Page of columns", 1, 1, lambda _: self.refresh(session.state))
        self.page.setPrefix("Page ")
        heading = row(label(sentence, "muted", wrap=True), self.page)
        heading.setStretch(0, 1)
        self.setLayout(column(heading, self.plot, margin=(10, 6)))

    def refresh(self, state: State) -> None:
        count = explore.page_count(state, numeric=self._numeric)
        self.page.setMaximum(count)
        self.page.setSuffix(f" of {count}")
        self.page.setVisible(count > 1)
        self.plot.show_chart(self._make(state, self.page.value() - 1))


def explore_page(session: Session) -> LazyTabs:
    shapes = "Each column's histogram, over a box that holds the middle half of its values."
    pairs = (
        "How closely each pair follows a line, from -1 to 1. Click a cell to fit its row against its column."
    )
    return LazyTabs(
        "Explore",
        {
            "Distributions": lambda: _ColumnsView(
                session, "Distributions", shapes, explore.distributions_chart
            ),
            "Correlations": lambda: _ColumnsView(session, "Correlations", pairs, explore.correlations_chart),
        },
    )
