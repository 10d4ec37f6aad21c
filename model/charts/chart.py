"""Every chart provides what is defined here."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from ..base.arrays import Floats, Ints
from ..data.column import Kind
from ..design.rows import Rows
from ..workspace.state import State
from .error_bars import Bars
from .geometry import BLANK_EXTENT, Extent, Viewport
from .shapes import RINGS, Key, Points, Shape


@dataclass(frozen=True)
class Axis:
    label: str = ""
    dates: bool = False
    levels: Mapping[float, str] = field(default_factory=dict)

    @staticmethod
    def of_column(state: State, column_id: int) -> Axis:
        column = state.table[column_id]
        keys = state.fit.basis.levels.get(column_id, ()) if state.fit else ()
        return Axis(column.name, column.kind is Kind.DATE, {key: column.name_of(key) for key in keys})


class Chart:
    """Making one is cheap. `points`, `bounds` and `rows_at` may be slow and run on any thread."""

    x = Axis()
    y = Axis()
    framed = True
    message = ""
    """This is a sentence shown in place of a result."""
    key: object = None
    """Equal keys promise equal points, so that they need not be gathered again."""
    data: object = None
    """When this changes, the axes may have to take in more."""
    subject: object = None
    """When this changes, the axes start afresh."""
    work = 0
    """`points` passes over this many values."""
    waiting = False
    """This says whether it shows a fit that lags behind the data."""
    backdrop: object = None
    """While this stays the same, and is not None, only the live points move."""
    follows_fit = False
    """This says whether every point moves with the fit, so that old points must be dimmed."""
    few_rows = 0
    """A chart with error bars gives its count of rows, if that is small, so that the axes hold the bars."""
    quick_shapes = True
    """If not, `shapes` needs `prepare`, so the window draws them with the points."""

    def prepare(self) -> None:
        """Do the slow work that `shapes` needs. It is called when the points are gathered."""

    def points(self) -> Iterator[Points]:
        return iter(())

    def live_points(self) -> list[Points]:
        """Return the few that have just changed, drawn at once while the rest catch up."""
        return []

    def bounds(self) -> Extent | None:
        """Return the smallest extent that holds every point."""
        found = None
        for style, _, x, y in self.points():
            if style not in RINGS:
                box = Extent(float(x.min()), float(x.max()), float(y.min()), float(y.max()))
                found = box if found is None else found.union(box)
        for bars in self.bars(self.rows_at(np.arange(self.few_rows))) if self.few_rows else ():
            found = bars.around(found)
        return found

    def frame(self, bounds: Extent | None) -> Extent:
        """Return the extent in which to show points with these bounds."""
        return BLANK_EXTENT if bounds is None else bounds.padded(0.07)

    def rows_at(self, slots: Ints) -> Rows | None:
        """Return what `shapes` needs to know of the points that are drawn as markers."""
        return None

    def shapes(self, viewport: Viewport, rows: Rows | None) -> list[Shape]:
        return []

    def bars(self, rows: Rows | None) -> list[Bars]:
        """Return the error bars of the points that are drawn as markers."""
        return []

    def discounted(self, groups: list[Points]) -> list[tuple[Points, Floats]]:
        """Return those of these points that count for less in the fit, with their shares."""
        return []

    def legend(self) -> list[Key]:
        return []


class Notice(Chart):
    framed = False

    def __init__(self, message: str) -> None:
        self.message = message
