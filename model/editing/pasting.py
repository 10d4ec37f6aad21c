"""A block of cells from a spreadsheet is pasted over the cells of a table. Every row keeps its place."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ..base import limits
from ..base.arrays import Ints
from ..base.errors import InputError
from ..base.formula_guard import GUARDED
from ..base.messages import tr
from ..data import edits
from ..data.column import NO_TEXT, Cells, Column, Kind
from ..data.names import match_name
from ..data.table import Table
from ..reading.options import ReadOptions
from ..reading.text.quotes import mended
from ..reading.text.splitting import Dialect
from ..reading.values.columns import type_columns
from ..reading.values.raw import raw_texts
from ..reading.values.spellings import VALUES, Cell, classify


def split_block(text: str) -> pl.DataFrame:
    """Return a row for each line, blank ones too, with an empty text for each blank cell."""
    dialect = Dialect("\t")
    lines = mended(text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace"), "\t")
    limits.check_table(lines.count(b"\n"), width := dialect.widest(lines))
    block = dialect.fields(lines, [pl.String] * width)
    return block.select(pl.all().str.strip_chars().str.replace(GUARDED, "${1}").fill_null(""))


def paste_at(
    table: Table, text: str, slots: Ints, position: int, date_order: str | None = None
) -> tuple[Table, int]:
    """Paste over the rows `slots` from the column at `position`, and count the rows that were pasted."""
    block, targets = split_block(text), table.columns[position:]
    names = [""] * block.width
    if names_columns(block, table) or _heads_new_columns(block, table, targets, slots):
        names, block = [*block.row(0)], block.slice(1)
    return paste_into(
        table, block, slots, [*targets[: block.width], *names[len(targets) :]], date_order
    ), len(block)


def paste_into(
    table: Table,
    block: pl.DataFrame,
    slots: Ints,
    targets: Sequence[Column | str],
    date_order: str | None = None,
) -> Table:
    """Rows are added as needed. A target that is a name, or blank, becomes a new column."""
    known = [target if isinstance(target, Column) else None for target in targets]
    names = [column.name if column else tr("the new column") for column in known]
    kinds = [column.kind if column else None for column in known]
    typed = type_columns(
        [raw_texts(texts) for texts in block],
        names,
        ReadOptions(delimiter="\t", date_order=date_order),
        expected=kinds,
    )
    if typed.doubts and typed.doubts[0].option == "date_order":
        raise InputError(f"{typed.doubts[0].question} {tr('Write it as 2024-01-31, or name the month.')}")
    if typed.doubts:
        raise InputError(f"{typed.doubts[0].question} {tr('Use Edit ▸ Paste as new table to choose.')}")
    slots = slots[: len(block)]
    if len(slots) < len(block):
        table, added = edits.add_rows(table, len(block) - len(slots))
        slots = np.concatenate([slots, added])
    cells = {}
    for target, pasted, texts in zip(targets, typed.columns, block, strict=True):
        if isinstance(target, str):
            table = edits.insert_like(table, len(table.columns), pasted, target)
            target = table.columns[-1]
        cells[target.id] = _cells_for(target, pasted, texts)
        table = edits.with_decimals_of(table, target.id, pasted.spellings_among(texts.head(100).to_list()))
    return edits.set_cells(table, slots, cells)


def names_columns(block: pl.DataFrame, table: Table) -> bool:
    """Tell whether the first row is words, some of which are names of the table's columns."""
    first = [text for text in block.row(0) if text]
    named = [match_name(table, text) is not None for text in first]
    is_wordy = all(known or classify(text) is Cell.TEXT for text, known in zip(first, named, strict=True))
    return (
        len(block) > 1
        and is_wordy
        and any(classify(t) not in VALUES for t, n in zip(first, named, strict=True) if n)
    )


def _heads_new_columns(block: pl.DataFrame, table: Table, targets: Sequence[Column], slots: Ints) -> bool:
    """Words above one value for each row of the table can only be names."""
    fills_table = len(block) - 1 == table.order.count == len(slots) > 0
    blank = not any(column.values.parts or column.codes.parts for column in targets[: block.width])
    return fills_table and blank and all(classify(text) is Cell.TEXT for text in block.row(0))


def _cells_for(target: Column, pasted: Column, texts: pl.Series) -> Cells:
    values, codes = pasted.values.whole(len(texts)), pasted.codes.whole(len(texts))
    if pasted.kind is not target.kind and not np.isnan(values).all():
        text = texts[int(np.isnan(values).argmin())]
        if target.kind is Kind.DATE:
            raise InputError(tr("“{text}” is not a date, so nothing was pasted.", text=text))
        raise InputError(tr("“{text}” is not a number, so nothing was pasted.", text=text))
    own_codes = np.append(target.labels.codes_of(pasted.labels), np.int32(NO_TEXT))[codes]
    return Cells(
        np.where(np.isnan(values), np.nan, own_codes) if target.kind is Kind.TEXT else values, own_codes
    )
