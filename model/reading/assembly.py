"""Every kind of file ends here, where its columns are trimmed, named and typed."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..base.arrays import Mask
from ..base.errors import InputError
from ..base.formula_guard import GUARDED, unguarded
from ..base.messages import tr
from ..data import edits
from ..data.column import Column, Kind
from ..data.table import NO_FLAGS, Flag, Table
from .notes import Note, capped, missing_code_notes, note, start_of
from .options import NO_HEADER, STATUS_COLUMN, Reading, ReadOptions
from .structure.grid import Grid
from .structure.layout import Layout
from .structure.sideways import may_lie_sideways
from .structure.trimming import Trimmer
from .values.columns import Typed, type_columns
from .values.raw import RawColumn
from .values.spellings import VALUES, classify

_MOST_SPELLED = 200
_STATUS_FLAGS = {
    "excluded": Flag.EXCLUDED,
    "edited": Flag.EDITED_BEFORE,
    "added": Flag.EDITED_BEFORE,
    "held-out": 0,
}
"""Holding rows out is a choice of the analysis, and does not come back with the data."""


def assemble(raws: list[RawColumn], grid: Grid, layout: Layout, options: ReadOptions) -> Reading:
    """`raws` start at `layout.first`. `options` includes the encoding and delimiter that were found."""
    check_rows(len(raws) and len(raws[0].values))
    trimmer = Trimmer(raws, grid, layout)
    kept = trimmer.trim(find_end=options.last_row is None, every_row=options.every_row)
    check_rows(int(kept.sum()))
    names = layout.names(grid)
    shifted = _shifted_rows(raws, grid, layout) & kept
    for raw in raws if not kept.all() else ():
        raw.keep(kept)
    while len(raws) > 1 and not any(names[len(raws) - 1 :]) and not raws[-1].filled().any():
        raws.pop()
    for raw in raws:
        if len(raw.texts) and raw.texts.str.starts_with("'").any():
            raw.texts = raw.texts.str.replace(GUARDED, "${1}")
    typed = type_columns(raws, unique_names(names, len(raws)), options)
    first_rows = grid.texts[layout.first : layout.first + 100]
    for place, column in enumerate(typed.columns[:_MOST_SPELLED]):
        texts = [row[place] for row in first_rows if place < len(row)]
        typed.columns[place] = column.written_as(column.spellings_among(texts))

    notes = [*_passed_over(grid, layout, trimmer.passed_over), *trimmer.notes]
    if layout.name_offset:
        notes.append(note("row_names"))
    if shifted.any():
        notes.append(note("shifted", count=int(shifted.sum()), line=layout.first + int(shifted.argmax()) + 1))
    found = replace(
        options,
        header_row=NO_HEADER if layout.header is None else layout.header + 1,
        first_row=layout.first + 1,
        last_row=layout.first + len(kept) - int(kept[::-1].argmax()),
    )
    typed.notes[:0], typed.doubts[:0] = notes, trimmer.doubts
    reading = finish(typed, shifted[kept], found)
    head = ("  │  ".join(row[:30]).rstrip(" │").replace("\n", " ") for row in grid.texts[: layout.first + 20])
    if not options.transpose and may_lie_sideways(reading.table, names):
        reading = reading.after(note("sideways"))
    return replace(reading, head=tuple(head))


def check_rows(count: int) -> None:
    if not count:
        raise InputError(tr("There are no rows of data."))


def finish(typed: Typed, excluded: Mask, options: ReadOptions) -> Reading:
    """Make the table, in which the status column of exported data becomes flags again."""
    size, columns = len(excluded), typed.columns
    flags = excluded * np.uint8(Flag.EXCLUDED)
    if (by_code := _status_flags(columns)) is not None:
        flags |= np.array([*by_code, 0], np.uint8)[columns.pop().codes.whole(size)]
    data = tuple(replace(column, from_file=True) for column in columns)
    table = Table(data, size, ((0, size),), NO_FLAGS.holding(flags) if flags.any() else NO_FLAGS, True)
    for code in options.missing:
        table = edits.with_gaps_for(table, code)
    found = replace(options, decimal=typed.decimal, date_order=typed.date_order)
    return Reading(table, found, capped([*missing_code_notes(table), *typed.notes]), tuple(typed.doubts))


def _status_flags(columns: list[Column]) -> list[int] | None:
    """Return the flags of each label of the last column, if it is ours and not a namesake of the user's."""
    last = columns[-1]
    if (
        last.name.rstrip("_") != STATUS_COLUMN
        or len(columns) < 2
        or len(last.labels) > 2 ** len(_STATUS_FLAGS)
    ):
        return None
    words = [label.split() for label in last.labels.between(0, len(last.labels))]
    is_blank = last.has_no_values and not words
    is_ours = (last.kind is Kind.TEXT or is_blank) and all(
        _STATUS_FLAGS.keys() >= {*label} for label in words
    )
    return [sum({_STATUS_FLAGS[word] for word in label}) for label in words] if is_ours else None


def unique_names(given: Sequence[str], count: int) -> list[str]:
    names: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for position, text in enumerate([*given, *[""] * count][:count], start=1):
        name = base = unicodedata.normalize("NFC", " ".join(unguarded(text).split())) or f"Column {position}"
        while name in names:
            repeats[base] = repeats.get(base, 1) + 1
            name = f"{base} ({repeats[base]})"
        names[name] = None
    return [*names]


def _shifted_rows(raws: list[RawColumn], grid: Grid, layout: Layout) -> Mask:
    """Find the few rows with a value just past the header's last field: a stray separator has moved them."""
    length = len(raws[0].values)
    shifted = np.zeros(length, bool)
    if not grid.lengths:
        return shifted
    fields = layout.width if layout.header is None else grid.lengths[layout.header]
    for raw in raws[fields + layout.name_offset :][:1]:
        if np.count_nonzero(filled := raw.filled()) < length / 2:
            rows = np.flatnonzero(filled)
            shifted[rows] = [classify(cell) in VALUES for cell in raw.cells_at(rows)]
    return shifted


def _passed_over(grid: Grid, layout: Layout, below: list[tuple[int, int, str]]) -> list[Note]:
    header = layout.first if layout.header is None else layout.header
    stretches = []
    for rows in (range(min(header, len(grid))), range(header + 1, min(layout.first, len(grid)))):
        if filled := [row for row in rows if grid.filled(row)]:
            stretches.append((filled[0], filled[-1], grid.first_text(filled[0])))
    stretches += [(layout.first + first, layout.first + last, text) for first, last, text in below]
    return [
        note("passed_over", count=b - a + 1, first=a + 1, last=b + 1, text=start_of(text))
        for a, b, text in stretches
    ]
