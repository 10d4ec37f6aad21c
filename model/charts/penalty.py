"""These show what λ does: to each slope, and to the cross-validated error."""

import math
import sys
from abc import abstractmethod

import numpy as np

from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.formatting import short
from ..base.lazy import lazy
from ..base.messages import tr
from ..design.rows import Rows
from ..methods.penalised.method import PenalisedFit
from ..workspace.state import State
from .chart import Axis, Chart, Notice
from .geometry import Extent, Viewport
from .shapes import SERIES, Area, Ink, Key, Line, Marker, Marks, Shape


class PenaltyChart(Chart):
    x = Axis(tr("log10 λ"))
    quick_shapes = False

    def __init__(self, state: State, fit: PenalisedFit) -> None:
        self.fit, self.tuning = fit, fit.tuning
        self.key, self.data = fit, fit.tuning
        self.subject = (state.scene, fit.formula, fit.method.key)
        self.work = 0 if self.is_ready() else sys.maxsize
        self.waiting = not state.fit_is_current

    @abstractmethod
    def is_ready(self) -> bool: ...

    @abstractmethod
    def _heights(self) -> Floats: ...

    @lazy
    def places(self) -> Floats:
        return np.asarray(np.log10(self.tuning.penalties * self.fit.penalty_unit))

    @lazy
    def heights(self) -> Floats | None:
        """There is a row for each line."""
        try:
            return self._heights()
        except InputError as error:
            self.message = str(error)
            return None

    def prepare(self) -> None:
        _ = self.heights

    def bounds(self) -> Extent | None:
        if self.heights is None:
            return None
        return Extent(self.places[-1], self.places[0], float(self.heights.min()), float(self.heights.max()))

    def frame(self, bounds: Extent | None) -> Extent:
        return bounds.padded(0.04, above=0.3) if bounds else super().frame(None)

    def shapes(self, viewport: Viewport, rows: Rows | None) -> list[Shape]:
        place = math.log10(self.fit.penalty) if self.fit.penalty else math.nan
        return [Line((place, place), viewport.extent[2:], Ink.TEXT, 1.5)]


class PathChart(PenaltyChart):
    y = Axis(tr("slope per SD"))

    def is_ready(self) -> bool:
        return "slopes" in vars(self.tuning)

    def _heights(self) -> Floats:
        return self.tuning.slopes.T * self.fit.unit

    @lazy
    def _named(self) -> list[int]:
        """These are the terms whose slopes last longest."""
        assert self.heights is not None
        return [*np.argsort(-np.abs(self.heights).sum(axis=1), kind="stable")[:SERIES].tolist()]

    def shapes(self, viewport: Viewport, rows: Rows | None) -> list[Shape]:
        if self.heights is None:
            return []
        shapes: list[Shape] = [Line(self.places, self.heights, Ink.FAINT, 1)]
        for series, term in enumerate(self._named):
            shapes.append(Line(self.places, self.heights[term], series, 1.6))
            shapes.append(Marks(self.places[-1], self.heights[term, -1], series))
        return shapes + super().shapes(viewport, rows)

    def legend(self) -> list[Key]:
        names = self.fit.names[1:]
        return (
            []
            if self.heights is None
            else [Key(names[term], series) for series, term in enumerate(self._named)]
        )


class ValidationChart(PenaltyChart):
    y = Axis(tr("cross-validated RMSE"))

    def is_ready(self) -> bool:
        return "validation" in vars(self.tuning)

    def _heights(self) -> Floats:
        errors, spreads = self.tuning.validation
        return np.sqrt([errors, (errors - spreads).clip(0), errors + spreads]) * self.fit.unit

    def shapes(self, viewport: Viewport, rows: Rows | None) -> list[Shape]:
        if self.heights is None:
            return []
        (errors, low, high), x, best = self.heights, self.places, self.tuning.validation.best
        return [
            Area(np.append(x, x[::-1]), np.append(low, high[::-1])),
            Line(x, errors),
            *super().shapes(viewport, rows),
            Marks(x[best], errors[best], Marker.TARGET),
        ]

    def legend(self) -> list[Key]:
        own = Key(f"λ = {short(self.fit.penalty, 3)}", line=Ink.TEXT)
        return [own, Key(tr("least"), Marker.TARGET), Key(tr("± SE"), shaded=Ink.LINE)]


def penalty_chart(kind: type[PenaltyChart], state: State) -> Chart:
    if isinstance(fit := state.shown_fit, PenalisedFit):
        return kind(state, fit)
    return Notice(tr("This plot is for one fit by ridge or the lasso.") if fit else state.problem)
