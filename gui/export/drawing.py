"""This paints any chart as a figure on white. It needs no widget, so any thread may do it."""

import re
from functools import partial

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
from gui.plots.brushwork import Brushwork
from gui.plots.scene import Scene, paint_scene
from model.base.errors import InputError
from model.base.messages import tr
from model.charts.cloud import gather
from model.charts.figure import Figure
from model.charts.geometry import Viewport
from model.charts.plane import PlaneChart
from model.charts.shapes import Ink, Key, Label
from model.charts.ticks import Ticks, ticks
from model.workspace.state import State

_DPI = 96
"""Figures are laid out in pixels of this size, whatever they are drawn on."""
_LINE = 18
_MOST_PIXELS = 150_000_000


def draw(figure: Figure, state: State, suffix: str) -> bytes:
    return Drawing(figure, state).encoded(suffix)


class Drawing:
    """Making one lays the figure out: `area` is the plot's place on the page, and `port` what it shows."""

    def __init__(self, figure: Figure, state: State) -> None:
        self.figure = figure
        self.chart = chart = figure.chart(state)
        self.size = size = QSizeF(figure.width, figure.height) * (_DPI / 25.4)
        self._captions = _wrapped(figure.captions(state), size.width() - 24)
        extent = figure.extent or chart.frame(chart.bounds())
        top = 10 + (_LINE + 6 if figure.title else 0) + _LINE * len(self._captions)
        height = max(size.height() - top - (46 if chart.framed else 8), 20)
        self.area = area = QRectF(8, top, size.width() - 22, height)
        if chart.framed:
            labels = ticks(chart.y, *extent[2:], height, across=False)
            advance = QFontMetricsF(_font()).horizontalAdvance
            area.setLeft(36 + max((advance(text) for _, text in labels), default=0))
        elif isinstance(chart, PlaneChart):
            extent = chart.frame(None).squared(area.width(), height)
        self.port = Viewport(extent, max(area.width(), 20), height)

    def image(self) -> QImage:
        dpi = self.figure.dpi
        if (size := (self.size * (dpi / _DPI)).toSize()).width() * size.height() > _MOST_PIXELS:
            raise InputError(tr("That is too many pixels for one picture; lower the resolution or the size."))
        image = QImage(size, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.scale(dpi / _DPI, dpi / _DPI)
            self._paint(painter)
        image.setDotsPerMeterX(round(dpi / 0.0254))
        image.setDotsPerMeterY(round(dpi / 0.0254))
        return image

    def encoded(self, suffix: str) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if suffix == ".png":
            QImageWriter(buffer, b"png").write(self.image())
        else:
            device = self._svg(buffer) if suffix == ".svg" else self._pdf(buffer)
            with QPainter(device) as painter:
                self._paint(painter)
        return bytes(buffer.data().data())

    def _svg(self, buffer: QBuffer) -> QSvgGenerator:
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        svg.setOutputDevice(buffer)
        svg.setResolution(_DPI)
        svg.setSize(QSize(self.size.toSize()))
        svg.setViewBox(QRectF(0, 0, self.size.width(), self.size.height()))
        svg.setTitle(tr("Slopewise figure"))
        return svg

    def _pdf(self, buffer: QBuffer) -> QPdfWriter:
        pdf = QPdfWriter(buffer)
        pdf.setResolution(_DPI)
        millimetres = QSizeF(self.figure.width, self.figure.height)
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(millimetres, QPageSize.Unit.Millimeter, "", exact))
        pdf.setPageMargins(QMarginsF())
        pdf.setCreator("Slopewise")
        return pdf

    def _paint(self, painter: QPainter) -> None:
        figure, chart, area, port = self.figure, self.chart, self.area, self.port
        cloud = gather(chart, port)
        painter.fillRect(QRectF(0, 0, self.size.width() + 1, self.size.height() + 1), Qt.GlobalColor.white)
        painter.setFont(_font())
        painter.translate(area.topLeft())
        brush = Brushwork(painter, port, LIGHT, vector=True)
        across = ticks(chart.x, *port.extent[:2], port.width, across=True)
        up = ticks(chart.y, *port.extent[2:], port.height, across=False)
        scene = Scene(chart, port, cloud, show_residuals=figure.residual_marks or figure.plot == "squares")
        if chart.framed:
            scene.grid = (across, up)
            if outside := sum(cloud.off_screen):
                scene.more_keys = [Key(tr("{count:,} beyond the axes", count=outside))]
        paint_scene(brush, scene, partial(brush.cloud, cloud))
        # A white mount stands in for a clip, which not every reader of SVG honours.
        mount = QPainterPath()
        mount.addRect(QRectF(-area.topLeft(), self.size + QSizeF(1, 1)))
        mount.addRect(QRectF(0, 0, port.width, port.height))
        painter.fillPath(mount, Qt.GlobalColor.white)
        middle, room = self.size.width() / 2 - area.left(), self.size.width() - 16
        brush.text(middle, 8 - area.top(), Label(0, 0, figure.title, Ink.TEXT, (0.5, 0), room, bold=True))
        for i, line in enumerate(reversed(self._captions)):
            brush.text(middle, -4 - i * _LINE, Label(0, 0, line, Ink.TEXT, (0.5, 1), room))
        if chart.framed:
            self._axes(brush, across, up)

    def _axes(self, brush: Brushwork, across: Ticks, up: Ticks) -> None:
        painter, port, chart, figure = brush.painter, self.port, self.chart, self.figure
        painter.setPen(QPen(LIGHT.colour(Ink.TEXT), 1))
        painter.drawLines([QLineF(0, 0, 0, port.height), QLineF(0, port.height, port.width, port.height)])
        for value, text in across:
            painter.drawLine(QLineF(port.column(value), port.height, port.column(value), port.height + 4))
            if port.column(value) + painter.fontMetrics().horizontalAdvance(text) / 2 < port.width + 14:
                brush.text(port.column(value), port.height + 6, Label(0, 0, text, Ink.TEXT, (0.5, 0)))
        for value, text in up:
            painter.drawLine(QLineF(-4, port.row(value), 0, port.row(value)))
            brush.text(-7, port.row(value), Label(0, 0, text, Ink.TEXT, (1, 0.5)))
        x_label = chart.x.label if figure.x_label is None else figure.x_label
        y_label = chart.y.label if figure.y_label is None else figure.y_label
        brush.text(port.width / 2, port.height + 25, Label(0, 0, x_label, Ink.TEXT, (0.5, 0), port.width))
        brush.text(
            6 - self.area.left(),
            port.height / 2,
            Label(0, 0, y_label, Ink.TEXT, (0.5, 0), port.height + 30, -90),
        )


def _font() -> QFont:
    font = QFont()
    font.setPixelSize(12)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def _wrapped(captions: list[str], width: float) -> list[str]:
    """A line may end before a term or a caption, and never inside one."""
    first, *others = captions or [""]
    lines: list[str] = []
    for piece in filter(None, [*re.split(" (?=[+-] )", first), *(f"    {caption}" for caption in others)]):
        if lines and QFontMetricsF(_font()).horizontalAdvance(f"{lines[-1]} {piece}") <= width:
            lines[-1] += f" {piece}"
        else:
            lines.append(piece.strip())
    return lines
