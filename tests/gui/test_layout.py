"""Each kind of plot is laid out small and large, with long and Chinese names, and its text is watched."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QPolygonF
from PySide6.QtWidgets import QGraphicsItem

from gui.export.drawing import Drawing
from gui.kit import text_size
from gui.plots.lettering import Lettering
from gui.plots.plot import Plot
from model import fit
from model.analyses.calibration import Unknown
from model.charts.catalogue import chart_named, charts_of
from model.charts.figure import Figure
from model.charts.shapes import Area, Line
from model.workspace.view import View

NAMES = {
    "long": (
        "Distance from the nearest railway station (km)", "Floor area with the cellar (m²)",
        "Monthly rent before heating and service charges (EUR)", "Kind of neighbourhood", "Level {} of 3",
    ),
    "chinese": (
        "距离最近的火车站的距离（千米）", "包括地下室的建筑面积",
        "不含暖气费的每月租金（元）", "社区类型", "第{}类居民区",
    ),
}  # fmt: skip


def states(names):
    """Between them they have every kind of plot, and every kind of label."""
    a, b, y, g, level = NAMES[names]
    chance = np.random.default_rng(0)
    first, second, groups = 10 ** chance.uniform(-1, 2, 45), chance.uniform(3e4, 9e4, 45), np.arange(45) % 3
    data = {a: first, b: second, g: [level.format(i) for i in groups]}
    data[y] = (1e5 + 900 * first + second + 2e4 * groups) * np.exp(chance.normal(0, 0.05, 45))
    line = fit(data, y, a)._state
    unknowns = tuple(Unknown(level.format(i), (2e5 + 300 * i,)) for i in range(6))
    return [
        replace(line, document=replace(line.document, unknowns=unknowns), view=View(panel="calibrate")),
        fit(data, f"{y}^2", [a, b, g], keep={level.format(1): [a], level.format(2): [a, b]})._state,
        fit(data, y, [g, a, b], method="lasso")._state,
        replace(fit(data, y, [g])._state, view=View(means=False)),
        fit(data, y, a, by=g)._state,
    ]


def plots_of(states):
    """Return each kind once, but the fit's own plot for every model."""
    found = {}
    for place, state in enumerate(states):
        for name, (_, make) in charts_of(state).items():
            if type(make()).__name__ != "Notice":
                found.setdefault((name, place if name in ("fit", "residuals", "coefficients") else 0), state)
    assert {name.split(":")[0] for name, _ in found} >= {"loss", "path", "plane", "correlations", "leverage"}
    return [(name, state) for (name, _), state in found.items()]


@pytest.fixture
def written(monkeypatch):
    """This has each text that is drawn, with its outline on the page."""
    found, draw = [], Lettering.draw

    def watched(letters, painter, left, top, text):
        box = QRectF(left, top, letters.width(text), letters.height).adjusted(0.5, 1.5, -0.5, -1.5)
        if text:
            found.append((text, painter.deviceTransform().map(QPolygonF(box))))
        draw(letters, painter, left, top, text)

    monkeypatch.setattr(Lettering, "draw", watched)
    return found


def faults(written, page):
    assert written
    found = [f"{text} is clipped" for text, box in written if not QRectF(page).contains(box.boundingRect())]
    pairs = combinations(written, 2)
    return found + [f"{a} overprints {b}" for (a, first), (b, second) in pairs if first.intersects(second)]


@pytest.mark.parametrize("names", NAMES)
@pytest.mark.parametrize(("width", "height", "points"), [(60, 50, None), (85, 65, None), (240, 150, 14)])
def test_no_text_of_a_figure_is_clipped_or_overprinted(written, names, width, height, points):
    style = Figure(width=width, height=height, text_size=points, dpi=96, title=NAMES[names][2])
    style = replace(style, confidence_band=True, prediction_band=True, residual_strip=True, slope_error=True)
    for name, state in plots_of(states(names)):
        written.clear()
        image = Drawing(replace(style, plot=name), state).image()
        assert not faults(written, image.rect()), name


@pytest.mark.parametrize("names", NAMES)
@pytest.mark.parametrize(("width", "height", "percent"), [(300, 170, 100), (900, 560, 100), (640, 400, 200)])
def test_nor_is_any_on_screen(user, qtbot, written, names, width, height, percent):
    text_size.apply(percent)
    qtbot.addWidget(plot := Plot(user.session, "Plot"))
    plot.resize(width, height)
    plot.show()
    axes = [plot.getAxis(side) for side in ("left", "bottom")]
    for axis in axes:
        axis.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    for name, state in plots_of(states(names)):
        plot.show_chart(chart_named(state, name))
        user.settle()
        written.clear()
        with QPainter(image := QImage(plot.size(), QImage.Format.Format_RGB32)) as painter:
            plot.render(painter)
            for axis in axes if plot.chart.framed else ():  # pyqtgraph draws the ticks' labels.
                painter.setFont(axis.style["tickFont"])
                specs = axis.generateDrawSpecs(painter)[2]
                assert len(specs) == sum(bool(text) for _, text in axis.marks), name
                written += [(text, axis.mapToScene(box.adjusted(0.5, 1, -0.5, -1))) for box, _, text in specs]
        assert not faults(written, image.rect()), name


def test_the_watch_sees_both_faults():
    first, second = (QPolygonF(QRectF(left, 0, 10, 10)) for left in (-1, 5))
    assert faults([("a", first), ("b", second)], QRectF(0, 0, 50, 50)) == ["a is clipped", "a overprints b"]


@pytest.mark.parametrize("slopes", [(1, 2), (-1, -2), (2, -2)])
def test_legend_and_equation_keep_off_the_data_of_a_small_figure(slopes):
    x, g = np.tile(np.arange(10.0), 2), np.arange(20) // 10
    y = np.take(slopes, g) * x + 9 * g + np.random.default_rng(0).normal(size=20)
    state = fit({"x": x, "y": y, "g": [f"group {i}" for i in g]}, "y", "x", by="g")._state
    layout = Drawing(Figure(width=85, height=65, confidence_band=True), state).layout
    (panel,), port = layout.panels, layout.panels[0].scene.viewport
    inked = [(x, y)]
    for shape in panel.scene.shapes(1)[0]:
        if isinstance(shape, Line | Area):
            inked += [(shape.x, row) for row in np.atleast_2d(shape.y)]
    for xs, ys in inked:
        for column, row in zip(port.column(xs), port.row(ys), strict=True):
            spot = panel.area.left() + column, panel.area.top() + row
            assert not (
                panel.area.contains(*spot) and any(block.box.contains(*spot) for block in layout.blocks)
            )
    assert len(layout.blocks) == 2 and panel.area.height() > 0.55 * 65 / 25.4 * 96 * 9 / 8
