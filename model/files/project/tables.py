"""A table is stored as raw little-endian arrays, with its labels as lines of JSON."""

import json
from dataclasses import dataclass, replace
from zipfile import ZipFile

import numpy as np

from ...base import limits
from ...base.arrays import Array
from ...base.errors import InputError
from ...base.progress import checkpoint
from ...data.blocks import BLOCK, Blocks
from ...data.column import LAYERS, NO_TEXT, UNEDITED, Cleaning, Column, Kind
from ...data.computed import in_dependency_order
from ...data.formula_inputs import parsed, type_of, written
from ...data.labels import Labels
from ...data.table import NO_FLAGS, Flag, Table
from . import schema
from .schema import require


@dataclass
class Meter:
    """This turns the bytes that are done into a job's progress."""

    total: int
    done: int = 0

    def advance(self, count: int) -> None:
        self.done += count
        checkpoint(min(self.done / max(self.total, 1), 1))


def stored_bytes(table: Table) -> int:
    return sum(getattr(column, name).nbytes for column in table.columns for name in LAYERS)


def write_table(archive: ZipFile, folder: str, table: Table, meter: Meter) -> schema.Table:
    """What the user deleted or overwrote for good is left out: a project may be passed on."""

    def kept(blocks: Blocks, index: int) -> Array:
        block = blocks.read(index, table.block_length(index))
        if blocks is table.flags or table.flags.part(index) is None:
            return block
        gone = table.flags.read(index, len(block)) & (Flag.DELETED | Flag.WITHDRAWN) == Flag.DELETED
        return np.where(gone, blocks.fill, block)

    def write_blocks(name: str, blocks: Blocks) -> None:
        with archive.open(f"{folder}/{name}", "w", force_zip64=True) as part:
            for block in (kept(blocks, index) for index in table.blocks):
                part.write(block.astype(block.dtype.newbyteorder("<"), copy=False).data.cast("B"))
                meter.advance(block.nbytes)

    def write_labels(column: Column) -> None:
        in_use = np.zeros(len(column.labels) - UNEDITED, bool)  # The codes below 0 land past the labels.
        count = len(in_use) + UNEDITED
        for codes in (column.codes, column.old_codes) if count else ():
            for index in table.blocks:
                in_use[kept(codes, index)] = True
        with archive.open(f"{folder}/{column.id}/labels.jsonl", "w", force_zip64=True) as part:
            for start in range(0, count, BLOCK):
                texts = zip(
                    column.labels.between(start, min(start + BLOCK, count)), in_use[start:], strict=False
                )
                part.write(json.dumps([text if used else "" for text, used in texts]).encode() + b"\n")
                meter.advance(0)

    write_blocks("flags", table.flags)
    columns = []
    for column in table.columns:
        layers = tuple(name for name in LAYERS if getattr(column, name).parts)
        for name in layers:
            write_blocks(f"{column.id}/{name}", getattr(column, name))
        write_labels(column)
        columns.append(
            schema.Column(
                column.id,
                column.name,
                column.kind,
                column.notation,
                (*column.value_labels.items(),),
                column.from_file,
                layers,
                written(column.formula, table) if column.formula else None,
                column.cleaning.missing_codes,
                column.cleaning.renamed_levels,
                column.cleaning.name_in_file,
                column.zone,
                column.decimals,
            )
        )
    return schema.Table(folder, table.size, table.runs, table.measured, table.retired_ids, tuple(columns))


def read_table(archive: ZipFile, stored: schema.Table, meter: Meter) -> Table:
    """Raise ValueError if the parts do not make a consistent table."""
    limits.check_table(stored.size, len(stored.columns))
    table = Table((), stored.size, stored.runs, measured=stored.measured, retired_ids=stored.retired_ids)

    def read_blocks(name: str, blank: Blocks) -> Blocks:
        dtype, parts = blank.fill.dtype, []
        with archive.open(f"{stored.folder}/{name}") as part:
            for index in table.blocks:
                length = table.block_length(index)
                block = np.frombuffer(part.read(length * dtype.itemsize), dtype.newbyteorder("<"), length)
                is_blank = block.tobytes() == blank.read(0, length).tobytes()
                parts.append(None if is_blank else block.astype(dtype, copy=False))
                meter.advance(block.nbytes)
            require(not part.read(1))
        return Blocks(blank.fill, tuple(parts))

    columns = []
    for c in stored.columns:
        with archive.open(f"{stored.folder}/{c.id}/labels.jsonl") as part:
            texts = [text for line in part for text in json.loads(line)]
        require(all(type(text) is str for text in texts))
        column = Column(
            c.id,
            c.name,
            c.kind,
            labels=Labels(texts),
            from_file=c.from_file,
            notation=c.notation,
            value_labels=dict(c.value_labels),
            cleaning=Cleaning(c.missing_codes, c.renamed_levels, c.name_in_file),
            zone=c.zone,
            decimals=c.decimals,
        )
        values, codes, old_values, old_codes = (
            read_blocks(f"{c.id}/{name}", getattr(column, name))
            if name in c.layers
            else getattr(column, name)
            for name in LAYERS
        )
        column = replace(column, values=values, codes=codes, old_values=old_values, old_codes=old_codes)
        _check_column(column)
        columns.append(_with_one_code_each(column, texts))
    bounds = [0, *(bound for run in sorted(stored.runs) for bound in run), stored.size]
    require(bounds[::2] == bounds[1::2] and bounds == sorted(bounds))
    require(len({c.id for c in columns}) == len({c.name for c in columns}) == len(columns))
    return _with_formulas(
        replace(table, columns=tuple(columns), flags=read_blocks("flags", NO_FLAGS)), stored
    )


def _with_formulas(table: Table, stored: schema.Table) -> Table:
    """The cells of computed columns are stored too, so nothing is computed again."""
    try:
        formulas = {c.id: parsed(c.formula, table, is_typed=False) for c in stored.columns if c.formula}
        table = replace(table, columns=tuple(replace(c, formula=formulas.get(c.id)) for c in table.columns))
        in_dependency_order(table)
    except InputError as error:
        raise ValueError(str(error)) from error
    require(all(type_of(table[i]) is formula.type for i, formula in formulas.items()))
    return table


def _check_column(column: Column) -> None:
    count = len(column.labels)
    for blocks, lowest in ((column.codes, NO_TEXT), (column.old_codes, UNEDITED)):
        require(all(lowest <= part.min() and part.max() < count for _, part in blocks.stored()))
    for blocks in (column.values, column.old_values):
        for _, part in blocks.stored():
            wrong = (part < 0) | (part >= count) if column.kind is Kind.TEXT else np.isinf(part)
            require(not wrong.any())


def _with_one_code_each(column: Column, texts: list[str]) -> Column:
    """Format 1 could give one text several codes. Labels that are not in use are blank."""
    if column.kind is not Kind.TEXT or len({*texts} - {""}) == len(texts) - texts.count(""):
        return column
    first = np.array([*map(column.labels.code_of, texts), UNEDITED, NO_TEXT])

    def merged(blocks: Blocks) -> Blocks:
        def part_of(part: Array) -> Array:
            return np.where(np.isnan(part), part, first[np.nan_to_num(part).astype(int)]).astype(part.dtype)

        return blocks.replacing({start // BLOCK: part_of(part) for start, part in blocks.stored()})

    values, codes, old_values, old_codes = (merged(getattr(column, name)) for name in LAYERS)
    return replace(column, values=values, codes=codes, old_values=old_values, old_codes=old_codes)
