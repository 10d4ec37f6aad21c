"""The units of estimates and of derived values follow from the columns' names, where nothing is in doubt."""

import math
from collections.abc import Mapping
from functools import reduce

from ..base.units import Unit, split_unit, times, unit_of, unit_text
from ..data.column import Kind
from ..design.named_curves import NAMED_CURVES
from ..design.naming import time_unit
from ..design.terms import LOG, LOG10, Variable
from ..formulas.tree import Call, Node, Number, Parameter, parameters_in
from ..methods.groups.fit import GroupedFit
from ..methods.model import Model

_UNKNOWN = "?"
"""A symbol that begins so stands for a unit that is not known. It may still cancel."""
_PURE_NUMBERS = (math.pi, math.e, 0.5, 1, 2, 3, 4, 6, 8)
"""Any other factor, such as 1000 or 9.81, may well carry a unit of its own."""


def shown_unit(unit: Unit) -> str:
    return "" if any(symbol.startswith(_UNKNOWN) for symbol in unit) else unit_text(unit)


def _unknown(of: object) -> Unit:
    return {f"{_UNKNOWN}{of}": 1}


def estimate_units(fit: Model) -> list[Unit]:
    if isinstance(fit, GroupedFit):
        return [unit for own in fit.fits.values() for unit in estimate_units(own)]

    def of(variable: Variable) -> Unit:
        column = fit.table[variable.column]
        text = time_unit(variable.per) if column.kind is Kind.DATE else split_unit(column.name)[1]
        power = 0 if variable.power in (LOG, LOG10) else variable.power
        return times({}, unit_of(text) if text else _unknown(column.id), power)

    formula, y = fit.formula, of(fit.formula.response)
    if formula.curve is None:
        factors = ([of(f.variable) for f in r.factors if f.level is None] for r in fit.basis.regressors)
        return [reduce(lambda unit, x: times(unit, x, -1), units, y) for units in factors]
    if (named := NAMED_CURVES.get(formula.curve.key)) is None:
        return [*map(_unknown, fit.names)]
    known = dict.fromkeys(named.in_y, y) | {
        n: times({}, of(formula.predictors[0]), p) for n, p in named.in_x.items()
    }
    return [known.get(name, _unknown(name)) for name in fit.names]


def formula_unit(node: Node, units: Mapping[str, Unit]) -> Unit:
    def of(part: Node) -> Unit:
        return formula_unit(part, units)

    match node:
        case Parameter(name):
            return units[name]
        case Number(value) if value in _PURE_NUMBERS:
            return {}
        case Call("*" | "/" as name, (left, right)):
            return times(of(left), of(right), 1 if name == "*" else -1)
        case Call("^", (base, Number(power))):
            return times({}, of(base), power)
        case Call("sqrt", (base,)):
            return times({}, of(base), 0.5)
        case Call("+" | "-" | "negative" | "abs" | "min" | "max", parts):
            first, *others = [of(part) for part in parts if parameters_in(part)] or [of(parts[0])]
            return first if all(other == first for other in others) else _unknown(node)
        case Call("exp" | "ln" | "log" | "log10" | "log2" | "sin" | "cos" | "tan"):
            return {}
    return _unknown(node)
