"""A block of cells from a spreadsheet, pasted over the cells of the table."""

import numpy as np
import polars as pl

from .arrays import Ints
from .data import edits
from .data.column import NO_TEXT, Cells, Column, Kind
from .data.table import Table
from .errors import InputError
from .guarding import GUARDED
from .reading.kinds import type_columns
from .reading.options import ReadOptions
from .reading.quotes import mended
from .reading.raw import raw_texts
from .reading.spellings import Cell, classify
from .reading.splitting import Dialect


def split_block(text: str) -> pl.DataFrame:
    dialect = Dialect("\t")
    lines = mended(text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace"), "\t")
    block = dialect.fields(lines, [pl.String] * dialect.widest(lines))
    return block.select(pl.all().str.strip_chars().str.replace(GUARDED, "${1}"))


def paste_block(table: Table, block: pl.DataFrame, slots: Ints, position: int) -> tuple[Table, Ints]:
    """Paste over the rows `slots` from the column at `position`, adding rows and columns as needed.

    A first row of words above numbers is a header: it names the new columns and is not pasted.
    """
    names = [""] * block.width
    if _has_header(block):
        names, block = [name or "" for name in block.row(0)], block.slice(1)
    labels = [c.name for c in table.columns[position:]] + ["the new column"] * len(names)
    raws = [raw_texts(texts) for texts in block]
    typed = type_columns(raws, labels[: len(names)], ReadOptions(delimiter="\t"))
    if typed.doubts:
        raise InputError(f"{typed.doubts[0].question}; use Edit ▸ Paste as new table to choose.")
    slots = slots[: len(block)]
    if len(slots) < len(block):
        table, added = edits.add_rows(table, len(block) - len(slots))
        slots = np.concatenate([slots, added])
    cells = {}
    for place, (pasted, texts, name) in enumerate(zip(typed.columns, block, names, strict=True), position):
        if place >= len(table.columns):
            table = edits.insert_column(table, place, pasted.kind, name)
        cells[table.columns[place].id] = _cells_for(table.columns[place], pasted, texts)
    return edits.set_cells(table, slots, cells), slots


def _has_header(block: pl.DataFrame) -> bool:
    if len(block) < 2:
        return False
    first, second = ([classify(text or "") for text in block.row(row)] for row in (0, 1))
    above_values = [
        top for top, below in zip(first, second, strict=True) if below in (Cell.NUMBER, Cell.DATE)
    ]
    return bool(above_values) and all(kind is Cell.TEXT for kind in above_values)


def _cells_for(target: Column, pasted: Column, texts: pl.Series) -> Cells:
    if target.kind is Kind.TEXT:
        return target.text_cells(texts.fill_null("").to_list())
    values, codes = pasted.values.whole(len(texts)), pasted.codes.whole(len(texts))
    if pasted.kind is not target.kind and not np.isnan(values).all():
        raise InputError(f"“{texts.drop_nulls()[0]}” is not a {target.kind}, so nothing was pasted.")
    own_codes = [target.labels.code_of(text) for text in pasted.labels.between(0, len(pasted.labels))]
    return Cells(values, np.array([*own_codes, NO_TEXT])[codes])
