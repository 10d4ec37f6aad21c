"""These are the user's choices for axes and figures, which a project keeps."""

from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal

from ..base.messages import english, tr
from ..data.table import Table

Place = Literal["auto", "top-left", "top-right", "bottom-left", "bottom-right", "above", "right", "none"]
PLACES: dict[Place, str] = {
    "auto": tr("Clear of the data"),
    "top-left": tr("Top left"),
    "top-right": tr("Top right"),
    "bottom-left": tr("Bottom left"),
    "bottom-right": tr("Bottom right"),
    "above": tr("Above the plot"),
    "right": tr("Right of the plot"),
    "none": tr("None"),
}
Palette = Literal["bright", "muted", "black-and-white"]
PALETTES: dict[Palette, str] = {
    "bright": tr("Bright"),
    "muted": tr("Muted"),
    "black-and-white": tr("Black and white"),
}
Symbol = Literal["circle", "triangle", "square", "diamond"]
SYMBOLS: dict[Symbol, str] = {
    "circle": tr("Circle"),
    "triangle": tr("Triangle"),
    "square": tr("Square"),
    "diamond": tr("Diamond"),
}
TEXT_SIZES, PERCENTS = (5, 36), (25, 400)


@dataclass(frozen=True)
class AxisLook:
    """It holds for every axis of this English name, so that a column looks the same in each plot."""

    name: str
    title: str | None = None
    log: bool = False
    low: float | None = None
    high: float | None = None


def look_of(name: str, looks: tuple[AxisLook, ...]) -> AxisLook:
    return next((look for look in looks if look.name == english(name)), AxisLook(english(name)))


def with_look(looks: tuple[AxisLook, ...], new: AxisLook) -> tuple[AxisLook, ...]:
    new = replace(new, name=english(new.name))
    others = [look for look in looks if look.name != new.name]
    return tuple(sorted(others if new == AxisLook(new.name) else [*others, new], key=lambda look: look.name))


def following_names(looks: tuple[AxisLook, ...], old: Table, new: Table) -> tuple[AxisLook, ...]:
    """Carry each look over to its column's new name."""
    names = {c.name: new[c.id].name for c in old.columns if c.id in new.by_id and new[c.id].name != c.name}
    moved = [replace(look, name=names[look.name]) for look in looks if look.name in names]
    return reduce(with_look, moved, tuple(look for look in looks if look.name not in names))


@dataclass(frozen=True, kw_only=True)
class FigureStyle:
    width: float = 160
    height: float = 110
    """These are in millimetres."""
    dpi: float = 300
    title: str = ""
    """It is that of the fit's own plot."""
    font: str = ""
    text_size: int | None = None
    """This is in points. None suits it to the width."""
    palette: Palette = "bright"
    point_colour: str = ""
    line_colour: str = ""
    """Either is blank, or as #0072b2."""
    marker: Symbol = "circle"
    open_markers: bool = False
    marker_size: int = 100
    line_width: int = 100
    """These are percentages of what suits the text."""
    grid: bool = False
    legend: Place = "auto"
    equation_place: Place = "auto"
    equation: bool = True
    r_squared: bool = True
    slope_error: bool = False
    residual_marks: bool = False
    residual_strip: bool = False
    confidence_band: bool = False
    prediction_band: bool = False
