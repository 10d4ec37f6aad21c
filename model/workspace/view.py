"""A project is a document together with the way in which it is shown."""

from __future__ import annotations

from dataclasses import dataclass

from .document import Document
from .looks import AxisLook, FigureStyle


@dataclass(frozen=True)
class View:
    """This says how the document is shown. It is saved with it, but is not part of the history."""

    axis: int | None = None
    group: int | None = None
    """These are the columns on the x axis, and with one line for each level.

    None picks the first that suits.
    """
    confidence_band: bool = False
    prediction_band: bool = False
    row_figures: tuple[str, ...] = ()
    locked: bool = False
    hide_fit: bool = False
    own_line: tuple[float, float] | None = None
    tab: str = "fit"
    panel: str = "residuals"
    diagnostics: tuple[str, ...] = ("residuals-fitted", "qq", "scale-location", "leverage")
    extent: tuple[float, float, float, float] | None = None
    """These are left, right, bottom and top of the fit plot, if the user has panned or zoomed."""
    means: bool = False
    """This shows replicates as their mean ± SD."""
    fan: bool = False
    """This draws some of the bootstrap's lines."""
    linearised: bool = False
    """This puts the model's transforms on the axes of the fit plot."""
    axes: tuple[AxisLook, ...] = ()
    figure: FigureStyle | None = None
    """Until a figure has been styled, the user's default holds."""


@dataclass(frozen=True)
class Project:
    document: Document
    view: View
