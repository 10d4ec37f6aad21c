"""Any chart as a figure on white. It needs no widget, so any thread may draw one."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QImage,
    QImageWriter,
    QPageSize,
    QPainter,
    QPainterPath,
    QPdfWriter,
    QPen,
)
from PySide6.QtSvg import QSvgGenerator

from gui.kit.theme import LIGHT
from gui.plots.brushwork import UNDER_POINTS, Brushwork
from model.base.errors import InputError
from model.base.formatting import share
from model.charts.catalogue import chart_named
from model.charts.chart import Chart
from model.charts.cloud import gather
from model.charts.geometry import Extent, Viewport
from model.charts.plane import Angle, PlaneChart, plane_chart
from model.charts.shapes import Ink, Key, Label
from model.charts.ticks import Ticks, ticks
from model.data.selection import NOTHING
from model.files.atomic import writing
from model.reports.equation import equation
from model.reports.summary import r_squared_name, slope_with_error
from model.workspace.state import State

SUFFIXES = (".png", ".svg", ".pdf")
CAPTIONED = ("fit", "plane", "linearised")
"""The plots that can carry the equation and R²."""
_DPI = 96
"""Figures are laid out in pixels of this size, whatever they are drawn on."""
_LINE = 18
_MOST_PIXELS = 150_000_000


@dataclass(frozen=True)
class Figure:
    plot: str = "fit"
    width: float = 160
    height: float = 110
    """Millimetres."""
    dpi: float = 300
    title: str = ""
    x_label: str | None = None
    y_label: str | None = None
    equation: bool = True
    r_squared: bool = True
    slope_error: bool = False
    residual_marks: bool = True
    confidence_band: bool = False
    prediction_band: bool = False
    extent: Extent | None = None
    angle: Angle = Angle()

    @property
    def size(self) -> QSizeF:
        return QSizeF(self.width, self.height) * (_DPI / 25.4)

    def image(self, state: State) -> QImage:
        scale = self.dpi / _DPI
        if (size := (self.size * scale).toSize()).width() * size.height() > _MOST_PIXELS:
            raise InputError("That is too many pixels for one picture; lower the resolution or the size.")
        image = QImage(size, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            self.draw(painter, state)
        image.setDotsPerMeterX(round(self.dpi / 0.0254))
        image.setDotsPerMeterY(round(self.dpi / 0.0254))
        return image

    def encoded(self, state: State, suffix: str) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if suffix == ".png":
            QImageWriter(buffer, b"png").write(self.image(state))
            return bytes(buffer.data().data())
        device = self._svg(buffer) if suffix == ".svg" else self._pdf(buffer)
        with QPainter(device) as painter:
            self.draw(painter, state)
        return bytes(buffer.data().data())

    def save(self, state: State, path: Path) -> None:
        if path.suffix.lower() not in SUFFIXES:
            raise InputError(f"{path.name}: a figure can be written as {', '.join(SUFFIXES)}.")
        content = self.encoded(state, path.suffix.lower())
        with writing(path) as file:
            file.write(content)

    def _svg(self, buffer: QBuffer) -> QSvgGenerator:
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        svg.setOutputDevice(buffer)
        svg.setResolution(_DPI)
        svg.setSize(QSize(self.size.toSize()))
        svg.setViewBox(QRectF(0, 0, self.size.width(), self.size.height()))
        svg.setTitle("Slopewise figure")
        return svg

    def _pdf(self, buffer: QBuffer) -> QPdfWriter:
        pdf = QPdfWriter(buffer)
        pdf.setResolution(_DPI)
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(QSizeF(self.width, self.height), QPageSize.Unit.Millimeter, "", exact))
        pdf.setPageMargins(QMarginsF())
        pdf.setCreator("Slopewise")
        return pdf

    def _chart(self, state: State) -> Chart:
        view = replace(state.view, confidence_band=self.confidence_band, prediction_band=self.prediction_band)
        state = replace(state, view=view, selection=NOTHING)
        chart = chart_named(state, self.plot)
        return plane_chart(state, self.angle) if isinstance(chart, PlaneChart) else chart

    def _captions(self, state: State) -> list[str]:
        if (fit := state.shown_fit) is None or self.plot not in CAPTIONED:
            return []
        parts = {
            equation(fit): self.equation,
            slope_with_error(state.required()): self.slope_error,
            f"{r_squared_name(fit)} = {share(fit.r_squared)}": self.r_squared,
        }
        first, *others = [part for part, wanted in parts.items() if wanted] or [""]
        # A line may end before a term or a figure, never inside one.
        pieces = [*re.split(" (?=[+-] )", first), *(f"    {part}" for part in others)]
        return _wrapped([*filter(None, pieces)], self.size.width() - 24)

    def layout(self, state: State) -> tuple[Chart, QRectF, Viewport]:
        """The chart, the plot area on the page, and what that area shows."""
        chart, size = self._chart(state), self.size
        extent = self.extent or chart.frame(chart.bounds())
        top = 10 + (_LINE + 6) * bool(self.title) + _LINE * len(self._captions(state))
        area = QRectF(8, top, size.width() - 22, max(size.height() - top - (46 if chart.framed else 8), 20))
        if chart.framed:
            labels = ticks(chart.y, *extent[2:], area.height(), across=False)
            area.setLeft(
                36 + max((QFontMetricsF(_font()).horizontalAdvance(text) for _, text in labels), default=0)
            )
        elif isinstance(chart, PlaneChart):
            extent = chart.frame(None).squared(area.width(), area.height())
        return chart, area, Viewport(extent, max(area.width(), 20), area.height())

    def draw(self, painter: QPainter, state: State) -> None:
        (chart, area, port), captions = self.layout(state), self._captions(state)
        cloud = gather(chart, port)
        painter.fillRect(QRectF(0, 0, self.size.width() + 1, self.size.height() + 1), Qt.GlobalColor.white)
        painter.setFont(_font())
        painter.translate(area.topLeft())
        brush = Brushwork(painter, port, LIGHT, vector=True)
        marks = [
            ticks(chart.x, *port.extent[:2], port.width, across=True),
            ticks(chart.y, *port.extent[2:], port.height, across=False),
        ]
        if chart.framed:
            brush.grid(*marks)
        shapes = chart.shapes(port, cloud.rows if self.residual_marks or self.plot == "squares" else None)
        brush.shapes(shape for shape in shapes if isinstance(shape, UNDER_POINTS))
        brush.cloud(cloud)
        brush.shapes(shape for shape in shapes if not isinstance(shape, UNDER_POINTS))
        outside = sum(cloud.off_screen) if chart.framed else 0
        brush.legend(chart.legend() + [Key(f"{outside:,} beyond the axes")] * bool(outside))
        # A white mount in place of a clip, which not every reader of SVG honours.
        mount = QPainterPath()
        mount.addRect(QRectF(-area.topLeft(), self.size + QSizeF(1, 1)))
        mount.addRect(QRectF(0, 0, port.width, port.height))
        painter.fillPath(mount, Qt.GlobalColor.white)
        middle, room = self.size.width() / 2 - area.left(), self.size.width() - 16
        brush.text(middle, 8 - area.top(), Label(0, 0, self.title, Ink.TEXT, (0.5, 0), room, bold=True))
        for i, line in enumerate(reversed(captions)):
            brush.text(middle, -4 - i * _LINE, Label(0, 0, line, Ink.TEXT, (0.5, 1), room))
        if chart.framed:
            self._axes(brush, chart, marks, area.left())

    def _axes(self, brush: Brushwork, chart: Chart, marks: list[Ticks], margin: float) -> None:
        painter, port, (across, up) = brush.painter, brush.viewport, marks
        painter.setPen(QPen(LIGHT.colour(Ink.TEXT), 1))
        painter.drawLines([QLineF(0, 0, 0, port.height), QLineF(0, port.height, port.width, port.height)])
        for value, text in across:
            painter.drawLine(QLineF(port.column(value), port.height, port.column(value), port.height + 4))
            if port.column(value) + painter.fontMetrics().horizontalAdvance(text) / 2 < port.width + 14:
                brush.text(port.column(value), port.height + 6, Label(0, 0, text, Ink.TEXT, (0.5, 0)))
        for value, text in up:
            painter.drawLine(QLineF(-4, port.row(value), 0, port.row(value)))
            brush.text(-7, port.row(value), Label(0, 0, text, Ink.TEXT, (1, 0.5)))
        x_label = chart.x.label if self.x_label is None else self.x_label
        y_label = chart.y.label if self.y_label is None else self.y_label
        brush.text(port.width / 2, port.height + 25, Label(0, 0, x_label, Ink.TEXT, (0.5, 0), port.width))
        brush.text(
            6 - margin, port.height / 2, Label(0, 0, y_label, Ink.TEXT, (0.5, 0), port.height + 30, -90)
        )


def _font() -> QFont:
    font = QFont()
    font.setPixelSize(12)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def _wrapped(pieces: list[str], width: float) -> list[str]:
    lines: list[str] = []
    for word in pieces:
        if lines and QFontMetricsF(_font()).horizontalAdvance(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word.strip())
    return lines
