"""The month, the weekday or the hour of a date becomes a computed column with levels."""

from ..data import computed, edits
from ..data.column import Column
from ..data.formula_inputs import written
from ..data.table import Table
from ..formulas.tree import Call, Node, Reference, Type, applied, number
from ..workspace.document import Document
from . import spec_edits

CALENDAR_LEVELS = {
    "month": dict(enumerate("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(), 1)),  # noqa: SIM905
    "weekday": dict(enumerate(("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"), 1)),
    "hour": {hour: str(hour) for hour in range(24)},
}


def calendar_column(table: Table, part: str, dates: int) -> Column | None:
    """Find the column that has the month, the weekday or the hour of these dates as levels."""
    text = written(_calendar_formula(table, part, dates), table)
    return next(
        (c for c in table.computed if c.has_levels and c.formula and written(c.formula, table) == text), None
    )


def _calendar_formula(table: Table, part: str, dates: int) -> Node:
    """A season goes by the local clock."""
    moment: Node = Reference(dates, Type.DATE)
    if zone := table[dates].zone:
        hours = applied("/", number(abs(zone) / 3600), number(24))
        moment = Call("+" if zone > 0 else "-", (moment, hours), Type.DATE)
    return Call(part, (moment,), Type.NUMBER)


def with_calendar_column(table: Table, part: str, dates: int) -> tuple[Table, int]:
    if known := calendar_column(table, part, dates):
        return table, known.id
    table = edits.insert_column(table, len(table.columns), name=f"{part}({table[dates].name})")
    formula, column_id = _calendar_formula(table, part, dates), table.columns[-1].id
    levels = {float(value): name for value, name in CALENDAR_LEVELS[part].items()}
    return computed.with_formula(table, column_id, formula, levels), column_id


def with_calendar_term(document: Document, part: str, dates: int, *, used: bool) -> Document:
    table, column_id = with_calendar_column(document.table, part, dates)
    spec = spec_edits.with_predictor_columns(document.spec, [column_id], used=used)
    return document.with_table(table).with_spec(spec)
