"""The layers of a chart are painted in one order, on screen and in figures alike."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from gui.kit import theme
from model.charts.chart import Chart
from model.charts.cloud import Cloud
from model.charts.crowding import Crowd
from model.charts.geometry import Viewport
from model.charts.shapes import Area, Boxes, Label, Segments, Shape
from model.charts.ticks import Ticks

from .brushwork import Brushwork, marker_size

_UNDER_POINTS = (Area, Boxes, Segments)
_STALE = 0.6


@dataclass
class Scene:
    chart: Chart
    viewport: Viewport
    cloud: Cloud | None = None
    grid: tuple[Ticks, Ticks] = ([], [])
    show_live_points: bool = False
    dim_points: bool = False
    show_residuals: bool = True
    crowd: Crowd | None = None
    """A scene may be given that of an earlier one, so that its text holds still under the hand."""

    def shapes(self, text_scale: float) -> tuple[list[Shape], list[Shape]]:
        """Return the chart's own, and its error bars."""
        chart, port, rows = self.chart, self.viewport, self.cloud.rows if self.cloud else None
        port = port._replace(width=port.width / text_scale, height=port.height / text_scale)
        bars = [shape for bars in chart.bars(rows) for shape in bars.shapes(port)] if self.cloud else []
        return chart.shapes(port, rows if self.show_residuals else None), bars

    def crowded_by(self, shapes: list[Shape]) -> Crowd:
        self.crowd = self.crowd or Crowd(self.viewport, self.cloud, shapes)
        return self.crowd


Texts = Callable[[Callable[[], Crowd]], None]
"""This writes what goes before a chart's labels, such as its legend."""


def paint_scene(brush: Brushwork, scene: Scene, paint_cloud: Callable[[], None], texts: Texts) -> None:
    """The caller paints the cloud, as the screen keeps a picture of it."""
    painter, chart, cloud = brush.painter, scene.chart, scene.cloud
    shapes, bars = scene.shapes(brush.writing.scale)
    fit_opacity, size = theme.DIMMED if chart.waiting else 1, marker_size(cloud)
    brush.grid(*scene.grid)
    painter.setOpacity(fit_opacity)
    brush.shapes([*(shape for shape in shapes if isinstance(shape, _UNDER_POINTS)), *bars])
    if cloud:
        painter.setOpacity(_STALE if scene.dim_points else 1)
        paint_cloud()
        brush.hollows(chart.discounted([layer.markers for layer in cloud.layers]), size)
    painter.setOpacity(fit_opacity)
    brush.shapes(shape for shape in shapes if not isinstance(shape, _UNDER_POINTS))
    painter.setOpacity(1)
    texts(crowd := partial(scene.crowded_by, shapes + bars))
    painter.setOpacity(fit_opacity)
    brush.labels((shape for shape in shapes if isinstance(shape, Label)), crowd)
    painter.setOpacity(1)


def paint_live_points(brush: Brushwork, scene: Scene) -> None:
    """These go over everything else."""
    live, size = [*scene.chart.placed(scene.chart.live_points())], marker_size(scene.cloud) + 2
    brush.points(live, size)
    if not scene.chart.waiting:
        brush.hollows(scene.chart.discounted(live), size)
