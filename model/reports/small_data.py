"""A report lists the data itself, if that takes no more than a few pages."""

from ..base.messages import tr
from ..data.column import Column
from ..data.table import Table
from ..design.rows import Rows
from ..methods.model import Model
from .cell_texts import CellTexts, FigureTexts
from .row_figures import figure_name, row_figures
from .sheet import Entry, Sheet, Spelled
from .summary import columns_beneath

_MOST_ROWS, _MOST_COLUMNS = 100, 8


def small_data(fit: Model) -> list[Sheet]:
    """It has the columns that the fit rests on, and says which rows are left out of it."""
    table, formula = fit.table, fit.formula
    needed = columns_beneath(fit)
    columns = [column for column in table.columns if column.id in needed]
    if table.order.count > _MOST_ROWS or len(columns) > _MOST_COLUMNS:
        return []
    slots, keys, spell = table.order.slots(), ("fitted", "residual"), FigureTexts(fit)
    figures = row_figures(fit, table, slots, keys)
    cells: list[list[Entry]] = [[*range(1, len(slots) + 1)], *(_entries(table, column) for column in columns)]
    cells += [[Spelled(value, spell(key, value)) for value in figures[key].tolist()] for key in keys]
    headers = [tr("Row"), *(column.name for column in columns), *(figure_name(key, fit) for key in keys)]
    reasons = Rows.at(table, formula, slots).reasons
    if any(mask.any() for _, mask in reasons):
        headers.append(tr("Note"))
        cells.append(
            [next((why.remark(table) for why, mask in reasons if mask[i]), "") for i in range(len(slots))]
        )
    return [Sheet(tr("Data"), headers, [*zip(*cells, strict=True)])]


def _entries(table: Table, column: Column) -> list[Entry]:
    spell, slots = CellTexts(column, table.size), table.order.slots().tolist()
    return [
        Spelled(column.values.at(slot), spell(column, slot))
        if column.is_plain_number(slot)
        else spell(column, slot)
        for slot in slots
    ]
