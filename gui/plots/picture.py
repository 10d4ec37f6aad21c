"""This is the one graphics item of a canvas. It keeps a picture of the points, so a drag repaints little."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from gui.kit import theme
from model.charts.crowding import Crowd
from model.charts.shapes import Ink, Label

from .brushwork import Brushwork
from .legend import best_corner, blocks_for
from .lettering import Lettering
from .scene import Scene, paint_live_points, paint_scene

_EDGES = (("◀ {:,}", 0, 0.5), ("{:,} ▶", 1, 0.5), ("▼ {:,}", 0.5, 1), ("▲ {:,}", 0.5, 0))
_FEW_MARKERS = 150


class Picture(QGraphicsRectItem):
    def __init__(self, scene: Scene, letters: Lettering) -> None:
        super().__init__()
        self.setPen(Qt.PenStyle.NoPen)
        self.shown = scene
        self.box: QRectF | None = None
        """This is the rubber band."""
        self.letters = letters
        self._kept: dict[str, tuple[object, QPixmap]] = {}

    @np.errstate(all="ignore")  # What overflows is out of sight, and is not drawn.
    def paint(
        self, painter: QPainter, _option: QStyleOptionGraphicsItem, _widget: QWidget | None = None
    ) -> None:
        scene, colours = self.shown, theme.current()
        chart = scene.chart
        painter.setClipRect(self.rect())
        brush = Brushwork(painter, scene.viewport, colours, self.letters)
        if chart.backdrop is None:
            self._paint_scene(brush)
        else:
            self._paint_kept("backdrop", (chart.backdrop, scene.dim_points), brush, self._paint_scene)
        if scene.show_live_points:
            paint_live_points(brush, scene)
        if self.box is not None:
            painter.setPen(QPen(QColor(colours.accent), 1, Qt.PenStyle.DashLine))
            painter.setBrush(colours.colour(0, 0.1))
            painter.drawRect(self.box)

    def _paint_scene(self, brush: Brushwork) -> None:
        paint_scene(brush, self.shown, partial(self._paint_cloud, brush), partial(self._write, brush))

    def _write(self, brush: Brushwork, crowd: Callable[[], Crowd]) -> None:
        chart, cloud, writing = self.shown.chart, self.shown.cloud, brush.writing
        if chart.message:
            self._say(brush, chart.message)
        area = self.rect().adjusted(4, 3, -4, -3)
        for count, (form, across, down) in zip(cloud.off_screen, _EDGES, strict=True) if cloud else ():
            if count and chart.framed:
                label = Label(0, 0, form.format(count), Ink.TEXT, (across, down), plated=True)
                writing.place(area.left() + across * area.width(), area.top() + down * area.height(), label)
        if keys := chart.legend():
            size = self.rect().size()
            if placed := best_corner([*blocks_for(keys, self.letters, size)], size, crowd(), writing.taken):
                writing.reserve(placed.box.adjusted(-8, 0, 8, 0))
                placed.block.paint(brush, placed.corner)

    def _paint_cloud(self, brush: Brushwork) -> None:
        cloud = self.shown.cloud
        assert cloud is not None
        if cloud.owners is None and cloud.marker_count <= _FEW_MARKERS:
            brush.cloud(cloud)
        else:
            self._paint_kept("points", None, brush, lambda own: own.cloud(cloud))

    def _paint_kept(
        self, name: str, key: object, brush: Brushwork, paint: Callable[[Brushwork], None]
    ) -> None:
        """Paint by way of a picture, which is made again only when the key, the cloud or the view changes."""
        ratio = brush.painter.device().devicePixelRatioF()
        key = (key, self.shown.cloud, brush.viewport, brush.theme, self.letters, ratio)
        if name not in self._kept or self._kept[name][0] != key:
            pixmap = QPixmap((self.rect().size() * ratio).toSize())
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                paint(Brushwork(painter, brush.viewport, brush.theme, self.letters))
            self._kept[name] = (key, pixmap)
        brush.painter.drawPixmap(0, 0, self._kept[name][1])

    def _say(self, brush: Brushwork, message: str) -> None:
        painter, font = brush.painter, QFont(self.letters.font)
        font.setPointSizeF(font.pointSizeF() * 1.2)
        painter.setFont(font)
        area = self.rect().adjusted(24, 0, -24, -0.45 * self.rect().height())
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        brush.writing.plate(box := painter.boundingRect(area, flags, message).adjusted(-8, -4, 8, 4))
        brush.writing.reserve(box)
        painter.setPen(brush.theme.colour(Ink.GUIDE))
        painter.drawText(area, flags, message)
