"""This shows two predictors and the response in three dimensions, projected onto the ordinary canvas."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..analyses.held_rows import held_frame
from ..base.arrays import Floats
from ..base.messages import tr
from ..design.rows import Rows
from ..design.terms import Variable
from ..methods.model import Model
from ..methods.residuals import Fitted
from ..workspace.state import State
from .chart import Axis, Chart, Notice
from .fit_charts import RowChart
from .geometry import Extent, Viewport
from .shapes import Area, Ink, Key, Label, Line, Marker, Marks, Segments, Shape
from .ticks import ticks

_MESH = 11
_REACH = 1.8


class Angle(NamedTuple):
    turn: float = -0.62
    tilt: float = 0.36

    def moved(self, across: float, down: float) -> Angle:
        return Angle(self.turn + across, max(-math.pi / 2, min(math.pi / 2, self.tilt + down)))


class PlaneChart(RowChart):
    framed = False

    def __init__(self, state: State, fit: Model, columns: tuple[int, int], angle: Angle) -> None:
        super().__init__(state, fit.formula, columns[0])
        self.fit, self.angle = fit, angle
        self.columns = (*columns, fit.formula.response.column)
        spreads = [fit.survey.spreads[Variable(column)] for column in self.columns]
        self.ranges = [Extent(s.low, s.high, 0, 1).padded(0.04)[:2] for s in spreads]
        self.key = (self.key, self.columns, self.ranges, angle)
        self.subject = "plane"

    def project(self, a: ArrayLike, b: ArrayLike, height: ArrayLike) -> tuple[Floats, Floats]:
        """Map the data's units to the canvas, by way of a cube from -1 to 1."""
        values = (np.asarray(v, float) for v in (a, b, height))
        return self._from_cube(
            *((v - low) * (2 / (high - low)) - 1 for v, (low, high) in zip(values, self.ranges, strict=True))
        )

    def _from_cube(self, *cube: ArrayLike) -> tuple[Floats, Floats]:
        a, b, height = (np.asarray(v, float) for v in cube)
        (turn, tilt), (sin, cos) = self.angle, (math.sin, math.cos)
        depth = a * sin(turn) + b * cos(turn)
        return a * cos(turn) - b * sin(turn), height * cos(tilt) + depth * sin(tilt)

    def place(self, rows: Rows) -> tuple[Floats, Floats]:
        return self.project(*(rows.columns[column] for column in self.columns))

    def bounds(self) -> Extent | None:
        return None

    def frame(self, bounds: Extent | None) -> Extent:
        return Extent(-_REACH, _REACH, -_REACH, _REACH)

    def surface(self, a: Floats, b: Floats) -> Floats:
        return Fitted(self.fit, held_frame(self.fit, {self.columns[0]: a, self.columns[1]: b})).values

    def shapes(self, viewport: Viewport, rows: Rows | None) -> list[Shape]:
        shapes = self._cube(viewport)
        if self.state.view.hide_fit:
            return shapes
        a, b = np.meshgrid(*(np.linspace(*span, _MESH) for span in self.ranges[:2]))
        x, y = (
            v.reshape(a.shape) for v in self.project(a.ravel(), b.ravel(), self.surface(a.ravel(), b.ravel()))
        )
        rim = [np.concatenate([v[0], v[:, -1], v[-1, ::-1], v[::-1, 0]]) for v in (x, y)]
        mesh = [np.pad(np.vstack([v, v.T]), ((0, 0), (0, 1)), constant_values=np.nan).ravel() for v in (x, y)]
        shapes += [Area(rim[0], rim[1], opacity=0.12), Line(mesh[0], mesh[1], Ink.LINE, 0.6)]
        for part in self.marked_rows(rows):
            first, second, _ = (part.columns[column] for column in self.columns)
            feet = self.project(first, second, Fitted(self.fit, part).values)
            shapes += [Segments(*self.place(part), *feet, opacity=0.8), Marks(*feet, Marker.FITTED)]
        return shapes

    def _cube(self, viewport: Viewport) -> list[Shape]:
        """Return the floor, the far walls, and a labelled scale along three outer edges."""
        near_a, near_b = (
            -1 if part > 0 else 1 for part in (math.sin(self.angle.turn), math.cos(self.angle.turn))
        )
        ring, level = np.array([-1, 1, 1, -1, -1]), np.array([-1, -1, 1, 1, -1])
        faces = (
            (ring, level, -1 + 0 * ring),
            (-near_a + 0 * ring, ring, level),
            (ring, -near_b + 0 * ring, level),
        )
        shapes: list[Shape] = [Line(*self._from_cube(*face), Ink.FAINT, 1) for face in faces]
        side = min(
            ((near_a, -near_b), (-near_a, near_b)), key=lambda corner: float(self._from_cube(*corner, 0)[0])
        )
        for i, (column, (low, high)) in enumerate(zip(self.columns, self.ranges, strict=True)):

            def at(along: float, out: float, i: int = i) -> tuple[float, float]:
                cube = ((along, near_b * out, -1), (near_a * out, along, -1), (side[0], side[1], along))[i]
                x, y = self._from_cube(*cube)
                return (
                    (float(x) - (out - 1), float(y))
                    if i == 2
                    else (float(x), float(y) - (0.04 if out > 1 else 0))
                )

            # Labels stand off the edge on its outer side.
            outwards = np.subtract(at(0, 2), at(0, 1))
            outwards /= np.abs(outwards).max()
            away = (0.5 - outwards[0] / 2, 0.5 + outwards[1] / 2)
            axis = replace(Axis.of_column(self.state, column), may_be_log=False).looking(self.state.view.axes)
            marks = ticks(axis, low, high, 0.5 * min(viewport[1:3]), across=i < 2)
            clear = np.array([8 * max((len(text) for _, text in marks), default=0) + 8, 22])
            for value, text in marks:
                along = (value - low) / (high - low) * 2 - 1
                shapes += [
                    Segments(*at(along, 1), *at(along, 1.04), Ink.GUIDE),
                    Label(*at(along, 1.08), text, anchor=away, plated=True),
                ]
            x, y = np.add(at(0, 1.08), outwards * clear * viewport.pixel)
            shapes.append(
                Label(
                    x,
                    y,
                    axis.label,
                    Ink.TEXT,
                    (0.5, 1) if i == 2 else away,
                    room=0.45 * min(viewport[1:3]),
                    plated=True,
                    angle=-90 if i == 2 else 0,
                    bold=True,
                )
            )
        return shapes

    def legend(self) -> list[Key]:
        if len(self.formula.predictor_columns) == 2:
            return self.styling.legend()
        return [Key(tr("surface with the other predictors held"), line=Ink.LINE), *self.styling.legend()]


def plane_chart(state: State, angle: Angle | None = None) -> Chart:
    if (fit := state.fit) is None:
        return Notice(state.problem)
    numeric = [column for column in fit.formula.predictor_columns if column not in fit.basis.levels]
    if len(numeric) < 2:
        return Notice(tr("Add a second numeric predictor to see the plane."))
    first, second, *_ = sorted(numeric, key=lambda column: column != state.axis)
    return PlaneChart(state, fit, (first, second), angle or Angle())
