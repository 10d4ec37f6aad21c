"""The layers of a chart are painted in one order, on screen and in figures alike."""

from collections.abc import Callable
from dataclasses import dataclass, field

from gui.kit import theme
from model.charts.chart import Chart
from model.charts.cloud import Cloud
from model.charts.geometry import Viewport
from model.charts.shapes import Area, Boxes, Key, Segments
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
    more_keys: list[Key] = field(default_factory=list)


def paint_scene(brush: Brushwork, scene: Scene, paint_cloud: Callable[[], None]) -> None:
    """The caller paints the cloud, as the screen keeps a picture of it."""
    painter, chart, cloud = brush.painter, scene.chart, scene.cloud
    shapes = chart.shapes(scene.viewport, cloud.rows if cloud and scene.show_residuals else None)
    fit_opacity, size = theme.DIMMED if chart.waiting else 1, marker_size(cloud)
    brush.grid(*scene.grid)
    painter.setOpacity(fit_opacity)
    brush.shapes(shape for shape in shapes if isinstance(shape, _UNDER_POINTS))
    if cloud:
        brush.shapes(shape for bars in chart.bars(cloud.rows) for shape in bars.shapes(scene.viewport))
        painter.setOpacity(_STALE if scene.dim_points else 1)
        paint_cloud()
        brush.hollows(chart.discounted([layer.markers for layer in cloud.layers]), size)
    painter.setOpacity(fit_opacity)
    brush.shapes(shape for shape in shapes if not isinstance(shape, _UNDER_POINTS))
    painter.setOpacity(1)
    brush.legend(chart.legend() + scene.more_keys)


def paint_live_points(brush: Brushwork, scene: Scene) -> None:
    """These go over everything else."""
    live, size = scene.chart.live_points(), marker_size(scene.cloud) + 2
    brush.points(live, size)
    if not scene.chart.waiting:
        brush.hollows(scene.chart.discounted(live), size)
