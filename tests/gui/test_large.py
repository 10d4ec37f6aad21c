"""Tables large enough for the binned picture and the worker."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from gui.kit import theme
from model.charts import explore
from model.charts.cloud import gather
from model.charts.fit_charts import ResidualChart, row_chart
from model.uncertainty.classical import Classical
from model.uncertainty.robust import Robust
from model.workspace.state import State
from tests.gui.driver import CTRL, SHIFT
from tests.gui.screen import assert_shows_line_through, is_painted
from tests.model.helpers import figures, to_digits

SIZE = 300_000


@pytest.fixture
def data(user):
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, SIZE)
    y = 5 + 2 * x + random.normal(size=SIZE)
    x[123_456], y[123_456] = 2, 400
    user.load(x=x, y=y)
    return x, y


def test_a_lone_outlier_is_a_marker_that_can_be_dragged(user, data):
    x, y = data
    assert user.plot.cloud.owners is not None and is_painted(user, 2, 400, theme.LIGHT.series[0])
    user.drag((2, 400), (2, 300), modifiers=CTRL)
    y[123_456] = user.state.table[1].values.at(123_456)
    assert y[123_456] == pytest.approx(300, abs=2) and not is_painted(user, 2, 400, theme.LIGHT.series[0])
    assert_shows_line_through(user, x, y)


@pytest.mark.parametrize("errors", [Classical(), Robust("HC3")])
def test_once_the_hand_stops_figures_and_picture_are_those_of_a_fresh_fit(user, data, errors):
    user.session.edit("Errors", lambda d: d.with_spec(replace(d.spec, errors=errors)))
    user.settle()
    user.press(2, 400)
    for height in range(390, 200, -10):
        user.move(3, height)
        QApplication.processEvents()
    user.release()
    fresh = State.solved(user.state.document)
    assert figures(user.state.inference) == to_digits(figures(fresh.inference), 12)
    expected = gather(row_chart(ResidualChart, fresh), user.residuals.port)
    assert np.array_equal(user.residuals.cloud.layers[0].shades, expected.layers[0].shades)


def test_a_stale_result_is_never_shown_as_current(user, data):
    x, y = data
    gate, mae, seen = threading.Event(), user.window.sidebar.results.card.values["mae"], []
    user.session.changed.connect(lambda _: seen.append((mae.isEnabled(), mae.text())))
    user.session._refitter.rows_worker.request(
        "held up", gate.wait, lambda _: user.table.model().setData(cell, "9e6")
    )
    cell = user.table.model().index(0, 1)
    user.table.model().setData(cell, "1e5")
    assert not mae.isEnabled() and user.residuals.picture.shown.dim_points
    gate.set()  # The pass for 1e5 now starts, and is overtaken by 9e6 before it can report.
    user.settle()
    y[0] = 9e6
    assert_shows_line_through(user, x, y)
    assert {text for current, text in seen if current} == {mae.text()}


def test_zooming_in_turns_the_picture_into_markers_and_counts_the_rest(user, data):
    x, y = data
    user.plot.setRange(xRange=(5, 5.02), yRange=(10, 20), padding=0)
    user.settle()
    inside = (x >= 5) & (x <= 5.02) & (y >= 10) & (y <= 20)
    assert user.plot.cloud.layers[0].markers.slots.tolist() == np.flatnonzero(inside).tolist()
    assert sum(user.plot.cloud.off_screen) == SIZE - inside.sum()


def test_box_selection_and_deletion(user, data):
    x, y = data
    user.drag((5, 100), (10.3, -10), modifiers=SHIFT)
    chosen = user.state.selection.mask
    assert chosen[x > 5.02].all() and not chosen[x < 4.98].any()
    user.keys("Delete")
    assert_shows_line_through(user, x[~chosen], y[~chosen])
    assert float(user.cell(100_000, 0)) == x[~chosen][100_000]


def test_explore_is_worked_out_off_the_gui_thread(user, data, monkeypatch):
    plot, threads, correlations = user.tab("Explore", "Correlations").plot, set(), explore.correlations
    monkeypatch.setattr(
        explore, "correlations", lambda *a: threads.add(threading.current_thread()) or correlations(*a)
    )
    user.table.model().setData(user.table.model().index(200_000, 1), "1e200")
    user.settle()
    plot.grab()
    x = data[0]
    assert threads and threading.main_thread() not in threads
    assert plot.chart.matrix[0, 1] == pytest.approx((x[200_000] - x.mean()) / x.std() / SIZE**0.5, rel=1e-4)


def test_hidden_views_do_no_work(user, data, monkeypatch):
    page = user.tab("Diagnostics")
    user.tab("Fit")
    monkeypatch.setattr(page, "refresh", lambda _: pytest.fail("a hidden page was refreshed"))
    user.drag((2, 400), (2, 300))
    assert user.session.unsaved
