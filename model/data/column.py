"""This is one column: its numbers, its texts, and what its edited cells held before."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Ints, Mask
from ..base.formatting import date_text, duration_text, exact
from ..formulas.tree import Node
from .blocks import Blocks, differ
from .collation import in_natural_order
from .labels import MISSING_LEVELS, Labels

TRUTH_LABELS = {0.0: "FALSE", 1.0: "TRUE"}
NO_TEXT = -1
UNEDITED = -2

NO_VALUES = Blocks(np.float64("nan"))
NO_CODES = Blocks(np.int32(NO_TEXT))
NO_EDITS = Blocks(np.int32(UNEDITED))

_PADDED = re.compile(r"[-+−]?[0-9]*[.,]([0-9]{0,9}0)")

Layer = Literal["values", "codes", "old_values", "old_codes"]
LAYERS: tuple[Layer, ...] = ("values", "codes", "old_values", "old_codes")
"""These are the fields of a column that hold something for each slot."""


class Kind(StrEnum):
    NUMBER = "number"
    DATE = "date"
    TEXT = "text"


class Notation(StrEnum):
    """This says how a column's values were written, where that was not as plain numbers or dates."""

    PLAIN = "plain"
    DURATION = "duration"
    """The value counts seconds."""
    BOOLEAN = "boolean"
    """The value is 0 for false and 1 for true."""
    COMPACT_DATE = "compact_date"
    """The date was written as one number, such as 20240131 or 202401."""
    DOTTED_MONTH = "dotted_month"
    """The date was written like a number, as 10.2023."""


class Cells(NamedTuple):
    values: ArrayLike
    codes: ArrayLike = NO_TEXT


@dataclass(frozen=True)
class Cleaning:
    """This was done to a column by hand, and is done again to new data of the same name."""

    missing_codes: tuple[str, ...] = ()
    renamed_levels: tuple[tuple[str, str], ...] = ()
    name_in_file: str = ""
    """A column that has been renamed had this name."""


@dataclass(frozen=True, eq=False)
class Column:
    """Every cell has a value (NaN if it has none) and may have a text.

    A date's value counts days since 1970. A text cell's value is its label's code, so the solver
    reads all kinds alike. In other columns the text is a stray (`<LOD`) or a spelling (`007`).
    """

    id: int
    name: str
    kind: Kind = Kind.NUMBER
    values: Blocks = NO_VALUES
    codes: Blocks = NO_CODES
    labels: Labels = field(default_factory=Labels)
    old_values: Blocks = NO_VALUES
    old_codes: Blocks = NO_EDITS
    from_file: bool = False
    notation: Notation = Notation.PLAIN
    value_labels: Mapping[float, str] = field(default_factory=dict)
    """These are the names of numbers that stand for levels, as SPSS gives them and as TRUE and FALSE are."""
    formula: Node | None = None
    """A computed column has one. Its cells are stored like any others, and `computed` keeps them current."""
    cleaning: Cleaning = Cleaning()
    zone: int = 0
    """Dates are kept in UTC. Their own clock was up to so many seconds ahead, and seasons go by that."""
    decimals: int | None = None
    """Its numbers were written with so many decimals, and are shown with at least as many."""

    @property
    def has_levels(self) -> bool:
        """As a predictor, such a column is always a category."""
        return self.kind is Kind.TEXT or bool(self.value_labels)

    @property
    def holds_plain_numbers(self) -> bool:
        return self.kind is Kind.NUMBER and self.notation is Notation.PLAIN and not self.value_labels

    def text(self, slot: int) -> str:
        """Return a cell with all its digits."""
        return self._spell(self.values.at(slot), int(self.codes.at(slot)))

    def is_plain_number(self, slot: int) -> bool:
        return self.holds_plain_numbers and self.codes.at(slot) == NO_TEXT

    def original_text(self, slot: int) -> str | None:
        """Return what an edited cell held before; None if it is not edited."""
        code = int(self.old_codes.at(slot))
        return None if code == UNEDITED else self._spell(self.old_values.at(slot), code)

    def name_of(self, value: float) -> str:
        """Return a value as the name of a level."""
        is_label = self.kind is Kind.TEXT and not math.isnan(value)
        return self._spell(value, int(value) if is_label else NO_TEXT)

    def in_order(self, levels: Iterable[float]) -> list[float]:
        if self.kind is not Kind.TEXT:
            return sorted(levels)
        by_name = {self.name_of(level): level for level in levels}
        return [by_name[name] for name in in_natural_order(by_name)]

    def _spell(self, value: float, code: int) -> str:
        if code != NO_TEXT:
            return self.labels[code]
        if math.isnan(value):
            return ""
        if value in self.value_labels:
            return self.value_labels[value]
        if self.notation is Notation.DURATION:
            return duration_text(value)
        return date_text(value) if self.kind is Kind.DATE else exact(value)

    def text_cells(self, texts: Sequence[str]) -> Cells:
        """Return `texts` as the cells of this text column."""
        codes = [self.labels.code_of(text) if text else NO_TEXT for text in texts]
        gaps = [text in MISSING_LEVELS for text in texts]
        return Cells(np.where(gaps, np.nan, codes), codes)

    def with_cells(self, slots: Ints, cells: Cells, tracked: Mask) -> Column:
        """This column with new cells. Where `tracked`, it remembers what they held at first."""
        new = replace(
            self, values=self.values.put(slots, cells.values), codes=self.codes.put(slots, cells.codes)
        )
        if new.values is self.values and new.codes is self.codes:
            return self
        if not tracked.any() and not self.old_codes.parts:
            return new
        old_codes = self.old_codes.take(slots)
        first_edit = old_codes == UNEDITED
        old_codes = np.where(first_edit, self.codes.take(slots), old_codes)
        old_values = np.where(first_edit, self.values.take(slots), self.old_values.take(slots))
        edited = tracked & (differ(old_values, new.values.take(slots)) | (old_codes != new.codes.take(slots)))
        return replace(
            new,
            old_values=self.old_values.put(slots, np.where(edited, old_values, np.nan)),
            old_codes=self.old_codes.put(slots, np.where(edited, old_codes, UNEDITED)),
        )

    @property
    def has_no_values(self) -> bool:
        return all(np.isnan(part).all() for _, part in self.values.stored())

    def emptied(self) -> Column:
        return replace(self, values=NO_VALUES, codes=NO_CODES, old_values=NO_VALUES, old_codes=NO_EDITS)

    def reverted(self, slots: Ints) -> Column:
        slots = slots[self.old_codes.take(slots) != UNEDITED]
        originals = Cells(self.old_values.take(slots), self.old_codes.take(slots))
        return self.with_cells(slots, originals, np.zeros(len(slots), bool))

    def spellings_among(self, texts: Sequence[str]) -> list[str]:
        """Return those that spell one of its first values with a decimal mark, as 1.200 may be a thousand."""
        values = {*self.values.read(0, len(texts)).tolist()}
        padded = (text for text in texts if _PADDED.fullmatch(text.strip()))
        return [text for text in padded if float(text.replace(",", ".").replace("−", "-")) in values]

    def written_as(self, texts: Iterable[str]) -> Column:
        """Take on the decimals of any of these that ends in a zero, which the number itself cannot keep."""
        found = (len(padded[1]) for text in texts if (padded := _PADDED.fullmatch(text.strip())))
        decimals = max(found, default=0)
        return (
            replace(self, decimals=decimals)
            if self.holds_plain_numbers and decimals > (self.decimals or 0)
            else self
        )
