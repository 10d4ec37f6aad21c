"""Terms are read from text here. They are matched against the table's names, never evaluated."""

import difflib
import re

from ..base import limits
from ..base.errors import InputError
from ..base.formatting import listed
from ..base.messages import tr
from ..data.column import Column
from ..data.names import match_name
from ..data.table import Table
from .terms import LOG, LOG10, Term, Variable, power_term

_POWER = r"\^\(?(?P<power>-?[0-9]+(\.[0-9]+)?)\)?"
_FORMS = (
    (re.compile(r"(log|ln)\((?P<name>.+)\)"), LOG),
    (re.compile(r"log10\((?P<name>.+)\)"), LOG10),
    (re.compile(r"sqrt\((?P<name>.+)\)"), 0.5),
    (re.compile(rf"1/(?P<name>.+){_POWER}"), -1.0),
    (re.compile(r"1/(?P<name>.+)"), -1.0),
    (re.compile(rf"(?P<name>.+){_POWER}"), 1.0),
)


def _find(table: Table, text: str) -> Column | None:
    column = match_name(table, text)
    if column is None and re.fullmatch("[0-9]{1,9}", text) and 0 < int(text) <= len(table.columns):
        return table.columns[int(text) - 1]
    return column


def _unknown(table: Table, text: str) -> InputError:
    names = [column.name for column in table.columns]
    if close := difflib.get_close_matches(text, names, n=1):
        return InputError(tr("There is no column “{text}”; did you mean “{name}”?", text=text, name=close[0]))
    return InputError(
        tr("There is no column “{text}”; the columns are {names}.", text=text, names=listed(names, 12))
    )


def parse_column(table: Table, text: str) -> Column:
    if (column := _find(table, text)) is None:
        raise _unknown(table, text)
    return column


def _variable(table: Table, text: str) -> Variable | None:
    text = text.strip()
    if column := _find(table, text):
        return Variable(column.id)
    text = re.sub("[²³]$", lambda found: {"²": "^2", "³": "^3"}[found[0]], text)
    for pattern, power in _FORMS:
        if (match := pattern.fullmatch(text)) and (column := _find(table, match["name"].strip())):
            exponent = float(match.groupdict().get("power") or 1)
            if exponent == 0:
                raise InputError(tr("“{text}” is constant; use a power other than 0.", text=text))
            limits.DEGREE.check(int(abs(exponent)), term=text)
            return Variable(column.id, power * exponent)
    return None


def parse_variable(table: Table, text: str) -> Variable:
    if (variable := _variable(table, text)) is None:
        raise _unknown(table, text)
    return variable


def parse_term(table: Table, text: str) -> Term:
    """A name may itself hold colons, so each factor is the longest start that names something."""
    pieces = text.split(":")
    term: Term = ()
    while pieces:
        for length in range(len(pieces), 0, -1):
            if variable := _variable(table, ":".join(pieces[:length])):
                break
        else:
            raise _unknown(table, ":".join(pieces))
        term += power_term(variable.column, variable.power)
        pieces = pieces[length:]
    return term


def parse_terms(table: Table, text: str) -> tuple[Term, ...]:
    """Terms are joined by +, which a name may hold too."""
    pieces, terms = text.split("+"), []
    while pieces:
        for length in range(len(pieces), 0, -1):
            try:
                terms.append(parse_term(table, "+".join(pieces[:length])))
                break
            except InputError:
                if length == 1:
                    raise
        pieces = pieces[length:]
    return tuple(terms)
