"""Variables and terms are named here, for every table and export."""

from collections import Counter

from ..base.formatting import exact
from ..data.table import Table
from .terms import LOG, LOG10, Term, Variable

_FORMS = {1.0: "{}", LOG: "log({})", LOG10: "log10({})", 0.5: "sqrt({})", -1.0: "1/{}"}


def transformed_name(name: str, power: float) -> str:
    if power in _FORMS:
        return _FORMS[power].format(name)
    return f"1/{name}^{exact(-power)}" if power < 0 else f"{name}^{exact(power)}"


def variable_name(table: Table, variable: Variable) -> str:
    return transformed_name(table[variable.column].name, variable.power)


def power_name(table: Table, variable: Variable, times: int) -> str:
    name = variable_name(table, variable)
    if times == 1:
        return name
    return f"{name}^{times}" if variable.power in (1, LOG, LOG10, 0.5) else f"({name})^{times}"


def term_name(table: Table, term: Term) -> str:
    return ":".join(power_name(table, variable, n) for variable, n in Counter(term).items())
