"""The last steps, shared by every kind of file: trim, name and type the columns, and report."""

import re
import unicodedata
from dataclasses import replace

import numpy as np

from ..arrays import Mask
from ..data.column import Column, Kind
from ..data.table import NO_FLAGS, Flag, Table
from ..errors import InputError
from ..formatting import counted
from ..guarding import GUARDED, unguarded
from .notes import as_notes
from .options import NO_HEADER, STATUS_COLUMN, Reading, ReadOptions
from .structure.grid import Grid
from .structure.layout import Layout
from .structure.trimming import Trimmer
from .values.kinds import type_columns
from .values.raw import RawColumn
from .values.spellings import VALUES, classify

_STATUS_FLAGS = {"excluded": Flag.EXCLUDED, "edited": Flag.EDITED_BEFORE, "added": Flag.EDITED_BEFORE}
_MOST_NOTES = 6


def assemble(raws: list[RawColumn], grid: Grid, layout: Layout, options: ReadOptions) -> Reading:
    """`raws` start at `layout.first`. `options` includes the encoding and delimiter that were found."""
    if not raws or not len(raws[0].values):
        raise InputError("There are no rows of data.")
    trimmer = Trimmer(
        raws, layout, grid.texts[layout.header : layout.first] if layout.header is not None else []
    )
    kept = trimmer.trim(find_end=options.last_row is None)
    if not kept.any():
        raise InputError("There are no rows of data.")
    if options.every_row:
        inside = slice(len(kept) - int(kept[::-1].argmax()))
        kept[inside] |= trimmer.blank[inside]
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

    notes = _passed_over(grid, layout, trimmer.passed_over)
    if layout.name_offset:
        notes.append("The header has one name too few, so the first column was taken as row names.")
    if totals := trimmer.labelled_total:
        line = layout.first + totals[0] + 1
        notes.append(f"Kept {counted(len(totals), 'row')} called a total, first on line {line:,}.")
    if shifted.any():
        notes.append(
            f"Excluded {counted(int(shifted.sum()), 'row')} with more cells than there are columns, "
            f"first on line {layout.first + int(shifted.argmax()) + 1:,}."
        )
    found = replace(
        options,
        decimal=typed.decimal,
        date_order=typed.date_order,
        header_row=NO_HEADER if layout.header is None else layout.header + 1,
        first_row=layout.first + 1,
        last_row=layout.first + len(kept) - int(kept[::-1].argmax()),
    )
    table = table_of(typed.columns, shifted[kept])
    head = tuple(
        "  │  ".join(row[:30]).rstrip(" │").replace("\n", " ") for row in grid.texts[: layout.first + 20]
    )
    return Reading(
        table, found, as_notes(*_capped(notes), *_capped(typed.notes)), tuple(typed.doubts), head=head
    )


def table_of(columns: list[Column], excluded: Mask) -> Table:
    """Turns the status column of a saved table back into flags."""
    size = len(excluded)
    flags = excluded * np.uint8(Flag.EXCLUDED)
    for column in columns:
        if column.name == STATUS_COLUMN and column.kind is Kind.TEXT:
            texts = column.labels.between(0, len(column.labels))
            by_code = [sum({f for word, f in _STATUS_FLAGS.items() if word in text}) for text in texts]
            flags |= np.array([*by_code, 0], np.uint8)[column.codes.whole(size)]
    data = tuple(replace(c, from_file=True) for c in columns if c.name != STATUS_COLUMN)
    return Table(data, size, ((0, size),), NO_FLAGS.holding(flags) if flags.any() else NO_FLAGS, True)


def unique_names(given: list[str], count: int) -> list[str]:
    names: dict[str, None] = {}
    for position, text in enumerate((given + [""] * count)[:count], start=1):
        base = unicodedata.normalize("NFC", " ".join(unguarded(text).split())) or f"Column {position}"
        name, number = base, 1
        while name in names:
            number += 1
            name = f"{base} ({number})"
        names[name] = None
    return [*names]


def _shifted_rows(raws: list[RawColumn], grid: Grid, layout: Layout) -> Mask:
    """A few rows with a value just past the header's last field: a stray separator has moved them."""
    length = len(raws[0].values)
    shifted = np.zeros(length, bool)
    fields = (
        len(raws)
        if not grid.lengths
        else layout.width
        if layout.header is None
        else grid.lengths[layout.header]
    )
    for raw in raws[fields + layout.name_offset :][:1]:
        if np.count_nonzero(filled := raw.filled()) < length / 2:
            rows = np.flatnonzero(filled)
            shifted[rows] = [classify(cell) in VALUES for cell in raw.cells_at(rows)]
    return shifted


def _passed_over(grid: Grid, layout: Layout, below: list[tuple[int, int, str]]) -> list[str]:
    header = layout.first if layout.header is None else layout.header
    stretches = []
    for rows in (range(min(header, len(grid))), range(header + 1, min(layout.first, len(grid)))):
        if filled := [row for row in rows if grid.filled(row)]:
            stretches.append((filled[0], filled[-1], grid.first_text(filled[0])))
    stretches += [(layout.first + first, layout.first + last, text) for first, last, text in below]
    return [
        f"Passed over line{f' {a + 1:,}' if a == b else f's {a + 1:,} to {b + 1:,}'} (“{_start_of(text)}”)."
        for a, b, text in stretches
    ]


def _start_of(text: str) -> str:
    text = re.sub(r"[\s\x00-\x1f]+", " ", text)
    return text if len(text) <= 40 else f"{text[:39]}…"


def _capped(notes: list[str]) -> list[str]:
    more = len(notes) - _MOST_NOTES
    return notes if more <= 1 else [*notes[:_MOST_NOTES], f"There are {more:,} more like this."]
