"""These are the two charts of the first screen: the data with its line, and the residuals beneath."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..analyses.replicates import Means
from ..base.arrays import NO_SLOTS, Floats, Ints
from ..base.lazy import lazy
from ..base.messages import tr
from ..data.blocks import BLOCK
from ..design.formula import Formula
from ..design.reasons import Why
from ..design.rows import Rows
from ..methods.residuals import Fitted, Residuals
from ..reports.row_figures import residual_name
from ..workspace.state import State
from . import overlays, readings
from .chart import Axis, Chart, Notice
from .error_bars import Bars, known_sds
from .geometry import BLANK_EXTENT, Extent, Viewport, evenly_spread
from .linearising import linearised_axes
from .shapes import SERIES, Ink, Key, Line, Marker, Marks, Points, Segments, Shape
from .styling import MOST_LIVE_POINTS, Styling
from .sweep import level_gap


class RowChart(Chart):
    """It has a point for each row. Rows in a gesture are drawn apart, so that the rest can stay cached."""

    def __init__(self, state: State, formula: Formula, axis: int) -> None:
        self.state = state
        self.formula = formula
        self.axis = axis
        self.x = Axis.of_column(state, axis)
        few = len(state.touched) <= MOST_LIVE_POINTS
        self._live = np.sort(state.touched) if few else NO_SLOTS
        self.moving = self._live if state.before_gesture else NO_SLOTS
        self._table = state.before_gesture if state.before_gesture and few else state.table
        self.styling = Styling(state, self._table, self.moving)
        self._spread = 0.4 * level_gap([*self.x.levels]) if self.x.levels else 0
        self.key = (self.styling.key, formula, axis, self._spread)
        self.data = (self._table, formula)
        self.subject = (state.scene, axis, formula.response.column)
        self.work = state.table.size * len(formula.variables)
        self.waiting = not state.fit_is_current
        self.few_rows = (
            self._table.size if formula.sd is not None and self._table.size <= MOST_LIVE_POINTS else 0
        )
        if self.waiting and len(self.moving):
            self.backdrop = (
                state.inference,
                state.view,
                state.pinned_outcome,
                state.side_by_side,
                state.table.changes,
            )

    def place(self, rows: Rows) -> tuple[Floats, Floats]:
        return self.across(rows), rows.columns[self.formula.response.column]

    def across(self, rows: Rows) -> Floats:
        """Along a category the points are spread out, each by a fixed amount, so that few hide others."""
        if not self._spread:
            return rows.columns[self.axis]
        jitter, levels = evenly_spread(rows.slots) - 0.5, self.styling.levels
        if self.styling.group is None or len(levels) > SERIES:
            return rows.columns[self.axis] + self._spread * jitter
        places = np.searchsorted(levels, rows.columns[self.styling.group])
        lanes = overlays.lanes(len(levels)).take(places, mode="clip")
        return np.asarray(rows.columns[self.axis] + self._spread * (0.75 * lanes + jitter / len(levels)))

    def points(self) -> Iterator[Points]:
        for index in self._table.blocks:
            rows = Rows.of_block(self._table, self.formula, index)
            yield from self.styling.points(rows, *self.place(rows))

    def live_points(self) -> list[Points]:
        if not len(self._live):
            return []
        rows = self.state.touched_rows
        return [*Styling(self.state, self.state.table).points(rows, *self.place(rows))]

    def rows_at(self, slots: Ints) -> Rows | None:
        return Rows.at(self._table, self.formula, slots)

    def discounted(self, groups: list[Points]) -> list[tuple[Points, Floats]]:
        return self.styling.discounted(groups)

    def marked_rows(self, rows: Rows | None) -> list[Rows]:
        """Return the rows with a marker, as far as they have a residual to show."""
        found = [rows] if rows is not None and len(rows) and rows.formula == self.formula else []
        if len(self.moving):
            found = [part.without(self.moving) for part in found]
            found += [] if self.waiting else [self.state.touched_rows]
        return [
            part.only(part.is_used | part.because(Why.HELD_OUT)) if part.reasons else part for part in found
        ]


def _axes(state: State, formula: Formula, axis: int) -> tuple[Axis, Axis]:
    plain = Axis.of_column(state, axis), Axis.of_column(state, formula.response.column)
    return (linearised_axes(state) if state.view.linearised else None) or plain


class FitChart(RowChart):
    def __init__(self, state: State, formula: Formula, axis: int) -> None:
        super().__init__(state, formula, axis)
        self.x, self.y = _axes(state, formula, axis)
        self.message = "" if state.fit else state.problem
        if not state.table.order.count:
            self.message = tr("Click here to add points, type in the table, paste a table, or drop a file.")
        if state.view.panel == "predict":
            self.data = (self.data, state.document.new_rows)

        self.shows_means = state.view.means and state.table.size <= BLOCK
        self.key, self.data = (self.key, self.shows_means), (self.data, self.shows_means)
        self.few_rows = state.table.size * self.shows_means or self.few_rows

    def points(self) -> Iterator[Points]:
        """Behind their means the replicates are faint, but can still be dragged."""
        for points in super().points():
            yield (
                points._replace(style=Marker.REPLICATE)
                if self.shows_means and isinstance(points.style, int)
                else points
            )

    @lazy
    def _means(self) -> list[Bars]:
        rows, group = Rows.of_block(self.state.table, self.formula, 0).used(), self.styling.group
        if not len(rows):
            return []
        x, y = rows.columns[self.axis], rows.columns[self.formula.response.column]
        levels = np.zeros(len(rows)) if group is None else rows.columns[group]
        firsts, means, sds = Means.of(y, [x, levels])
        series = (
            {0.0: 0}
            if group is None
            else {level: self.styling.series_of(level) for level in self.styling.levels}
        )
        chosen = ((levels[firsts] == level, colour) for level, colour in series.items())
        return [Bars(x[firsts][own], means[own], sds[own], colour=colour) for own, colour in chosen]

    def bars(self, rows: Rows | None) -> list[Bars]:
        if self.shows_means and self.state.table.size:
            return self._means
        sd, x_sd = self.formula.sd, self.formula.x_sd
        if sd is None:
            return []
        return [
            Bars(*self.place(p), p.columns[sd], None if x_sd is None else p.columns[x_sd])
            for p in self.marked_rows(rows)
        ]

    @lazy
    def _predictions(self) -> readings.Predictions | None:
        return readings.Predictions.of(self.state)

    def bounds(self) -> Extent | None:
        own, forecast = super().bounds(), self._predictions and self.around(*self._predictions.corners)
        return own and own.union(forecast)

    def frame(self, bounds: Extent | None) -> Extent:
        if bounds is None:
            return BLANK_EXTENT
        if not self.state.table.measured and self.state.table.size < 30:
            return bounds.padded(0.25)  # Room to click in.
        framed = bounds.padded(0.06, above=0.06)
        return (
            framed.union(bounds.padded(0).shifted(0.5, 0)).union(bounds.shifted(-0.5, 0))
            if self.x.levels
            else framed
        )

    def shapes(self, viewport: Viewport, rows: Rows | None) -> list[Shape]:
        state = self.state
        shapes = overlays.ghosts(state, viewport)
        if fit := state.shown_fit:
            shapes += overlays.curves(state, viewport, self.styling) + readings.unknowns(state, viewport)
            shapes += self._predictions.shapes() if self._predictions else []
            has_bars = (
                self.shows_means or self.formula.sd is not None or self.x.levels
            )  # Residuals would be taken for them.
            for part in () if has_bars else self.marked_rows(rows):
                x, y = self.place(part)
                fitted = Fitted(fit, part).values
                shapes.append(Segments(x, y, x, fitted, opacity=1 if len(part) < 200 else 0.45))
                if overlays.held_columns(state):
                    shapes.append(Marks(x, fitted, Marker.FITTED))
        for means in self.bars(None) if self.shows_means else ():
            shapes.append(Marks(means.x, means.y, means.colour if isinstance(means.colour, int) else 0))
        return shapes

    def legend(self) -> list[Key]:
        forecast = self._predictions.legend(self.state.document.spec.level) if self._predictions else []
        means = [Key(tr("mean ± SD"), 0), Key(tr("replicate"), Marker.REPLICATE)] if self.shows_means else []
        return (
            overlays.legend(self.state) + forecast + means + self.styling.legend(with_lines=not self.x.levels)
        )


class ResidualChart(RowChart):
    follows_fit = True

    def __init__(self, state: State, formula: Formula, axis: int) -> None:
        super().__init__(state, formula, axis)
        self.fit = fit = state.shown_fit
        self.x, self.y = _axes(state, formula, axis)[0], Axis(residual_name(fit))
        self.key = (self.key, fit)
        self.data = (self.data, fit)
        self.subject = (self.subject, formula, fit is None)
        self.work *= 2
        self.message = state.problem if state.fit else ""

    def place(self, rows: Rows) -> tuple[Floats, Floats]:
        residuals = Residuals(self.fit, rows).residuals if self.fit else np.full(len(rows), np.nan)
        return self.across(rows), residuals

    def points(self) -> Iterator[Points]:
        return super().points() if self.fit else iter(())

    def rows_at(self, slots: Ints) -> Rows | None:
        return None if self.formula.sd is None else super().rows_at(slots)

    def bars(self, rows: Rows | None) -> list[Bars]:
        if (fit := self.fit) is None or self.formula.sd is None:
            return []
        return [Bars(*self.place(part), known_sds(fit, part)) for part in self.marked_rows(rows)]

    def frame(self, bounds: Extent | None) -> Extent:
        left, right, bottom, top = bounds or BLANK_EXTENT._replace(top=0)
        reach = max(-bottom, top)
        return Extent(left, right, -reach, reach).padded(0.16)

    def shapes(self, viewport: Viewport, rows: Rows | None) -> list[Shape]:
        return [Line(viewport.across(2), (0, 0), Ink.LINE, 1.5)] if self.fit else []


def row_chart(kind: type[RowChart], state: State) -> Chart:
    if state.formula is None or state.axis is None:
        return Notice(state.problem if kind is not ResidualChart else "")
    return kind(state, state.formula, state.axis)
