"""Everything that the user has made, as one immutable value: what is undone, and what is saved."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path

from .data.table import Table
from .reading.options import Reading, ReadOptions
from .regression.calibration import Unknown
from .regression.guess import guess_spec, is_obvious
from .regression.scoring import HoldOut
from .regression.spec import Spec

PASTED = "Pasted table"


@dataclass(frozen=True)
class Source:
    name: str = "Untitled"
    path: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)
    """As the user set them, not as they were found."""
    notes: tuple[str, ...] = ()
    example: str = ""
    """For data that came with the program: what it is, and what to try."""
    guessed: bool = False


@dataclass(frozen=True)
class SideTable:
    name: str
    table: Table


@dataclass(frozen=True)
class Pinned:
    table: Table
    spec: Spec


@dataclass(frozen=True)
class Document:
    table: Table
    spec: Spec
    source: Source = field(default_factory=Source)
    hold_out: HoldOut = field(default_factory=HoldOut)
    folds: int = 10
    test: SideTable | None = None
    new_rows: SideTable | None = None
    unknowns: tuple[Unknown, ...] = ()
    pinned: Pinned | None = None

    @staticmethod
    def blank() -> Document:
        table = Table.of({"x": [], "y": []})
        return Document(table, guess_spec(table))

    @staticmethod
    def of(reading: Reading, path: Path | None, options: ReadOptions) -> Document:
        spec = guess_spec(reading.table)
        name, place = (path.name, str(path.resolve())) if path else (PASTED, "")
        source = Source(name, place, options, reading.notes, guessed=not is_obvious(reading.table, spec))
        return Document(reading.table, spec, source)

    def with_table(self, table: Table) -> Document:
        return self if table is self.table else replace(self, table=table)

    def with_spec(self, spec: Spec) -> Document:
        if spec == self.spec:
            return self
        return replace(self, spec=spec, source=replace(self.source, guessed=False))


@dataclass(frozen=True)
class View:
    """How the document is shown. It is saved with it, but is not part of the history."""

    axis: int | None = None
    group: int | None = None
    """The columns on the x axis, and with one line for each level. None picks the first that suits."""
    confidence_band: bool = False
    prediction_band: bool = False
    row_figures: tuple[str, ...] = ()
    locked: bool = False
    hide_fit: bool = False
    own_line: tuple[float, float] | None = None
    tab: str = "Fit"
    panel: str = "Residuals"
    diagnostics: tuple[str, ...] = ("residuals-fitted", "qq", "scale-location", "leverage")
    extent: tuple[float, float, float, float] | None = None
    """Left, right, bottom and top of the fit plot, if the user has panned or zoomed."""
