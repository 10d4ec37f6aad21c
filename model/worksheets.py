"""Typing and pasting into the two small tables beside the data: rows to predict, and unknowns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .data import edits
from .data.entry import typed_cell
from .data.table import Table
from .document import Document, SideTable
from .errors import InputError
from .reading.spellings import Cell, classify
from .regression.calibration import Unknown
from .regression.fit import Fit
from .regression.parsing import match_name
from .reports.predictions import input_columns
from .reports.unknowns import parse_positive, parse_readings

Texts = Sequence[Sequence[str]]


def rows_to_predict(document: Document, fit: Fit) -> Table:
    """Typed rows gain a blank column for each new predictor. A file must bring its own."""
    side = document.new_rows
    table = side.table if side else Table((), 0, ())
    for column in (fit.table[i] for i in input_columns(fit)):
        if not (side and side.name) and match_name(table, column.name) is None:
            table = edits.insert_column(table, len(table.columns), column.kind, column.name)
    return table


def enter_new_rows(document: Document, fit: Fit, row: int, position: int, texts: Texts) -> Document:
    table = rows_to_predict(document, fit)
    names = [fit.table[i].name for i in input_columns(fit)][position:]
    texts = texts[1:] if [*texts[0][: len(names)]] == names[: len(texts[0])] else texts
    table, _ = edits.add_rows(table, max(row + len(texts) - table.order.count, 0))
    for offset, cells in enumerate(texts):
        slots = table.order.slots_at(np.array([row + offset]))
        for name, text in zip(names, cells, strict=False):
            if (column := match_name(table, name)) is None:
                raise InputError(f"The file has no column “{name}”.")
            table = edits.set_cells(table, slots, {column.id: typed_cell(column, text)})
    return replace(document, new_rows=SideTable(document.new_rows.name if document.new_rows else "", table))


def remove_new_rows(document: Document, rows: Sequence[int]) -> Document:
    if (side := document.new_rows) is None:
        return document
    slots = side.table.order.slots_at(np.array([row for row in rows if row < side.table.order.count], int))
    table = edits.delete_rows(side.table, slots)
    return replace(document, new_rows=replace(side, table=table) if table.order.count else None)


def enter_unknowns(document: Document, row: int, position: int, texts: Texts, *, weighted: bool) -> Document:
    """The columns are name, readings, dilution and perhaps weight. A pasted header is passed over."""
    if (
        len(texts) > 1
        and position == 0
        and len(texts[0]) > 1
        and all(classify(t) is Cell.TEXT for t in texts[0])
    ):
        texts = texts[1:] if not texts[0][1][0].isdigit() else texts
    if position + max(map(len, texts)) > 3 + weighted:
        raise InputError(
            "Paste name, readings and dilution; replicate readings share one cell, apart by spaces."
        )
    unknowns = [*document.unknowns]
    unknowns += [Unknown(f"Unknown {i + 1}") for i in range(len(unknowns), row + len(texts))]
    for index, cells in enumerate(texts, row):
        for field, text in enumerate(cells, position):
            unknowns[index] = _with_field(unknowns[index], field, text.strip())
    return replace(document, unknowns=tuple(unknowns))


def _with_field(unknown: Unknown, field: int, text: str) -> Unknown:
    if field == 0:
        return replace(unknown, name=text)
    if field == 1:
        return replace(unknown, readings=parse_readings(text))
    if field == 2:
        return replace(unknown, dilution=parse_positive(text, "dilution") if text else 1.0)
    return replace(unknown, weight=parse_positive(text, "weight") if text else None)


def remove_unknowns(document: Document, rows: Sequence[int]) -> Document:
    return replace(document, unknowns=tuple(u for i, u in enumerate(document.unknowns) if i not in rows))
