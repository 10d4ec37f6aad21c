"""These notes are what the reader tells of a file.

A note is a key and its fields, so that it can be saved and translated.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ..base.formatting import listed
from ..base.messages import later, trn
from ..data.missing_codes import likely_codes
from ..data.table import Table

_MOST_ALIKE = 6
_SENTENCES = {
    "text": later("{text}"),
    "more": later("There is {count} more note like this.", "There are {count:,} more notes like this."),
    "encoding": later("Read the text as {encoding}."),
    "sheet": later("Read the sheet “{sheet}”, and not {others}."),
    "far_cells": later(
        "Passed over the cell {cell}, which lies far from the table.",
        "Passed over {count:,} cells that lie far from the table, such as {cell}.",
    ),
    "far_rows": later(
        "Passed over {count} stray cell far below a table.",
        "Passed over {count} stray cells far below a table.",
    ),
    "far_fields": later("Passed over the cells beyond column {column:,}, first on line {line:,}."),
    "passed_over": later(
        "Passed over line {first:,} (“{text}”).", "Passed over lines {first:,} to {last:,} (“{text}”)."
    ),
    "other_lengths": later("Passed over these lists, which are shorter than the table: {names}."),
    "row_names": later("The header has one name too few, so the first column was taken as row names."),
    "kept_summary": later(
        "Kept “{text}” on line {line:,} as data, as its values do not sum up the other rows.",
        "Kept {count:,} rows such as “{text}” on line {line:,} as data, as they do not sum up the others.",
    ),
    "kept_hash": later(
        "Kept “{text}” on line {line:,} as data, though it starts like a comment.",
        "Kept {count:,} rows such as “{text}” on line {line:,} as data, though they start like comments.",
    ),
    "shifted": later(
        "Excluded the row on line {line:,}, which has more cells than there are columns.",
        "Excluded {count:,} rows with more cells than there are columns, first on line {line:,}.",
    ),
    "sideways": later("The table may lie sideways, with a variable in each row."),
    "stray_numbers": later(
        "“{name}” has {count} cell without a number: “{text}”.",
        "“{name}” has {count:,} cells without a number, such as “{text}”.",
    ),
    "stray_dates": later(
        "“{name}” has {count} cell without a date: “{text}”.",
        "“{name}” has {count:,} cells without a date, such as “{text}”.",
    ),
    "marked": later(
        "“{name}” has {count} number with a mark, which was used without it: “{text}”.",
        "“{name}” has {count:,} numbers with a mark, which were used without it, such as “{text}”.",
    ),
    "bare_numbers": later(
        "“{name}” is in {unit}, so {count} number without a unit was left blank.",
        "“{name}” is in {unit}, so {count:,} numbers without a unit were left blank.",
    ),
    "unit": later("“{name}” holds numbers in {unit}."),
    "times": later("“{name}” holds times (hours first), which count as seconds."),
    "running_times": later(
        "“{name}” holds times that run past midnight, which count as seconds from the first day."
    ),
    "minutes": later("“{name}” holds times (minutes first), which count as seconds."),
    "wrapping_times": later("“{name}” holds times whose clock starts again, which count on as seconds."),
    "numbers_as_dates": later("“{name}” holds dates: {text} is {date}."),
    "short_years": later("“{name}” has years of two digits, which were read as {first} to {last}."),
    "unread_column": later("“{name}” holds neither numbers, dates nor text, and is left blank."),
    "missing_code": later("{code} in {names} looks like a code for a missing value, but counts as a number."),
    "replicates": later("{names} look like replicates, but only one of them is fitted."),
    "dropped_columns": later("This data lacks these columns, which are left out: {names}."),
    "recomputed_columns": later("These columns come from their formulas, and not from the file: {names}."),
    "unstacked_columns": later("These columns look like further replicates, but are not stacked: {names}."),
    "old_readings": later("The unknowns still have the readings that went with the earlier data."),
    "computed_gaps": later(
        "“{name}” cannot be computed in {count} row. In row {row:,}: {reason}",
        "“{name}” cannot be computed in {count:,} rows. In row {row:,}: {reason}",
    ),
    # The rest are doubts.
    "decimal": later("“{text}” in “{name}” could be {whole} or {fraction}."),
    "month_or_number": later("“{text}” in “{name}” could be a month or a number."),
    "day_or_month": later("“{text}” in “{name}” could have the day or the month first."),
    "day_or_year": later("“{text}” in “{name}” could have the day or the year first."),
    "mixed_dates": later("“{name}” has some dates with the day first and some with the month first."),
    "mixed_units": later("“{name}” mixes units, as in “{first}” and “{second}”."),
    "midnight": later("“{name}” could hold times of day, or a log that runs past midnight."),
    "clock_wraps": later("“{name}” could hold times as they stand, or a log whose clock starts again."),
    "second_table": later("Line {line:,} (“{text}”) could be a row of the table, or the header of another."),
}


@dataclass(frozen=True)
class Note:
    key: str
    fields: dict[str, str | int] = field(default_factory=dict)
    column: int | None = None
    """The note quotes this column, and goes when that does."""

    def __str__(self) -> str:
        fields = dict(self.fields)
        return trn(*_SENTENCES[self.key], int(fields.pop("count", 1)), **fields)


def note(key: str, about: int | None = None, /, **fields: str | int) -> Note:
    return Note(key, fields, about)


def capped(notes: Sequence[Note]) -> tuple[Note, ...]:
    """Put notes of a kind together, and only count those past the first few."""
    keys = [*dict.fromkeys(given.key for given in notes)]
    kept: list[Note] = []
    for _, group in groupby(sorted(notes, key=lambda given: keys.index(given.key)), lambda given: given.key):
        alike = [*group]
        more = len(alike) - _MOST_ALIKE
        kept += alike if more <= 1 else [*alike[:_MOST_ALIKE], note("more", count=more)]
    return tuple(kept)


def start_of(text: str) -> str:
    """Shorten a cell or a line for quoting."""
    text = " ".join(text.split())
    return text if len(text) <= 40 else f"{text[:39]}…"


def missing_code_notes(table: Table) -> tuple[Note, ...]:
    return tuple(
        note("missing_code", code=code, names=listed([f"“{column.name}”" for column in found], 3))
        for code, found in likely_codes(table).items()
    )
