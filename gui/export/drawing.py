"""This paints any chart as a figure on white. It needs no widget, so any thread may do it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QFont,
    QImage,
    QImageWriter,
    QPageSize,
    QPainter,
    QPainterPath,
    QPdfWriter,
    QPen,
)
from PySide6.QtSvg import QSvgGenerator

from gui.kit import language
from gui.kit.theme import for_figure
from gui.plots.axes import OVERHANG
from gui.plots.brushwork import Brushwork
from gui.plots.lettering import Lettering
from gui.plots.scene import paint_scene
from model.base.errors import InputError
from model.base.messages import tr
from model.charts.figure import Figure
from model.charts.shapes import Ink, Label
from model.workspace.state import State

from .layout import MARGIN, Layout, Panel

_DPI, _POINTS = 96, 9
"""A figure is laid out as if for text of this size at this resolution, and is then scaled as a whole."""
_LEAST_POINTS = 6
_MOST_PIXELS = 150_000_000


def draw(figure: Figure, state: State, suffix: str) -> bytes:
    return Drawing(figure, state).encoded(suffix)


class Drawing:
    @np.errstate(all="ignore")
    def __init__(self, figure: Figure, state: State) -> None:
        """Text whose size is left to the program shrinks, if that is the way to keep all of it."""
        self.figure = figure
        self.size = QSizeF(figure.width, figure.height) * (_DPI / 25.4)
        self._letters, self._theme = Lettering(_font(figure.font)), for_figure(figure)
        for points in range(figure.points, (figure.text_size or _LEAST_POINTS) - 1, -1):
            self._zoom = points / _POINTS
            self.layout = Layout(figure, state, self.size / self._zoom, self._letters)
            if self.layout.is_whole:
                break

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

    @np.errstate(all="ignore")  # What overflows is out of sight, and is not drawn.
    def _paint(self, painter: QPainter) -> None:
        layout, page = self.layout, QRectF(QPointF(), self.size / self._zoom + QSizeF(2, 2))
        painter.scale(self._zoom, self._zoom)
        painter.fillRect(page, Qt.GlobalColor.white)
        for panel in layout.panels:
            self._paint_panel(painter, panel, page)
            page.setTop(panel.area.bottom())
        brush = self._brush(painter, layout.panels[0])
        for placed in layout.blocks:
            placed.block.paint(brush, placed.corner, Ink.TEXT)
        write, line = brush.writing.write, self._letters.height
        for place, text in enumerate(layout.title):
            write(
                page.width() / 2 - 1, MARGIN + place * line, Label(0, 0, text, Ink.TEXT, (0.5, 0), bold=True)
            )
        if layout.panels[0].scene.chart.framed:
            for panel in layout.panels:
                self._paint_axes(brush, panel)

    def _brush(self, painter: QPainter, panel: Panel) -> Brushwork:
        return Brushwork(painter, panel.scene.viewport, self._theme, self._letters, vector=True)

    def _paint_panel(self, painter: QPainter, panel: Panel, page: QRectF) -> None:
        """Within `page`, all but the panel is left white."""
        scene, corner, brush = panel.scene, panel.area.topLeft(), self._brush(painter, panel)
        assert scene.cloud
        for placed in self.layout.blocks:
            brush.writing.reserve(placed.box.translated(-corner))
        painter.save()
        painter.setClipRect(page)
        painter.translate(corner)
        paint_scene(brush, scene, partial(brush.cloud, scene.cloud), lambda _: None)
        painter.restore()
        # A white mount stands in for a tighter clip, which not every reader of SVG honours.
        mount = QPainterPath()
        mount.addRect(page)
        mount.addRect(panel.area)
        painter.fillPath(mount, Qt.GlobalColor.white)

    def _paint_axes(self, brush: Brushwork, panel: Panel) -> None:
        painter, write, line = brush.painter, brush.writing.write, self._letters.height
        area, port, is_last = panel.area, panel.scene.viewport.flat, panel is self.layout.panels[-1]
        painter.setPen(QPen(self._theme.colour(Ink.TEXT), min(max(1.3 * self._theme.line_scale, 0.6), 2)))
        painter.drawPolyline([area.topLeft(), area.bottomLeft(), area.bottomRight()])
        for place, text in panel.across:
            column = area.left() + port.column(place)
            painter.drawLine(QLineF(column, area.bottom(), column, area.bottom() + (4 if text else 2)))
            if is_last:
                write(column, area.bottom() + 5, Label(0, 0, text, Ink.TEXT, (0.5, 0)))
        for place, text in panel.up:
            row = area.top() + port.row(place)
            painter.drawLine(QLineF(area.left() - (4 if text else 2), row, area.left(), row))
            write(area.left() - 7, row, Label(0, 0, text, Ink.TEXT, (1, 0.5)))
        for place, text in enumerate(panel.y_title):
            write(MARGIN + place * line, area.center().y(), Label(0, 0, text, Ink.TEXT, (0.5, 0), angle=-90))
        for place, text in enumerate(self.layout.x_title if is_last else (), 1):
            middle = min(area.center().x(), area.right() + OVERHANG - self._letters.width(text) / 2)
            write(middle, area.bottom() + 8 + place * line, Label(0, 0, text, Ink.TEXT, (0.5, 0)))


def _font(family: str) -> QFont:
    """Journals ask for Arial or Helvetica, so the first of their kind is the default."""
    font = QFont(
        [
            *filter(None, [family]),
            "Arial",
            "Helvetica",
            "Liberation Sans",
            QFont().family(),
            *language.fonts(),
        ]
    )
    font.setPixelSize(12)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font
