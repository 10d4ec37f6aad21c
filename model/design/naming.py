"""Variables and terms are named here, for every table and export. People get x², and programs x^2."""

import re
from collections import Counter

from ..base import units
from ..base.formatting import exact, raised
from ..base.messages import is_for_programs, tr
from ..data.table import Table
from .terms import LOG, LOG10, Term, Variable

TIME_UNITS = {
    "year": tr("Year"), "month": tr("Month"), "week": tr("Week"), "day": tr("Day"), "hour": tr("Hour"),
    "minute": tr("Minute"), "second": tr("Second"),
}  # fmt: skip
_FORMS = {1.0: "{}", LOG: "log({})", LOG10: "log10({})", 0.5: "sqrt({})"}


def time_unit(per: str) -> str:
    """Name the unit within a sentence or a quotient, as in kg/year."""
    return {
        "year": tr("year"), "month": tr("month"), "week": tr("week"), "day": tr("day"), "hour": tr("hour"),
        "minute": tr("minute"), "second": tr("second"),
    }[per]  # fmt: skip


def transformed_name(name: str, power: float) -> str:
    if power in _FORMS:
        return _FORMS[power].format(name)
    if is_for_programs():
        return f"1/{name}" if power == -1 else f"{'1/' if power < 0 else ''}{name}^{exact(abs(power))}"
    symbol, unit = units.split_unit(name)
    symbol = f"({symbol})" if re.search("[-+*/^²³]", symbol) else symbol
    symbol = symbol if power == -1 else symbol + raised(exact(abs(power)))
    unit = unit and units.unit_text(units.times({}, units.unit_of(unit), power))
    return f"{'1/' if power < 0 else ''}{symbol}{f' ({unit})' if unit else ''}"


def variable_name(table: Table, variable: Variable) -> str:
    if variable.through:
        return tr("the weight from {name}", name=table[variable.column].name)
    return transformed_name(table[variable.column].name, variable.power)


def power_name(table: Table, variable: Variable, times: int) -> str:
    if variable.power == 1:
        return transformed_name(table[variable.column].name, times)
    name = variable_name(table, variable)
    if times == 1:
        return name
    power = f"^{times}" if is_for_programs() else raised(str(times))
    return name + power if variable.power in _FORMS else f"({name}){power}"


def term_name(table: Table, term: Term) -> str:
    return ":".join(power_name(table, variable, n) for variable, n in Counter(term).items())
