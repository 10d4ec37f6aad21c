"""This is the one graphics item of a canvas. It keeps a picture of the points, so a drag repaints little."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from gui.kit import theme
from model.charts.cloud import Cloud
from model.charts.shapes import Ink, Label

from .brushwork import Brushwork
from .scene import Scene, paint_live_points, paint_scene

_EDGES = (("◀ {:,}", 0, 0.5), ("{:,} ▶", 1, 0.5), ("▼ {:,}", 0.5, 1), ("▲ {:,}", 0.5, 0))
_FEW_MARKERS = 150


class Picture(QGraphicsRectItem):
    def __init__(self, scene: Scene, font: QFont) -> None:
        super().__init__()
        self.setPen(Qt.PenStyle.NoPen)
        self.shown = scene
        self.box: QRectF | None = None
        """This is the rubber band."""
        self._font = font
        self._kept: dict[str, tuple[object, QPixmap]] = {}

    @np.errstate(all="ignore")  # What overflows is out of sight, and is not drawn.
    def paint(
        self, painter: QPainter, _option: QStyleOptionGraphicsItem, _widget: QWidget | None = None
    ) -> None:
        scene, colours = self.shown, theme.current()
        chart, cloud = scene.chart, scene.cloud
        painter.setClipRect(self.rect())
        painter.setFont(self._font)
        brush = Brushwork(painter, scene.viewport, colours)
        if chart.backdrop is None:
            self._paint_scene(brush)
        else:
            self._paint_kept("backdrop", (chart.backdrop, scene.dim_points), brush, self._paint_scene)
        if scene.show_live_points:
            paint_live_points(brush, scene)
        if cloud and chart.framed:
            self._count_off_screen(brush, cloud)
        if chart.message:
            self._say(brush, chart.message)
        if self.box is not None:
            painter.setPen(QPen(QColor(colours.accent), 1, Qt.PenStyle.DashLine))
            painter.setBrush(colours.colour(0, 0.1))
            painter.drawRect(self.box)

    def _paint_scene(self, brush: Brushwork) -> None:
        paint_scene(brush, self.shown, partial(self._paint_cloud, brush))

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
        key = (key, self.shown.cloud, brush.viewport, brush.theme, ratio)
        if name not in self._kept or self._kept[name][0] != key:
            pixmap = QPixmap((self.rect().size() * ratio).toSize())
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setFont(self._font)
                paint(Brushwork(painter, brush.viewport, brush.theme))
            self._kept[name] = (key, pixmap)
        brush.painter.drawPixmap(0, 0, self._kept[name][1])

    def _count_off_screen(self, brush: Brushwork, cloud: Cloud) -> None:
        area = self.rect().adjusted(4, 3, -4, -3)
        for count, (form, across, down) in zip(cloud.off_screen, _EDGES, strict=True):
            if count:
                text = form.format(count)
                metrics = brush.painter.fontMetrics()
                width, height = metrics.horizontalAdvance(text), metrics.height()
                left, top = (
                    area.left() + across * (area.width() - width),
                    area.top() + down * (area.height() - height),
                )
                brush.plate(QRectF(left - 3, top, width + 6, height))
                brush.text(left, top, Label(0, 0, text, Ink.TEXT, (0, 0)))

    def _say(self, brush: Brushwork, message: str) -> None:
        painter, font = brush.painter, QFont(self._font)
        font.setPointSizeF(font.pointSizeF() * 1.2)
        painter.setFont(font)
        area = self.rect().adjusted(24, 0, -24, -0.45 * self.rect().height())
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        brush.plate(painter.boundingRect(area, flags, message).adjusted(-8, -4, 8, 4))
        painter.setPen(brush.theme.colour(Ink.GUIDE))
        painter.drawText(area, flags, message)
