"""A drag's frames, beside the same edit in stock pyqtgraph scatter plots."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QApplication

from model.design.terms import Category
from model.uncertainty.bootstrap import Bootstrap
from model.workspace.looks import AxisLook

from .desk import close_window, drag_frames, load, open_window
from .measuring import MILLION, heading, make_columns, median_ms, row


def stock_frame(rows):
    """The peer refits with numpy, and redraws its points, line and residuals."""
    x, y = make_columns(rows).values()
    window = pg.GraphicsLayoutWidget(size=(626, 600), show=True)
    points, residuals = (pg.ScatterPlotItem(pen=None, brush="b", size=6) for _ in range(2))
    (plot := window.addPlot(0, 0)).addItem(points)
    window.addPlot(1, 0).addItem(residuals)
    line = plot.plot()

    def frame():
        y[50] += 0.1
        slope = (x - x.mean()) @ y / x.var() / rows
        fitted = y.mean() + slope * (x - x.mean())
        points.setData(x, y)
        residuals.setData(x, y - fitted)
        line.setData(x[ends := [x.argmin(), x.argmax()]], fitted[ends])
        QApplication.processEvents()

    frame()
    time = median_ms(frame, 3 if rows >= MILLION else 21)
    window.close()
    return time


def main():
    user = open_window()
    heading("Data", "Median ms", "p95 ms", "Stock pyqtgraph ms")
    for rows in (100, 2000, 10_000, MILLION, 10 * MILLION):
        load(user, make_columns(rows))
        ours = drag_frames(user)
        assert user.session.history.undo_label == "Move point"
        row(f"{rows:,} rows", *ours, stock_frame(rows) if rows <= MILLION else "")
        user.window.activateWindow()
    random, plain = np.random.default_rng(1), make_columns(MILLION)
    cases = {
        "10 predictors": (make_columns(MILLION, 10), {}),
        "cubic": (plain, {"degree": 3}),
        "near-perfect fit": (make_columns(MILLION, noise=1e-9), {}),
        "near-perfect, 10 predictors": (make_columns(MILLION, 10, noise=1e-9), {}),
        "heavy ties": ({name: np.round(values) for name, values in plain.items()}, {}),
        "heavy tails": (plain | {"y": plain["y"] + random.standard_cauchy(MILLION)}, {}),
    }
    for name, (columns, options) in cases.items():
        load(user, columns, **options)
        row(f"1,000,000 rows, {name}", *drag_frames(user), "")
        assert user.session.history.undo_label == "Move point"
    load(user, make_columns(MILLION) | {"g": random.integers(3, size=MILLION)}, categories=(Category(2),))
    row("1,000,000 rows, a category of 3", *drag_frames(user), "")
    for rows in (100, 10 * MILLION):
        load(user, {name: np.exp(values / 4) for name, values in make_columns(rows).items()})
        user.session.show(axes=tuple(AxisLook(column.name, log=True) for column in user.state.table.columns))
        user.settle()
        row(f"{rows:,} rows on log axes", *drag_frames(user), "")
        assert user.session.history.undo_label == "Move point"
    load(user, make_columns(5000, 1999), ["x0"])
    row("5,000 rows, 2,000 columns", *drag_frames(user), "")
    for rows, predictors in ((100, 1), (10_000, 1), (10_000, 10), (MILLION, 10), (10 * MILLION, 1)):
        load(user, make_columns(rows, predictors), method="huber")
        row(f"Huber, {rows:,} x {predictors}", *drag_frames(user), "")
    for rows, curve in ((1000, "decay"), (1000, "4pl"), (MILLION, "decay")):
        x = random.uniform(0, 10, rows)
        load(user, {"x": x, "y": 1 + 4 * np.exp(-x / 2.5) + random.normal(0, 0.2, rows)}, curve=curve)
        row(f"The curve {curve}, {rows:,} rows", *drag_frames(user), "")
    load(user, make_columns(1000) | {"s": np.full(1000, 0.5)}, ["x"], sd="s", x_sd="s")
    row("York's line with error bars, 1,000 rows", *drag_frames(user), "")
    for method in ("quantile", "lasso"):
        for rows, predictors in ((100, 1), (10_000, 10), (MILLION, 10)):
            load(user, make_columns(rows, predictors), method=method)
            row(f"{method.title()}, {rows:,} x {predictors}", *drag_frames(user), "")
    for rows, count in ((600, 4), (600, 50), (MILLION, 4)):
        load(user, make_columns(rows) | {"g": random.integers(count, size=rows)}, ["x"], by=2)
        row(f"{count} groups, {rows:,} rows", *drag_frames(user), "")
    for rows in (100, MILLION):
        load(user, make_columns(rows))
        user.session.show(fan=True)
        user.session.edit(
            "", lambda d, n=2000 if rows < MILLION else 50: d.with_spec(replace(d.spec, errors=Bootstrap(n)))
        )
        user.settle()
        row(f"The bootstrap's fan, {rows:,} rows", *drag_frames(user), "")
        load(user, make_columns(rows))
        for place in (1, 2, 0):
            user.command("keep")
            user.window.sidebar.choices.shape.setCurrentIndex(place)
            user.settle()
        row(f"Three kept models with Compare open, {rows:,} rows", *drag_frames(user), "")
    levels = make_columns(5000) | {"g": random.integers(200, size=5000)}
    for method in ("least-squares", "huber"):
        load(user, levels, categories=(Category(2),), method=method)
        row(f"5,000 rows, 200 levels, {method}", *drag_frames(user), "")
        load(user, make_columns(5000, 499), method=method)
        row(f"5,000 rows, 500 coefficients, {method}", *drag_frames(user), "")
    close_window(user)


main()
