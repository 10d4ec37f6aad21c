"""These recode a whole column. They are no edits of single measurements, and new data gets them too."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..base.arrays import Array
from ..base.progress import checkpoint
from .blocks import BLOCK, Blocks
from .column import NO_CODES, NO_TEXT, NO_VALUES, UNEDITED, Column, Kind
from .edits import with_gaps_for
from .labels import MISSING_LEVELS, Labels
from .table import Table


def with_levels_renamed(column: Column, names: Mapping[str, str]) -> Column:
    """Levels that get the same name are merged."""
    moves = {column.labels.find(old): column.labels.code_of(new) for old, new in names.items()}
    new_codes = np.append(np.arange(len(column.labels)), [UNEDITED, NO_TEXT])
    for old, new in moves.items():
        if old is not None:
            new_codes[old] = new

    def recoded_part(part: Array) -> Array:
        checkpoint()
        return np.where(np.isnan(part), part, new_codes[np.nan_to_num(part).astype(int)]).astype(part.dtype)

    def recoded(blocks: Blocks) -> Blocks:
        return blocks.replacing({start // BLOCK: recoded_part(part) for start, part in blocks.stored()})

    earlier = {old: names.get(new, new) for old, new in column.cleaning.renamed_levels}
    renamed = tuple((old, new) for old, new in (dict(names) | earlier).items() if old != new)
    return replace(
        column,
        values=recoded(column.values),
        codes=recoded(column.codes),
        old_values=recoded(column.old_values),
        old_codes=recoded(column.old_codes),
        cleaning=replace(column.cleaning, renamed_levels=renamed),
    )


def as_text(column: Column, size: int) -> Column:
    """Make a level of each value, spelled as the table shows it."""
    values, codes, labels = column.values.whole(size), column.codes.whole(size), Labels()
    new_codes = np.full(size, NO_TEXT)
    for keys, chosen, spell in (
        (values, (codes == NO_TEXT) & ~np.isnan(values), column.name_of),
        (codes, codes != NO_TEXT, column.labels.__getitem__),
    ):
        distinct, places = np.unique(keys[chosen], return_inverse=True)
        numbered = []
        for key in distinct.tolist():
            checkpoint()
            numbered.append(labels.code_of(spell(key)))
        new_codes[chosen] = np.array(numbered, int)[places]
    gaps = [labels.find(text) for text in (*MISSING_LEVELS, *column.cleaning.missing_codes)]
    is_gap = np.isin(new_codes, [NO_TEXT, *(code for code in gaps if code is not None)])
    levels, texts = NO_VALUES.holding(np.where(is_gap, np.nan, new_codes)), NO_CODES.holding(new_codes)
    return Column(column.id, column.name, Kind.TEXT, levels, texts, labels, from_file=column.from_file)


def cleaned_like(table: Table, column_id: int, model: Column) -> Table:
    """Do to a column of new data what was done to its namesake."""
    for code in model.cleaning.missing_codes:
        table = with_gaps_for(table, code, {column_id})
    if model.cleaning.renamed_levels and table[column_id].kind is Kind.TEXT:
        return table.with_column(with_levels_renamed(table[column_id], dict(model.cleaning.renamed_levels)))
    return table
