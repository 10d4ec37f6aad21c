"""A column's name can tell that it holds the uncertainties of another, as u(t), σ, ± and error do."""

import re

from ..base.units import split_unit
from ..data.column import Column, Kind
from ..data.table import Table

_MARK = re.compile(
    r"(?i)uncert\w*|unsicher\w*|incert\w*|±|\+/-|σ|^u(?=[(_])|^[dδ](?=[xy]$)|(?<=[xy])err(or)?|不确定度|误差"
    r"|(?<![a-z])(err(or)?|fehler|unc|s\.?d|s\.?e\.?m?|st(d|andard)?[. _]*(dev|err)\w*|std|sigma|ci"
    r"|moe)(?![a-z])"
)
_RELATIVE = re.compile(r"(?i)%|(?<![a-z])(rel(ative)?|percent|pct|cv|rsd)(?![a-z])")
_INTERVAL = re.compile(r"(?i)(?<![a-z])(ci|moe)(?![a-z])")
_PREFIXED = re.compile("[pnµμumcdkMG]?")


def is_named_as_uncertainty(column: Column) -> bool:
    return bool(_MARK.search(column.name))


def owner_of(table: Table, column: Column) -> Column | None:
    """Return the column whose uncertainties these are: the one that they name, or the one to their left."""
    if column.kind is not Kind.NUMBER or not is_named_as_uncertainty(column):
        return None
    measured = [c for c in table.columns if c.kind is Kind.NUMBER and not is_named_as_uncertainty(c)]
    named = _words(_MARK.sub(" ", split_unit(column.name)[0]))
    if not named:
        earlier = table.columns[: table.columns.index(column)]
        return next((c for c in reversed(earlier) if c in measured), None)
    symbols = {c: _words(split_unit(c.name)[0]) for c in measured}
    exact = [c for c, symbol in symbols.items() if symbol == named]
    return next(
        iter(exact or (c for c, symbol in symbols.items() if symbol.casefold() == named.casefold())), None
    )


def _words(text: str) -> str:
    return " ".join(word for word in re.findall(r"[^\W_]+", text) if word not in ("of", "in"))


def likely_sd(table: Table, owner: Column) -> Column | None:
    """Relative errors and the widths of intervals are no standard deviations, and are passed over."""
    candidates = (c for c in table.columns if is_named_as_uncertainty(c) and not _INTERVAL.search(c.name))
    return next(
        (
            c
            for c in candidates
            if owner_of(table, c) is owner and not (differ_in_unit(owner, c) or is_relative(owner, c))
        ),
        None,
    )


def is_relative(owner: Column, sd: Column) -> bool:
    return bool(_RELATIVE.search(sd.name)) and not _RELATIVE.search(owner.name)


def differ_in_unit(owner: Column, sd: Column) -> bool:
    """Tell whether their names give one unit with different prefixes, as m and mm."""
    first, second = (split_unit(column.name)[1] for column in (owner, sd))
    stems = ({unit, unit[1:] if _PREFIXED.fullmatch(unit[:1]) else unit} - {""} for unit in (first, second))
    return first != second and bool(set.intersection(*stems))
