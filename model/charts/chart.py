"""Every chart provides what is defined here."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from ..base.markup import marked_up
from ..base.messages import tr
from ..data.column import Kind
from ..data.entry import typed_date, typed_number
from ..design.axis_scale import LOGARITHMIC, PLAIN, Scale
from ..design.rows import Rows
from ..workspace.looks import AxisLook, look_of
from ..workspace.state import State
from .error_bars import Bars
from .geometry import BLANK_EXTENT, Extent, Viewport
from .shapes import RINGS, Key, Points, Shape

_UNSET = AxisLook("")


@dataclass(frozen=True)
class Axis:
    name: str = ""
    dates: bool = False
    levels: Mapping[float, str] = field(default_factory=dict)
    may_be_log: bool = False
    transform: Scale = PLAIN
    """The axis shows this of the values, and is named for it."""
    look: AxisLook = _UNSET

    @staticmethod
    def of_column(state: State, column_id: int) -> Axis:
        column = state.table[column_id]
        keys = state.fit.basis.levels.get(column_id, ()) if state.fit else ()
        is_category = column.has_levels or state.document.spec.is_category(state.table, column_id)
        dates, levels = column.kind is Kind.DATE, {key: column.name_of(key) for key in keys}
        return Axis(column.name, dates, levels, not dates and not is_category)

    def looking(self, looks: tuple[AxisLook, ...]) -> Axis:
        return replace(self, look=look_of(self.name, looks)) if looks and self.name else self

    @property
    def label(self) -> str:
        return self.name if self.look.title is None else marked_up(self.look.title)

    @property
    def is_log(self) -> bool:
        return self.look.log and self.may_be_log

    @property
    def scale(self) -> Scale:
        return LOGARITHMIC if self.is_log else self.transform

    def value_of(self, text: str) -> float | None:
        """Read a typed end of the range. A year alone is its first day."""
        if not (text := text.strip()):
            return None
        return typed_date(f"{text}-01-01" if len(text) == 4 else text) if self.dates else typed_number(text)

    @staticmethod
    def checked(look: AxisLook) -> AxisLook:
        if look.log and any(end is not None and end <= 0 for end in (look.low, look.high)):
            raise InputError(tr("A log scale has only values above 0."))
        if (
            look.low is not None
            and look.high is not None
            and not Extent(look.low, look.high, 0, 1).is_drawable
        ):
            raise InputError(tr("The range must go from a lower value to a higher one."))
        return look

    def ends(self, low: float, high: float) -> tuple[float, float]:
        """Put the ends that the user has set in the place of these. They are in the plot's units."""
        first, last = (
            None if end is None or (self.is_log and end <= 0) else math.log10(end) if self.is_log else end
            for end in (self.look.low, self.look.high)
        )
        if first is not None and last is not None:
            return (first, last) if first < last else (low, high)
        if first is not None:
            return first, high if high > first else first + (high - low)
        return (low, high) if last is None else (low if low < last else last - (high - low), last)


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

    def take_looks(self, looks: tuple[AxisLook, ...]) -> None:
        """Whoever shows the chart calls this first."""
        if self.framed:
            self.x, self.y = self.x.looking(looks), self.y.looking(looks)
            self.subject = (self.subject, [(a.scale, a.look.low, a.look.high) for a in (self.x, self.y)])

    @property
    def scales(self) -> tuple[Scale, Scale]:
        return self.x.scale, self.y.scale

    def placed(self, groups: Iterable[Points]) -> Iterator[Points]:
        """Take points from the data's units to the plot's."""
        across, up = self.scales
        return (Points(style, slots, across.apply(x), up.apply(y)) for style, slots, x, y in groups)

    def around(self, x: Floats, y: Floats) -> Extent | None:
        return Extent.around(self.x.scale.apply(x), self.y.scale.apply(y))

    def extent_for(self, bounds: Extent | None) -> Extent:
        """Frame these bounds, within the ranges that the user has set."""
        own = self.frame(bounds)
        if bounds is None:  # A blank plot would span ten decades.
            own = Extent(*((-1, 2) if self.x.is_log else own[:2]), *((-1, 2) if self.y.is_log else own[2:]))
        wanted = Extent(*self.x.ends(*own[:2]), *self.y.ends(*own[2:]))
        return wanted if wanted.is_drawable else own

    def prepare(self) -> None:
        """Do the slow work that `shapes` needs. It is called when the points are gathered."""

    def points(self) -> Iterator[Points]:
        return iter(())

    def live_points(self) -> list[Points]:
        """Return the few that have just changed, drawn at once while the rest catch up."""
        return []

    def bounds(self) -> Extent | None:
        """Return the smallest extent that holds every point, in the plot's units."""
        found = None
        for style, _, x, y in self.points():
            if style not in RINGS and (box := self.around(x, y)):
                found = box.union(found)
        for bars in self.bars(self.rows_at(np.arange(self.few_rows))) if self.few_rows else ():
            found = found and found.union(self.around(*bars.ends))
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
