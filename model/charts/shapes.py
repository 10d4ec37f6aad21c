"""These are the few things that a chart is drawn with. Colours are named by role, and themes fill them in."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints

SERIES = 8
"""These are colours and symbols for the levels of a category; more levels reuse them."""


class Ink(Enum):
    LINE = auto()
    RESIDUAL = auto()
    GUIDE = auto()
    TEXT = auto()
    OWN = auto()
    FAINT = auto()


class Marker(Enum):
    """These are the markers other than a series. The last three are drawn in or around a point's own."""

    UNUSED = auto()
    EXCLUDED = auto()
    HELD_OUT = auto()
    REPLICATE = auto()
    FITTED = auto()
    HANDLE = auto()
    TARGET = auto()
    HOLLOW = auto()
    EDITED = auto()
    SELECTED = auto()


RINGS = (Marker.EDITED, Marker.SELECTED)
Colour = Ink | int
Style = Marker | int
"""An int is a series."""


class Points(NamedTuple):
    """These are rows of the data, all finite. Unlike `Marks` they can be picked, and are binned if many."""

    style: Style
    slots: Ints
    x: Floats
    y: Floats


@dataclass(frozen=True)
class Line:
    """It is broken wherever a coordinate is NaN. If `y` has several rows, each is a line."""

    x: ArrayLike
    y: ArrayLike
    colour: Colour = Ink.LINE
    width: float = 2
    dashed: bool = False
    opacity: float = 1


@dataclass(frozen=True)
class Area:
    x: ArrayLike
    y: ArrayLike
    colour: Colour = Ink.LINE
    opacity: float = 0.14


@dataclass(frozen=True)
class Segments:
    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    colour: Colour = Ink.RESIDUAL
    opacity: float = 1


@dataclass(frozen=True)
class Boxes:
    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    colour: Colour = Ink.LINE
    opacity: float = 0.16
    outlined: bool = True


@dataclass(frozen=True)
class Marks:
    x: ArrayLike
    y: ArrayLike
    style: Style


@dataclass(frozen=True)
class Label:
    """It is kept inside the plot. One that would overprint an earlier one moves if it may, or is left out."""

    x: float
    y: float
    text: str
    colour: Colour = Ink.GUIDE
    anchor: tuple[float, float] = (0.5, 0.5)
    """This is the place in the text that sits at (x, y), from (0, 0) at its top left to (1, 1)."""
    room: float = 400
    """The text is shortened past this many pixels."""
    angle: float = 0
    bold: bool = False
    plated: bool = False
    """It stands on a plate of the canvas's colour, to be legible over points and lines."""
    moves: bool = False
    """It names what is at (x, y), and stands beside that wherever there is room."""


@dataclass(frozen=True)
class Key:
    """This is one entry of a legend."""

    text: str
    style: Style | None = None
    line: Colour | None = None
    dashed: bool = False
    hollow: bool = False
    heading: bool = False
    """It names the column whose levels follow."""
    shaded: Colour | None = None


Shape = Line | Area | Segments | Boxes | Marks | Label
