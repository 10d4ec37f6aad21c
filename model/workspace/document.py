"""This is everything that the user has made, as one immutable value: what is undone, and what is saved."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from ..analyses.calibration import LimitSd, Unknown
from ..analyses.derived import Derived
from ..analyses.scoring import HoldOut
from ..base.formatting import listed, printable
from ..base.messages import tr
from ..data import computed
from ..data.column import NO_CODES, Column, Kind
from ..data.missing_codes import heeded_codes
from ..data.table import Flag, Table
from ..fitting.guess import guess_spec, is_obvious
from ..fitting.replicates import likely_replicates
from ..fitting.spec import Spec
from ..reading.notes import Note, note
from ..reading.options import Reading, ReadOptions
from .sample_list import SAMPLES


class Origin(StrEnum):
    TYPED = "typed"
    FILE = "file"
    PASTED = "pasted"
    SAMPLE = "sample"


@dataclass(frozen=True)
class Source:
    origin: Origin = Origin.TYPED
    key: str = ""
    """This is the file's name, or the sample's key."""
    path: str = ""
    pasted: str = ""
    """This is the text of a pasted table, so that it can be read again with other options."""
    options: ReadOptions = field(default_factory=ReadOptions)
    """These are as the user set them, and not as they were found."""
    notes: tuple[Note, ...] = ()
    guessed: bool = False
    date_order: str | None = None
    """The file's dates had this order, by which typed ones are read too."""
    stacked: tuple[str, ...] = ()
    """These columns were stacked, and will be in other data that takes this one's place."""
    identity: object = field(default_factory=object, compare=False)
    """All versions of one opened, pasted or cleared table share this."""
    lineage: object = field(default_factory=object, compare=False)
    """This also outlasts stacking and reloading, which give other rows but are still the same work."""

    @property
    def name(self) -> str:
        if self.origin is Origin.SAMPLE:
            return SAMPLES[self.key].name
        return {Origin.TYPED: tr("Untitled"), Origin.PASTED: tr("Pasted table")}.get(self.origin, self.key)

    @property
    def stem(self) -> str:
        """This begins the names of files. A sample's title has signs that Windows does not allow in them."""
        return self.key if self.origin is Origin.SAMPLE else Path(self.name).stem

    @property
    def example(self) -> str:
        """For data that came with the program, this says what it is and what to try."""
        return SAMPLES[self.key].description if self.origin is Origin.SAMPLE else ""


@dataclass(frozen=True)
class SideTable:
    """These are rows beside the data, matched to it by their columns' names. Typed ones have no name."""

    name: str
    table: Table
    notes: tuple[Note, ...] = ()

    @staticmethod
    def of(path: Path, reading: Reading, data: Table) -> SideTable:
        """A code that is a gap in the data is one here too, and needs no warning."""
        heeded = heeded_codes(data)
        notes = (n for n in reading.notes if n.key != "missing_code" or n.fields["code"] not in heeded)
        return SideTable(printable(path.name), reading.table, (*notes,))

    @property
    def sentences(self) -> list[str]:
        return [f"{self.name}: {note}" for note in self.notes]


@dataclass(frozen=True)
class Pinned:
    table: Table
    spec: Spec

    @staticmethod
    def of(table: Table, spec: Spec) -> Pinned:
        """Keep only what the fit needs, so that nothing else outlives its deletion in here."""

        def bare(column: Column) -> Column:
            codes = column.codes if column.kind is Kind.TEXT else NO_CODES
            return replace(column.emptied(), values=column.values, codes=codes)

        needed = computed.with_sources(table, spec.columns)
        flags = table.flags.put(table.flagged(Flag.WITHDRAWN), Flag.DELETED)
        columns = tuple(bare(column) for column in table.columns if column.id in needed)
        return Pinned(replace(table, columns=columns, flags=flags), spec)


@dataclass(frozen=True)
class Kept:
    """A kept model follows the data. The filters, folds, seed and level are always those of the live one."""

    name: str
    spec: Spec

    @staticmethod
    def of(name: str, spec: Spec) -> Kept:
        return Kept(name, _with_settings_of(spec, Spec()))

    def beside(self, live: Spec) -> Spec:
        return _with_settings_of(self.spec, live)


def _with_settings_of(spec: Spec, other: Spec) -> Spec:
    return replace(spec, conditions=other.conditions, folds=other.folds, seed=other.seed, level=other.level)


@dataclass(frozen=True)
class Document:
    table: Table
    spec: Spec
    source: Source = field(default_factory=Source)
    hold_out: HoldOut = field(default_factory=HoldOut)
    test: SideTable | None = None
    new_rows: SideTable | None = None
    unknowns: tuple[Unknown, ...] = ()
    pinned: Pinned | None = None
    kept: tuple[Kept, ...] = ()
    derived: tuple[Derived, ...] = ()
    limit_sd: LimitSd = LimitSd.RESIDUAL

    @staticmethod
    def blank() -> Document:
        table = Table.of({"x": [], "y": []})
        return Document(table, guess_spec(table))

    @staticmethod
    def of(reading: Reading, origin: Path | str, options: ReadOptions) -> Document:
        """`origin` is the file, or the text that was pasted."""
        if isinstance(origin, Path):
            source = Source(Origin.FILE, printable(origin.name), str(origin.resolve()))
        else:
            source = Source(Origin.PASTED, pasted=origin)
        spec = guess_spec(reading.table)
        guessed, notes = not is_obvious(reading.table, spec), reading.notes
        if replicates := likely_replicates(reading.table, spec):
            notes += (note("replicates", names=listed([column.name for column in replicates])),)
        return Document(
            reading.table,
            spec,
            replace(
                source, options=options, notes=notes, guessed=guessed, date_order=reading.found.date_order
            ),
        )

    @property
    def model_columns(self) -> set[int]:
        return self.spec.columns.union(*(kept.spec.columns for kept in self.kept))

    @property
    def live_name(self) -> str | None:
        """This is the name under which the live model is kept, if it is."""
        return next((kept.name for kept in self.kept if kept.beside(self.spec) == self.spec), None)

    def with_table(self, table: Table) -> Document:
        return self if table is self.table else replace(self, table=table)

    def followed(self, earlier: Document, *, in_gesture: bool = False) -> Document:
        """Bring the computed columns and the conditions up to an edit."""
        if self.source.identity is not earlier.source.identity or self.table is earlier.table:
            return self
        table, spec = computed.followed(self.table, earlier.table, in_gesture=in_gesture), self.spec
        conditions = tuple(
            c if in_gesture else computed.refreshed(c, table, earlier.table) for c in spec.conditions
        )
        return replace(
            self,
            table=table,
            spec=spec if conditions == spec.conditions else replace(spec, conditions=conditions),
        )

    def work_to_follow(self, work: int) -> int:
        """Return the work of an edit, with that of its computed columns."""
        formulas = [*(column.formula for column in self.table.computed), *self.spec.conditions]
        values = max(work, self.table.size) if computed.reaches_every_row(formulas) else work
        return values * (1 + len(formulas))

    def with_spec(self, spec: Spec) -> Document:
        if spec == self.spec:
            return self
        return replace(self, spec=spec, source=replace(self.source, guessed=False))
