"""These take in the unknowns of a calibration, as they are typed or pasted.

Every pasted row stays with its own sample.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from ..analyses.calibration import Unknown
from ..base import limits
from ..base.errors import InputError
from ..base.messages import tr
from ..base.progress import checkpoint
from ..data.entry import typed_number
from ..reading.values.spellings import Cell, classify
from ..workspace.document import Document

_HEADINGS = re.compile(
    r"(?i)(?:sample )?(?:name|id)s?|samples?|unknowns?|wells?|(?:read|rep|signal|abs|od|area|resp).*"
    r"|名[称稱]|[编編序][号號]|(?:[样樣]品|未知[样樣]|[读讀][数數值]|吸光[度值]|峰面[积積]|[信訊][号號])(?:名[称稱]|[编編][号號])?"
)
_DILUTION = re.compile(r"(?i)dil.*|df|factor.*|稀[释釋].*")
_ALIKE_WITHIN = 1.5


class Field(IntEnum):
    """These are in the order of the table's columns."""

    NAME = 0
    READINGS = 1
    DILUTION = 2
    WEIGHT = 3


class ReplicatesOrDilution(InputError):
    """Nothing in a paste tells which of the two a column is."""


def parse_readings(text: str) -> tuple[float, ...]:
    """Spaces or semicolons part the readings. So does a comma, unless it can be a decimal mark."""
    text = re.sub("[，；、]", ";", text)
    parts = re.split(r"[;\s,]+" if "." in text else r",?[;\s]+", text.strip())
    return tuple(typed_number(part) for part in parts if part)


def type_unknown(document: Document, row: int, position: int, text: str) -> Document:
    unknowns = _at_least(document.unknowns, row + 1)
    unknowns[row] = _with_field(unknowns[row], Field(position), text.strip())
    return replace(document, unknowns=tuple(unknowns))


def remove_unknowns(document: Document, rows: Sequence[int]) -> Document:
    return replace(document, unknowns=tuple(u for i, u in enumerate(document.unknowns) if i not in rows))


@dataclass
class UnknownsPaste:
    row: int
    position: int
    text: str
    weighted: bool
    as_replicates: bool | None = None
    """This is the user's answer to `ReplicatesOrDilution`."""
    unread: str = ""
    """Once it is applied, this is the first reading that was no number, and was left blank."""

    def applied_to(self, document: Document) -> Document:
        from .pasting import split_block

        rows: list[tuple[str, ...]] = split_block(self.text).rows()
        limits.UNKNOWNS.check(self.row + len(rows))
        headings = rows.pop(0) if len(rows) > 1 and _is_heading(rows[0]) else ()
        fields = self._fields([*zip(*rows, strict=True)], headings)
        unknowns = _at_least(document.unknowns, self.row + len(rows))
        for index, cells in enumerate(rows, self.row):
            checkpoint()
            readings: list[float] = []
            for field, text in zip(fields, cells, strict=True):
                if field is Field.READINGS:
                    readings += self._readings(text)
                    unknowns[index] = replace(unknowns[index], readings=tuple(readings))
                else:
                    unknowns[index] = _with_field(unknowns[index], field, text)
        return replace(document, unknowns=tuple(unknowns))

    def _readings(self, text: str) -> tuple[float, ...]:
        if classify(text) is Cell.GAP or (text and not re.search(r"\d", text)):
            self.unread = self.unread or text
            return ()
        return parse_readings(text)

    def _fields(self, columns: list[tuple[str, ...]], headings: Sequence[str]) -> list[Field]:
        """The columns after the first of readings are more readings, for as long as they look it."""
        fields: list[Field] = []
        for i, texts in enumerate(columns):
            number = fields[-1] + 1 if fields else self.position
            if number == Field.DILUTION and fields:
                first = columns[fields.index(Field.READINGS)]
                if not _DILUTION.fullmatch(headings[i]) if headings else self._are_replicates(first, texts):
                    number = Field.READINGS
            if number > (Field.WEIGHT if self.weighted else Field.DILUTION):
                raise InputError(tr("That is too many columns; paste names, readings and dilutions."))
            fields.append(Field(number))
        return fields

    def _are_replicates(self, first: Sequence[str], other: Sequence[str]) -> bool:
        """Replicates are close to each other, and dilutions are whole numbers."""
        pairs = [(self._readings(a), self._readings(b)) for a, b in zip(first, other, strict=True)]
        numbers = [value for _, values in pairs for value in values]
        both = [(a[0], b[0]) for a, b in pairs if a and b]
        slack = 0.1 * max((abs(a) for a, _ in both), default=0)
        alike = bool(both) and all(
            abs(a - b) <= slack + (_ALIKE_WITHIN - 1) * min(abs(a), abs(b)) for a, b in both
        )
        whole = all(value >= 1 and value.is_integer() for value in numbers)
        if alike != whole:
            return alike
        if self.as_replicates is None:
            text = next(filter(None, other))
            raise ReplicatesOrDilution(tr("Is “{text}” another reading, or a dilution?", text=text))
        return self.as_replicates


def _is_heading(cells: Sequence[str]) -> bool:
    filled = [text for text in cells if text]
    known = any(_HEADINGS.fullmatch(text) or _DILUTION.fullmatch(text) for text in filled)
    return known and len(filled) == len(cells) and all(classify(text) is Cell.TEXT for text in filled)


def _at_least(unknowns: Sequence[Unknown], count: int) -> list[Unknown]:
    return [*unknowns, *(Unknown(tr("Unknown {number}", number=i + 1)) for i in range(len(unknowns), count))]


def _with_field(unknown: Unknown, field: Field, text: str) -> Unknown:
    match field:
        case Field.NAME:
            return replace(unknown, name=text)
        case Field.READINGS:
            return replace(unknown, readings=parse_readings(text))
        case Field.DILUTION:
            return replace(
                unknown, dilution=_positive(text, tr("The dilution must be above 0.")) if text else 1.0
            )
        case Field.WEIGHT:
            return replace(
                unknown, weight=_positive(text, tr("The weight must be above 0.")) if text else None
            )


def _positive(text: str, refusal: str) -> float:
    if (value := typed_number(text)) <= 0:
        raise InputError(refusal)
    return value
